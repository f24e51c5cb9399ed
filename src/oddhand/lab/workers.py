"""Where chunks of games are played: in line, on threads, in processes or on a Ray cluster."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

from oddhand.bots import described
from oddhand.core.errors import quote
from oddhand.jit.compiling import NotCompiledWarning
from oddhand.lab.entrants import ExperimentError
from oddhand.lab.playing import Run, Stretch, code_version, play_chunk, warm_up

Chunk = Future[Stretch]

# Windows can wait on no more processes than this.
_MOST_WINDOWS_PROCESSES = 60
# Windows delivers Ctrl-C only between waits.
LONGEST_WAIT = 0.25

_compiling: set[Future[None]] = set()


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Run, int, int, int], Chunk]  # Takes the arguments of `play_chunk`.
    capacity: Callable[[], int]  # How many chunks to keep under way.
    chunk_seconds: float = 0.2


@contextmanager
def local_pool(runs: list[Run], workers: int | None) -> Iterator[Pool]:
    if workers is None:
        import loky

        workers = loky.cpu_count()
    _warm_up_aside(runs)
    # Kernels release the GIL, so threads will do. Python code needs processes, which a daemon cannot start.
    needs_processes = any(run.runs_python() for run in runs)
    if workers == 1 or (needs_processes and multiprocessing.current_process().daemon):
        yield Pool(_play_now, lambda: 1)
    else:
        with _processes(runs, workers) if needs_processes else _threads(workers) as pool:
            yield pool


def _warm_up_aside(runs: list[Run]) -> None:
    """Compile on another thread. Raised inside numba, Ctrl-C is swallowed or turns into another error."""
    executor = ThreadPoolExecutor(1)
    warmed = executor.submit(warm_up, runs)
    _compiling.add(warmed)
    warmed.add_done_callback(_compiling.discard)
    executor.shutdown(wait=False)
    while wait([warmed], LONGEST_WAIT).not_done:
        pass
    warmed.result()


def is_compiling() -> bool:
    return bool(_compiling)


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
    executor = loky.ProcessPoolExecutor(workers, initializer=_prepare_worker, initargs=(runs, os.getpid()))
    try:
        # Start-up is not timed, and the first worker to be ready may answer for all.
        ready: set[int] = set()
        while len(ready) < workers:
            ready.update(call.result() for call in [executor.submit(_worker_id) for _ in range(workers)])
        yield Pool(partial(executor.submit, play_chunk), lambda: 2 * workers)
    except BrokenExecutor:
        raise worker_died(runs) from None
    finally:
        executor.shutdown(kill_workers=True)


def _worker_id() -> int:
    time.sleep(0.01)  # Leaves the next call to another worker.
    return os.getpid()


def _prepare_worker(runs: list[Run], parent: int) -> None:
    # Ctrl-C and a batch system's SIGTERM reach every process of a job. The parent deals with them.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    warnings.simplefilter("ignore", NotCompiledWarning)  # The parent has said so.
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    warm_up(runs)


def _exit_with(parent_id: int) -> None:
    """A parent that is killed outright cannot end its workers."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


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
    versions = {run.setting.spec: code_version(run) for run in runs}

    def submit(run: Run, key: int, start: int, count: int) -> Chunk:
        chunk: Chunk = task.remote(versions[run.setting.spec], run, key, start, count).future()
        return chunk

    @lru_cache(maxsize=1)
    def cores_during(second: int) -> int:
        """Nodes come and go. With none, a waiting task is what calls an autoscaler."""
        return max(1, int(ray.cluster_resources().get("CPU", 0)))

    for warmed in [submit(runs[0], 0, 0, 0) for _ in range(cores_during(0))]:
        warmed.result()
    return Pool(submit, lambda: 2 * cores_during(int(time.monotonic())), _CHUNK_SECONDS)


def _play_on_node(version: str, run: Run, key: int, start: int, count: int) -> Stretch:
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
        with _sigterm_handler_kept():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise ExperimentError(
            f"Cannot join the Ray cluster at {quote(address)}. {described(error)}"
        ) from None
    try:
        yield ray
    finally:
        ray.shutdown()


@contextmanager
def _sigterm_handler_kept() -> Iterator[None]:
    """`ray.init` installs a handler that raises SystemExit, and leaves it in place."""
    ours = signal.getsignal(signal.SIGTERM)
    try:
        yield
    except SystemExit:
        raise KeyboardInterrupt from None
    finally:
        if ours is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, ours)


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
