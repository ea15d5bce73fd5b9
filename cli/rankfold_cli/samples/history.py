"""An invented Go history in the proportions of the European Go Database, for benchmarks."""

import datetime as dt
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rankfold import clock
from rankfold.ranks import RANK_WIDTH, grade
from rankfold_cli.samples.population import Floats, Ints, Population, invent_population

_YEARS = 30
_GAMES_AN_EVENT = 50
_PLAYERS_A_GAME = 0.06
_EVENTS_A_REGION = 1000
_HEADER = "date,event,class,round,black,white,black_pin,white_pin,black_rank,white_rank,handicap,result\n"
_TITLES = ("Open", "Cup", "Championship", "Memorial", "Rapid", "Weekend", "Grand Prix")
# The entrants stand in order of rank, in twos. In each round the first of each two meets the second of the
# two this many further on. So opponents are close in rank, and no pair meets twice.
_STEPS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4, -5])


class _Calendar(NamedTuple):
    days: Ints  # ordinals, rising
    rounds: Ints
    boards: Ints  # half the entrants


def write_history(
    path: str | Path, games: int = 1_000_000, seed: int = 1, until: dt.date | None = None
) -> None:
    """Write a Go games table of exactly `games` rows, over the thirty years before `until`.

    A million games have about 60,000 players and 20,000 events. `until` is by default the first day of this
    year, so that a seed gives the same file all year.
    """
    if games < 1:
        raise ValueError("a history needs at least one game")
    random = np.random.default_rng(seed)
    until = until or dt.date(clock.today().year, 1, 1)
    calendar = _calendar(random, games, until)
    newcomers = round(games * _PLAYERS_A_GAME)
    people = invent_population(random, newcomers + 4 * int(calendar.boards.max()))
    event = np.repeat(np.arange(len(calendar.days)), 2 * calendar.boards)
    player, years = _entries(random, calendar, people, newcomers)

    declared = people.strength(player, years - 0.5) - people.modesty[player]
    order = np.lexsort((-declared, event))
    player, years = player[order], years[order]
    ranks = np.round(declared[order] / RANK_WIDTH).astype(np.int64)
    strength = people.strength(player, years) + random.normal(0, 40, len(player))

    stronger, weaker, rounds = (column[:games] for column in _pairings(calendar))
    reduction = random.choice([0, 1, 2, 99], len(calendar.days), p=[0.1, 0.15, 0.15, 0.6])
    stones = np.clip(ranks[stronger] - ranks[weaker] - reduction[event[stronger]], 0, 9)
    swap = (stones == 0) & (random.random(games) < 0.5)
    black, white = np.where(swap, stronger, weaker), np.where(swap, weaker, stronger)
    results = _results(random, strength[black] + RANK_WIDTH * np.maximum(stones - 0.5, 0), strength[white])

    names, pins = people.as_written(random, player)
    grades = [grade(rank * RANK_WIDTH) for rank in ranks.tolist()]
    heads = _heads(random, calendar)
    columns = (column.tolist() for column in (event[black], rounds, black, white, stones, results))
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.write(_HEADER)
        file.writelines(
            f"{heads[at]},{number},{names[b]},{names[w]},{pins[b]},{pins[w]},{grades[b]},{grades[w]},{h},{won}\n"
            for at, number, b, w, h, won in zip(*columns, strict=True)
        )


def _calendar(random: np.random.Generator, games: int, until: dt.date) -> _Calendar:
    """Saturdays, busier in later years. Sizes are scaled until the events just hold the games."""
    count = max(1, games // _GAMES_AN_EVENT)
    last = until.toordinal() - 1 - (until.weekday() + 1) % 7
    days = np.sort(last - 7 * (_YEARS * 52 * (1 - random.random(count) ** 0.75)).astype(np.int64))
    sizes = random.lognormal(0, 0.75, count)
    rounds = np.where(sizes > 9, 10, random.choice([3, 4, 5, 6], count, p=[0.2, 0.25, 0.45, 0.1]))
    in_play = np.arange(len(_STEPS)) < rounds[:, None]
    low, high = 0.0, 1000.0
    for _ in range(40):
        middle = (low + high) / 2
        boards = 3 + (sizes * middle).astype(np.int64)
        held = (np.maximum(boards[:, None] - np.abs(_STEPS), 0) * in_play).sum()
        low, high = (middle, high) if held < games else (low, middle)
    return _Calendar(days, rounds, 3 + (sizes * high).astype(np.int64))


def _entries(
    random: np.random.Generator, calendar: _Calendar, people: Population, newcomers: int
) -> tuple[Ints, Floats]:
    """Each event's players in turn, and the years since each one's first event. Most play near home."""
    regions = 1 + len(calendar.days) // _EVENTS_A_REGION
    hosts = random.integers(regions, size=len(calendar.days)).tolist()
    due = np.round(newcomers * (0.02 + 0.98 * np.cumsum(calendar.boards) / calendar.boards.sum()))
    debut, home = np.zeros(len(people.names)), np.zeros(len(people.names), np.int64)
    entries, known, season = [], 0, 0
    for day, boards, host, due_by_now in zip(calendar.days, calendar.boards, hosts, due, strict=True):
        if day - season > 30 or known < 8 * boards:
            # The few games of a small history come years apart, so those who have left may yet be asked.
            gone = day - debut[:known] > 365 * people.years_active[:known]
            keenness = people.keenness[:known] * np.where(gone, 1e-4, 1)
            pools = [
                np.cumsum(keenness * np.where(home[:known] == at, 4 * regions, 1)) for at in range(regions)
            ]
            season = day
        places = 2 * boards
        regulars = _draw(random, pools[host], places - int(np.clip(due_by_now - known, 0, places)))
        if known + places - len(regulars) > len(debut):
            regulars = random.choice(known, places, replace=False)
        new = np.arange(known, known + places - len(regulars))
        debut[new], home[new], known = day, host, known + len(new)
        entries += [regulars, new]
    players = np.concatenate(entries)
    return players, (np.repeat(calendar.days, 2 * calendar.boards) - debut[players]) / 365


def _draw(random: np.random.Generator, cumulative: Floats, wanted: int) -> Ints:
    """Up to `wanted` different players, by their weights."""
    if not len(cumulative):
        return np.zeros(0, np.int64)
    drawn = np.searchsorted(cumulative, random.random(4 * wanted) * cumulative[-1])
    return np.array(list(dict.fromkeys(drawn.tolist()))[:wanted], np.int64)


def _pairings(calendar: _Calendar) -> tuple[Ints, Ints, Ints]:
    """For each game, by event and round: the entries of the higher and the lower ranked, and the round."""
    event = np.repeat(np.arange(len(calendar.days)), calendar.boards)
    two = np.arange(len(event))
    in_play = np.arange(len(_STEPS)) < calendar.rounds[event, None]
    partner = two[:, None] + _STEPS
    within = (partner >= 0) & (partner < len(two)) & (event[partner % len(two)] == event[:, None])
    first, step = np.nonzero(in_play & within)
    order = np.lexsort((step, event[first]))
    first, step = first[order], step[order]
    one, other = 2 * first, 2 * partner[first, step] + 1
    return np.minimum(one, other), np.maximum(one, other), step + 1


def _results(random: np.random.Generator, black: Floats, white: Floats) -> np.typing.NDArray[np.str_]:
    spread = (3300 - np.minimum(black, white)) / 9  # weaker players are less steady
    black_wins = random.random(len(black)) < 1 / (1 + np.exp((white - black) / spread))
    return np.where(random.random(len(black)) < 0.002, "J", np.where(black_wins, "B", "W"))


def _heads(random: np.random.Generator, calendar: _Calendar) -> list[str]:
    """Each event's date, name and class."""
    classes = random.choice(list("ABCD"), len(calendar.days), p=[0.55, 0.2, 0.2, 0.05])
    return [
        f"{dt.date.fromordinal(day)},Invented {_TITLES[at % len(_TITLES)]} {at + 1},{classes[at]}"
        for at, day in enumerate(calendar.days.tolist())
    ]
