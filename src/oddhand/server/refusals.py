"""The one way the server says no: a code and a cause that the page translates, and the same in English."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from oddhand.core.errors import OddhandError, cause_of, quote

log = logging.getLogger("oddhand.server")

# Every code, with its HTTP status.
STATUSES = {
    **dict.fromkeys(["bad_message", "bad_rules", "bad_record", "bad_name", "bad_claim", "illegal_move"], 400),
    "bad_token": 401,
    **dict.fromkeys(["forbidden", "locked", "removed", "moved", "not_member", "not_host"], 403),
    **dict.fromkeys(["hints_off", "no_undo", "declined"], 403),
    **dict.fromkeys(["no_table", "no_record", "no_job", "not_found"], 404),
    **dict.fromkeys(["table_full", "already_seated", "name_taken", "not_your_turn", "stale", "not_now"], 409),
    "cancelled": 409,
    "too_big": 413,
    "too_fast": 429,
    "internal": 500,
    **dict.fromkeys(["too_many_tables", "too_many_connections", "busy"], 503),
    **dict.fromkeys(["storage", "quota", "server_full"], 507),
}


class Refusal(OddhandError):
    def __init__(self, code: str, detail: str, **cause: object) -> None:
        super().__init__(detail, **cause)
        self.code = code
        self.status = STATUSES[code]

    def to_dict(self) -> dict[str, Any]:
        cause = {name: _printable(value) for name, value in cause_of(self).items()}
        return {"code": self.code, "detail": str(self), **({"cause": cause} if cause else {})}


def _printable(value: object) -> str:
    """A cause may hold someone's input, of any type and size."""
    return quote(value)[1:-1] if isinstance(value, str) else quote(value)


@contextmanager
def refused_as(code: str, **cause: object) -> Iterator[None]:
    """Gives the engine's complaint about someone's input a code for the page."""
    try:
        yield
    except OddhandError as error:
        raise Refusal(code, str(error), **cause | cause_of(error)) from error


def as_refusal(error: Exception) -> Refusal:
    """What to tell a browser. An unforeseen error is only logged: its text could name hidden cards."""
    if isinstance(error, Refusal):
        return error
    log.error("Unexpected error", exc_info=error)
    return Refusal("internal", "The server made a mistake. Its log has the details.")
