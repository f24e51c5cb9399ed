"""The compiled arena, the strength of the shipped policy in it, and the training script."""

import numpy as np
import pytest

import oddhand
from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import key_of
from oddhand.games.mixture.mind.features import FEATURES
from oddhand.games.mixture.mind.menu import SMALLEST_RAISE, STAGES
from oddhand.games.mixture.mind.network import Networks, new_room, run, trained
from scripts.mixture_training.__main__ import save, train
from scripts.mixture_training.arena import CASUAL, OPTION, POLICY, STAGE, SUM, new_log, play, table
from scripts.mixture_training.duels import STARTS, duel
from scripts.mixture_training.learning import Learner
from scripts.mixture_training.styles import SIMPLE
from tests.support.games import SETTINGS, setting_id
from tests.support.mixture import lookahead


def self_play(players, rules, seeds):
    log, keys = new_log(50_000), np.array([key_of(seed) for seed in seeds])
    lineups = np.full((len(keys), MOST_SEATS), POLICY)
    return play(table(players, **rules).repeat(len(keys)), keys, lineups, [], trained().policy, log), log


@pytest.mark.parametrize("setting", [each for each in SETTINGS if each[0] == "mixture"], ids=setting_id)
def test_the_arena_shows_the_policy_just_what_a_view_does(setting):
    _, players, rules = setting
    for seed in range(3):
        wins, log = self_play(players, rules, [seed])
        game = oddhand.new("mixture", players, seed, rules)
        for row in range(log.counts[0]):
            view = game.view(game.to_move)
            assert np.array_equal(lookahead(view)._room.inputs[:FEATURES], log.inputs[row, :FEATURES])
            game.play(game.spec.notation.write(view.known, int(log.menus[row, log.facts[row, OPTION]])))
        assert game.winners == np.flatnonzero(wins[0]).tolist()


def test_strong_beats_casual():
    assert duel(POLICY, CASUAL, [], trained().policy, 4, 150, seed=0).mean() > 0.5


@pytest.mark.parametrize("players", [2, 4])
def test_no_simple_strategy_gets_an_even_share(players):
    for style in (*SIMPLE.values(), *STARTS):
        assert (
            duel(0, POLICY, [style], trained().policy, players, 600 // players, seed=0).mean() < 0.9 / players
        )


def test_strong_bluffs_some_of_the_time():
    _, log = self_play(4, {}, range(200))
    facts = log.facts[: log.counts[0]]
    raises = facts[(facts[:, STAGE] == STAGES - 1) & (facts[:, OPTION] >= SMALLEST_RAISE)]
    assert 0.03 < (raises[:, SUM] <= 24).mean() < 0.3


def test_the_trainer_and_the_bots_compute_the_same_network():
    rng, room = np.random.default_rng(0), new_room()
    learner = Learner((8, 12, 4, 3), rng)
    for layer in learner.layers:
        layer[:] = rng.normal(size=layer.shape)
    room.inputs[:8] = rng.normal(size=8)
    run(learner.layers, room)
    assert room.outputs[:3] == pytest.approx(learner.run(room.inputs[None, :8])[0], abs=1e-4)


def test_training_learns_and_repeats(tmp_path):
    def weights(steps, name):
        *_, learners = train(steps, seed=3, rounds=1)
        save(learners, tmp_path / name)
        with np.load(tmp_path / name) as saved:
            return learners.policy.layers, dict(saved)

    (novice, first), (_, second) = weights(4, "first.npz"), weights(4, "second.npz")
    assert first.keys() == {f"{name}{depth}" for name in Networks._fields for depth in range(3)}
    assert all(np.array_equal(first[name], second[name]) for name in first)
    pupil, _ = weights(600, "third.npz")
    before, after = (duel(POLICY, CASUAL, [], policy, 4, 100, seed=0).mean() for policy in (novice, pupil))
    assert after > before + 0.1
