"""Grades people's games in the background, and plays the bots' games that give levels and fresh positions.

Nothing is done until someone asks. The work is jobs in a queue of their own, at the lowest priority.
"""

import asyncio
import json
import os
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

import psutil

import oddhand
from oddhand.bots import LEVELS, grading, ready, warming
from oddhand.core.errors import OddhandError
from oddhand.core.game import Game
from oddhand.core.spec import GameSpec
from oddhand.games import GAMES
from oddhand.server import storage
from oddhand.server.identity import Sender, digest
from oddhand.server.jobs import Jobs, Reporter
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal, as_refusal
from oddhand.server.storage import Database, Statement
from oddhand.server.tables.match import Tail, code_of, replaying

Json = dict[str, Any]

BOTS = Sender("bots", "bots")
GAMES_A_JOB, ROUNDS_A_JOB = 10, 4
# For people who have seen every fresh position, the bots play up to this many times their usual games.
MOST_EXTRA = 10
POLL_SECONDS, RETRY_SECONDS = 0.25, 60
_PUZZLES_TRIED = 5
_NICEST = 19
_LONGEST_GAME = 20_000


@cache
def coach_of(spec: GameSpec) -> str:
    """Changes with the version, the rules or a network. Grades by different coaches do not compare."""
    networks = filter(None, [spec.part("network"), *(spec.part("specialists") or ())])
    return digest(code_of(spec) + "".join(path.read_bytes().hex() for path in networks))[:12]


class Grader:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database, self._limits = database, limits
        self._jobs = Jobs(limits)
        # By person and game.
        self._working: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._failed: dict[tuple[str, str], float] = {}

    async def attend(self, asker: Sender, name: str, *, wants_fresh: bool = False) -> Json:
        """Starts whatever is still to do for this person and game, and says how much that is."""
        waiting = len(await self._ungraded(asker.person, name))
        played, usual = await self._rounds_played(name), int(self._limits.bot_games)
        wanted = min(played + 1, MOST_EXTRA * usual) if wants_fresh and played >= usual else usual

        def begin_rounds() -> None:
            if played < wanted:
                self._begin(BOTS.person, name, lambda: self._play_rounds(name, wanted))

        async def own_games_first() -> None:
            await self._grade_games(asker, name)
            begin_rounds()

        if waiting:
            self._begin(asker.person, name, own_games_first)
        else:
            begin_rounds()
        failed = any((who, name) in self._failed for who in (asker.person, BOTS.person))
        return {"games": waiting, "bot_games": max(0, wanted - played) * len(LEVELS), "failed": failed}

    async def close(self) -> None:
        for task in self._working.values():
            task.cancel()
        await self._jobs.close()

    def _begin(self, person: str, name: str, work: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await work()
            except Exception as error:
                as_refusal(error)  # Logs it, if it was not foreseen.
                self._failed[key] = time.monotonic()
            finally:
                del self._working[key]

        key, lately = (person, name), time.monotonic() - RETRY_SECONDS
        self._failed = {other: when for other, when in self._failed.items() if when > lately}
        if key not in self._working and key not in self._failed:
            self._working[key] = asyncio.create_task(run())

    async def _run(self, task: str, asker: Sender, name: str, size: int, **arguments: object) -> list[Json]:
        arguments["niceness"] = int(self._limits.niceness)
        arguments["uncompiled"] = None if await asyncio.to_thread(ready, name) else name
        job = await self._jobs.start(task, arguments, asker, game=name, size=size)
        while job.state not in ("done", "failed"):
            await asyncio.sleep(POLL_SECONDS)
        if job.error:
            raise Refusal(job.error["code"], job.error["detail"])
        grades: list[Json] = job.result["grades"]
        return grades

    async def _ungraded(self, person: str, name: str) -> list[tuple[str, int, float]]:
        return await self._database.read(
            f"SELECT game, seat, finished FROM ({storage.PLAYED} LIMIT ?)"
            " LEFT JOIN grades USING (game, seat) WHERE coach IS NOT ?",
            person,
            name,
            storage.LISTED,
            coach_of(GAMES[name]),
        )

    async def _grade_games(self, asker: Sender, name: str) -> None:
        while batch := (await self._ungraded(asker.person, name))[:GAMES_A_JOB]:
            games = []
            for game, seat, _ in batch:
                aided = await self._database.read("SELECT number FROM aided WHERE game = ?", game)
                record = await storage.record_of(self._database, game)
                games.append({"record": record, "seat": seat, "skipped": [number for (number,) in aided]})
            grades = await self._run("grade", asker, name, len(games), games=games)
            for (game, seat, finished), grade in zip(batch, grades, strict=True):
                kept = _keep(name, game, seat, grade, finished=finished)
                await self._database.write([*kept, storage.charge_positions(game, seat, asker)])

    async def _rounds_played(self, name: str) -> int:
        query = "SELECT count(*) FROM grades WHERE name = ? AND level = ? AND coach = ?"
        ((count,),) = await self._database.read(query, name, LEVELS[0], coach_of(GAMES[name]))
        return int(count)

    async def _play_rounds(self, name: str, wanted: int) -> None:
        """A round is one game by each level. The first is a job of its own, to have something to show."""
        coach = coach_of(GAMES[name])
        while (played := await self._rounds_played(name)) < wanted:
            rounds = range(played, min(wanted, played + ROUNDS_A_JOB) if played else 1)
            games = [(seed, level) for seed in rounds for level in LEVELS]
            grades = await self._run("bot_games", BOTS, name, len(games), game=name, games=games)
            statements = _drop_bot_games(name, but=coach)
            for (seed, level), grade in zip(games, grades, strict=True):
                statements += _keep(name, f"{digest(name + coach)[:8]}-{level}-{seed}", 0, grade, level=level)
            await self._database.write(statements)


def _keep(
    name: str, game: str, seat: int, grade: Json, *, finished: float | None = None, level: str | None = None
) -> list[Statement]:
    """Unless the game has been deleted, or reopened by an undo, since it was read."""
    stands = "WHERE ? IS NOT NULL OR EXISTS (SELECT 1 FROM games WHERE id = ? AND finished = ?)"
    whose, proof = (game, seat, name, level), (level, game, finished)
    result = json.dumps({"tally": grade["tally"], "mistakes": grade["mistakes"]})
    return [
        ("DELETE FROM positions WHERE game = ? AND seat = ?", (game, seat)),
        (
            f"INSERT OR REPLACE INTO grades SELECT ?, ?, ?, ?, ?, ? {stands}",
            (*whose, coach_of(GAMES[name]), result, *proof),
        ),
        *(
            (
                f"INSERT OR REPLACE INTO positions SELECT ?, ?, ?, ?, ?, ?, ? {stands}",
                (*whose, each["number"], each["cost"], json.dumps(each), *proof),
            )
            for each in grade["positions"]
        ),
    ]


def _drop_bot_games(name: str, but: str) -> list[Statement]:
    outdated = "SELECT game FROM grades WHERE name = ? AND level IS NOT NULL AND coach != ?"
    return [
        (f"DELETE FROM {table} WHERE game IN ({outdated})", (name, but))
        for table in ("answers", "positions", "grades")
    ]


# The rest runs in a job's process.


def grade_games(reporter: Reporter, games: list[Json], niceness: int, uncompiled: str | None) -> Json:
    _give_way(niceness, uncompiled)
    grades = []
    for done, game in enumerate(games):
        try:
            grades.append(_graded(**game, progress=_telling(reporter, done, len(games))))
        except OddhandError:
            # The game's rules have changed since it was played.
            grades.append({"tally": grading.Tally(), "mistakes": [], "positions": []})
    return {"grades": grades}


def grade_bot_games(
    reporter: Reporter, game: str, games: list[tuple[int, str]], niceness: int, uncompiled: str | None
) -> Json:
    _give_way(niceness, uncompiled)
    grades = []
    for done, (seed, level) in enumerate(games):
        progress = _telling(reporter, done, len(games))
        record = bot_game(game, level, seed, progress).record()
        # A casual bot's mistakes are like a person's. The better ones make too few.
        grades.append(_graded(record, 0, [], progress, by_stake=level != "casual", puzzles=level != "random"))
    return {"grades": grades}


def bot_game(name: str, level: str, seed: int, progress: Callable[[], object] = lambda: None) -> Game:
    """The level in seat 0 against casual bots, at the table that the start page first offers."""
    game = oddhand.new(name, rules=next(iter(GAMES[name].presets.values()), {}), seed=seed)
    bots = [
        oddhand.bot("casual" if seat else level, seed=seed * game.players + seat)
        for seat in range(game.players)
    ]
    while (seat := game.to_move) is not None and game.move_count < _LONGEST_GAME:
        progress()
        game.play(bots[seat].choose(game.view(seat)))
    return game


def _graded(
    record: Json,
    seat: int,
    skipped: list[int],
    progress: Callable[[], object],
    by_stake: bool = False,
    puzzles: bool = True,
) -> Json:
    grade = grading.grade(record, seat, set(skipped), by_stake=by_stake, progress=progress)

    def position(moment: grading.Moment) -> Json | None:
        progress()
        options = grading.puzzle(moment.view, moment.number)
        return {"number": moment.number, "cost": moment.interest, "options": options} if options else None

    tried = map(position, grade.moments[: _PUZZLES_TRIED * puzzles])
    found = {each["number"]: each for each in islice(filter(None, tried), grading.MOST_PUZZLES_A_GAME)}
    for match in islice(replaying(Tail(record)), max(found, default=-1) + 1):
        if each := found.get(match.number):
            view = each["view"] = match.game.view(seat).to_dict(compact=True)
            each["sentences"] = json.loads(match.sentences_json(seat, view["history_from"]))
            each["played"] = record["moves"][match.number]
    # A closer look may clear a move that seemed a mistake.
    positions = [
        each
        for each in found.values()
        if by_stake or not grading.option_for(each["options"], each["played"])["is_right"]
    ]
    return {"tally": grade.tally, "mistakes": grade.mistakes, "positions": positions}


def _telling(reporter: Reporter, done: int, total: int) -> Callable[[], None]:
    return lambda: reporter.progress(done, total)


def _give_way(niceness: int, uncompiled: str | None) -> None:
    # Compiling holds a lock that a table's bots may be waiting for, so it keeps its priority.
    if uncompiled:
        warming.load(uncompiled)
    with suppress(OSError, psutil.Error):
        if sys.platform != "win32":
            os.nice(niceness)
        elif niceness:
            psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
        if sys.platform == "linux" and niceness >= _NICEST:
            # A nice process may still finish its slice of time. An idle one stops when a table wakes.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
