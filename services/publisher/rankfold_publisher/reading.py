"""Gathers what a view needs. Only the latest lists are at hand; the rest may be out of reach."""

import asyncio
import datetime as dt
from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from rankfold import clock, questions
from rankfold.explanations import Breakdown, RatingHistory
from rankfold.moves import moves
from rankfold.problems import Refused, Unavailable
from rankfold.record import Record
from rankfold.runtime.service import Service
from rankfold.standings import ranks
from rankfold_publisher.archive import Archive, Snapshot
from rankfold_publisher.library import Library
from rankfold_publisher.press import Press
from rankfold_publisher.views import communities, events, listing, players, snapshots
from rankfold_publisher.views.scene import Scene

# How long a page waits for a part that it can do without; and how long while a server is known to be away.
PATIENCE_SECONDS, SHORT_PATIENCE_SECONDS = 4.0, 0.3
LEADERS = 5

Part = TypeVar("Part")
Answer = TypeVar("Answer", bound=Record)


class Readings:
    def __init__(self, service: Service[Archive], press: Callable[[str], Press]) -> None:
        self.service, self.library, self._press = service, Library(service), press

    def instance(self) -> communities.Instance:
        known = [
            communities.CommunitySummary(name, found.ledger.title or name, list(found.ledger.official_lists))
            for name, found in sorted(self.service.projections.items())
            if found.ledger.position
        ]
        return communities.Instance(self.service.settings.site_url, self.service.settings.ingest_url, known)

    async def community(self, community: str) -> communities.CommunityPage:
        archive, lists = await self.library.archive(community), []
        for name, setup in archive.official_lists.items():
            rulebook = setup.rulebook_on(clock.today())
            summary = communities.ListSummary(name, rulebook.title or rulebook.name, None, 0, [])
            if name in archive.latest:
                scene = await self.scene(community, name)
                leaders = list(map(scene.edition.entry, scene.edition.order[:LEADERS]))
                summary.published, summary.players = scene.published, scene.snapshot.players
                summary.leaders = cast(list[listing.Entry], leaders)
            lists.append(summary)
        return communities.CommunityPage(community, archive.title or community, lists)

    async def scene(self, community: str, name: str, snapshot_id: str | None = None) -> Scene:
        archive = await self.library.archive(community)
        snapshot = archive.snapshot(name, snapshot_id)
        edition = await self.library.edition(community, archive, snapshot)
        catalogue = await self.library.catalogue(community, archive)
        checked = self._press(community).checked_position(snapshot)
        return Scene(archive, catalogue, edition, snapshot, checked, clock.today())

    async def list_page(self, scene: Scene, query: listing.ListQuery) -> listing.ListPage:
        earlier = listing.earlier_list(scene, query.since)
        patience = PATIENCE_SECONDS if query.since or self.service.ready else SHORT_PATIENCE_SECONDS
        movement = await _if_in_reach(self._movement(scene, earlier), patience)
        lack = "The earlier list cannot be reached just now, so movement is missing."
        return await asyncio.to_thread(listing.list_page, scene, query, movement, None if movement else lack)

    async def _movement(self, scene: Scene, earlier: Snapshot | dt.date) -> listing.Movement:
        community, archive, library = scene.edition.community, scene.archive, self.library

        async def compare() -> listing.Movement:
            if isinstance(earlier, Snapshot):
                since, before = (
                    listing.Earlier(earlier.as_of, earlier.id),
                    await library.ranks(archive, earlier),
                )
            else:
                then = await library.standings_on(community, archive, scene.snapshot.list, earlier)
                since, before = listing.Earlier(earlier, None), await asyncio.to_thread(ranks, then.rows)
            return await asyncio.to_thread(listing.Movement, scene.edition, since, before)

        what = ("since", earlier.logged) if isinstance(earlier, Snapshot) else (earlier, archive.changed)
        return await library.kept(community, archive, scene.snapshot, what, compare, lasting=False)

    async def player(self, scene: Scene, player_id: int) -> players.PlayerPage:
        player = scene.archive.player(player_id)
        question = questions.AskExplanation(list=scene.setup.name, as_of=scene.today, player=player.id)
        answer: RatingHistory | Breakdown | None
        if scene.setup.family == "points":
            answer = await self._ask_owner(scene, question, Breakdown)
        else:
            answer = await self._ask_owner(scene, question, RatingHistory)
        lack = "The explanation of this rating cannot be reached just now. The published figures stand."
        return await asyncio.to_thread(players.player_page, scene, player, answer, None if answer else lack)

    async def event(self, scene: Scene, ref: str) -> events.EventPage:
        counted = scene.catalogue.event(ref)
        question = questions.AskChanges(list=scene.setup.name, as_of=scene.today, event=counted.ref)
        answer = await self._ask_owner(scene, question, questions.Changes)
        lack = "What this event changed cannot be reached just now. Its results stand."
        changes, unavailable = (answer.changes, None) if answer else ((), lack)
        return await asyncio.to_thread(events.event_page, scene, counted, changes, unavailable)

    async def difference(self, scene: Scene, older_id: str, newer_id: str, page: int) -> snapshots.Difference:
        """By default the latest snapshot, against the one before it."""
        archive, name = scene.archive, scene.snapshot.list
        second = archive.snapshot(name, newer_id or None)
        first = archive.snapshot(name, older_id) if older_id else archive.before(second) or second
        older, newer = sorted((first, second), key=lambda snapshot: snapshot.logged)

        async def compare() -> tuple[questions.Move, ...]:
            before, after = await self.library.rows(archive, older), await self.library.rows(archive, newer)
            return await asyncio.to_thread(moves, before, after)

        what = ("moves", older.logged)
        found = await self.library.kept(scene.edition.community, archive, newer, what, compare, lasting=False)
        return await asyncio.to_thread(snapshots.difference, scene, older, newer, found, page)

    async def _ask_owner(
        self, scene: Scene, question: questions.Question, answer: type[Answer]
    ) -> Answer | None:
        async def ask() -> Answer:
            level = question.model_copy(update={"position": scene.archive.changed})
            return await self.service.bus.ask(
                questions.owner(scene.setup), scene.edition.community, level, answer
            )

        return await _if_in_reach(ask(), PATIENCE_SECONDS)


async def _if_in_reach(part: Awaitable[Part], patience: float) -> Part | None:
    try:
        return await asyncio.wait_for(part, patience)
    except (Unavailable, Refused, TimeoutError):
        return None
