"""`oddhand check`."""

import sys
from typing import Annotated

import typer

from oddhand import games as registry
from oddhand.cli.common import GameName


def check(
    game: GameName,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="How many random games to play.")] = 24,
    seed: Annotated[int, typer.Option(help="Another seed plays other games.")] = 0,
) -> None:
    """Look for mistakes in a game that you are writing."""
    from oddhand.check import check as run_checks

    spec = registry.load(game)
    print(
        f"Checking {spec.name}. The first time, and after each change, it compiles for a while.", flush=True
    )
    found = run_checks(spec, games, seed)
    for note in found.notes:
        print(f"Note: {note}")
    for problem in found.problems:
        print(problem, file=sys.stderr)
    if found.problems:
        raise typer.Exit(2)
    print(
        f"No problem in {found.games} games of {found.moves} moves in all: every card is accounted for, "
        "no view leaks, every game ends, and compiled play is the same as plain."
    )
