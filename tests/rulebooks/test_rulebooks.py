import json
import subprocess
import sys
import tomllib

import pytest

from rankfold.problems import Refused
from rankfold.rulebooks import load_rulebook, parse_rulebook, preset_names, to_toml, with_overrides
from rankfold.rulebooks.egf import EgfRulebook


def text_of(rulebook):
    return " ".join(paragraph for _, paragraphs in rulebook.describe() for paragraph in paragraphs)


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_comes_back_from_json_and_from_toml(name):
    rulebook = load_rulebook(name)
    assert rulebook.name == name
    assert parse_rulebook(json.loads(json.dumps(rulebook.values()))) == rulebook
    assert parse_rulebook(tomllib.loads(to_toml(rulebook))) == rulebook
    assert text_of(rulebook)


def test_a_file_extends_a_file_beside_it_and_keeps_the_rest_of_each_table(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "belgian-go"\n[weights]\nclub = 1\n')
    (tmp_path / "ours.toml").write_text(
        '\ufeffextends = "base.toml"\nboards.13.stone = 4\n', encoding="utf-8"
    )
    ours = load_rulebook(str(tmp_path / "ours.toml"))
    assert (ours.name, ours.weights.club, ours.weights.B) == ("ours", 1, 0.75)
    assert (ours.boards[13].stone, ours.boards[13].weight) == (4, 0.5)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'extends = "ours.toml"', "extends itself"),
        (b'extends = "efg"', "Did you mean egf"),
        (b"extends = 3", "in quotes"),
        (b'extends = "egf"\nfloor = ', "not TOML"),
        (b"\xff\xfe", "not TOML"),
        (b"floor = 3", "neither `extends` nor `model`"),
        (b'model = "glicko"', "Did you mean glicko2"),
        (b'model = "elo"', "start is missing"),
        (b'extends = "egf"\n[wieghts]\nclub = 1', "no field wieghts. Did you mean weights"),
    ],
)
def test_a_faulty_file_is_refused_by_name(tmp_path, content, words):
    (tmp_path / "ours.toml").write_bytes(content)
    with pytest.raises(Refused, match=words) as refusal:
        load_rulebook(str(tmp_path / "ours.toml"))
    assert "ours.toml" in str(refusal.value)


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("weights.clb=1", "no field weights.clb. Did you mean club"),
        ("boards.13.wieght=1", "Did you mean weight"),
        ("weights.club=-1", "weights.club = -1"),
        ("weights.club=true", "weights.club = True"),
        ("con.divisor=0", "con.divisor = 0"),
        ("floor=nan", "floor = nan"),
        ("floor=4000", "floor should be below ceiling"),
        ("beginners.full_at=5k", "weaker rank"),
        ("members.president_up_to=strong", "members.president_up_to = 'strong': should be a Go rank"),
        ("con=1", "should be a table"),
        ("floor", "name=value"),
    ],
)
def test_a_misspelt_or_senseless_field_is_named(override, words):
    with pytest.raises(Refused, match=words):
        load_rulebook("belgian-go", [override])


def test_values_from_elsewhere_can_extend_a_preset_but_never_a_file(tmp_path):
    assert parse_rulebook({"extends": "egf", "floor": 100}).floor == 100
    (tmp_path / "ours.toml").write_text('extends = "egf"')
    with pytest.raises(Refused, match="no preset"):
        parse_rulebook({"extends": str(tmp_path / "ours.toml")})


def test_an_override_takes_numbers_words_and_places_in_a_list():
    changed = with_overrides(
        load_rulebook("egf-1998"), ["weights.club = .5", "weights.no_class=B", "con.values.0=120"]
    )
    assert (changed.weights.club, changed.weights.no_class, changed.con.values[:2]) == (0.5, "B", (120, 110))


def test_the_hash_follows_the_values_and_not_the_labels():
    egf = load_rulebook("egf")
    assert load_rulebook("egf", ["name=ours", "title=Ours", "note=Hello", "floor=-900.0"]).hash == egf.hash
    assert load_rulebook("egf", ["floor=-899"]).hash != egf.hash


def test_a_field_added_later_leaves_the_hash_as_it_was():
    class Later(EgfRulebook):
        novelty: float = 0

    egf = load_rulebook("egf")
    assert Later.model_validate(egf.values()).hash == egf.hash


@pytest.mark.parametrize(
    ("rules", "one", "other", "stones"),
    [
        ("arizona", 35, 63, 5),
        ("arizona", 93, 20, 9),
        ("belgian-go", 1500, 1799, 2),
        ("belgian-go", 2100.1, 1900.1, 2),
        ("belgian-go", 100, 2500, 9),
        ("elo", 1500, 1900, None),
    ],
)
def test_handicaps_round_down_and_stop_at_nine(rules, one, other, stones):
    assert load_rulebook(rules).handicap(one, other) == stones


@pytest.mark.parametrize(
    ("rules", "rank", "rating"),
    [
        ("egf", "1d", 2100),
        ("egf", "30k", -900),
        ("egf", "2p", 2730),
        ("arizona", "9k", 35),
        ("arizona", "1d", 80),
    ],
)
def test_a_rank_has_its_place_on_each_scale(rules, rank, rating):
    assert load_rulebook(rules).rating_of_rank(rank) == rating


def test_a_belgian_president_may_set_up_to_5_kyu():
    assert (load_rulebook("belgian-go").president_limit, load_rulebook("egf").president_limit) == (1600, None)


def test_the_description_follows_the_values_and_disowns_the_federations_name():
    assert "not the federation's" in text_of(load_rulebook("belgian-go"))
    assert "Club games weigh 0.8 " in text_of(load_rulebook("belgian-go", ["weights.club=0.8"]))


def test_rulebooks_load_without_numpy():
    script = "from rankfold.rulebooks import *; import sys\n"
    script += "[*map(load_rulebook, preset_names())]; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
