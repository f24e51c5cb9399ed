"""The methods that follow from a game's schema. They are written as source, because numba needs each field
and method named outright."""

import linecache
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from oddhand.core.moves import cards_at
from oddhand.core.schema import Field, Schema, Verb

_DIGEST_MASK = (1 << 62) - 1
_MIXER = 0x2545F4914F6CDD1D


def define(name: str, parameters: str, body: Iterable[str], names: dict[str, Any]) -> Callable[..., Any]:
    source = f"def {name}({parameters}):\n" + "".join(f"    {line}\n" for line in body)
    filename = f"<derived {name} {hash(source):x}>"
    # Tracebacks and the compiler find the source here.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {**names, "__name__": __name__}
    exec(compile(source, filename, "exec"), namespace)
    function: Callable[..., Any] = namespace[name]
    return function


def derived_methods(schema: Schema, counts_moves: bool) -> list[Callable[..., Any]]:
    names = {"cards_at": cards_at}
    return [
        define("moves", "self", _moves(schema), names),
        define("_make", "self, move", _make(schema, counts_moves), names),
        define("_cards_named", "self, move", _cards_named(schema), names),
        define("_reset", "self", _reset(schema), names),
        define("_digest", "self, viewer", _digest(schema), names),
        define("_public_values", "self", _public_values(schema), names),
    ]


def _moves(schema: Schema) -> Iterator[str]:
    *others, last = schema.phases
    for name in others:
        yield f"if self.phase == {schema.phases[name]}:"
        yield f"    return self.{name}(self.to_move)"
    yield f"return self.{last}(self.to_move)"


def _by_verb(schema: Schema, action: Callable[[Verb], list[str]]) -> Iterator[str]:
    *others, last = schema.by_priority
    for index, verb in enumerate(others):
        test = f"move < {verb.stop}"
        if during := verb.declaration.during:
            test = f"self.phase == {schema.phases[during]} and {verb.first} <= {test}"
        yield f"{'elif' if index else 'if'} {test}:"
        yield from (f"    {line}" for line in action(verb))
    yield "else:" if others else "if True:"
    yield from (f"    {line}" for line in action(last))


def _argument(verb: Verb) -> str:
    number = f"move + {verb.least - verb.first}"
    return (
        f"cards_at(self.{verb.declaration.among}[seat].cards, {number})" if verb.kind == "cards" else number
    )


def _make(schema: Schema, counts_moves: bool) -> Iterator[str]:
    def effect(verb: Verb) -> list[str]:
        call = f"self.{verb.name}(seat{'' if verb.kind == 'none' else ', ' + _argument(verb)})"
        index = f"(seat * {len(schema.phases)} + self.phase) * {len(schema.verbs)}"
        count = f"self.moves_made[{index} + {list(schema.verbs).index(verb.name)}] += 1"
        return [count, call] if counts_moves else [call]

    yield "seat = self.to_move"
    yield from _by_verb(schema, effect)


def _cards_named(schema: Schema) -> Iterator[str]:
    def cards(verb: Verb) -> list[str]:
        return ["return " + {"card": f"1 << {_argument(verb)}", "cards": _argument(verb)}.get(verb.kind, "0")]

    yield "seat = self.to_move"
    yield from _by_verb(schema, cards)


def _reset(schema: Schema) -> Iterator[str]:
    def cleared(field: Field, cell: str) -> str:
        viewers = "2 << seat" if field.audience == "private" else field.viewers(0)
        return f"{cell}._clear({viewers})" if field.place else f"{cell} = {field.start}"

    fields = [field for field in schema.fields.values() if not field.lasting]
    for field in fields:
        if field.size and not field.place:
            yield f"for index in range({field.size}):"
            yield "    " + cleared(field, f"self.{field.name}[index]")
        elif not field.per_seat:
            yield cleared(field, f"self.{field.name}")
    if by_seat := [field for field in fields if field.per_seat]:
        yield "for seat in range(self.players):"
        yield from ("    " + cleared(field, f"self.{field.name}[seat]") for field in by_seat)


def _digest(schema: Schema) -> Iterator[str]:
    """A weighted sum of what the viewer sees. It is masked once: 64-bit overflow keeps the same low bits."""
    single, by_seat = ["0"], list[str]()
    for number, field in enumerate(schema.fields.values(), start=1):
        cell = f"self.{field.name}{'[seat]' * field.per_seat}"
        weight = (number * _MIXER) ** 2 >> 31 & _DIGEST_MASK | 1
        if field.place:
            cell += "._digest(viewer)"
        elif field.audience == "hidden" or field.size:
            continue
        elif field.audience == "private":
            cell += " * (seat == viewer)"
        (by_seat if field.per_seat else single).append(f"{cell} * {weight}")
    yield f"total = {' + '.join(single)}"
    yield "for seat in range(self.players):"
    yield f"    total = total * {_MIXER} + {' + '.join(by_seat)} & {_DIGEST_MASK}"
    yield "return total"


def _public_values(schema: Schema) -> Iterator[str]:
    """For plain code only. Every view begins as this, and a literal is the quickest way to make it."""
    yield "cells = self.__dict__"
    yield f"return {{{', '.join(f'{name!r}: cells[{name!r}]' for name in schema.by_audience.public_values)}}}"
