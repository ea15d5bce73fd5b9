"""A list's figures, without names, and the list as people and programs read it."""

import datetime as dt
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rankfold.names import name_key
from rankfold.players import Player
from rankfold.ranks import grade

TIE_DECIMALS = 9


class Standing(NamedTuple):
    player: int
    rating: float
    games: int | None = None
    events: int = 0
    last_played: dt.date | None = None
    last_code: str | None = None  # of the latest tournament that has a code
    deviation: float | None = None
    points: dict[str, float] | None = None  # by source key
    club: str | None = None
    country: str | None = None


def ranked(standings: Iterable[Standing], players: Mapping[int, Player]) -> list[tuple[int, Standing]]:
    """Best first, each with its rank. Equal ratings share a rank, and stand in the order of their names."""
    keyed = sorted(
        (-round(row.rating, TIE_DECIMALS), name_key(players[row.player].name), row.player, row)
        for row in standings
    )
    result = []
    rank, previous = 0, None
    for place, (rating, _, _, row) in enumerate(keyed, start=1):
        if rating != previous:
            rank, previous = place, rating
        result.append((rank, row))
    return result


def list_entry(rank: int, row: Standing, player: Player, *, graded: bool) -> dict[str, Any]:
    """One of `players` in a list's JSON."""
    entry: dict[str, Any] = {
        "rank": rank,
        "id": row.player,
        "name": player.name,
        "pin": player.pin,
        "rating": row.rating,
        "club": None if player.anonymous else row.club,
        "country": None if player.anonymous else row.country,
        "events": row.events,
        "last_played": row.last_played.isoformat() if row.last_played else None,
    }
    if row.games is not None:
        entry["games"] = row.games
    if graded:
        entry["grade"] = grade(row.rating)
    if row.deviation is not None:
        entry["deviation"] = row.deviation
    if row.points is not None:
        entry["points"] = row.points
    return entry


def ranks(standings: Iterable[Standing]) -> dict[int, tuple[int, float]]:
    """Each player's rank and rating, where the order among equals does not matter."""
    ratings = {row.player: row.rating for row in standings}
    best_first = sorted((round(rating, TIE_DECIMALS) for rating in ratings.values()), reverse=True)
    first_place = {rating: place for place, rating in reversed(list(enumerate(best_first, start=1)))}
    return {player: (first_place[round(rating, TIE_DECIMALS)], rating) for player, rating in ratings.items()}
