"""A game's life at a table: the deal, the moves, the end. Each function runs inside `Table.change`."""

import time
from typing import Any

import oddhand
from oddhand.core.view import View
from oddhand.games import GAMES
from oddhand.server import storage
from oddhand.server.challenges.store import finish_try
from oddhand.server.identity import Sender, new_id
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Statement
from oddhand.server.tables import messages, people
from oddhand.server.tables.clocks import still_reading
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.match import Match, load
from oddhand.server.tables.sharing import Uncovered, seat_shown, seats_at
from oddhand.server.tables.snapshots import hints_allowed, may_undo
from oddhand.server.tables.state import CurrentGame, Member, Seat, TableState
from oddhand.server.tables.table import Table

TIMEOUTS_KEPT = 50
MOVES_BETWEEN_CHARGES = 200


def deal(state: TableState, *, seed: int | None = None, dealer: int | None = None) -> Match:
    """Begins the game that the table is set for. Only a guided deal has a seed."""
    plan = state.next
    people.fill(state, GAMES[plan.game].min_players)
    game = oddhand.new(plan.game, players=len(plan.lineup), rules=plan.rules, seed=seed, dealer=dealer)
    seats = [Seat(**player.identity()) for player in plan.lineup]
    state.game = CurrentGame(
        id=new_id(16), name=plan.game, changed=plan.changed, seats=seats, guide_seed=seed
    )
    return Match(game, seed)


async def start(table: Table, sender: Sender) -> None:
    if table.state.running:
        raise Refusal("not_now", "A game is being played. End it first.")
    await storage.check_quotas(table.database, table.limits, sender, storage.game_bytes(0))
    table.match, table.shortfall = deal(table.state), None
    table.write(*opened(table.state, table.match, sender))


def opened(state: TableState, match: Match, sender: Sender) -> list[Statement]:
    assert state.game
    return [
        storage.open_game(state.game.id, match.game.record(), state.id),
        storage.charge(state.game.id, sender, storage.game_bytes(0)),
        *([] if state.game.guide_seed is None else [storage.mark_aided(state.game.id, storage.WHOLE_GAME)]),
    ]


def delete_table(table: Table, person: str) -> None:
    if [member.person for member in table.state.with_devices] != [person]:
        raise Refusal("not_host", "A table can be deleted only by the last person at it.")
    close_table(table)


def close_table(table: Table) -> None:
    """Deletes it with its unfinished game. Finished ones stay among the past games."""
    if current := table.state.running:
        table.write(*storage.delete_game(current.id))
    table.delete()


async def delete_past_game(table: Table, game: str, person: str) -> None:
    """A game that was played at this table, which may still be showing its result."""
    state, owners = table.state, await storage.owners_of(table.database, game)
    if person not in owners:
        raise Refusal("no_record", "That is not among your past games.")
    table.write(*storage.disown(game, person))
    if owners == {person} and state.game and state.game.id == game:
        state.game = table.match = None
        if not state.for_friends and [member.person for member in state.members] == [person]:
            table.delete()


def make_move(table: Table, move: str) -> None:
    current, match = table.in_play()
    if table.terms:
        match.game.shuffler = table.terms.shuffle
    played = match.play(move)
    table.write(storage.add_move(current.id, *played))
    if current.seats[played.seat].stand_in:
        table.write(storage.mark_aided(current.id, played.number))
    if match.checkpoints:
        table.write(storage.add_checkpoints(current.id, match.take_checkpoints(), None))
    if match.number % MOVES_BETWEEN_CHARGES == 0:
        table.write(storage.charge_moves(current.id, match.number))
    if played.seat not in current.in_deal:
        current.in_deal.append(played.seat)
    if match.game.is_over:
        finish(table)
        return
    if current.seats[match.mover].skipping:
        current.seats[match.mover].skipping = False
        table.republish()
    if match.just_ended == "deal":
        current.reading, current.in_deal = sorted(current.in_deal), []


def make_late_move(table: Table, move: str) -> None:
    """A bot's move for someone whose turn timer has run out."""
    current, match = table.in_play()
    if match.number == match.turn_began or match.number - 1 not in current.timed_out:
        late = people.find(table.state.members, current.seats[match.mover].member or "")
        table.state.announce("timed_out", late)
    current.timed_out = [*current.timed_out, match.number][-TIMEOUTS_KEPT:]
    table.write(storage.mark_aided(current.id, match.number))
    make_move(table, move)


def lift_hold(table: Table) -> None:
    current, match = table.in_play()
    current.reading = match.just_ended = None
    table.republish(only_play=True)


def finish(table: Table) -> None:
    current, match = table.in_play()
    state = table.state
    current.over, current.ended_early = True, not match.game.is_over
    current.paused, current.reading = False, None
    table.republish()
    if not current.ended_early:
        _count_in_tally(state, current, match, 1)
        current.at_result = [member.id for member in state.active]
    seated = [(member, current.seat_of(member)) for member in state.members if not member.beside]
    owners = [(member.person, seat) for member, seat in seated if seats_at(state, member) or not member.left]
    players = [seat.identity() for seat in current.seats]
    past = summary(current.id, match, players) | {
        "hints": [seat.hints for seat in current.seats],
        "undos": [seat.undos for seat in current.seats],
        "open_look": state.settings.open_look,
    }
    table.write(*storage.close_game(current.id, past, owners))
    if table.terms:
        table.write(finish_try(past, table.terms.seat, match.game.moves))


def _count_in_tally(state: TableState, current: CurrentGame, match: Match, games: int) -> None:
    for index, seat in enumerate(current.seats):
        # A removed guest's game is neither theirs nor a bot's.
        if seat.member or seat.name is None:
            standing = people.standing_of(state, seat)
            standing.games += games
            standing.wins += games * (index in match.game.winners)
    state.tally = [standing for standing in state.tally if standing.games]


def to_lobby(state: TableState, member: Member, message: messages.ToLobby) -> None:
    if state.game and state.game.id == message.game and member.id in state.game.at_result:
        state.game.at_result.remove(member.id)


def summary(game_id: str, match: Match, players: list[dict[str, Any]]) -> dict[str, Any]:
    game = match.game
    return {
        "id": game_id,
        "game": game.name,
        "players": players,
        "scores": game.scores,
        "winners": game.winners,
        "moves": match.number,
        "finished": time.time(),
        "ended_early": not game.is_over,
        "uploaded": False,
    }


def uncover(table: Table, connection: Connection, member: Member, message: messages.Uncover) -> None:
    current, match = table.in_play()
    if message.game != current.id:
        raise Refusal("stale", "The game has moved on.")
    if message.seat is None:
        connection.uncovered = None
    elif message.seat in seats_at(table.state, member):
        connection.uncovered = Uncovered(match.identity, match.number, message.seat, bool(table.clocks.hold))
    else:
        raise Refusal("not_your_turn", "That seat is not played on this device.")


def holder(table: Table, connection: Connection, member: Member) -> Member:
    """Whose hand the member's device shows."""
    seats = seats_at(table.state, member) if table.state.party(member)[1:] else []
    if not (seats and table.state.running and table.match):
        return member
    current, seat = table.state.running, seats[0]
    if len(seats) > 1:
        shown = seat_shown(connection, seats, current, table.match, table.clocks.hold)
        if shown is None:
            raise Refusal("not_your_turn", "Uncover the hand of the player on turn first.")
        seat = shown
    return people.find(table.state.members, current.seats[seat].member or "")


def move(table: Table, member: Member, message: messages.Move) -> None:
    _seat_on_turn(table, member, message)
    make_move(table, message.move)


def use_hint(table: Table, member: Member, message: messages.Hint) -> View:
    """Counts the hint for all to see, and gives the view that it must come from."""
    current, match = table.in_play()
    seat = _seat_on_turn(table, member, message)
    if not hints_allowed(table.state, current):
        raise Refusal("hints_off", "The host has not allowed hints.")
    current.seats[seat].hints += 1
    table.write(storage.mark_aided(current.id, match.number))
    return match.game.view(seat)


def go_on(table: Table, member: Member, message: messages.GoOn) -> None:
    current, _ = _at_position(table, message)
    if current.reading is None:
        raise Refusal("stale", "The table has gone on already.")
    if message.everyone and member.id != table.state.host:
        raise Refusal("not_host", "Only the host can go on for everyone.")
    seats = seats_at(table.state, member)
    if not (seats or message.everyone):
        raise Refusal("not_your_turn", "Only the players go on.")
    current.reading = [reader for reader in current.reading if reader not in seats]
    if message.everyone or not still_reading(current, table.presence.looking(table.state)):
        lift_hold(table)


async def undo(table: Table, member: Member, message: messages.Undo) -> None:
    state = table.state
    current, match = (state.game, table.match) if state.game and table.match else table.in_play()
    seat = current.seat_of(member)
    if seat is None or not may_undo(current, match, member):
        raise Refusal("no_undo", "Only someone playing alone against bots can take a move back.")
    if current.over:
        _count_in_tally(state, current, match, -1)
        current.over, current.at_result = False, []
        table.write(*storage.reopen_game(current.id))
    _at_position(table, message)
    kept, whole = match.last_moves[seat], table.terms is not None
    table.match = await load(table.database, current.id, match.seed, kept, whole=whole)
    current.seats[seat].undos += 1
    current.timed_out = [number for number in current.timed_out if number < table.match.number]
    current.reading, current.seats[seat].skipping = None, False
    table.write(*storage.drop_moves(current.id, table.match.number))
    table.write(storage.mark_aided(current.id, table.match.number))


def skip(table: Table, member: Member, message: messages.Skip) -> None:
    current, match = table.in_play()
    seats = seats_at(table.state, member)
    if message.game != current.id:
        raise Refusal("stale", "The game has moved on.")
    if not seats or match.mover in seats:
        raise Refusal("not_now", "Only a player who waits for the others can skip.")
    for seat in seats:
        current.seats[seat].skipping = True
    if current.reading is not None:
        current.reading = [reader for reader in current.reading if reader not in seats]


def stand_in(table: Table, member: Member, message: messages.StandIn) -> None:
    current, _ = table.in_play()
    if message.seat >= len(current.seats) or current.seats[message.seat].member is None:
        raise Refusal("bad_message", f"No person sits in seat {message.seat}.")
    seat = current.seats[message.seat]
    if member.id != table.state.host and message.seat not in seats_at(table.state, member):
        raise Refusal("not_host", "Only the host can have a bot play for someone else.")
    seat.stand_in = message.on


def _at_position(table: Table, message: messages.AtPosition) -> tuple[CurrentGame, Match]:
    if not table.state.game or not table.match:
        raise Refusal("not_now", "No game is being played.")
    if (message.game, message.number) != (table.state.game.id, table.match.number):
        raise Refusal("stale", "The game has moved on.")
    if table.state.game.paused:
        raise Refusal("not_now", "The game is paused.")
    return table.in_play()


def _seat_on_turn(table: Table, member: Member, message: messages.AtPosition) -> int:
    current, match = _at_position(table, message)
    seat = current.seat_of(member)
    if seat is None or seat != match.game.to_move or current.seats[seat].stand_in:
        raise Refusal("not_your_turn", "It is not your turn.")
    if table.clocks.hold:
        raise Refusal("not_now", f"The {table.clocks.hold} just finished is still being shown.")
    return seat
