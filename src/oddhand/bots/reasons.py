"""Why a move is worth making, in a form that can be said in any language."""

from dataclasses import dataclass
from typing import Any

from oddhand.core.parts import replaceable
from oddhand.core.state import CardGame
from oddhand.core.view import View
from oddhand.words import catalogue, say

Values = dict[str, int | str]


@dataclass(frozen=True)
class Reason:
    """A key of the catalogue and its values. A value that is itself a key stands for that key's wording."""

    key: str
    values: Values

    @property
    def text(self) -> str:
        words = catalogue("en")
        return say(self.key, **{name: words.get(str(value), value) for name, value in self.values.items()})

    def to_dict(self) -> dict[str, Any]:
        return {"key": self.key, "values": dict(self.values)}


@replaceable("coach")
def explain(known: CardGame, move: int, view: View) -> tuple[str, Values] | None:
    """What the move does, from what the seat on turn knows."""
    return None


def reason_for(view: View, move: int, chance: float) -> Reason:
    return Reason(*explain(view.known, move, view) or ("coach.played_out", {"percent": round(100 * chance)}))
