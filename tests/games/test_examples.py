"""The example games, against OpenSpiel's own and as an installed package."""

import copy
import json
import random
import subprocess
import sys
from itertools import permutations

import pytest

import oddhand
from oddhand.core.cards import NAMES
from tests.support.examples import EXAMPLES, VARIANTS, installed_examples  # noqa: F401


def hearts_action(card):
    """OpenSpiel numbers cards by rank from the two, and then by suit."""
    return (NAMES.index(card) - 4) % 52


@pytest.mark.parametrize("seed", range(40))
def test_hearts_is_openspiels_move_by_move(seed):
    pyspiel = pytest.importorskip("pyspiel")
    game, rng = oddhand.new(EXAMPLES["hearts"], seed=seed, dealer=3), random.Random(seed)
    theirs = pyspiel.load_game("hearts", {"pass_cards": False}).new_initial_state()
    for action in (0, *map(hearts_action, game.decks[0])):
        theirs.apply_action(action)
    while not game.is_over:
        moves = {hearts_action(move.split()[1]): move for move in game.legal_moves()}
        assert (game.to_move, sorted(moves)) == (theirs.current_player(), theirs.legal_actions())
        # In half the deals seat 0 plays high and the others low, so that the moon is shot.
        action = rng.choice(sorted(moves)) if seed % 2 else (min if game.to_move else max)(moves)
        game.play(moves[action])
        theirs.apply_action(action)
    assert theirs.is_terminal()
    assert game.scores == [26 - points for points in theirs.returns()]
    assert game.winners == [seat for seat in range(4) if game.scores[seat] == min(game.scores)]


def test_the_moon_can_be_shot():
    deck = [
        rank + suit for rank in ("2", "3", "4", "5", "6", "7", "8", "9", "10", *"JQKA") for suit in "CDHS"
    ]
    oddhand.new(EXAMPLES["hearts"])
    game = oddhand.replay(
        {"format": 1, "game": "hearts", "players": 4, "dealer": 3, "decks": [deck], "moves": []}
    )
    while not game.is_over:
        game.play(game.legal_moves()[0])
    assert (game.scores, game.winners) == ([0, 26, 26, 26], [0])


def test_leduc_is_openspiels_in_every_line_of_every_deal():
    pyspiel = pytest.importorskip("pyspiel")
    cards, verbs, ends = ["JH", "JS", "QH", "QS", "KH", "KS"], ["fold", "call", "raise"], []
    oddhand.new(EXAMPLES["leduc"])

    def walk(game, theirs, board):
        if theirs.is_chance_node():
            theirs = theirs.child(board)
            assert game.view(None).board == [cards[board]]
        assert game.is_over == theirs.is_terminal()
        if game.is_over:
            assert game.scores == theirs.returns()
            ends.append(game.scores)
            return
        assert game.to_move == theirs.current_player()
        assert game.legal_moves() == [verbs[action] for action in theirs.legal_actions()]
        for action in theirs.legal_actions():
            after = copy.copy(game)
            after.play(verbs[action])
            walk(after, theirs.child(action), board)

    for first, second, board in permutations(range(6), 3):
        deck = [cards[n] for n in dict.fromkeys((first, second, board, *range(6)))]
        record = {"format": 1, "game": "leduc", "players": 2, "dealer": 1, "decks": [deck], "moves": []}
        theirs = pyspiel.load_game("leduc_poker").new_initial_state().child(first).child(second)
        walk(oddhand.replay(record), theirs, board)
    assert len(ends) == 120 * 49


@pytest.mark.parametrize(("name", "most"), [("hearts", 160), ("leduc", 120)])
def test_an_example_is_short_and_uses_public_names_only(name, most):
    text = EXAMPLES[name].read_text()
    assert len(text.splitlines()) <= most
    assert {line.split()[1] for line in text.splitlines() if line.startswith(("from", "import"))} <= {
        "oddhand.kit",
        "pathlib",
    }
    assert "._" not in text


ADAPTERS = """
import sys, numpy as np, pyspiel, oddhand, oddhand.openspiel, oddhand_examples.hearts
from pettingzoo.test import api_test
assert "site" in oddhand_examples.hearts.__file__
for name in ("hearts", "leduc"):
    api_test(oddhand.pettingzoo.env(name), num_cycles=60)
    pyspiel.random_sim_test(pyspiel.load_game(f"oddhand_{name}"), num_sims=2, serialize=True, verbose=False)
    batch = oddhand.batch.env(name, games=8, reward="score")
    batch.reset(1)
    rewards = sum(batch.step(batch.choose("random")).rewards for _ in range(52))
    print(name, sorted(set(rewards.sum(axis=1).tolist())), file=sys.stderr)
"""


def run(environment, folder, *arguments, typed=""):
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, cwd=folder, input=typed, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_installed_examples_run_in_the_adapters(installed_examples, tmp_path):  # noqa: F811
    pytest.importorskip("pyspiel"), pytest.importorskip("pettingzoo")
    hearts, leduc = run(installed_examples, tmp_path, "-c", ADAPTERS).stderr.splitlines()[-2:]
    # Where the lowest score wins, points are a penalty.
    assert hearts in ("hearts [-26.0]", "hearts [-78.0, -26.0]")
    assert leduc == "leduc [0.0]"


def test_the_installed_examples_run_in_the_lab_and_the_terminal(installed_examples, tmp_path):  # noqa: F811
    def command(line, typed=""):
        environment = {**installed_examples, "XDG_DATA_HOME": str(tmp_path), "ODDHAND_LANGUAGE": "en"}
        return run(environment, tmp_path, "-m", "oddhand", *line.split(), typed=typed).stdout

    report = json.loads(command("simulate hearts --games 2000 --bots random --seed 1 --workers 2 --json"))
    assert report["moves"] == 2000 * 52
    assert report["win_rates"] == pytest.approx([0.25] * 4, abs=0.04)
    command("play leduc --bots random --seed 1 --pace 0 --save hand.json", typed="call\n" * 6)
    assert json.loads(command("replay hand.json --json"))["is_over"]


def test_a_joker_is_worth_thirty_and_forms_no_set():
    game = oddhand.new(VARIANTS["joker_basketball"], seed=1)
    assert len(game.decks[0]) == 54
    assert len(oddhand.new(VARIANTS["joker_basketball"], players=5).decks[0]) == 108
    hand = [NAMES.index(card) for card in ["BJ", "RJ", "2C", "2D", "5C", "6C", "7C", "8C", "9C", "KC"]]
    assert game.spec.score_cards(hand, game.options)["score"] == 60 + 25 + 35 + 25
    assert len(oddhand.new("basketball").decks[0]) == 52


def test_partners_gain_and_lose_credits_together():
    game, rng = oddhand.new(VARIANTS["partner_angel"], seed=1, rules={"target": 7}), random.Random(1)
    while not game.is_over:
        game.play(rng.choice(game.legal_moves()))
    for result in (event for event in game.view(None).history if event["type"] == "result"):
        a, b, c, d = result["points"]
        sign = (a + c > b + d) - (a + c < b + d)
        assert result["change"] == [sign, -sign, sign, -sign]
    assert game.winners in ([0, 2], [1, 3])
    assert max(game.scores) == 7
