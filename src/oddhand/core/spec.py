"""A declared game as the rest of oddhand uses it: its class, completed with all that is derived from it."""

import importlib
import re
import threading
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from pydantic import ValidationError, create_model, model_validator

from oddhand.core.cards import Card
from oddhand.core.codegen import derived_methods
from oddhand.core.derived_encoding import DerivedEncoding
from oddhand.core.errors import CardError, RuleError, quote
from oddhand.core.history import Recorder
from oddhand.core.notation import DerivedNotation
from oddhand.core.options import Options, whole_number
from oddhand.core.parts import Encoding, Notation, Parts, ViewFields
from oddhand.core.schema import Field, Schema, mistake
from oddhand.core.state import MOST_TALLIES, CardGame
from oddhand.core.view import DerivedViewFields

LONGEST_NAME = 40
# A variant keeps a part of its parent's only while the part must still be right. Most need the same fields,
# moves and phases; these need less or more.
_NEED_NOTHING = ("words", "wording")
_NEED_SAME_DECK = ("encoding",)
_NEVER_INHERITED = ("sampler", "odds", "coach", "network", "specialists")

_lock = threading.RLock()


def spec_of(game: type[CardGame]) -> "GameSpec":
    """Raises GameError if the class is not a whole game."""
    with _lock:
        if "schema" not in vars(game):
            GameSpec(game)
        spec: GameSpec = game.schema.spec
        return spec


class GameSpec:
    def __init__(self, game: type[CardGame]) -> None:
        schema = Schema(game, CardGame)
        _check_settings(game, schema)
        self.state = game
        self.name = name_of_game(game)
        self.min_players, self.max_players = game.min_players, game.max_players
        self.default_players = min(max(game.default_players, game.min_players), game.max_players)
        self.lowest_wins, self.tallies = game.lowest_wins, game.tally_names
        self.options = _options_model(game, schema)
        self.presets = {"published": {}, **game.presets} if "published" not in game.presets else game.presets
        for name, rules in self.presets.items():
            try:
                self.options.read(rules)
            except RuleError as error:
                raise mistake(game, f"the preset {name}: {error}", "presets") from None
        # The rules that end a game after its first deal.
        self.one_deal = game.one_deal or ({"deals": 1} if "deals" in schema.options else {})
        # The file that it was loaded from, if it is not installed.
        self.path: str | None = None
        self._schema, self._derived = schema, dict[str, Any]()
        self._complete(game, schema)
        self.notation: Notation = self.part("notation") or DerivedNotation(schema)
        self.view_fields: ViewFields = self.part("view") or DerivedViewFields(schema)
        self.encoding: Encoding = self.part("encoding")
        self.recorder: type[Recorder] = type(f"Recorded{game.__name__}", (Recorder, game), {})

    def _complete(self, game: type[CardGame], schema: Schema) -> None:
        derives_encoding = self.part("encoding") is None
        if derives_encoding:
            # By seat, phase and verb. It stands in for the history, which an observation cannot hold.
            size = game.max_players * len(schema.phases) * len(schema.verbs)
            schema.fields["moves_made"] = Field(
                "moves_made", "number", "public", False, size, 0, False, False, None, True
            )
            self._derived["encoding"] = DerivedEncoding(schema)
        for method in derived_methods(schema, counts_moves=derives_encoding):
            setattr(game, method.__name__, method)
        game._shuffles_partly = game.stock_reach is not CardGame.stock_reach
        game._has_own_casual = self.owner_of("casual") in (game, None)
        schema.spec, game.schema = self, schema

    def part(self, name: str) -> Any:
        """The game's own or inherited part, or None."""
        owner = self.owner_of(name)
        return _own_part(owner, name) if owner else self._derived.get(name)

    def owner_of(self, name: str) -> type[CardGame] | None:
        """The game, or the game that it is a variant of, whose part it uses."""
        owner = next((game for game in self.state.__mro__ if _own_part(game, name) is not None), None)
        if owner is None or owner is self.state or name in _NEED_NOTHING:
            return owner
        mine, theirs = self._schema, spec_of(owner)._schema
        fits = mine.shape == theirs.shape and (name not in _NEED_SAME_DECK or mine.deck == theirs.deck)
        return owner if fits and name not in _NEVER_INHERITED else None

    def read_players(self, players: object) -> int:
        count = self.default_players if players is None else whole_number(players)
        if count is None or not self.min_players <= count <= self.max_players:
            sizes = f"{self.min_players} to " if self.min_players < self.max_players else "exactly "
            raise RuleError(
                f"{self.name} is for {sizes}{self.max_players} players, not {quote(players)}.", kind="players"
            )
        return count

    def set_up(self, options: Options, players: int) -> Any:
        """The position before the first deal."""
        state = self.state.blank(players, dict(options))
        state.set_up()
        return state

    def recorded(
        self, options: Options, players: int, dealer: int, lasting: Mapping[str, Any] | None = None
    ) -> Recorder:
        """A game that keeps its history, waiting for its first shuffle, or for that of a later deal."""
        start = self.set_up(options, players)
        vars(start).update(lasting or {})
        return self.recorder.begin_game(start, dealer)

    def score_cards(self, cards: list[Card], options: Options) -> dict[str, Any]:
        scorer = self.part("scorer")
        if scorer is None:
            raise CardError(f"{self.name} gives no score to cards on their own.")
        return dict(scorer.score_cards(self.set_up(options, self.max_players), cards))

    def __reduce__(self) -> tuple[Any, ...]:
        """There is one of each, so a copy or a pickle only points to it."""
        return (_loaded, (self.path,)) if self.path else (spec_of, (self.state,))


def _loaded(path: str) -> Any:
    return importlib.import_module("oddhand.games").load(path)


def read_seat(seat: object, players: int, role: str) -> int:
    number = whole_number(seat)
    if number is None or not 0 <= number < players:
        raise RuleError(f"The {role} must be from 0 to {players - 1}, not {quote(seat)}.")
    return number


def _own_part(game: type, name: str) -> Any:
    return getattr(vars(game).get("parts"), name, None)


def name_of_game(game: type[CardGame]) -> str:
    name = vars(game).get("name") or re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", game.__name__).lower()
    if not isinstance(name, str) or not re.fullmatch(f"[a-z][a-z0-9_]{{0,{LONGEST_NAME - 1}}}", name):
        problem = f"a game's name is up to {LONGEST_NAME} of a to z, 0 to 9 and _, unlike {quote(name)}."
        raise mistake(game, problem, "name" * ("name" in vars(game)))
    return name


def _check_settings(game: type[CardGame], schema: Schema) -> None:
    if game.deal is CardGame.deal:
        raise mistake(
            game, f"{game.__name__} has no deal method, to deal the cards.{schema.near_miss('deal')}"
        )
    if not isinstance(game.parts, Parts):
        raise mistake(game, "parts must be a Parts(...).", "parts")
    if game.teams and any(size % game.teams for size in range(game.min_players, game.max_players + 1)):
        raise mistake(game, f"every table size must make {game.teams} equal teams.", "teams")
    if len(game.tally_names) > MOST_TALLIES:
        raise mistake(game, f"a game has {MOST_TALLIES} tallies at most.", "tally_names")
    if schema.has_copies and game.stock_reach is not CardGame.stock_reach:
        raise mistake(game.stock_reach, "stock_reach works only with a single deck.")


def _options_model(game: type[CardGame], schema: Schema) -> type[Options]:
    def go_together(options: Options) -> Options:
        game.check_options(SimpleNamespace(**dict(options)))  # type: ignore[arg-type]
        return options

    declared: Mapping[str, Any] = {
        name: (option.annotation, option.declaration.pydantic_field())
        for name, option in schema.options.items()
    }
    validators: dict[str, Any] = {"go_together": model_validator(mode="after")(go_together)}
    model = create_model(f"{game.__name__}Options", __base__=Options, __validators__=validators, **declared)
    try:
        model.model_validate({name: option.declaration.default for name, option in schema.options.items()})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]) if first["loc"] else ""
        raise mistake(game, f"the default of the option {name} does not fit: {first['msg']}.", name) from None
    # The class is made here, so pickle cannot find it by name.
    model.__reduce__ = lambda options: (_options, (game.schema.spec, options.to_dict()))  # type: ignore
    return model


def _options(spec: GameSpec, rules: Mapping[str, Any]) -> Options:
    return spec.options.read(rules)
