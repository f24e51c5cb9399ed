"""Mixture positions with chosen cards."""

import oddhand
from oddhand.core.cards import NAMES

DECK = list(NAMES[:40])


def deal_to(game, hands):
    """A game like this one, which awaits its first announcement, in which all have kept these hands."""
    record, players = game.record(), game.players
    order = [(game.state.dealer + 1 + place) % players for place in range(players)]
    cards = [hands[seat].split()[turn] for turn in range(4) for seat in order]
    deck = cards + [card for card in DECK if card not in cards]
    record["decks"][-1:] = [deck, deck[2 * players :]]
    record["moves"] += ["basta 1"] * players
    return oddhand.replay(record, seed=0)


def dealt(dealers_hand, *moves, first_hand="6D 7D 8D 9D", **rules):
    """Two seats, of which seat 1 deals, after the first announcement and these moves."""
    game = deal_to(oddhand.new("mixture", 2, seed=0, rules=rules, dealer=1), [first_hand, dealers_hand])
    for move in moves:
        game.play(move)
    return game


def heads_up(dealers_hand, *bets, **more):
    """The same, after both have said `play 1`."""
    return dealt(dealers_hand, "play 1", "play 1", *bets, **more)
