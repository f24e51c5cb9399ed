"""The queue of jobs, with a worker that takes one step for each line that it is sent."""

import asyncio
import sys

import pytest

from oddhand.server import jobs
from oddhand.server.identity import Sender
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal

ANN, BO = Sender("ann", "home"), Sender("bo", "home")
WORKER = """
import json, sys, time
order = json.loads(input())["arguments"]
for done in range(1, order["steps"]):
    time.sleep(0.01)
    print(json.dumps({"done": done, "total": order["steps"], "partial": [done]}), flush=True)
    input()
print(json.dumps({"result": order["name"]}), flush=True)
"""
ENDLESS = 20_000


class Queue(jobs.Jobs):
    def __init__(self, **limits):
        super().__init__(Limits(**limits))
        self.results = []

    async def ask(self, asker, name, steps=3):
        async def note(job):
            self.results.append(job.result)

        return await self.start(
            "review", {"name": name, "steps": steps}, asker, game="g", size=steps, on_done=note
        )

    async def until(self, condition, *polled):
        async with asyncio.timeout(120):
            while not condition():
                for job in polled:
                    self.get(job.id)
                await asyncio.sleep(0.01)


@pytest.fixture
def run(monkeypatch):
    launch = asyncio.create_subprocess_exec
    monkeypatch.setattr(
        asyncio, "create_subprocess_exec", lambda *_, **pipes: launch(sys.executable, "-Sc", WORKER, **pipes)
    )

    def run(scene, **limits):
        async def staged():
            queue = Queue(**limits)
            try:
                await scene(queue)
            finally:
                await queue.close()

        asyncio.run(staged())

    return run


def test_a_long_job_is_paused_for_a_short_one_and_says_so(run):
    async def scene(queue):
        long = await queue.ask(ANN, "long", ENDLESS)
        await queue.until(lambda: long.done > 2, long)
        assert long.state == "running" and long.partial == [long.done]
        short = await queue.ask(BO, "short", 30)
        await queue.until(lambda: short.done, long, short)
        paused_at = long.done
        assert (queue.get(long.id).state, long.ahead, short.state) == ("waiting", 1, "running")
        await queue.until(lambda: long.done != paused_at, long, short)
        assert short.result == "short" and long.done > paused_at

    run(scene)


def test_one_persons_many_jobs_do_not_keep_another_waiting(run):
    async def scene(queue):
        asked = [await queue.ask(ANN, number) for number in range(8)]
        with pytest.raises(Refusal, match="as much work"):
            await queue.ask(ANN, "one too many")
        asked.append(await queue.ask(BO, "other"))
        await queue.until(lambda: len(queue.results) == 9, *asked)
        assert queue.results.index("other") <= 1

    run(scene)


def test_a_job_is_cancelled_only_by_all_who_asked_for_it(run):
    async def scene(queue):
        job = await queue.ask(ANN, "long", ENDLESS)
        assert await queue.ask(BO, "long", ENDLESS) is job
        await queue.until(lambda: job.done, job)
        for asker in (Sender("stranger", "home"), ANN):
            assert queue.cancel(job.id, asker).state == "running"
        assert queue.cancel(job.id, BO).error["code"] == "cancelled"
        later = await queue.ask(ANN, "later")
        await queue.until(lambda: later.state == "done", later)
        assert (job.state, queue.results) == ("failed", ["later"])

    run(scene)


def test_a_job_that_cannot_finish_is_refused_at_once_or_as_soon_as_it_is_timed(run, monkeypatch):
    async def scene(queue):
        with pytest.raises(Refusal, match="too long"):
            await queue.ask(ANN, "endless", 10**9)
        job = await queue.ask(ANN, "slower than it looks", ENDLESS)
        await queue.until(lambda: job.state == "failed", job)
        assert job.error["code"] == "too_big" and job.done < 100

    monkeypatch.setitem(jobs.FIRST_GUESSES, "review", 0.001)
    monkeypatch.setattr(jobs, "TIMING_SECONDS", 0.1)
    run(scene, job_seconds=100)


def test_jobs_are_limited_in_number_and_in_time(run, monkeypatch):
    async def scene(queue):
        job = await queue.ask(ANN, "long", ENDLESS)
        with pytest.raises(Refusal, match="as much work"):
            await queue.ask(Sender("cy", "elsewhere"), "short")
        await queue.until(lambda: job.state == "failed", job)
        assert job.error["code"] == "too_big"

    monkeypatch.setitem(jobs.FIRST_GUESSES, "review", 0)
    run(scene, jobs=1, job_seconds=0.1)
