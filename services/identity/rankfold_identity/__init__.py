"""Names to players: the roster, aliases, merges, copies of a tournament and the review queue."""
