"""What `oddhand.pettingzoo`, `oddhand.openspiel` and `oddhand.batch` share. Not part of the public API."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand import games
from oddhand.core.derived_encoding import compact_encoding
from oddhand.core.encoding import REWARDS, common_features, earned, mark_legal, observe
from oddhand.core.errors import MoveError, RuleError, quote, unknown
from oddhand.core.notation import read_move
from oddhand.core.options import plain_key, whole_number
from oddhand.core.state import Bounds, CardGame
from oddhand.core.view import View

_MOST_LISTED = 12
_NOT_POSITION = (
    "game",
    "players",
    "rules",
    "move_count",
    "legal_moves",
    "ranges",
    "history",
    "history_from",
    "layout",
)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Says how to get a library that is an optional extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"oddhand.{extra} needs the {extra} extra ({error}). In a clone of oddhand, run "
            f'`uv sync --extra {extra}` or `pip install ".[{extra}]"`.',
            name=error.name,
        ) from None


def position_text(view: View) -> str:
    """A line for each field of the view, leaving out the setting, the history and the legal moves."""
    fields = [item for item in view.to_dict(compact=True).items() if item[0] not in _NOT_POSITION]
    return "\n".join(f"{name}: {json.dumps(value)}".replace('"', "") for name, value in fields)


class Task:
    """A game as a learner meets it: numbered actions, rows of numbers and rewards."""

    def __init__(
        self,
        game: object,
        players: int | None,
        rules: Mapping[str, Any] | None,
        reward: str,
        compact: bool = False,
    ) -> None:
        setting = games.choose(game, players, rules)
        self.spec, self.players, self.options = setting.spec, setting.players, setting.options
        if plain_key(reward) not in REWARDS:
            raise RuleError(unknown("reward", reward, REWARDS))
        self.reward = str(plain_key(reward))
        self.by_score = self.reward == "score"
        self.start = setting.start()
        self.action_count: int = self.start.action_count()
        self.bounds: Bounds = self.start.bounds()
        self.compact = compact  # Only a batch writes these.
        if compact:
            self.features = compact_encoding(self.spec).features(self.start)
        else:
            self.features = common_features(self.players) + self.spec.encoding.features(self.start)
        self._sizes = [math.prod(feature.shape) for feature in self.features]
        self.observation_size = sum(self._sizes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Task, (self.spec, self.players, self.options.to_dict(), self.reward, self.compact)

    def observation(self, state: CardGame, seat: int) -> NDArray[np.float32]:
        row = np.zeros(self.observation_size, np.float32)
        observe(state.seen_by(seat), seat, row)
        return row

    def observation_range(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        lows, highs = np.array([(f.low, f.high) for f in self.features], np.float32).T
        return lows.repeat(self._sizes), highs.repeat(self._sizes)

    def split(self, observations: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        """The features by name, as views into one observation or an array of them."""
        if np.shape(observations)[-1:] != (self.observation_size,):
            raise RuleError(
                f"An observation is {self.observation_size} numbers, not of shape {np.shape(observations)}."
            )
        pieces = np.split(observations, np.cumsum(self._sizes)[:-1], axis=-1)
        return {
            feature.name: piece.reshape(*piece.shape[:-1], *feature.shape)
            for feature, piece in zip(self.features, pieces, strict=True)
        }

    def mask(self, state: CardGame, seat: int) -> NDArray[np.int8]:
        mask = np.zeros(self.action_count, np.int8)
        if seat == state.to_move:
            mark_legal(state.moves(), mask)
        return mask

    def returns(self, state: CardGame) -> list[float]:
        return [earned(state, self.start, seat, self.by_score) for seat in range(self.players)]

    def move_of(self, state: CardGame, action: object) -> str:
        """The text of an action, which must be legal."""
        if state.to_move < 0:
            raise MoveError(f"Cannot take action {quote(action)}: the game is over.")
        code = whole_number(action.item() if isinstance(action, np.ndarray) and action.size == 1 else action)
        if code is None or not state.is_legal(code):
            raise MoveError(self.refusal(state, action if code is None else code))
        return self.spec.notation.write(state, code)

    def action_of(self, state: CardGame, move: str) -> int:
        return read_move(self.spec.notation, state, move)

    def refusal(self, state: CardGame, action: object) -> str:
        write = self.spec.notation.write
        legal = [f"{code} ({write(state, code)})" for code in state.legal_moves()]
        if len(legal) > _MOST_LISTED:
            legal[_MOST_LISTED // 2 : -_MOST_LISTED // 2] = ["..."]
        return f"Cannot take action {quote(action)}. Seat {state.to_move} may take: {', '.join(legal)}."
