"""The review of a record: winning chances, the costliest decisions, and luck against choices."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from oddhand.bots.hints import Reason, contrast, explain, likely_worlds, text_of
from oddhand.core.game import Game, shuffler_for
from oddhand.core.notation import read_move
from oddhand.core.record import replay_record, replay_steps
from oddhand.core.rng import derive, key_of
from oddhand.core.view import View
from oddhand.games import find

_MOST_MISTAKES_EACH = 5
_MOVES_A_PART = 40
# By the kind of rollout: the critic needs few samples.
_CHART_SAMPLES, _CHECK_SAMPLES = (6, 40, 200), (20, 32, 125)
# A check doubles its samples up to this many times, while a mistake is within this many standard errors.
_DOUBLINGS, _DOUBT = 4, 1.0
_MIXED_EFFORT = 4
# A game has hundreds of decisions, so a 95% test would flag several good ones.
_STANDARD_ERRORS = 3.5
# The least cost worth a mention: outright, and as a share of the spread of outcomes.
_LEAST_COST, _LEAST_SHARE = 0.005, 0.1


@dataclass(frozen=True)
class Mistake:
    index: int  # Of the move in the record, from 0.
    seat: int
    move: str
    better: str
    cost: float  # In the chance of winning the whole game.
    margin: float
    reason: Reason  # What the better move does.
    comparison: Reason | None = None  # Why it beats the move played, if the coach can say.

    @property
    def text(self) -> str:
        return text_of(self.reason, self.comparison)

    def to_dict(self) -> dict[str, Any]:
        comparison = self.comparison and self.comparison.to_dict()
        return {**vars(self), "reason": self.reason.to_dict(), "comparison": comparison, "text": self.text}


@dataclass(frozen=True)
class Account:
    """What took a seat from an even share to its last chance.

    The parts add up to that, and each is within ±1.
    """

    luck: float
    choices: float  # What its own decisions cost: never above 0.
    gifts: float  # Its share of what the others' decisions cost them.


@dataclass(frozen=True)
class Review:
    chances: list[list[float]]  # By seat, after 0, 1, 2... moves.
    mistakes: list[Mistake]  # The costliest first.
    seats: list[Account]

    def to_dict(self) -> dict[str, Any]:
        return {
            "chances": [[round(chance, 4) for chance in chances] for chances in self.chances],
            "mistakes": [mistake.to_dict() for mistake in self.mistakes],
            "seats": [asdict(account) for account in self.seats],
        }


@dataclass(frozen=True)
class Verdict:
    better: int
    cost: float
    margin: float
    reason: Reason | None = None  # Only if the move was a mistake.
    comparison: Reason | None = None


def review(
    record: Mapping[str, Any],
    seed: int | None = 0,
    progress: Callable[[int, int], object] | None = None,
    *,
    so_far: Callable[[Review], object] | None = None,
) -> Review:
    """Review a game, finished or not.

    `progress(done, total)` is called as its moves are judged, and `so_far` now and then with their review.
    """
    # Replaying it first refuses a damaged record before any time is spent.
    whole, key = replay_record(record, find, shuffler_for(0)), key_of(seed)
    spec, moves = whole.spec, whole.moves
    chances: list[list[float]] = []
    mistakes: list[Mistake] = []
    costs: list[tuple[int, float]] = []
    for index, game in enumerate(replay_steps(record, find)):
        if progress:
            progress(index, len(moves))
        # One key throughout, so that the chart does not jitter where nothing has changed.
        chances.append(chances_at(game, key))
        if index == len(moves):
            break
        if so_far and index and index % max(_MOVES_A_PART, len(moves) // 100) == 0:
            so_far(Review(chances[:], _costliest(mistakes), _accounts(chances, costs)))
        seat = game.state.to_move
        view = game.view(seat)
        listed = sorted(mistake.cost for mistake in mistakes if mistake.seat == seat)
        least = listed[-_MOST_MISTAKES_EACH] if len(listed) >= _MOST_MISTAKES_EACH else _LEAST_COST
        verdict = judge(view, read_move(spec.notation, view.known, moves[index]), derive(key, index), least)
        costs.append((seat, verdict.cost if verdict else 0.0))
        if verdict and verdict.reason:
            better = spec.notation.write(view.known, verdict.better)
            mistakes.append(
                Mistake(
                    index,
                    seat,
                    moves[index],
                    better,
                    verdict.cost,
                    verdict.margin,
                    verdict.reason,
                    verdict.comparison,
                )
            )
    return Review(chances, _costliest(mistakes), _accounts(chances, costs))


def chances_at(game: Game, key: int) -> list[float]:
    """Each seat's chance of winning, to one who sees every hand but not the cards to come."""
    from oddhand.bots.network import CHANCE
    from oddhand.bots.rollouts import USUAL_MOVE
    from oddhand.bots.search import Search

    if game.is_over:
        return [(seat in game.winners) / len(game.winners) for seat in range(game.players)]
    search = Search.from_above(game, key)
    outcomes = search.sample([USUAL_MOVE], _CHART_SAMPLES[search.rollout], rounds=1)
    return [float(chance) for chance in outcomes[..., CHANCE].mean(axis=(0, 1))]


def judge(view: View, move: int, key: int, least_cost: float = _LEAST_COST) -> Verdict | None:
    """How the move compares with the best, from what its player knew. None if it was the best."""
    import numpy as np

    from oddhand.bots.network import CHANCE, POINTS
    from oddhand.bots.search import BUDGETS, SHORT, Z_95, Search

    search, budget = Search.from_view(view, key), BUDGETS["review"]
    played = search.same_as(move)
    odds = {played: min(search.prior.values())} | search.prior
    if len(odds) == 1:
        return None
    # Where rivals bluff, more rests on the guesses at their cards, and those vary slowly.
    effort = _MIXED_EFFORT if search.is_mixed else 1
    work = budget.work * (effort if search.rollout == SHORT else 8)
    better = search.race(odds, budget._replace(work=work))[0].move
    if better == played:
        return None
    # The winner of a race is flattered by its luck in it, so the cost is measured on fresh samples.
    outcomes = np.empty((0, 2, 2))
    for _ in range(1 + _DOUBLINGS):
        fresh = search.sample(
            [better, played], len(outcomes) or effort * _CHECK_SAMPLES[search.rollout], budget.rounds
        )
        outcomes = np.concatenate([outcomes, fresh[:, :, search.seat]])
        with_better, with_played = outcomes[..., CHANCE].T
        cost, error = float((with_better - with_played).mean()), search.error(with_better - with_played)
        least = max(least_cost, _LEAST_SHARE * float(with_better.std()))
        if cost + _DOUBT * error <= least:
            break
    if cost <= max(_STANDARD_ERRORS * error, least):
        return Verdict(better, cost, Z_95 * error)
    points = float((outcomes[:, 0, POINTS] - outcomes[:, 1, POINTS]).mean()) * abs(search.scale.unit)
    reason = explain(view, better, float(with_better.mean()), likely_worlds(search))
    comparison = contrast(view, better, played, points, "coach.other.played")
    return Verdict(better, cost, Z_95 * error, reason, comparison)


def _costliest(mistakes: list[Mistake]) -> list[Mistake]:
    kept: list[Mistake] = []
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.cost):
        if sum(other.seat == mistake.seat for other in kept) < _MOST_MISTAKES_EACH:
            kept.append(mistake)
    return kept


def _accounts(chances: list[list[float]], costs: list[tuple[int, float]]) -> list[Account]:
    seats = range(len(chances[0]))
    # Costs compound, as each is taken from what the earlier ones left. A total below nothing is sampling
    # noise.
    lost = [max(0.0, 1 - math.prod(1 - cost for mover, cost in costs if mover == seat)) for seat in seats]
    # Who profits from whose losses: the others, in proportion to their chances, or evenly if they have none.
    claims = [[0.0 if seat == mover else 1e-9 for seat in seats] for mover in seats]
    for (mover, cost), after in zip(costs, chances[1:], strict=True):
        for seat in seats:
            claims[mover][seat] += max(cost, 0.0) * after[seat] * (seat != mover)
    gifts = [sum(lost[mover] * claims[mover][seat] / sum(claims[mover]) for mover in seats) for seat in seats]
    changes = [chance - 1 / len(seats) for chance in chances[-1]]
    # No part of a chance can be more than all of it, so in a game full of slips they all shrink together.
    excesses = [
        abs(net) / (1 - math.copysign(1, net) * change)
        for net, change in zip(map(float.__sub__, lost, gifts), changes, strict=True)
    ]
    scale = 1 / max(1, *gifts, *excesses)
    return [
        Account(change + scale * (loss - gift), 0.0 - scale * loss, scale * gift)
        for change, loss, gift in zip(changes, lost, gifts, strict=True)
    ]
