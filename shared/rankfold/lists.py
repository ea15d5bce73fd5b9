"""How a list is set up: its rulebooks through time, and when it is published."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rankfold.rulebooks import Rulebook

Publishing = Literal["change", "nightly", "manual"]


class Era(NamedTuple):
    since: dt.date | None  # None for the first: all history
    rulebook: Rulebook


@dataclass(frozen=True)
class ListSetup:
    name: str
    eras: tuple[Era, ...]  # by date; all of one family (rating or points)
    publishing: Publishing = "change"
    shadows: str | None = None  # the official list beside which this one runs, unpublished

    @classmethod
    def under(cls, rulebook: Rulebook, name: str = "") -> "ListSetup":
        return cls(name, (Era(None, rulebook),))

    @property
    def official(self) -> str:
        """The list whose adjustments apply."""
        return self.shadows or self.name

    def rulebook_on(self, day: dt.date) -> Rulebook:
        return next(era.rulebook for era in reversed(self.eras) if era.since is None or era.since <= day)
