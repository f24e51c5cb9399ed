"""`oddhand review`: where a recorded game was won and lost."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

import oddhand
from oddhand.bots.reviewing import Review
from oddhand.cli import common
from oddhand.cli.records import RecordFile, open_record
from oddhand.games.scene import Aside, Block, Grid, Heading, signed
from oddhand.names import names_in
from oddhand.terminal.screen import Screen
from oddhand.words import say

_MOMENTS = 8
_MOST_MISTAKES = 10


def review(
    file: RecordFile,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    seed: common.Seed = 0,
    as_json: common.AsJson = False,
) -> None:
    """Review a record: winning chances, the costliest decisions, and luck against choices."""
    record, _ = open_record(file, rule, rules)
    if as_json:
        common.print_json(_reviewed(record, seed).to_dict())
    else:
        show_review(record, seed)


def show_review(record: Mapping[str, Any], seed: int | None = None) -> None:
    found = _reviewed(record, seed or 0)
    names = names_in(record, len(found.seats))
    Screen().show(*_chances(found, names), *_mistakes(found, names), *_accounts(found, names))


def _reviewed(record: Mapping[str, Any], seed: int | None) -> Review:
    """Progress goes to standard error: a bar on a terminal, and a line for each tenth in a log."""
    console = Console(stderr=True, markup=False, highlight=False)
    if not oddhand.bots.ready(record_game := oddhand.replay(record).name):
        console.print(say("coach.review.compiling", game=say(f"{record_game}.title")))
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(say("coach.review.running"))

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and done and 10 * done // total > 10 * (done - 1) // total:
                console.print(say("coach.review.progress", done=done, total=total))

        return oddhand.review(record, seed, progress)


def _chances(found: Review, names: Sequence[str]) -> Iterator[Block]:
    last = len(found.chances) - 1
    moments = sorted({round(last * step / (_MOMENTS - 1)) for step in range(_MOMENTS)})
    rows = [
        [name, *(round(100 * found.chances[at][seat]) for at in moments)] for seat, name in enumerate(names)
    ]
    yield Heading(say("coach.review.chances"))
    yield Grid(rows, [say("coach.review.after"), *moments])


def _mistakes(found: Review, names: Sequence[str]) -> Iterator[Block]:
    yield Heading(say("coach.review.mistakes"))
    if not found.mistakes:
        yield say("coach.review.clean")
    for mistake in found.mistakes[:_MOST_MISTAKES]:
        yield say(
            "coach.review.mistake",
            number=mistake.index + 1,
            name=names[mistake.seat],
            move=mistake.move,
            better=mistake.better,
            cost=f"{100 * mistake.cost:.1f}",
            margin=f"{100 * mistake.margin:.1f}",
        )
        yield Aside(f"  {mistake.text}")


def _accounts(found: Review, names: Sequence[str]) -> Iterator[Block]:
    parts = ("luck", "choices", "gifts")
    rows = [
        [name, *(signed(round(100 * getattr(account, part))) for part in parts)]
        for name, account in zip(names, found.seats, strict=True)
    ]
    yield Heading(say("coach.review.accounts"))
    yield Grid(rows, ["", *(say(f"coach.review.{part}") for part in parts)])
    yield Aside(say("coach.review.accounts.help"))
