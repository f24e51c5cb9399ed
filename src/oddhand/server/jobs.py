"""Reviews and comparisons: long work in processes of their own, which take turns while the page polls.

Such a process runs this module. It reads a line of JSON, and writes lines of progress and then the result.
After each line of progress it waits for a line in reply, so a job can be paused by not answering.
"""

import asyncio
import json
import os
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

import oddhand
from oddhand import games
from oddhand.core.errors import OddhandError
from oddhand.server.identity import Sender, digest
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal, as_refusal

KEPT_RESULTS = 32
# A job that nobody has asked after for this long goes to the back of the queue.
ABANDONED_SECONDS = 15
# Each holds the compiled code of a game. With one more, a paused job is ended and later starts again.
MOST_PROCESSES = 3
STARTING_SECONDS = 5
# Until one has been timed: a review's seconds for each move, a comparison's in all, and grading's a game.
FIRST_GUESSES = {"review": 0.02, "try_rules": 5.0, "grade": 2.0, "bot_games": 3.0}
# Work done for someone counts against their next job, and half as much after this long.
HALF_LIFE_SECONDS = 600
# A job is timed for this long before it is judged too slow. One that passes may take a few times its limit.
TIMING_SECONDS, LEEWAY = 10, 3
REPORT_SECONDS = 0.2
LONGEST_LINE = 64 * 1024 * 1024


@dataclass(eq=False)
class Job:
    id: str
    state: str = "waiting"
    done: int = 0
    total: int = 0
    ahead: int = 0
    partial: Any = None
    result: Any = None
    error: dict[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def fail(self, refusal: Refusal) -> None:
        self.state, self.error, self.partial = "failed", refusal.to_dict(), None


@dataclass(eq=False)
class _Work:
    """An unfinished job."""

    job: Job
    order: str
    kind: tuple[str, str]  # The task and the game.
    size: int
    seconds_left: float
    askers: set[Sender] = field(default_factory=set)
    asked_after: float = field(default_factory=time.monotonic)
    on_done: list[Callable[[Job], Awaitable[None]]] = field(default_factory=list)
    process: asyncio.subprocess.Process | None = None
    # Its time in all, and since it first told of progress: compiling says nothing about its speed.
    seconds: float = 0
    timed_seconds: float = 0
    timed_from: int | None = None

    @property
    def is_abandoned(self) -> bool:
        return time.monotonic() - self.asked_after > ABANDONED_SECONDS

    def kill(self) -> None:
        if self.process:
            with suppress(ProcessLookupError):
                self.process.kill()


def job_id(task: str, **arguments: object) -> str:
    """The same for the same work, within a version."""
    return digest(version("oddhand") + _order(task, arguments))[:32]


def _order(task: str, arguments: dict[str, object]) -> str:
    return json.dumps({"task": task, "arguments": arguments}, sort_keys=True)


class Jobs:
    """One job runs at a time: the one with the least time left, counting what its asker has lately had."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._finished: dict[str, Job] = {}
        self._queue: dict[str, _Work] = {}
        self._speeds: dict[tuple[str, str], float] = {}
        # By person and by address: seconds of work, and when they were counted.
        self._used: dict[str, tuple[float, float]] = {}
        self._ended: list[_Work] = []
        self._runner: asyncio.Task[None] | None = None

    def get(self, job_id: str) -> Job:
        if work := self._queue.get(job_id):
            work.asked_after = time.monotonic()
            others = [each for each in self._in_order() if each is not work]
            before = self._in_order().index(work) or any(each.job.state == "running" for each in others)
            work.job.ahead = 0 if work.job.state == "running" else int(before)
            return work.job
        if job_id not in self._finished:
            raise Refusal("no_job", "There is no such job. Start it again.")
        return self._finished[job_id]

    def recall(self, job_id: str, result: Any, size: int) -> Job:
        """A job whose result was kept."""
        return self._keep(Job(job_id, "done", size, size, result=result))

    async def start(
        self,
        task: str,
        arguments: dict[str, Any],
        asker: Sender,
        *,
        game: str,
        size: int = 1,
        on_done: Callable[[Job], Awaitable[None]] | None = None,
    ) -> Job:
        """Runs the task of that name in `TASKS`. The same work asked for twice is done once."""
        job = Job(job_id(task, **arguments))
        if (earlier := self._finished.get(job.id)) and earlier.state == "done":
            if on_done:
                await on_done(earlier)
            return earlier
        if job.id not in self._queue:
            seconds = size * self._speeds.get((task, game), FIRST_GUESSES[task])
            if seconds > self._limits.job_seconds:
                raise _too_long()
            self._make_room(asker)
            self._queue[job.id] = _Work(job, _order(task, arguments), (task, game), size, seconds)
        work = self._queue[job.id]
        if on_done and asker not in work.askers:
            work.on_done.append(on_done)
        work.askers.add(asker)
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run())
            await asyncio.sleep(0)
        return self.get(job.id)

    def cancel(self, job_id: str, asker: Sender) -> Job:
        """The job goes on if someone else has asked for it too."""
        job = self.get(job_id)
        if work := self._queue.get(job_id):
            if not (others := {other for other in work.askers if other.person != asker.person}):
                self._end(work, Refusal("cancelled", "The job was cancelled."))
            work.askers = others or work.askers
        return job

    async def close(self) -> None:
        for work in list(self._queue.values()):
            self._end(work, Refusal("cancelled", "The server is stopping."))
        if self._runner:
            await self._runner

    def _make_room(self, asker: Sender) -> None:
        shares: list[tuple[float, Callable[[Sender], bool]]] = [
            (self._limits.person_jobs, lambda other: other.person == asker.person),
            (self._limits.address_jobs, lambda other: other.address == asker.address),
            (self._limits.jobs, lambda _: True),
        ]
        for most, counts in shares:
            if len(alike := [work for work in self._in_order() if any(map(counts, work.askers))]) >= most:
                if not alike[-1].is_abandoned:
                    raise Refusal("busy", "The server has as much work waiting as it can take. Try later.")
                self._end(alike[-1], Refusal("busy", "Nobody was waiting for this, so it gave way."))

    def _in_order(self) -> list[_Work]:
        def rank(work: _Work) -> tuple[bool, float]:
            had = min(self._lately(asker.person) + self._lately(asker.address) for asker in work.askers)
            return work.is_abandoned, had + work.seconds_left + STARTING_SECONDS * (work.process is None)

        return sorted(self._queue.values(), key=rank)

    def _lately(self, account: str) -> float:
        seconds, counted = self._used.get(account, (0, 0))
        return seconds and seconds * float(0.5 ** ((time.monotonic() - counted) / HALF_LIFE_SECONDS))

    def _keep(self, job: Job) -> Job:
        self._finished.pop(job.id, None)
        self._finished[job.id] = job
        for old in list(self._finished)[:-KEPT_RESULTS]:
            del self._finished[old]
        return job

    def _end(self, work: _Work, refusal: Refusal | None = None) -> None:
        if self._queue.get(work.job.id) is not work:
            return
        if refusal:
            work.job.fail(refusal)
        self._keep(self._queue.pop(work.job.id).job)
        self._ended.append(work)
        work.kill()

    async def _run(self) -> None:
        while self._queue or self._ended:
            for work in _drained(self._ended):
                await self._clear_up(work)
            if not self._queue:
                continue
            work, *others = self._in_order()
            for other in others:
                other.job.state = "waiting"
            work.job.state, began = "running", time.monotonic()
            try:
                for paused in [other for other in others if other.process][MOST_PROCESSES - 1 :]:
                    await _reap(paused)
                async with asyncio.timeout(LEEWAY * self._limits.job_seconds - work.seconds):
                    await self._advance(work)
            except TimeoutError:
                self._end(work, _too_long())
            except Exception as error:
                # Cancelling kills the process, which is no fault.
                if work.job.state == "running":
                    self._end(work, as_refusal(error))
            work.seconds += time.monotonic() - began

    async def _clear_up(self, work: _Work) -> None:
        await _reap(work)
        self._used = {account: used for account, used in self._used.items() if self._lately(account) > 0.1}
        for account in {account for asker in work.askers for account in asker}:
            self._used[account] = self._lately(account) + work.seconds, time.monotonic()

    async def _advance(self, work: _Work) -> None:
        """Lets the job work until its next line."""
        job, began, line = work.job, time.monotonic(), "" if work.process else work.order
        if work.process is None:
            pipe, work.timed_from, work.timed_seconds = asyncio.subprocess.PIPE, None, 0
            # -P: nothing is imported from the folder that the server happened to be started in.
            command = sys.executable, "-P", "-m", "oddhand.server.jobs"
            files = [spec.path for spec in games.GAMES.values() if spec.path]
            work.process = await asyncio.create_subprocess_exec(
                *command, *files, stdin=pipe, stdout=pipe, limit=LONGEST_LINE
            )
        if job.state != "running":
            return
        assert work.process.stdin and work.process.stdout
        work.process.stdin.write(line.encode() + b"\n")
        news = json.loads(await work.process.stdout.readline() or "{}")
        match news if job.state == "running" else None:
            case {"done": done, "total": total}:
                job.done, job.total, job.partial = done, total, news["partial"] or job.partial
                self._time(work, time.monotonic() - began)
            case {"result": result}:
                job.result = result
                for keep in work.on_done:
                    # With the disk full, the result can still be read.
                    with suppress(Refusal):
                        await keep(job)
                job.state, job.done, job.partial = "done", job.total, None
                self._end(work)
            case {"code": code, "detail": detail}:
                raise Refusal(code, detail)
            case {}:
                raise RuntimeError("The worker ended without a result.")

    def _time(self, work: _Work, seconds: float) -> None:
        job = work.job
        if work.timed_from is None:
            work.timed_from = job.done or None
        elif job.done > work.timed_from:
            work.timed_seconds += seconds
            whole = work.timed_seconds / (job.done - work.timed_from) * job.total
            work.seconds_left = whole * (1 - job.done / job.total)
            self._speeds[work.kind] = min(whole / work.size, LEEWAY * FIRST_GUESSES[work.kind[0]])
            is_judged_now = work.timed_seconds - seconds < TIMING_SECONDS <= work.timed_seconds
            if is_judged_now and whole > self._limits.job_seconds:
                raise _too_long()


def _drained(works: list[_Work]) -> Iterator[_Work]:
    while works:
        yield works.pop()


async def _reap(work: _Work) -> None:
    work.kill()
    process, work.process = work.process, None
    if process and process.stdin and process.stdout:
        # Not `communicate`: it writes to the pipe, which uvloop refuses once the process has gone.
        process.stdin.close()
        await process.stdout.read()
        await process.wait()


def _too_long() -> Refusal:
    return Refusal("too_big", "This takes too long for the table. Use the command line.", kind="too_long")


class Reporter:
    def __init__(self) -> None:
        self.partial: Any = None
        self._last = 0.0

    def progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._last >= REPORT_SECONDS:
            _tell(done=done, total=total, partial=self.partial and self.partial.to_dict())
            if not sys.stdin.buffer.readline():
                os._exit(1)  # The server has gone.
            self.partial, self._last = None, time.monotonic()


def review(reporter: Reporter, record: dict[str, Any]) -> dict[str, Any]:
    def so_far(partial: object) -> None:
        reporter.partial = partial

    return oddhand.review(record, progress=reporter.progress, so_far=so_far).to_dict()


def try_rules(
    reporter: Reporter, game: str, players: int, rules: dict[str, Any], baseline: dict[str, Any]
) -> dict[str, Any]:
    from oddhand.lab import comparison

    return comparison.try_rules(game, players, rules, progress=reporter.progress, baseline=baseline)


# By name, as module:function. The modules import this one, so they are loaded when the task is run.
TASKS = {
    "review": "oddhand.server.jobs:review",
    "try_rules": "oddhand.server.jobs:try_rules",
    "grade": "oddhand.server.grader:grade_games",
    "bot_games": "oddhand.server.grader:grade_bot_games",
}


def _tell(**news: object) -> None:
    try:
        print(json.dumps(news), flush=True)
    except OSError:
        os._exit(1)  # The server has gone.


def main() -> None:
    # Ctrl-C is for the server, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    order = json.loads(sys.stdin.buffer.readline() or sys.exit())
    try:
        for path in sys.argv[1:]:
            games.load(path)
        _tell(result=resolve_name(TASKS[order["task"]])(Reporter(), **order["arguments"]))
    except OddhandError as error:
        _tell(code="bad_rules", detail=str(error))


if __name__ == "__main__":
    main()
