"""The text of a saved web page, with a tab between the cells of a table."""

import re
from html.parser import HTMLParser

from rankfold_ingest.readers.context import Unreadable, over_limit
from rankfold_ingest.readers.limits import MAX_COLUMNS, MAX_LINE, MAX_NODES

_SIGNS = re.compile(
    r"<(?:!doctype html|html|body|table|tr|pre|div|br|p)(?:\s[^<>]{0,1000})?/?>", re.IGNORECASE
)
_UNSEEN = frozenset(("script", "style", "title", "template", "select", "sup"))
_BLOCKS = frozenset(
    ("p", "div", "br", "li", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "caption", "blockquote")
)
_OUTLINES = frozenset(("table", "tr", "pre"))
# Python's parser searches to the end of the page for the close of each open tag or comment.
_UNCLOSED = re.compile(r"<[a-zA-Z/!?][^<>]*(?=<|$)")
_MOST_UNCLOSED = 200


def is_web_page(head: str) -> bool:
    """By its tags, not by one that was left in a cell of a text file."""
    signs = _SIGNS.findall(head)
    starts = head.lstrip().startswith("<")
    return bool(signs and starts) or sum(sign[1:3].lower() == "tr" for sign in signs) > 1


def page_lines(markup: str) -> list[str]:
    """Each row keeps the number of the line on which it starts, unless an earlier row has that line."""
    if markup.count("<") > MAX_NODES:
        raise over_limit("HTML tags", MAX_NODES)
    if len(_UNCLOSED.findall(markup)) + markup.count("<!--") - markup.count("-->") > _MOST_UNCLOSED:
        raise Unreadable("the page has too many unclosed tags; copy its table as text instead")
    page = _Page()
    try:
        page.feed(markup)
        page.close()
    except (AssertionError, ValueError):  # how the parser rejects `<![` and endless character codes
        raise Unreadable("the page is damaged; save it again, or copy its table as text") from None
    page.end_line()
    return page.lines


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._cells: list[str] = [""]
        self._line = self._spanned = 0
        self._unseen: str | None = None
        self._in_row = self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag in ("td", "th"):
            self._unseen = None
            self._start_cell(dict(attrs).get("colspan") or "")
        else:
            self._break_at(tag)
            self._in_pre |= tag == "pre"
            if tag == "tr":
                self._line = self.getpos()[0]

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        self._break_at(tag)
        self._in_pre &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        parts = data.split("\n") if self._in_pre else [re.sub(r"[ \t\n\r]+", " ", data)]
        for offset, part in enumerate(parts):
            if offset:
                self.end_line()
            if part.strip() and not self._line:
                self._line = self.getpos()[0] + offset
            if len(self._cells[-1]) <= MAX_LINE:  # beyond that, the line is refused anyway
                self._cells[-1] += part

    def end_line(self) -> None:
        text = "\t".join(cell.strip() for cell in self._cells) if self._in_row else self._cells[0]
        if text.strip():
            self.lines += [""] * (self._line - 1 - len(self.lines))
            self.lines.append(text)
        self._cells, self._line, self._spanned, self._in_row = [""], 0, 0, False

    def _start_cell(self, span: str) -> None:
        if self._in_row:
            self._cells += [""] * (1 + self._spanned)
        if len(self._cells) > MAX_COLUMNS:
            raise over_limit("columns", MAX_COLUMNS, self.getpos()[0])
        self._in_row = True
        self._spanned = int(span) - 1 if re.fullmatch("[1-9][0-9]?", span) else 0

    def _break_at(self, tag: str) -> None:
        if tag in _OUTLINES or (tag in _BLOCKS and not self._is_in_cell(tag)):
            self.end_line()
        elif tag in _BLOCKS:
            self.handle_data(" ")

    def _is_in_cell(self, tag: str) -> bool:
        """Mail programs wrap a whole letter in a table of one cell, whose lines must stay lines."""
        return self._in_row and (len(self._cells) > 1 or (tag != "br" and len(self._cells[0].split()) < 4))
