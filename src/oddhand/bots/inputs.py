"""The network's inputs: a seat's observation with its symmetries folded in, and a row for each option.

The inputs are one flat row in four parts: the table as a whole, a token for each rival, for each rank and
for each suit. Each is a sum of cells of the observation, so a table of sums serves every game, and its width
does not depend on the number of players. An option is a move that the bots consider.
"""

import itertools
import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from oddhand.bots.standings import LEADS, put_standings, standing_features
from oddhand.core import bits
from oddhand.core.cards import ACE, NAMES, NO_CARD, SUITS, rank_of, suit_of
from oddhand.core.encoding import ALL, POINTLESS, Axis, Structure, classify, common_features, observe
from oddhand.core.moves import MOST_CHOICES, WORD
from oddhand.core.parts import Feature
from oddhand.core.spec import GameSpec
from oddhand.core.state import CardGame
from oddhand.games import Setting
from oddhand.jit import vectors

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
# By rule key, the values that a network was trained with, where there were several.
Varied = Mapping[str, Sequence[Any]]

# A run of amounts is cut down to this many: the least, the most, and evenly spaced ratios between.
SIZES = 6
MOST_OPTIONS = MOST_CHOICES + SIZES
# Columns of `Encoder.options`.
MOVE, KIND, FIRST_CARD, SECOND_CARD = range(4)
# Large numbers are also given on a log scale, down to about this size, so that ratios become differences.
_KNEE = 0.02
# A rank is compared with the same rank, those above it, its neighbours, and those two or three away.
_RELATIONS = (
    lambda gap: gap == 0,
    lambda gap: gap > 0,
    lambda gap: abs(gap) == 1,
    lambda gap: 1 < abs(gap) < 4,
)


class Shape(NamedTuple):
    """The widths of the inputs, which a network must fit."""

    table: int
    rival: int
    ranks: int
    rank: int
    suits: int
    suit: int
    kinds: int
    option: int

    def size(self, players: int) -> int:
        return self.table + (players - 1) * self.rival + self.ranks * self.rank + self.suits * self.suit


class Encoder(NamedTuple):
    """The table of sums for one setting, and the buffers that it is worked out in."""

    squashed: Ints  # Cells whose squashed copies follow the observation.
    starts: Ints  # Cell n is added to the inputs `targets[starts[n]:starts[n + 1]]`.
    targets: NDArray[np.uint32]
    constants: Floats
    card_inputs: NDArray[np.uint32]  # By card, the inputs that describe it. The last row is for no card.
    first_amount_kind: int
    has_standings: bool
    observation: Floats
    inputs: Floats
    options: Ints
    rows: Floats


def encode_seat(state: CardGame, seat: int, encoder: Encoder) -> None:
    """Fill `encoder.inputs` with what the seat knows."""
    observation = encoder.observation
    size = len(observation) - len(encoder.squashed)
    vectors.clear(observation)
    end = observe(state, seat, observation)
    if encoder.has_standings:
        put_standings(state, seat, observation, end)
    for index in range(len(encoder.squashed)):
        value = observation[encoder.squashed[index]]
        observation[size + index] = math.copysign(math.log(1 + abs(value) / _KNEE) / 4, value) if value else 0
    vectors.copy(encoder.inputs, encoder.constants)
    vectors.scatter(encoder.inputs, observation, encoder.starts, encoder.targets)


def list_options(state: CardGame, encoder: Encoder) -> int:
    """Fill `encoder.options` for the seat on turn. Returns how many there are."""
    options, count, moves = encoder.options, 0, state.moves()
    for word in range(MOST_CHOICES // WORD):
        for place in bits.each(moves.choices(word)):
            move = word * WORD + place
            kind, first, second = classify(state, move)
            if kind != POINTLESS and _find_option(options, count, kind, first, second) < 0:
                count = _add_option(options, count, move, kind, first, second)
    start, stop = moves.start, moves.stop
    last = start - 1
    for size in range(SIZES if stop > start else 0):
        move = start - 1 + int((stop - start) ** (size / (SIZES - 1)) + 0.5)
        if move > last:
            count = _add_option(options, count, move, encoder.first_amount_kind + size, NO_CARD, NO_CARD)
            last = move
    if last >= start + 1:
        options[count - 1, KIND] = encoder.first_amount_kind + SIZES - 1
    return count


def option_of(state: CardGame, encoder: Encoder, count: int, move: int) -> int:
    """Which of the listed options stands for a legal move: for an amount, the nearest.

    -1 if it is pointless.
    """
    options, moves = encoder.options, state.moves()
    if not moves.start <= move < moves.stop:
        kind, first, second = classify(state, move)
        return _find_option(options, count, kind, first, second)
    nearest = count - 1
    while (
        nearest
        and options[nearest - 1, MOVE] >= moves.start
        and 2 * move <= options[nearest - 1, MOVE] + options[nearest, MOVE]
    ):
        nearest -= 1
    return nearest


def _find_option(options: Ints, count: int, kind: int, first: int, second: int) -> int:
    for index in range(count):
        option = options[index]
        if option[KIND] == kind and option[FIRST_CARD] == first and option[SECOND_CARD] == second:
            return index
    return -1


def _add_option(options: Ints, count: int, move: int, kind: int, first: int, second: int) -> int:
    options[count, MOVE], options[count, KIND] = move, kind
    options[count, FIRST_CARD], options[count, SECOND_CARD] = first, second
    return count + 1


def encode_options(encoder: Encoder, count: int) -> None:
    """Fill `encoder.rows`, once the options are listed and the seat on turn is encoded."""
    inputs, width = encoder.inputs, encoder.card_inputs.shape[1]
    for index in range(count):
        for named in range(encoder.rows.shape[1] // width):
            cells = encoder.card_inputs[encoder.options[index, FIRST_CARD + named]]
            vectors.gather(encoder.rows[index, named * width :], inputs, cells)


@cache
def structure_of(spec: GameSpec) -> Structure:
    """The game's own, or one that assumes nothing but what its declaration says."""
    if own := getattr(spec.encoding, "STRUCTURE", None):
        return cast(Structure, own)
    schema = spec.state.schema
    ranks = sorted({rank_of(card) for card in schema.deck})
    if ACE in ranks and any(field.kind == "trick" for field in schema.fields.values()):
        ranks = [*ranks[1:], ACE]
    kinds = {verb.kind for verb in schema.verbs.values()}
    return Structure(
        axes={},
        kinds=max((verb.stop for verb in schema.verbs.values() if verb.kind != "amount"), default=0),
        cards_named=2 if "cards" in kinds else int("card" in kinds),
        ranks=tuple(ranks),
    )


def encoder_for(setting: Setting, varied: Varied, has_standings: bool) -> tuple[Encoder, Shape]:
    spec, structure = setting.spec, structure_of(setting.spec)
    schema, sums, start = spec.state.schema, _Sums(setting.players, structure.ranks), 0
    by_seat, large = _usual_features(spec)
    for feature in _features(setting) + standing_features(setting.players) * has_standings:
        cells = start + np.arange(np.prod(feature.shape)).reshape(feature.shape)
        start += cells.size
        apart: list[Any] = [tuple(range(length)) for length in feature.shape]
        if not structure.axes and feature.shape[-1] == schema.card_limit > len(SUITS):
            # Any card may be special, so each is an input of its own, besides being counted by rank and suit.
            sums.add(cells, [*[(ALL,)] * (cells.ndim - 1), Axis.CARDS], False)
            apart[-1] = sorted(set(schema.deck))
        if feature.name in by_seat or feature.name == LEADS:
            apart[0] = Axis.SEATS
        sums.add(cells, structure.axes.get(feature.name, apart), feature.name in large)
    constants = [1 / setting.players, setting.players / 4, *_rule_inputs(setting.options.to_dict(), varied)]
    return sums.encoder(start, constants, structure.kinds, structure.cards_named, has_standings)


def _features(setting: Setting) -> list[Feature]:
    return common_features(setting.players) + setting.spec.encoding.features(setting.start())


@cache
def _usual_features(spec: GameSpec) -> tuple[set[str], set[str]]:
    """The names of those that are by seat, and of those that grow large.

    Neither may depend on the setting.
    """
    options = spec.options.read(None)
    sizes = (spec.default_players, spec.min_players, spec.max_players)
    tables = [(size, _features(Setting(spec, size, options))) for size in sizes]
    by_seat = set.intersection(
        *({each.name for each in features if each.shape[0] == size} for size, features in tables)
    )
    return by_seat, {feature.name for feature in tables[0][1] if feature.high > 1}


def _rule_inputs(rules: Mapping[str, Any], varied: Varied) -> list[float]:
    """A number climbs one input for each step between the trained values. Anything else is one-hot."""
    inputs: list[float] = []
    for key, values in sorted(varied.items()):
        value = rules.get(key, values[0])
        if all(type(each) is int for each in (value, *values)):
            steps = itertools.pairwise(sorted(values))
            inputs += [min(max((value - low) / (high - low), 0), 1) for low, high in steps]
        else:
            inputs += [json.dumps(value) == json.dumps(each) for each in values[1:]]
    return inputs


# An input is a list of the observation's cells to add up, or a constant. Cell ~n is the squashed copy of n.
_Input = list[int] | float


class _Sums:
    def __init__(self, players: int, ranks: Sequence[int]) -> None:
        self.ranks = list(ranks)
        self.table: list[_Input] = []
        self.seats: list[list[_Input]] = [[] for _ in range(players)]
        self.rank_planes: list[dict[int, list[int]]] = []  # The cells of each rank.
        self.card_planes: list[dict[int, list[int]]] = []  # The cells of each card.

    def add(self, cells: Ints, axes: Sequence[Any], is_large: bool) -> None:
        if axes[-1] in (Axis.RANKS, Axis.CARDS):
            planes, first = (self.rank_planes, 1) if axes[-1] is Axis.RANKS else (self.card_planes, 0)
            for group in itertools.product(*axes[:-1]):
                planes.append(
                    {first + column: _listed(cells[(*group, column)]) for column in range(cells.shape[-1])}
                )
        elif axes[0] is Axis.SEATS:
            for seat, inputs in enumerate(self.seats):
                inputs += _grouped(cells[seat, ...], axes[1:], is_large)
        else:
            self.table += _grouped(cells, axes, is_large)

    def encoder(
        self, size: int, constants: list[float], kinds: int, cards_named: int, has_standings: bool
    ) -> tuple[Encoder, Shape]:
        players, cards = len(self.seats), range(len(NAMES))
        table = [*self.table, *self.seats[0], *constants]
        rivals = [
            [*self.seats[seat], float(seat == 1), float(seat == players - 1), seat / players]
            for seat in range(1, players)
        ]
        ranks = [self._rank_token(rank) for rank in self.ranks]
        suits = [
            [_cells(plane, [card for card in cards if suit_of(card) == suit]) for plane in self.card_planes]
            for suit in range(len(SUITS) if self.card_planes else 0)
        ]
        inputs: list[_Input] = []

        def place(tokens: Sequence[Sequence[_Input]]) -> list[list[int]]:
            spans = []
            for token in tokens:
                spans.append(list(range(len(inputs), len(inputs) + len(token))))
                inputs.extend(token)
            return spans

        place([table, *rivals])
        rank_spans, suit_spans = dict(zip(self.ranks, place(ranks), strict=True)), place(suits)
        # What follows is not read by the trunk, but only copied into the options' rows.
        [[zero, one]] = place([[0.0, 1.0]])
        described = {
            card: [
                *(one if rank == rank_of(card) else zero for rank in self.ranks),
                *rank_spans[rank_of(card)],
                *(suit_spans[suit_of(card)] if suits else []),
                *place([self._higher_in_suit(card)])[0],
            ]
            for card in cards
            if rank_of(card) in self.ranks
        }
        width = max(map(len, described.values()), default=1)
        card_inputs = [described.get(card, [zero] * width) for card in (*cards, NO_CARD)]

        size = max(size, vectors.LANES)
        terms = [(cell, at) for at, term in enumerate(inputs) if isinstance(term, list) for cell in term]
        squashed = sorted({~cell for cell, _ in terms if cell < 0})
        terms = sorted((cell if cell >= 0 else size + squashed.index(~cell), at) for cell, at in terms)
        size += len(squashed)
        widths = [len(tokens[0]) if tokens else 0 for tokens in (ranks, suits)]
        shape = Shape(
            len(table),
            len(rivals[0]),
            len(ranks),
            widths[0],
            len(suits),
            widths[1],
            kinds + SIZES,
            width * cards_named,
        )
        return Encoder(
            squashed=np.array(squashed, np.int64),
            starts=np.searchsorted([cell for cell, _ in terms], np.arange(size + 1)).astype(np.int64),
            targets=np.array([at for _, at in terms], np.uint32),
            constants=np.array([0 if isinstance(term, list) else term for term in inputs], np.float32),
            card_inputs=np.array(card_inputs, np.uint32),
            first_amount_kind=kinds,
            has_standings=has_standings,
            observation=np.zeros(size, np.float32),
            inputs=np.zeros(len(inputs), np.float32),
            options=np.zeros((MOST_OPTIONS, 4), np.int64),
            rows=np.zeros((MOST_OPTIONS, shape.option), np.float32),
        ), shape

    def _rank_token(self, rank: int) -> list[_Input]:
        token: list[_Input] = [plane.get(rank, []) for plane in self.rank_planes]
        for plane, related in itertools.product(self.card_planes, _RELATIONS):
            token.append(_cells(plane, [card for card, gap in self._gaps(rank) if related(gap)]))
        return token

    def _higher_in_suit(self, card: int) -> list[_Input]:
        higher = [
            other for other, gap in self._gaps(rank_of(card)) if gap > 0 and suit_of(other) == suit_of(card)
        ]
        return [_cells(plane, higher) for plane in self.card_planes]

    def _gaps(self, rank: int) -> list[tuple[int, int]]:
        """Each card, and how many ranks it lies above this one."""
        cards = [card for card in range(len(NAMES)) if rank_of(card) in self.ranks]
        return [(card, self.ranks.index(rank_of(card)) - self.ranks.index(rank)) for card in cards]


def _listed(cells: Any) -> list[int]:
    listed: list[int] = np.ravel(cells).tolist()
    return listed


def _cells(plane: Mapping[int, list[int]], cards: Sequence[int]) -> list[int]:
    return [cell for card in cards for cell in plane.get(card, [])]


def _grouped(cells: Ints, axes: Sequence[Any], is_large: bool) -> list[_Input]:
    groups = [_listed(cells[group]) for group in itertools.product(*axes)]
    return [*groups, *([~cell for cell in group] for group in groups if is_large)]
