"""The searching levels, in every game."""

import json
import random
from itertools import islice

import pytest

import oddhand
from oddhand.bots import search
from tests.support.games import SETTINGS, positions, setting_id

LEVELS = ("strong", "expert")


def with_unseen_cards_shuffled(game, rng):
    """A first deal in which the cards that the seat on turn has not seen lie elsewhere."""
    record, told = game.record(), json.dumps(game.view(game.to_move).history)
    named = " ".join(record["moves"]).split()
    unseen = sorted({card for card in record["decks"][0] if f'"{card}"' not in told and card not in named})
    swap = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    return oddhand.replay({**record, "decks": [[swap.get(c, c) for c in deck] for deck in record["decks"]]})


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_moves_are_legal_and_never_depend_on_unseen_cards(setting):
    rng, differed = random.Random(1), 0
    for game in islice(positions(setting, seed=3), 0, None, 3):
        if game.is_over or game.state.deals_begun > 1:
            break
        twin = with_unseen_cards_shuffled(game, rng)
        differed += twin.record() != game.record()
        level, seat = rng.choice(LEVELS), game.to_move
        move = oddhand.bot(level, seed=5, effort=0.03).choose(game.view(seat))
        assert move in game.legal_moves()
        assert oddhand.bot(level, seed=5, effort=0.03).choose(twin.view(seat)) == move
    assert differed


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seat", [None, 2])
def test_a_bot_refuses_a_view_that_is_not_on_turn(level, seat):
    with pytest.raises(oddhand.OddhandError, match="seat on turn"):
        oddhand.bot(level).choose(oddhand.new("angel", dealer=0).view(seat))


@pytest.mark.parametrize(("name", "least"), [("angel", 0.36), ("basketball", 0.28)])
def test_even_a_hurried_strong_bot_beats_casual_ones(name, least):
    games, won = 120, 0
    for number in range(games):
        game = oddhand.new(name, seed=number // 4, rules=oddhand.games.find(name).one_deal)
        bots = [
            oddhand.bot("strong" if seat == number % 4 else "casual", seed=number, effort=0.3)
            for seat in range(4)
        ]
        while not game.is_over:
            game.play(bots[game.to_move].choose(game.view(game.to_move)))
        won += (number % 4 in game.winners) / len(game.winners)
    assert won / games > least


def casual_odds(name, levels, moves, seed, reads_styles=True):
    """What seat 0 makes of each seat, at its first turn after so many moves."""
    game = oddhand.new(name, seed=seed)
    bots = [oddhand.bot(level, seed, effort=0) for level in levels]
    while game.move_count < moves or game.to_move != 0:
        game.play(bots[game.to_move].choose(game.view(game.to_move)))
    reading = search.Search.from_view(game.view(0), seed, reads_styles)
    reading.worlds(1)
    return reading.beliefs.styles.casual_odds


def test_a_rivals_style_is_read_from_its_moves():
    casual, strong, both = (
        sum(casual_odds("angel", ["strong", *rivals], 28, seed) for seed in range(12)) / 12
        for rivals in (["casual"] * 3, ["strong"] * 3, ["casual", "strong", "strong"])
    )
    assert casual[0] == 0 and min(casual[1:]) > 0.7 and max(strong[1:]) < 0.3
    assert both[1] > max(both[2:])


def test_where_play_is_mixed_a_few_moves_prove_no_style():
    early, late = (
        sum(casual_odds("mixture", ["casual"] * 4, moves, seed) for seed in range(12)) / 12
        for moves in (0, 8)
    )
    assert max(early) < 0.2 and min(late[1:]) > max(early)


def test_the_coach_reads_no_style():
    assert not casual_odds("angel", ["casual"] * 4, 12, 0, reads_styles=False).any()


@pytest.mark.parametrize("level", oddhand.bots.LEVELS)
@pytest.mark.parametrize("name", oddhand.games.BUILT_IN)
def test_a_policy_is_the_odds_that_the_bot_plays_with(name, level):
    for game in islice(positions((name, None, {}), seed=1), 0, 24, 5):
        view, bot = game.view(game.to_move), oddhand.bot(level, seed=1, effort=0.03)
        policy = bot.policy(view)
        assert set(policy) <= set(game.legal_moves()) and min(policy.values()) > 0
        assert sum(policy.values()) == pytest.approx(1, abs=1e-9)
        assert bot.choose(view) in policy and bot.policy(view) == policy
        assert level != "random" or list(policy) == game.legal_moves()


def test_a_search_stops_when_its_time_is_up():
    view = next(game.view(game.to_move) for game in islice(positions(("angel", None, {}), seed=1), 4, None))
    hurried, unhurried = (search.Search.from_view(view, 0) for _ in range(2))
    moves = [
        estimate.move
        for estimate in hurried.race(hurried.prior, search.BUDGETS["hint"], seconds=0, least_samples=99)
    ]
    unhurried.race(unhurried.prior, search.BUDGETS["hint"], least_samples=99)
    assert sorted(moves) == sorted(hurried.prior) and hurried.work < unhurried.work / 4


@pytest.mark.parametrize("effort", [-1, float("nan"), "2"])
def test_an_impossible_effort_is_refused(effort):
    with pytest.raises(oddhand.OddhandError, match="Effort is a number"):
        oddhand.bot("strong", effort=effort)
