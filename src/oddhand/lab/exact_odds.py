"""`odds`: chances that a game can count exactly."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oddhand.games import Setting, choose
from oddhand.lab.entrants import ExperimentError
from oddhand.lab.experiment import read_experiment
from oddhand.lab.report import (
    Cell,
    Chance,
    Chart,
    Report,
    Table,
    changed_rules,
    game_wording,
    setting_fields,
    title,
)
from oddhand.words import say


def odds(
    game: str | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    file: Path | str | None = None,
) -> Report:
    """Exact chances, counted over every draw of the cards."""
    setting = choose(game, players, rules, read_experiment(file).house)
    part = setting.spec.part("odds")
    if part is None:
        raise ExperimentError(f"{setting.spec.name} has no exact odds. Estimate them with simulate.")
    return Odds(setting, part.ways(setting.start()))


class Odds(Report):
    def __init__(self, setting: Setting, ways: dict[str, Counter[Any]]) -> None:
        self._setting = setting
        self._ways = {
            name: Counter(dict(sorted(counts.items()))) if _is_numeric(counts) else counts
            for name, counts in ways.items()
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            **setting_fields(self._setting),
            "odds": {
                name: {
                    "total": counts.total(),
                    "mean": _mean(counts) if _is_numeric(counts) else None,
                    "outcomes": [
                        {"outcome": outcome, "ways": ways, "chance": ways / counts.total()}
                        for outcome, ways in counts.items()
                    ],
                }
                for name, counts in self._ways.items()
            },
        }

    def _title(self) -> str:
        return title("odds", self._setting, changed_rules(self._setting))

    def _answer(self) -> list[str]:
        return [
            say("lab.summary.mean", name=self._wording(name), mean=f"{_mean(counts):.6g}")
            for name, counts in self._ways.items()
            if _is_numeric(counts)
        ]

    def _notes(self) -> list[str]:
        return [say("lab.summary.odds")]

    def _tables(self) -> list[Table]:
        return [self._table(name, counts) for name, counts in self._ways.items()]

    def _table(self, name: str, counts: Counter[Any]) -> Table:
        is_numeric = _is_numeric(counts)
        total = left = counts.total()
        rows: list[list[Cell]] = []
        for outcome, ways in counts.items():
            label = outcome if is_numeric else self._wording(f"{name}.{outcome}", outcome)
            rows.append([label, ways, Chance(ways / total), *[Chance(left / total)] * is_numeric])
            left -= ways
        columns = [
            say(f"lab.column.{key}") for key in ("outcome", "ways", "chance", *["at_least"] * is_numeric)
        ]
        return Table(self._wording(name), columns, rows, (Chart(2),))

    def _wording(self, key: str, fallback: str | None = None) -> str:
        return game_wording(self._setting, f"odds.{key}", fallback or key)


def _is_numeric(counts: Counter[Any]) -> bool:
    return all(isinstance(outcome, int) for outcome in counts)


def _mean(counts: Counter[int]) -> float:
    return sum(outcome * ways for outcome, ways in counts.items()) / counts.total()
