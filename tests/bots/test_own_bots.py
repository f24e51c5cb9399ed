"""A researcher's own agent: naming it, its observations and actions, and guarding a table from it."""

import os
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import oddhand
import oddhand.batch
from oddhand.bots.guarded import BotFailure, GuardedBot

ANGEL_FILE = Path(oddhand.__file__).parent / "games" / "angel" / "network.npz"
PATIENCE = 120


class Moody:
    """Does as the number of moves so far says."""

    def __init__(self, seed):
        self.seed = seed

    def choose(self, view):
        print("thinking")
        if view.move_count == 1:
            time.sleep(1000)
        if view.move_count == 3:
            os._exit(1)
        return {5: "fold", 7: None}.get(view.move_count, view.legal_moves()[-1]) or 1 / 0


MOODY = "tests.bots.test_own_bots:Moody"


def test_a_bot_is_named_by_level_class_or_file():
    view = oddhand.new("angel", dealer=3).view(0)
    assert oddhand.bot(MOODY, seed=4).seed == 4
    assert oddhand.bot(str(ANGEL_FILE)).choose(view) == oddhand.bot(" Strong", effort=0).choose(view)
    mistakes = {
        "strng": "Did you mean 'strong'",
        "nowhere:Bot": "Cannot load",
        "os:getcwd": "must be a class",
        "lost.npz": "lost.npz",
        None: "Unknown bot",
    }
    for name, problem in mistakes.items():
        with pytest.raises(oddhand.OddhandError, match=problem):
            oddhand.bot(name)


def test_a_guarded_bot_fails_in_time_and_comes_back():
    game, bot, failures = oddhand.new("angel", seed=1), GuardedBot(MOODY), {}
    for number in range(9):
        try:
            assert (
                bot.choose(game.view(game.to_move), 0, 0.2 if number == 1 else PATIENCE)
                == game.legal_moves()[-1]
            )
        except BotFailure as failure:
            failures[number] = str(failure)
        game.play(game.legal_moves()[0])
    bot.close()
    assert list(failures) == [1, 3, 5, 7]
    for text, cause in zip(
        failures.values(), ("out of time", "process ended", "fold", "ZeroDivisionError"), strict=True
    ):
        assert cause in text


@pytest.mark.parametrize("name", oddhand.games.BUILT_IN)
def test_encode_and_decode_agree_with_the_environment(name):
    pytest.importorskip("pettingzoo")
    env, rng = oddhand.pettingzoo.env(name), np.random.default_rng(1)
    game = oddhand.new(name, seed=3)
    env.reset(options={"record": game.record()})
    for _ in islice(env.agent_iter(), 3):
        seen, view = env.last()[0], game.view(game.to_move)
        observation, mask = oddhand.encode(view)
        assert (
            observation.tolist() == seen["observation"].tolist()
            and mask.tolist() == seen["action_mask"].tolist()
        )
        assert [oddhand.decode(view, action) for action in np.flatnonzero(mask)] == game.legal_moves()
        action = rng.choice(np.flatnonzero(mask))
        env.step(action)
        game.play(oddhand.decode(view, action))
    view, waiting = game.view(game.to_move), game.view((game.to_move + 1) % 4)
    assert not oddhand.encode(waiting)[1].any()
    for mistake, problem in [((view, -1), "Cannot take action"), ((waiting, 0), "seat on turn")]:
        with pytest.raises(oddhand.OddhandError, match=problem):
            oddhand.decode(*mistake)
    with pytest.raises(oddhand.OddhandError, match="spectator"):
        oddhand.encode(game.view(None))


def test_a_batch_plays_the_network():
    env, won, played = oddhand.batch.env("angel", rules={"max_rounds": 1}, games=400), 0, 0
    step = env.reset(1)
    assert env.choose("strong").tolist() == env.choose(str(ANGEL_FILE)).tolist()
    for _ in range(42):
        step = env.step(np.where(step.seats == 0, env.choose("strong"), env.choose("random")))
        won, played = won + (step.rewards[:, 0] > 0).sum(), played + step.done.sum()
    assert played == 400 and won / played > 0.45
    with pytest.raises(oddhand.OddhandError, match="A batch plays"):
        env.choose(MOODY)


def test_openspiel_gets_the_policy():
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("oddhand.openspiel")
    state, own = (
        pyspiel.load_game("oddhand_mixture").new_initial_state(),
        oddhand.bot("strong", seed=1, effort=0),
    )
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[0][0])
    bot, expected = oddhand.openspiel.Bot(own), own.policy(state.view(state.current_player()))
    policy, action = bot.step_with_policy(state)
    assert bot.provides_policy() and {state.action_to_string(each): odds for each, odds in policy} == expected
    assert (
        bot.action_probabilities(state)[action] > 0
        and list(bot.action_probabilities(state)) == state.legal_actions()
    )
