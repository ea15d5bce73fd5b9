"""What the linked entries say about each player id: spellings, PIN, account, club.

An id here stands for entries that the name rule or an identifier ties together. Merges, aliases and
handles join ids into one person afterwards (`persons`), so taking one back needs no entry to move.
"""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, field

from rankfold.events import Entrant, Event
from rankfold.names import name_key

_NEVER = (dt.date.min, "")


@dataclass(slots=True)
class Known:
    spellings: dict[str, int] = field(default_factory=dict)  # how often each was seen
    pin: str | None = None
    account: str | None = None
    # The latest of each, with its date.
    club: tuple[dt.date, str] = _NEVER
    country: tuple[dt.date, str] = _NEVER
    handle: tuple[dt.date, str] = _NEVER


@dataclass
class Register:
    known: dict[int, Known] = field(default_factory=lambda: defaultdict(Known))
    by_name: dict[str, list[int]] = field(default_factory=dict)
    by_pin: dict[str, int] = field(default_factory=dict)
    by_account: dict[str, int] = field(default_factory=dict)
    enrolments: dict[int, list[tuple[int, Entrant]]] = field(default_factory=dict)  # with their positions
    touched: set[int] = field(default_factory=set)

    def learn(
        self, player: int, entrant: Entrant, event: Event, submission: int, *, name: bool = True
    ) -> None:
        known = self.known[player]
        self.touched.add(player)
        if name:
            seen = known.spellings.get(entrant.name)
            known.spellings[entrant.name] = (seen or 0) + 1
            if seen is None:
                self._spelt(player, entrant.name)
        if entrant.pin and not known.pin and self.by_pin.setdefault(entrant.pin, player) == player:
            known.pin = entrant.pin
        if entrant.account and self.by_account.setdefault(entrant.account, player) == player:
            known.account = entrant.account
            known.handle = max(known.handle, (event.date, entrant.name))
        if entrant.club:
            known.club = max(known.club, (event.date, entrant.club))
        if entrant.country:
            known.country = max(known.country, (event.date, entrant.country))
        if event.kind == "roster":
            self.enrolments.setdefault(player, []).append((submission, entrant))
        elif name and entrant.aliases:
            for alias in entrant.aliases:
                known.spellings.setdefault(alias, 0)
                self._spelt(player, alias)

    def _spelt(self, player: int, name: str) -> None:
        if key := name_key(name):
            holders = self.by_name.setdefault(key, [])
            if player not in holders:
                holders.append(player)

    def identified(self, entrant: Entrant) -> int | None:
        """The holder of this entrant's PIN or account."""
        return self.by_pin.get(entrant.pin or "") or self.by_account.get(entrant.account or "")

    def named(self, keys: tuple[str, ...]) -> list[int]:
        return sorted({player for key in keys for player in self.by_name.get(key, ())})
