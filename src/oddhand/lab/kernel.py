"""The compiled loop: whole games, added up in whole numbers so that any split of a run gives one sum."""

from math import lcm
from typing import Any

from oddhand.bots.network import network_move
from oddhand.core import bits
from oddhand.core.errors import GameError
from oddhand.core.game import dealer_by_lot
from oddhand.core.parts import replaceable
from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import Rng, derive
from oddhand.core.state import MOST_MOVES, MOST_TALLIES, OVER, SHUFFLE, CardGame
from oddhand.kernels.playout import QUICK_LEVELS, quick_move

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
# The random streams of a game. Its twin has the same opening hands, and other luck after them.
DEALER_STREAM, BOT_STREAM, TWIN_STREAM, DECISION_STREAM = range(4)
# A kernel is compiled for one number of models, so it always gets this many.
MODELS = 2
FIRST_MODEL = len(QUICK_LEVELS)

# Finding who leads in mid-deal adds a third to a quick game, so past its start a long run samples it.
_ALWAYS_LOOKED_AT, _LATER_ONE_IN = 10_000, 32


@replaceable("standing")
def halfway_leaders(state: CardGame) -> int:
    return 0


def early_leaders(state: CardGame) -> int:
    """The set of seats ahead after the first deal, or halfway through the only one. Empty until then."""
    return state.leaders() if state.deals_done else halfway_leaders(state)


def add_game(row: Any, state: CardGame, moves: int, first_dealer: int, early: int) -> None:
    winners, side = state.leaders(), bits.count(state.team_of(0))
    share = WHOLE_WIN // bits.count(winners)
    row[GAMES] += 1
    row[MOVES] += moves
    row[DEALS] += state.deals_done
    row[TIES] += bits.count(winners) > side
    led_alone = int(0 < bits.count(early) <= side)
    row[EARLY_LEADS] += led_alone
    row[EARLY_WINS] += share * side * led_alone * (early & winners != 0)
    for tally in range(MOST_TALLIES):
        row[TALLIES + tally] += state.tallies[tally]
    for seat in range(state.players):
        row[SCORES + seat] += state.scores[seat]
    for seat in bits.each(winners):
        row[WINS + seat] += share
        row[POSITION_WINS + seat - first_dealer + state.players * (seat < first_dealer)] += share


def note_outcome(outcomes: Any, column: int, state: CardGame, moves: int) -> None:
    outcomes[OUTCOME_MOVES, column] = moves
    outcomes[OUTCOME_DEALS, column] = state.deals_done
    for seat in range(state.players):
        outcomes[OUTCOME_SCORES + seat, column] = state.scores[seat]


def play_games(states: Any, rngs: Any, levels: Any, games: Any, sums: Any, outcomes: Any, log: Any) -> None:
    """For quick bots alone, which compile in far less time without the networks."""
    _play(states, rngs, levels, None, games, sums, outcomes, log)


def play_trained_games(
    states: Any, rngs: Any, levels: Any, models: Any, games: Any, sums: Any, outcomes: Any, log: Any
) -> None:
    """The level `FIRST_MODEL + n` is played by `models[n]`."""
    _play(states, rngs, levels, models, games, sums, outcomes, log)


def _choose(state: CardGame, level: int, models: Any, rng: Rng) -> int:
    if models is None:
        return quick_move(state, level, rng)
    if level < FIRST_MODEL:
        return quick_move(state, level, rng)
    return network_move(state, models[level - FIRST_MODEL], rng)


def _play(
    states: Any, rngs: Any, levels: Any, models: Any, games: Any, sums: Any, outcomes: Any, log: Any
) -> None:
    """`games` holds a run's key, the number of the first game to play, and whether to play their twins.

    `states[1]` is the set-up, and `states[0]` is played in. `log` gets the moves, as far as it has room.
    """
    key, start, are_twins = games
    state, rng, shuffler = states[0], rngs[0], rngs[1]
    logged = 0
    for column in range(outcomes.shape[1]):
        number = start + column
        game_key = derive(key, number)
        luck = derive(game_key, TWIN_STREAM) if are_twins else game_key
        looks_halfway = number < _ALWAYS_LOOKED_AT or number // GROUPS % _LATER_ONE_IN == 0
        states[0] = states[1]
        first_dealer = state.dealer = dealer_by_lot(game_key, state.players, shuffler)
        state.begin_deal()
        rng.position = derive(luck, BOT_STREAM)
        moves = early = 0
        while state.to_move != OVER:
            if state.to_move == SHUFFLE:
                if state.deals_done and not early:
                    early = state.leaders()
                _shuffle(state, game_key, luck, shuffler)
                continue
            if looks_halfway:
                early = early or early_leaders(state)
                looks_halfway = not early
            move = _choose(state, levels[state.to_move], models, rng)
            if logged + moves < len(log):
                log[logged + moves] = move
            state.apply(move)
            moves += 1
            if moves > MOST_MOVES:
                raise GameError("A game has not ended after a million moves. Try `oddhand check`.")
        logged += moves
        add_game(sums[number % GROUPS], state, moves, first_dealer, early)
        note_outcome(outcomes, column, state, moves)


def _shuffle(state: CardGame, key: int, luck: int, rng: Rng) -> None:
    is_deal = state.shuffles_in_deal == 1
    state.shuffle_by_key(key if is_deal else luck, rng)
    state.shuffled()
    if luck != key and is_deal and state.to_move >= 0:
        rng.position = derive(luck, state.deals_begun << 8)
        rng.shuffle(state.stock.cells, state.stock.size, state.stock.size)
