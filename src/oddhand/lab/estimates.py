"""Estimates with intervals, from sums kept for independent groups of games."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

CONFIDENCE = 0.95
_NUDGE = 1e-6


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. Each is None where the games played cannot tell."""

    value: float | None
    low: float | None = None
    high: float | None = None

    @property
    def margin(self) -> float:
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2


@dataclass(frozen=True, eq=False)
class Measure:
    """A figure, with the influence of each group of games on it.

    Runs on the same deals have the same groups, so in a difference the luck that they share cancels.
    """

    value: float  # NaN if there was nothing to measure.
    influence: NDArray[np.float64]
    groups: int
    trials: float
    rare_step: float = 0  # How far one rare game could move the figure. See `with_rare_games`.

    @classmethod
    def ratio(cls, amounts: NDArray[Any], trials: NDArray[Any]) -> "Measure":
        """The amount for each trial, from the sums of both by group."""
        count = math.fsum(trials)
        if not count:
            return cls(math.nan, np.zeros(len(trials)), 0, 0)
        value = math.fsum(amounts) / count
        return cls(value, (amounts - value * trials) / count, int(np.count_nonzero(trials)), count)

    @classmethod
    def of(cls, function: Callable[..., float], *parts: "Measure") -> "Measure":
        """A smooth function of other measures, by the delta method. NaN where it is undefined."""
        values, influence = [part.value for part in parts], np.zeros(len(parts[0].influence))
        try:
            value = function(*values)
            for place, part in enumerate(parts):
                step = _NUDGE * (abs(part.value) or 1)
                nudged = function(*values[:place], part.value + step, *values[place + 1 :])
                influence += part.influence * (nudged - value) / step
        except (ZeroDivisionError, ValueError):
            value = math.nan
        return cls(value, influence, min(p.groups for p in parts), min(p.trials for p in parts))

    def __sub__(self, other: "Measure") -> "Measure":
        groups, trials = min(self.groups, other.groups), min(self.trials, other.trials)
        step = max(self.with_rare_games().rare_step, other.with_rare_games().rare_step)
        return Measure(self.value - other.value, self.influence - other.influence, groups, trials, step)

    def shifted(self, amount: float) -> "Measure":
        return replace(self, value=self.value + amount)

    def with_rare_games(self) -> "Measure":
        """Widen the interval for games so rare that few or none have been seen.

        Without this, two variants that have not yet differed would have a margin of zero. A rare game is
        taken to differ by one standard deviation, and by at least 1: a whole win, move or event.
        """
        if self.groups < 2:
            return self
        return replace(self, rare_step=max(1, math.sqrt(self._variance() * self.trials)) / self.trials)

    def margin(self, among: int = 1) -> float:
        """Half the interval's width. Intervals `among` several are widened so that all hold together."""
        if self.groups < 2:
            return math.inf
        # With no spread at all, this is the score interval's bound for an event never seen.
        quantile = self._quantile(among)
        return quantile * math.sqrt(self._variance() + (quantile * self.rare_step) ** 2)

    def as_mean(self, among: int = 1) -> Estimate:
        margin = self.margin(among)
        return self._between(self.value - margin, self.value + margin)

    def as_share(self, among: int = 1) -> Estimate:
        """Wilson's interval, which holds near 0 and 1, at the sample size that the variance implies."""
        if self.groups < 2:
            return self._between(math.nan, math.nan)
        share, variance = self.value, self._variance()
        size = share * (1 - share) / variance if 0 < share < 1 and variance > 1e-24 else self.trials
        weight = self._quantile(among) ** 2 / size
        centre = (share + weight / 2) / (1 + weight)
        margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
        return self._between(max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin)))

    def as_count(self, among: int = 1) -> Estimate:
        """The score interval for a rate of events, which leaves room for one that was never seen."""
        if self.groups < 2:
            return self._between(math.nan, math.nan)
        variance = self._variance()
        spread = variance / self.value if variance > 1e-24 else 1 / self.trials
        weight = self._quantile(among) ** 2 * spread
        if variance <= 1e-24:
            return self._between(max(0.0, self.value - weight), self.value + weight)
        margin = math.sqrt(weight * self.value + weight**2 / 4)
        return self._between(max(0.0, self.value + weight / 2 - margin), self.value + weight / 2 + margin)

    def _between(self, low: float, high: float) -> Estimate:
        return Estimate(*(end if math.isfinite(end) else None for end in (self.value, low, high)))

    def _variance(self) -> float:
        return math.fsum(self.influence**2) * self.groups / (self.groups - 1)

    def _quantile(self, among: int) -> float:
        return float(stdtrit(self.groups - 1, 1 - (1 - CONFIDENCE) / 2 / among))
