"""Coming, going and talking. Each function runs inside `Table.change`."""

import time
from collections.abc import Sequence

from oddhand.games import GAMES
from oddhand.names import one_line, same_name
from oddhand.server.identity import checked_name, digest, new_id, new_token
from oddhand.server.limits import CHAT_LENGTH, CHAT_LINES
from oddhand.server.refusals import Refusal
from oddhand.server.tables import messages
from oddhand.server.tables.snapshots import join_refusal
from oddhand.server.tables.state import ChatLine, Member, Player, TableState
from oddhand.server.tables.table import Table

CLAIM_SECONDS = 600


def join(table: Table, person: str | None, message: messages.Join) -> None:
    state = table.state
    if person is None:
        raise Refusal("not_now", "A big screen only watches.")
    if code := join_refusal(state, person, table.limits.members):
        raise Refusal(code, "This table takes no more people.")
    name = checked_name(message.name)
    if any(same_name(other.name, name) and other.person != person for other in state.members):
        raise Refusal("name_taken", "Someone at this table has that name.")
    member = state.known_as(person)
    if member is None:
        member = Member(id=new_id(6), name=name, person=person)
        state.members.append(member)
    if member.left:
        member.left = False
        set_stand_in(state, member, on=False)
    if all(other.id != state.host for other in state.active):
        state.host = member.id
    if message.plays is not None:
        member.plays = message.plays
    member.name = name
    for player in state.mentions(member):
        player.name = name
    fit(state)


def sit(state: TableState, member: Member, message: messages.Sit) -> None:
    if message.member not in (None, member.id) and member.id != state.host:
        raise Refusal("not_host", "Only the host can seat someone else.")
    find(state, message.member or member.id).plays = message.plays
    fit(state)


def leave(table: Table, member: Member) -> None:
    state = table.state
    member.left, member.claim = True, None
    set_stand_in(state, member, on=True)
    if member.id == state.host and state.active:
        present = table.present()
        state.host = max(state.active, key=lambda other: other.id in present).id
    if member.id != state.host and not _is_playing(state, member):
        state.members.remove(member)
    fit(state)


def remove(table: Table, host: Member, member_id: str) -> None:
    state = table.state
    guest = find(state, member_id)
    if guest is host:
        raise Refusal("bad_message", "The host leaves with `leave`.")
    state.members.remove(guest)
    if (current := state.running) and (index := current.seat_of(guest)) is not None:
        seat = current.seats[index]
        seat.number = 1 + max(other.number or 0 for other in current.seats)
        seat.member, seat.name, seat.bot, seat.stand_in = None, None, DEFAULT_LEVEL, False
    fit(state)
    table.dismiss(guest.person, Refusal("removed", "The host has removed you from the table."))


def chat(state: TableState, member: Member, message: messages.Chat) -> None:
    text = one_line(message.text)
    if not 0 < len(text) <= CHAT_LENGTH:
        raise Refusal("bad_message", f"A line of chat has 1 to {CHAT_LENGTH} characters.")
    number = state.chat[-1].id + 1 if state.chat else 1
    state.chat.append(ChatLine(id=number, member=member.id, name=member.name, text=text, at=time.time()))
    del state.chat[:-CHAT_LINES]


def offer_seat(member: Member) -> str:
    """A code that moves this membership to whichever device shows it first."""
    code = new_token()
    member.claim, member.claim_until = digest(code), time.time() + CLAIM_SECONDS
    return code


def claim_seat(table: Table, person: str, code: str) -> None:
    state, claim = table.state, digest(code)
    member = next((m for m in state.active if m.claim == claim and time.time() < m.claim_until), None)
    if member is None:
        raise Refusal("bad_claim", "This link has been used, or is too old. Ask for a new one.")
    earlier = state.known_as(person)
    if earlier is member:
        return
    if earlier:
        if _is_playing(state, earlier):
            raise Refusal("already_seated", "This browser plays another seat of this game.")
        state.members.remove(earlier)
        if state.host == earlier.id:
            state.host = member.id
        fit(state)
    table.dismiss(member.person, Refusal("moved", "Your seat has moved to another device."))
    member.person, member.claim = person, None
    set_stand_in(state, member, on=False)


def set_stand_in(state: TableState, member: Member, *, on: bool) -> None:
    if (current := state.running) and (seat := current.seat_of(member)) is not None:
        current.seats[seat].stand_in = on


def find(state: TableState, member_id: str) -> Member:
    for member in state.active:
        if member.id == member_id:
            return member
    raise Refusal("bad_message", "There is no such member at this table.")


def _is_playing(state: TableState, member: Member) -> bool:
    return state.running is not None and state.running.seat_of(member) is not None


DEFAULT_LEVEL = "casual"


def fit(state: TableState) -> None:
    """Seats the members who want to play, as far as the game has room. People come before bots."""
    room = GAMES[state.next.game].max_players
    willing = {member.id: member for member in state.active if member.plays}
    lineup = [player for player in state.next.lineup if player.bot or player.member in willing]
    seated = {player.member for player in lineup}
    for member in willing.values():
        if member.id not in seated:
            newcomer, bot = Player(member=member.id, name=member.name), _last_bot(lineup)
            if len(lineup) >= room and bot is not None:
                lineup[bot] = newcomer
            else:
                lineup.append(newcomer)
    while len(lineup) > room:
        bot = _last_bot(lineup)
        del lineup[-1 if bot is None else bot]
    for number, player in enumerate((player for player in lineup if player.bot), 1):
        player.number = number
    state.next.lineup = lineup


def fill(state: TableState, players: int, level: str | None = None) -> None:
    """Adds bots until there are that many players; without a level, like the bots already there."""
    lineup = state.next.lineup
    level = level or next((player.bot for player in lineup if player.bot), DEFAULT_LEVEL)
    lineup += [Player(bot=level) for _ in range(players - len(lineup))]
    fit(state)


def _last_bot(lineup: Sequence[Player]) -> int | None:
    return max((index for index, player in enumerate(lineup) if player.bot), default=None)
