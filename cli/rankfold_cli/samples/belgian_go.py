"""An invented Go federation: six years of tournaments and club evenings."""

import datetime as dt
from collections.abc import Iterator
from random import Random

from rankfold_cli.samples.community import SampleCommunity, SampleFile, last_weekday, table_file, text_file
from rankfold_cli.samples.go_players import (
    MOST_STONES,
    Game,
    GoPlayer,
    invent_player,
    mcmahon,
    play,
    ranks_apart,
    turn_up,
)
from rankfold_cli.samples.names import Namer, misspelt

_YEARS = 6
_MEMBERS = 230
_GUESTS = 90
_SATURDAY = 5
# Each club's town, tongue and share of the members.
_CLUBS = {
    "Brus": ("Brussels", "french", 5),
    "Leuv": ("Leuven", "dutch", 4),
    "Antw": ("Antwerp", "dutch", 4),
    "Gent": ("Ghent", "dutch", 3),
    "Lieg": ("Liège", "french", 2),
    "Namu": ("Namur", "french", 1),
    "Hass": ("Hasselt", "dutch", 1),
}
_ABROAD = [
    ("NL", "Utre", "dutch"),
    ("FR", "Lill", "french"),
    ("DE", "Aach", "german"),
    ("PL", "Wars", "polish"),
    ("UK", "Camb", "english"),
    ("ES", "Madr", "spanish"),
]
_STONE_WORTH = {19: 1, 13: 3, 9: 6}


def belgian_go(today: dt.date, random: Random) -> SampleCommunity:
    federation = _Federation(today, random)
    saturday = last_weekday(_SATURDAY, today)
    weeks_ago = [saturday - dt.timedelta(weeks=weeks) for weeks in range(13)]
    files = [
        federation.roster(),
        federation.tournaments(weeks_ago[12]),
        federation.club_evenings(weeks_ago[2]),
        federation.egf_table("Brussels Grand Prix", weeks_ago[9]),
        federation.wall_list("Leuven Handicap Day", weeks_ago[6], slips=0),
        federation.wall_list("Ghent Rapid", weeks_ago[3], slips=1),
        federation.wall_list("Antwerp Weekend Cup", weeks_ago[0], slips=1),
        federation.typed_evening("Leuv", weeks_ago[1] + dt.timedelta(3)),
        federation.typed_evening("Brus", weeks_ago[1] + dt.timedelta(5)),
    ]
    return SampleCommunity("belgian-go", "Belgian Go (invented sample)", {"national": "belgian-go"}, files)


class _Federation:
    def __init__(self, today: dt.date, random: Random) -> None:
        self._random = random
        self._opening = opening = dt.date(today.year - _YEARS, 1, 1)
        namer = Namer(random)
        pins = map(str, random.sample(range(99_000_000, 100_000_000), _MEMBERS + _GUESTS))
        clubs = random.choices(list(_CLUBS), [share for *_, share in _CLUBS.values()], k=_MEMBERS)
        self._members = [
            invent_player(random, namer.name(_CLUBS[club][1]), "BE", club, next(pins), opening, today)
            for club in clubs
        ]
        self._guests = [
            invent_player(random, namer.name(tongue), country, club, next(pins), opening, today)
            for country, club, tongue in random.choices(_ABROAD, [6, 6, 3, 1, 1, 1], k=_GUESTS)
        ]

    def roster(self) -> SampleFile:
        rows = (
            (one, one.pin, one.rank(one.since), one.club, one.country, one.since, one.until)
            for one in sorted(self._members, key=str)
        )
        return table_file("roster.csv", "name,pin,rank,club,country,since,until", rows)

    def tournaments(self, until: dt.date) -> SampleFile:
        header = (
            "date,event,class,round,black,white,black_pin,white_pin,black_rank,white_rank,handicap,result"
        )
        return table_file("tournaments.csv", header, self._tournament_rows(until))

    def _tournament_rows(self, until: dt.date) -> Iterator[tuple[object, ...]]:
        calendar = [(f"{town} Open", "B", 28, 4, 2) for town, *_ in _CLUBS.values()]
        calendar.insert(2, ("National Championship", "A", 56, 5, 4))
        calendar.insert(6, ("Summer Lightning", "C", 24, 5, 0))
        for year in range(self._opening.year, until.year + 1):
            for at, (title, event_class, size, rounds, reduction) in enumerate(calendar):
                day = last_weekday(_SATURDAY, dt.date(year, 1, 28) + dt.timedelta(38 * at))
                if day > until:
                    return
                entrants = self._entrants(day, size + self._random.randrange(-6, 10))
                for game in mcmahon(self._random, entrants, day, rounds, reduction)[1]:
                    black, white = game.black, game.white
                    players = black, white, black.pin, white.pin, black.rank(day), white.rank(day)
                    yield day, f"{title} {year}", event_class, game.round, *players, game.stones, game.result

    def club_evenings(self, until: dt.date) -> SampleFile:
        rows = []
        for week in range((until - self._opening).days // 7):
            club = list(_CLUBS)[week % len(_CLUBS)]
            day = self._opening + dt.timedelta(weeks=week)
            for board, game in self._evening(club, day, (19, 19, 19, 19, 13, 9)):
                rows.append((day, game.black, game.white, game.stones, board, game.result))
        return table_file("club-evenings.csv", "date,black,white,handicap,board,result", rows)

    def typed_evening(self, club: str, day: dt.date) -> SampleFile:
        games = [game for _, game in self._evening(club, day, (19,))]
        lines = [f"{game.black},{game.white},{game.stones},{game.result}" for game in games]
        host, guest = games[0].white, turn_up(self._random, self._guests, day, 2)[0]
        visit = self._casual_game(host, guest, day, 19)
        black, white = (f"{one} ({one.rank(day)})" if one is guest else one for one in visit[:2])
        lines.append(f"{black},{white},{visit.stones},{visit.result}")
        return text_file(f"{_CLUBS[club][0]} club evening.txt", lines, day)

    def wall_list(self, title: str, day: dt.date, slips: int) -> SampleFile:
        """`slips` members have their surname misspelt, for the review queue."""
        scores, games = mcmahon(self._random, self._entrants(day, 22), day, 4, 1)
        slipped = self._random.sample([one for one in scores if one.country == "BE"], slips)
        lines = []
        for place, (one, cells) in enumerate(_cells(list(scores), games, 4).items(), start=1):
            name = f"{misspelt(one.name.surname)} {one.name.first}" if one in slipped else one
            lines.append(f"{place} {name} {one.rank(day).upper()} {one.country} {scores[one]} {cells}")
        return text_file(f"{title}.txt", lines, day)

    def egf_table(self, title: str, day: dt.date) -> SampleFile:
        scores, games = mcmahon(self._random, self._entrants(day, 48), day, 5, 3)
        days = f"{day},{day + dt.timedelta(1)}"
        lines = [
            f"; EV[{title} {day.year}]",
            "; PC[BE, Brussels]",
            f"; DT[{days}]",
            "; CL[A]",
            "; HA[h9]",
            ";",
        ]
        for place, (one, cells) in enumerate(_cells(list(scores), games, 5).items(), start=1):
            name = " ".join(part.replace(" ", "_") for part in one.name)
            who = f"{name:32} {one.rank(day):>3} {one.country} {one.club}"
            lines.append(f"{place:2} {who} {scores[one]:2} {cells} |{one.pin}")
        return text_file(f"{title}.h9", lines)

    def _entrants(self, day: dt.date, size: int) -> list[GoPlayer]:
        guests = turn_up(self._random, self._guests, day, size // 5)
        return guests + turn_up(self._random, self._members, day, size - len(guests))

    def _evening(self, club: str, day: dt.date, boards: tuple[int, ...]) -> Iterator[tuple[int, Game]]:
        present = turn_up(self._random, [one for one in self._members if one.club == club], day, 12)
        for _ in range(2):
            present.sort(key=lambda one: one.strength(day) + self._random.gauss(0, 300))
            for one, other in zip(present[::2], present[1::2], strict=True):
                board = self._random.choice(boards)
                yield board, self._casual_game(one, other, day, board)

    def _casual_game(self, one: GoPlayer, other: GoPlayer, day: dt.date, board: int) -> Game:
        black, white = sorted((one, other), key=lambda player: player.strength(day))
        stones = min(MOST_STONES, ranks_apart(black, white, day) // _STONE_WORTH[board])
        return play(self._random, black, white, stones, day, _STONE_WORTH[board])


def _cells(order: list[GoPlayer], games: list[Game], rounds: int) -> dict[GoPlayer, str]:
    """Each player's rounds as a wall list writes them, such as `2+/b4`."""
    cells = {one: [""] * rounds for one in order}
    for black, white, stones, black_won, number in games:
        for one, other, colour, won in (black, white, "b", black_won), (white, black, "w", not black_won):
            cells[one][number - 1] = f"{order.index(other) + 1}{'+' if won else '-'}/{colour}{stones or ''}"
    return {one: " ".join(cell.rjust(6) for cell in row) for one, row in cells.items()}
