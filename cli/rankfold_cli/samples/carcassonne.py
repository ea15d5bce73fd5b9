"""An invented Carcassonne community: championships, a league, a national team and online play."""

import datetime as dt
from dataclasses import dataclass
from itertools import combinations
from random import Random

from rankfold_cli.samples.community import SampleCommunity, table_file
from rankfold_cli.samples.names import Namer, misspelt

_YEARS = 10
_ONLINE_YEARS = 4
_PLAYERS = 260
_ONLINE_PLAYERS = 70
_FOREIGNERS = 12
_TIERS = ("Master", "Gold", "Silver", "Bronze")
_TIER_SIZE = 6
_TEAM_SIZE = 5
_NATIONS = "Brazil Catalonia Chile Czechia Finland Hungary Japan Latvia Mexico Portugal Romania Taiwan"

Row = tuple[object, ...]


@dataclass(frozen=True, eq=False)
class _Player:
    name: str
    handle: str | None
    country: str
    skill: float  # in Elo points above the average
    keenness: float


def carcassonne(today: dt.date, random: Random) -> SampleCommunity:
    circuit = _Circuit(today, random)
    for year in range(today.year - _YEARS, today.year + 1):
        circuit.season(year, online=year >= today.year - _ONLINE_YEARS)
    roster = [
        (one.name, one.handle, one.country) for one in sorted(circuit.players, key=lambda one: one.name)
    ]
    placements, matches, games = (
        [row for row in rows if str(row[0]) < today.isoformat()]
        for rows in (circuit.placements, circuit.matches, circuit.games)
    )
    # Two slips of the pen, for the review queue.
    for at in random.sample([at for at, row in enumerate(placements) if row[1] == "BCLC"][-100:], 2):
        placements[at] = (*placements[at][:-1], misspelt(str(placements[at][-1])))
    files = [
        table_file("roster.csv", "name,handle,country", roster),
        table_file("placements.csv", "date,series,event,tier,field,place,player", placements),
        table_file("team-matches.csv", "date,series,event,stage,player,result", matches),
        table_file("bga-standings.csv", "date,player,peak,current,games,last_game", circuit.standings()),
        table_file("games.csv", "date,series,event,player_a,player_b,score_a,score_b,result", games),
    ]
    lists = {"ranking": "carcassonne-be", "elo": "elo"}
    return SampleCommunity("carcassonne", "Carcassonne Belgium (invented sample)", lists, files)


class _Circuit:
    def __init__(self, today: dt.date, random: Random) -> None:
        self._today, self._random = today, random
        namer = Namer(random)
        self.players = []
        for at in range(_PLAYERS):
            name = namer.name(random.choice(["dutch", "dutch", "french"]))
            online = at < _ONLINE_PLAYERS
            self.players.append(
                _Player(
                    f"{name.first} {name.surname}",
                    namer.handle() if online else None,
                    random.choice(["NL", "FR"]) if at % (_PLAYERS // _FOREIGNERS) == 1 else "BE",
                    skill=random.gauss(70 if online else -25, 100),
                    keenness=random.lognormvariate(0.7 if online else 0, 0.8),
                )
            )
        self._online = self.players[:_ONLINE_PLAYERS]
        self.placements: list[Row] = []
        self.matches: list[Row] = []
        self.games: list[Row] = []

    def season(self, year: int, *, online: bool) -> None:
        order = self._swiss("BCLC", dt.date(year, 4, 20), self._turn_up(self.players, 48, 80), live=True)
        champion = next(one for one in order if one.country == "BE")
        field = self._random.randrange(32, 50)
        place = round(self._random.triangular(1, field, 5))
        self.placements.append(
            (dt.date(year, 10, 24), "WCC", f"WCC {year}", None, field, place, champion.name)
        )
        if online:
            self._swiss("BCOC", dt.date(year, 2, 2), self._turn_up(self._online, 24, 36), live=False)
            self._league(f"BCL {year} Spring", dt.date(year, 5, 25))
            self._league(f"BCL {year} Autumn", dt.date(year, 11, 23))
            self._cup("WTCOC", dt.date(year, 4, 27))
            self._cup("ETCOC", dt.date(year, 9, 14))
            for month in 1, 7:
                self._duel("Friendly", dt.date(year, month, 18), None, self._random.choice(_NATIONS.split()))

    def standings(self) -> list[Row]:
        rows: list[Row] = []
        for one in self._online:
            current = max(100, round(380 + one.skill + self._random.gauss(0, 30)))
            peak = current + round(self._random.expovariate(1 / 70))
            idle = dt.timedelta(1 + round(self._random.expovariate(one.keenness / 120)))
            games = 5 + round(self._random.expovariate(1 / 400) * one.keenness)
            rows.append((self._today - dt.timedelta(1), one.handle, peak, current, games, self._today - idle))
        return rows

    def _turn_up(self, players: list[_Player], least: int, most: int) -> list[_Player]:
        keenest = sorted(players, key=lambda one: self._random.expovariate(one.keenness))
        return keenest[: self._random.randrange(least, most, 2)]

    def _wins(self, skill: float, against: float) -> bool:
        return self._random.random() < 1 / (1 + 10 ** ((against - skill) / 400))

    def _game(self, day: dt.date, series: str, event: str, one: _Player, other: _Player) -> _Player:
        """Live games go by name and show points; online matches go by handle and show games won."""
        won = self._wins(one.skill, other.skill)
        if series == "match":
            names, scores = (one.handle, other.handle), [2, self._random.randrange(2)]
        else:
            low = self._random.randrange(60, 115)
            names, scores = (one.name, other.name), [low + self._random.randrange(1, 35), low]
        self.games.append((day, series, event, *names, *scores[:: 1 if won else -1], "A" if won else "B"))
        return one if won else other

    def _swiss(self, series: str, day: dt.date, entrants: list[_Player], *, live: bool) -> list[_Player]:
        """Four rounds, then a knock-out among the best eight. Gives the final order."""
        event = f"{series} {day.year}"
        wins = dict.fromkeys(entrants, 0)
        order = entrants
        for _ in range(4):
            for pair in zip(order[::2], order[1::2], strict=True):
                wins[self._game(day, "swiss" if live else "match", event, *pair)] += 1
            order = sorted(entrants, key=lambda one: (-wins[one], self._random.random()))
        for left in 8, 4, 2:
            pairs = [(order[at], order[left - 1 - at]) for at in range(left // 2)]
            stage = "play-off" if live else "match"
            through = [self._game(day, stage, f"{event}, last {left}", *pair) for pair in pairs]
            order = through + [one for one in order if one not in through]
        for place, one in enumerate(order, start=1):
            self.placements.append(
                (day, series, event, None, len(order), place, one.name if live else one.handle)
            )
        return order

    def _league(self, season: str, day: dt.date) -> None:
        size = _TIER_SIZE * len(_TIERS)
        entrants = self._in_form(self._turn_up(self._online, size, size + 1))
        for at, tier in enumerate(_TIERS):
            wins = dict.fromkeys(entrants[at * _TIER_SIZE : (at + 1) * _TIER_SIZE], 0)
            for pair in combinations(wins, 2):
                wins[self._game(day, "match", f"{season} {tier}", *pair)] += 1
            for one, own in sorted(wins.items(), key=lambda item: -item[1]):
                place = 1 + sum(others > own for others in wins.values())
                self.placements.append((day, "BCL", f"{season} {tier}", tier, _TIER_SIZE, place, one.handle))

    def _cup(self, series: str, day: dt.date) -> None:
        stages = ["group"] * 4 + ["knockout"] * 3
        for week, nation in enumerate(self._random.sample(_NATIONS.split(), len(stages))):
            won = self._duel(series, day + dt.timedelta(weeks=week), stages[week], nation)
            if stages[week] == "knockout" and not won:
                return

    def _duel(self, series: str, day: dt.date, stage: str | None, nation: str) -> bool:
        team = self._in_form([one for one in self._online if one.country == "BE"])[:_TEAM_SIZE]
        results = [self._wins(one.skill, 200) for one in team]
        for one, won in zip(team, results, strict=True):
            event = f"{series} {day.year} against {nation}"
            self.matches.append((day, series, event, stage, one.handle, "W" if won else "L"))
        return sum(results) > _TEAM_SIZE / 2

    def _in_form(self, players: list[_Player]) -> list[_Player]:
        return sorted(players, key=lambda one: self._random.gauss(-one.skill, 50))
