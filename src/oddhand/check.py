"""`oddhand check`: playing a declared game every way, to tell its author what is wrong and at which line."""

import ctypes
import inspect
import json
import random
import re
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any

import numpy as np

from oddhand.core import parts
from oddhand.core.cards import NAMES, NO_CARD, names_of
from oddhand.core.encoding import common_features, observe
from oddhand.core.errors import GameError, OddhandError
from oddhand.core.game import Game, shuffler_for
from oddhand.core.history import FACE, STEP_COLUMNS
from oddhand.core.moves import Moves
from oddhand.core.places import SPOTS_A_PLACE
from oddhand.core.record import replay_steps
from oddhand.core.rng import Rng
from oddhand.core.schema import mistake
from oddhand.core.spec import GameSpec
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.core.view import View
from oddhand.core.wording import words_of
from oddhand.games import Setting, explained, settle
from oddhand.jit import compiled, generators, pack, unpack, why_not_compiled
from oddhand.jit.compiling import NotCompiledWarning
from oddhand.kernels.playout import CASUAL, RANDOM, quick_move
from oddhand.kernels.sampling import new_chain, sample_worlds
from oddhand.words import LANGUAGES

_STUCK_SECONDS = 10
# Moves of each game that get the costly checks.
_MOVES_EXAMINED = 150
_TWINS_A_GAME = 6
_LONG_DEAL = 300
_CARD = re.compile('"(' + "|".join(NAMES) + ')"')


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    games: int = 0
    moves: int = 0


class _Stuck(BaseException):
    """Raised inside an author's loop that does not end."""


def check(spec: GameSpec, games: int = 24, seed: int = 0) -> Findings:
    """Play about that many games, spread over the table sizes and options. It stops at the first problem."""
    found, rng = Findings([str(error) for error in _misspellings(spec)]), random.Random(seed)
    settings, finished = list(_settings(spec)), list[Game]()
    try:
        for language in LANGUAGES:
            words_of(spec, language)
        with _watchdog() as tick:
            for number in range(0 if found.problems else max(games, len(settings))):
                finished.append(_play(settings[number % len(settings)], rng, tick))
                found.games, found.moves = found.games + 1, found.moves + finished[-1].move_count
                for _ in range(_TWINS_A_GAME):
                    _look_for_leaks(finished[-1], rng, tick)
        if finished:
            with warnings.catch_warnings(action="ignore", category=NotCompiledWarning):
                _compare_compiled(settings, rng)
                for game in finished[: len(settings)]:
                    found.notes += [note for note in _check_sampling(game, rng) if not found.notes]
            found.notes += [*_never_offered(spec, finished), *_long_deals(spec, finished)]
    except _Stuck as error:
        place = explained(error).partition(": _Stuck")[0]
        found.problems.append(
            f"{place}: this was still running after {_STUCK_SECONDS} seconds. A loop never ends."
        )
    except Exception as error:
        found.problems.append(explained(error))
    return found


def _settings(spec: GameSpec) -> Iterator[Setting]:
    """The defaults at each size, and then each preset and each other choice of an option."""
    for players in dict.fromkeys((spec.default_players, spec.min_players, spec.max_players)):
        yield settle(spec, players)
    yield from (settle(spec, None, rules) for rules in spec.presets.values() if rules)
    for option in spec.state.schema.options.values():
        for value in option.choices or ((True, False) if option.annotation is bool else ()):
            if value != option.declaration.default:
                try:
                    yield settle(spec, None, {**spec.one_deal, option.name: value})
                except OddhandError:
                    continue


def _misspellings(spec: GameSpec) -> Iterator[GameError]:
    """Names that nothing uses, and that are close to one that oddhand or a parent class would."""
    schema = spec.state.schema
    declared = {*schema.fields, *schema.options, *schema.verbs, *schema.phases}
    for owner in spec.state.__mro__[: spec.state.__mro__.index(CardGame)]:
        inherited = {
            name for parent in owner.__mro__[1:] for name in vars(parent) if not name.startswith("_")
        }
        inherited.add("name")
        for name in vars(owner).keys() - inherited - declared:
            if (
                name.startswith("_")
                or name == "schema"
                or schema.uses(name)
                or owner.__module__.startswith("oddhand.")
            ):
                continue
            if close := get_close_matches(name, inherited, n=1, cutoff=0.75):
                yield mistake(owner, f"nothing uses {name}. Did you mean {close[0]}?", name)
    for slot in fields(parts.Parts):
        part, protocol = spec.part(slot.name), getattr(parts, str(slot.type).partition(" ")[0], None)
        for name in vars(protocol) if part is not None and getattr(protocol, "_is_protocol", False) else ():
            if not name.startswith("_") and not hasattr(part, name):
                close = get_close_matches(name, dir(part), n=1)
                guess = f" Is {close[0]} meant to be it?" if close else ""
                yield mistake(spec.state, f"the {slot.name} part has no {name}.{guess}", "parts")


@contextmanager
def _watchdog() -> Iterator[Callable[[], None]]:
    """Raises _Stuck in this thread if it works too long between two calls of the function given."""
    latest, worker, done = [time.process_time()], threading.get_ident(), threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            if time.process_time() - latest[0] > _STUCK_SECONDS:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker), ctypes.py_object(_Stuck))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: latest.__setitem__(0, time.process_time())
    finally:
        done.set()


def _play(setting: Setting, rng: random.Random, tick: Callable[[], None]) -> Game:
    spec, start = setting.spec, setting.start()
    game = Game(
        spec,
        setting.options,
        setting.players,
        rng.randrange(setting.players),
        shuffler_for(rng.getrandbits(32)),
    )
    state, bounds, culprit = game.state, start.bounds(), spec.state.deal
    while True:
        tick()
        _check_cards(state, culprit)
        if game.is_over:
            break
        if game.move_count >= bounds.moves:
            raise _endless(game, bounds.moves)
        phase = getattr(spec.state, list(state.schema.phases)[state.phase])
        moves = _offered(state, phase)
        if game.move_count < _MOVES_EXAMINED:
            _check_knowledge(game.view(state.to_move), state, phase)
        # Each verb is as likely as another, so that rare ones come up.
        verbs = [
            part for v in state.schema.verbs.values() if (part := moves.between(v.first, v.stop)).total()
        ]
        chosen = rng.choice(verbs)
        move = chosen.nth(rng.randrange(chosen.total()))
        culprit = _authors(spec, state.schema.verb_of(state.phase, move).name)
        text = spec.notation.write(state, move)
        if move >= start.action_count():
            raise mistake(
                spec.state.action_count, f"{text!r} is move {move}, which is not below action_count."
            )
        if game.play(text) != text:
            raise mistake(culprit, f"the move {text!r} is read as another move. Give each its own verb.")
    changes = [now - then for now, then in zip(game.scores, start.scores, strict=True)]
    if min(changes) < -bounds.loss or max(changes) > bounds.gain or (bounds.zero_sum and sum(changes)):
        raise mistake(
            _authors(spec, "bounds"),
            f"a game changed the scores by {changes}, outside {bounds}. Correct bounds().",
        )
    return game


def _authors(spec: GameSpec, name: str) -> Any:
    """The method, or the author's class if they have left that method as oddhand has it."""
    method = getattr(spec.state, name)
    is_inherited = method.__module__.startswith("oddhand.") and not spec.state.__module__.startswith(
        "oddhand."
    )
    return spec.state if is_inherited else method


def _offered(state: CardGame, phase: Any) -> Any:
    moves = state.moves()
    if not isinstance(moves, Moves):
        raise mistake(phase, f"{phase.__name__} must return moves, as in `return self.offer(...)`.")
    if not moves.total():
        raise mistake(
            phase, f"seat {state.to_move} has no legal move. Offer one, pass the turn or end the deal."
        )
    return moves


def _endless(game: Game, limit: int) -> GameError:
    spec, state = game.spec, game.state
    stuck = len(game.view(None).memories_from(-1)[0].steps) > limit
    problem = f"a game had not ended after {limit} moves, the most that bounds() allows."
    if stuck or not state.deals_done:
        phase = list(state.schema.phases)[state.phase]
        return mistake(
            _authors(spec, phase), f"{problem} It stays in one deal, now in {phase}: call end_deal."
        )
    return mistake(
        _authors(spec, "is_game_over"), f"{problem} is_game_over is false after {state.deals_done} deals."
    )


def _check_cards(state: CardGame, culprit: Any) -> None:
    places = list(state.schema.places_in(vars(state)))
    held = Counter(card for _, _, place in places for card in place)
    deck = Counter(state.table_deck())
    for verb, cards in (("lost", deck - held), ("made", held - deck)):
        if cards.keys() - {NO_CARD}:
            named = " ".join(names_of(sorted(cards.keys() - {NO_CARD}))[:6])
            raise _changed_directly(state, culprit, f"cards are {verb}: {named}.")
    transfers, moved = state.history.memories[-1][-1].transfers, Counter[int]()  # type: ignore[attr-defined]
    if len(transfers) < 3 * _MOVES_EXAMINED * 4:
        moved.update(spot // SPOTS_A_PLACE for spot in transfers[1::3])
        moved.subtract(spot // SPOTS_A_PLACE for spot in transfers[::3])
        for name, _, place in places:
            if moved[place._address.number] != place.size:
                raise _changed_directly(state, culprit, f"{name} is changed behind oddhand's back.")


def _changed_directly(state: CardGame, culprit: Any, problem: str) -> GameError:
    problem += " Change a place only with move_card, move_top and their like."
    pattern = r"\.(cards|size|cells\[.*\]) *[-+^&|]?= |\._(add|pop|remove|clear)"
    return _at_line(state.schema.spec, pattern, problem, culprit)


def _at_line(spec: GameSpec, pattern: str, problem: str, otherwise: Any) -> GameError:
    """An error at the first line of the author's methods that matches."""
    for method in spec.state.schema.authors_methods:
        try:
            lines, first = inspect.getsourcelines(method)
        except OSError:
            continue
        for offset, line in enumerate(lines):
            if re.search(pattern, line):
                return GameError(f"{method.__code__.co_filename}, line {first + offset}: {problem}")
    return mistake(otherwise, problem)


def _check_knowledge(view: View, state: CardGame, phase: Any) -> None:
    """Compiled code is given the whole position, so it must make no use of what the seat does not know."""
    spec, seat = view.spec, state.to_move
    try:
        is_same = view.known.moves() == state.moves()
    except (OddhandError, ValueError, IndexError):
        is_same = False
    if not is_same:
        raise mistake(
            phase, f"the legal moves depend on something that seat {seat} cannot see, and so leak it."
        )
    json.dumps(view.to_dict(compact=True))
    rows = np.zeros((2, _observation_size(spec, state)), np.float32)
    if observe(view.known, seat, rows[0]) != observe(state, seat, rows[1]) or not np.array_equal(*rows):
        raise mistake(spec.encoding.observe_game, "the observation leaks something that the seat cannot see.")
    if spec.part("casual") and not state.is_legal(quick_move(state, CASUAL, Rng())):
        raise mistake(spec.part("casual").casual_move, "the bot chooses a move that is not legal.")
    if spec.part("casual") and quick_move(view.known, CASUAL, Rng()) != quick_move(state, CASUAL, Rng()):
        raise mistake(spec.part("casual").casual_move, "the bot uses something that its seat cannot see.")


def _observation_size(spec: GameSpec, state: CardGame) -> int:
    return sum(int(np.prod(f.shape)) for f in common_features(state.players) + spec.encoding.features(state))


def _look_for_leaks(game: Game, rng: random.Random, tick: Callable[[], None]) -> None:
    """Replay the first deal with cards that a seat has not seen swapped, and compare its views."""
    spec, record, seat = game.spec, game.record(), rng.randrange(game.players)
    length = rng.randrange(
        min(len(game.view(seat).memories_from(0)[0].steps) // STEP_COLUMNS, _MOVES_EXAMINED)
    )
    views = [
        each.view(seat)
        for each, _ in zip(replay_steps(record, lambda _: spec), range(length + 1), strict=False)
    ]
    unseen = sorted(set(record["decks"][0]) - _cards_seen(views[-1]))
    traded = rng.sample(unseen, rng.choice([len(unseen), min(len(unseen), 4)]))
    other = dict(zip(traded, traded[1:] + traded[:1], strict=True))
    record["decks"] = [[other.get(card, card) for card in deck] for deck in record["decks"]]
    record["moves"] = [" ".join(other.get(word, word) for word in move.split()) for move in record["moves"]]
    try:
        for view, twin in zip(views, replay_steps(record, lambda _: spec), strict=False):
            tick()
            if not _are_alike(view, twin.view(seat), set(traded)):
                return
    except GameError:
        raise
    except OddhandError:
        return  # With those cards a move was illegal, which the seat could know.


def _cards_seen(view: View) -> set[str]:
    memories = view.memories_from(0)
    faces = [face for memory in memories for face in (*memory.transfers[FACE::3], *memory.sightings[1::2])]
    return {NAMES[face] for face in faces if face != NO_CARD}


def _are_alike(view: View, twin: View, traded: set[str]) -> bool:
    """False if the rules have openly told them apart. Raises if only a leak does."""
    spec, mine, theirs = view.spec, view.to_dict(), twin.to_dict()
    for event, other in zip(mine.pop("history"), theirs.pop("history"), strict=False):
        if event != other:
            told = set(_CARD.findall(json.dumps(event))) - set(_CARD.findall(json.dumps(other)))
            is_move = any(
                event["type"] == verb.event == other["type"] for verb in view.known.schema.verbs.values()
            )
            if told & traded and not (is_move and _names_only_its_own(view, event, other)):
                problem = (
                    f"the event {event['type']!r} leaks {min(told & traded)} to seat {view.seat}, "
                    "who has not seen it. Use whisper for a secret, or expose the card."
                )
                keys = "|".join(key for key in event if event[key] != other.get(key))
                raise _at_line(
                    spec, rf"\.(tell|note|note_result|whisper)\(.*\b({keys})=", problem, spec.state
                )
            return False
    if len(view.history) != len(twin.history) or (view.to_move, view.known.phase) != (
        twin.to_move,
        twin.known.phase,
    ):
        return False
    for key in (key for key in mine if mine[key] != theirs[key]):
        problem = (
            f"the view's {key} leaks cards that seat {view.seat} has not seen: "
            f"it is {_short(mine[key])}, but {_short(theirs[key])} when they are swapped. "
            "Make it hidden or private, or announce it with tell."
        )
        raise _at_line(spec, rf"\.{key}(\[.*\])?(, .*)? *[-+^&|]?= ", problem, spec.state)
    return True


def _names_only_its_own(view: View, event: dict[str, Any], other: dict[str, Any]) -> bool:
    """A public move may name a card that stays hidden, as a guess or a call does."""
    own = {verb.parameter for verb in view.known.schema.verbs.values() if not verb.declaration.secret}
    return all(event[key] == other.get(key) for key in event.keys() - own)


def _short(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) < 60 else f"{text[:57]}..."


def _never_offered(spec: GameSpec, finished: list[Game]) -> Iterator[str]:
    made = {move.partition(" ")[0] for game in finished for move in game.moves}
    for verb in spec.state.schema.verbs.values():
        if verb.text not in made:
            yield str(
                mistake(
                    _authors(spec, verb.name), f"no game used the move {verb.text}. Does a phase offer it?"
                )
            )


def _long_deals(spec: GameSpec, finished: list[Game]) -> Iterator[str]:
    length = sum(game.move_count for game in finished) // sum(game.state.deals_begun for game in finished)
    if length > _LONG_DEAL and not spec.part("casual"):
        problem = (
            f"a random deal lasts {length} moves, so bots that play deals out will be slow and weak. "
            "Limit the turns, or give the game a casual part that plays to the end."
        )
        yield str(mistake(spec.state, problem))


def _step(state: CardGame, key: int, level: int, rng: Rng, row: Any) -> int:
    """One shuffle or move, and then what the seat on turn observes. Returns the move, or -1."""
    move = -1
    if state.deals_begun == 0:
        state.begin_deal()
    elif state.to_move == SHUFFLE:
        state.shuffle_by_key(key, rng)
        state.shuffled()
    else:
        move = quick_move(state, level, rng)
        state.apply(move)
    if state.to_move >= 0:
        observe(state, state.to_move, row)
    return move


def step_packed(states: Any, key: int, level: int, rngs: Any, row: Any) -> int:
    return _step(states[0], key, level, rngs[0], row)


def compare_compiled(setting: Setting, key: int, most_steps: int = 10**6) -> int:
    """Play one game plain and compiled, and compare every cell after every step. Returns the steps made."""
    spec, state, rng = setting.spec, setting.start(), Rng(key)
    states, rngs, steps = pack(state), generators(key), 0
    while state.to_move != OVER and steps < most_steps:
        rows, phase = np.zeros((2, _observation_size(spec, state)), np.float32), state.phase
        level = CASUAL if steps % 3 == 0 else RANDOM
        move = _step(state, key, level, rng, rows[0])
        compiled(step_packed, spec.state)(states, key, level, rngs, rows[1])
        steps += 1
        if pack(state).tobytes() != states.tobytes() or not np.array_equal(*rows):
            mine, theirs = vars(state), vars(unpack(spec.state, states[0]))
            name = next((name for name in state.schema.fields if mine[name] != theirs[name]), "")
            values = f": {_short(mine[name])} against {_short(theirs[name])}" * isinstance(
                mine.get(name), int | float
            )
            problem = (
                f"plain and compiled play differ in {name or 'the observation'}{values}. "
                "Keep to whole numbers below 2**63, change nothing inside the arguments of tell or note, "
                "and use no global that changes."
            )
            method = state.schema.verb_of(phase, move).name if move >= 0 else "deal"
            raise _at_line(
                spec, rf"\.{name}(\[.*\])? *[-+*/^&|]*= " if name else "$^", problem, _authors(spec, method)
            )
    return steps


def _compare_compiled(settings: list[Setting], rng: random.Random) -> None:
    for setting in settings:
        compare_compiled(setting, rng.getrandbits(62), 4 * _MOVES_EXAMINED)
        if reason := why_not_compiled(step_packed, setting.spec.state):
            raise GameError(f"{reason} The game still plays and simulates, but several hundred times slower.")


def _check_sampling(game: Game, rng: random.Random) -> Iterator[str]:
    spec, moment = game.spec, rng.randrange(min(game.move_count, _MOVES_EXAMINED) or 1)
    game = next(each for each in replay_steps(game.record(), lambda _: spec) if each.move_count == moment)
    seat = game.state.to_move
    view = game.view(seat)
    worlds = sample_worlds(
        new_chain(view.known, view.memories_from(-1)[0], seat), spec.state, 1, rng.getrandbits(62)
    )
    if worlds is None and not spec.part("sampler"):
        problem = (
            f"after {moment} moves at a table of {game.players}, the search for hidden cards that fit all "
            f"that seat {seat} knows gave up. In such positions bots cannot look ahead, unless the game has "
            "a sampler part."
        )
        yield str(mistake(spec.state, problem))
