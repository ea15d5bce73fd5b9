"""What the commands print. Results go to standard output; progress and failures to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import orjson
import typer

from rankfold.problems import Problem

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[-+]?[\d,.]+%?|-?")


def say(text: str = "", *, aside: bool = False) -> None:
    """Users' text may pass through here: control characters never reach the terminal."""
    print(_CONTROL.sub("?", text), file=sys.stderr if aside else sys.stdout, flush=True)


def print_json(value: Any) -> None:
    """One line of JSON. Pydantic models may stand anywhere in the value."""
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
    sys.stdout.flush()
    sys.stdout.buffer.write(orjson.dumps(value, lambda model: model.model_dump(mode="json"), options))
    sys.stdout.flush()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Columns of numbers are set to the right. No cell is cut or wrapped, so lines can be searched."""
    from rich.cells import cell_len

    table = [list(headings), *(["" if cell is None else str(cell) for cell in row] for row in rows)]
    columns = []
    for cells in zip(*table, strict=True):
        width = max(map(cell_len, cells))
        right = all(map(_NUMBER.fullmatch, cells[1:]))
        gaps = (" " * (width - cell_len(cell)) for cell in cells)
        columns.append([gap + cell if right else cell + gap for gap, cell in zip(gaps, cells, strict=True)])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    say("\n".join([title, *lines] if title else lines))


def problem_line(file: str, problem: Problem) -> str:
    place = f"{file}:{problem.line}" if problem.line else file
    return f"{place}: {problem.severity}: {problem.message}".removeprefix(": ")


def report_failure(error: Exception) -> None:
    say(f"rankfold: {error}", aside=True)
    for problem in getattr(error, "problems", ()):
        where = f"line {problem.line}: " if problem.line else ""
        say(f"  {where}{problem.severity}: {problem.message}", aside=True)


@contextmanager
def progress(description: str) -> Iterator[Callable[[float, float], None]]:
    """Yields a function to call with work done and work in all. It shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(escape(description), total=None)
        yield lambda done, total: display.update(task, completed=done, total=total)
