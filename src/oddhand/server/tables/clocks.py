"""A table's clocks: how long things stay on show, and when a bot moves for a person."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from oddhand.server.tables.match import Match
from oddhand.server.tables.presence import Presence
from oddhand.server.tables.state import CurrentGame, Settings, TableState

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
    step: Literal["lift_hold", "bot_move", "late_move", "stand_in", "lapse"]
    # Tells positions apart, so that a move thought out for an earlier one is dropped.
    serial: int = 0
    # Whom a bot is to stand in for.
    member: str = ""


class _Stopwatch:
    """Starts again whenever it is shown something new."""

    def __init__(self) -> None:
        self.started = 0.0
        self.starts = 0
        self._shown: object = None

    def show(self, situation: object, now: float) -> None:
        if situation != self._shown:
            self._shown, self.started = situation, now
            self.starts += 1


class Clocks:
    def __init__(self, scale: float) -> None:
        self.hold: Hold | None = None
        self.waiting: list[int] = []
        self.timer_ends: float | None = None
        self.due: Due | None = None
        self._scale = scale
        self._play, self._turn, self._move = _Stopwatch(), _Stopwatch(), _Stopwatch()

    def observe(self, state: TableState, match: Match | None, presence: Presence, now: float) -> None:
        self.hold, self.waiting, self.timer_ends = None, [], None
        dues = []
        if presence.hosting_lapses_at is not None and not presence.hosting_lapsed:
            dues.append(Due(presence.hosting_lapses_at, "lapse"))
        if (current := state.running) and match:
            looking = presence.last_looking
            skipping = {seat.skipping for seat in current.seats if seat.member in looking}
            scale = 0 if skipping == {True} else self._scale * PACES[state.settings.pace]
            self._follow(current, match, state.settings, looking, scale, now)
            if not current.paused:
                dues += self._next_step(current, match, state.settings, looking, scale)
            if presence.not_looking_since and looking and not current.paused:
                dues += self._stand_ins(current, state.settings, presence)
        else:
            self._play.show(None, now)
        self.due = min(dues, default=None)

    def _follow(
        self,
        current: CurrentGame,
        match: Match,
        settings: Settings,
        looking: set[str],
        scale: float,
        now: float,
    ) -> None:
        if current.reading is not None:
            self.hold, self.waiting = "deal", still_reading(current, looking)
        elif match.just_ended == "trick" and scale:
            self.hold = "trick"
        # Every clock starts again after a pause, and when the first person comes back to an empty table.
        self._play.show((current.id, current.paused, bool(looking)), now)
        wait = self._play.starts, self.hold, bool(self.waiting), current.seats[match.mover].automatic
        self._turn.show((wait, match.turn_began, settings.turn_seconds), now)
        self._move.show((self._turn.starts, match.number), now)

    def _next_step(
        self, current: CurrentGame, match: Match, settings: Settings, looking: set[str], scale: float
    ) -> Iterator[Due]:
        since, serial = self._move.started, self._move.starts
        if self.hold == "trick":
            yield Due(since + TRICK * scale, "lift_hold", serial)
        elif self.hold and not self.waiting:
            yield Due(since + UNREAD_SCORE * scale, "lift_hold", serial)
        elif current.seats[match.mover].automatic and not self.hold:
            yield Due(since + (BOT_MOVE + (0 if current.in_deal else DEALING)) * scale, "bot_move", serial)
        elif looking and settings.turn_seconds:
            self.timer_ends = self._turn.started + settings.turn_seconds
            yield Due(self.timer_ends, "lift_hold" if self.hold else "late_move", serial)

    def _stand_ins(self, current: CurrentGame, settings: Settings, presence: Presence) -> Iterator[Due]:
        for seat in current.seats:
            since = presence.not_looking_since.get(seat.member or "")
            if settings.stand_in_seconds and seat.member and since is not None and not seat.automatic:
                at = max(since, self._play.started) + settings.stand_in_seconds
                yield Due(at, "stand_in", member=seat.member)


def still_reading(current: CurrentGame, looking: set[str]) -> list[int]:
    seats = current.seats
    return [
        seat for seat in current.reading or [] if seats[seat].member in looking and not seats[seat].automatic
    ]
