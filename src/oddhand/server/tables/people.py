"""Members, their seats in the next game, and the hosting. Each function runs inside `Table.change`."""

import time
from collections.abc import Iterator, Sequence
from itertools import count

from oddhand.games import GAMES
from oddhand.names import one_line, same_name
from oddhand.server.identity import checked_name, digest, new_id, new_token
from oddhand.server.limits import CHAT_LENGTH, CHAT_LINES
from oddhand.server.refusals import Refusal
from oddhand.server.tables import messages
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.sharing import seats_at
from oddhand.server.tables.snapshots import join_refusal
from oddhand.server.tables.state import ChatLine, Member, Player, Standing, TableState
from oddhand.server.tables.table import Table
from oddhand.words import LANGUAGES, catalogue

CLAIM_SECONDS = 600
DEFAULT_LEVEL = "casual"


def join(table: Table, connection: Connection, message: messages.Join) -> None:
    state, person = table.state, _person_at(connection)
    if code := join_refusal(state, person, table.limits.members):
        raise Refusal(code, "This table takes no more people.")
    name, member = checked_name(message.name), state.known_as(person)
    _check_name_is_free(state, name, member)
    if member is None:
        _admit(table, member := Member(id=new_id(6), name=name, person=person))
    if member.left:
        _come_back(state, member)
    if message.plays is not None:
        member.plays = message.plays
    member.name = name
    for player in state.mentions(member):
        player.name = name
    _collect_tally(state, member)
    fit(state)
    connection.asks_for = None


def add_player(table: Table, owner: Member, message: messages.AddPlayer) -> None:
    """Someone who plays on the owner's device."""
    state, name = table.state, checked_name(message.name)
    code = join_refusal(state, None, table.limits.members, by_host=owner.id == state.host)
    if code:
        raise Refusal(code, "This table takes no more people.")
    _check_name_is_free(state, name)
    member_id = new_id(6)
    _admit(table, member := Member(id=member_id, name=name, person=f"beside {member_id}", beside=owner.id))
    _collect_tally(state, member)
    fit(state)


def drop_player(table: Table, owner: Member, member_id: str) -> None:
    if find(table.state.members, member_id).beside != owner.id:
        raise Refusal("not_host", "Only the host can remove someone who plays on another device.")
    remove(table, owner, member_id)


def _admit(table: Table, member: Member) -> None:
    state = table.state
    if len(state.members) >= table.limits.members:
        for gone in state.party(next(other for other in state.members if not state.has_place(other))):
            state.members.remove(gone)
    state.members.append(member)
    if state.running:
        state.running.latecomers.append(member.id)


def leave(table: Table, member: Member) -> None:
    state = table.state
    for each in state.party(member):
        each.left, each.claim = True, None
    set_stand_in(state, member, on=True)
    if state.game and member.id in state.game.at_result:
        state.game.at_result.remove(member.id)
    if member.id == state.host and state.active:
        looking, present = table.presence.looking(state), table.presence.present(state)
        _make_host(state, max(state.with_devices, key=lambda one: (one.id in looking, one.id in present)))
    fit(state)


def remove(table: Table, host: Member, member_id: str) -> None:
    state = table.state
    guest = find(state.members, member_id)
    if guest is host:
        raise Refusal("bad_message", "The host leaves with `leave`.")
    for each in reversed(state.party(guest)):
        _drop(state, each)
        state.announce("removed", each)
    table.dismiss(guest.person, Refusal("removed", "The host has removed you from the table."))


def forget(table: Table, person: str) -> None:
    """Takes someone away with their name, their chat and their row in the tally."""
    state = table.state
    if not (member := state.known_as(person)):
        return
    leave(table, member)
    for each in reversed(state.party(member)):
        for player in state.mentions(each):
            player.name = ""
        state.tally = [row for row in state.tally if row.member != each.id]
        state.chat = [line for line in state.chat if line.member != each.id]
        state.notices = [notice for notice in state.notices if notice.member != each.id]
        _drop(state, each)
    for connection in table.connections:
        connection.last_chat_line = None
    table.dismiss(person, Refusal("no_table", "You have deleted your history, and your place here with it."))


def _drop(state: TableState, member: Member) -> None:
    if (current := state.running) and (index := current.seat_of(member)) is not None:
        # The seat keeps its name, because the moves made so far are the member's.
        seat = current.seats[index]
        seat.number = 1 + max(other.number or 0 for other in current.seats)
        seat.member, seat.bot, seat.stand_in = None, DEFAULT_LEVEL, False
    state.members.remove(member)
    fit(state)


def chat(state: TableState, member: Member, message: messages.Chat) -> None:
    text = one_line(message.text)
    if not 0 < len(text) <= CHAT_LENGTH:
        raise Refusal("bad_message", f"A line of chat has 1 to {CHAT_LENGTH} characters.")
    number = state.chat[-1].id + 1 if state.chat else 1
    state.chat.append(ChatLine(id=number, member=member.id, name=member.name, text=text, at=time.time()))
    del state.chat[:-CHAT_LINES]


def set_stand_in(state: TableState, member: Member, *, on: bool) -> None:
    """For everyone at the member's device."""
    if current := state.running:
        for seat in seats_at(state, member):
            current.seats[seat].stand_in = on


def find(members: Sequence[Member], member_id: str) -> Member:
    for member in members:
        if member.id == member_id:
            return member
    raise Refusal("bad_message", "There is no such member at this table.")


def _person_at(connection: Connection) -> str:
    if connection.person is None:
        raise Refusal("not_now", "A big screen only watches.")
    return connection.person


def _come_back(state: TableState, member: Member) -> None:
    if not state.active:
        state.host = member.id
    member.left = False
    for companion in state.party(member)[1:]:
        # Someone else may have taken their name meanwhile.
        if state.is_playing(companion) or not any(same_name(companion.name, m.name) for m in state.active):
            companion.left = False
        elif companion.left:
            state.members.remove(companion)
    set_stand_in(state, member, on=False)


# Hosting


def pass_hosting(state: TableState, host: Member, member_id: str) -> None:
    heir = find(state.with_devices, member_id)
    if state.running and host.id not in state.running.latecomers and heir.id in state.running.latecomers:
        state.running.latecomers.remove(heir.id)
    _make_host(state, heir)


def take_over(table: Table, member: Member) -> None:
    if member.id != table.state.host and not table.presence.hosting_lapsed:
        raise Refusal("not_now", "The table has a host.")
    _make_host(table.state, member)


def _make_host(state: TableState, member: Member) -> None:
    if member.id != state.host:
        state.host = member.id
        state.announce("host", member)


# Moving a seat to another device: by a link from the old one, or by asking the table


def offer_seat(member: Member) -> str:
    """A code that moves this membership to whichever device shows it first."""
    code = new_token()
    member.claim, member.claim_until = digest(code), time.time() + CLAIM_SECONDS
    return code


def claim_seat(table: Table, person: str, code: str) -> None:
    claim = digest(code)
    member = next((m for m in table.state.active if m.claim == claim and time.time() < m.claim_until), None)
    if member is None:
        raise Refusal("bad_claim", "This link has been used, or is too old. Ask for a new one.")
    if member.person != person:
        _move_seat(table, member, person)


def ask_for_seat(table: Table, connection: Connection, member_id: str | None) -> None:
    person = _person_at(connection)
    if member_id is not None:
        _check_seat_can_move(table.state, find(table.state.members, member_id), person)
    connection.asks_for, connection.asked_at = member_id, table.now()
    table.republish()


def answer_seat_request(table: Table, approver: Member, message: messages.AnswerSeat) -> None:
    state, presence = table.state, table.presence
    request = next((each for each in presence.seat_requests(state) if each.id == message.request), None)
    if request is None:
        raise Refusal("stale", "That request has been answered or withdrawn.")
    if approver.id not in presence.approvers(state, request):
        raise Refusal("not_host", "Only the host can give a seat back.")
    if message.grant:
        _move_seat(table, request.member, request.person)
        state.announce("seat_moved", request.member)
    for connection in table.connections:
        if connection.person == request.person and connection.asks_for:
            connection.asks_for = None
            if not message.grant:
                connection.refuse(Refusal("declined", "Your request for that seat was declined."))
    table.republish()


def hand_over(table: Table, person: str, heir: str) -> None:
    """For two browsers that become one person. Where both are members, the first leaves."""
    if not (member := table.state.known_as(person)):
        return
    if table.state.known_as(heir):
        leave(table, member)
    else:
        member.person, member.claim = heir, None
    table.dismiss(person, Refusal("moved", "This browser has been linked to another. Open the table again."))


def _check_seat_can_move(state: TableState, member: Member, person: str) -> None:
    earlier = state.known_as(person)
    if earlier and (member in state.party(earlier) or state.is_playing(earlier)):
        raise Refusal("already_seated", "This browser plays a seat at this table already.")
    if not state.has_place(member):
        _check_name_is_free(state, member.name, member, earlier)


def _move_seat(table: Table, member: Member, person: str) -> None:
    state = table.state
    _check_seat_can_move(state, member, person)
    _come_back(state, member)
    # Someone who could not get their seat at first may have joined under another name meanwhile.
    if earlier := state.known_as(person):
        for companion in state.party(earlier)[1:]:
            companion.beside, companion.left = member.id, False
        state.members.remove(earlier)
        if state.host == earlier.id:
            state.host = member.id
        for standing in state.tally:
            if standing.member == earlier.id:
                standing.name = member.name
    table.dismiss(member.person, Refusal("moved", "Your seat has moved to another device."))
    member.person, member.claim, member.beside = person, None, None
    _collect_tally(state, member)
    fit(state)


# Names and the tally


def _check_name_is_free(state: TableState, name: str, *owners: Member | None) -> None:
    if any(owner and owner.name == name and state.has_place(owner) for owner in owners):
        return
    players = [*state.tally, *(state.running.seats if state.running else [])]
    others = [player for player in players if player.bot and not player.name] + [
        Player(name=member.name)
        for member in state.members
        if state.has_place(member) and member not in owners
    ]
    if any(same_name(name, shown) for other in others for shown in _names_shown(other)):
        raise Refusal("name_taken", "Someone at this table has that name.")


def _names_shown(player: Player) -> Iterator[str]:
    """What the page calls this player, in every language."""
    for words in map(catalogue, LANGUAGES):
        if player.name:
            yield player.name
        elif player.bot:
            yield words.get(
                f"page.bot.{player.number}", words["page.bot.numbered"].format(number=player.number)
            )
        else:
            yield words["page.unnamed"]


def _collect_tally(state: TableState, member: Member) -> None:
    """Makes one row, the member's, of all the rows under their name."""
    rows = [row for row in state.tally if not row.bot and same_name(row.name or "", member.name)]
    for row in rows:
        row.member, row.name = member.id, member.name
        if row is not rows[0]:
            rows[0].games += row.games
            rows[0].wins += row.wins
            state.tally = [other for other in state.tally if other is not row]


def standing_of(state: TableState, player: Player) -> Standing:
    """The player's one row in the tally. A bot keeps its row when its level changes."""
    rows = [row for row in state.tally if (row.member, row.number) == (player.member, player.number)]
    if not rows:
        state.tally.append(Standing(**player.identity()))
        return state.tally[-1]
    rows[0].bot = player.bot
    return rows[0]


# The line-up


def sit(state: TableState, member: Member, message: messages.Sit) -> None:
    if message.member not in (None, *(each.id for each in state.party(member))) and member.id != state.host:
        raise Refusal("not_host", "Only the host can seat someone else.")
    find(state.active, message.member or member.id).plays = message.plays
    fit(state)


def fit(state: TableState) -> None:
    """Seats the members who want to play, as far as the game has room. People come before bots."""
    # Someone can be taken from a table whose game is no longer installed.
    room = GAMES[state.next.game].max_players if state.next.game in GAMES else len(state.next.lineup)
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
    for player, number in zip((player for player in lineup if player.bot), _bot_numbers(state), strict=False):
        player.number = number
    state.next.lineup = lineup


def fill(state: TableState, players: int, level: str | None = None) -> None:
    """Adds bots until there are that many players; without a level, like the bots already there."""
    lineup = state.next.lineup
    level = level or next((player.bot for player in lineup if player.bot), DEFAULT_LEVEL)
    lineup += [Player(bot=level) for _ in range(players - len(lineup))]
    fit(state)


def _bot_numbers(state: TableState) -> Iterator[int]:
    """A bot's name follows from its number, so the numbers of names that people go by are skipped."""
    names = [member.name for member in state.members] + [row.name for row in state.tally if row.name]
    for number in count(1):
        shown = _names_shown(Player(bot=DEFAULT_LEVEL, number=number))
        if not any(same_name(bot, name) for bot in shown for name in names):
            yield number


def _last_bot(lineup: Sequence[Player]) -> int | None:
    return max((index for index, player in enumerate(lineup) if player.bot), default=None)
