"""History folded under one set of rules. Each view of it is worked out when it is first asked for."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rankfold.lists import ListSetup
from rankfold.results import Results
from rankfold.rulebooks import Rulebook
from rankfold_cli import offline
from rankfold_rating.columns import Floats
from rankfold_rating.fold import Folded
from rankfold_rating.scoring import Comparison, Score, compare_predictions, score_predictions, within
from rankfold_rating.series import Predictions

if TYPE_CHECKING:
    from rankfold_cli.offline import Folded as AnyFolded


@dataclass(frozen=True)
class Outcome:
    results: Results = field(repr=False)
    setup: ListSetup
    as_of: dt.date
    since: dt.date | None = None  # the first day whose predictions count

    @property
    def rulebook(self) -> Rulebook:
        return self.setup.rulebook_on(self.as_of)

    @property
    def name(self) -> str:
        return self.rulebook.name

    @cached_property
    def _folded(self) -> "AnyFolded":
        return offline.fold(self.results, self.setup, self.as_of)

    @cached_property
    def players(self) -> list[dict[str, Any]]:
        listing = offline.list_of(self._folded, self.results, self.setup, self.as_of)
        return list(listing["players"])

    @cached_property
    def _predictions(self) -> Predictions:
        if not isinstance(self._folded, Folded):
            raise TypeError("a points list predicts nothing")
        return within(self._folded.predictions(), self.since)

    @property
    def predicts(self) -> bool:
        return self.setup.family == "rating" and len(self._predictions.score) > 0

    def score(self) -> Score:
        return self._score

    @cached_property
    def _score(self) -> Score:
        return score_predictions(self._predictions, graded=self.rulebook.graded)

    def compare(self, other: "Outcome") -> Comparison:
        return compare_predictions(self._predictions, other._predictions, self.name, other.name)

    @cached_property
    def year_ends(self) -> Mapping[int, Floats]:
        """By year, then by player id: the rating after the year's last game, or NaN without one.

        Points move without results, so there it is the list of the year's last day.
        """
        size = max(self.results.players, default=0) + 1
        if isinstance(self._folded, Folded):
            played = self._folded.participations()
            years = played.date.astype("datetime64[Y]").astype(np.int64) + 1970
            ends = {}
            for year in np.unique(years).tolist():
                rows = slice(*np.searchsorted(years, [year, year + 1]))
                ends[year] = _by_player(size, played.player[rows], played.after[rows])
            return ends
        first = min((counted.event.date.year for counted in self.results.events), default=self.as_of.year)
        return {year: self._points_after(year, size) for year in range(first, self.as_of.year + 1)}

    def _points_after(self, year: int, size: int) -> Floats:
        rows = offline.fold(self.results, self.setup, min(self.as_of, dt.date(year, 12, 31))).standings()
        return _by_player(size, rows.column("player"), rows.column("rating"))


def _by_player(size: int, players: Any, ratings: Any) -> Floats:
    """Of a player's several ratings, the last stays."""
    column = np.full(size, np.nan)
    column[players] = ratings
    return column
