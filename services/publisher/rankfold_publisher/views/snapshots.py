"""The archive of a list, and the difference between two of its snapshots."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from rankfold.questions import Move
from rankfold_publisher.archive import Snapshot
from rankfold_publisher.views.scene import EventSummary, Paging, Person, Published, Scene, page_of

SNAPSHOTS_A_PAGE = 50
MOVES_A_PAGE = 200
_MOST_EVENTS = 6


@dataclass(slots=True)
class ArchivedList:
    snapshot: str
    as_of: dt.date
    published_at: dt.datetime
    position: int
    players: int
    rules_hash: str
    content_hash: str
    previous: str | None
    rules_changed: bool


@dataclass(slots=True)
class SnapshotsPage:
    published: Published
    paging: Paging
    snapshots: list[ArchivedList]  # the latest first


@dataclass(slots=True)
class Moved:
    """Null: not on that list."""

    player: Person
    before: float | None
    after: float | None
    rank_before: int | None
    rank_after: int | None


@dataclass(slots=True)
class Difference:
    published: Published
    older: ArchivedList
    newer: ArchivedList
    rose: int
    fell: int
    joined: int
    left: int
    events_added: int
    events: list[EventSummary]  # the last few of those
    paging: Paging
    moves: list[Moved]  # the largest first, then who joined or left


def archived(scene: Scene, snapshot: Snapshot) -> ArchivedList:
    previous = scene.archive.before(snapshot)
    return ArchivedList(
        snapshot=snapshot.id,
        as_of=snapshot.as_of,
        published_at=snapshot.published_at,
        position=snapshot.position,
        players=snapshot.players,
        rules_hash=snapshot.rules_hash,
        content_hash=snapshot.content_hash,
        previous=previous.id if previous else None,
        rules_changed=previous is not None and previous.rules_hash != snapshot.rules_hash,
    )


def snapshots_page(scene: Scene, page: int) -> SnapshotsPage:
    shown, paging = page_of(scene.archive.history(scene.snapshot.list)[::-1], page, SNAPSHOTS_A_PAGE)
    return SnapshotsPage(scene.published, paging, [archived(scene, snapshot) for snapshot in shown])


def difference(
    scene: Scene, older: Snapshot, newer: Snapshot, moves: Sequence[Move], page: int
) -> Difference:
    shown, paging = page_of(moves, page, MOVES_A_PAGE)
    rising = [
        move.after > move.before for move in moves if move.before is not None and move.after is not None
    ]
    events = scene.catalogue.counted_between(scene.rulebook, older.position, newer.position)
    return Difference(
        published=scene.published,
        older=archived(scene, older),
        newer=archived(scene, newer),
        rose=sum(rising),
        fell=rising.count(False),
        joined=sum(move.before is None for move in moves),
        left=sum(move.after is None for move in moves),
        events_added=len(events),
        events=list(map(scene.summary, events[:_MOST_EVENTS])),
        paging=paging,
        moves=[_moved(scene, move) for move in shown],
    )


def _moved(scene: Scene, move: Move) -> Moved:
    """An id that has since been merged keeps its own name, as on the snapshot."""
    person = Person(move.player, scene.archive.players[move.player].name)
    return Moved(person, move.before, move.after, move.rank_before, move.rank_after)
