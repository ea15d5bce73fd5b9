"""The read API. Routes that are plain functions run in a thread, off the event loop."""

import datetime as dt
from typing import Any, Literal

import orjson
from fastapi import APIRouter, Request, Response

from rankfold.web.problems import ProblemDocument
from rankfold_publisher.documents import Document
from rankfold_publisher.views import communities, events, listing, pairs, players, rules, snapshots
from rankfold_publisher.web import views
from rankfold_publisher.web.views import CommunityName, ListName, readings

LIST = "/api/v1/{community}/lists/{name}"
Suffix = Literal["json", "csv", "egf.txt"]

_PROBLEM = {"model": ProblemDocument, "description": "A problem (RFC 9457), as application/problem+json"}
_AS_TEXT: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}, "text/plain": {}}}}

router = APIRouter(responses={"4XX": _PROBLEM, 503: _PROBLEM})


def _json(request: Request, view: object) -> Response:
    body = orjson.dumps(
        view, lambda record: record.model_dump(), orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY
    )
    return Document(body, "application/json", views.caching(view)).response(request)


@router.get(LIST + "/latest.{suffix}", response_model=listing.WholeList, responses=_AS_TEXT)
async def latest_list(request: Request, community: CommunityName, name: ListName, suffix: Suffix) -> Response:
    """The official list, whole: as JSON, as CSV for a spreadsheet, or in the layout for pairing programs."""
    return (await readings(request).library.download(community, name, None, suffix)).response(request)


@router.get(LIST + "/snapshots/{file}", response_model=listing.WholeList, responses=_AS_TEXT)
async def published_list(request: Request, community: CommunityName, name: ListName, file: str) -> Response:
    """A list as it was published, with today's names. The file is ID.json, ID.csv or ID.egf.txt."""
    snapshot, _, suffix = file.partition(".")
    return (await readings(request).library.download(community, name, snapshot, suffix)).response(request)


@router.get(LIST + "/as-of/{day}.json", response_model=listing.WholeList)
async def list_as_of(request: Request, community: CommunityName, name: ListName, day: dt.date) -> Response:
    """The list for a date as it is known now, with late results and corrections."""
    return (await readings(request).library.download_as_of(community, name, day)).response(request)


@router.get("/api/v1/instance", response_model=communities.Instance)
async def instance(request: Request) -> Response:
    """The communities and their lists."""
    return _json(request, readings(request).instance())


@router.get("/api/v1/{community}/lists.json", response_model=communities.CommunityPage)
def community_lists(request: Request, view: views.Community) -> Response:
    """A community's lists, each with its leaders."""
    return _json(request, view)


@router.get(LIST + "/players.json", response_model=listing.ListPage)
def list_page(request: Request, view: views.List) -> Response:
    """A page of the list, with search, filters, movement and the most improved players."""
    return _json(request, view)


@router.get(LIST + "/players/{player}.json", response_model=players.PlayerPage)
def player(request: Request, view: views.Player) -> Response:
    """A player, with every step of the rating. An id that was merged gives the player it became."""
    return _json(request, view)


@router.get(LIST + "/events.json", response_model=events.EventsPage)
def counted_events(request: Request, view: views.Events) -> Response:
    """The events that count, the last to be counted first."""
    return _json(request, view)


@router.get(LIST + "/events/{ref}.json", response_model=events.EventPage)
def event(request: Request, view: views.Event) -> Response:
    """An event with its results, and what it changed."""
    return _json(request, view)


@router.get(LIST + "/head-to-head.json", response_model=pairs.HeadToHead)
def head_to_head(request: Request, view: views.HeadToHead) -> Response:
    """Where two players have met."""
    return _json(request, view)


@router.get(LIST + "/handicap.json", response_model=pairs.Handicap)
def handicap(request: Request, view: views.Handicap) -> Response:
    """The handicap between two players, ranks or ratings."""
    return _json(request, view)


@router.get(LIST + "/snapshots.json", response_model=snapshots.SnapshotsPage)
def archive(request: Request, view: views.Snapshots) -> Response:
    """Every publication of the list, the latest first."""
    return _json(request, view)


@router.get(LIST + "/difference.json", response_model=snapshots.Difference)
def difference(request: Request, view: views.Difference) -> Response:
    """Who moved between two snapshots."""
    return _json(request, view)


@router.get(LIST + "/rules.json", response_model=rules.RulesPage)
def rulebook(request: Request, view: views.Rules) -> Response:
    """How the list is computed, in words and as values."""
    return _json(request, view)
