"""What goes out to browsers. A snapshot lists what is visible; it is never made by deleting secrets."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import to_json

from oddhand.core.view import View
from oddhand.server.limits import QUEUED_FRAMES
from oddhand.server.refusals import Refusal
from oddhand.server.tables.state import CurrentGame, Match, Member, TableState

if TYPE_CHECKING:
    from oddhand.server.tables.table import Table


T = TypeVar("T")


def encode(frame: dict[str, Any]) -> str:
    return to_json(frame).decode()


class Connection:
    def __init__(self) -> None:
        # None until `hello`, and always for a big screen.
        self.person: str | None = None
        # Kept open by a page that shows something else, such as a replay.
        self.background = False
        # The member whose seat this browser has asked for, and when it asked.
        self.asks_for: str | None = None
        self.asked_at = 0.0
        self.last_chat_line: int | None = None
        self.wants_sentences = False
        self.closed = False
        self._frames: deque[str] = deque()
        self._has_frames = asyncio.Event()
        self._listening: asyncio.Timeout | None = None
        self._slow_answer: asyncio.Task[None] | None = None

    def send(self, frame: str) -> None:
        if self.closed:
            return
        if len(self._frames) >= QUEUED_FRAMES:
            # It has stopped reading. Snapshots are whole, so it loses nothing by connecting again.
            self._frames.clear()
            self.close()
        else:
            self._frames.append(frame)
            self._has_frames.set()

    def acknowledge(self, message_id: int | None) -> None:
        if message_id is not None:
            self.send(encode({"type": "ok", "id": message_id}))

    def work_on(self, answer: Coroutine[None, None, None]) -> None:
        """Prepares a slow answer while other messages are served. It takes the place of any before it."""
        if self._slow_answer:
            self._slow_answer.cancel()
        self._slow_answer = asyncio.create_task(answer)

    def refuse(self, refusal: Refusal, message_id: int | None = None, *, fatal: bool = False) -> None:
        self.send(encode({"type": "error", "id": message_id, **refusal.to_dict(), "fatal": fatal}))
        if fatal:
            self.close()

    def close(self) -> None:
        self.closed = True
        self._has_frames.set()
        if self._slow_answer:
            self._slow_answer.cancel()
        if self._listening and not self._listening.expired():
            self._listening.reschedule(0)

    async def listen(self, receive: Callable[[], Awaitable[T]], seconds: float) -> T:
        """What the browser sends next. Raises TimeoutError after that long a silence, or on closing."""
        if self.closed:
            raise TimeoutError
        try:
            async with asyncio.timeout(seconds) as self._listening:
                return await receive()
        finally:
            self._listening = None

    async def next_frame(self) -> str | None:
        """None once the connection is closed and its last frames are taken."""
        while not self._frames:
            if self.closed:
                return None
            self._has_frames.clear()
            await self._has_frames.wait()
        return self._frames.popleft()


def join_refusal(state: TableState, person: str | None, most_members: float) -> str | None:
    if person and state.known_as(person):
        return None
    # A table that everyone has left opens only to one of them.
    if state.settings.locked or not state.active:
        return "locked"
    return "table_full" if sum(map(state.has_place, state.members)) >= most_members else None


def may_undo(current: CurrentGame, match: Match, member: Member | None) -> bool:
    """Alone against bots, also from the result of a game that was played out."""
    seat = current.seat_of(member)
    if member is None or seat is None or (current.over and member.id not in current.at_result):
        return False
    return current.solo and match.has_moved(seat)


def hints_allowed(state: TableState, current: CurrentGame) -> bool:
    return state.settings.hints or current.solo


class Snapshots:
    """The table at one moment, for any number of sockets. What they have in common is worked out once."""

    def __init__(self, table: "Table") -> None:
        self._table = table
        self._state = state = table.state
        present, self._looking = table.presence.present(state), table.presence.looking(state)
        self._requests = [
            (request, table.presence.approvers(state, request))
            for request in table.presence.seat_requests(state)
        ]
        self._views: dict[int | None, tuple[View, str]] = {}
        self._common = {
            "type": "table",
            "id": state.id,
            "stage": state.stage,
            "for_friends": state.for_friends,
            "invite": {"url": table.site.invitation(state.id), "shared": table.site.shared},
            "members": [
                {
                    "id": m.id,
                    "name": m.name,
                    "host": m.id == state.host,
                    "present": m.id in present,
                    "plays": m.plays,
                }
                for m in state.active
            ],
            "left": [{"id": m.id, "name": m.name} for m in state.members if m.left],
            "hosting_lapsed": table.presence.hosting_lapsed and bool(state.active),
            "notices": [notice.model_dump() for notice in state.notices],
            "visitors": len({c.person for c in table.connections if c.person and not table.member_at(c)}),
            "settings": state.settings.model_dump(),
            "next": state.next.model_dump(),
            "tally": [standing.model_dump() for standing in state.tally],
        }
        self._common_game = self._public_game(state.game, table.match) if state.game and table.match else {}

    def send_to(self, connection: Connection) -> None:
        state, match = self._state, self._table.match
        member = self._table.member_at(connection)
        seat = state.game.seat_of(member) if state.game else None
        you = {
            "member": member.id if member else None,
            "host": member is not None and member.id == state.host,
            "seat": seat,
            "join_refusal": join_refusal(state, connection.person, self._table.limits.members),
        }
        known = state.known_as(connection.person) if connection.person else None
        own = {
            "you": you,
            "left_as": known.id if known and known.left else None,
            "seat_requests": self._requests_for(connection, member),
        }
        game = "null"
        if state.game and match:
            game = self._game_for(state.game, match, member, connection.wants_sentences)
        connection.send(_encode_with({**self._common, **own}, game=game))
        self._send_chat(connection, member)

    def _requests_for(self, connection: Connection, member: Member | None) -> list[dict[str, Any]]:
        """This browser's own request, and those that it may answer."""
        return [
            {
                "id": request.id,
                "member": request.member.id,
                "name": request.member.name,
                "code": request.code,
                "mine": request.person == connection.person,
                "approvers": sorted(approvers),
            }
            for request, approvers in self._requests
            if request.person == connection.person or (member and member.id in approvers)
        ]

    def _send_chat(self, connection: Connection, member: Member | None) -> None:
        lines = self._state.chat
        last = lines[-1].id if lines else 0
        if member and connection.last_chat_line != last:
            connection.last_chat_line = last
            connection.send(encode({"type": "chat", "lines": [line.model_dump() for line in lines]}))

    def _public_game(self, current: CurrentGame, match: Match) -> dict[str, Any]:
        clocks, timer = self._table.clocks, None
        if clocks.timer_ends is not None:
            left = round(max(0, clocks.timer_ends - self._table.now()), 2)
            timer = {"seconds": self._state.settings.turn_seconds, "left": left}
        return {
            "id": current.id,
            "name": current.name,
            "changed": current.changed,
            "number": match.number,
            "seats": [
                {**seat.model_dump(), "present": seat.bot is not None or seat.member in self._looking}
                for seat in current.seats
            ],
            "hold": {"kind": clocks.hold, "waiting": clocks.waiting} if clocks.hold else None,
            "timer": timer,
            "timed_out": current.timed_out,
            "paused": current.paused,
            "over": current.over,
            "ended_early": current.ended_early,
            "guided": current.guide_seed is not None,
        }

    def _game_for(self, current: CurrentGame, match: Match, member: Member | None, worded: bool) -> str:
        seat = current.seat_of(member)
        if seat not in self._views:
            view = match.game.view(seat)
            self._views[seat] = view, view.to_json(compact=True, look=self._state.settings.open_look)
        view, view_json = self._views[seat]
        playing = seat is not None and not (current.paused or current.seats[seat].stand_in)
        can_move = playing and not current.over and match.game.to_move == seat and not self._table.clocks.hold
        game = {
            **self._common_game,
            "can_move": can_move,
            "can_hint": can_move and hints_allowed(self._state, current),
            "can_undo": playing and may_undo(current, match, member),
            # Big screens and visitors follow the host to the lobby.
            "at_result": (member.id if member else self._state.host) in current.at_result,
        }
        if worded:
            return _encode_with(game, view=view_json, sentences=match.transcripts[seat].to_json(view))
        return _encode_with(game, view=view_json)


def _encode_with(fields: dict[str, Any], **encoded: str) -> str:
    """Encodes the fields and further keys, whose values are JSON text already."""
    return encode(fields)[:-1] + "".join(f',"{key}":{value}' for key, value in encoded.items()) + "}"
