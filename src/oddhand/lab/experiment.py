"""An experiment's settings: checked before any work starts, and read from and written to TOML."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from oddhand.core import house_rules
from oddhand.core.errors import quote, unknown
from oddhand.core.files import MOST_TOML_BYTES, parse_toml, read_file, write_text
from oddhand.core.options import whole_number, with_plain_keys
from oddhand.games import Setting
from oddhand.lab.entrants import DESIGN_METRICS, ExperimentError, Metric, UsersCode, read_metrics
from oddhand.lab.measures import SKILL_TOPICS, TOPICS
from oddhand.lab.report import changed_rules, check_destination
from oddhand.lab.single_games import COLUMNS

# Past this, a sum of scores could overflow 64 bits.
MOST_GAMES = 10**12
MOST_WORKERS = 1024
USUAL_STEPS = 2_000_000
FINEST_PRECISION, COARSEST_PRECISION = 0.00001, 0.2

_KEYS = ("games", "precision", "seed", "bots", "skill", "metrics", "retrain")
_RANGE = re.compile(r"([+-]?\d{1,9})\s*\.\.\s*([+-]?\d{1,9})(?:\s*:\s*(\d{1,9}))?")

Progress = Callable[[int, int], object]


@dataclass(frozen=True)
class Effort:
    """How much to play, and where. With a precision, `games` is the most to play."""

    games: int | None
    precision: float | None
    seed: int | None
    workers: int | None
    ray: str | None
    progress: Progress | None
    retrain: int | None  # Steps of training for each variant.


@dataclass(frozen=True)
class ExperimentFile:
    house: house_rules.HouseRules | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    vary: dict[str, Any] = field(default_factory=dict)

    def choose(self, key: str, given: object, default: object = None) -> object:
        """What is given overrides the file."""
        return self.settings.get(key, default) if given is None else given

    def effort(
        self,
        games: object,
        precision: object,
        seed: object,
        workers: object,
        ray: str | None,
        progress: Progress | None,
        usual_games: int,
        retrain: object = None,
    ) -> Effort:
        if games is None and precision is None:
            precision = self.settings.get("precision")
            games = self.settings.get("games", usual_games if precision is None else None)
        if ray is not None and workers is not None:
            raise ExperimentError("On Ray the cluster decides the number of workers. Leave workers out.")
        steps = self.choose("retrain", retrain)
        return Effort(
            read_count("games", games, MOST_GAMES),
            _read_precision(precision),
            _read_seed(self.choose("seed", seed)),
            read_count("workers", workers, MOST_WORKERS),
            ray,
            progress,
            read_count(
                "steps", USUAL_STEPS if steps is True else None if steps is False else steps, MOST_GAMES
            ),
        )


def read_experiment(path: Path | str | None) -> ExperimentFile:
    return ExperimentFile() if path is None else read_file(path, MOST_TOML_BYTES, parse_experiment)


def parse_experiment(data: bytes) -> ExperimentFile:
    fields = with_plain_keys(parse_toml(data))
    for key in fields.keys() & _KEYS:
        raise ExperimentError(f"The key {key} goes under [experiment].")
    settings, vary = (_table(fields, name) for name in ("experiment", "compare"))
    for key in settings:
        if key not in _KEYS:
            raise ExperimentError(unknown("key in [experiment]", key, _KEYS))
    return ExperimentFile(house_rules.from_table(fields), settings, vary)


def save_experiment(
    path: Path | str,
    setting: Setting,
    effort: Effort,
    code: Mapping[str, Sequence[UsersCode]],
    vary: Mapping[str, Sequence[Any]] | None = None,
) -> None:
    check_destination(path, (".toml",))
    settings: dict[str, Any] = {"games": effort.games, "precision": effort.precision, "seed": effort.seed}
    settings["retrain"] = effort.retrain
    for key, listed in code.items():
        if any(each.given is not None for each in listed):
            raise ExperimentError("To save an experiment, name its bots and metrics as package.module:name.")
        names = [getattr(each, "path", "") or each.name for each in listed]
        settings[key] = names[0] if key == "bots" and len(set(names)) == 1 else names or None
    tables = {"experiment": {key: value for key, value in settings.items() if value is not None}}
    if vary:
        tables["compare"] = {
            key: ["none" if v is None else v for v in values] for key, values in vary.items()
        }
    rules = changed_rules(setting)
    write_text(
        path, house_rules.write(setting.spec.name, setting.players, rules) + "\n" + tomli_w.dumps(tables)
    )


def read_values(key: object, given: object) -> Sequence[Any]:
    """The values to try for a key: a list, a range, or text such as `1..9`, `10..50:5` or `[A,K],[K]`."""
    if not isinstance(given, str):
        return given if isinstance(given, list | tuple | range) else [given]
    if ".." in given:
        found = _RANGE.fullmatch(given.strip())
        low, high, step = (int(part) for part in found.groups("1")) if found else (0, 0, 0)
        if not step or low > high:
            raise ExperimentError(
                f"A range for {quote(key)} is written LOW..HIGH or LOW..HIGH:STEP, in whole numbers with the "
                f"lower first; not {quote(given)}."
            )
        return range(low, high + 1, step)
    values, start, depth = [], 0, 0
    for place, character in enumerate(given):
        depth += (character == "[") - (character == "]")
        if character == "," and depth == 0:
            values.append(given[start:place].strip())
            start = place + 1
    return [*values, given[start:].strip()]


def metrics_for(given: object, settings: Sequence[Setting]) -> tuple[Metric, ...]:
    events = [f"{start}{name}" for each in settings for name in each.spec.tallies for start in ("", "event_")]
    return read_metrics(
        given, taken={*COLUMNS, *TOPICS, *SKILL_TOPICS, *DESIGN_METRICS, "cards", "card_sway", *events}
    )


def _table(fields: dict[str, Any], name: str) -> dict[str, Any]:
    table = fields.get(name, {})
    if not isinstance(table, dict):
        raise ExperimentError(f"[{name}] must be a table, not {quote(table)}.")
    return with_plain_keys(table)


def read_count(name: str, given: object, most: int) -> int | None:
    if given is None:
        return None
    count = whole_number(given)
    if count is None or not 1 <= count <= most:
        raise ExperimentError(
            f"The number of {name} must be a whole number from 1 to {most}, not {quote(given)}."
        )
    return count


def _read_seed(given: object) -> int | None:
    seed = whole_number(given)
    if seed is None and given is not None:
        raise ExperimentError(f"A seed is a whole number, not {quote(given)}.")
    return seed


def _read_precision(given: object) -> float | None:
    if given is None:
        return None
    try:
        text = str(given).strip()
        precision = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        precision = 0
    if not FINEST_PRECISION <= precision <= COARSEST_PRECISION:
        raise ExperimentError(
            f"Precision is a margin on win rates, from {FINEST_PRECISION:.3%} to {COARSEST_PRECISION:.0%}, "
            f'written as "0.5%" or 0.005; not {quote(given)}.'
        )
    return precision
