"""Work that is done once for all who want it, and kept while there is room."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Cache:
    """A slot holds one version: a new one replaces the old at once, so stale names are never kept."""

    def __init__(self, room: int) -> None:
        self._room, self._used = room, 0
        self._slots: OrderedDict[Hashable, tuple[object, int, asyncio.Future[Any]]] = OrderedDict()

    async def get(
        self, slot: Hashable, version: object, make: Callable[[], Awaitable[Value]], weight: int = 1
    ) -> Value:
        held = self._slots.get(slot)
        if held is None or held[0] != version or (held[2].done() and held[2].exception()):
            self._used += weight - (held[1] if held else 0)
            held = self._slots[slot] = (version, weight, asyncio.ensure_future(make()))
        self._slots.move_to_end(slot)
        while self._used > self._room and len(self._slots) > 1:
            self._used -= self._slots.popitem(last=False)[1][1]
        return cast(Value, held[2].result() if held[2].done() else await asyncio.shield(held[2]))
