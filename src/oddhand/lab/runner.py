"""Running an experiment to its number of games or its precision, with progress and checkpoints."""

import hashlib
import json
import math
import secrets
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from oddhand.bots import training, weights
from oddhand.core.errors import FileError
from oddhand.core.files import write_text
from oddhand.core.rng import key_of
from oddhand.games import Setting
from oddhand.jit.cache import is_writable
from oddhand.lab.entrants import TRAINED, Entrant, ExperimentError
from oddhand.lab.experiment import MOST_GAMES, Effort
from oddhand.lab.measures import Totals
from oddhand.lab.playing import Run, cache_folder, caveats, code_version
from oddhand.lab.report import Report, changed_rules, rules_text
from oddhand.lab.single_games import GameFiles
from oddhand.lab.workers import LONGEST_WAIT, Chunk, Pool, cluster_pool, local_pool
from oddhand.words import say

NOTHING_TO_RETRAIN = "Only a trained bot can be retrained. Add --bots trained, or name its file."

_SECONDS_BETWEEN_SAVES = 15
_PILOT_GAMES = 256
# A margin is itself an estimate: aim a little past the goal, and limit how far a small pilot is trusted.
_OVERSHOOT = 1.1
_MOST_GOAL_GROWTH = 10
_MOST_CHUNK_GROWTH = 8
# Chunks that finish behind a slow one wait for it in memory, up to this many times the pool's capacity.
_BACKLOG = 16

R = TypeVar("R")


@dataclass(frozen=True)
class Played:
    totals: list[Totals]  # By run.
    seed: int
    seconds: float
    is_complete: bool
    caveats: list[str]

    def fields(self) -> dict[str, object]:
        return {
            "seed": self.seed,
            "complete": self.is_complete,
            "seconds": self.seconds,
            "caveats": self.caveats,
        }


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `partial` reports what was finished, if anything; `is_kept` says whether it will resume."""

    def __init__(self, partial: Report | None, is_kept: bool) -> None:
        super().__init__("The same call resumes this run." if is_kept else "The run could not be kept.")
        self.partial, self.is_kept = partial, is_kept


def conduct(
    runs: list[Run],
    effort: Effort,
    report: Callable[[Played], R],
    files: GameFiles | None = None,
    stages: list["Checkpoint"] | None = None,
) -> R:
    """Play the runs. A stage of a longer job keeps its checkpoint, and adds that to `stages`."""
    runs = _seated(runs, effort)
    with _checkpoint_for(runs, effort, files) as checkpoint:
        saved = checkpoint.load(len(runs))
        if saved and files and saved.totals[0].games and not files.hold(saved.totals[0].file_marks):
            saved = None
        work = _Work(runs, effort, saved, files)
        try:
            if effort.precision or any(lane.totals.games < work.goal for lane in work.lanes):
                ray = effort.ray
                with local_pool(runs, effort.workers) if ray is None else cluster_pool(runs, ray) as pool:
                    work.start_clock()
                    while work.play(pool, checkpoint.save) and work.extend(report):
                        pass
            if files:
                files.close(work.lanes[0].totals.file_marks)
                files.finish()
        except KeyboardInterrupt:
            played = work.played(is_complete=False)
            is_kept = checkpoint.save(work.saved())
            partial = None
            with suppress(ValueError):
                partial = report(played) if all(t.games or t.fault for t in played.totals) else None
            raise Interrupted(partial if isinstance(partial, Report) else None, is_kept) from None
        except BaseException:
            if any(lane.totals.games and not lane.totals.fault for lane in work.lanes):
                checkpoint.save(work.saved())
            raise
        finally:
            if files:
                files.close(work.lanes[0].totals.file_marks)
        if stages is None:
            checkpoint.discard()
        else:
            checkpoint.save(work.saved())
            stages.append(checkpoint)
    return report(work.played(is_complete=True))


def _seated(runs: list[Run], effort: Effort) -> list[Run]:
    """Give each trained bot its network for each setting. All are checked before any is retrained."""
    seats = {(run.setting, e.name, id(e.given)): e for run in runs for e in run.lineup}
    seats = {key: entrant.seated(key[0], bool(effort.retrain)) for key, entrant in seats.items()}
    if effort.retrain:
        learners = [key for key, e in seats.items() if e.network or (e.is_built_in and e.name == TRAINED)]
        if not learners:
            raise ExperimentError(NOTHING_TO_RETRAIN)
        folders = {run.setting: cache_folder(run) for run in runs}
        for number, key in enumerate(learners, start=1):
            setting = key[0]
            if effort.progress:
                rules = rules_text(changed_rules(setting)) or setting.spec.name
                print(
                    say("lab.progress.retraining", rules=rules, number=number, total=len(learners)),
                    file=sys.stderr,
                )
            seats[key] = _retrained(seats[key], setting, effort.retrain, folders[setting])
    return [replace(r, lineup=tuple(seats[r.setting, e.name, id(e.given)] for e in r.lineup)) for r in runs]


def _retrained(entrant: Entrant, setting: Setting, steps: int, folder: Path) -> Entrant:
    """The network is kept in the cache, so the same variant is trained once."""
    recipe = repr((entrant.fingerprint(), setting.players, setting.options, steps))
    path = folder / f"retrained-{hashlib.sha256(recipe.encode()).hexdigest()[:20]}.npz"
    with suppress(FileError):
        return replace(entrant, network=weights.load(path))
    rules, output = setting.options.to_dict(), path if is_writable(folder) else None
    network = training.train(
        setting.spec, setting.players, rules, steps=steps, start=entrant.network, output=output
    )
    # A file holds fewer digits, and a run must be the same whether it trained or loaded.
    return replace(entrant, network=weights.load(path) if output else network)


@dataclass
class _Lane:
    """One run's way through its games. `totals` always covers an unbroken stretch from the first."""

    run: Run
    totals: Totals
    files: GameFiles | None
    sent: int = field(init=False)
    chunk_size: int = 1
    under_way: deque[Chunk] = field(default_factory=deque)

    def __post_init__(self) -> None:
        self.sent = self.totals.games

    def collect(self, chunk_seconds: float) -> None:
        while self.under_way and self.under_way[0].done():
            part = self.under_way.popleft().result()
            marks = self.totals.file_marks
            if self.files and not self.totals.fault:
                marks = self.files.append(marks, part.rows, part.records)
            # One assignment, so that Ctrl-C cannot come between the totals and the files' marks.
            self.totals = replace(self.totals + part.totals, file_marks=marks)
            growth = min(_MOST_CHUNK_GROWTH, chunk_seconds / max(part.seconds, 1e-9))
            self.chunk_size = max(1, int(part.totals.games * growth))


def _play_up_to(games: int, lanes: list[_Lane], key: int, pool: Pool) -> Iterator[None]:
    """Bring every lane to that many games, or to its first fault. Yields a few times a second."""
    while True:
        held = [chunk for lane in lanes for chunk in lane.under_way]
        running = [chunk for chunk in held if not chunk.done()]
        capacity = pool.capacity()
        for _ in range(min(capacity - len(running), _BACKLOG * capacity - len(held))):
            open_lanes = [lane for lane in lanes if lane.sent < games and not lane.totals.fault]
            if not open_lanes:
                break
            lane = min(open_lanes, key=lambda lane: lane.sent)
            # Smaller chunks towards the end, so that the workers finish together.
            left = games - lane.sent
            even_share = max(left * len(open_lanes) // capacity, lane.chunk_size // 8, 1)
            count = min(lane.chunk_size, left, even_share)
            lane.under_way.append(pool.submit(lane.run, key, lane.sent, count))
            running.append(lane.under_way[-1])
            lane.sent += count
        if not held and not running:
            return
        wait(running, LONGEST_WAIT, FIRST_COMPLETED)
        for lane in lanes:
            lane.collect(pool.chunk_seconds)
        yield


@dataclass(frozen=True)
class _Saved:
    seed: int
    goal: int  # The games that each run is heading for.
    seconds: float
    totals: list[Totals]


class _Work:
    def __init__(
        self, runs: list[Run], effort: Effort, saved: _Saved | None, files: GameFiles | None
    ) -> None:
        if saved is None:
            seed = secrets.randbelow(10**9) if effort.seed is None else effort.seed
            goal = min(_PILOT_GAMES, effort.games or MOST_GAMES) if effort.precision else effort.games
            saved = _Saved(seed, goal or 0, 0.0, [Totals() for _ in runs])
        self.effort, self.seed, self.goal, self.seconds = effort, saved.seed, saved.goal, saved.seconds
        self.lanes = [_Lane(run, totals, files) for run, totals in zip(runs, saved.totals, strict=True)]
        self.began = self.last_save = 0.0

    def start_clock(self) -> None:
        self.last_save = time.perf_counter()
        self.began = self.last_save - self.seconds

    def play(self, pool: Pool, save: Callable[[_Saved], object]) -> bool:
        """Returns whether any run could go further."""
        self._show_progress()
        for _ in _play_up_to(self.goal, self.lanes, key_of(self.seed), pool):
            now = time.perf_counter()
            self.seconds = now - self.began
            self._show_progress()
            if now - self.last_save > _SECONDS_BETWEEN_SAVES:
                save(self.saved())
                self.last_save = now
        return not all(lane.totals.fault for lane in self.lanes)

    def extend(self, report: Callable[[Played], object]) -> bool:
        """Raise the goal if the precision calls for it.

        Margins are judged only at goals, so the seed alone decides where a run stops.
        """
        most = self.effort.games or MOST_GAMES
        if self.effort.precision is None or self.goal >= most:
            return False
        so_far = report(self.played(is_complete=False))
        shortfall = so_far._widest_margin() / self.effort.precision if isinstance(so_far, Report) else 0
        if shortfall <= 1:
            return False
        growth = min(shortfall**2 * _OVERSHOOT, _MOST_GOAL_GROWTH)
        self.goal = min(most, 100 * math.ceil(self.goal * growth / 100))
        return True

    def played(self, is_complete: bool) -> Played:
        notes = caveats([lane.run for lane in self.lanes], self.effort.retrain)
        return Played([lane.totals for lane in self.lanes], self.seed, self.seconds, is_complete, notes)

    def saved(self) -> _Saved:
        return _Saved(self.seed, self.goal, self.seconds, [lane.totals for lane in self.lanes])

    def _show_progress(self) -> None:
        if self.effort.progress:
            done = sum(self.goal if lane.totals.fault else lane.totals.games for lane in self.lanes)
            self.effort.progress(done, self.goal * len(self.lanes))


@dataclass(frozen=True)
class Checkpoint:
    """An unfinished experiment on disk. If the file cannot be used, the experiment starts afresh."""

    path: Path | None

    def load(self, runs: int) -> _Saved | None:
        if self.path is None:
            return None
        try:
            saved = json.loads(self.path.read_bytes())
            totals = [Totals.from_dict(saved["totals"][run]) for run in range(runs)]
            return _Saved(int(saved["seed"]), int(saved["goal"]), float(saved["seconds"]), totals)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            return None

    def save(self, saved: _Saved) -> bool:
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
def _checkpoint_for(runs: list[Run], effort: Effort, files: GameFiles | None) -> Iterator[Checkpoint]:
    """The file is named after all that decides the figures. Two equal experiments cannot share it."""
    users_code = {id(code): code for run in runs for code in (*run.lineup, *run.metrics)}.values()
    identity = (
        [run.identity() for run in runs],
        list(dict.fromkeys(map(code_version, runs))),
        [code.fingerprint() for code in users_code],
        (effort.games, effort.precision, effort.seed, files and files.paths),
    )
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()
    # Beside the compiled code, since another version of that could give other figures.
    path = cache_folder(runs[0]) / "unfinished" / f"{digest[:20]}.json"
    lock_path = path.with_suffix(".lock")
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(lock_path, timeout=0))
        except (OSError, NotImplementedError):  # filelock's Timeout is one.
            can_resume = False
        else:
            can_resume = not (files and files.in_memory)
            stack.callback(Checkpoint(lock_path).discard)
        yield Checkpoint(path if can_resume else None)
