"""What people ask of a community. Ingest turns each into one fact, or refuses it.

A player is given by id, PIN, name, handle or alias. An event is given by its ref, its EGD code, its name,
or the id or key of a submission that holds nothing else.
"""

import datetime as dt
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, StringConstraints

from rankfold.events import EventClass
from rankfold.facts import Role
from rankfold.lists import Publishing
from rankfold.record import Record


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line.isprintable():
        raise ValueError("holds a control character")
    return line


Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(_one_line)
]
Reference = Annotated[str, Field(min_length=1, max_length=300, coerce_numbers_to_str=True)]
Reason = Annotated[str, Field(max_length=1000), AfterValidator(_one_line)]
Day = Annotated[dt.date, Field(ge=dt.date(1900, 1, 1), le=dt.date(2200, 1, 1))]
RulebookValues = dict[str, JsonValue]
"""A rulebook's TOML as JSON. It may extend a preset: `{"extends": "egf"}`."""


class Command(Record):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns about a deferred model as a parameter

    verb: ClassVar[str]

    reason: Reason = ""


class Explained(Command):
    """It overrules what was sent or known, so the trail has to say why."""

    reason: Annotated[Reason, StringConstraints(pattern=r"\S")]


class AddCommunity(Command):
    name: str
    title: Text | None = None
    lists: dict[str, RulebookValues] = {}


class Withdraw(Explained):
    """Take a submission out of the lists."""

    verb = "withdraw"

    submission: Reference  # its id or key


class AboutAGame(Explained):
    """The game's number in the event, from 1; or its players, with the round if they met twice."""

    event: Reference
    game: int | None = None
    players: tuple[Reference, ...] = ()
    round: int | None = None


class Correct(AboutAGame):
    """Change one game's winner, stones or colours, or mark it as a forfeit."""

    verb = "correct"

    winner: Reference | None = None  # a player, `black`, `white`, or `jigo`
    handicap: Annotated[int, Field(ge=0, le=9)] | None = None
    swap_colours: bool = False
    forfeit: bool | None = None


class Void(AboutAGame):
    """Strike one game."""

    verb = "void"


class Amend(Explained):
    """Change an event's date, name, class or board, or the rank that an entrant declared."""

    verb = "amend"

    event: Reference
    date: Day | None = None
    name: Text | None = None
    event_class: EventClass | None = None
    board: Annotated[int, Field(ge=5, le=25)] | None = None
    ranks: dict[Reference, str] = {}


class Settle(Explained):
    """Decide between a counted tournament and a file that disagrees with it."""

    verb = "settle"

    event: Reference  # the held one
    keep: Literal["counted", "held", "both"]


class Merge(Explained):
    """Two players are one person."""

    verb = "merge"

    keep: Reference
    absorb: Reference


class TellApart(Command):
    """Two players are different people: do not suggest them again."""

    verb = "apart"

    player: Reference
    other: Reference


class Assign(Explained):
    """Say who one entry of an event is."""

    verb = "assign"

    event: Reference
    entry: Reference  # its number in the event, from 1, or its name
    player: Reference | None = None  # none: somebody new


class AddIdentifier(Command):
    """Another spelling, a handle or a changed PIN leads to this player."""

    verb = "alias"

    player: Reference
    identifier: Literal["alias", "handle", "pin"] = "alias"
    value: Text


class Rename(Explained):
    """Show a player under another name. The old one still leads to them."""

    verb = "rename"

    player: Reference
    name: Text


class Anonymise(Explained):
    """Hide a player's name everywhere, in old lists too. No rating moves."""

    verb = "anonymise"

    player: Reference


class Join(Command):
    """Enrol a member, or a former member again."""

    verb = "join"

    name: Text
    since: Day | None = None  # none: always a member or, for a former member, today
    pin: Text | None = None
    handle: Text | None = None
    rank: Text | None = None
    rating: Annotated[float, Field(ge=-10_000, le=10_000)] | None = None
    club: Text | None = None
    country: Text | None = None


class Leave(Command):
    """End a membership."""

    verb = "leave"

    player: Reference
    date: Day | None = None  # the last day as a member; none: today


class Adjust(Explained):
    """Set a rating from a date. Beyond a club president's limit this is a request to the commission."""

    verb = "adjust"

    player: Reference
    rating: Reference  # a number or a rank
    date: Day | None = None
    list: str | None = None  # needed where the community has several rating lists


class Approve(Command):
    """Grant a requested adjustment."""

    verb = "approve"

    request: int


class Refuse(Explained):
    """Turn down a requested adjustment."""

    verb = "refuse"

    request: int


class AddList(Command):
    """Add a list or, with `shadows`, a candidate that runs unpublished beside an official one."""

    verb = "add-list"

    list: str
    rulebook: RulebookValues
    shadows: str | None = None


class DropList(Command):
    """End a list or a shadow list."""

    verb = "drop-list"

    list: str


class Adopt(Explained):
    """Put a rulebook, or a shadow list's, in force from a date or for all history."""

    verb = "adopt"

    list: str
    rulebook: RulebookValues | None = None
    shadow: str | None = None
    since: Day | None = None


class ChoosePublishing(Command):
    """Publish a list on every change, nightly, or by hand."""

    verb = "publishing"

    list: str
    publishing: Publishing


class Publish(Command):
    """Publish a list now. A dry run is the preview."""

    verb = "publish"

    list: str
    position: int | None = None  # of the preview: refuse if anything has changed since


class Undo(Explained):
    """Take back an entry of the trail."""

    verb = "undo"

    position: int


class IssueToken(Command):
    """Make a token. Its secret is shown once."""

    verb = "issue-token"

    holder: Text
    role: Role
    club: Text | None = None


class RevokeToken(Command):
    """End a holder's token."""

    verb = "revoke-token"

    holder: Text
