"""What an archive holds."""

import base64
import datetime as dt
from typing import NamedTuple, Self

import orjson

from rankfold.facts import Logged, decode_fact
from rankfold.record import Record

VERSION = 1

LABEL = "rankfold-archive.txt"  # the first member, by which even a truncated archive is known
FACTS = "facts.jsonl"
FILES = "files/"
MANIFEST = "manifest.json"
CHECKSUMS = "SHA256SUMS"
SEAL_BYTES = 64  # the ZIP comment, which ends the file: the SHA-256 of all before it

_BODY = b',"fact":'


class Manifest(Record):
    version: int
    release: str
    exported_at: dt.datetime
    redacted: bool
    position: int  # the last
    communities: dict[str, int]  # the number of facts of each
    unused: tuple[int, ...]  # positions that held parts of a fact that was never completed
    missing_files: tuple[str, ...]  # named by a fact, but lost from the object store


class Line(NamedTuple):
    """A fact as the log holds it. Its body is not parsed, so a later release's facts pass through."""

    position: int
    community: str
    author: str
    kind: str
    version: int
    id: str
    parts: tuple[int, ...]  # the positions of its leading messages
    body: bytes

    def decode(self) -> Logged:
        return Logged(self.position, decode_fact(self.kind, self.version, self.body))

    def dump(self) -> bytes:
        head = self._asdict()
        del head["body"]
        if self.body.startswith(b"{") and b"\n" not in self.body:
            return b"".join((orjson.dumps(head)[:-1], _BODY, self.body, b"}\n"))
        return orjson.dumps(head | {"damaged": base64.b64encode(self.body).decode()}) + b"\n"

    @classmethod
    def parse(cls, text: bytes) -> Self:
        start, intact, rest = text.partition(_BODY)
        head = orjson.loads(start + b"}" if intact else text)
        body = rest[: rest.rindex(b"}")] if intact else base64.b64decode(head.pop("damaged"))
        return cls(**head | {"parts": tuple(head["parts"]), "body": body})
