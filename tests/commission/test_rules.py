import pytest

from tests.commission.office import ROSTER, SPRING, WHY, by_name, games
from tests.instances import environment, run_cli

EVENINGS = ("2025-03-04,Claes Dirk,Aerts Bram,B", "2025-09-02,Dupré Élise,Baetens Cleo,B")


def test_rulebooks_are_shown_and_checked_without_servers(tmp_path):
    def run(*args):
        return run_cli(["rules", *args], environment(data=tmp_path / "nothing"), check=False)

    assert "belgian-go" in run("presets").stdout
    assert "divided by 5" in run("show", "arizona").stdout
    mine = tmp_path / "mine.toml"
    mine.write_text(run("show", "belgian-go", "--toml").stdout)
    assert run("check", mine, "--json").stdout == run("check", "belgian-go", "--json").stdout
    for text, named in (("[weigths]\nclub = 1", "weigths"), ("[weights]\nclub = -1", "weights.club")):
        mine.write_text(f'extends = "egf"\n{text}')
        done = run("check", mine)
        assert (done.returncode, named in done.stderr) == (1, True), done.stderr


def test_rules_hold_from_a_date_or_for_all_history(office):
    office.submit(games(*EVENINGS))
    heavier = office.file('extends = "belgian-go"\n[weights]\nclub = 1.0', "heavier.toml")
    old, new = (office.offline(ROSTER, games(*EVENINGS), rules=rules) for rules in ("belgian-go", heavier))
    office.on_list("rules adopt", heavier, "--from", "2025-07-01", *WHY)
    assert office.ratings() == old | {name: new[name] for name in ("Dupré Élise", "Baetens Cleo")}
    assert office.on_list("rules show", "--as-of", "2025-06-30")["weights"]["club"] == 0.5
    assert office.on_list("rules show")["weights"]["club"] == 1
    office.on_list("rules adopt", "belgian-go", "--set", "weights.club=1", *WHY)
    assert office.ratings() == new != old


def test_a_list_is_added_over_all_results_and_dropped(office):
    office.submit(SPRING)
    ladder = f"{office.name}/ladder"
    office.instance.run("list", "add", ladder, "--rules", "arizona")
    # From 35 at 9 kyu and 5 a rank, a point for each win and one off for each loss.
    expected = {"Baetens Cleo": 80 + 3, "Aerts Bram": 65 + 1, "Dupré Élise": 55 - 1, "Claes Dirk": 45 - 3}
    assert by_name(office.instance.json("show", ladder)) == expected
    assert "which official rating list" in office.refusal("adjust", office.name, "Claes Dirk", "50", *WHY)
    office.instance.run("list", "drop", ladder)
    assert [row["list"] for row in office.do("list show-all")] == ["official"]


def test_a_shadow_list_is_unpublished_until_it_is_adopted(office):
    office.on_list("shadow add", "trial", "--rules", "egf")
    office.submit(SPRING)
    shadow = by_name(office.on_list("shadow show", "trial"))
    assert shadow == office.offline(ROSTER, SPRING, rules="egf")
    assert "trial" in office.refusal("show", f"{office.name}/trial")
    assert "no shadow" in office.refusal("shadow", "drop", office.list, "official")
    office.on_list("rules adopt", "--shadow", "trial", *WHY)
    assert (office.on_list("show")["rules"], office.ratings()) == ("egf", shadow)


@pytest.mark.parametrize("when", ["nightly", "manual"])
def test_a_list_that_is_not_published_on_every_change_waits(office, when):
    office.on_list("publishing", when)
    before = office.on_list("show")
    receipt = office.submit(SPRING)
    assert (receipt["state"], office.on_list("show")) == ("rated", before)
    preview = office.on_list("publish", "--dry-run")["preview"]
    due = {move["name"]: round(move["after"], 7) for move in preview["moves"]["official"]}
    assert (due, office.on_list("show")) == (office.offline(ROSTER, SPRING), before)
    office.on_list("publish", "--previewed", preview["position"])
    assert office.ratings() == due

    office.submit(games(*EVENINGS))
    assert "since that preview" in office.refusal("publish", office.list, "--previewed", preview["position"])
    office.on_list("publishing", "change")
    assert office.ratings() == office.offline(ROSTER, SPRING, games(*EVENINGS))
