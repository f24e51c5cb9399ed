"""What a card does, in words."""

from collections.abc import Callable

from oddhand.core import bits
from oddhand.core.parts import Sentence
from oddhand.games.angel.rules import FULL_TRICKS, SEATS, Angel
from oddhand.games.angel.scoring import itemise, pips_of, value_of

_BIG_BONUS = 50


def explain(known: Angel, card: int, worlds: Callable[[], list[Angel]]) -> Sentence:
    name, values = _about_discard(known, card) if known.is_in(known.discarding) else _about_play(known, card)
    return f"angel.coach.{name}", values


def contrast(known: Angel, card: int, other: int, points: float) -> Sentence | None:
    keeps: Sentence | None = None
    if value_of(card) < value_of(other):
        keeps = "angel.coach.versus.keeps", {"value": pips_of(known, other)}
    if known.is_in(known.discarding):
        return keeps
    takes, other_takes = known.takes_lead(card), known.takes_lead(other)
    if takes != other_takes:
        return ("angel.coach.versus.takes", {}) if takes else keeps
    more = itemise(known, [*known.trick, card])["points"] - itemise(known, [*known.trick, other])["points"]
    is_last = known.trick.size + 1 == known.trick_length()
    if takes and not is_last and _threats(known, card) < _threats(known, other):
        return "angel.coach.versus.safer", {"threats": _threats(known, other)}
    if takes and is_last and more > 0:
        return "angel.coach.versus.more", {"points": more}
    if not takes and more < 0:
        return "angel.coach.versus.less", {"points": -more}
    if not takes and not is_last and _big_bonuses(known, card) < _big_bonuses(known, other):
        return "angel.coach.versus.spoils", {}
    return keeps


def kind_of_mistake(known: Angel, card: int, better: int) -> str:
    if known.is_in(known.discarding):
        name = "discard"
    elif known.trick.size == 0:
        name = "high_lead" if value_of(card) > value_of(better) else "low_lead"
    elif known.takes_lead(card):
        name = "wrong_winner" if known.takes_lead(better) else "needless_take"
    else:
        name = "missed_trick" if known.takes_lead(better) else "wrong_loser"
    return f"angel.coach.mistake.{name}"


def _threats(known: Angel, card: int) -> int:
    """How many unseen cards would beat it."""
    least = value_of(card) + (known.trick_tie == "first")
    return sum(value_of(other) >= least for other in bits.each(known.unseen_by(known.to_move)))


def _big_bonuses(known: Angel, card: int) -> int:
    """If it is the trick's third card, how many unseen ones would then make a big bonus."""
    unseen = known.unseen_by(known.to_move) if known.trick.size == SEATS - 2 else 0
    return sum(
        itemise(known, [*known.trick, card, last])["bonus"] >= _BIG_BONUS for last in bits.each(unseen)
    )


def _about_discard(known: Angel, card: int) -> Sentence:
    return ("blind", {}) if known.is_blind() else ("discard", {"value": pips_of(known, card)})


def _about_play(known: Angel, card: int) -> Sentence:
    cards = [*known.trick, card]
    trick = itemise(known, cards)
    values: dict[str, int | str] = {"points": trick["points"]}
    takes = known.takes_lead(card)
    if len(cards) == known.trick_length():
        name = "takes" if takes else "leaves"
        if trick["bonus"]:
            made = f"angel.coach.made.{trick['combination']}"
            return f"{name}_bonus", {**values, "bonus": trick["bonus"], "made": made}
        plays_last_next = not takes and known.best_play == 0 and known.tricks_done + 1 < FULL_TRICKS
        return "leaves_to_play_last" if plays_last_next else name, values

    unseen = known.unseen_by(known.to_move)
    threats = _threats(known, card)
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
        big = _big_bonuses(known, cards[-1])
        if big == bits.count(unseen):
            return "angel.coach.also.certain"
        # The Angel alone makes a big bonus of nearly anything.
        if big > 1:
            return "angel.coach.also.big"
    return "angel.coach.also.pair" if value_of(cards[-1]) in map(value_of, cards[:-1]) else ""
