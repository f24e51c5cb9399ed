"""Games that oddhand knows only from their files."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import oddhand
from oddhand import games, words
from oddhand.core.cards import NAMES
from oddhand.core.scene import card
from tests.support.terminal import Typist, read, write

ROOT = Path(__file__).parents[2]
HEARTS, LEDUC = (str(ROOT / "examples" / "games" / name) for name in ("hearts.py", "leduc.py"))
JOKERS, PARTNERS = (
    str(ROOT / "examples" / "variants" / f"{name}.py") for name in ("joker_basketball", "partner_angel")
)
AUCTION = str(ROOT / "tests" / "support" / "declared" / "auction.py")
OWN_PARTS = """
from oddhand.kit import DefaultDisplay, Notice, Parts, SeatName, Sentence

class Loud(DefaultDisplay):
    def table(self, scene):
        return [*super().table(scene), Notice("Mind the pot!")]

class Counting:
    types = ("raise",)
    def sentences(self, event, earlier):
        count = 1 + sum(other["type"] == "raise" for other in earlier)
        return [Sentence("mine.ups", {"name": SeatName(event["seat"]), "count": count})]

class Mine(Leduc):
    words = {"ups": "{name} ups it to {count}."}
    parts = Parts(display=Loud(), wording=Counting())
"""
DERIVED = [HEARTS, LEDUC, *sorted(map(str, Path(AUCTION).parent.glob("*.py")))]
FILES = [*DERIVED, JOKERS, PARTNERS]


@pytest.fixture(autouse=True)
def forget_games(monkeypatch):
    monkeypatch.setattr(games.GAMES, "_specs", dict(games.GAMES._all()))
    monkeypatch.setattr(words, "_sources", dict(words._sources))
    yield
    words.catalogue.cache_clear()


def position(file, is_there, **rules):
    """A seeded random game in which seat 0 is on turn and `is_there(view)` holds."""
    for seed in range(99):
        game, bot = oddhand.new(file, seed=seed, rules=rules), oddhand.bot("random", seed=seed)
        while not game.is_over:
            view = game.view(game.to_move)
            if view.seat == 0 and is_there(view):
                return game
            game.play(bot.choose(view))
    raise AssertionError("There is no such position.")


def resume(run, file, game, *lines):
    return run(["play", file, "--resume", write(game.record()), "--bots", "random", "--seed", "1"], *lines)


@pytest.mark.parametrize("language", words.LANGUAGES)
@pytest.mark.parametrize("file", FILES, ids=lambda file: Path(file).stem)
def test_a_game_is_explained_played_and_replayed(run, file, language):
    speak, short = ["--language", language], ["--rule", "max_rounds=1"] * (file == PARTNERS)
    play = ["play", file, "--seed", "3", "--bots", "random", "--save", "out.json", *speak, *short]
    outputs = [run(["rules", file, *speak]), run(play, stdin=Typist("out.json", "?", "log", level="random"))]
    outputs += [run(["replay", "out.json", "--game", file, *seat, *speak]) for seat in ([], ["--seat", "1"])]
    assert oddhand.replay(read("out.json")).is_over
    for ran in outputs:
        lines = [line for line in ran.out.splitlines() if not line.startswith("oddhand ")]
        assert (ran.status, ran.err) == (0, "") and max(map(len, lines)) <= 80
        assert re.findall(r".*(?:[{}\[\]]|None|True|False).*", "\n".join(lines)) == []


@pytest.mark.parametrize("file", DERIVED, ids=lambda file: Path(file).stem)
def test_the_table_shows_every_card_of_the_hand_and_no_unseen_one(run, file):
    for moves in (0, 1 if "duel" in file else 3):
        game = position(file, lambda view, moves=moves: view.move_count >= moves)
        out = resume(run, file, game, "log").out
        seen = set(re.findall(r'"(\w\w\w?)"', json.dumps(game.view(0).to_dict()))) & set(NAMES)
        assert (
            set(game.view(0).to_dict().get("hand", ()))
            <= {name for name in NAMES if card(name) in out}
            <= seen
        )


def test_the_lowest_score_comes_first(run):
    out = run(["play", HEARTS, "--humans", "0", "--bots", "random", "--seed", "2"]).out
    sheet, standings = out.partition(": the score")[2].split("Final standings")
    for text in (sheet, standings):
        scores = [int(score) for score in re.findall(r"(?m)^Bot.* (\d+)$", text)]
        assert len(scores) == 4 and scores == sorted(scores) and len(set(scores)) > 1


def test_partners_bids_trumps_and_an_authors_own_sentence(run):
    game = position(
        AUCTION, lambda view: view.phase == "bidding" and view.dealer == 0 and max(view.bids) == 1
    )
    said = resume(run, AUCTION, game, "7", "2", "spy 2", "hearts").said
    assert "Bot 2 (partner)" in said and "bid 2-3 | pass" in said and "outside the limits" in said
    assert "You bid 2. Player 1 must take 2 tricks." in said
    assert "spy 1-3 | trump C/D/H/S" in said and "You: Trump (hearts)." in said and "Trumps: hearts" in said
    assert "Bot 1 gives 2 cards. Bot 3 gets 2 cards." in said
    assert re.search(r"Bot 2 gives 2 cards. You get \w+\W.*? \w+\W", said)


def test_a_letter_that_is_both_a_move_and_a_command_is_asked_about(run):
    game = position(HEARTS, lambda view: [move[5] for move in view.legal_moves()].count("Q") == 1)
    queen = next(move for move in game.legal_moves() if move[5] == "Q")
    assert f"Which do you mean: {queen}, quit?" in resume(run, HEARTS, game, "q").said


def test_a_joker_is_named_and_played_by_name(run):
    game = position(AUCTION, lambda view: "play RJ" in view.legal_moves() and "BJ" not in view.hand)
    said = resume(run, AUCTION, game, "joker").said
    assert "┌Joker┐" in said and "You play RJ (joker)." in said


def test_a_variant_rewords_its_parent_and_scores_its_own_cards(run):
    Path("loud.py").write_text(
        "from oddhand.games.basketball import Basketball\n"
        "class Loud(Basketball):\n"
        "    words = {'event.draw.you': 'You grab {card}!', 'table.values': 'Kings rule.'}\n"
    )
    said = run("play loud.py --seed 1", "draw").said
    assert "You grab" in said and "Kings rule." in said and "┌Stock┐" in said
    assert run(["score", JOKERS, "RJ", "BJ", *(f"{rank}C" for rank in range(2, 10))]).said.endswith(
        "Score: 104"
    )
    assert "gives no score" in run(["score", HEARTS, "2C"]).err


def test_a_save_needs_its_game_to_be_named_and_the_printed_commands_do_so(run):
    def fresh(arguments):
        command = [sys.executable, "-m", "oddhand", *arguments]
        return subprocess.run(command, input="call\n" * 3, capture_output=True, encoding="utf-8")

    source = Path(LEDUC).read_text(encoding="utf-8").replace("class Leduc", "class Mine")
    Path("mine.py").write_text(f"{source}\nopen('imported', 'w').close()\n", encoding="utf-8")
    printed = run("play mine.py --seed 1 --bots random --save out.json").out.splitlines()[-1]
    assert "mine.py" not in Path("out.json").read_text()
    Path("imported").unlink()
    write({**read("out.json"), "game": "mine.py"}, "path.json")
    for arguments, remedy in [
        (["replay", "path.json"], "--game FILE.py"),
        (["play", "--resume", "out.json"], "play FILE.py"),
    ]:
        ran = fresh(arguments)
        assert ran.returncode == 2 and remedy in ran.stderr and not Path("imported").exists()
    review = fresh(shlex.split(printed)[1:]).stdout.splitlines()[-1]
    assert shlex.split(review)[1:] == [
        "review",
        str(Path("out.json").absolute()),
        "--game",
        str(Path("mine.py").resolve()),
    ]
    assert "holds a game of mine, not hearts" in run(["review", "out.json", "--game", HEARTS]).err


@pytest.mark.parametrize("slip", ["1 // 0", "self.move_top(self.board, self.board)"])
def test_a_slip_in_a_game_is_shown_at_its_line_and_the_save_still_opens(run, slip):
    source = Path(LEDUC).read_text(encoding="utf-8")
    lines = source.replace("        self.raises += 1\n", f"        {slip}\n").splitlines()
    Path("mine.py").write_text("\n".join(lines), encoding="utf-8")
    ran = run("play mine.py --humans 2 --seed 1 --save out.json", "call", "raise")
    assert ran.status == 2 and f"mine.py, line {lines.index(f'        {slip}') + 1}: " in ran.err
    assert len(ran.err.splitlines()) == 1 and read("out.json")["moves"] == ["call"]
    write({**read("out.json"), "moves": ["raise"]})
    ran = run("replay game.json --game mine.py")
    assert ran.status == 2 and "mine.py, line " in ran.err


def test_an_author_can_replace_a_sentence_and_part_of_the_table(run):
    source = Path(LEDUC).read_text(encoding="utf-8")
    Path("mine.py").write_text(source + OWN_PARTS, encoding="utf-8")
    said = run("play mine.py --humans 2 --seed 1", "raise").said
    assert "Mind the pot!" in said and re.search("Player . ups it to 1", said) and "Deal 1." in said
