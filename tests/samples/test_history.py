import csv
import datetime as dt
from collections import Counter, defaultdict

import pytest

from rankfold.players import NOBODY
from rankfold_cli import lab
from rankfold_cli.samples import write_history

UNTIL = dt.date(2026, 1, 1)


def written(path, games, **options):
    write_history(path, games, until=UNTIL, **options)
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("games", [1, 77, 1001])
def test_a_history_has_exactly_the_games_asked_for(tmp_path, games):
    assert len(written(tmp_path / "games.csv", games)) == games


def test_a_seed_gives_the_same_history_and_another_seed_another(tmp_path):
    first, again, other = (written(tmp_path / "games.csv", 500, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_history_has_the_proportions_of_europes_and_can_be_rated(tmp_path):
    rows = written(tmp_path / "games.csv", 20_000)
    sizes = Counter(row["event"] for row in rows)
    spellings = defaultdict(set)
    for row in rows:
        spellings[row["black_pin"]].add(row["black"])
    assert len(sizes) == pytest.approx(400, rel=0.02)
    assert max(sizes.values()) > 10 * min(sizes.values())
    assert "1996" <= rows[0]["date"] < "1998"
    assert "2025" <= rows[-1]["date"] < "2026"
    assert 0.1 < sum(row["handicap"] != "0" for row in rows) / len(rows) < 0.4
    assert 0.95 < sum(bool(row["black_pin"]) for row in rows) / len(rows) < 1
    assert sum(len(names) > 1 for names in spellings.values()) > 100

    history = lab.open(tmp_path / "games.csv", strict=True)
    assert len(history.listing("egf")) == pytest.approx(1200, rel=0.02)
    assert not any(NOBODY in counted.players for counted in history.results.events)
    assert history.score("egf").accuracy > 0.6
