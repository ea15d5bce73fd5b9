import json
import math

import pytest

from rankfold.rulebooks import load_rulebook
from tests.instances import environment, run_cli


@pytest.fixture
def rankfold(tmp_path):
    return lambda *args, check=True: run_cli(args, environment(data=tmp_path / "no-instance"), check)


@pytest.mark.parametrize(
    ("file", "since", "games", "log_loss"),
    [
        ("ukraine-2014-2017", "2016-01-01", 1956, 0.5280),
        ("championships-1996-2026", "2015-01-01", 4235, 0.4552),
    ],
)
def test_egf_scores_as_published(rankfold, shared_data, file, since, games, log_loss):
    path = shared_data / "go-history" / f"{file}.csv"
    found = json.loads(rankfold("score", path, "--rules", "egf", "--from", since, "--json").stdout)
    assert (found["games"], found["log_loss"]) == (games, pytest.approx(log_loss, abs=0.00005))


def test_games_between_newcomers_score_as_a_coin(rankfold, duel):
    games, rules = duel
    args = "score", games, "--rules", rules, "--rules", "elo", "--until", "2021-03-01"
    found = json.loads(rankfold(*args, "--json").stdout)
    assert [found[key] for key in ("games", "log_loss", "brier")] == pytest.approx([1, math.log(2), 0.25])
    assert found["comparisons"][0]["prediction"]["better"] is None
    assert "cannot tell" in rankfold(*args).stdout


def test_tuning_writes_the_same_rulebook_again_and_moves_only_the_chosen_parameter(
    rankfold, samples, tmp_path
):
    outs = tmp_path / "one.toml", tmp_path / "two.toml"
    for out in outs:
        args = "--rules", "belgian-go", "--until", "2023-01-01", "--parameter", "weights.club", "--out", out
        found = json.loads(rankfold("tune", samples["belgian-go"], *args, "--json").stdout)
    assert outs[0].read_text() == outs[1].read_text()
    assert found["loss_after"] < found["loss_before"]
    assert load_rulebook(str(outs[0]), ["weights.club=0.5"]).hash == load_rulebook("belgian-go").hash


def test_replay_prints_the_candidates_list_as_rate_does(rankfold, samples, tmp_path):
    folder, report = samples["belgian-go"], tmp_path / "report.html"
    args = "--official", "belgian-go", "--rules", "egf", "--rules", "egf-1998", "--until", "2024-06-01"
    found = json.loads(rankfold("replay", folder, *args, "--report", report, "--json").stdout)
    rated = json.loads(rankfold("rate", folder, "--rules", "egf", "--as-of", "2024-06-01", "--json").stdout)
    assert (found["as_of"], found["rules"], found["official"]["rules"]) == ("2024-06-01", "egf", "belgian-go")
    assert [{key: entry[key] for key in rated["players"][0]} for entry in found["players"]] == rated[
        "players"
    ]
    assert [one["rules"] for one in found["comparisons"]] == ["egf", "egf-1998"]
    assert len(found["comparisons"][1]["players"]) == len(found["players"])
    assert "egf-1998" in report.read_text()


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("replay games.csv --rules elo", 1, "--official"),
        ("score games.csv", 1, "--rules"),
        ("score games.csv --rules carcassonne-be", 1, "rates no games"),
        ("score games.csv --rules elo --from 2030-01-01", 1, "no game in that period"),
        ("score games.csv --rules elo --from yesterday", 2, "--from"),
        ("score games.csv --rules elo --position 3", 1, "no log position"),
        ("score gamez.csv --rules elo", 1, "cannot read gamez.csv"),
        ("score results/gamez --rules elo", 1, "results/gamez is no file"),
        ("replay a/b c/d", 1, "one list at a time"),
        ("replay games.csv --official elo --set kk=3", 1, "no field kk"),
        ("replay games.csv --official elo --report nowhere/report.html", 1, "no folder nowhere"),
        ("tune games.csv --rules elo --until 2030-01-01 --out games.csv", 1, "one of the files to read"),
        ("tune games.csv --rules elo --until 2000-01-01 --out new.toml", 1, "no game before"),
    ],
)
def test_a_wrong_request_is_explained_and_writes_nothing(rankfold, duel, monkeypatch, command, status, words):
    monkeypatch.chdir(folder := duel[0].parent)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = rankfold(*command.split(), "--json", check=False)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
