"""The moves worth comparing. A game's `strategy` module may replace either function."""

from oddhand.core.parts import replaceable
from oddhand.core.state import CardGame


@replaceable("strategy")
def same_as(known: CardGame, move: int) -> int:
    """One move that stands for all those that the seat on turn cannot tell apart."""
    return move


@replaceable("strategy")
def candidates(known: CardGame) -> list[int]:
    """Each distinct choice, and amounts at widening steps from the least to the greatest."""
    moves = [same_as(known, move) for move in known.moves().listed(amounts=False)]
    start, stop = known.amounts()
    if start < stop:
        moves += [start + 3**power // 2 for power in range(6) if start + 3**power // 2 < stop] + [stop - 1]
    return list(dict.fromkeys(moves))
