"""More inputs for a game with a pot: how near the end is, and who would lead after each way the pot could go.

In the last deal a single point decides whether a fold wins or loses the game. From the scores alone, a
network learns that far too slowly.
"""

import math
from typing import Any

from oddhand.core.encoding import pot_size, put_number, seat_at
from oddhand.core.parts import Feature
from oddhand.core.spec import GameSpec
from oddhand.core.state import CardGame

LEADS = "standings.leads"


def has_pot(spec: GameSpec) -> bool:
    return hasattr(spec.encoding, pot_size.__name__)


def standing_features(players: int) -> list[Feature]:
    return [Feature("standings.deals_left", (3,)), Feature(LEADS, (players, 6))]


def put_standings(state: CardGame, seat: int, row: Any, at: int) -> int:
    left = max(1, state.deals - state.deals_done)
    at = put_number(row, at, int(left == 1))
    at = put_number(row, at, int(left == 2))
    at = put_number(row, at, 1 / left)
    for distance in range(state.players):
        other = seat_at(state, seat, distance)
        at = _put_lead(row, at, _lead(state, other, other), left)
        at = _put_lead(row, at, _lead(state, seat, other), left)
        at = _put_lead(row, at, _lead(state, other, seat), left)
    return at


def _lead(state: CardGame, seat: int, taker: int) -> int:
    """The seat's score less the best of the others', once the taker has the pot."""
    lead, pot = 1 << 62, pot_size(state)
    for other in range(state.players):
        if other != seat:
            gap = state.scores[seat] - state.scores[other] + pot * (int(seat == taker) - int(other == taker))
            lead = min(lead, -gap if state.lowest_wins else gap)
    return lead


def _put_lead(row: Any, at: int, lead: int, deals_left: int) -> int:
    sign = int(lead > 0) - int(lead < 0)
    at = put_number(row, at, sign * math.log(1 + abs(lead) / deals_left) / 4)
    return put_number(row, at, sign * int(deals_left == 1))
