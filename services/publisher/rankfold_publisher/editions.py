"""A list as it is served: a snapshot's figures, joined with the names that players have today."""

import datetime as dt
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from rankfold.players import Player
from rankfold.rulebooks import Rulebook
from rankfold.standings import Standing, list_entry, ranked
from rankfold_publisher.archive import Snapshot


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
    def places(self) -> dict[int, tuple[int, Standing]]:
        """Each player's rank and row."""
        return {place[1].player: place for place in self.ranked}
