"""Basketball's hand-made rollouts, with which the search still beats the network of `oddhand train`.

Strong plays moves out with casual players. Expert and the coach use the skilled player of `skill.py`.
The imports wait until they are needed, since they load numpy.
"""

from collections.abc import Callable
from typing import Any

from oddhand.core.parts import Rollouts
from oddhand.core.view import View


def odds(view: View, level: str, key: int) -> None:
    """The search decides."""


def rollouts(known: Any, view: View, memory: Any, seat: int, level: str, key: int) -> Rollouts:
    from oddhand.games.basketball.mind.playouts import Playouts

    return Playouts(known, memory, seat, level != "strong", key)


def kernels() -> tuple[Callable[..., Any], ...]:
    from oddhand.games.basketball.mind.playouts import play_out

    return (play_out,)
