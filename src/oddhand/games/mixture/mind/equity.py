"""Each seat's chance of winning the match, as a deal begins. A chip is not worth the same to everyone."""

from typing import Any

from oddhand.core import bits
from oddhand.core.state import OVER
from oddhand.games.mixture.mind.features import safe_lead
from oddhand.games.mixture.mind.network import Floats, Network, Room, exp, flag, put, run, squash
from oddhand.games.mixture.rules import Mixture

STANDING_FEATURES = 16


def describe_standing(state: Mixture, seat: int, unskilled: int, inputs: Floats) -> float:
    """Returns the seat's share of the chips. `unskilled` is the set of seats that play by rules of thumb."""
    total, carried, best_other, above = state.pot, state.pot, 0, 0
    chips = state.scores[seat] + state.paid[seat]
    for other in range(state.players):
        total += state.scores[other]
        carried -= state.paid[other]
        if other != seat:
            best_other = max(best_other, state.scores[other] + state.paid[other])
            above += state.scores[other] + state.paid[other] > chips
    deals, lead, seats = state.deals - state.deals_done, float(chips - best_other), bits.count(state.dealt_in)
    chips_held = (
        4 * chips / total - 1,
        4 * best_other / total - 1,
        2 * squash(lead, safe_lead(state, deals)),
        min(2.0, max(-2.0, lead / safe_lead(state, deals))),
        2 * squash(lead, float(min(state.bet_limit, total) * deals)),
        2 * squash(float(above), 2.0),
        2 * squash(float(state.ante), chips / 8),
        2 * squash(float(carried), total / 20),
    )
    setting = (
        2 / deals - 0.5,
        3 * squash(float(deals), 6.0) - 1.5,
        4 / seats - 1,
        flag(seat == state.dealer),
        3 * squash(float(state.ante), total / 50) - 1,
        2 * min(state.bet_limit, total // 2) / total,
        flag(bits.has(unskilled, seat)),
        bits.count(unskilled & state.dealt_in) / seats,
    )
    put(inputs, 0, chips_held)
    put(inputs, len(chips_held), setting)
    return chips / total


def write_chances(state: Mixture, equity: Network, room: Room, chances: Any) -> None:
    """Among equally skilled players. The network scales each seat's share of the chips."""
    if state.to_move == OVER:
        write_result(state, chances)
        return
    total = 0.0
    for seat in range(state.players):
        chances[seat] = 0.0
        if bits.has(state.dealt_in, seat):
            share = describe_standing(state, seat, 0, room.inputs)
            run(equity, room)
            chances[seat] = share * exp(float(room.outputs[0]))
            total += chances[seat]
    for seat in range(state.players):
        chances[seat] /= total


def write_result(state: Mixture, shares: Any) -> None:
    leaders = state.leaders()
    for seat in range(state.players):
        shares[seat] = bits.has(leaders, seat) / bits.count(leaders)
