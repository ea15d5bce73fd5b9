"""Club games, typed one a line: `Black,White,Handicap,Result`."""

import re

from rankfold.events import Event
from rankfold_ingest.readers import numbers
from rankfold_ingest.readers.cells import quote
from rankfold_ingest.readers.context import Context
from rankfold_ingest.readers.prose import is_decoration
from rankfold_ingest.readers.tables import go_games
from rankfold_ingest.readers.tables.delimited import DELIMITERS, split
from rankfold_ingest.readers.tables.headings import CLUB_COLUMNS, GO_GAMES, Header, find_header
from rankfold_ingest.readers.tables.table import Block, parse_table
from rankfold_ingest.readers.tournament import USUAL_STONES

_RESULT = r"(?:[bwjzn](?:\+\S{0,6})?|black|white|jigo|zwart|wit|noir|blanc)\.?"
_STONES = r"-?[0-9]{1,2}(?:[.,]0)?"
# The end of a game whose separators or other fields went wrong.
_ENDING = re.compile(
    rf"(?:[,;\t|] *|\s{_STONES}\s+){_RESULT}$|[,;\t|] *{_STONES} *(?:[,;\t|]|\s\w$|$)", re.IGNORECASE
)
_NUMBERING = re.compile(r"^\s*(?:[0-9]{1,3}[.)]|[-*•])\s+")


def read(lines: list[str], context: Context) -> list[Event] | None:
    rows = {number: _fields(line) for number, line in enumerate(lines, 1) if not is_decoration(line)}
    games = [number for number, fields in rows.items() if _is_game(fields)]
    if not games:
        return None
    context.format = "club-games"
    headings = list(CLUB_COLUMNS)
    block = Block(kept := [], [])
    for number, fields in rows.items():
        if len(fields) == len(CLUB_COLUMNS) and find_header(fields, number):
            headings = fields
        elif _is_game(fields) or (len(fields) == 4 and all(len(field) <= 6 for field in fields[2:])):
            kept.append(number)
            block.cells.extend(fields)
        else:
            _set_aside(lines[number - 1], number, fields, games[0] < number < games[-1], context)
    header = Header(GO_GAMES, games[0], headings, {name: at for at, name in enumerate(CLUB_COLUMNS)})
    table = parse_table(header, [block], go_games.COLUMNS | {"handicap": _stones}, context)
    return go_games.go_events(table, context)


def _stones(text: str) -> int:
    return numbers.whole(text, most=USUAL_STONES)


def _fields(line: str) -> list[str]:
    line = _NUMBERING.sub("", line)
    delimiter = next((mark for mark in reversed(DELIMITERS) if line.count(mark) >= 3), ",")
    fields = [field.strip() for field in split(line.strip().strip("|"), delimiter)]
    while len(fields) > len(CLUB_COLUMNS) and not fields[-1]:
        fields.pop()
    return fields


def _is_game(fields: list[str]) -> bool:
    """A game, though perhaps with a mistake in it."""
    return (
        len(fields) == len(CLUB_COLUMNS)
        and any(character.isalpha() for character in fields[0] + fields[1])
        and bool(re.fullmatch(_STONES, fields[2]) or re.fullmatch(_RESULT, fields[3], re.IGNORECASE))
    )


def _set_aside(line: str, number: int, fields: list[str], between: bool, context: Context) -> None:
    if line.lstrip().startswith("#"):
        return
    if _ENDING.search(line.strip()) or (between and len(fields) > 1):
        context.error(
            number,
            f"{quote(line)} is not a game; write four fields, Black,White,Handicap,Result, "
            "as in Ma Lin,Peeters An,2,W",
        )
    elif between:
        context.warn(number, f"{quote(line)} was taken for a remark and left out")
