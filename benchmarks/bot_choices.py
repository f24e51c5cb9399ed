"""What each level's choices gain over the level below, position by position.

    python benchmarks/bot_choices.py angel network strong expert --rule max_rounds=1 --games 20

The network plays games against itself, and at each move every level is asked for its odds. Where they differ,
a search with other samples plays the moves to the end of the deal, with the network in every seat. The gains
add up to what one seat would win more in a game against such rivals. That needs about a hundred times fewer
games than a match does, but it cannot show what mixed play is worth.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import typer
from bot_strength import interval

import oddhand
from oddhand.bots.network import CHANCE
from oddhand.bots.rollouts import LONGEST_ROLLOUT
from oddhand.bots.search import Search
from oddhand.cli import common
from oddhand.core.notation import read_move
from oddhand.core.rng import derive

SAMPLES = 600


def worths(view: oddhand.View, policies: list[dict[str, float]], key: int) -> list[float]:
    """Each policy's chance of winning, but for an amount that they share."""
    if all(policy == policies[0] for policy in policies):
        return [0.0] * len(policies)
    moves = list({move: None for policy in policies for move in policy})
    codes = [read_move(view.spec.notation, view.known, move) for move in moves]
    chances = (
        Search.from_view(view, key).sample(codes, SAMPLES, LONGEST_ROLLOUT)[:, :, view.seat, CHANCE].mean(0)
    )
    return [float(np.dot(chances, [policy.get(move, 0) for move in moves])) for policy in policies]


def main(
    game: common.GameName,
    levels: list[str],
    players: common.Players = None,
    rule: common.RuleChanges = None,
    games: int = 20,
    every: int = typer.Option(1, help="Judge only every nth move."),
) -> None:
    gains = defaultdict(list)
    for seed in range(games):
        table, network = (
            oddhand.new(game, players, seed, common.rules_from(rule)),
            oddhand.bot("strong", seed, effort=0),
        )
        bots, totals = [network if level == "network" else oddhand.bot(level, seed) for level in levels], 0
        while not table.is_over:
            view = table.view(table.to_move)
            if (table.move_count + seed) % every == 0:
                policies = [bot.policy(view) for bot in bots]
                totals += np.array(worths(view, policies, derive(seed + games, table.move_count)))
            table.play(network.choose(view))
        for pair, gain in zip(pairwise(levels), np.diff(totals) * every / table.players, strict=True):
            gains[pair].append(gain)
    for (lower, higher), by_game in gains.items():
        print(f"{game}: {higher} wins {interval(by_game)} more than {lower} would")


if __name__ == "__main__":
    typer.run(main)
