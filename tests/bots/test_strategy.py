"""Worlds seen from above, Angel's chances between rounds, and Basketball's hand-made rollouts."""

import random
from collections import Counter

import numpy as np
import pytest

import oddhand
from oddhand.bots import network, weights
from oddhand.games import settle
from oddhand.games.basketball.mind import playouts, skill
from oddhand.jit.packing import unpack
from oddhand.kernels.sampling import new_chain, sample_worlds
from tests.support.games import SETTINGS, finished, positions, setting_id

OURS = [setting for setting in SETTINGS if setting[0] != "mixture"]
every_setting = pytest.mark.parametrize("setting", OURS, ids=setting_id)


def unfinished(setting, seed):
    return (game for game in positions(setting, seed) if not game.is_over)


def test_packed_weights_add_up_as_plain_ones_do():
    rng = np.random.default_rng(1)
    weights = rng.integers(-1000, 1000, (3, skill.FACT_LIMIT, skill.UNITS), np.int16)
    for about in rng.integers(skill.FACT_LIMIT, size=(50, 3)).tolist():
        units = weights[range(3), about].sum(axis=0).clip(min=0)
        assert skill.merit(skill.packed(weights), about) == units[:8].sum() - units[8:].sum()


@pytest.mark.parametrize("setting", [each for each in OURS if each[0] == "basketball"], ids=setting_id)
def test_the_skilled_player_reads_only_what_its_seat_knows(setting):
    for game in unfinished(setting, seed=1):
        state, known = game.state.copy(), game.view(game.to_move).known
        for move in oddhand.core.bits.each(skill.distinct_moves(known)):
            about = skill.facts(known, skill.outlook(known), move)
            assert state.is_legal(move) and about == skill.facts(state, skill.outlook(state), move)
            assert len(about) == skill.FACTS and 0 <= min(about) <= max(about) < skill.FACT_LIMIT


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
    setting = settle("angel", rules={"max_rounds": 3 if rounds_left <= 3 else 100})
    state, model = setting.start(), weights.network_of(setting.spec).model(setting)
    state.scores[:4], state.deals_done = credits, state.max_rounds - rounds_left
    state.begin_deal()
    for seat in range(4):
        network.look(state, seat, model)
    network.rate_seats(model, 0)
    assert model.values[::2] == pytest.approx(wins / games, abs=0.06)


@pytest.mark.parametrize(("totals", "deals_left"), [([150, 120, 110, 100], 1), ([150, 120, 110, 100], 4)])
def test_basketball_chances_between_deals_match_play_between_equals(totals, deals_left):
    points = [score for seed in range(150) for score in finished(("basketball", 4, {}), seed).scores]
    ends = totals + np.random.default_rng(1).choice(points, (deals_left, 4000, 4)).sum(axis=0)
    state, chances = oddhand.new("basketball", rules={"deals": deals_left}).view(None).known, [0.0] * 4
    state.scores[:4] = totals
    playouts.write_chances(state, 0, chances)
    assert chances == pytest.approx(np.bincount(ends.argmax(axis=1)) / len(ends), abs=0.07)
