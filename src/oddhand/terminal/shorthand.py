"""Moves as people type them: a bare card or number, a verb cut short, a rank without its suit."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from oddhand.core.cards import NAMES, tidy
from oddhand.core.errors import MoveError
from oddhand.core.notation import read_move
from oddhand.core.scene import JOKER_NAMES
from oddhand.core.view import View
from oddhand.words import say


def understand(view: View, typed: str, aliases: Mapping[str, str]) -> str:
    """The one legal move that the text can mean. Raises MoveError if there is none, or several."""
    notation = view.spec.notation
    offered = view.to_dict(compact=True)
    moves = [*offered["legal_moves"]]
    moves += [f"{run['verb']} {run[end]}" for run in offered["ranges"] for end in ("min", "max")]
    verbs = list(dict.fromkeys(move.split()[0] for move in moves))

    word, rest = _split(tidy(typed))
    if word.lower() in aliases:
        typed = f"{aliases[word.lower()]} {rest}".strip()
        word, rest = _split(tidy(typed))
    begun = [verb for verb in verbs if word and verb.startswith(word.lower())]
    if word.lower() in begun:
        begun = [word.lower()]
    readings = [(verb, rest) for verb in begun] + [(verb, tidy(typed)) for verb in verbs]

    meant = set()
    for text in [typed, *(text for verb, after in readings for text in _completions(verb, after, moves))]:
        with suppress(MoveError):
            meant.add(notation.write(view.known, read_move(notation, view.known, text)))
    if len(begun) > 1 and not rest:
        meant = set(begun)
    if len(meant) > 1:
        raise MoveError(say("terminal.ambiguous", moves=", ".join(sorted(meant))))
    if meant:
        return meant.pop()

    # The engine knows best what is wrong, once it is given a verb.
    if len(begun) == 1:
        typed = f"{begun[0]} {rest}".strip()
    elif word.lower() not in notation.verbs and len(word) < 3:
        takers = [move.split()[0] for move in moves if " " in move]
        typed = f"{takers[-1]} {typed}" if takers else typed
    try:
        return notation.write(view.known, read_move(notation, view.known, typed))
    except MoveError as error:
        # The prompt lists the legal moves already.
        refusal = str(error).rpartition(f" Seat {view.seat} may play")[0] or str(error)
        raise MoveError(say("terminal.illegal", refusal=refusal)) from None


def _rank(card: str) -> str:
    return "JOKER" if card in JOKER_NAMES else card[:-1]


def _split(text: str) -> tuple[str, str]:
    word = re.split("[^A-Z]", text, maxsplit=1)[0]
    return word, text[len(word) :].strip()


def _completions(verb: str, after: str, moves: list[str]) -> Iterator[str]:
    yield f"{verb} {after}"
    with_verb = {move for move in moves if move.split()[0] == verb}
    if not after:
        yield from with_verb if len(with_verb) == 1 else ()
        return
    ranks = sorted(after.replace("T", "10").split())
    for move in with_verb:
        if ranks == sorted(_rank(name) for name in move.split()[1:] if name in NAMES):
            yield move
