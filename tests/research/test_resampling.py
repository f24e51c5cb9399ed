import json
import random
from collections import Counter

import pytest

import oddhand
from tests.support.research import every_setting, positions, replayed, spiel_game, spiel_state, spiel_states

pytest.importorskip("pyspiel")

import oddhand.openspiel


def first_position(game, players, rules, wanted):
    for seed in range(200):
        for position in positions(game, players, rules, seed):
            if wanted(position):
                return spiel_state(spiel_game(game, players, rules), position.record())
    raise AssertionError("No seeded game reaches such a position.")


def samples(state, seat, count):
    sampler = random.Random(1).random
    return [replayed(state.resample_from_infostate(seat, sampler)) for _ in range(count)]


@every_setting
def test_a_sample_is_a_whole_game_that_the_seat_cannot_tell_apart(game, players, rules):
    loaded, rng = spiel_game(game, players, rules), random.Random(1)
    *_, finished = positions(game, players, rules, seed=2)
    chance_of_a_check = 15 / finished.move_count
    for state in spiel_states(loaded, finished.record()):
        if not state.is_terminal() and rng.random() > (0.03 if state.is_chance_node() else chance_of_a_check):
            continue
        seat, before = rng.randrange(players), str(state)
        sample = state.resample_from_infostate(seat, rng.random)
        assert str(state) == before
        assert (sample.current_player(), sample.move_number()) == (
            state.current_player(),
            state.move_number(),
        )
        assert sample.information_state_string(seat) == state.information_state_string(seat)
        if state.is_chance_node():
            continue
        assert sample.observation_tensor(seat) == state.observation_tensor(seat)
        assert sample.legal_actions(seat) == state.legal_actions(seat)
        assert sample.returns() == state.returns()
        # The checked engine accepts its record, and tells every other seat the same story.
        other = (seat + 1) % players
        assert replayed(sample).view(other).to_dict() == sample.view(other).to_dict()
        # Nothing of the true cards survives: a sample and its original give the same next sample.
        again = [start.resample_from_infostate(seat, lambda: 0.5).history() for start in (state, sample)]
        assert again[0] == again[1]


@every_setting
def test_samples_are_fresh(game, players, rules):
    state = first_position(game, players, rules, lambda position: position.move_count == 3)
    decks = [tuple(sample.decks[0]) for sample in [replayed(state), *samples(state, 0, 10)]]
    assert len(set(decks)) == len(decks)


def test_an_unseen_angel_is_in_each_hand_as_often_as_it_has_room():
    state = first_position(
        "angel", 4, {}, lambda game: game.move_count == 24 and "QH" not in json.dumps(game.view(0).history)
    )
    games = samples(state, 0, 300)
    holders = Counter(seat for game in games for seat in range(4) if "QH" in game.view(seat).hand)
    assert holders[0] == 0
    # A card just drawn has had no chance to be played; with even odds for each card, that tells nothing.
    for seat in (1, 2, 3):
        assert holders[seat] / len(games) == pytest.approx(4 / 14, abs=0.08)


@pytest.mark.parametrize(("recycle", "keeps_order"), [("turn", True), ("shuffle", False)])
def test_a_recycled_stock_keeps_its_cards_and_unless_shuffled_their_order(recycle, keeps_order):
    def stock_of(game):
        return tuple(game.state.stock)

    state = first_position("basketball", 4, {"recycle": recycle}, lambda game: game.state.recycled)
    stocks = {stock_of(game) for game in samples(state, 0, 10)}
    assert {tuple(sorted(stock)) for stock in stocks} == {tuple(sorted(stock_of(replayed(state))))}
    assert (stocks == {stock_of(replayed(state))}) == keeps_order


@pytest.mark.parametrize(("players", "can_return"), [(4, False), (9, True)])
def test_own_discards_reach_other_hands_only_through_a_reshuffle(players, can_return):
    def has_passed_and_is_betting(game):
        return game.view(0).step == "betting" and game.view(0).pass_counts[0] == 2

    state = first_position("mixture", players, {"deals": 1}, has_passed_and_is_betting)
    discarded = set(state.view(0).discarded)
    held = {card for game in samples(state, 0, 20) for s in range(1, players) for card in game.view(s).hand}
    assert bool(discarded & held) == can_return


def test_a_full_tables_showdown_with_own_discards_in_other_hands_is_matched():
    game = oddhand.new("mixture", 9, seed=1, rules={"deals": 1, "circuits": 1})
    while not game.is_over:
        # Everyone throws every card, and stays to the end.
        moves = game.legal_moves()
        game.play("force" if "force" in moves else "pass" if "pass" in moves else moves[-1])
    state = spiel_state(spiel_game("mixture", 9, game.rules | {"max_bet": 0}), game.record())
    for seat in range(9):
        assert samples(state, seat, 1)[0].view(seat).to_dict() == game.view(seat).to_dict()
    assert sum(event["type"] == "reshuffle" for event in game.view(0).history) >= 8
    assert len(game.view(0).history[-1]["hands"]) == 9
