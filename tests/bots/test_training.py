"""`oddhand train` and `oddhand exploit`, the network in its two forms, and its file. The runs are tiny."""

import io
import json
import subprocess
import sys
import zipfile
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import oddhand
from oddhand import games
from oddhand.bots import inputs, network, training, weights
from oddhand.jit import compiled, generators, pack, vectors
from tests.support.duel import DEAL, DUEL
from tests.support.games import SETTINGS, positions, setting_id

pytest.importorskip("jax")

from oddhand.bots.training import gradients, selfplay
from oddhand.bots.training.rounds import ROUND, Plan, Run

STEPS = 6 * ROUND
PENNIES = str(Path(__file__).parents[1] / "support" / "pennies.py")


class Lowest:
    def choose(self, view):
        return view.legal_moves()[0]


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "oddhand", *map(str, arguments)], capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    file = tmp_path_factory.mktemp("bots") / "duel.npz"
    training.train(DUEL, steps=STEPS, seed=1, output=file)
    return file


def test_a_new_game_is_learnt_from_its_rules(trained):
    assert oddhand.bot(trained).policy(oddhand.replay(DEAL).view(0))["show 2C"] > 0.9
    assert [file.name for file in trained.parent.iterdir()] == ["duel.npz"]
    assert trained.stat().st_size < 150_000


def test_an_interrupted_run_resumes_to_the_same_bytes(trained, tmp_path):
    def interrupt(progress):
        seen.append(progress.steps)
        if len(seen) == 2:
            raise KeyboardInterrupt

    file, seen = tmp_path / "again.npz", []
    with pytest.raises(KeyboardInterrupt):
        training.train(DUEL, steps=STEPS, seed=1, output=file, progress=interrupt)
    with pytest.raises(oddhand.OddhandError, match="unfinished run with other settings"):
        training.train(DUEL, steps=STEPS, seed=2, output=file)
    training.train(DUEL, steps=STEPS, seed=1, output=file, progress=interrupt)
    assert seen == list(range(ROUND, STEPS + 1, ROUND))
    assert file.read_bytes() == trained.read_bytes()


def test_a_run_ends_by_playing_as_its_snapshots_did_on_average(trained):
    """One snapshot in four is the trained network, and the others do the opposite."""
    good, contrary, undecided = (weights.load(trained) for _ in range(3))
    for each, factor in ((contrary, -1), (undecided, 0.05)):
        gradients.split(each.weights, each.about.shape).logit[1][:] *= factor
    run = Run(Plan(games.choose(DUEL), [2], start=undecided, distils=True))
    run.restore(run.saved() | {"1": np.array([good.weights, *[contrary.weights] * 3], np.float16)})
    for progress in np.linspace(0.94, 0.999, 10):
        run.advance(progress)
    view = oddhand.replay(DEAL).view(0)
    assert oddhand.bots.make(run.network, 0).policy(view)["show 2C"] == pytest.approx(0.25, abs=0.13)


def test_mixed_play_settles_near_its_equilibrium_and_a_best_response_does_not_mix(tmp_path):
    mixed, answer = tmp_path / "mixed.npz", tmp_path / "answer.npz"
    training.train(PENNIES, steps=5 * STEPS, reward="score", output=mixed)
    training.exploit(PENNIES, mixed, steps=1, reward="score", games=100, output=answer)
    game = oddhand.new(PENNIES, seed=1)
    while not game.is_over:
        view = game.view(game.to_move)
        assert oddhand.bot(mixed).policy(view)["pick 1"] == pytest.approx(1 / 3, abs=0.06)
        assert len(oddhand.bot(answer).policy(view)) == 1
        game.play("pick 0")


def test_a_best_response_beats_random_play_and_not_perfect_play(trained):
    loose, tight = (training.exploit(DUEL, bot, steps=STEPS, games=8000) for bot in ("random", trained))
    # The higher of two cards beats a random one two times in three.
    assert loose.share == pytest.approx(2 / 3, abs=0.025)
    assert tight.low < tight.share < tight.high < 0.53


def test_learning_starts_from_the_network_that_strong_plays_with(monkeypatch):
    def stop(plan, *_, **__):
        raise InterruptedError(plan.start.about.players)

    monkeypatch.setattr(training, "_run", stop)
    with pytest.raises(InterruptedError, match=r"\[2\]"):
        training.exploit("mixture", "strong", 2, steps=1)
    with pytest.raises(InterruptedError, match=r"\[2, 3, 4, 6\]"):
        training.train("mixture", [2, 4], start="strong", steps=1)


def test_a_class_can_be_exploited():
    found = training.exploit(DUEL, "tests.bots.test_training:Lowest", steps=1, games=40)
    assert (found.games, found.steps, found.against) == (40, ROUND, "bot") and found.share > 0.5


def test_the_commands_print_a_curve_and_json(tmp_path):
    file = tmp_path / "duel.npz"
    done = command("train", DUEL, "--steps", 2 * ROUND, "--reward", "score", "-o", file)
    assert done.returncode == 0 and "Share of the wins" in done.stderr and "32,768 steps" in done.stdout
    found = json.loads(
        command("exploit", DUEL, "--bot", file, "--minutes", 0.001, "--games", 100, "--json").stdout
    )
    assert 0 <= found["low"] < found["share"] < found["high"] <= 1


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({}, "either minutes or steps"),
        ({"minutes": float("nan")}, "Minutes are above 0"),
        ({"steps": 0}, "Steps are a whole number"),
        ({"steps": 1, "players": [4, 5]}, "exactly 4"),
        ({"steps": 1, "reward": "wins"}, "Did you mean 'win'"),
        ({"steps": 1, "vary": {"trick_tie": ["first"]}}, "other than 'first'"),
        ({"steps": 1, "vary": {"trik_tie": ["last"]}}, "trick_tie"),
        ({"steps": 1, "start": "casual"}, "no network"),
        ({"steps": 1, "output": "."}, "is a folder"),
    ],
)
def test_a_mistaken_run_is_refused_before_it_starts(arguments, problem):
    with pytest.raises(oddhand.OddhandError, match=problem):
        training.train("angel", **arguments)


def rewritten(file, **changes):
    header, arrays = weights.read_archive(file.read_bytes())
    arrays["weights"] = changes.pop("weights", arrays["weights"])
    contents = io.BytesIO()
    np.savez(contents, about=np.frombuffer(json.dumps(header | changes).encode(), np.uint8), **arrays)
    return contents.getvalue()


def test_a_file_that_does_not_fit_is_refused_with_the_cause(trained, tmp_path):
    count, bomb = len(weights.load(trained).weights), io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("weights.npy", bytes(weights.MOST_BYTES + 1))
    causes = [
        (b"", "not a file from"),
        (trained.read_bytes()[:999], "not a file from"),
        (bomb.getvalue(), "unpacks to more"),
        (rewritten(trained, weights=np.array([print], object)), "not a file from"),
        (rewritten(trained, format=2), "another version"),
        (rewritten(trained, weights=np.zeros(3)), "weights do not match"),
        (rewritten(trained, weights=np.full(count, np.nan)), "weights do not match"),
        (rewritten(trained, shape=None), "its shape"),
        (trained.read_bytes(), "trained for 'duel', and cannot play angel"),
        (rewritten(trained, game="angel"), "other observations or moves"),
    ]
    for contents, cause in causes:
        (tmp_path / "bot.npz").write_bytes(contents)
        with pytest.raises(oddhand.OddhandError, match=cause):
            oddhand.bot(tmp_path / "bot.npz").choose(oddhand.new("angel", dealer=3).view(0))


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_the_network_reads_only_what_its_seat_knows(setting):
    table = games.settle(*setting)
    whole, known = (weights.network_of(table.spec).model(table) for _ in range(2))
    for game in islice(positions(setting, seed=2), 0, 120, 3):
        if not game.is_over:
            count = network.policy_at(game.state, whole)
            assert count == network.policy_at(game.view(game.to_move).known, known)
            assert whole.probabilities[:count].tolist() == known.probabilities[:count].tolist()


@pytest.mark.parametrize("name", ["angel", "mixture"])
def test_compiled_code_and_jax_run_the_same_network(name):
    setting = games.settle(name)
    model = weights.network_of(setting.spec).model(setting)
    steps = selfplay.blank_steps(model, 30, 0b1000, weights.scale_of(setting, "win"), horizon=1)
    play, states = compiled(selfplay.play, setting.spec.state), pack(setting.start(), selfplay.STATES)
    play(states, (model, model), selfplay.FROZEN, steps, 1, generators(0))
    layers, rows = gradients.split(model.weights, model.shape), steps.seats >= 0
    hidden = gradients.trunk(layers, model.shape, steps.inputs[rows])
    logits, points = map(np.array, gradients.values_of(layers, hidden, steps.points[rows], np.arange(4) == 3))
    odds, values = np.exp(logits), steps.values[rows]
    assert odds / odds.sum(1, keepdims=True) == pytest.approx(values[..., network.CHANCE], abs=1e-3)
    assert steps.points[rows] + points == pytest.approx(values[..., network.POINTS], abs=1e-3)

    for game in islice(positions((name, None, {}), seed=1), 4, 12):
        count, encoder = network.policy_at(game.state, model), model.encoder
        hidden = gradients.trunk(layers, model.shape, encoder.inputs[None, : model.shape.size(4)])
        logits = gradients.logits_of(
            layers, hidden, encoder.options[:count, inputs.KIND], encoder.rows[:count]
        )
        odds = np.exp(np.array(logits - logits.max())[0])
        assert odds / odds.sum() == pytest.approx(model.probabilities[:count], abs=1e-3)


def layer_by_layer(out, start, matrix, rows):
    for index in range(len(rows)):
        vectors.affine(out[index], start, matrix, rows[index], 0.0)


@pytest.mark.parametrize("width", vectors.WIDTHS)
def test_a_compiled_layer_is_the_plain_one_for_any_number_of_inputs(width):
    rng, kernel = np.random.default_rng(width), compiled(layer_by_layer, games.find("angel").state)
    for count in range(140):
        start, matrix = rng.normal(size=width).astype("f4"), rng.normal(size=count * width).astype("f4")
        rows = (rng.normal(size=(3, count)) * (rng.random((3, count)) < 0.5)).astype("f4")
        plain, quick = np.zeros((2, 3, width), "f4")
        layer_by_layer(plain, start, matrix, rows)
        kernel(quick, start, matrix, rows)
        assert quick == pytest.approx(plain, abs=1e-4)


def test_unseen_slots_and_equal_ranks_are_one_option():
    game, setting = oddhand.new("basketball", seed=3), games.settle("basketball")
    encoder = weights.network_of(setting.spec).model(setting).encoder
    ranks = {card >> 2 for card in game.state.slots[game.to_move].cells[:5]}
    assert inputs.list_options(game.state, encoder) == len(ranks) + 2
