"""Making a challenge or a daily deal, opening a table for a try, and the play of its bots and the expert."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

import oddhand
from oddhand.core.spec import GameSpec
from oddhand.core.view import View
from oddhand.server import storage
from oddhand.server.bots import BotRunner, Choice
from oddhand.server.challenges import store
from oddhand.server.challenges.terms import Terms, line_of
from oddhand.server.identity import Sender, new_id
from oddhand.server.limits import CHALLENGE_MOVES, Limits
from oddhand.server.refusals import Refusal, as_refusal
from oddhand.server.storage import Database, Statement
from oddhand.server.tables import people, play, setup
from oddhand.server.tables.match import Match
from oddhand.server.tables.state import CurrentGame, Member, Player, Seat, TableState

Json = dict[str, Any]

DAILY_LEVEL = "casual"
# The least time that the expert gets for a move, unless tables need the server.
EXPERT_PATIENCE_SECONDS = 2
EXPERT_WAITS = (0, 1, 4)


def today() -> str:
    return time.strftime("%Y-%m-%d")


def from_game(past: Json, record: Json, sender: Sender, name: str) -> tuple[str, list[Statement]]:
    """A new challenge's id, and what stores it with the sender's game as its first try."""
    seat, players = past["seat"], [Player(**player) for player in past["players"]]
    players[seat] = Player()
    if past["ended_early"] or not all(player.bot for player in players if player is not players[seat]):
        raise Refusal("not_now", "A challenge is made from a game that one has played out against bots.")
    if past["moves"] > CHALLENGE_MOVES:
        raise Refusal("too_big", f"A challenge can have up to {CHALLENGE_MOVES:,} moves.")
    terms = _terms_of(record, seat, players)
    terms.open_look = past.get("open_look", False)
    statements = [
        store.add_challenge(store.Challenge(terms, None, past["id"])),
        storage.charge(terms.id, sender, storage.game_bytes(past["moves"])),
        store.add_try(past["id"], terms.id, sender.person, name),
        store.finish_try(past, seat, record["moves"]),
    ]
    game = terms.deal()
    for move in record["moves"]:
        if game.to_move != seat:
            statements.append(store.add_reply(terms.id, line_of(game.moves), move))
        game.play(move)
    return terms.id, statements


async def daily_deal(database: Database, spec: GameSpec) -> str:
    """Today's, which is shuffled when someone first asks for it."""
    day = today()
    while not (found := await store.daily(database, spec.name, day)):
        terms = await asyncio.to_thread(_shuffled_for_the_day, spec)
        await database.write([store.add_challenge(store.Challenge(terms, day, None))])
    return found


def _shuffled_for_the_day(spec: GameSpec) -> Terms:
    """Bots play it through once, to reach every shuffle."""
    rules = next(iter(spec.presets.values())) or spec.one_deal
    game, bot = oddhand.new(spec.name, rules=rules), oddhand.bot(DAILY_LEVEL)
    while not game.is_over and game.move_count < CHALLENGE_MOVES:
        game.play(bot.choose(game.view(game.to_move)))
    bots = [Player(bot=DAILY_LEVEL, number=number) for number in range(1, game.players)]
    return _terms_of(game.record(), 0, [Player(), *bots])


def _terms_of(record: Json, seat: int, players: list[Player]) -> Terms:
    table = {key: record[key] for key in ("game", "rules", "dealer")}
    terms = Terms(id=new_id(), seat=seat, players=players, **table)
    terms.keep_cards(record)
    return terms


def new_table(challenge: store.Challenge, person: str, name: str) -> tuple[TableState, Match]:
    terms = challenge.terms
    member = Member(id=new_id(6), name=name, person=person)
    plan = setup.next_game(setup.chosen(terms.game, len(terms.players), terms.rules))
    plan.lineup = [*terms.players]
    plan.lineup[terms.seat] = Player(member=member.id, name=name)
    state = TableState(id=new_id(), host=member.id, members=[member], next=plan, for_friends=False)
    state.challenge, state.day = terms.id, challenge.day
    state.settings.locked, state.settings.open_look = True, terms.open_look
    seats = [Seat(**player.identity()) for player in plan.lineup]
    state.game = CurrentGame(
        id=new_id(16), name=terms.game, changed=plan.changed, seats=seats, challenge=terms.id
    )
    return state, Match(terms.deal())


async def bot_move(
    database: Database, runner: BotRunner, terms: Terms, moves: Sequence[str], view: View, pause: float
) -> Choice:
    """The first reply to a line of play stands for everyone, whatever the load or the bots' version."""
    line, shortfall = line_of(moves), None
    while not (move := await store.reply(database, terms.id, line)):
        assert view.seat is not None
        level, seed = terms.players[view.seat].bot or people.DEFAULT_LEVEL, terms.bot_seed(len(moves))
        move, shortfall = await runner.choose(view, level, seed, table=terms.id, pause=pause)
        await database.write([store.add_reply(terms.id, line, move)])
    return Choice(move, shortfall)


class Expert:
    """Has the expert take challenges up, one at a time, in the threads that the tables' bots use."""

    def __init__(self, database: Database, runner: BotRunner, limits: Limits) -> None:
        self._database, self._runner, self._limits = database, runner, limits
        self._turn = asyncio.Lock()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._failures: dict[str, Refusal] = {}

    def take_up(self, terms: Terms) -> None:
        """Returns at once. A failure is raised by the next call, and the one after that tries again."""
        if failure := self._failures.pop(terms.id, None):
            raise failure
        if terms.id not in self._tasks:
            if len(self._tasks) >= self._limits.jobs:
                raise Refusal("busy", "The server has as much work waiting as it can take. Try later.")
            self._tasks[terms.id] = asyncio.create_task(self._run(terms))

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def _choose(self, terms: Terms, view: View) -> Choice:
        """Its result stands for good, so it waits a while for a busy server to let it search."""
        seed, pause = terms.bot_seed(view.move_count), EXPERT_PATIENCE_SECONDS
        for wait in EXPERT_WAITS:
            await asyncio.sleep(wait)
            choice = await self._runner.choose(view, "expert", seed, table=terms.id, pause=pause)
            if choice.shortfall in (None, "reduced"):
                break
        return choice

    async def _run(self, terms: Terms) -> None:
        try:
            async with self._turn, asyncio.timeout(self._limits.job_seconds):
                await self._play(terms)
        except TimeoutError:
            self._failures[terms.id] = Refusal("too_big", "The expert would take too long over this game.")
        except Exception as error:
            self._failures[terms.id] = as_refusal(error)
        finally:
            del self._tasks[terms.id]

    async def _play(self, terms: Terms) -> None:
        if any(each.person is None for each in await store.tries_at(self._database, terms.id)):
            return
        await self._runner.until_loaded(terms.game)
        game, pause = terms.deal(), EXPERT_PATIENCE_SECONDS
        while not game.is_over:
            view = game.view(game.to_move)
            if game.to_move == terms.seat:
                choice = await self._choose(terms, view)
            else:
                choice = await bot_move(self._database, self._runner, terms, game.moves, view, pause)
            game.play(choice.move)
        players = [*terms.players]
        players[terms.seat] = Player(bot="expert", number=1 + max(each.number or 0 for each in players))
        summary = play.summary(new_id(16), Match(game), [player.identity() for player in players])
        summary["moves"] = len(game.moves)
        await self._database.write(
            [
                storage.open_game(summary["id"], game.record()),
                *storage.close_game(summary["id"], summary, []),
                store.add_try(summary["id"], terms.id, None, ""),
                store.finish_try(summary, terms.seat, game.moves),
            ]
        )
