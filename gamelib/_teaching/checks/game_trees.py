"""Lesson 4's checks."""

from functools import cache
from types import SimpleNamespace

from numpy.random import default_rng

from gamelib import Triplets

from .trying import Hint, as_list, expect, legal_move, shown

TIC_TAC_TOE = Triplets(
    columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False
)

_OPENINGS = (
    "B@a1 O@a2 B@c2 O@b1 B@a3 O@c1",
    "B@a1 O@a3 B@c1 O@b1 B@c3",
    "B@a1 O@b2 B@c3",
    "B@a1 O@c3 B@b3 O@a2",
)


def _positions():
    for moves in _OPENINGS:
        yield f"the position after {moves}", TIC_TAC_TOE.start().play(*moves.split())


def _children(state):
    return [state.play(move) for move in state.moves()]


@cache
def _nodes(state):
    return 1 + sum(map(_nodes, _children(state)))


@cache
def _leaves(state):
    return 1 if state.over else sum(map(_leaves, _children(state)))


@cache
def _value(state):
    if state.over:
        return state.scores[0] > 0 or -(state.scores[1] > 0)
    return (max, min)[state.player](map(_value, _children(state)))


def count_games(answer):
    over = TIC_TAC_TOE.start().play("B@a1", "O@b1", "B@a2", "O@b2", "B@a3")
    expect("a game that is over", answer(over), 1, "It has gone exactly one way.")
    for case, state in _positions():
        expect(
            case,
            answer(state),
            _leaves(state),
            "Add up count_games(child) for each of children(state).",
            (_nodes(state), "That counts every node. Only the leaves are finished games."),
            (len(state.moves()), "That counts the next moves only. Each may lead to many games."),
        )
    total = _leaves(TIC_TAC_TOE.start())
    return f"From the empty board, it would count {total:,} games of tic-tac-toe."


def best_moves(answer):
    for case, state in _positions():
        got = as_list(answer(state), "a list of moves")
        if not all(isinstance(move, str) for move in got):
            raise Hint(f"Return moves, such as 'B@a1', and not values or states: {shown(got)}.")
        values = {move: _value(state.play(move)) for move in state.moves()}
        wanted = sorted(move for move in values if values[move] == _value(state))
        blues = sorted(move for move in values if values[move] == max(values.values()))
        expect(
            case,
            sorted(got),
            wanted,
            "A move is best if the position after it has the same value as the position before.",
            (blues, "It is Orange's turn, and Orange wants the lowest value."),
            *(([move], "Several moves are equally good here. List them all.") for move in wanted),
        )
    return "Play any move from your list, every turn, and you will never lose at tic-tac-toe."


def final_choice(answer):
    state = TIC_TAC_TOE.start()
    for visits, totals in ((2, 90, 8), (2, 45, 0)), ((9, 11, 80), (-5, -6, -20)):
        children = [
            SimpleNamespace(state=child, visits=count, total=total, children=[], untried=[])
            for child, count, total in zip(_children(state), visits, totals, strict=False)
        ]
        root = SimpleNamespace(state=state, visits=100, total=sum(totals), children=children)
        moves, got = state.moves(), answer(root)
        if not isinstance(got, str):
            raise Hint("Return the move itself. A child's move is child.state.history[-1].")
        expect(
            f"children with visits {visits} and totals {totals}",
            got,
            moves[visits.index(max(visits))],
            "Find the child with the most visits.",
            (moves[0], "A fine average or total from a few visits may be luck. Go by the visits."),
        )
    return "A move collects visits only by looking good again and again, so visits can be trusted."


def sure_win(answer):
    rng, games = default_rng(1), 100
    for _ in range(games):
        state = Triplets(quick=True).start()
        state = state.play(rng.choice(state.moves()))  # or state.moves()[0] would win by accident
        while not state.over and len(state.history) < 17:
            mine = state.player == 0
            state = state.play(legal_move(answer, state) if mine else _spoiler(state, rng))
        if state.winners != (0,):
            raise Hint(_why_not(state.history))
    return f"It won all {games} games on move 17. Can you say why nobody could ever stop it?"


def _spoiler(state, rng):
    """Player 2 takes a cell next to the first piece if there is one, and otherwise any."""
    column = ord(state.history[0][2])
    near = [move for move in state.moves() if abs(ord(move[2]) - column) <= 1]
    return rng.choice(near if near and rng.random() < 0.7 else state.moves())


def _why_not(history):
    first, ninth, last = history[0], history[8], history[16]
    played = f"In one game you had not won by move 17. Moves 1, 9 and 17 were {first}, {ninth}"
    if first[0] != last[0]:
        return f"{played} and {last}. A triplet needs three pieces of one colour."
    return f"{played} and {last}. On those moves a whole row is empty: which cells make a line?"
