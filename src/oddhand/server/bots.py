"""Bots and hints, in threads and against a deadline, so that no table ever waits on a search."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import oddhand
from oddhand import bots
from oddhand.bots.guarded import HOSTED, BotFailure
from oddhand.core.notation import read_move
from oddhand.core.view import View
from oddhand.kernels.playout import QUICK_LEVELS
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal, log

T = TypeVar("T")

FALLBACK_LEVEL = "casual"


class BotRunner:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._threads = ThreadPoolExecutor(thread_name_prefix="bot")

    def expect(self, game: str) -> None:
        """Starts compiling this game's search, which a table will probably need."""
        if self._limits.compile_ahead:
            bots.warm(game)

    async def choose(self, view: View, level: str, seed: int | None) -> str:
        """A legal move, whatever the bot does."""
        try:
            # Rules of thumb take less time than handing them to a thread would.
            if level in QUICK_LEVELS:
                move = oddhand.bot(level, seed=seed).choose(view)
            elif level in HOSTED:
                move = await asyncio.to_thread(HOSTED[level].choose, view, seed, self._limits.bot_seconds)
            else:
                move = await self._in_time(lambda: _search(view, level, seed))
            read_move(view.spec.notation, view.known, move)
            return str(move)
        except BotFailure as failure:
            log.warning("A bot (%s) did not move; another has moved for it. %s", level, failure)
        except TimeoutError:
            log.warning("A bot (%s) ran out of time; a quicker one has moved for it.", level)
        except Exception:
            log.exception("A bot (%s) failed; another has moved for it.", level)
        if level == FALLBACK_LEVEL:
            return view.legal_moves()[0]
        return await self.choose(view, FALLBACK_LEVEL, seed)

    async def hint(self, view: View) -> list[dict[str, Any]]:
        """The first hint after an install waits for the coach to be compiled. Play goes on meanwhile."""
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(self._limits.job_seconds):
                while not await loop.run_in_executor(self._threads, _ready, view.game):
                    await asyncio.sleep(0.5)
            return await self._in_time(lambda: [advice.to_dict() for advice in oddhand.hint(view)])
        except TimeoutError as error:
            raise Refusal("busy", "The coach ran out of time. Try again.") from error

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _in_time(self, work: Callable[[], T]) -> T:
        async with asyncio.timeout(self._limits.bot_seconds):
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)


def _ready(game: str) -> bool:
    bots.warm(game)
    return bots.ready(game)


def _search(view: View, level: str, seed: int | None) -> str:
    bots.warm(view.game)
    # A stored table may name a bot that the host no longer offers, and no name of its may be loaded.
    bot = oddhand.bot(bots.read_level(level), seed, effort=float(bots.is_loaded(view.game)))
    return str(bot.choose(view))
