"""The tables of docs/rulings.md: each ruling's alternative, and each position's wins, among trained bots.

python benchmarks/lab_rulings.py angel
"""

from typing import Any

import typer

from oddhand import lab
from oddhand.cli import common
from oddhand.lab.estimates import Estimate
from oddhand.lab.report import Figure

# A table's usual game of Angel is three rounds.
TABLES: dict[str, dict[str, Any]] = {"basketball": {}, "mixture": {}, "angel": {"max_rounds": 3}}
ALTERNATIVES: dict[str, list[tuple[int, dict[str, Any]]]] = {
    "basketball": [
        (4, {"recycle": "shuffle"}),
        (4, {"unpaired_ranks": ["A", "K"]}),
        (6, {"big_sets": "best"}),
    ],
    "mixture": [(4, {"max_redeals": 0}), (4, {"max_redeals": 3}), (4, {"lone_pot": "taken"})],
    "angel": [
        (4, {"opening": "seen"}),
        (4, {"trick_tie": "last"}),
        (4, {"last_cards": "dropped"}),
        (4, {"two_pair_bonus": 40}),
        (4, {"devil_suited": False}),
    ],
}
SEATINGS = {"basketball": (2, 4, 6), "mixture": (2, 4), "angel": (4,)}
COLUMNS = ("fairness", "length", "skill_gap")


def cell(name: str, estimate: dict[str, float], is_change: bool) -> str:
    text = str(Figure(Estimate(**estimate), is_share=name == "fairness", most_decimals=2)).replace("%", "")
    return f"**{text}**" if is_change and not estimate["low"] <= 0 <= estimate["high"] else text


def main(game: common.GameName, games: int = 3000) -> None:
    for players, rules in ALTERNATIVES[game]:
        table = {"players": players, "baseline": TABLES[game], "rules": TABLES[game] | rules}
        report = lab.compare(
            game, **table, bots="trained", skill="trained,casual", games=games, seed=1
        ).to_dict()
        ruling, alternative = report["variants"]
        print(game, players, *(f"{name} {cell(name, ruling['measures'][name], False)}" for name in COLUMNS))
        changes = (cell(name, alternative["changes"][name], True) for name in COLUMNS)
        print(f"| `{alternative['label']}` |", " | ".join(changes), "|")
        print(*report["answer"], *report["caveats"], sep="\n", end="\n\n", flush=True)
    for players in SEATINGS[game]:
        result = lab.simulate(
            game, players=players, rules=TABLES[game], bots="trained", games=2 * games, seed=1
        ).to_dict()
        print(
            f"| {game}, {players} |",
            " | ".join(f"{100 * rate:.1f}" for rate in result["win_rates_by_position"]),
            "|",
        )
        print(result["seat_edge"]["text"], result["events_per_deal"], end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
