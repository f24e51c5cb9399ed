"""Running an experiment to its number of games or its precision, with progress and checkpoints."""

import hashlib
import json
import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from oddhand.core.errors import FileError
from oddhand.core.files import read_json, write_text
from oddhand.core.rng import key_of
from oddhand.lab.experiment import MOST_GAMES, Effort
from oddhand.lab.measures import Totals
from oddhand.lab.playing import Run, cache_folder, code_version
from oddhand.lab.report import Report
from oddhand.lab.workers import Chunk, Pool, cluster_pool, local_pool

_SECONDS_BETWEEN_SAVES = 15
_PILOT_GAMES = 256
# A margin is itself an estimate: aim a little past the goal, and do not trust a small pilot too far.
_OVERSHOOT = 1.1
_LONGEST_STRIDE = 100
_FASTEST_GROWTH = 8
# Chunks that finish behind a stuck one must wait for it. This many times the pool's room may pile up.
_BACKLOG = 16
# Windows delivers Ctrl-C only between waits.
_LONGEST_WAIT = 0.25


@dataclass
class Lane:
    """One run's way through its games. `totals` always covers an unbroken stretch from the first."""

    run: Run
    totals: Totals
    sent: int = field(init=False)
    chunk_size: int = 1
    under_way: deque[Chunk] = field(default_factory=deque)

    def __post_init__(self) -> None:
        self.sent = self.totals.games

    def collect(self, chunk_seconds: float) -> None:
        while self.under_way and self.under_way[0].done():
            part, seconds = self.under_way.popleft().result()
            self.totals += part
            fitting = part.games * min(_FASTEST_GROWTH, chunk_seconds / max(seconds, 1e-9))
            self.chunk_size = max(1, int(fitting))


def play_up_to(games: int, lanes: list[Lane], key: int, pool: Pool) -> Iterator[None]:
    """Bring every lane to that many games, or to its first fault. Yields a few times a second."""
    while True:
        held = [chunk for lane in lanes for chunk in lane.under_way]
        running = [chunk for chunk in held if not chunk.done()]
        room = pool.room()
        for _ in range(min(room - len(running), _BACKLOG * room - len(held))):
            open_lanes = [lane for lane in lanes if lane.sent < games and not lane.totals.fault]
            if not open_lanes:
                break
            lane = min(open_lanes, key=lambda lane: lane.sent)
            # Smaller chunks towards the end, so that the workers finish together.
            left = games - lane.sent
            count = min(lane.chunk_size, left, max(left * len(open_lanes) // room, lane.chunk_size // 8, 1))
            lane.under_way.append(pool.submit(lane.run, key, lane.sent, count))
            running.append(lane.under_way[-1])
            lane.sent += count
        if not held and not running:
            return
        wait(running, _LONGEST_WAIT, FIRST_COMPLETED)
        for lane in lanes:
            lane.collect(pool.chunk_seconds)
        yield


@dataclass(frozen=True)
class Saved:
    seed: int
    goal: int  # The games that each run is heading for.
    seconds: float
    totals: list[Totals]


@dataclass(frozen=True)
class Checkpoint:
    """Never the reason that an experiment fails: without a usable file, it starts afresh."""

    path: Path | None

    def load(self, runs: int) -> Saved | None:
        if self.path is None:
            return None
        try:
            saved = read_json(self.path)
            totals = [Totals.from_dict(saved["totals"][run]) for run in range(runs)]
            return Saved(int(saved["seed"]), int(saved["goal"]), float(saved["seconds"]), totals)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            return None

    def save(self, saved: Saved) -> bool:
        if self.path is None:
            return False
        fields = {**vars(saved), "totals": [totals.to_dict() for totals in saved.totals]}
        try:
            write_text(self.path, json.dumps(fields, separators=(",", ":")))
        except FileError:
            return False
        return True

    def discard(self) -> None:
        if self.path is not None:
            with suppress(OSError):
                self.path.unlink()


@contextmanager
def checkpoint_for(runs: list[Run], wishes: object) -> Iterator[Checkpoint]:
    """`wishes` is all else that decides the figures. A twin experiment that is running keeps its file."""
    bots = [entrant.fingerprint() for entrant in {id(e): e for run in runs for e in run.lineup}.values()]
    tables = [(run.setting.players, run.setting.options, [e.name for e in run.lineup]) for run in runs]
    digest = hashlib.sha256(repr((code_version(runs[0]), bots, tables, wishes)).encode()).hexdigest()
    # Beside the compiled code, since another version of that could give other figures.
    path = cache_folder(runs[0]) / "unfinished" / f"{digest[:20]}.json"
    lock_path = path.with_suffix(".lock")
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(lock_path, timeout=0))
        except OSError:  # filelock's Timeout is one.
            is_ours = False
        else:
            is_ours = True
            stack.callback(Checkpoint(lock_path).discard)
        yield Checkpoint(path if is_ours else None)


@dataclass(frozen=True)
class Played:
    totals: list[Totals]  # By run.
    seed: int
    seconds: float
    is_complete: bool

    def fields(self) -> dict[str, object]:
        return {"seed": self.seed, "complete": self.is_complete, "seconds": self.seconds}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `partial` reports what was finished, if anything; `is_kept` says whether it will resume."""

    def __init__(self, partial: Report | None, is_kept: bool) -> None:
        super().__init__("The same call resumes this run." if is_kept else "The run could not be kept.")
        self.partial, self.is_kept = partial, is_kept


R = TypeVar("R", bound=Report)


def conduct(runs: list[Run], effort: Effort, report: Callable[[Played], R]) -> R:
    with checkpoint_for(runs, (effort.games, effort.precision, effort.seed)) as checkpoint:
        work = _Work(runs, effort, checkpoint.load(len(runs)))
        try:
            with _pool_for(runs, effort) as pool:
                work.start_clock()
                while work.play(pool, checkpoint.save) and work.extend(report):
                    pass
                played = work.played(is_complete=True)
        except KeyboardInterrupt:
            played = work.played(is_complete=False)
            has_figures = all(totals.games or totals.fault for totals in played.totals)
            is_kept = checkpoint.save(work.saved())
            raise Interrupted(report(played) if has_figures else None, is_kept) from None
        except BaseException:
            if any(lane.totals.games and not lane.totals.fault for lane in work.lanes):
                checkpoint.save(work.saved())
            raise
        checkpoint.discard()
    return report(played)


def _pool_for(runs: list[Run], effort: Effort) -> AbstractContextManager[Pool]:
    if effort.ray is None:
        return local_pool(runs, effort.workers)
    return cluster_pool(runs, effort.ray)


class _Work:
    def __init__(self, runs: list[Run], effort: Effort, saved: Saved | None) -> None:
        if saved is None:
            seed = secrets.randbelow(10**9) if effort.seed is None else effort.seed
            goal = min(_PILOT_GAMES, effort.games or MOST_GAMES) if effort.precision else effort.games
            saved = Saved(seed, goal or 0, 0.0, [Totals() for _ in runs])
        self.effort, self.seed, self.goal, self.seconds = effort, saved.seed, saved.goal, saved.seconds
        self.lanes = [Lane(run, totals) for run, totals in zip(runs, saved.totals, strict=True)]
        self.began = self.last_save = 0.0

    def start_clock(self) -> None:
        self.last_save = time.perf_counter()
        self.began = self.last_save - self.seconds

    def play(self, pool: Pool, save: Callable[[Saved], object]) -> bool:
        """Returns whether any run could go further."""
        self._show_progress()
        for _ in play_up_to(self.goal, self.lanes, key_of(self.seed), pool):
            now = time.perf_counter()
            self.seconds = now - self.began
            self._show_progress()
            if now - self.last_save > _SECONDS_BETWEEN_SAVES:
                save(self.saved())
                self.last_save = now
        return not all(lane.totals.fault for lane in self.lanes)

    def extend(self, report: Callable[[Played], Report]) -> bool:
        """Raise the goal if the precision calls for it. Only goals are judged, so the seed decides."""
        most = self.effort.games or MOST_GAMES
        if self.effort.precision is None or self.goal >= most:
            return False
        shortfall = report(self.played(is_complete=False))._widest_margin() / self.effort.precision
        if shortfall <= 1:
            return False
        self.goal = min(
            most, 100 * math.ceil(self.goal * min(shortfall**2 * _OVERSHOOT, _LONGEST_STRIDE) / 100)
        )
        return True

    def played(self, is_complete: bool) -> Played:
        return Played([lane.totals for lane in self.lanes], self.seed, self.seconds, is_complete)

    def saved(self) -> Saved:
        return Saved(self.seed, self.goal, self.seconds, [lane.totals for lane in self.lanes])

    def _show_progress(self) -> None:
        if self.effort.progress:
            done = sum(self.goal if lane.totals.fault else lane.totals.games for lane in self.lanes)
            self.effort.progress(done, self.goal * len(self.lanes))
