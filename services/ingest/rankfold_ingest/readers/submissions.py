"""One file gives one reading; a mail gives one for each part that holds results."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from rankfold.events import Event
from rankfold.problems import Problem
from rankfold_ingest.readers import recognition
from rankfold_ingest.readers.cells import printable
from rankfold_ingest.readers.context import Context, Unreadable
from rankfold_ingest.readers.options import ReadOptions
from rankfold_ingest.readers.reading import Reading


def read(data: bytes, filename: str, options: ReadOptions) -> list[Reading]:
    """Never raises: whatever is wrong with the bytes is among the problems of a refused reading."""
    with _collector_paused():
        return [_read_file(data, filename, options)]


def _read_file(data: bytes, filename: str, options: ReadOptions) -> Reading:
    context = Context(filename, options)
    events: list[Event] = []
    fatal = []
    try:
        events = recognition.read_content(data, context)
    except Unreadable as error:
        fatal = [Problem(severity="error", line=error.line, message=printable(str(error)))]
    problems = sorted(context.problems, key=lambda problem: problem.line or 0) + fatal
    if options.strict:
        problems = [_strictly(problem) for problem in problems]
    refused = any(problem.severity == "error" for problem in problems)
    return Reading(printable(filename), context.format, () if refused else tuple(events), tuple(problems))


def _strictly(problem: Problem) -> Problem:
    if problem.severity == "error":
        return problem
    return Problem(severity="error", line=problem.line, message=f"{problem.message} (refused by --strict)")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Columns hold no cycles, and searching them for some would double the time of a large table."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
