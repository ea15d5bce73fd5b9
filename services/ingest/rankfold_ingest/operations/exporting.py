"""The log up to one position, and the files that it names, as an archive. Writes go on meanwhile."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import orjson

from rankfold import clock, facts
from rankfold.archive import ArchiveWriter, Line
from rankfold.facts import UnreadableFact, encode_fact
from rankfold.ledger import Ledger
from rankfold.players import Player
from rankfold.privacy import Redactor, redactor
from rankfold.problems import Refused, Unavailable
from rankfold.runtime.log import PARTS, Log, LogDamaged
from rankfold_ingest.operations.searching import may_hold

if TYPE_CHECKING:
    from rankfold_ingest.service import Ingest

_FOLD_BATCH = 500


async def export(ingest: "Ingest", *, redact: bool = False) -> AsyncIterator[bytes]:
    """What can be refused is refused by this call, before the first byte."""
    if await ingest.log.restoring():
        raise Unavailable("a restore is under way; if it was interrupted, run it again")
    extent = await ingest.log.extent()
    if extent.missing:
        raise LogDamaged(f"the log has a gap: {extent.missing} of {extent.position} messages are missing")
    redactors = {}
    for community in extent.facts if redact else ():
        if found := await _redactor(ingest, community, extent.position):
            redactors[community] = found
    return _archive(ingest, extent.position, redactors, redacted=redact)


async def _archive(
    ingest: "Ingest", through: int, redactors: dict[str, Redactor], *, redacted: bool
) -> AsyncIterator[bytes]:
    writer = ArchiveWriter(clock.now(), redacted=redacted)
    files: dict[str, None] = {}

    def write(line: Line) -> bytes:
        if line.community in redactors:
            line = _redacted(line, redactors[line.community])
        if file := _file_of(line):
            files[file] = None
        return writer.fact(line)

    try:
        async for line in _lines(ingest.log, "*", through):
            yield await asyncio.to_thread(write, line)
        missing = []
        for name in files:
            if (data := await ingest.files.get(name)) is None:
                missing.append(name)
            else:
                yield await asyncio.to_thread(writer.file, data)
        yield await asyncio.to_thread(writer.finish, missing)
    finally:
        writer.abandon()


async def _lines(log: Log, community: str, through: int) -> AsyncIterator[Line]:
    async for message in log.messages(community):
        if message.position > through:
            return
        entry, parts = await log.entry(message), tuple(map(int, message.headers.get(PARTS, "").split()))
        yield Line(
            entry.position,
            entry.community,
            message.author,
            entry.kind,
            entry.version,
            entry.id,
            parts,
            entry.body,
        )


def _file_of(line: Line) -> str | None:
    """A fact that this release cannot apply is exported all the same: that is when a backup matters most."""
    try:
        named = line.kind == facts.ResultsRecorded.__name__ and orjson.loads(line.body)["submission"]["file"]
    except (ValueError, KeyError, TypeError):
        return None
    return str(named) if named else None


async def _redactor(ingest: "Ingest", community: str, through: int) -> Redactor | None:
    decisions = (await ingest.current(community)).decisions
    if not any(isinstance(found, facts.PlayerAnonymised) for found in decisions.values()):
        return None
    # The live ledger may be further on, and has forgotten the records that identity has replaced.
    hidden = {
        i for found in decisions.values() if isinstance(found, facts.PlayerAnonymised) for i in found.players
    }
    ledger, earlier, batch = Ledger(), list[Player](), list[Line]()

    def fold() -> Ledger:
        logged = [_decoded(line) for line in batch]
        batch.clear()
        for _, fact in logged:
            if isinstance(fact, facts.EntrantsIdentified):
                earlier.extend(p for p in fact.players if p.id in hidden or p.merged_into in hidden)
        return ledger.after(logged)

    async for line in _lines(ingest.log, community, through):
        if line.author != "publisher":
            batch.append(line)
        if len(batch) == _FOLD_BATCH:
            ledger = await asyncio.to_thread(fold)
    ledger = await asyncio.to_thread(fold)
    found = await asyncio.to_thread(redactor, ledger, earlier)
    for name in {fact.submission.file for fact in ledger.submissions.values()} - found.withheld:
        if name and found:
            data = await ingest.files.get(name)
            if data is None or await asyncio.to_thread(may_hold, data, found.finds):
                found.withheld.add(name)
    return found


def _decoded(line: Line) -> facts.Logged:
    try:
        return line.decode()
    except UnreadableFact as error:
        raise Refused(f"position {line.position} cannot be redacted: {error}") from error


def _redacted(line: Line, redact: Redactor) -> Line:
    if line.author == "publisher":  # a snapshot holds ids and figures
        return line
    fact = _decoded(line).fact
    changed = redact(fact)
    return line if changed == fact else line._replace(version=fact.version, body=encode_fact(changed))
