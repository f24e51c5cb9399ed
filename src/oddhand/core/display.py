"""The terminal's table, score sheet and prompts for any declared game, drawn from its view's `layout`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from oddhand.core.scene import (
    FACE_DOWN,
    Aside,
    BigCard,
    Block,
    Display,
    Grid,
    Heading,
    Scene,
    Spread,
    card,
    signed,
    write,
)
from oddhand.core.sentences import Event, default_sentences, field_label, typed
from oddhand.core.spec import GameSpec
from oddhand.words import entry, say

Field = Mapping[str, Any]

_IN_EVERY_VIEW = re.compile(
    "game|seat|players|rules|dealer|deal|to_move|is_over|scores|winners|move_count|legal_moves|ranges|history.*"
)
_IN_EVERY_RESULT = ("type", "move", "ends", "deal", "change", "scores", "void", "table")
# A pile of more cards shows only its top one.
_MOST_SPREAD = 5


def display_of(spec: GameSpec) -> Display:
    display: Display = spec.part("display") or DefaultDisplay()
    return display


class DefaultDisplay(Display):
    def table(self, scene: Scene) -> Iterator[Block]:
        view, game = scene.view, scene.spec.name
        layout = view.get("layout")
        phase = f"{game}.phase.{view.get('phase')}"
        has_phases = len(scene.spec.state.schema.phases) > 1 and entry(phase)
        yield Heading(_title(scene, view["deal"]) + (f": {entry(phase)}" if has_phases else ""))
        if layout is None:
            # A game that writes its own view says nothing of how to draw it.
            yield _seats(scene, {say("terminal.column.total"): view["scores"]}, scene.seats)
            yield from _listed(scene, {k: v for k, v in view.items() if not _IN_EVERY_VIEW.fullmatch(k)})
            return
        own = [place for place in layout["places"] if _is_own(scene, place)]
        columns = _columns(scene, view, _this_deal(view["history"]))
        if view["deal"] > 1 or any(view["scores"]):
            columns[say("terminal.column.total")] = view["scores"]
        yield _seats(scene, columns, scene.seats)
        if centre := list(_centre(scene)):
            yield Spread(centre)
        if figures := _shared_values(scene, view):
            yield "    ".join(figures)
        for place in own:
            if held := _spread(place, view[place["name"]][scene.seat]):
                yield Aside(
                    say("terminal.own.place", place=_label(scene, place)) if own[1:] else say("terminal.own")
                )
                yield Spread(held)
        if explanation := entry(f"{phase}.help"):
            yield Aside(explanation)

    def sheet(self, scene: Scene, result: Event, earlier: Sequence[Event]) -> Iterator[Block]:
        yield Heading(say("terminal.sheet", deal=_title(scene, result["deal"])))
        table = result.get("table") if "layout" in scene.view else None
        columns = _columns(scene, table, earlier, is_sheet=True) if table else {}
        columns[say("terminal.column.change")] = [signed(change) for change in result["change"]]
        columns[say("terminal.column.total")] = result["scores"]
        yield _seats(scene, columns, scene.ranked(result["change"]), marks_dealer=False)
        for place in scene.view["layout"]["places"] if table else ():
            names = [] if place["per_seat"] else _names(place, result["table"][place["name"]])
            if any(names) and not _is_stack(scene, place):
                yield f"{_label(scene, place)}: {_inline(names, is_whole=True)}"
        if result.get("void") or entry(f"{scene.spec.name}.event.result"):
            yield scene.write(*default_sentences(scene.spec, result, earlier))
        else:
            yield from _listed(
                scene, {key: value for key, value in result.items() if key not in _IN_EVERY_RESULT}
            )
        if scene.spec.lowest_wins:
            yield Aside(say("terminal.lowest_wins"))

    def score(self, scored: dict[str, Any]) -> Iterator[Block]:
        rows = [[_spaced(key), write(typed(key, value))] for key, value in scored.items() if key != "score"]
        if rows:
            yield Grid(rows)

    def question(self, scene: Scene) -> str:
        game, phases = scene.spec.name, scene.spec.state.schema.phases
        # A lone phase is not named in the heading. If the game has worded it, it is the question.
        name = next(iter(phases))
        label = entry(f"{game}.phase.{name}") if len(phases) == 1 else ""
        is_worded = label not in ("", _spaced(name), entry(f"name.phase.{name}"))
        return str(label) if is_worded else say("terminal.turn")

    def choices(self, scene: Scene) -> list[tuple[str, str]]:
        arguments: dict[str, list[list[str]]] = {}
        for move in scene.view["legal_moves"]:
            verb, *rest = move.split()
            arguments.setdefault(verb, []).append(rest)
        offered = [(verb, text) for verb, listed in arguments.items() for text in _summaries(listed)]
        for run in scene.view["ranges"]:
            offered.append((run["verb"], _run(run["min"], run["max"])))
        return [(f"{verb} {text}".strip(), entry(f"{scene.spec.name}.verb.{verb}")) for verb, text in offered]


def _title(scene: Scene, deal: int) -> str:
    deals = scene.view["rules"].get("deals")
    return say("felt.deal", deal=deal, deals=deals) if deals else say("terminal.deal", deal=deal)


def _label(scene: Scene, field: Field) -> str:
    return str(write(field_label(scene.spec.name, field["name"])))


def _spaced(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _this_deal(history: Sequence[Event]) -> Sequence[Event]:
    return history[
        max((index for index, event in enumerate(history) if event["type"] == "deal"), default=0) :
    ]


def _is_own(scene: Scene, place: Field) -> bool:
    """Whether the viewer's is drawn large, below the table."""
    is_held = place["kind"] == "row" or (place["kind"] == "hand" and place["seen"] != "public")
    return scene.seat is not None and place["per_seat"] and is_held and not place["face_down"]


def _is_stack(scene: Scene, place: Field) -> bool:
    """Whether only its top shows. A pile that can hold just a few cards, as a poker board, is spread."""
    most = scene.spec.state.schema.fields[place["name"]].size or 0
    return bool(place["face_down"] or (place["kind"] == "pile" and most > _MOST_SPREAD))


def _seats(
    scene: Scene, columns: Mapping[str, Sequence[object]], order: Sequence[int], marks_dealer: bool = True
) -> Grid:
    rows = [
        [scene.label(seat, marks_dealer), *(column[seat] for column in columns.values())] for seat in order
    ]
    return Grid(rows, ["", *columns])


def _columns(
    scene: Scene, table: Mapping[str, Any], events: Sequence[Event], is_sheet: bool = False
) -> dict[str, Sequence[object]]:
    """What each seat has, by heading. A column that would be empty is left out."""
    layout, columns = scene.view["layout"], dict[str, Sequence[object]]()
    tricks = [place for place in layout["places"] if place["kind"] == "trick" and not place["per_seat"]]
    for place in layout["places"]:
        if not place["per_seat"]:
            continue
        held = [_names(place, cards) for cards in table[place["name"]]]
        homes = [event["target"] for event in events if event["type"] == "trick" and "target" in event]
        won = [homes.count({"place": place["name"], "seat": seat}) for seat in scene.seats]
        if any(won) or (tricks and place["face_down"] and not any(held)):
            column: Sequence[object] = won
        elif is_sheet:
            column = [_inline(names, is_whole=True) if any(names) else "" for names in held]
        elif place["kind"] == "row":
            column = [_row_line(row, seat == scene.seat) for seat, row in enumerate(table[place["name"]])]
        else:
            column = [_held(scene, place, seat, names) for seat, names in enumerate(held)]
        columns[_label(scene, place)] = column
    for field in layout["values"]:
        if field["per_seat"]:
            columns[_label(scene, field)] = [_value(scene, field, value) for value in table[field["name"]]]
    for place in tricks:
        played = table[place["name"]]
        faces = [_inline([play["card"] for play in played if play["seat"] == seat]) for seat in scene.seats]
        if played and played[0]["seat"] >= 0:
            faces[played[0]["seat"]] = say("terminal.led", card=faces[played[0]["seat"]])
        columns[_label(scene, place)] = faces
    return {heading: column for heading, column in columns.items() if any(cell != "" for cell in column)}


def _centre(scene: Scene) -> Iterator[BigCard | None]:
    view = scene.view
    if view["stock"]:
        yield BigCard(view["stock_top"], view["stock"], face_up=False, caption=say("event.stock"))
    for place in view["layout"]["places"]:
        if place["per_seat"] or place["kind"] == "trick":
            continue
        cards = view[place["name"]]
        shown = _spread(place, cards)
        if cards and place["kind"] != "row" and (_is_stack(scene, place) or not all(cards)):
            shown = [BigCard(None if place["face_down"] else cards[-1], len(cards))]
        if first := next(filter(None, shown), None):
            yield None
            captioned = BigCard(first.card, first.label, first.face_up, _label(scene, place))
            yield from (captioned if other is first else other for other in shown)


def _shared_values(scene: Scene, table: Mapping[str, Any]) -> list[str]:
    figures = []
    for field in scene.view["layout"]["values"]:
        value = table[field["name"]]
        if not field["per_seat"] and (text := _value(scene, field, value)) != "":
            figures.append(_label(scene, field) if value is True else f"{_label(scene, field)}: {text}")
    return figures


def _value(scene: Scene, field: Field, value: Any) -> object:
    is_unset = value is None or value is False or value == []
    return "" if is_unset else write(typed(field["kind"], value), list(map(scene.name, scene.seats)))


def _names(place: Field, cards: Sequence[Any]) -> list[str | None]:
    """None for a card that the viewer cannot see."""
    if place["kind"] == "row":
        return [slot["card"] for slot in cards if slot]
    return [play["card"] for play in cards] if place["kind"] == "trick" else list(cards)


def _held(scene: Scene, place: Field, seat: int, names: Sequence[str | None]) -> object:
    """A seat's cards in one place, or only their number if they are hidden or drawn large below."""
    is_drawn = seat == scene.seat and _is_own(scene, place)
    if place["face_down"] or is_drawn or (place["seen"] != "public" and not any(names)):
        return len(names)
    return _inline(names, is_whole=place["kind"] == "hand")


def _row_line(slots: Sequence[Any], is_own: bool) -> str:
    """One's own row is given as the others see it, since it is also drawn large."""

    def face(slot: Any) -> str:
        return card(slot["card"]) if slot["card"] and (slot["face_up"] or not is_own) else FACE_DOWN

    return " ".join(f"{face(slot) if slot else '':>3}" for slot in slots).rstrip()


def _inline(names: Sequence[str | None], is_whole: bool = False) -> str:
    faces = [card(name) if name else FACE_DOWN for name in names]
    return " ".join(faces) if is_whole or len(faces) <= _MOST_SPREAD else f"{faces[-1]} ({len(faces)})"


def _spread(place: Field, cards: Sequence[Any]) -> list[BigCard | None]:
    if place["kind"] != "row":
        return [BigCard(name) for name in cards]
    slots = [slot and BigCard(slot["card"], number, slot["face_up"]) for number, slot in enumerate(cards, 1)]
    while slots and not slots[-1]:
        slots.pop()
    return slots


def _listed(scene: Scene, fields: Mapping[str, Any]) -> Iterator[Block]:
    if rows := [[_spaced(key), write(typed(key, value), scene.names)] for key, value in fields.items()]:
        yield Grid(rows)


def _summaries(arguments: list[list[str]]) -> Iterator[str]:
    """A verb's legal arguments in brief: `2C/9C`, `0-7`, or `CARD CARD CARD`."""
    if [] in arguments:
        yield ""
    sizes = {len(words) for words in arguments} - {0}
    singles = [words[0] for words in arguments if words]
    if not sizes:
        return
    if max(sizes) > 1:
        is_fixed = len(sizes) == 1 and max(sizes) <= _MOST_SPREAD
        yield " ".join([say("terminal.card")] * max(sizes)) if is_fixed else say("terminal.cards")
    elif all(word.isdigit() for word in singles) and int(singles[-1]) - int(singles[0]) == len(singles) - 1:
        yield _run(int(singles[0]), int(singles[-1]))
    else:
        yield "/".join(singles)


def _run(least: int, most: int) -> str:
    return f"{least}-{most}" if most > least else str(least)
