"""Turns a socket's arrival, messages and departure into changes at its table."""

from contextlib import suppress

import segno

from oddhand.core.history import encode
from oddhand.core.view import View
from oddhand.server.bots import BotRunner
from oddhand.server.identity import Sender
from oddhand.server.refusals import Refusal, as_refusal
from oddhand.server.tables import messages, people, play, setup
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.state import Member
from oddhand.server.tables.table import Table

# Anything else would let someone in on a try, or change its terms. Giving up is deleting the table.
IN_A_CHALLENGE = (
    *(messages.Move, messages.GoOn, messages.Hint, messages.Undo, messages.Skip),
    *(messages.Beat, messages.Sync, messages.Pause, messages.ChangeSettings),
)


async def arrive(table: Table, connection: Connection, claim: str | None) -> None:
    if table.state.challenge and not table.member_at(connection):
        raise Refusal("private", "A try at a challenge cannot be watched.", challenge=table.state.challenge)
    failed_claim = None
    if claim is not None and connection.person:
        try:
            async with table.change():
                people.claim_seat(table, connection.person, claim)
        except Refusal as refusal:
            failed_claim = refusal
    # With the disk full the seat stays with its stand-in, but its owner can still look on.
    with suppress(Refusal):
        async with table.change():
            member = None if connection.background else table.member_at(connection)
            if member and member.id not in table.presence.looking(table.state):
                people.set_stand_in(table.state, member, on=False)
    async with table.lock:
        table.check_exists()
        _check_room(table, connection)
        table.connections.append(connection)
        table.publish()
    if failed_claim:
        connection.refuse(failed_claim)


async def depart(table: Table, connection: Connection) -> None:
    async with table.lock:
        table.connections.remove(connection)
        table.publish()


async def handle(table: Table, connection: Connection, message: messages.Message, runner: BotRunner) -> None:
    if table.state.challenge and not isinstance(message, IN_A_CHALLENGE):
        raise Refusal("not_now", "That cannot be done in a challenge.")
    match message:
        case messages.Move():
            async with table.change(in_play=True):
                play.move(table, play.holder(table, connection, _sender(table, connection, message)), message)
        case messages.GoOn():
            async with table.change(in_play=True):
                play.go_on(table, _sender(table, connection, message), message)
        case messages.Beat():
            pass
        case messages.Hello():
            raise Refusal("bad_message", "A socket says hello once.")
        case messages.Sync():
            async with table.lock:
                connection.last_chat_line = connection.shown = None
                table.show([connection])
        case messages.Uncover():
            async with table.lock:
                play.uncover(table, connection, _sender(table, connection, message), message)
                table.show([connection])
        case messages.Join():
            async with table.change():
                people.join(table, connection, message)
        case messages.AskSeat():
            async with table.change():
                people.ask_for_seat(table, connection, message.member)
        case messages.Start():
            async with table.change():
                await play.start(
                    table, Sender(_sender(table, connection, message).person, connection.address)
                )
        case messages.Transfer():
            await _transfer(table, connection, message)
        case messages.Hint():
            async with table.change():
                holder = play.holder(table, connection, _sender(table, connection, message))
                view = play.use_hint(table, holder, message)
            connection.work_on(_send_hints(table, connection, message, view, runner))
            return
        case _:
            async with table.change():
                await _apply(table, _sender(table, connection, message), message)
    connection.acknowledge(message.id)


async def _apply(table: Table, member: Member, message: messages.Message) -> None:
    state = table.state
    match message:
        case messages.Undo():
            await play.undo(table, member, message)
        case messages.Skip():
            play.skip(table, member, message)
        case messages.StandIn():
            play.stand_in(table, member, message)
        case messages.Sit():
            people.sit(state, member, message)
        case messages.AddPlayer():
            people.add_player(table, member, message)
        case messages.DropPlayer():
            people.drop_player(table, member, message.member)
        case messages.Leave():
            people.leave(table, member)
        case messages.Chat():
            people.chat(state, member, message)
        case messages.Setup():
            setup.set_up(state, message)
        case messages.Lineup():
            setup.line_up(state, message)
        case messages.ChangeSettings():
            setup.change_settings(state, message)
        case messages.Pause():
            table.in_play()[0].paused = message.on
        case messages.End():
            play.finish(table)
        case messages.Remove():
            people.remove(table, member, message.member)
        case messages.PassHosting():
            people.pass_hosting(state, member, message.member)
        case messages.TakeOver():
            people.take_over(table, member)
        case messages.AnswerSeat():
            people.answer_seat_request(table, member, message)
        case messages.ToLobby():
            play.to_lobby(state, member, message)


async def _transfer(table: Table, connection: Connection, message: messages.Transfer) -> None:
    async with table.change():
        code = people.offer_seat(_sender(table, connection, message))
    url = f"{table.site.invitation(table.state.id, message.address)}/move/{code}"
    qr = segno.make_qr(url, mask=0).svg_data_uri(light="white", omitsize=True)
    connection.send(encode({"type": "transfer", "url": url, "qr": qr, "seconds": people.CLAIM_SECONDS}))


async def _send_hints(
    table: Table, connection: Connection, message: messages.Hint, view: View, runner: BotRunner
) -> None:
    match, unanswered = table.match, message.id
    position = {"type": "hint", "game": message.game, "number": message.number}

    def is_wanted() -> bool:
        return match is not None and table.match is match and match.number == message.number

    uncovered = connection.uncovered
    try:
        async for advice, refining in runner.hints(view, is_wanted):
            # Advice names cards, and the device may have been passed on meanwhile.
            if connection.uncovered is not uncovered:
                break
            connection.send(encode({**position, "advice": advice, "refining": refining}))
            connection.acknowledge(unanswered)
            unanswered = None
        connection.acknowledge(unanswered)
    except Exception as error:
        connection.refuse(as_refusal(error), unanswered)


def _sender(table: Table, connection: Connection, message: messages.Message) -> Member:
    member = table.member_at(connection)
    if member is None:
        raise Refusal("not_member", "Join the table first.")
    if message.sender == "host" and member.id != table.state.host:
        raise Refusal("not_host", "Only the host can do that.")
    return member


def _check_room(table: Table, connection: Connection) -> None:
    """Visitors have a limit of their own, so that a crowd of them cannot keep a player out."""
    member = table.member_at(connection)
    alike = sum(table.member_at(other) is member for other in table.connections)
    if alike >= (table.limits.member_connections if member else table.limits.visitors):
        raise Refusal("too_many_connections", "This table has as many windows open as it can take.")
