"""What the lab's commands print: progress, reports, and a clean stop on Ctrl-C."""

import io
import json
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import typer

from oddhand.cli.common import print_json
from oddhand.core.errors import FileError, OddhandError
from oddhand.core.files import write_text
from oddhand.words import say

if TYPE_CHECKING:
    from oddhand.lab import Report
    from oddhand.lab.entrants import Fault

_INTERRUPTED = 130


@dataclass(frozen=True)
class Output:
    as_json: bool
    as_csv: bool
    files: list[Path] | None

    def run(self, experiment: Callable[..., "Report"], *args: object, **keywords: object) -> "Report":
        from oddhand import lab

        self.check()
        try:
            with _stopping_like_ctrl_c(), progress_shown() as progress:
                report = experiment(*args, **keywords, progress=progress)
        except lab.Interrupted as stop:
            if stop.partial is not None:
                self._print(stop.partial)
            print(say("lab.stopped.kept" if stop.is_kept else "lab.stopped.lost"), file=sys.stderr)
            raise typer.Exit(_INTERRUPTED) from None
        except lab.BotError as error:
            raise OddhandError(fault_on_file(error.fault)) from None
        self.give(report)
        return report

    def check(self) -> None:
        from oddhand.lab.report import check_destination

        if self.as_json and self.as_csv:
            raise OddhandError("Choose --json or --csv. For both, write files with --output.")
        for path in self.files or ():
            check_destination(path)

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


@contextmanager
def _stopping_like_ctrl_c() -> Iterator[None]:
    """A batch system's request to stop keeps the finished games too."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


_SECONDS_BETWEEN_LINES = 10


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
