"""Who is who, as the identity service has decided it."""

from dataclasses import dataclass

from rankfold.events import Event
from rankfold.record import Record

NOBODY = 0
"""In place of a player id: this entrant waits for a decision."""

ANONYMOUS = "Anonymous player"


@dataclass(frozen=True, slots=True, kw_only=True)
class Player:
    """An id is a number from 1 within its community, and is never used for another person."""

    # No Record, which is a kilobyte larger: every service holds every player.
    __pydantic_config__ = Record.model_config

    id: int
    name: str
    pin: str | None = None
    handle: str | None = None
    account: str | None = None
    aliases: tuple[str, ...] = ()  # every other spelling, handle and PIN that leads here
    club: str | None = None
    country: str | None = None
    merged_into: int | None = None  # always the final player, never a chain
    anonymous: bool = False  # then the name is ANONYMOUS, and no other text is filled in
    retired: bool = False  # no counted result or roster row names this player any more


class Link(Record):
    """The player behind each entrant of an event."""

    players: list[int]  # before merges
    submission: int  # the position of the submission that brought the event
    counted: bool = True
    combined: Event | None = None  # with `copies`: what all the files of this tournament know together
    copies: tuple[str, ...] = ()
    assigned: dict[int, int] = {}  # entrant: position of the decision that placed them
    waited: dict[int, tuple[int, int]] = {}  # entrant: the first and last position of what ended their wait


class Dispute(Record):
    """An event that looks like a counted one but disagrees with it. It waits, uncounted."""

    against: str
    differences: tuple[str, ...]
