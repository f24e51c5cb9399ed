"""Who is at a table, how long the others have been away, and who may act for a missing host.

A member is *looking* while they have the table on screen, *present* while any page of theirs is connected to
it (they may be reading a replay), and otherwise *away*. None of this is stored: it follows from the sockets.
"""

from typing import NamedTuple

from oddhand.server.identity import digest
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.state import Member, TableState

# A host who is present but not looking keeps the hosting this many times longer than one who is away.
PATIENCE_WITH_A_BUSY_HOST = 6


class SeatRequest(NamedTuple):
    """A browser that says it belongs to one of the table's members."""

    id: str
    member: Member
    person: str

    @property
    def code(self) -> str:
        """Shown on both screens, so that the host can tell a friend's request from a stranger's."""
        return f"{int(self.id, 16) % 10_000:04}"


class Presence:
    def __init__(self, connections: list[Connection], host_seconds: float) -> None:
        self._connections = connections
        self._host_seconds = host_seconds
        self._away_since: dict[str, float] = {}
        self.not_looking_since: dict[str, float] = {}
        self.last_looking: set[str] = set()  # When last observed.
        # When the others may take the hosting over, and whether that time had come when last observed.
        self.hosting_lapses_at: float | None = None
        self.hosting_lapsed = False

    def present(self, state: TableState) -> set[str]:
        people = {connection.person for connection in self._connections}
        return _members_among(state, people)

    def looking(self, state: TableState) -> set[str]:
        people = {connection.person for connection in self._connections if not connection.background}
        return _members_among(state, people)

    def observe(self, state: TableState, now: float) -> None:
        members = {member.id for member in state.members}
        self._away_since = {m: self._away_since.get(m, now) for m in members - self.present(state)}
        self.last_looking = self.looking(state)
        self.not_looking_since = {m: self.not_looking_since.get(m, now) for m in members - self.last_looking}
        waits = [
            (self._away_since, self._host_seconds),
            (self.not_looking_since, self._host_seconds * PATIENCE_WITH_A_BUSY_HOST),
        ]
        self.hosting_lapses_at = min(
            (since[state.host] + seconds for since, seconds in waits if state.host in since), default=None
        )
        self.hosting_lapsed = self.hosting_lapses_at is not None and self.hosting_lapses_at <= now

    def seat_requests(self, state: TableState) -> list[SeatRequest]:
        """Oldest first, so that someone who keeps asking again cannot keep a friend waiting."""
        askers = sorted(
            (c for c in self._connections if c.asks_for and not c.closed), key=lambda c: c.asked_at
        )
        asked = dict.fromkeys((connection.person, connection.asks_for) for connection in askers)
        return [
            SeatRequest(digest(f"{state.id} {member.id} {person}")[:12], member, person)
            for person, member_id in asked
            for member in state.members
            if person and member.id == member_id and member.person != person
        ]

    def approvers(self, state: TableState, request: SeatRequest) -> set[str]:
        """The members present who may answer: the seat's owner, and the host or, failing the host, anyone.

        A seat holds hidden cards, so whoever joined after the deal has no say. Otherwise a stranger could
        join, take over the hosting, and grant a seat to a second browser of their own.
        """
        present = self.present(state)
        latecomers = state.running.latecomers if state.running else []
        trusted = {m.id for m in state.with_devices if m.id not in latecomers and m.person != request.person}
        if state.host in trusted and not self.hosting_lapsed:
            trusted = {state.host}
        return (trusted | {request.member.beside or request.member.id}) & present


def _members_among(state: TableState, people: set[str | None]) -> set[str]:
    """With those who play on their devices."""
    own = {member.id for member in state.active if member.person in people}
    return own | {member.id for member in state.active if member.beside in own}
