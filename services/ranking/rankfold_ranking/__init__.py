"""Placements, team wins and Board Game Arena standings to points."""
