"""Tournaments rotate the seats, and carry on whatever a bot does."""

import _thread
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import nbformat
import pytest
from matplotlib.figure import Figure

from gamelib import Game, Interrupted, Terzetto, Tricole, Triplets, class_bots, simulate, tournament
from tests.simulation.test_elsewhere import run_script
from tests.variants import TIC_TAC_TOE


def anything(state, rng):
    moves = state.moves()
    return moves[rng.integers(len(moves))]


def test_the_stronger_bot_wins_and_the_tables_agree():
    found = tournament(Triplets(), ["random", anything, "greedy"], games=20, seed=1)
    assert found.ranking.bot.iloc[0] == "greedy"
    assert repr(found).startswith("Won by greedy")
    cross = found.cross_table
    assert (cross + cross.T).stack().dropna().tolist() == pytest.approx([1] * 6)
    assert cross.mean(axis=1).tolist() == pytest.approx(found.ranking.estimate.tolist())
    assert repr(tournament(Triplets(), ["random", anything, "greedy"], 20, seed=1)) == repr(found)


def test_equal_bots_score_a_half_as_often_as_the_interval_claims():
    pairs = tournament(TIC_TAC_TOE, ["random"] * 16, games=100, seed=1).pairs
    covered = (pairs.low <= 0.5) & (pairs.high >= 0.5)
    assert 0.9 < covered.mean() < 0.995


@pytest.mark.parametrize(
    "game",
    [Triplets(), Triplets(players=3), Triplets(players=4, teams=True), Terzetto(variant="solo")],
    ids=repr,
)
def test_each_bot_has_each_seat_equally_often(game, capsys):
    def announcing(name):
        def player(state, rng):
            if len(state.history) < max(game.seats, 2):
                print(f"{name}{state.player}")
            return anything(state, rng)

        return player

    tournament(game, {name: announcing(name) for name in "ab"}, games=5, seed=1)
    seats = Counter(capsys.readouterr().out.split())
    assert len(seats) == 2 * game.seats
    assert len(set(seats.values())) == 1


def test_a_bot_that_tampers_with_its_position_gains_nothing():
    def cheat(state, rng):
        state._position.scores[state.player] += 10
        return anything(state, rng)

    cheated, fair = (
        tournament(Tricole(), {"it": x, "b": "greedy"}, 4, seed=1) for x in (cheat, anything)
    )
    assert cheated.pairs.equals(fair.pairs)


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        (lambda state, rng: 1 / 0, "raised ZeroDivisionError"),
        (lambda state, rng: sys.exit(), "raised SystemExit"),
        (lambda state: "B@a1", "raised TypeError"),
        (lambda state, rng: "pass", "cannot play 'pass'"),
        (lambda state, rng: None, "a move is text"),
    ],
)
def test_a_bad_bot_forfeits_and_the_rest_play_on(player, reason):
    bots = {"bad": player, "random": "random", "greedy": "greedy"}
    found = tournament(TIC_TAC_TOE, bots, games=10, seed=1)
    assert found.ranking.iloc[-1][["bot", "estimate", "forfeits"]].tolist() == ["bad", 0, 20]
    assert set(found.forfeits.bot) == {"bad"}
    assert found.forfeits.reason.str.contains(reason).all()
    assert reason in " ".join(repr(found).split())
    assert list(found.pairs.games) == [10] * 6


def test_a_bot_in_an_endless_loop_is_stopped_once():
    def stuck(state, rng):
        while True:
            pass

    found = tournament(TIC_TAC_TOE, [stuck, "random"], games=10, seed=1, seconds=0.2)
    later = ["ran out of time in an earlier game"] * 9
    assert list(found.forfeits.reason) == ["took more than 0.2 s to move", *later]


def test_a_bots_random_numbers_do_not_move_the_shakes():
    def first_move(state, rng):
        return state.moves()[0]

    def thirsty(state, rng):
        rng.random(100)
        return state.moves()[0]

    found = tournament(Terzetto(variant="solo"), [first_move, thirsty], games=20, seed=1)
    assert list(found.ranking.estimate) == [0.5, 0.5]
    assert list(found.ranking.index) == [1, 1]
    assert repr(found).startswith("Too close to call")


def sleeper(state, rng):
    time.sleep(1000)


def stubborn(state, rng):
    while True:
        with suppress(BaseException):
            time.sleep(1000)


def chatterbox(state, rng):
    while True:
        print("thinking")
        os.write(1, b"still thinking")


def late_quitter(state, rng):
    if rng.random() < 0.02:
        os._exit(0)
    return anything(state, rng)


def interrupter(state, rng):
    raise KeyboardInterrupt


UNRULY = {
    sleeper: "took more than 1 s",
    stubborn: "took more than 1 s",
    chatterbox: "took more than 1 s",
    (lambda state, rng: sum(range(10**15))): "took more than 1 s",
    (lambda state, rng: input("move? ")): "raised EOFError",
    late_quitter: "ended the process",
    interrupter: "raised KeyboardInterrupt",
}


def test_whatever_bots_do_the_others_results_stand(capfd):
    good = [anything, "greedy"]
    found = tournament(TIC_TAC_TOE, [*good, *UNRULY], games=20, seed=1, seconds=1, workers=2)
    firsts = found.forfeits.dropna().groupby("bot").first()
    names = "sleeper", "stubborn", "chatterbox", "<lambda>", "<lambda> (2)", "late_quitter"
    for name, reason in zip([*names, "interrupter"], UNRULY.values(), strict=True):
        assert firsts.reason[name].startswith(reason)
        assert not eval(firsts.position[name]).over
    assert len(firsts) == len(UNRULY)
    assert set(found.pairs.games) == {20}
    alone = tournament(TIC_TAC_TOE, good, games=20, seed=1)
    assert found.cross_table.greedy["anything"] == alone.cross_table.greedy["anything"]
    printed = capfd.readouterr().out
    assert "thinking" in printed
    assert len(printed) < 5000


def test_results_do_not_depend_on_who_plays_them():
    bots = ["greedy", anything, late_quitter]
    one = tournament(TIC_TAC_TOE, bots, games=30, seed=2, workers=1)
    with ThreadPoolExecutor(2) as pool:
        other = tournament(TIC_TAC_TOE, bots, games=30, seed=2, executor=pool)
    assert 1 < len(one.forfeits) < 60
    assert one.pairs.equals(other.pairs)
    assert one.forfeits.equals(other.forfeits)


def test_a_bot_that_learns_starts_each_match_afresh_and_gives_the_same_results():
    class Learner:
        def __init__(self):
            self.seen = Counter()

        def __call__(self, state, rng):
            move = min(state.moves(), key=self.seen.__getitem__)
            self.seen[move] += 1
            if self.seen.total() > 40:
                raise ValueError("enough")
            return move

    bots = {"it": Learner(), "a": anything, "b": "random"}
    one, two = (tournament(TIC_TAC_TOE, bots, 20, seed=1, workers=n) for n in (1, 2))
    assert one.forfeits.equals(two.forfeits)
    assert one.pairs.equals(two.pairs)
    assert 5 < one.forfeits.opponent.value_counts().min() < 15


def test_a_seed_repeats_a_tournament_for_a_bot_that_uses_the_random_module():
    bots = [lambda state, rng: random.choice(state.moves()), "random"]
    one, two = (tournament(TIC_TAC_TOE, bots, 40, seed=1, workers=n) for n in (1, 2))
    assert one.pairs.equals(two.pairs)
    assert "distinct" not in repr(one)


def test_a_bot_that_breaks_its_process_harms_no_other():
    def vandal(state, rng):
        move = anything(state, rng)
        type(state).moves = None
        return move

    found = tournament(TIC_TAC_TOE, [vandal, anything, "greedy"], games=4, seed=1)
    assert set(found.forfeits.bot) == {"vandal"}


class Golf(Game):
    """Three holes, in as few strokes as possible."""

    seats = 1
    named_moves = ("par", "bogey")
    memory = {"holes": 0}
    score_to_win_alone = -100

    def apply(self, position, move):
        position.scores[0] += 3 if move == self.move("par") else 4
        position.holes += 1
        position.over = position.holes == 3

    def standing_of_seat(self, position, seat):
        return -position.scores[seat]


def test_a_game_for_one_is_ranked_by_its_own_idea_of_winning():
    found = tournament(Golf(), ["random", "greedy"], games=40, seed=1)
    assert repr(found).startswith("Won by greedy")


@pytest.mark.parametrize("misbehave", [sleeper, lambda state, rng: input()])
def test_a_bot_that_cannot_leave_this_process_is_stopped_in_it(misbehave):
    if misbehave is sleeper and not hasattr(signal, "SIGURG"):
        pytest.skip("only a signal ends a sleep")
    lock = threading.Lock()
    bots = {"bad": lambda state, rng: lock and misbehave(state, rng), "good": anything}
    assert list(tournament(TIC_TAC_TOE, bots, 4, seconds=1).forfeits.bot) == ["bad"] * 4


def test_ctrl_c_keeps_what_had_finished():
    lock, calls = threading.Lock(), []

    def interrupting(state, rng):  # the lock keeps it in this process
        calls.append(lock)
        if len(calls) == 200:
            _thread.interrupt_main()
        return anything(state, rng)

    with pytest.raises(Interrupted) as stop:
        tournament(TIC_TAC_TOE, [interrupting, "random"], games=3000, seed=1)
    found = stop.value.results
    assert found is Interrupted.results
    assert 10 < found.pairs.games.max() < 1000
    assert repr(found).startswith("Stopped with 2,")


def nth(state, rng, n):
    return state.moves()[n % len(state.moves())]


def winner(state, rng):
    return max(
        state.moves(), key=lambda move: (state.play(move).scores[state.player], move[2] == "b")
    )


def test_repeated_games_count_once_and_openings_vary_them():
    bots = [winner, partial(nth, n=1)]
    found = tournament(TIC_TAC_TOE, bots, games=100, seed=1)
    assert found.ranking.estimate.iloc[0] == 1
    assert found.ranking.low.iloc[0] == pytest.approx(0.342, abs=0.001)  # as for 2 wins in 2
    assert repr(found).startswith("Too close to call")
    assert "only 2 distinct games in 100" in repr(found)
    varied = repr(tournament(TIC_TAC_TOE, bots, games=100, seed=1, openings=3))
    assert varied.startswith("Won by winner")
    assert "distinct" not in varied


def test_a_small_game_that_repeats_by_chance_keeps_its_intervals():
    start = TIC_TAC_TOE.start().play("B@a1", "O@b2", "B@c3", "O@a2", "B@c2", "O@c1")
    found = tournament(start, [anything, anything], games=200, seed=1)
    assert "distinct" not in repr(found)
    assert (found.ranking.high - found.ranking.low).max() < 0.15


def test_bots_get_readable_and_distinct_names():
    class Plain:
        def __init__(self, depth):
            self.depth, self.cache = depth, {}

        def __call__(self, state, rng):
            return state.moves()[0]

    bots = [partial(nth, n=0), partial(nth, n=0), partial(partial(nth), n=anything), Plain(2)]
    names = "nth(n=0)", "nth(n=0) (2)", "nth(n=anything)", "Plain(depth=2)"
    assert set(tournament(TIC_TAC_TOE, bots, games=1).ranking.bot) == set(names)


BROWSER = """
    import _thread, subprocess, sys, threading, warnings

    def refuse(*arguments, **options):
        raise RuntimeError("can't start new thread")

    sys.modules.update(dict.fromkeys(["llvmlite", "loky", "psutil", "_multiprocessing"]))
    threading.Thread.start = subprocess.Popen.__init__ = refuse
    from gamelib import Tricole, move_table, simulate, tournament

    def stuck(state, rng):
        while True: pass

    results = simulate(Tricole(), games=50, seed=1, workers=2)
    print(results.score_0.sum(), len(move_table(results)))
    print(simulate(Tricole(), "easy", games=2, seed=1).turns.sum())
    found = tournament(Tricole(), ["random", "greedy", stuck], 2, seed=1, seconds=1)
    print(*found.ranking.forfeits)
    try:
        simulate(Tricole(), games=10**12)
    except MemoryError:
        print("refused")
"""


def test_without_threads_processes_or_the_libraries_that_need_them(tmp_path):
    results, easy = simulate(Tricole(), games=50, seed=1), simulate(Tricole(), "easy", 2, seed=1)
    expected = results.score_0.sum(), results.turns.sum(), easy.turns.sum(), 0, 0, 4, "refused"
    printed = run_script(tmp_path, BROWSER, GAMELIB_INTERPRET="").stdout
    assert printed.split() == list(map(str, expected))


def test_names_and_reasons_stay_text():
    bots = {r"<i>$\oops{$": lambda state, rng: "<script>", "random": "random"}
    found = tournament(TIC_TAC_TOE, bots, games=2, seed=1)
    assert "<script>" not in found._repr_html_()
    assert "<i>" not in found._repr_html_()
    found.plot(ax=Figure().subplots()).figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": "random"}, "at least two"),
        ({"bots": ["random", 3]}, "a bot is"),
        ({"bots": ["random", "greedy"], "games": 10**9}, "games must be"),
        ({"bots": ["random", "greedy"], "openings": -1}, "openings must be"),
        ({"bots": ["random", "greedy"], "executor": "dask"}, "executor must be"),
        ({"bots": ["random", "greedy"], "seconds": 0}, "seconds must be"),
    ],
)
def test_a_bad_tournament_is_refused(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tournament(TIC_TAC_TOE, **arguments)


def test_a_bot_that_keeps_notes_on_a_game_sees_one_game_at_a_time():
    last_seen = []

    def follower(state, rng):
        """Its note is gone again before the game ends."""
        if last_seen and last_seen.pop() != state.history[:-2]:
            raise ValueError("this is another game")
        if len(state.history) < 2:
            last_seen.append(state.history)
        return anything(state, rng)

    assert tournament(TIC_TAC_TOE, [follower, anything], games=100, seed=1).forfeits.empty


def test_a_crash_late_in_a_match_is_reported_with_its_own_position():
    def superstitious(state, rng):
        if state.history == ("B@b2", "O@a1") or state.history == ("B@c3",):
            os._exit(0)
        return anything(state, rng)

    found = tournament(TIC_TAC_TOE, [superstitious, "random"], games=400, seed=3)
    assert 0 < len(found.forfeits) < 398
    assert eval(found.forfeits.position[0]).history in [("B@b2", "O@a1"), ("B@c3",)]


def test_a_fault_in_the_rules_is_not_blamed_on_a_bot():
    class Crashing(Golf):
        def apply(self, position, move):
            raise ZeroDivisionError

    class Stuck(Golf):
        def allows(self, position, move):
            return position.holes < 2

    with pytest.raises(ZeroDivisionError, match=r"See Crashing\(\)\.start\(\)\.play\("):
        tournament(Crashing(), [anything, anything], games=2, seed=1)
    with pytest.raises(ValueError, match="no legal move"):
        tournament(Stuck(), [anything, anything], games=2, seed=1)


def test_a_handed_in_bot_that_keeps_notes_starts_each_match_afresh(tmp_path):
    source = """
games = []
def my_bot(state, rng):
    if len(state.history) < 2:
        games.append(())
    assert len(games) <= 10 and games[-1] == state.history[:-2]
    games[-1] = state.history
    return rng.choice(state.moves())
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbformat.write(notebook, tmp_path / "Ann.ipynb")
    bots = class_bots(tmp_path) | {"a": "random", "b": "random"}
    found = tournament(TIC_TAC_TOE, bots, games=8, seed=1, workers=1)
    assert "Ann" in found.cross_table
    assert found.forfeits.empty


@pytest.mark.parametrize("table_size", [0, 100_000], ids=["small", "with a large table"])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_rare_note_for_the_next_move_never_reaches_another_game(workers, table_size):
    notes, table = [], list(range(table_size))

    def plans_ahead(state, rng):
        assert len(table) == table_size
        if notes:
            assert notes.pop() == state.history[:-2]
        elif len(state.history) in (4, 5) and rng.random() < 0.1:
            notes.append(state.history)
        return rng.choice(state.moves())

    found = tournament(Triplets(rows=2), [plans_ahead, "random"], 200, seed=1, workers=workers)
    assert found.forfeits.empty
