"""A position, as OpenSpiel plays it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import pyspiel

from oddhand.core.cards import NAMES, names_of
from oddhand.core.errors import GameError, MoveError
from oddhand.core.game import RECORD_FORMAT
from oddhand.core.spec import read_seat
from oddhand.core.state import OVER, SHUFFLE
from oddhand.core.view import View
from oddhand.kernels.sampling import new_chain, past_of, sample_worlds
from oddhand.research import Task

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_PLAYER_FOR = {SHUFFLE: _CHANCE, OVER: _TERMINAL}


class SpielState(pyspiel.State):  # type: ignore[misc]
    """The first chance event draws the dealer. Each later one is the next card of a shuffle, from the top."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        # OpenSpiel clones by making a new state and deep-copying its attributes, so there is only this one.
        self.table: Table | None = None

    def current_player(self) -> int:
        to_move = SHUFFLE if self.table is None else self.table.state.to_move
        return _PLAYER_FOR.get(to_move, to_move)

    def is_terminal(self) -> bool:
        return self.table is not None and self.table.state.to_move == OVER

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self.table is None:
            dealers = self.get_game().first_dealers
            return [(dealer, 1 / len(dealers)) for dealer in dealers]
        if self.table.state.to_move != SHUFFLE:
            raise MoveError("This is not a chance node.")
        return self.table.card_chances()

    # At a chance node OpenSpiel gives a player the chance outcomes, and then writes them past the end of the
    # player's shorter mask.

    def legal_actions(self, *player: int) -> Any:
        return [] if self._is_waiting(*player) else super().legal_actions(*player)

    def legal_actions_mask(self, *player: int) -> Any:
        if self._is_waiting(*player):
            return [0] * self.num_distinct_actions()
        return super().legal_actions_mask(*player)

    def _is_waiting(self, player: int = _CHANCE) -> bool:
        return player != _CHANCE and self.current_player() == _CHANCE

    def returns(self) -> list[float]:
        if self.table is None or not self.is_terminal():
            return [0.0] * int(self.num_players())
        return self.table.task.returns(self.table.state)

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> Any:
        """A new state, with a history of its own, that the player cannot tell from this one."""
        twin = self.get_game().new_initial_state()
        if self.table is not None:
            seat = read_seat(player_id, self.table.task.players, "player")
            twin.apply_action(self.table.first_dealer)
            actions = _invented_actions(self.view(seat), seat, twin.table, Random(probability_sampler()))
            for _ in range(self.move_number() - 1):
                twin.apply_action(next(actions))
        return twin

    def view(self, player: int | None) -> View:
        """What oddhand's bots and `oddhand.hint` take."""
        table = self._dealt()
        seat = None if player is None else read_seat(player, table.task.players, "player")
        return View(table.task.spec, table.task.options, table.state, seat)

    def action_of(self, move: str) -> int:
        table = self._dealt()
        if table.state.to_move == SHUFFLE:
            raise MoveError("This is a chance node, so no one may move.")
        return table.task.action_of(table.state, move)

    def __str__(self) -> str:
        """The record so far, as JSON, hidden cards included."""
        return "{}" if self.table is None else json.dumps(self.table.record())

    def _legal_actions(self, player: int) -> list[int]:
        return self._dealt().state.legal_moves()

    def _apply_action(self, action: int) -> None:
        if self.table is None:
            game = self.get_game()
            if action not in game.first_dealers:
                raise MoveError(f"Chance outcome {action} is not among the dealers, {game.first_dealers}.")
            self.table = Table(game.task, action)
        elif self.table.state.to_move == SHUFFLE:
            self.table.place(action)
        else:
            self.table.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"dealer {action}" if self.table is None else f"card {NAMES[action]}"
        table = self._dealt()
        return table.task.spec.notation.write(table.state.seen_by(player), action)

    def _dealt(self) -> "Table":
        if self.table is None:
            raise MoveError("The dealer is not drawn yet. Apply a chance outcome first.")
        return self.table


class Table:
    """A game whose shuffles are made from outside, one card at a time."""

    def __init__(self, task: Task, dealer: int) -> None:
        self.task, self.first_dealer = task, dealer
        self.state = task.spec.recorded(task.options, task.players, dealer)
        self.moves: list[str] = []
        self.decks: list[list[int]] = []
        self.placed = 0  # How many cards of the present shuffle have their places.

    def unplaced(self) -> list[int]:
        return self.state.stock.cells[: self.state.stock.size - self.placed]

    def card_chances(self) -> list[tuple[int, float]]:
        cards = sorted(self.unplaced())
        return [(card, count / len(cards)) for card, count in Counter(cards).items()]

    def place(self, card: int) -> None:
        stock, place = self.state.stock.cells, self.state.stock.size - 1 - self.placed
        try:
            found = stock.index(card, 0, place + 1)
        except ValueError:
            raise MoveError(f"Chance outcome {card} is not among the cards being shuffled.") from None
        stock[found], stock[place] = stock[place], card
        self.placed += 1
        self._finish_shuffles()

    def play(self, action: int) -> None:
        self.moves.append(self.task.move_of(self.state, action))
        self.state.apply(action)
        self._finish_shuffles()

    def __deepcopy__(self, memo: object) -> "Table":
        twin = object.__new__(Table)
        vars(twin).update(vars(self), state=self.state.clone(), moves=self.moves[:], decks=self.decks[:])
        return twin

    def record(self) -> dict[str, Any]:
        begun = [list(self.state.stock)[::-1][: self.placed]] if self.placed else []
        return {
            "format": RECORD_FORMAT,
            "game": self.task.spec.name,
            "players": self.task.players,
            "rules": self.task.options.to_dict(),
            "dealer": self.first_dealer,
            "decks": [names_of(deck) for deck in self.decks + begun],
            "moves": self.moves[:],
        }

    def _finish_shuffles(self) -> None:
        state = self.state
        while state.to_move == SHUFFLE and self.placed == state.stock.size:
            self.decks.append(list(state.stock)[::-1])
            self.placed = 0
            state.shuffled()


def _invented_actions(view: View, seat: int, table: Table, rng: Random) -> Iterator[int]:
    """Actions that lead a new table to the view's position, drawn from the view alone.

    Apply each before asking for the next.
    """
    memories = view.memories_from(0)
    for memory in memories:
        chain = new_chain(
            view.known, memory, seat, is_present_deal=memory is memories[-1] and not view.is_over
        )
        if sample_worlds(chain, view.spec.state, 1, rng.getrandbits(62)) is None:
            raise GameError(f"No other deal was found that fits all that seat {seat} has seen.")
        for step in past_of(chain):
            yield from step if isinstance(step, list) else [step]
    # The view was taken in the middle of a shuffle.
    while True:
        yield rng.choice(table.unplaced())
