"""Worlds seen from above, and the critic's chances between deals."""

import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import oddhand
from oddhand.bots import network, rollouts, weights
from oddhand.games import settle
from oddhand.jit.packing import unpack
from oddhand.kernels.sampling import new_chain, sample_worlds
from tests.support.games import SETTINGS, positions, setting_id

OURS = [setting for setting in SETTINGS if setting[0] != "mixture"]
every_setting = pytest.mark.parametrize("setting", OURS, ids=setting_id)


def unfinished(setting, seed):
    return (game for game in positions(setting, seed) if not game.is_over)


def from_above(game, count):
    chain = new_chain(game.state.copy(), game.state.history.joint_memory(), -1, False)
    return [unpack(game.spec.state, world) for world in sample_worlds(chain, game.spec.state, count, 1)]


@every_setting
def test_shuffling_undealt_cards_changes_nothing_that_anyone_knows(setting):
    changed = 0
    for game in unfinished(setting, seed=2):
        (after,) = from_above(game, 1)
        changed += list(after.stock) != list(game.state.stock)
        assert all(after.seen_by(seat) == game.view(seat).known for seat in range(game.players))
    assert changed


def test_every_undealt_basketball_card_is_as_likely_in_a_slot():
    found = Counter(world.slots[0].card(5) for world in from_above(oddhand.new("basketball", seed=1), 3100))
    assert len(found) == 31 and 60 < min(found.values()) < max(found.values()) < 140


def chances_between_deals(setting, scores, deals_done):
    state, model = setting.start(), weights.network_of(setting.spec).model(setting)
    state.scores[:4], state.deals_done, outcome = scores, deals_done, np.zeros((4, 2))
    state.begin_deal()
    rollouts.evaluate(state, model, weights.scale_of(setting, "win"), outcome)
    return outcome[:, network.CHANCE]


@pytest.mark.parametrize(
    ("credits", "rounds_left"), [([6, 5, 5, 4], 99), ([9, 5, 4, 2], 80), ([7, 5, 4, 4], 3), ([6, 5, 5, 4], 1)]
)
def test_angel_chances_between_rounds_match_play_between_equals(credits, rounds_left):
    rng, wins, games = random.Random(1), np.zeros(4), 2000
    for _ in range(games):
        scores = credits[:]
        for _ in range(rounds_left):
            best, worst = rng.sample(range(4), 2)
            scores[best] += 1
            scores[worst] -= 1
            if max(scores) >= 10 and scores.count(max(scores)) == 1:
                break
        wins += np.equal(scores, max(scores)) / scores.count(max(scores))
    setting = settle("angel", rules={"max_rounds": 6 if rounds_left <= 3 else 100})
    chances = chances_between_deals(setting, credits, setting.options.max_rounds - rounds_left)
    assert chances == pytest.approx(wins / games, abs=0.06)


@pytest.fixture(scope="module")
def basketball_deals():
    """The scores of good players, in any order of seats."""
    bot, deals = oddhand.bot("strong", seed=1, effort=0), []
    for seed in range(120):
        game = oddhand.new("basketball", seed=seed)
        while not game.is_over:
            game.play(bot.choose(game.view(game.to_move)))
        deals += permutations(game.scores)
    return deals


@pytest.mark.parametrize(("totals", "deals_left"), [([400, 370, 360, 350], 1), ([150, 120, 110, 100], 3)])
def test_basketball_chances_between_deals_match_play_between_equals(totals, deals_left, basketball_deals):
    ends = totals + np.random.default_rng(1).choice(basketball_deals, (deals_left, 4000)).sum(axis=0)
    chances = chances_between_deals(settle("basketball", rules={"deals": 4}), totals, 4 - deals_left)
    assert chances == pytest.approx(np.bincount(ends.argmax(axis=1)) / len(ends), abs=0.07)
