"""Whether the whole instance is ready, for `GET /healthz`."""

import asyncio
import time

from rankfold.problems import Unavailable
from rankfold.questions import AskStatus
from rankfold.runtime.service import Service
from rankfold.settings import SERVICES, ServiceName
from rankfold_publisher.archive import Archive
from rankfold_publisher.cache import Cache

FRESH_SECONDS = 0.25


class Health:
    def __init__(self, service: Service[Archive]) -> None:
        self._service, self._cache = service, Cache(1)
        self._asked_at = 0.0

    async def services(self) -> dict[ServiceName, bool]:
        if time.monotonic() - self._asked_at > FRESH_SECONDS:
            self._asked_at = time.monotonic()
        return await self._cache.get("services", self._asked_at, self._survey)

    async def _survey(self) -> dict[ServiceName, bool]:
        return dict(zip(SERVICES, await asyncio.gather(*map(self._ready, SERVICES)), strict=True))

    async def _ready(self, name: ServiceName) -> bool:
        """Each share of the communities needs one ready worker."""
        if name == self._service.name:
            return self._service.ready
        try:
            workers = await self._service.bus.ask_every(name, AskStatus(), stragglers=0.05)
        except Unavailable:
            return False
        shards = {worker.shard for worker in workers if worker.ready}
        shares = [shard.partition("/")[2] for shard in shards]
        return any(shares.count(share) == int(share) for share in shares)
