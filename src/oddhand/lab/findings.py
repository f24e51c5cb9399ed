"""Figures put into plain words, and ranked by how much they matter."""

import math
from dataclasses import dataclass
from typing import Any

from oddhand.lab.measures import MOST_HELD, CardEffect, Measures, Topic
from oddhand.lab.report import Sentence, decimals_for, position_key
from oddhand.words import say

# The table's "Try it" shows these even when they hardly change.
MAIN_TOPICS = ("fairness", "length", "skill_gap")
# These have sentences of their own. The others share general ones.
_WORDED = (*MAIN_TOPICS, "skill", "ties", "early_leader", "score")
# These never lead a report: they repeat length and skill_gap, or only say how points are counted.
_DETAILS = ("minutes", "skill", "skill_per_minute", "score")

# A change matters if it is at least this large, both outright and as a share of the larger figure.
_THRESHOLDS = {
    "fairness": (0.01, 0),
    "length": (0, 0.05),
    "skill_gap": (0.05, 0.05),
}
_THRESHOLDS_BY_KIND = {"share": (0.03, 0), "points": (0.03, 0), "count": (0.05, 0.15), "mean": (0, 0.1)}
# A difference below this is a rounding error.
_NOTHING = 1e-9


@dataclass(frozen=True)
class Finding:
    topic: str
    verdict: str  # up, down or noise; identical or too_few for the topic "all".
    sentence: Sentence
    size: float = 0  # In units of the smallest change that matters.

    @property
    def matters(self) -> bool:
        return self.size >= 1

    def to_dict(self) -> dict[str, Any]:
        headline = self.matters or self.topic in (*MAIN_TOPICS, "all")
        flags = {"headline": headline, "matters": self.matters}
        return {"topic": self.topic, "verdict": self.verdict, **flags, **self.sentence.to_dict()}


def about_all(verdict: str) -> Finding:
    return Finding("all", verdict, Sentence(f"lab.finding.{verdict}", {}))


def threshold(name: str, topic: Topic, level: float) -> float:
    """The smallest change that matters, in a figure of about this level."""
    outright, relative = _THRESHOLDS.get(name, _THRESHOLDS_BY_KIND[topic.kind])
    return max(outright, relative * abs(level), _NOTHING)


def change_in(name: str, before: Topic, after: Topic, among: int) -> Finding | None:
    """None if there were too few games to measure it."""
    old, new, difference = before.measure.value, after.measure.value, after.measure - before.measure
    change, margin = difference.value, difference.margin(among)
    if not math.isfinite(change + margin):
        return None
    verdict = "noise" if abs(change) <= margin + _NOTHING else "up" if change > 0 else "down"
    size = 0.0
    if verdict != "noise" and name not in _DETAILS:
        size = abs(change) / threshold(name, after, max(abs(old), abs(new)))
    values: dict[str, Any] = _rounded_change(
        *(n * (100 if after.in_percent else 1) for n in (old, new, margin))
    )
    if name in _WORDED:
        is_slight = name in MAIN_TOPICS and 0 < size < 1
        key = f"lab.finding.{name}.{'slight' if is_slight else verdict}"
    else:
        key = f"lab.finding.{after.kind}"
        values["name"] = after.label_key or after.label
    return Finding(name, verdict, Sentence(key, values), size)


def seat_edge(measures: Measures) -> Sentence:
    """Whether it matters where one sits from the first dealer."""
    gap = measures.position_gap()
    margin = gap.margin(among=measures.position_pairs())
    if gap.value + margin >= 1:
        return Sentence("lab.finding.too_few", {})
    if gap.value <= margin:
        bound = 100 * (gap.value + margin)
        return Sentence("lab.edge.none", {"bound": _rounded(bound, decimals_for(bound / 10))})
    best, worst = measures.best_and_worst()
    most, least = (_rounded(100 * measures.position_wins[n].value, 1) for n in (best, worst))
    values = {"best": position_key(best), "worst": position_key(worst), "most": most, "least": least}
    return Sentence("lab.edge.found", values)


def top_card(card: CardEffect) -> str:
    seen = {count: rate.measure.value for count, rate in enumerate(card.wins) if rate.measure.trials}
    counts = ", ".join(f"{count}{'+' * (count == MOST_HELD)}" for count in seen)
    rates = ", ".join(f"{rate:.0%}" for rate in seen.values())
    return say("lab.answer.top_card", card=card.name, counts=counts, rates=rates)


def _rounded_change(before: float, after: float, margin: float) -> dict[str, float]:
    """To three digits, or fewer if the margin is wide. The margin is rounded up, so it is never 0."""
    largest = max(abs(before), abs(after), margin)
    decimals = max(0, min(decimals_for(margin), 2 - math.floor(math.log10(max(largest, 0.1)))))
    figures = {"before": before, "after": after, "change": after - before}
    figures["margin"] = math.ceil(margin * 10**decimals) / 10**decimals
    return {name: _rounded(figure, decimals) for name, figure in figures.items()}


def _rounded(value: float, decimals: int) -> float:
    return round(value, decimals) + 0.0 if decimals else round(value)  # Adding 0 removes a minus zero.
