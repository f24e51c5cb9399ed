"""The evidence for the strategy guides.

    python benchmarks/bot_habits.py angel

Four copies of the network play single deals, or matches of Mixture. One of them, in each seat in turn, is
held to a habit and otherwise plays as well as it can. Without the habit it wins exactly 25%.
"""

from typing import Any

import numpy as np
import typer
from bot_strength import interval

from oddhand.bots.inputs import MOVE
from oddhand.bots.network import Model, draw, policy_at, sharpen
from oddhand.bots.weights import network_of
from oddhand.cli import common
from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.rng import Rng, derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.games import find, settle
from oddhand.games.angel import Angel
from oddhand.games.angel.scoring import ANGEL, NOTHING, best_combination, value_of
from oddhand.games.basketball import Basketball
from oddhand.games.basketball.rules import DRAW, FLIP, SWAP, TOP_ROW
from oddhand.games.basketball.scoring import SLOTS, count_of
from oddhand.games.mixture import Mixture
from oddhand.games.mixture import rules as mixture
from oddhand.jit import compiled, generators, pack

HABITS = {
    "angel": (
        "leads its highest pip card",
        "leads its lowest card",
        "plays the Angel at once",
        "plays the Angel only as the fourth card",
        "as fourth, takes every trick that it can",
        "as fourth, takes only tricks with a bonus",
        "as fourth, throws its lowest card when it cannot take the trick",
        "as second or third, always tries to take the trick",
        "as second or third, never tries to take the trick",
        "as second or third, pairs the table whenever it can",
        "as second or third, never pairs the table",
    ),
    "basketball": (
        "never takes the discard",
        "takes any discard that adds 10 or more",
        "takes the discard only if it adds 15 or more",
        "flips the cards that it knows first",
        "flips unseen cards first",
        "replaces the cards that it knows first",
        "replaces unseen cards first",
        "never flips while it can swap in 5 points or more",
        "discards a match for the next player whenever it knows of one",
    ),
    "mixture": (
        "always says basta",
        "passes just its cards below seven",
        "exchanges just its cards below four",
        "exchanges just its cards below six",
        "exchanges just its cards below nine",
        "says play with any hand",
        "says play with 29 or more, and only then",
        "never says play",
        "as dealer, always joins a lone player",
        "as dealer, always pays a lone player",
        "never raises",
        "raises only with 30 or more",
        "bets everything with 30 or more",
        "never folds 24 or more",
        "folds anything below 24",
        "folds anything below 30",
    ),
}
# What Mixture's network is seen to do: how often, by a card's rank or the hand's sum, and with which sums.
CHOICES = ("passes a card", "exchanges a card", "says play first", "as dealer, joins a lone player")
TELLS = (
    *(f"exchanged {count}" for count in range(5)),
    "said play",
    "forced",
    "raised by less than the pot",
    "raised by the pot or more",
)
PASSES, EXCHANGES, PLAYS, JOINS, EXCHANGED = range(5)
PLAYED, FORCED, RAISED = range(EXCHANGED + 5, EXCHANGED + 8)
SUMS = ((4, 19), (20, 24), (25, 28), (29, 32), (33, 40))


def liking(state: CardGame, habit: int, move: int) -> int:
    """A seat with the habit chooses among the moves that it likes most."""
    raise NotImplementedError


def angel_liking(state: Angel, habit: int, card: int) -> int:
    trick = state.trick
    value, takes, place = value_of(card), int(state.takes_lead(card)), trick.size
    if state.is_in(state.discarding):
        return 0
    if habit <= 1:
        return 0 if place else -value if habit == 1 else value * (card != ANGEL)
    if habit <= 3:
        return 0 if card != ANGEL else 1 if habit == 2 else -(place < 3)
    if habit <= 6:
        if place < 3:
            return 0
        if habit == 6:
            can_take = any(state.takes_lead(held) for held in state.hands[state.to_move])
            return 0 if can_take else -value
        has_bonus = best_combination(state, trick.card(0), trick.card(1), trick.card(2), card) != NOTHING
        return takes if habit == 4 else -takes * (not has_bonus)
    liked = takes if habit <= 8 else int(any(value_of(played) == value for played in trick))
    return (liked if habit % 2 else -liked) * (0 < place < 3)


def basketball_liking(state: Basketball, habit: int, move: int) -> int:
    slots, follower = state.slots[state.to_move], state.seat_after(state.to_move)
    offered = state.stock.top() if state.is_drawing() else state.pile.top()
    gain = state.gain(state.rank_counts(state.to_move, slots.seen_by(state.to_move)), rank_of(offered))
    slot = move if move < DRAW else (move - SWAP) % SLOTS
    if habit <= 2:
        is_low = habit == 0 or gain < (10 if habit == 1 else 15)
        return 0 if move != DRAW else int(is_low) if habit != 1 else -int(not is_low)
    is_known = bits.has(TOP_ROW, slot)
    if habit <= 6:
        has_both = slots.face_down & TOP_ROW != 0 and slots.face_down & ~TOP_ROW != 0
        applies = move != DRAW and (move >= FLIP) == (habit <= 4)
        return -int(applies and has_both and is_known == (habit % 2 == 0))
    if habit == 7:
        return -int(move >= FLIP and gain >= 5)
    if move == DRAW or not (is_known or move >= FLIP):
        return 0
    rank = rank_of(offered if move >= FLIP else slots.cells[slot])
    theirs = state.rank_counts(follower, state.slots[follower].face_up())
    return int(count_of(theirs, rank) > 0 and not bits.has(state.unpaired, rank))


def mixture_liking(state: Mixture, habit: int, move: int) -> int:
    hand = state.hands[state.to_move].cards
    total = state.hand_value(hand)
    if state.phase == mixture.FIRST:
        thrown = max(move - mixture.PASS_CARDS, 0)
        return int(thrown == (0 if habit == 0 else positions_below(hand, 7))) * (habit <= 1)
    if state.phase == mixture.EXCHANGE_STEP:
        kept = 4 if habit == 2 else 6 if habit == 3 else 9
        return int(move - mixture.EXCHANGE == positions_below(hand, kept)) * (2 <= habit <= 4)
    if state.phase == mixture.SECOND:
        wants_play = habit == 5 or habit == 8 or (habit == 6 and total >= 29)
        applies = 8 <= habit <= 9 if faces_lone_player(state) else 5 <= habit <= 7
        return int((move >= mixture.PLAY) == wants_play) * applies
    if habit == 10 or habit == 11:
        return -int(move - mixture.BET > max(state.stake, 1) and (habit == 10 or total < 30))
    if habit == 12:
        return move * (total >= 30)
    folds = int(move == mixture.FOLD)
    if habit == 13:
        return -folds * (total >= 24)
    return folds * (habit >= 14 and total < (24 if habit == 14 else 30))


def positions_below(hand: int, rank: int) -> int:
    return bits.first(bits.count(hand & bits.first(4 * (rank - 1))))


def faces_lone_player(state: Mixture) -> bool:
    return state.to_move == state.dealer and bits.count(state.playing) == 1


liking.for_game = {Angel: angel_liking, Basketball: basketball_liking, Mixture: mixture_liking}.get


def watch(state: CardGame, move: int, seen: Any) -> None:
    """Count the move in `seen[topic, rank or sum, yes]`."""
    raise NotImplementedError


def watch_nothing(state: CardGame, move: int, seen: Any) -> None:
    pass


def watch_mixture(state: Mixture, move: int, seen: Any) -> None:
    seat = state.to_move
    hand, exchanged = state.hands[seat].cards, state.exchange_counts[seat]
    total = state.hand_value(hand)
    if state.phase == mixture.SECOND:
        if faces_lone_player(state):
            seen[JOINS, total, int(move >= mixture.PLAY)] += 1
        elif state.playing == 0 and seat != state.dealer:
            seen[PLAYS, total, int(move >= mixture.PLAY)] += 1
    elif state.phase != mixture.BETTING:
        is_first = state.phase == mixture.FIRST
        thrown = max(move - (mixture.PASS_CARDS if is_first else mixture.EXCHANGE), 0)
        for card in bits.each(hand):
            seen[PASSES if is_first else EXCHANGES, rank_of(card), thrown & 1] += 1
            thrown >>= 1
    elif state.circuit == 1:
        tell = (
            EXCHANGED + exchanged if exchanged >= 0 else PLAYED if bits.has(state.playing, seat) else FORCED
        )
        seen[tell, total, 1] += 1
        rise = move - mixture.BET - max(state.stake, 1)
        seen[RAISED + int(rise >= state.pot), total, 1] += rise > 0


watch.for_game = {Angel: watch_nothing, Basketball: watch_nothing, Mixture: watch_mixture}.get


def move_with_habit(state: CardGame, habit: int, model: Model, rng: Rng) -> int:
    """A habit below 0 is none."""
    count, odds, options = policy_at(state, model), model.probabilities, model.encoder.options
    if habit >= 0:
        most = max(liking(state, habit, int(options[index, MOVE])) for index in range(count))
        for index in range(count):
            odds[index] = (odds[index] + 1e-12) * (liking(state, habit, int(options[index, MOVE])) == most)
    sharpen(odds, count, model.needs_mixing)
    return int(options[draw(odds, count, rng), MOVE])


def play_deals(states: Any, habit: int, model: Model, rngs: Any, wins: Any, seen: Any) -> None:
    """Fill `wins[deal, the seat with the habit]`."""
    state = states[1]
    for deal in range(len(wins)):
        for hero in range(states[0].players):
            states[1] = states[0]
            rngs[1].position = derive(2, deal)
            state.begin_deal()
            while state.to_move != OVER:
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(derive(1, deal), rngs[0])
                    state.shuffled()
                else:
                    move = move_with_habit(state, habit if state.to_move == hero else -1, model, rngs[1])
                    if hero == 0:
                        watch(state, move, seen)
                    state.apply(move)
            wins[deal, hero] = bits.has(state.leaders(), hero) / bits.count(state.leaders())


def print_seen(seen: Any) -> None:
    for topic, words in enumerate(CHOICES):
        spans = SUMS if topic >= PLAYS else [(rank, rank) for rank in range(1, 11)]
        counts = {f"{low}-{high}": seen[topic, low : high + 1].sum(axis=0) for low, high in spans}
        print(
            words,
            *(f"{span}: {yes / max(no + yes, 1):.0%} of {no + yes}" for span, (no, yes) in counts.items()),
            sep="; ",
        )
    for words, sums in zip(TELLS, seen[EXCHANGED:, :, 1], strict=True):
        if hands := sums.sum():
            print(
                f"{words}: {hands} hands, mean {sums @ np.arange(len(sums)) / hands:.1f}, "
                f"31 or more {sums[31:].sum() / hands:.0%}, 25 or less {sums[:26].sum() / hands:.0%}"
            )


def main(game: common.GameName, deals: int = 10_000) -> None:
    spec = find(game)
    setting = settle(game, 4, {} if spec.name == "mixture" else spec.one_deal)
    states, model, wins = pack(setting.start(), 2), network_of(spec).model(setting), np.zeros((deals, 4))
    play, seen = compiled(play_deals, spec.state), np.zeros((EXCHANGED + len(TELLS), 41, 2), np.int64)
    if spec.name == "mixture":
        play(states, -1, model, generators(0, 0), wins, seen)
        print_seen(seen)
    for habit, words in enumerate(HABITS[spec.name]):
        play(states, habit, model, generators(0, 0), wins, seen)
        print(f"{interval(wins.mean(axis=1))}  {words}", flush=True)


if __name__ == "__main__":
    typer.run(main)
