from itertools import combinations

import pytest

from oddhand.core.cards import NAMES, parse_cards
from oddhand.games import settle
from oddhand.games.angel import scoring as angel


def score(game, cards, **rules):
    setting = settle(game, rules=rules)
    return setting.spec.score_cards(parse_cards(cards), setting.options)["score"]


@pytest.mark.parametrize(
    ("cards", "rules", "points"),
    [
        ("3C 4H 4D JS", {}, 31),
        ("4S 5D 6S 7H", {}, 72),
        ("2S 4S 6S QH", {}, 77),
        ("7H 7D 7S 7C", {}, 128),
        ("9S 10H AC 2D", {}, 22),
        ("JS AC 2D 3H", {}, 6),
        ("JS 2S 5S 9S", {}, 66),
        ("JS 2S 5S 9S", {"devil_suited": False}, 16),
        ("5C 5D 9S QH", {"two_pair_bonus": 80}, 114),
        ("5C 5D JS QH", {"two_pair_bonus": 80}, 75),
        ("8H 9H 10H QH", {}, 142),
        ("7H QH", {}, 22),
    ],
)
def test_angel_tricks(cards, rules, points):
    assert score("angel", cards, **rules) == points


def plain_bonus(ranks, suits, two_pair_bonus):
    """The table of bonuses, read literally. The Devil's rank is None."""
    sizes = sorted(ranks.count(rank) for rank in set(ranks))
    run = None not in ranks and sorted(ranks) == list(range(min(ranks), min(ranks) + 4))
    flush = len(set(suits)) == 1
    return max(
        20 * (2 in sizes),
        two_pair_bonus * (sizes == [2, 2]),
        50 * (3 in sizes or run or flush),
        100 * (sizes == [4] or (run and flush)),
    )


@pytest.mark.parametrize(("two_pair_bonus", "devil_suited"), [(20, True), (60, False)])
def test_every_angel_trick_against_trying_each_stand_in(two_pair_bonus, devil_suited):
    faces = {card: [(card // 4 + 1, NAMES[card][-1])] for card in range(40)}
    faces[angel.ANGEL] = [face for (face,) in faces.values()]
    rules = settle("angel", rules={"two_pair_bonus": two_pair_bonus, "devil_suited": devil_suited}).start()
    faces[angel.DEVIL] = [(None, "S" if devil_suited else None)]
    for trick in combinations(sorted(faces), 4):
        fixed = [faces[card][0] for card in trick[:3]]
        expected = max(
            plain_bonus(*map(list, zip(*fixed, face, strict=True)), two_pair_bonus)
            for face in faces[trick[3]]
        )
        found = angel.best_combination(rules, *trick)
        assert angel.bonus_for(rules, found) == expected, trick


@pytest.mark.parametrize(
    ("cards", "rules", "points"),
    [
        ("AS AH 9S 9H 3C 3D KS QS JS 2C", {}, 30 + 25 + 6 + 25 + 10 + 10 + 2),
        ("3C 3D 3H 4C 4D AS AH KS KH 2C", {"unpaired_ranks": ["A", "K"]}, 40 + 25 + 30 + 50 + 2),
        ("9C 9D 9H 9S 9C 2C 5C 6C 7C 8C", {}, 50 + 9 + 28),
        ("9C 9D 9H 9S 9C 2C 5C 6C 7C 8C", {"big_sets": "best"}, 40 + 25 + 28),
        ("2C 2D 2H 2S 2C 2D 2H 2S 5C 6C", {"big_sets": "best"}, 40 + 40 + 25 + 11),
        ("KC KD KH KS KC 2C 2D 2H 2S 5C", {"big_sets": "best", "unpaired_ranks": []}, 125 + 50 + 5),
        ("KC KD KH KS 3C 2C 2D 2H 2S 5C", {"big_sets": "best", "unpaired_ranks": []}, 50 + 3 + 50 + 5),
    ],
)
def test_basketball_hands(cards, rules, points):
    assert score("basketball", cards, **rules) == points


def test_mixture_hands():
    assert score("mixture", "AS 10H 10D 7C") == 28


@pytest.mark.parametrize(
    ("game", "cards", "cause"),
    [
        ("angel", "2C 3C 4C", "four cards, or two"),
        ("angel", "2C 3C 4C KS", "KS is not in this game"),
        ("angel", "2C 2C", "2C is named 2 times"),
        ("mixture", "2C 3C 4C JS", "JS is not in this game"),
        ("basketball", "2C 2C 2C 3C 4C 5C 6C 7C 8C 9C", "2C is named 3 times"),
        ("basketball", "2C", "ten cards"),
    ],
)
def test_impossible_hands_are_refused(game, cards, cause):
    with pytest.raises(ValueError, match=cause):
        score(game, cards)
