"""A table in memory. Every change goes through `Table.change`: first to the disk, then to the browsers."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from oddhand.server import storage
from oddhand.server.addresses import Site
from oddhand.server.bots import Shortfall
from oddhand.server.challenges.terms import Terms
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Database, Statement
from oddhand.server.tables.clocks import Clocks
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.match import Match
from oddhand.server.tables.presence import Presence
from oddhand.server.tables.snapshots import Snapshots
from oddhand.server.tables.state import CurrentGame, Member, TableState

# A bot's shortfall is shown for this many more of the bots' moves, so that the notice does not flicker.
SHORTFALL_MOVES = 6


class Table:
    def __init__(
        self, state: TableState, match: Match | None, database: Database, site: Site, limits: Limits
    ):
        self.state = state
        self.match = match
        self.terms: Terms | None = None
        self.site = site
        self.limits = limits
        self.connections: list[Connection] = []
        self.presence = Presence(self.connections, limits.host_seconds)
        self.clocks = Clocks(limits.pace)
        self.now: Callable[[], float] = time.monotonic
        # Held until a change is saved. Snapshots are made under it, so nobody sees an unsaved change.
        self.lock = asyncio.Lock()
        self.on_publish: Callable[[], None] = lambda: None
        self.shortfall: Shortfall | None = None
        self._moves_since_shortfall = 0
        self.saved = state.to_json()
        self.database = database
        self._saved_people = self._people()
        self._statements: list[Statement] = []
        self._dismissals: dict[str, Refusal] = {}
        self._republish = self._in_play = False
        self._deleted = self._deleting = False
        self._snapshots: Snapshots | None = None

    def member_at(self, connection: Connection) -> Member | None:
        member = self.state.known_as(connection.person) if connection.person else None
        return member if member and not member.left else None

    def in_play(self) -> tuple[CurrentGame, Match]:
        if not (self.state.running and self.match):
            raise Refusal("not_now", "No game is being played.")
        return self.state.running, self.match

    def write(self, *statements: Statement) -> None:
        """Adds to the present change's transaction."""
        self._statements += statements

    def dismiss(self, person: str, refusal: Refusal) -> None:
        """Closes that person's sockets, once the present change is saved."""
        self._dismissals[person] = refusal

    def republish(self, *, only_play: bool = False) -> None:
        """Has the present change published even if there is nothing of it to store."""
        self._republish = True
        self._in_play &= only_play

    def note_shortfall(self, shortfall: Shortfall | None) -> None:
        self._moves_since_shortfall = 0 if shortfall else self._moves_since_shortfall + 1
        if shortfall or self._moves_since_shortfall > SHORTFALL_MOVES:
            self.shortfall = shortfall

    def delete(self) -> None:
        """Deletes the table, as part of the present change."""
        self._deleting = True

    def check_exists(self) -> None:
        if self._deleted:
            raise storage.no_table()

    @asynccontextmanager
    async def change(self, *, in_play: bool = False) -> AsyncIterator[None]:
        """If the block raises or the disk refuses, the table is put back as it was and nobody has seen it.

        `in_play` says that nothing changes but the position, the clocks and `_progress`, short of a
        full `republish`. The rest of the table is then neither stored nor compared again.
        """
        async with self.lock:
            self.check_exists()
            match, mark = self.match, self.match.mark if self.match else (0, 0)
            self._statements, self._dismissals, self._republish = [], {}, False
            self._deleting, self._in_play, progress = False, in_play, self._progress()
            try:
                yield
                saved = await self._save(not self._in_play or progress != self._progress())
            except Exception:
                self.state, self._snapshots = TableState.from_json(self.saved), None
                self.match = match and await match.back_at(mark)
                raise
            self._deleted = self._deleting
            for connection in self.connections if self._deleted else ():
                connection.refuse(storage.no_table(), fatal=True)
            for connection in self.connections if self._dismissals else ():
                if refusal := self._dismissals.get(connection.person or ""):
                    connection.refuse(refusal, fatal=True)
            if saved or self._republish:
                self.publish(only_a_move=self._in_play)

    def publish(self, *, only_a_move: bool = False) -> None:
        """Sends everyone the table as it now is. Call it with the lock held."""
        now = self.now()
        if not (only_a_move and self._snapshots):
            self.presence.observe(self.state, now)
            self._snapshots = None
        self.clocks.observe(self.state, self.match, self.presence, now)
        self.show(self.connections)
        self.on_publish()

    def show(self, connections: list[Connection]) -> None:
        self._snapshots = self._snapshots or Snapshots(self)
        self._snapshots.send(self, connections)

    def _people(self) -> dict[str, bool]:
        return {member.person: member.left for member in self.state.members if not member.beside}

    def _progress(self) -> object:
        """Who has moved in this deal, and who is reading its score."""
        game = self.state.game
        return game and (game.in_deal[:], game.reading and game.reading[:])

    async def _save(self, with_state: bool) -> bool:
        text, people = self.state.to_json() if with_state else self.saved, self._saved_people
        if text != self.saved:
            people = self._people()
            self.write(storage.save_table(self.state.id, text))
            self.write(*storage.change_members(self.state.id, self._saved_people, people))
            if (size := storage.table_bytes(text)) != storage.table_bytes(self.saved):
                self.write(storage.recharge(self.state.id, size))
        if self._deleting:
            self.write(*storage.delete_table(self.state.id, people))
        if not self._statements:
            return False
        await self.database.write(self._statements)
        self.saved, self._saved_people = text, people
        return True
