import copy
import pickle

import numpy as np
import pytest

import oddhand
from oddhand.games import GAMES
from tests.support.research import every_setting, positions

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, seed_test

from oddhand.pettingzoo import env

TABLE_SIZES = sorted(
    {(name, n) for name, spec in GAMES.items() for n in (spec.min_players, spec.max_players)}
)


# PettingZoo exempts its own card games from these two by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
@pytest.mark.parametrize(("game", "players"), TABLE_SIZES)
def test_pettingzoos_own_tests_pass(game, players):
    table = env(game, players=players, render_mode="ansi")
    for seat, agent in enumerate(table.possible_agents):
        table.action_space(agent).seed(seat)
    api_test(table, num_cycles=60)
    seed_test(lambda: env(game, players=players), num_cycles=100)


@every_setting
@pytest.mark.parametrize("reward", ["win", "score"])
def test_an_episode_is_the_seeded_game(game, players, rules, reward):
    table = env(game, players, rules, reward=reward)
    table.reset(seed=3)
    *_, finished = positions(game, players, rules, seed=3)
    twin, moves = oddhand.new(game, players, 3, rules), iter(finished.moves)
    gathered = dict.fromkeys(table.agents, 0)
    for agent in table.agent_iter():
        seen, paid, terminated, _, _ = table.last()
        gathered[agent] += paid
        assert table.observation_space(agent).contains(seen)
        assert [table.move_of(action) for action in np.flatnonzero(seen["action_mask"])] == twin.legal_moves()
        if terminated:
            table.step(None)
            continue
        assert agent == f"player_{twin.to_move}"
        assert not table.observe(f"player_{(twin.to_move + 1) % players}")["action_mask"].any()
        table.step(np.int32(table.action_of(twin.play(next(moves)))))
    assert table.record() == finished.record()

    totals = list(gathered.values())
    if reward == "score":
        start = finished.rules.get("stack", finished.rules.get("start_credits", 0))
        assert totals == [score - start for score in finished.scores]
    else:
        assert sum(totals) == pytest.approx(0)
        assert [seat for seat in range(players) if totals[seat] == max(totals)] == finished.winners
        assert max(totals) == pytest.approx((players / len(finished.winners) - 1) / (players - 1))


def test_reseeding_repeats_the_following_games_and_keeps_the_rules():
    table = env("mixture", 3, {"stack": 9})

    def three_games(seed):
        records = []
        for number in range(3):
            table.reset(seed=None if number else seed, options={"unknown": 1})
            records.append(table.record())
        return records

    first = three_games(1)
    assert three_games(2) != first == three_games(1)
    assert len({str(record["decks"]) for record in first}) == 3
    assert all(record["rules"]["stack"] == 9 for record in first)


@pytest.mark.parametrize("action", [-1, 11, 10**30, 1.5, True, None, "take 1", [0]])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    table = env("basketball")
    table.reset(seed=1)
    with pytest.raises(oddhand.OddhandError, match=r"may take: 0 \(take 1\)"):
        table.step(action)
    assert table.record()["moves"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "angle"}, "Did you mean 'angel'"),
        ({"game": "angel", "players": 3}, "exactly 4 players"),
        ({"game": "angel", "rules": {"deals": 1}}, "Unknown rule 'deals'"),
        ({"game": "angel", "reward": "chips"}, "win, score"),
        ({"game": "angel", "render_mode": "rgb_array"}, "ansi, human"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(oddhand.OddhandError, match=message):
        env(**arguments)


def test_a_record_must_be_unfinished_and_of_the_same_setting():
    *_, finished = positions("basketball", 2, {}, seed=1)
    with pytest.raises(oddhand.OddhandError, match="is over"):
        env("basketball", 2).reset(options={"record": finished.record()})
    with pytest.raises(oddhand.OddhandError, match="those of the environment"):
        env("basketball", 3).reset(options={"record": finished.record()})


def test_rendering_shows_the_selected_agents_hand(capsys):
    table = env("mixture", render_mode="ansi")
    table.reset(seed=1)
    text = table.render()
    assert f"hand: [{', '.join(table.view(table.agent_selection).hand)}]" in text
    env("mixture", render_mode="human").reset(seed=1)
    assert capsys.readouterr().out.strip() == text


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_copy_plays_on_by_itself(duplicate):
    table = env("basketball")
    table.reset(seed=1)
    twin = duplicate(table)
    twin.step(0)
    assert table.record()["moves"] == []
    table.step(0)
    assert table.record() == twin.record()


def test_a_resumed_game_pays_only_the_points_that_follow():
    game = oddhand.new("basketball", seed=1, rules={"deals": 2})
    while not any(game.scores):
        game.play(game.legal_moves()[0])
    table = oddhand.pettingzoo.env("basketball", rules={"deals": 2}, reward="score")
    table.reset(options={"record": game.record()})
    table.step(table.action_of("draw"))
    assert set(table.rewards.values()) == {0}
