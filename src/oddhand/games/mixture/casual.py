"""Rules of thumb for Mixture. They read only what the seat on turn knows."""

from oddhand.games.mixture import rules
from oddhand.games.mixture.rules import BET, Mixture
from oddhand.kit import CardSet, Rng, count, each, only

# Sums under the published rules. Other rules move them in step with the average.
_AVERAGE = 22
_WORTH_PLAYING = 28
_WORTH_STAYING = 24
_WORTH_RAISING = 30


def casual_move(state: Mixture, rng: Rng) -> int:
    """Throw low cards, play a good sum, and pay more to stay the better it is."""
    hand, held = state.hands[state.to_move].cards, state.scores[state.to_move]
    if state.phase == rules.FIRST:
        low = _low_positions(state, hand)
        return rules.PASS_CARDS + low if low else rules.BASTA + min(1, held)
    if state.phase == rules.EXCHANGE_STEP:
        return rules.EXCHANGE + _low_positions(state, hand)
    total = state.hand_value(hand) * _AVERAGE / state.average_sum()
    if state.phase == rules.BETTING:
        return _bet(state, total, held)
    if state.all_passed_to_dealer():
        return rules.REDEAL if total < _WORTH_PLAYING and state.is_legal(rules.REDEAL) else rules.FORCE
    start, stop = state.amounts()
    if total >= _WORTH_PLAYING:
        return min(start + 1, stop - 1)
    avoids_lone_payment = (
        state.to_move == state.dealer and count(state.playing) == 1 and state.lone_multiple > 0
    )
    return start if avoids_lone_payment else rules.PASS


def _low_positions(state: Mixture, hand: CardSet) -> int:
    """Of the cards that add less to the hand than an average one would."""
    positions, position, whole, average = 0, 1, state.hand_value(hand), state.average_card()
    for card in each(hand):
        positions |= position * (whole - state.hand_value(hand ^ only(card)) < average)
        position <<= 1
    return positions


def _bet(state: Mixture, total: float, held: int) -> int:
    price = min(max(1, state.stake), held)
    # The dearer the turn is beside the pot, the better the hand must be.
    if total < _WORTH_STAYING + 8 * price // (state.pot + price):
        return rules.FOLD
    if state.is_legal(rules.ALLIN):
        return rules.ALLIN
    start, stop = state.amounts()
    if start == stop or (total < _WORTH_RAISING and state.is_legal(rules.SHOW)):
        return rules.SHOW
    wanted = BET + state.pot // 2 if total >= _WORTH_RAISING else start
    return max(start, min(wanted, stop - 1))
