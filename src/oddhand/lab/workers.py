"""Where chunks of games are played: in line, on threads, in processes or on a Ray cluster."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

from oddhand.core.errors import quote
from oddhand.lab.entrants import ExperimentError, described
from oddhand.lab.measures import Totals
from oddhand.lab.playing import Run, code_version, play_chunk, warm_up

Chunk = Future[tuple[Totals, float]]

# A worker whose parent was killed goes away after this long.
_IDLE_SECONDS = 30
# Windows can wait on no more processes than this.
_MOST_WINDOWS_PROCESSES = 60


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Run, int, int, int], Chunk]  # Takes the arguments of `play_chunk`.
    room: Callable[[], int]  # How many chunks to keep under way.
    chunk_seconds: float = 0.2


@contextmanager
def local_pool(runs: list[Run], workers: int | None) -> Iterator[Pool]:
    if workers is None:
        import loky

        workers = loky.cpu_count()
    warm_up(runs)
    if workers == 1:
        yield Pool(_play_now, lambda: 1)
    else:
        # Kernels release the GIL; other bots hold it.
        with _threads(workers) if all(run.is_compiled for run in runs) else _processes(runs, workers) as pool:
            yield pool


def _play_now(run: Run, key: int, start: int, count: int) -> Chunk:
    chunk = Chunk()
    chunk.set_result(play_chunk(run, key, start, count))
    return chunk


@contextmanager
def _threads(workers: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(lambda *chunk: executor.submit(play_chunk, *chunk), lambda: 2 * workers)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(runs: list[Run], workers: int) -> Iterator[Pool]:
    # Unlike multiprocessing, loky can send a class defined in a notebook, and does not run a script again.
    import loky

    if os.name == "nt":
        workers = min(workers, _MOST_WINDOWS_PROCESSES)
    executor = loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, initializer=_prepare_worker, initargs=(runs,)
    )
    try:
        # Start-up is not timed, and the first worker to be ready may answer for all.
        ready: set[int] = set()
        while len(ready) < workers:
            ready.update(call.result() for call in [executor.submit(_roll_call) for _ in range(workers)])
        yield Pool(partial(executor.submit, play_chunk), lambda: 2 * workers)
    except BrokenExecutor:
        raise worker_died(runs) from None
    finally:
        executor.shutdown(kill_workers=True)


def _roll_call() -> int:
    time.sleep(0.01)  # Leaves the next call to another worker.
    return os.getpid()


def _prepare_worker(runs: list[Run]) -> None:
    # Ctrl-C reaches every process of a terminal's job; the parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warm_up(runs)


def worker_died(runs: list[Run]) -> ExperimentError:
    names = dict.fromkeys(entrant.name for run in runs for entrant in run.lineup)
    return ExperimentError(
        f"A worker died while playing {', '.join(names)}: a bot crashed it, or it ran out of memory. "
        "What was finished is kept."
    )


_CHUNK_SECONDS = 1.0
_CONNECT_SECONDS = 5
# Enough to outlast many lost nodes, but not a bot that kills every worker.
_RETRIES = 10


@contextmanager
def cluster_pool(runs: list[Run], address: str) -> Iterator[Pool]:
    # Ray prints news of lost nodes to stdout, where it would spoil the JSON.
    with redirect_stdout(sys.stderr), _joined(address) as ray:
        try:
            yield _pool_on(ray, runs)
        except ray.exceptions.WorkerCrashedError:
            raise worker_died(runs) from None
        except ray.exceptions.RayError as error:
            raise ExperimentError(
                f"The cluster could not play. {described(getattr(error, 'cause', error))} "
                "Every node needs this version of oddhand, and your own bots."
            ) from None


def _pool_on(ray: Any, runs: list[Run]) -> Pool:
    task = ray.remote(num_cpus=1, max_retries=_RETRIES)(_play_on_node)
    version = code_version(runs[0])

    def submit(run: Run, key: int, start: int, count: int) -> Chunk:
        chunk: Chunk = task.remote(version, run, key, start, count).future()
        return chunk

    @lru_cache(maxsize=1)
    def cores_during(second: int) -> int:
        """Nodes come and go. With none, a waiting task is what calls an autoscaler."""
        return max(1, int(ray.cluster_resources().get("CPU", 0)))

    for warmed in [submit(runs[0], 0, 0, 0) for _ in range(cores_during(0))]:
        warmed.result()
    return Pool(submit, lambda: 2 * cores_during(int(time.monotonic())), _CHUNK_SECONDS)


def _play_on_node(version: str, run: Run, key: int, start: int, count: int) -> tuple[Totals, float]:
    if code_version(run) != version:
        raise ExperimentError(f"A node has oddhand {code_version(run)}, not {version}.")
    warm_up([run])
    return play_chunk(run, key, start, count)


def _ray() -> Any:
    # Under `uv run`, Ray would upload the current folder and build an environment on every node.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    try:
        import ray
    except ModuleNotFoundError:
        raise ExperimentError(
            'A cluster needs the ray extra. In a clone of oddhand, run `pip install ".[ray]"`.'
        ) from None
    return ray


@contextmanager
def _joined(address: str) -> Iterator[Any]:
    """A program that is already on a cluster stays on it."""
    if address != "auto":
        _check_listening(address)
    ray = _ray()
    if ray.is_initialized():
        yield ray
        return
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise ExperimentError(
            f"Cannot join the Ray cluster at {quote(address)}. {described(error)}"
        ) from None
    try:
        yield ray
    finally:
        ray.shutdown()


def _check_listening(address: str) -> None:
    """Ray itself keeps trying a wrong address for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise ExperimentError(f'A Ray address is HOST:PORT or "auto", not {quote(address)}.')
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise ExperimentError(f"No Ray cluster answers at {quote(address)}. {described(error)}") from None
