"""A sample community: its lists, and the files that its organisers send."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class SampleFile(NamedTuple):
    filename: str
    content: bytes
    date: dt.date | None = None  # to give with a file that holds none


class SampleCommunity(NamedTuple):
    name: str
    title: str
    lists: dict[str, str]  # each list's name and its preset
    files: list[SampleFile]  # the roster first


def table_file(filename: str, header: str, rows: Iterable[Sequence[object]]) -> SampleFile:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return SampleFile(filename, text.getvalue().encode())


def text_file(filename: str, lines: Iterable[str], date: dt.date | None = None) -> SampleFile:
    return SampleFile(filename, "".join(f"{line}\n" for line in lines).encode(), date)


def last_weekday(weekday: int, before: dt.date) -> dt.date:
    """Monday is 0."""
    return before - dt.timedelta((before.weekday() - weekday - 1) % 7 + 1)
