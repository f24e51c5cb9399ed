"""Moves: how a game declares its verbs and phases, and sets of legal moves.

A move is a number. Each verb has a run of numbers, one for each argument that it can take.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, overload

from oddhand.core import bits
from oddhand.core.cards import CardSet

F = TypeVar("F", bound=Callable[..., Any])

WORD = 63
# Moves other than amounts.
MOST_CHOICES = 4 * WORD
# The largest hand from which a move can name several cards.
MOST_TO_CHOOSE_FROM = 5
_WHOLE_WORD = bits.first(WORD)


class Moves(NamedTuple):
    """A set of moves. `CardGame.offer` makes one, and `|` joins two.

    Moves below MOST_CHOICES are bits of four words. `start` and `stop` bound one run of amounts above those.
    """

    first: int
    second: int
    third: int
    fourth: int
    start: int
    stop: int

    def __or__(self, other: "Moves") -> "Moves":
        has_run = self.start < self.stop
        return Moves(
            self.first | other.first,
            self.second | other.second,
            self.third | other.third,
            self.fourth | other.fourth,
            self.start if has_run else other.start,
            self.stop if has_run else other.stop,
        )

    def choices(self, word: int) -> int:
        """The set of moves from `word * WORD` on, counted from there."""
        return (
            self.first
            if word == 0
            else self.second
            if word == 1
            else self.third
            if word == 2
            else self.fourth
        )

    def has(self, move: int) -> bool:
        if self.start <= move < self.stop:
            return True
        if 0 <= move < WORD:
            return self.first >> move & 1 == 1
        return 0 <= move < MOST_CHOICES and bits.has(self.choices(move // WORD), move % WORD)

    def total(self) -> int:
        choices = bits.count(self.first) + bits.count(self.second) + bits.count(self.third)
        return choices + bits.count(self.fourth) + self.stop - self.start

    def nth(self, index: int) -> int:
        """In ascending order, from 0."""
        if self.second | self.third | self.fourth:
            for word in range(4):
                if index < bits.count(self.choices(word)):
                    return word * WORD + bits.nth(self.choices(word), index)
                index -= bits.count(self.choices(word))
            return self.start + index
        # Nearly every game needs one word, and this way has no branch for the processor to guess wrong.
        count = bits.count(self.first)
        choice = bits.nth(self.first, min(index, count))
        return choice if index < count else self.start + index - count

    def between(self, start: int, stop: int) -> "Moves":
        return Moves(
            self.first & _span(start, stop),
            self.second & _span(start - WORD, stop - WORD),
            self.third & _span(start - 2 * WORD, stop - 2 * WORD),
            self.fourth & _span(start - 3 * WORD, stop - 3 * WORD),
            max(self.start, start),
            max(self.start, start, min(self.stop, stop)),
        )

    def first_between(self, start: int, stop: int) -> int | None:
        """For plain code only."""
        later = self._all_choices() >> start
        move = start + bits.lowest(later) if later else max(start, self.start)
        return move if move < stop and (later or move < self.stop) else None

    def _all_choices(self) -> int:
        return self.first | self.second << WORD | self.third << 2 * WORD | self.fourth << 3 * WORD

    def listed(self, amounts: bool = True) -> list[int]:
        """For plain code only."""
        return [*bits.listed(self._all_choices()), *range(self.start, self.stop if amounts else 0)]


NO_MOVES = Moves(0, 0, 0, 0, 0, 0)


def moves_from(first: int, members: int) -> Moves:
    """The moves `first + n`, for each n in the set."""
    return Moves(
        _shifted(members, first),
        _shifted(members, first - WORD),
        _shifted(members, first - 2 * WORD),
        _shifted(members, first - 3 * WORD),
        0,
        0,
    )


def _shifted(members: int, shift: int) -> int:
    if not -WORD < shift < WORD:
        return 0
    return members << shift & _WHOLE_WORD if shift >= 0 else members >> -shift


def _span(start: int, stop: int) -> int:
    return _shifted(_WHOLE_WORD, max(start, 0)) & _shifted(_WHOLE_WORD, min(stop - WORD, 0))


def cards_at(hand: CardSet, positions: int) -> CardSet:
    """The cards at that set of positions in the sorted hand."""
    cards = 0
    for position in range(MOST_TO_CHOOSE_FROM):
        cards |= (hand & -hand) * (positions >> position & 1)
        hand &= hand - 1
    return cards


# At index n, the set of all sets of positions that have fewer than n members.
SUBSETS_BELOW = tuple(
    sum(1 << subset for subset in range(1 << MOST_TO_CHOOSE_FROM) if subset.bit_count() < size)
    for size in range(MOST_TO_CHOOSE_FROM + 2)
)


@dataclass(frozen=True)
class MoveDeclaration:
    verb: str | None = None
    numbers: range | None = None
    among: str | None = None
    hand_size: int = MOST_TO_CHOOSE_FROM
    may_be_none: bool = True
    secret: bool = False
    numbered_like: str | None = None
    during: str | None = None


@overload
def move(effect: F, /) -> F: ...
@overload
def move(
    *,
    verb: str | None = None,
    numbers: range | None = None,
    among: str | None = None,
    hand_size: int = MOST_TO_CHOOSE_FROM,
    may_be_none: bool = True,
    secret: bool = False,
    numbered_like: str | None = None,
    during: str | None = None,
) -> Callable[[F], F]: ...
def move(effect: Any = None, /, **settings: Any) -> Any:
    """Declare a method to be a move's effect. It takes the seat and at most one argument.

    The argument's annotation says what a player chooses: a Card, Suit, Seat or Slot; an int, one of
    `numbers`; or a CardSet, from their own hand in the field called `among`, which holds `hand_size` cards at
    most. A `secret` move's argument is told to its maker alone. `verb` is the move's first word, if not the
    method's name. A move that is made only `during` one phase can be `numbered_like` another.
    """

    def mark(function: Any) -> Any:
        function.declared_move = MoveDeclaration(**settings)
        return function

    return mark if effect is None else mark(effect)


def phase(legal_moves: F) -> F:
    """Declare a method to be a phase. It takes the seat on turn, and returns the moves that it may make."""
    legal_moves.declared_phase = True  # type: ignore[attr-defined]
    return legal_moves
