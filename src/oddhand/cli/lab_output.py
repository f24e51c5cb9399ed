"""What the lab's commands print: progress, reports, and a clean stop on Ctrl-C."""

import io
import json
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, NoReturn, Self

import typer

from oddhand.cli.common import print_json
from oddhand.core.errors import FileError, OddhandError
from oddhand.core.files import write_text
from oddhand.words import say

if TYPE_CHECKING:
    from oddhand.lab import Report
    from oddhand.lab.entrants import Fault

_INTERRUPTED = 130
_SECONDS_BETWEEN_LINES = 10


@dataclass(frozen=True)
class Output:
    as_json: bool
    as_csv: bool
    files: list[Path] | None
    more_suffixes: tuple[str, ...] = ()

    def run(self, experiment: str, *args: object, **keywords: object) -> "Report":
        """Call one of `oddhand.lab`'s functions, and give its report."""
        with _StopRequests() as stop:
            try:
                from oddhand import lab

                self.check()
                with progress_shown() as show:
                    report: Report = getattr(lab, experiment)(*args, **keywords, progress=stop.checking(show))
            except BaseException as error:
                if stop.requested or isinstance(error, KeyboardInterrupt):
                    self._stop(error)
                if fault := getattr(error, "fault", None):
                    raise OddhandError(fault_on_file(fault)) from None
                raise
        self.give(report)
        return report

    def _stop(self, error: BaseException) -> NoReturn:
        if (partial := getattr(error, "partial", None)) is not None:
            self._print(partial)
        outcome = {True: "kept", False: "lost", None: "early"}[getattr(error, "is_kept", None)]
        print(say(f"lab.stopped.{outcome}"), file=sys.stderr)
        workers = sys.modules.get("oddhand.lab.workers")
        if workers and workers.is_compiling():
            # A compile cannot be cancelled, and Python would wait for it.
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(_INTERRUPTED)
        raise typer.Exit(_INTERRUPTED) from None

    def check(self) -> None:
        from oddhand.lab.report import SUFFIXES, check_destination

        if self.as_json and self.as_csv:
            raise OddhandError("Choose --json or --csv. For both, write files with --output.")
        for path in self.files or ():
            check_destination(path, (*SUFFIXES, *self.more_suffixes))

    def give(self, report: "Report") -> None:
        try:
            self._print(report)
        finally:  # A closed pipe must not cost the files.
            for path in self.files or ():
                report.save(path)

    def _print(self, report: "Report") -> None:
        if self.as_json:
            print_json(report.to_dict())
        elif self.as_csv:
            if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
                sys.stdout.reconfigure(encoding="utf-8")
            print(report.to_csv(), end="")
        else:
            from oddhand.lab import formats

            formats.show(report)


def fault_on_file(fault: "Fault") -> str:
    """Save the record of a bot's fault, and return a message that names both."""
    name = "fault-" + "".join(c if c.isalnum() else "-" for c in fault.bot) + ".json"
    text = json.dumps({**fault.record, "fault": str(fault)}) + "\n"
    path = Path(name)
    try:
        write_text(path, text)
    except FileError:
        path = Path(tempfile.mkdtemp(prefix="oddhand-"), name)
        write_text(path, text)
    return say("lab.fault.saved", fault=fault, path=path)


class _StopRequests:
    """Treats a batch system's SIGTERM like Ctrl-C, and remembers either in case a library swallows it."""

    def __enter__(self) -> Self:
        self.requested = False
        numbers = [signal.SIGTERM, *[signal.SIGINT] * (signal.getsignal(signal.SIGINT) != signal.SIG_IGN)]
        self._usual = {number: signal.signal(number, self._request) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)

    def checking(self, show: Callable[[int, int], None]) -> Callable[[int, int], None]:
        def progress(done: int, total: int) -> None:
            if self.requested:
                raise KeyboardInterrupt
            show(done, total)

        return progress

    def _request(self, *_: object) -> None:
        self.requested = True
        raise KeyboardInterrupt


class _Pace:
    def __init__(self) -> None:
        self.began = self.last_line = 0.0
        self.done_before = 0

    def line(self, done: int, total: int) -> str:
        if not self.began:
            self.began = self.last_line = monotonic()
            self.done_before = done
            if done:
                print(say("lab.progress.resumed", done=f"{done:,}"), file=sys.stderr)
        played, left = done - self.done_before, "?"
        if played > 0:
            left = str(
                timedelta(seconds=min(10**9, round((monotonic() - self.began) * (total - done) / played)))
            )
        return say("lab.progress.line", done=f"{done:,}", total=f"{total:,}", left=left)

    def log(self, done: int, total: int) -> None:
        line = self.line(done, total)
        if monotonic() - self.last_line >= _SECONDS_BETWEEN_LINES:
            self.last_line = monotonic()
            print(line, file=sys.stderr, flush=True)


@contextmanager
def progress_shown() -> Iterator[Callable[[int, int], None]]:
    pace = _Pace()
    if not sys.stderr.isatty():
        yield pace.log
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(bar_width=24), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(say("lab.progress.preparing"), total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description=pace.line(done, total)
        )
