"""A list as it is served: a snapshot's figures, joined with the names that players have today."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from rankfold.names import name_key, name_words
from rankfold.players import Player
from rankfold.rulebooks import Rulebook
from rankfold.standings import Standing, list_entry, ranked
from rankfold_publisher.archive import Snapshot
from rankfold_publisher.countries import two_letters

Place = tuple[int, Standing]
"""A rank and its row."""


class Edition:
    def __init__(
        self,
        *,
        community: str,
        name: str,
        as_of: dt.date,
        position: int,
        rulebook: Rulebook,
        rows: Iterable[Standing],
        players: Mapping[int, Player],
        snapshot: Snapshot | None = None,
    ) -> None:
        self.community, self.name, self.as_of, self.position = community, name, as_of, position
        self.rulebook, self.snapshot, self.players = rulebook, snapshot, players
        self.ranked = ranked(rows, players)

    @property
    def heading(self) -> dict[str, Any]:
        heading = {
            "community": self.community,
            "list": self.name,
            "as_of": self.as_of.isoformat(),
            "rules": self.rulebook.name,
            "position": self.position,
        }
        if self.snapshot:
            heading["snapshot"] = self.snapshot.id
            heading |= self.snapshot.model_dump(
                mode="json", include={"published_at", "rules_hash", "content_hash"}
            )
        return heading

    def entry(self, rank: int, row: Standing) -> dict[str, Any]:
        return list_entry(rank, row, self.players[row.player], graded=self.rulebook.graded)

    @cached_property
    def places(self) -> dict[int, Place]:
        return {place[1].player: place for place in self.ranked}

    @cached_property
    def clubs(self) -> dict[str, list[Place]]:
        """By the club's name, folded."""
        return self._grouped(lambda row: name_key(row.club or ""))

    @cached_property
    def countries(self) -> dict[str, list[Place]]:
        return self._grouped(lambda row: two_letters(row.country))

    def _grouped(self, key_of: Callable[[Standing], str | None]) -> dict[str, list[Place]]:
        groups = defaultdict(list)
        for place in self.ranked:
            if (key := key_of(place[1])) and not self.players[place[1].player].anonymous:
                groups[key].append(place)
        return dict(sorted(groups.items()))

    def search(self, text: str) -> list[Place]:
        """Those in whose name, alias, handle or PIN every word occurs, by the name rule and in any order."""
        words = sorted(set(name_words(text)), key=len, reverse=True)
        found = self._spellings if words else []
        for word in words:
            found = [known for known in found if word in known[0]]
        return [place for _, place in found]

    @cached_property
    def _spellings(self) -> list[tuple[str, Place]]:
        players = ((self.players[place[1].player], place) for place in self.ranked)
        return [(" ".join(spellings(player)), place) for player, place in players if not player.anonymous]


def spellings(player: Player) -> list[str]:
    return [name_key(text) for text in (player.name, player.pin, player.handle, *player.aliases) if text]
