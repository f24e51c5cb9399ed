"""What goes out to browsers. A snapshot lists what is visible; it is never made by deleting secrets."""

from itertools import compress
from operator import ne
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import to_builtins

from oddhand.core.history import encode
from oddhand.server.tables.connection import Connection, encode_with
from oddhand.server.tables.match import Match
from oddhand.server.tables.sharing import seat_shown, seats_at
from oddhand.server.tables.state import CurrentGame, Member, TableState

if TYPE_CHECKING:
    from oddhand.server.tables.table import Table

Json = dict[str, Any]

# In a patch, an object with this key is a new value, and not changes to the old one.
REPLACE = "="
_CONTAINERS = (dict, list)
# A list of up to this many numbers or texts is sent whole.
_SHORT = 8


class Shown(NamedTuple):
    """A snapshot as a browser has it, apart from the events. `game` and its view are in two parts each."""

    table: Json
    # Says whose history it holds. Under another, the events that the browser has are of no use.
    history: tuple[object, ...] = ()
    events: int = 0
    # One object for all the browsers, so that it is compared once.
    shared: Json = {}
    options: Json = {}
    own_view: Json = {}


def difference(old: Any, new: Any) -> Any:
    """The patch that turns a JSON value into an object or list that differs: docs/protocol.md#changes."""
    patch: dict[Any, Any]
    if type(new) is dict:
        if type(old) is not dict or [*old] != [*new] or REPLACE in new:
            return {REPLACE: new}
        patch = dict(compress(new.items(), map(ne, old.values(), new.values())))
    elif type(old) is list and len(old) == len(new) and (len(new) > _SHORT or type(new[0]) in _CONTAINERS):
        patch = dict(compress(enumerate(new), map(ne, old, new)))
    else:
        return new
    for key, value in patch.items():
        if type(value) in _CONTAINERS:
            patch[key] = difference(old[key], value)
    return patch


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
            "notices": to_builtins(state.notices),
            "visitors": len({c.person for c in table.connections if c.person and not table.member_at(c)}),
            "settings": to_builtins(state.settings),
            "next": to_builtins(state.next),
            "tally": to_builtins(state.tally),
        }
        self._solo = state.game is not None and state.game.solo
        self._common_game = self._public_game(state.game) if state.game else {}

    def send(self, table: "Table", connections: list[Connection]) -> None:
        state, match = table.state, table.match
        current, look = state.game, state.settings.open_look
        position = _Position(table, match, look, self._common_game) if current and match else None
        for connection in connections:
            settled = self._settled.get(connection)
            member, seat, snapshot = settled or self._settle(table, connection)
            if current and match and "seats" in snapshot["you"]:
                seat = seat_shown(connection, snapshot["you"]["seats"], current, match, table.clocks.hold)
                snapshot = {**snapshot, "you": {**snapshot["you"], "seat": seat}}
            if current and match and position and not (seat is None and current.challenge):
                options = _options(table, current, match, member, seat, self._solo)
                position.send(connection, snapshot, options, seat)
            else:
                _send_without_game(connection, snapshot)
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
                    **seat.identity(),
                    "stand_in": seat.stand_in,
                    "hints": seat.hints,
                    "skipping": seat.skipping,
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


class _Position:
    """A game at one moment. What all browsers are shown alike is made and compared once."""

    def __init__(self, table: "Table", match: Match, look: bool, game: Json) -> None:
        clocks, timer = table.clocks, None
        if clocks.timer_ends is not None:
            left = round(max(0, clocks.timer_ends - table.now()), 2)
            timer = {"seconds": table.state.settings.turn_seconds, "left": left}
        self._shared = {
            **game,
            "number": match.number,
            "hold": {"kind": clocks.hold, "waiting": clocks.waiting} if clocks.hold else None,
            "timer": timer,
            "bots_shortfall": table.shortfall,
            "view": match.views.shared(),
        }
        self._match, self._look = match, look
        self._first, self._events = match.views.history_from, match.events_told
        self._compared: Json = {}
        self._shared_patch: Json = {}
        self._told: dict[tuple[object, ...], str] = {}

    def send(self, connection: Connection, table: Json, options: Json, seat: int | None) -> None:
        match, look, before = self._match, self._look, connection.shown
        own = match.views.own(seat, look)
        shown = Shown(table, (match.identity, seat, look), self._events, self._shared, options, own)
        follows = before and before.history == shown.history and before.events >= self._first
        if before and follows and (in_game := self._patch(before, shown)) is not None:
            patch = {} if before.table is table else difference(before.table, table)
            if in_game:
                patch["game"] = in_game
            _send_change(
                connection, shown, patch, self._news(seat, before.events, connection.wants_sentences)
            )
            return
        game = self._shared | options
        parts = {
            "view": encode_with(game.pop("view") | own, history=match.events_json(seat, self._first, look))
        }
        if connection.wants_sentences:
            parts["sentences"] = match.sentences_json(seat, self._first)
        _send_whole(connection, shown, encode_with(game, **parts))

    def _news(self, seat: int | None, start: int, with_sentences: bool) -> str:
        """A change's last keys, as JSON. Most seats see an event alike."""
        if start == self._events:
            return ""
        match = self._match
        key = with_sentences, *match.events(seat, start)
        if key not in self._told:
            self._told[key] = f',"events":{match.events_json(seat, start, self._look)}'
            if with_sentences:
                self._told[key] += f',"sentences":{match.sentences_json(seat, start)}'
        return self._told[key]

    def _patch(self, before: Shown, shown: Shown) -> Json | None:
        """For `game`. None if the view has other keys now: replacing it would take its history away."""
        if before.shared is not self._compared:
            self._compared, self._shared_patch = before.shared, difference(before.shared, self._shared)
        patch = self._shared_patch
        if before.options != shown.options:
            patch = patch | difference(before.options, shown.options)
        if before.own_view is not shown.own_view and (own := difference(before.own_view, shown.own_view)):
            if REPLACE in own:
                return None
            patch = {**patch, "view": patch.get("view", {}) | own}
        return patch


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


def _send_without_game(connection: Connection, table: Json) -> None:
    if (before := connection.shown) and not before.history:
        _send_change(connection, Shown(table), difference(before.table, table), "")
    else:
        _send_whole(connection, Shown(table), "null")


def _send_change(connection: Connection, shown: Shown, patch: Json, news: str) -> None:
    connection.shown = shown
    if patch or news:
        connection.serial += 1
        connection.send(f'{{"type":"change","serial":{connection.serial},"patch":{encode(patch)}{news}}}')


def _send_whole(connection: Connection, shown: Shown, game: str) -> None:
    connection.serial += 1
    frame: Json = {"type": "table"}
    if connection.wants_changes:
        frame["serial"], connection.shown = connection.serial, shown
    connection.send(encode_with(frame | shown.table, game=game))


def _send_chat(connection: Connection, state: TableState) -> None:
    last = state.chat[-1].id if state.chat else 0
    if connection.last_chat_line != last:
        connection.last_chat_line = last
        connection.send(encode({"type": "chat", "lines": state.chat}))
