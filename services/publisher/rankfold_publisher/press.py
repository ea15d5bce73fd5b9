"""Publishing one community's lists. Each list has a task of its own, so none waits for another."""

import asyncio
import datetime as dt
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from rankfold import clock, facts, questions
from rankfold.lists import ListSetup
from rankfold.moves import moves
from rankfold.problems import Refused, Unavailable
from rankfold.runtime.log import Conflict
from rankfold.runtime.projection import Projection
from rankfold.runtime.service import Service
from rankfold_publisher.archive import Archive, Snapshot
from rankfold_publisher.schedule import Occasion, needed_position, occasion, snapshot_fact, waits_for_identity

RETRY_SECONDS = 0.5

Announce = Callable[[str, Snapshot], Awaitable[None]]
logger = structlog.get_logger()


class Press:
    def __init__(
        self, service: Service[Archive], projection: Projection[Archive], announce: Announce
    ) -> None:
        self._service, self._projection, self._announce = service, projection, announce
        self._turns: dict[str, asyncio.Lock] = {}
        self._running: set[str] = set()
        self._failures: dict[str, Exception] = {}
        self._due_since: dict[str, float] = {}
        # By a snapshot's place in the log: the last position at which it was found to hold. Most changes
        # leave most lists alone, and writing that down each time would double the log's length.
        self._held: dict[int, int] = {}

    def start_what_is_due(self) -> None:
        """Raises what keeps a list from being published, which is how the status comes to show it."""
        for name in self._projection.ledger.official_lists:
            if name not in self._running and self._occasion(name):
                self._running.add(name)
                self._service.spawn(self._keep_up(name))
        for failure in self._failures.values():
            raise failure.with_traceback(None)

    async def _keep_up(self, name: str) -> None:
        """What arrives during one publication goes into the next, all together."""
        try:
            while self._occasion(name) and not waits_for_identity(self._projection.ledger):
                try:
                    await self._publish_if_due(name)
                except Exception as error:
                    self._failures[name] = error
                    await asyncio.sleep(RETRY_SECONDS)
                else:
                    self._failures.pop(name, None)
        finally:
            self._running.discard(name)
            self._failures.pop(name, None)

    def checked_position(self, snapshot: Snapshot) -> int:
        """The snapshot is known to be the list from its own position through this one."""
        return max(snapshot.checked_position, self._held.get(snapshot.logged, 0))

    def _occasion(self, name: str) -> Occasion | None:
        archive = self._projection.ledger
        setup, last = archive.official_lists.get(name), archive.last_snapshot(name)
        found = (
            occasion(archive, setup, clock.today(), self.checked_position(last) if last else 0)
            if setup
            else None
        )
        if found:
            self._due_since.setdefault(name, time.monotonic())
        else:
            self._due_since.pop(name, None)
        return found

    async def _standings(self, setup: ListSetup, as_of: dt.date) -> questions.Standings:
        projection = self._projection
        question = questions.AskStandings(position=projection.ledger.changed, list=setup.name, as_of=as_of)
        return await self._service.bus.ask(
            questions.owner(setup), projection.community, question, questions.Standings
        )

    async def _publish_if_due(self, name: str) -> None:
        async with self._turns.setdefault(name, asyncio.Lock()):
            if not self._occasion(name) or waits_for_identity(self._projection.ledger):
                return
            today = clock.today()
            standings = await self._standings(self._projection.ledger.official(name), today)
            while True:
                # After a conflict a twin has written, perhaps this very list.
                with suppress(Conflict):
                    await self._record(name, standings, today)
                    break
            self._due_since.pop(name, None)

    async def _record(self, name: str, standings: questions.Standings, as_of: dt.date) -> None:
        projection = self._projection
        async with projection.writing:
            await projection.catch_up()
            archive = await projection.reach(standings.position)
            why, last = self._occasion(name), archive.last_snapshot(name)
            if why is None or (last and standings.position < self.checked_position(last)):
                return
            fact = await asyncio.to_thread(snapshot_fact, archive, name, standings, as_of)
            if fact is None:
                assert last is not None
                if why != "change":
                    confirmed = facts.ListConfirmed(list=name, as_of=as_of, position=standings.position)
                    await projection.reach(await projection.append(confirmed, archive))
                self._held[last.logged] = standings.position
                return
            logged = await projection.append(fact, archive)
            snapshot = (await projection.reach(logged)).snapshots[logged]
        logger.info(
            "published",
            community=projection.community,
            list=name,
            snapshot=snapshot.id,
            position=snapshot.position,
            submissions=_submissions_between(archive, last.position if last else 0, snapshot.position),
        )
        await self._announce(projection.community, snapshot)

    async def publications(self, position: int) -> questions.Publications:
        archive = self._projection.ledger
        needed = needed_position(archive, position)
        if needed is None:
            raise Unavailable("the identity service has yet to read this; see `rankfold status`")
        found = await asyncio.gather(*(self._publication(name, needed) for name in archive.official_lists))
        return questions.Publications(publications=tuple(found))

    async def _publication(self, name: str, needed: int) -> questions.Publication:
        if not self._first_with(name, needed):
            with suppress(Refused):  # the list has just been dropped
                await self._publish_if_due(name)
        snapshot = self._first_with(name, needed)
        if snapshot is None and self._occasion(name):
            raise Unavailable(
                f"the list {name} is due but waits for the identity service; see `rankfold status`"
            )
        return questions.Publication(list=name, snapshot=snapshot.id if snapshot else None)

    def _first_with(self, name: str, position: int) -> Snapshot | None:
        history = self._projection.ledger.history(name)
        return next((found for found in history if self.checked_position(found) >= position), None)

    async def unpublished(self, name: str) -> questions.Moves:
        standings = await self._standings(self._projection.ledger.official(name), clock.today())
        published = self._projection.ledger.latest_rows.get(name, ())
        return questions.Moves(moves=await asyncio.to_thread(moves, published, standings.rows), notices=())

    def statuses(self) -> tuple[questions.ListStatus, ...]:
        archive, statuses = self._projection.ledger, []
        for name, setup in archive.official_lists.items():
            last = archive.last_snapshot(name)
            overdue = time.monotonic() - self._due_since[name] if self._occasion(name) else 0
            statuses.append(
                questions.ListStatus(
                    list=name,
                    publishing=setup.publishing,
                    snapshot=last.id if last else None,
                    published_at=last.published_at if last else None,
                    overdue_seconds=overdue,
                )
            )
        return tuple(statuses)


def _submissions_between(archive: Archive, after: int, through: int) -> list[str]:
    def identified(position: int) -> int:
        return max((read for at, read in archive.answers.items() if at <= position), default=0)

    return archive.submission_ids(identified(after), identified(through))
