"""A seat's accuracy over a game, its kinds of mistake, and positions that have one clearly best move.

Accuracy is 1 - (what the decisions cost) / (what random moves would have cost in the same positions). Both
are in the chance of winning, judged from the seat's view, so neither the cards nor the result come into it.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from oddhand.bots.hints import Reason, explain, likely_worlds
from oddhand.core.notation import read_move
from oddhand.core.record import replay_steps
from oddhand.core.rng import Rng, derive
from oddhand.core.view import View
from oddhand.games import find

# Of a longer game, this many of a seat's moves are judged, evenly spread.
MOST_DECISIONS = 200
MOST_PUZZLES_A_GAME = 3
_Z_95 = 1.96
_RACE_WORK, _RANDOM_MOVES = 3000, 3
# By the kind of rollout: the critic needs few samples.
_SAMPLES, _PUZZLE_SAMPLES = (150, 150, 400), (600, 600, 2000)
# A gap is clear beyond so many standard errors, and this much of the chance of winning.
_CLEAR_ERRORS, _CLEAR_COST = 3.5, 0.01
# It is luck that brings a decision on which a whole game hangs, and one would drown all the rest. So a
# decision counts half where its best and worst options are this far apart, and less beyond that.
_HALF_WEIGHT_GAP = 0.1
_MOST_PUZZLE_OPTIONS = 60


class Tally(NamedTuple):
    """Weighted sums over decisions. A stake is what a random move would have cost."""

    decisions: int = 0
    cost: float = 0
    stake: float = 0
    cost_squared: float = 0
    stake_squared: float = 0
    product: float = 0

    @staticmethod
    def of(tallies: Iterable[Iterable[Any]]) -> "Tally":
        return Tally(*map(sum, zip(*tallies, strict=True)))

    @property
    def accuracy(self) -> float | None:
        """None if nothing was at stake. Sampling can put it above 1, and bad play below 0."""
        return 1 - self.cost / self.stake if self.stake > _CLEAR_COST else None

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval, with the decisions as a sample of how this player plays."""
        ratio = self.cost / self.stake
        scatter = self.cost_squared - 2 * ratio * self.product + ratio**2 * self.stake_squared
        # A few faultless decisions prove little, so allow for one more that is as bad as a random move.
        return _Z_95 * math.sqrt(max(scatter, 0) + self.stake_squared / self.decisions) / self.stake


class Decision(NamedTuple):
    cost: float
    stake: float
    weight: float
    better: int
    is_mistake: bool


class Moment(NamedTuple):
    interest: float
    number: int  # Of the moves made before it.
    view: View


@dataclass
class Grade:
    tally: Tally = field(default_factory=Tally)
    # Each clear mistake's kind, as a key of the catalogue and its values, and its cost.
    mistakes: list[dict[str, Any]] = field(default_factory=list)
    # Those most worth practising come first.
    moments: list[Moment] = field(default_factory=list)


def grade(
    record: Mapping[str, Any],
    seat: int,
    skipped: Collection[int] = (),
    *,
    by_stake: bool = False,
    progress: Callable[[], object] = lambda: None,
) -> Grade:
    """Judges one seat's moves, apart from those whose numbers are `skipped`.

    The moments are those of its costliest mistakes or, `by_stake`, those with most at stake.
    """
    moves, result = record["moves"], Grade()
    turns = [
        number
        for number, game in enumerate(replay_steps(record, find))
        if game.to_move == seat and number < len(moves) and number not in skipped
    ]
    judged = set(turns[:: max(1, math.ceil(len(turns) / MOST_DECISIONS))])
    for number, game in enumerate(replay_steps(record, find)):
        if number not in judged:
            continue
        progress()
        view = game.view(seat)
        move = read_move(game.spec.notation, view.known, moves[number])
        if not (decision := weigh(view, move, derive(0, number))):
            continue
        cost, stake = decision.cost * decision.weight, decision.stake * decision.weight
        result.tally = Tally.of([result.tally, (1, cost, stake, cost**2, stake**2, cost * stake)])
        if decision.is_mistake:
            result.mistakes.append({**kind_of(view, move, decision.better).to_dict(), "cost": decision.cost})
        if decision.is_mistake or by_stake:
            result.moments.append(Moment(stake if by_stake else cost, number, view))
    result.moments.sort(key=lambda moment: -moment.interest)
    return result


def weigh(view: View, move: int, key: int) -> Decision | None:
    """What the move cost, and what a random one would have. None if there was no real choice."""
    from oddhand.bots.network import CHANCE
    from oddhand.bots.search import BUDGETS, Search

    search, budget = Search.from_view(view, key), BUDGETS["hint"]._replace(work=_RACE_WORK)
    played = search.same_as(move)
    odds = {played: min(search.prior.values())} | search.prior
    if len(odds) == 1:
        return None
    estimates = search.race(odds, budget)
    better, widest = estimates[0].move, max(each.gap for each in estimates if each.move in search.prior)
    legal, start = view.known.legal_moves(), Rng(key).fraction()
    count = min(len(legal), _RANDOM_MOVES)
    blind = [search.same_as(legal[int((start + step) * len(legal) / count)]) for step in range(count)]
    # The winner of a race is flattered by its luck in it, so the costs are measured on fresh samples.
    tried = list(dict.fromkeys([better, played, *blind]))
    chances = search.sample(tried, _SAMPLES[search.rollout], budget.rounds)[:, :, search.seat, CHANCE]
    losses = {each: chances[:, 0] - chances[:, place] for place, each in enumerate(tried)}
    cost, stake = float(losses[played].mean()), sum(float(losses[each].mean()) for each in blind) / count
    is_mistake = cost > max(_CLEAR_ERRORS * search.error(losses[played]), _CLEAR_COST / 2)
    return Decision(cost, stake, 1 / (1 + widest / _HALF_WEIGHT_GAP), better, is_mistake)


def kind_of(view: View, move: int, better: int) -> Reason:
    """The game's own name for the mistake, or else one made from the two moves' verbs."""
    if name := getattr(view.spec.part("coach"), "kind_of_mistake", None):
        return Reason(name(view.known, move, better), {})
    verb, other = (view.spec.notation.write(view.known, each).split()[0] for each in (move, better))
    if verb != other:
        return Reason("coach.mistake.verb", {"verb": verb, "better": other})
    if move in range(*view.known.amounts()):
        return Reason("coach.mistake.more" if move > better else "coach.mistake.less", {"verb": verb})
    return Reason("coach.mistake.choice", {"verb": verb})


def puzzle(view: View, key: int) -> list[dict[str, Any]] | None:
    """The seat's options, best first, if one is clearly best from what it knows.

    Each has its `moves`, which are no different from each other, its `cost`, its `reason` and `is_right`.
    Only some amounts are tried. Where the best move is one, those that are not clearly worse are right too.
    """
    from oddhand.bots.network import CHANCE
    from oddhand.bots.search import BUDGETS, Search

    search, budget = Search.from_view(view, key), BUDGETS["hint"]._replace(work=_RACE_WORK)
    known, amounts = view.known, range(*view.known.amounts())
    alike: dict[int, list[int]] = {}
    for move in (*search.prior, *known.moves().listed(amounts=False), *amounts[:1], *amounts[-1:]):
        alike.setdefault(search.same_as(move), []).append(move)
    if not 1 < len(alike) <= _MOST_PUZZLE_OPTIONS:
        return None
    best = search.race(search.prior, budget)[0].move
    options = [best, *(move for move in alike if move != best)]
    chances = search.sample(options, _PUZZLE_SAMPLES[search.rollout], budget.rounds)[..., search.seat, CHANCE]
    losses = {move: chances[:, 0] - chances[:, place] for place, move in enumerate(options)}
    costs = {move: float(loss.mean()) for move, loss in losses.items()}
    right = [
        move
        for move in options
        if costs[move] <= max(_CLEAR_ERRORS * search.error(losses[move]), _CLEAR_COST)
    ]
    is_one_move = right == [best] or all(move in amounts and costs[move] > -_CLEAR_COST for move in right)
    if not is_one_move or right == options:
        return None
    worlds, chance = likely_worlds(search), float(chances[:, 0].mean())
    return [
        {
            "moves": [view.spec.notation.write(known, each) for each in dict.fromkeys(alike[move])],
            "cost": round(max(costs[move], 0), 4),
            "is_right": move in right,
            "reason": explain(view, move, chance - costs[move], worlds).to_dict(),
        }
        for move in sorted(options, key=lambda move: (move != best, costs[move]))
    ]


def option_for(options: list[dict[str, Any]], move: str) -> dict[str, Any]:
    """A puzzle's option that stands for a legal move. For an amount that was not tried, it is the nearest."""
    verb, *rest = move.split()
    tried = [(text.split(), option) for option in options for text in option["moves"]]
    for words, option in tried:
        if sorted(words) == sorted(move.split()):
            return option
    amounts = [(int(words[1]), option) for words, option in tried if words[0] == verb and words[1:]]
    return min(amounts, key=lambda pair: (abs(pair[0] - int(rest[0])), pair[1]["cost"]))[1]
