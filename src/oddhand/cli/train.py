"""`oddhand train` and `oddhand exploit`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oddhand.cli import common
from oddhand.core.errors import RuleError, quote

if TYPE_CHECKING:
    from oddhand.bots.training import Point, Progress

_USUAL_MINUTES = 10
_BAR = 30
_RESUME = "Stopped. Run the same command to resume."

Minutes = Annotated[float | None, typer.Option(help="How long to train.", show_default=str(_USUAL_MINUTES))]
Steps = Annotated[
    int | None, typer.Option(help="Train for this many decisions instead, so that a seed repeats.")
]
Seed = Annotated[int, typer.Option(help="With --steps, makes the run repeat.")]
Reward = Annotated[str, typer.Option(help="What to play for: win or score.")]


def train(
    game: common.GameName,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save the bot.")],
    players: Annotated[
        str | None,
        typer.Option(
            help="Table sizes, with commas. One named twice is played twice as often.",
            show_default="the game's usual",
        ),
    ] = None,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE,...", help="Also learn these values of a rule; may be repeated."),
    ] = None,
    reward: Reward = "win",
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    sparring: Annotated[float, typer.Option(help="The share of games to play against casual bots.")] = 0,
    distil: Annotated[
        bool, typer.Option(help="Where play is mixed, end by learning the run's average play.")
    ] = True,
    start: Annotated[
        str | None, typer.Option(metavar="BOT", help="Go on from a trained file, or from `strong`.")
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Train a bot by self-play. After Ctrl-C, the same command resumes."""
    from oddhand.bots import training

    sizes = _sizes(players)
    setting = common.setting_from(game, sizes[0] if sizes else None, rule, rules)
    curve: list[Point] = []
    with _shown(curve, _RESUME) as progress:
        network = training.train(
            setting.spec,
            sizes or setting.players,
            setting.options.to_dict(),
            minutes=_USUAL_MINUTES if minutes is None and steps is None else minutes,
            steps=steps,
            reward=reward,
            seed=seed,
            vary={key: _values(text) for key, text in map(common.split_rule, vary or ())},
            sparring=sparring,
            distil=distil,
            start=start,
            output=output,
            progress=progress,
        )
    if as_json:
        common.print_json(
            {"file": str(output), "steps": network.about.steps, "curve": list(map(asdict, curve))}
        )
    else:
        print(f"Saved {output}, trained for {network.about.steps:,} steps. Name it wherever a bot is named.")


def exploit(
    game: common.GameName,
    bot: Annotated[
        str, typer.Option(help="A level, package.module:Class, or a file from `oddhand train`.")
    ] = "strong",
    players: common.Players = None,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    reward: Reward = "win",
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    games: Annotated[
        int | None, typer.Option(help="Fresh games to play afterwards.", show_default="up to 40,000")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Play those against the level's search too. Slow.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save the best response, and resume after Ctrl-C."
        ),
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Train a best response to a bot, and see how much it wins."""
    from oddhand.bots import training

    setting = common.setting_from(game, players, rule, rules)
    curve: list[Point] = []
    with _shown(curve, _RESUME if output else "Stopped.") as progress:
        found = training.exploit(
            setting.spec,
            bot,
            setting.players,
            setting.options.to_dict(),
            minutes=_USUAL_MINUTES if minutes is None and steps is None else minutes,
            steps=steps,
            reward=reward,
            seed=seed,
            games=games,
            search=search,
            output=output,
            progress=progress,
        )
    if as_json:
        common.print_json({**asdict(found), "curve": list(map(asdict, curve))})
        return
    rival = f"the network of {bot}" if found.against == "network" else bot
    print(
        f"After {found.steps:,} steps, a best response wins {found.share:.1%} ({found.low:.1%} to "
        f"{found.high:.1%}) "
        f"of {found.games:,} fresh games against {rival}. An even share is {found.even_share:.1%}.\n"
        f"Its score changes by {found.points:+.3f} ± {found.points_margin:.3f} a game."
    )


def _sizes(text: str | None) -> list[int]:
    try:
        return [] if text is None else [int(size) for size in text.split(",")]
    except ValueError:
        raise RuleError(f"--players takes numbers with commas, as in 2,4, not {quote(text)}.") from None


def _values(text: str) -> list[Any]:
    values = common.rule_value(f"[{text}]")
    return (
        values
        if isinstance(values, list)
        else [common.rule_value(value.strip()) for value in text.split(",")]
    )


@contextmanager
def _shown(curve: list["Point"], on_interrupt: str) -> Iterator[Callable[["Progress"], None]]:
    """A bar and the learning curve, on standard error."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Compiling", total=1)

        def show(progress: "Progress") -> None:
            bar.update(task, completed=progress.done, description=f"{progress.steps:,} steps")
            for point in progress.curve[len(curve) :]:
                if not curve:
                    console.print(f"{'Steps':>12} {'Minutes':>8} {'Points':>8}  Share of the wins")
                curve.append(point)
                console.print(
                    f"{point.steps:>12,} {point.seconds / 60:>8.1f} {point.points:>+8.2f} "
                    f"{point.share:>6.1%} ± {100 * point.margin:<4.1f} {'#' * round(_BAR * point.share)}"
                )

        try:
            yield show
        except KeyboardInterrupt:
            console.print(on_interrupt)
            raise typer.Exit(130) from None
