import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddhand.names import LONGEST_NAME, one_line, safe_name, same_name

WITH_JOINERS = [
    "👩\u200d👩\u200d👧",
    "👩🏽\u200d🚀 Ann",
    "❤\ufe0f\u200d🔥",
    "1\ufe0f\u20e3",
    "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "علی\u200cرضا",
    "ශ්\u200dරී",
]


@pytest.mark.parametrize("name", [*WITH_JOINERS, "Ира", "José", "李雷", "O'Neil"])
def test_real_names_are_kept_whole(name):
    assert safe_name(name) == name


@pytest.mark.parametrize(
    "blank", ["\u3164", "\u2800", "\uffa0 \u115f\u1160", "\u200d", "\u0301", "\ufe0f", "\U000e0041", "\xa0\t"]
)
def test_a_name_that_shows_nothing_is_empty(blank):
    assert safe_name(blank) == ""


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        *(("Ann", twin) for twin in ["An\u200dn", "Ann\u3164", "A\xadnn", "ANN", "Ａnn", "𝐀nn", "\u0410nn"]),
        ("Аня", "аня"),
        ("Ivo", "\u0406vo"),
        ("José", "Jose\u0301"),
        ("❤", "❤\ufe0f"),
    ],
)
def test_names_that_look_alike_are_the_same(name, twin):
    assert same_name(name, safe_name(twin))


@pytest.mark.parametrize(("one", "other"), [("Ann", "Anna"), ("Ann", "Анн"), ("Rene", "René"), ("🐱", "🐶")])
def test_names_that_can_be_told_apart_differ(one, other):
    assert not same_name(one, other)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*WITH_JOINERS, " ", "\u200d", "\u202e", "\ud800"]) | st.characters()))
def test_any_text_gives_a_short_name_without_controls(parts):
    name = safe_name("".join(parts))
    assert len(name) <= LONGEST_NAME
    assert not set(name) & {*map(chr, range(32)), "\x9b", "\u202e", "\u2028", "\ud800"}
    assert one_line(name) == name
