"""A table as CSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from rankfold.events import Event
from rankfold_ingest.readers.cells import plain
from rankfold_ingest.readers.context import Context, Unreadable, over_limit
from rankfold_ingest.readers.decoding import Text, chunks
from rankfold_ingest.readers.limits import MAX_COLUMNS, MAX_LINE, MAX_ROWS
from rankfold_ingest.readers.tables.headings import Header, find_header, heads_a_list
from rankfold_ingest.readers.tables.rows import HEADER_SEARCH, Row, Shaper, check_preamble, read_table
from rankfold_ingest.readers.tables.table import Block

DELIMITERS = ",;\t|"
# A word processor curls the quotes around a cell too.
_CURLED_CELL = re.compile(r'(?<![^,;\t|\n]) ?[“„]([^“”"\n]*)[”“](?![^,;\t|\n])')


def read(text: Text, context: Context) -> list[Event] | None:
    lines = text.head.split("\n")
    found = _find_header(lines)
    if not found or heads_a_list(found[0], lines[found[0].line :][:HEADER_SEARCH]):
        return None
    header, delimiter = found
    above = enumerate(lines[: header.line - 1], 1)
    check_preamble(((number, split(line, delimiter)) for number, line in above), header, context)
    return read_table(header, _blocks(text, header, delimiter, context), context)


def split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([plain(line[:MAX_LINE])], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(lines: list[str]) -> tuple[Header, str] | None:
    """A lone word such as `Name` is the header only of a file that has no better one and no other columns."""
    lone = None
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()][:HEADER_SEARCH]
    for number, line in filled:
        if line.startswith(";") and not line.startswith(";;") and line.count(";") == 1:
            continue  # a comment in an EGF table
        delimiter = max(DELIMITERS, key=line.count)
        cells = split(line, delimiter)
        header = find_header(cells, number) if len(cells) <= MAX_COLUMNS else None
        if header and len(cells) > 1:
            return header, delimiter
        lone = lone or header
    if lone and not any(character.isdigit() for line in lines[lone.line :] for character in line):
        return lone, "\t"
    return None


def _blocks(text: Text, header: Header, delimiter: str, context: Context) -> Iterator[Block]:
    if (text.data.count(b"\n") or text.data.count(b"\r")) > MAX_ROWS + HEADER_SEARCH:
        raise over_limit("rows", MAX_ROWS)
    stream = text.open()
    for _ in range(header.line):
        stream.readline()
    shaper, width, first = Shaper(header, context), len(header.cells), header.line + 1
    for chunk in chunks(stream, MAX_LINE):
        if "“" in chunk:
            chunk = _CURLED_CELL.sub(r'"\1"', chunk)
        chunk = chunk.removesuffix("\n")
        numbers = range(first, first + chunk.count("\n") + 1)
        first = numbers.stop
        if not chunk.strip(f'{delimiter} "\n'):
            continue  # a spreadsheet saves its empty rows too
        if len(chunk) - chunk.rfind("\n") - 1 > MAX_LINE:
            raise over_limit("characters in a line", MAX_LINE, numbers[-1])
        cells = (_quoted_cells if '"' in chunk else _bare_cells)(chunk, delimiter, width, len(numbers))
        if cells and _all_filled(cells, header):
            shaper.passed(numbers[-1])
            yield Block(numbers, cells)
        else:
            yield from shaper.blocks(_rows(chunk.split("\n"), numbers, delimiter))


def _bare_cells(chunk: str, delimiter: str, width: int, height: int) -> list[str] | None:
    """The quick way, if each line holds one row of the header's width: line ends become cells, to show it."""
    cells = chunk.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    if len(cells) != height * (width + 1) - 1 or cells[width :: width + 1].count("\n") != height - 1:
        return None
    del cells[width :: width + 1]
    return cells


def _quoted_cells(chunk: str, delimiter: str, width: int, height: int) -> list[str] | None:
    try:
        rows = list(csv.reader(chunk.split("\n"), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    return list(chain.from_iterable(rows)) if len(rows) == height and set(map(len, rows)) == {width} else None


def _all_filled(cells: list[str], header: Header) -> bool:
    """A remark fills one cell or two, so it lacks at least one of three required ones."""
    required = [header.positions[name] for name in header.layout.required if name in header.positions]
    return len(required) >= 3 and all(all(cells[position :: len(header.cells)]) for position in required[:3])


def _rows(lines: list[str], numbers: range, delimiter: str) -> Iterator[Row]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            swallowed = lines[start + 1 : reader.line_num]
            if swallowed and any(cell.count(delimiter) >= 3 and "\n" in cell for cell in row):
                raise csv.Error
            yield numbers[start], row
            start = reader.line_num
    except csv.Error:
        raise Unreadable("a quote opens here and is not closed; close or remove it", numbers[start]) from None
