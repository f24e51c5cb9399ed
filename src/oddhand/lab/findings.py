"""Figures put into plain words."""

import math
from dataclasses import dataclass
from typing import Any

from oddhand.lab.estimates import Measure
from oddhand.lab.measures import Measures
from oddhand.lab.report import Sentence, decimals_for, position_key

# These are always reported; the other topics only if they changed.
MAIN_TOPICS = ("fairness", "length", "skill")
OTHER_TOPICS = ("ties", "early_leader", "score")
SHARES = ("fairness", "skill", "ties", "early_leader")
# Below this, a difference is rounding.
_NOTHING = 1e-9


@dataclass(frozen=True)
class Finding:
    topic: str
    verdict: str  # up, down or noise; identical or too_few for the topic "all".
    sentence: Sentence

    @property
    def is_headline(self) -> bool:
        return self.topic in MAIN_TOPICS or self.verdict != "noise"

    def to_dict(self) -> dict[str, Any]:
        verdict = {"topic": self.topic, "verdict": self.verdict, "headline": self.is_headline}
        return {**verdict, **self.sentence.to_dict()}


def about_all(verdict: str) -> Finding:
    return Finding("all", verdict, Sentence(f"lab.finding.{verdict}", {}))


def change_in(topic: str, before: Measure, after: Measure, among: int) -> Finding | None:
    """None if there were too few games to measure it."""
    difference = after - before
    change, margin = difference.value, difference.margin(among)
    if not math.isfinite(change + margin):
        return None
    verdict = "noise" if abs(change) <= margin + _NOTHING else "up" if change > 0 else "down"
    scale = 100 if topic in SHARES else 1
    figures = {"before": before.value, "after": after.value, "change": change, "margin": margin}
    values = {name: _rounded(scale * figure, scale * margin) for name, figure in figures.items()}
    return Finding(topic, verdict, Sentence(f"lab.finding.{topic}.{verdict}", values))


def seat_edge(measures: Measures) -> Sentence:
    """Whether it matters where one sits from the first dealer."""
    gap = measures.position_gap()
    margin = gap.margin(among=measures.position_pairs())
    if gap.value + margin >= 1 or not margin:
        return Sentence("lab.finding.too_few", {})
    if gap.value <= margin:
        bound = 100 * (gap.value + margin)
        return Sentence("lab.edge.none", {"bound": _rounded(bound, bound / 10)})
    best, worst = measures.best_and_worst()
    most, least = (_rounded(100 * measures.position_wins[n].value, 100 * margin) for n in (best, worst))
    values = {"best": position_key(best), "worst": position_key(worst), "most": most, "least": least}
    return Sentence("lab.edge.found", values)


def _rounded(value: float, margin: float) -> float:
    """With as many decimals as the margin deserves, and never as minus zero."""
    return round(value, max(1, decimals_for(margin))) + 0.0
