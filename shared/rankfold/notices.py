"""What listeners on the bus and webhooks are told."""

import datetime as dt

from rankfold.record import Record


class ListPublished(Record):
    """A list has a new snapshot. The notice holds no names."""

    community: str
    list: str
    snapshot: str
    as_of: dt.date
    position: int
    published_at: dt.datetime
    rules_hash: str
    content_hash: str
    players: int
    url: str  # of the snapshot's JSON
