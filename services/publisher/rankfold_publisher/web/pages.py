"""The public site's pages. Routes that are plain functions run in a thread, off the event loop."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from rankfold.rulebooks.points import PointsRulebook
from rankfold.web.assets import Assets
from rankfold.web.headers import content_policy
from rankfold.web.pages import environment
from rankfold.web.problems import problem_of
from rankfold_publisher.documents import Document
from rankfold_publisher.views import listing, pairs
from rankfold_publisher.views.scene import Scene, page_of
from rankfold_publisher.web import views
from rankfold_publisher.web.chart import chart
from rankfold_publisher.web.feed import atom_feed
from rankfold_publisher.web.statement import statement
from rankfold_publisher.web.views import readings
from rankfold_publisher.web.wall import wall_list

LIST = "/{community}/{name}"
STEPS_A_PAGE = 25
ROWS_A_PAGE = 500
SUGGESTED_NAMES = 1500  # a longer list is too heavy to send along with a form

assets = Assets("rankfold_publisher", "/_static")  # no community's name begins with an underscore
templates = environment("rankfold_publisher", assets)
router = APIRouter()


def _render(
    request: Request, template: str, view: object, headers: Mapping[str, str] | None = None, **data: Any
) -> Response:
    def link(**changes: object) -> str:
        """This page with other parameters. An empty one is left out."""
        query = {key: value for key, value in {**request.query_params, **changes}.items() if value}
        return f"{request.url.path}?{urlencode(query)}".removesuffix("?")

    settings = readings(request).service.settings
    data |= {"view": view, "link": link, "asked": request.query_params}
    data |= {"site_url": settings.site_url.rstrip("/"), "desk_url": f"{settings.ingest_url.rstrip('/')}/desk"}
    if scene := getattr(request.state, "scene", None):
        data |= _about(scene)
    body = templates.get_template(template).render(data).encode(errors="replace")
    return Document(body, "text/html", {**views.caching(view), **(headers or {})}).response(request)


def _about(scene: Scene) -> dict[str, Any]:
    edition, rulebook = scene.edition, scene.edition.rulebook
    return {
        "scene": scene,
        "published": scene.published,
        "community_title": scene.archive.title or edition.community,
        "list_title": rulebook.title or rulebook.name,
        "base": f"/{edition.community}/{edition.name}",
        "api": f"/api/v1/{edition.community}/lists/{edition.name}",
        "graded": rulebook.graded,
        "handicaps": pairs.has_handicaps(scene),
        "points_rules": rulebook if isinstance(rulebook, PointsRulebook) else None,
    }


def failure(error: Exception) -> Response:
    problem = problem_of(error)
    headers = {"Retry-After": str(problem.retry_after)} if problem.retry_after else {}
    page = templates.get_template("failure.html").render(problem=problem)
    return HTMLResponse(page, problem.status, headers | dict(getattr(error, "headers", None) or {}))


@router.get("/")
async def home(request: Request) -> Response:
    site = readings(request)
    return _render(request, "home.html", site.instance(), projections=site.service.projections)


@router.get("/api/v1")
def api_reference(request: Request) -> Response:
    return _render(request, "api.html", request.app.openapi())


@router.get("/{community}")
def community(request: Request, view: views.Community) -> Response:
    return _render(request, "community.html", view)


@router.get(LIST)
def whole_list(request: Request, view: views.List) -> Response:
    return _render(request, "list.html", view, query=request.state.query)


@router.get(LIST + "/players/{player}")
def player(request: Request, scene: views.Latest, view: views.Player, page: views.Page = 1) -> Response:
    if request.path_params["player"] != str(view.id):
        # Not permanent, since a merge can be undone.
        return RedirectResponse(f"{_about(scene)['base']}/players/{view.id}")
    lines, decimals = statement(view.history or [])
    shown, paging = page_of(lines[::-1], page, STEPS_A_PAGE)
    drawing = chart(view.history or [], graded=scene.rulebook.graded)
    return _render(request, "player.html", view, lines=shown, decimals=decimals, paging=paging, chart=drawing)


@router.get(LIST + "/events")
def events(request: Request, view: views.Events) -> Response:
    return _render(request, "events.html", view)


@router.get(LIST + "/events/{ref}")
def event(request: Request, view: views.Event, page: views.Page = 1) -> Response:
    wall = wall_list(view)
    longest = max(len(view.entrants), len(view.matches), 0 if wall else len(view.games))
    _, paging = page_of(range(longest), page, ROWS_A_PAGE)
    shown = slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE)
    return _render(request, "event.html", view, wall=wall, shown=shown, paging=paging)


def _names(scene: Scene) -> list[str]:
    edition = scene.edition
    players = list(map(edition.player, edition.order[: SUGGESTED_NAMES + 1]))
    return sorted({p.name for p in players if not p.anonymous}) if len(players) <= SUGGESTED_NAMES else []


@router.get(LIST + "/head-to-head")
def head_to_head(request: Request, scene: views.Latest, view: views.HeadToHead) -> Response:
    return _render(request, "head_to_head.html", view, names=_names(scene))


@router.get(LIST + "/handicap")
def handicap(request: Request, scene: views.Latest, view: views.Handicap) -> Response:
    return _render(request, "handicap.html", view, names=_names(scene))


@router.get(LIST + "/snapshots")
def snapshots(request: Request, view: views.Snapshots) -> Response:
    return _render(request, "snapshots.html", view)


@router.get(LIST + "/difference")
def difference(request: Request, view: views.Difference) -> Response:
    return _render(request, "difference.html", view)


@router.get(LIST + "/rules")
def rules(request: Request, view: views.Rules) -> Response:
    return _render(request, "rules.html", view)


@router.get(LIST + "/data")
def for_websites(request: Request, scene: views.Latest) -> Response:
    return _render(request, "data.html", scene.published)


async def _embedded(
    request: Request,
    scene: views.Latest,
    top: Annotated[int, Query(ge=1, le=1000)] = 10,
    club: views.Words = "",
    country: views.Words = "",
) -> listing.ListPage:
    return await readings(request).list_page(scene, listing.ListQuery(size=top, club=club, country=country))


@router.get(LIST + "/embed")
def embed(
    request: Request,
    view: Annotated[listing.ListPage, Depends(_embedded)],
    theme: Literal["auto", "light"] = "auto",
) -> Response:
    # The one page that others may frame, from a saved file too, which `frame-ancestors *` would not allow.
    policy = content_policy().partition("; frame-ancestors")[0]
    return _render(request, "embed.html", view, {"Content-Security-Policy": policy}, theme=theme)


@router.get(LIST + "/feed.atom")
def feed(request: Request, scene: views.Latest) -> Response:
    body = atom_feed(scene, readings(request).service.settings.site_url)
    return Document(body, "application/atom+xml").response(request)
