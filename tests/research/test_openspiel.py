import copy
import math
import pickle
import random

import numpy as np
import pytest

import oddhand
from oddhand.games import GAMES
from tests.support.research import every_setting, features_of, positions, spiel_game, spiel_state

pytest.importorskip("pyspiel")

import pyspiel
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import evaluate_bots, ismcts, mcts, outcome_sampling_mccfr

import oddhand.openspiel

every_game = pytest.mark.parametrize("name", GAMES)


@every_setting
def test_openspiels_own_test_passes(game, players, rules):
    pyspiel.random_sim_test(spiel_game(game, players, rules), num_sims=1, serialize=True, verbose=False)


@every_game
@pytest.mark.parametrize("reward", ["win", "score"])
def test_the_default_is_one_deal_with_either_reward(name, reward):
    game = pyspiel.load_game(f"oddhand_{name}(reward={reward})")
    assert game.get_parameters().items() >= GAMES[name].one_deal.items()
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@every_setting
def test_a_state_is_the_engines_game(game, players, rules):
    *_, finished = positions(game, players, rules, seed=5)
    loaded = pyspiel.load_game(str(spiel_game(game, players, rules)))
    state = spiel_state(loaded, finished.record())
    assert state.is_terminal()
    assert state.view(0).to_dict() == finished.view(0).to_dict()
    assert np.flatnonzero(state.returns() == np.max(state.returns())).tolist() == finished.winners
    assert finished.move_count <= loaded.max_game_length()
    observer = observation.make_observation(loaded)
    observer.set_from(state, 1)
    np.testing.assert_equal(observer.dict, features_of(finished, 1))


def test_two_decks_make_a_placed_card_half_as_likely():
    state = pyspiel.load_game("oddhand_basketball(players=5,dealer=3)").new_initial_state()
    assert state.chance_outcomes() == [(3, 1.0)]
    state.apply_action(3)
    state.apply_action(0)
    assert state.chance_outcomes() == [(0, 1 / 103)] + [(card, 2 / 103) for card in range(1, 52)]
    state.apply_action(0)
    with pytest.raises(oddhand.OddhandError, match="not among the cards"):
        state.apply_action(0)
    assert state.history() == [3, 0, 0]


@every_setting
def test_information_states_have_perfect_recall(game, players, rules):
    """Each string extends the seat's last, and differs after each different action of its own."""
    state, rng = spiel_game(game, players, rules).new_initial_state(), random.Random(1)
    last = [""] * players
    while not state.is_terminal():
        if not state.is_chance_node():
            seat, actions = state.current_player(), state.legal_actions()[:6]
            assert state.information_state_string().startswith(last[seat])
            last[seat] = state.information_state_string()
            after = {state.child(action).information_state_string(seat) for action in actions}
            assert len(after - {last[seat]}) == len(actions)
        state.apply_action(rng.choice(state.legal_actions()))


@every_game
def test_ismcts_plays_against_oddhands_bots(name):
    game, rng = pyspiel.load_game(f"oddhand_{name}"), np.random.RandomState(1)
    searcher = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 1.0, 25, random_state=rng)
    searcher.restart_at = lambda state: None  # OpenSpiel's own bot lacks what its evaluate_bots calls.
    others = [oddhand.openspiel.Bot(oddhand.bot("casual", seed=seat)) for seat in range(3)]
    returns = evaluate_bots.evaluate_bots(game.new_initial_state(), [searcher, *others], rng)
    assert sum(returns) == pytest.approx(0)


@pytest.mark.parametrize("name", [*GAMES, "basketball(players=10)", "mixture(players=9)"])
def test_outcome_sampling_mccfr_gathers_regrets(name):
    np.random.seed(1)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(pyspiel.load_game(f"oddhand_{name}"))
    solver.iteration()
    tables = [table for pair in solver._infostates.values() for table in pair]
    assert all(math.isfinite(table.sum()) for table in tables)
    assert any(regrets.min() < 0 for regrets, _ in solver._infostates.values())


@every_game
def test_the_learning_environment_steps(name):
    table = rl_environment.Environment(f"oddhand_{name}")
    step = table.reset()
    while not step.last():
        assert [len(step.observations["info_state"][0])] == table.game.observation_tensor_shape()
        step = table.step(step.observations["legal_actions"][step.current_player()][:1])
    assert sum(step.rewards) == pytest.approx(0)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_copies_are_whole_and_separate(duplicate):
    game = duplicate(pyspiel.load_game("oddhand_mixture(players=3,max_bet=4)"))
    state = spiel_state(game, oddhand.new("mixture", 3, seed=1).record())
    twin, before = duplicate(state), str(state)
    assert (str(twin), twin.history(), twin.view(0).rules["max_bet"]) == (before, state.history(), 4)
    twin.apply_action(twin.legal_actions()[0])
    assert str(state) == before != str(twin)


def test_an_illegal_action_is_refused_and_changes_nothing():
    state = spiel_state(pyspiel.load_game("oddhand_angel"), oddhand.new("angel", seed=1).record())
    before = str(state), state.history()
    with pytest.raises(oddhand.OddhandError, match=r"47 \(discard 1\)"):
        state.apply_action(0)
    assert (str(state), state.history()) == before


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("angel(dealer=4)", "from 0 to 3"),
        ("angel(opening=open)", '"blind" or "seen"'),
        ("mixture(players=10)", "2 to 9 players"),
        ("mixture(max_bet=-1)", "max_bet"),
        ("basketball(reward=points)", "win, score"),
    ],
)
def test_bad_parameters_are_named(name, message):
    with pytest.raises(oddhand.OddhandError, match=message):
        pyspiel.load_game(f"oddhand_{name}")


def test_a_player_has_no_legal_action_at_a_chance_node():
    state = pyspiel.load_game("oddhand_basketball").new_initial_state().child(0)
    assert (state.legal_actions(0), state.legal_actions_mask(0)) == ([], [0] * 31)
    assert state.legal_actions() == list(range(52))
    assert state.legal_actions_mask() == [1] * 52
