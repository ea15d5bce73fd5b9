"""Board Game Arena's pages, which overlap and arrive in any order."""

import random

import pytest

from tests.scrapers.arena import ANNA, BERT, CATO, HANDLES, Table, page
from tests.scrapers.doors import Scraper

TABLES = [Table(n, *[(ANNA, BERT), (BERT, CATO), (CATO, ANNA), (ANNA, BERT)][n % 4]) for n in range(32)]
ELOS = {
    ANNA: {n: 600 - 5 * abs(n - 20) for n in range(32)},  # peak 600, at last 545
    BERT: {n: 300 + n for n in range(32)},
}
LISTS = ("official=carcassonne-be", "duels=elo")


def pages():
    for owner, elos in ELOS.items():
        own = [table for table in TABLES if owner in table]
        yield from ((owner, page(own[first : first + 11], elos)) for first in range(0, len(own), 8))


def elo_by_hand():
    """K is 8 for a game on Board Game Arena."""
    ratings = dict.fromkeys(HANDLES, 1500.0)
    for _, winner, loser in TABLES:
        gain = 8 * (1 - 1 / (1 + 10 ** ((ratings[loser] - ratings[winner]) / 400)))
        ratings[winner] += gain
        ratings[loser] -= gain
    return ratings


def bga_lines(scraper, name, day):
    found = scraper.instance.json("player", f"{scraper.community}/official", name, "--as-of", day)
    return [line for line in found["breakdown"]["lines"] if line["source"] == "bga"]


@pytest.mark.parametrize(("door", "seed"), [("http", 1), ("nats", 2)])
def test_each_table_counts_once_in_any_order_of_pages_and_histories(instance, door, seed):
    scraper = Scraper(instance, door, *LISTS)
    scraper.enrol("name,handle,country\nAerts Anna,InventedAnna,BE\nBaetens Bert,InventedBert,BE")
    sent = list(pages()) * 2
    random.Random(seed).shuffle(sent)
    statuses = [scraper.send(content, player=owner, patience=0)[0] for owner, content in sent]
    assert sorted(statuses) == [200] * 6 + [201] * 6
    assert scraper.get("progress", patience=60)["final"]

    duels, expected = scraper.listed("duels"), elo_by_hand()
    assert [(duels[name]["games"], duels[name]["rating"]) for name in ("Aerts Anna", "Baetens Bert")] == [
        (24, pytest.approx(expected[ANNA])),
        (24, pytest.approx(expected[BERT])),
    ]
    peak, current = bga_lines(scraper, "Aerts Anna", "2025-06-16")
    assert ("600" in peak["detail"], "545" in current["detail"]) == (True, True)
    assert (peak["points"], current["points"]) == (60, 60)
    latest = scraper.get("known")["latest_games"]
    assert latest[ANNA] == {"handle": "InventedAnna", "table_id": "9900000131", "time": TABLES[31].end}
    assert CATO not in latest


def test_a_renamed_handle_stays_one_player(instance):
    scraper = Scraper(instance, "http", *LISTS)
    own = [table for table in TABLES if ANNA in table]
    scraper.send(page(own[12:], ELOS[ANNA], HANDLES | {ANNA: "AnnaRenamed"}), player=ANNA)
    scraper.send(page(own[:14], ELOS[ANNA]), player=ANNA)
    assert {name: row["games"] for name, row in scraper.listed("duels").items()} == {"AnnaRenamed": 24}


def test_a_page_past_the_end_of_a_history_is_refused_in_plain_words(instance):
    status, problem = Scraper(instance, "http", *LISTS).send(page([], {}), player=ANNA)
    assert (status, "holds no results" in problem["detail"]) == (422, True)
