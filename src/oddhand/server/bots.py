"""Bots and hints, in threads. Search shrinks as tables compete for it, so that no table loses its pace."""

import asyncio
import os
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, NamedTuple, TypeVar

import oddhand
from oddhand import bots
from oddhand.bots.guarded import HOSTED, BotFailure
from oddhand.core.notation import read_move
from oddhand.core.view import View
from oddhand.kernels.playout import QUICK_LEVELS
from oddhand.server.limits import Limits
from oddhand.server.refusals import log

T = TypeVar("T")
# Why a bot did less than its level says: a shorter search, none, none yet, or a casual bot's move.
Shortfall = Literal["reduced", "instinct", "loading", "replaced"]

FALLBACK_LEVEL = "casual"
# The part of its threads' time that search may take, and how far back the demand for it is counted.
BUSY_SHARE, DEMAND_SECONDS = 0.6, 4.0
# A search gets at least this long when the server is idle, however short its bot's pause.
LEAST_PATIENCE_SECONDS = 0.8
# With less time than this, a search is no better than the network alone.
SHORTEST_SEARCH_SECONDS = 0.015
LEAST_HINT_EFFORT, HINT_SECONDS = 0.03, 1.5


class Choice(NamedTuple):
    move: str
    shortfall: Shortfall | None = None


class BotRunner:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # One core is left to the tables.
        self._searchers = max(1, min(_cores() - 1, 8))
        self._searching = ThreadPoolExecutor(self._searchers, "search")
        self._coaching, self._quick = ThreadPoolExecutor(1, "coach"), ThreadPoolExecutor(2, "network")
        self._loaded: set[str] = set()
        # When each recent search was asked for, and by which table.
        self._demand: deque[tuple[float, str]] = deque()
        # By game and level, how long a search at full effort has lately taken.
        self._full_seconds: dict[tuple[str, str], float] = {}
        self._hints_waiting = 0

    def expect(self, game: str) -> None:
        """Starts compiling this game's search, which a table will probably need."""
        if self._limits.compile_ahead:
            bots.warm(game)

    async def choose(
        self, view: View, level: str, seed: int | None, *, table: str = "", pause: float = 0
    ) -> Choice:
        """A legal move, whatever the bot does. A search is over by the end of the bot's `pause`."""
        try:
            # Rules of thumb take less time than handing them to a thread would.
            if level in QUICK_LEVELS:
                choice = Choice(oddhand.bot(level, seed=seed).choose(view))
            elif level in HOSTED:
                choice = Choice(
                    await asyncio.to_thread(HOSTED[level].choose, view, seed, self._limits.bot_seconds)
                )
            else:
                # A stored table may name a bot that the host no longer offers, and that must not be loaded.
                known, patience = bots.read_level(level), max(pause, LEAST_PATIENCE_SECONDS)
                choice = await self._think(view, known, seed, table, patience)
            read_move(view.spec.notation, view.known, choice.move)
            return choice
        except BotFailure as failure:
            log.warning("A bot (%s) did not move; another has moved for it. %s", level, failure)
        except TimeoutError:
            log.warning("A bot (%s) ran out of time; a quicker one has moved for it.", level)
        except Exception:
            log.exception("A bot (%s) failed; another has moved for it.", level)
        if level == FALLBACK_LEVEL:
            return Choice(view.legal_moves()[0], "replaced")
        return Choice((await self.choose(view, FALLBACK_LEVEL, seed)).move, "replaced")

    async def hints(
        self, view: View, is_wanted: Callable[[], bool]
    ) -> AsyncIterator[tuple[list[dict[str, Any]], bool]]:
        """Advice, and whether better is to come: the network's first look, until the search has loaded."""

        async def advise(effort: float) -> list[dict[str, Any]]:
            advice = await _run(
                self._coaching, lambda: oddhand.hint(view, effort=effort, seconds=HINT_SECONDS)
            )
            return [each.to_dict() for each in advice]

        if not await self._is_loaded(view.game):
            yield await advise(0), True
            while not await self._is_loaded(view.game):
                await asyncio.sleep(0.25)
                if not is_wanted():
                    return
        self._hints_waiting += 1
        try:
            share = self._share() / self._full_seconds.get((view.game, "expert"), 0.15)
            advice = await advise(max(LEAST_HINT_EFFORT, min(1, share) / self._hints_waiting))
        finally:
            self._hints_waiting -= 1
        yield advice, False

    async def until_loaded(self, game: str) -> None:
        while not await self._is_loaded(game):
            await asyncio.sleep(0.25)

    def close(self) -> None:
        for threads in (self._searching, self._coaching, self._quick):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _think(self, view: View, level: str, seed: int | None, table: str, patience: float) -> Choice:
        def by_instinct() -> str:
            return str(oddhand.bot(level, seed=seed, effort=0).choose(view))

        if not await self._is_loaded(view.game):
            # Without a deadline, since the network may have to be read first.
            return Choice(await _run(self._quick, by_instinct), "loading")
        self._demand.append((time.monotonic(), table))
        share, deadline = self._share(), time.monotonic() + patience
        async with asyncio.timeout(self._limits.bot_seconds):
            if share >= SHORTEST_SEARCH_SECONDS:
                search = self._searching.submit(self._search, view, level, seed, share, deadline)
                answer = asyncio.wrap_future(search)
                await asyncio.wait([answer], timeout=patience)
                # One that is still in the queue is too late. One that has begun stops by its deadline.
                if not search.cancel():
                    return await answer
            return Choice(await _run(self._quick, by_instinct), "instinct")

    def _search(self, view: View, level: str, seed: int | None, share: float, deadline: float) -> Choice:
        began, usual = time.monotonic(), self._full_seconds.get((view.game, level))
        effort, seconds = min(1, share / usual) if usual else 1, max(0, deadline - began)
        move = oddhand.bot(level, seed=seed, effort=effort, seconds=seconds).choose(view)
        taken = time.monotonic() - began
        self._full_seconds[view.game, level] = 0.9 * usual + 0.1 * taken / effort if usual else taken
        return Choice(move, "reduced" if effort < 0.5 or taken >= seconds else None)

    def _share(self) -> float:
        """The seconds that one search may take."""
        while self._demand and self._demand[0][0] < time.monotonic() - DEMAND_SECONDS:
            self._demand.popleft()
        # A table whose pauses are skipped asks as fast as it is answered. It counts as one at the usual pace.
        a_second = min(len(self._demand) / DEMAND_SECONDS, len({table for _, table in self._demand}))
        return BUSY_SHARE * self._searchers / max(a_second, 1 / DEMAND_SECONDS)

    async def _is_loaded(self, game: str) -> bool:
        if game not in self._loaded and await _run(self._quick, lambda: bots.is_loaded(game)):
            self._loaded.add(game)
        bots.warm(game)
        return game in self._loaded


async def _run(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, work)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
