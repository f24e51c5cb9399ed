"""What goes out to browsers. A snapshot lists what is visible; it is never made by deleting secrets."""

from itertools import compress
from operator import ne
from typing import TYPE_CHECKING, Any, NamedTuple

from oddhand.server.tables.connection import Connection, encode, encode_with
from oddhand.server.tables.match import Match
from oddhand.server.tables.sharing import seat_shown, seats_at
from oddhand.server.tables.state import CurrentGame, Member, TableState

if TYPE_CHECKING:
    from oddhand.server.tables.table import Table

Json = dict[str, Any]

# In a patch, an object with this key is a new value, and not changes to the old one.
REPLACE = "="
_CONTAINERS = (dict, list)


class Shown(NamedTuple):
    """A snapshot as a browser has it, apart from the events."""

    table: Json
    game: Json | None
    # Says whose history it holds. Under another, the events that the browser has are of no use.
    history: tuple[object, ...]
    events: int


def difference(old: Any, new: Any) -> Any:
    """The patch that turns one JSON value into another that differs: docs/protocol.md#changes."""
    if type(new) is dict:
        if type(old) is dict and old.keys() == new.keys() and REPLACE not in new:
            patch = {}
            for key in compress(new, map(ne, new.values(), map(old.get, new))):
                value = new[key]
                patch[key] = difference(old[key], value) if type(value) in _CONTAINERS else value
            return patch
        return {REPLACE: new}
    if type(new) is list and type(old) is list and len(old) == len(new) and type(new[0]) in _CONTAINERS:
        return {index: difference(old[index], item) for index, item in enumerate(new) if item != old[index]}
    return new


def join_refusal(
    state: TableState, person: str | None, most_members: float, *, by_host: bool = False
) -> str | None:
    if person and state.known_as(person):
        return None
    # A table that everyone has left opens only to one of them.
    if (state.settings.locked and not by_host) or not state.active:
        return "locked"
    return "table_full" if sum(map(state.has_place, state.members)) >= most_members else None


def may_undo(current: CurrentGame, match: Match, member: Member | None) -> bool:
    """Alone against bots, also from the result of a game that was played out."""
    if member is None or not current.solo:
        return False
    if current.over and (current.challenge or member.id not in current.at_result):
        return False
    return current.seat_of(member) in match.last_moves


def hints_allowed(state: TableState, current: CurrentGame) -> bool:
    return state.settings.hints or current.solo


class Snapshots:
    """The table for any number of sockets, for as long as nothing changes but the position and the clocks."""

    def __init__(self, table: "Table") -> None:
        state, presence = table.state, table.presence
        present, self._looking = presence.present(state), presence.looking(state)
        self._requests = [(each, presence.approvers(state, each)) for each in presence.seat_requests(state)]
        self._settled: dict[Connection, tuple[Member | None, int | None, Json]] = {}
        self._common = {
            "id": state.id,
            "stage": state.stage,
            "for_friends": state.for_friends,
            "challenge": state.challenge,
            "day": state.day,
            "invite": {"url": table.site.invitation(state.id), "shared": table.site.shared},
            "reach": table.site.reach,
            "members": [
                {
                    "id": m.id,
                    "name": m.name,
                    "host": m.id == state.host,
                    "present": m.id in present,
                    "plays": m.plays,
                    "beside": m.beside,
                }
                for m in state.active
            ],
            "left": [{"id": m.id, "name": m.name} for m in state.members if m.left and not m.beside],
            "hosting_lapsed": table.presence.hosting_lapsed and bool(state.active),
            "notices": [notice.model_dump() for notice in state.notices],
            "visitors": len({c.person for c in table.connections if c.person and not table.member_at(c)}),
            "settings": state.settings.model_dump(),
            "next": state.next.model_dump(),
            "tally": [standing.model_dump() for standing in state.tally],
        }
        self._solo = state.game is not None and state.game.solo
        self._common_game = self._public_game(state.game) if state.game else {}

    def send(self, table: "Table", connections: list[Connection]) -> None:
        state, match = table.state, table.match
        current, look = state.game, state.settings.open_look
        moving = _position(table, match) if current and match else {}
        for connection in connections:
            settled = self._settled.get(connection)
            member, seat, snapshot = settled or self._settle(table, connection)
            if current and match and (seats := snapshot["you"].get("seats")):
                seat = seat_shown(connection, seats, current, match, table.clocks.hold)
                snapshot = {**snapshot, "you": {**snapshot["you"], "seat": seat}}
            if current and match and not (current.challenge and seat is None):
                game = {
                    **self._common_game,
                    **moving,
                    **_options(table, current, match, member, seat, self._solo),
                }
                game["view"] = match.present(seat, look)
                shown = Shown(snapshot, game, (match.identity, seat, look), match.events_told)
            else:
                shown = Shown(snapshot, None, (), 0)
            _send(connection, shown, match, seat, look)
            if member and (not settled or connection.last_chat_line is None):
                _send_chat(connection, state)

    def _settle(self, table: "Table", connection: Connection) -> tuple[Member | None, int | None, Json]:
        """A browser's member, its seat, and its snapshot without the game."""
        state, member = table.state, table.member_at(connection)
        seats = seats_at(state, member)
        seat = seats[0] if seats else None
        known = state.known_as(connection.person) if connection.person else None
        own = {
            "you": {
                "member": member.id if member else None,
                "host": member is not None and member.id == state.host,
                "seat": seat,
                **({"seats": seats} if seats[1:] else {}),
                "join_refusal": join_refusal(state, connection.person, table.limits.members),
            },
            "left_as": known.id if known and known.left else None,
            "seat_requests": self._requests_for(connection, member),
        }
        self._settled[connection] = member, seat, {**self._common, **own}
        return self._settled[connection]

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

    def _public_game(self, current: CurrentGame) -> Json:
        return {
            "id": current.id,
            "name": current.name,
            "changed": current.changed[:],
            "seats": [
                {
                    **seat.model_dump(exclude={"undos"}),
                    "present": seat.bot is not None or seat.member in self._looking,
                }
                for seat in current.seats
            ],
            "timed_out": current.timed_out[:],
            "paused": current.paused,
            "over": current.over,
            "ended_early": current.ended_early,
            "challenge": current.challenge,
            "guided": current.guide_seed is not None,
        }


def _position(table: "Table", match: Match) -> Json:
    clocks, timer = table.clocks, None
    if clocks.timer_ends is not None:
        left = round(max(0, clocks.timer_ends - table.now()), 2)
        timer = {"seconds": table.state.settings.turn_seconds, "left": left}
    hold = {"kind": clocks.hold, "waiting": clocks.waiting} if clocks.hold else None
    return {"number": match.number, "hold": hold, "timer": timer, "bots_shortfall": table.shortfall}


def _options(
    table: "Table", current: CurrentGame, match: Match, member: Member | None, seat: int | None, solo: bool
) -> Json:
    playing = seat is not None and not (current.paused or current.seats[seat].stand_in)
    can_move = playing and not current.over and match.on_turn == seat and not table.clocks.hold
    return {
        "can_move": can_move,
        "can_hint": can_move and hints_allowed(table.state, current),
        "can_undo": playing and solo and may_undo(current, match, member),
        # Big screens and visitors follow the host to the lobby.
        "at_result": (member.id if member else table.state.host) in current.at_result,
    }


def _send(connection: Connection, shown: Shown, match: Match | None, seat: int | None, look: bool) -> None:
    before, game = connection.shown, shown.game
    first = game["view"]["history_from"] if game else 0
    if before and (before.history != shown.history or before.events < first):
        before = None
    history, sentences = {}, {}
    if game and match and not (before and before.events == shown.events):
        start = before.events if before else first
        history = {"events" if before else "history": match.events_json(seat, start, look)}
        if connection.wants_sentences:
            sentences = {"sentences": match.sentences_json(seat, start)}

    frame: Json = {"type": "change" if before else "table"}
    if connection.wants_changes:
        frame["serial"], connection.shown = connection.serial + 1, shown
    if before:
        frame["patch"] = patch = {} if before.table is shown.table else difference(before.table, shown.table)
        if game and (in_game := difference(before.game, game)):
            patch["game"] = in_game
        if not (patch or history):
            return
        connection.send(encode_with(frame, **history, **sentences))
    elif game:
        rest = game.copy()
        view = encode_with(rest.pop("view"), **history)
        whole_game = encode_with(rest, view=view, **sentences)
        connection.send(encode_with({**frame, **shown.table}, game=whole_game))
    else:
        connection.send(encode({**frame, **shown.table, "game": None}))
    connection.serial += 1


def _send_chat(connection: Connection, state: TableState) -> None:
    last = state.chat[-1].id if state.chat else 0
    if connection.last_chat_line != last:
        connection.last_chat_line = last
        connection.send(encode({"type": "chat", "lines": [line.model_dump() for line in state.chat]}))
