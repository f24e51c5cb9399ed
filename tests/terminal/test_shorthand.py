import random

import pytest

import oddhand
from oddhand.core.display import display_of
from oddhand.core.errors import MoveError
from oddhand.core.scene import Scene
from oddhand.terminal.shorthand import understand
from tests.support.games import SETTINGS, positions, setting_id
from tests.support.terminal import stacked

HANDS = ["7D 7H 10C QH AS", "2C 2D 2H 2S 3C", "4C 4D 4H 4S 3D", "5C 5D 5H 5S 3H"]
BLIND = stacked("angel", HANDS)
SEEN = stacked("angel", HANDS, {"opening": "seen"})
TURN = stacked("basketball", ["AC", "AD"])
DRAWN = {**TURN, "moves": ["draw"]}
FIRST = stacked("mixture", ["2C 9H", "3C 4C"])


def meaning(game, typed):
    view = game.view(game.to_move)
    return understand(
        view, typed, display_of(game.spec).aliases(Scene(game.spec, view.to_dict(compact=True), []))
    )


@pytest.mark.parametrize(
    ("record", "typed", "move"),
    [
        (BLIND, "3", "discard 3"),
        (BLIND, "d3", "discard 3"),
        (SEEN, "7♥", "discard 7H"),
        (SEEN, "h 7", "discard 7H"),
        (SEEN, "tc", "discard 10C"),
        (SEEN, "10", "discard 10C"),
        (SEEN, "a", "discard AS"),
        (SEEN, "Angel", "discard QH"),
        (TURN, "d", "draw"),
        (TURN, "10", "take 10"),
        (TURN, "T 4", "take 4"),
        (DRAWN, "s3", "swap 3"),
        (DRAWN, "FL 3", "flip 3"),
        (FIRST, "1", "basta 1"),
        (FIRST, "9h,2c", "pass 2C 9H"),
        (FIRST, "9 2", "pass 2C 9H"),
        (FIRST, "p 2", "pass 2C"),
    ],
)
def test_what_can_mean_only_one_move_is_that_move(record, typed, move):
    assert meaning(oddhand.replay(record), typed) == move


@pytest.mark.parametrize(
    ("record", "typed", "complaint"),
    [
        (SEEN, "7", "Which do you mean: discard 7D, discard 7H?"),
        (DRAWN, "3", "Which do you mean: flip 3, swap 3?"),
        (FIRST, "2", "Which do you mean: basta 2, pass 2C?"),
        (SEEN, "9c", "9C is not in the hand"),
        (TURN, "11", "the slots are 1 to 10"),
        (TURN, "swap 1", "draw a card before you swap"),
        (FIRST, "pass", "names one or both cards"),
    ],
)
def test_nothing_is_guessed(record, typed, complaint):
    with pytest.raises(MoveError) as refusal:
        meaning(oddhand.replay(record), typed)
    assert complaint in str(refusal.value)


def test_call_pays_the_stake_in_whichever_way_is_open():
    verbs = set()
    for seed in range(12):
        for game in positions(("mixture", 3, {"stack": 9}), seed):
            view = game.view(game.to_move)
            if not game.is_over and view.step == "betting":
                verb, _, amount = meaning(game, "call").partition(" ")
                assert verb != "bet" or int(amount) == max(view.stake, 1)
                verbs.add(verb)
    assert verbs == {"bet", "show", "allin"}


@pytest.mark.parametrize("setting", [SETTINGS[1], SETTINGS[7], SETTINGS[13]], ids=setting_id)
def test_a_move_in_full_means_itself_and_scribbles_mean_a_legal_move_or_none(setting):
    rng = random.Random(1)
    pieces = [*"abcdefhpst0123459 ,-♥\x1b²", "10", "bet", "pass", "play", "call", "raise", "9" * 300]
    for game in positions(setting, 2):
        legal = game.legal_moves()
        for move in legal[:3] + legal[-3:]:
            assert meaning(game, move) == move
        for _ in range(8 if legal else 0):
            try:
                assert meaning(game, "".join(rng.choices(pieces, k=rng.randint(1, 4)))) in legal
            except MoveError as refusal:
                assert str(refusal).isprintable()
