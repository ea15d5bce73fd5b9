"""Shapes that archives, pairing programs and typists give to a wall list. All players are invented."""

import datetime as dt
import re

import pytest

from tests.readers import builders
from tests.readers.reading import CLUB_GAMES, WALL_GAMES, WALL_LIST, errors, event, games, warnings

EGF_TAGS = "; EV[Cup]\n; DT[2026-03-14,2026-03-15]\n; HA[h1]\n"
EGF_ROWS = "1 Aerts Noor 2d BE Leuv 1 -4 2+ |90000001\n2 Maes Jo 3k BE Gent 0 -15 1- |90000002\n"
EGF_GAMES = [(1, "Maes Jo", "Aerts Noor", 0, 3)]
FFG_SETTINGS = ";name=Cup\n;date=14/03/2026\n"


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        *(
            (r"^([0-9]) ", place)
            for place in (r"\1° ", r"\1er ", r"\1ème ", r"\1ste ", r"\1de ", r"\1 - ", r"\1- ", r"-\1 ")
        ),
        (r"^(?=.)", "• "),
        (r"^(?=.)", "* "),
        (r"^(.+)$", r'"\1"'),
        ("Aerts Noor", "**Aerts Noor**"),
        (r"([0-9][DK]) (\w+)", r"\2 \1"),
        (r" (BEL?|FR|NL) ", r" (\1) "),
        (r"/([bw]2)", r" /\1"),
        (r"/([bw]2)", r" \1"),
        (r"/([bw]2)", r" (\1)"),
        (r"([0-9][-+=]\S*) ", r"\1, "),
    ],
)
def test_the_way_of_typing_leaves_nothing_in_the_names(pattern, replacement):
    found = event(re.sub(pattern, replacement, WALL_LIST, flags=re.MULTILINE), strict=True)
    assert games(found) == WALL_GAMES
    assert found.entrants.column("country") == ["BE", "BEL", "FR", "NL"]


def test_a_short_name_in_capitals_is_no_country():
    assert games(event("1 DE SMET JO 2D 1 2+\n2 VAN DAM AN 3K 0 1-\n"))[0][1:3] == (
        "VAN DAM AN",
        "DE SMET JO",
    )


def test_a_remark_in_the_ffg_manner_leaves_an_egf_table_its_date_and_handicaps():
    found = event(EGF_TAGS + EGF_ROWS + ";komi=6.5\n", strict=True)
    assert (found.name, found.date, games(found)) == ("Cup", dt.date(2026, 3, 14), EGF_GAMES)


@pytest.mark.parametrize(
    "days", ["2026-03-14 - 2026-03-15", "14/03/2026 - 15/03/2026", "2026-03-14;2026-03-15"]
)
def test_the_first_and_last_day_need_no_comma(days):
    assert event(f"; DT[{days}]\n{EGF_ROWS}", strict=True).date == dt.date(2026, 3, 14)


def test_a_remark_after_the_pin_does_not_hide_it():
    found = event(EGF_TAGS + EGF_ROWS.replace("|90000001", "|90000001 champion"), strict=True)
    assert (found.entrants.column("pin"), games(found)) == (["90000001", "90000002"], EGF_GAMES)


def test_standings_without_rounds_are_a_tournament_without_games():
    standings = EGF_TAGS + "1 Aerts Noor 2d BE Leuv 3.5 8.75 0\n2 Maes Jo 3k BE Gent 2 4 0\n"
    assert event(standings).entrants.column("name") == ["Aerts Noor", "Maes Jo"]
    assert warnings(standings) == [(None, "the tournament has no games with a result")]


def test_a_zero_among_half_points_shows_a_column_of_scores():
    rows = "1 Aerts Noor 2d BE Leuv 3= 2+\n2 Maes Jo 2d BE Gent 0 1-\n3 Li Wei 2d BE Gent 1= 0+\n"
    assert games(event(EGF_TAGS + rows)) == [(1, "Maes Jo", "Aerts Noor", 0, 0)]


def test_a_zero_for_an_absence_leaves_a_round_of_jigos_alone():
    rows = "1 Aerts Noor 2d BE Leuv 2+ 3=\n2 Maes Jo 2d BE Gent 1- 0\n3 Li Wei 2d BE Gent 0 1=\n"
    assert games(event(EGF_TAGS + rows))[1] == (2, "Li Wei", "Aerts Noor", 0.5, 0)


def test_a_missing_country_does_not_cost_a_round_of_jigos():
    found = event("1 Aerts Noor 1K BE 11½ 3+ 3= 1½\n2 Maes Jo 17K 1 0+ 0+ 0\n3 Li Wei 14K NL ½ 1- 1=\n")
    assert games(found) == [(1, "Li Wei", "Aerts Noor", 0, 0), (2, "Li Wei", "Aerts Noor", 0.5, 0)]


def test_rows_with_and_without_a_licence_share_their_rounds():
    rows = """\
   1 Aerts Noor                2D 0900438 Leuv    3+w0
   2 Maes Jo                   5K         Gent    4+w0
   3 Crémer Zoé                1D 04A0009 Leuv    1-b0
   4 Li Wei                    6K          13D    2-b0
   5 Vandenbulcke-Sokolov Hann12K 0900439 Gent    0+
"""
    found = event(FFG_SETTINGS + rows, strict=True)
    assert games(found) == [(1, "Crémer Zoé", "Aerts Noor", 0, 0), (1, "Li Wei", "Maes Jo", 0, 0)]
    assert [(e.name, e.rank, e.club) for e in found.entrants][3:] == [
        ("Li Wei", "6k", "13D"),
        ("Vandenbulcke-Sokolov Hann", "12k", "Gent"),
    ]


def test_pairgoths_spelling_of_a_double_loss_is_no_game():
    found = event(builders.OPENGOTHA.replace("RESULT_EQUAL", "RESULT_BOTHLOOSE"), strict=True)
    assert games(found) == [(2, "Crémer Zoé", "Aerts Noor", 1, 0)]


@pytest.mark.parametrize(
    ("pattern", "replacement"), [(r",([0-9]),", r",H\1,"), (r"(?<=.)$", ";"), (r"^(.+)$", r'"\1"')]
)
def test_club_games_keep_their_meaning(pattern, replacement):
    typed = re.sub(pattern, replacement, CLUB_GAMES, flags=re.MULTILINE)
    assert [game[1:] for game in games(event(typed, strict=True))] == [
        ("Crémer Zoé", "Aerts Noor", 1, 2),
        ("D'Haene Kai-Uwe", "Aerts Noor", 0, 3),
        ("Crémer Zoé", "Aerts Noor", 1, 2),
    ]


def test_half_a_name_in_quotes_is_no_player():
    assert [line for line, _ in errors('"Crémer\nZoé",Aerts Noor,2,B\n')] == [2]
