"""The review of a record: winning chances, the costliest decisions, and luck against choices."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from oddhand.bots.reasons import Reason, reason_for
from oddhand.core.game import shuffler_for
from oddhand.core.notation import read_move
from oddhand.core.record import replay_record, replay_steps
from oddhand.core.rng import derive, key_of
from oddhand.games import find

_MOST_MISTAKES_EACH = 5


@dataclass(frozen=True)
class Mistake:
    index: int  # Of the move in the record, from 0.
    seat: int
    move: str
    better: str
    cost: float  # In the chance of winning the whole game.
    margin: float
    reason: Reason  # For the better move.

    @property
    def text(self) -> str:
        return self.reason.text

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "reason": self.reason.to_dict(), "text": self.text}


@dataclass(frozen=True)
class Account:
    """What took a seat from an even share to its last chance. The three parts add up to that change."""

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


def review(
    record: Mapping[str, Any], seed: int | None = 0, progress: Callable[[int, int], object] | None = None
) -> Review:
    """Review a game, finished or not. `progress(done, total)` is called as its moves are judged."""
    from oddhand.bots.judging import chances_at, judge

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
        seat = game.state.to_move
        view = game.view(seat)
        verdict = judge(view, read_move(spec.notation, view.known, moves[index]), derive(key, index))
        costs.append((seat, verdict.cost if verdict else 0.0))
        if verdict and verdict.is_mistake:
            better = spec.notation.write(view.known, verdict.better)
            reason = reason_for(view, verdict.better, verdict.chance)
            mistakes.append(Mistake(index, seat, moves[index], better, verdict.cost, verdict.margin, reason))
    return Review(chances, _costliest(mistakes), _accounts(chances, costs))


def _costliest(mistakes: list[Mistake]) -> list[Mistake]:
    kept: list[Mistake] = []
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.cost):
        if sum(other.seat == mistake.seat for other in kept) < _MOST_MISTAKES_EACH:
            kept.append(mistake)
    return kept


def _accounts(chances: list[list[float]], costs: list[tuple[int, float]]) -> list[Account]:
    seats = range(len(chances[0]))
    lost = [0.0 for _ in seats]
    # Who profits from whose losses: the others, in proportion to their chances, or evenly if they have none.
    claims = [[0.0 if seat == mover else 1e-9 for seat in seats] for mover in seats]
    for (mover, cost), after in zip(costs, chances[1:], strict=True):
        lost[mover] += cost
        for seat in seats:
            claims[mover][seat] += max(cost, 0.0) * after[seat] * (seat != mover)
    # A total below nothing is sampling noise.
    lost = [max(0.0, loss) for loss in lost]
    gifts = [sum(lost[mover] * claims[mover][seat] / sum(claims[mover]) for mover in seats) for seat in seats]
    return [
        Account(chances[-1][seat] - 1 / len(seats) + lost[seat] - gifts[seat], 0.0 - lost[seat], gifts[seat])
        for seat in seats
    ]
