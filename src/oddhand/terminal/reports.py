"""What the terminal prints about a game: its rules, its events, a replay, hints and the review."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from oddhand.bots.hints import Advice, Reason
from oddhand.bots.reviewing import Mistake, Review
from oddhand.core.display import display_of
from oddhand.core.options import Options
from oddhand.core.scene import Aside, Block, Grid, Heading, Notice, Scene, signed
from oddhand.core.sentences import Event, sentences_for
from oddhand.core.spec import GameSpec
from oddhand.core.view import View
from oddhand.games import BUILT_IN
from oddhand.words import entry, filled, join, say

_MOST_HINTS = 5
_MOST_MISTAKES = 10
_CHANCE_COLUMNS = 8


def title(spec: GameSpec) -> str:
    return str(entry(f"{spec.name}.title", spec.name))


def rules(spec: GameSpec, options: Options) -> Iterator[Block]:
    yield Notice(title(spec))
    yield (blurb := entry(f"{spec.name}.blurb"))
    for section in entry(f"{spec.name}.rules", []):
        if section["text"] != [blurb]:
            yield Heading(section["heading"])
            yield filled("\n\n".join(section["text"]), options.to_dict())
    if changed := _changed_rules(spec, options).items():
        yield Heading(say("terminal.rules.changed"))
        yield Grid(
            [[entry(f"{spec.name}.option.{key}", key), _meaning(spec, key, to)] for key, to in changed]
        )


def rule_keys(spec: GameSpec) -> Iterator[Block]:
    rows = []
    for key, default in spec.options().to_dict().items():
        prefix = f"{spec.name}.option.{key}"
        values = say("terminal.rules.values", values=_allowed(spec, key))
        rows.append([key, _as_typed(default), f"{entry(prefix, key)}. {entry(f'{prefix}.help')}\n{values}"])
    if rows:
        yield Heading(say("terminal.rules.keys"))
        yield Aside(say("terminal.rules.how"))
        yield Grid(rows, [say("terminal.rules.key"), say("terminal.rules.default"), ""])
    if any(spec.presets.values()):
        yield Heading(say("terminal.rules.presets"))
        presets = spec.presets.items()
        yield Grid([[name, entry(f"{spec.name}.preset.{name}"), _as_flags(keys)] for name, keys in presets])


def header(spec: GameSpec, options: Options, players: Sequence[str]) -> Iterator[Block]:
    yield Notice(title(spec))
    # A variant's table is its parent's, so only this says how it differs.
    if spec.name not in BUILT_IN and (blurb := entry(f"{spec.name}.blurb")):
        yield Aside(blurb)
    yield ", ".join(players)
    if changed := _changed_rules(spec, options):
        yield f"{say('terminal.rules.changed')}: {_as_flags(changed)}"


def events(scene: Scene, history: Sequence[Event], start: int = 0) -> Iterator[Block]:
    """The events from `start` on, with a score sheet for each result. The history begins with a deal."""
    display = display_of(scene.spec)
    earlier: list[Event] = []
    for index, event in enumerate(history):
        if event["type"] == "deal":
            earlier = []
        if index >= start:
            if event["type"] == "result":
                yield from display.sheet(scene, event, earlier)
            elif said := sentences_for(scene.spec, event, earlier):
                yield Notice(scene.write(*said)) if any(s.urgent for s in said) else scene.write(*said)
            if event.get("ends"):
                yield ""
        earlier.append(event)


def standings(scene: Scene) -> Iterator[Block]:
    scores, winners = scene.view["scores"], scene.view["winners"]
    yield Heading(say("felt.result.standings"))
    yield Grid([[scene.label(seat, marks_dealer=False), scores[seat]] for seat in scene.ranked(scores)])
    if len(winners) > 1:
        key = "terminal.shared_win.you" if scene.seat in winners else "terminal.shared_win"
        yield Notice(say(key, names=join([scene.names[seat] for seat in winners if seat != scene.seat])))
    elif winners == [scene.seat]:
        yield Notice(say("felt.result.you"))
    else:
        yield Notice(say("felt.result.other", name=scene.names[winners[0]]) + ".")


def replay(view: View, names: Sequence[str]) -> Iterator[Block]:
    scene = Scene(view.spec, view.to_dict(compact=True), names, keeps_look=True)
    yield from header(view.spec, view.options, names)
    yield ""
    yield from events(scene, view.history)
    if view.to_move is None:
        yield from standings(scene)
    else:
        yield from display_of(view.spec).table(scene)
        yield Notice(say("terminal.unfinished", name=names[view.to_move], count=view.move_count))


def hints(ranking: Sequence[Advice]) -> Grid:
    rows = [
        [advice.move, f"{advice.chance:4.0%} ±{max(1, round(100 * advice.margin))}", _why(advice)]
        for advice in ranking[:_MOST_HINTS]
    ]
    return Grid(rows, [say("terminal.hint.move"), say("terminal.hint.chance"), ""])


def review(found: Review, names: Sequence[str], own_seat: int | None) -> Iterator[Block]:
    names = [say("terminal.you") if seat == own_seat else name for seat, name in enumerate(names)]
    last = len(found.chances) - 1
    moments = sorted({round(last * step / (_CHANCE_COLUMNS - 1)) for step in range(_CHANCE_COLUMNS)})
    yield Heading(say("coach.review.chances"))
    yield Grid(
        [
            [name, *(round(100 * found.chances[at][seat]) for at in moments)]
            for seat, name in enumerate(names)
        ],
        [say("coach.review.after"), *moments],
    )

    yield Heading(say("coach.review.mistakes"))
    if not found.mistakes:
        yield say("coach.review.clean")
    for mistake in found.mistakes[:_MOST_MISTAKES]:
        yield say(
            "coach.review.mistake",
            number=mistake.index + 1,
            name=names[mistake.seat],
            move=mistake.move,
            better=mistake.better,
            cost=f"{100 * mistake.cost:.1f}",
            margin=f"{100 * mistake.margin:.1f}",
        )
        yield Aside(f"  {_why(mistake)}")

    yield Heading(say("coach.review.accounts"))
    yield Grid(
        [
            [name, *(signed(round(100 * part)) for part in (account.luck, account.choices, account.gifts))]
            for name, account in zip(names, found.seats, strict=True)
        ],
        ["", say("coach.review.luck"), say("coach.review.choices"), say("coach.review.gifts")],
    )
    yield Aside(say("coach.review.accounts.help"))


def _why(advice: Advice | Mistake) -> str:
    return " ".join(_reason(reason) for reason in (advice.reason, advice.comparison) if reason)


def _reason(reason: Reason) -> str:
    return say(reason.key, **{name: entry(str(value), value) for name, value in reason.values.items()})


def _changed_rules(spec: GameSpec, options: Options) -> dict[str, Any]:
    published = spec.options().to_dict()
    return {key: value for key, value in options.to_dict().items() if value != published[key]}


def _as_flags(rules: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={_as_typed(value)}" for key, value in rules.items())


def _as_typed(value: object) -> str:
    """As it is typed after `--rule KEY=`, with nothing that a shell would want quoted."""
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value)


def _meaning(spec: GameSpec, key: str, value: object) -> str:
    return str(entry(f"{spec.name}.option.{key}.{value}", _as_typed(value)))


def _allowed(spec: GameSpec, key: str) -> str:
    def in_words(schema: dict[str, Any]) -> str:
        match schema:
            case {"anyOf": kinds}:
                return ", ".join(map(in_words, kinds))
            case {"enum": choices}:
                meanings = {choice: entry(f"{spec.name}.option.{key}.{choice}") for choice in choices}
                return ", ".join(f"{c} ({text.lower()})" if text else str(c) for c, text in meanings.items())
            case {"items": {"enum": choices}}:
                return say("terminal.rules.list", items=_as_typed(choices))
            case {"type": "integer", "minimum": least, "maximum": most}:
                return say("terminal.rules.range", least=least, most=most)
            case {"type": "boolean"}:
                return "true, false"
            case {"type": "null"}:
                return "none"
        return spec.options.allowed(key)

    return in_words(spec.options.model_json_schema()["properties"][key])
