"""Most of these run twice: over HTTP, and over NATS as the scraper's user."""

import pytest

from tests.scrapers.doors import EXAMPLES, ROSTER, Scraper

SPRING = (EXAMPLES / "answers/egd/T250405X.txt").read_text()
ABROAD = (EXAMPLES / "answers/egd/T250614X.txt").read_text()
AERTS_WON = SPRING.replace("2+/w 3+/b", "2-/w 3+/b").replace("1-/b 4+/w", "1+/b 4+/w")
GAME = {"date": "2025-05-06", "black": "Claes Dirk", "white": "Aerts Bram", "result": "B", "handicap": 4}


def played(scraper):
    return {name: row["games"] for name, row in scraper.listed().items() if row["games"]}


def test_a_batch_is_published_and_a_repeat_changes_nothing(scraper):
    status, receipt = scraper.send({"games": [GAME]})
    assert (status, receipt["state"], receipt["by"], receipt["games"]) == (201, "published", "robot", 1)
    listing = scraper.instance.json("show", f"{scraper.community}/official")
    assert receipt["snapshots"] == {"official": listing["snapshot"]}
    assert scraper.send({"games": [GAME]}) == (200, receipt | {"status": "unchanged"})
    assert played(scraper) == {"Claes Dirk": 1, "Aerts Bram": 1}


def test_both_doors_give_the_same_receipts_and_the_same_refusals(instance):
    placement = {"date": "2025-05-03", "series": "BCLC", "event": "BCLC 2025", "place": 1, "player": "Anna"}
    match = {"date": "2025-05-04", "series": "WTCOC", "player": "Anna", "result": "W", "stage": "group"}
    standing = {"date": "2025-05-05", "player": "Anna", "peak": 500, "current": 480, "games": 30}
    sent = [
        (
            {
                "placements": [placement],
                "team_matches": [match],
                "standings": [standing | {"last_game": None}],
            },
            {},
        ),
        ({"games": [GAME, GAME | {"white": "CLAES DIRK"}, GAME | {"date": "2025-02-30"}]}, {}),
        ({"games": [GAME]}, {"board": 99}),
        ({"status": 0, "error": "You are not logged in"}, {}),
        (ROSTER, {}),
        ("", {}),
    ]
    answers = []
    for door in ("http", "nats"):
        scraper = Scraper(instance, door, "official=carcassonne-be")
        own = dict.fromkeys(["community", "submission", "position", "at", "snapshots"])
        answers.append([(status, body | own) for status, body in (scraper.send(c, **o) for c, o in sent)])
        assert len(scraper.get("submissions")) == 1
    assert answers[0] == answers[1]
    assert [status for status, _ in answers[0]] == [201, 422, 422, 422, 403, 422]
    assert len(answers[0][1][1]["problems"]) == 2


def test_a_changed_egd_tournament_replaces_the_old_one_which_does_not_return(scraper):
    _, first = scraper.send(SPRING)
    before = scraper.listed()
    status, second = scraper.send(AERTS_WON)
    after = scraper.listed()
    assert (status, second["replaces"]) == (201, first["submission"])
    assert after["Aerts Bram"]["rating"] > before["Aerts Bram"]["rating"]
    assert set(played(scraper).values()) == {3}
    status, again = scraper.send(SPRING)
    assert (status, again["state"], scraper.listed()) == (200, "replaced", after)
    assert scraper.get("submissions/T250405X")["submission"] == second["submission"]


def test_a_tournament_abroad_counts_for_the_members_in_it(scraper):
    scraper.send(ABROAD)
    # Class B. Two wins at 1800, against the stated 1 kyu and 2 kyu.
    con, bonus = (1500 / 200) ** 1.6, 1.250386
    gains = sum(con * (1 - 1 / (1 + (1500 / (3300 - other)) ** 7)) + bonus for other in (2000, 1900))
    assert scraper.listed()["Aerts Bram"]["rating"] == pytest.approx(1800 + 0.75 * gains)
    assert (played(scraper), len(scraper.listed())) == ({"Aerts Bram": 2}, 4)
    known = scraper.get("known")
    assert (known["tournaments"], known["last_played"]["91000001"]) == (["T250614X"], "2025-06-14")


def test_a_receipt_tells_how_far_a_submission_has_come(scraper):
    official = f"{scraper.community}/official"
    scraper.instance.run("publishing", official, "manual")
    _, receipt = scraper.send({"games": [GAME]}, patience=0, key="evening")
    assert receipt["state"] == "accepted"
    assert scraper.get("submissions/evening", patience=60)["state"] == "rated"
    snapshots = scraper.instance.json("publish", official)["snapshots"]
    receipt = scraper.get("submissions/evening", patience=60)
    assert (receipt["state"], receipt["snapshots"]) == ("published", snapshots)

    scraper.enrol("name,pin\nMaes Noor,91000021\nMaes Noor,91000022")
    assert scraper.send({"games": [GAME | {"black": "Maes Noor"}]})[1]["state"] == "waiting"
    scraper.instance.run("withdraw", scraper.community, "evening", "--reason", "a test")
    assert scraper.get("submissions/evening")["state"] == "withdrawn"


def test_a_token_works_in_its_own_community_until_it_is_revoked(scraper):
    own, scraper.token = scraper.token, Scraper(scraper.instance, "http").token
    assert scraper.send(SPRING)[0] == 401
    scraper.token = own
    assert scraper.send(SPRING)[0] == 201
    scraper.instance.run("token", "revoke", scraper.community, "robot")
    assert scraper.send(ABROAD)[0] == 401
