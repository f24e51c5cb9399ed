"""Reviews and comparisons: long work, done one at a time in a process of its own while the page polls.

That process runs this module. It reads a line of JSON, and writes lines of progress and then the result.
"""

import asyncio
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import oddhand
from oddhand.core.errors import OddhandError
from oddhand.server.identity import digest
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal, as_refusal

KEPT_RESULTS = 32
ABANDONED_SECONDS = 15
LONGEST_LINE = 64 * 1024 * 1024


@dataclass(slots=True)
class Job:
    id: str
    state: str = "waiting"
    done: int = 0
    total: int = 0
    result: Any = None
    error: dict[str, str] | None = None
    asked_after: float = field(default_factory=time.monotonic)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "state", "done", "total", "result", "error")}


class Jobs:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._jobs: dict[str, Job] = {}
        self._unfinished: set[asyncio.Task[None]] = set()
        self._turn = asyncio.Lock()

    def get(self, job_id: str) -> Job:
        if job_id not in self._jobs:
            raise Refusal("no_job", "There is no such job. Start it again.")
        self._jobs[job_id].asked_after = time.monotonic()
        return self._jobs[job_id]

    def start(self, task: str, **arguments: object) -> Job:
        """Runs the task of that name in `TASKS`. The same work asked for twice is done once."""
        order = json.dumps({"task": task, "arguments": arguments}, sort_keys=True)
        job = Job(digest(order)[:32])
        if (earlier := self._jobs.get(job.id)) and earlier.state != "failed":
            return self.get(job.id)
        if len(self._unfinished) >= self._limits.jobs:
            raise Refusal("busy", "The server has as much work waiting as it can take. Try again later.")
        for old in [old for old in self._jobs.values() if old.state in ("done", "failed")][:-KEPT_RESULTS]:
            del self._jobs[old.id]
        self._jobs[job.id] = job
        running = asyncio.create_task(self._run(job, order))
        self._unfinished.add(running)
        running.add_done_callback(self._unfinished.discard)
        return job

    async def close(self) -> None:
        for running in self._unfinished:
            running.cancel()
        await asyncio.gather(*self._unfinished, return_exceptions=True)

    async def _run(self, job: Job, order: str) -> None:
        try:
            async with self._turn, asyncio.timeout(self._limits.job_seconds):
                job.state = "running"
                await self._work(job, order)
            job.state = "done"
        except TimeoutError:
            refusal = Refusal("too_big", "This takes too long for the table. Use the command line for it.")
            job.state, job.error = "failed", refusal.to_dict()
        except Exception as error:
            job.state, job.error = "failed", as_refusal(error).to_dict()

    async def _work(self, job: Job, order: str) -> None:
        pipe = asyncio.subprocess.PIPE
        # -P: nothing is imported from the folder that the server happened to be started in.
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "oddhand.server.jobs", stdin=pipe, stdout=pipe, limit=LONGEST_LINE
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(order.encode() + b"\n")
            async for line in process.stdout:
                match json.loads(line):
                    case {"done": done, "total": total}:
                        job.done, job.total = done, total
                        self._give_way_if_abandoned(job)
                    case {"result": result}:
                        job.result = result
                        return
                    case {"code": code, "detail": detail}:
                        raise Refusal(code, detail)
            raise RuntimeError("The worker ended without a result.")
        finally:
            process.stdin.close()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def _give_way_if_abandoned(self, job: Job) -> None:
        if len(self._unfinished) > 1 and time.monotonic() - job.asked_after > ABANDONED_SECONDS:
            raise Refusal(
                "busy", "Nobody was waiting for this, so it gave way to other work. Start it again."
            )


def review(record: dict[str, Any]) -> dict[str, Any]:
    return oddhand.review(record, progress=_report).to_dict()


def try_rules(game: str, players: int, rules: dict[str, Any], baseline: dict[str, Any]) -> dict[str, Any]:
    from oddhand.lab import trial

    return trial.try_rules(game, players, rules, progress=_report, baseline=baseline)


TASKS: dict[str, Callable[..., dict[str, Any]]] = {"review": review, "try_rules": try_rules}


def _report(done: int, total: int) -> None:
    _tell(done=done, total=total)


def _tell(**news: object) -> None:
    try:
        print(json.dumps(news), flush=True)
    except OSError:
        os._exit(1)  # The server has gone.


def main() -> None:
    # Ctrl-C is for the server, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    order = json.loads(sys.stdin.buffer.readline())
    try:
        _tell(result=TASKS[order["task"]](**order["arguments"]))
    except OddhandError as error:
        _tell(code="bad_rules", detail=str(error))


if __name__ == "__main__":
    main()
