"""The shell that rating and ranking share: fold each list when the ledger changes, and answer about it."""

import asyncio
import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from rankfold import clock, questions
from rankfold.explanations import Change, Notice
from rankfold.ledger import Ledger
from rankfold.lists import ListSetup
from rankfold.moves import moves
from rankfold.record import Record
from rankfold.results import Results
from rankfold.rows import Rows
from rankfold.runtime.projection import Projection
from rankfold.runtime.service import Service
from rankfold.runtime.store import Tables
from rankfold.settings import Settings
from rankfold.standings import Standing


class Fold(Protocol):
    def standings(self) -> Rows[Standing]: ...
    def changes(self, ref: str) -> Sequence[Change]: ...
    def notices(self, refs: Sequence[str]) -> Sequence[Notice]: ...


Folded = TypeVar("Folded", bound=Fold)


@dataclass(frozen=True)
class Computed(Generic[Folded]):
    folded: Folded
    standings: questions.Standings


class ListService(Service[Ledger], Generic[Folded]):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, Ledger)
        # For each list, today's fold; and the latest fold for another date, of whichever list.
        self._folds: dict[tuple[str, str] | None, tuple[object, asyncio.Future[Computed[Folded]]]] = {}
        self._turns = asyncio.Semaphore(3)  # each fold of a long history takes much memory
        self.answers(questions.AskStandings, self._standings)
        self.answers(questions.AskExplanation, self._explanation)
        self.answers(questions.AskChanges, self._changes)
        self.answers(questions.AskNotices, self._notices)
        self.answers(questions.AskMoves, self._moves)

    def fold(self, results: Results, setup: ListSetup, as_of: dt.date) -> Folded:
        raise NotImplementedError

    def explain(self, folded: Folded, player: int) -> Record:
        raise NotImplementedError

    def own_lists(self, ledger: Ledger) -> list[str]:
        return [name for name, setup in ledger.lists.items() if questions.owner(setup) == self.name]

    async def _compute(self, ledger: Ledger, name: str, as_of: dt.date) -> Computed[Folded]:
        def compute() -> Computed[Folded]:
            folded = self.fold(ledger.results, setup, as_of)
            standings = questions.Standings(
                position=ledger.changed, rules_hash=setup.hash, rows=folded.standings()
            )
            return Computed(folded, standings)

        setup = ledger.setup(name)
        async with self._turns:
            return await asyncio.to_thread(compute)

    async def computed(self, community: str, ledger: Ledger, name: str, as_of: dt.date) -> Computed[Folded]:
        """All who want the same fold wait for one computation."""
        ledger.setup(name)
        slot = (community, name) if as_of == clock.today() else None
        # A rebuilt ledger has a lineage of its own, so nothing from before the rebuild is reused.
        wanted = (community, name, as_of, ledger.changed, ledger.lineage)
        held = self._folds.get(slot)
        if held is None or held[0] != wanted or (held[1].done() and held[1].exception()):
            held = self._folds[slot] = (wanted, asyncio.ensure_future(self._compute(ledger, name, as_of)))
        return await asyncio.shield(held[1])

    async def act(self, projection: Projection[Ledger]) -> None:
        # A rebuild needs room for a second ledger, so meanwhile a fold is kept only while it is asked for.
        community = projection.community
        names = self.own_lists(projection.ledger) if projection.rebuilding is None else []
        for slot in [slot for slot in self._folds if slot and slot[0] == community and slot[1] not in names]:
            del self._folds[slot]
        for name in names:
            await self.computed(community, projection.ledger, name, clock.today())

    async def effects(self, projection: Projection[Ledger], ledger: Ledger) -> Tables:
        names = self.own_lists(ledger)
        lists = {
            name: await self.computed(projection.community, ledger, name, clock.today()) for name in names
        }
        return await asyncio.to_thread(self.tables, lists)

    def tables(self, lists: dict[str, Computed[Folded]]) -> Tables:
        rows = {f"{name}/{row.player}": row for name, found in lists.items() for row in found.standings.rows}
        return {"standings": rows}

    async def _asked(
        self, projection: Projection[Ledger], question: questions.ListQuestion
    ) -> Computed[Folded]:
        return await self.computed(projection.community, projection.ledger, question.list, question.as_of)

    async def _standings(self, projection: Projection[Ledger], question: questions.AskStandings) -> Record:
        return (await self._asked(projection, question)).standings

    async def _explanation(
        self, projection: Projection[Ledger], question: questions.AskExplanation
    ) -> Record:
        player = projection.ledger.player(question.player).id
        return await asyncio.to_thread(self.explain, (await self._asked(projection, question)).folded, player)

    async def _changes(self, projection: Projection[Ledger], question: questions.AskChanges) -> Record:
        folded = (await self._asked(projection, question)).folded
        return questions.Changes(changes=tuple(await asyncio.to_thread(folded.changes, question.event)))

    async def _notices(self, projection: Projection[Ledger], question: questions.AskNotices) -> Record:
        folded = (await self._asked(projection, question)).folded
        return questions.Notices(notices=tuple(await asyncio.to_thread(folded.notices, question.events)))

    async def _moves(self, projection: Projection[Ledger], question: questions.AskMoves) -> Record:
        ledger = projection.ledger
        supposed = questions.drafted(ledger, question.facts)
        before: Sequence[Standing] = ()
        after: Sequence[Standing] = ()
        notices: Sequence[Notice] = ()
        if question.list in ledger.lists:
            before = (
                await self.computed(projection.community, ledger, question.list, question.as_of)
            ).standings.rows
        if question.list in supposed.lists:
            computed = await self._compute(supposed, question.list, question.as_of)
            after, notices = computed.standings.rows, computed.folded.notices(question.events)
        return questions.Moves(moves=await asyncio.to_thread(moves, before, after), notices=tuple(notices))
