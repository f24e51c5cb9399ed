"""All that the server keeps of a person: sharing it with another device, downloading it and deleting it.

Every table that has a `person` column is moved and deleted. Only what `EXPORTS` names is downloaded, since a
row may hold a secret.
"""

import asyncio
import io
import json
import time
import zipfile
from typing import Any

from oddhand.bots.grading import Tally
from oddhand.server import storage
from oddhand.server.challenges import store
from oddhand.server.identity import digest, new_token
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Database, Statement
from oddhand.server.tables import people, play
from oddhand.server.tables.registry import Registry
from oddhand.server.tables.state import TableState

Json = dict[str, Any]

# By table, the query for a person's rows. Those with none are written out in some other form.
EXPORTS: dict[str, str | None] = {
    "owners": None,
    "memberships": None,
    "tries": None,
    "charges": "SELECT item, bytes FROM charges WHERE person = ?",
    "answers": "SELECT game, number, tries, misses, due FROM answers WHERE person = ?",
}


class DeviceLinks:
    """Codes that hand a token to another browser. They are only in memory, since tokens are never stored."""

    def __init__(self) -> None:
        # By token: the code's hash, and when it lapses.
        self._offers: dict[str, tuple[str, float]] = {}

    def offer(self, token: str) -> str:
        now, code = time.monotonic(), new_token()
        self._offers = {other: offer for other, offer in self._offers.items() if offer[1] > now}
        self._offers[token] = digest(code), now + people.CLAIM_SECONDS
        return code

    def claim(self, code: str, claimant: str) -> str:
        """The token. Opening the link where it was made does not use it up."""
        wanted, now = digest(code), time.monotonic()
        for token, (hashed, until) in self._offers.items():
            if hashed == wanted and until > now:
                if token != claimant:
                    self.withdraw(token)
                return token
        raise Refusal("bad_link", "This link has been used, or is too old. Make a new one.")

    def withdraw(self, token: str) -> None:
        self._offers.pop(token, None)


async def merge(database: Database, registry: Registry, person: str, into: str) -> None:
    """Of two rows that cannot both be one person's, that of `into` stays."""
    if person == into:
        return
    for table_id in await _tables_of(database, person):
        async with registry.deleting(table_id) as table:
            people.hand_over(table, person, into)
    watched = (
        "DELETE FROM owners WHERE person = ? AND seat IS NULL"
        " AND game IN (SELECT game FROM owners WHERE person = ?)"
    )
    statements: list[Statement] = [(watched, (into, person))]
    for name in await personal_tables(database):
        if name != "memberships":
            statements.append((f"UPDATE OR IGNORE {name} SET person = ? WHERE person = ?", (into, person)))
            statements.append((f"DELETE FROM {name} WHERE person = ?", (person,)))
    await database.write(statements)


async def delete_past_game(database: Database, registry: Registry, game: str, person: str) -> None:
    if table_id := await storage.table_of(database, game):
        async with registry.deleting(table_id) as table:
            await play.delete_past_game(table, game, person)
    else:
        await database.write(storage.disown(game, person))


async def delete_all(database: Database, registry: Registry, person: str) -> None:
    """Games and tables that others share stay theirs, without this person's name or chat."""
    for table_id in await _tables_of(database, person):
        async with registry.deleting(table_id) as table:
            if any(member.person != person for member in table.state.with_devices):
                people.forget(table, person)
            else:
                play.close_table(table)
    unname = "UPDATE games SET summary = json_set(summary, '$.players[' || ? || '].name', '') WHERE id = ?"
    for game, seat in await database.read("SELECT game, seat FROM owners WHERE person = ?", person):
        if seat is not None:
            await database.write([(unname, (seat, game))])
        await delete_past_game(database, registry, game, person)
    # What stays for others still counts against its address.
    statements: list[Statement] = [("UPDATE charges SET person = NULL WHERE person = ?", (person,))]
    statements += [
        (f"DELETE FROM {name} WHERE person = ?", (person,)) for name in await personal_tables(database)
    ]
    statements += await store.delete_deserted(database, person)
    await database.write(statements)


async def archive(database: Database, person: str) -> bytes:
    """A zip of each past game's record, and history.json. A running game would show its hidden cards."""
    content, games = io.BytesIO(), []
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as files:
        for past in await storage.past_games(database, person, most=-1):
            name, record = await storage.record_file(database, past)
            file = f"records/{name.removesuffix('.json')}-{past['id']}.json"
            await asyncio.to_thread(files.writestr, file, json.dumps(record, ensure_ascii=False))
            games.append({**past, "file": file, "grade": await _grade_of(database, past)})
        history: Json = {"format": 1, "exported": time.time(), "games": games, "tables": []}
        for text, updated in await storage.tables_of(database, person, most=-1):
            state = TableState.from_json(text)
            if member := state.known_as(person):
                chat = [{"text": line.text, "at": line.at} for line in state.chat if line.member == member.id]
                history["tables"].append({**state.summary(updated), "name": member.name, "chat": chat})
        history["tries"] = await store.export(database, person)
        for table, query in EXPORTS.items():
            if query:
                history[table] = await database.read_named(query, person)
        await asyncio.to_thread(
            lambda: files.writestr("history.json", json.dumps(history, ensure_ascii=False, indent=1))
        )
    return content.getvalue()


async def _grade_of(database: Database, past: Json) -> Json | None:
    query = "SELECT result FROM grades WHERE game = ? AND seat = ?"
    for (text,) in await database.read(query, past["id"], past["seat"]):
        grade = json.loads(text)
        tally = Tally(*grade["tally"])
        return {"accuracy": tally.accuracy, "decisions": tally.decisions, "mistakes": grade["mistakes"]}
    return None


async def personal_tables(database: Database) -> list[str]:
    rows = await database.read(
        "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = 'person'"
    )
    return [name for (name,) in rows]


async def _tables_of(database: Database, person: str) -> list[str]:
    query = "SELECT id FROM memberships JOIN tables ON id = table_id WHERE person = ?"
    return [table for (table,) in await database.read(query, person)]
