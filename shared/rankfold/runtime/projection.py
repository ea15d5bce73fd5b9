"""One community in one worker: its ledger, kept level with the log."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Generic

import structlog

from rankfold import clock
from rankfold.facts import EntrantsIdentified, Fact, Logged, ResultsRecorded, UnreadableFact
from rankfold.problems import Unavailable
from rankfold.runtime.log import FACT_ID, Entry, Log, LogDamaged
from rankfold.runtime.store import Checkpoint, Saved, State

_BATCH_BYTES = 8 << 20
_BATCH_FACTS = 1000

logger = structlog.get_logger()


class Projection(Generic[State]):
    def __init__(
        self, community: str, checkpoint: Checkpoint[State], log: Callable[[], Log], ignores: frozenset[str]
    ) -> None:
        self.community = community
        self.checkpoint = checkpoint
        self.saved: Saved | None = None
        self.standby = False  # another worker holds the lock
        self.stopped: str | None = None
        self.failing: str | None = None  # why the service's own work on this community fails
        self.moved_at = time.monotonic()
        self.rebuilding: float | None = None
        self.writing = asyncio.Lock()  # for deciding and appending as one step
        self._log, self._ignores = log, ignores
        self._reading = asyncio.Lock()
        self._verified = False
        self._watchers: list[asyncio.Event] = []

    @property
    def ledger(self) -> State:
        return self.checkpoint.ledger

    def watch(self) -> asyncio.Event:
        """An event that is set now, and whenever the projection moves."""
        self._watchers.append(asyncio.Event())
        self._watchers[-1].set()
        return self._watchers[-1]

    def _move(self, checkpoint: Checkpoint[State]) -> None:
        self.checkpoint, self.moved_at = checkpoint, time.monotonic()
        for watcher in self._watchers:
            watcher.set()

    async def catch_up(self) -> State:
        """The ledger with every fact that was in the log when this was called."""
        async with self._reading:
            if self.stopped:
                raise Unavailable(f"{self.community} is stopped: {self.stopped}")
            if not self._verified:
                await self._verify()
            try:
                await self._advance(self.checkpoint, self._move)
            except UnreadableFact as error:
                self.stopped = str(error)
                logger.error("community stopped", community=self.community, cause=self.stopped)
                raise Unavailable(f"{self.community} is stopped: {self.stopped}") from error
        return self.ledger

    async def reach(self, position: int) -> State:
        if self.stopped or self.checkpoint.position < position:
            await self.catch_up()
        if self.checkpoint.position < position:
            raise Unavailable(f"the log of {self.community} has not reached position {position}")
        return self.ledger

    async def until(self, condition: Callable[[State], bool]) -> State:
        """The first ledger from now on that meets the condition."""
        moved = self.watch()
        try:
            while not condition(self.ledger):
                moved.clear()
                await moved.wait()
        finally:
            self._watchers.remove(moved)
        return self.ledger

    async def append(self, fact: Fact, basis: State) -> int:
        """Record a fact that was decided on this ledger. Conflict: its author has written since."""
        stamped = fact.model_copy(update={"at": clock.now()})
        return await self._log().append(self.community, stamped, basis.heads.get(fact.author, 0))

    async def rebuild(self, facts_in_log: int) -> None:
        """Fold the log anew beside the live ledger, then switch. The next save replaces every row."""
        fresh = Checkpoint(type(self.ledger)())

        def report(checkpoint: Checkpoint[State]) -> None:
            nonlocal fresh
            fresh, self.rebuilding = checkpoint, checkpoint.facts / max(facts_in_log, checkpoint.facts, 1)

        try:
            await self._advance(fresh, report)
            async with self._reading:
                await self._advance(fresh, report)
                self.saved, self.stopped, self._verified = None, None, True
                self._move(fresh)
        except UnreadableFact as error:
            self.stopped = str(error)

    async def _verify(self) -> None:
        position = self.checkpoint.position
        message = await self._log().message(position) if position else None
        if position and (message is None or message.headers.get(FACT_ID) != self.checkpoint.fact_id):
            raise LogDamaged(
                f"the log lacks the fact that {self.community} had reached at position {position}"
            )
        self._verified = True

    async def _advance(
        self, checkpoint: Checkpoint[State], report: Callable[[Checkpoint[State]], None]
    ) -> None:
        log = self._log()
        while True:
            entries, size, reached = [], 0, checkpoint
            async for message in log.messages(self.community, checkpoint.position):
                fact_id = message.headers.get(FACT_ID, "")
                reached = replace(
                    reached, position=message.position, fact_id=fact_id, facts=reached.facts + 1
                )
                if message.author not in self._ignores:
                    entries.append(await log.entry(message))
                    size += len(entries[-1].body)
                if size > _BATCH_BYTES or len(entries) == _BATCH_FACTS:
                    break
            if reached is checkpoint:
                return
            more = size > _BATCH_BYTES or len(entries) == _BATCH_FACTS
            if entries:
                reached = replace(
                    reached, ledger=await asyncio.to_thread(self._fold, checkpoint.ledger, entries)
                )
            report(checkpoint := reached)
            if not more:
                return

    def _fold(self, ledger: State, entries: list[Entry]) -> State:
        """Nothing is skipped: one lost game would bend every later rating."""
        applied: list[Logged] = []
        try:
            for entry in entries:
                applied.append(entry.decode())
            after = ledger.after(applied)
            _ = after.lists
        except Exception as error:
            culprit = entries[min(len(applied), len(entries) - 1)].position
            place = (
                f"position {culprit}" if len(applied) < len(entries) else f"a fact up to position {culprit}"
            )
            raise UnreadableFact(f"{place} cannot be applied: {error}") from error
        for position, fact in applied:
            if isinstance(fact, ResultsRecorded):
                logger.info(
                    "recorded", community=self.community, position=position, submission=fact.submission.id
                )
        if any(isinstance(fact, EntrantsIdentified) for _, fact in applied):
            for submission in after.submission_ids(ledger.identified, after.identified):
                logger.info(
                    "counted", community=self.community, position=after.changed, submission=submission
                )
        return after
