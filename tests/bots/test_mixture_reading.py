"""What Mixture's bots read from a view: the options, the history and the hand ranges."""

import numpy as np
import pytest

import oddhand
from oddhand.core import bits
from oddhand.games import GAMES
from oddhand.games.mixture.mind.menu import NOT_OFFERED, OPTIONS, option_of, write_menu
from oddhand.games.mixture.mind.reading import script_of
from oddhand.games.mixture.pot import hand_sum
from oddhand.jit.packing import unpack
from tests.support.games import SETTINGS, positions, setting_id
from tests.support.mixture import dealt, heads_up, lookahead

TABLES = [setting for setting in SETTINGS if setting[0] == "mixture"]
DEEP = ("mixture", 3, {"deals": 3, "stack": 10_000, "play_limit": 100, "circuits": 10})


def turns(setting, seeds):
    games = (game for seed in seeds for game in positions(setting, seed))
    return (game.view(game.to_move) for game in games if not game.is_over)


@pytest.mark.parametrize("setting", [*TABLES, DEEP], ids=setting_id)
def test_options_are_legal_and_distinct_and_any_move_has_one(setting):
    menu = [0] * OPTIONS
    for view in turns(setting, range(3)):
        known = view.known
        write_menu(known, menu)
        offered = {option: move for option, move in enumerate(menu) if move != NOT_OFFERED}
        assert len(set(offered.values())) == len(offered) > 0
        assert all(known.is_legal(move) for move in offered.values())
        assert all(option_of(known, menu, move) == option for option, move in offered.items())
        assert all(option_of(known, menu, move) in offered for move in known.legal_moves()[:40])


@pytest.mark.parametrize("setting", TABLES, ids=setting_id)
def test_guesses_agree_with_all_that_the_seat_knows(setting):
    reshuffled = 0
    for view in turns(setting, range(2)):
        reader = lookahead(view)
        reader.sums_to_beat(3)
        guess = unpack(GAMES["mixture"].state, reader._states[1])
        assert guess.seen_by(view.seat) == view.known
        cards = [card for held in [*guess.hands, guess.discards] for card in held]
        assert sorted(cards + list(guess.stock)) == list(range(40))
        if not guess.reshuffles:
            thrown = guess.passed_cards[view.seat] | guess.exchanged_cards[view.seat]
            assert thrown & guess.discards.cards == thrown
        reshuffled += guess.reshuffles
    assert reshuffled or setting[1] < 9


def test_ranges_foretell_who_holds_the_best_hand():
    told, truths = [], []
    for seed in range(12):
        game, bot = oddhand.new("mixture", seed=seed), oddhand.bot("strong", seed)
        while not game.is_over:
            view = game.view(game.to_move)
            if view.step == "betting":
                rivals = bits.listed(game.state.unfolded ^ 1 << view.seat)
                truths.append(view.hand_sum > max(hand_sum(game.state.hands[seat].cards) for seat in rivals))
                told.append((lookahead(view).sums_to_beat(64) < view.hand_sum).mean())
            game.play(bot.choose(view))
    told, truths = np.array(told), np.array(truths)
    for band in (told < 0.2, (told >= 0.2) & (told < 0.7), told >= 0.7):
        assert band.sum() > 40
        assert truths[band].mean() == pytest.approx(told[band].mean(), abs=0.1)


def rival_sum(*moves):
    game = heads_up("2C 3C 4C 5C", *moves)
    return lookahead(game.view(game.to_move)).sums_to_beat(1000).mean()


def test_a_large_bet_is_read_as_a_better_hand_than_a_small_one():
    assert rival_sum("bet 8") > rival_sum("bet 1") + 1


def test_an_exchange_of_one_card_is_read_as_a_better_hand_than_one_of_four():
    def after_exchange(count):
        game = dealt("7C 8C 9C 10C", "pass", "force")
        game.play(" ".join(["exchange", *game.view(0).hand[:count]]))
        game.play("bet 1")
        return lookahead(game.view(1)).sums_to_beat(1000).mean()

    assert after_exchange(1) > after_exchange(4) + 2


def test_only_so_much_of_a_long_match_is_read():
    game, lengths = oddhand.new("mixture", 2, seed=1, rules={"deals": 400, "stack": 10_000, "max_bet": 2}), []
    casual, strong = oddhand.bot("casual", 1), oddhand.bot("strong", 1)
    while not game.is_over:
        view = game.view(game.to_move)
        if view.move_count % 97 == 0:
            lengths.append(len(script_of(view)))
            reader = lookahead(view)
            acted_out = unpack(GAMES["mixture"].state, reader._states[1])
            assert (acted_out.scores, acted_out.pot) == (view.known.scores, view.pot)
            assert strong.choose(view) in view.legal_moves()
        game.play(casual.choose(view))
    assert game.move_count > 2000 > 1.5 * max(lengths)
