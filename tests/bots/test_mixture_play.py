"""How Mixture's strong and expert bots play, and what its coach says."""

from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

import oddhand
from oddhand.bots.network import CHANCE
from oddhand.bots.search import Search
from oddhand.core import bits
from oddhand.games import mixture
from oddhand.games.mixture.rules import PLAY
from oddhand.words import catalogue
from tests.support.games import positions
from tests.support.mixture import deal_to, dealt, heads_up

LEVELS = ["strong", "expert"]
LOW, FAIR, GOOD, BEST = "AC 2C 3C 4C", "6C 7C 7H 8C", "7C 8C 8H 9C", "10C 10H 10S 9C"


def choices(level, game, bots=12):
    view = game.view(game.to_move)
    return Counter(oddhand.bot(level, seed).choose(view) for seed in range(bots))


@pytest.mark.parametrize("level", LEVELS)
def test_calls_an_all_in_with_the_best_hand_and_not_with_the_worst(level):
    assert choices(level, heads_up(LOW, "bet 47")) == {"fold": 12}
    assert "fold" not in choices(level, heads_up(BEST, "bet 47"))


@pytest.mark.parametrize("level", LEVELS)
def test_a_hand_that_folds_early_in_the_match_stays_in_its_last_deal(level):
    assert choices(level, heads_up(FAIR, "bet 47"))["fold"] > 9
    assert "fold" not in choices(level, heads_up(FAIR, "bet 47", deals=1))


@pytest.mark.parametrize("level", LEVELS)
def test_a_winning_lead_is_not_risked_on_a_good_hand(level):
    game = heads_up(BEST, "bet 12", "show", deals=2)
    game = deal_to(game, ["6D 7D 8D 9D", GOOD])
    for move in ("play 1", "play 1", "bet 1", "bet 32"):
        game.play(move)
    assert game.scores == [0, 61]
    assert choices(level, game)["fold"] > 9


@pytest.mark.parametrize("level", LEVELS)
def test_play_is_mixed(level):
    assert len(choices(level, heads_up(FAIR, first_hand="8D 8S 9D 9S"), bots=30)) > 1


@pytest.mark.parametrize(
    ("players", "rules", "file"),
    [
        (2, {}, "two_seats.npz"),
        (2, {"deals": 10}, "two_seats.npz"),
        (2, {"stack": 200}, "network.npz"),
        (3, {}, "network.npz"),
    ],
)
def test_a_specialist_plays_only_at_the_table_that_it_learnt(players, rules, file):
    game = oddhand.new("mixture", players, seed=1, rules=rules)
    level, alone = (
        oddhand.bot("strong", effort=0),
        oddhand.bot(Path(mixture.__file__).with_name(file), seed=1),
    )
    for _ in range(16):
        view = game.view(game.to_move)
        assert level.policy(view) == pytest.approx(alone.policy(view), abs=1e-5)
        game.play(alone.choose(view))


def test_guesses_foretell_who_holds_the_best_hand():
    def is_best(state):
        rivals = bits.listed(state.unfolded ^ 1 << state.to_move)
        return state.hand_value(state.hands[state.to_move].cards) > max(
            state.hand_value(state.hands[seat].cards) for seat in rivals
        )

    rows = []
    for seed in range(100, 180):
        game, bot = oddhand.new("mixture", seed=seed), oddhand.bot("strong", seed, effort=0)
        while not game.is_over:
            view = game.view(game.to_move)
            # Good hands are few, and their chances vary the most.
            if view.step == "betting" and (view.hand_sum > 30 or game.move_count % 9 == 0):
                guesses = Search.from_view(view, 1000 * seed + game.move_count).worlds(20)[10:]
                rows.append((fmean(map(is_best, guesses)), is_best(game.state), view.hand_sum > 30))
            game.play(bot.choose(view))
    told, truths, is_good = np.array(rows).T
    for band in (is_good == 1, is_good == 0):
        assert band.sum() > 100
        assert truths[band].mean() == pytest.approx(told[band].mean(), abs=0.1)


def test_the_search_reads_a_hand_from_the_moves_made():
    def mean_sum(*moves):
        game = dealt(GOOD, "pass", "force", *moves, first_hand="2D 3D 4D 5D")
        return fmean(
            world.hand_value(world.hands[0].cards) for world in Search.from_view(game.view(1), 0).worlds(300)
        )

    # A hand drawn at random averages 21 here.
    assert mean_sum("exchange 2D", "bet 6") > 27
    assert mean_sum("exchange 2D", "bet 6") > mean_sum("exchange 2D 3D 4D 5D", "bet 1") + 2


def test_an_amount_that_the_network_never_uses_is_read_like_the_next():
    game = heads_up(FAIR, "bet 47")
    # With a strong hand the network says `play 2`, and it hardly ever says `play 1`.
    assert Search.from_view(dealt(FAIR, first_hand=BEST).view(0), 0).prior[PLAY + 1] < 0.01
    worlds = Search.from_view(game.view(1), 0).worlds(300)
    assert fmean(world.hand_value(world.hands[0].cards) for world in worlds) > 31


@pytest.mark.parametrize(
    "rules",
    [
        {"stack": 10_000, "ante": 10_000},
        {"stack": 10_000, "deals": 2, "play_limit": 100, "circuits": 10, "max_bet": 100_000},
        {"stack": 10_000, "deals": 1000, "max_bet": 1, "max_redeals": 10},
        {"stack": 1},
    ],
    ids=str,
)
def test_chances_stay_sound_at_the_limits_of_the_rules(rules):
    for players in (2, 9):
        for game, _ in zip(positions(("mixture", players, rules), 0), range(50), strict=False):
            if not game.is_over:
                search = Search.from_view(game.view(game.to_move), 0)
                assert sum(search.prior.values()) == pytest.approx(1, abs=1e-5)
                chances = search.sample(list(search.prior), 2, rounds=1)[..., CHANCE]
                assert chances.min() >= 0
                assert chances.sum(axis=2) == pytest.approx(1, abs=1e-5)


def advice(game):
    return {each.move: each for each in oddhand.hint(game.view(game.to_move), seed=0)}


def test_hint_names_the_payment_to_a_lone_player():
    hints = advice(dealt(GOOD, "play 2"))
    assert hints["pass"].reason.text == "Ends the deal, and as dealer you pay the lone player 4."
    assert (
        hints["play 1"].reason.text == "Pays 1 to play on with your 32, instead of paying the lone player 4."
    )
    assert hints["play 1"].chance > hints["pass"].chance
    sure = advice(dealt(BEST, "play 2"))
    assert sure["play 1"].chance > sure["pass"].chance


def test_hint_names_the_pot_that_a_lone_player_would_take():
    game = oddhand.new("mixture", seed=2, dealer=3, rules={"lone_pot": "taken", "ante": 5})
    for _ in range(4):
        game.play("basta 1")
    assert "you take the pot of 24, and the dealer pays you 2 more" in advice(game)["play 1"].text


def test_hint_counts_the_unseen_cards_that_beat_a_discard():
    hints = advice(dealt(GOOD, "pass", "force", first_hand="2D 9D 10D 10S"))
    assert next(iter(hints)) == "exchange 2D"
    # 32 cards are above a two; three of those are in the hand, and 36 cards are unseen.
    assert hints["exchange 2D"].reason.values["percent"] == round(100 * 29 / 36)


def test_hint_gives_the_pot_odds_and_tells_a_bluff_from_a_bet_for_value():
    low, best = advice(heads_up(LOW, "bet 4")), advice(heads_up(BEST, "bet 4"))
    assert low["show"].reason.values == {"sum": 10, "percent": 0, "pot": 10, "price": 4, "needed": 29}
    assert next(iter(low)) == "fold"
    assert low["bet 47"].reason.key == "mixture.coach.bluffs"
    assert best["bet 47"].reason.key == "mixture.coach.bets_for_value"


def test_every_reason_is_worded_in_both_languages():
    english, russian = (
        {key for key in catalogue(language) if key.startswith("mixture.coach.")} for language in ("en", "ru")
    )
    assert english == russian


def test_review_marks_a_hopeless_call_and_not_an_unlucky_one():
    def costly_moves(hand, against):
        record = heads_up(hand, "bet 47", "show", first_hand=against).record()
        return {(each.move, each.better) for each in oddhand.review(record).mistakes if each.index == 5}

    assert costly_moves(LOW, "6D 7D 8D 9D") == {("show", "fold")}
    assert costly_moves("9C 9H 9S 10C", "9D 10D 10H 10S") == set()
