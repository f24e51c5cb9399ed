"""`oddhand replay` and `oddhand review`, and opening the record that a command is given."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import oddhand
from oddhand.bots.reviewing import Review
from oddhand.cli import common
from oddhand.core import files, house_rules
from oddhand.core.errors import FileError, OddhandError, RecordError, quote, unknown
from oddhand.core.options import plain_key, with_plain_keys
from oddhand.core.spec import GameSpec
from oddhand.games import GAMES, load, settle
from oddhand.names import names_in
from oddhand.words import entry, say

RecordFile = Annotated[str, typer.Argument(metavar="FILE", help="A record, or - for standard input.")]
Seat = Annotated[
    int | None, typer.Option(help="Show it as this seat saw it, from 0.", show_default="as a spectator")
]

GameFile = Annotated[
    str | None, typer.Option("--game", metavar="FILE.py", help="The game's file, if it is not installed.")
]

_SUMMARY = ("players", "rules", "move_count", "scores", "winners", "is_over", "to_move")


def replay(
    file: RecordFile,
    as_json: common.AsJson = False,
    seat: Seat = None,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    language: common.Language = None,
    game_file: GameFile = None,
) -> None:
    """Check a record and show its game, move by move."""
    record, game = open_record(file, rule, rules, None if game_file is None else load(game_file))
    view = game.view(seat)
    if as_json:
        common.print_json({"game": game.name, **{key: getattr(game, key) for key in _SUMMARY}})
        return
    from oddhand.terminal import reports
    from oddhand.terminal.lineup import translated
    from oddhand.terminal.screen import Screen, in_language

    with in_language(language):
        Screen().show_all(reports.replay(view, translated(names_in(record, game.players))))


def review(
    file: RecordFile,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    seed: common.Seed = 0,
    as_json: common.AsJson = False,
    language: common.Language = None,
    game_file: GameFile = None,
) -> None:
    """Review a record: winning chances, the costliest decisions, and luck against choices."""
    record, game = open_record(file, rule, rules, None if game_file is None else load(game_file))
    if as_json:
        common.print_json(_review_with_progress(game, seed).to_dict())
        return
    from oddhand.terminal.screen import in_language

    with in_language(language):
        show_review(record, game, seed)


def show_review(record: Mapping[str, Any], game: oddhand.Game, seed: int | None) -> None:
    from oddhand.terminal import reports
    from oddhand.terminal.lineup import Lineup, translated
    from oddhand.terminal.screen import Screen

    lineup = None
    with suppress(OddhandError):
        lineup = Lineup.saved_in(record, game.players)
    found, names = _review_with_progress(game, seed or 0), translated(names_in(record, game.players))
    Screen().show_all(reports.review(found, names, lineup.only_person if lineup else None))


def _review_with_progress(game: oddhand.Game, seed: int | None) -> Review:
    """Progress goes to standard error: a bar on a terminal, and a line for each tenth in a log."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True, markup=False, highlight=False)
    if not oddhand.bots.ready(game.name):
        console.print(say("coach.review.compiling", game=entry(f"{game.name}.title", game.name)))
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(say("coach.review.running"))

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and done and 10 * done // total > 10 * (done - 1) // total:
                console.print(say("coach.review.progress", done=done, total=total))

        return oddhand.review(game.record(), seed, progress)


def open_record(
    file: str,
    changes: list[str] | None = None,
    rules_file: Path | None = None,
    spec: GameSpec | None = None,
    how: str = "--game FILE.py",
) -> tuple[dict[str, Any], oddhand.Game]:
    """The record, with any changed rules laid over its own, and the game that it holds.

    `spec` is the game that the user has named, and `how` is the way to name one. A record never names a file.
    """
    changed, saved = common.rules_from(changes), house_rules.read(rules_file) if rules_file else None

    def parse(data: bytes) -> tuple[dict[str, Any], oddhand.Game]:
        record = files.parse_json(data)
        _check_game(record, spec, how)
        if (changed or saved) and isinstance(record, dict):
            record = _with_rules(record, changed, saved)
        return record, oddhand.replay(record)

    if file != "-":
        return files.read_file(file, files.MOST_JSON_BYTES, parse)
    try:
        return parse(sys.stdin.buffer.read(files.MOST_JSON_BYTES + 1) if sys.stdin else b"")
    except (OddhandError, OSError) as error:
        raise FileError(f"Cannot use standard input. {error}") from None


def _check_game(record: object, spec: GameSpec | None, how: str) -> None:
    fields = record.items() if isinstance(record, dict) else ()
    name = next((plain_key(value) for key, value in fields if plain_key(key) == "game"), None)
    if not isinstance(name, str):
        return
    if spec and name != spec.name:
        raise RecordError(f"It holds a game of {name if name in GAMES else quote(name)}, not {spec.name}.")
    if name not in GAMES and name not in GAMES.broken:
        raise RecordError(f"{unknown('game', name, GAMES)} For a game that is declared in a file, add {how}.")


def _with_rules(
    record: dict[str, Any], changed: dict[str, Any], saved: house_rules.HouseRules | None
) -> dict[str, Any]:
    fields = {str(plain_key(key)): value for key, value in record.items()}
    own = fields.get("rules") or {}
    if not isinstance(own, dict):
        return record
    rules = {**with_plain_keys(own), **(saved.rules if saved else {}), **changed}
    setting = settle(fields.get("game"), fields.get("players"), rules, saved)
    return {**fields, "rules": setting.options.to_dict()}
