"""Several people at one device. It is sent one hand at a time, and only after its player has asked for it."""

from typing import NamedTuple

from oddhand.server.tables.connection import Connection
from oddhand.server.tables.match import Match
from oddhand.server.tables.state import CurrentGame, Member, TableState


class Uncovered(NamedTuple):
    """A seat whose player has the device in their hands, and the position in which they took it."""

    match: object
    number: int
    seat: int
    in_hold: bool


def seats_at(state: TableState, member: Member | None) -> list[int]:
    """Those of the present game that are played from this member's device."""
    if member is None or state.game is None:
        return []
    party = {each.id for each in state.party(member)}
    return [index for index, seat in enumerate(state.game.seats) if seat.member in party]


def seat_shown(
    connection: Connection, seats: list[int], current: CurrentGame, match: Match, hold: str | None
) -> int | None:
    """A hand is covered again when the turn comes to someone else at the device, or all read a score."""
    if shown := connection.uncovered:
        passes_on = match.on_turn in seats and match.on_turn != shown.seat and not hold
        has_moved = match.number != shown.number
        is_stale = shown.match is not match.identity or shown.seat not in seats
        if is_stale or current.over or hold == "deal" or (passes_on and (has_moved or shown.in_hold)):
            connection.uncovered = None
    return connection.uncovered.seat if connection.uncovered else None
