"""Tables and seeded games for the tests of the research interfaces."""

import json
import random

import pytest

import oddhand
from oddhand.core.cards import NAMES
from oddhand.games import GAMES
from oddhand.research import Task


def setting(game, players, **rules):
    name = "-".join([game, str(players), *rules])
    return pytest.param(game, players, GAMES[game].one_deal | rules, id=name)


# Each game at its smallest and largest table, and under the house rules that change what is hidden.
SETTINGS = [
    setting("angel", 4),
    setting("angel", 4, max_rounds=2, opening="seen", last_cards="dropped", start_credits=0, target=1),
    setting("basketball", 2, deals=2, unpaired_ranks=["3"]),
    setting("basketball", 4, recycle="shuffle", unpaired_ranks=[]),
    setting("basketball", 10),
    setting("mixture", 2, deals=3, stack=3, max_redeals=3, lone_pot="taken"),
    setting("mixture", 9),
    setting("mixture", 2, deals=3, hand_size=3, deck_cards=20),
    setting("mixture", 9, deals=3, stack=7, ante=2, max_bet=2, play_limit=5, circuits=2),
]
every_setting = pytest.mark.parametrize(("game", "players", "rules"), SETTINGS)


def lively_move(game, rng):
    """A random verb, so that stocks run out and few deals end in a huge bet or a lone player."""
    by_verb = {}
    for move in game.legal_moves():
        by_verb.setdefault(move.split()[0], []).append(move)
    verb = rng.choice([verb for verb in by_verb for _ in range(1 if verb in ("fold", "take") else 4)])
    return rng.choice(by_verb[verb][:3] if verb == "bet" else by_verb[verb])


def positions(name, players, rules, seed):
    """A seeded game, after each of its moves."""
    game, rng = oddhand.new(name, players, seed, rules), random.Random(seed)
    yield game
    while not game.is_over:
        game.play(lively_move(game, rng))
        yield game


def spiel_game(name, players, rules, **parameters):
    import pyspiel

    from oddhand.openspiel.game import parameters_of

    return pyspiel.load_game(f"oddhand_{name}", {"players": players, **parameters_of(rules), **parameters})


def spiel_states(game, record):
    """One OpenSpiel state, after each action that it takes to follow the record."""
    state = game.new_initial_state()
    yield state
    state.apply_action(record["dealer"])
    cards = (NAMES.index(card) for deck in record["decks"] for card in deck)
    moves = iter(record["moves"])
    for _ in range(sum(map(len, record["decks"])) + len(record["moves"])):
        yield state
        state.apply_action(next(cards) if state.is_chance_node() else state.action_of(next(moves)))
    yield state


def spiel_state(game, record):
    *_, state = spiel_states(game, record)
    return state


def replayed(state):
    """The checked game that an OpenSpiel state stands for."""
    return oddhand.replay(json.loads(str(state)))


def features_of(game, seat):
    task = Task(game.name, game.players, game.rules, "win")
    return task.split(task.observation(game.state, seat))
