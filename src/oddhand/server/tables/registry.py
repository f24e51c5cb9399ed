"""The tables in memory, each with a scheduler for what happens unasked. Idle ones are dropped."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from oddhand.games import settle
from oddhand.server import storage
from oddhand.server.addresses import Site
from oddhand.server.bots import BotRunner, Choice
from oddhand.server.challenges import playing, store
from oddhand.server.identity import Sender
from oddhand.server.limits import TABLE_BYTES, Limits
from oddhand.server.refusals import Refusal, as_refusal, stored_game
from oddhand.server.storage import Database, Statement
from oddhand.server.tables import people, play
from oddhand.server.tables.clocks import Due
from oddhand.server.tables.match import Match, load
from oddhand.server.tables.snapshots import hints_allowed
from oddhand.server.tables.state import TableState
from oddhand.server.tables.table import Table

RETRY_SECONDS = 3


class Scheduler:
    def __init__(self, table: Table, runner: BotRunner) -> None:
        self._table = table
        self._runner = runner
        self._news = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        table.on_publish = self._wake

    @property
    def resting(self) -> bool:
        return self._task is None or self._task.done()

    def retire(self) -> None:
        """Ends the cycle of references, so that the table is freed at once and not at a full collection."""
        self._table.on_publish = lambda: None

    def _wake(self) -> None:
        self._news.set()
        state = self._table.state
        if (current := state.running) and hints_allowed(state, current):
            self._runner.expect(current.name)
        if self.resting and self._table.clocks.due:
            self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        table = self._table
        while table.connections and (due := table.clocks.due):
            try:
                await self.take(due)
            except Exception as error:
                refusal = as_refusal(error)
                for connection in table.connections:
                    connection.refuse(refusal)
                await asyncio.sleep(RETRY_SECONDS)

    async def take(self, due: Due) -> None:
        """Waits until it is due and does it, unless the table moves on first."""
        table = self._table
        # A bot thinks during its pause, not after it.
        choice = await self._think(due) if due.step == "bot_move" else None
        while self._stands(due) and (left := due.at - table.now()) > 0:
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), left)
        if not self._stands(due):
            return
        if due.step == "late_move":
            choice = await self._think(due)

        async with table.change(in_play=due.step in ("bot_move", "lift_hold")):
            if not self._stands(due):
                return
            match due.step:
                case "lapse":
                    table.republish()
                case "lift_hold":
                    play.lift_hold(table)
                case "stand_in":
                    absent = people.find(table.state.members, due.member)
                    people.set_stand_in(table.state, absent, on=True)
                    table.state.announce("stand_in", absent)
                case "late_move" if choice:
                    play.make_late_move(table, choice.move)
                case "bot_move" if choice:
                    play.make_move(table, choice.move)
                    table.note_shortfall(choice.shortfall)

    async def _think(self, due: Due) -> Choice | None:
        async with self._table.lock:
            if not self._stands(due):
                return None
            current, match = self._table.in_play()
            view, level = match.game.view(match.mover), current.seats[match.mover].bot or people.DEFAULT_LEVEL
            terms = self._table.terms
            moves = [*match.game.moves] if terms else []
        pause = due.at - self._table.now()
        if terms:
            return await playing.bot_move(self._table.database, self._runner, terms, moves, view, pause)
        return await self._runner.choose(view, level, match.seed, table=self._table.state.id, pause=pause)

    def _stands(self, due: Due) -> bool:
        return bool(self._table.connections) and self._table.clocks.due == due


@dataclass(slots=True)
class _Entry:
    table: Table | None = None
    scheduler: Scheduler | None = None
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)
    visits: int = 0
    empty_since: float = 0

    @property
    def unused(self) -> bool:
        return not self.visits and (self.scheduler is None or self.scheduler.resting)


class Registry:
    def __init__(self, database: Database, site: Site, limits: Limits, runner: BotRunner) -> None:
        self._database = database
        self._site = site
        self._limits = limits
        self._runner = runner
        self._entries: dict[str, _Entry] = {}

    def __len__(self) -> int:
        return len(self._entries)

    async def add(self, state: TableState, match: Match | None, sender: Sender, *also: Statement) -> None:
        self._make_room()
        await storage.check_quotas(self._database, self._limits, sender, TABLE_BYTES)
        statements = [
            storage.save_table(state.id, state.to_json()),
            *storage.change_members(state.id, {}, {member.person: False for member in state.members}),
            storage.charge(state.id, sender, TABLE_BYTES),
            *(play.opened(state, match, sender) if match else []),
            *also,
        ]
        await self._database.write(statements)

    @asynccontextmanager
    async def visit(self, table_id: str) -> AsyncIterator[Table]:
        if table_id not in self._entries:
            self._make_room()
            self._entries[table_id] = _Entry()
        entry = self._entries[table_id]
        entry.visits += 1
        try:
            async with entry.loading:
                if entry.table is None:
                    entry.table = await self.load(table_id)
                    entry.scheduler = Scheduler(entry.table, self._runner)
            yield entry.table
        finally:
            entry.visits -= 1
            entry.empty_since = time.monotonic()
            if entry.table is None and entry.unused:
                del self._entries[table_id]

    @asynccontextmanager
    async def deleting(self, table_id: str) -> AsyncIterator[Table]:
        """A change at the table, even if its game can no longer be loaded."""
        async with AsyncExitStack() as stack:
            try:
                table = await stack.enter_async_context(self.visit(table_id))
            except Refusal as refusal:
                if refusal.code not in ("no_game", "game_changed"):
                    raise
                state = TableState.from_json(await storage.table_state(self._database, table_id))
                table = Table(state, None, self._database, self._site, self._limits)
            async with table.change():
                yield table

    def open_tables(self) -> list[dict[str, Any]]:
        """The friends' tables that someone is at and that anyone may join."""
        loaded = (entry.table for entry in self._entries.values() if entry.table)
        tables = (table for table in loaded if table.presence.present(table.state))
        states = (TableState.from_json(table.saved) for table in tables)
        return [
            state.summary(time.time()) for state in states if state.for_friends and not state.settings.locked
        ]

    async def drop_idle_tables(self) -> None:
        while True:
            await asyncio.sleep(self._limits.idle_seconds / 4)
            self._drop_unused(time.monotonic() - self._limits.idle_seconds)

    def _drop_unused(self, before: float) -> None:
        for table_id, entry in list(self._entries.items()):
            if entry.unused and entry.empty_since <= before:
                del self._entries[table_id]
                if entry.scheduler:
                    entry.scheduler.retire()

    def _make_room(self) -> None:
        if len(self) >= self._limits.tables:
            self._drop_unused(time.monotonic())
        if len(self) >= self._limits.tables:
            raise Refusal("too_many_tables", "This server has as many tables in play as it can take.")

    async def load(self, table_id: str) -> Table:
        state = TableState.from_json(await storage.table_state(self._database, table_id))
        with stored_game(state.next.game):
            settle(state.next.game, None, state.next.rules)
        match = None
        if state.game:
            with stored_game(state.game.name):
                seed, whole = state.game.guide_seed, state.challenge is not None
                match = await load(self._database, state.game.id, seed, whole=whole)
        table = Table(state, match, self._database, self._site, self._limits)
        if state.challenge:
            table.terms = (await store.challenge(self._database, state.challenge)).terms
        return table
