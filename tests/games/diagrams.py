"""Boards drawn as text, so that a test shows the position that it is about."""

from string import ascii_lowercase as LETTERS

import pytest

from gamelib import IllegalMove


def grid(diagram):
    """Cell -> letter for a square board, or its bottom left corner. A dot is an empty cell."""
    rows = [row.split() for row in diagram.strip().splitlines()]
    return {
        f"{column}{number}": letter
        for number, row in enumerate(reversed(rows), 1)
        for column, letter in zip(LETTERS, row, strict=False)
        if letter != "."
    }


def hexes(diagram):
    """Cell -> colour for Tricole's board, drawn in nine rows from c5 down to c1."""
    names = "c5  b4 d4  a3 c4 e3  b3 d3  a2 c3 e2  b2 d2  a1 c2 e1  b1 d1  c1".split()
    return {n: colour for n, colour in zip(names, diagram.split(), strict=True) if colour != "."}


def cells_offered(state):
    return {move.partition("@")[2] for move in state.moves()}


def colours_offered(state):
    return {move.partition("@")[0] for move in state.moves()}


def refusal(state, move):
    """Why a move is illegal, once it is checked that it is not offered and the error quotes it."""
    assert move not in state.moves()
    with pytest.raises(IllegalMove) as caught:
        state.play(move)
    assert move in str(caught.value)
    assert caught.value.reason in str(caught.value)
    return caught.value.reason
