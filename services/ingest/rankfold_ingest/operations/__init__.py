"""The operator's work: status, rebuilds, exports and restores."""
