"""The queries of challenges, of the tries at them, and of their bots' replies."""

import json
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from oddhand.server.challenges.terms import Terms
from oddhand.server.refusals import Refusal
from oddhand.server.storage import LISTED, Database, Statement

Json = dict[str, Any]


class Challenge(NamedTuple):
    terms: Terms
    # A daily deal has a day, and any other challenge the game that it was made from.
    day: str | None
    source: str | None


class Try(NamedTuple):
    game: str
    person: str | None  # None for the expert.
    name: str
    # Whether it was begun in time, by someone who had not watched these cards.
    eligible: bool
    started: float
    result: Json | None
    table: str | None  # None once the table has been deleted.
    has_record: bool

    @property
    def state(self) -> str:
        return "finished" if self.result else "playing" if self.table else "given_up"


def add_challenge(challenge: Challenge) -> Statement:
    terms, day, source = challenge
    values = terms.id, terms.game, day, source, terms.model_dump_json()
    return "INSERT OR IGNORE INTO challenges VALUES (?, ?, ?, ?, ?)", values


def add_try(
    game: str, challenge: str, person: str | None, name: str, table: str | None = None, eligible: bool = True
) -> Statement:
    values = game, challenge, person, name, table, eligible, time.time()
    return "INSERT OR IGNORE INTO tries VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)", values


def finish_try(summary: Json, seat: int, moves: Sequence[str]) -> Statement:
    """The try keeps its own copy, since its game can be deleted from the past games."""
    result = {key: summary[key] for key in ("scores", "winners", "finished")}
    result |= {key: summary[key][seat] if key in summary else None for key in ("hints", "undos")}
    values = json.dumps(result), json.dumps(list(moves)), summary["id"]
    return "UPDATE tries SET result = ?, moves = ? WHERE game = ?", values


def rename(challenge: str, person: str, name: str) -> Statement:
    return "UPDATE tries SET name = ? WHERE challenge = ? AND person = ?", (name, challenge, person)


def add_reply(challenge: str, line: str, move: str) -> Statement:
    return "INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", (challenge, line, move)


async def reply(database: Database, challenge: str, line: str) -> str | None:
    rows = await database.read("SELECT move FROM replies WHERE challenge = ? AND line = ?", challenge, line)
    return str(rows[0][0]) if rows else None


async def challenge(database: Database, challenge_id: str) -> Challenge:
    query = "SELECT terms, day, source FROM challenges WHERE id = ?"
    for terms, day, source in await database.read(query, challenge_id):
        return Challenge(Terms.model_validate_json(terms), day, source)
    raise Refusal("no_challenge", "There is no challenge at this link.")


async def daily(database: Database, game: str, day: str) -> str | None:
    rows = await database.read("SELECT id FROM challenges WHERE game = ? AND day = ?", game, day)
    return str(rows[0][0]) if rows else None


async def challenge_of(database: Database, game: str) -> str | None:
    rows = await database.read("SELECT challenge FROM tries WHERE game = ?", game)
    return str(rows[0][0]) if rows else None


async def tries_at(database: Database, challenge: str) -> list[Try]:
    """In the order that they were begun."""
    # As one row, since each row takes the interpreter's lock.
    ((rows,),) = await database.read(
        "SELECT json_group_array(json_array(game, person, name, eligible, started, json(result),"
        " (SELECT id FROM tables WHERE id = table_id), EXISTS (SELECT 1 FROM games WHERE id = game)))"
        " FROM tries WHERE challenge = ?",
        challenge,
    )
    return sorted((Try(*row) for row in json.loads(rows)), key=lambda each: each.started)


async def moves_of(database: Database, games: list[str]) -> dict[str, list[str]]:
    query = "SELECT game, moves FROM tries WHERE game IN (SELECT value FROM json_each(?))"
    return {game: json.loads(moves or "[]") for game, moves in await database.read(query, json.dumps(games))}


async def taken_up(database: Database, person: str) -> list[Json]:
    """Newest first."""
    rows = await database.read(
        "SELECT id, challenges.game, day, min(started), max(result IS NOT NULL),"
        " max(EXISTS (SELECT 1 FROM tables WHERE tables.id = table_id)),"
        " (SELECT name FROM tries WHERE game = source),"
        " (SELECT count(DISTINCT person) FROM tries WHERE challenge = challenges.id AND result IS NOT NULL)"
        " FROM tries JOIN challenges ON id = challenge WHERE person = ? GROUP BY id ORDER BY 4 DESC LIMIT ?",
        person,
        LISTED,
    )
    return [
        {
            **{"id": id_, "game": game, "day": day, "by": by, "started": started, "finishers": finishers},
            "state": "finished" if finished else "playing" if has_table else "given_up",
        }
        for id_, game, day, started, finished, has_table, by, finishers in rows
    ]


async def export(database: Database, person: str) -> list[Json]:
    """Without the terms, which hold the cards."""
    rows = await database.read_named(
        "SELECT challenge, challenges.game, day, tries.game AS record, name, started, result, moves"
        " FROM tries JOIN challenges ON id = challenge WHERE person = ? ORDER BY started",
        person,
    )
    return [row | {key: json.loads(row[key] or "null") for key in ("result", "moves")} for row in rows]


async def delete_deserted(database: Database, person: str) -> list[Statement]:
    """To follow the deletion of their tries: the challenges that nobody else tried. Daily deals stay."""
    statements: list[Statement] = []
    others = "NOT EXISTS (SELECT 1 FROM tries WHERE challenge = ? AND person IS NOT NULL)"
    for challenge, experts_game in await database.read(
        "SELECT DISTINCT id, (SELECT game FROM tries WHERE challenge = id AND person IS NULL)"
        " FROM tries JOIN challenges ON id = challenge WHERE person = ? AND day IS NULL",
        person,
    ):
        rows = [
            ("games", "id", experts_game),
            ("checkpoints", "game", experts_game),
            ("reviews", "game", experts_game),
        ]
        rows += [("challenges", "id", challenge), ("charges", "item", challenge)]
        rows += [("replies", "challenge", challenge), ("tries", "challenge", challenge)]
        statements += [
            (f"DELETE FROM {table} WHERE {key} = ? AND {others}", (value, challenge))
            for table, key, value in rows
        ]
    return statements


async def check_may_see(database: Database, game: str, person: str | None) -> None:
    """A game of a challenge is for those who were at its table, and those who have finished the challenge."""
    for (challenge,) in await database.read(
        "SELECT challenge FROM tries AS asked WHERE game = ?"
        " AND NOT EXISTS (SELECT 1 FROM owners WHERE game = asked.game AND person = ?)"
        " AND NOT EXISTS (SELECT 1 FROM tries WHERE challenge = asked.challenge AND person = ?"
        " AND result IS NOT NULL)",
        game,
        person,
        person,
    ):
        raise unfinished(challenge)


def unfinished(challenge: str) -> Refusal:
    return Refusal("unfinished", "Play the challenge to its end to see this.", challenge=challenge)
