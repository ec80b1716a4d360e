"""What search is told about Terzetto: keep the free cells together, and in Trio keep lines open.

It is advice, not rules: it ranks moves and forbids none. All of it compiles.
"""

from gamelib._core.bits import bit_length, count_bits, lowest_bit
from gamelib._core.position import Position
from gamelib._games.terzetto.geometry import CELL_NAMES, PATTERN_OF, STEP
from gamelib._games.terzetto.notation import cell_in, colouring
from gamelib._games.terzetto.state import SLOTS

#: For each shake, the first one with the same pattern.
FIRST_ALIKE = tuple(PATTERN_OF.index(pattern) for pattern in PATTERN_OF)

#: A colour's prospects in Trio: none, unplayed, one marble on 1 to 4 or more open lines, or two
#: marbles with 1 or 2 cells that would complete them.
NOTHING, UNPLAYED, ONE_MARBLE, TWO_MARBLES = 0, 1, 1, 5
#: In hundredths of a point, by turns left (the rows) and prospects (the columns).
PROSPECTS = tuple((0, 3 * n, 3 * n, 4 * n, 5 * n, 6 * n, 9 * n, 10 * n) for n in range(9))
#: The same for each pair of free cells that are side by side, corner to corner, or two apart.
PAIRS = tuple((5, 3, 2) for n in range(9))
STANDARD_PAIRS = tuple((20, 12, 8) for n in range(9))

_DIRECTIONS = (1, STEP - 1, STEP, STEP + 1)
_MARGIN = STEP + 1
#: By the gap between two cells, those that would make a line, counted from `_MARGIN` below them.
_COMPLETING = tuple(
    sum(1 << _MARGIN - d | 1 << _MARGIN + 2 * d for d in _DIRECTIONS if gap == d)
    + sum(1 << _MARGIN + d for d in _DIRECTIONS if gap == 2 * d)
    for gap in range(5 * STEP)
)
_LOWER_ROWS = sum(1 << cell for cell in CELL_NAMES if cell % STEP < 3)
_POINT = 100
#: `best_colours` keeps a worth above the 24 bits of a move, so that one `max` compares both.
_MOVE_BITS = 24
_IMPOSSIBLE = -(1 << 50)


def promise(position: Position, seat: int, trio: bool) -> float:
    """Roughly, the points that a seat's board has yet to yield."""
    free = position._free[seat]
    turns = count_bits(free) // 3
    sides, corners, apart = free_pairs(free)
    if not trio:
        weights = STANDARD_PAIRS[turns]
        return (sides * weights[0] + corners * weights[1] + apart * weights[2]) / _POINT
    worth = sides * PAIRS[turns][0] + corners * PAIRS[turns][1] + apart * PAIRS[turns][2]
    for colour in range(1, SLOTS):
        worth += PROSPECTS[turns][prospects(position._marbles[SLOTS * seat + colour], free)]
    return worth / _POINT


def best_colours(position: Position, place: int, palette: int) -> int:
    """The Trio move that gives a place's three marbles the colours that gain most from them."""
    seat = position.player
    a, b, c = 1 << cell_in(place, 0), 1 << cell_in(place, 1), 1 << cell_in(place, 2)
    free = position._free[seat] & ~(a | b | c)
    # The best so far for each set of the marbles. A colour joins a set that is without it.
    for_a = for_b = for_c = for_ab = for_ac = for_bc = for_all = _IMPOSSIBLE
    while palette:
        colour, palette = lowest_bit(palette), palette & palette - 1
        cells = position._marbles[SLOTS * seat + colour]
        before = PROSPECTS[count_bits(free) // 3][prospects(cells, free)]
        on_a = (_worth_with(cells, a, free) - before << _MOVE_BITS) + colouring(colour, 0, 0)
        on_b = (_worth_with(cells, b, free) - before << _MOVE_BITS) + colouring(0, colour, 0)
        on_c = (_worth_with(cells, c, free) - before << _MOVE_BITS) + colouring(0, 0, colour)
        for_all = max(for_all, for_bc + on_a, for_ac + on_b, for_ab + on_c)
        for_ab = max(for_ab, for_a + on_b, for_b + on_a)
        for_ac = max(for_ac, for_a + on_c, for_c + on_a)
        for_bc = max(for_bc, for_b + on_c, for_c + on_b)
        for_a, for_b, for_c = max(for_a, on_a), max(for_b, on_b), max(for_c, on_c)
    return place + (for_all & (1 << _MOVE_BITS) - 1)


def prospects(cells: int, free: int) -> int:
    """The column of PROSPECTS for a colour on these cells."""
    marbles = count_bits(cells)
    if marbles == 1:
        lines = _lines_through(cells, free)
        return ONE_MARBLE + min(lines, 4) if lines else NOTHING
    if marbles == 2:
        ends = count_bits(_completing(cells) & free)
        return TWO_MARBLES + ends if ends else NOTHING
    return NOTHING if marbles else UNPLAYED


def free_pairs(free: int) -> tuple[int, int, int]:
    sides = count_bits(free & free >> 1) + count_bits(free & free >> STEP)
    corners = count_bits(free & free >> STEP - 1) + count_bits(free & free >> STEP + 1)
    apart = count_bits(free & free >> 2 & _LOWER_ROWS) + count_bits(free & free >> 2 * STEP)
    return sides, corners, apart


def _worth_with(cells: int, cell: int, free: int) -> int:
    if count_bits(cells) == 2:
        return _POINT if _completing(cells) & cell else 0
    return PROSPECTS[count_bits(free) // 3][prospects(cells | cell, free)]


def _completing(pair: int) -> int:
    low = lowest_bit(pair)
    return _COMPLETING[bit_length(pair) - 1 - low] << low >> _MARGIN


def _lines_through(cell: int, free: int) -> int:
    lines, room = 0, free | cell
    for step in (1, STEP - 1, STEP, STEP + 1):
        starts = room & room >> step & room >> 2 * step
        lines += count_bits(starts & (cell | cell >> step | cell >> 2 * step))
    return lines
