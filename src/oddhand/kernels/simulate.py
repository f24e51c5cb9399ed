"""Many games, added up as whole numbers, so that the sums do not depend on how a run is cut up."""

from math import lcm
from typing import Any

from oddhand.core import bits
from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import derive
from oddhand.core.state import MOST_TALLIES, CardGame
from oddhand.kernels.playout import play_game

# Game n is added to row n % GROUPS. The rows are independent samples, which is all that intervals need.
GROUPS = 128
# One win, in units that any number of winners can share exactly.
WHOLE_WIN = lcm(*range(1, MOST_SEATS + 1))

# The columns of a row. POSITION_WINS counts seats from the first dealer.
GAMES, MOVES, DEALS, TIES, EARLY_LEADS, EARLY_WINS, TALLIES = range(7)
SCORES = TALLIES + MOST_TALLIES
WINS = SCORES + MOST_SEATS
POSITION_WINS = WINS + MOST_SEATS
COLUMNS = POSITION_WINS + MOST_SEATS

# The rows of `outcomes`, which has a column for each game.
OUTCOME_MOVES, OUTCOME_DEALS, OUTCOME_SCORES = range(3)

_ALWAYS_LOOKED_AT, _LATER_ONE_IN = 10_000, 32


def looks_halfway(number: int) -> bool:
    """Finding who leads in mid-deal adds a third to a quick game, so past its start a long run samples it."""
    return number < _ALWAYS_LOOKED_AT or number // GROUPS % _LATER_ONE_IN == 0


def add_game(row: Any, state: CardGame, moves: int, first_dealer: int, early: int) -> None:
    winners = state.leaders()
    share = WHOLE_WIN // bits.count(winners)
    row[GAMES] += 1
    row[MOVES] += moves
    row[DEALS] += state.deals_done
    row[TIES] += share != WHOLE_WIN
    led_alone = int(bits.count(early) == 1)
    row[EARLY_LEADS] += led_alone
    row[EARLY_WINS] += share * led_alone * (early & winners != 0)
    for tally in range(MOST_TALLIES):
        row[TALLIES + tally] += state.tallies[tally]
    for seat in range(state.players):
        row[SCORES + seat] += state.scores[seat]
    while winners:
        seat = bits.lowest(winners)
        winners &= winners - 1
        row[WINS + seat] += share
        row[POSITION_WINS + seat - first_dealer + state.players * (seat < first_dealer)] += share


def note_outcome(outcomes: Any, column: int, state: CardGame, moves: int) -> None:
    outcomes[OUTCOME_MOVES, column] = moves
    outcomes[OUTCOME_DEALS, column] = state.deals_done
    for seat in range(state.players):
        outcomes[OUTCOME_SCORES + seat, column] = state.scores[seat]


def play_games(
    states: Any,
    rngs: Any,
    levels: Any,
    key: int,
    start: int,
    sums: Any,
    outcomes: Any,
) -> None:
    """Play a run's games from number `start`. `states[1]` is their set-up, and `states[0]` is played in."""
    state = states[0]
    for column in range(outcomes.shape[1]):
        number = start + column
        states[0] = states[1]
        game_key, looks = derive(key, number), looks_halfway(number)
        moves, first_dealer, early = play_game(state, game_key, levels, rngs[0], rngs[1], looks)
        add_game(sums[number % GROUPS], state, moves, first_dealer, early)
        note_outcome(outcomes, column, state, moves)
