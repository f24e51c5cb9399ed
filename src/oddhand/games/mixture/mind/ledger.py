"""What anyone watching can note of each seat: its habits so far, and how hard it has bet in this deal."""

import numpy as np

from oddhand.core.places import MOST_SEATS
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.network import Floats, flag, squash
from oddhand.games.mixture.rules import BET, PLAY, Mixture

HABITS = 8
PLAYS, PLAYS_HIGH, FOLDS_CHEAP, FOLDS_DEAR, RAISES, RAISES_BIG, SHOWS_RAISING, SHOWS_CALLING = range(HABITS)
# A seat's row: how far each habit is from the usual, how often each was seen, and this deal's raises.
PRESSURE = 2 * HABITS
_USUAL = (0.35, 0.5, 0.35, 0.65, 0.3, 0.12, 0.65, 0.55)
# The usual counts as this many sightings, so that one deal does not make a reputation.
_PRIOR_SIGHTINGS = 3


def new_ledger() -> Floats:
    return np.zeros((MOST_SEATS, PRESSURE + 1), np.float32)


def note_move(state: Mixture, ledger: Floats, move: int) -> None:
    """Call this before the move is applied."""
    row = ledger[state.to_move]
    if state.phase == rules.SECOND and not state.all_passed_to_dealer():
        _note(row, PLAYS, flag(move >= PLAY))
        if move > PLAY:
            _note(row, PLAYS_HIGH, flag(move > PLAY + 1))
    elif state.phase == rules.BETTING:
        is_dear = 4 * min(state.stake, state.scores[state.to_move]) > state.pot
        _note(row, FOLDS_DEAR if is_dear else FOLDS_CHEAP, flag(move == rules.FOLD))
        least, stop = state.amounts()
        if stop - least > 1:
            _note(row, RAISES, flag(move > least))
            _note(row, RAISES_BIG, flag(move > least + state.pot or move == stop - 1))
        if move > max(least, BET):
            row[PRESSURE] += squash(float(move - least), float(state.pot))


def note_shown(ledger: Floats, seat: int, total: int) -> None:
    row = ledger[seat]
    _note(row, SHOWS_RAISING if row[PRESSURE] > 0 else SHOWS_CALLING, (total - 20) / 16)


def note_new_deal(ledger: Floats) -> None:
    for seat in range(len(ledger)):
        ledger[seat, PRESSURE] = 0


def _note(row: Floats, habit: int, value: float) -> None:
    row[HABITS + habit] += 1
    row[habit] += (value - _USUAL[habit] - row[habit]) / (row[HABITS + habit] + _PRIOR_SIGHTINGS)
