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
    each,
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
_ABOVE_TEN = 11

COMBINATIONS = ("none", "pair", "two_pairs", "three", "run", "flush", "straight_flush", "four")
NOTHING, PAIR, TWO_PAIRS, THREE, RUN, FLUSH, STRAIGHT_FLUSH, FOUR = range(len(COMBINATIONS))


class TrickScore(TypedDict):
    cards: list[str]
    values: list[int]
    pips: int
    combination: str
    bonus: int
    points: int


def value_of(card: Card) -> int:
    """For taking tricks: the Devil is lowest and the Angel highest."""
    return 0 if card == DEVIL else _ABOVE_TEN if card == ANGEL else rank_of(card)


def pips_of(rules: "Angel", card: Card) -> int:
    """What a card adds to its trick's points."""
    return rules.angel_value if card == ANGEL else value_of(card)


def bonus_for(rules: "Angel", combination: int) -> int:
    return rules.bonuses[combination]


def best_combination(rules: "Angel", a: Card, b: Card, c: Card, d: Card) -> int:
    """Of the combinations that four cards make, the one with the highest bonus; of equal ones, the rarer."""
    best = NOTHING
    for combination in each(_combinations(rules, a, b, c, d)):
        if rules.bonuses[combination] >= rules.bonuses[best]:
            best = combination
    return best


def _combinations(rules: "Angel", a: Card, b: Card, c: Card, d: Card) -> int:
    """A set. Three of a rank also make a pair, and so on."""
    cards = only(a) | only(b) | only(c) | only(d)
    has_angel, has_devil = has(cards, ANGEL), has(cards, DEVIL)
    ra, rb, rc, rd = rank_of(a), rank_of(b), rank_of(c), rank_of(d)
    # Of the six ways to pick two cards, those that match: 1 in a pair, 2 in two pairs, 3 in three, 6 in four.
    matches = int(ra == rb) + int(ra == rc) + int(ra == rd) + int(rb == rc) + int(rb == rd) + int(rc == rd)
    if matches == 6 or (matches == 3 and has_angel):
        return only(PAIR) | only(THREE) | only(FOUR)
    if matches == 1 and has_angel:
        # She joins the pair, or pairs the odd card. She cannot stand for the Devil.
        return only(PAIR) | only(THREE) | int(not has_devil) << TWO_PAIRS
    if matches:
        return only(PAIR) | int(matches == 3) << THREE | int(matches == 2) << TWO_PAIRS

    # The Angel takes whichever rank and suit are wanted, so only the other cards need to fit.
    others = cards & ~only(ANGEL)
    is_run = not has_devil and others < only(card_of(rank_of(lowest(others)) + 4, 0))
    is_flush = others & ~cards_of_suit(suit_of(lowest(others))) == 0 and (rules.devil_suited or not has_devil)
    made = int(has_angel) << PAIR | int(is_run) << RUN | int(is_flush) << FLUSH
    return made | int(is_run and is_flush) << STRAIGHT_FLUSH


def itemise(rules: "Angel", cards: list[Card]) -> TrickScore:
    """A trick's points and the reasons for them."""
    combination = best_combination(rules, *cards) if len(cards) == 4 else NOTHING
    values, bonus = [pips_of(rules, card) for card in cards], bonus_for(rules, combination)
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
