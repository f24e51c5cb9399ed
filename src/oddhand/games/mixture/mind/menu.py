"""The abstraction of the moves: at most eight options in each step. Discards are always the lowest cards."""

from oddhand.core import bits
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.network import Ints
from oddhand.games.mixture.rules import BET, PLAY, Mixture

OPTIONS = 8
STAGES = 4
NOT_OFFERED = -1
# The options of the second announcement, then those of the betting. Elsewhere an option is a count of cards.
PASS, REDEAL, FORCE, SMALLEST_PLAY = range(4)
FOLD, SHOW, CALL, SMALLEST_RAISE = range(4)
_RAISES_IN_POTS = (0.3, 0.7, 1.4, 2.8)


def stage_of(state: Mixture) -> int:
    """The step's number among those that have decisions."""
    return state.phase


def write_menu(state: Mixture, menu: Ints) -> None:
    """The move that each option stands for."""
    for option in range(OPTIONS):
        menu[option] = NOT_OFFERED
    if state.phase == rules.FIRST:
        menu[0] = rules.BASTA + min(1, state.scores[state.to_move])
        menu[1], menu[2] = rules.PASS_CARDS + 0b01, rules.PASS_CARDS + 0b11
    elif state.phase == rules.EXCHANGE_STEP:
        for count in range(5):
            menu[count] = rules.EXCHANGE + (1 << count) - 1
    elif state.phase == rules.SECOND:
        _write_announcements(state, menu)
    else:
        _write_bets(state, menu)


def _write_announcements(state: Mixture, menu: Ints) -> None:
    if state.all_passed_to_dealer():
        menu[FORCE] = rules.FORCE
        if bits.has(state.moves().first, rules.REDEAL):
            menu[REDEAL] = rules.REDEAL
        return
    least, stop = state.amounts()
    most = stop - 1
    menu[PASS], menu[SMALLEST_PLAY] = rules.PASS, least
    if most > least:
        menu[SMALLEST_PLAY + 1] = least + 1
    if most > PLAY + 7:
        menu[SMALLEST_PLAY + 2] = PLAY + 2 + (most - PLAY) // 4
    if most > least + 1:
        menu[SMALLEST_PLAY + 3] = most


def _write_bets(state: Mixture, menu: Ints) -> None:
    choices = state.moves().first
    least, stop = state.amounts()
    menu[FOLD] = rules.FOLD
    if bits.has(choices, rules.SHOW):
        menu[SHOW] = rules.SHOW
    if bits.has(choices, rules.ALLIN):
        menu[CALL] = rules.ALLIN
    if least == stop:
        return
    menu[CALL] = last = least
    # A bet above what any rival can pay only comes back.
    most = min(stop - 1, BET + richest_rival(state))
    for size in range(len(_RAISES_IN_POTS)):
        bet = BET + state.stake + int(_RAISES_IN_POTS[size] * state.pot + 0.5)
        if bet > last and 4 * (bet - least) < 3 * (most - least):
            menu[SMALLEST_RAISE + size] = last = bet
    if most > least:
        menu[OPTIONS - 1] = most


def richest_rival(state: Mixture) -> int:
    """The most chips that an unfolded seat other than the one on turn has left."""
    chips = 0
    for seat in range(state.players):
        if seat != state.to_move and bits.has(state.unfolded, seat):
            chips = max(chips, state.scores[seat])
    return chips


def option_of(state: Mixture, menu: Ints, move: int) -> int:
    """The option nearest to any legal move."""
    if state.phase == rules.FIRST:
        return bits.count(max(0, move - rules.PASS_CARDS))
    if state.phase == rules.EXCHANGE_STEP:
        return bits.count(move - rules.EXCHANGE)
    nearest, least_gap = 0, 1 << 30
    for option in range(OPTIONS):
        gap = abs(menu[option] - move)
        if menu[option] != NOT_OFFERED and gap < least_gap:
            nearest, least_gap = option, gap
    return nearest
