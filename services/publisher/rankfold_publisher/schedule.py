"""When a list is due, and what publishing it writes to the log."""

import datetime as dt
from typing import Literal

from rankfold import facts
from rankfold.lists import ListSetup
from rankfold.questions import Standings
from rankfold.rows import Rows
from rankfold.snapshots import content_hash, delta, in_player_order
from rankfold.standings import Standing
from rankfold_publisher.archive import Archive, Snapshot

Occasion = Literal["first", "order", "night", "change"]

# An old snapshot is rebuilt from the full one before it, which these keep near.
LONGEST_CHAIN = 200
HEAVIEST_CHAIN = 4  # in whole lists


def occasion(archive: Archive, setup: ListSetup, today: dt.date, checked: int = 0) -> Occasion | None:
    """Why the list is due, if it is. `checked` is a position at which it was found unchanged, unrecorded."""
    last = archive.last_snapshot(setup.name)
    recorded = last.checked_position if last else 0
    orders = archive.decided(facts.PublicationOrdered)
    if any(at > recorded and order.list == setup.name for at, order in orders):
        return "order"
    if setup.publishing == "manual":
        return None
    if last is None or _added(archive, setup.name) > recorded:
        return "first"
    if today > last.checked_on:
        return "night"
    return "change" if setup.publishing == "change" and archive.changed > max(recorded, checked) else None


def _added(archive: Archive, name: str) -> int:
    """A list that is dropped and added again starts anew."""
    return max((at for at, added in archive.decided(facts.ListAdded) if added.list == name), default=0)


def waits_for_identity(archive: Archive) -> bool:
    """Whether the latest change is a decision that follows something which identity has yet to answer."""
    if archive.settled or archive.changed not in archive.decisions:
        return False
    return needed_position(archive, archive.changed) is None


def needed_position(archive: Archive, position: int) -> int | None:
    """The position from which a list reflects every fact through `position`. None until identity answers."""
    decisions = [(at, decision) for at, decision in archive.decisions.items() if at <= position]
    awaiting = [at for at in archive.submissions if at <= position]
    awaiting += [at for at, decision in decisions if decision.concerns_identity]
    changes = [at for at, decision in decisions if archive.changes_lists(decision)]
    changes += [at for at in archive.answers if at <= position]
    if awaiting:
        last = max(awaiting)
        answers = [at for at, through in archive.answers.items() if through >= last]
        if not answers:
            return None
        changes.append(min(answers))
    return max(changes, default=0)


def snapshot_fact(
    archive: Archive, name: str, standings: Standings, as_of: dt.date
) -> facts.SnapshotPublished | None:
    """None if these standings are what the latest snapshot holds."""
    rows, last = in_player_order(standings.rows), archive.last_snapshot(name)
    digest = content_hash(rows)
    if last and (last.content_hash, last.rules_hash) == (digest, standings.rules_hash):
        return None
    full = facts.SnapshotPublished(
        list=name,
        snapshot=f"{as_of:%Y%m%d}-{standings.position}-{digest[:8]}",
        as_of=as_of,
        position=standings.position,
        rules_hash=standings.rules_hash,
        content_hash=digest,
        rows=rows,
    )
    return _shortened(full, last, archive.latest_rows[name]) if last else full


def _shortened(
    full: facts.SnapshotPublished, base: Snapshot, base_rows: Rows[Standing]
) -> facts.SnapshotPublished:
    if base.depth >= LONGEST_CHAIN or base.depth_rows >= HEAVIEST_CHAIN * len(full.rows):
        return full
    changed, removed = delta(base_rows, full.rows)
    if len(changed) == len(full.rows):
        return full
    return full.model_copy(update={"base": base.id, "rows": changed, "removed": removed})
