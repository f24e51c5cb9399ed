import copy

import numpy as np
import pytest

import oddhand
from oddhand import batch
from oddhand import games as known_games
from oddhand.core import bits
from oddhand.core.cards import NO_CARD
from oddhand.core.derived_encoding import observe_compactly
from oddhand.jit import unpack
from oddhand.research import Task
from tests.support.examples import DECLARED, EXAMPLES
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


def compact_row(task, state, seat):
    row = np.zeros(task.observation_size, np.int32)
    assert observe_compactly(state, seat, row, 0) == len(row)
    return row


@every_setting
def test_a_compact_batch_plays_the_same_and_shows_only_what_the_seat_sees(game, players, rules):
    usual, many = (batch.env(game, players, rules, games=2, compact=compact) for compact in (False, True))
    usual.reset(seed=1)
    many.reset(seed=1)
    for _ in range(150):
        actions = usual.choose("random")
        step = many.step(actions)
        np.testing.assert_equal(step[1:], usual.step(actions)[1:])
        known, seat = unpack(many._task.spec.state, many._states[1]).seen_by(step.seats[1]), step.seats[1]
        assert step.observations[1].tolist() == compact_row(many._task, known, int(seat)).tolist()
    assert step.observations.dtype == np.int32


@pytest.mark.parametrize("path", [*EXAMPLES.values(), *DECLARED.values()], ids=lambda path: path.stem)
def test_any_games_compact_observation_hides_what_its_view_hides(path):
    task = Task(known_games.load(path), None, None, "win", compact=True)
    game, bot = oddhand.new(path, seed=1), oddhand.bot("random", seed=1)
    while not game.is_over and game.move_count < 60:
        for seat in range(game.players):
            rows = (compact_row(task, state, seat) for state in (game.state, game.state.seen_by(seat)))
            assert np.array_equal(*rows)
        game.play(bot.choose(game.view(game.to_move)))


def test_compact_observations_are_laid_out_as_the_manual_says():
    def seen(name, moves):
        many = batch.env(name, games=1, compact=True)
        step = many.reset(seed=2)
        for _ in range(moves):
            step = many.step(many.choose("casual"))
        state, seat = unpack(many._task.spec.state, many._states[0]), int(step.seats[0])
        order = [(seat + distance) % many.players for distance in range(many.players)]
        return (
            {name: part[0].tolist() for name, part in many.features(step.observations).items()},
            state,
            order,
        )

    parts, state, order = seen("angel", 6)
    assert parts["hands"][0] | parts["hands"][1] << 27 == state.hands[order[0]].cards
    assert parts["trick"][:3] == [state.trick.card(0) + 1, state.trick.card(1) + 1, 0]
    assert (parts["trick_leader"], parts["dealer"]) == ([2], [order.index(state.dealer)])
    assert parts["discards_top"] == [[state.discards[seat].top() + 1] for seat in order]

    parts, state, order = seen("basketball", 9)
    for cards, seat in zip(parts["slots"], order, strict=True):
        row = state.slots[seat]
        shown = [row.card(slot) if bits.has(row.seen_by(order[0]), slot) else NO_CARD for slot in range(10)]
        assert [card - 1 for card in cards] == shown != [NO_CARD] * 10

    parts, state, order = seen("mixture", 7)
    assert parts["scores"] == [[state.scores[seat]] for seat in order]
    assert parts["passed"] == [sum(bits.has(state.passed, seat) << at for at, seat in enumerate(order))]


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
