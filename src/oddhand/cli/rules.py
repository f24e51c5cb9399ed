"""`oddhand rules` and `oddhand score`: how a game is played, and what some cards are worth."""

from typing import Annotated

import typer

from oddhand.cli import common
from oddhand.core.cards import parse_cards
from oddhand.core.display import display_of
from oddhand.core.errors import OddhandError
from oddhand.core.scene import Grid, Notice
from oddhand.games import GAMES
from oddhand.words import entry, say

Cards = Annotated[list[str], typer.Argument(metavar="CARD...", help="Cards such as AS 10H QD.")]


def rules(
    game: common.OptionalGameName = None,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    language: common.Language = None,
) -> None:
    """Explain a game and its rule keys."""
    from oddhand.terminal import reports
    from oddhand.terminal.screen import Screen, in_language

    with in_language(language):
        if game is None and rules is None:
            if rule:
                raise OddhandError("Say which game --rule is for: oddhand rules GAME --rule KEY=VALUE")
            listed = Grid([[name, entry(f"{name}.blurb")] for name in GAMES])
            Screen().show(listed, "", say("terminal.rules.choose"))
            return
        setting = common.setting_from(game, None, rule, rules)
        Screen().show(*reports.rules(setting.spec, setting.options), *reports.rule_keys(setting.spec))


def score(
    game: common.GameName,
    cards: Cards,
    as_json: common.AsJson = False,
    rule: common.RuleChanges = None,
    rules: common.RulesFile = None,
    language: common.Language = None,
) -> None:
    """Score a hand or a trick, item by item."""
    setting = common.setting_from(game, None, rule, rules)
    scored = setting.spec.score_cards(parse_cards(" ".join(cards)), setting.options)
    if as_json:
        common.print_json(scored)
        return
    from oddhand.terminal.screen import Screen, in_language

    with in_language(language):
        total = Notice(say("terminal.score", score=scored["score"]))
        Screen().show(*display_of(setting.spec).score(scored), total)
