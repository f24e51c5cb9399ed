"""Mixture's hand-made `strong`, `expert` and rollouts, which still beat the network of `oddhand train`.

Strong draws its move from a policy that `scripts/mixture_training` learns. Expert starts from the same odds,
searches over its rivals' hand ranges, and leans towards the moves that do better there. Both stay mixed.
The imports wait until they are needed, since they load numpy.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from oddhand.core.view import View

if TYPE_CHECKING:
    from oddhand.games.mixture.mind.lookahead import Lookahead


def odds(view: View, level: str, key: int) -> dict[int, float]:
    from oddhand.games.mixture.mind.refining import refined_odds

    lookahead = rollouts(view.known, view, None, view.known.to_move, level, key)
    return refined_odds(lookahead) if level == "expert" else lookahead.odds


def rollouts(known: Any, view: View, memory: Any, seat: int, level: str, key: int) -> "Lookahead":
    from oddhand.games.mixture.mind.lookahead import Lookahead

    return Lookahead(known, view, seat, key)


def kernels() -> tuple[Callable[..., Any], ...]:
    from oddhand.games.mixture.mind.lookahead import look_ahead
    from oddhand.games.mixture.mind.reading import read_script

    return read_script, look_ahead
