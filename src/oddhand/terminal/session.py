"""A game at the keyboard, from the first deal to the result or a stop."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from oddhand import bots
from oddhand.bots.guarded import BotFailure
from oddhand.bots.hints import hint
from oddhand.core.display import display_of
from oddhand.core.errors import FileError, GameError, MoveError, OddhandError
from oddhand.core.game import Game
from oddhand.core.record import replay_record, replay_steps
from oddhand.core.scene import Aside, Grid, Heading, Notice, Scene
from oddhand.core.sentences import Event
from oddhand.terminal import reports
from oddhand.terminal.keyboard import Keyboard, Stop
from oddhand.terminal.lineup import HUMAN, STAND_IN, Lineup, translated
from oddhand.terminal.saves import SaveFile
from oddhand.terminal.screen import Screen
from oddhand.terminal.shorthand import understand
from oddhand.words import entry, say

_COMMANDS = ("hint", "undo", "table", "log", "rules", "save", "quit")
_SHORT_COMMANDS = {"": "help", "?": "help", "h": "help", "u": "undo", "q": "quit", "exit": "quit"}


class Session:
    def __init__(self, game: Game, lineup: Lineup, file: SaveFile, pace: float, keeps_look: bool) -> None:
        """`pace` is the least seconds that a bot's move takes."""
        self.game = game
        self._lineup, self._file, self._pace = lineup, file, pace
        self._keeps_look = keeps_look or lineup.guided
        self._names = translated(lineup.names)
        self._display = display_of(game.spec)
        self._screen = Screen()
        self._keyboard = Keyboard(self._screen)
        self._is_shared = len(lineup.people) > 1
        self._viewer = lineup.only_person  # The seat whose cards may be on the screen.
        # Places in the history: where the deal on the screen began, and the first event not yet shown.
        self._deal_start = self._shown = _last_deal_start(game.view(None).history)
        self._said: set[str] = set()
        self._is_watching = not lineup.people
        self._is_skipping = self._is_unsaved = False

    def run(self) -> None:
        with self._keyboard.catching_signals(), suppress(Stop):
            try:
                self._greet()
                while (seat := self.game.to_move) is not None:
                    if self._lineup.levels[seat] == HUMAN:
                        self._person_moves(seat)
                    else:
                        self._bot_moves(seat)
            except Stop:
                # A terminal that has hung up cannot be written to.
                with suppress(OSError):
                    self._screen.show("")
            finally:
                with suppress(OSError), self._keyboard.deferring_signals():
                    self._finish()

    def wants_review(self) -> bool:
        if not (self.game.is_over and self._keyboard.is_live and self._lineup.people):
            return False
        with self._keyboard.catching_signals(), suppress(Stop):
            return self._ask_yes_or_no("terminal.review.ask", "terminal.review.help", default=False)
        with suppress(OSError):
            self._screen.show("")
        return False

    def _greet(self) -> None:
        levels, scene = self._lineup.levels, self._scene()
        with self._keyboard.deferring_signals():
            self._save()
        players = [
            scene.name(seat) + ("" if level == HUMAN else f" ({_level_name(level)})")
            for seat, level in enumerate(levels)
        ]
        self._screen.show_all(reports.header(self.game.spec, self.game.options, players))
        if self._lineup.people and not self.game.is_over:
            self._show_save_path("terminal.welcome")
        self._screen.show("")
        for level in set(levels) & set(bots.LEVELS):
            self._is_ready(level)
        self._show_news()

    def _finish(self) -> None:
        if self._is_shared:
            self._hide_cards()
        self._save()
        if self.game.is_over:
            if not self._is_skipping:
                self._show_up_to_sheet()
            self._screen.show(*reports.standings(self._scene()), "")
            self._show_save_path("terminal.kept", "review")
        else:
            self._show_save_path("terminal.saved")

    # Moves

    def _bot_moves(self, seat: int) -> None:
        started, level = time.monotonic(), self._lineup.levels[seat]
        view, effort = self.game.view(seat), 1
        if level in bots.LEVELS and not self._is_ready(level):
            if self._lineup.people:
                self._say_once("terminal.stand_in", level=_level_name(level))
                effort = 0
            else:
                self._say_once("terminal.compiling")
        try:
            move = self._lineup.bot_move(view, level, effort)
        except BotFailure as failure:
            self._say_once("terminal.bot_failed", name=level, problem=str(failure))
            move = self._lineup.bot_move(view, STAND_IN)
        if self._screen.is_live and not self._is_skipping:
            time.sleep(max(0, started + self._pace - time.monotonic()))
        self._play(move)

    def _person_moves(self, seat: int) -> None:
        if seat != self._viewer:
            self._wait_for_enter("terminal.hand_over", name=self._names[seat])
            self._hand_over_to(seat)
        self._show_table()
        while True:
            scene = self._scene()
            moves = " | ".join(typed for typed, _ in self._display.choices(scene))
            self._screen.show(f"{self._display.question(scene)}:  {moves}  {say('terminal.or_help')}")
            words = [*scene.view["legal_moves"], *(run["verb"] for run in scene.view["ranges"]), *_COMMANDS]
            typed = self._keyboard.ask(f"{self._names[seat]}>" if self._is_shared else ">", seat, words)
            try:
                if move := self._read_move(typed, scene):
                    return self._play(move)
            except GameError:
                raise
            except OddhandError as error:
                self._screen.show(Notice(str(error)))

    def _read_move(self, typed: str, scene: Scene) -> str | None:
        """None if it was a command, which is now done."""
        view, aliases = self.game.view(scene.seat), self._display.aliases(scene)
        command, rest = _command_in(typed)
        if command not in (*_COMMANDS, "help"):
            return understand(view, typed, aliases)
        move = None
        with suppress(MoveError):
            move = (
                understand(view, typed, aliases)
                if typed.isalpha() or command in view.spec.notation.verbs
                else None
            )
        if move and command == typed.lower().partition(" ")[0] == move.partition(" ")[0]:
            return move  # The game has a move of the same name.
        if move and len(typed) == 1:
            # As `q` is, with one queen to play.
            raise MoveError(say("terminal.ambiguous", moves=f"{move}, {command}"))
        self._run_command(command, rest)
        return None

    def _play(self, move: str) -> None:
        moves, decks = self.game.move_count, len(self.game.decks)
        with self._keyboard.deferring_signals():
            try:
                self.game.play(move)
            except Exception:
                # The game's own code has failed halfway through the move. Go back to where it can be saved.
                self.game = replay_record(
                    {
                        **self.game.record(),
                        "moves": self.game.moves[:moves],
                        "decks": self.game.decks[:decks],
                    },
                    lambda _: self.game.spec,
                    self.game.shuffler,
                )
                raise
            # Bots alone can play a very long game at once. It is saved when they stop.
            if not self._is_watching:
                self._save()
        if self._is_skipping:
            return
        # A score sheet is for everyone to read.
        ends_deal = any(event["type"] == "result" for event in self._events_from(self._shown))
        if self._is_shared and (ends_deal or self._viewer != self.game.to_move):
            self._hide_cards()
        self._show_news()

    # Commands

    def _run_command(self, command: str, rest: str) -> None:
        match command:
            case "quit":
                raise Stop
            case "help":
                self._help()
            case "hint":
                self._hint()
            case "undo":
                self._undo()
            case "table":
                self._show_table()
            case "log":
                self._show_events(self._events_from(self._deal_start), 0)
            case "rules":
                self._screen.show_all(reports.rules(self.game.spec, self.game.options))
            case "save":
                with self._keyboard.deferring_signals():
                    if rest:
                        self._file.move_to(Path(rest))
                    self._save()
                self._show_save_path("terminal.saved")

    def _help(self) -> None:
        commands = [
            (f"save {say('terminal.file')}" if name == "save" else name, say(f"terminal.command.{name}"))
            for name in _COMMANDS
            if not (name == "undo" and self._is_shared)
        ]
        self._screen.show(
            Heading(say("terminal.help")),
            Grid([*self._display.choices(self._scene()), ("", ""), *commands]),
            Aside(say("terminal.help.shorthand")),
        )

    def _hint(self) -> None:
        view = self.game.view(self.game.to_move)
        effort = float(self._is_ready("expert"))
        self._screen.show(reports.hints(hint(view, self._lineup.seed, effort=effort)))
        if not effort:
            self._screen.show(say("terminal.hint.quick"))

    def _undo(self) -> None:
        if self._is_shared:
            raise MoveError(say("terminal.undo.shared"))
        earlier = _before_last_move(self.game)
        self._screen.show(say("terminal.undone", move=self.game.moves[earlier.move_count]))
        history = earlier.view(None).history
        with self._keyboard.deferring_signals():
            self.game, self._deal_start, self._shown = earlier, _last_deal_start(history), len(history)
            self._save()
        self._show_table()

    # The screen

    def _scene(self) -> Scene:
        view = self.game.view(self._viewer).to_dict(compact=True, look=self._keeps_look)
        return Scene(self.game.spec, view, self._names, self._keeps_look)

    def _events_from(self, start: int) -> list[Event]:
        return self.game.view(self._viewer).events_from(start)

    def _show_events(self, history: Sequence[Event], start: int) -> None:
        self._screen.show_all(reports.events(self._scene(), history, start))

    def _show_table(self) -> None:
        scene = self._scene()
        self._screen.show_all(self._display.table(scene))
        for tip in self._display.tips(scene) if self._lineup.guided else ():
            if tip.key not in self._said:
                self._said.add(tip.key)
                self._screen.show(Notice(scene.write(tip)))

    def _show_news(self) -> None:
        while self._show_up_to_sheet() and not self.game.is_over:
            if self._offer_to_skip():
                return
            self._wait_for_enter("terminal.next_deal")
        self._offer_to_skip()

    def _show_up_to_sheet(self) -> bool:
        """Show the new events, stopping after a score sheet. Returns whether it stopped there."""
        events, start = self._events_from(self._deal_start), self._shown - self._deal_start
        sheets = [index for index, event in enumerate(events) if index >= start and event["type"] == "result"]
        events = events[: sheets[0] + 1] if sheets else events
        self._shown = self._deal_start + len(events)
        self._deal_start += _last_deal_start(events)
        self._show_events(events, start)
        return bool(sheets)

    def _offer_to_skip(self) -> bool:
        """Once no person is left in the game. Returns whether the rest is skipped."""
        if self._is_watching or self.game.is_over:
            return False
        scene = self._scene()
        if all(self._display.is_out(scene, seat) for seat in self._lineup.people):
            self._is_watching = True
            self._screen.show(Notice(say("terminal.out")))
            if self._keyboard.is_live:
                self._is_skipping = self._ask_yes_or_no("terminal.out.ask", "terminal.out.help", default=True)
        return self._is_skipping

    def _hand_over_to(self, seat: int) -> None:
        """Start a clean screen at the seat's last move, so that it also learns what that move brought."""
        self._screen.wipe()
        self._viewer = seat
        events = self._events_from(self._deal_start)
        since = max((event["move"] for event in events if event.get("seat") == seat), default=0)
        self._show_events(events, sum(event["move"] < since for event in events))

    def _hide_cards(self) -> None:
        if self._viewer is not None:
            self._viewer = None
            self._screen.wipe()

    def _say_once(self, key: str, /, **values: object) -> None:
        if key not in self._said:
            self._said.add(key)
            self._screen.show(Notice(say(key, **values)))

    # Questions

    def _wait_for_enter(self, key: str, **values: object) -> None:
        """Moves from a pipe or a file are never used up by this."""
        while self._keyboard.is_live and not self._is_watching:
            typed = self._keyboard.ask(say(key, **values))
            if not typed:
                return
            if _command_in(typed)[0] == "quit":
                raise Stop
            self._screen.show(say("terminal.waiting"))

    def _ask_yes_or_no(self, question: str, explanation: str, default: bool) -> bool:
        while answer := self._keyboard.ask(say(question)).lower():
            if answer in entry("terminal.yes") + entry("terminal.no"):
                return answer in entry("terminal.yes")
            if _command_in(answer)[0] == "quit":
                raise Stop
            self._screen.show(say(explanation))
        return default

    # Saving

    def _save(self) -> None:
        """Trouble with the disk is reported once, and play goes on."""
        before = self._file.path
        try:
            self._file.write(self.game, self._lineup)
        except FileError as error:
            if not self._is_unsaved:
                self._screen.show(Notice(say("terminal.cannot_save", error=error)))
            self._is_unsaved = True
            return
        self._is_unsaved = False
        if before not in (None, self._file.path):
            self._screen.show(Notice(say("terminal.moved", old=repr(str(before)))))
            self._show_save_path("terminal.saved")

    def _show_save_path(self, key: str, command: str = "play") -> None:
        if self._is_unsaved:
            self._screen.show(Notice(say("terminal.unsaved")))
        else:
            self._screen.show(Aside(say(key)))
            self._screen.show_unbroken(self._file.command(command, self.game.spec.path))

    def _is_ready(self, level: str) -> bool:
        """Whether the level can think at once. If not, its compiling is started."""
        if bots.ready(self.game.name, level):
            return True
        bots.warm(self.game.name)
        return False


def _command_in(typed: str) -> tuple[str, str]:
    """The first word, spelt out, and what follows it."""
    word, _, rest = typed.partition(" ")
    # With more after it, a letter may start a card, as in `h 7`.
    return word.lower() if rest else _SHORT_COMMANDS.get(word.lower(), word.lower()), rest.strip().strip(
        "\"'"
    )


def _level_name(level: str) -> str:
    return str(entry(f"page.level.{level}", "").lower() or level)


def _last_deal_start(events: Sequence[Event]) -> int:
    return max((index for index, event in enumerate(events) if event["type"] == "deal"), default=0)


def _before_last_move(game: Game) -> Game:
    """The game as it was when the seat now on turn last had to move."""
    record = game.record()
    steps = replay_steps(record, lambda _: game.spec)
    turns = [step.move_count for step in steps if step.to_move == game.to_move][:-1]
    if not turns:
        raise MoveError(say("terminal.undo.nothing"))
    earlier = next(step for step in replay_steps(record, lambda _: game.spec) if step.move_count == turns[-1])
    earlier.shuffler = game.shuffler
    return earlier
