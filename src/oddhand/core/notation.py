"""Moves as text: a verb, and then a card, several cards, a suit or a number."""

import re
from functools import cache
from typing import Any

from oddhand.core import bits
from oddhand.core.cards import NAMES, RANKS, SUITS, names_of, parse_card, parse_cards, parse_rank, tidy
from oddhand.core.errors import CardError, MoveError, quote
from oddhand.core.moves import MOST_CHOICES
from oddhand.core.options import whole_number
from oddhand.core.parts import Notation
from oddhand.core.places import Hand, viewer
from oddhand.core.schema import Schema, Verb
from oddhand.core.state import OVER, CardGame

LONGEST_MOVE = 200
_MOST_LISTED = 12
_TIDY_ALREADY = re.compile("([0-9]+|[0-9AJQK]+[CDHS]( [0-9AJQK]+[CDHS])*)?")
_SUIT_WORDS = ("CLUBS", "DIAMONDS", "HEARTS", "SPADES")


class DerivedNotation:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.verbs = tuple(dict.fromkeys(verb.text for verb in schema.verbs.values()))
        # Nearly every move comes as `write` gives it, and is found here at once.
        self._as_written: dict[tuple[str, str], list[tuple[Verb, int]]] = {}
        for verb in (verb for verb in schema.verbs.values() if verb.kind != "cards"):
            for move in range(verb.first, verb.stop)[:MOST_CHOICES]:
                self._as_written.setdefault((verb.text, _argument_text(verb, move)), []).append((verb, move))
        # By phase, the text of each move that has been written and does not depend on a hand.
        self._texts: list[dict[int, str]] = [{} for _ in schema.phases]

    def write(self, state: CardGame, move: int) -> str:
        if text := self._texts[state.phase].get(move):
            return text
        verb = self._schema.verb_of(state.phase, move)
        if verb.kind == "cards":
            return " ".join([verb.text, *names_of(bits.each(state._cards_named(move)))])
        text = f"{verb.text} {_argument_text(verb, move)}".rstrip()
        if move < verb.first + MOST_CHOICES:
            self._texts[state.phase][move] = text
        return text

    def read(self, state: CardGame, verb: str, rest: str) -> int:
        moves, schema = state.moves(), self._schema
        for meant, move in self._as_written.get((verb, rest), ()):
            if moves.has(move) and schema.verb_of(state.phase, move) is meant:
                return move
        on_offer = [
            meant
            for meant in schema.verbs.values()
            if meant.text == verb
            and (legal := moves.first_between(meant.first, meant.stop)) is not None
            and schema.verb_of(state.phase, legal) is meant
        ]
        if not on_offer:
            raise MoveError(state.why_not(state.to_move, verb, None) or f"{verb} is not allowed now")
        # One verb can stand for two moves, with and without an argument.
        meant = min(on_offer, key=lambda meant: (meant.kind == "none") == bool(rest))
        argument = self._argument(state, meant, rest)
        move = meant.first + argument - meant.least
        if not (meant.first <= move < meant.stop and moves.has(move)):
            raise MoveError(self._refusal(state, meant, argument))
        return move

    def _argument(self, state: CardGame, verb: Verb, rest: str) -> int:
        match verb.kind:
            case "none":
                if rest:
                    raise MoveError(f"nothing follows {verb.text!r}")
                return 0
            case "card" | "rank" if not rest:
                raise MoveError(f"it needs a {verb.kind}")
            case "rank":
                return RANKS.index(parse_rank(rest)) + 1
            case "card":
                nicknames = {tidy(name): card for name, card in state.nicknames.items()}
                return nicknames[rest] if rest in nicknames else parse_card(rest)
            case "cards":
                return _positions(getattr(state, str(verb.declaration.among))[state.to_move], rest)
            case "suit":
                for suit, word in enumerate(_SUIT_WORDS):
                    if rest and word.startswith(rest):
                        return suit
                raise MoveError(f"it needs a suit (C, D, H or S), as in '{verb.text} S'")
        number = whole_number(rest)
        if number is None:
            example = f"it needs a whole number, as in '{verb.text} {verb.least + min(2, verb.size - 1)}'"
            raise MoveError(state.why_not(state.to_move, verb.text, None) or example)
        return number - (verb.kind == "slot")

    def _refusal(self, state: CardGame, verb: Verb, argument: int) -> str:
        seat = state.to_move
        if verb.kind == "card":
            if argument not in self._schema.deck:
                return f"{NAMES[argument]} is not in this game"
            places = (place for _, owner, place in self._schema.places_in(vars(state)) if owner == seat)
            hands = [place for place in places if isinstance(place, Hand) and place.viewers & viewer(seat)]
            # A move that names cards the seat does not hold, as a guess does, has other reasons.
            held = sum(hand.cards for hand in hands)
            offered = state.moves().between(verb.first, verb.stop).listed()
            if not bits.has(held, argument) and all(bits.has(held, move - verb.first) for move in offered):
                return f"{NAMES[argument]} is not in the hand"
        if verb.kind == "slot" and not 0 <= argument < verb.size:
            return state.why_not(seat, verb.text, None) or f"the slots are 1 to {verb.size}"
        general = (
            "that amount is outside the limits"
            if verb.kind in ("number", "amount")
            else "it is not allowed now"
        )
        return state.why_not(seat, verb.text, argument) or general


def _argument_text(verb: Verb, move: int) -> str:
    argument = move - verb.first + verb.least
    match verb.kind:
        case "none":
            return ""
        case "card":
            return NAMES[argument]
        case "suit":
            return SUITS[argument]
        case "rank":
            return RANKS[argument - 1]
    return str(argument + (verb.kind == "slot"))


def _positions(hand: Hand, text: str) -> int:
    held, positions = list(hand), 0
    for card in parse_cards(text):
        if card not in held:
            raise MoveError(f"{NAMES[card]} is not in the hand")
        if bits.has(positions, held.index(card)):
            raise MoveError(f"{NAMES[card]} is named twice")
        positions |= bits.only(held.index(card))
    return positions


def read_move(notation: Notation, state: CardGame, text: object) -> int:
    """The legal move that the text names."""
    if state.to_move == OVER:
        raise MoveError(f"Cannot play {quote(text)}: the game is over.")
    try:
        move = notation.read(state, *_split(notation, text))
        if not isinstance(notation, DerivedNotation) and not state.is_legal(move):
            raise MoveError("it is not allowed now")
    except (MoveError, CardError) as error:
        reason, options = str(error).rstrip("."), summarise(notation, state)
        raise MoveError(
            f"Cannot play {quote(text)}: {reason}. Seat {state.to_move} may play: {options}."
        ) from None
    return move


def amount_ranges(notation: Notation, state: CardGame) -> list[dict[str, Any]]:
    start, stop = state.amounts()
    if start == stop:
        return []
    verb, least = notation.write(state, start).split()
    return [{"verb": verb, "min": int(least), "max": int(least) + stop - start - 1}]


def summarise(notation: Notation, state: CardGame) -> str:
    """The legal moves in one line."""
    texts = [notation.write(state, move) for move in state.moves().listed(amounts=False)]
    if len(texts) > _MOST_LISTED:
        texts[_MOST_LISTED // 2 : -_MOST_LISTED // 2] = ["..."]
    for run in amount_ranges(notation, state):
        texts.append(f"{run['verb']} {run['min']}" + (f" to {run['max']}" if run["max"] > run["min"] else ""))
    return ", ".join(texts)


def _split(notation: Notation, text: object) -> tuple[str, str]:
    if not isinstance(text, str) or len(text) > LONGEST_MOVE:
        raise MoveError(f"a move is a text of up to {LONGEST_MOVE} characters")
    verb, _, rest = text.partition(" ")
    if verb in notation.verbs and _TIDY_ALREADY.fullmatch(rest):
        return verb, rest
    words = tidy(text)
    for verb, pattern in _patterns(notation.verbs):
        if found := pattern.match(words):
            return verb, words[found.end() :].strip()
    raise MoveError(f"a move starts with one of {', '.join(notation.verbs)}")


@cache
def _patterns(verbs: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    """Longest first, and with room for a break inside: `all in` and `go-alone` are `allin` and `go_alone`."""
    return [
        (verb, re.compile("[ _-]?".join(verb.upper().replace("_", ""))))
        for verb in sorted(verbs, key=len, reverse=True)
    ]
