"""`Game` and `BoardGame`: a set of rules with its options, as a value that never changes.

A house rule may have private names of its own, and `check_class` refuses one that hides ours. So
a new private name here, or in one of our subclasses, should be one that nobody else would choose.
"""

from __future__ import annotations

import inspect
from abc import ABCMeta
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from gamelib._model import lint
from gamelib._model import moves as encoding
from gamelib._model import position as positions
from gamelib._model.grid import NO_CELL, Grid, Shape, Shapes, column_and_row, diagram, shapes_on
from gamelib._model.moves import PASS, MoveList, Notation, colour_in, shape_in
from gamelib._model.position import CHANCE, Board, Position, as_field, fields_of, new_position
from gamelib._model.sets import fixed, off_board, set_of
from gamelib._model.state import FrozenDict, State
from gamelib._model.validation import listing, one_of, player_name, suggestion, whole_number
from gamelib._system import is_ours
from gamelib._system.stopping import off_the_clock

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

MAX_SEATS = 4
#: Exact chances that differ by less than this share are equal but for rounding.
TIE = 1e-13
#: The default of an option whose usual value depends on the other options.
USUAL: Any = None
BUILT_IN: dict[str, type[Game]] = {}
_PLAYS_BEFORE_COMPILING = 5000

G = TypeVar("G", bound="Game")


class _Sealed(ABCMeta):
    """Refuses changes to our own classes. Stored games and shortcuts rely on their rules."""

    def __setattr__(cls, name: str, value: object) -> None:
        if is_ours(cls) and not name.startswith("_"):
            raise TypeError(f"{cls.__name__} cannot be changed: set {name} in a subclass of it")
        super().__setattr__(name, value)


@dataclass_transform(kw_only_default=True)
class Game(metaclass=_Sealed):
    """The rules of a game. Subclass one of the three for a house rule, or this for a new game.

    Hooks see moves, cells and colours as numbers. They change `position.player`,
    `position.scores`, `position.over` and whatever the class lists in `memory`. For a new game
    on a board, subclass `BoardGame`.

    >>> class Nim(Game):
    ...     "Take one or two stones. Whoever takes the last one wins."
    ...     stones: int = 7
    ...     named_moves = ("take:1", "take:2")
    ...     memory = {"taken": 0}
    ...
    ...     def apply(self, position, move):
    ...         position.taken += self.number_of(move)
    ...         if position.taken >= self.stones:
    ...             position.scores[position.player] = 1
    ...             position.over = True
    ...         self.give_turn(position, 1 - position.player)
    >>> Nim(stones=4).start().play("take:1", "take:2", "take:1").winners
    (0,)
    """

    #: The number of players.
    seats: int = 2
    #: What these rules add to the position: names, each with a number, a SmallSet or a list.
    memory: ClassVar[Mapping[str, Any]] = {}
    #: The moves that these rules add, such as "swap", "roll:6" or "lift@cell".
    named_moves: ClassVar[Sequence[str]] = ()
    #: The score that wins a game for one player.
    score_to_win_alone: ClassVar[float] = 1

    # The hooks.

    def number_of_sides(self) -> int:
        """How many sides play. With fewer sides than seats, seat n is on team `n % sides`."""
        return self.seats

    def unpack_the_box(self) -> dict[str, Any]:
        """Like `memory`, for fields that depend on the options. Add yours to those of `super()`."""
        return {}

    def set_up(self, position: Position) -> None:
        """Change the starting position. Put a float in `scores` to allow fractions of a point."""

    def list_moves(self, position: Position, moves: MoveList) -> None:
        """Call `moves.add(move)` for each move on offer. A new game offers its `named_moves`."""
        for word in self._plain_words:
            moves.add(word)

    def allows(self, position: Position, move: int) -> bool:
        """Whether a move on offer may be played. Return False to forbid it."""
        return True

    def apply(self, position: Position, move: int) -> None:
        """Play a legal move: change the board and scores, then pass the turn or end the game."""
        raise NotImplementedError("a game needs an apply(self, position, move) method")

    def weight(self, position: Position, move: int) -> float:
        """How likely chance is to make this move, relative to its other moves."""
        return 1.0

    def give_turn(self, position: Position, seat: int) -> None:
        """Start a turn for `seat`. In Terzetto it begins with a shake."""
        position.player = seat

    def standing_of_seat(self, position: Position, seat: int) -> float:
        """How well a seat is doing: its score. The highest standing at the end wins."""
        score: float = position.scores[seat]
        return score

    # From names to the numbers that hooks use.

    @fixed
    def move(self, text: str) -> int:
        """The number of a move, such as `"pass"` or one of `named_moves`."""
        return PASS if text == "pass" else self._notation.code(text)

    @fixed
    def cell(self, name: str) -> int:
        """The number of a cell, such as `"c3"`."""
        if name.lower() not in self._cells:
            names = list(self._cells)
            extent = f", which runs from {names[0]} to {names[-1]}" if names else ""
            raise ValueError(f"{name} is not on the board{extent}")
        return self._cells[name.lower()]

    @fixed
    def colour(self, letter: str) -> int:
        """The number of a colour, such as `"B"`. Colours start at 1, because 0 means "empty"."""
        if not letter or letter.capitalize() not in self._palette:
            known = listing(self._palette[1:], "and")
            raise ValueError(f"{letter.upper()} is not a colour; the colours are {known}")
        return self._palette.index(letter.capitalize())

    def number_of(self, move: int) -> int:
        """The number in a move such as `roll:3`. For any other move it is 0."""
        return self._numbers_in_words[PASS - move] if move < 0 else 0

    # A game as a value.

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        if cls.__init__ is not Game.__init__:
            raise TypeError(
                f"{cls.__name__} may not have an __init__: declare each option in the class, like "
                "`penalty: int = 1`, and prepare the position in set_up"
            )
        return super().__new__(cls)

    def __init__(self, **options: Any) -> None:
        cls = type(self)
        lint.check_comparisons(cls)
        for name in options.keys() - self._defaults:
            hint = suggestion(name, self._defaults)
            if any(name in vars(base) for base in lint.users_classes(cls)):
                hint = f" (an option needs a type, as in `{name}: int = 1`)"
            raise TypeError(
                f"{cls.__name__} has no option {name!r}{hint}; "
                f"its options are {listing(self._defaults, 'and')}"
            )
        #: Each option's default in this game. See `_or_usual`.
        self._usual = {name: getattr(cls, name) for name in self._defaults}
        for name, default in self._usual.items():
            setattr(self, name, self._checked(name, options.get(name, default), default))
        #: Whether this is one of our three games, with no house rule.
        self._shipped = cls in BUILT_IN.values()
        self._cells: dict[str, int] = {}
        self._settle()
        seats = whole_number("seats", self.seats, 1, MAX_SEATS)
        self._sides = whole_number("number_of_sides", self.number_of_sides(), 1, seats)
        #: Each named move, and whether it goes on a cell. The nth has the number `PASS - n`.
        self._word_takes_cell = words = lint.named_words(cls)
        self._move_words = tuple(words)
        self._plain_words = tuple(PASS - n for n, word in enumerate(words) if n and not words[word])
        self._numbers_in_words = tuple(int(word.partition(":")[2] or 0) for word in words)
        # Setting `_key` comes last, because it freezes the game.
        self._key = (cls, *(getattr(self, name) for name in self._defaults), *self._cells)

    def start(self) -> State:
        """The state before the first move."""
        first = self._usual_start
        # A house rule's set_up runs each time, because it may read a variable that has changed.
        state = State(self, first._copy() if self._shipped else self._set_out())
        if stepper := self._notation.stepper:
            state._packed = stepper.start
        return state

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = {name: getattr(self, name) for name in self._defaults}
        return {name: value for name, value in values.items() if value != self._usual[name]}

    def replace(self, **options: Any) -> Self:
        """The same game with some options changed."""
        return type(self)(**(self.options | options))

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{type(self).__name__}({options})"

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(self, "_key"):
            self.__delattr__(name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(
            f"a game cannot be changed, so {name} cannot be set: use replace() for other "
            "options, and `memory` for what a rule must remember"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), self.options)

    def __init_subclass__(cls) -> None:
        lint.check_class(cls)
        cls._defaults = lint.declared_options(cls)
        switches = {name: (False, True) for name, v in cls._defaults.items() if type(v) is bool}
        cls._choices = {**switches, **cls._choices}
        kind = inspect.Parameter.KEYWORD_ONLY
        parameters = [inspect.Parameter(n, kind, default=v) for n, v in cls._defaults.items()]
        cls.__signature__ = inspect.Signature(parameters)

    # What our own subclasses fill in.

    _ours = True
    #: Each option's default, and the values allowed for some options.
    _defaults: ClassVar[dict[str, Any]] = {}
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {}
    #: The module that draws the game, if it is shown as more than text.
    _view: ClassVar[str | None] = None
    #: Each colour's letter, by its number.
    _palette: ClassVar[tuple[str, ...]] = ("",)
    #: Public names that we never call on a game, so that a house rule may use them for anything.
    _spare_names: ClassVar[tuple[str, ...]] = ("move", "cell", "colour", "number_of")
    #: The moves of chance other than named moves, and their greatest weight: see `weigh_chances`.
    _chance_moves: Sequence[int] = range(0)
    _heaviest = 0.0

    def _settle(self) -> None:
        """Check the options against each other, and work out what follows from them."""

    def _spell(self, move: int) -> str:
        """The text of a move that is more than a word."""
        raise ValueError(f"{move} is not a move: get its number from self.move(name)")

    def _parse(self, text: str) -> int:
        """The number of such a move. The text is in lower case, and has no spaces."""
        raise ValueError(f"the moves are {listing(self._move_words[1:], 'and')}")

    def _explain_refusal(self, state: State, move: int) -> str:
        """Why a move is not on offer, in a player's words; or "" if there is nothing to add."""
        return ""

    def _diagram_lines(self, state: State) -> list[str]:
        """The boards, as `print(state)` shows them."""
        return []

    def _whose_turn_it_is(self, position: Position) -> str:
        return f"{player_name(position.player)} to move"

    def _ways_tie(self, position: Position, move: int) -> bool:
        """A shortcut for greedy play: True only if all ways to colour a place score the same."""
        return False

    def _note(self, before: Position, move: int, after: Position) -> tuple[int, int]:
        """Two numbers that `move_table` keeps about a move, for `_note_columns`. It compiles."""
        return 0, 0

    def _move_columns(self, move: int) -> dict[str, object]:
        """This game's own columns in `move_table` that depend on the move alone."""
        return {}

    def _note_columns(self, notes: Any) -> dict[str, list[object]]:
        """Its other columns. `notes` is a NumPy array, and each column has a value for each row."""
        return {}

    # Helpers.

    def _checked(self, name: str, value: Any, default: Any) -> Any:
        """An option's value, made plain: a tuple for a list, and Python's number for NumPy's."""
        try:
            value = tuple(value) if isinstance(value, list) else value
            hash(value)
        except TypeError:
            raise ValueError(f"{name} must be a number, text or a tuple, not {value!r}") from None
        if name in self._choices and not (value is None and default is None):
            return one_of(name, value, self._choices[name])
        return value.item() if hasattr(value, "dtype") else value

    def _or_usual(self, name: str, usual: Any) -> Any:
        """The value of an option whose default is USUAL. If none was given, that is `usual`."""
        if self._usual[name] is None:
            self._usual[name] = usual
        return usual if getattr(self, name) is None else getattr(self, name)

    def _set_out(self) -> Position:
        """Make the starting position."""
        ours, declared = self._fields_of_ours, self.unpack_the_box()
        for memory in lint.inherited(type(self), "memory"):
            if taken := memory.keys() & ours:
                raise ValueError(f"{min(taken)!r} cannot be a name in memory")
            declared = {**declared, **memory}
        fields = {"player": 0, "over": False, "scores": [0] * self.seats}
        fields |= {name: as_field(name, value) for name, value in declared.items()}
        if not self._shipped:  # a house rule may assign a list of its own to the scores
            ours -= {"scores"}
        draft = new_position(fields, ours)
        self.set_up(draft)
        position = new_position(fields_of(draft), ours)  # the scores may have become floats
        position._notes = draft._notes
        return position

    @cached_property
    def _usual_start(self) -> Position:
        lint.check_no_luck(self)
        return self._set_out()

    @cached_property
    def _fields_of_ours(self) -> frozenset[str]:
        """The fields of the position that are not a user's."""
        ours: Any = next(filter(is_ours, type(self).__mro__))
        return frozenset({"player", "over", "scores", *ours.unpack_the_box(self)})

    @cached_property
    def _notation(self) -> Notation:
        return _shared_notation(self) if self._shipped else Notation(self)

    def _stepper_if_due(self) -> Any:
        """Count a call of `State.play`. After many, it pays to run the moves in compiled code."""
        notation = self._notation
        notation.plays += 1
        if notation.plays % _PLAYS_BEFORE_COMPILING == 0:
            self._compile_steps()
        return notation.stepper

    def _compile_steps(self) -> None:
        """From now on, let the states of a shipped game play their moves in compiled code."""
        if self._shipped and not self._notation.stepper:
            with off_the_clock():  # a bot must not lose on time for this
                from gamelib._compiler.stepping import stepper_for

                self._notation.stepper = stepper_for(self)

    @property
    def _allows_everything(self) -> bool:
        return type(self).allows is Game.allows

    def _refusal_by_house_rule(self) -> str:
        summary = (type(self).__doc__ or "").strip().partition("\n")[0]
        reason = f"the rules of {type(self).__name__} do not allow it"
        return f"{reason} ({summary.rstrip('.')})" if summary else reason

    def _winning_seats(self, position: Position) -> tuple[int, ...]:
        return self._seats_of_sides(winning_sides(self, position))

    def _seats_of_sides(self, sides: int) -> tuple[int, ...]:
        return tuple(seat for seat in range(self.seats) if sides >> (seat % self._sides) & 1)


_shared_notation = lru_cache(maxsize=32)(Notation)


def built_in(cls: type[G]) -> type[G]:
    """Register one of our three games, so that records and tables can name it."""
    BUILT_IN[cls.__name__] = cls
    return cls


def _rebuild(cls: type[G], options: dict[str, Any]) -> G:
    return cls(**options)


def as_state(game_or_state: Game | State) -> State:
    """Wherever a game may be given, so may a state to go on from."""
    if isinstance(game_or_state, State):
        return game_or_state
    if isinstance(game_or_state, _Sealed):
        raise TypeError(f"make the game first: write {game_or_state.__name__}(), with brackets")
    if not isinstance(game_or_state, Game):
        raise TypeError(f"expected a game, such as Tricole(), or a state, not {game_or_state!r}")
    return game_or_state.start()


# Who is ahead. These compile.


def standing_of_side(game: Game, position: Position, side: int) -> float:
    """The sum of the standings of a side's seats."""
    total = game.standing_of_seat(position, side)
    if game._sides < game.seats:
        for partner in range(side + game._sides, game.seats, game._sides):
            total += game.standing_of_seat(position, partner)
    return total


def lead(game: Game, position: Position, side: int) -> float:
    """How far a side stands above the best of the others."""
    if game._sides == 1:
        return standing_of_side(game, position, 0)
    if game._sides == 2:
        return standing_of_side(game, position, side) - standing_of_side(game, position, 1 - side)
    best = standing_of_side(game, position, 0 if side else 1)
    for other in range(1, game._sides):
        if other != side:
            best = max(best, standing_of_side(game, position, other))
    return standing_of_side(game, position, side) - best


def winning_sides(game: Game, position: Position) -> int:
    """The sides that stand highest, as bits. There are none when they all tie."""
    if game._sides == 1:
        return int(standing_of_side(game, position, 0) >= game.score_to_win_alone)
    winners = 0
    for side in range(game._sides):
        winners |= (lead(game, position, side) >= 0) << side
    return 0 if winners == (1 << game._sides) - 1 else winners


class BoardGame(Game):
    """A game on a grid. It is drawn, clicked, written down and played by bots with no more code.

    Unless `list_moves` says otherwise, a player may put a piece of their colour wherever it fits.

    >>> from gamelib import Grid
    >>> class Pairs(BoardGame):
    ...     "Whoever first puts two of their pieces side by side wins."
    ...     def lay_out_grid(self):
    ...         return Grid.hexagon(1)
    ...
    ...     def apply(self, position, move):
    ...         self.place(position, move)
    ...         group = self.board_in(position).group_at(self.cell_of(move))
    ...         if len(group) > 1:
    ...             position.award_to(position.player, 1, group)
    ...             position.end_because("Two pieces touch.")
    ...         self.give_turn(position, 1 - position.player)
    >>> Pairs().start().play("B@b2", "O@a1", "B@c1").winners
    (0,)
    """

    #: The letter of each seat's colour, out of BOWNRGYP.
    seat_colour_letters: ClassVar[Sequence[str]] = "BOWN"

    # The hooks that a board adds.

    def lay_out_grid(self) -> Grid:
        """The board's cells, such as `Grid.square(8)`. It may read the options."""
        raise NotImplementedError("a game on a board needs a lay_out_grid(self) method")

    def list_piece_shapes(self) -> Iterable[Shape]:
        """The shapes that pieces have, such as `[(0, 0), (1, 0)]`. They are numbered from 0."""
        return [[(0, 0)]]

    def unpack_the_box(self) -> dict[str, Any]:
        """Like `memory`, for fields that depend on the options. Add yours to those of `super()`."""
        return {"boards_in_play": [Board(self._playing_grid, 8, self._shapes_of_pieces)]}

    def list_moves(self, position: Position, moves: MoveList) -> None:
        """Offer moves. A new game offers a piece wherever it fits, and its `named_moves`."""
        if position.player != CHANCE:
            board, colour = self.board_in(position), self._colours_by_seat[position.player]
            for shape in range(len(self._shapes_of_pieces.outlines)):
                moves.add_placings(board.room_for(shape), colour, shape)
        Game.list_moves(self, position, moves)

    # What hooks may ask about the board, and do to it.

    @cached_property
    def grid(self) -> Grid:
        """The grid that is in play."""
        return self._playing_grid

    def board_in(self, position: Position, seat: int = 0) -> Board:
        """The board. Where each seat has its own, as in Terzetto, `seat` says whose."""
        boards: list[Board] = position.boards_in_play
        return boards[seat if seat and len(boards) > 1 else 0]

    def cell_of(self, move: int, piece: int = 0) -> int:
        """The cell that a move names, or -1. If it covers several, `piece` says which, from 0."""
        shapes, anchor = self._shapes_of_pieces, move & encoding.ANCHOR
        if move < 0 or anchor >= shapes.cells:
            return NO_CELL
        if shapes.single or not move >> encoding.COLOUR_AT & 15:
            return anchor
        return shapes.cell(shape_in(move), anchor, piece)

    def colour_of(self, move: int, piece: int = 0) -> int:
        """The colour that a move plays, or 0."""
        return colour_in(move, piece)

    def word_of(self, move: int) -> int:
        """For a move such as `lift@c3`, the number of the move `lift`. For a placing it is 0."""
        if move < 0:
            return move
        return (
            PASS - (move >> encoding.WORD_AT)
            if move >> encoding.WORD_AT and not colour_in(move, 0)
            else 0
        )

    def placing(self, cell: int, colour: int, shape: int = 0) -> int:
        """The number of the move that puts a piece on a cell."""
        if not (0 <= cell < len(self._playing_grid.names) and 0 < colour < len(self._palette)):
            off_board(cell, None)
            raise ValueError("a placing needs a cell of the board and a colour")
        return colour << encoding.COLOUR_AT | shape << encoding.SHAPE_AT | cell

    def colour_of_seat(self, seat: int) -> int:
        """The colour that `seat_colour_letters` gives to a seat."""
        return self._colours_by_seat[seat]

    def place(self, position: Position, move: int) -> None:
        """Put a move's piece on the board, and do no more. A named move has no piece."""
        board, shapes = self.board_in(position, position.player), self._shapes_of_pieces
        if colour_in(move, 0):
            for piece in range(shapes.size(shape_in(move))):
                board[self.cell_of(move, piece)] = colour_in(move, piece)
        elif 0 <= move <= encoding.PLACE and move not in self._chance_moves:
            raise ValueError("that is a cell, not a move: write board[cell] = colour")

    def covers(self, move: int, cell: int) -> bool:
        """Whether a move, or a shake, uses a cell."""
        found = off_board(cell, False)  # this refuses a move that is given as the cell
        for piece in range(self._shapes_of_pieces.largest):
            found |= self.cell_of(move, piece) == cell
        return found and cell != NO_CELL

    def colour_at(self, position: Position, cell: int, seat: int = 0) -> int:
        """The colour on a cell, or 0. In Terzetto, `seat` says whose board."""
        if len(position.boards_in_play) > 1 and not 0 <= seat < self.seats:
            return 0
        return self.board_in(position, seat)[cell]

    def column_of(self, cell: int) -> int:
        """A cell's column, from 0 at the left. It is -1 beyond the edge."""
        columns = self._playing_grid._column_of
        return columns[cell] if 0 <= cell < len(columns) else off_board(cell, NO_CELL)

    def row_of(self, cell: int) -> int:
        """A cell's place in its column, from 0 at the bottom. It is -1 beyond the edge."""
        rows = self._playing_grid._row_of
        return rows[cell] if 0 <= cell < len(rows) else off_board(cell, NO_CELL)

    def block(self, position: Position, cell: int) -> None:
        """Put an empty cell out of play."""
        if self.board_in(position)[cell]:
            raise ValueError("only an empty cell can be blocked")
        self.board_in(position).block(cell)

    def swap_sides(self, position: Position) -> None:
        """Seats 0 and 1 exchange their points and pieces. What is in `memory` stays as it is."""
        if self.seats > 1:
            positions.swap_seats(position.scores)
            self._swap_belongings(position)

    # Private parts.

    _ours = True
    _view: ClassVar[str | None] = "gamelib._pictures.grid_view"
    _palette: ClassVar[tuple[str, ...]] = encoding.PALETTE
    _spare_names: ClassVar[tuple[str, ...]] = (
        *(*Game._spare_names, "grid", "place", "placing", "word_of", "colour_of_seat"),
        *("block", "covers", "colour_at", "column_of", "row_of", "swap_sides"),
    )

    def _swap_belongings(self, position: Position) -> None:
        """Each seat keeps its colour, so it is the pieces that change colour."""
        board, colours = self.board_in(position), self._colours_by_seat
        for cell in board.cells_of(colours[0]) | board.cells_of(colours[1]):
            board[cell] = colours[1] if board[cell] == colours[0] else colours[0]

    def _settle(self) -> None:
        grid = self.lay_out_grid()
        if not isinstance(grid, Grid):
            raise TypeError(f"lay_out_grid must return a Grid, like Grid.square(8), not {grid!r}")
        self._playing_grid = grid = self._renumbered(grid)
        number = {name: cell for cell, name in enumerate(grid.names)}
        self._cells = {name: number[name] for name in sorted(number, key=column_and_row)}

    def _renumbered(self, grid: Grid) -> Grid:
        """A game may number the cells in its own order, whatever grid a house rule lays out."""
        return grid

    @cached_property
    def _shapes_of_pieces(self) -> Shapes:
        return shapes_on(self._playing_grid, self.list_piece_shapes())

    @cached_property
    def _colours_by_seat(self) -> tuple[int, ...]:
        if len(self.seat_colour_letters) < self.seats:
            raise ValueError(f"seat_colour_letters needs a letter for each of {self.seats} seats")
        return tuple(Game.colour(self, letter) for letter in self.seat_colour_letters)

    # Moves as text: B@c3, or B@c3,c4, or B@c3,R@c4, or lift@c3. These methods write
    # `Game.cell(self, ...)`, because a house rule may use the name `cell` for something else.

    def _spell(self, move: int) -> str:
        word, anchor = PASS - BoardGame.word_of(self, move), move & encoding.ANCHOR
        if 0 < word < len(self._move_words) and anchor < len(self._playing_grid):
            return f"{self._move_words[word]}@{self._playing_grid.names[anchor]}"
        names = self._shapes_of_pieces.names(shape_in(move), anchor)
        colours = [colour_in(move, part) for part in range(len(names))]
        if not (names and colours[0] and max(colours) < len(self._palette)):
            return super()._spell(move)
        if len(set(colours)) == 1:
            return f"{self._palette[colours[0]]}@{','.join(names)}"
        return ",".join([f"{self._palette[colours[n]]}@{name}" for n, name in enumerate(names)])

    def _parse(self, text: str) -> int:
        word, _, name = text.partition("@")
        for number, (known, takes_cell) in enumerate(self._word_takes_cell.items()):
            if takes_cell and name and word == known.lower():
                return number << encoding.WORD_AT | Game.cell(self, name)

        # A placing has one letter for all its cells, or a letter for each.
        letters, signs, names = zip(
            *[part.rpartition("@") for part in text.split(",")], strict=True
        )
        if not letters[0] or signs.count("@") not in (1, len(names)) or not all(names):
            others = [f"{word}@a1" if on else word for word, on in self._word_takes_cell.items()]
            raise ValueError(f"a move is written like {listing([*self._example_moves, *others])}")
        colours = [Game.colour(self, letter or letters[0]) for letter in letters]
        colour_on = {Game.cell(self, name): colours[n] for n, name in enumerate(names)}
        shapes, is_mixed = self._shapes_of_pieces, len(set(colours)) > 1
        found = shapes.find(tuple(colour_on)) if len(colour_on) == len(names) else None
        if found is None or (is_mixed and len(names) > 3):
            raise ValueError(self._explain_no_such_shape(len(names), len(colour_on)))
        shape, anchor = found
        move = shape << encoding.SHAPE_AT | anchor
        for part in range(len(names) if is_mixed else 1):
            move |= colour_on[shapes.cell(shape, anchor, part)] << (encoding.COLOUR_AT + 4 * part)
        return move

    _example_moves: ClassVar[tuple[str, ...]] = ("B@a1",)

    def _explain_no_such_shape(self, named: int, different: int) -> str:
        return "no piece in this game covers just those cells"

    def _move_columns(self, move: int) -> dict[str, object]:
        cells = self._notation.name(move).partition("@")[2]
        return {"colour": self._palette[colour_in(move, 0)] or None, "cell": cells or None}

    # What a state shows and says.

    def _state_board(self, position: Position, seat: int = 0) -> Mapping[str, str]:
        colours, palette = position.boards_in_play[seat]._colours, self._palette
        return FrozenDict({n: palette[colours[c]] for n, c in self._cells.items() if colours[c]})

    def _diagram_lines(self, state: State) -> list[str]:
        return diagram(self._playing_grid, {**state.board, **dict.fromkeys(state.blocked, "#")})

    def _explain_refusal(self, state: State, move: int) -> str:
        if move == PASS:
            return "you may not pass now"
        if not colour_in(move, 0):
            return ""
        return self._explain_placing(state, move) or self._refusal_by_house_rule()

    def _explain_placing(self, state: State, move: int) -> str:
        """Which of the usual rules forbids this placing, if any does."""
        offer = state._on_offer()
        colours = {colour_in(move, 0) for move in offer._single.values()} - {0}
        colours.update(*(set_of(palette) for _, cells, palette in offer._group.values() if cells))
        if colours and colour_in(move, 0) not in colours:
            return f"you must play {self._colours_in_words(sorted(colours))} now"
        return self._explain_cells_taken(state._position, move, "is already taken")

    def _explain_cells_taken(self, position: Position, move: int, taken: str) -> str:
        board = self.board_in(position, position.player)
        for piece in range(self._shapes_of_pieces.largest):
            cell = self.cell_of(move, piece)
            if cell != NO_CELL and cell not in board.empty:
                return f"{board.grid.names[cell]} {taken if board[cell] else 'is blocked'}"
        return ""

    def _colours_in_words(self, colours: Iterable[int], last: str = "or") -> str:
        return listing((encoding.COLOUR_WORDS[self._palette[colour]] for colour in colours), last)
