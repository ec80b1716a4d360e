"""`Position` and `Board`: what hooks read and change. Users hold a `State`, which wraps them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache
from hashlib import blake2b
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gamelib._model import sets
from gamelib._model.grid import NO_CELL, Grid, Shapes
from gamelib._model.sets import EMPTY, SmallSet, T, bit, new_object, off_board, set_of

#: `position.player` when luck decides the next move: a shake, or the roll of a die.
CHANCE = -1


class Award(NamedTuple):
    """Points that a move scored, and the cells that earned them."""

    seat: int
    points: float
    cells: tuple[int, ...]


class Position:
    """What hooks read and change: `player`, `scores`, `over`, and each name in `memory`.

    >>> from gamelib import Game
    >>> class Snap(Game):
    ...     named_moves = ("snap",)
    ...     def apply(self, position, move):
    ...         position.award_to(position.player, 2)
    ...         position.end_because("Somebody said snap.")
    >>> Snap().start().play("snap").scores
    (2, 0)
    """

    #: The awards and the ending that the last move reported, for pictures. Equality ignores them.
    __slots__ = ("_notes",)
    # Each game has a subclass, which `new_position` makes.
    _names: ClassVar[tuple[str, ...]]
    _score_dtype: ClassVar[str]
    _copy: Callable[[], Position]

    if TYPE_CHECKING:
        player: int
        over: bool

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def award_to(self, seat: int, points: float, cells: Iterable[int] = ()) -> None:
        """Add to a seat's score, and tell the pictures which cells earned it. Chance gets none."""
        if seat != CHANCE:
            self.scores[seat] += points
            note_award(self, seat, points, cells)

    def end_because(self, reason: str) -> None:
        """End the game, with a sentence for the players."""
        self.over = True
        note_ending(self, reason)


# In compiled code, the next three functions do nothing. It draws no pictures, and the compiler
# checks the type of each score itself.


def note_award(position: Position, seat: int, points: float, cells: Iterable[int]) -> None:
    position._notes += (Award(seat, points, tuple(cells)),)


def note_ending(position: Position, reason: str) -> None:
    position._notes += (str(reason),)


def check_scores(position: Position) -> None:
    """Refuse a fraction of a point, if the table of results has room only for whole numbers."""
    if position._score_dtype == "int64" and not hasattr(sum(position.scores), "__index__"):
        raise TypeError("scores are whole numbers, unless `set_up` puts a float in them")


def as_field(name: str, value: Any) -> Any:
    """A position's own copy of a value that was declared in `memory`."""
    if isinstance(value, int | SmallSet):
        return value
    if isinstance(value, Board):
        return value.copy()
    if isinstance(value, bytes | bytearray):
        return bytearray(value)
    if isinstance(value, list | tuple):
        return [as_field(name, item) for item in value]
    raise ValueError(f"memory[{name!r}] must be a whole number, a SmallSet, or a list of those")


def new_position(fields: Mapping[str, Any], ours: Collection[str]) -> Position:
    """A position with these fields. The lists that `ours` names never change their length."""
    slots = {}  # for each slot, the source of an expression that copies it
    for name, value in fields.items():
        if type(value) is list and name not in ours:
            slots[f"_list_{name}"] = f"deep_copy(old._list_{name})"
        else:
            slots[name] = _source_to_copy(f"old.{name}", value)
    fractions = any(isinstance(score, float) for score in fields["scores"])
    position = _position_class(tuple(slots.items()), "float64" if fractions else "int64")()
    position._notes = ()
    for name, value in fields.items():
        setattr(position, name, value)
    return position


def _source_to_copy(source: str, value: Any) -> str:
    """An expression that copies `source`, which holds something with the same shape as `value`."""
    if isinstance(value, list) and isinstance(value[0], _MUTABLE):
        items = (_source_to_copy(f"{source}[{n}]", item) for n, item in enumerate(value))
        return f"[{', '.join(items)}]"
    return f"{source}.copy()" if isinstance(value, _MUTABLE) else source


@cache
def _position_class(slots: tuple[tuple[str, str], ...], score_dtype: str) -> type[Position]:
    """A class with slots, so that a misspelt field is an error.

    Its `_copy` is generated with a line for each field, as the methods of a dataclass are. That is
    three times as fast as a loop. A user's list is a property, whose slot is `_list_` and its name.
    """
    names = {slot.removeprefix("_list_"): slot for slot, _ in slots}
    lists = {name: _copied_on_assignment(slot) for name, slot in names.items() if name != slot}
    kind: Any = type("Position", (Position,), {"__slots__": tuple(names.values()), **lists})
    body = ["new = Kind()", "new._notes = ()", *(f"new.{slot} = {copy}" for slot, copy in slots)]
    scope = {"Kind": kind, "deep_copy": _deep_copy}
    exec("\n    ".join(["def copy(old):", *body, "return new"]), scope)
    kind._names, kind._score_dtype, kind._copy = tuple(names), score_dtype, scope["copy"]
    return kind  # type: ignore[no-any-return]


def _copied_on_assignment(slot: str) -> property:
    """After `position.tokens = START`, a change to the tokens must not change START."""
    return property(attrgetter(slot), lambda self, items: setattr(self, slot, _deep_copy([*items])))


def _deep_copy(items: Any) -> Any:
    if type(items) is list and items and isinstance(items[0], _MUTABLE):
        return [_deep_copy(item) if isinstance(item, _MUTABLE) else item for item in items]
    return items.copy()


def fields_of(position: Position) -> dict[str, Any]:
    return {name: getattr(position, name) for name in position._names}


def copy_of(position: T) -> T:
    """A copy of a position or a `Struct`.

    In compiled code the copy is on the stack. So never return it, and expect it to be overwritten
    when the same line runs again.
    """
    copy: T = position._copy()  # type: ignore[attr-defined]
    return copy


def put_copy(positions: Any, index: int, position: Position) -> None:
    """Set `positions[index]` to a copy. Afterwards, look that entry up again before using it."""
    positions[index] = position._copy()


def swap_seats(field: list[Any]) -> None:
    """Exchange the entries of seats 0 and 1.

    Boards and lists stay where they are and exchange their contents, as they do in compiled code.
    """
    first, second = field[:2]
    if isinstance(first, Board):
        swap_seats([first._colours, second._colours])
        swap_seats([first._cells_of, second._cells_of])
    elif isinstance(first, list | bytearray):
        first[:], second[:] = second[:], first[:]
    else:
        field[:2] = second, first


def key_of(position: Position) -> tuple[Hashable, ...]:
    """A value that is equal for equal positions, and only for them. Not for compiled code."""
    return tuple([_key(getattr(position, name)) for name in position._names])


def _key(value: Any) -> Any:
    kind = type(value)
    if kind is list:
        return tuple(value if value and type(value[0]) is int else map(_key, value))
    if kind is SmallSet:
        return value._bits
    if kind is Board:
        return tuple(value._cells_of)
    return bytes(value) if kind is bytearray else value


def fingerprint(position: Position, salt: int) -> int:
    """A 64-bit hash, which differs for each `salt`. Compiled code has a hash of its own."""
    hashed = blake2b(repr((salt, key_of(position))).encode(), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)


class Board:
    """What is on each cell. `board[cell]` is a colour, or 0 for empty, and can be set to either.

    A hook gets it from `self.board_in(position)`. Beyond the edge, `board[cell]` is 0.

    >>> from gamelib import Triplets
    >>> class Corner(Triplets):
    ...     def set_up(self, position):
    ...         self.board_in(position)[self.cell("a1")] = self.colour("R")
    >>> Corner().start().board["a1"]
    'R'
    """

    __slots__ = ("_cells_of", "_colours", "_shapes", "_size", "grid")

    def __init__(self, grid: Grid, colours: int, shapes: Shapes) -> None:
        self.grid, self._shapes, self._size = grid, shapes, len(grid)
        self._colours = bytearray(len(grid))
        #: Each colour's cells, as bits. Entry 0 has the empty cells. A blocked cell is in no entry.
        self._cells_of = [grid.cells._bits] + [0] * colours

    def __getitem__(self, cell: int) -> int:
        return self._colours[cell] if 0 <= cell < self._size else off_board(cell, 0)

    def __setitem__(self, cell: int, colour: int) -> None:
        cells_of = self._cells_of
        if not 0 <= cell < self._size:
            off_board(cell, 0)
            raise ValueError("that cell is not on the board")
        if not 0 <= colour < len(cells_of):
            raise ValueError("that is not a colour: get its number from self.colour(letter)")
        here = bit(cell)
        cells_of[self._colours[cell]] &= ~here
        cells_of[colour] |= here
        self._colours[cell] = colour

    def block(self, cell: int) -> None:
        """Take away whatever is on a cell, and put the cell out of play until it is set again."""
        self[cell] = 0
        self._cells_of[0] &= ~bit(cell)

    @property
    def empty(self) -> SmallSet:
        """The cells that hold nothing and are not blocked."""
        return set_of(self._cells_of[0])

    @property
    def occupied(self) -> SmallSet:
        """The cells that hold a piece."""
        return self.cells_of_any(range(1, len(self._cells_of)))

    def cells_of(self, colour: int) -> SmallSet:
        """The cells that hold a colour."""
        return set_of(self._cells_of[colour])

    def cells_of_any(self, colours: Iterable[int]) -> SmallSet:
        """The cells that hold any of these colours. 0 stands for the empty cells."""
        cells, cells_of = EMPTY._bits, self._cells_of
        for colour in colours:
            cells |= cells_of[colour]
        return set_of(cells)

    def group_at(self, cell: int) -> SmallSet:
        """A cell, and all the cells of its colour that are joined to it through neighbours."""
        return self.grid.connected(cell, self.cells_of(self[cell]))

    def runs_beside(self, cell: int, axis: int) -> tuple[int, int]:
        """How many pieces of a cell's colour lie in a row behind it, and how many ahead of it.

        An empty cell has none. If one colour fills a whole ring, its pieces all count as ahead.
        """
        colour, colours, behind, ahead = self[cell], self._colours, 0, 0
        forwards, backwards = self.grid._both_ways[axis]
        end = forwards[cell] if colour else NO_CELL
        while end >= 0 and colours[end] == colour:
            if end == cell:
                return 0, ahead
            end = forwards[end]
            ahead += 1
        end = backwards[cell] if colour else NO_CELL
        while end >= 0 and colours[end] == colour and end != cell:
            end = backwards[end]
            behind += 1
        return behind, ahead

    def run_through(self, cell: int, axis: int) -> SmallSet:
        """The cells of the straight run of one colour that a cell is part of."""
        colour, run = self[cell], bit(cell)
        for direction in (axis, axis + len(self.grid.axes)):
            end = self.grid.step(cell, direction)
            while end != NO_CELL and end != cell and self._colours[end] == colour:
                run |= bit(end)
                end = self.grid.step(end, direction)
        return set_of(run)

    def room_for(self, shape: int) -> SmallSet:
        """Where a piece of one of the game's shapes fits: the places for its first cell."""
        return set_of(self._shapes.anchors(shape, self._cells_of[0]))

    def copy(self) -> Board:
        """Another board with the same pieces, on which to try a move."""
        other = new_object(Board)
        other.grid, other._shapes, other._size = self.grid, self._shapes, self._size
        other._colours, other._cells_of = self._colours.copy(), self._cells_of.copy()
        return other

    def __iter__(self) -> Iterator[int]:
        return iter(self._colours)


_MUTABLE = (list, bytearray, Board)


def runs_by_sets(board: Board, cell: int, axis: int) -> tuple[int, int]:
    """`runs_beside` without branches. The compiler uses it on any grid that has `_rays`.

    On each side of the cell, it counts the cells that are nearer than the first of another colour.
    """
    colour, rays = board._colours[cell], board.grid._rays
    assert rays is not None
    others = ~(board._cells_of[colour] & sets.bits_below(sets.MAX_CELLS if colour else 0))
    behind, ahead = rays[axis][cell]
    rising = not any(board.grid._steps.down[axis])
    lower, higher = (behind._bits, ahead._bits) if rising else (ahead._bits, behind._bits)
    stops = higher & others
    up = sets.count_bits(higher & (stops - 1) & ~stops)
    down = sets.count_bits(lower >> sets.bit_length(lower & others))
    return (down, up) if rising else (up, down)
