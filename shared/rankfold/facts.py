"""Everything that the log can hold. A stored fact never changes: see `docs/log.md` before editing this."""

import datetime as dt
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import orjson
from pydantic import Field, JsonValue, PlainSerializer, PlainValidator

from rankfold.events import Event, EventClass
from rankfold.players import Dispute, Link, Player
from rankfold.problems import Problem
from rankfold.record import Record
from rankfold.rows import Rows
from rankfold.standings import Standing

Author = Literal["ingest", "identity", "publisher"]
Role = Literal["scraper", "organiser", "president", "commission", "operator"]

Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,47}$")]
"""The name of a community or list. It is safe in a subject, a path and a file name."""


class Fact(Record):
    author: ClassVar[Author] = "ingest"
    version: ClassVar[int] = 1

    at: dt.datetime | None = None
    by: str = ""
    reason: str = ""
    request_id: str | None = None  # the sender's idempotency key, by which a retry finds this fact


class Logged(NamedTuple):
    position: int
    fact: Fact


# Results


class Submission(Record):
    id: str
    key: str
    digest: str  # of the content, without any date that the file itself does not give
    refs: tuple[str, ...]  # of its events. A ref is a hash of content, so one event has one ref
    filename: str = ""
    file: str | None = None  # its SHA-256, and its name in the object store
    format: str = ""
    warnings: tuple[Problem, ...] = ()


class ResultsRecorded(Fact):
    """A whole submission. It replaces an earlier one with the same key."""

    submission: Submission
    events: tuple[Event, ...]  # in the order of `refs`


# Decisions. Each is known by its position, and DecisionUndone takes any of them back.


class Decision(Fact):
    concerns_identity: ClassVar[bool] = False


class IdentityDecision(Decision):
    """It takes effect with the identity service's next fact."""

    concerns_identity = True


class CommunityAdded(Decision):
    title: str
    lists: dict[Slug, dict[str, JsonValue]] = {}  # each with its rulebook


class TokenIssued(Decision):
    holder: str
    role: Role
    club: str | None = None
    digest: str  # SHA-256 of the secret


class TokenRevoked(Decision):
    holder: str


class ListAdded(Decision):
    list: Slug
    rulebook: dict[str, JsonValue]  # every value, so that a later preset moves nothing
    shadows: Slug | None = None


class ListDropped(Decision):
    list: Slug


class RulebookAdopted(Decision):
    list: Slug
    rulebook: dict[str, JsonValue]
    since: dt.date | None = None
    shadow: Slug | None = None  # the shadow list that it came from, which ends here


class PublishingChosen(Decision):
    list: Slug
    publishing: Literal["change", "nightly", "manual"]


class PublicationOrdered(Decision):
    list: Slug


class GameCorrected(Decision):
    """None leaves a value as it is."""

    event: str
    game: int
    score: float | None = None
    handicap: int | None = None
    swap_colours: bool = False  # applied first: the other values speak of the new colours
    forfeit: bool | None = None
    void: bool | None = None


class EventCorrected(Decision):
    event: str
    date: dt.date | None = None
    name: str | None = None
    event_class: EventClass | None = None
    board: int | None = None
    ranks: dict[int, str] = {}  # entrant: declared rank


class MemberLeft(Decision):
    player: int
    date: dt.date  # the last day as a member


class RatingAdjusted(Decision):
    list: Slug
    player: int
    date: dt.date
    rating: float
    needs_approval: bool = False


class AdjustmentAnswered(Decision):
    request: int
    approved: bool


class PlayersToldApart(Decision):
    player: int
    other: int


class SubmissionWithdrawn(IdentityDecision):
    submission: str


class DisputeSettled(IdentityDecision):
    """`counted` and `held` name whose results hold; `both` says that these are two tournaments."""

    event: str
    against: str
    keep: Literal["counted", "held", "both"]


class PlayersMerged(IdentityDecision):
    keep: int
    absorb: int


class EntryAssigned(IdentityDecision):
    event: str
    entrant: int
    player: int | None  # None: somebody new


class IdentifierAdded(IdentityDecision):
    player: int
    identifier: Literal["alias", "handle", "pin"]
    value: str


class PlayerRenamed(IdentityDecision):
    player: int
    name: str


class PlayerAnonymised(IdentityDecision):
    players: tuple[
        int, ...
    ]  # the player, then the ids merged into them, which stay hidden if they part again


class DecisionUndone(IdentityDecision):
    decision: int  # the position of a decision, a submission, or another undoing


# The identity service


class EntrantsIdentified(Fact):
    """What changed in who is who, and in which events count. Submissions count from this fact on."""

    author = "identity"

    through: int  # the position that identity had read
    links: dict[str, Link] = {}
    players: tuple[Player, ...] = ()
    disputes: dict[str, Dispute] = {}  # all that are open


# The publisher


class SnapshotPublished(Fact):
    """A list's rows: all of them, or with `base` those that differ from that snapshot."""

    author = "publisher"

    list: Slug
    snapshot: str
    as_of: dt.date
    position: int  # the list is the fold of the log through here
    rules_hash: str
    content_hash: str
    base: str | None = None
    rows: Rows[Standing]
    removed: tuple[int, ...] = ()


class ListConfirmed(Fact):
    """A nightly or ordered publication found the list unchanged."""

    author = "publisher"

    list: Slug
    as_of: dt.date
    position: int


class UnreadableFact(Exception):
    """The log holds something that this release cannot apply."""


_LONG_BYTES = 1 << 20
_EVENT_START = b'{"kind":"'

UPGRADES: dict[tuple[str, int], Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""For a kind and an old version, the step that rewrites its JSON as the next version."""


@cache
def fact_kinds() -> dict[str, type[Fact]]:
    abstract = (Fact, Decision, IdentityDecision)
    classes = (found for found in globals().values() if isinstance(found, type) and issubclass(found, Fact))
    return {kind.__name__: kind for kind in classes if kind not in abstract}


def decode_fact(kind: str, version: int, body: bytes) -> Fact:
    model = fact_kinds().get(kind)
    if model is None or version > model.version:
        raise UnreadableFact(f"{kind} version {version} comes from a later release; upgrade Rankfold")
    try:
        for step in range(version, model.version):
            body = orjson.dumps(UPGRADES[kind, step](orjson.loads(body)))
        if model is ResultsRecorded and len(body) > _LONG_BYTES and body.endswith(b"}]}"):
            return _decode_event_by_event(body)
        return model.model_validate_json(body)
    except (ValueError, KeyError) as error:
        raise UnreadableFact(f"this {kind} is damaged; restore the log from an export: {error}") from error


def _decode_event_by_event(body: bytes) -> ResultsRecorded:
    """Parsed whole, a million games take twice the memory and hold up every other thread for a second.

    Only an event begins as `_EVENT_START` does: within a string, its quotes would be escaped.
    """
    starts, at = [], 0
    while (at := body.find(_EVENT_START, at + 1)) > 0:
        starts.append(at)
    if not starts or not body[: starts[0]].endswith(b'"events":['):
        return ResultsRecorded.model_validate_json(body)
    head = ResultsRecorded.model_validate_json(body[: starts[0]] + b"]}")
    events = (Event.model_validate_json(body[a : b - 1]) for a, b in pairwise([*starts, len(body) - 1]))
    return head.model_copy(update={"events": tuple(events)})


def encode_fact(fact: Fact) -> bytes:
    """Defaults are left out, so the default of a released field can never change."""
    return fact.__pydantic_serializer__.to_json(fact, exclude_defaults=True)


def _unwrap(value: Any) -> Fact:
    return value if isinstance(value, Fact) else decode_fact(value[0], value[1], value[2].encode())


def _wrap(fact: Fact) -> tuple[str, int, str]:
    return type(fact).__name__, fact.version, encode_fact(fact).decode()


AnyFact = Annotated[Fact, PlainValidator(_unwrap), PlainSerializer(_wrap)]
"""A fact inside other JSON, with its kind and version, so that it is upgraded on read like any other."""
AnyDecision = Annotated[Decision, PlainValidator(_unwrap), PlainSerializer(_wrap)]
