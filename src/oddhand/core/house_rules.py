"""House rules saved as TOML: `game`, an optional `players`, and a `[rules]` table."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from oddhand.core.errors import RuleError, quote, unknown
from oddhand.core.files import MOST_TOML_BYTES, parse_toml, read_file
from oddhand.core.options import with_plain_keys

# An experiment's file holds house rules too, with its own settings in these tables.
_KEYS = ("game", "players", "rules")
_EXPERIMENT_TABLES = ("experiment", "compare")


@dataclass(frozen=True)
class HouseRules:
    """As the file gives them: `oddhand.games.settle` checks them against their game."""

    game: object
    players: object
    rules: dict[str, Any]


def from_table(table: Mapping[str, Any]) -> HouseRules:
    fields = with_plain_keys(table)
    for key in fields:
        if key not in (*_KEYS, *_EXPERIMENT_TABLES):
            raise RuleError(
                unknown("key", key, _KEYS) + " Rule keys go under [rules].", kind="unknown_key", name=key
            )
    rules = fields.get("rules", {})
    if not isinstance(rules, dict):
        raise RuleError(f"[rules] must be a table of rule keys, not {quote(rules)}.")
    return HouseRules(fields.get("game"), fields.get("players"), with_plain_keys(rules))


def parse(data: bytes | str) -> HouseRules:
    return from_table(parse_toml(data))


def read(path: Path | str) -> HouseRules:
    return read_file(path, MOST_TOML_BYTES, parse)


def write(game: str, players: int, rules: Mapping[str, Any]) -> str:
    """The text of a file. TOML has no null, so "none" stands for it."""
    storable = {key: "none" if value is None else value for key, value in rules.items()}
    return tomli_w.dumps({"game": game, "players": players, "rules": storable})
