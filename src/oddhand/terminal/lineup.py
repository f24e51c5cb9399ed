"""Who sits where in a terminal game: people and bots, and their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from oddhand import bots
from oddhand.bots.guarded import GuardedBot
from oddhand.core.errors import RecordError, RuleError
from oddhand.core.game import Game
from oddhand.core.options import whole_number
from oddhand.core.rng import derive, key_of
from oddhand.core.spec import GameSpec
from oddhand.core.view import View
from oddhand.games import Setting
from oddhand.names import given_names, safe_name
from oddhand.words import say, speaking

HUMAN = "human"
STAND_IN = "casual"
RECORD_KEY = "terminal"
OWN_BOT_SECONDS = 10

_guarded = cache(GuardedBot)


@dataclass(frozen=True)
class Lineup:
    levels: list[str]  # By seat, HUMAN or a bot as the command line names it.
    names: list[str]
    seed: int | None = None
    guided: bool = False

    @classmethod
    def saved_in(cls, record: Mapping[str, Any], players: int) -> "Lineup | None":
        """None for a record that was not saved from the terminal."""
        saved = record.get(RECORD_KEY)
        if not isinstance(saved, dict):
            return None
        seats, allowed = saved.get("seats"), [HUMAN, *bots.LEVELS]
        levels = [str(level).strip().lower() for level in seats] if isinstance(seats, list) else []
        if len(levels) != players or not set(levels) <= set(allowed):
            raise RecordError(
                f"The record's {RECORD_KEY}.seats must list {players} of: {', '.join(allowed)}."
            )
        names = _fill_names(levels, given_names(record, players))
        return cls(levels, names, whole_number(saved.get("seed")), saved.get("guided") is True)

    def record_keys(self, is_over: bool) -> dict[str, Any]:
        # A record never makes oddhand load anything, so someone's own bot has to be named again.
        seats = [level if level in (HUMAN, *bots.LEVELS) else STAND_IN for level in self.levels]
        saved = {"seats": seats, "seed": self.seed, "guided": self.guided, "over": is_over}
        return {"names": self.names, RECORD_KEY: saved}

    @property
    def people(self) -> list[int]:
        return [seat for seat, level in enumerate(self.levels) if level == HUMAN]

    @property
    def only_person(self) -> int | None:
        """The seat that is called "You"."""
        return self.people[0] if len(self.people) == 1 else None

    def check_fit(self, game: Game) -> None:
        """Refuse a trained file that cannot play this game."""
        for level in set(self.levels) - {HUMAN, *bots.LEVELS}:
            bots.network_behind(level, Setting(game.spec, game.players, game.options))

    def bot_move(self, view: View, level: str, effort: float = 1) -> str:
        """A new bot makes each move, so that a seeded game repeats after an undo or a resume too."""
        seed = self.seed
        # The guided deals were chosen with the bare seed on every move.
        if seed is not None and not self.guided:
            seed = derive(key_of(seed), view.move_count)
        if level not in bots.LEVELS:
            return _guarded(level).choose(view, seed, OWN_BOT_SECONDS)
        return str(bots.bot(level, seed, effort=effort).choose(view))


@dataclass(frozen=True)
class LineupFlags:
    """Who is to play, as far as the command line says."""

    humans: int | None
    levels: Sequence[str]
    names: Sequence[str]
    seed: int | None

    @property
    def people(self) -> int:
        return max(1, len(self.names)) if self.humans is None else self.humans

    def seats_needed(self, spec: GameSpec) -> int:
        """The size of table that comes nearest to the flags."""
        seats = (
            self.people + len(self.levels) if len(self.levels) > 1 else max(self.people, spec.default_players)
        )
        return min(max(seats, spec.min_players), spec.max_players)

    def lineup(self, players: int) -> Lineup:
        """People take the first seats."""
        if not 0 <= self.people <= players:
            raise RuleError(f"A table of {players} seats takes 0 to {players} people, not {self.people}.")
        levels, free = [_checked(level) for level in self.levels or [STAND_IN]], players - self.people
        if len(levels) not in (1, free):
            raise RuleError(
                f"--bots names {len(levels)} levels for {free} bot seats. Give one, or one for each."
            )
        if len(self.names) > players:
            raise RuleError(f"--names has {len(self.names)} names for {players} seats.")
        levels = [HUMAN] * self.people + levels * (free if len(levels) == 1 else 1)
        return Lineup(levels, _fill_names(levels, [safe_name(name) for name in self.names]), self.seed)

    def resumed_lineup(self, record: Mapping[str, Any], players: int) -> Lineup:
        """The record's own lineup, with what the flags change."""
        saved, flags = Lineup.saved_in(record, players), self
        if saved is None or self.humans is not None or self.levels or self.names:
            if saved:
                earlier = [level for level in saved.levels if level != HUMAN]
                humans = len(saved.people) if self.humans is None else self.humans
                levels = self.levels or (earlier if humans == len(saved.people) else earlier[:1])
                flags = replace(self, humans=humans, levels=levels)
            asked = flags.lineup(players)
            known = [*map(safe_name, self.names), *given_names(record, players)[len(self.names) :]]
            saved = replace(saved or asked, levels=asked.levels, names=_fill_names(asked.levels, known))
        return saved if self.seed is None else replace(saved, seed=self.seed)


def _checked(name: str) -> str:
    source = bots.resolve(name)
    return source if isinstance(source, str) else _guarded(name).name


def translated(names: Sequence[str]) -> list[str]:
    """With the default names, such as "Bot 1", in the reader's language."""
    defaults = [re.fullmatch(r"(Player|Bot) (\d+)", name) for name in names]
    return [
        say(f"terminal.{found[1].lower()}", number=found[2]) if found else name
        for name, found in zip(names, defaults, strict=True)
    ]


@speaking("en")
def _fill_names(levels: Sequence[str], given: Sequence[str]) -> list[str]:
    """The given names by seat, and "Player 1" or "Bot 1" for the rest. A save is the same in any language."""
    names = []
    for seat, level in enumerate(levels):
        number = sum((other == HUMAN) == (level == HUMAN) for other in levels[: seat + 1])
        default = say("terminal.player" if level == HUMAN else "terminal.bot", number=number)
        names.append(given[seat] if seat < len(given) and given[seat] else default)
    return names
