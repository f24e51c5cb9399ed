"""What a move does, in words."""

from collections.abc import Callable
from statistics import fmean

from oddhand.core import bits
from oddhand.core.moves import cards_at
from oddhand.core.parts import Sentence
from oddhand.games.mixture import rules
from oddhand.games.mixture.rules import BET, PLAY, Mixture

Values = dict[str, int | str]

# A raise is called a bluff below the first percentage of best hands, and a bet for value from the second.
_BLUFF_BELOW, _VALUE_FROM = 30, 60


def explain(known: Mixture, move: int, worlds: Callable[[], list[Mixture]]) -> Sentence:
    if known.phase == rules.BETTING:
        name, values = _about_bet(known, move, worlds())
    elif known.phase == rules.SECOND:
        name, values = _about_announcement(known, move)
    else:
        name, values = _about_discard(known, move)
    return f"mixture.coach.{name}", {"sum": known.hand_value(known.hands[known.to_move].cards), **values}


def contrast(known: Mixture, move: int, other: int, points: float) -> Sentence | None:
    if round(points) > 0:
        return "mixture.coach.versus.chips", {"count": round(points)}
    return ("mixture.coach.versus.standing", {}) if round(points) < 0 else None


def kind_of_mistake(known: Mixture, move: int, better: int) -> str:
    if known.phase == rules.SECOND:
        name = "timid" if move == rules.PASS else "eager" if better == rules.PASS else "announcement"
    elif known.phase != rules.BETTING:
        name = "exchange"
    elif rules.FOLD in (move, better):
        name = "early_fold" if move == rules.FOLD else "late_fold"
    else:
        name = "big_bet" if move > better else "small_bet"
    return f"mixture.coach.mistake.{name}"


def _gains(known: Mixture, kept: int) -> list[int]:
    """What each card that the seat has not seen would add to the cards kept."""
    met, before = known.hands[known.to_move].cards | known.passed_cards[known.to_move], known.hand_value(kept)
    unseen = (card for card in known.table_deck() if not bits.has(met, card))
    return [known.hand_value(kept | bits.only(card)) - before for card in unseen]


def _sum_after_exchange(known: Mixture) -> float:
    """On average, with the best choice of cards to throw."""
    hand = known.hands[known.to_move].cards
    choices = (cards_at(hand, places) for places in range(1 << bits.count(hand)))
    return max(
        known.hand_value(kept) + bits.count(hand ^ kept) * fmean(_gains(known, kept)) for kept in choices
    )


def _about_discard(known: Mixture, move: int) -> Sentence:
    if move <= rules.PASS_CARDS:
        return "basta", {"count": move - rules.BASTA}
    hand = known.hands[known.to_move].cards
    thrown = cards_at(hand, move - (rules.PASS_CARDS if known.phase == rules.FIRST else rules.EXCHANGE))
    count, worth = bits.count(thrown), known.hand_value(hand) - known.hand_value(hand ^ thrown)
    gains = _gains(known, hand ^ thrown)
    if count == 0:
        return "keeps_all", {}
    if count == 1:
        higher = sum(gain > worth for gain in gains)
        return "swaps_one", {"worth": worth, "percent": round(100 * higher / len(gains))}
    return "swaps_several", {"count": count, "worth": worth, "new": round(count * fmean(gains))}


def _about_announcement(known: Mixture, move: int) -> Sentence:
    seat = known.to_move
    if move == rules.REDEAL:
        return "redeal", {}
    if move == rules.FORCE:
        return "force", {"price": min(known.force_price, known.scores[seat]), "pot": known.pot}
    if seat == known.dealer and bits.count(known.playing) == 1:
        lone = bits.lowest(known.playing)
        payment, bet = known.lone_payment(lone), known.play_bets[lone]
        values: Values = {"payment": payment, "pot": known.pot - bet, "price": move - PLAY}
        takes_pot = _lone_takes_pot(known, payment)
        if move == rules.PASS:
            return "pays_lone_pot" if takes_pot else "pays_lone", values
        return "avoids_lone_pot" if takes_pot else "avoids_lone", values
    if move == rules.PASS:
        now, after = known.hand_value(known.hands[seat].cards), round(_sum_after_exchange(known))
        return ("passes", {"after": after}) if after > now else ("passes_high", {})
    if known.playing == 0:
        payment = min(known.lone_multiple * (move - PLAY), known.scores[known.dealer])
        takes_pot = _lone_takes_pot(known, payment) or move - PLAY == known.scores[seat] == 0
        return "plays_first_pot" if takes_pot else "plays_first", {
            "price": move - PLAY,
            "payment": payment,
            "pot": known.pot,
        }
    return "plays", {"price": move - PLAY}


def _lone_takes_pot(known: Mixture, payment: int) -> bool:
    is_anyone_broke = (
        payment == known.scores[known.dealer] or known.dealt_in & ~known.with_chips & ~known.playing
    )
    return known.lone_pot == "taken" or known.deals_done + 1 == known.deals or bool(is_anyone_broke)


def _percent_best(seat: int, worlds: list[Mixture]) -> int:
    """How often the hand is the best of those still in, with ties shared. To the nearest five."""
    winners = [world.best_hands(world.unfolded) for world in worlds]
    return 5 * round(20 * sum(bits.has(best, seat) / bits.count(best) for best in winners) / len(worlds))


def _about_bet(known: Mixture, move: int, worlds: list[Mixture]) -> Sentence:
    held = known.scores[known.to_move]
    # What lies above the seat's reach is not its to win.
    pot = known.pot - sum(max(0, wager - known.wagers[known.to_move] - held) for wager in known.wagers)
    if not worlds:
        return "holds", {"pot": pot}
    percent = _percent_best(known.to_move, worlds)
    price = min(max(1, known.stake), held)
    values: Values = {"percent": percent, "pot": pot, "price": price}
    if move == rules.FOLD:
        return _about_fold(known, values)
    if move - BET > price:
        name = (
            "bluffs" if percent < _BLUFF_BELOW else "presses" if percent < _VALUE_FROM else "bets_for_value"
        )
        return name, {**values, "price": move - BET}
    name = "shows" if move == rules.SHOW else "goes_all_in" if price == held else "stays"
    return name, {**values, "needed": round(100 * price / (pot + price))}


def _about_fold(known: Mixture, values: Values) -> Sentence:
    seat, deals_after = known.to_move, known.deals - known.deals_done - 1
    best_other = max(chips for other, chips in enumerate(known.scores) if other != seat)
    richest_left = max(known.scores[other] for other in bits.each(known.unfolded) if other != seat)
    lead = known.scores[seat] - max(best_other, richest_left + known.pot)
    # About the lead that would survive folding in every deal to come.
    if lead > deals_after * (2 * known.ante + 1):
        return "folds_ahead", {"lead": lead}
    if deals_after == 0 and lead < 0:
        return "folds_behind", {"gap": -lead}
    return "folds", values
