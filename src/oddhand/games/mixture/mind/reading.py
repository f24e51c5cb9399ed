"""Reading a view's history: every seat's habits, and the decisions made so far in this deal."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import Rng
from oddhand.core.state import SHUFFLE
from oddhand.core.view import View
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.features import FEATURES
from oddhand.games.mixture.mind.ledger import note_move, note_new_deal, note_shown
from oddhand.games.mixture.mind.menu import OPTIONS, option_of, stage_of
from oddhand.games.mixture.mind.network import Floats, Ints, Network, Room
from oddhand.games.mixture.mind.policy import survey, weigh
from oddhand.games.mixture.rules import Mixture

NO_MOVE = -1
NO_SEAT = -1
# The lines of a script are one of these and two numbers.
_CHIPS, _DEAL, _MOVE, _SHOWN = range(4)
# About thirty deals of four. The bound keeps a move's cost the same in a match of any length.
_EVENTS_REMEMBERED = 1000
# Two announcements, an exchange and ten circuits for each seat, and a row to mark the end.
_TRAIL_LENGTH = 13 * MOST_SEATS + 1
_WITH_AMOUNT = {"basta": rules.BASTA, "play": rules.PLAY, "bet": rules.BET}
_WITH_CARDS = {"pass_cards": rules.PASS_CARDS, "exchange": rules.EXCHANGE}
_BARE = {
    "pass": rules.PASS,
    "redeal": rules.REDEAL,
    "force": rules.FORCE,
    "fold": rules.FOLD,
    "show": rules.SHOW,
    "allin": rules.ALLIN,
}


class Trail(NamedTuple):
    """The decisions of this deal as their makers saw them, apart from the cards. NO_SEAT ends the list."""

    seats: Ints
    stages: Ints
    options: Ints
    inputs: Floats
    menus: Ints


def new_trail() -> Trail:
    seats, stages, options = np.full((3, _TRAIL_LENGTH), NO_SEAT, np.int64)
    inputs = np.empty((_TRAIL_LENGTH, FEATURES), np.float32)
    return Trail(seats, stages, options, inputs, np.empty((_TRAIL_LENGTH, OPTIONS), np.int64))


def script_of(view: View) -> Ints:
    """The public events, from the start of some deal to now, for `read_script`."""
    start = 0
    if view.move_count > _EVENTS_REMEMBERED // 2:
        start = max(0, view.to_dict(compact=True)["history_from"] - _EVENTS_REMEMBERED)
    events = view.events_from(start)
    if start == 0:
        scores = [view.rules["stack"]] * view.players
    else:
        first = next(place for place, event in enumerate(events) if event["type"] == "result")
        scores, events = events[first]["scores"], events[first + 1 :]
    return np.array(list(_lines(events, scores)), np.int64)


def _lines(events: list[dict[str, Any]], scores: list[int]) -> Iterator[tuple[int, int, int]]:
    kind = ""
    for event in events:
        kind, previous = event["type"], kind
        if kind in _WITH_AMOUNT:
            yield _MOVE, _WITH_AMOUNT[kind] + event["amount"], 0
        elif kind in _WITH_CARDS:
            yield _MOVE, _WITH_CARDS[kind] + (1 << event["count"]) - 1, 0
        elif kind in _BARE:
            yield _MOVE, _BARE[kind], 0
        elif kind == "result":
            scores = event["scores"]
            # A showdown that no betting led to says nothing of anyone's habits.
            hands = event.get("hands", ()) if previous in ("bet", "fold", "show", "allin") else ()
            yield from ((_SHOWN, hand["seat"], hand["sum"]) for hand in hands)
        elif kind == "deal":
            yield from ((_CHIPS, seat, chips) for seat, chips in enumerate(scores))
            yield _DEAL, event["dealer"], event["deal"] - 1


def read_script(
    states: Any, script: Ints, ledger: Floats, trail: Trail, policy: Network, room: Room, rngs: Any
) -> None:
    """Fill the ledger and the trail, and leave the policy's odds for `states[0]` in the room.

    The script is acted out in `states[1]` with any cards at all, and the chips are put right for each deal.
    """
    stand_in, last_deal = states[1], 0
    for line in range(len(script)):
        if script[line, 0] == _DEAL:
            last_deal = line
    decisions = stand_in.voids_in_a_row = 0
    for line in range(len(script)):
        kind, first, second = script[line, 0], script[line, 1], script[line, 2]
        if kind == _SHOWN:
            note_shown(ledger, first, second)
        elif kind == _CHIPS:
            stand_in.pot += stand_in.scores[first] - second
            stand_in.scores[first] = second
            stand_in.with_chips = stand_in.with_chips & ~(1 << first) | (second > 0) << first
        else:
            if kind == _DEAL:
                note_new_deal(ledger)
                stand_in.dealer, stand_in.deals_done = first, second
                stand_in.begin_deal()
            else:
                if line > last_deal:
                    _add_to_trail(stand_in, ledger, first, room, trail, decisions)
                    decisions += 1
                note_move(stand_in, ledger, first)
            advance(stand_in, NO_MOVE if kind == _DEAL else first, 0, rngs[0])
    survey(states[0], ledger, room)
    weigh(policy, stage_of(states[0]), room)


def _add_to_trail(state: Mixture, ledger: Floats, move: int, room: Room, trail: Trail, row: int) -> None:
    survey(state, ledger, room)
    trail.seats[row], trail.stages[row] = state.to_move, stage_of(state)
    trail.options[row] = option_of(state, room.menu, move)
    for place in range(FEATURES):
        trail.inputs[row, place] = room.inputs[place]
    for option in range(OPTIONS):
        trail.menus[row, option] = room.menu[option]


def advance(state: Mixture, move: int, key: int, rng: Rng) -> bool:
    """Make the move and the shuffles that follow it in the same deal. Returns whether that deal goes on."""
    deal = state.deals_begun
    if move != NO_MOVE:
        state.apply(move)
    while state.to_move == SHUFFLE and state.deals_begun == deal:
        state.shuffle_by_key(key, rng)
        state.shuffled()
    return state.to_move >= 0
