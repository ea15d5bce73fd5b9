"""What listeners on the bus and webhooks are told about a new snapshot. It holds no names."""

import datetime as dt

from rankfold.record import Record
from rankfold_publisher.archive import Snapshot


class ListPublished(Record):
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


def notice(site_url: str, community: str, snapshot: Snapshot) -> ListPublished:
    shared = snapshot.model_dump(include=set(ListPublished.model_fields))
    url = f"{site_url.rstrip('/')}/api/v1/{community}/lists/{snapshot.list}/snapshots/{snapshot.id}.json"
    return ListPublished(community=community, snapshot=snapshot.id, url=url, **shared)
