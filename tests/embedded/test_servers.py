import os
import shutil
import signal
import stat

import asyncpg
import nats
import pytest

from rankfold.problems import Refused
from rankfold.subjects import LOG_STREAM, inbox
from rankfold_cli.embedded import programs
from rankfold_cli.embedded.ports import free_port
from rankfold_cli.embedded.postgres import Postgres
from rankfold_cli.embedded.process import stop
from tests.instances import wait_for
from tests.servers import run_sql


@pytest.fixture
def start_postgres(tmp_path):
    started = []

    def start(folder):
        server = Postgres(folder, free_port(), "secret", tmp_path / "postgres.log")
        started.append(server)
        revive(server)
        return server

    yield start
    stop(*started)


def revive(server):
    """A killed server's children take a moment to leave, and until then a new one ends at once."""
    wait_for(lambda: server.start() or server.is_ready(), what="PostgreSQL")


@pytest.mark.parametrize("source", ["system", "wheel"])
def test_postgres_survives_a_kill_in_a_closed_folder_with_a_long_odd_path(
    source, start_postgres, tmp_path, monkeypatch
):
    if source == "wheel":
        monkeypatch.setattr(programs, "_postgres_folders", programs.wheel_postgres)
    closed = tmp_path / 'Zoë\'s "rating" data' / ("long " * 30)
    closed.mkdir(mode=0o700, parents=True)
    server = start_postgres(closed / "postgres")
    run_sql(server.dsn, "CREATE TABLE kept AS SELECT 'Žižek' AS name")

    server.send(signal.SIGKILL)
    wait_for(lambda: not server.pid)
    revive(server)

    assert run_sql(server.dsn, "SELECT name FROM kept")[0]["name"] == "Žižek"
    assert stat.S_IMODE(closed.stat().st_mode) == 0o700
    assert (closed / "postgres" / "cluster").stat().st_uid != 0
    with pytest.raises(asyncpg.InvalidPasswordError):
        run_sql(server.dsn.replace("secret", "guess"), "SELECT 1")


def test_postgres_starts_empty_after_its_folder_was_removed(start_postgres, tmp_path):
    server = start_postgres(tmp_path / "postgres")
    run_sql(server.dsn, "CREATE TABLE old ()")
    stop(server)
    shutil.rmtree(tmp_path / "postgres")

    revive(server)

    assert run_sql(server.dsn, "SELECT to_regclass('old') AS found")[0]["found"] is None


def test_data_of_a_postgres_that_is_not_installed_is_explained(tmp_path):
    (tmp_path / "cluster").mkdir()
    (tmp_path / "cluster" / "PG_VERSION").write_text("11\n")
    with pytest.raises(Refused, match=r"made by PostgreSQL 11.*returns from the log"):
        Postgres(tmp_path, free_port(), "secret", tmp_path / "log")


@pytest.mark.parametrize(("version", "taken"), [("2.9.10", False), ("2.10.0", True)])
def test_a_nats_on_the_path_is_taken_only_if_it_can_sync(version, taken, tmp_path, monkeypatch):
    program = tmp_path / "nats-server"
    program.write_text(f"#!/bin/sh\necho nats-server: v{version}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert (programs.find_nats() == program) is taken


async def test_a_test_gets_an_empty_nats_and_an_empty_database(backends):
    async with await nats.connect(backends.nats_url("ingest"), inbox_prefix=inbox("ingest")) as bus:
        with pytest.raises(nats.js.errors.NotFoundError):
            await bus.jetstream().stream_info(LOG_STREAM)
    assert not run_sql(backends.postgres_dsn, "SELECT * FROM pg_tables WHERE schemaname = 'public'")
