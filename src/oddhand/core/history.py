"""What happened, as each seat saw it: events for people and programs, and card movements for the sampler."""

import copy
from array import array
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, Self

from msgspec.json import Encoder, decode
from pydantic_core import PydanticSerializationError, to_jsonable_python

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
# The columns of a step: one shuffle or move. Its move lies from LEAST up to STOP. If that is more than one,
# CARDS is the set that it names, or BY_TRANSFERS for those of the transfers in the set NAMED, or ANY_CARDS.
# A shuffle's NAMED is its number of cards. NAMED counts from FIRST_TRANSFER, and DIGEST is taken after it.
MOVER, LEAST, STOP, CARDS, FIRST_TRANSFER, NAMED, DIGEST = range(7)
STEP_COLUMNS = 7
ANY_CARDS, BY_TRANSFERS = -1, -2


_ENCODER = Encoder(enc_hook=to_jsonable_python)


def encode(value: object) -> str:
    """As JSON. An author's events and views may also hold any type that pydantic can write."""
    return _ENCODER.encode(value).decode()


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
        # The present deal's, which all the memories share.
        self.transfers, self.steps = array("i"), array("q")
        self.deal_starts: list[int] = []
        self.move_count = 0
        # The lasting fields, hidden ones too, as the present deal found them. A game can go on from these.
        self.lasting: dict[str, Any] = {}

    @property
    def recent(self) -> int:
        """The first event of the previous deal, where a compact view's history starts."""
        return self.deal_starts[-2:][0] if self.deal_starts else 0

    def begin_deal(self, start: Mapping[str, Any]) -> None:
        self.transfers, self.steps = array("i"), array("q")
        for memories in self.memories:
            memories.append(Memory(start, self.transfers, self.steps, array("i"), array("i")))

    def add_transfer(self, card: Card, source: int, target: int, viewers: int) -> None:
        if viewers == EVERYONE:
            self.transfers.fromlist([source, target, card])
            return
        for seat in _seats_among(viewers):
            self.memories[seat][-1].sightings.fromlist([len(self.transfers) // 3, card])
        self.transfers.fromlist([source, target, NO_CARD])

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
        twin.transfers, twin.steps = self.transfers[:], self.steps[:]
        shared = self.memories[SPECTATOR][-1].start, twin.transfers, twin.steps
        twin.memories = [
            [*earlier, Memory(*shared, last.sightings[:], last.own_moves[:])]
            for *earlier, last in self.memories
        ]
        return twin


class _Event:
    """An event of the present step, which can still be added to."""

    # Most events have none of these, so they are made only when needed.
    secrets: dict[int, dict[str, Any]] | None = None
    cards: list[tuple[Card, int]] | None = None  # Each with the viewers who saw it.
    is_unordered = False

    def __init__(self, public: dict[str, Any]) -> None:
        self.public = public

    def secret(self, seat: Seat) -> dict[str, Any]:
        if self.secrets is None:
            self.secrets = {}
        return self.secrets.setdefault(seat, {})


class _Step:
    def __init__(self) -> None:
        self.events: list[_Event] = []
        self.latest: _Event | None = None  # What `note` adds to.
        self.movements: dict[tuple[int, int], _Event] = {}  # By source and target.
        self.named: CardSet = 0  # The move's cards that have not been moved yet.
        self.named_viewers = NOBODY
        self.named_transfers: list[int] = []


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
        history, size = self.history, self.stock.size
        transfers, steps, stock = history.transfers, history.steps, self.stock._address.first_spot
        if self.shuffles_in_deal == 1:
            history.deal_starts.append(len(history.logs[0]))
            self.tell("deal", deal=self.deals_done + 1, dealer=self.dealer)
        else:
            transfers += _unseen_transfers(stock, size, is_out=True)
            if self.tells_card_moves:
                self.tell("shuffle", count=size)
        first = len(transfers) // 3
        transfers += _unseen_transfers(stock, size, is_out=False)
        super().shuffled()
        self._finish_step(steps, [SHUFFLE, 0, 0, ANY_CARDS, first, size])

    def apply(self, move: int) -> None:
        seat, history, step = self.to_move, self.history, self._step
        verb, named = self.schema.verb_of(self.phase, move), self._cards_named(move)
        history.move_count += 1
        self._tell_move(seat, verb, move, named)
        # The move may end the deal, and still belongs to it.
        steps, first = history.steps, len(history.transfers) // 3
        is_secret, kind = verb.declaration.secret, verb.kind
        step.named, step.named_viewers = named, viewer(seat) if is_secret else EVERYONE
        least, stop, cards, chosen = move, move + 1, ANY_CARDS, 0
        # The number of a move with several cards depends on the rest of the hand, so it is never public.
        if is_secret or kind == "cards":
            least, stop = verb.first, verb.stop
            history.memories[seat][-1].own_moves.fromlist([len(steps) // STEP_COLUMNS, move])
        super().apply(move)
        if kind == "cards" and not is_secret:
            cards = named
        elif is_secret and kind in ("card", "cards") and not step.named:
            transfers = [index - first for index in step.named_transfers]
            if max(transfers, default=0) < 63:
                cards, chosen = BY_TRANSFERS, sum(map(bits.only, transfers))
        self._finish_step(steps, [seat, least, stop, cards, first, chosen])

    def _tell_move(self, seat: Seat, verb: Verb, move: int, named: CardSet) -> None:
        step, public = self._step, {"type": verb.event, "move": self.history.move_count, "seat": seat}
        event = step.latest = _Event(public)
        step.events.append(event)
        if verb.kind == "cards":
            public["count"] = bits.count(named)
        if verb.kind != "none":
            argument = named if verb.kind == "cards" else move - verb.first + verb.least
            values = event.secret(seat) if verb.declaration.secret else public
            values.update(_plain({verb.parameter: readable(verb.kind, argument)}))

    def _deal_ended(self, is_void: bool) -> None:
        before = self.history.lasting["scores"]
        change = [now - then for now, then in zip(self.scores, before, strict=True)]
        self.tell("result", ends="deal", deal=self.deals_done + 1, **self._result)
        self.note(change=change, scores=self.scores[:])
        if self.tells_card_moves:
            # The next deal starts at once, so only this shows how the last one ended.
            describe = self.schema.spec.view_fields.describe
            self.note(void=is_void, table=describe(self.seen_by(SPECTATOR), SPECTATOR, True))
            for seat in range(self.players):
                self.whisper(seat, table=describe(self.seen_by(seat), seat, True))
            for values in (self._latest.public, *map(self._latest.secret, range(self.players))):
                values["table"] = {key: value for key, value in values["table"].items() if key != "layout"}

    def _finish_step(self, steps: "array[int]", columns: list[int]) -> None:
        schema, logs = self.schema, self.history.logs
        if len(self.__dict__) != len(schema.fields) + len(schema.options) + len(_RECORDERS_OWN):
            name = min(vars(self).keys() - schema.fields.keys() - schema.options.keys() - _RECORDERS_OWN)
            problem = f"self.{name} is set but not declared. Add a line such as `{name}: int = public()`."
            raise mistake(schema.game, problem, name)
        steps.fromlist([*columns, self._digest(SPECTATOR)])
        for event in self._step.events:
            if event.cards:
                self._name_cards(event, event.cards)
            try:
                for_all = encode(event.public)
                for log in logs:
                    log.append(for_all)
                for seat, secret in event.secrets.items() if event.secrets else ():
                    if secret and 0 <= seat < self.players:
                        logs[seat][-1] = encode(event.public | secret)
            except (PydanticSerializationError, TypeError) as error:
                raise mistake(schema.game, f"the event {event.public['type']!r}: {error}.") from None
        self._step = _Step()

    def _name_cards(self, event: _Event, cards: list[tuple[Card, int]]) -> None:
        cards = sorted(cards) if event.is_unordered else cards
        event.public["count"] = len(cards)
        for seat in range(SPECTATOR, self.players):
            if seen := [NAMES[card] for card, viewers in cards if viewers >> seat + 1 & 1]:
                (event.public if seat == SPECTATOR else event.secret(seat))["cards"] = seen

    # Events.

    def tell(self, kind: str, /, **values: Any) -> None:
        step = self._step
        step.latest = _Event({"type": kind, "move": self.history.move_count, **_plain(values)})
        step.events.append(step.latest)
        step.movements = {}

    def note(self, **values: Any) -> None:
        self._latest.public.update(_plain(values))

    def whisper(self, seat: Seat, /, **values: Any) -> None:
        self._latest.secret(seat).update(_plain(values))

    def note_result(self, **values: Any) -> None:
        for key, value in _plain(values).items():
            self._result[key] = [*self._result.get(key, ()), *value] if isinstance(value, list) else value

    def told(self, kind: str) -> list[dict[str, Any]]:
        opening = f'{{"type":"{kind}"'
        log = self.history.logs[SPECTATOR][self.history.deal_starts[-1] :]
        earlier = [decode(event) for event in log if event.startswith(opening)]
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
        viewers, landing = self._lift(source, spot), target._free_spot()
        super().move_card(card, source, target)
        first = source._address.first_spot
        if not isinstance(source, Pile):
            self._land(card, source, first + spot, viewers, target, landing)
            return
        self.history.add_transfer(card, first + spot, LOOSE, viewers)
        for above in range(spot, source.size - (source is target)):
            self.history.add_transfer(source.cells[above], first + above + 1, first + above, EVERYONE)
        self._land(card, source, LOOSE, viewers, target, landing - (source is target))

    def move_cards(self, cards: CardSet, source: Place, target: Place) -> None:
        for card in bits.each(cards):
            self.move_card(card, source, target)

    def move_top(self, source: Place, target: Place) -> Card:
        spot = source._top_spot()
        viewers, landing = self._lift(source, spot), target._free_spot()
        card = super().move_top(source, target)
        self._land(card, source, source._address.first_spot + spot, viewers, target, landing)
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
        viewers, landing = self._lift(row, slot), target._free_spot()
        card = super().move_from_slot(row, slot, target)
        self._land(card, row, _spot(row, slot), viewers, target, landing)
        return card

    def replace_slot(self, row: Row, slot: Slot, source: Place, target: Place) -> None:
        old, old_viewers, spot = row.card(slot), self._lift(row, slot), source._top_spot()
        viewers = self._lift(source, spot)
        landing = target._free_spot() - (source is target and isinstance(source, Pile))
        super().replace_slot(row, slot, source, target)
        self.history.add_transfer(old, _spot(row, slot), LOOSE, NOBODY)
        self._land(row.cells[slot], source, _spot(source, spot), viewers, row, slot)
        self._land(old, row, LOOSE, old_viewers, target, landing)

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
        self._reveal(row, [slot] if row.filled >> slot & 1 else [], EVERYONE)

    def peek_slots(self, row: Row, slots: int) -> None:
        if row.owner < 0:
            raise GameError("Only a PerSeat row has an owner to peek at it.")
        super().peek_slots(row, slots)
        self._reveal(row, bits.listed(row.filled & slots), viewer(row.owner))

    def peek_top(self, seat: Seat, pile: Pile) -> None:
        super().peek_top(seat, pile)
        self._reveal(pile, [pile.size - 1] if pile.size else [], viewer(seat))

    def _show(self, viewers: int, place: Place) -> None:
        super()._show(viewers, place)
        self._reveal(place, place._spots(), viewers)

    def _reveal(self, place: Place, spots: list[int], viewers: int) -> None:
        first, add_transfer = place._address.first_spot, self.history.add_transfer
        if isinstance(place, Hand):
            cards = list(place)
            # Out and back in, so that two copies of a card in a hand are seen to be two.
            for source, target in ((first, LOOSE), (LOOSE, first)):
                for card in cards:
                    add_transfer(card, source, target, viewers)
        else:
            cards = []
            for spot in spots:
                cards.append(place.cells[spot])  # type: ignore[attr-defined]
                add_transfer(cards[-1], first + spot, first + spot, viewers)
        if cards and self.tells_card_moves:
            public = {"type": "reveal", "move": self.history.move_count, "source": _named(place)}
            if isinstance(place, Row):
                public["slots"] = [spot + 1 for spot in spots]
            self._step.events.append(event := _Event(public))
            event.cards = [(card, viewers) for card in cards]
            self._step.movements = {}

    def _lift(self, source: Place, spot: int) -> int:
        """The viewers of a card that is about to be moved."""
        if self.to_move == SHUFFLE or (self._requested == _SHUFFLE and source is self.stock):
            raise GameError("A card is moved before the shuffle is done. Do that in deal or after_shuffle.")
        return source._viewers_at(spot)

    def _land(self, card: Card, source: Place, spot: int, viewers: int, target: Place, landing: int) -> None:
        """`spot` is numbered through all the places, and `landing` within the target."""
        step, history, arrived = self._step, self.history, self._arrived
        number, _, _, first_spot = target._address
        viewers |= target._viewers_at(landing)
        is_named = step.named >> card & 1 == 1
        if is_named:
            step.named ^= 1 << card
            step.named_transfers.append(len(history.transfers) // 3)
            viewers |= step.named_viewers
        history.add_transfer(card, spot, first_spot + landing, viewers)
        arrived[number] = arrived.get(number, 0) | 1 << card
        if self.tells_card_moves:
            event = step.movements.get((source._address.number, number))
            if event is None:
                public = {"type": "cards", "move": history.move_count}
                public |= {"source": _named(source), "target": _named(target), "named": is_named}
                event = step.movements[source._address.number, number] = _Event(public)
                event.is_unordered = isinstance(target, Hand)
                step.events.append(event)
            event.cards = [*(event.cards or ()), (card, viewers)]


_RECORDERS_OWN = {"history", "_step", "_result", "_arrived"}


def _unpickled(spec: Any) -> Any:
    return object.__new__(spec.recorder)


def _spot(place: Place, spot: int) -> int:
    return place._address.first_spot + spot


@cache
def _seats_among(viewers: int) -> list[Seat]:
    return bits.listed(viewers >> 1)


@cache
def _unseen_transfers(first_spot: int, count: int, is_out: bool) -> "array[int]":
    """Those that take a pile's cards out to be shuffled, or put them back."""
    spots = range(first_spot, first_spot + count)
    return array(
        "i", [cell for n in spots for cell in ((n, LOOSE, NO_CARD) if is_out else (LOOSE, n, NO_CARD))]
    )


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
        if isinstance(value, int):
            if key in ("card", "cards", "suit"):
                values[key] = readable(key, value)
        elif key == "cards" and isinstance(value, (Place, list, tuple)):
            values[key] = [NAMES[card] if isinstance(card, int) else card for card in value]
        elif type(value) is list:
            values[key] = value[:]
    return values
