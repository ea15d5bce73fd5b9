"""What can be wrong with an input or a request, in words for the person who sent it."""

from collections.abc import Sequence
from typing import Literal

from rankfold.record import Record


class Problem(Record):
    """One finding in a file. The message gives the cause and the remedy."""

    severity: Literal["warning", "error"]
    line: int | None = None
    message: str


class Refused(Exception):
    """The request is wrong and nothing was changed. Trying it again will not help."""

    status = 422

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


class NotSignedIn(Refused):
    status = 401


class Forbidden(Refused):
    status = 403


class NotFound(Refused):
    status = 404


class TooLarge(Refused):
    status = 413


class Unavailable(Exception):
    """A server or service cannot do this now. It is safe to try again."""

    status = 503


class Overloaded(Unavailable):
    status = 429
