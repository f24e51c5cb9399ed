"""Running totals of the games played, and the measures that come from them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddhand.games import Setting
from oddhand.kernels import simulate as kernel
from oddhand.lab.entrants import Fault
from oddhand.lab.estimates import Measure


def blank_sums() -> NDArray[np.int64]:
    return np.zeros((kernel.GROUPS, kernel.COLUMNS), np.int64)


@dataclass(frozen=True, eq=False)
class Totals:
    sums: NDArray[np.int64] = field(default_factory=blank_sums)
    histograms: dict[str, Counter[int]] = field(default_factory=dict)
    fault: Fault | None = None

    @property
    def games(self) -> int:
        return self.total(kernel.GAMES)

    def total(self, column: int) -> int:
        return int(self.sums[:, column].sum())

    def __add__(self, later: "Totals") -> "Totals":
        """Nothing counts after a fault, so the first one is reported whoever played what."""
        if self.fault:
            return self
        histograms = dict(self.histograms)
        for name, counts in later.histograms.items():
            histograms[name] = Counter(histograms.get(name))
            histograms[name].update(counts)
        return Totals(self.sums + later.sums, histograms, later.fault)

    def to_dict(self) -> dict[str, Any]:
        """A run that met a fault is saved as not begun, since the bot may be mended before it resumes."""
        kept = Totals() if self.fault else self
        return {"sums": kept.sums.ravel().tolist(), "histograms": kept.histograms}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        histograms = {
            name: Counter({int(value): int(count) for value, count in counts.items()})
            for name, counts in saved["histograms"].items()
        }
        sums = np.array(saved["sums"], np.int64).reshape(kernel.GROUPS, kernel.COLUMNS)
        return cls(sums, histograms)


def histograms_of(outcomes: NDArray[np.int64]) -> dict[str, Counter[int]]:
    return {
        "moves": _counted(outcomes[kernel.OUTCOME_MOVES]),
        "deals": _counted(outcomes[kernel.OUTCOME_DEALS]),
        "scores": _counted(outcomes[kernel.OUTCOME_SCORES :].ravel()),
    }


def _counted(values: NDArray[np.int64]) -> Counter[int]:
    least = int(values.min(initial=0))
    counts = np.bincount(values - least if least else values)
    found = np.flatnonzero(counts)
    return Counter(dict(zip((found + least).tolist(), counts[found].tolist(), strict=True)))


class Measures:
    def __init__(self, setting: Setting, totals: Totals) -> None:
        self.setting, self.totals = setting, totals
        self.par = 1 / setting.players
        seats = range(setting.players)
        self.wins = [self._per([kernel.WINS + seat], unit=kernel.WHOLE_WIN) for seat in seats]
        self.position_wins = [self._per([kernel.POSITION_WINS + n], unit=kernel.WHOLE_WIN) for n in seats]
        self.scores = [self._per([kernel.SCORES + seat]) for seat in seats]
        self.mean_score = self._per([kernel.SCORES + seat for seat in seats], unit=setting.players)
        self.moves = self._per([kernel.MOVES])
        self.deals = self._per([kernel.DEALS])
        self.ties = self._per([kernel.TIES])
        self.early_leader_wins = self._per([kernel.EARLY_WINS], kernel.EARLY_LEADS, kernel.WHOLE_WIN)

    def events(self, per: int) -> dict[str, Measure]:
        """The game's own events, for each of the column `per`."""
        names = self.setting.spec.tallies
        return {name: self._per([kernel.TALLIES + place], per) for place, name in enumerate(names)}

    def best_and_worst(self) -> tuple[int, int]:
        """Positions from the first dealer."""
        rates = [measure.value for measure in self.position_wins]
        return rates.index(max(rates)), rates.index(min(rates))

    def position_gap(self) -> Measure:
        best, worst = self.best_and_worst()
        return self.position_wins[best] - self.position_wins[worst]

    def position_pairs(self) -> int:
        """The gap is the widest of this many, so its interval must allow for them all."""
        return self.setting.players * (self.setting.players - 1) // 2

    def _per(self, columns: Iterable[int], per: int = kernel.GAMES, unit: int = 1) -> Measure:
        sums = self.totals.sums
        amounts, trials = sums[:, list(columns)].sum(axis=1) / unit, sums[:, per]
        return Measure.ratio(amounts, trials)
