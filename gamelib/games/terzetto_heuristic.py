"""How good a board of Terzetto is: keep the free cells together, and in Trio keep lines open.

It was fitted to the 5×5 board, and ranks moves but forbids none. All the functions compile.
"""

from collections.abc import Sequence

from gamelib._model import Board, SmallSet
from gamelib._model.moves import COLOUR_AT
from gamelib._model.sets import bit_length, bits_of, count_bits, low_word, lowest_bit

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: Here a cell is `6 * column + row`: a spare row keeps a line from running into the next column.
STEP = 6

# A board's worth is a sum of features, each times its weight. A table of weights has a row for each
# number of turns that the board has room for, from 0 to 8, and a column for each feature.
# The first four features count pairs of free cells, by how the two cells lie:
SIDE_BY_SIDE, CORNER_TO_CORNER, TWO_APART, KNIGHTS_MOVE = range(4)
# The others are for Trio. All but the last count colours:
#
#   SPENT            colours whose marbles have all been played
#   UNPLAYED         colours with no marble on the board
#   ONE_MARBLE + n   colours with one marble, which lies on n open lines (5 stands for 5 or more)
#   TWO_MARBLES + n  colours with two marbles, which any of n free cells would make into a line
#   WANTED           free cells that would complete a line
SPENT, UNPLAYED, ONE_MARBLE, TWO_MARBLES, WANTED, COLUMNS = 4, 5, 6, 12, 15, 16

# Hundredths of a point yet to come, from one run of benchmarks/fit_terzetto.py. Another run gives
# nearly the same numbers. The studies' stored games were played with these.
# fmt: off
STANDARD = (
       0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
      27,  22,  17,  17,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
      23,  21,  22,  22,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
      13,  13,  17,  16,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
       9,   8,  12,  11,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
       7,   6,   9,   8,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
       6,   5,   6,   5,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
       4,   5,   5,   5,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
       0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
)
TRIO = (
       0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
       5,   4,   3,   3,   0,   3,   0,  -3,  -3,   0,   0,   0,   1,   3,  -1,   4,
       9,   6,   6,   7,   5,  -2,   0,   1,   0,   3,   7,   0,   2,   3, -18,  27,
       8,   5,   6,   8,   7, -12,  -9,  -1,   3,   8,  11,  17,  -1,   5, -29,  44,
       6,   5,   5,   6,   9, -17, -12,  -2,   7,  13,  17,  20,  -1,   4, -37,  53,
       5,   5,   4,   4,  -1, -20, -12,  -4,   7,  13,  17,  19,  -7,  10, -21,  43,
       5,   4,   2,   5,   0,  -6, -16,  -5,   0,   8,  12,  14, -40,  16,  17,   9,
       2,   4,   5,   3,   0,   0,   0, -10,  -3,   1,   3,   8,   0,   0,   0,   0,
       0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
)
# fmt: on

POINT = 100
_DIRECTIONS = (1, STEP - 1, STEP, STEP + 1)
_MARGIN = STEP + 1
#: For two cells that are `gap` apart, the cells that would make a line with them. The lower of the
#: two is taken to be cell `_MARGIN`, so that there is room for a cell below it.
_COMPLETING = tuple(
    sum(1 << (_MARGIN - d) | 1 << (_MARGIN + 2 * d) for d in _DIRECTIONS if gap == d)
    + sum(1 << (_MARGIN + d) for d in _DIRECTIONS if gap == 2 * d)
    for gap in range(5 * STEP)
)
_SPACED = tuple(1 << (STEP * column + row) for column in range(5) for row in range(5))
_LOWER_ROWS = sum(1 << (STEP * column + row) for column in range(5) for row in range(3))
#: `best_colours` keeps a worth above the 31 bits of a move, so that one `max` compares both.
_MOVE_BITS = 31
_IMPOSSIBLE = -(1 << 56)


def spaced(cells: SmallSet) -> int:
    """Cells of the usual board, with the spare row put in."""
    bits = low_word(bits_of(cells))
    columns = bits << 1 & 0x7C0 | bits << 2 & 0x1_F000 | bits << 3 & 0x7C_0000
    return bits & 0x1F | columns | bits << 4 & 0x1F00_0000


def points_to_come(weights: Sequence[int], board: Board, trio: bool) -> float:
    """The points that a board has yet to yield, give or take a constant for each row."""
    free = spaced(board.empty)
    # One spare row is not enough for a step of two rows, so such steps start from three rows only.
    row, low, high = _row(free), free & _LOWER_ROWS, free & (_LOWER_ROWS << 2)
    sides = count_bits(free & free >> 1) + count_bits(free & free >> STEP)
    corners = count_bits(free & free >> (STEP - 1)) + count_bits(free & free >> (STEP + 1))
    apart = count_bits(low & free >> 2) + count_bits(free & free >> (2 * STEP))
    knights = count_bits(low & free >> (STEP + 2)) + count_bits(high & free >> (STEP - 2))
    knights += count_bits(free & free >> (2 * STEP - 1)) + count_bits(free & free >> (2 * STEP + 1))
    worth = sides * weights[row + SIDE_BY_SIDE] + corners * weights[row + CORNER_TO_CORNER]
    worth += apart * weights[row + TWO_APART] + knights * weights[row + KNIGHTS_MOVE]
    if trio:
        wanted = 0
        for colour in range(1, 9):
            cells = spaced(board.cells_of(colour))
            worth += weights[row + _prospects(cells, free)]
            wanted |= _completing(cells) if count_bits(cells) == 2 else 0
        worth += count_bits(wanted & free) * weights[row + WANTED]
    return worth / POINT


def best_colours(weights: Sequence[int], board: Board, holes: Sequence[int], palette: int) -> int:
    """In Trio, the way to fill three holes with the colours that gain most from them."""
    a, b, c = _SPACED[holes[0]], _SPACED[holes[1]], _SPACED[holes[2]]
    free = spaced(board.empty) & ~(a | b | c)
    # Dynamic programming: `for_ab` is the best way so far to colour holes a and b, and so on. Each
    # new colour may be added to one of those ways.
    for_a = for_b = for_c = for_ab = for_ac = for_bc = for_all = _IMPOSSIBLE
    while palette:
        colour, palette = lowest_bit(palette), palette & (palette - 1)
        cells, way = spaced(board.cells_of(colour)), colour << COLOUR_AT
        unused = _worth(weights, cells, free)
        on_a = ((_worth(weights, cells | a, free) - unused) << _MOVE_BITS) + way
        on_b = ((_worth(weights, cells | b, free) - unused) << _MOVE_BITS) + (way << 4)
        on_c = ((_worth(weights, cells | c, free) - unused) << _MOVE_BITS) + (way << 8)
        for_all = max(for_all, for_bc + on_a, for_ac + on_b, for_ab + on_c)
        for_ab = max(for_ab, for_a + on_b, for_b + on_a)
        for_ac = max(for_ac, for_a + on_c, for_c + on_a)
        for_bc = max(for_bc, for_b + on_c, for_c + on_b)
        for_a, for_b, for_c = max(for_a, on_a), max(for_b, on_b), max(for_c, on_c)
    return for_all & ((1 << _MOVE_BITS) - 1)


def _row(free: int) -> int:
    """Where a board's row starts in a table of weights."""
    return count_bits(free) // 3 * COLUMNS


def _worth(weights: Sequence[int], cells: int, free: int) -> int:
    """One colour's points, scored and to come, as if no other colour wanted its cells."""
    row, column = _row(free), _prospects(cells, free)
    if column == SPENT:
        pair = cells & (cells - 1)
        return weights[row + SPENT] + (POINT if _completing(pair) & cells else 0)
    return weights[row + column] + max(column - TWO_MARBLES, 0) * weights[row + WANTED]


def _prospects(cells: int, free: int) -> int:
    """The column for a colour whose marbles are on these cells."""
    marbles = count_bits(cells)
    if marbles == 1:
        return ONE_MARBLE + min(_lines_through(cells, free), TWO_MARBLES - ONE_MARBLE - 1)
    if marbles == 2:
        return TWO_MARBLES + count_bits(_completing(cells) & free)
    return SPENT if marbles else UNPLAYED


def _completing(pair: int) -> int:
    """The cells that would make a line of three with these two."""
    low = lowest_bit(pair)
    return _COMPLETING[bit_length(pair) - 1 - low] << low >> _MARGIN


def _lines_through(cell: int, free: int) -> int:
    """How many lines of three pass through a cell, with their other two cells free."""
    lines, room = 0, free | cell
    for step in _DIRECTIONS:
        starts = room & room >> step & room >> (2 * step)
        lines += count_bits(starts & (cell | cell >> step | cell >> (2 * step)))
    return lines
