"""Ten-card basketball in words: its events' sentences, and its table in the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from oddhand.core.scene import (
    FACE_DOWN,
    Aside,
    BigCard,
    Block,
    Display,
    Grid,
    Heading,
    Notice,
    Scene,
    Spread,
    card,
    cards,
)
from oddhand.core.sentences import CardName, Event, Sentence, Wording, about, by_seat, sentence
from oddhand.words import say

_ROW = 5
_SLOTS = 2 * _ROW


class BasketballWording(Wording):
    types = ("deal", "look", "recycle", "draw", "take", "swap", "flip", "result")

    def sentences(self, event: Event, earlier: Sequence[Event]) -> Iterator[Sentence]:
        match event:
            case {"type": "deal", "deal": number, "card": name}:
                yield sentence("basketball.event.deal", deal=number, card=CardName(name, subject=True))
            case {"type": "look", "cards": _}:
                # Naming the cards would leave a crib for a row that is meant to be remembered.
                yield sentence("basketball.event.look")
            case {"type": "recycle", "card": name, "shuffled": shuffled}:
                key = "basketball.event.recycle.shuffled" if shuffled else "basketball.event.recycle"
                yield sentence(key, card=CardName(name, subject=True))
            case {"type": "draw", "seat": seat}:
                drawn = {"card": CardName(event["card"])} if "card" in event else {}
                yield about("basketball.event.draw", seat, **drawn)
            case {"type": "take" | "swap" | "flip" as kind, "seat": seat, "slot": slot}:
                kept, discarded = CardName(event["card"]), CardName(event["discarded"])
                yield about(f"basketball.event.{kind}", seat, slot=slot, card=kept, discarded=discarded)
            case {"type": "result", "change": points}:
                yield sentence("basketball.event.result", scores=by_seat(points))


class BasketballDisplay(Display):
    def table(self, scene: Scene) -> Iterator[Block]:
        view = scene.view
        yield Heading(_title(scene, view["deal"]))
        yield _seats(scene)
        piles: list[BigCard | None] = [
            BigCard(None, view["stock"], caption=say("basketball.pile.stock")),
            BigCard(view["pile"][-1], caption=say("basketball.terminal.pile")),
        ]
        if view["drawn"]:
            piles.append(BigCard(view["drawn"], caption=say("basketball.terminal.drawn")))
        if scene.seat is None:
            yield Spread(piles)
            return
        own = [
            BigCard(name, slot + 1, face_up=view["face_up"][scene.seat][slot])
            for slot, name in enumerate(view["slots"][scene.seat])
        ]
        yield Spread([*own[:_ROW], None, *piles])
        yield Spread(own[_ROW:])
        if any(place.card and not place.face_up for place in own):
            yield say("basketball.terminal.known", count=view["known_points"])
        yield Aside(scene.say("basketball.table.values", **view["rules"]))
        if view["rules"]["unpaired_ranks"]:
            yield Aside(say("basketball.table.unpaired", ranks=", ".join(view["rules"]["unpaired_ranks"])))
        if not scene.keeps_look and view["step"] == "turn" and not any(view["face_up"][scene.seat]):
            yield Notice(say("basketball.table.look"))

    def sheet(self, scene: Scene, result: Event, earlier: Sequence[Event]) -> Iterator[Block]:
        yield Heading(say("terminal.sheet", deal=_title(scene, result["deal"])))
        rows: list[list[object]] = []
        for seat in scene.ranked(result["change"]):
            items = result["hands"][seat]["items"]
            sets = [_item(item) for item in items if item["kind"] != "single"]
            singles = ", ".join(_item(item) for item in items if item["kind"] == "single")
            itemised = "\n".join([*sets, singles]).strip()
            rows.append(
                [
                    scene.label(seat, marks_dealer=False),
                    result["change"][seat],
                    result["scores"][seat],
                    itemised,
                ]
            )
        yield Grid(rows, ["", say("terminal.column.points"), say("terminal.column.total"), ""])

    def score(self, scored: dict[str, Any]) -> Iterator[Block]:
        yield Grid([[_set_name(item), cards(item["cards"]), item["points"]] for item in scored["items"]])

    def question(self, scene: Scene) -> str:
        return say("basketball.terminal.place" if scene.view["step"] == "place" else "basketball.prompt.turn")

    def choices(self, scene: Scene) -> list[tuple[str, str]]:
        typed = ("swap N", "flip N") if scene.view["step"] == "place" else ("draw", "take N")
        return [(move, say(f"basketball.move.{move.split()[0]}", slot="N")) for move in typed]

    def tips(self, scene: Scene) -> Iterator[Sentence]:
        view = scene.view
        for name in ("goal", "row", "values"):
            yield sentence(f"basketball.guide.{name}", **view["rules"])
        top, turns_taken = view["pile"][-1], sum(view["face_up"][scene.seat])
        slot = max(number for number, is_up in enumerate(view["face_up"][scene.seat], 1) if not is_up)
        own_ranks = {name[:-1] for name in view["slots"][scene.seat] if name}
        if view["step"] == "place":
            yield sentence("basketball.terminal.guide.drawn", slot=slot)
        elif top[:-1] in own_ranks - set(view["rules"]["unpaired_ranks"]):
            yield sentence("basketball.terminal.guide.match", card=CardName(top), slot=slot)
        else:
            yield sentence("basketball.terminal.guide.draw")
        if turns_taken >= 3:
            yield sentence("basketball.terminal.guide.score", count=view["showing"][scene.seat])
        if turns_taken == _SLOTS - 1:
            yield sentence("basketball.guide.last")


def _title(scene: Scene, deal: int) -> str:
    return say("felt.deal", deal=deal, deals=scene.view["rules"]["deals"])


def _seats(scene: Scene) -> Grid:
    view = scene.view
    has_totals = view["deal"] > 1
    rows = []
    for seat in scene.seats:
        slots = zip(view["slots"][seat], view["face_up"][seat], strict=True)
        faces = " ".join(f"{card(name) if is_up else FACE_DOWN:>3}" for name, is_up in slots)
        rows.append([scene.label(seat), faces, view["showing"][seat], *[view["scores"][seat]] * has_totals])
    numbers = " ".join(f"{slot + 1:>3}" for slot in range(_SLOTS))
    earlier = [say("basketball.terminal.earlier")] * has_totals
    return Grid(rows, ["", numbers, say("terminal.column.points"), *earlier])


def _set_name(item: dict[str, Any]) -> str:
    return "" if item["kind"] == "single" else say(f"basketball.set.{item['kind']}")


def _item(item: dict[str, Any]) -> str:
    return f"{_set_name(item)} {cards(item['cards'])} {item['points']}".strip()
