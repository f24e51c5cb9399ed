"""Options and output that several commands share."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from oddhand.core import house_rules
from oddhand.core.errors import FileError, RuleError, quote
from oddhand.core.files import parse_json
from oddhand.core.options import plain_key
from oddhand.games import BUILT_IN, Setting, choose

_GAME_HELP = f"{', '.join(BUILT_IN)}, an installed game, or a game's .py file."

GameName = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP)]
OptionalGameName = Annotated[str | None, typer.Argument(metavar="GAME", help=_GAME_HELP)]
Players = Annotated[int | None, typer.Option(help="Seats at the table.", show_default="the game's usual")]
Seed = Annotated[int | None, typer.Option(help="Makes the run repeat.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RuleChanges = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="Change a rule; may be repeated. See `oddhand rules GAME`."
    ),
]
RulesFile = Annotated[Path | None, typer.Option("--rules", metavar="FILE", help="House rules saved as TOML.")]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", envvar="ODDHAND_LANGUAGE", help="en or ru.", show_default="your system's"),
]


def split_rule(change: str) -> tuple[str, str]:
    key, equals, value = change.partition("=")
    if not equals or not key.strip():
        raise RuleError(f"--rule takes KEY=VALUE, as in --rule deals=3, not {quote(change)}.")
    return str(plain_key(key)), value.strip()


def rule_value(text: str) -> Any:
    """JSON, or else plain text."""
    try:
        return parse_json(text)
    except FileError:
        return text


def rules_from(changes: Iterable[str] | None) -> dict[str, Any]:
    return {key: rule_value(value) for key, value in map(split_rule, changes or ())}


def setting_from(
    game: str | None, players: int | None, changes: Iterable[str] | None, rules_file: Path | None
) -> Setting:
    return choose(game, players, rules_from(changes), house_rules.read(rules_file) if rules_file else None)


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)
