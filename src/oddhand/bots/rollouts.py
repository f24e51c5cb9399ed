"""Running the search kernel on one position."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand.core.game import Game
from oddhand.core.history import Memory
from oddhand.core.parts import replaceable
from oddhand.core.places import SPECTATOR
from oddhand.core.rng import derive
from oddhand.core.spec import GameSpec
from oddhand.core.state import CardGame
from oddhand.core.view import View
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators
from oddhand.kernels.sampling import new_chain
from oddhand.kernels.search import EVERYONE, roll_out

Chances = NDArray[np.float64]


class Rollouts:
    """A stream of samples from what a seat knows, or from a whole state when the seat is EVERYONE."""

    def __init__(self, state: CardGame, memory: Memory, seat: int, skilled: bool, key: int) -> None:
        self.seat = seat
        self.iterations = self.moves_simulated = 0
        self._kernel = compiled(roll_out, type(state))
        self._chain, self._rngs = (
            new_chain(state, memory, max(seat, SPECTATOR), seat != EVERYONE),
            generators(0),
        )
        self._players, self._skilled, self._key = state.players, skilled, key

    def take(self, moves: Sequence[int], samples: int) -> Chances:
        """The chances of winning by sample, move and seat. Each call draws fresh samples."""
        chances = np.empty((samples, len(moves), self._players))
        codes, key = np.array(moves, np.int64), derive(self._key, self.iterations)
        self.moves_simulated += self._kernel(
            self._chain, self.seat, codes, self._skilled, key, self._rngs, chances
        )
        self.iterations += samples * len(moves)
        return chances


@replaceable("strategy")
def rollouts(state: CardGame, view: View, memory: Memory, seat: int, skilled: bool, key: int) -> Rollouts:
    """A game may answer with a sampler of its own, and then lists that sampler's `KERNELS`."""
    return Rollouts(state, memory, seat, skilled, key)


def kernels_of(spec: GameSpec) -> tuple[Callable[..., Any], ...]:
    return getattr(spec.part("strategy"), "KERNELS", (roll_out,))


def from_view(view: View, skilled: bool, key: int) -> Rollouts:
    """For the seat on turn, from what it knows."""
    return rollouts(view.known, view, view.memories_from(-1)[0], view.known.to_move, skilled, key)


def from_above(game: Game, key: int) -> Rollouts:
    """For one who sees every hand, but not the cards to come."""
    return rollouts(
        game.state.copy(), game.view(None), game.state.history.joint_memory(), EVERYONE, True, key
    )
