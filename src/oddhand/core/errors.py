"""Errors for bad input. Each message says what is wrong and what would be right."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 40


class OddhandError(ValueError):
    """Bad input of any kind. Keywords give the cause as data, for the page to word in any language."""

    def __init__(self, *args: object, **cause: object) -> None:
        super().__init__(*args)
        self._cause = cause


class CardError(OddhandError):
    """Text that is not a card, or cards that cannot be held together."""


class MoveError(OddhandError):
    """A move that cannot be read or may not be played now."""


class RuleError(OddhandError):
    """A game, rule, table size or seat that does not exist."""


class GameError(OddhandError):
    """A mistake in the code that declares a game."""


class RecordError(OddhandError):
    """A record that does not describe a game."""


class FileError(OddhandError):
    """A file that cannot be read or written."""


def cause_of(error: OddhandError) -> dict[str, object]:
    return error._cause


def quote(value: object) -> str:
    """Someone's input, made short and free of control characters, for use in a message."""
    if isinstance(value, dict | list | tuple) and value:
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 3 * _LONGEST_QUOTE:
        return "a huge number"
    if isinstance(value, str) and len(value) > _LONGEST_QUOTE:
        value = value[:_LONGEST_QUOTE] + "..."
    return repr(value)


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """The message for a name that is not among the choices, with a guess at the one meant."""
    names = list(choices)
    close = get_close_matches(name[:_LONGEST_QUOTE].lower(), names, n=1) if isinstance(name, str) else []
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return f"Unknown {kind} {quote(name)}.{guess} Choose from: {', '.join(names)}."
