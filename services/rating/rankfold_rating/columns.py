"""All results as NumPy columns. Each event is converted once, so a refold pays only for what is new."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from rankfold.events import EventClass, EventKind
from rankfold.players import NOBODY
from rankfold.ranks import STRONGEST_DAN, WEAKEST_KYU
from rankfold.results import CountedEvent

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

RANKS = (
    None,
    *(f"{kyu}k" for kyu in range(WEAKEST_KYU, 0, -1)),
    *(f"{dan}{letter}" for letter in "dp" for dan in range(1, STRONGEST_DAN + 1)),
)
"""A column holds a rank as its place in here, so 0 is no rank."""
RANK_CODES = {rank: code for code, rank in enumerate(RANKS)}


class Sort(NamedTuple):
    """All that a rulebook asks about an event."""

    kind: EventKind
    event_class: EventClass | None
    board: int | None
    series: str | None


_sort = lru_cache(maxsize=1024)(Sort)  # equal sorts as one object compare at once


class Games(NamedTuple):
    """The games that were played between two known people, event after event, each in its order of play."""

    number: Ints  # its index in the event
    first: Ints  # the index of an entrant in the event
    second: Ints
    score: Floats
    handicap: Ints
    time: Ints


class Entrants(NamedTuple):
    player: Ints
    rank: Ints
    twin: Ints  # how far on the entrant is who stands for this player in the event; 0 unless merged


_GAME_TYPES = (np.int32, np.int32, np.int32, np.float64, np.int32, np.int64)
_TYPES = (*_GAME_TYPES, np.int32, np.int8, np.int32)


@dataclass(frozen=True)
class Columns:
    events: Sequence[CountedEvent]
    day: Ints  # of each event, as an ordinal
    sort: Ints  # of each event, as an index into `sorts`
    sorts: list[Sort]
    games: Games
    game_bounds: Ints  # event i has the games from [i] up to [i + 1]
    entrants: Entrants
    entrant_bounds: Ints

    def per_entrant(self, of_events: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(of_events, np.diff(self.entrant_bounds))


# An event's day, its sort, its numbers of games and of entrants, and the columns of Games and of Entrants.
# The columns are bytes, because twenty thousand of them are joined much faster than as many arrays.
_Converted = tuple[Any, ...]
_FIELDS = 4 + len(_TYPES)
_converted: WeakKeyDictionary[CountedEvent, _Converted] = WeakKeyDictionary()


def columns_of(events: Sequence[CountedEvent]) -> Columns:
    parts = list(map(_converted.get, events))
    new = [at for at, part in enumerate(parts) if part is None]
    for at, part in zip(new, _convert([events[at] for at in new]), strict=True):
        parts[at] = _converted[events[at]] = part
    # One pass over the events, which lie all over memory, and then a slice for each field.
    fields = list(chain.from_iterable(filter(None, parts)))
    day, sort, games, entrants, *pieces = (fields[at::_FIELDS] for at in range(_FIELDS))
    cells = [np.frombuffer(b"".join(column), dtype) for column, dtype in zip(pieces, _TYPES, strict=True)]
    sorts = {each: index for index, each in enumerate(dict.fromkeys(sort))}
    return Columns(
        events=events,
        day=np.array(day, np.int32),
        sort=np.fromiter(map(sorts.__getitem__, sort), np.int32),
        sorts=list(sorts),
        games=Games._make(cells[: len(Games._fields)]),
        game_bounds=bounds_of(games),
        entrants=Entrants._make(cells[len(Games._fields) :]),
        entrant_bounds=bounds_of(entrants),
    )


def bounds_of(sizes: Sequence[int] | Ints | Flags) -> Ints:
    """Where each of several runs begins, and at last where they all end."""
    bounds = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=bounds[1:], dtype=np.int32)
    return bounds


def _convert(events: Sequence[CountedEvent]) -> list[_Converted]:
    """All at once: NumPy's cost for a call is more than that for a small event's rows."""
    entrant_bounds = bounds_of([len(counted.players) for counted in events])
    ranks = chain.from_iterable(counted.event.entrants.column("rank") for counted in events)
    player = np.fromiter(chain.from_iterable(counted.players for counted in events), np.int32)
    rank = np.fromiter(map(RANK_CODES.__getitem__, ranks), np.int8)
    twin = np.zeros_like(player)
    for counted, (start, stop) in zip(events, pairwise(entrant_bounds.tolist()), strict=True):
        if len(set(counted.players)) < stop - start:
            twin[start:stop] = _twins(counted.players, rank[start:stop].tolist())
    games, game_bounds = _played_games(events, player, entrant_bounds)
    cells = zip(*_cut(games, game_bounds), *_cut((player, rank, twin), entrant_bounds), strict=True)
    return [
        (
            counted.event.date.toordinal(),
            _sort(counted.event.kind, counted.event.event_class, counted.event.board, counted.event.series),
            size,
            len(counted.players),
            *own,
        )
        for counted, size, own in zip(events, np.diff(game_bounds).tolist(), cells, strict=True)
    ]


def _twins(players: list[int], ranks: list[int]) -> list[int]:
    """Of one player's several entries, the one with the highest rank stands for all."""
    chosen = {players[at]: at for at in sorted(range(len(players)), key=ranks.__getitem__)}
    return [chosen[player] - at for at, player in enumerate(players)]


def _played_games(events: Sequence[CountedEvent], player: Ints, entrant_bounds: Ints) -> tuple[Games, Ints]:
    tables = [counted.event.games for counted in events]
    sizes = np.array([len(table) for table in tables], np.int32)
    event = np.repeat(np.arange(len(events)), sizes)

    def column(name: str, dtype: type) -> NDArray[Any]:
        if not any(name in table.columns for table in tables):
            return np.zeros(len(event), dtype)
        # struct takes Python's numbers several times faster than NumPy does.
        code = np.dtype(dtype).char
        packed = (struct.pack(f"{len(table)}{code}", *table.column(name)) for table in tables)
        return np.frombuffer(b"".join(packed), dtype)

    number = (np.arange(len(event)) - bounds_of(sizes)[event]).astype(np.int32)
    games = Games(number, *map(column, Games._fields[1:], _GAME_TYPES[1:]))
    first, second = (player[entrant_bounds[event] + side] for side in (games.first, games.second))
    struck = column("forfeit", bool) | column("void", bool)
    played = ~struck & (first != second) & (first != NOBODY) & (second != NOBODY)
    in_rounds = np.array([counted.event.kind == "tournament" for counted in events], bool)[event]
    order = np.lexsort((column("line", np.int64) * in_rounds, column("round", np.int64) * in_rounds, event))
    order = order[played[order]]
    kept = np.bincount(event[order], minlength=len(events))
    return Games._make(cells[order] for cells in games), bounds_of(kept)


def _cut(columns: Iterable[NDArray[Any]], bounds: Ints) -> Iterable[list[bytes]]:
    for column in columns:
        whole = column.tobytes()
        yield [whole[start:stop] for start, stop in pairwise((bounds.astype(int) * column.itemsize).tolist())]
