"""The one way the server says no: a code and a cause that the page translates, and the same in English."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from oddhand.core.errors import GameError, OddhandError, cause_of, quote
from oddhand.core.state import CardGame
from oddhand.games import BUILT_IN, GAMES, explained

log = logging.getLogger("oddhand.server")

# Every code, with its HTTP status.
STATUSES = {
    **dict.fromkeys(["bad_message", "bad_rules", "bad_record", "bad_name", "bad_claim", "illegal_move"], 400),
    "bad_link": 400,
    "bad_token": 401,
    **dict.fromkeys(["forbidden", "locked", "removed", "moved", "not_member", "not_host"], 403),
    **dict.fromkeys(["hints_off", "no_undo", "declined", "unfinished", "private"], 403),
    **dict.fromkeys(["no_table", "no_record", "no_job", "no_game", "no_position", "not_found"], 404),
    "no_challenge": 404,
    **dict.fromkeys(["table_full", "already_seated", "name_taken", "not_your_turn", "stale", "not_now"], 409),
    "cancelled": 409,
    "game_changed": 409,
    "too_big": 413,
    "too_fast": 429,
    **dict.fromkeys(["internal", "game_error"], 500),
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
    except GameError:
        raise
    except OddhandError as error:
        raise Refusal(code, str(error), **cause | cause_of(error)) from error


@contextmanager
def stored_game(name: str) -> Iterator[None]:
    """For reading a stored table or record, which may have outlasted its game or that game's rules."""
    if name not in GAMES:
        raise Refusal("no_game", f"The game {name} is not installed. What was played is kept.", name=name)
    try:
        yield
    except OddhandError as error:
        if isinstance(error, Refusal) or name in BUILT_IN:
            raise
        # The error's own text could name hidden cards.
        log.warning("A stored game of %s no longer replays. %s", name, error)
        raise Refusal("game_changed", f"The rules of {name} no longer allow what was played.") from error


def as_refusal(error: Exception) -> Refusal:
    """What to tell a browser. An unforeseen error is only logged: its text could name hidden cards."""
    if isinstance(error, Refusal):
        return error
    frames = traceback.walk_tb(error.__traceback__)
    if any(isinstance(frame.f_locals.get("self"), CardGame) for frame, _ in frames):
        log.error("A game's rules failed. %s", explained(error), exc_info=error)
        return Refusal(
            "game_error", "The game's rules failed, so nothing was done. The server's log says where."
        )
    log.error("Unexpected error", exc_info=error)
    return Refusal("internal", "The server made a mistake. Its log has the details.")
