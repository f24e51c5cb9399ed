"""The bots at the example games, judged by OpenSpiel's own versions of them. Needs the `openspiel` extra.

python benchmarks/bot_openspiel.py leduc leduc.npz --steps 1000000
python benchmarks/bot_openspiel.py hearts --deals 100
"""

import random
import statistics
from pathlib import Path
from time import process_time

import pyspiel
import typer
from bot_strength import interval
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

import oddhand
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
