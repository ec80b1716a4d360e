"""What a house rule can ask of, and do to, the board of any of the three games."""

from collections.abc import MutableSequence

from gamelib._core.game import Game
from gamelib._core.position import Position

NO_CELL = -1


class BoardGame(Game):
    """A game in which coloured pieces go on cells."""

    def cell_of(self, move: int, piece: int = 0) -> int:
        """The cell that a move fills, or -1. Terzetto's moves and shakes have pieces 0, 1 and 2."""
        raise NotImplementedError

    def colour_of(self, move: int, piece: int = 0) -> int:
        """The colour that a move plays, or 0."""
        raise NotImplementedError

    def colour_at(self, position: Position, cell: int, seat: int = 0) -> int:
        """The colour on a cell, or 0. In Terzetto, `seat` says whose board."""
        raise NotImplementedError

    def block(self, position: Position, cell: int) -> None:
        """Put an empty cell out of play, on every board."""
        raise NotImplementedError

    def swap_sides(self, position: Position) -> None:
        """Seats 0 and 1 exchange all that they own: points, pieces, boards and sheets."""
        raise NotImplementedError

    def covers(self, move: int, cell: int) -> bool:
        """Whether a move, or a shake, uses a cell."""
        return move >= 0 and self.cell_of(move, 0) == cell

    def column_of(self, cell: int) -> int:
        """A cell's column, from 0 at the left."""
        return self._column_numbers[cell] if self._is_cell(cell) else NO_CELL

    def row_of(self, cell: int) -> int:
        """A cell's place in its column, from 0 at the bottom."""
        return self._row_numbers[cell] if self._is_cell(cell) else NO_CELL

    def _is_cell(self, cell: int) -> bool:
        """Compiled library code checks no index, so a number from a house rule is checked here."""
        return 0 <= cell < len(self._row_numbers) and self._row_numbers[cell] >= 0

    def _columns(self, move: int, note: int) -> dict[str, object]:
        colour = self._palette[self.colour_of(move)] or None
        return {"colour": colour, "cell": self._cell_names.get(self.cell_of(move))}

    def _name_cells(self, cells: dict[str, int], capacity: int) -> None:
        """Tables have a fixed `capacity`, so that boards of many sizes share compiled code."""
        self._cells = cells
        self._cell_names = {cell: name for name, cell in cells.items()}
        names = [self._cell_names.get(cell, "a0") for cell in range(capacity)]
        self._column_numbers = tuple(ord(name[0]) - ord("a") for name in names)
        self._row_numbers = tuple(int(name[1:]) - 1 for name in names)


def swap_halves(field: MutableSequence[int], width: int) -> None:
    """Exchange the entries of seats 0 and 1, in a field with `width` entries a seat."""
    for n in range(width):
        field[n], field[width + n] = field[width + n], field[n]
