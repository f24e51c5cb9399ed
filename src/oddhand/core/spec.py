"""The declaration of a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

from oddhand.core.errors import RuleError, quote
from oddhand.core.history import Narrator
from oddhand.core.notation import Notation
from oddhand.core.options import Options, whole_number
from oddhand.core.parts import part_of
from oddhand.core.state import State


@dataclass(frozen=True, eq=False)
class GameSpec:
    name: str
    min_players: int
    max_players: int
    default_players: int
    options: type[Options]
    presets: Mapping[str, Mapping[str, Any]]
    one_deal: Mapping[str, Any]  # The rules that end a game after its first deal.
    tallies: tuple[str, ...]  # The names of the state's tallies.
    state: type[State]
    narrator: type[Narrator]
    set_up: Callable[[Any, int], State]  # From options and players, the state before `begin_deal()`.
    move_limit: Callable[[Any, int], int]  # From options and players, a bound above every move's code.
    describe: Callable[[Any, int, bool], dict[str, Any]]  # From what a seat knows, its view's own fields.
    score_cards: Callable[[list[int], Any], dict[str, Any]]

    @property
    def notation(self) -> Notation:
        return self.part("notation")  # type: ignore[return-value]

    def part(self, name: str) -> ModuleType | None:
        state_class: type = self.state
        return part_of(state_class, name)

    def read_players(self, players: object) -> int:
        count = self.default_players if players is None else whole_number(players)
        if count is None or not self.min_players <= count <= self.max_players:
            sizes = f"{self.min_players} to " if self.min_players < self.max_players else "exactly "
            raise RuleError(
                f"{self.name} is for {sizes}{self.max_players} players, not {quote(players)}.", kind="players"
            )
        return count

    def narrated(self, options: Options, players: int, dealer: int) -> Narrator:
        """A game that keeps its history, waiting for its first shuffle."""
        state = self.set_up(options, players).copy_as(self.narrator)
        state.dealer = dealer
        state.begin_game()
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        """There is one declaration of each game, so a copy or a pickle only points to it."""
        return _declaration_of, (self.state,)


def _declaration_of(state_class: type) -> Any:
    return import_module(state_class.__module__.rpartition(".")[0]).SPEC


def read_seat(seat: object, players: int, role: str) -> int:
    number = whole_number(seat)
    if number is None or not 0 <= number < players:
        raise RuleError(f"The {role} must be from 0 to {players - 1}, not {quote(seat)}.")
    return number
