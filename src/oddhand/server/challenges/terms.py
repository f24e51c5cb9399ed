"""What every try at a challenge has in common: the table, the bots and the cards.

Each shuffle of the first game is stored as the cards that it gave each seat, and the stock that it left. So
a seat gets the same cards even if the deal starts elsewhere, or a rival is out. Whatever the first game does
not settle follows from a secret by SHAKE-256, which no upgrade changes.
"""

import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from oddhand.core.cards import NAMES, names_of
from oddhand.core.game import Game, Shuffler
from oddhand.core.history import Recorder
from oddhand.core.places import SPECTATOR
from oddhand.core.state import CardGame
from oddhand.games import settle
from oddhand.server.identity import digest
from oddhand.server.tables.state import Player, Rules

STOCK = "stock"
_RANK_BYTES = 6


class Terms(BaseModel):
    id: str
    game: str
    rules: Rules
    dealer: int
    seat: int
    # Every seat's bot. The challenger's place is empty.
    players: list[Player]
    open_look: bool = False
    # By `_occasion`, and then by seat or STOCK: cards in the order that they leave the stock.
    decks: dict[str, dict[str, list[str]]] = {}
    secret: str = Field(default_factory=secrets.token_hex)

    def keep_cards(self, record: dict[str, Any]) -> None:
        decks = iter(record["decks"])

        def as_recorded(state: CardGame) -> None:
            cards, kept = next(decks), self.decks.setdefault(_occasion(state), {})
            for receiver, card in zip(_receivers(state), cards, strict=True):
                kept.setdefault(receiver, []).append(card)
            _stack(state, cards)

        game = self._begin(as_recorded)
        for move in record["moves"]:
            game.play(move)

    def deal(self) -> Game:
        return self._begin(self.shuffle)

    def shuffle(self, state: CardGame) -> None:
        occasion, receivers, left = _occasion(state), _receivers(state), Counter(names_of(state.stock))
        # A place is a receiver's nth card.
        places = [(receiver, receivers[:index].count(receiver)) for index, receiver in enumerate(receivers)]
        order = {}
        for receiver, number in places:
            kept = self.decks.get(occasion, {}).get(receiver, [])
            if number < len(kept) and left[kept[number]]:
                order[receiver, number] = kept[number]
                left[kept[number]] -= 1
        spare = {(card, copy) for card, copies in left.items() for copy in range(copies)}
        # The seats come first, so that what they get does not depend on the length of the stock.
        for place in sorted(set(places) - order.keys(), key=lambda place: (place[0] == STOCK, place)):
            chosen = self._favourite(f"{occasion} {place[0]} {place[1]}", spare)
            order[place] = chosen[0]
            spare.remove(chosen)
        _stack(state, [order[place] for place in places])

    def bot_seed(self, moves: int) -> int:
        return int(digest(f"{self.secret} bot {moves}")[:15], 16)

    def _favourite(self, place: str, cards: set[tuple[str, int]]) -> tuple[str, int]:
        """Each place ranks all cards at random, so two stocks that differ a little give it the same one."""
        starts = {card: (card[1] * len(NAMES) + NAMES.index(card[0])) * _RANK_BYTES for card in cards}
        size = max(starts.values()) + _RANK_BYTES
        ranks = hashlib.shake_256(f"{self.secret} {place}".encode()).digest(size)
        return min(cards, key=lambda card: (ranks[starts[card] : starts[card] + _RANK_BYTES], card))

    def _begin(self, shuffler: Shuffler) -> Game:
        setting = settle(self.game, len(self.players), self.rules)
        return Game(setting.spec, setting.options, setting.players, self.dealer, shuffler)


def line_of(moves: Sequence[str]) -> str:
    """Names a position of a challenge, since its cards follow from the moves."""
    return digest(json.dumps(list(moves)))[:24]


def _occasion(state: CardGame) -> str:
    """The deal, its void deals so far and its shuffles so far. A redeal does not shift the later deals."""
    assert isinstance(state, Recorder)
    begun = sum(deal.start["deals_done"] == state.deals_done for deal in state.history.memories[SPECTATOR])
    return f"{state.deals_done + 1}.{begun}.{state.shuffles_in_deal}"


def _receivers(state: CardGame) -> list[str]:
    """The seat that each card of the stock goes to straight after this shuffle, from the top."""
    assert isinstance(state, Recorder)
    cards = sorted(state.stock)
    # Copies of a card cannot be told apart in a hand.
    if len(set(cards)) < len(cards):
        return [STOCK] * len(cards)
    trial = state.clone()
    _stack(trial, names_of(cards))
    trial.shuffled()
    places = trial.schema.places_in(vars(trial))
    holders = {card: str(seat) for _, seat, place in places if seat is not None for card in place}
    return [holders.get(card, STOCK) for card in cards]


def _stack(state: CardGame, top_first: Sequence[str]) -> None:
    state.stock.cells[: len(top_first)] = [NAMES.index(card) for card in reversed(top_first)]
