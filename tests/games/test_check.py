"""`oddhand check` passes good games, and names the line of each kind of mistake."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import oddhand
from oddhand import check as checking
from oddhand import games, lab
from oddhand.jit.compiling import NotCompiledWarning
from tests.support.examples import DECLARED, EXAMPLES, ROOT, VARIANTS

GUIDE = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "new-games.md").read_text(encoding="utf-8"), re.S)
KNOCKOUT = GUIDE[0]
GOOD = {name: name for name in games.BUILT_IN} | EXAMPLES | DECLARED | VARIANTS


def written(folder, text, changes=()):
    """A game's file. The line that should be blamed is marked with `# here`."""
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path = Path(folder, "game.py")
    path.write_text(text, encoding="utf-8")
    return path, next((n for n, line in enumerate(text.splitlines(), 1) if "# here" in line), None)


def problems_of(path):
    try:
        return checking.check(games.load(path), games=6).problems
    except oddhand.OddhandError as error:
        return [str(error)]


@pytest.mark.parametrize("name", GOOD)
def test_a_good_game_passes(name):
    found = checking.check(games.load(GOOD[name]), games=3)
    assert found.problems == []
    assert found.moves > 0


PLAY = "        self.pass_turn()\n"
FIELD = "    trick: Trick = public()\n"
IMPORT = "from oddhand.kit import deck_of"
PHASE = "def playing(self, seat: Seat) -> Moves:"
CLASS = "class Knockout(CardGame):"


def in_play(line):
    return PLAY, f"{PLAY}        {line}  # here\n"


def declaring(line):
    return FIELD, f"{FIELD}    {line}\n"


def at(text):
    return text, f"{text}  # here"


MISTAKES = {
    "cards are lost": [in_play("self.stock.size -= 1")],
    "does not hold it": [("self.hands[seat], self.trick)", "self.won[seat], self.trick)  # here")],
    "empty pile": [("self.hands, 5)", "self.hands, 9)  # here")],
    "before the shuffle is done": [in_play("self.shuffle_stock(); self.move_top(self.stock, self.won[0])")],
    "the view's next_card leaks": [
        declaring("next_card: Card = public()"),
        in_play("self.next_card = self.stock.top()"),
    ],
    "the view's power leaks": [
        declaring("power: int = public()"),
        in_play("self.power = sum(self.hands[0])"),
    ],
    "the event 'peep' leaks": [in_play('self.tell("peep", card=self.stock.top())')],
    "depend on something that seat": [at(PHASE), ("self.trick.led_suit()", "suit_of(self.stock.top())")],
    "has no legal move": [at(PHASE), ("self.end_deal()", "pass")],
    "is_game_over is false": [
        ("    @phase", "    def is_game_over(self):  # here\n        return False\n\n    @phase"),
        ("    @move", "    def bounds(self):\n        return Bounds(moves=300)\n\n    @move"),
        (IMPORT, "from oddhand.kit import Bounds, deck_of"),
    ],
    "A loop never ends": [in_play("while seat >= 0: pass")],
    "Did you mean is_game_over?": [
        ("    @phase", "    def is_gameover(self):  # here\n        return True\n\n    @phase")
    ],
    "Did you mean lowest_wins?": [declaring("lowest_win = True  # here")],
    "Is deel meant to be it?": [at(CLASS), ("def deal(", "def deel(")],
    "Is casual_mvoe meant to be it?": [
        (CLASS, f"class Thumb:\n    casual_mvoe = None\n\n\n{CLASS}"),
        declaring("parts = Parts(casual=Thumb)  # here"),
        (IMPORT, "from oddhand.kit import Parts, deck_of"),
    ],
    "self.streak is set but not declared": [in_play("self.streak = 1")],
    "not a list": [(" hand.of_suit(self.trick.led_suit()) or hand.cards)", " list(hand))  # here")],
    "NameError": [in_play("winer")],
    "invalid syntax": [in_play("x = = 1")],
    "must be PerSeat": [declaring("secret: int = private()  # here")],
    "must be a Hand, Pile": [declaring("label: str = public()  # here")],
    "needs limits": [declaring("goal: int = option(5)  # here")],
    "uses the name 'phase'": [
        declaring("phase: int = public()  # here"),
        ("    @phase", "    @kit.phase"),
        (IMPORT, f"from oddhand import kit\n{IMPORT}"),
    ],
    "from 2 to 10": [at(CLASS), ("2, 5", "2, 11")],
    "4 is the most": [('deck_of("7 8 9 10 J Q K A")', 'deck_of("7 8") * 5  # here')],
    "annotate the move's argument": [("card: Card) -> None:", "card) -> None:  # here")],
    "252 is the most": [
        (
            "    @phase",
            "".join(f"    @move\n    def {v}(self, seat, card: Card): ...\n" for v in "abcd") + "    @phase",
        ),
        at("card: Card) -> None:"),
    ],
    "cannot build a list": [in_play("ranks = [card, seat]")],
    "cannot print": [in_play("print(card)")],
    "VALUES is a dict": [
        (CLASS, f"VALUES = dict.fromkeys(range(52), 1)\n\n\n{CLASS}"),
        in_play("seat += VALUES[card]"),
    ],
    "plain and compiled play differ in total": [
        declaring("total: int = public()"),
        in_play("self.total = (card + 9) ** 30 % 1000"),
    ],
}


@pytest.mark.parametrize("expected", MISTAKES)
def test_a_mistake_is_named_at_its_line(expected, tmp_path, monkeypatch):
    if "loop" in expected:
        monkeypatch.setattr(checking, "_STUCK_SECONDS", 1)
    path, line = written(tmp_path, KNOCKOUT, MISTAKES[expected])
    (problem,) = problems_of(path)
    assert expected in problem
    assert problem.startswith(f"{path}, line {line}: ")


def test_the_guides_game_passes_on_the_command_line_and_a_broken_one_does_not(tmp_path):
    def command(*changes):
        arguments = [sys.executable, "-m", "oddhand", "check", str(written(tmp_path, KNOCKOUT, changes)[0])]
        return subprocess.run([*arguments, "--games", "3"], capture_output=True, text=True)

    good, bad = command(), command(*MISTAKES["NameError"])
    assert (good.returncode, good.stderr) == (0, "")
    assert "No problem in 3 games" in good.stdout
    assert bad.returncode == 2
    assert "winer" in bad.stderr and "Traceback" not in bad.stderr


def test_a_game_that_cannot_be_compiled_plays_the_same_and_says_so(tmp_path):
    def simulated(*changes):
        path = written(tmp_path, DECLARED["duel"].read_text(), [("class Duel", "class Copy"), *changes])[0]
        return lab.simulate(path, games=40, bots="random", seed=1, workers=1)["mean_scores"]

    with pytest.warns(NotCompiledWarning, match="line .* cannot build a list"):
        slow = simulated(("= card\n", "= [card][0]\n"))
    assert slow == simulated()
    with pytest.warns(NotCompiledWarning):
        game = oddhand.new(written(tmp_path, KNOCKOUT, MISTAKES["cannot build a list"])[0], seed=1)
        view = game.view(game.to_move)
        assert oddhand.bot("strong", 1).choose(view) in view.legal_moves()
