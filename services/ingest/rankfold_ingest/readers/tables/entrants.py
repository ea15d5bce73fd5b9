"""The entrants of an event whose file names both players in every game."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import chain, count
from operator import eq
from typing import Any, NamedTuple

from rankfold.events import Entrant
from rankfold.names import name_key
from rankfold.rows import Rows
from rankfold_ingest.readers.cells import quote
from rankfold_ingest.readers.context import Context

Written = tuple[str, str | None, str | None]  # name, PIN, rank


class Seating(NamedTuple):
    entrants: Rows[Entrant]
    first: list[int]
    second: list[int]


def seat(firsts: Any, seconds: Any, lines: list[int], context: Context, *, merge: bool) -> Seating:
    """Numbers the `Written` players of each game in order of appearance.

    With `merge`, spellings of one person become one entrant: by PIN, else by folded name.
    """
    numbers: dict[Written, int] = defaultdict(count().__next__)
    seats = list(map(numbers.__getitem__, chain.from_iterable(zip(firsts, seconds, strict=True))))
    names, pins, ranks = map(list, zip(*numbers, strict=True))
    at = 0
    first_lines = [lines[(at := seats.index(number, at)) >> 1] for number in range(len(names))]
    entrants = Rows(Entrant, name=names, pin=pins, rank=ranks, line=first_lines)
    people = seats
    if None in pins or len(set(pins)) < len(pins):
        person = _people(names, pins)
        people = list(map(person.__getitem__, seats))
        if merge and max(person) + 1 < len(person):
            entrants, seats = _merged(entrants, person, context), people
    if any(map(eq, people[::2], people[1::2])):
        for game, line in enumerate(lines):
            if people[2 * game] == people[2 * game + 1]:
                name = quote(entrants[seats[2 * game]].name)
                context.error(line, f"{name} is both players of this game; correct one name or PIN")
    return Seating(entrants, seats[::2], seats[1::2])


def _people(names: list[Any], pins: list[Any]) -> list[int]:
    keys = [name_key(name) or name for name in names]
    pins_of = defaultdict(set)
    for key, pin in zip(keys, pins, strict=True):
        if pin:
            pins_of[key].add(pin)
    only_pin = {key: next(iter(found)) for key, found in pins_of.items() if len(found) == 1}
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return [numbers[pin or only_pin.get(key) or (key,)] for key, pin in zip(keys, pins, strict=True)]


def _merged(entrants: Rows[Entrant], person: list[int], context: Context) -> Rows[Entrant]:
    kept: dict[int, Entrant] = {}
    for number, entrant in zip(person, entrants, strict=True):
        known = kept.setdefault(number, entrant)
        if known is entrant:
            continue
        if known.rank and entrant.rank and known.rank != entrant.rank:
            context.warn(
                entrant.line,
                f"{quote(known.name)} is {entrant.rank} here and {known.rank} on "
                f"{context.place(known.line)}; the first rank counts",
            )
        kept[number] = known._replace(pin=known.pin or entrant.pin, rank=known.rank or entrant.rank)
    return Rows.of(Entrant, kept.values())
