"""How often a chance that a hint states comes true.

    python benchmarks/bot_calibration.py angel --games 1000 --rule max_rounds=1

The network plays every seat. In each game a hint is asked at one random move, and its advice is taken.
"""

import random
import statistics

import typer
from bot_strength import interval

import oddhand
from oddhand.cli import common

BANDS = ((0.0, 0.1), (0.1, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1.01))


def played_out(game: oddhand.Game, seed: int) -> oddhand.Game:
    bot = oddhand.bot("strong", seed, effort=0)
    while not game.is_over:
        game.play(bot.choose(game.view(game.to_move)))
    return game


def main(
    game: common.GameName,
    games: int = 1000,
    players: common.Players = None,
    rule: common.RuleChanges = None,
    effort: float = 0.05,
) -> None:
    stated_and_won = []
    for seed in range(games):
        whole = played_out(oddhand.new(game, players, seed, common.rules_from(rule)), seed)
        table = oddhand.new(game, players, seed, common.rules_from(rule))
        for move in whole.moves[: random.Random(seed).randrange(whole.move_count)]:
            table.play(move)
        seat = table.to_move
        advice = oddhand.hint(table.view(seat), effort=effort)[0]
        table.play(advice.move)
        winners = played_out(table, seed + games).winners
        stated_and_won.append((advice.chance, (seat in winners) / len(winners)))
    for low, high in BANDS:
        band = [pair for pair in stated_and_won if low <= pair[0] < high]
        if len(band) > 1:
            stated, won = zip(*band, strict=True)
            print(f"Stated {statistics.fmean(stated):.0%} on average, {len(band)} times: won {interval(won)}")


if __name__ == "__main__":
    typer.run(main)
