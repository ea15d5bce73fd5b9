"""Two players: how they have done against each other, and the handicap between them."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rankfold.names import name_key
from rankfold.problems import NotFound
from rankfold.ranks import grade, parse_rank
from rankfold.results import CountedEvent
from rankfold_publisher.editions import spellings
from rankfold_publisher.views.scene import Published, Scene

_MOST_CANDIDATES = 12
_ID = re.compile(r"#([0-9]{1,12})")
_RATING = re.compile(r"[-−]?[0-9]{1,5}([.,][0-9]+)?")


@dataclass(slots=True)
class Side:
    """A player or, without an id, a bare rank or rating."""

    id: int | None
    name: str
    rating: float | None = None
    rank: int | None = None
    grade: str | None = None
    club: str | None = None


@dataclass(slots=True)
class Choice:
    """What was asked for, and who that is. If it is not one player, `candidates` holds those that it fits."""

    asked: str
    found: Side | None = None
    candidates: list[Side] = field(default_factory=list)


@dataclass(slots=True)
class Meeting:
    event: str
    event_name: str
    date: dt.date


@dataclass(slots=True)
class SharedGame(Meeting):
    """The score is that of `a`. The stones are Black's."""

    round: int
    a_first: bool  # had Black, or was player A
    go: bool
    handicap: int
    score: float
    forfeit: bool


@dataclass(slots=True)
class SharedPlacement(Meeting):
    place_a: int
    place_b: int

    @property
    def lead(self) -> int:
        return self.place_b - self.place_a


@dataclass(slots=True)
class HeadToHead:
    """The tally is that of `a`, over the games that were played. The latest meeting stands first."""

    published: Published
    a: Choice
    b: Choice
    wins: int = 0
    draws: int = 0
    losses: int = 0
    games: list[SharedGame] = field(default_factory=list)
    placements: list[SharedPlacement] = field(default_factory=list)


@dataclass(slots=True)
class Handicap:
    """By the published list. `black` is the weaker side, a or b."""

    published: Published
    a: Choice
    b: Choice
    difference: float | None = None
    stones: int | None = None
    black: str | None = None


def head_to_head(scene: Scene, a: str, b: str) -> HeadToHead:
    view = HeadToHead(scene.published, _player(scene, a), _player(scene, b))
    one, other = (choice.found and choice.found.id for choice in (view.a, view.b))
    if not one or not other or one == other:
        return view
    for counted in reversed(scene.catalogue.by_date):
        if one in counted.players and other in counted.players:
            view.games += _games(scene, counted, one, other)
            places = {counted.players[row.entrant]: row.place for row in counted.event.placements}
            if one in places and other in places:
                view.placements.append(SharedPlacement(*_where(scene, counted), places[one], places[other]))
    scores = [game.score for game in view.games if not game.forfeit]
    view.wins, view.draws = sum(score > 0.5 for score in scores), scores.count(0.5)
    view.losses = len(scores) - view.wins - view.draws
    return view


def _where(scene: Scene, counted: CountedEvent) -> tuple[str, str, dt.date]:
    return counted.ref, scene.catalogue.title(counted), counted.event.date


def _games(scene: Scene, counted: CountedEvent, one: int, other: int) -> Iterator[SharedGame]:
    players, go = counted.players, counted.event.kind != "games"
    for game in reversed(list(counted.event.games)):
        if {players[game.first], players[game.second]} == {one, other} and not game.void:
            first = players[game.first] == one
            score = game.score if first else 1 - game.score
            yield SharedGame(
                *_where(scene, counted), game.round, first, go, game.handicap, score, game.forfeit
            )


def has_handicaps(scene: Scene) -> bool:
    return scene.edition.rulebook.handicap(0, 0) is not None


def handicap(scene: Scene, a: str, b: str) -> Handicap:
    if not has_handicaps(scene):
        raise NotFound(f"the rules of the list {scene.edition.name!r} know no handicap")
    view = Handicap(scene.published, _strength(scene, a), _strength(scene, b))
    one, other = (choice.found.rating if choice.found else None for choice in (view.a, view.b))
    if one is not None and other is not None:
        view.difference, view.stones = abs(one - other), scene.edition.rulebook.handicap(one, other)
        view.black = "a" if one <= other else "b"
    return view


def _strength(scene: Scene, text: str) -> Choice:
    """A visitor who is not on the list has only a rank or a rating."""
    text, rulebook = text.strip(), scene.edition.rulebook
    if rank := parse_rank(text):
        return Choice(text, Side(None, rank, rulebook.rating_of_rank(rank)))
    if _RATING.fullmatch(text):
        rating = float(text.replace(",", ".").replace("−", "-"))
        return Choice(text, Side(None, text, rating, grade=grade(rating) if rulebook.graded else None))
    return _player(scene, text)


def _player(scene: Scene, text: str) -> Choice:
    text, edition = text.strip(), scene.edition
    if numbered := _ID.fullmatch(text):
        person = scene.person(int(numbered[1]))
        if person.id is None:
            return Choice(text)
        index = edition.index_of.get(person.id)
        return Choice(text, Side(person.id, person.name) if index is None else _side(scene, index))
    fitting, key = edition.search(text), name_key(text)
    exact = [index for index in fitting if key in spellings(edition.player(index))]
    sides = [_side(scene, index) for index in (exact or fitting)[:_MOST_CANDIDATES]]
    return Choice(text, sides[0]) if len(sides) == 1 else Choice(text, None, sides)


def _side(scene: Scene, index: int) -> Side:
    entry = scene.edition.entry(index)
    return Side(entry["id"], entry["name"], entry["rating"], entry["rank"], entry.get("grade"), entry["club"])
