"""Rankfold's models beside the `openskill` and `whr` packages, on the same games. Times are CPU seconds.

python -m benchmarks.peers FILE    # a Go games table; `whr` takes its first 100,000 games
"""

import dataclasses
import datetime as dt
import math
import sys
import time
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

from rankfold.lists import ListSetup
from rankfold.results import Results
from rankfold.rulebooks import Rulebook, load_rulebook
from rankfold_rating.fold import fold

_ELO_WIDTH = 400 / math.log(10)
_VIRTUAL_DRAWS = 2  # the package's default
_DAILY_VARIANCE = 30
_STONE = 100


class Game(NamedTuple):
    day: int
    black: int
    white: int
    score: float
    handicap: int


class WhrRace(NamedTuple):
    games: int
    our_seconds: float  # the whole fold, to within 0.0001 points of the optimum
    package_seconds: float  # its iterations alone
    package_iterations: int
    package_distance: float  # of its furthest rating from ours when it was stopped, in points

    @property
    def times_faster(self) -> float:
        """A lower bound, since the package is stopped sooner and further from the optimum."""
        return self.package_seconds / self.our_seconds


def games_of(results: Results) -> Iterator[Game]:
    for counted in results.events:
        for game in counted.event.games:
            black, white = counted.players[game.first], counted.players[game.second]
            if black and white and black != white and not (game.forfeit or game.void):
                yield Game(counted.event.date.toordinal(), black, white, game.score, game.handicap)


def openskill_games_a_second(results: Results, most: int = 30_000) -> float:
    from openskill.models import PlackettLuce

    model, games = PlackettLuce(), list(islice(games_of(results), most))
    ratings = {player: model.rating() for player in results.players}
    began = time.process_time()
    for _, black, white, score, _ in games:
        rated = model.rate([[ratings[black]], [ratings[white]]], ranks=[1 - score, score])
        [ratings[black]], [ratings[white]] = rated
    return len(games) / (time.process_time() - began)


def fold_games_a_second(results: Results, rules: str) -> float:
    """The whole fold from results in memory, as a running service does it again after a change."""
    return sum(len(counted.event.games) for counted in results.events) / _fold_seconds(
        results, load_rulebook(rules)
    )


def whr_as_in_the_package() -> Rulebook:
    """Its model: a straight scale, full weights, and a start at 0 for whoever has no rank."""
    values = {
        "scale.width": _ELO_WIDTH,
        "scale.bend": 0,
        "start.unranked": 0,
        "start.unranked_deviation": 2 * _ELO_WIDTH / math.sqrt(_VIRTUAL_DRAWS),
        "daily_variance": _DAILY_VARIANCE,
        "stones.worth": _STONE,
        "stones.discount": 0,
    } | {f"weights.{name}": 1 for name in ("A", "B", "C", "D", "club")}
    return load_rulebook("whr", [f"{name}={value}" for name, value in values.items()])


def package_base(results: Results) -> Any:
    import whr

    base = whr.Base(w2=_DAILY_VARIANCE, virtual_games=_VIRTUAL_DRAWS)
    for day, black, white, score, handicap in games_of(results):
        base.create_game(
            str(black), str(white), {1.0: "B", 0.5: "D", 0.0: "W"}[score], day, _STONE * handicap
        )
    return base


def without_ranks(results: Results) -> Results:
    """The package knows no ranks."""
    events = []
    for counted in results.events:
        entrants = counted.event.entrants.with_columns(rank=[None] * len(counted.players))
        events.append(
            dataclasses.replace(counted, event=counted.event.model_copy(update={"entrants": entrants}))
        )
    return Results(events, results.players)


def whr_race(results: Results, games: int = 100_000, within: float = 1, patience: float = 60) -> WhrRace:
    """The package runs until every rating is `within` so many points of ours, or for `patience` seconds."""
    totals = accumulate(len(counted.event.games) for counted in results.events)
    first = results.events[: 1 + sum(total < games for total in totals)]
    results, rulebook = without_ranks(Results(first, results.players)), whr_as_in_the_package()
    ours = fold(results, ListSetup.under(rulebook), dt.date.max).standings()
    base, seconds, iterations, distance = package_base(results), 0.0, 0, math.inf
    while distance > within and seconds < patience:
        batch, began = max(5, iterations // 10), time.process_time()
        base.iterate(batch)
        seconds, iterations = seconds + time.process_time() - began, iterations + batch
        distance = max(abs(base.ratings_for_player(str(row.player))[-1][1] - row.rating) for row in ours)
    played = sum(1 for _ in games_of(results))
    return WhrRace(played, _fold_seconds(results, rulebook), seconds, iterations, distance)


def _fold_seconds(results: Results, rulebook: Rulebook) -> float:
    """The best of three, so that loading and compiling are left out."""
    times = []
    for _ in range(3):
        began = time.process_time()
        fold(results, ListSetup.under(rulebook), dt.date.max)
        times.append(time.process_time() - began)
    return min(times)


def main(path: Path) -> None:
    from rankfold.clock import today
    from rankfold_cli.offline import ledger_of
    from rankfold_ingest.readers import ReadOptions, read

    results = ledger_of(read(path.read_bytes(), path.name, ReadOptions(today=today()))).results
    peer = openskill_games_a_second(results)
    print(f"openskill: {peer:,.0f} games a second")
    for rules in ("egf", "kalman"):
        speed = fold_games_a_second(results, rules)
        print(f"{rules}: {speed:,.0f} games a second, {speed / peer:.0f} times openskill")
    race = whr_race(results)
    print(f"whr: at least {race.times_faster:.0f} times the package; {race}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
