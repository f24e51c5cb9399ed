"""Mixture in words: its events' sentences, and its table in the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from oddhand.core.scene import (
    Aside,
    BigCard,
    Block,
    Display,
    Grid,
    Heading,
    Notice,
    Scene,
    Spread,
    cards,
    signed,
)
from oddhand.core.sentences import CardName, Event, SeatName, Sentence, Wording, about, ranked, sentence
from oddhand.games.mixture.pot import HAND_SIZE
from oddhand.words import join, say

_WITH_AMOUNT = ("basta", "play", "bet")
_WAGERS = ("bet", "show", "allin")
_MOVES = ("basta", "pass", "play", "redeal", "force", "fold", *_WAGERS)


class MixtureWording(Wording):
    types = ("deal", "cards", "draw", "reshuffle", "pass_cards", "exchange", "result", *_MOVES)

    def sentences(self, event: Event, earlier: Sequence[Event]) -> Iterator[Sentence]:
        named = [CardName(name) for name in event.get("cards", ())]
        match event:
            case {"type": "deal", "deal": number, "pot": pot}:
                yield sentence("mixture.event.deal", deal=number, pot=pot)
            case {"type": "cards" | "draw"}:
                if named:
                    yield sentence("mixture.event.cards", cards=named)
            case {"type": "reshuffle"}:
                yield sentence("mixture.event.reshuffle")
            case {"type": "pass_cards" | "exchange", "seat": seat, "count": count}:
                key = "mixture.event.change" if count else "mixture.event.keep"
                yield about(key, seat, count=count, cards=named)
            case {"type": "result"}:
                if hands := event.get("hands"):
                    sums = [about("list.score", hand["seat"], score=hand["sum"]) for hand in hands]
                    yield sentence("mixture.event.result", sums=sums)
                yield from _outcome(event, earlier)
            case {"type": kind, "seat": seat}:
                yield about(f"mixture.event.{kind}", seat, count=event.get("amount", 0))


class MixtureDisplay(Display):
    def table(self, scene: Scene) -> Iterator[Block]:
        view, circuits = scene.view, scene.view["rules"]["circuits"]
        step = say(f"mixture.step.{view['step']}", circuit=view["circuit"], circuits=circuits)
        yield Heading(f"{_title(scene, view['deal'])}: {step}")
        columns = zip(view["scores"], view["paid"], _announcements(scene), strict=True)
        yield Grid(
            [[scene.label(seat), *row] for seat, row in enumerate(columns)],
            ["", *(say(f"mixture.terminal.{column}") for column in ("chips", "paid", "said"))],
        )
        figures = [say("mixture.table.pot", pot=view["pot"])]
        if view["step"] == "betting":
            key = "mixture.table.stake" if view["stake"] else "mixture.table.stake.none"
            figures.append(say(key, stake=view["stake"]))
        if view["hand"]:
            yield Spread([BigCard(name) for name in view["hand"]])
            figures.insert(0, say("mixture.table.sum", sum=view["hand_sum"]))
        yield "    ".join(figures)
        yield Aside(scene.say(f"mixture.explain.{_explanation(scene)}", limit=view["rules"]["max_bet"]))
        if (threat := view["lone_threat"]) and scene.seat == view["to_move"]:
            yield Notice(say("mixture.table.lone", name=scene.names[threat["seat"]], count=threat["payment"]))
            if view["rules"]["lone_pot"] == "taken":
                yield Notice(say("mixture.table.lone.pot"))

    def sheet(self, scene: Scene, result: Event, earlier: Sequence[Event]) -> Iterator[Block]:
        yield Heading(say("terminal.sheet", deal=_title(scene, result["deal"])))
        notes = {event["seat"]: say("mixture.said.fold") for event in earlier if event["type"] == "fold"}
        notes |= {hand["seat"]: f"{cards(hand['cards'])} = {hand['sum']}" for hand in result.get("hands", ())}
        change, chips = result["change"], result["scores"]
        rows = [
            [scene.label(seat, marks_dealer=False), signed(change[seat]), chips[seat], notes.get(seat, "")]
            for seat in ranked(change)
            if change[seat] or chips[seat]
        ]
        yield Grid(rows, ["", say("terminal.column.change"), say("mixture.terminal.chips"), ""])
        yield scene.write(*_outcome(result, earlier))
        if len(pots := _pots(result, earlier)) > 1:
            yield Grid([_pot_row(scene, number, pot) for number, pot in enumerate(pots)])
            yield Aside(say("mixture.sheet.layers"))
        if result["outcome"] == "lone":
            yield say("mixture.sheet.lone", bet=result["bet"], **scene.view["rules"])
            if result["taken"]:
                yield say("mixture.sheet.taken", count=result["taken"])
        if result["pot"]:
            yield say("mixture.sheet.carried", count=result["pot"])

    def score(self, scored: dict[str, Any]) -> Iterator[Block]:
        parts = [*scored["values"], *filter(None, [scored.get("bonus")])]
        yield f"{cards(scored['cards'])}: {' + '.join(map(str, parts))}"

    def question(self, scene: Scene) -> str:
        return say(f"mixture.prompt.{_task(scene)}")

    def choices(self, scene: Scene) -> list[tuple[str, str]]:
        amounts = {run["verb"]: [run["min"], run["max"]] for run in scene.view["ranges"]}
        others = {}
        for move in scene.view["legal_moves"]:
            verb, *rest = move.split()
            if verb in _WITH_AMOUNT:
                amounts.setdefault(verb, []).append(int(rest[0]))
            elif rest:
                others[f"{verb} {say('terminal.cards')}"] = "cards"
            else:
                others[verb] = verb
        runs = {
            f"{verb} {min(run)}" + (f"-{max(run)}" if max(run) > min(run) else ""): verb
            for verb, run in amounts.items()
        }
        return [
            (typed, say(f"mixture.terminal.means.{key}", **scene.view["rules"]))
            for typed, key in (runs | others).items()
        ]

    def aliases(self, scene: Scene) -> dict[str, str]:
        """Words that players bring from other games."""
        view = scene.view
        if view["step"] == "exchange":
            return {"keep": "exchange", "none": "exchange"}
        if view["step"] != "betting":
            return {}
        calls = [f"bet {run['min']}" for run in view["ranges"]]
        calls += [move for move in view["legal_moves"] if move != "fold"]
        return {"raise": "bet", "call": calls[0], "c": calls[0]}

    def tips(self, scene: Scene) -> Iterator[Sentence]:
        view, step = scene.view, scene.view["step"]
        yield sentence("mixture.guide.goal", **view["rules"])
        key = "mixture.guide.second" if step == "second" else f"mixture.terminal.guide.{step}"
        yield sentence(key, sum=view["hand_sum"], card=view["hand"][0])
        if step == "betting":
            yield sentence("mixture.guide.win")
        if view["circuit"] > 1:
            yield sentence("mixture.guide.stake")
        if "show" in view["legal_moves"]:
            yield sentence("mixture.guide.show")

    def is_out(self, scene: Scene, seat: int) -> bool:
        return bool(scene.view["status"][seat] == "out")


def _outcome(result: Event, earlier: Sequence[Event]) -> Iterator[Sentence]:
    bettor, returned = _uncalled_bet(result, earlier)
    if result["outcome"] == "void":
        yield sentence("mixture.outcome.void")
    elif result["outcome"] == "lone":
        yield about("mixture.outcome.lone", result["seat"], count=result["payment"])
    elif result["outcome"] == "folds":
        yield about("mixture.outcome.folds", result["seat"], count=result["taken"] - returned)
    else:
        main, *side_pots = _pots(result, earlier)
        key = "mixture.outcome.main" if side_pots else "mixture.outcome.pot"
        if len(main["winners"]) == 1:
            yield about(key, main["winners"][0], count=main["amount"])
        else:
            yield sentence(f"{key}.shared", names=list(map(SeatName, main["winners"])), count=main["amount"])
    if returned:
        yield about("mixture.outcome.returned", bettor, count=returned)


def _uncalled_bet(result: Event, earlier: Sequence[Event]) -> tuple[int, int]:
    """The seat that wagered most, and how much of that nobody matched. Those chips go back to it."""
    wagers = [0] * len(result["scores"])
    for event in earlier:
        if event["type"] in _WAGERS:
            wagers[event["seat"]] += event["amount"]
    seat, second, *_ = ranked(wagers)
    last_in = result["layers"][-1]["eligible"] if "layers" in result else [result.get("seat")]
    return seat, wagers[seat] - wagers[second] if last_in == [seat] else 0


def _pots(result: Event, earlier: Sequence[Event]) -> list[dict[str, Any]]:
    """A showdown's main pot and side pots, less any uncalled bet."""
    pots = list(result.get("layers", ()))
    if pots and (returned := _uncalled_bet(result, earlier)[1]):
        last = pots.pop()
        if amount := last["amount"] - returned:
            pots.append({**last, "amount": amount, "shares": [amount]})
    return pots


def _pot_row(scene: Scene, number: int, pot: dict[str, Any]) -> list[object]:
    title = say("mixture.sheet.side", number=number) if number else say("mixture.sheet.main")
    shares = zip(pot["winners"], pot["shares"], strict=True)
    won = ", ".join(f"{scene.name(seat)} {signed(share)}" for seat, share in shares)
    return [
        title,
        pot["amount"],
        won,
        say("mixture.sheet.open", names=join([*map(scene.name, pot["eligible"])])),
    ]


def _title(scene: Scene, deal: int) -> str:
    return say("felt.deal", deal=deal, deals=scene.view["rules"]["deals"])


def _task(scene: Scene) -> str:
    return "force" if "force" in scene.view["legal_moves"] else str(scene.view["step"])


def _explanation(scene: Scene) -> str:
    view, task, limit = scene.view, _task(scene), scene.view["rules"]["max_bet"]
    if task == "force" and "redeal" not in view["legal_moves"]:
        return "force.only"
    if task == "first" and view["rules"]["hand_size"] < HAND_SIZE:
        return "first.short"
    if task != "betting":
        return task
    if view["circuit"] == view["rules"]["circuits"]:
        return "last" if view["stake"] else "last.open"
    if view["stake"] == limit or (view["legal_moves"] and not view["ranges"]):
        return "no_raise"
    return "limit" if limit else "betting"


def _announcements(scene: Scene) -> list[str]:
    """By seat, everything announced in this deal."""
    said: list[list[str]] = [[] for _ in scene.seats]
    for event in scene.view["history"]:
        kind = event["type"]
        if kind == "deal":
            said = [[] for _ in scene.seats]
        elif "seat" in event and kind not in ("draw", "result"):
            count = event.get("amount", event.get("count"))
            key = "keep" if kind == "exchange" and not count else kind
            said[event["seat"]].append(say(f"mixture.said.{key}", count=count))
    return [
        say("mixture.said.out") if status == "out" else ", ".join(words)
        for status, words in zip(scene.view["status"], said, strict=True)
    ]
