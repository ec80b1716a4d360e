"""Undo, replaced games, bots' turns, errors and Solo's count."""

import pytest

from gamelib import Terzetto, Tricole
from tests.board.driver import Driver, Gated, wait_for_bots
from tests.variants import TIC_TAC_TOE


def first(state, rng):
    return state.moves()[0]


def test_undo_takes_back_the_reply_too_and_redo_restores_it():
    you = Driver(Tricole(), ["human", first])
    you.do("cell", "c3")
    played = you.state.history
    assert len(played) == 2
    you.press("Undo")
    assert you.state.history == ()
    you.press("Redo")
    assert you.state.history == played


def test_looking_back_loses_nothing_until_a_new_move_is_made():
    you = Driver(Tricole().start().play("B@a1", "B@a2", "B@a3"))
    you.do("go", "1")
    assert you.state.history == ("B@a1",)
    assert len(you.page.texts("move")) == 3
    you.do("cell", "e1")
    assert you.page.texts("move") == ["B@a1", "B@e1"]


@pytest.mark.parametrize(
    ("labels", "sign"),
    [
        (["New game", "Terzetto", "Start"], "Last game is kept"),
        (["To the start", "Pass"], "Later moves are kept"),
    ],
)
def test_undo_brings_back_whatever_was_replaced(labels, sign):
    you = Driver(Tricole().start().play("B@a1", "B@a2", "B@a3"))
    you.press(*labels)
    replacement = you.state
    assert you.says("sign").startswith(sign)
    you.press("Undo")
    assert you.page.texts("move") == ["B@a1", "B@a2", "B@a3+1"]
    assert you.says("sign").startswith("An earlier position") == ("To the start" in labels)
    you.press("Redo")
    assert you.state.history == replacement.history


def test_undo_never_rerolls_a_shake():
    you = Driver(Terzetto(), ["human", first])
    games = []
    for choice in 0, -1:
        for _ in range(3):
            you.press("Shake")
            you.click(you.page.having("data-legal")[choice])
        games.append(you.state.history)
        you.do("go", 0)
    assert games[0][1::2] != games[1][1::2]
    assert games[0][::2] == games[1][::2]
    assert len(set(games[0][::2])) > 1


def test_the_shakes_of_a_record_are_kept_too():
    state = Terzetto().start().play("shake:a1,a2,b1", "B@a1,a2,b1", "shake:a1,b2,c3")
    you = Driver(state)
    you.press("Undo")
    you.do("cell", "c3 0")
    you.press("Shake")
    assert you.state.history[1:] == ("B@c3,c4,d3", "shake:a1,b2,c3")


def test_other_games_shake_differently():
    you, shakes = Driver(Terzetto(variant="solo")), set()
    for _ in range(20):
        you.do("roll")
        shakes.add(you.state.pattern)
        you.do("rematch")
    assert len(shakes) > 12


@pytest.mark.parametrize("action", ["undo", "rematch"])
def test_a_late_reply_is_dropped(action):
    bot = Gated()
    you = Driver(Tricole(), ["human", bot], patient=False)
    you.do("cell", "c3")
    assert bot.asked.acquire(timeout=60)
    you.do("cell", "c4")
    assert you.says("refusal") == "It is Gated’s turn."
    you.do(action)
    you.do("pause")  # in the rematch the bot starts
    bot.gate.release(2)
    wait_for_bots()
    assert (you.state.history, you.says("failure")) == ((), "")


def test_a_click_on_an_earlier_position_is_dropped():
    you = Driver(Tricole())
    serial = int(you.page.having("data-serial")[0]["data-serial"])
    for _ in range(2):
        you.do("move", "pass", serial=serial)
    assert you.state.history == ("pass",)


def test_bots_can_be_paused_stepped_and_resumed():
    bot = Gated()
    you = Driver(TIC_TAC_TOE, [bot, bot], patient=False)
    assert bot.asked.acquire(timeout=60)
    you.press("Pause")
    bot.gate.release(20)
    you.patient = True
    you.press("Step", "Step")
    assert len(you.state.history) == 2
    you.press("Resume")
    assert you.state.over


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda state, rng: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda state, rng: "B@z9", "<lambda> cannot play 'B@z9'"),
    ],
)
def test_a_bot_that_fails_says_so_on_the_board(bot, message):
    you = Driver(Tricole(), [bot, "human"], patient=False)
    wait_for_bots()
    assert message in you.says("failure")
    assert "Resume" in you.page.buttons()


def test_a_bot_that_failed_is_not_asked_again_until_resume():
    asked = []
    you = Driver(Tricole(), [lambda state, rng: asked.append(1), "human"], patient=False)
    for action, value, times in ("on_page", True, 1), ("go", 0, 1), ("resume", None, 2):
        wait_for_bots()
        you.do(action, value)
        wait_for_bots()
        assert len(asked) == times


def test_a_rule_that_crashes_says_so_and_can_be_undone():
    class Fragile(Tricole):
        def apply(self, position, move):
            if position.player == 1:
                raise KeyError("oops")
            super().apply(position, move)

    you = Driver(Fragile(), patient=False)
    you.do("cell", "c3")
    assert "KeyError: 'oops'" in you.says("failure")
    you.press("Undo", "Dismiss")
    assert (you.says("failure"), you.says("headline")) == ("", "Player 1, your turn")


def test_solo_counts_each_game_once_and_abandoned_ones_too():
    you = Driver(Terzetto(variant="solo"))
    assert you.says("totals") == "Game 1 · Record: no win yet"
    you.play_out()
    you.press("Undo", "Pass", "Next game", "Shake", "New game", "Start")
    assert you.says("totals") == "Game 3 · Record: no win yet"


class Lenient(Terzetto):
    score_to_win_alone = 3


def test_solo_shows_a_record_once_won():
    you = Driver(Lenient(variant="solo"))
    you.press("Shake", "New game", "Start")
    you.play_out()
    assert you.says("totals") == "That win took 2 games · Record: a win in 2 games"


def test_a_solo_game_that_comes_back_is_no_loss():
    you = Driver(Terzetto(variant="solo"))
    you.press("Shake")
    you.click(you.page.having("data-legal")[0])
    you.do("open", you.press("Save, open", "Download")["base64"])
    assert you.says("totals") == "Game 1 · Record: no win yet"
    you.press("New game", "Start")
    assert you.says("totals") == "Game 2 · Record: no win yet"
    you.press("Undo")
    assert you.says("totals") == "Game 1 · Record: no win yet"


@pytest.mark.parametrize(
    ("labels", "totals"),
    [
        (["Undo"], "That win took 1 game · Record: a win in 1 game"),
        (["Shake", "Undo"], "A win with help sets no record · Record: no win yet"),
    ],
)
def test_a_win_after_seeing_a_shake_too_soon_is_helped(labels, totals):
    you = Driver(Lenient(variant="solo"))
    you.press("Shake")
    you.click(you.page.having("data-legal")[0])
    you.press(*labels)
    you.play_out()
    assert you.says("totals") == totals
