import pytest

from rankfold.names import name_key
from rankfold.ranks import grade, parse_rank, rank_rating


@pytest.mark.parametrize(
    "spellings",
    [
        ("Van Der Steen", "Vandersteen", "VAN_DER_STEEN", "van-der-steen"),
        ("Dupré Hélène", "DUPRE, Helene", "Dupre\u0301 He\u0301le\u0300ne"),
        ("D'Hondt", "D’Hondt", "Dʼhondt", "Dhondt"),
        ("Łukasz", "Lukasz"),
        ("Søren", "Soren"),
        ("Weiß", "WEISS", "WEIẞ"),
        ("Đorđević", "Dordevic"),
        ("Yıldız İlker", "YILDIZ ILKER"),
        ("Иванов", "ИВАНОВ"),
    ],
)
def test_spellings_of_one_name_fold_alike(spellings):
    assert len({name_key(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(("one", "other"), [("Иванов", "Ivanov"), ("李", "黎"), ("Peeters An", "An Peeters")])
def test_other_scripts_and_other_orders_stay_distinct(one, other):
    assert name_key(one) != name_key(other)


def test_a_name_without_letters_folds_to_nothing():
    assert name_key("??? ?") == ""


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("1d", 2100),
        ("1K", 2000),
        ("2D", 2200),
        ("5 Kyu", 1600),
        ("20k", 100),
        ("30k", -900),
        ("1p", 2700),
        ("3p", 2760),
    ],
)
def test_ranks_lie_on_the_european_scale(text, rating):
    assert rank_rating(parse_rank(text)) == rating


@pytest.mark.parametrize(("rating", "expected"), [(2049.9, "1k"), (2050, "1d"), (149, "20k"), (-900, "30k")])
def test_a_grade_is_the_nearest_rank(rating, expected):
    assert grade(rating) == expected
