"""Where readers get editions: the latest from memory, old ones from the log, other dates from their owner."""

import asyncio
import datetime as dt
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import TypeVar

from rankfold import facts, questions, subjects
from rankfold.problems import NotFound, Refused, Unavailable
from rankfold.rows import Rows
from rankfold.runtime.service import Service
from rankfold.snapshots import apply, content_hash
from rankfold.standings import Standing, ranks
from rankfold_publisher.archive import Archive, Snapshot
from rankfold_publisher.cache import Cache
from rankfold_publisher.catalogue import Catalogue
from rankfold_publisher.documents import Document
from rankfold_publisher.downloads import FORMATS, JsonWriter
from rankfold_publisher.editions import Edition

# In rows. What belongs to latest lists is kept apart, so that a crawl of the archive cannot push it out.
LATEST_ROOM, OLDER_ROOM = 3_000_000, 400_000
_SLOT_ROWS = 200  # what a slot weighs by itself

Value = TypeVar("Value")


class Library:
    def __init__(self, service: Service[Archive]) -> None:
        self._service, self._started = service, False
        self._latest, self._older = Cache(LATEST_ROOM), Cache(OLDER_ROOM)
        self._writers: dict[tuple[str, str], JsonWriter] = defaultdict(JsonWriter)
        # Each such date costs its owner a whole fold. One at a time leaves it room for publishing.
        self._other_dates = asyncio.Lock()

    async def archive(self, community: str) -> Archive:
        try:
            subjects.slug(community)
        except Refused as error:
            raise NotFound(f"there is no community {community!r}") from error
        projection = await self._service.projection(community)
        self._started = self._started or self._service.ready
        if not self._started and self._reads_the_log(community):
            raise Unavailable("the site is catching up with the log")
        return projection.ledger if projection.ledger.position else await projection.catch_up()

    def _reads_the_log(self, community: str) -> bool:
        """Half way through the log, an old list would pass for the latest and a hidden name would show."""
        status = self._service.status()
        own = next(found for found in status.communities if found.community == community)
        return bool(own.lag_facts and not (own.stopped or status.trouble or status.damage))

    async def kept(
        self,
        community: str,
        archive: Archive,
        snapshot: Snapshot,
        what: object,
        make: Callable[[], Awaitable[Value]],
        lasting: bool = True,
    ) -> Value:
        """Something made from a snapshot and today's names. What readers vary at will is not `lasting`."""
        version, weight = (snapshot.logged, archive.renamed), snapshot.players + _SLOT_ROWS
        if lasting and archive.latest[snapshot.list] == snapshot.logged:
            return await self._latest.get((community, snapshot.list, what), version, make, weight)
        return await self._older.get((community, snapshot.logged, what), version, make, weight)

    async def rows(self, archive: Archive, snapshot: Snapshot) -> Rows[Standing]:
        """The latest are kept as well, since the next list will be compared with them."""

        async def find() -> Rows[Standing]:
            if archive.latest[snapshot.list] == snapshot.logged:
                return archive.latest_rows[snapshot.list]
            chain = [await self._service.log.fact(link.logged) for link in archive.chain(snapshot)]
            published = [fact for fact in chain if isinstance(fact, facts.SnapshotPublished)]
            rows = await asyncio.to_thread(apply, Rows(Standing), published)
            if await asyncio.to_thread(content_hash, rows) != snapshot.content_hash:
                raise Unavailable(f"snapshot {snapshot.id} does not match its hash; run `rankfold verify`")
            return rows

        return await self._older.get(snapshot.logged, None, find, snapshot.players + _SLOT_ROWS)

    async def ranks(self, archive: Archive, snapshot: Snapshot) -> dict[int, tuple[int, float]]:
        async def rank() -> dict[int, tuple[int, float]]:
            return await asyncio.to_thread(ranks, await self.rows(archive, snapshot))

        return await self._older.get((snapshot.logged, "ranks"), None, rank, snapshot.players + _SLOT_ROWS)

    async def edition(self, community: str, archive: Archive, snapshot: Snapshot) -> Edition:
        def join(rows: Rows[Standing]) -> Edition:
            return Edition(
                community=community,
                name=snapshot.list,
                as_of=snapshot.as_of,
                position=snapshot.position,
                rulebook=archive.setup_of(snapshot).rulebook_on(snapshot.as_of),
                rows=rows,
                players=archive.players,
                snapshot=snapshot,
            )

        async def make() -> Edition:
            return await asyncio.to_thread(join, await self.rows(archive, snapshot))

        return await self.kept(community, archive, snapshot, "edition", make)

    async def download(self, community: str, name: str, snapshot_id: str | None, suffix: str) -> Document:
        archive = await self.archive(community)
        snapshot = archive.snapshot(name, snapshot_id)
        if suffix not in FORMATS:
            raise NotFound(f"the file's name must end in one of: {', '.join(FORMATS)}")

        async def make() -> Document:
            edition = await self.edition(community, archive, snapshot)
            latest_json = suffix == "json" and archive.latest[name] == snapshot.logged
            write = self._writers[community, name].write if latest_json else None
            return await asyncio.to_thread(_document, edition, suffix, write)

        return await self.kept(community, archive, snapshot, suffix, make)

    async def catalogue(self, community: str, archive: Archive) -> Catalogue:
        version = (archive.changed, archive.lineage)
        return await self._latest.get(community, version, lambda: asyncio.to_thread(Catalogue, archive))

    async def standings_on(
        self, community: str, archive: Archive, name: str, day: dt.date
    ) -> questions.Standings:
        """The list for a date as it is known now, which no snapshot need ever have held."""
        owner = questions.owner(archive.official(name))
        question = questions.AskStandings(position=archive.changed, list=name, as_of=day)

        async def ask() -> questions.Standings:
            async with self._other_dates:
                return await self._service.bus.ask(owner, community, question, questions.Standings)

        return await self._older.get((community, name, day), archive.changed, ask, _weight(archive))

    async def download_as_of(self, community: str, name: str, day: dt.date) -> Document:
        async def make() -> Document:
            found = await self.standings_on(community, archive, name, day)
            reached = await self._service.projections[community].reach(found.position)
            edition = await asyncio.to_thread(
                Edition,
                community=community,
                name=name,
                as_of=day,
                position=found.position,
                rulebook=reached.official(name).rulebook_on(day),
                rows=found.rows,
                players=reached.players,
            )
            return await asyncio.to_thread(_document, edition, "json")

        archive = await self.archive(community)
        return await self._older.get((community, name, day, "json"), archive.changed, make, _weight(archive))


def _weight(archive: Archive) -> int:
    return len(archive.players) + _SLOT_ROWS


def _document(edition: Edition, suffix: str, write: Callable[[Edition], bytes] | None = None) -> Document:
    usual, media_type = FORMATS[suffix]
    filename = f"{edition.community}-{edition.name}-{edition.as_of}.{suffix}"
    return Document(
        (write or usual)(edition), media_type, {"Content-Disposition": f'inline; filename="{filename}"'}
    )
