"""Rules of thumb for Ten-card basketball. They read only what the seat on turn knows."""

from oddhand.games.basketball.rules import DRAW, FLIP, SWAP, TAKE, Basketball
from oddhand.games.basketball.scoring import add_card
from oddhand.kit import KING, Rng, each, has, rank_of

# A discard is taken only if it beats an unknown card by this much; otherwise a draw promises more.
_WORTH_TAKING = 3


def casual_move(state: Basketball, rng: Rng) -> int:
    """Put a good card in place of the poorest one; otherwise turn up the best."""
    seat, slots = state.to_move, state.slots[state.to_move]
    seen = slots.seen_by(seat)
    counts = state.rank_counts(seat, seen)
    unknown = sum(state.gain(counts, rank) for rank in range(1, KING + 1)) // KING

    offered = state.stock.top() if state.is_drawing() else state.pile.top()
    with_offered = add_card(counts, offered)
    poorest, least, richest, most = 0, 1 << 30, 0, -(1 << 30)
    for slot in each(slots.face_down):
        worth = unknown
        if has(seen, slot):
            worth = state.gain(with_offered - add_card(0, slots.card(slot)), rank_of(slots.card(slot)))
        if worth < least:
            poorest, least = slot, worth
        if worth > most:
            richest, most = slot, worth

    gain = state.gain(counts, rank_of(offered))
    if state.is_drawing():
        return SWAP + poorest if gain > least else FLIP + richest
    return TAKE + poorest if gain > least and gain >= unknown + _WORTH_TAKING else DRAW
