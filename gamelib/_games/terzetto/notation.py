"""Terzetto's moves as numbers and as text.

A placing is `32 * shape + corner`, with the three marbles' colours above it, four bits each.
A shake is `FIRST_SHAKE` plus its place in SHAKES.
"""

from gamelib._core.game import Game
from gamelib._core.moves import PLACE, PLACE_BITS
from gamelib._core.notation import PALETTE
from gamelib._games.terzetto.geometry import (
    CELL_NAMES,
    CELLS,
    SHAKES,
    SHAPES,
    shape_of,
    spell_cells,
)

FIRST_SHAKE = 2048
NOT_THE_PATTERN = "those cells do not make the shaken pattern, however it is turned"


def is_shake(move: int) -> bool:
    return FIRST_SHAKE <= move < FIRST_SHAKE + len(SHAKES)


def shape_in(move: int) -> int:
    return (move & PLACE) >> 5


def cell_in(move: int, marble: int) -> int:
    return (move & 31) + SHAPES[shape_in(move)][marble]


def colour_in(move: int, marble: int) -> int:
    return move >> PLACE_BITS + 4 * marble & 15


def colouring(first: int, second: int, third: int) -> int:
    return (first | second << 4 | third << 8) << PLACE_BITS


def spell(move: int) -> str:
    if is_shake(move):
        return f"shake:{spell_cells(SHAKES[move - FIRST_SHAKE])}"
    cells = tuple(cell_in(move, marble) for marble in range(3))
    letters = [PALETTE[colour_in(move, marble)] for marble in range(3)]
    if len(set(letters)) == 1:
        return f"{letters[0]}@{spell_cells(cells)}"
    return ",".join(f"{c}@{CELL_NAMES[cell]}" for c, cell in zip(letters, cells, strict=True))


def parse(game: Game, text: str) -> int:
    if text.startswith("shake:"):
        balls = tuple(sorted(CELLS.get(name, -1) for name in text[len("shake:") :].split(",")))
        if balls not in SHAKES:
            raise ValueError("a shake is three different cells of the shaker, from a1 to c3")
        return FIRST_SHAKE + SHAKES.index(balls)
    parts = [part.rpartition("@") for part in text.split(",")]
    letters = [letter for letter, at, _ in parts if at]
    if not parts[0][0] or len(letters) not in (1, len(parts)) or not all(p[2] for p in parts):
        raise ValueError(
            "a move is written like R@b2,b3,c2, or R@b2,G@b3,B@c2 in Trio, "
            "or shake:a1,a2,b1, or pass"
        )
    colours = [game.colour(letter or letters[0]) for letter, _, _ in parts]
    marbles = dict(sorted(zip([game.cell(name) for _, _, name in parts], colours, strict=True)))
    if len(parts) != 3 or len(marbles) != 3:
        raise ValueError("a turn places exactly three marbles, on three different cells")
    shape = shape_of(tuple(marbles))
    if shape not in SHAPES:
        raise ValueError(NOT_THE_PATTERN)
    return 32 * SHAPES.index(shape) + min(marbles) - shape[0] + colouring(*marbles.values())
