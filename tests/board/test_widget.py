"""The board among other widgets, and its bots' threads, or the lack of them."""

import asyncio
import queue
import sys
import threading
import time

import ipywidgets
import pytest

from gamelib import Tricole, play
from gamelib._bots import advice
from gamelib._compiler import backend
from tests.board.driver import Driver, Gated, Page, wait_for_bots
from tests.variants import TIC_TAC_TOE


def click(board, action, value=None):
    board._handle_custom_msg({"do": action, "value": value}, [])
    wait_for_bots()


def first(state, rng):
    return state.moves()[0]


def test_the_widget_plays_what_the_page_sends():
    board = play(Tricole(), ["human", "human"])
    assert isinstance(board, ipywidgets.Widget)
    board._handle_custom_msg({"do": "cell", "value": "c3"}, [])
    assert board.state.history == ("B@c3",)
    assert Page(board._page).texts("event") == ["Player 1 added blue to c3."]
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(
        board._repr_mimebundle_()[0]
    )


def test_an_observer_hears_of_each_new_position():
    board, heard = play(Tricole(), ["human", first]), []
    board.observe(lambda change: heard.append(change["new"].history), "state")
    for message in ("cell", "c3"), ("tool", "Red"), ("undo",):
        click(board, *message)
    assert heard == [("B@c3",), ("B@c3", "B@a1"), ()]


def test_an_observer_that_fails_says_so_and_stops_nothing():
    board = play(Tricole(), ["human", first])
    board.observe(lambda change: 1 / 0, "state")
    click(board, "cell", "c3")
    assert len(board.state.history) == 2
    assert "ZeroDivisionError" in Page(board._page).texts("failure")[0]


def test_what_a_bot_prints_is_on_the_board_and_nothing_else_is(capsys):
    gated, streams = Gated(), (sys.stdout, sys.stderr)

    def chatty(state, rng):
        print("x" * 100_000)
        print("<b>hmm", file=sys.stderr)
        return gated(state, rng)

    you = Driver(Tricole(), [chatty, "human"], patient=False)
    assert gated.asked.acquire(timeout=60)
    print("from a cell")
    you.do("refresh")
    assert you.says("printed").endswith("xx\n<b>hmm\n") and len(you.says("printed")) < 5000
    gated.gate.release()
    wait_for_bots()
    assert capsys.readouterr() == ("from a cell\n", "")
    assert (sys.stdout, sys.stderr) == streams


def spins():
    while True:
        pass


def naps():
    while True:
        time.sleep(0.05)


def swallowing(endless):
    def swallows():
        while True:
            try:  # noqa: SIM105
                endless()
            except BaseException:
                pass

    return swallows


@pytest.mark.parametrize(
    ("endless", "action"),
    [
        (spins, "close"),
        (naps, "rematch"),
        (swallowing(naps), "pause"),
        (swallowing(swallowing(naps)), "close"),
    ],
)
def test_a_bot_that_never_answers_is_stopped(endless, action):
    asked = threading.Event()

    def stuck(state, rng):
        asked.set()
        endless()

    board = play(Tricole(), [stuck, "human"])
    assert asked.wait(60)
    board.close() if action == "close" else click(board, action)
    wait_for_bots(60)
    assert "gl-failure" not in board._page


def test_the_default_bot_does_not_wait_for_the_compiler(monkeypatch):
    class Fresh(Tricole):
        """No engine has met this rule."""

    allowed, compiled, replies = threading.Event(), [], queue.Queue()
    address_of = backend.address_of

    def held_up(text, optimise):
        assert allowed.wait(120)
        compiled.append(text)
        return address_of(text, optimise)

    monkeypatch.setattr(backend, "address_of", held_up)
    board = play(Fresh())
    board.observe(lambda change: replies.put(change.new.player), "state")
    for _ in range(2):
        board._handle_custom_msg({"do": "move", "value": board.state.moves()[0]}, [])
        assert [replies.get(timeout=60), replies.get(timeout=60)] == [1, 0]
    allowed.set()
    wait_for_bots()
    assert compiled
    monkeypatch.setattr(advice, "move_in_python", None)
    click(board, "move", board.state.moves()[0])
    wait_for_bots()
    assert len(board.state.history) == 6


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)


def test_bots_need_no_threads(no_threads):
    assert play(TIC_TAC_TOE, [first, first]).state.over


def test_without_threads_two_bots_play_a_whole_game(no_threads):
    async def kernel():
        board = play(TIC_TAC_TOE, [first, first])
        while not board.state.over:
            await asyncio.sleep(0.05)
        return board.state.winners

    assert asyncio.run(asyncio.wait_for(kernel(), 60)) == (0,)


def test_without_threads_bots_move_between_a_kernels_messages(no_threads):
    async def kernel():
        board = play(Tricole(), ["human", first])
        for action, value in ("cell", "c3"), ("undo", None), ("cell", "e1"):
            board._handle_custom_msg({"do": action, "value": value}, [])
        assert Page(board._page).texts("headline") == ["first is thinking"]
        while len(board.state.history) < 2:
            await asyncio.sleep(0.05)
        return board.state.history

    assert asyncio.run(asyncio.wait_for(kernel(), 60)) == ("B@e1", "B@a1")


def test_bots_stop_while_the_board_is_off_the_page():
    bot = Gated()
    you = Driver(TIC_TAC_TOE, [bot, bot], patient=False)
    assert bot.asked.acquire(timeout=60)
    you.do("on_page", False)
    bot.gate.release(20)
    wait_for_bots()
    assert you.state.history == ()
    you.do("on_page", True)
    wait_for_bots()
    assert you.state.over


def test_closing_the_widget_stops_its_bots():
    bot = Gated()
    board = play(Tricole(), [bot, bot])
    assert bot.asked.acquire(timeout=60)
    board.close()
    bot.gate.release()
    wait_for_bots()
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
