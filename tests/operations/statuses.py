"""What a worker might say of itself and of two communities."""

import datetime as dt

from rankfold.questions import CommunityStatus, ListStatus, WorkerStatus

NOW = dt.datetime(2025, 6, 1, 12, tzinfo=dt.UTC)
LEVEL = {"position": 9, "saved": 9, "lag_facts": 0, "lag_seconds": 0, "moving": True, "standby": False}


def worker(service, north=None, **changes):
    held = (
        CommunityStatus(community="north", **LEVEL | (north or {})),
        CommunityStatus(community="south", **LEVEL),
    )
    values = {"worker": "host:1", "shard": "1/1", "ready": True, "log_position": 9, "communities": held}
    return WorkerStatus(service=service, **values | changes)


def due(seconds):
    published = NOW - dt.timedelta(days=2)
    return {
        "lists": (
            ListStatus(list="go", publishing="change", published_at=published, overdue_seconds=seconds),
        )
    }
