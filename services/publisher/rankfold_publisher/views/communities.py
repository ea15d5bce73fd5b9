"""What an instance holds."""

from dataclasses import dataclass

from rankfold_publisher.views.listing import Entry
from rankfold_publisher.views.scene import Published


@dataclass(slots=True)
class CommunitySummary:
    name: str
    title: str
    lists: list[str]


@dataclass(slots=True)
class Instance:
    site_url: str
    ingest_url: str
    communities: list[CommunitySummary]


@dataclass(slots=True)
class ListSummary:
    name: str
    title: str
    published: Published | None  # null until its first publication
    players: int
    leaders: list[Entry]


@dataclass(slots=True)
class CommunityPage:
    name: str
    title: str
    lists: list[ListSummary]
