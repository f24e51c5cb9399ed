"""The game and company that a session starts with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import resources
from typing import Any

import oddhand
from oddhand.core.errors import RuleError, unknown
from oddhand.core.files import parse_json
from oddhand.core.game import Game
from oddhand.core.options import plain_key
from oddhand.core.shuffling import shuffler_for
from oddhand.core.spec import GameSpec
from oddhand.games import Setting
from oddhand.names import given_names, safe_name
from oddhand.terminal.company import HUMAN, STAND_IN, Company, fill_names, seat_levels
from oddhand.terminal.saves import saved_company


@dataclass(frozen=True)
class Wishes:
    """Who is to play, as far as the command line says."""

    humans: int | None
    levels: Sequence[str]
    names: Sequence[str]
    seed: int | None

    @property
    def people(self) -> int:
        return max(1, len(self.names)) if self.humans is None else self.humans

    def seats_needed(self, spec: GameSpec) -> int:
        """The size of table that comes nearest to them."""
        seats = (
            self.people + len(self.levels) if len(self.levels) > 1 else max(self.people, spec.default_players)
        )
        return min(max(seats, spec.min_players), spec.max_players)

    def company(self, players: int) -> Company:
        levels = seat_levels(players, self.people, self.levels or [STAND_IN])
        if len(self.names) > players:
            raise RuleError(f"--names has {len(self.names)} names for {players} seats.")
        return Company(levels, fill_names(levels, [safe_name(name) for name in self.names]), self.seed)


def preset_rules(spec: GameSpec, name: str | None) -> Mapping[str, Any]:
    if name is None:
        return {}
    if plain_key(name) not in spec.presets:
        raise RuleError(unknown("preset", name, spec.presets))
    return spec.presets[str(plain_key(name))]


def fresh(setting: Setting, wishes: Wishes) -> tuple[Game, Company]:
    game = oddhand.new(setting.spec.name, setting.players, wishes.seed, setting.options.to_dict())
    return game, wishes.company(game.players)


def guided(spec: GameSpec, names: Sequence[str]) -> tuple[Game, Company]:
    """The same first deal that the page teaches with."""
    file = resources.files("oddhand") / "web" / "games" / f"{spec.name}.guide.json"
    if not file.is_file():
        raise RuleError(f"{spec.name} has no guided deal. `oddhand rules {spec.name}` explains it.")
    guide = parse_json(file.read_bytes())
    game = oddhand.new(spec.name, **guide)
    return game, replace(Wishes(1, [], names, guide["seed"]).company(game.players), guided=True)


def resumed(record: Mapping[str, Any], game: Game, wishes: Wishes) -> Company:
    """The saved company, with what the wishes change. The game's later shuffles follow its seed."""
    saved = saved_company(record, game.players)
    if saved is None or wishes.humans is not None or wishes.levels or wishes.names:
        if saved:
            bots = [level for level in saved.levels if level != HUMAN]
            humans = len(saved.people) if wishes.humans is None else wishes.humans
            levels = wishes.levels or (bots if humans == len(saved.people) else bots[:1])
            wishes = replace(wishes, humans=humans, levels=levels)
        asked = wishes.company(game.players)
        known = [*map(safe_name, wishes.names), *given_names(record, game.players)[len(wishes.names) :]]
        saved = replace(saved or asked, levels=asked.levels, names=fill_names(asked.levels, known))
    company = saved if wishes.seed is None else replace(saved, seed=wishes.seed)
    game.shuffler = shuffler_for(company.seed)
    return company
