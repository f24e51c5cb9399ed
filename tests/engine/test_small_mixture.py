"""Mixture with fewer cards in the deck and in a hand."""

import random
from itertools import combinations
from statistics import fmean

import pytest

import oddhand
from oddhand.core.cards import NAMES
from oddhand.core.errors import CardError
from oddhand.core.notation import read_move
from oddhand.games import choose
from oddhand.games.mixture import coach, pot
from tests.support.mixture import dealt


def deck(players, **rules):
    return sorted(oddhand.new("mixture", players, seed=1, rules=rules).record()["decks"][0], key=NAMES.index)


def test_the_deck_takes_a_suit_at_a_time_and_grows_to_fit_the_table():
    assert deck(2, hand_size=1, deck_cards=6) == ["AC", "2C", "3C", "4C", "5C", "6C"]
    assert deck(2, deck_cards=12)[:5] == ["AC", "AD", "2C", "2D", "3C"]
    assert len(deck(4, hand_size=2, deck_cards=3)) == 10
    assert deck(9, deck_cards=3) == list(NAMES[:40])


@pytest.mark.parametrize(("hand_size", "at_first"), [(1, 1), (2, 1), (3, 2), (4, 2)])
@pytest.mark.parametrize("players", [2, 3, 5])
def test_the_least_deck_lasts_however_many_cards_are_thrown(hand_size, at_first, players):
    rng = random.Random(1)
    game = oddhand.new("mixture", players, seed=1, rules={"hand_size": hand_size, "deck_cards": 3})
    while not game.is_over:
        view, moves = game.view(game.to_move), game.legal_moves()
        held = at_first if view.step == "first" else hand_size
        assert len(view.hand) == view.hand_sizes[view.seat] == held
        assert set(view.hand) <= {NAMES[card] for card in game.state.table_deck()}
        greedy = "pass" if "pass" in moves else moves[0] if view.step == "betting" else moves[-1]
        game.play(greedy if rng.random() < 0.8 else rng.choice(moves))
    assert sum(game.scores) == 50 * players
    assert oddhand.replay(game.record()).scores == game.scores


def test_a_score_is_of_a_hand_that_the_table_could_deal():
    start = choose("mixture", rules={"hand_size": 1, "deck_cards": 6}).start()
    assert pot.score_cards(start, [NAMES.index("6C")])["score"] == 6
    with pytest.raises(CardError, match="cut to 6 cards"):
        pot.score_cards(start, [NAMES.index("7C")])
    with pytest.raises(CardError, match="is one card; that is 2"):
        pot.score_cards(start, [0, 4])


@pytest.mark.parametrize(
    "rules", [{"deck_cards": 13, "ace_value": 11}, {"deck_cards": 20, "pair_bonus": 3}, {"deck_cards": 7}]
)
def test_the_average_sum_that_casual_goes_by(rules):
    start = choose("mixture", 2, rules={"hand_size": 2, **rules}).start()
    sums = [start.hand_value(1 << one | 1 << other) for one, other in combinations(start.table_deck(), 2)]
    assert start.average_sum() == pytest.approx(fmean(sums), abs=0.02)


def test_casual_keeps_and_plays_the_best_card_of_a_small_deck():
    def moves_with(card):
        cards = ["AC", "2C", "3C", "4C", "5C", "6C"]
        record = {"format": 1, "game": "mixture", "players": 2, "dealer": 1, "moves": []}
        rules, order = {"hand_size": 1, "deck_cards": 6}, sorted(cards, key=lambda other: other != card)
        return [
            oddhand.bot("casual").choose(
                oddhand.replay({**record, "rules": rules, "decks": [order], "moves": moves}).view(0)
            )
            for moves in ([], ["basta 1", "basta 1"])
        ]

    assert (moves_with("6C"), moves_with("3C")) == (["basta 1", "play 2"], ["pass 3C", "pass"])


def test_the_coach_counts_aces_and_pairs_as_the_table_does():
    def about(move, *before, hand, **rules):
        game = dealt("2C 3C 4C 5C", *before, first_hand=hand, **rules)
        known = game.view(0).known
        return coach.explain(known, read_move(game.spec.notation, known, move), list)[1]

    exchanging = ("pass", "force")
    assert about("exchange AD", *exchanging, hand="AD 7D 8D 9D", ace_value=11)["worth"] == 11
    # Only the other three aces are worth more than a ten.
    assert about("exchange 10D", *exchanging, hand="AD 7D 8D 10D", ace_value=11)["percent"] == round(300 / 36)
    assert about("exchange 2D", *exchanging, hand="2D 2H 8D 9D", pair_bonus=9)["worth"] == 11
    assert about("pass", hand="AD AH 9D 10D", ace_value=11) == {"sum": 41}
