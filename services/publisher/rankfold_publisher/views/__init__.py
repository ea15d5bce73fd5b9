"""What each page says. A view is the API's answer and the template's data, so the two cannot differ."""
