"""Accuracy, kinds of mistake and puzzles."""

import copy
import random

import pytest

import oddhand
from oddhand.bots import grading
from oddhand.bots.grading import Tally
from oddhand.games import BUILT_IN, find
from oddhand.words import catalogue
from tests.support.examples import EXAMPLES


def played(name, level, seed, **wish):
    game, bot = oddhand.new(name, seed=seed, **wish), oddhand.bot(level, seed=seed)
    while not game.is_over:
        game.play(bot.choose(game.view(game.to_move)))
    return game


def test_random_play_is_near_nothing_and_sensible_play_well_above():
    tallies = {
        level: Tally.of(
            grading.grade(played("basketball", level, seed, players=2).record(), 0).tally for seed in range(6)
        )
        for level in ("random", "casual")
    }
    blind, sensible = tallies.values()
    assert abs(blind.accuracy) < 2 * blind.margin
    assert sensible.accuracy - sensible.margin > 0.3


def test_cards_that_the_seat_never_saw_do_not_change_its_grade():
    game, bot = oddhand.new("basketball", players=2, dealer=1, seed=3), oddhand.bot("random", seed=3)
    for _ in range(6):
        game.play(bot.choose(game.view(game.to_move)))
    record = game.record()
    other = copy.deepcopy(record)
    other["decks"][0][-15:] = reversed(other["decks"][0][-15:])
    tally = grading.grade(record, 0).tally
    assert tally.decisions and grading.grade(other, 0).tally == tally
    assert grading.grade(record, 0, skipped={0}).tally.decisions == tally.decisions - 1


def test_the_margin_holds_the_true_accuracy_about_19_times_in_20():
    rng, held = random.Random(1), 0
    for _ in range(400):
        stakes = [rng.expovariate(30) for _ in range(150)]
        pairs = [(stake * (rng.random() < 0.25), stake) for stake in stakes]
        tally = Tally.of((1, cost, stake, cost**2, stake**2, cost * stake) for cost, stake in pairs)
        held += abs(tally.accuracy - 0.75) <= tally.margin
    assert 0.91 < held / 400 < 0.99
    assert Tally(1, 0, 0.05, 0, 0.05**2, 0).margin > 1 and Tally().accuracy is None


@pytest.mark.parametrize("name", [*BUILT_IN, str(EXAMPLES["leduc"])])
def test_any_two_moves_make_a_kind_of_mistake_that_is_worded(name):
    rng, keys = random.Random(0), set()
    for seed in range(60):
        game = oddhand.new(name, seed=seed)
        while not game.is_over and game.move_count < 40:
            view = game.view(game.to_move)
            legal = view.known.legal_moves()[:8]
            if len(legal) > 1:
                keys.add(grading.kind_of(view, *rng.sample(legal, 2)).key)
            game.play(rng.choice(view.legal_moves()[:8]))
    own = {key for key in catalogue("en") if key.startswith(f"{name}.coach.mistake.")}
    assert keys == own if find(game.name).part("coach") else keys == {"coach.mistake.verb"}


def test_a_puzzle_has_one_best_move_and_an_option_for_every_legal_one():
    game, bot = oddhand.new("mixture", seed=1, rules={"deals": 30}), oddhand.bot("casual", seed=1)
    found = []
    while not game.is_over and sum(map(bool, found)) < 5:
        view = game.view(game.to_move)
        found.append(options := grading.puzzle(view, 0))
        if options:
            right = [move for option in options if option["is_right"] for move in option["moves"]]
            assert options[0]["is_right"] and len({move.split()[0] for move in right}) == 1
            assert all(option["cost"] >= 0.01 for option in options if not option["is_right"])
            for move in view.legal_moves():
                assert grading.option_for(options, move)["moves"][0].split()[0] == move.split()[0]
        game.play(bot.choose(view))
    assert any(found)


def test_a_choice_between_cards_that_nobody_has_seen_is_no_decision_and_no_puzzle():
    game = oddhand.new("angel", seed=1)
    view = game.view(game.to_move)
    assert grading.weigh(view, view.known.legal_moves()[0], 0) is None and grading.puzzle(view, 0) is None
