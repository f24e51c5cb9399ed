import copy

import numpy as np
import pytest

import oddhand
from oddhand import batch
from tests.support.research import every_setting


@every_setting
@pytest.mark.parametrize("reward", ["win", "score"])
def test_each_row_equals_pettingzoo_through_several_games(game, players, rules, reward):
    pytest.importorskip("pettingzoo")
    from oddhand.pettingzoo import env

    many, rng = batch.env(game, players, rules, games=2, reward=reward), np.random.default_rng(1)
    tables = [env(game, players, rules, reward=reward).unwrapped for _ in range(many.games)]
    step, finished = many.reset(seed=10), np.zeros(many.games)
    for row, table in enumerate(tables):
        table.reset(seed=10 + row)
    while finished.min() < 2:
        for row, table in enumerate(tables):
            seen = table.observe(table.agent_selection)
            assert table.agent_selection == f"player_{step.seats[row]}"
            assert np.array_equal(step.observations[row], seen["observation"])
            assert np.array_equal(step.masks[row], seen["action_mask"])
        # Favouring one end of the mask draws cards in one row, and keeps bets small in the other.
        slopes = np.outer([1, -1], np.arange(many.action_count) / 30)
        actions = np.where(step.masks, rng.random(step.masks.shape) + slopes, -np.inf).argmax(axis=1)
        step = many.step(actions)
        finished += step.done
        for row, table in enumerate(tables):
            table.step(actions[row])
            assert step.rewards[row].tolist() == pytest.approx(list(table.rewards.values()))
            assert step.done[row] == table.terminations["player_0"]
            if step.done[row]:
                table.reset()


@every_setting
def test_observations_stay_in_their_ranges(game, players, rules):
    many = batch.env(game, players, rules, games=64)
    low, high = many._task.observation_range()
    many.reset(seed=1)
    for number in range(300):
        step = many.step(many.choose("casual" if number % 3 else "random"))
        assert ((low <= step.observations) & (step.observations <= high)).all()


def test_casual_is_the_same_bot_as_at_the_table():
    many, game = batch.env("basketball", games=1), oddhand.new("basketball", seed=4)
    step = many.reset(seed=4)
    while not game.is_over:
        game.play(oddhand.bot("casual").choose(game.view(game.to_move)))
        step = many.step(many.choose("casual"))
    assert step.done[0]
    assert np.flatnonzero(step.rewards[0] > 0).tolist() == game.winners


def test_a_seed_repeats_and_earlier_arrays_are_left_alone():
    many = batch.env("angel", games=8)

    def run(seed):
        return [many.reset(seed), *(many.step(many.choose("random")) for _ in range(50))]

    first = run(1)
    kept = copy.deepcopy(first)
    assert not np.array_equal(run(None)[-1].observations, run(None)[-1].observations)
    np.testing.assert_equal(first, kept)
    np.testing.assert_equal(run(1), kept)


def test_without_copies_the_same_arrays_hold_the_same_steps():
    fresh, reused = (batch.env("basketball", games=8, copy=copy) for copy in (True, False))
    first, ended = reused.reset(seed=1), 0
    np.testing.assert_equal(first, fresh.reset(seed=1))
    for _ in range(200):
        actions = fresh.choose("random")
        step = reused.step(actions)
        np.testing.assert_equal(step, fresh.step(actions))
        assert step.observations is first.observations
        ended += step.done.sum()
    assert ended > 8


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 0, 11], r"Game 2: Cannot take action 11\. Seat . may take: 0 \(take 1\)"),
        ([0, -1, 0], "Game 1: Cannot take action -1"),
        ([0, 0, 2**62], "Game 2"),
        ([0, 0], "3 whole numbers"),
        ([0.0, 0.0, 0.0], "not float64"),
    ],
)
def test_bad_actions_are_refused_and_change_no_game(actions, message):
    many, twin = batch.env("basketball", games=3), batch.env("basketball", games=3)
    many.reset(seed=1)
    twin.reset(seed=1)
    with pytest.raises(oddhand.OddhandError, match=message):
        many.step(actions)
    np.testing.assert_equal(many.step(np.zeros(6, np.uint8)[::2]), twin.step([0, 0, 0]))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: batch.env("angel", games=0), "holds 1 to"),
        (lambda: batch.env("mixture", 9, {"stack": 10_000}, games=100_000), "4 GiB"),
        (lambda: batch.env("angel", games=1).step([47]), "reset"),
        (lambda: batch.env("angel").reset(seed="x"), "seed is a whole number"),
        (lambda: batch.env("angel").features(np.zeros(3)), "310 numbers"),
    ],
)
def test_misuse_is_named(mistake, message):
    with pytest.raises(oddhand.OddhandError, match=message):
        mistake()
