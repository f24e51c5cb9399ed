"""`oddhand replay`: check a record, and tell its game."""

from typing import Annotated

import typer

import oddhand
from oddhand.cli.common import AsJson, RuleChanges, RulesFile, print_json
from oddhand.cli.records import RecordFile, open_record

Seat = Annotated[
    int | None, typer.Option(help="Tell it as this seat saw it, from 0.", show_default="as a spectator")
]


def replay(
    file: RecordFile,
    as_json: AsJson = False,
    seat: Seat = None,
    rule: RuleChanges = None,
    rules: RulesFile = None,
) -> None:
    """Check a record and show its game, move by move."""
    record, game = open_record(file, rule, rules)
    view = game.view(seat)
    if as_json:
        print_json(_summary(game))
        return
    from oddhand.names import names_in
    from oddhand.terminal.screen import Screen
    from oddhand.terminal.story import story_of

    Screen().show_all(story_of(view, names_in(record, game.players)))


def _summary(game: oddhand.Game) -> dict[str, object]:
    return {
        "game": game.name,
        "players": game.players,
        "rules": game.rules,
        "move_count": game.move_count,
        "scores": game.scores,
        "winners": game.winners,
        "is_over": game.is_over,
        "to_move": game.to_move,
    }
