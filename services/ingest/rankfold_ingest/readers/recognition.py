"""Which reader a file is for, told by its content. Each is imported when it is needed."""

from rankfold.events import Event
from rankfold_ingest.readers import limits
from rankfold_ingest.readers.cells import plain
from rankfold_ingest.readers.context import Context, NoResults, Unreadable, over_limit
from rankfold_ingest.readers.decoding import Text, decode
from rankfold_ingest.readers.prose import unquoted

_EXPECTED = (
    "expected a wall list, club games (Black,White,Handicap,Result), a table with a header row, "
    "or the file of a pairing program"
)


def read_content(data: bytes, context: Context) -> list[Event]:
    if len(data) > limits.MAX_BYTES:
        raise over_limit("bytes", limits.MAX_BYTES)
    text = decode(data, context.options.encoding)
    if text is None:
        raise NoResults(f"this is not a results file; {_EXPECTED}")
    if not text.head.strip():
        raise NoResults("the file is empty; export or save it again")
    if text.doubt:
        context.warn(None, text.doubt)
    return _read_text(text, context)


def _read_text(text: Text, context: Context) -> list[Event]:
    from rankfold_ingest.readers.tables import delimited

    events = delimited.read(text, context)
    if events is not None:
        return events
    if len(text.data) > limits.MAX_LIST_BYTES:
        raise Unreadable(
            f"no header row was found, and other text is limited to {limits.MAX_LIST_BYTES:,} bytes; {_EXPECTED}"
        )
    return read_lines(text.lines(), context)


def read_lines(lines: list[str], context: Context) -> list[Event]:
    from rankfold_ingest.readers import club_games
    from rankfold_ingest.readers.walls import egf, ffg, wall_list

    if len(lines) > limits.MAX_LIST_LINES:
        raise over_limit("lines without a header row", limits.MAX_LIST_LINES)
    for number, line in enumerate(lines, 1):
        if len(line) > limits.MAX_LINE:
            raise over_limit("characters in a line", limits.MAX_LINE, number)
    lines = [unquoted(plain(line)) for line in lines]
    for reader in (egf.read, ffg.read, wall_list.read, club_games.read):
        events = reader(lines, context)
        if events is not None:
            return events
    raise NoResults(f"no results were found; {_EXPECTED}")
