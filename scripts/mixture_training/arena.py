"""Whole matches in compiled code, between the policy, casual and styles, with a log to learn from."""

from typing import NamedTuple

import numpy as np

from oddhand.core import bits
from oddhand.core.game import dealer_by_lot
from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import derive
from oddhand.core.state import OVER
from oddhand.games import GAMES
from oddhand.games.mixture import rules
from oddhand.games.mixture.casual import casual_move
from oddhand.games.mixture.measures import SHOWDOWNS
from oddhand.games.mixture.mind.equity import STANDING_FEATURES, describe_standing, write_result
from oddhand.games.mixture.mind.features import FEATURES, chief_rival
from oddhand.games.mixture.mind.ledger import new_ledger, note_move, note_new_deal, note_shown
from oddhand.games.mixture.mind.menu import OPTIONS, option_of, stage_of
from oddhand.games.mixture.mind.network import flag, new_room, put
from oddhand.games.mixture.mind.policy import mixed_move, survey
from oddhand.games.mixture.mind.reading import NO_MOVE, advance
from oddhand.games.mixture.pot import hand_sum
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack
from scripts.mixture_training.styles import Style, styled_move

# In a line-up, in place of the index of a style.
POLICY, CASUAL, OTHER_POLICY = -1, -2, -3
HINDSIGHT = 8
# The columns of `Log.facts`.
DEAL, SEAT, PLAYER, STAGE, OPTION, SUM, FACTS = range(7)


class Log(NamedTuple):
    counts: np.ndarray  # Of decisions and of standings.
    # By decision.
    inputs: np.ndarray  # The features, then what only hindsight knows.
    menus: np.ndarray
    facts: np.ndarray
    pots: np.ndarray  # As a share of all the chips.
    # By standing (one as each deal begins, and one at the end of a match) and seat.
    standings: np.ndarray
    shares: np.ndarray  # Of the chips.
    matches: np.ndarray  # The match, by standing alone.


def new_log(decisions):
    standings = decisions // 2
    return Log(
        np.zeros(2, np.int64),
        np.zeros((decisions, FEATURES + HINDSIGHT), np.float32),
        np.zeros((decisions, OPTIONS), np.int64),
        np.zeros((decisions, FACTS), np.int64),
        np.zeros(decisions, np.float32),
        np.zeros((standings, MOST_SEATS, STANDING_FEATURES), np.float32),
        np.zeros((standings, MOST_SEATS), np.float32),
        np.zeros(standings, np.int64),
    )


def table(players, **house_rules):
    return pack(GAMES["mixture"].set_up(GAMES["mixture"].options.read(house_rules), players))


def play(tables, keys, lineups, styles, policy, log=None, other_policy=None):
    """Each seat's share of the win, by match. A match has a table, a key for its deals and a line-up."""
    log = log or new_log(0)
    log.counts[:] = 0
    wins = np.zeros((len(keys), MOST_SEATS))
    styles = np.array(styles, np.float64).reshape(-1, len(Style._fields))
    players = (np.ascontiguousarray(lineups), styles, policy, other_policy or policy)
    work = (new_ledger(), new_room(), np.zeros(MOST_SEATS, np.int64), generators(0, 0))
    compiled(_play_matches, GAMES["mixture"].state)(tables.copy(), keys, players, work, log, wins)
    return wins


def _play_matches(tables, keys, players, work, log, wins):
    lineups, styles, policy, other_policy = players
    ledger, room, sums, rngs = work
    rng, shuffler = rngs[0], rngs[1]
    for match in range(len(keys)):
        state, key, lineup = tables[match], keys[match], lineups[match]
        for seat in range(state.players):
            for column in range(ledger.shape[1]):
                ledger[seat, column] = 0
        state.dealer = dealer_by_lot(key, state.players, shuffler)
        state.begin_deal()
        rng.position = derive(key, 1)
        while state.to_move != OVER:
            _log_standing(state, match, lineup, log)
            note_new_deal(ledger)
            move, shown, showdowns = NO_MOVE, 0, state.tallies[SHOWDOWNS]
            while advance(state, move, key, shuffler):
                player = lineup[state.to_move]
                if player >= 0:
                    move = styled_move(state, styles[player], rng)
                elif player == CASUAL:
                    move = casual_move(state, rng)
                else:
                    move = mixed_move(state, ledger, policy if player == POLICY else other_policy, room, rng)
                if log.counts[0] < len(log.inputs):
                    _log_decision(state, ledger, lineup, move, room, log)
                note_move(state, ledger, move)
                # The move that ends a deal also clears its hands.
                if state.phase == rules.BETTING:
                    shown = state.unfolded & ~((move == rules.FOLD) << state.to_move)
                    for seat in range(state.players):
                        sums[seat] = hand_sum(state.hands[seat].cards)
            for seat in range(state.players):
                if state.tallies[SHOWDOWNS] > showdowns and bits.has(shown, seat):
                    note_shown(ledger, seat, sums[seat])
        _log_standing(state, match, lineup, log)
        write_result(state, wins[match])


def _log_decision(state, ledger, lineup, move, room, log):
    row, seat = log.counts[0], state.to_move
    log.counts[0] += 1
    if lineup[seat] != POLICY:
        survey(state, ledger, room)
    inputs, facts, total = log.inputs[row], log.facts[row], hand_sum(state.hands[seat].cards)
    for place in range(FEATURES):
        inputs[place] = room.inputs[place]
    for option in range(OPTIONS):
        log.menus[row, option] = room.menu[option]
    facts[DEAL], facts[SEAT], facts[PLAYER] = log.counts[1] - 1, seat, lineup[seat]
    facts[STAGE], facts[OPTION] = stage_of(state), option_of(state, room.menu, move)
    facts[SUM] = total

    chief, best, chips = chief_rival(state, ledger), 0, state.pot
    for other in range(state.players):
        chips += state.scores[other]
        if other != seat and bits.has(state.unfolded, other):
            best = max(best, hand_sum(state.hands[other].cards))
    log.pots[row] = state.pot / chips
    theirs, is_final = hand_sum(state.hands[chief].cards), flag(state.phase == rules.BETTING)
    hindsight = (
        is_final * min(1, max(-1, total - best)),
        is_final * min(1, max(-1, total - theirs)),
        (total - best) / 8,
        is_final * (best - 29) / 4,
        is_final * (theirs - 29) / 4,
        flag(lineup[chief] != POLICY),
        0.0,  # The learner fills these two in.
        0.0,
    )
    put(inputs, FEATURES, hindsight)


def _log_standing(state, match, lineup, log):
    row, unskilled, total = log.counts[1], 0, state.pot
    if row == len(log.matches):
        return
    log.counts[1] += 1
    log.matches[row] = match
    for seat in range(state.players):
        unskilled |= (lineup[seat] != POLICY) << seat
        total += state.scores[seat]
    for seat in range(MOST_SEATS):
        log.shares[row, seat] = state.scores[seat] / total
        if state.to_move != OVER and bits.has(state.dealt_in, seat):
            log.shares[row, seat] = describe_standing(state, seat, unskilled, log.standings[row, seat])
