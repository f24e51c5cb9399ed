"""The bots at small games, judged by OpenSpiel. Needs the `openspiel` extra.

python benchmarks/bot_openspiel.py leduc leduc.npz --steps 1000000
python benchmarks/bot_openspiel.py hearts --deals 100
python benchmarks/bot_openspiel.py mixture random casual small.npz
"""

import random
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import process_time
from typing import Annotated

import pyspiel
import typer
from bot_strength import interval
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

import oddhand
import oddhand.openspiel
from oddhand.bots import training
from oddhand.bots.warming import load

EXAMPLES = Path(__file__).parents[1] / "examples" / "games"
# In the order of OpenSpiel's actions.
LEDUC_CARDS, LEDUC_MOVES = ("JH", "JS", "QH", "QS", "KH", "KS"), ("fold", "call", "raise")
HEARTS_CARDS = [
    rank + suit
    for rank in ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
    for suit in "CDHS"
]
PILOT_DEALS, PILOT_SIMULATIONS = 5, 200
SMALL_MIXTURE = (
    "oddhand_mixture(players=2,dealer=0,reward=score,hand_size=1,deck_cards={cards},"
    "stack=10,play_limit=1,max_bet=1,circuits=1,max_redeals=0)"
)
BET_ONE = 129

app = typer.Typer()


def leduc_policy(bot: object) -> policy.TabularPolicy:
    oddhand.games.load(EXAMPLES / "leduc.py")
    table = policy.TabularPolicy(pyspiel.load_game("leduc_poker"))
    for state, row in zip(table.states, table.action_probability_array, strict=True):
        dealt = [LEDUC_CARDS[step.action] for step in state.full_history() if step.player < 0]
        moves = [LEDUC_MOVES[step.action] for step in state.full_history() if step.player >= 0]
        deck = dealt + [card for card in LEDUC_CARDS if card not in dealt]
        game = oddhand.replay(
            {"format": 1, "game": "leduc", "players": 2, "dealer": 1, "decks": [deck], "moves": moves}
        )
        odds = bot.policy(game.view(game.to_move))
        row[:] = [odds.get(move, 0) for move in LEDUC_MOVES]
    return table


@app.command()
def leduc(bot: str, steps: int = 0) -> None:
    """The bot's exact exploitability and, with --steps, what `oddhand exploit` finds in that many."""
    table = leduc_policy(oddhand.bot(bot, seed=1))
    print(
        f"{bot}: an exact best response wins {exploitability.exploitability(table.game, table):.4f} "
        f"chips a hand"
    )
    if steps:
        found = training.exploit("leduc", bot, steps=steps, reward="score", games=400_000)
        print(
            f"A learned one wins {found.points:.4f} ± {found.points_margin:.4f} after {found.steps:,} steps"
        )


def steps(state: pyspiel.State, odds: dict | None = None, reach: float = 1) -> Iterator[tuple]:
    """Each state of the tree, and how often players with these odds reach it."""
    yield state, reach
    if odds and state.is_player_node():
        choices = odds[state.information_state_string()]
    elif state.is_chance_node():
        choices = state.chance_outcomes()
    else:
        choices = [(action, 1) for action in state.legal_actions()]
    for action, chance in choices:
        if chance:
            yield from steps(state.child(action), odds, reach * chance)


def replayed(game: pyspiel.Game, history: list[int]) -> pyspiel.State:
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


@app.command()
def mixture(
    bots: Annotated[list[str] | None, typer.Argument()] = None, cards: int = 6, iterations: int = 200
) -> None:
    """Each bot's exact exploitability at one-card Mixture, and that of CFR+."""
    name, start = SMALL_MIXTURE.format(cards=cards), process_time()
    ours, game = pyspiel.load_game(name), pyspiel.load_game(f"cached_tree(game={name})")
    decisions, size = {}, 0
    for state, _ in steps(game.new_initial_state()):
        size += 1
        if state.is_player_node() and state.information_state_string() not in decisions:
            decisions[state.information_state_string()] = replayed(ours, state.history())
    print(f"{size:,} states and {len(decisions):,} information states in {process_time() - start:.0f} s")
    for bot in bots or ():
        player = oddhand.openspiel.Bot(oddhand.bot(bot, seed=1, effort=0))
        odds = {key: list(player.action_probabilities(state).items()) for key, state in decisions.items()}
        print(f"{bot}: exploitability {pyspiel.exploitability(game, odds):.4f} chips a deal", flush=True)

    start, solver = process_time(), pyspiel.CFRPlusSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    odds, seconds = solver.tabular_average_policy().policy_table(), process_time() - start
    print(f"CFR+: {pyspiel.exploitability(game, odds):.4f} after {iterations} iterations in {seconds:.0f} s")
    value, bets = 0.0, Counter()
    for state, reach in steps(game.new_initial_state(), odds):
        value += reach * state.returns()[0]
        if state.current_player() == 1 and BET_ONE in state.legal_actions():
            key = state.information_state_string()
            bets[decisions[key].view(1).hand_sum] += reach * dict(odds[key])[BET_ONE]
    shares = ", ".join(f"{card}: {often / bets.total():.1%}" for card, often in sorted(bets.items()))
    print(f"With it the dealer wins {value:.3f} chips a deal. The other seat's bets, by its card: {shares}")


def play_hearts(
    deal: int, place: int, level: str, simulations: int, seconds: tuple[list[float], ...]
) -> float:
    """The bot's share of the win. Forced moves are not timed."""
    deck = random.Random(deal).sample(range(len(HEARTS_CARDS)), len(HEARTS_CARDS))
    record = {"format": 1, "game": "hearts", "players": 4, "dealer": 3, "moves": []}
    game = oddhand.replay({**record, "decks": [[HEARTS_CARDS[card] for card in deck]]})
    state = pyspiel.load_game("hearts", {"pass_cards": False}).new_initial_state()
    for action in (0, *deck):
        state.apply_action(action)
    # The exploration constant is half the range of a deal's points.
    rival = pyspiel.ISMCTSBot(deal, pyspiel.RandomRolloutEvaluator(1, deal), 13.0, simulations)
    bot = oddhand.bot(level, seed=deal)
    while not game.is_over:
        action, start, is_ours = state.legal_actions()[0], process_time(), game.to_move == place
        if len(state.legal_actions()) > 1:
            action = (
                HEARTS_CARDS.index(bot.choose(game.view(place)).split()[1]) if is_ours else rival.step(state)
            )
            seconds[is_ours].append(process_time() - start)
        state.apply_action(action)
        game.play(f"play {HEARTS_CARDS[action]}")
    return (place in game.winners) / len(game.winners)


@app.command()
def hearts(deals: int = 100, level: str = "strong") -> None:
    """One bot against three of OpenSpiel's C++ ISMCTS. A pilot gives them the same CPU time a move."""
    load(EXAMPLES / "hearts.py")
    theirs, ours = seconds = ([], [])
    for deal in range(PILOT_DEALS):
        play_hearts(deals + deal, 0, level, PILOT_SIMULATIONS, seconds)
    simulations = round(PILOT_SIMULATIONS * statistics.fmean(ours[1:]) / statistics.fmean(theirs))
    theirs, ours = seconds = ([], [])
    shares = [
        statistics.fmean(play_hearts(deal, place, level, simulations, seconds) for place in range(4))
        for deal in range(deals)
    ]
    print(
        f"{level} wins {interval(shares)} of {4 * deals} games. A move takes it "
        f"{1000 * statistics.fmean(ours):.1f} ms, "
        f"and ISMCTS {1000 * statistics.fmean(theirs):.1f} ms for {simulations} simulations."
    )


if __name__ == "__main__":
    app()
