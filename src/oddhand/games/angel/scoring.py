"""What Angel's cards and tricks are worth."""

from typing import TYPE_CHECKING, Any

from typing_extensions import TypedDict

from oddhand.core.cards import check_held
from oddhand.kit import (
    HEARTS,
    JACK,
    QUEEN,
    SPADES,
    Card,
    CardError,
    card_of,
    cards_of_suit,
    first,
    has,
    lowest,
    names_of,
    only,
    rank_of,
    suit_of,
)

if TYPE_CHECKING:
    from oddhand.games.angel.rules import Angel

DEVIL, ANGEL = card_of(JACK, SPADES), card_of(QUEEN, HEARTS)
PIP_CARDS = 40  # Ace to ten, which are the cards below this number.
DECK = first(PIP_CARDS) | only(DEVIL) | only(ANGEL)
DEVIL_VALUE, ANGEL_VALUE = 0, 15

_BONUS_BY_NAME = {
    "none": 0,
    "pair": 20,
    "two_pairs": 20,  # Unless the option two_pair_bonus says otherwise.
    "three": 50,
    "run": 50,
    "flush": 50,
    "straight_flush": 100,
    "four": 100,
}
COMBINATIONS, BONUSES = tuple(_BONUS_BY_NAME), tuple(_BONUS_BY_NAME.values())
NOTHING, PAIR, TWO_PAIRS, THREE, RUN, FLUSH, STRAIGHT_FLUSH, FOUR = range(len(COMBINATIONS))


class TrickScore(TypedDict):
    cards: list[str]
    values: list[int]
    pips: int
    combination: str
    bonus: int
    points: int


def value_of(card: Card) -> int:
    return DEVIL_VALUE if card == DEVIL else ANGEL_VALUE if card == ANGEL else rank_of(card)


def bonus_for(rules: "Angel", combination: int) -> int:
    return rules.two_pair_bonus if combination == TWO_PAIRS else BONUSES[combination]


def best_combination(rules: "Angel", a: Card, b: Card, c: Card, d: Card) -> int:
    """The combination with the highest bonus that four cards make."""
    cards = only(a) | only(b) | only(c) | only(d)
    has_angel, has_devil = has(cards, ANGEL), has(cards, DEVIL)
    ra, rb, rc, rd = rank_of(a), rank_of(b), rank_of(c), rank_of(d)
    # Of the six ways to pick two cards, those that match: 1 in a pair, 2 in two pairs, 3 in three, 6 in four.
    matches = int(ra == rb) + int(ra == rc) + int(ra == rd) + int(rb == rc) + int(rb == rd) + int(rc == rd)
    if matches == 6 or (matches == 3 and has_angel):
        return FOUR
    if matches == 1 and has_angel:
        # She joins the pair, or pairs the odd card where that pays more. She cannot stand for the Devil.
        return TWO_PAIRS if bonus_for(rules, TWO_PAIRS) > bonus_for(rules, THREE) and not has_devil else THREE
    if matches:
        return THREE if matches == 3 else TWO_PAIRS if matches == 2 else PAIR

    # The Angel takes whichever rank and suit are wanted, so only the other cards need to fit.
    others = cards & ~only(ANGEL)
    is_run = not has_devil and others < only(card_of(rank_of(lowest(others)) + 4, 0))
    is_flush = others & ~cards_of_suit(suit_of(lowest(others))) == 0 and (rules.devil_suited or not has_devil)
    if is_run:
        return STRAIGHT_FLUSH if is_flush else RUN
    if is_flush:
        return FLUSH
    return PAIR if has_angel else NOTHING


def itemise(rules: "Angel", cards: list[Card]) -> TrickScore:
    """A trick's points and the reasons for them."""
    combination = best_combination(rules, *cards) if len(cards) == 4 else NOTHING
    values, bonus = [value_of(card) for card in cards], bonus_for(rules, combination)
    return {
        "cards": names_of(cards),
        "values": values,
        "pips": sum(values),
        "combination": COMBINATIONS[combination],
        "bonus": bonus,
        "points": sum(values) + bonus,
    }


def score_cards(start: "Angel", cards: list[Card]) -> dict[str, Any]:
    if len(cards) not in (2, 4):
        raise CardError(f"An Angel trick is four cards, or two for the last; that is {len(cards)}.")
    check_held(cards, start.deck, "Angel has one each of ace to ten, the Devil (JS) and the Angel (QH)")
    items: dict[str, Any] = dict(itemise(start, cards))
    return {"score": items.pop("points"), **items}
