"""How a game declares its fields: places for cards, numbers and options, and who sees each."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

T = TypeVar("T")

PER_SEAT = "per seat"
PerSeat = Annotated[list[T], PER_SEAT]

Audience = Literal["public", "private", "hidden"]


@dataclass(frozen=True)
class FieldDeclaration:
    audience: Audience
    start: int | None = None
    size: int | None = None
    lasting: bool = False
    face_down: bool = False


@dataclass(frozen=True)
class OptionDeclaration:
    default: Any
    limits: dict[str, Any]

    def pydantic_field(self) -> Any:
        return Field(self.default, **self.limits)


def public(
    start: int | None = None, *, size: int | None = None, lasting: bool = False, face_down: bool = False
) -> Any:
    """A field that everyone sees. Each deal empties it or sets it to `start`, unless it is `lasting`.

    `size` is the length of a Row or a list, or the most that a Pile holds. A `face_down` place is drawn as a
    stack, like tricks won: everyone has seen its cards, but nobody needs to look.
    """
    return FieldDeclaration("public", start, size, lasting, face_down)


def private(start: int | None = None, *, size: int | None = None) -> Any:
    """A PerSeat field in which each seat sees only its own entry."""
    return FieldDeclaration("private", start, size)


def hidden(start: int | None = None, *, size: int | None = None) -> Any:
    """A field that nobody sees."""
    return FieldDeclaration("hidden", start, size)


def option(default: Any, **limits: Any) -> Any:
    """A rule that a table can change. The limits are pydantic's: an int needs both `ge` and `le`."""
    return OptionDeclaration(default, limits)
