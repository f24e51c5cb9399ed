"""A table's clocks: how long things stay up, and when somebody else must move for a person."""

import time
from typing import Literal, NamedTuple

from oddhand.server.tables.state import CurrentGame, Match, Settings

# Seconds at the normal pace.
BOT_MOVE = 0.9
DEALING = 1.2
TRICK = 2.2
UNREAD_SCORE = 6.0
PACES = {"slow": 1.6, "normal": 1.0, "fast": 0.5}

Hold = Literal["trick", "deal"]


class Due(NamedTuple):
    """The next thing to happen unless a person acts first."""

    at: float
    step: Literal["lift_hold", "bot_move", "late_move", "stand_in"]
    # Counts the waits, so that a move thought out for an earlier one can be told to be late.
    turn: int


class Clocks:
    def __init__(self, scale: float) -> None:
        self.hold: Hold | None = None
        self.waiting: list[int] = []
        self.timer_ends: float | None = None
        self.due: Due | None = None
        self._turn = 0
        self._scale = scale
        self._situation: object = None
        self._since = 0.0
        self._away_since: dict[str, float] = {}

    def observe(
        self, current: CurrentGame | None, match: Match | None, present: set[str], settings: Settings
    ) -> None:
        self.hold, self.waiting, self.timer_ends, self.due = None, [], None, None
        if current is None or match is None or match.game.to_move is None:
            self._restart_if_new(None)
            return
        now = time.monotonic()
        away = (seat.member for seat in current.seats if seat.member and seat.member not in present)
        self._away_since = {member: self._away_since.get(member, now) for member in away}
        skipping = {seat.skipping for seat in current.seats if seat.member in present}
        scale = 0 if skipping == {True} else self._scale * PACES[settings.pace]
        mover = current.seats[match.game.to_move]
        if current.reading is not None:
            self.hold = "deal"
            self.waiting = still_reading(current, present)
        elif match.just_ended == "trick" and scale:
            self.hold = "trick"
        # A clock starts again after a pause, and when the first person comes back to an empty table.
        clock = current.paused, settings.turn_seconds, bool(present), bool(self.waiting)
        self._restart_if_new((current.id, match.number, self.hold, mover.automatic, clock))
        if current.paused:
            return

        if self.hold == "trick":
            self.due = Due(self._since + TRICK * scale, "lift_hold", self._turn)
        elif self.hold and not self.waiting:
            self.due = Due(self._since + UNREAD_SCORE * scale, "lift_hold", self._turn)
        elif mover.automatic and not self.hold:
            self.due = Due(
                self._since + (BOT_MOVE + (0 if current.in_deal else DEALING)) * scale, "bot_move", self._turn
            )
        elif present:
            self._wait_for_people(mover.member, settings)

    def _wait_for_people(self, mover: str | None, settings: Settings) -> None:
        dues = []
        if settings.turn_seconds:
            self.timer_ends = self._since + settings.turn_seconds
            dues.append(Due(self.timer_ends, "lift_hold" if self.hold else "late_move", self._turn))
        if settings.stand_in_seconds and not self.hold and mover in self._away_since:
            # A phone that locked while others played has as long as one that locks on its turn.
            missed_since = max(self._since, self._away_since[mover])
            dues.append(Due(missed_since + settings.stand_in_seconds, "stand_in", self._turn))
        self.due = min(dues, default=None)

    def _restart_if_new(self, situation: object) -> None:
        if situation != self._situation:
            self._situation, self._since = situation, time.monotonic()
            self._turn += 1


def still_reading(current: CurrentGame, present: set[str]) -> list[int]:
    seats = current.seats
    return [
        seat for seat in current.reading or [] if seats[seat].member in present and not seats[seat].automatic
    ]
