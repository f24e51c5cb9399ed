"""Advice for the seat on turn, and the reasons for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from oddhand.bots import check_effort, check_turn
from oddhand.core.rng import key_of
from oddhand.core.view import View
from oddhand.words import catalogue, say

if TYPE_CHECKING:
    from oddhand.bots.search import Estimate, Search

# Even a poor move is shown with its chance, so it is sampled well enough to have one.
# There is a number for each kind of rollout.
_LEAST_SAMPLES = 200, 200, 1000
_WORLDS = 150
# Two moves are called equal if sampling cannot tell them apart, or within this share of the outcomes' spread.
_EQUAL_SHARE = 0.03
# With a chance this near to 0 or 1, points decide the order.
_DECIDED = 0.015
# What a first look is worth: in the chance of winning, and as a share of the favourite's odds that is as
# good.
_FIRST_MARGIN, _FIRST_EQUAL = 0.15, 0.6


@dataclass(frozen=True)
class Reason:
    """A key of the catalogue and its values. A value that is itself a key stands for that key's wording."""

    key: str
    values: dict[str, int | str]

    @property
    def text(self) -> str:
        words = catalogue("en")
        return say(
            self.key,
            **{name: say(str(value)) if value in words else value for name, value in self.values.items()},
        )

    def to_dict(self) -> dict[str, Any]:
        return {"key": self.key, "values": dict(self.values)}


def text_of(*reasons: Reason | None) -> str:
    return " ".join(reason.text for reason in reasons if reason)


@dataclass(frozen=True)
class Advice:
    move: str
    chance: float  # Of winning the whole game, if everyone plays well from here.
    margin: float  # Half the width of the 95% interval that sampling leaves.
    reason: Reason  # What the move does.
    comparison: Reason | None  # For the best, why it beats the next. For another, whether it is as good.
    is_equal: bool  # Whether it is among several that are about equally good, and the best.

    @property
    def text(self) -> str:
        return text_of(self.reason, self.comparison)

    def to_dict(self) -> dict[str, Any]:
        comparison = self.comparison and self.comparison.to_dict()
        first = {
            "move": self.move,
            "chance": self.chance,
            "margin": self.margin,
            "reason": self.reason.to_dict(),
        }
        return {**first, "text": self.text, "comparison": comparison, "is_equal": self.is_equal}


def hint(
    view: View, seed: int | None = None, *, effort: float = 1, seconds: float | None = None
) -> list[Advice]:
    """The moves, best first, judged from the view alone. Equivalent moves are listed once.

    The same view always gets the same answer, unless `seconds` cut the search short or the seed differs.
    With no `effort` the answer is the network's first look, which needs nothing compiled.
    """
    from oddhand.bots.search import BUDGETS, Search

    check_turn(view, "A hint")
    check_effort(effort)
    search, budget = Search.from_view(view, key_of(0 if seed is None else seed)), BUDGETS["hint"]
    if not effort:
        return _first_look(view, search)
    least = _LEAST_SAMPLES[search.rollout]
    estimates = search.race(search.prior, budget._replace(work=budget.work * effort), seconds, least)
    if seconds is None:
        estimates = search.levelled(estimates, budget.work * effort)
    best, worlds = estimates[0], likely_worlds(search)
    equals = [each for each in estimates if each.gap <= max(each.gap_margin, _EQUAL_SHARE * search.spread)]
    others = sorted((each for each in estimates if each not in equals), key=lambda each: each.gap)
    advice, chance = [], 1.0
    for estimate in (*equals, *others):
        # The order also weighs the policy and the points, which may outweigh a hair's breadth of chance.
        chance, is_equal = min(chance, estimate.chance), len(equals) > 1 and estimate in equals
        comparison: Reason | None
        if is_equal:
            comparison = Reason("coach.equal_to_next" if estimate is best else "coach.equal_to_best", {})
        else:
            comparison = _over_next(view, best, others[0]) if others and estimate is best else None
        text, reason = (
            view.spec.notation.write(view.known, estimate.move),
            explain(view, estimate.move, chance, worlds),
        )
        advice.append(Advice(text, chance, estimate.margin, reason, comparison, is_equal))
    return advice


def _first_look(view: View, search: "Search") -> list[Advice]:
    odds, chance = search.prior, search.rough_chance()
    equals = [move for move in odds if odds[move] >= _FIRST_EQUAL * max(odds.values())]
    return [
        Advice(
            view.spec.notation.write(view.known, move),
            chance,
            _FIRST_MARGIN if search.has_network else 1.0,
            explain(view, move, chance, list),
            Reason("coach.first_look", {}),
            len(equals) > 1 and move in equals,
        )
        for move in sorted(odds, key=lambda move: -odds[move])
    ]


def likely_worlds(search: "Search") -> Callable[[], list[Any]]:
    return cache(lambda: search.worlds(_WORLDS))


def explain(view: View, move: int, chance: float, worlds: Callable[[], list[Any]]) -> Reason:
    if coach := view.spec.part("coach"):
        return Reason(*coach.explain(view.known, move, worlds))
    return Reason("coach.played_out", {"percent": round(100 * chance)})


def contrast(view: View, move: int, other: int, points: float, other_name: str) -> Reason | None:
    """Why the move beats the other, if the game's coach can say. `other_name` is a key of the catalogue."""
    coach = view.spec.part("coach")
    sentence = coach and coach.contrast(view.known, move, other, points)
    return Reason(sentence[0], {**sentence[1], "other": other_name}) if sentence else None


def _over_next(view: View, best: "Estimate", other: "Estimate") -> Reason:
    if not _DECIDED < best.chance < 1 - _DECIDED:
        return Reason("coach.by_points.behind" if best.chance < 0.5 else "coach.by_points.ahead", {})
    plainly = Reason("coach.wins_more", {"gap": max(1, round(1000 * (best.chance - other.chance)))})
    return contrast(view, best.move, other.move, other.points_gap, "coach.other.next") or plainly
