"""Designers' measures, from replays of each game: lead changes, comebacks, key decisions, winning cards."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.game import Game, dealer_by_lot, shuffle_by_key
from oddhand.core.places import Trick
from oddhand.core.rng import Rng, derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.games import Setting
from oddhand.jit import compiled, generators
from oddhand.kernels.playout import CASUAL, quick_move
from oddhand.kernels.sampling import new_chain, sample_worlds
from oddhand.lab.kernel import DECISION_STREAM

# Judging a decision takes thousands of playouts, so only a run's first games give one each.
GAMES_WITH_A_DECISION = 400
_WORLDS = 256
_MOST_MOVES_TRIED = 8
# In standard deviations of the deal's result: a small effect, by Cohen's convention.
_LEAST_EFFECT = 0.2


@dataclass(frozen=True)
class PlayedGame:
    """All that is needed to play a game of a run again."""

    setting: Setting
    key: int
    moves: list[int]

    @cached_property
    def game(self) -> Game:
        return self.replayed()

    def replayed(self, moves: int | None = None) -> Game:
        game = new_game(self.setting, self.key)
        for move in self.moves[:moves]:
            game.play(game.spec.notation.write(game.state, move))
        return game


def new_game(setting: Setting, key: int) -> Game:
    dealer = dealer_by_lot(key, setting.players, Rng())
    return Game(setting.spec, setting.options, setting.players, dealer, partial(shuffle_by_key, key))


@dataclass
class Course:
    """How a game went."""

    # The moves made and the set of leaders: after each deal or, in a game of one deal, as its scores change.
    standings: list[tuple[int, int]] = field(default_factory=list)
    # In the first deal: how many cards of each rank each seat was dealt and held, and the set of winners.
    dealt: list[Counter[int]] = field(default_factory=list)
    held: list[Counter[int]] = field(default_factory=list)
    first_winners: int = 0

    def lead_changes(self) -> int:
        """A leader who is only caught keeps the lead."""
        changes, holders = 0, -1
        for _, leaders in self.standings:
            changes += not leaders & holders
            holders = leaders & holders or leaders
        return changes

    def is_comeback(self) -> bool | None:
        """Whether the winner was behind at half time. None if there was no standing by then."""
        length, winners = self.standings[-1]
        first_half = [leaders for made, leaders in self.standings if 2 * made <= length]
        return not first_half[-1] & winners if first_half else None

    def decided_at(self) -> Fraction:
        """The share of the moves that had been made when the winner took the lead for good."""
        length, winners = moment, _ = self.standings[-1]
        for made, leaders in reversed(self.standings):
            if leaders != winners:
                break
            moment = made
        return Fraction(moment / length if length else 0)


def course_of(played: PlayedGame, first_deal_only: bool) -> Course:
    setting, course, shuffler = played.setting, Course(), Rng()
    state = setting.start()
    running_scores = getattr(setting.spec.part("standing"), "running_scores", _scores)
    in_first_deal: list[tuple[int, int]] = []
    hands: list[str] = []
    made, scores = 0, list(state.scores)

    def deal_ended(is_void: bool) -> None:
        if is_void:
            return
        course.standings.append((made, state.leaders()))
        if not state.deals_done:
            course.held, course.first_winners = _ranks_held(state, hands), state.leaders()

    state._deal_ended = deal_ended
    state.dealer = dealer_by_lot(played.key, setting.players, shuffler)
    state.begin_deal()
    while state.to_move != OVER and not (first_deal_only and state.deals_done):
        if state.to_move == SHUFFLE:
            is_first_deal = state.shuffles_in_deal == 1 and not state.deals_done
            state.shuffle_by_key(played.key, shuffler)
            state.shuffled()
            if is_first_deal:
                hands = _hand_fields(state)
                course.dealt = _ranks_held(state, hands)
            continue
        made += 1
        state.apply(played.moves[made - 1])
        if not (state.deals_done or first_deal_only) and (now := running_scores(state)) and now != scores:
            scores, best = now, (min if state.lowest_wins else max)(now)
            in_first_deal.append((made, sum(int(score == best) << seat for seat, score in enumerate(now))))
    if len(course.standings) == 1:
        course.standings[:0] = in_first_deal
    return course


def _scores(state: CardGame) -> list[int]:
    return list(state.scores)


def _hand_fields(state: CardGame) -> list[str]:
    """The seats' own places that they look into, or that cards were dealt to."""
    return [
        place.name
        for place in state.schema.places
        if place.per_seat and (place.audience == "private" or any(getattr(state, place.name)))
    ]


def _ranks_held(state: CardGame, hands: list[str]) -> list[Counter[int]]:
    """In each seat's hands, with the cards that it has played to tricks."""
    tricks = [place for place in vars(state).values() if isinstance(place, Trick)]
    return [
        Counter(rank_of(card) for name in hands for card in getattr(state, name)[seat])
        + Counter(rank_of(card) for trick in tricks for card in bits.listed(trick.played[seat]))
        for seat in range(state.players)
    ]


def has_key_decision(played: PlayedGame) -> bool | None:
    """Whether a move picked at random from the game was a decision that mattered."""
    if not played.moves:
        return None
    key = derive(played.key, DECISION_STREAM)
    return is_key_decision(played.replayed(Rng(key).below(len(played.moves))), key)


def is_key_decision(game: Game, key: int) -> bool | None:
    """Whether the best and the worst move differ, given what the seat on turn knows.

    The two are picked on one set of guessed deals and compared on another, so that the luck that picked them
    does not count as a difference.
    """
    seat, legal = game.state.to_move, game.state.legal_moves()
    if len(legal) == 1:
        return False
    view = game.view(seat)
    chain = new_chain(view.known, view.memories_from(-1)[0], seat)
    worlds = sample_worlds(chain, game.spec.state, 2 * _WORLDS, key)
    if worlds is None:
        return None
    places = np.unique(np.linspace(0, len(legal) - 1, _MOST_MOVES_TRIED).round().astype(int))
    moves = np.array(legal, np.int64)[places]
    means = _leads_after(game, worlds[:_WORLDS], moves, key).mean(axis=0)
    leads = _leads_after(game, worlds[_WORLDS:], moves[[means.argmax(), means.argmin()]], key + 1)
    return bool((leads[:, 0] - leads[:, 1]).mean() > _LEAST_EFFECT * np.sqrt(leads.var(axis=0).mean()))


def _leads_after(game: Game, worlds: Any, moves: Any, key: int) -> Any:
    leads = np.empty((len(worlds), len(moves)), np.int64)
    compiled(finish_deals, game.spec.state)(worlds, worlds[:1].copy(), moves, key, generators(0), leads)
    return leads


def finish_deals(worlds: Any, states: Any, moves: Any, key: int, rngs: Any, leads: Any) -> None:
    """In each world, make each move and let casual bots finish the deal. Notes the mover's lead then."""
    state, rng = states[0], rngs[0]
    for world in range(len(worlds)):
        for index in range(len(moves)):
            states[0] = worlds[world]
            seat, deal = state.to_move, state.deals_done
            world_key = rng.position = derive(key, world)
            state.apply(int(moves[index]))
            while state.deals_done == deal:
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(world_key, rng)
                    state.shuffled()
                else:
                    state.apply(quick_move(state, CASUAL, rng))
            lead = state.players * state.scores[seat]
            for other in range(state.players):
                lead -= state.scores[other]
            leads[world, index] = lead
