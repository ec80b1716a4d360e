"""Tricole's 19 hexes, their 27 lines of three, and the 126 tricoles that a line can spell."""

from itertools import product

from gamelib._core.notation import cell_name

HEIGHTS = (3, 4, 5, 4, 3)
#: Each hex's centre: its column, and its height above the middle in half hexes.
CENTRES = {
    cell_name(column, row): (column, 2 * row - height + 1)
    for column, height in enumerate(HEIGHTS)
    for row in range(height)
}
CELLS = tuple(CENTRES)
_AT = {centre: name for name, centre in CENTRES.items()}
LINES = tuple(
    (_AT[x - dx, y - dy], middle, _AT[x + dx, y + dy])
    for middle, (x, y) in CENTRES.items()
    for dx, dy in ((0, 2), (1, 1), (1, -1))
    if (x - dx, y - dy) in _AT and (x + dx, y + dy) in _AT
)

#: A hex's colour is the sum of its markers: blue is 1, red 2 and yellow 4.
MIXES = ("", "B", "R", "P", "Y", "G", "O", "Br")
MARKERS = "BRY"
_SPELLING_ORDER = "BRYGOP"


def spell(colours: str) -> str:
    """A line reads the same from either end, so one of the two readings stands for both."""
    first, last = _SPELLING_ORDER.index(colours[0]), _SPELLING_ORDER.index(colours[2])
    return colours if first <= last else colours[::-1]


TRICOLES = tuple(sorted({spell("".join(line)) for line in product(_SPELLING_ORDER, repeat=3)}))

# The same facts as tables of numbers, for the rules.

#: What a line spells when it has an empty or a brown hex.
NO_TRICOLE = len(TRICOLES)
_NUMBERS = {tricole: number for number, tricole in enumerate(TRICOLES)}
#: For hexes of colours a, b and c, entry `64a + 8b + c` is the tricole's place in TRICOLES.
SPELT_BY = tuple(
    NO_TRICOLE if {"", "Br"} & set(line) else _NUMBERS[spell("".join(line))]
    for line in product(MIXES, repeat=3)
)
_THROUGH = [[tuple(map(CELLS.index, line)) for line in LINES if cell in line] for cell in CELLS]
#: The lines through hex h are `HEX_LINES[FIRST_LINE[h]:FIRST_LINE[h + 1]]`.
HEX_LINES = tuple(line for lines in _THROUGH for line in lines)
FIRST_LINE = tuple(sum(map(len, _THROUGH[:cell])) for cell in range(len(CELLS) + 1))
