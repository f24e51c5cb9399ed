"""Guessing the cards that a seat has not seen.

Its own discards may lie in the pile or, after a reshuffle, have reached the stock or some hands and not
others. So the deal's draws and discards are run again with anonymous cards, which are then named to match.
"""

from oddhand.core import bits
from oddhand.core.places import SPECTATOR
from oddhand.core.rng import Rng
from oddhand.games.mixture.rules import SECOND, Mixture

DECK_SIZE = len(Mixture.deck)
_DECK = (1 << DECK_SIZE) - 1
# A card's fate, for one seat, is three bits: held now, passed, exchanged.
_FATES = 8


def fill_unseen(state: Mixture, seat: int, rng: Rng) -> None:
    real = _cards_met(state, seat)
    stock = _run_deal_again(state, rng)
    while not _fates_match(real, _cards_met(state, seat)):
        stock = _run_deal_again(state, rng)

    names, anonymous = state.stock.cells, _cards_met(state, seat)
    for fate in range(_FATES):
        cards, nameless = _with_fate(real, fate), _with_fate(anonymous, fate)
        while nameless:
            card = _any_of(cards, rng)
            cards ^= 1 << card
            names[bits.lowest(nameless)] = card
            nameless &= nameless - 1
    for other in range(state.players):
        state.hands[other].cards = _named(state.hands[other].cards, names)
        state.passed_cards[other] = _named(state.passed_cards[other], names)
        state.exchanged_cards[other] = _named(state.exchanged_cards[other], names)
    state.discards.cards = _named(state.discards.cards, names)
    stock = _named(stock, names)
    for place in range(state.stock.size):
        state.stock.cells[place] = bits.lowest(stock)
        stock &= stock - 1
    rng.shuffle(state.stock.cells, state.stock.size, state.stock.size)


def _run_deal_again(state: Mixture, rng: Rng) -> int:
    """Repeat the deal's public counts with random cards. Returns the set left in the stock."""
    state.discards.cards = 0
    for seat in range(state.players):
        state.hands[seat].cards = state.passed_cards[seat] = state.exchanged_cards[seat] = 0
    stock, seat = _DECK, state.dealer
    # Two cards each, the passes, two more cards each, the exchanges: six times round the table.
    for circuit in range(6 if state.phase >= SECOND else 3):
        for _ in range(bits.count(state.dealt_in)):
            seat = bits.next_after(state.dealt_in, seat)
            due, thrown = 1, 0
            if circuit % 3 == 2:
                due = max(0, state.pass_counts[seat] if circuit == 2 else state.exchange_counts[seat])
                for _ in range(due):
                    thrown |= 1 << _any_of(state.hands[seat].cards ^ thrown, rng)
                state.hands[seat].cards ^= thrown
                if circuit == 2:
                    state.passed_cards[seat] = thrown
                else:
                    state.exchanged_cards[seat] = thrown
            for _ in range(due):
                if stock == 0:
                    stock, state.discards.cards = state.discards.cards, 0
                card = _any_of(stock, rng)
                stock ^= 1 << card
                state.hands[seat].cards |= 1 << card
            state.discards.cards |= thrown
    return stock


def _cards_met(state: Mixture, seat: int) -> tuple[int, int, int]:
    if seat == SPECTATOR:
        return 0, 0, 0
    return state.hands[seat].cards, state.passed_cards[seat], state.exchanged_cards[seat]


def _with_fate(met: tuple[int, int, int], fate: int) -> int:
    cards = _DECK
    for kind in range(3):
        cards &= met[kind] if bits.has(fate, kind) else ~met[kind]
    return cards


def _fates_match(these: tuple[int, int, int], those: tuple[int, int, int]) -> bool:
    differences = 0
    for fate in range(_FATES):
        differences += bits.count(_with_fate(these, fate)) != bits.count(_with_fate(those, fate))
    return differences == 0


def _any_of(cards: int, rng: Rng) -> int:
    return bits.nth(cards, rng.below(bits.count(cards)))


def _named(cards: int, names: list[int]) -> int:
    named = 0
    while cards:
        named |= 1 << names[bits.lowest(cards)]
        cards &= cards - 1
    return named
