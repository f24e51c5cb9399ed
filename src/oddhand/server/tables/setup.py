"""Setting a table up: the games on offer, a new table, its next game, its line-up and its settings."""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from oddhand.core.cards import names_of
from oddhand.core.files import read_json
from oddhand.core.options import plain_key
from oddhand.core.spec import GameSpec
from oddhand.games import GAMES, Setting, guide_file, settle
from oddhand.server.identity import checked_name, new_id
from oddhand.server.refusals import Refusal, refused_as
from oddhand.server.tables import messages, people, play
from oddhand.server.tables.match import Match
from oddhand.server.tables.state import Member, NextGame, Player, Rules, TableState

COVER_CARDS = 4


class Guide(BaseModel):
    players: int
    dealer: int
    seed: int
    rules: Rules = {}


def chosen(game: str, players: int | None, rules: Rules | None) -> Setting:
    with refused_as("bad_rules", game=plain_key(game)):
        return settle(game, players, rules)


def changed_rules(setting: Setting) -> list[str]:
    defaults = setting.spec.options().to_dict()
    return [key for key, value in setting.options.to_dict().items() if value != defaults[key]]


def next_game(setting: Setting) -> NextGame:
    return NextGame(game=setting.spec.name, rules=setting.options.to_dict(), changed=changed_rules(setting))


def describe_setting(setting: Setting) -> dict[str, Any]:
    plan = next_game(setting)
    return {"game": plan.game, "rules": plan.rules, "changed": plan.changed, "players": setting.players}


@cache
def describe_game(spec: GameSpec) -> dict[str, Any]:
    folder, deck = spec.part("web"), sorted(set(spec.state.deck))
    return {
        "name": spec.name,
        "min_players": spec.min_players,
        "max_players": spec.max_players,
        "default_players": spec.default_players,
        "teams": spec.state.teams,
        "guided": guide_file(spec) is not None,
        "assets": [name for name in ("table.js", "table.css") if folder and Path(folder, name).is_file()],
        "cover": names_of(sorted(random.Random(spec.name).sample(deck, min(len(deck), COVER_CARDS)))),
        "defaults": spec.options().to_dict(),
        "presets": {name: dict(rules) for name, rules in spec.presets.items()},
        "schema": spec.options.model_json_schema(),
    }


def decks_for(setting: Setting) -> list[dict[str, Any]]:
    """The cards in play under these rules, for each range of table sizes that has the same."""
    spec, decks = setting.spec, list[dict[str, Any]]()
    for players in range(spec.min_players, spec.max_players + 1):
        start = spec.set_up(setting.options, players)
        cards = names_of(sorted(start.table_deck()))
        if not decks or decks[-1]["cards"] != cards:
            decks.append({"fewest": players, "cards": cards})
        decks[-1]["most"] = players
    return decks


def guide_to(spec: GameSpec) -> Guide:
    if (file := guide_file(spec)) is None:
        raise Refusal("bad_rules", f"{spec.name} has no guided deal.")
    return Guide.model_validate(read_json(file))


def new_table(
    person: str, wanted: messages.NewTable, house: Setting | None
) -> tuple[TableState, Match | None]:
    setting = _setting_for(wanted, house)
    guide = guide_to(setting.spec) if wanted.guided else None
    if guide:
        setting = chosen(setting.spec.name, guide.players, guide.rules)
    host = Member(id=new_id(6), name=checked_name(wanted.name, may_be_empty=True), person=person)
    state = TableState(id=new_id(), host=host.id, members=[host], next=next_game(setting))
    people.fit(state)
    if not (wanted.start or guide):
        return state, None
    state.for_friends = False
    people.fill(state, setting.players, people.DEFAULT_LEVEL if guide else wanted.level)
    if not guide:
        return state, play.deal(state)
    state.settings.locked = state.settings.open_look = True
    return state, play.deal(state, seed=guide.seed, dealer=guide.dealer)


def _setting_for(wanted: messages.NewTable, house: Setting | None) -> Setting:
    if house is None or wanted.game not in (None, house.spec.name):
        return chosen(wanted.game or next(iter(GAMES)), wanted.players, wanted.rules)
    players = house.players if wanted.players is None else wanted.players
    return chosen(house.spec.name, players, house.options.to_dict() if wanted.rules is None else wanted.rules)


def set_up(state: TableState, message: messages.Setup) -> None:
    game = message.game or state.next.game
    kept = state.next.rules if game == state.next.game else {}
    plan = next_game(chosen(game, None, kept if message.rules is None else message.rules))
    plan.lineup, state.next = state.next.lineup, plan
    people.fit(state)


def line_up(state: TableState, message: messages.Lineup) -> None:
    room = GAMES[state.next.game].max_players
    if len(message.seats) > room:
        raise Refusal("bad_message", f"This game has room for {room} players.")
    players: list[Player] = []
    for place in message.seats:
        if (place.member is None) == (place.bot is None):
            raise Refusal("bad_message", "A seat holds either a member or a bot.")
        if place.member is None:
            players.append(Player(bot=place.bot))
            continue
        member = people.find(state.active, place.member)
        if any(player.member == member.id for player in players):
            raise Refusal("bad_message", "Nobody can have two seats.")
        member.plays = True
        players.append(Player(member=member.id, name=member.name))
    state.next.lineup = players
    people.fit(state)


def change_settings(state: TableState, message: messages.ChangeSettings) -> None:
    changes = message.model_dump(exclude_unset=True, exclude={"type", "id"})
    if state.challenge and changes.keys() - {"pace"}:
        raise Refusal("not_now", "In a challenge only the pace can be changed.")
    state.settings = replace(state.settings, **changes)
