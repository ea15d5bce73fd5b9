"""What every view of a list starts from, and the small shapes that views share."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from rankfold.lists import ListSetup
from rankfold.problems import NotFound
from rankfold.results import CountedEvent
from rankfold.rulebooks import Rulebook
from rankfold_publisher.archive import Archive, Snapshot
from rankfold_publisher.catalogue import Catalogue
from rankfold_publisher.editions import Edition

AWAITING = "Awaiting identification"

Item = TypeVar("Item")
EventStatus = Literal["published", "unpublished", "future", "held"]


@dataclass(slots=True)
class Person:
    """The id is null for an entrant whose name fits several players, until somebody decides."""

    id: int | None
    name: str


@dataclass(slots=True)
class Paging:
    page: int
    pages: int
    total: int


@dataclass(slots=True)
class Published:
    """The snapshot that an answer refers to."""

    community: str
    list: str
    snapshot: str
    as_of: dt.date
    published_at: dt.datetime
    rules: str


@dataclass(slots=True)
class EventSummary:
    """`held`: it disagrees with another file of the same event, and waits for a decision."""

    ref: str
    name: str
    date: dt.date
    kind: str
    players: int
    games: int
    status: EventStatus
    received_at: dt.datetime | None


def page_of(items: Sequence[Item], page: int, size: int) -> tuple[Sequence[Item], Paging]:
    pages = max(1, -(-len(items) // size))
    if page > pages:
        raise NotFound(f"there is no page {page}; the last is {pages}")
    return items[(page - 1) * size : page * size], Paging(page, pages, len(items))


@dataclass(frozen=True)
class Scene:
    archive: Archive
    catalogue: Catalogue
    edition: Edition
    snapshot: Snapshot
    checked: int  # the snapshot is the list through this position
    today: dt.date

    @property
    def setup(self) -> ListSetup:
        return self.archive.lists[self.snapshot.list]

    @property
    def rulebook(self) -> Rulebook:
        """In force today, which may be later than the snapshot's."""
        return self.setup.rulebook_on(self.today)

    @property
    def published(self) -> Published:
        edition, snapshot = self.edition, self.snapshot
        rules = edition.rulebook.name
        return Published(
            edition.community, edition.name, snapshot.id, snapshot.as_of, snapshot.published_at, rules
        )

    @property
    def behind(self) -> bool:
        """Whether something has happened that the list has not been checked against."""
        return self.archive.changed > self.checked or self.today > self.snapshot.checked_on

    def person(self, player_id: int) -> Person:
        # A list's owner can know a new player a moment before the publisher does.
        if player_id not in self.archive.players:
            return Person(None, AWAITING)
        player = self.archive.player(player_id)
        return Person(player.id, player.name)

    def summary(self, counted: CountedEvent, status: EventStatus | None = None) -> EventSummary:
        event = counted.event
        return EventSummary(
            ref=counted.ref,
            name=self.catalogue.title(counted),
            date=event.date,
            kind=event.kind,
            players=len(event.entrants),
            games=event.games.column("void").count(False),
            status=status or self._status(counted),
            received_at=self.archive.submissions[counted.position].at,
        )

    def _status(self, counted: CountedEvent) -> EventStatus:
        if counted.event.date > self.today:
            return "future"
        read = counted.position <= self.catalogue.identified_at(self.checked)
        return "published" if read and counted.event.date <= self.snapshot.checked_on else "unpublished"
