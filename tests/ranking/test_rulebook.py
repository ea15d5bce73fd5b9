import re
from pathlib import Path

import pytest

from rankfold.problems import Refused
from rankfold.rulebooks import load_rulebook, parse_rulebook, to_toml
from tests.ranking.circuit import folded, matches, placed, standings, totals

DOCS = Path(__file__).parents[2] / "docs" / "points.md"


def test_stored_values_and_toml_give_the_rulebook_back(tmp_path):
    rules = load_rulebook("carcassonne-be")
    (tmp_path / "copy.toml").write_text(to_toml(rules))
    assert parse_rulebook(rules.values()) == load_rulebook(str(tmp_path / "copy.toml")) == rules


@pytest.mark.parametrize(
    ("override", "points"),
    [
        ("decay.rate=0.8", 24),
        ("sources.bcl.tiers.Gold=0.7", 29.75),
        ("sources.bcl.tiers.gold=0.7", 29.75),
        ("sources.bcl.weight=1", 51),
        ("tables.championship.places.1=200", 51),
    ],
)
def test_any_number_is_set_by_its_dotted_name(override, points):
    event = placed("BCL", "2025-11-16", {1: 1}, tier="Gold")
    assert totals(event, overrides=[override]) == pytest.approx({1: points})


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("decay.rate=1.5", "decay.rate = 1.5"),
        ("sources.bcl.wieght=1", "no field sources.bcl.wieght. Did you mean weight?"),
        ("sources.blc.weight=1", "sources.blc: should be a source of this rulebook"),
        ("sources.bcl.table=champion", "sources.bcl.table: there is no table 'champion'"),
        ("sources.bcoc.series=['BCLC']", "BCLC is in sources.bclc and sources.bcoc"),
        ("sources.nations.knockout.ETOC=5", "knockout.ETOC is not in series"),
        ("tables.championship.places.0=5", "tables.championship.places.0"),
    ],
)
def test_a_senseless_field_is_named(override, words):
    with pytest.raises(Refused, match=re.escape(words)):
        load_rulebook("carcassonne-be", [override])


def test_the_description_follows_the_values():
    rules = load_rulebook("carcassonne-be", ["decay.rate=0.8", "sources.nations.knockout.WTCOC=7"])
    text = " ".join(paragraph for _, paragraphs in rules.describe() for paragraph in paragraphs)
    for words in ("max(0.1, 0.8 ^ age)", "7 in WTCOC", "9–16: 8", "0.6 in Gold", "at least 20 rated games"):
        assert words in text


def test_the_documented_circuit_needs_no_code(tmp_path):
    rules = tmp_path / "tour.toml"
    rules.write_text(re.search(r"```toml\n(.*?)```", DOCS.read_text(), re.DOTALL)[1])
    pushed = standings("2026-01-01", {4: (700, 600, 50, "2026-01-01")})
    events = (
        placed("Grand Prix", "2026-03-01", {1: 1, 2: 4, 3: 9}, tier="Major", countries={1: "JP"}),
        placed("Grand Prix", "2025-03-01", {2: 2}, tier="Open"),
        matches("Interclub", "2026-04-01", (3, True)),
    )
    assert totals(*events, pushed, rules=str(rules)) == {1: 50, 2: 20 + 9, 3: 4 + 3}
    assert "add a source of kind bga" in folded(pushed, rules=str(rules)).notices([pushed.ref])[0].message
