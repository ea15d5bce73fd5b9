import asyncio

from rankfold.ledger import Ledger
from rankfold.runtime import store


async def test_a_standby_takes_over_from_a_writer_that_falls_silent_in_mid_statement(backends, monkeypatch):
    writer, standby = (store.Store(backends.postgres_dsn, "rating", Ledger) for _ in range(2))
    assert await writer.lock("club")
    assert not await standby.lock("club")
    copying = asyncio.Event()

    async def rows_that_never_come():
        copying.set()
        yield await asyncio.Future()

    paused = asyncio.create_task(
        writer._connection.copy_records_to_table("heads", records=rows_that_never_come())
    )
    await copying.wait()
    monkeypatch.setattr(store, "LEASE_SECONDS", 0.2)
    try:
        async with asyncio.timeout(20):
            while not await standby.lock("club"):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
    finally:
        writer.close()
        standby.close()
        paused.cancel()
        await asyncio.gather(paused, return_exceptions=True)
