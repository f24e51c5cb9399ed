"""Angel in words: its events' sentences, and its table in the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from oddhand.core.scene import (
    SPECIAL_CARDS,
    Aside,
    BigCard,
    Block,
    Display,
    Grid,
    Heading,
    Scene,
    Spread,
    cards,
    signed,
    write,
)
from oddhand.core.sentences import CardName, Event, Sentence, Wording, about, by_seat, ranked, sentence
from oddhand.words import say

_FULL_TRICKS = 9


class AngelWording(Wording):
    types = ("deal", "hand", "draw", "discard", "lead", "play", "trick", "result")

    def sentences(self, event: Event, earlier: Sequence[Event]) -> Iterator[Sentence]:
        match event:
            case {"type": "deal", "deal": number}:
                yield sentence("angel.event.deal", round=number)
            case {"type": "hand", "cards": hand}:
                names = [CardName(name, subject=True, special=True) for name in hand]
                yield sentence("angel.event.hand", cards=names)
            case {"type": "draw", "card": name}:
                yield sentence("angel.event.draw", card=_named(name))
            case {"type": "discard" | "lead" | "play" as kind, "seat": seat, "card": name}:
                yield about(f"angel.event.{kind}", seat, card=_named(name))
                if event.get("judgment_day"):
                    yield Sentence("angel.table.judgment", urgent=True)
            case {"type": "trick", "seat": seat, "points": points}:
                yield about("angel.table.takes", seat, count=points)
                yield _itemised(event)
            case {"type": "result", "points": points, "scores": credits}:
                yield sentence("angel.event.result", points=by_seat(points), credits=by_seat(credits))


class AngelDisplay(Display):
    def table(self, scene: Scene) -> Iterator[Block]:
        view = scene.view
        yield Heading(_title(scene, view["deal"]))
        yield _seats(scene)
        if view["step"] == "discard":
            yield Aside(scene.say("angel.table.opening"))
        else:
            bonuses = scene.say("angel.table.combinations.each", **view["rules"])
            yield Aside(say("angel.table.last") if view["tricks_done"] == _FULL_TRICKS else bonuses)
            worth = f"{say('angel.table.worth', count=view['trick_points'])}. " if view["trick"] else ""
            yield f"{worth}{say('felt.stock', count=view['stock'])}."
        if scene.seat is None:
            return
        if view["blind"]:
            yield Spread([BigCard(None, place + 1) for place in range(view["hand_sizes"][scene.seat])])
        else:
            yield Spread(list(map(_held, view["hand"], view["hand_values"])))

    def sheet(self, scene: Scene, result: Event, earlier: Sequence[Event]) -> Iterator[Block]:
        yield Heading(say("terminal.sheet", deal=_title(scene, result["deal"])))
        rows = []
        for seat in ranked(result["points"]):
            won = [trick for trick in result["tricks"] if trick["seat"] == seat]
            credits = f"{result['scores'][seat]} ({signed(result['change'][seat])})"
            tricks = "\n".join(map(_trick_line, won)) or say("angel.sheet.none")
            rows.append([scene.label(seat, marks_dealer=False), result["points"][seat], credits, tricks])
        headings = ("terminal.column.points", "angel.terminal.credits", "angel.terminal.tricks")
        yield Grid(rows, ["", *map(say, headings)])
        yield Aside(scene.say("angel.sheet.why"))

    def score(self, scored: dict[str, Any]) -> Iterator[Block]:
        yield f"{cards(scored['cards'])}: {write(_itemised(scored))}"

    def question(self, scene: Scene) -> str:
        view = scene.view
        if view["step"] == "discard":
            return say("angel.prompt.blind" if view["blind"] else "angel.prompt.discard")
        return say("angel.prompt.play" if view["trick"] else "angel.prompt.lead")

    def choices(self, scene: Scene) -> list[tuple[str, str]]:
        view = scene.view
        if view["blind"]:
            return [(f"1-{len(view['legal_moves'])}", say("angel.terminal.blind"))]
        return [(name, say(f"angel.move.{view['step']}", card=write(_named(name)))) for name in view["hand"]]

    def tips(self, scene: Scene) -> Iterator[Sentence]:
        view = scene.view
        yield sentence("angel.guide.goal")
        if view["blind"]:
            yield sentence("angel.terminal.guide.discard")
        if view["step"] == "play":
            yield sentence("angel.terminal.guide.play", card=view["hand"][0])
        if view["tricks_done"] and len(view["trick"]) > 1:
            yield sentence("angel.terminal.guide.worth")
        for trick in [event for event in view["history"] if event["type"] == "trick"][-1:]:
            if trick["bonus"]:
                yield sentence("angel.guide.bonus", trick=_itemised(trick))
        for name in view["hand"]:
            if name in SPECIAL_CARDS:
                yield sentence(f"angel.guide.{SPECIAL_CARDS[name]}", **view["rules"])
        if view["tricks_done"] >= 6:
            yield sentence("angel.guide.win")


def _named(card: str) -> CardName:
    return CardName(card, special=card in SPECIAL_CARDS)


def _itemised(trick: dict[str, Any]) -> Sentence:
    pips = f"{' + '.join(map(str, trick['values']))} = {trick['pips']}"
    if not trick["bonus"]:
        return sentence("angel.trick.plain", sum=pips)
    return sentence("angel.trick.bonus", sum=pips, combination=_combination(trick), bonus=trick["bonus"])


def _combination(trick: dict[str, Any]) -> Sentence:
    return sentence(f"angel.combination.{trick['combination']}")


def _trick_line(trick: dict[str, Any]) -> str:
    bonus = f" + {trick['bonus']} ({write(_combination(trick))})" if trick["bonus"] else ""
    return f"{cards(trick['cards']):<15} {trick['pips']:>2}{bonus}"


def _title(scene: Scene, number: int) -> str:
    rules = scene.view["rules"]
    if rules["max_rounds"] <= rules["target"] - rules["start_credits"]:
        return say("angel.table.round.of", round=number, rounds=rules["max_rounds"])
    return say("angel.table.round", round=number, target=rules["target"])


def _seats(scene: Scene) -> Grid:
    view = scene.view
    if view["step"] == "discard":
        heading, laid = "angel.terminal.discard", [_face(name) if name else "" for name in view["discards"]]
    else:
        heading, laid = "angel.terminal.trick", [""] * len(scene.seats)
        for play in view["trick"]:
            face = _face(play["card"])
            is_best = play["seat"] == view["taking"]
            laid[play["seat"]] = say("angel.terminal.winning", card=face) if is_best else face
    columns = zip(view["scores"], view["tricks_won"], view["points"], laid, strict=True)
    headings = ("angel.terminal.credits", "angel.terminal.tricks", "terminal.column.points", heading)
    return Grid([[scene.label(seat), *row] for seat, row in enumerate(columns)], ["", *map(say, headings)])


def _caption(card: str) -> str:
    return say(f"angel.terminal.{SPECIAL_CARDS[card]}") if card in SPECIAL_CARDS else ""


def _face(card: str) -> str:
    return f"{_caption(card)} {cards([card])}".strip()


def _held(card: str, value: int) -> BigCard:
    return BigCard(card, value if card in SPECIAL_CARDS else "", caption=_caption(card))
