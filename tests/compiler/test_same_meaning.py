"""Compiled, a rule gives Python's answer or Python's error, or else it leaves the job to Python.

`python -m tests.compiler.test_same_meaning 5000` tries more rules than the tests have time for.
"""

import linecache
import sys
import warnings
from collections import Counter

import numpy as np
import pytest

from gamelib._compiler.engine import Demoted, engine_for, expecting, tiered
from gamelib._model import copy_of
from tests.compiler.grammar import random_module

pytest.importorskip("llvmlite")
ARGUMENTS = [(0, 0), (1, 2), (2, 1), (-1, 3), (5, -7), (8, 8), (-9, -2), (70, 1), (2**62, 3)]


def observe(game, position, a, b, wholes, floats):
    """Run the rule, and write down all that it could have changed."""
    floats[0] = game.rule(position, a, b)
    floats[1], floats[2] = position.scores
    wholes[0] = position.n
    wholes[1], wholes[2], wholes[3] = position.row
    wholes[4], wholes[5], wholes[6] = position.small
    (wholes[7], wholes[8]), (wholes[9], wholes[10]) = position.rows
    board = game.board_in(position)
    for cell in range(256):
        wholes[11 + cell] = 4 * board[cell] + 2 * (cell in board.empty) + (cell in position.marks)


def outcome(engine, compiled, a, b):
    wholes, floats = np.zeros(267, np.int64), np.zeros(3)
    position = copy_of(engine.game.start()._position)
    try:
        engine.run_on(compiled, observe, position, a, b, wholes, floats)
    except Demoted:
        return None
    except (
        ArithmeticError,
        AssertionError,
        LookupError,
        NameError,
        TypeError,
        ValueError,
    ) as error:
        if compiled and not hasattr(error, "__notes__"):  # the compiler itself has failed
            raise
        return type(error)
    return wholes.tolist(), floats.tolist()


def compare_paths(seed):
    """How often the rule gave an answer, gave an error, and was left to Python."""
    source, name, module = random_module(seed), f"<rule {seed}>", {"__name__": "made"}
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(compile(source, name, "exec"), module)
    except SyntaxError:  # the grammar can put := where Python refuses it
        return Counter()
    engine, seen = engine_for(module["Made"]()), Counter()
    for a, b in ARGUMENTS:
        with tiered(), expecting([0, 0.1, 1000][seed % 3]):  # each level of optimisation in turn
            compiled = outcome(engine, True, a, b)
        rule = source[source.index("    def rule") :]
        if compiled is not None:
            expected = outcome(engine, False, a, b)
            assert compiled == expected, (seed, a, b, rule, str(compiled)[:70], str(expected)[:70])
        seen[{tuple: "answer", type: "error"}.get(type(compiled), "left to Python")] += 1
    return seen


def test_rules_made_at_random_mean_the_same_on_both_paths():
    seen = sum(map(compare_paths, range(60)), Counter())
    assert seen["answer"] > seen.total() / 4
    assert seen["error"] and seen["left to Python"]


if __name__ == "__main__":
    print(sum(map(compare_paths, range(int(sys.argv[1]))), Counter()))
