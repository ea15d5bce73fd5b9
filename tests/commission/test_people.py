import csv

import httpx

from rankfold.names import name_key
from tests.commission.office import ROSTER, SPRING, WHY, Office, games, messages

MISSPELT = games("2025-05-03,Baetens Cleo,Aerts Brma,W,1d,3k,May Cup")
RIGHT = MISSPELT.replace("Brma", "Bram")


def suggested(office):
    return [{player["name"] for player in case["players"]} for case in office.do("review")["duplicates"]]


def test_a_typing_error_is_suggested_merged_and_parted_again(open_office):
    open_office.submit(SPRING)
    open_office.submit(MISSPELT)
    assert suggested(open_office) == [{"Aerts Bram", "Aerts Brma"}]
    apart = open_office.on_list("show")["players"]
    entry = open_office.do("merge", "Aerts Bram", "Aerts Brma", *WHY)["position"]
    assert (open_office.ratings(), suggested(open_office)) == (open_office.offline(SPRING, RIGHT), [])
    open_office.do("undo", entry, *WHY)
    assert open_office.on_list("show")["players"] == apart


def test_different_people_are_not_suggested_again(open_office):
    open_office.submit(SPRING)
    open_office.submit(MISSPELT)
    open_office.do("apart", "Aerts Bram", "Aerts Brma")
    open_office.submit(MISSPELT.replace("05-03", "06-07"))
    assert suggested(open_office) == []


def test_one_entry_moves_to_another_player(open_office):
    open_office.submit(SPRING)
    open_office.submit(RIGHT)
    open_office.do("assign", "May Cup", "Aerts Bram", "Claes Dirk", *WHY)
    assert open_office.ratings() == open_office.offline(SPRING, RIGHT.replace("Aerts Bram", "Claes Dirk"))


def test_an_alias_a_changed_pin_and_an_old_name_all_lead_to_the_player(office):
    office.do("alias", "Aerts Bram", "Aerts Abraham")
    office.do("alias", "91000001", "--pin", "91000099")
    office.do("alias", "Aerts Bram", "--handle", "bramble")
    office.do("rename", "bramble", "Maes Bram", *WHY)
    office.submit(games("2025-05-03,Claes Dirk,AERTS ABRAHAM,W", "2025-05-04,Claes Dirk,Aerts Bram,W"))
    office.submit("date,black,white,white_pin,result\n2025-05-05,Claes Dirk,Arts B,91000099,W")
    rows = {row["name"]: (row["games"], row["pin"]) for row in office.on_list("show")["players"]}
    assert (len(rows), rows["Maes Bram"]) == (4, (3, "91000099"))


def test_a_name_that_fits_two_players_waits_without_blocking_the_others(office):
    namesake = "name,rank,club,pin\nAerts Bram,15k,Gent,91000008"
    office.submit(namesake)
    receipt = office.submit(SPRING)
    assert (receipt["state"], "Aerts Bram fits two players" in messages(receipt)) == ("waiting", True)
    played = [(row["name"], row["games"]) for row in office.on_list("show")["players"]]
    assert [count for name, count in played if name == "Aerts Bram"] == [0, 0]
    assert all(count >= 2 for name, count in played if name != "Aerts Bram")
    (case,) = office.do("review")["names"]
    assert [player["pin"] for player in case["candidates"]] == ["91000001", "91000008"]
    office.do("assign", case["event"]["ref"], case["entry"], "91000001", *WHY)
    assert office.do("receipt", receipt["submission"], "--wait")["state"] == "published"
    assert office.ratings() == office.offline(ROSTER, SPRING) | {"Aerts Bram": 600}
    assert office.on_list("player", "91000001")["history"]["rating"] > 1800


def test_a_name_waits_again_when_the_merge_that_cleared_it_is_undone(office):
    office.submit("name,rank,pin\nAerts Bram,15k,91000008")
    office.submit(SPRING)
    before = office.on_list("show")["players"], office.do("review")["names"]
    entry = office.do("merge", "91000001", "91000008", *WHY)["position"]
    assert office.do("review")["names"] == []
    office.do("undo", entry, *WHY)
    assert (office.on_list("show")["players"], office.do("review")["names"]) == before


def test_the_carcassonne_rosters_near_duplicates_are_all_suggested(instance, tmp_path, shared_data):
    office, folder = Office(instance, tmp_path, "carcassonne-be"), shared_data / "carcassonne"
    office.submit((folder / "roster.csv").read_bytes())
    with (folder / "near-duplicates.csv").open() as file:
        pairs = [set(row[:2]) for row in list(csv.reader(file))[1:]]
    found = suggested(office)
    assert len(pairs) == 8
    assert [pair for pair in pairs if pair not in found] == []
    assert len(found) <= 25


def everything_said(office, player, submissions, snapshots):
    """By the site, both APIs and the command line."""
    instance, name = office.instance, office.name
    events = [event["ref"] for event in office.do("events")]
    files = ["latest", *(f"snapshots/{snapshot}" for snapshot in snapshots)]
    public = [f"{file}.{suffix}" for file in files for suffix in ("json", "csv", "egf.txt")]
    public += ["players.json", "events.json", "difference.json", "as-of/2025-04-30.json"]
    public += [f"players/{found}.json" for found in range(1, 5)] + [f"events/{ref}.json" for ref in events]
    yield from (office.public(path).raise_for_status().text for path in public)
    for page in ("", f"/players/{player}", *(f"/events/{ref}" for ref in events)):
        yield httpx.get(f"{instance.site_url}/{office.list}{page}").raise_for_status().text
    for args in (["log"], ["review"], ["submissions"], ["member list"], ["events"]):
        yield str(office.do(*args))
    yield from (str(office.do("events", ref)) for ref in events)
    yield from (str(office.do("receipt", submission)) for submission in submissions)
    yield from (str(office.on_list("player", found)) for found in range(1, 5))
    headers = {"Authorization": f"Bearer {instance.operator_token}"}
    for view in ("facts", "known"):
        yield (
            httpx.get(f"{instance.ingest_url}/api/v1/{name}/{view}", headers=headers).raise_for_status().text
        )


def test_an_anonymised_name_is_gone_everywhere_and_does_not_come_back(office):
    receipt = office.submit(SPRING, "--reason", "sent by Cleo Baetens", name="baetens-cleo.txt")
    office.do("alias", "Baetens Cleo", "Baetens Cleopatra")
    before = office.on_list("show")["players"]
    office.do("anonymise", "Baetens Cleo", "--reason", "Cleo Baetens asked for it")
    after = office.on_list("show")["players"]
    assert [(row["id"], row["rating"]) for row in after] == [(row["id"], row["rating"]) for row in before]

    again = games("2025-06-07,Claes Dirk,BAETENS Cleo,W,,,June")
    later = office.submit(again)
    assert sorted(office.ratings().values()) == sorted(office.offline(ROSTER, SPRING, again).values())
    submissions = [row["submission"] for row in office.do("submissions")]
    snapshots = [found["snapshots"]["official"] for found in (receipt, later)]
    for text in (str(later), *everything_said(office, before[0]["id"], submissions, snapshots)):
        assert not any(word in name_key(text) for word in ("baetens", "cleo", "91000002")), text
    assert office.public("players.json?q=baetens").json()["paging"]["total"] == 0
    assert "not on the published list" in office.refusal("handicap", office.list, "Baetens Cleo", "3k")
