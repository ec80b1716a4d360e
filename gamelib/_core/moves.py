"""The legal moves of one position, as numbers.

A move is a *place* (its low 12 bits) plus a *way* to fill it, such as a colour. Games list their
places as sets of bits and say how many ways there are. So Terzetto Trio's 21,504 moves take a
few words, and one is drawn at random without writing them all out.
"""

from gamelib._core.bits import count_bits, nth_bit

PLACE_BITS = 12
PLACE = (1 << PLACE_BITS) - 1
#: Moves that name no cell count down from here, in the order of `Game._move_names`.
PASS = -1
NO_MOVE = -(1 << 30)

MOST_SINGLES = 1024
MOST_GROUPS = 8
_TOO_MANY = f"list_moves may add at most {MOST_SINGLES} moves"


class MoveList:
    """What `Game.list_moves` fills in."""

    __slots__ = (
        "_before",
        "_bits",
        "_firsts",
        "_groups",
        "_palette",
        "_places",
        "_single",
        "_singles",
        "_ways",
    )

    def __init__(self) -> None:
        # Arrays when compiled. Here dictionaries, which cost nothing until they are filled.
        self._single: dict[int, int] = {}
        self._firsts: dict[int, int] = {}
        self._bits: dict[int, int] = {}
        self._before: dict[int, int] = {}

    def add(self, move: int) -> None:
        """Offer one move."""
        if self._singles == MOST_SINGLES:
            raise ValueError(_TOO_MANY)
        self._single[self._singles] = move
        self._singles += 1

    def _clear(self) -> None:
        self._singles: int = 0
        self._groups: int = 0
        self._places: int = 0
        self._palette: int = 0
        self._ways: int = 1

    def _add_places(self, first: int, bits: int) -> None:
        """Offer the place `first + n` for each n in `bits`."""
        group = self._groups
        self._firsts[group] = first
        self._bits[group] = bits
        self._before[group] = self._places
        self._groups = group + 1
        self._places += count_bits(bits)

    def _fill_with(self, palette: int, ways: int) -> None:
        """Each place can be filled in `ways` ways, which `Game._way` works out from `palette`."""
        self._palette = palette
        self._ways = ways

    def _size(self) -> int:
        return self._places * self._ways + self._singles

    def _nth_place(self, n: int) -> int:
        group = 0
        for later in range(1, self._groups):
            group += n >= self._before[later]
        return self._firsts[group] + nth_bit(self._bits[group], n - self._before[group])
