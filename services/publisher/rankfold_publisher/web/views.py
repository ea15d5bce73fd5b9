"""Each view as a dependency, so that a page and its API route take the same parameters."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request

from rankfold_publisher.reading import Readings
from rankfold_publisher.views import communities, events, listing, pairs, players, rules, snapshots
from rankfold_publisher.views.scene import Scene

CommunityName = Annotated[str, Path(description="The community's name")]
ListName = Annotated[str, Path(description="The list's name")]
Page = Annotated[int, Query(ge=1, description="From 1")]
Words = Annotated[str, Query(max_length=200, description="Words of a name, in any order")]
Who = Annotated[str, Query(max_length=200, description="A name, a PIN, or # and a player's id")]
Strength = Annotated[str, Query(max_length=200, description="A name, a PIN, # and an id, a rank or a rating")]


def readings(request: Request) -> Readings:
    found: Readings = request.app.state.readings
    return found


async def _scene(request: Request, community: CommunityName, name: ListName) -> Scene:
    request.state.scene = scene = await readings(request).scene(community, name)
    return scene


Latest = Annotated[Scene, Depends(_scene)]


async def _community(request: Request, community: CommunityName) -> communities.CommunityPage:
    return await readings(request).community(community)


async def _list(
    request: Request, community: CommunityName, name: ListName, query: Annotated[listing.ListQuery, Query()]
) -> listing.ListPage:
    request.state.scene = scene = await readings(request).scene(community, name, query.snapshot or None)
    request.state.query = query
    return await readings(request).list_page(scene, query)


async def _player(request: Request, scene: Latest, player: int) -> players.PlayerPage:
    return await readings(request).player(scene, player)


def _events(scene: Latest, q: Words = "", page: Page = 1) -> events.EventsPage:
    return events.events_page(scene, q, page)


async def _event(request: Request, scene: Latest, ref: str) -> events.EventPage:
    return await readings(request).event(scene, ref)


def _head_to_head(scene: Latest, a: Who = "", b: Who = "") -> pairs.HeadToHead:
    return pairs.head_to_head(scene, a, b)


def _handicap(scene: Latest, a: Strength = "", b: Strength = "") -> pairs.Handicap:
    return pairs.handicap(scene, a, b)


def _snapshots(scene: Latest, page: Page = 1) -> snapshots.SnapshotsPage:
    return snapshots.snapshots_page(scene, page)


async def _difference(
    request: Request,
    scene: Latest,
    older: Annotated[str, Query(alias="from", description="By default the snapshot before `to`")] = "",
    newer: Annotated[str, Query(alias="to", description="By default the latest snapshot")] = "",
    page: Page = 1,
) -> snapshots.Difference:
    return await readings(request).difference(scene, older, newer, page)


def _rules(scene: Latest) -> rules.RulesPage:
    return rules.rules_page(scene)


Community = Annotated[communities.CommunityPage, Depends(_community)]
List = Annotated[listing.ListPage, Depends(_list)]
Player = Annotated[players.PlayerPage, Depends(_player)]
Events = Annotated[events.EventsPage, Depends(_events)]
Event = Annotated[events.EventPage, Depends(_event)]
HeadToHead = Annotated[pairs.HeadToHead, Depends(_head_to_head)]
Handicap = Annotated[pairs.Handicap, Depends(_handicap)]
Snapshots = Annotated[snapshots.SnapshotsPage, Depends(_snapshots)]
Difference = Annotated[snapshots.Difference, Depends(_difference)]
Rules = Annotated[rules.RulesPage, Depends(_rules)]


def caching(view: object) -> dict[str, str]:
    """A view that lacks a part for the moment is not to be kept, by a cache or by a static copy."""
    return {"Cache-Control": "no-store"} if getattr(view, "unavailable", None) else {}
