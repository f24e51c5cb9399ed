"""How much one server takes on. docs/hosting.md explains each limit."""

import os
import time
from collections import OrderedDict
from dataclasses import dataclass, fields

from oddhand.core.errors import OddhandError

CHALLENGE_MOVES = 5000
CHAT_LENGTH = 300
CHAT_LINES = 50
MESSAGE_BYTES = 8 * 1024
UPLOAD_BYTES = 4 * 1024 * 1024
UNSENT_BYTES = 512 * 1024
VIEWS_PER_REQUEST = 100
# What counts against a quota: about what each takes on disk.
TABLE_BYTES, GAME_BYTES, MOVE_BYTES = 4000, 2000, 100


@dataclass(frozen=True, slots=True)
class Limits:
    """The limits that a host may change, each by an environment variable such as ODDHAND_TABLES."""

    tables: float = 1000
    members: float = 32
    visitors: float = 32
    member_connections: float = 8
    address_connections: float = 200
    connections: float = 4000
    messages_per_second: float = 20
    requests_per_second: float = 5
    person_megabytes: float = 100
    address_megabytes: float = 500
    megabytes: float = 10000
    person_jobs: float = 8
    address_jobs: float = 24
    jobs: float = 64
    job_seconds: float = 600
    bot_seconds: float = 5
    beat_seconds: float = 5
    host_seconds: float = 30
    idle_seconds: float = 60
    bot_games: float = 24
    niceness: float = 19
    pace: float = 1
    compile_ahead: float = 1

    @classmethod
    def from_environment(cls) -> "Limits":
        values = {}
        for field in fields(cls):
            variable = f"ODDHAND_{field.name.upper()}"
            if text := os.environ.get(variable):
                values[field.name] = _number(
                    variable, text, zero_allowed=field.name in ("pace", "compile_ahead", "niceness")
                )
        return cls(**values)


def _number(variable: str, text: str, *, zero_allowed: bool) -> float:
    try:
        value = float(text)
    except ValueError:
        value = -1
    if not 0 <= value <= 1e9 or (value == 0 and not zero_allowed):
        raise OddhandError(f"{variable} must be a positive number, not {text!r}.")
    return value


class TokenBucket:
    """A steady rate, and ten seconds' worth in a burst."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._left = self._burst = max(1.0, per_second * 10)
        self._counted = time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._counted) * self._per_second)
        self._counted = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class RateLimiter:
    """A token bucket for each of the addresses most recently heard from."""

    REMEMBERED = 10_000

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._by_address: OrderedDict[str, TokenBucket] = OrderedDict()

    def spend(self, address: str) -> bool:
        bucket = self._by_address.pop(address, None) or TokenBucket(self._per_second)
        self._by_address[address] = bucket
        if len(self._by_address) > self.REMEMBERED:
            self._by_address.popitem(last=False)
        return bucket.spend()
