"""`oddhand play`: a game in the terminal."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import oddhand
from oddhand import games
from oddhand.cli.common import Language, OptionalGameName, Players, RuleChanges, RulesFile, Seed, rules_from
from oddhand.cli.records import open_record, show_review
from oddhand.core import house_rules
from oddhand.core.errors import OddhandError, RuleError, unknown
from oddhand.core.files import read_json
from oddhand.core.game import shuffler_for
from oddhand.core.options import plain_key
from oddhand.core.spec import GameSpec

Bots = Annotated[
    str | None,
    typer.Option(
        metavar="LEVELS",
        help="random, casual, strong, expert, package.module:Class or a trained file: one for all, "
        "or one for each bot, with commas.",
        show_default="casual",
    ),
]
Humans = Annotated[
    int | None, typer.Option(help="People at this keyboard; 0 to watch.", show_default="1, or one per name")
]
Names = Annotated[str | None, typer.Option(metavar="A,B", help="The people's names, with commas.")]
Preset = Annotated[str | None, typer.Option(metavar="NAME", help="A ready set of rules, such as short.")]
Guided = Annotated[bool, typer.Option("--guided", help="Learn the game in one deal, with tips.")]
ShowRow = Annotated[bool, typer.Option("--show-row", help="Keep cards that you looked at once in sight.")]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A new file to keep the game in.", show_default="in your data folder"),
]
Resume = Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a saved game or any record.")]
Latest = Annotated[bool, typer.Option("--continue", help="Go on with your latest unfinished game.")]
Pace = Annotated[float, typer.Option(metavar="SECONDS", min=0, max=60, help="The pause before a bot's move.")]


def play(
    game: OptionalGameName = None,
    players: Players = None,
    bots: Bots = None,
    humans: Humans = None,
    names: Names = None,
    preset: Preset = None,
    rule: RuleChanges = None,
    rules: RulesFile = None,
    seed: Seed = None,
    guided: Guided = False,
    show_row: ShowRow = False,
    save: Save = None,
    resume: Resume = None,
    latest: Latest = False,
    pace: Pace = 0.6,
    language: Language = None,
) -> None:
    """Play in the terminal, against bots or with others at this keyboard."""
    from oddhand.terminal.lineup import Lineup, LineupFlags
    from oddhand.terminal.saves import SaveFile, latest_unfinished
    from oddhand.terminal.screen import in_language
    from oddhand.terminal.session import Session

    speaking = in_language(language)
    flags = LineupFlags(humans, _listed(bots), _listed(names), seed)
    setting_flags = {"--players": players, "--preset": preset, "--rule": rule or None, "--rules": rules}
    spec = None if game is None else games.load(game)
    file = SaveFile()
    if resume or latest:
        _refuse("A saved game keeps its table and rules", setting_flags | {"--guided": guided or None})
        path = resume or latest_unfinished(spec.name if spec else None)
        record, played = open_record(
            str(path.absolute()), spec=spec, how="its path: oddhand play FILE.py ..."
        )
        lineup = flags.resumed_lineup(record, played.players)
        played.shuffler = shuffler_for(lineup.seed)
        # A record from elsewhere is left as it is, and the game goes on in a new file.
        file = SaveFile(path if Lineup.saved_in(record, played.players) else None, record)
    elif spec is None and (guided or rules is None):
        raise OddhandError(f"Name a game: {', '.join(games.GAMES)}. For example: oddhand play angel --guided")
    elif spec and guided:
        _refuse(
            "The guided deal is fixed", setting_flags | {"--bots": bots, "--humans": humans, "--seed": seed}
        )
        guide = _guided_deal(spec)
        played = oddhand.new(spec.name, **guide)
        lineup = replace(replace(flags, humans=1, seed=guide["seed"]).lineup(played.players), guided=True)
    else:
        saved = house_rules.read(rules) if rules else None
        spec = spec or games.settle(None, None, None, saved).spec
        if players is None and not (saved and saved.players is not None):
            players = flags.seats_needed(spec)
        chosen = {**_preset_rules(spec, preset), **(saved.rules if saved else {}), **rules_from(rule)}
        setting = games.settle(spec.name, players, chosen, saved)
        played = oddhand.new(spec.name, setting.players, seed, setting.options.to_dict())
        lineup = flags.lineup(played.players)
    lineup.check_fit(played)
    if save:
        file.move_to(save)
    with speaking:
        session = Session(played, lineup, file, pace, show_row)
        session.run()
        if session.wants_review():
            show_review(lineup.record_keys(is_over=True), session.game, lineup.seed)


def _preset_rules(spec: GameSpec, name: str | None) -> Mapping[str, Any]:
    if name is None:
        return {}
    if plain_key(name) not in spec.presets:
        raise RuleError(unknown("preset", name, spec.presets))
    return spec.presets[str(plain_key(name))]


def _guided_deal(spec: GameSpec) -> Any:
    """The arguments of `oddhand.new` for the deal that the page teaches with."""
    if (file := games.guide_file(spec)) is None:
        raise RuleError(f"{spec.name} has no guided deal. `oddhand rules {spec.name}` explains it.")
    return read_json(file)


def _listed(text: str | None) -> list[str]:
    return [] if text is None else [item.strip() for item in text.split(",")]


def _refuse(reason: str, flags: dict[str, object]) -> None:
    if given := [flag for flag, value in flags.items() if value is not None]:
        raise OddhandError(f"{reason}, so leave out {' and '.join(given)}.")
