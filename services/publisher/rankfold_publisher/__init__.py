"""Snapshots, the public site and the read API."""
