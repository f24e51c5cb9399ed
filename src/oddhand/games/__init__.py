"""The registry of games."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from oddhand.core.errors import RuleError, quote, unknown
from oddhand.core.house_rules import HouseRules
from oddhand.core.options import Options, plain_key, with_plain_keys
from oddhand.core.spec import GameSpec

_FOLDERS = ("basketball", "mixture", "angel")

GAMES: dict[str, GameSpec] = {name: import_module(f"{__name__}.{name}").SPEC for name in _FOLDERS}


@dataclass(frozen=True)
class Setting:
    """A game, a table size and rules that are known to go together."""

    spec: GameSpec
    players: int
    options: Options


def find(name: object) -> GameSpec:
    key = plain_key(name)
    if not isinstance(key, str) or key not in GAMES:
        raise RuleError(unknown("game", name, GAMES), kind="unknown_game", name=name)
    return GAMES[key]


def settle(
    game: object,
    players: object = None,
    rules: Mapping[str, Any] | None = None,
    saved: HouseRules | None = None,
) -> Setting:
    """Check a choice of game, players and rules. What is given overrides the saved house rules."""
    if saved is not None:
        if game is None and saved.game is None:
            raise RuleError(
                'The house rules name no game. Add a line such as: game = "angel"', kind="no_game"
            )
        if game is not None and saved.game is not None and find(game) is not find(saved.game):
            raise RuleError(f"The house rules are for {find(saved.game).name}, not {quote(game)}.")
        game = saved.game if game is None else game
        players = saved.players if players is None else players
        rules = {**saved.rules, **with_plain_keys(rules or {})}
    spec = find(game)
    return Setting(spec, spec.read_players(players), spec.options.read(rules))
