"""Search over hand ranges: each move is played to the end of the deal on the same guesses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand.core import bits
from oddhand.core.rng import derive
from oddhand.core.view import View
from oddhand.games.mixture.mind.equity import write_chances
from oddhand.games.mixture.mind.ledger import new_ledger, note_move
from oddhand.games.mixture.mind.menu import NOT_OFFERED, OPTIONS
from oddhand.games.mixture.mind.network import Floats, Ints, Networks, Room, new_room, trained
from oddhand.games.mixture.mind.policy import mixed_move
from oddhand.games.mixture.mind.ranges import Ranges, improve_guess, new_ranges, start_guess
from oddhand.games.mixture.mind.reading import NO_MOVE, advance, new_trail, read_script, script_of
from oddhand.games.mixture.pot import hand_sum
from oddhand.games.mixture.rules import Mixture
from oddhand.jit import compiled, generators, pack, unpack

# For each rival: swaps before a fresh guess is used, and swaps between one sample and the next.
_SWAPS_TO_SETTLE, _SWAPS_BETWEEN = 400, 30
_SAMPLES_A_GUESS = 64
_WORK_A_MOVE = 0.2


class Lookahead:
    """A position as a seat reads it. A negative seat sees every hand, and needs the whole state."""

    def __init__(self, state: Mixture, view: View, seat: int, key: int) -> None:
        self.seat = seat
        self.iterations, self.work = 0, 0.0
        self._key, self._game, self._players = key, type(state), state.players
        self._states, self._rngs = pack(state, copies=3), generators(0, 0)
        self._ledgers, self._room, trail = np.stack([new_ledger()] * 2), new_room(), new_trail()
        read = compiled(read_script, self._game)
        read(self._states, script_of(view), self._ledgers[0], trail, trained().policy, self._room, self._rngs)
        self._ranges = new_ranges(trail, state.players)
        menu, odds = self._room.menu[:OPTIONS].tolist(), self._room.odds[:OPTIONS].tolist()
        # How the policy would mix its moves here.
        self.odds: dict[int, float] = dict(zip(menu, odds, strict=True))
        self.odds.pop(NOT_OFFERED, None)

    def take(self, moves: Sequence[int], samples: int) -> NDArray[np.float64]:
        """The chances of winning the match, by sample, move and seat. Each call draws fresh samples."""
        return self.outcomes(moves, samples)[..., 0]

    def outcomes(self, moves: Sequence[int], samples: int) -> NDArray[np.float64]:
        """Each of those chances, and the chips gained in the deal."""
        return self._sample(moves, samples)[0]

    def world(self) -> Any:
        return unpack(self._game, self._states[1])

    def sums_to_beat(self, samples: int) -> Ints:
        """Guesses at the highest sum that an unfolded rival holds now."""
        return self._sample([], samples)[1]

    def _sample(self, moves: Sequence[int], samples: int) -> tuple[NDArray[np.float64], Ints]:
        found = np.empty((samples, len(moves), self._players, 2)), np.zeros(samples, np.int64)
        codes, key = np.array(moves, np.int64), derive(self._key, self.iterations)
        work = self._ledgers, self._ranges, self._room
        kernel = compiled(look_ahead, self._game)
        self.work += _WORK_A_MOVE * kernel(
            self._states, self.seat, codes, key, trained(), work, self._rngs, *found
        )
        self.iterations += samples * max(1, len(moves))
        return found


def look_ahead(
    states: Any,
    seat: int,
    moves: Ints,
    key: int,
    networks: Networks,
    work: tuple[Floats, Ranges, Room],
    rngs: Any,
    outcomes: Any,
    sums_to_beat: Ints,
) -> int:
    """From the position in `states[0]`. The seat plays on by the policy, and its rivals by the model."""
    ledgers, ranges, room = work
    guess, state, ledger, rng = states[1], states[2], ledgers[1], rngs[0]
    rivals, made = bits.count(states[0].dealt_in) - 1, 0
    for sample in range(len(outcomes)):
        sample_key = rng.position = derive(key, sample)
        is_fresh = sample % _SAMPLES_A_GUESS == 0
        if is_fresh:
            states[1] = states[0]
        if seat < 0:
            rng.shuffle(guess.stock.cells, guess.stock.size, guess.stock.size)
        else:
            if is_fresh:
                start_guess(guess, seat, ranges, rng)
            swaps = rivals * (_SWAPS_TO_SETTLE if is_fresh else _SWAPS_BETWEEN)
            improve_guess(guess, seat, swaps, ranges, networks.model, room, rng)
        for other in range(guess.players):
            if other != seat and bits.has(guess.unfolded, other):
                sums_to_beat[sample] = max(sums_to_beat[sample], hand_sum(guess.hands[other].cards))

        for index in range(len(moves)):
            states[2] = states[1]
            for other in range(state.players):
                for column in range(ledger.shape[1]):
                    ledger[other, column] = ledgers[0, other, column]
            move, goes_on = moves[index], True
            while goes_on:
                if move == NO_MOVE:
                    # A turn draws the same lot after every candidate, so that they differ less by luck.
                    rng.position = derive(
                        sample_key, -1 - (state.phase + 8 * state.circuit << 4 | state.to_move)
                    )
                    network = networks.policy if seat < 0 or state.to_move == seat else networks.model
                    move = mixed_move(state, ledger, network, room, rng)
                note_move(state, ledger, move)
                move, goes_on = NO_MOVE, advance(state, move, sample_key, rngs[1])
                made += 1
            write_chances(state, networks.equity, room, outcomes[sample, index, :, 0])
            for other in range(state.players):
                outcomes[sample, index, other, 1] = state.scores[other] - states[0].scores[other]
    return made
