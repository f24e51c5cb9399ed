"""Mixture's own fields of a view, and its events. docs/views.md says what each holds."""

from functools import lru_cache
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from oddhand.core.bits import listed
from oddhand.core.view import DealEvent, Event, MoveEvent, ResultEvent, SplitFields
from oddhand.games.mixture.rules import FIRST, NOT_YET, SECOND, Mixture
from oddhand.kit import SPECTATOR, Seat, count, has, lowest, names_of

Step = Literal["first", "second", "exchange", "betting"]
Status = Literal["in", "allin", "folded", "out"]
_STEPS: tuple[Step, ...] = ("first", "second", "exchange", "betting")


class LoneThreat(TypedDict):
    seat: Seat
    payment: int


class OwnFields(TypedDict):
    hand: list[str]
    hand_sum: int
    discarded: list[str]


class PublicFields(TypedDict):
    step: Step
    hand_sizes: list[int]
    status: list[Status]
    pot: int
    stake: int
    circuit: int
    paid: list[int]
    wagers: list[int]
    pass_counts: list[int | None]
    play_bets: list[int | None]
    passed: list[Seat]
    exchange_counts: list[int | None]
    lone_threat: LoneThreat | None
    stock: int


class Deal(DealEvent):
    antes: list[int]
    pot: int


class CardsEvent(Event):
    type: Literal["cards", "pass_cards", "exchange", "draw", "reshuffle"]
    count: int
    seat: NotRequired[Seat]
    seats: NotRequired[list[Seat]]
    cards: NotRequired[list[str]]


class Announcement(MoveEvent):
    type: Literal["pass", "redeal", "fold"]


class Payment(MoveEvent):
    type: Literal["basta", "play", "force", "bet", "show", "allin"]
    amount: int


class ShownHand(TypedDict):
    seat: Seat
    cards: list[str]
    sum: int


class Layer(TypedDict):
    amount: int
    eligible: list[Seat]
    winners: list[Seat]
    shares: list[int]


class DealResult(ResultEvent):
    dealer: Seat
    pot: int
    outcome: Literal["void", "lone", "folds", "showdown"]
    seat: NotRequired[Seat]
    bet: NotRequired[int]
    payment: NotRequired[int]
    taken: NotRequired[int]
    hands: NotRequired[list[ShownHand]]
    layers: NotRequired[list[Layer]]


AnyEvent = Deal | CardsEvent | Announcement | Payment | DealResult


def _own(state: Mixture, seat: Seat, look: bool) -> OwnFields:
    hand = 0 if seat == SPECTATOR else state.hands[seat].cards
    discarded = 0 if seat == SPECTATOR else state.passed_cards[seat] | state.exchanged_cards[seat]
    return {
        "hand": names_of(listed(hand)),
        "hand_sum": state.hand_value(hand),
        "discarded": names_of(listed(discarded)),
    }


def _public(state: Mixture) -> PublicFields:
    seats = range(state.players)
    hand_size = state.first_cards() if state.phase == FIRST or state.is_dealing else state.hand_size
    return {
        "step": _STEPS[state.phase],
        "hand_sizes": [hand_size * (state.unfolded >> other & 1) for other in seats],
        "status": list(_statuses(state.players, state.dealt_in, state.unfolded, state.with_chips)),
        "pot": state.pot,
        "stake": state.stake,
        "circuit": min(state.circuit, state.circuits),
        "paid": state.paid[:],
        "wagers": state.wagers[:],
        "pass_counts": _once_made(state.pass_counts),
        "play_bets": [state.play_bets[other] if state.playing >> other & 1 else None for other in seats],
        "passed": listed(state.passed),
        "exchange_counts": _once_made(state.exchange_counts),
        "lone_threat": _lone_threat(state),
        "stock": state.stock.size,
    }


@lru_cache(maxsize=1024)
def _statuses(players: int, dealt_in: int, unfolded: int, with_chips: int) -> tuple[Status, ...]:
    def status(seat: Seat) -> Status:
        if not has(dealt_in, seat):
            return "out"
        if not has(unfolded, seat):
            return "folded"
        return "in" if has(with_chips, seat) else "allin"

    return tuple(map(status, range(players)))


def _once_made(counts: list[int]) -> list[int | None]:
    return [None if number == NOT_YET else number for number in counts]


def _lone_threat(state: Mixture) -> LoneThreat | None:
    """What the dealer, now on turn, would owe a lone player by passing."""
    if state.phase != SECOND or state.to_move != state.dealer or count(state.playing) != 1:
        return None
    seat = lowest(state.playing)
    return {"seat": seat, "payment": state.lone_payment(seat)}


FIELDS = SplitFields(_public, _own)
