"""Whatever can keep a user waiting shows its progress, and a bot's own work does not."""

import pytest

from gamelib import MCTS, Tricole, check, compare, report, simulate, solve
from tests.variants import TIC_TAC_TOE

START = TIC_TAC_TOE.start()
MEDIAN = {"median": lambda games: games.turns.median()}


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr("gamelib._system.progress._DELAY", -1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solve(START), "positions in 00:0"),
        (lambda: MCTS(500).analyse(START), "/500 ["),
        (lambda: MCTS(seconds=0.01).analyse(START), "simulations in 00:0"),
        (lambda: check(TIC_TAC_TOE, games=30), "/3000 ["),
        (lambda: compare([Tricole(), Tricole(passing=False)], games=5), "compiling"),
        (lambda: report(simulate(START, games=9), measures=MEDIAN), "interval:"),
        (lambda: START.play("B@a1").export("game.gif"), "frames"),
    ],
)
def test_a_long_call_shows_its_progress(call, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call()
    assert words in capsys.readouterr().err


def test_a_bots_own_searches_show_none(capsys):
    def perfect(state, rng):
        return solve(state).best_moves[0]

    simulate(START, perfect, games=1, workers=1)
    shown = capsys.readouterr()
    assert "1/1" in shown.err
    assert "solving" not in shown.err + shown.out
