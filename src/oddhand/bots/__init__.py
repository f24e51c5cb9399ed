"""The bots. Any object with `choose(view)` is one. numpy and numba are loaded only when a bot searches."""

from typing import Protocol

from oddhand.bots.warming import is_compiled, warm
from oddhand.core.errors import MoveError, RuleError, unknown
from oddhand.core.options import plain_key
from oddhand.core.rng import Rng, key_of
from oddhand.core.view import View
from oddhand.games import find
from oddhand.kernels.playout import QUICK_LEVELS, quick_move

__all__ = ["LEVELS", "Bot", "bot", "read_level", "ready", "warm"]

LEVELS = (*QUICK_LEVELS, "strong", "expert")


class Bot(Protocol):
    def choose(self, view: View) -> str: ...


class LevelBot:
    def __init__(self, level: str, key: int) -> None:
        self._level, self._rng = level, Rng(key)

    def choose(self, view: View) -> str:
        if view.seat is None or view.seat != view.to_move:
            raise MoveError("A bot needs the view of the seat on turn.")
        if self._level in QUICK_LEVELS:
            move = quick_move(view.known, QUICK_LEVELS.index(self._level), self._rng)
        else:
            from oddhand.bots.searching import searched_move

            move = searched_move(view, self._level, self._rng)
        return view.spec.notation.write(view.known, move)


def read_level(level: object) -> str:
    name = plain_key(level)
    if name not in LEVELS:
        raise RuleError(unknown("bot level", level, LEVELS))
    return str(name)


def bot(level: str, seed: int | None = None) -> Bot:
    """A bot of one of the `LEVELS`. With a seed, the same views in the same order get the same moves."""
    return LevelBot(read_level(level), key_of(seed))


def ready(game: str, level: str = "expert") -> bool:
    """Whether the level can move without waiting for a compile. The coach is ready when the expert is."""
    return read_level(level) in QUICK_LEVELS or is_compiled(find(game))
