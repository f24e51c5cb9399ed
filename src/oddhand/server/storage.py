"""The SQLite file: opening and migrating it, writing off the event loop, and every query."""

import asyncio
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from oddhand.core.errors import OddhandError
from oddhand.server.identity import Sender, digest
from oddhand.server.limits import GAME_BYTES, MOVE_BYTES, TABLE_BYTES, Limits
from oddhand.server.refusals import Refusal, log

T = TypeVar("T")
Statement = tuple[str, Sequence[Any]]


_SAVE_TABLE = "INSERT OR REPLACE INTO tables VALUES (?, ?, ?)"
# A commit that reported a failure may have reached the disk all the same, so the row may be there.
_ADD_MOVE = "INSERT OR REPLACE INTO moves VALUES (?, ?, ?, ?, ?)"
_ROWS_A_STATEMENT = 100
_WOKEN_AT_ONCE = 8


class _Commit:
    """The writes that go to the disk together.

    Each statement takes the interpreter's lock from the event loop. Most writes are only a move and its
    table, and touch no other table's rows, so those are gathered into a statement or two.
    """

    def __init__(self) -> None:
        self.writers: list[asyncio.Future[None]] = []
        self._rows: dict[str, list[Sequence[Any]]] = {_ADD_MOVE: [], _SAVE_TABLE: []}
        self._others: list[Statement] = []

    def add(self, statements: Sequence[Statement]) -> None:
        if any(query not in self._rows for query, _ in statements):
            self._others += statements
        else:
            for query, row in statements:
                self._rows[query].append(row)

    def run(self, connection: sqlite3.Connection) -> None:
        # The context manager commits, and rolls back unless SQLite has already done so.
        with connection:
            connection.execute("BEGIN")
            for query, rows in self._rows.items():
                for first in range(0, len(rows), _ROWS_A_STATEMENT):
                    some = rows[first : first + _ROWS_A_STATEMENT]
                    more = f", {query[query.index('(') :]}" * (len(some) - 1)
                    connection.execute(query + more, [*chain.from_iterable(some)])
            for query, alike in groupby(self._others, itemgetter(0)):
                connection.executemany(query, map(itemgetter(1), alike))


def _wake(writers: list[asyncio.Future[None]], failure: Exception | None) -> None:
    """A few at a time. Woken together, busy tables fall into step, and all wait for the disk at once."""
    for writer in writers[:_WOKEN_AT_ONCE]:
        if not writer.cancelled():
            writer.set_exception(failure) if failure else writer.set_result(None)
    if rest := writers[_WOKEN_AT_ONCE:]:
        asyncio.get_running_loop().call_soon(_wake, rest, failure)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection = connect(path)
        self._thread = ThreadPoolExecutor(1, "database")
        self._next = _Commit()
        self._committing: asyncio.Task[None] | None = None
        self._damage: sqlite3.Error | None = None
        self._complaint = ""

    async def read(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda: self._connection.execute(query, values).fetchall())

    async def read_named(self, query: str, *values: object) -> list[dict[str, Any]]:
        def rows() -> list[dict[str, Any]]:
            cursor = self._connection.execute(query, values)
            return [dict(zip(map(itemgetter(0), cursor.description), row, strict=True)) for row in cursor]

        return await self._run(rows)

    async def write(self, statements: Sequence[Statement]) -> None:
        """Returns once all the statements are on disk, or raises with none of them made."""
        self._next.add(statements)
        self._next.writers.append(done := asyncio.get_running_loop().create_future())
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        await done

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.close()

    async def _commit_waiting(self) -> None:
        while self._next.writers:
            commit, self._next, failure = self._next, _Commit(), None
            try:
                await self._run(partial(self._commit, commit))
                self._complaint = ""
            except Exception as error:
                failure = error
            _wake(commit.writers, failure)

    def _commit(self, commit: _Commit) -> None:
        if self._damage:
            raise self._damage.with_traceback(None)
        commit.run(self._connection)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.Error as error:
            if is_damage(error):
                self._damage = error
            if (complaint := explain(error, self.path)) != self._complaint:
                log.error(complaint)
                self._complaint = complaint
            # Guests are not told the host's paths.
            raise Refusal("storage", explain(error, self.path.name)) from error


APPLICATION_ID = int.from_bytes(b"oddh")
# SQLite's complaint then quotes the spoilt bytes, and Python fails to decode it.
UNREADABLE_SCHEMA = "its schema is not text"

# Script N takes a database from version N to N + 1. Add to the end; never edit one that has been released.
MIGRATIONS = (
    """
    CREATE TABLE tables (id TEXT PRIMARY KEY, state TEXT NOT NULL, updated REAL NOT NULL);
    CREATE TABLE memberships (person TEXT, table_id TEXT, PRIMARY KEY (person, table_id)) WITHOUT ROWID;
    -- A game's record is its opening followed by its moves. It has a summary once it is over.
    CREATE TABLE games (id TEXT PRIMARY KEY, summary TEXT, finished REAL, opening TEXT NOT NULL);
    CREATE TABLE moves (
        game TEXT, number INTEGER, seat INTEGER NOT NULL, move TEXT NOT NULL, decks TEXT,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE owners (person TEXT, game TEXT, seat INTEGER, PRIMARY KEY (person, game)) WITHOUT ROWID;
    """,
    """
    ALTER TABLE games ADD COLUMN table_id TEXT;
    UPDATE games SET table_id = t.id
        FROM (SELECT id, json_extract(state, '$.game.id') AS game FROM tables WHERE json_valid(state)) AS t
        WHERE t.game = games.id;
    CREATE INDEX owners_by_game ON owners (game);
    -- Whose quotas a table or a game counts against. The address is a hash.
    CREATE TABLE charges (item TEXT PRIMARY KEY, person TEXT, address TEXT, bytes INTEGER) WITHOUT ROWID;
    CREATE INDEX charges_by_person ON charges (person, bytes);
    CREATE INDEX charges_by_address ON charges (address, bytes);
    -- Moves that say nothing of their player: made by a bot for them, after a hint, or again after an undo.
    CREATE TABLE aided (game TEXT, number INTEGER, PRIMARY KEY (game, number)) WITHOUT ROWID;
    -- One seat's accuracy in a game, and its positions to practise. A level marks a game that bots played.
    CREATE TABLE grades (
        game TEXT, seat INTEGER, name TEXT NOT NULL, level TEXT, coach TEXT NOT NULL, result TEXT NOT NULL,
        PRIMARY KEY (game, seat)
    );
    CREATE INDEX grades_by_level ON grades (name, level);
    CREATE TABLE positions (
        game TEXT, seat INTEGER, name TEXT NOT NULL, level TEXT, number INTEGER, cost REAL NOT NULL,
        content TEXT NOT NULL, PRIMARY KEY (game, seat, number)
    );
    CREATE TABLE answers (
        person TEXT, game TEXT, number INTEGER, tries INTEGER, misses INTEGER, step INTEGER, due REAL,
        PRIMARY KEY (person, game, number)
    ) WITHOUT ROWID;
    CREATE INDEX answers_by_game ON answers (game);
    -- These two follow from a game's moves, and are made again if another version wrote them.
    CREATE TABLE reviews (game TEXT PRIMARY KEY, job TEXT NOT NULL, result TEXT NOT NULL);
    CREATE TABLE checkpoints (game TEXT, number INTEGER, start TEXT NOT NULL, PRIMARY KEY (game, number))
        WITHOUT ROWID;
    -- A daily deal is a challenge with a day. A try with no person is the expert's.
    CREATE TABLE challenges (id TEXT PRIMARY KEY, game TEXT, day TEXT, source TEXT, terms TEXT NOT NULL);
    CREATE UNIQUE INDEX challenges_by_day ON challenges (game, day);
    CREATE TABLE tries (
        game TEXT PRIMARY KEY, challenge TEXT NOT NULL, person TEXT, name TEXT NOT NULL, table_id TEXT,
        eligible INTEGER NOT NULL, started REAL NOT NULL, result TEXT, moves TEXT
    );
    CREATE INDEX tries_by_challenge ON tries (challenge, person);
    CREATE INDEX tries_by_person ON tries (person);
    CREATE TABLE replies (challenge TEXT, line TEXT, move TEXT NOT NULL, PRIMARY KEY (challenge, line))
        WITHOUT ROWID;
    """,
)


def connect(path: Path, migrations: Sequence[str] = MIGRATIONS) -> sqlite3.Connection:
    try:
        version = _checked_version(path, len(migrations))
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            # NORMAL can lose the last commits in a power cut, and so can a plain fsync on macOS.
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")
            for number, script in enumerate(migrations[version:], version + 1):
                stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}"
                connection.executescript(f"BEGIN IMMEDIATE; {script}; {stamp}; COMMIT")
        except sqlite3.Error:
            connection.close()
            raise
    except sqlite3.Error as error:
        raise OddhandError(explain(error, path)) from error
    except UnicodeDecodeError as error:
        raise OddhandError(_damaged(path, UNREADABLE_SCHEMA)) from error
    return connection


def _checked_version(path: Path, newest: int) -> int:
    if not _has_content(path):
        # SQLite would start afresh and discard the log.
        if _has_content(path.with_name(f"{path.name}-wal")):
            raise OddhandError(_damaged(path, "it is empty or missing, but its -wal file is not"))
        return 0
    # Read-only, because closing a connection that can write copies the log into the file.
    with closing(read_only(path)) as connection:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        (owner,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        (objects,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if verdict != "ok":
        raise OddhandError(_damaged(path, " ".join(verdict.split())))
    if objects and owner != APPLICATION_ID:
        raise OddhandError(f"{path} belongs to another program. Choose another folder with --data.")
    if version > newest:
        raise OddhandError(
            f"{path} was written by a newer oddhand (schema {version}; this one knows up to {newest}). "
            "Upgrade oddhand, or choose another folder with --data."
        )
    return int(version)


def read_only(path: Path, *, alone: bool = False) -> sqlite3.Connection:
    """With `alone`, the file is read without its log or locks."""
    # Path.as_uri would make a Windows share's server the URI's authority, which SQLite refuses.
    name = quote(os.fsencode(path.resolve()), safe="")
    return sqlite3.connect(f"file:{name}?mode=ro&immutable={alone:d}", uri=True)


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _damaged(path: object, cause: object) -> str:
    return (
        f"The database {path} is damaged ({cause}) and has been left as it is. "
        "Use `oddhand restore BACKUP`, move it away to start afresh, or choose another folder with --data."
    )


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def explain(error: sqlite3.Error, path: object) -> str:
    if is_damage(error):
        return _damaged(path, error)
    name = getattr(error, "sqlite_errorname", "")
    if any(part in name for part in ("LOCK", "BUSY", "SHMOPEN", "SHMMAP", "PROTOCOL")):
        return (
            f"The database {path} cannot be locked ({error}). Another program has it open, or it is on a "
            "network disk: close that program, or choose a folder on a local disk with --data."
        )
    if _primary_code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return f"The database {path} cannot be written ({error}). Choose a writable folder with --data."
    if _primary_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return (
            f"The disk that holds {path} is full or failing ({error}). "
            "All that was saved before is safe: free some space and try again."
        )
    return f"The database {path} cannot be used: {error}."


LISTED = 200
ALL_MOVES = 2**53
# In place of an aided move's number, for a lesson.
WHOLE_GAME = -1
# The games of one name in which a person had a seat, newest first and without lessons.
PLAYED = (
    "SELECT game, seat, finished, summary FROM owners JOIN games ON id = game"
    " WHERE person = ? AND seat IS NOT NULL AND json_extract(summary, '$.game') = ?"
    f" AND NOT EXISTS (SELECT 1 FROM aided WHERE aided.game = id AND number = {WHOLE_GAME})"
    " ORDER BY finished DESC"
)


def save_table(table: str, state: str) -> Statement:
    return _SAVE_TABLE, (table, state, time.time())


def change_members(table: str, before: dict[str, bool], after: dict[str, bool]) -> list[Statement]:
    """Each maps a person to whether they have left. Version 0.1 kept no row for those who had."""
    add, drop = (
        "INSERT OR IGNORE INTO memberships VALUES (?, ?)",
        "DELETE FROM memberships WHERE person = ? AND table_id = ?",
    )
    changed = {person for person, _ in before.items() ^ after.items()}
    return [(add if person in after else drop, (person, table)) for person in changed]


def open_game(game: str, record: dict[str, Any], table: str | None = None) -> Statement:
    query = "INSERT OR IGNORE INTO games (id, opening, table_id) VALUES (?, ?, ?)"
    return query, (game, json.dumps(record), table)


def add_move(game: str, number: int, seat: int, move: str, decks: Sequence[Sequence[str]]) -> Statement:
    return _ADD_MOVE, (game, number, seat, move, json.dumps(decks) if decks else None)


def mark_aided(game: str, number: int) -> Statement:
    return "INSERT OR IGNORE INTO aided VALUES (?, ?)", (game, number)


def drop_moves(game: str, kept: int) -> list[Statement]:
    return [("DELETE FROM moves WHERE game = ? AND number >= ?", (game, kept)), drop_checkpoints(game, kept)]


def add_checkpoints(game: str, checkpoints: dict[int, str], finished: float | None) -> Statement:
    """Unless the game has been deleted, or reopened by an undo, since it was read."""
    query = (
        "INSERT OR REPLACE INTO checkpoints SELECT games.id, key, value FROM games, json_each(?)"
        " WHERE games.id = ? AND finished IS ?"
    )
    return query, (json.dumps(checkpoints), game, finished)


def drop_checkpoints(game: str, kept: int) -> Statement:
    return "DELETE FROM checkpoints WHERE game = ? AND number > ?", (game, kept)


def close_game(
    game: str, summary: dict[str, Any], owners: Iterable[tuple[str, int | None]]
) -> list[Statement]:
    values = (json.dumps(summary), summary["finished"], game)
    return [
        ("UPDATE games SET summary = ?, finished = ? WHERE id = ?", values),
        charge_moves(game, summary["moves"]),
        *(
            ("INSERT OR REPLACE INTO owners VALUES (?, ?, ?)", (person, game, seat))
            for person, seat in owners
        ),
    ]


def reopen_game(game: str) -> list[Statement]:
    return [
        ("UPDATE games SET summary = NULL, finished = NULL WHERE id = ?", (game,)),
        *(
            (f"DELETE FROM {name} WHERE game = ?", (game,))
            for name in ("owners", "reviews", "grades", "positions", "answers")
        ),
        ("DELETE FROM charges WHERE item BETWEEN ? AND ?", (f"{game} ", f"{game} ~")),  # Its positions'.
    ]


def disown(game: str, person: str) -> list[Statement]:
    """Takes a game off one person's list, and deletes it if it is then on nobody's."""
    theirs = "SELECT game, seat FROM owners WHERE person = ? AND game = ?"
    return [
        *(
            (f"DELETE FROM {name} WHERE (game, seat) IN ({theirs})", (person, game))
            for name in ("grades", "positions")
        ),
        (f"DELETE FROM charges WHERE item IN (SELECT game || ' ' || seat FROM ({theirs}))", (person, game)),
        ("DELETE FROM answers WHERE person = ? AND game = ?", (person, game)),
        ("DELETE FROM owners WHERE person = ? AND game = ?", (person, game)),
        ("UPDATE charges SET person = NULL WHERE person = ? AND item = ?", (person, game)),
        *delete_game(game),
    ]


def delete_game(game: str) -> list[Statement]:
    """Unless it is among someone's past games."""
    keys = {"games": "id", "moves": "game", "checkpoints": "game", "reviews": "game", "charges": "item"}
    keys |= {"aided": "game"}
    unowned = "NOT EXISTS (SELECT 1 FROM owners WHERE game = ?)"
    return [(f"DELETE FROM {name} WHERE {key} = ? AND {unowned}", (game, game)) for name, key in keys.items()]


def delete_table(table: str, people: dict[str, bool]) -> list[Statement]:
    return [
        ("DELETE FROM tables WHERE id = ?", (table,)),
        ("DELETE FROM charges WHERE item = ?", (table,)),
        *change_members(table, people, {}),
    ]


def charge(item: str, sender: Sender, size: int) -> Statement:
    values = item, sender.person, digest(sender.address), size
    return "INSERT OR IGNORE INTO charges VALUES (?, ?, ?, ?)", values


def charge_positions(game: str, seat: int, sender: Sender) -> Statement:
    """For what grading has just kept of one seat's game, if that seat is still the sender's."""
    query = (
        "INSERT OR REPLACE INTO charges SELECT game || ' ' || seat, person, ?,"
        " (SELECT total(length(content)) FROM positions WHERE game = owners.game AND seat = owners.seat)"
        " FROM owners WHERE person = ? AND game = ? AND seat = ?"
    )
    return query, (digest(sender.address), sender.person, game, seat)


def recharge(item: str, size: int) -> Statement:
    return "UPDATE charges SET bytes = ? WHERE item = ?", (size, item)


def charge_moves(game: str, moves: int) -> Statement:
    return recharge(game, game_bytes(moves))


def table_bytes(state: str) -> int:
    """A table with much chat counts several times over."""
    return TABLE_BYTES * (1 + len(state.encode()) // TABLE_BYTES)


def game_bytes(moves: int) -> int:
    return GAME_BYTES + MOVE_BYTES * moves


async def check_quotas(database: Database, limits: Limits, sender: Sender, size: int) -> None:
    ((own, nearby, in_all),) = await database.read(
        "SELECT (SELECT total(bytes) FROM charges WHERE person = ?),"
        " (SELECT total(bytes) FROM charges WHERE address = ?), (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
        sender.person,
        digest(sender.address),
    )
    for used, megabytes, code, whose in (
        (own, limits.person_megabytes, "quota", "one person's games. Delete some of yours"),
        (nearby, limits.address_megabytes, "quota", "the games from one address. Delete some"),
        (in_all, limits.megabytes, "server_full", "all games. Ask its host to make room"),
    ):
        if used + size > megabytes * 1e6:
            raise Refusal(code, f"This server keeps up to {megabytes:g} MB of {whose}.")


def keep_review(game: str, job: str, result: object, moves: int) -> list[Statement]:
    # The game may have been deleted meanwhile.
    query = "INSERT OR REPLACE INTO reviews SELECT id, ?, ? FROM games WHERE id = ? AND summary IS NOT NULL"
    text = json.dumps(result)
    return [(query, (job, text, game)), recharge(game, game_bytes(moves) + len(text))]


async def kept_review(database: Database, game: str, job: str) -> Any:
    rows = await database.read("SELECT result FROM reviews WHERE game = ? AND job = ?", game, job)
    return json.loads(rows[0][0]) if rows else None


async def owners_of(database: Database, game: str) -> set[str]:
    return {person for (person,) in await database.read("SELECT person FROM owners WHERE game = ?", game)}


async def table_of(database: Database, game: str) -> str | None:
    """Where the game was played, if that table is still there."""
    query = "SELECT table_id FROM games JOIN tables ON tables.id = table_id WHERE games.id = ?"
    return next((str(table) for (table,) in await database.read(query, game)), None)


async def table_state(database: Database, table: str) -> str:
    for (state,) in await database.read("SELECT state FROM tables WHERE id = ?", table):
        return str(state)
    raise no_table()


def no_table() -> Refusal:
    return Refusal("no_table", "There is no table at this link.")


async def tables_of(database: Database, person: str, most: int = LISTED) -> list[tuple[str, float]]:
    return await database.read(
        "SELECT state, updated FROM memberships JOIN tables ON id = table_id"
        " WHERE person = ? ORDER BY updated DESC LIMIT ?",
        person,
        most,
    )


async def opening(database: Database, game: str) -> tuple[dict[str, Any], float | None]:
    """The start of a game's record, and when the game was over."""
    for text, finished in await database.read("SELECT opening, finished FROM games WHERE id = ?", game):
        return json.loads(text), finished
    raise Refusal("no_record", "That game has been deleted.")


async def add_moves(database: Database, game: str, record: dict[str, Any], start: int, stop: int) -> None:
    """Adds those moves, and the shuffles that they led to, to a record."""
    # As one row: each row takes the interpreter's lock, and no move can be saved meanwhile.
    ((rows,),) = await database.read(
        "SELECT json_group_array(json_array(number, move, json(decks))) FROM moves"
        " WHERE game = ? AND number >= ? AND number < ?",
        game,
        start,
        stop,
    )
    for _, move, decks in sorted(json.loads(rows)):
        record["moves"].append(move)
        record["decks"] += decks or []


async def record_of(database: Database, game: str) -> dict[str, Any]:
    record, _ = await opening(database, game)
    await add_moves(database, game, record, 0, ALL_MOVES)
    return record


async def record_file(database: Database, past: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A name for the file of a past game, and its record with the players' names."""
    names = [
        f"Bot {player['number']} ({player['bot']})" if player["name"] is None else player["name"]
        for player in past["players"]
    ]
    file = f"{past['game']}-{time.strftime('%Y-%m-%d-%H%M', time.localtime(past['finished']))}.json"
    return file, {**await record_of(database, past["id"]), "names": names}


async def checkpoint(database: Database, game: str, moves: int) -> str | None:
    """The last that serves for the position after so many moves."""
    query = "SELECT start FROM checkpoints WHERE game = ? AND number <= ? ORDER BY number DESC LIMIT 1"
    return next((str(start) for (start,) in await database.read(query, game, moves)), None)


async def past_game(database: Database, game: str, person: str | None) -> dict[str, Any]:
    """The summary of a game that is over. A running game is refused, which keeps its record secret."""
    for summary, seat in await database.read(
        "SELECT summary, seat FROM games LEFT JOIN owners ON game = id AND person = ?"
        " WHERE id = ? AND summary IS NOT NULL",
        person,
        game,
    ):
        return _past(summary, seat)
    raise Refusal("no_record", "There is no finished game at this link.")


async def same_game(database: Database, person: str, record: dict[str, Any]) -> str | None:
    """The id of the person's past game that has this very record."""
    for (game_id,) in await database.read(
        "SELECT id FROM owners JOIN games ON id = game WHERE person = ?"
        " AND json_extract(summary, '$.moves') = ? AND json_extract(opening, '$.decks[0]') IS json(?)",
        person,
        len(record["moves"]),
        json.dumps(record["decks"][0]) if record["decks"] else None,
    ):
        stored = await record_of(database, game_id)
        # A later version's record may name rules that an earlier one's does not.
        if {**stored, "rules": {**record["rules"], **stored["rules"]}} == record:
            return str(game_id)
    return None


async def past_games(database: Database, person: str, most: int = LISTED) -> list[dict[str, Any]]:
    rows = await database.read(
        "SELECT summary, seat FROM owners JOIN games ON id = game"
        " WHERE person = ? ORDER BY finished DESC LIMIT ?",
        person,
        most,
    )
    return [_past(summary, seat) for summary, seat in rows]


def _past(summary: str, seat: int | None) -> dict[str, Any]:
    past = {**json.loads(summary), "seat": seat}
    # A file may give no names, or one name twice. Those players are told apart by their seats' numbers.
    names = [player["name"] for player in past["players"]]
    for number, player in enumerate(past["players"], 1):
        if past["uploaded"] and not player["bot"] and names.count(player["name"]) > 1:
            player["number"] = number
    return past
