import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from rankfold import commands
from rankfold.settings import SERVICES
from tests.instances import wait_for
from tests.operations.federation import COMMUNITY, client_of, published, tables, wait_until_saved
from tests.servers import run_sql


def test_status_shows_every_service_community_and_list(origin):
    status = origin.json("status")
    assert status["ok"]
    assert {(row["service"], row["community"]) for row in status["services"]} >= {
        (service, community) for service in SERVICES for community in (COMMUNITY, "neighbours")
    }
    ages = {found["list"]: found for found in status["lists"] if found["community"] == COMMUNITY}
    assert {name: found["snapshot"] for name, found in ages.items()} == {
        name: found["snapshot"] for name, found in published(origin).items()
    }
    assert 0 <= ages["go"]["age_seconds"] < 3600
    assert f"{COMMUNITY}/circuit" in origin.run("status").stdout


@pytest.mark.parametrize("command", [["status"], ["rebuild", "rating"], ["verify"], ["export", "out.zip"]])
def test_a_communitys_token_is_not_the_operators(origin, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with client_of(origin) as client:
        token = client.command(COMMUNITY, commands.IssueToken(holder=command[0], role="commission")).token
    refused = origin.run(*command, token=token, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "operator token" in refused.stderr
    assert not list(tmp_path.iterdir())


def test_rebuilds_mend_spoilt_tables_while_the_site_answers(origin):
    lists = published(origin)
    wait_until_saved(origin)
    before, done = tables(origin), threading.Event()
    run_sql(
        origin.postgres_dsn, "DELETE FROM rating.standings", *(f"DELETE FROM {s}.links" for s in SERVICES)
    )

    def read():
        answers = []
        while not done.wait(0.02):
            answers.append(httpx.get(f"{origin.site_url}/api/v1/{COMMUNITY}/lists/go/latest.json").json())
        return answers

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read)
        try:
            for service in SERVICES:
                assert COMMUNITY in origin.json("rebuild", service)["communities"]
        finally:
            done.set()
    assert reading.result()
    assert all(answer == lists["go"] for answer in reading.result())
    assert tables(origin) == before


def test_rebuilding_an_unknown_community_is_refused(origin):
    refused = origin.run("rebuild", "rating", "--community", "nowhere", check=False)
    assert refused.returncode == 1
    assert "no community 'nowhere'" in refused.stderr


def test_with_postgresql_wiped_the_same_players_and_snapshots_return(origin):
    lists = published(origin)
    wait_until_saved(origin)
    before = tables(origin)
    origin.stop()
    (origin.data / "postgres").rename(origin.data / "postgres.lost")
    origin.start()
    assert published(origin) == lists
    wait_until_saved(origin)
    assert tables(origin) == before
    assert origin.json("verify")["snapshots"] > len(lists)


def test_the_schedule_keeps_the_latest_exports_and_each_verifies(origin):
    folder, seen = origin.data.parent / "exports", set()
    wait_for(lambda: seen.update(folder.glob("*.zip")) or len(seen) > 2, what="three exports")
    wait_for(lambda: len(list(folder.glob("*.zip"))) == 2, what="the oldest to go")
    assert origin.json("verify", max(folder.glob("*.zip")))["ok"]
    assert origin.json("status")["backup"]["succeeded_at"]
