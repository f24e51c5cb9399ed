"""What happened, as each seat saw it: events for people and programs, and card movements for the sampler."""

import copy
import json
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from pydantic_core import PydanticSerializationError, to_json

from oddhand.core import bits
from oddhand.core.cards import NAMES, NO_CARD, RANKS, SUITS, Card, CardSet, Seat, SeatSet, Slot, name_of
from oddhand.core.errors import GameError
from oddhand.core.places import EVERYONE, NOBODY, SPECTATOR, Hand, Pile, Place, Row, Trick, viewer
from oddhand.core.schema import Verb, mistake
from oddhand.core.state import _SHUFFLE, ALL_SEATS, SHUFFLE, CardGame

# The columns of a transfer: one card going from a spot to a spot. FACE is NO_CARD unless it was seen.
SOURCE, TARGET, FACE = range(3)
# The spot of cards that are in no place: all of them before the deal, and those being shuffled.
LOOSE = 0
SPOTS_A_PLACE = 256
# The columns of a step: one shuffle or move. Its move lies from LEAST up to STOP. If that is more than one,
# CARDS is the set that it names, or BY_TRANSFERS for those of the transfers in the set NAMED, or ANY_CARDS.
# A shuffle's NAMED is its number of cards. NAMED counts from FIRST_TRANSFER, and DIGEST is taken after it.
MOVER, LEAST, STOP, CARDS, FIRST_TRANSFER, NAMED, DIGEST = range(7)
STEP_COLUMNS = 7
ANY_CARDS, BY_TRANSFERS = -1, -2


class Memory(NamedTuple):
    """One deal as one seat followed it. The arrays hold rows end to end."""

    start: Mapping[str, Any]  # The lasting fields, before the deal.
    transfers: "array[int]"  # These two are public.
    steps: "array[int]"
    sightings: "array[int]"  # A transfer's index, and the card that this seat saw.
    own_moves: "array[int]"  # A step's index, and this seat's move.


class History:
    """Each list has an entry for each seat and a last one for spectators. Events are JSON text, so none can
    be altered."""

    def __init__(self, players: int) -> None:
        self.logs: list[list[str]] = [[] for _ in range(players + 1)]
        self.memories: list[list[Memory]] = [[] for _ in range(players + 1)]
        self.deal_starts: list[int] = []
        self.move_count = 0
        # The lasting fields, hidden ones too, as the present deal found them. A game can go on from these.
        self.lasting: dict[str, Any] = {}

    def begin_deal(self, start: Mapping[str, Any]) -> None:
        transfers, steps = array("i"), array("q")
        for memories in self.memories:
            memories.append(Memory(start, transfers, steps, array("i"), array("i")))

    def joint_memory(self) -> Memory:
        """The present deal, to one who has seen all that any seat has."""
        joint = self.memories[SPECTATOR][-1]._replace(sightings=array("i"), own_moves=array("i"))
        for memories in self.memories:
            joint.sightings.extend(memories[-1].sightings)
            joint.own_moves.extend(memories[-1].own_moves)
        return joint

    def __copy__(self) -> "History":
        twin = History(0)
        twin.logs = [log[:] for log in self.logs]
        twin.deal_starts, twin.move_count, twin.lasting = self.deal_starts[:], self.move_count, self.lasting
        latest = self.memories[SPECTATOR][-1]
        shared = latest.start, latest.transfers[:], latest.steps[:]
        twin.memories = [
            [*earlier, Memory(*shared, last.sightings[:], last.own_moves[:])]
            for *earlier, last in self.memories
        ]
        return twin


@dataclass
class _Event:
    """An event of the present step, which can still be added to."""

    public: dict[str, Any]
    secrets: dict[int, dict[str, Any]] = field(default_factory=dict)
    cards: list[tuple[Card, int]] = field(default_factory=list)  # Each with the viewers who saw it.
    is_unordered: bool = False


@dataclass
class _Step:
    events: list[_Event] = field(default_factory=list)
    latest: _Event | None = None  # What `note` adds to.
    movements: dict[tuple[int, int], _Event] = field(default_factory=dict)  # By source and target.
    named: CardSet = 0  # The move's cards that have not been moved yet.
    named_viewers: int = NOBODY
    named_transfers: list[int] = field(default_factory=list)


class Recorder(CardGame):
    """Mixed into a game to keep its history, so that the rules need no logging."""

    history: History
    _step: _Step
    _result: dict[str, Any]
    _arrived: dict[int, CardSet]  # By a place's number.

    @classmethod
    def begin_game(cls, start: CardGame, dealer: Seat) -> Self:
        """A game that waits for its first shuffle."""
        game = object.__new__(cls)
        game.__dict__ = vars(start.copy()) | {"dealer": dealer}
        game.history, game._step = History(start.players), _Step()
        game.begin_deal()
        return game

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = vars(self.copy())
        twin.history, twin._step = copy.copy(self.history), _Step()
        twin._result, twin._arrived = dict(self._result), dict(self._arrived)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.schema.spec,), vars(self)

    # Steps.

    def begin_deal(self) -> None:
        fields = [field for field in self.schema.fields.values() if field.lasting]
        lasting = self.history.lasting = {f.name: copy.copy(getattr(self, f.name)) for f in fields}
        self.history.begin_deal({f.name: lasting[f.name] for f in fields if f.audience == "public"})
        self._result, self._arrived = {}, {}
        super().begin_deal()

    def shuffled(self) -> None:
        memory, size = self._memory, self.stock.size
        spots = [_spot(self.stock, spot) for spot in range(size)]
        if self.shuffles_in_deal == 1:
            self.history.deal_starts.append(len(self.history.logs[0]))
            self.tell("deal", deal=self.deals_done + 1, dealer=self.dealer)
        else:
            memory.transfers.extend(cell for spot in spots for cell in (spot, LOOSE, NO_CARD))
            if self.tells_card_moves:
                self.tell("shuffle", count=size)
        first = len(memory.transfers) // 3
        memory.transfers.extend(cell for spot in spots for cell in (LOOSE, spot, NO_CARD))
        super().shuffled()
        self._finish_step(memory, (SHUFFLE, 0, 0, ANY_CARDS, first, size))

    def apply(self, move: int) -> None:
        seat, memory, step = self.to_move, self._memory, self._step
        verb, named = self.schema.verb_of(self.phase, move), self._cards_named(move)
        self.history.move_count += 1
        self._tell_move(seat, verb, move, named)
        is_secret, first = verb.declaration.secret, len(memory.transfers) // 3
        step.named, step.named_viewers = named, viewer(seat) if is_secret else EVERYONE
        least, stop, cards = move, move + 1, ANY_CARDS
        # The number of a move with several cards depends on the rest of the hand, so it is never public.
        if is_secret or verb.kind == "cards":
            least, stop = verb.first, verb.stop
            self.history.memories[seat][-1].own_moves.extend((len(memory.steps) // STEP_COLUMNS, move))
        super().apply(move)
        transfers = [index - first for index in step.named_transfers]
        if verb.kind == "cards" and not is_secret:
            cards = named
        elif (
            is_secret and verb.kind in ("card", "cards") and not step.named and max(transfers, default=0) < 63
        ):
            cards = BY_TRANSFERS
        chosen = sum(map(bits.only, transfers)) if cards == BY_TRANSFERS else 0
        self._finish_step(memory, (seat, least, stop, cards, first, chosen))

    def _tell_move(self, seat: Seat, verb: Verb, move: int, named: CardSet) -> None:
        self.tell(verb.event, seat=seat, **({"count": bits.count(named)} if verb.kind == "cards" else {}))
        if verb.kind != "none":
            argument = named if verb.kind == "cards" else move - verb.first + verb.least
            values = {verb.parameter: readable(verb.kind, argument)}
            self.whisper(seat, **values) if verb.declaration.secret else self.note(**values)

    def _deal_ended(self, is_void: bool) -> None:
        before = self._memory.start["scores"]
        change = [now - then for now, then in zip(self.scores, before, strict=True)]
        self.tell("result", ends="deal", deal=self.deals_done + 1, **self._result)
        self.note(change=change, scores=self.scores[:])
        if self.tells_card_moves:
            # The next deal starts at once, so only this shows how the last one ended.
            describe = self.schema.spec.view_fields.describe
            self.note(void=is_void, table=describe(self.seen_by(SPECTATOR), SPECTATOR, True))
            for seat in range(self.players):
                self.whisper(seat, table=describe(self.seen_by(seat), seat, True))
            for values in (self._latest.public, *self._latest.secrets.values()):
                values["table"] = {key: value for key, value in values["table"].items() if key != "layout"}

    def _finish_step(self, memory: Memory, columns: tuple[int, ...]) -> None:
        self._check_fields()
        memory.steps.extend((*columns, self._digest(SPECTATOR)))
        for event in self._step.events:
            if event.cards:
                self._name_cards(event)
            try:
                for_all = to_json(event.public).decode()
                for seat, log in enumerate(self.history.logs):
                    secret = event.secrets.get(seat)
                    log.append(to_json(event.public | secret).decode() if secret else for_all)
            except PydanticSerializationError as error:
                raise mistake(self.schema.game, f"the event {event.public['type']!r}: {error}.") from None
        self._step = _Step()

    def _name_cards(self, event: _Event) -> None:
        cards = sorted(event.cards) if event.is_unordered else event.cards
        event.public["count"] = len(cards)
        for seat in range(SPECTATOR, self.players):
            if seen := [NAMES[card] for card, viewers in cards if viewers & viewer(seat)]:
                (event.public if seat == SPECTATOR else event.secrets.setdefault(seat, {}))["cards"] = seen

    def _check_fields(self) -> None:
        schema = self.schema
        if len(vars(self)) != len(schema.fields) + len(schema.options) + len(_RECORDERS_OWN):
            name = min(vars(self).keys() - schema.fields.keys() - schema.options.keys() - _RECORDERS_OWN)
            problem = f"self.{name} is set but not declared. Add a line such as `{name}: int = public()`."
            raise mistake(schema.game, problem, name)

    @property
    def _memory(self) -> Memory:
        return self.history.memories[SPECTATOR][-1]

    # Events.

    def tell(self, kind: str, /, **values: Any) -> None:
        step = self._step
        step.latest = _Event({"type": kind, "move": self.history.move_count, **_plain(values)})
        step.events.append(step.latest)
        step.movements = {}

    def note(self, **values: Any) -> None:
        self._latest.public.update(_plain(values))

    def whisper(self, seat: Seat, /, **values: Any) -> None:
        self._latest.secrets.setdefault(seat, {}).update(_plain(values))

    def note_result(self, **values: Any) -> None:
        for key, value in _plain(values).items():
            self._result[key] = [*self._result.get(key, ()), *value] if isinstance(value, list) else value

    def told(self, kind: str) -> list[dict[str, Any]]:
        opening = f'{{"type":"{kind}"'
        log = self.history.logs[SPECTATOR][self.history.deal_starts[-1] :]
        earlier = [json.loads(event) for event in log if event.startswith(opening)]
        return earlier + [dict(event.public) for event in self._step.events if event.public["type"] == kind]

    def arrivals(self, place: Place) -> CardSet:
        return self._arrived.pop(place._address.number, 0)

    @property
    def _latest(self) -> _Event:
        if self._step.latest is None:
            raise GameError("There is no event to add to yet. Call tell first.")
        return self._step.latest

    # Cards.

    def move_card(self, card: Card, source: Place, target: Place) -> None:
        spot = source._spot_of(card)
        lifted, landing = self._lift(source, spot), target._free_spot()
        super().move_card(card, source, target)
        if not isinstance(source, Pile):
            self._land(card, lifted, target, landing)
            return
        self._transfer(card, _spot(source, spot), LOOSE, lifted[2])
        for above in range(spot, source.size - (source is target)):
            self._transfer(source.cells[above], _spot(source, above + 1), _spot(source, above), EVERYONE)
        self._land(card, (source, LOOSE, lifted[2]), target, landing - (source is target))

    def move_cards(self, cards: CardSet, source: Place, target: Place) -> None:
        for card in bits.each(cards):
            self.move_card(card, source, target)

    def move_top(self, source: Place, target: Place) -> Card:
        spot = source.size - 1 if isinstance(source, Pile) else max(source._spots(), default=0)
        lifted, landing = self._lift(source, max(spot, 0)), target._free_spot()
        card = super().move_top(source, target)
        self._land(card, lifted, target, landing)
        return card

    def move_all(self, source: Place, target: Place) -> None:
        for _ in range(source.size):
            self.move_top(source, target)

    def deal_cards(self, places: list[Any], count: int, seats: SeatSet = ALL_SEATS) -> None:
        seats, seat = seats & bits.first(self.players), self.dealer
        for _ in range(count * bits.count(seats)):
            seat = bits.next_after(seats, seat)
            self.move_top(self.stock, places[seat])

    def move_from_slot(self, row: Row, slot: Slot, target: Place) -> Card:
        lifted, landing = self._lift(row, slot), target._free_spot()
        card = super().move_from_slot(row, slot, target)
        self._land(card, lifted, target, landing)
        return card

    def replace_slot(self, row: Row, slot: Slot, source: Place, target: Place) -> None:
        old, (_, old_spot, old_viewers) = row.card(slot), self._lift(row, slot)
        lifted = self._lift(source, max(source._spots(), default=0))
        landing = target._free_spot() - (source is target and isinstance(source, Pile))
        super().replace_slot(row, slot, source, target)
        self._transfer(old, old_spot, LOOSE, NOBODY)
        self._land(row.card(slot), lifted, row, slot)
        self._land(old, (row, LOOSE, old_viewers), target, landing)

    def take_trick(self, seat: Seat, trick: Trick, target: Place) -> None:
        if self._step.latest is None or self._step.latest.public["type"] != "trick":
            self.tell("trick")
        self.note(ends="trick", seat=seat, cards=trick, seats=trick.seats[: trick.size])
        if self.tells_card_moves:
            self.note(source=_named(trick), target=_named(target))
        told = len(self._step.events)
        super().take_trick(seat, trick, target)
        del self._step.events[told:]
        self._step.movements = {}

    def turn_up(self, row: Row, slot: Slot) -> None:
        super().turn_up(row, slot)
        self._reveal(row, bits.listed(row.filled & bits.only(slot)), EVERYONE)

    def peek_slots(self, row: Row, slots: int) -> None:
        if row.owner < 0:
            raise GameError("Only a PerSeat row has an owner to peek at it.")
        super().peek_slots(row, slots)
        self._reveal(row, bits.listed(row.filled & slots), viewer(row.owner))

    def peek_top(self, seat: Seat, pile: Pile) -> None:
        super().peek_top(seat, pile)
        self._reveal(pile, pile._spots()[-1:], viewer(seat))

    def _show(self, viewers: int, place: Place) -> None:
        super()._show(viewers, place)
        self._reveal(place, place._spots(), viewers)

    def _reveal(self, place: Place, spots: list[int], viewers: int) -> None:
        cards = list(place) if isinstance(place, Hand) else [place.cells[spot] for spot in spots]  # type: ignore[attr-defined]
        # Out and back in, so that two copies of a card in a hand are seen to be two.
        between = [LOOSE if isinstance(place, Hand) else _spot(place, spot) for spot in spots]
        for card, spot, via in zip(cards, spots, between, strict=True):
            self._transfer(card, _spot(place, spot), via, viewers)
        if isinstance(place, Hand):
            for card in cards:
                self._transfer(card, LOOSE, _spot(place, 0), viewers)
        if cards and self.tells_card_moves:
            public = {"type": "reveal", "move": self.history.move_count, "source": _named(place)}
            if isinstance(place, Row):
                public["slots"] = [spot + 1 for spot in spots]
            self._step.events.append(_Event(public, cards=[(card, viewers) for card in cards]))
            self._step.movements = {}

    def _lift(self, source: Place, spot: int) -> tuple[Place, int, int]:
        """A card's place, its spot and its viewers, taken before it is moved."""
        if self.to_move == SHUFFLE or (source is self.stock and self._requested == _SHUFFLE):
            raise GameError("A card is moved before the shuffle is done. Do that in deal or after_shuffle.")
        return source, _spot(source, spot), source._viewers_at(spot)

    def _land(self, card: Card, lifted: tuple[Place, int, int], target: Place, landing: int) -> None:
        source, spot, viewers = lifted
        step, number = self._step, target._address.number
        viewers |= target._viewers_at(landing)
        is_named = bits.has(step.named, card)
        if is_named:
            step.named ^= bits.only(card)
            step.named_transfers.append(len(self._memory.transfers) // 3)
            viewers |= step.named_viewers
        self._transfer(card, spot, _spot(target, landing), viewers)
        self._arrived[number] = self._arrived.get(number, 0) | bits.only(card)
        if self.tells_card_moves:
            event = step.movements.get((source._address.number, number))
            if event is None:
                public = {"type": "cards", "move": self.history.move_count}
                public |= {"source": _named(source), "target": _named(target), "named": is_named}
                event = step.movements[source._address.number, number] = _Event(public)
                event.is_unordered = isinstance(target, Hand)
                step.events.append(event)
            event.cards.append((card, viewers))

    def _transfer(self, card: Card, source: int, target: int, viewers: int) -> None:
        transfers = self._memory.transfers
        if viewers != EVERYONE:
            for seat in bits.each(viewers >> 1):
                self.history.memories[seat][-1].sightings.extend((len(transfers) // 3, card))
        transfers.extend((source, target, card if viewers == EVERYONE else NO_CARD))


_RECORDERS_OWN = {"history", "_step", "_result", "_arrived"}


def _unpickled(spec: Any) -> Any:
    return object.__new__(spec.recorder)


def _spot(place: Place, spot: int) -> int:
    return place._address.number * SPOTS_A_PLACE + spot


def _named(place: Place) -> dict[str, Any]:
    return {"place": place._address.field, "seat": place._address.owner}


def readable(kind: str, value: int) -> Any:
    """A field's or an argument's value as views and events give it."""
    match kind:
        case "card":
            return name_of(value)
        case "cards":
            return [NAMES[card] for card in bits.each(value)]
        case "seats":
            return bits.listed(value)
        case "suit" | "seat" | "slot" if value < 0:
            return None
        case "suit":
            return SUITS[value]
        case "rank":
            return RANKS[value - 1] if 1 <= value <= len(RANKS) else None
        case "slot":
            return value + 1
    return bool(value) if kind == "flag" else int(value)


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    for key, value in values.items():
        if key in ("card", "cards", "suit") and isinstance(value, int):
            values[key] = readable(key, value)
        elif key == "cards" and isinstance(value, Place | list | tuple):
            values[key] = [NAMES[card] if isinstance(card, int) else card for card in value]
        elif type(value) is list:
            values[key] = value[:]
    return values
