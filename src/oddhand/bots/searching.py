"""The levels that search."""

from collections.abc import Callable
from functools import partial

from oddhand.bots.candidates import candidates
from oddhand.bots.racing import Estimate, race
from oddhand.bots.rollouts import from_view
from oddhand.core.parts import replaceable
from oddhand.core.rng import Rng, derive
from oddhand.core.state import CardGame
from oddhand.core.view import View
from oddhand.jit import why_not_compiled
from oddhand.kernels.search import roll_out

Search = Callable[[], list[Estimate]]


@replaceable("strategy")
def budget(known: CardGame, level: str) -> int:
    """The most moves that a level, or the review, may simulate for one decision."""
    moves = {"strong": 400_000, "expert": 10_000_000, "review": 300_000}[level]
    return min(moves // 200, 10_000) if why_not_compiled(roll_out, type(known)) else moves


@replaceable("strategy")
def decide(known: CardGame, view: View, level: str, rng: Rng, search: Search) -> int:
    """A level's move. A game that must mix its play replaces this, and need not call `search`."""
    moves = candidates(known)
    return moves[0] if len(moves) == 1 else search()[0].move


def searched_move(view: View, level: str, rng: Rng) -> int:
    key = derive(rng.position, rng.below(1 << 29))
    return decide(view.known, view, level, rng, partial(_search, view, level, key))


def _search(view: View, level: str, key: int) -> list[Estimate]:
    return race(from_view(view, level == "expert", key), candidates(view.known), budget(view.known, level))
