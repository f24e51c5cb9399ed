"""A small seeded generator that gives the same numbers plain and compiled, on every platform."""

import hashlib
import operator
import secrets
from dataclasses import dataclass
from typing import Any

from oddhand.core.errors import RuleError, quote

# With 62 bits no sum overflows, and a wrapped product has the same low bits as Python's exact one.
_MASK = (1 << 62) - 1
_STEP = 0x9E3779B97F4A7C15 & _MASK
ROLL_BITS = 33


def _scramble(value: int) -> int:
    """SplitMix64's finaliser, cut down to 62 bits."""
    value = (value ^ value >> 30) * 0x3F58476D1CE4E5B9 & _MASK
    value = (value ^ value >> 27) * 0x14D049BB133111EB & _MASK
    return value ^ value >> 31


def derive(key: int, index: int) -> int:
    """The key of an independent stream: one for each game of a run, each shuffle of a game, and so on."""
    return _scramble(_scramble(key + _STEP & _MASK) + (index & _MASK) & _MASK)


def key_of(seed: int | None) -> int:
    """The key for a user's seed, which may be any whole number; a fresh one for `None`."""
    if seed is None:
        return secrets.randbits(62)
    try:
        digest = hashlib.sha256(hex(operator.index(seed)).encode()).digest()
    except TypeError:
        raise RuleError(f"A seed is a whole number, not {quote(seed)}.") from None
    return int.from_bytes(digest[:8]) & _MASK


@dataclass(slots=True)
class Rng:
    """Starts from a key made by `key_of` or `derive`. Not for secrets."""

    position: int = 0

    def below(self, limit: int) -> int:
        """Uniform on 0 to `limit - 1`, for limits under 2**30."""
        return self.roll() * limit >> ROLL_BITS

    def roll(self) -> int:
        """Uniform on 0 to `2**ROLL_BITS - 1`."""
        self.position = self.position + _STEP & _MASK
        return _scramble(self.position) >> 62 - ROLL_BITS

    def fraction(self) -> float:
        """Uniform on [0, 1)."""
        return self.roll() / (1 << ROLL_BITS)

    def shuffle(self, row: Any, size: int, depth: int) -> None:
        """Shuffle a pile whose top is `row[size - 1]`, as far as its top `depth` cards."""
        position = self.position  # A local stays in a register while the row is written to.
        for place in range(size - 1, max(size - 1 - depth, 0), -1):
            position = position + _STEP & _MASK
            other = place - ((_scramble(position) >> 62 - ROLL_BITS) * (place + 1) >> ROLL_BITS)
            row[place], row[other] = row[other], row[place]
        self.position = position
