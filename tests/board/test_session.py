"""Undo, bots and their threads, errors, and the widget around them."""

import threading

import ipywidgets
import pytest

from gamelib import Terzetto, Tricole, play
from gamelib._board.luck import Dice, Tally
from tests.board.driver import Driver, Page
from tests.variants import TIC_TAC_TOE


def first(state, rng):
    return state.moves()[0]


class Gated:
    """A bot that answers only when the test lets it."""

    def __init__(self):
        self.asked, self.gate = threading.Semaphore(0), threading.Semaphore(0)

    def __call__(self, state, rng):
        self.asked.release()
        assert self.gate.acquire(timeout=60)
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
    start = Terzetto().start()
    assert len({Dice(seed).roll(start) for seed in range(1000)}) == 84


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
    you.board.jobs.wait()
    assert (you.state.history, you.board.jobs.failure) == ((), None)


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
    you.board.jobs.wait()
    assert message in you.says("failure")
    assert "Resume" in you.page.buttons()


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


def test_the_tally_counts_games_up_to_and_including_a_win():
    tally = Tally()
    for won in False, False, True, False, True, False, False, False, True:
        tally.add(won)
    assert (tally.latest, tally.record) == (4, 2)


def test_solo_counts_each_game_once_and_abandoned_ones_too():
    you = Driver(Terzetto(variant="solo"))
    assert you.says("totals") == "Game 1 · Record: no win yet"
    you.play_out()
    you.press("Undo", "Pass", "Next game", "Shake", "New game", "Start")
    assert you.says("totals") == "Game 3 · Record: no win yet"


def test_solo_shows_a_record_once_won():
    class Lenient(Terzetto):
        _goal = 3

    you = Driver(Lenient(variant="solo"))
    you.press("Shake", "New game", "Start")
    you.play_out()
    assert you.says("totals") == "That win took 2 games · Record: a win in 2 games"


def test_the_widget_plays_what_the_page_sends():
    board = play(Tricole(), ["human", "human"])
    assert isinstance(board, ipywidgets.Widget)
    board._handle_custom_msg({"do": "cell", "value": "c3"}, [])
    assert board.state.history == ("B@c3",)
    assert Page(board._page).texts("event") == ["Player 1 added blue to c3."]
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(
        board._repr_mimebundle_()[0]
    )


def test_closing_the_widget_stops_its_bots():
    bot = Gated()
    board = play(Tricole(), [bot, bot])
    assert bot.asked.acquire(timeout=60)
    board.close()
    bot.gate.release()
    board._controller.jobs.wait()
    assert board.state.history == ()


@pytest.mark.parametrize(
    ("players", "message"),
    [
        ("hard", "one for each seat"),
        (["human"], "one for each seat"),
        (["human", "clever"], "'easy', 'medium', 'hard'; not 'clever'"),
        (["human", 3], "a player is a function"),
    ],
)
def test_wrong_players_are_refused_at_once(players, message):
    with pytest.raises(ValueError, match=message):
        play(Tricole(), players)
