"""The log, the bus and the projections: the shell that every service runs in."""
