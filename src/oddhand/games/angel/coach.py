"""What a card does, in words."""

from oddhand.core import bits
from oddhand.core.view import View
from oddhand.games.angel.rules import FULL_TRICKS, SEATS, Angel
from oddhand.games.angel.scoring import itemise, pips_of, value_of
from oddhand.games.angel.skill import cards_beating

_BIG_BONUS = 50

Values = dict[str, int | str]


def explain(known: Angel, card: int, view: View) -> tuple[str, Values]:
    name, values = _about_discard(known, card) if known.is_in(known.discarding) else _about_play(known, card)
    return f"angel.coach.{name}", values


def _about_discard(known: Angel, card: int) -> tuple[str, Values]:
    return ("blind", {}) if known.is_blind() else ("discard", {"value": pips_of(known, card)})


def _about_play(known: Angel, card: int) -> tuple[str, Values]:
    cards = [*known.trick, card]
    trick = itemise(known, cards)
    values: Values = {"points": trick["points"]}
    takes = known.takes_lead(card)
    if len(cards) == known.trick_length():
        name = "takes" if takes else "leaves"
        if trick["bonus"]:
            made = f"angel.coach.made.{trick['combination']}"
            return f"{name}_bonus", {**values, "bonus": trick["bonus"], "made": made}
        plays_last_next = not takes and known.best_play == 0 and known.tricks_done + 1 < FULL_TRICKS
        return "leaves_to_play_last" if plays_last_next else name, values

    unseen = known.unseen_by(known.to_move)
    threats = bits.count(unseen & cards_beating(known, card))
    values["also"] = _prospect(known, cards, unseen)
    if not takes:
        return "ducks", {"value": pips_of(known, card), "also": values["also"]}
    if threats == 0:
        return "safe", values
    if len(cards) == 1 and 2 * threats > bits.count(unseen):
        return "leads_low", {"value": pips_of(known, card)}
    return "contests", {**values, "count": threats}


def _prospect(known: Angel, cards: list[int], unseen: int) -> str:
    """The key of a further sentence about the bonus that the unfinished trick is heading for, if any."""
    if len(cards) == SEATS - 1:
        big = sum(itemise(known, [*cards, last])["bonus"] >= _BIG_BONUS for last in bits.listed(unseen))
        if big == bits.count(unseen):
            return "angel.coach.also.certain"
        # The Angel alone makes a big bonus of nearly anything.
        if big > 1:
            return "angel.coach.also.big"
    return "angel.coach.also.pair" if value_of(cards[-1]) in map(value_of, cards[:-1]) else ""
