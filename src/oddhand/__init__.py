"""Ten-card basketball, Mixture and Angel. The names in `__all__` are the public API."""

from collections.abc import Mapping
from importlib import import_module as _import_module
from os import PathLike as _PathLike
from typing import Any

from oddhand import games as _games
from oddhand.bots import bot
from oddhand.bots import check_turn as _check_turn
from oddhand.bots.hints import hint
from oddhand.bots.reviewing import review
from oddhand.core import game as _game
from oddhand.core import record as _record
from oddhand.core import rng as _rng
from oddhand.core import spec as _spec
from oddhand.core.errors import MoveError as _MoveError
from oddhand.core.errors import OddhandError
from oddhand.core.game import Game
from oddhand.core.state import CardGame as _CardGame
from oddhand.core.view import View

__all__ = ["Game", "OddhandError", "View", "bot", "decode", "encode", "hint", "new", "replay", "review"]


def new(
    game: "str | _PathLike[str] | type[_CardGame]",
    players: int | None = None,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    dealer: int | None = None,
) -> Game:
    """Deal a new game. Without a seed its shuffles cannot be predicted. The first dealer is drawn by lot."""
    setting = _games.choose(game, players, rules)
    if dealer is None:
        dealer = _game.dealer_by_lot(_rng.key_of(seed), setting.players, _rng.Rng())
    dealer = _spec.read_seat(dealer, setting.players, "dealer")
    return Game(setting.spec, setting.options, setting.players, dealer, _game.shuffler_for(seed))


def replay(record: Mapping[str, Any], seed: int | None = None) -> Game:
    """The game that a record holds, ready to be played on. The seed is for later shuffles."""
    return _record.replay_record(record, _games.find, _game.shuffler_for(seed))


def encode(view: View) -> tuple[Any, Any]:
    """The observation and the action mask that the learning environments would give the view's seat."""
    task, seat = _task_of(view)
    return task.observation(view.known, seat), task.mask(view.known, seat)


def decode(view: View, action: int) -> str:
    """The move that an action stands for. It must be legal, and the view that of the seat on turn."""
    if not view.is_over:
        _check_turn(view, "An action")
    return str(_task_of(view)[0].move_of(view.known, action))


def _task_of(view: View) -> tuple[Any, int]:
    from oddhand.research import Task

    if view.seat is None:
        raise _MoveError("A spectator has no observation and no actions. Give a seat's view.")
    return Task(view.spec, view.players, view.rules, "win"), view.seat


def __getattr__(name: str) -> Any:
    """The public submodules load on first use, as they are heavy or need an extra."""
    if name in ("batch", "kit", "lab", "openspiel", "pettingzoo"):
        return _import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
