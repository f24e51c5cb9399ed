"""The lab's commands. The lab is imported inside them, since it loads numpy."""

from pathlib import Path
from typing import Annotated, Any

import typer

from oddhand.cli import common
from oddhand.cli.lab_output import Output, fault_on_file
from oddhand.core.errors import OddhandError

BOT_NAMES = "random, casual, trained, strong, expert, a file from `oddhand train` or package.module:Class"

Bots = Annotated[
    str | None,
    typer.Option(help=f"One bot, or one for each seat with commas: {BOT_NAMES}.", show_default="casual"),
]
Skill = Annotated[
    str | None,
    typer.Option(metavar="BETTER,WORSE", help="The bots that measure skill.", show_default="casual,random"),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="Also measure this; may be repeated: design, cards or package.module:function.",
    ),
]
Retrain = Annotated[
    bool, typer.Option("--retrain", help="Train the trained bots further on each set of rules.")
]
Steps = Annotated[int | None, typer.Option(help="Moves to retrain on.", show_default="2,000,000")]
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
    metric: Metrics = None,
    retrain: Retrain = False,
    steps: Steps = None,
    per_game: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a row for each game and seat: .csv or .parquet."),
    ] = None,
    records: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each game's record on a line: .jsonl.")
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
    """Play many games between bots: who wins, how long it takes, what happens."""
    if per_game and per_game.resolve() in [path.resolve() for path in output or ()]:
        raise OddhandError(f"--per-game and --output both name {str(per_game)!r}. Give each its own file.")
    Output(as_json, as_csv, output).run(
        "simulate",
        game,
        players=players,
        rules=common.rules_from(rule),
        bots=bots,
        metrics=metric,
        retrain=(retrain or None) if steps is None else steps,
        per_game=per_game,
        records=records,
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
    players: Annotated[
        str | None,
        typer.Option(
            metavar="N,M", help="Seats, or table sizes to compare.", show_default="the game's usual"
        ),
    ] = None,
    variant: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Compare with a game's .py file or .toml rules; may be repeated."),
    ] = None,
    games: Annotated[int | None, typer.Option(help="Games of each variant.", show_default="20,000")] = None,
    precision: Precision = None,
    bots: Bots = None,
    skill: Skill = None,
    metric: Metrics = None,
    retrain: Retrain = False,
    steps: Steps = None,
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
    varied, fixed = _varied_and_fixed(rule)
    Output(as_json, as_csv, output).run(
        "compare",
        game,
        varied,
        rules=fixed,
        players=players,
        variants=variant,
        bots=bots,
        skill=skill,
        metrics=metric,
        retrain=(retrain or None) if steps is None else steps,
        games=games,
        precision=precision,
        seed=seed,
        workers=workers,
        ray=ray,
        file=file,
        save_as=save_as,
    )


def tune(
    game: common.OptionalGameName = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=LOW..HIGH",
            help="A range to search: 1..9, 10..50:5 in steps of five, or A,B,C. One value holds throughout.",
        ),
    ] = None,
    aim: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AIM",
            help='fair, short, long, skilful, "more showdowns", "less ties", minutes=15 or "fairness<=1%"; '
            "may be repeated.",
        ),
    ] = None,
    settings: Annotated[int | None, typer.Option(help="Settings to try.", show_default="32")] = None,
    games: Annotated[
        int | None, typer.Option(help="Games that confirm each finalist.", show_default="4,000")
    ] = None,
    players: common.Players = None,
    bots: Annotated[str | None, typer.Option(help=f"{BOT_NAMES}.", show_default="trained")] = None,
    skill: Annotated[
        str | None,
        typer.Option(
            metavar="BETTER,WORSE", help="The bots that measure skill.", show_default="trained,casual"
        ),
    ] = None,
    metric: Metrics = None,
    retrain: Retrain = False,
    steps: Steps = None,
    file: ExperimentFile = None,
    seed: common.Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: common.AsJson = False,
    as_csv: AsCsv = False,
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the best rules (.toml), or the report (.html and so on).",
        ),
    ] = None,
) -> None:
    """Search ranges of rules for a game that meets your aims."""
    ranges, fixed = _varied_and_fixed(rule)
    Output(as_json, as_csv, output, more_suffixes=(".toml",)).run(
        "tune",
        game,
        ranges,
        aim,
        rules=fixed,
        players=players,
        bots=bots,
        skill=skill,
        metrics=metric,
        retrain=(retrain or None) if steps is None else steps,
        settings=settings,
        games=games,
        seed=seed,
        workers=workers,
        ray=ray,
        file=file,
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
    report = Output(as_json, as_csv, output).run(
        "tournament",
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
    if report["faults"]:
        from oddhand.lab.entrants import Fault

        raise OddhandError("\n".join(fault_on_file(Fault(**fault)) for fault in report["faults"]))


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


def _varied_and_fixed(changes: list[str] | None) -> tuple[dict[str, Any], dict[str, Any]]:
    from oddhand.lab.experiment import read_values

    texts: dict[str, list[str]] = {}
    for key, text in map(common.split_rule, changes or ()):
        texts.setdefault(key, []).append(text)
    varied, fixed = {}, {}
    for key, parts in texts.items():
        values = read_values(key, ",".join(parts))
        if not isinstance(values, range):
            values = [common.rule_value(str(value)) for value in values]
        if len(values) == 1:
            fixed[key] = values[0]
        else:
            varied[key] = values
    return varied, fixed
