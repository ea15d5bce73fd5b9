"""The events that count, and one of them with its results and what it changed."""

from collections.abc import Iterable
from dataclasses import dataclass

from rankfold.events import GameRecorded
from rankfold.explanations import Change
from rankfold.names import name_key, name_words
from rankfold.results import CountedEvent
from rankfold_publisher.views.scene import EventSummary, Paging, Person, Published, Scene, page_of

EVENTS_A_PAGE = 50


@dataclass(slots=True)
class EventsPage:
    published: Published
    paging: Paging
    events: list[EventSummary]  # the last to be counted first
    held: list[EventSummary]


@dataclass(slots=True)
class Participant:
    """`number` is the line in the table, by which games and matches refer to the entrant.

    On a points list `change` is what the event is worth today, and `before` and `after` are null.
    """

    number: int
    player: Person
    rank: str | None  # as declared
    club: str | None
    country: str | None
    place: int | None
    score: float  # games or matches won; a jigo is a half
    played: int
    before: float | None = None
    change: float | None = None
    after: float | None = None


@dataclass(slots=True)
class EventGame:
    """In Go the first entrant has Black. The score and the stones are the first entrant's."""

    round: int
    first: int
    second: int
    score: float
    handicap: int
    forfeit: bool


@dataclass(slots=True)
class EventMatch:
    entrant: int
    won: bool
    stage: str | None
    opponent: str | None


@dataclass(slots=True)
class EventPage:
    published: Published
    event: EventSummary
    code: str | None
    event_class: str | None
    board: int | None
    series: str | None
    tier: str | None
    field: int | None
    ahead: bool  # its figures may hold what the published list does not
    unavailable: str | None  # why the changes are missing
    entrants: list[Participant]
    games: list[EventGame]
    matches: list[EventMatch]


def events_page(scene: Scene, text: str, page: int) -> EventsPage:
    events = scene.catalogue.events_for(scene.rulebook)
    if text.strip():
        words = name_words(text)
        events = [found for found in events if words and _mentions(scene, found, words)]
    shown, paging = page_of(events, page, EVENTS_A_PAGE)
    archive = scene.archive
    held = [
        scene.summary(
            CountedEvent(ref, archive.events[ref], [], position=archive.links[ref].submission), "held"
        )
        for ref in sorted(archive.disputes.keys() & archive.links.keys())
    ]
    return EventsPage(scene.published, paging, list(map(scene.summary, shown)), held)


def _mentions(scene: Scene, counted: CountedEvent, words: list[str]) -> bool:
    event = counted.event
    key = f"{name_key(scene.catalogue.title(counted))} {name_key(event.code or '')} {event.date.year}"
    return all(word in key for word in words)


def event_page(
    scene: Scene, counted: CountedEvent, changes: Iterable[Change], unavailable: str | None
) -> EventPage:
    event, scrub = counted.event, scene.catalogue.scrub
    games = [game for game in event.games if not game.void]
    entrants = _participants(scene, counted, games)
    in_order = _in_order(counted, entrants)
    unshown = {change.player: change for change in changes}
    for number, entrant in enumerate(in_order, start=1):
        entrant.number = number
        if change := unshown.pop(entrant.player.id or 0, None):
            entrant.before, entrant.change, entrant.after = change.before, change.change, change.after
    numbers, summary = [entrant.number for entrant in entrants], scene.summary(counted)
    return EventPage(
        published=scene.published,
        event=summary,
        code=event.code,
        event_class=event.event_class,
        board=event.board,
        series=event.series and scrub(event.series),
        tier=event.tier and scrub(event.tier),
        field=event.field,
        ahead=summary.status == "unpublished" or (scene.behind and scene.setup.publishing != "change"),
        unavailable=unavailable,
        entrants=in_order,
        games=[
            EventGame(
                game.round, numbers[game.first], numbers[game.second], game.score, game.handicap, game.forfeit
            )
            for game in games
        ],
        matches=[
            EventMatch(
                numbers[match.entrant], match.won, match.stage, match.opponent and scrub(match.opponent)
            )
            for match in event.matches
        ],
    )


def _participants(scene: Scene, counted: CountedEvent, games: list[GameRecorded]) -> list[Participant]:
    event, entrants = counted.event, []
    for entrant, player_id in zip(event.entrants, counted.players, strict=True):
        # Whoever is not identified yet may turn out to be an anonymous player.
        player = scene.archive.players.get(player_id)
        origin = (entrant.club, entrant.country) if player and not player.anonymous else (None, None)
        entrants.append(Participant(0, scene.person(player_id), entrant.rank, *origin, None, 0, 0))
    for placement in event.placements:
        entrants[placement.entrant].place = placement.place
    scores = [(match.entrant, float(match.won)) for match in event.matches]
    scores += [side for game in games for side in ((game.first, game.score), (game.second, 1 - game.score))]
    for index, score in scores:
        entrants[index].score += score
        entrants[index].played += 1
    return entrants


def _in_order(counted: CountedEvent, entrants: list[Participant]) -> list[Participant]:
    """A wall list, which gives each entrant a line, keeps its order: its tie-breaks are not known here."""
    if counted.event.placements:
        return sorted(entrants, key=lambda entrant: (entrant.place is None, entrant.place))
    lines = counted.event.entrants.column("line")
    if counted.event.kind == "tournament" and len(set(lines)) == len(lines):
        return [entrants[index] for index in sorted(range(len(lines)), key=lines.__getitem__)]
    return sorted(
        entrants, key=lambda entrant: (-entrant.score, entrant.played, name_key(entrant.player.name))
    )
