"""What a move does, in words."""

from oddhand.core import bits
from oddhand.core.cards import KING, NO_CARD, RANKS, rank_of
from oddhand.core.view import View
from oddhand.games.basketball.rules import DRAW, FLIP, Basketball
from oddhand.games.basketball.scoring import count_of
from oddhand.games.basketball.skill import card_to_come, hidden_of, outlook
from oddhand.games.basketball.strategy import rank_in, slot_of

_SETS = {2: "pair", 3: "three", 4: "four"}

Values = dict[str, int | str]


def explain(known: Basketball, move: int, view: View) -> tuple[str, Values]:
    own = outlook(known)[0]
    name, values = _about_draw(known, own) if move == DRAW else _about_slot(known, own, move)
    return f"basketball.coach.{name}", values


def _about_draw(known: Basketball, own: int) -> tuple[str, Values]:
    offered = known.gain(own, rank_of(known.pile.top()))
    card = card_to_come(known, 0)
    if card != NO_CARD:
        return "draw_known", {"card": _word("card", rank_of(card)), "gain": _gain(known, own, rank_of(card))}
    if known.recycled:
        rest = list(known.stock)
        mean = round(sum(known.gain(own, rank_of(card)) for card in rest) / len(rest))
    else:
        mean = _unseen_gain(known, own)
    return "draw", {"offered": offered, "mean": mean}


def _about_slot(known: Basketball, own: int, move: int) -> tuple[str, Values]:
    offered = rank_of(known.stock.top() if known.is_drawing() else known.pile.top())
    held = rank_in(known, slot_of(move))
    others = own - (1 << 4 * held) if held else own
    values: Values = {"also": _warning(known, offered if move >= FLIP else held)}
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
    matches = discarded and count_of(outlook(known)[1], discarded) and known.slots[follower].face_down
    return "basketball.coach.feeds" if matches and not bits.has(known.unpaired, discarded) else ""


def _unseen_gain(known: Basketball, own: int) -> int:
    shared = outlook(known)
    hidden = {rank: hidden_of(known, shared, rank) for rank in range(1, KING + 1)}
    return round(sum(count * known.gain(own, rank) for rank, count in hidden.items()) / sum(hidden.values()))


def _gain(known: Basketball, counts: int, rank: int) -> str:
    return f"{known.gain(counts, rank):+}"


def _word(form: str, rank: int) -> str:
    return f"basketball.coach.{form}.{RANKS[rank - 1]}"
