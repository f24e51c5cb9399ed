"""The abstraction of a decision: what the seat on turn knows, as numbers of about the same size.

Chips appear only as ratios, so that one network serves every stack, ante and number of players.
"""

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.ledger import HABITS, PRESSURE
from oddhand.games.mixture.mind.menu import STAGES, richest_rival, stage_of
from oddhand.games.mixture.mind.network import Floats, flag, put, squash
from oddhand.games.mixture.pot import HAND_SIZE, hand_sum
from oddhand.games.mixture.rules import Mixture

# Where each group of inputs starts.
_STEP, _TABLE, _PRICE, _MATCH, _LEADS, _SELF, _CHIEF_RIVAL, _OTHER_RIVALS = 16, 24, 32, 40, 48, 56, 72, 88
FEATURES = 104


def describe_hand(hand: int, stage: int, inputs: Floats) -> None:
    """The only inputs that are not public, so the same decision can be tried with another hand."""
    total = hand_sum(hand)
    for place in range(HAND_SIZE):
        # In the betting only the sum matters.
        inputs[place] = (rank_of(bits.lowest(hand)) - 5.5) / 3 if hand and stage < STAGES - 1 else 0.0
        hand &= hand - 1
    inputs[HAND_SIZE] = (total - (26 if stage else 11)) / 6
    for level in range(_STEP - HAND_SIZE - 1):
        inputs[HAND_SIZE + 1 + level] = min(2, max(-2, total - 17 - 2 * level)) / 4 if stage else 0.0


def describe(state: Mixture, ledger: Floats, inputs: Floats) -> None:
    seat, stage = state.to_move, stage_of(state)
    rivals = state.unfolded ^ 1 << seat
    chief = chief_rival(state, ledger)
    describe_hand(state.hands[seat].cards, stage, inputs)
    _describe_turn(state, rivals, inputs)
    _describe_price(state, inputs)
    _describe_match(state, chief, inputs)
    for place in range(_SELF, FEATURES):
        inputs[place] = 0
    for other in range(state.players):
        if bits.has(state.unfolded, other):
            group = _SELF if other == seat else _CHIEF_RIVAL if other == chief else _OTHER_RIVALS
            weight = 2 / bits.count(rivals) if group == _OTHER_RIVALS else 1.0
            _add_seat(state, other, ledger[other], weight, inputs[group:])


def chief_rival(state: Mixture, ledger: Floats) -> int:
    """The unfolded seat that has claimed the most strength; failing that, the richest."""
    chief, loudest = 0, -1.0
    for seat in range(state.players):
        if seat != state.to_move and bits.has(state.unfolded, seat):
            claim = (
                ledger[seat, PRESSURE] + state.wagers[seat] / state.pot + bits.has(state.playing, seat) / 8
            )
            claim += squash(float(state.scores[seat]), float(state.pot)) / 64
            if claim > loudest:
                chief, loudest = seat, claim
    return chief


def _describe_turn(state: Mixture, rivals: int, inputs: Floats) -> None:
    seat, stage, behind = state.to_move, stage_of(state), 0
    for other in range(state.players):
        behind += bits.has(rivals, other) and state.order_of(other) > state.order_of(seat)
    is_second, is_betting = state.phase == rules.SECOND, state.phase == rules.BETTING
    step = (
        flag(stage == 0),
        flag(is_second),
        flag(state.phase == rules.EXCHANGE_STEP),
        flag(is_betting),
        flag(is_second and state.playing == 0),
        flag(is_second and bits.count(state.playing) == 1),
        flag(stage < 2 and state.voids_in_a_row < state.max_redeals),
        flag(stage < 2 and state.lone_pot == "taken"),
    )
    table = (
        2 / bits.count(rivals) - 1,
        bits.count(rivals) / 3 - 1,
        behind / 3,
        flag(behind == 0),
        bits.count(state.dealt_in) / 3 - 1,
        flag(state.circuit == state.circuits),
        2 / (1 + state.circuits - state.circuit) - 1,
        flag(state.circuit > 1),
    )
    put(inputs, _STEP, step)
    put(inputs, _TABLE, table)


def winnable_pot(state: Mixture) -> int:
    """The pot, less what lies above the reach of the seat on turn."""
    reach, pot = state.wagers[state.to_move] + state.scores[state.to_move], state.pot
    for seat in range(state.players):
        pot -= max(0, state.wagers[seat] - reach)
    return pot


def _describe_price(state: Mixture, inputs: Floats) -> None:
    held, pot = state.scores[state.to_move], float(winnable_pot(state))
    price = float(min(max(1, state.stake), held))
    largest_bet = float(min(held, state.bet_limit, richest_rival(state)))
    values = (
        flag(state.stake == 0),
        5 * squash(price, pot) - 1,
        2 * price / max(1, held),
        3 * pot / (pot + held) - 1,
        4 * squash(largest_bet, 3 * pot) - 2,
        4 * squash(pot, 12.0 * state.ante) - 2,
        2 * squash(float(state.ante), 2.0) - 1,
        2 * squash(float(min(state.play_limit, held)), pot) if state.phase <= rules.SECOND else 0.0,
    )
    put(inputs, _PRICE, values)


def safe_lead(state: Mixture, deals: int) -> float:
    """About the lead that would survive folding in each of that many deals."""
    return 0.5 + deals * (2.0 * state.ante + 1)


def _describe_match(state: Mixture, chief: int, inputs: Floats) -> None:
    """The standing now, and after each way that the deal might end against the chief rival."""
    seat, pot, total, best_other = state.to_move, winnable_pot(state), state.pot, 0
    for other in range(state.players):
        total += state.scores[other]
        if other != seat and other != chief:
            best_other = max(best_other, state.scores[other])
    held, theirs = state.scores[seat], state.scores[chief] + state.pot - pot
    price, most = (
        min(max(1, state.stake), held),
        min(held, state.bet_limit, state.scores[chief] + state.stake),
    )
    leads = (
        held - max(best_other, theirs + pot),
        held - price - max(best_other, theirs + pot + price),
        held + pot - max(best_other, theirs),
        held + pot + most - max(best_other, theirs - most),
    )
    deals_after = state.deals - state.deals_done - 1
    for end in range(4):
        inputs[_LEADS + end] = 1.5 * squash(float(leads[end]), safe_lead(state, deals_after))
        inputs[_LEADS + 4 + end] = 2 * squash(float(leads[end]), total / 4)
    values = (
        4 * held / total - 1,
        6 * pot / total,
        4 * theirs / total - 1,
        4 * best_other / total - 1,
        flag(deals_after == 0),
        2 / (1 + deals_after) - 0.5,
        3 * squash(float(deals_after), 6.0) - 1.5,
        3 * squash(float(state.ante), total / 50) - 1,
    )
    put(inputs, _MATCH, values)


def _add_seat(state: Mixture, seat: int, notes: Floats, weight: float, inputs: Floats) -> None:
    """What a seat has done in this deal, and its habits."""
    story = (
        state.pass_counts[seat] - 1.0 if state.pass_counts[seat] >= 0 else 0.0,
        flag(bits.has(state.playing, seat)) - flag(bits.has(state.passed, seat)),
        2 * squash(float(max(0, state.play_bets[seat] - 1)), 2.0),
        (state.exchange_counts[seat] - 2) / 1.5 if state.exchange_counts[seat] >= 0 else 0.0,
        2.0 * min(notes[PRESSURE], 1.5),
        2 * state.wagers[seat] / state.pot,
        flag(state.wagers[seat] > 0),
        flag(state.scores[seat] == 0),
    )
    for place in range(HABITS):
        inputs[place] += weight * story[place]
        inputs[HABITS + place] += weight * 3 * notes[place]
