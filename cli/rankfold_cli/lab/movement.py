"""Who stands elsewhere under other rules."""

import math
from collections.abc import Sequence
from typing import Any

from rankfold.record import Record
from rankfold.standings import TIE_DECIMALS

Entry = dict[str, Any]
"""One of `players` in a list's JSON."""


class Movement(Record):
    """Counts of players, and sizes of the change in rating, among those who are on both lists."""

    players: int
    ratings_changed: int
    ranks_changed: int
    grades_up: int
    grades_down: int
    entered: int  # only on the candidate's list
    dropped: int  # only on the official one
    mean_change: float
    mean_distance: float  # of the change, up or down
    largest_rise: float
    largest_fall: float

    @property
    def nothing(self) -> bool:
        return not (self.ratings_changed or self.ranks_changed or self.entered or self.dropped)

    def sentence(self) -> str:
        if not self.players:
            return (
                f"Nobody is on both lists. The official one has {self.dropped:,}, this one {self.entered:,}."
            )
        if self.nothing:
            return f"No difference: all {self.players:,} players keep their rating and rank."
        words = (
            f"Of {self.players:,} players, {self.ratings_changed:,} get another rating and "
            f"{self.ranks_changed:,} another rank. A rating moves by {self.mean_distance:.1f} on average."
        )
        if self.grades_up or self.grades_down:
            words += f" Grades: {self.grades_up:,} up, {self.grades_down:,} down."
        if self.entered or self.dropped:
            words += f" New on the list: {self.entered:,}. No longer on it: {self.dropped:,}."
        return words


def side_by_side(official: Sequence[Entry], candidate: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The candidate's entries with the official figures, and the official entries that it lacks.

    `rank_change` is in places gained.
    """
    left = {entry["id"]: entry for entry in official}
    graded = bool(official) and "grade" in official[0]
    entries = []
    for entry in candidate:
        was = left.pop(entry["id"], {})
        beside = {
            **entry,
            "official_rank": was.get("rank"),
            "official_rating": was.get("rating"),
            "change": entry["rating"] - was["rating"] if was else None,
            "rank_change": was["rank"] - entry["rank"] if was else None,
        }
        if graded:
            beside["official_grade"] = was.get("grade")
        entries.append(beside)
    return entries, list(left.values())


def moved(entry: Entry) -> bool:
    return bool(entry["change"] and round(entry["change"], TIE_DECIMALS))


def regraded(entry: Entry) -> bool:
    return "grade" in entry and entry.get("official_grade") not in (None, entry["grade"])


def movement_of(entries: Sequence[Entry], dropped: Sequence[Entry]) -> Movement:
    both = [entry for entry in entries if entry["change"] is not None]
    changes = [entry["change"] for entry in both]
    regradings = [entry["change"] for entry in both if regraded(entry)]
    return Movement(
        players=len(both),
        ratings_changed=sum(map(moved, both)),
        ranks_changed=sum(entry["rank_change"] != 0 for entry in both),
        grades_up=sum(change > 0 for change in regradings),
        grades_down=sum(change < 0 for change in regradings),
        entered=len(entries) - len(both),
        dropped=len(dropped),
        mean_change=math.fsum(changes) / (len(both) or 1),
        mean_distance=math.fsum(map(abs, changes)) / (len(both) or 1),
        largest_rise=max([0.0, *changes]),
        largest_fall=min([0.0, *changes]),
    )
