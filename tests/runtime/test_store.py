from contextlib import closing

import pytest

from rankfold import commands
from rankfold.ledger import Ledger
from rankfold.problems import Unavailable
from rankfold.runtime.store import Checkpoint, Store
from tests.identity.community import Community, game
from tests.servers import run_sql


def checkpoint(club):
    return Checkpoint(club.ledger, club.ledger.position, "id", club.ledger.position)


@pytest.fixture
def club():
    club = Community()
    club.submit(game("O'Neill); DROP TABLE players; --", "Claes An"))
    return club


@pytest.fixture
async def store(backends):
    with closing(Store(backends.postgres_dsn, "rating", Ledger)) as store:
        assert await store.lock("club")
        yield store


def contents(ledger):
    return {name: getattr(ledger, name) for name in Ledger.__dataclass_fields__}


async def test_a_ledger_returns_as_it_was_saved_and_only_changes_are_written(store, club, backends):
    saved = await store.save("club", checkpoint(club), {}, None)
    written = "SELECT xmin::text FROM rating.events"
    before = run_sql(backends.postgres_dsn, written)
    club.order(commands.Rename, player="Claes An", name="Claes Anna")
    await store.save("club", checkpoint(club), {}, saved)
    assert contents((await store.load("club")).ledger) == contents(club.ledger)
    assert run_sql(backends.postgres_dsn, written) == before


async def test_position_and_effects_commit_together_or_not_at_all(store, club, backends):
    first = checkpoint(club)
    saved = await store.save("club", first, {"standings": {}}, None)
    run_sql(backends.postgres_dsn, "ALTER TABLE rating.standings ADD CHECK (key <> 'refused')")
    club.submit(game("Maes Jan", "Claes An"))
    with pytest.raises(Unavailable):
        await store.save("club", checkpoint(club), {"standings": {"refused": 1}}, saved)
    loaded = await store.load("club")
    assert (loaded.position, contents(loaded.ledger)) == (first.position, contents(first.ledger))


async def test_only_the_holder_of_the_lock_writes(store, club, backends):
    with closing(Store(backends.postgres_dsn, "rating", Ledger)) as standby:
        assert not await standby.lock("club")
        assert await standby.lock("another")
        with pytest.raises(Unavailable, match="taken over"):
            await standby.save("club", checkpoint(club), {}, None)
    assert await store.positions() == {}


async def test_a_schema_from_a_later_release_is_left_alone(store, backends):
    run_sql(backends.postgres_dsn, "INSERT INTO rating.migrations VALUES ('rankfold_rating/9999_later.sql')")
    store.close()
    with pytest.raises(Unavailable, match="upgrade Rankfold"):
        await store.positions()
