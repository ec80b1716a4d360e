"""The checker finds each kind of fault, and its moves really do reproduce it."""

import itertools

import pytest
from matplotlib.figure import Figure

from gamelib import Game, Terzetto, Tricole, Triplets, check
from gamelib._analysis import check as check_module


def only_problem(game, games=100):
    found = check(game, games, seed=1)
    assert not found
    assert len(found.problems) == 1
    return found.problems.iloc[0]


@pytest.mark.parametrize("game", [Triplets(), Terzetto(variant="trio"), Tricole()], ids=repr)
def test_sound_rules_pass(game):
    found = check(game, 20, seed=1)
    assert found.ok
    assert (found.games, found.engine) == (2020, "compiled")
    assert "no problem" in found.plot(ax=Figure().subplots()).get_title("left").replace("\n", " ")


class NoLastHex(Tricole):
    def allows(self, position, move):
        return self.cell_of(move) != self.cell("e3")


def test_a_position_with_no_move():
    game = NoLastHex(passing=False)
    problem = only_problem(game)
    state = game.start().play(*problem.moves)
    assert (problem.problem, state.over, state.moves()) == ("no move", False, [])


class Dividing(Tricole):
    def apply(self, position, move):
        super().apply(position, move)
        position.scores[0] += 0 // (3 - position.scores[1])


def test_a_crash_names_the_line():
    problem = only_problem(Dividing())
    assert "ZeroDivisionError" in problem.detail
    assert "0 // (3 - position.scores[1])" in problem.detail
    before = Dividing().start().play(*problem.moves[:-1])
    with pytest.raises(ZeroDivisionError):
        before.play(problem.moves[-1])


def test_a_crash_before_the_first_move():
    class Misplaced(Tricole):
        def set_up(self, position):
            self.block(position, self.cell("z9"))

    problem = only_problem(Misplaced())
    assert (problem.problem, problem.moves) == ("crash", ())


class Waiting(Game):
    named_moves = ("wait", "stop")

    def apply(self, position, move):
        position.over = move == self.move("stop")
        self.give_turn(position, 1 - position.player)


def test_a_loop_that_random_play_would_leave():
    problem = only_problem(Waiting())
    assert (problem.problem, problem.moves) == ("never ends", ("wait", "wait"))


class Counting(Game):
    named_moves = ("count",)

    def apply(self, position, move):
        position.scores[0] += 1


def test_a_game_that_never_repeats_and_never_ends():
    assert "10,000 moves" in only_problem(Counting(), 1).detail
    assert len(repr(check(Counting(), 1))) < 4000


def test_a_hook_that_never_returns(monkeypatch):
    class Spinning(Waiting):
        def apply(self, position, move):
            while True:
                pass

    monkeypatch.setattr(check_module, "PATIENCE", 0.2)
    problem = only_problem(Spinning())
    assert "still running" in problem.detail
    assert len(problem.moves) == 1


def test_a_rule_that_remembers_outside_its_memory():
    counter = itertools.count()

    class Leaky(Tricole):
        def apply(self, position, move):
            position.scores[0] = next(counter)
            super().apply(position, move)

    assert only_problem(Leaky(), 2).problem == "not repeatable"


class Rare(Game):
    """Thirteen heads in a row, which is one game in 8,192, goes wrong."""

    crash: bool = False
    named_moves = ("heads", "tails")
    memory = {"heads": 0}

    def allows(self, position, move):
        if self.crash and position.heads == 13:
            raise ValueError("unlucky")
        return position.heads < 13

    def apply(self, position, move):
        position.heads += 1
        position.over = move == self.move("tails")


@pytest.mark.parametrize(("crash", "problem"), [(False, "no move"), (True, "crash")])
def test_compiled_games_find_what_is_too_rare_for_the_watched_ones(crash, problem):
    found = check(Rare(crash=crash), 300, seed=1)
    assert found.games > 300
    assert found.problems[["problem", "moves"]].values.tolist() == [[problem, ("heads",) * 13]]
