"""Angel's and Basketball's own parts of the search."""

import random
from collections import Counter

import numpy as np
import pytest

import oddhand
from oddhand.bots.candidates import same_as
from oddhand.bots.rollouts import Rollouts
from oddhand.core.rng import Rng
from oddhand.games import network
from oddhand.jit.packing import Unpacked, unpack
from oddhand.kernels import search
from oddhand.kernels.sampling import new_chain, sample_worlds
from tests.support.games import SETTINGS, finished, positions, setting_id

OURS = [setting for setting in SETTINGS if setting[0] != "mixture"]
every_setting = pytest.mark.parametrize("setting", OURS, ids=setting_id)


def unfinished(setting, seed):
    return (game for game in positions(setting, seed) if not game.is_over)


def test_packed_weights_add_up_as_plain_ones_do():
    rng = np.random.default_rng(1)
    weights = rng.integers(-1000, 1000, (3, network.FACT_LIMIT, network.UNITS), np.int16)
    for about in rng.integers(network.FACT_LIMIT, size=(50, 3)).tolist():
        units = weights[range(3), about].sum(axis=0).clip(min=0)
        assert network.merit(network.packed(weights), about) == units[:8].sum() - units[8:].sum()


@every_setting
def test_the_skilled_player_reads_only_what_its_seat_knows(setting):
    for game in unfinished(setting, seed=1):
        state, known = game.state.copy(), game.view(game.to_move).known
        for move in network.moves_by_merit(known, game.spec.part("strategy").WEIGHTS):
            assert state.is_legal(move)
            if not game.view(None).to_dict(compact=True).get("blind"):
                about = network.facts(known, network.outlook(known), move)
                assert about == network.facts(state, network.outlook(state), move)
                assert len(about) == game.spec.part("skill").FACTS
                assert 0 <= min(about) <= max(about) < network.FACT_LIMIT


@every_setting
@pytest.mark.parametrize("seat", [0, search.EVERYONE])
def test_compiled_rollouts_are_plain_rollouts(setting, seat):
    game = oddhand.new(*setting[:2], seed=1, rules=setting[2], dealer=setting[1] - 1)
    state = game.view(0).known if seat == 0 else game.state.copy()
    memory = game.view(0).memories_from(-1)[0] if seat == 0 else game.state.history.joint_memory()
    compiled = Rollouts(state, memory, seat, skilled=True, key=7).take([search.USUAL_MOVE], 1)

    chain = new_chain(state, memory, max(seat, -1), seat == 0)
    plain, chain = np.zeros_like(compiled), chain._replace(states=Unpacked(chain.states))
    search.roll_out(chain, seat, [search.USUAL_MOVE], True, search.derive(7, 0), [Rng()], plain)
    assert compiled == pytest.approx(plain)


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


def test_unseen_slots_and_equal_ranks_are_one_move():
    known = oddhand.new("basketball", seed=1, dealer=3).view(0).known
    known.slots[0].cells[:5] = [0, 4, 1, 8, 12]
    assert [same_as(known, move) for move in range(11)] == [0, 1, 0, 3, 4, 5, 5, 5, 5, 5, 10]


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
    state, chances = oddhand.new("angel").view(None).known, [0.0] * 4
    state.scores[:4], state.deals_done = credits, state.max_rounds - rounds_left
    search.write_chances(state, chances)
    assert chances == pytest.approx(wins / games, abs=0.06)


@pytest.mark.parametrize(("totals", "deals_left"), [([150, 120, 110, 100], 1), ([150, 120, 110, 100], 4)])
def test_basketball_chances_between_deals_match_play_between_equals(totals, deals_left):
    points = [score for seed in range(150) for score in finished(("basketball", 4, {}), seed).scores]
    ends = totals + np.random.default_rng(1).choice(points, (deals_left, 4000, 4)).sum(axis=0)
    state, chances = oddhand.new("basketball", rules={"deals": deals_left}).view(None).known, [0.0] * 4
    state.scores[:4] = totals
    search.write_chances(state, chances)
    assert chances == pytest.approx(np.bincount(ends.argmax(axis=1)) / len(ends), abs=0.07)
