"""The notice of a new snapshot."""

from rankfold.notices import ListPublished
from rankfold_publisher.archive import Snapshot


def notice(site_url: str, community: str, snapshot: Snapshot) -> ListPublished:
    shared = snapshot.model_dump(include=set(ListPublished.model_fields))
    url = f"{site_url.rstrip('/')}/api/v1/{community}/lists/{snapshot.list}/snapshots/{snapshot.id}.json"
    return ListPublished(community=community, snapshot=snapshot.id, url=url, **shared)
