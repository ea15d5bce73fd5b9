import csv
from collections import Counter

import pytest

from rankfold.names import name_key
from tests.readers.reading import accepted


def read_real(shared_data, name):
    return accepted((shared_data / "files" / name).read_bytes(), name)


def test_every_real_file_has_the_counts_of_a_separate_reader(shared_data):
    with (shared_data / "files" / "expected.csv").open() as file:
        expected = list(csv.DictReader(file))
    summaries = [read_real(shared_data, row["file"]).summary() for row in expected]
    assert len(expected) == 61
    assert [{key: str(summary[key]) for key in expected[0]} for summary in summaries] == expected


def macmahon(name):
    return [
        f"macmahon/{name}.{kind}"
        for kind in ("tur", "xml", "egd.txt", "wall-fixed.txt", "wall-semicolon.txt")
    ]


@pytest.mark.parametrize(
    "files",
    [
        ["opengotha/balma2019.xml", *macmahon("balma2019")],
        ["opengotha/tournoidelyon2020.xml", *macmahon("lyon2020")],
        ["opengotha/congreso2020.xml", *macmahon("congreso2020")],
        ["opengotha/denboschfeb2020-round4.xml", *macmahon("denbosch2020")],
        ["opengotha/bosp2024.xml", "pairgoth/bosp2024.tour"],
        ["opengotha/essai-juvisy.xml", "egf/tournoi-de-juvisy.h9", "ffg/tournoi-de-juvisy.tou"],
        ["ffg/veterans.tou", "egf/veterans.h9"],
    ],
    ids=lambda files: files[0],
)
def test_formats_agree_game_by_game_apart_from_what_they_lose(shared_data, files):
    def told(name, *, colours, forfeits):
        (event,) = read_real(shared_data, name).events
        names = [name_key(entrant.name)[:28] for entrant in event.entrants]  # a wall list cuts long ones
        return Counter(
            (
                game.round,
                frozenset([(names[game.first], game.score), (names[game.second], 1 - game.score)]),
                game.handicap,
                names[game.first] if colours or game.handicap else None,
                game.forfeit and forfeits,
            )
            for game in event.games
        )

    for name in files[1:]:
        kept = {"colours": not name.endswith(("fixed.txt", "veterans.h9")), "forfeits": "egd" not in name}
        assert told(name, **kept) == told(files[0], **kept), name


def test_the_real_tables_read_without_a_problem(shared_data):
    for name, games in [("ukraine-2014-2017", 4986), ("championships-1996-2026", 11088)]:
        found = accepted((shared_data / "go-history" / f"{name}.csv").read_bytes(), strict=True)
        assert found.summary()["games"] == games
    placements = accepted((shared_data / "carcassonne" / "placements.csv").read_bytes(), strict=True)
    assert sum(len(event.placements) for event in placements.events) == 1188
