"""Real results with their right answers, both offline and through the running services."""

import csv
import io
import json

import httpx
import pytest

from tests.instances import environment, run_cli

CARCASSONNE = ("placements.csv", "team-matches.csv", "bga-standings.csv", "roster.csv")


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def published(instance, files, rules, *options):
    community = instance.community(f"main={rules}")
    instance.run("submit", community, *files, "--wait")
    return instance.json("show", f"{community}/main", *options)


def offline(instance, files, rules, *options):
    return instance.json("rate", *files, "--rules", rules, *options)


either_way = pytest.mark.parametrize("listed", [offline, published])


@either_way
def test_egf_gives_the_official_ratings(instance, shared_data, listed):
    folder = shared_data / "egd-2021"
    players = listed(instance, [folder / "games.csv", folder / "roster.csv"], "egf")["players"]
    expected = {row["name"]: float(row["rating"]) for row in rows_of(folder / "expected.csv")}
    assert len(expected) == 147
    assert {row["name"]: row["rating"] for row in players} == pytest.approx(expected, abs=0.00001)


@either_way
def test_carcassonne_gives_the_expected_totals_sources_and_ranks(instance, shared_data, listed):
    folder = shared_data / "carcassonne"
    listing = listed(
        instance, [folder / name for name in CARCASSONNE], "carcassonne-be", "--as-of", "2026-06-01"
    )
    players = {row["name"]: row for row in listing["players"]}
    expected = rows_of(folder / "expected-2026-06-01.csv")
    assert len(players) == len(expected) == 422
    for row in expected:
        player = players[row.pop("name")]
        assert player["rank"] == int(row.pop("rank"))
        assert player["rating"] == pytest.approx(1500 + float(row.pop("total")), abs=0.001)
        assert player["points"] == pytest.approx({key: float(value) for key, value in row.items()}, abs=0.001)


@pytest.mark.parametrize("name", ["ukraine-2014-2017.csv", "championships-1996-2026.csv"])
def test_a_history_publishes_the_list_that_rate_gives(instance, shared_data, name):
    files = [shared_data / "go-history" / name]
    assert published(instance, files, "egf")["players"] == offline(instance, files, "egf")["players"]


@either_way
def test_the_typed_files_rate_the_four_members_and_nobody_else(instance, shared_data, listed):
    files = [shared_data / "typed" / name for name in ("wall-list.txt", "club-games.txt", "roster.csv")]
    games = {row["name"]: row["games"] for row in listed(instance, files, "belgian-go")["players"]}
    # Counted in the files: the wall list's games plus the club games.
    assert games == {
        "Ma Lin": 3 + 1,
        "Van der Meulen Joris": 3 + 2,
        "Wong Kai-Lun": 3 + 1,
        "Peeters An": 2 + 2,
    }


def test_rate_counts_the_whole_list_and_names_the_excerpt_that_disagrees(shared_data):
    done = run_cli(["rate", shared_data / "typed", "--rules", "belgian-go", "--json"], environment())
    games = {row["name"]: row["games"] for row in json.loads(done.stdout)["players"]}
    assert games["Peeters An"] == 2 + 2
    assert "wall-list-excerpt.txt: left out" in done.stderr


def test_the_site_serves_the_shown_list_as_json_and_csv(instance, shared_data):
    listing = published(instance, [shared_data / "egd-2021" / "games.csv"], "egf")
    base = f"{instance.site_url}/api/v1/{listing['community']}/lists/main"
    assert httpx.get(f"{base}/snapshots/{listing['snapshot']}.json").json() == listing
    table = csv.DictReader(io.StringIO(httpx.get(f"{base}/latest.csv").content.decode("utf-8-sig")))
    assert [row["name"] for row in table] == [row["name"] for row in listing["players"]]
