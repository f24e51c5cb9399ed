"""What a move does, in words."""

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.moves import cards_at
from oddhand.core.view import View
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.features import safe_lead, winnable_pot
from oddhand.games.mixture.mind.lookahead import Lookahead
from oddhand.games.mixture.mind.menu import richest_rival
from oddhand.games.mixture.pot import hand_sum
from oddhand.games.mixture.rules import BET, PLAY, Mixture

Values = dict[str, int | str]

_GUESSES = 512
# A raise is called a bluff below the first percentage of best hands, and a bet for value from the second.
_BLUFF_BELOW, _VALUE_FROM = 30, 60


def explain(known: Mixture, move: int, view: View) -> tuple[str, Values]:
    if known.phase == rules.BETTING:
        name, values = _about_bet(known, move, _percent_best(known, view))
    elif known.phase == rules.SECOND:
        name, values = _about_announcement(known, move)
    else:
        name, values = _about_discard(known, move)
    return f"mixture.coach.{name}", {"sum": known.hand_value(known.hands[known.to_move].cards), **values}


def _unseen_ranks(known: Mixture) -> list[int]:
    met = known.hands[known.to_move].cards | known.passed_cards[known.to_move]
    return [rank_of(card) for card in known.deck if not bits.has(met, card)]


def _about_discard(known: Mixture, move: int) -> tuple[str, Values]:
    if move <= rules.PASS_CARDS:
        return "basta", {"count": move - rules.BASTA}
    hand, unseen = known.hands[known.to_move].cards, _unseen_ranks(known)
    thrown = cards_at(hand, move - (rules.PASS_CARDS if known.phase == rules.FIRST else rules.EXCHANGE))
    count, worth = bits.count(thrown), hand_sum(thrown)
    if count == 0:
        return "keeps_all", {}
    if count == 1:
        higher = sum(rank > worth for rank in unseen)
        return "swaps_one", {"worth": worth, "percent": round(100 * higher / len(unseen))}
    return "swaps_several", {"count": count, "worth": worth, "new": round(count * sum(unseen) / len(unseen))}


def _about_announcement(known: Mixture, move: int) -> tuple[str, Values]:
    seat = known.to_move
    if move == rules.REDEAL:
        return "redeal", {}
    if move == rules.FORCE:
        return "force", {"price": min(known.force_price, known.scores[seat]), "pot": known.pot}
    if seat == known.dealer and bits.count(known.playing) == 1:
        payment = known.lone_payment(bits.lowest(known.playing))
        if move == rules.PASS:
            return "pays_lone", {"payment": payment}
        return "avoids_lone", {"payment": payment, "price": move - PLAY}
    if move == rules.PASS:
        unseen = _unseen_ranks(known)
        average = sum(unseen) / len(unseen)
        after = round(sum(max(average, rank_of(card)) for card in bits.listed(known.hands[seat].cards)))
        return (
            ("passes", {"after": after}) if after > hand_sum(known.hands[seat].cards) else ("passes_high", {})
        )
    if known.playing == 0:
        return "plays_first", {
            "price": move - PLAY,
            "payment": min(known.lone_multiple * (move - PLAY), known.scores[known.dealer]),
        }
    return "plays", {"price": move - PLAY}


def _percent_best(known: Mixture, view: View) -> int:
    """How often the hand is the best of those still in, a tie counting half. To the nearest five."""
    total = hand_sum(known.hands[known.to_move].cards)
    to_beat = Lookahead(known, view, known.to_move, 0).sums_to_beat(_GUESSES)
    return 5 * round(10 * float((to_beat < total).mean() + (to_beat <= total).mean()))


def _about_bet(known: Mixture, move: int, percent: int) -> tuple[str, Values]:
    held, pot = known.scores[known.to_move], winnable_pot(known)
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


def _about_fold(known: Mixture, values: Values) -> tuple[str, Values]:
    seat, deals_after = known.to_move, known.deals - known.deals_done - 1
    best_other = max(chips for other, chips in enumerate(known.scores) if other != seat)
    lead = known.scores[seat] - max(best_other, richest_rival(known) + known.pot)
    if lead > safe_lead(known, deals_after):
        return "folds_ahead", {"lead": lead}
    if deals_after == 0 and lead < 0:
        return "folds_behind", {"gap": -lead}
    return "folds", values
