"""A copy of the public site, as plain files."""
