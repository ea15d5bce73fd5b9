"""Invented Go players, whose true strength decides their games."""

import datetime as dt
import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from rankfold.ranks import RANK_WIDTH, grade, rank_rating
from rankfold_cli.samples.names import Name

MOST_STONES = 9
_RANKS_LAG = dt.timedelta(150)


@dataclass(frozen=True, eq=False)
class GoPlayer:
    name: Name
    country: str
    club: str
    pin: str | None
    since: dt.date
    until: dt.date | None
    first_strength: float
    best_strength: float
    years_to_learn: float
    keenness: float

    def __str__(self) -> str:
        return f"{self.name.surname} {self.name.first}"

    def plays_on(self, day: dt.date) -> bool:
        return self.since <= day and (self.until is None or day <= self.until)

    def strength(self, day: dt.date) -> float:
        years = max(0, (day - self.since).days) / 365
        still_to_learn = math.exp(-years / self.years_to_learn)
        return self.best_strength - (self.best_strength - self.first_strength) * still_to_learn

    def rank(self, day: dt.date) -> str:
        return grade(self.strength(day - _RANKS_LAG))


class Game(NamedTuple):
    black: GoPlayer
    white: GoPlayer
    stones: int
    black_won: bool
    round: int = 0

    @property
    def result(self) -> str:
        return "B" if self.black_won else "W"


def invent_player(
    random: Random, name: Name, country: str, club: str, pin: str | None, opening: dt.date, today: dt.date
) -> GoPlayer:
    """About half are there at the opening, and settled. The others come later, mostly as beginners."""
    settled = random.random() < 0.5
    since = opening if settled else opening + (today - opening) * random.uniform(0, 0.97)
    first = random.triangular(300, 2650, 1600) if settled else random.triangular(0, 1700, 200)
    gain = random.expovariate(1 / (0.07 if settled else 0.35))
    until = since + dt.timedelta(300 + round(random.expovariate(1 / 6000)))
    return GoPlayer(
        name,
        country,
        club,
        pin,
        since,
        until if until < today else None,
        first_strength=first,
        best_strength=first + (2650 - first) * min(gain, 0.85),
        years_to_learn=random.uniform(1, 3),
        keenness=random.lognormvariate(0, 0.7),
    )


def turn_up(random: Random, players: list[GoPlayer], day: dt.date, most: int) -> list[GoPlayer]:
    """An even number of those who play on that day, the keen more often."""
    active = [player for player in players if player.plays_on(day)]
    active.sort(key=lambda player: random.expovariate(player.keenness))
    return active[: min(most, len(active)) // 2 * 2]


def play(
    random: Random, black: GoPlayer, white: GoPlayer, stones: int, day: dt.date, stone_worth: int = 1
) -> Game:
    help_of_stones = stone_worth * RANK_WIDTH * (stones - 0.5) if stones else 0
    lead = black.strength(day) + help_of_stones - white.strength(day)
    spread = (3300 - white.strength(day)) / 9  # weaker players are less steady
    return Game(black, white, stones, random.random() < 1 / (1 + math.exp(-lead / spread)))


def ranks_apart(one: GoPlayer, other: GoPlayer, day: dt.date) -> int:
    return abs(rank_rating(one.rank(day)) - rank_rating(other.rank(day))) // RANK_WIDTH


def mcmahon(
    random: Random, entrants: list[GoPlayer], day: dt.date, rounds: int, reduction: int
) -> tuple[dict[GoPlayer, int], list[Game]]:
    """The final scores, best first, and the games. A handicap is the gap in ranks less `reduction`."""
    scores = {player: min(rank_rating(player.rank(day)), 2200) // RANK_WIDTH + 9 for player in entrants}
    met: set[frozenset[GoPlayer]] = set()
    games = []
    for number in range(1, rounds + 1):
        by_score = sorted(entrants, key=lambda player: (-scores[player], random.random()))
        for one, other in next(_pairings(by_score, met)):
            met.add(frozenset((one, other)))
            stones = max(0, min(MOST_STONES, ranks_apart(one, other, day) - reduction))
            pair = sorted((one, other), key=lambda player: player.strength(day - _RANKS_LAG))
            black, white = pair if stones else random.sample(pair, 2)
            games.append(play(random, black, white, stones, day)._replace(round=number))
            scores[black if games[-1].black_won else white] += 1
    return dict(sorted(scores.items(), key=lambda item: (-item[1], -item[0].strength(day)))), games


def _pairings(
    waiting: list[GoPlayer], met: set[frozenset[GoPlayer]]
) -> Iterator[list[tuple[GoPlayer, GoPlayer]]]:
    """The ways to pair everybody without a rematch, near neighbours first."""
    if not waiting:
        yield []
    for rival in waiting[1:]:
        if frozenset((waiting[0], rival)) not in met:
            for others in _pairings([player for player in waiting[1:] if player is not rival], met):
                yield [(waiting[0], rival), *others]
