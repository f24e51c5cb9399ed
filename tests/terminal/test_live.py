"""Real processes, on a terminal and on pipes."""

import os
import re
import signal
import subprocess
import sys

import pytest

import oddhand
from oddhand.core.scene import card
from tests.support.games import positions
from tests.support.terminal import Terminal, read, stacked, write

pytestmark = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")

PROMPT = "(? for help)"
EDITOR = "\x1b[?2004h"  # The line editor has taken the keyboard.
UP, LEFT = "\x1b[A", "\x1b[D"


def test_people_at_one_keyboard_never_find_each_others_cards_on_the_screen():
    ann, bo = ["2C", "9H"], ["3D", "8S"]
    file = write(stacked("mixture", [" ".join(ann), " ".join(bo)]))

    def on_screen():
        return [name for name in ann + bo if card(name) in terminal.screen or name in terminal.screen]

    with Terminal(f"play --resume {file} --names Ann,Bo") as terminal:
        terminal.answer("Ann, press Enter", "?")
        terminal.expect("Enter alone goes on")
        assert on_screen() == []
        terminal.answer("Ann, press Enter")
        terminal.answer("Ann>", "pass 2C")
        assert on_screen() == ann
        terminal.answer("Bo, press Enter")
        assert on_screen() == []
        terminal.expect("Bo>")
        assert on_screen() == bo and "Ann changes 1 card" in terminal.screen
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("The game is saved")
        assert on_screen() == []


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_loses_nothing(name):
    with Terminal("play basketball --seed 1 --pace 0 --save out.json") as terminal:
        terminal.expect("oddhand play --resume")
        terminal.answer("(? for help)", "draw")
        terminal.expect("You draw")
        terminal.process.send_signal(getattr(signal, name))
        if name != "SIGKILL":
            terminal.expect("oddhand play --resume")
            assert terminal.process.wait(60) == 0
    game = oddhand.replay(read("out.json"))
    assert (game.to_move, game.view(0).step) == (0, "place")


def test_the_sheet_waits_to_be_read_and_a_review_is_offered_in_plain_text_with_no_color():
    with Terminal("play mixture --players 2 --humans 2 --rule deals=2 --seed 1", NO_COLOR="1") as terminal:
        for deal in (1, 2):
            for move in ("basta 1", "basta 1", "play 1", "pass"):
                terminal.answer("press Enter when")
                terminal.answer("(? for help)", move)
            terminal.expect(f"Deal {deal} of 2: the score")
            if deal == 1:
                terminal.answer("Press Enter for the next deal")
        terminal.answer("Review it now?", "?")
        terminal.expect("Type y")
        terminal.answer("Review it now?", "n")
        assert terminal.process.wait(60) == 0
    assert set(re.findall(r"\x1b\[([\d;]*)m", terminal.raw)) <= {"0"}  # The line editor resets the style.


def test_a_line_can_be_edited_completed_recalled_and_pasted():
    with Terminal("play basketball --players 2 --seed 1 --pace 0 --save out.json") as terminal:
        pasted = "\x1b[200~flip 3\rtake 4\x1b[201~"
        for keys in (f"drw{LEFT}a", "swap 1", UP + UP, f"{UP}{UP}\x7f2", "dr\t", pasted):
            terminal.answer(EDITOR, keys)
        terminal.expect(EDITOR)
        terminal.type("\x04")
        assert terminal.wait() == 0
    events = oddhand.replay(read("out.json")).view(0).history
    own = [(event["type"], event.get("slot")) for event in events if event.get("seat") == 0]
    draw = ("draw", None)
    assert own == [draw, ("swap", 1), draw, ("swap", 2), draw, ("flip", 3), ("take", 4)]


def test_up_does_not_bring_back_what_another_person_typed():
    with Terminal(
        f"play --resume {write(stacked('mixture', ['2C 9H', '3D 8S']))} --names Ann,Bo"
    ) as terminal:
        terminal.answer("Ann, press Enter")
        terminal.answer("Ann>", "pass 2C")
        terminal.answer("Bo, press Enter", UP)
        terminal.answer("Bo>", UP)
        terminal.expect("What you can type")
        assert "2C" not in terminal.screen


@pytest.mark.parametrize(
    ("size", "variables"),
    [
        ((0, 0), {"COLUMNS": ""}),
        ((1, 1), {"COLUMNS": ""}),
        ((3, 9), {"COLUMNS": "0", "LINES": "0"}),
        ((500, 5000), {"COLUMNS": "wide"}),
        ((24, 80), {"TERM": "dumb"}),
        ((24, 80), {"TERM": "", "PYTHONIOENCODING": "ascii"}),
    ],
)
def test_any_terminal_will_do(size, variables):
    with Terminal("play basketball --seed 1 --pace 0 --save out.json", size, **variables) as terminal:
        for line in ("?", "♥", "draw", "quit"):
            terminal.answer("help)", line)
        assert terminal.wait() == 0
    assert "Traceback" not in terminal.raw and read("out.json")["moves"][-1] == "draw"
    assert variables.get("TERM") != "dumb" or "\x1b" not in terminal.raw


def test_a_closed_window_loses_nothing_and_ends_quietly():
    with Terminal("play basketball --seed 1 --pace 0 --save out.json") as terminal:
        terminal.answer(PROMPT, "draw")
        terminal.expect(PROMPT)
        terminal.hang_up()
        assert terminal.process.wait(60) in (0, 1)
    assert read("out.json")["moves"][-1] == "draw"


@pytest.mark.parametrize(("answer", "is_shown"), [("", False), ("n", True)])
def test_a_player_who_is_out_can_skip_to_the_result(answer, is_shown):
    games = (game for seed in range(99) for game in positions(("mixture", 4, {"stack": 9}), seed))
    game = next(game for game in games if not game.is_over and game.view(0).status[0] == "out")
    with Terminal(f"play --resume {write(game.record())} --pace {0 if is_shown else 60}") as terminal:
        terminal.expect("You are out")
        terminal.answer("Skip to the result?", answer)
        terminal.expect("Final standings")
    assert (": the score" in terminal.text.partition("You are out")[2]) == is_shown


def test_cards_are_coloured_by_suit_on_a_terminal():
    with Terminal("score angel 2s 4h") as terminal:
        terminal.expect("Score: 6")
    assert "\x1b[30;107m2♠" in terminal.raw and "\x1b[31;107m4♥" in terminal.raw


@pytest.mark.parametrize("command", ["rules angel", "score angel 2s 4h --json", "play angel --save out.json"])
def test_a_closed_pipe_is_no_cause_for_complaint(command):
    reader, writer = os.pipe()
    os.close(reader)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    ran = subprocess.run(
        [sys.executable, "-m", "oddhand", *command.split()],
        stdin=subprocess.DEVNULL,
        stdout=writer,
        stderr=subprocess.PIPE,
        env=environment,
    )
    os.close(writer)
    assert ran.stderr == b""


def test_scoring_and_playing_casual_bots_load_no_compiler():
    program = (
        "import sys; from oddhand.cli import app\n"
        "for line in ('score angel 2s 4h', 'play angel --humans 0 --preset single'):\n"
        "    app(line.split(), standalone_mode=False)\n"
        "sys.exit(' '.join({'numba', 'numpy'} & sys.modules.keys()) or 0)"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"Final standings" in ran.stdout


def test_the_offered_review_names_the_players():
    game = oddhand.new("angel", seed=1, rules={"max_rounds": 1})
    for _ in range(41):
        game.play(game.legal_moves()[0])
    with Terminal(f"play --resume {write(game.record())} --names Ann,Bo,Cy,Di") as terminal:
        terminal.answer("press Enter")
        terminal.answer("(? for help)", game.legal_moves()[0])
        terminal.answer("Review it now?", "y")
        terminal.expect(oddhand.words.say("coach.review.accounts"))
        terminal.expect("Di")
        assert terminal.process.wait(60) == 0
