"""Reading a record back into a game."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from oddhand.core.cards import names_of, parse_card
from oddhand.core.errors import CardError, MoveError, RecordError, RuleError, cause_of, quote
from oddhand.core.game import RECORD_FORMAT, Game, Shuffler
from oddhand.core.options import plain_key, whole_number, with_plain_keys
from oddhand.core.spec import GameSpec, read_seat
from oddhand.core.state import CardGame

_REQUIRED = ("format", "game", "players", "dealer", "decks", "moves")
_MOST_NAMED = 6


def replay_steps(
    record: object, find_game: Callable[[object], GameSpec], lasting: Mapping[str, Any] | None = None
) -> Iterator[Game]:
    """One game, yielded after its first deal and again after each move of the record.

    With `lasting`, from a game's history, the record is only the part that begins with that deal.
    """
    fields = _fields_of(record)
    try:
        spec = find_game(fields["game"])
        players = spec.read_players(fields["players"])
        dealer = read_seat(fields["dealer"], players, "dealer")
        options = spec.options.read(fields.get("rules"))
    except RuleError as error:
        raise RecordError(str(error), **cause_of(error), game=plain_key(fields["game"])) from None
    decks, moves = _RecordedDecks(fields["decks"]), fields["moves"]
    game = Game(spec, options, players, dealer, decks.shuffle, lasting)
    yield game
    for number, move in enumerate(moves, start=1):
        decks.moment = f"after move {number}"
        try:
            game.play(move)
        except MoveError as error:
            raise RecordError(
                f"Move {number} of {len(moves)}: {error}", kind="move", number=number, name=move
            ) from None
        yield game
    decks.check_all_used()


def replay_record(record: object, find_game: Callable[[object], GameSpec], later: Shuffler) -> Game:
    game = deque(replay_steps(record, find_game), maxlen=1).pop()
    game.shuffler = later
    return game


def _fields_of(record: object) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise RecordError(f"A record is one JSON object, not {quote(record)}.")
    fields = with_plain_keys({k: v for k, v in record.items() if plain_key(k) in (*_REQUIRED, "rules")})
    if "format" in fields and whole_number(fields["format"]) != RECORD_FORMAT:
        raise RecordError(
            f"Unknown record format {quote(fields['format'])}. This oddhand reads format {RECORD_FORMAT}; "
            "a record from a later one needs an upgrade.",
            kind="format",
        )
    if missing := [key for key in _REQUIRED if fields.get(key) is None]:
        raise RecordError(f"The record has no {', '.join(missing)}. It needs {', '.join(_REQUIRED)}.")
    for key in ("decks", "moves"):
        if not isinstance(fields[key], list | tuple):
            raise RecordError(f"The record's {key} must be a list, not {quote(fields[key])}.")
    return fields


class _RecordedDecks:
    def __init__(self, decks: Sequence[object]) -> None:
        self.decks = decks
        self.used = 0
        self.moment = "for the first deal"

    def _error(self, message: str) -> RecordError:
        return RecordError(message, kind="deck", number=self.used + 1)

    def shuffle(self, state: CardGame) -> None:
        due = list(state.stock)
        place = f"Deck {self.used + 1} (shuffled {self.moment})"
        if self.used == len(self.decks):
            raise self._error(f"{place} is missing. It should hold {len(due)} cards.")
        deck = self.decks[self.used]
        if not isinstance(deck, list | tuple):
            raise self._error(f"{place} must be a list of {len(due)} cards, not {quote(deck)}.")
        if len(deck) > 2 * len(state.deck):
            raise self._error(f"{place} has {len(deck)} cards. It should hold {len(due)}.")
        cards = []
        for number, text in enumerate(deck, start=1):
            try:
                cards.append(parse_card(text))
            except CardError as error:
                raise self._error(f"{place}, card {number}: {error}") from None
        if sorted(cards) != sorted(due):
            faults = _difference("It lacks", due, cards) + _difference("It should not have", cards, due)
            raise self._error(f"{place} is not the {len(due)} cards being shuffled.{faults}")
        state.stock.cells[: len(cards)] = cards[::-1]
        self.used += 1

    def check_all_used(self) -> None:
        if self.used < len(self.decks):
            raise self._error(
                f"Deck {self.used + 1} is spare: the record has {len(self.decks)} decks, "
                f"and its moves call for {self.used}."
            )


def _difference(opening: str, these: list[int], those: list[int]) -> str:
    names = names_of(sorted((Counter(these) - Counter(those)).elements()))
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f" {opening} {' '.join(names[:_MOST_NAMED])}{more}." if names else ""
