"""Swapping cards that a seat has not seen changes nothing that the seat is given."""

import random
import re

import numpy as np
import pytest

import oddhand
from oddhand.core import bits
from oddhand.core.cards import NAMES
from oddhand.core.encoding import observe
from oddhand.research import Task
from tests.support.research import every_setting, positions, spiel_game, spiel_state

# Which places of the first deck a seat has not seen. Worked out from the true state, not from any view.


def unseen_in_angel(game, seat):
    state = game.state
    seen = state.shown | state.hands[seat].cards
    return places_without(game, seen)


def unseen_in_mixture(game, seat):
    state = game.state
    return places_without(
        game, state.hands[seat].cards | state.passed_cards[seat] | state.exchanged_cards[seat]
    )


def unseen_in_basketball(game, seat):
    state, players = game.state, game.players
    slots = [
        slot * players + (owner - state.dealer - 1) % players
        for owner in range(players)
        for slot in bits.listed(state.slots[owner].face_down)
        if owner != seat or slot >= 5
    ]
    top = state.deck_size() - state.stock.size
    stock = range(top + (state.is_drawing() and state.to_move == seat), state.deck_size())
    return slots + ([] if state.recycled else list(stock))


def places_without(game, seen):
    return [place for place, card in enumerate(game.decks[0]) if not bits.has(seen, NAMES.index(card))]


UNSEEN = {"angel": unseen_in_angel, "basketball": unseen_in_basketball, "mixture": unseen_in_mixture}


def with_unseen_cards_swapped(game, seat, rng):
    record, deck = game.record(), game.decks[0]
    places = UNSEEN[game.name](game, seat)
    cards = [deck[place] for place in rng.sample(places, len(places))]
    if game.name == "mixture":
        # Its moves and later shuffles name hidden cards too.
        renamed = {deck[place]: card for place, card in zip(places, cards, strict=True)}
        record["decks"] = [[renamed.get(card, card) for card in later] for later in record["decks"]]
        record["moves"] = [re.sub(r"\w+", lambda m: renamed.get(m[0], m[0]), move) for move in game.moves]
    for place, card in zip(places, cards, strict=True):
        record["decks"][0][place] = card
    return record


def look_alikes(name, players, rules):
    """A seat, a position in a game's first deal, and the same with the seat's unseen cards swapped."""
    rng, found = random.Random(1), 0
    for seed in range(2):
        for game in positions(name, players, rules, seed):
            if game.state.deals_begun > 1 or game.is_over:
                break
            if game.move_count < 2 or rng.random() < 1 / (players + 1 + game.move_count / 5):
                for seat in {game.to_move, rng.randrange(players)}:
                    swapped = with_unseen_cards_swapped(game, seat, rng)
                    found += swapped != game.record()
                    yield seat, game.record(), swapped
    assert found >= 4


@every_setting
def test_pettingzoo_leaks_nothing(game, players, rules):
    pytest.importorskip("pettingzoo")
    from oddhand.pettingzoo import env

    table = env(game, players, rules, render_mode="ansi")

    def given_to(agent, record):
        table.reset(options={"record": record})
        return table.observe(agent), table.infos[agent], table.agent_selection == agent and table.render()

    for seat, record, swapped in look_alikes(game, players, rules):
        np.testing.assert_equal(given_to(f"player_{seat}", record), given_to(f"player_{seat}", swapped))


@every_setting
def test_openspiel_leaks_nothing(game, players, rules):
    pyspiel = pytest.importorskip("pyspiel")
    import oddhand.openspiel  # noqa: F401

    loaded = spiel_game(game, players, rules)
    spectators = [
        loaded.make_py_observer(
            pyspiel.IIGObservationType(perfect_recall=recall, private_info=pyspiel.PrivateInfoType.NONE)
        )
        for recall in (True, False)
    ]

    def given_to(seat, record):
        state = spiel_state(loaded, record)
        return (
            state.information_state_string(seat),
            state.observation_string(seat),
            state.observation_tensor(seat),
            [(action, state.action_to_string(seat, action)) for action in state.legal_actions(seat)],
            [spectator.string_from(state, seat) for spectator in spectators],
            state.resample_from_infostate(seat, lambda: 0.5).history(),
        )

    for seat, record, swapped in look_alikes(game, players, rules):
        assert given_to(seat, record) == given_to(seat, swapped)


@every_setting
def test_observing_the_whole_state_as_the_batch_does_leaks_nothing(game, players, rules):
    size = Task(game, players, rules, "win").observation_size
    for seat, *records in look_alikes(game, players, rules):
        rows = np.zeros((2, size), np.float32)
        for row, record in zip(rows, records, strict=True):
            assert observe(oddhand.replay(record).state, seat, row) == size
        np.testing.assert_equal(*rows)
