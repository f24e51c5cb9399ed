"""Angel's own fields of a view, and its events. docs/views.md says what each holds."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from oddhand.core.view import DealEvent, Event, MoveEvent, ResultEvent, SplitFields
from oddhand.games.angel.rules import SEATS, Angel
from oddhand.games.angel.scoring import TrickScore, itemise, pips_of, value_of
from oddhand.kit import SPECTATOR, Seat, name_of, names_of


class Play(TypedDict):
    seat: Seat
    card: str | None
    value: int


class OwnFields(TypedDict):
    hand: list[str]
    hand_values: list[int]


class PublicFields(TypedDict):
    step: Literal["discard", "play"]
    blind: bool
    hand_sizes: list[int]
    stock: int
    discards: list[str | None]
    trick: list[Play]
    trick_points: int
    taking: Seat | None
    tricks_done: int
    tricks_won: list[int]
    points: list[int]


class HandEvent(Event):
    type: Literal["hand"]
    cards: NotRequired[list[str]]


class CardEvent(MoveEvent):
    type: Literal["discard", "lead", "play", "draw"]
    card: NotRequired[str]
    place: NotRequired[int | None]
    judgment_day: NotRequired[bool]


class TakenTrick(TrickScore):
    number: int
    seat: Seat
    seats: list[Seat]


class TrickEvent(Event, TakenTrick):
    type: Literal["trick"]
    ends: Literal["trick"]


class RoundResult(ResultEvent):
    tricks: list[TakenTrick]
    points: list[int]


AnyEvent = DealEvent | HandEvent | CardEvent | TrickEvent | RoundResult


def _own(state: Angel, seat: Seat, look: bool) -> OwnFields:
    hand = [] if seat == SPECTATOR else sorted(state.hands[seat], key=value_of)
    return {"hand": names_of(hand), "hand_values": [pips_of(state, card) for card in hand]}


def _public(state: Angel) -> PublicFields:
    trick, played = state.trick, itemise(state, list(state.trick))
    return {
        "step": "discard" if state.is_in(state.discarding) else "play",
        "blind": state.is_blind(),
        "hand_sizes": [state.hand_size(other) for other in range(SEATS)],
        "stock": state.stock.size,
        "discards": [name_of(pile.top()) for pile in state.discards],
        "trick": [
            {"seat": player, "card": name, "value": value}
            for player, name, value in zip(trick.seats, played["cards"], played["values"], strict=False)
        ],
        "trick_points": played["points"],
        "taking": trick.seat(state.best_play) if trick else None,
        "tricks_done": state.tricks_done,
        "tricks_won": state.tricks_won[:],
        "points": state.points[:],
    }


FIELDS = SplitFields(_public, _own)
