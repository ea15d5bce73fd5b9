"""One player, and why the rating is what it is."""

import datetime as dt
from dataclasses import dataclass
from typing import cast

from rankfold.explanations import Breakdown, GameLine, HistoryLine, PointsLine, RatingHistory, SourceLine
from rankfold.players import Player
from rankfold.ranks import grade
from rankfold_publisher.views.listing import Entry
from rankfold_publisher.views.scene import EventSummary, Person, Published, Scene

_SAME_RATING = 1e-6
_MOST_APPEARANCES = 50


@dataclass(slots=True)
class RatedGame:
    round: int
    opponent: Person
    opponent_rating: float
    first: bool  # this player had Black, or was player A
    handicap: int
    score: float
    expected: float
    weight: float
    points: float


@dataclass(slots=True)
class Step:
    """The changes of all steps add up to the rating, and the points of an event's games to its change.

    The kind is start, event, reset, adjustment, floor or drift.
    """

    kind: str
    date: dt.date | None
    change: float
    after: float
    note: str
    event: str | None
    event_name: str
    go: bool  # whether its games have colours and stones
    games: list[RatedGame]


@dataclass(slots=True)
class PlayerPage:
    """`listed` is the published row. The rest is computed from everything that is known today.

    A rating list gives `history`, oldest first. A points list gives `base`, `total`, `sources` and `lines`.
    """

    published: Published
    id: int
    name: str
    pin: str | None
    club: str | None
    country: str | None
    listed: Entry | None
    unavailable: str | None = None  # why the explanation is missing
    ahead: bool = False  # of the published list
    rating: float | None = None
    grade: str | None = None
    history: list[Step] | None = None
    base: float | None = None
    total: float | None = None
    sources: list[SourceLine] | None = None
    lines: list[PointsLine] | None = None
    appearances: list[EventSummary] | None = None  # of a player without a rating: the latest events


def player_page(
    scene: Scene, player: Player, explanation: RatingHistory | Breakdown | None, unavailable: str | None
) -> PlayerPage:
    index = scene.edition.index_of.get(player.id)
    listed = None if index is None else cast(Entry, scene.edition.entry(index))
    club, country = (listed["club"], listed["country"]) if listed else (player.club, player.country)
    page = PlayerPage(scene.published, player.id, player.name, player.pin, club, country, listed, unavailable)
    if explanation is None:
        return page
    page.rating = explanation.rating
    if isinstance(explanation, RatingHistory):
        page.history = [_step(scene, line) for line in explanation.lines]
    else:
        page.base, page.total, page.sources = explanation.base, explanation.total, list(explanation.sources)
        page.lines = [_points_line(scene, line) for line in explanation.lines]
    if page.rating is None:
        events = [found for found in scene.catalogue.events_for(scene.rulebook) if player.id in found.players]
        page.appearances = list(map(scene.summary, events[:_MOST_APPEARANCES]))
    elif scene.rulebook.graded:
        page.grade = grade(page.rating)
    page.ahead = scene.behind and _differs(page)
    return page


def _differs(page: PlayerPage) -> bool:
    if page.listed is None or page.rating is None:
        return page.listed is not None or page.rating is not None
    games = sum(len(step.games) for step in page.history or ())
    return abs(page.rating - page.listed["rating"]) > _SAME_RATING or games != page.listed.get("games", 0)


def _step(scene: Scene, line: HistoryLine) -> Step:
    counted = scene.catalogue.by_ref.get(line.event or "")
    return Step(
        kind=line.kind,
        date=line.date,
        change=line.change,
        after=line.after,
        note=line.note,
        event=counted.ref if counted else None,
        event_name=scene.catalogue.title(counted) if counted else scene.catalogue.scrub(line.event_name),
        go=counted is not None and counted.event.kind != "games",
        games=[_game(scene, game) for game in line.games],
    )


def _game(scene: Scene, game: GameLine) -> RatedGame:
    return RatedGame(
        round=game.round,
        opponent=scene.person(game.opponent),
        opponent_rating=game.opponent_rating,
        first=game.first,
        handicap=game.handicap,
        score=game.score,
        expected=game.expected,
        weight=game.weight,
        points=game.points,
    )


def _points_line(scene: Scene, line: PointsLine) -> PointsLine:
    catalogue = scene.catalogue
    shown = {
        "event": line.event if catalogue.has_page(line.event) else None,
        "event_name": catalogue.scrub(line.event_name),
        "detail": catalogue.scrub(line.detail),
    }
    return line.model_copy(update=shown)
