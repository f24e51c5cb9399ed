"""The lab's commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from oddhand.cli import common
from oddhand.cli.lab_output import Output, fault_on_file
from oddhand.core.errors import OddhandError

BOT_NAMES = "random, casual, strong, expert or package.module:Class"

Bots = Annotated[
    str | None,
    typer.Option(help=f"One bot, or one for each seat with commas: {BOT_NAMES}.", show_default="casual"),
]
Precision = Annotated[
    str | None,
    typer.Option(metavar="MARGIN", help="Play until win rates are known this closely: 0.5% or 0.005."),
]
Workers = Annotated[int | None, typer.Option(help="Cores to use.", show_default="all")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Ray cluster: HOST:PORT or auto.")]
ExperimentFile = Annotated[
    Path | None,
    typer.Option("--rules", "--experiment", metavar="FILE", help="House rules or an experiment, in TOML."),
]
SaveAs = Annotated[Path | None, typer.Option("--save", metavar="FILE", help="Save this experiment as TOML.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Also write a .html (with charts), .csv, .json or .txt file."
    ),
]


def simulate(
    game: common.OptionalGameName = None,
    games: Annotated[int | None, typer.Option(help="Games to play.", show_default="10,000")] = None,
    precision: Precision = None,
    players: common.Players = None,
    bots: Bots = None,
    rule: common.RuleChanges = None,
    file: ExperimentFile = None,
    seed: common.Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    save_as: SaveAs = None,
    as_json: common.AsJson = False,
    as_csv: AsCsv = False,
    output: Outputs = None,
) -> None:
    """Play many games between bots: who wins, how long it takes, what happens."""
    from oddhand import lab

    Output(as_json, as_csv, output).run(
        lab.simulate,
        game,
        players=players,
        rules=common.rules_from(rule),
        bots=bots,
        games=games,
        precision=precision,
        seed=seed,
        workers=workers,
        ray=ray,
        file=file,
        save_as=save_as,
    )


def compare(
    game: common.OptionalGameName = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B",
            help="Values to compare; several keys make a grid. One value holds for every variant or, "
            "with no grid, is compared with the default.",
        ),
    ] = None,
    games: Annotated[int | None, typer.Option(help="Games of each variant.", show_default="20,000")] = None,
    precision: Precision = None,
    players: common.Players = None,
    bots: Bots = None,
    skill: Annotated[
        str | None,
        typer.Option(
            metavar="BETTER,WORSE", help="The bots that measure skill.", show_default="casual,random"
        ),
    ] = None,
    file: ExperimentFile = None,
    seed: common.Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    save_as: SaveAs = None,
    as_json: common.AsJson = False,
    as_csv: AsCsv = False,
    output: Outputs = None,
) -> None:
    """Say what a change of rules does to a game's fairness, length and skill."""
    from oddhand import lab
    from oddhand.lab.comparison import split_values

    given: dict[str, list[Any]] = {}
    for key, text in map(common.split_rule, rule or ()):
        given.setdefault(key, []).extend(map(common.rule_value, split_values(text)))
    Output(as_json, as_csv, output).run(
        lab.compare,
        game,
        {key: values for key, values in given.items() if len(values) > 1},
        rules={key: values[0] for key, values in given.items() if len(values) == 1},
        skill=skill,
        players=players,
        bots=bots,
        games=games,
        precision=precision,
        seed=seed,
        workers=workers,
        ray=ray,
        file=file,
        save_as=save_as,
    )


def tournament(
    game: common.OptionalGameName = None,
    bots: Annotated[
        list[str] | None, typer.Option(metavar="A,B,...", help=f"The bots to rate: {BOT_NAMES}.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="Games for each pair of bots in each seating.", show_default="500")
    ] = None,
    precision: Precision = None,
    players: common.Players = None,
    rule: common.RuleChanges = None,
    file: ExperimentFile = None,
    seed: common.Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    save_as: SaveAs = None,
    as_json: common.AsJson = False,
    as_csv: AsCsv = False,
    output: Outputs = None,
) -> None:
    """Rate bots, your own too, against each other on the same deals."""
    from oddhand import lab
    from oddhand.lab.entrants import Fault

    report = Output(as_json, as_csv, output).run(
        lab.tournament,
        game,
        ",".join(bots) if bots else None,
        rules=common.rules_from(rule),
        players=players,
        games=games,
        precision=precision,
        seed=seed,
        workers=workers,
        ray=ray,
        file=file,
        save_as=save_as,
    )
    if faults := report["faults"]:
        raise OddhandError("\n".join(fault_on_file(Fault(**fault)) for fault in faults))


def odds(
    game: common.OptionalGameName = None,
    players: common.Players = None,
    rule: common.RuleChanges = None,
    file: common.RulesFile = None,
    as_json: common.AsJson = False,
    as_csv: AsCsv = False,
    output: Outputs = None,
) -> None:
    """Count exact chances over every draw of the cards."""
    from oddhand import lab

    destination = Output(as_json, as_csv, output)
    destination.check()
    destination.give(lab.odds(game, players=players, rules=common.rules_from(rule), file=file))
