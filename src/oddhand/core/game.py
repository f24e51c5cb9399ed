"""The checked game: text in, text out, and never an illegal move."""

import copy
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from oddhand.core import bits
from oddhand.core.cards import names_of
from oddhand.core.notation import read_move
from oddhand.core.options import Options
from oddhand.core.rng import Rng, derive, key_of
from oddhand.core.spec import GameSpec, read_seat
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.core.view import View

RECORD_FORMAT = 1

# Reorders the stock of a position that is waiting for a shuffle.
Shuffler = Callable[[CardGame], None]


class Game:
    """A game in progress. Make one with `oddhand.new` or `oddhand.replay`."""

    def __init__(
        self,
        spec: GameSpec,
        options: Options,
        players: int,
        dealer: int,
        shuffler: Shuffler,
        lasting: Mapping[str, Any] | None = None,
    ) -> None:
        self.name = spec.name
        self.players = players
        # For oddhand's own use; not part of the public API.
        self.spec, self.options, self.shuffler = spec, options, shuffler
        self.state = spec.recorded(options, players, dealer, lasting)
        self._first_dealer = dealer
        self._moves: list[str] = []
        self._decks: list[tuple[str, ...]] = []
        self._shuffle()

    @property
    def rules(self) -> dict[str, Any]:
        return self.options.to_dict()

    @property
    def is_over(self) -> bool:
        return self.state.to_move == OVER

    @property
    def to_move(self) -> int | None:
        return None if self.is_over else self.state.to_move

    @property
    def scores(self) -> list[int]:
        return self.state.scores[:]

    @property
    def winners(self) -> list[int]:
        return bits.listed(self.state.leaders()) if self.is_over else []

    @property
    def move_count(self) -> int:
        return len(self._moves)

    @property
    def moves(self) -> Sequence[str]:
        """The moves so far, uncopied, so that they can be stored as they come."""
        return self._moves

    @property
    def decks(self) -> Sequence[Sequence[str]]:
        """The outcome of each shuffle so far, likewise."""
        return self._decks

    def legal_moves(self) -> list[str]:
        write = self.spec.notation.write
        return [] if self.is_over else [write(self.state, move) for move in self.state.legal_moves()]

    def play(self, move: str) -> str:
        """Make a move for the seat on turn, and return it as a record writes it."""
        return self._play_legal(read_move(self.spec.notation, self.state, move))

    def _play_legal(self, code: int) -> str:
        text = self.spec.notation.write(self.state, code)
        self._moves.append(text)
        self.state.apply(code)
        self._shuffle()
        return text

    def view(self, seat: int | None) -> View:
        viewer = None if seat is None else read_seat(seat, self.players, "seat")
        return View(self.spec, self.options, self.state, viewer)

    def record(self) -> dict[str, Any]:
        """The whole game, hidden cards included, ready for JSON."""
        return {
            "format": RECORD_FORMAT,
            "game": self.name,
            "players": self.players,
            "rules": self.rules,
            "dealer": self._first_dealer,
            "decks": [list(deck) for deck in self._decks],
            "moves": self._moves[:],
        }

    def __copy__(self) -> "Game":
        twin = object.__new__(Game)
        vars(twin).update(vars(self), state=self.state.clone(), _moves=self._moves[:], _decks=self._decks[:])
        return twin

    def __deepcopy__(self, memo: object) -> "Game":
        return copy.copy(self)

    def __repr__(self) -> str:
        return f"<Game of {self.name} for {self.players}, after {self.move_count} moves>"

    def _shuffle(self) -> None:
        state = self.state
        while state.to_move == SHUFFLE:
            self.shuffler(state)
            self._decks.append(tuple(names_of(list(state.stock)[::-1])))
            state.shuffled()


def shuffle_unpredictably(state: CardGame) -> None:
    # Sorting by random keys asks the system for its randomness once, and not for each card.
    keys = memoryview(secrets.token_bytes(8 * state.stock.size)).cast("Q")
    state.stock.cells[: len(keys)] = [card for _, card in sorted(zip(keys, state.stock, strict=True))]


def shuffle_by_key(key: int, state: CardGame) -> None:
    rng = Rng()
    state.shuffle_by_key(key, rng)
    # Play never reaches the rest, but a record shows it.
    rest = state.stock.size - state.stock_reach()
    rng.shuffle(state.stock.cells, rest, rest)


def shuffler_for(seed: int | None) -> Shuffler:
    return shuffle_unpredictably if seed is None else partial(shuffle_by_key, key_of(seed))


def dealer_by_lot(key: int, players: int, rng: Rng) -> int:
    rng.position = derive(key, 0)
    return rng.below(players)
