"""An invented Go club that keeps a ladder: four years of weekly evenings."""

import datetime as dt
from random import Random

from rankfold.rulebooks import load_rulebook
from rankfold_cli.samples.community import SampleCommunity, last_weekday, table_file, text_file
from rankfold_cli.samples.go_players import Game, invent_player, play, turn_up
from rankfold_cli.samples.names import Namer

_WEEKS = 208
_MEMBERS = 110
_TYPED_EVENINGS = 2
_WEDNESDAY = 2


def club_ladder(today: dt.date, random: Random) -> SampleCommunity:
    rules = load_rulebook("arizona")
    days = [last_weekday(_WEDNESDAY, today) - dt.timedelta(weeks=ago) for ago in reversed(range(_WEEKS))]
    namer = Namer(random)
    members = [
        invent_player(random, namer.name(tongue), "US", "Mesa", None, days[0], today)
        for tongue in random.choices(["english", "spanish", "german"], [7, 2, 1], k=_MEMBERS)
    ]
    numbers = {one: max(5, round(rules.rating_of_rank(one.rank(one.since)) or 0)) for one in members}
    roster = [(one, numbers[one], one.club, one.since, one.until) for one in sorted(members, key=str)]

    evenings: dict[dt.date, list[Game]] = {day: [] for day in days}
    for day, games in evenings.items():
        present = turn_up(random, members, day, random.randrange(10, 22))
        for _ in range(2):
            present.sort(key=lambda one: numbers[one] + random.gauss(0, 12))
            for pair in zip(present[::2], present[1::2], strict=True):
                black, white = sorted(pair, key=numbers.__getitem__)
                games.append(
                    play(random, black, white, rules.handicap(numbers[black], numbers[white]) or 0, day)
                )
                winner, loser = (black, white) if games[-1].black_won else (white, black)
                numbers[winner] += 1
                numbers[loser] -= 1

    book = (
        (day, game.black, game.white, game.stones, game.result)
        for day in days[:-_TYPED_EVENINGS]
        for game in evenings[day]
    )
    files = [
        table_file("members.csv", "name,rating,club,since,until", roster),
        table_file("game-book.csv", "date,black,white,handicap,result", book),
    ]
    for day in days[-_TYPED_EVENINGS:]:
        lines = (f"{game.black},{game.white},{game.stones},{game.result}" for game in evenings[day])
        files.append(text_file(f"evening-{day}.txt", lines, day))
    return SampleCommunity("club-ladder", "Mesa Go Club (invented sample)", {"ladder": "arizona"}, files)
