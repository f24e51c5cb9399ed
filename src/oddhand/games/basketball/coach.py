"""What a move does, in words."""

from collections.abc import Callable

from oddhand.core import bits
from oddhand.core.cards import KING, NO_CARD, RANKS, rank_of
from oddhand.core.parts import Sentence
from oddhand.games.basketball.rules import DRAW, FLIP, SWAP, TOP_ROW, Basketball
from oddhand.games.basketball.scoring import SLOTS, add_card, count_of

_SETS = {2: "pair", 3: "three", 4: "four"}
# The fewest points that are given as a reason: in one's own hand, and in a card that may not be reached.
_CLEAR_GAIN, _CLEAR_PROSPECT = 2, 5


def explain(known: Basketball, move: int, worlds: Callable[[], list[Basketball]]) -> Sentence:
    own = _own(known)
    name, values = _about_draw(known, own) if move == DRAW else _about_slot(known, own, move)
    return f"basketball.coach.{name}", values


def contrast(known: Basketball, move: int, other: int, points: float) -> Sentence | None:
    if (more := _net_gain(known, move) - _net_gain(known, other)) >= _CLEAR_GAIN:
        return "basketball.coach.versus.more", {"points": round(more)}
    (gift, _), (other_gift, rank) = _left_to_follower(known, move), _left_to_follower(known, other)
    if other_gift - gift >= _CLEAR_PROSPECT:
        return "basketball.coach.versus.denies", {"card": _word("card", rank), "worth": other_gift}
    (gain, rank), (other_gain, _) = _next_draw(known, move), _next_draw(known, other)
    if gain - other_gain >= _CLEAR_PROSPECT:
        return "basketball.coach.versus.next_draw", {"card": _word("card", rank), "gain": f"{gain:+}"}
    if (
        move == DRAW
        and _card_to_come(known, 0) != NO_CARD
        and known.slots[known.to_move].face_down.bit_count() > 1
    ):
        return "basketball.coach.versus.order", {}
    return ("basketball.coach.versus.later", {"points": round(points)}) if round(points) > 0 else None


def kind_of_mistake(known: Basketball, move: int, better: int) -> str:
    if DRAW in (move, better):
        name = "missed_discard" if move == DRAW else "poor_discard"
    elif (move >= FLIP) != (better >= FLIP):
        name = "missed_draw" if move >= FLIP else "poor_draw"
    else:
        name = "wrong_flip" if move >= FLIP else "wrong_slot"
    return f"basketball.coach.mistake.{name}"


def _own(known: Basketball) -> int:
    return known.rank_counts(known.to_move, known.slots[known.to_move].seen_by(known.to_move))


def _held(known: Basketball, move: int) -> int:
    """The rank in the slot that the move names, or 0 if the seat has not seen it."""
    slot = move if move < DRAW else (move - SWAP) % SLOTS
    return rank_of(known.slots[known.to_move].cells[slot]) if bits.has(TOP_ROW, slot) else 0


def _offered(known: Basketball) -> int:
    return rank_of(known.stock.top() if known.is_drawing() else known.pile.top())


def _card_to_come(known: Basketball, draws: int) -> int:
    """The stock's top card after so many more draws, if the seat on turn can know it."""
    if draws < known.stock.size:
        is_known = (known.recycled and known.recycle == "turn") or (known.is_drawing() and draws == 0)
        return known.stock.cells[known.stock.size - 1 - draws] if is_known else NO_CARD
    # The pile is turned over by then, and its oldest card starts the next one. Its top card may yet be taken.
    place = draws + 1 - known.stock.size
    return known.pile.cells[place] if place < known.pile.size - 1 and known.recycle == "turn" else NO_CARD


def _hidden(known: Basketball) -> dict[int, int]:
    """By rank, how many cards the seat on turn has not seen."""
    seen = sum(
        known.rank_counts(seat, known.slots[seat].seen_by(known.to_move)) for seat in range(known.players)
    )
    seen += sum(add_card(0, card) for card in (*known.pile, *known.stock) if card != NO_CARD)
    return {rank: 4 * known.deck_count() - count_of(seen, rank) for rank in range(1, KING + 1)}


def _put_in(known: Basketball, move: int, rank: int) -> int:
    """What the hand gains when a card of the rank replaces the one in the move's slot."""
    own, held = _own(known), _held(known, move)
    others = own - (1 << 4 * held) if held else own
    return known.gain(others, rank) - (known.gain(others, held) if held else _unseen_gain(known, own))


def _net_gain(known: Basketball, move: int) -> float:
    if move != DRAW:
        return 0 if move >= FLIP else _put_in(known, move, _offered(known))
    card, slots = _card_to_come(known, 0), bits.listed(known.slots[known.to_move].face_down)
    counts = _hidden(known)
    if known.recycled:
        cards = list(known.stock) if card == NO_CARD else [card]
        counts = {rank: [rank_of(each) for each in cards].count(rank) for rank in counts}
    gains = [
        count * max(0, *(_put_in(known, slot, rank) for slot in slots))
        for rank, count in counts.items()
        if count
    ]
    return sum(gains) / sum(counts.values())


def _left_to_follower(known: Basketball, move: int) -> tuple[int, int]:
    """The most that a card known to be on offer would add to the next player's open cards, and its rank."""
    follower = known.seat_after(known.to_move)
    discarded = 0 if move == DRAW else _offered(known) if move >= FLIP else _held(known, move)
    ranks = [rank for rank in (discarded, rank_of(_card_to_come(known, int(move >= DRAW)))) if rank]
    counts = known.rank_counts(follower, known.slots[follower].face_up())
    return max(
        [(known.gain(counts, rank), rank) for rank in ranks if known.slots[follower].face_down],
        default=(0, 0),
    )


def _next_draw(known: Basketball, move: int) -> tuple[int, int]:
    """What the seat's next card would add if all the others draw, and its rank."""
    card = _card_to_come(known, int(move >= DRAW) + known.players - 1)
    if card == NO_CARD or known.slots[known.to_move].face_down.bit_count() == 1:
        return 0, 0
    return known.gain(_own(known), rank_of(card)), rank_of(card)


def _about_draw(known: Basketball, own: int) -> Sentence:
    offered = known.gain(own, rank_of(known.pile.top()))
    card = _card_to_come(known, 0)
    if card != NO_CARD:
        return "draw_known", {"card": _word("card", rank_of(card)), "gain": _gain(known, own, rank_of(card))}
    if known.recycled:
        rest = list(known.stock)
        mean = round(sum(known.gain(own, rank_of(card)) for card in rest) / len(rest))
    else:
        mean = _unseen_gain(known, own)
    return "draw", {"offered": offered, "mean": mean}


def _about_slot(known: Basketball, own: int, move: int) -> Sentence:
    offered, held = _offered(known), _held(known, move)
    others = own - (1 << 4 * held) if held else own
    values: dict[str, int | str] = {"also": _warning(known, offered if move >= FLIP else held)}
    if held:
        values |= {"held": _word("card", held), "worth": known.gain(others, held)}
    else:
        values["worth"] = _unseen_gain(known, own)
    seen = "known" if held else "unseen"
    if move >= FLIP:
        return f"flip_{seen}", {**values, "gain": _gain(known, own, offered)}
    values["gain"] = _gain(known, others, offered)
    size = count_of(others, offered) + 1
    if size == 1 or bits.has(known.unpaired, offered):
        return f"single_{seen}", {**values, "card": _word("card", offered)}
    made = f"basketball.coach.set.{_SETS.get(size, 'more')}"
    return f"set_{seen}", {**values, "set": made, "cards": _word("cards", offered)}


def _warning(known: Basketball, discarded: int) -> str:
    follower = known.seat_after(known.to_move)
    open_cards = known.rank_counts(follower, known.slots[follower].face_up())
    matches = discarded and count_of(open_cards, discarded) and known.slots[follower].face_down
    return "basketball.coach.feeds" if matches and not bits.has(known.unpaired, discarded) else ""


def _unseen_gain(known: Basketball, own: int) -> int:
    hidden = _hidden(known)
    return round(
        sum(count * known.gain(own, rank) for rank, count in hidden.items()) / max(1, sum(hidden.values()))
    )


def _gain(known: Basketball, counts: int, rank: int) -> str:
    return f"{known.gain(counts, rank):+}"


def _word(form: str, rank: int) -> str:
    return f"basketball.coach.{form}.{RANKS[rank - 1]}"
