"""What Basketball's cards and sets are worth."""

from functools import lru_cache
from itertools import groupby, product
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from typing_extensions import TypedDict

from oddhand.core.cards import check_held
from oddhand.kit import JOKER, Card, CardError, has, names_of, rank_of

if TYPE_CHECKING:
    from oddhand.games.basketball.rules import Basketball

SLOTS = 10
MOST_OF_A_RANK = 8
# The length of a rank's row in `worth_table`. It has room for one card too many, so that gains need no check.
WORTH_ROW = MOST_OF_A_RANK + 2

_KINDS = {4: "four", 3: "three", 2: "pair", 1: "single"}


class Item(TypedDict):
    kind: str
    cards: list[str]
    points: int


class HandScore(TypedDict):
    cards: list[str]
    items: list[Item]
    points: int


def add_card(counts: int, card: Card) -> int:
    """`counts` holds the number of cards of each rank in four bits."""
    return counts + (1 << 4 * rank_of(card))


def count_of(counts: int, rank: int) -> int:
    return counts >> 4 * rank & 15


def split(rules: "Basketball", rank: int, count: int) -> list[tuple[int, int]]:
    """The size and points of each set and single card that `count` cards of a rank make."""
    if count < 2:
        return [(1, rules.card_points(rank))] * count
    sets = rules.set_points()
    points = (0, rules.card_points(rank), sets[2], sets[3], sets[4])
    sizes = [1] * count if has(rules.unpaired, rank) else _sizes(count, points, rules.big_sets == "best")
    return [(size, points[size]) for size in sizes]


@lru_cache(maxsize=4096)
def _sizes(count: int, points: tuple[int, ...], best: bool) -> list[int]:
    splits = [[4] * (count // 4) + [count % 4] * (count % 4 > 0)]
    for fours, threes, pairs in product(range(3), range(3), range(5)) if best and count > 4 else ():
        sets = [4] * fours + [3] * threes + [2] * pairs
        if sum(sets) <= count:
            splits.append(sets + [1] * (count - sum(sets)))
    return max(splits, key=lambda sizes: sum(points[size] for size in sizes))


def worth_table(rules: "Basketball") -> list[int]:
    """The points for `count` cards of `rank`, at `rank * WORTH_ROW + count`."""
    return [
        sum(points for _, points in split(rules, rank, count))
        for rank in range(JOKER + 1)
        for count in range(WORTH_ROW)
    ]


def itemise(rules: "Basketball", cards: list[Card]) -> HandScore:
    """The points for any number of cards, with each set and single, the richest first."""
    items: list[Item] = []
    for rank, names in _by_rank(tuple(cards)):
        first = 0
        for size, points in split(rules, rank, len(names)):
            items.append({"kind": _KINDS[size], "cards": names[first : first + size], "points": points})
            first += size
    items.sort(key=lambda item: (len(item["cards"]), item["points"]), reverse=True)
    return {"cards": names_of(cards), "items": items, "points": sum(map(itemgetter("points"), items))}


# A hand is in its seat's view at every move, and changes at few.
@lru_cache(maxsize=4096)
def _by_rank(cards: tuple[Card, ...]) -> list[tuple[int, list[str]]]:
    return [(rank, names_of(alike)) for rank, alike in groupby(sorted(cards), rank_of)]


def score_cards(start: "Basketball", cards: list[Card]) -> dict[str, Any]:
    if len(cards) != SLOTS:
        raise CardError(f"A Basketball hand is ten cards; that is {len(cards)}.")
    check_held(cards, start.deck, "Basketball uses two decks at most")
    items: dict[str, Any] = dict(itemise(start, cards))
    return {"score": items.pop("points"), **items}
