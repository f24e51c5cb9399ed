"""A person's progress at a game: results, accuracy and mistakes, and which position to practise next."""

import json
import math
import time
from typing import Any

from oddhand.bots import LEVELS
from oddhand.bots.grading import Tally, option_for
from oddhand.games import GAMES
from oddhand.server import storage
from oddhand.server.grader import coach_of
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Database

Json = dict[str, Any]

# Accuracy is over this many of the latest games, and the kinds of mistake over this many.
RECENT_GAMES, MISTAKE_GAMES = 10, 30
KINDS_SHOWN = 3
# A missed position comes back after the first, and after each of the others while it is then got right.
RETURN_SECONDS = 10 * 60, 24 * 3600, 7 * 24 * 3600
FRESH_EVERY = 3

# A person's positions, with any answer of theirs: those of their own games, and those of the bots'.
_POSITIONS = """
    FROM positions p LEFT JOIN answers a ON a.person = ?1 AND a.game = p.game AND a.number = p.number
    WHERE (p.game, p.seat) IN (
        SELECT game, seat FROM owners WHERE person = ?1
        UNION ALL SELECT game, seat FROM grades WHERE name = ?2 AND level IS NOT NULL
    ) AND p.name = ?2
"""


async def overview(database: Database, person: str, name: str) -> Json:
    ((played, won, even),) = await database.read(
        "SELECT count(*), total(seat IN (SELECT value FROM json_each(summary, '$.winners'))),"
        " total(1.0 * json_array_length(summary, '$.winners') / json_array_length(summary, '$.players'))"
        f" FROM ({storage.PLAYED}) WHERE NOT json_extract(summary, '$.ended_early')",
        person,
        name,
    )
    rows = await database.read(
        "SELECT game, finished, seat IN (SELECT value FROM json_each(summary, '$.winners')), result"
        f" FROM ({storage.PLAYED} LIMIT ?) JOIN grades USING (game, seat) ORDER BY finished",
        person,
        name,
        storage.LISTED,
    )
    games: list[Json] = []
    tallies, mistakes = [], []
    for game, finished, has_won, text in rows:
        grade = json.loads(text)
        if (tally := Tally(*grade["tally"])).decisions:
            tallies.append(tally)
            mistakes.append(grade["mistakes"])
            figures = {"accuracy": tally.accuracy, "recent": figure(tallies[-RECENT_GAMES:])}
            games.append({"id": game, "finished": finished, "won": bool(has_won), **figures})
    return {
        "results": {"played": played, "won": int(won), "even": round(even, 1)},
        "accuracy": figure(tallies[-RECENT_GAMES:]),
        "trend": trend(tallies),
        "games": games,
        "levels": await _levels(database, name),
        "mistakes": _kinds([mistake for game in mistakes[-MISTAKE_GAMES:] for mistake in game]),
        "practice": await practice_counts(database, person, name),
    }


def figure(games: list[Tally]) -> Json | None:
    tally = Tally.of(games)
    if tally.accuracy is None:
        return None
    rounded = {"value": round(tally.accuracy, 4), "margin": round(tally.margin, 4)}
    return {**rounded, "games": len(games), "decisions": tally.decisions}


def trend(games: list[Tally]) -> Json | None:
    """The later half of the games against the earlier. It has a direction only beyond their margins."""
    half = len(games) // 2
    before, after = figure(games[:half]), figure(games[half:])
    if half < 2 or not (before and after):
        return None
    change, margin = after["value"] - before["value"], math.hypot(after["margin"], before["margin"])
    direction = "better" if change > margin else "worse" if change < -margin else "level"
    return {"before": before, "after": after, "direction": direction}


async def _levels(database: Database, name: str) -> Json:
    sums = ", ".join(f"json_extract(result, '$.tally[{place}]')" for place in range(len(Tally._fields)))
    query = f"SELECT level, {sums} FROM grades WHERE name = ? AND level IS NOT NULL AND coach = ?"
    rows = await database.read(query, name, coach_of(GAMES[name]))
    figures = {level: figure([Tally(*row[1:]) for row in rows if row[0] == level]) for level in LEVELS}
    return {level: found for level, found in figures.items() if found}


def _kinds(mistakes: list[Json]) -> list[Json]:
    kinds: dict[str, Json] = {}
    total = sum(mistake["cost"] for mistake in mistakes)
    for mistake in mistakes:
        name = {"key": mistake["key"], "values": mistake["values"]}
        kind = kinds.setdefault(json.dumps(name), {"kind": name, "count": 0, "share": 0})
        kind["count"] += 1
        kind["share"] += mistake["cost"] / total
    return sorted(kinds.values(), key=lambda kind: -kind["share"])[:KINDS_SHOWN]


async def practice_counts(database: Database, person: str, name: str) -> Json:
    (row,) = await database.read(
        "SELECT total(due <= ?3), total(tries IS NULL AND level IS NULL),"
        " total(tries IS NULL AND level IS NOT NULL), total(due > ?3), total(tries), total(tries - misses)"
        + _POSITIONS,
        person,
        name,
        time.time(),
    )
    return dict(zip(("due", "own", "fresh", "later", "answers", "right"), map(int, row), strict=True))


async def next_position(database: Database, person: str, name: str, answers: int) -> Json | None:
    """Missed ones that are due come first, and then one's own, costliest first, with a fresh one at times."""
    for game, number, level, tries, text in await database.read(
        f"SELECT p.game, p.number, level, tries, content {_POSITIONS} AND (tries IS NULL OR due <= ?3)"
        " ORDER BY due IS NULL, due, (level IS NULL) = ?4, iif(level IS NULL, -cost, p.rowid) LIMIT 1",
        person,
        name,
        time.time(),
        answers % FRESH_EVERY == FRESH_EVERY - 1,
    ):
        content = json.loads(text)
        question = {"view": content["view"], "sentences": content["sentences"]}
        return {"game": game, "number": number, "is_own": level is None, "is_again": bool(tries), **question}
    return None


async def answer(database: Database, person: str, name: str, game: str, number: int, move: str) -> Json:
    query = f"SELECT level, content, tries, misses, step, due {_POSITIONS} AND p.game = ?3 AND p.number = ?4"
    rows = await database.read(query, person, name, game, number)
    if not rows:
        raise Refusal("no_position", "There is no such position to practise.")
    ((level, text, tries, misses, step, due),) = rows
    content, now = json.loads(text), time.time()
    if not _is_legal(content["view"], move):
        raise Refusal("illegal_move", "That is not one of the position's legal moves, as its view has them.")
    chosen = option_for(content["options"], move)
    # An answer that is sent twice, or before its time, changes nothing.
    if tries is None or (due is not None and due <= now):
        step = 0 if not chosen["is_right"] else len(RETURN_SECONDS) if tries is None else step + 1
        due = now + RETURN_SECONDS[step] if step < len(RETURN_SECONDS) else None
        counts = (tries or 0) + 1, (misses or 0) + (not chosen["is_right"])
        keep = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)"
        await database.write([(keep, (person, game, number, *counts, step, due))])
    best, *others = content["options"]
    return {
        "is_right": chosen["is_right"],
        "chosen": _shown(chosen),
        "best": _shown(best),
        "next_best": _shown(next(option for option in others if not option["is_right"])),
        "played": content["played"] if level is None else None,
        "returns_in": None if due is None else round(due - now),
    }


def _shown(option: Json) -> Json:
    return {"move": option["moves"][0], "cost": option["cost"], "reason": option["reason"]}


def _is_legal(view: Json, move: str) -> bool:
    verb, _, amount = move.partition(" ")
    is_amount = amount.isascii() and amount.isdecimal() and len(amount) < 10
    return any(sorted(legal.split()) == sorted(move.split()) for legal in view["legal_moves"]) or any(
        is_amount and verb == run["verb"] and run["min"] <= int(amount) <= run["max"]
        for run in view["ranges"]
    )
