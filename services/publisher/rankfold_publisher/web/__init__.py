"""The HTTP side: the API, the pages and the feed."""
