"""The parts of a game that oddhand derives or does without, and that a game may supply itself.

A part is any object or module with the functions of its Protocol. Those marked compiled keep to the same
Python as the rules.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar, cast

if TYPE_CHECKING:
    from oddhand.core.cards import Card, Seat, SeatSet
    from oddhand.core.rng import Rng
    from oddhand.core.scene import Display
    from oddhand.core.sentences import Wording

F = TypeVar("F", bound=Callable[..., Any])


class Feature(NamedTuple):
    """A named stretch of an observation, and the range of its numbers."""

    name: str
    shape: tuple[int, ...]
    high: float = 1
    low: float = 0


class Notation(Protocol):
    """Moves as text."""

    @property
    def verbs(self) -> tuple[str, ...]: ...

    def write(self, state: Any, move: int) -> str: ...

    def read(self, state: Any, verb: str, rest: str) -> int:
        """The legal move that a verb and the upper-case text after it name. Raises MoveError if none."""


class ViewFields(Protocol):
    def describe(self, known: Any, seat: Seat, look: bool) -> Mapping[str, Any]:
        """A view's own fields, ready for JSON, from what the seat knows. A spectator's seat is -1."""


class Encoding(Protocol):
    """Observations for learners."""

    def features(self, start: Any) -> list[Feature]: ...

    def observe_game(self, state: Any, seat: Seat, row: Any, at: int) -> int:
        """Compiled. Write into zeros from `row[at]` only what the seat knows, and return where that ends."""


class Sampler(Protocol):
    def fill_unseen(self, known: Any, seat: Seat, rng: Rng) -> None:
        """Compiled. Turn what a seat knows into a whole position that agrees with it."""


class Casual(Protocol):
    def casual_move(self, state: Any, rng: Rng) -> int:
        """Compiled. A move's number, by rules of thumb that read only what the seat on turn knows."""


class Scorer(Protocol):
    def score_cards(self, start: Any, cards: list[Card]) -> Mapping[str, Any]:
        """For `oddhand score`: the `score` and its reasons. Raises CardError if the cards cannot score."""


class Odds(Protocol):
    def ways(self, start: Any) -> Mapping[str, Counter[Any]]:
        """For `oddhand odds`: for each quantity, how many equally likely ways give each value."""


class Standing(Protocol):
    def halfway_leaders(self, state: Any) -> SeatSet:
        """Compiled. The seats ahead halfway through a one-deal game, and none at any other time."""

    def running_scores(self, state: Any) -> list[int] | None:
        """How the seats stand during a deal, or None at a moment when they cannot be compared."""


# A key of the wording catalogue, and its values.
Sentence = tuple[str, dict[str, int | str]]


class Coach(Protocol):
    """Reasons for hints, from what the seat on turn knows."""

    def explain(self, known: Any, move: int, worlds: Callable[[], list[Any]]) -> Sentence:
        """What the move does. `worlds` gives likely whole positions, or none before the search is ready."""

    def contrast(self, known: Any, move: int, other: int, points: float) -> Sentence | None:
        """Why the move beats the other, if that can be said.

        It was found to gain `points` more in this deal. The wording may start with `{other}`, which becomes
        "The next best move" in a hint and "The move played" in a review.
        """

    def kind_of_mistake(self, known: Any, move: int, better: int) -> str:
        """The key of a name for this kind of mistake. Without this function, kinds go by the moves' verbs."""


@dataclass(frozen=True)
class Parts:
    """A variant keeps its parent's parts for as long as they fit: see `GameSpec.part`."""

    notation: Notation | None = None
    view: ViewFields | None = None
    encoding: Encoding | None = None
    sampler: Sampler | None = None
    casual: Casual | None = None
    scorer: Scorer | None = None
    odds: Odds | None = None
    standing: Standing | None = None
    wording: Wording | None = None
    display: Display | None = None
    coach: Coach | None = None
    network: Path | None = None  # A file from `oddhand train`, for `strong`, `expert` and the coach.
    web: Path | None = None  # A folder with the page's renderer.
    words: Path | None = None  # A folder of `<topic>.<language>.json` catalogues.
    # More trained files. Each stands in for `network` at the table sizes and rules that it was trained for.
    specialists: tuple[Path, ...] | None = None


def replaceable(part: str) -> Callable[[F], F]:
    """Let each game replace a function whose first argument is a position, plain or compiled.

    The function of the same name in the game's part is used; without one, the decorated body is.
    """

    def decorate(fallback: F) -> F:
        @cache
        def for_game(game: Any) -> Callable[..., Any]:
            return getattr(game.schema.spec.part(part), fallback.__name__, fallback)

        @wraps(fallback)
        def dispatch(state: Any, *args: Any) -> Any:
            return for_game(state.__class__)(state, *args)

        dispatch.for_game = for_game  # type: ignore[attr-defined]
        return cast(F, dispatch)

    return decorate


def compiled_as(twin: Callable[..., Any]) -> Callable[[F], F]:
    """Have compiled code run `twin` in place of the decorated function."""

    def mark(function: F) -> F:
        function.compiled_twin = twin  # type: ignore[attr-defined]
        return function

    return mark


def in_vectors(function: F) -> F:
    """Have compiled code run many turns of the function's short loops at once, if the processor can."""
    function.in_vectors = True  # type: ignore[attr-defined]
    return function
