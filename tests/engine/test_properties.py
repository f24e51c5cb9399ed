"""What holds in every game, at every table size, under any rules."""

import copy
import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddhand
from oddhand.core.cards import NAMES, names_of
from oddhand.core.places import SPECTATOR
from oddhand.core.rng import Rng
from oddhand.jit import pack, unpack
from oddhand.kernels.playout import casual_move
from oddhand.kernels.sampling import new_chain, sample_worlds
from tests.support.games import SETTINGS, finished, positions, setting_id

pytestmark = pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)


def seeds(count):
    quick = settings(max_examples=count, derandomize=True, deadline=None, database=None)
    return lambda test: quick(given(seed=st.integers(0, 2**64))(test))


def cards_in(name, state):
    return [card for _, _, place in state.schema.places_in(vars(state)) for card in place]


@seeds(12)
def test_cards_and_chips_are_conserved_and_the_game_ends(setting, seed):
    for game in positions(setting, seed):
        assert Counter(names_of(cards_in(game.name, game.state))) == Counter(game.decks[0])
        if game.name == "mixture":
            assert min(game.scores) >= 0
            assert sum(game.scores) + game.view(None).pot == game.players * game.rules["stack"]
        assert game.move_count < 5000
    assert game.winners == [seat for seat, score in enumerate(game.scores) if score == max(game.scores)]
    assert (game.to_move, game.legal_moves()) == (None, [])
    assert game.name != "mixture" or game.view(None).pot == 0


@seeds(1)
def test_every_listed_move_plays_and_any_other_is_refused(setting, seed):
    rng = random.Random(seed)
    for game in positions(setting, seed):
        legal = game.legal_moves()
        assert len(set(legal)) == len(legal)
        for move in legal:
            assert copy.copy(game).play(move) == move
        hand = getattr(game.view(game.to_move), "hand", [])
        endings = [
            "",
            *map(str, [*range(-1, 13), 51, 101, 102, 129]),
            *rng.sample(NAMES, 3),
            *hand,
            " ".join(hand),
        ]
        before = pack(game.state).tobytes(), game.record()
        for verb in game.spec.notation.verbs:
            for move in {f"{verb} {ending}".strip() for ending in endings} - set(legal):
                with pytest.raises(ValueError, match="Cannot play"):
                    game.play(move)
        assert (pack(game.state).tobytes(), game.record()) == before


@seeds(2)
def test_a_record_cut_at_any_move_replays_and_plays_on(setting, seed):
    whole = finished(setting, seed).record()
    for game in positions(setting, seed):
        record = json.loads(json.dumps(game.record()))
        same = oddhand.replay(record, seed=seed)
        assert same.record() == record
        assert same.view(same.to_move).to_dict() == game.view(game.to_move).to_dict()
        if not game.is_over:
            same.play(whole["moves"][game.move_count])
            assert same.record()["decks"] == whole["decks"][: len(same.decks)]


@seeds(3)
def test_swapping_two_unseen_cards_leaves_a_view_equal(setting, seed):
    rng = random.Random(seed)
    name, players, rules = setting
    one_deal = {
        **rules,
        **oddhand.new(name).spec.one_deal,
        **({"max_redeals": 0} if name == "mixture" else {}),
    }
    for game in positions((name, players, one_deal), seed):
        seat = rng.choice([None, *range(players)])
        view, record = game.view(seat), game.record()
        told = json.dumps(view.history)
        unseen = sorted({card for card in record["decks"][0] if f'"{card}"' not in told})
        if len(unseen) < 2:
            continue
        one, other = rng.sample(unseen, 2)
        swap = {one: other, other: one}
        record["decks"] = [[swap.get(card, card) for card in deck] for deck in record["decks"]]
        record["moves"] = [
            " ".join(swap.get(word, word) for word in move.split()) for move in record["moves"]
        ]
        twin = oddhand.replay(record)
        assert twin.record() != game.record()
        assert twin.view(seat).to_dict() == view.to_dict()
        assert twin.view(seat).known == view.known


@seeds(2)
def test_a_sampled_state_is_whole_and_agrees_with_the_view(setting, seed):
    rng = Rng(seed % 2**62)
    for game in positions(setting, seed):
        seat = rng.below(game.players + 1) + SPECTATOR
        known = game.state.seen_by(seat)
        (memory,) = game.view(None if seat == SPECTATOR else seat).memories_from(-1)
        worlds = sample_worlds(new_chain(known, memory, seat), game.spec.state, 2, rng.roll())
        sample = unpack(game.spec.state, worlds[-1])
        assert Counter(names_of(cards_in(game.name, sample))) == Counter(game.decks[0])
        assert sample.seen_by(seat) == known
        if not game.is_over:
            sample.apply(sample.random_move(rng))
            assert sample.to_move < 0 or len(cards_in(game.name, sample)) == len(game.decks[0])


@seeds(3)
def test_casual_moves_are_legal_and_need_no_hidden_card(setting, seed):
    for game in positions(setting, seed):
        if not game.is_over:
            move = casual_move(game.view(game.to_move).known, Rng(1))
            assert game.state.is_legal(move)
            assert casual_move(game.state, Rng(1)) == move


@seeds(2)
def test_results_account_for_every_score(setting, seed):
    start, *_ = (game.view(None) for game in positions(setting, seed))
    game = finished(setting, seed)
    scores = [game.rules["stack"]] * game.players if game.name == "mixture" else start.scores
    for result in (event for event in game.view(None).history if event["type"] == "result"):
        scores = [score + change for score, change in zip(scores, result["change"], strict=True)]
        assert result["scores"] == scores
        for layer in result.get("layers", []):
            assert sum(layer["shares"]) == layer["amount"] > 0
        for seat, points in enumerate(result.get("points", [])):
            assert sum(trick["points"] for trick in result["tricks"] if trick["seat"] == seat) == points
    assert scores == game.scores
