"""`Game`: a set of rules with its options, and the hooks that a house rule overrides."""

from __future__ import annotations

import inspect
from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from gamelib._core.choosing import EVEN
from gamelib._core.declarations import check_declarations
from gamelib._core.hints import Hints
from gamelib._core.moves import MoveList
from gamelib._core.notation import Speller, speller_for
from gamelib._core.options import declared_options, listing, one_of, suggestion, whole_number
from gamelib._core.position import Field, Position, new_position, zeros
from gamelib._core.state import State

MOST_SEATS = 4
#: Exact chances that differ by less than this share are equal but for rounding.
TIE = 1e-13
BUILT_IN: dict[str, type[Game]] = {}
_AS_SHIPPED: dict[type[Game], dict[str, object]] = {}

G = TypeVar("G", bound="Game")


@dataclass_transform(kw_only_default=True)
class Game(Hints):
    """The rules of a game. Subclass one of the three for a house rule, or this for a new game.

    Hooks see moves, cells and colours as numbers. They change `position.player`,
    `position.scores`, `position.over` and whatever the class lists in `memory`.

    >>> class Nim(Game):
    ...     "Take one or two stones. Whoever takes the last one wins."
    ...     stones: int = 7
    ...     named_moves = ("one", "two")
    ...     memory = {"taken": 0}
    ...
    ...     def apply(self, position, move):
    ...         position.taken += 1 if move == self.move("one") else 2
    ...         if position.taken >= self.stones:
    ...             position.scores[position.player] = 1
    ...             position.over = True
    ...         self.give_turn(position, 1 - position.player)
    >>> Nim(stones=4).start().play("one", "two", "one").winners
    (0,)
    """

    #: The number of players.
    seats = 2
    #: What these rules add to the position: names, each with a whole number or a list of them.
    memory: ClassVar[Mapping[str, int | Sequence[int]]] = {}
    #: The moves that these rules add, each a word.
    named_moves: ClassVar[Sequence[str]] = ()

    _defaults: ClassVar[dict[str, Any]] = {}
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {}
    _state_type: ClassVar[type[State]] = State
    _view: ClassVar[str | None] = None
    _palette: ClassVar[tuple[str, ...]] = ("",)
    #: Fields that only speed things up, and so do not tell positions apart.
    _derived: ClassVar[tuple[str, ...]] = ()
    #: Every move that chance can make, where that is known.
    _chance_moves: ClassVar[Sequence[int]] = ()
    #: The score that wins a game for one player.
    _goal = 1
    #: The most that a chance move weighs. The engine keeps it up to date.
    _heaviest = EVEN

    # The hooks.

    def set_up(self, position: Position) -> None:
        """Change the starting position."""

    def list_moves(self, position: Position, moves: MoveList) -> None:
        """Call `moves.add(move)` for each move on offer. A new game offers its `named_moves`."""
        for n in range(self._named_count):
            moves.add(-2 - n)

    def allows(self, position: Position, move: int) -> bool:
        """Whether a move on offer may be played. Return False to forbid it."""
        return True

    def apply(self, position: Position, move: int) -> None:
        """Play a legal move: change the board and scores, then pass the turn or end the game."""
        raise NotImplementedError("a game needs an apply(self, position, move) method")

    def weight(self, position: Position, move: int) -> float:
        """How likely chance is to make this move, relative to its others."""
        return 1.0

    def give_turn(self, position: Position, seat: int) -> None:
        """Start a turn for `seat`. In Terzetto it begins with a shake."""
        position.player = seat

    # From names to the numbers that hooks use.

    def move(self, text: str) -> int:
        """The number of a move, such as `"pass"` or one of `named_moves`."""
        return self._speller.code(text)

    def cell(self, name: str) -> int:
        """The number of a cell, such as `"c3"`."""
        if name.lower() not in self._cells:
            names = list(self._cells)
            extent = f", which runs from {names[0]} to {names[-1]}" if names else ""
            raise ValueError(f"{name} is not on the board{extent}")
        return self._cells[name.lower()]

    def colour(self, letter: str) -> int:
        """The number of a colour, such as `"B"`. No colour is 0, which means empty."""
        if not letter or letter.capitalize() not in self._palette:
            known = listing(self._palette[1:], "and")
            raise ValueError(f"{letter.upper()} is not a colour; the colours are {known}")
        return self._palette.index(letter.capitalize())

    # A game as a value.

    def __init__(self, **options: Any) -> None:
        for name in options:
            if name not in self._defaults:
                raise TypeError(
                    f"{type(self).__name__} has no option {name!r}"
                    f"{suggestion(name, self._defaults)}; "
                    f"its options are {listing(self._defaults, 'and')}"
                )
        self._usual = {name: getattr(type(self), name) for name in self._defaults}
        for name, default in self._usual.items():
            setattr(self, name, self._checked(name, options.get(name, default), default))
        self._cells: dict[str, int] = {}
        self._sides = 0
        self._settle()
        whole_number("seats", self.seats, 1, MOST_SEATS)
        self._sides = self._sides or self.seats
        self._named_count = len(self._move_names()) - 1
        self._shipped = type(self) in _AS_SHIPPED
        self._key = (type(self), *(getattr(self, name) for name in self._defaults))

    def start(self) -> State:
        """The state before the first move."""
        # With room for every seat, a built-in game is compiled once for any number of players.
        scores = zeros("q", MOST_SEATS if type(self) in _AS_SHIPPED else self.seats)
        fields: dict[str, Field] = {"player": 0, "over": False, "scores": scores}
        fields |= self._fields()
        position = new_position(fields | self._memory_fields(), self._derived)
        self._lay_out(position)
        self.set_up(position)
        return self._state_type(self, position)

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
        if "_key" in vars(self):
            self.__delattr__(name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(
            f"a game cannot be changed, so {name} cannot be set: use replace() for other "
            "options, and memory for what a rule must remember"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), self.options)

    def __init_subclass__(cls) -> None:
        cls._defaults = declared_options(cls)
        switches = {name: (False, True) for name, v in cls._defaults.items() if type(v) is bool}
        cls._choices = {**switches, **cls._choices}
        kind = inspect.Parameter.KEYWORD_ONLY
        parameters = [inspect.Parameter(n, kind, default=v) for n, v in cls._defaults.items()]
        cls.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        check_declarations(cls)

    # What the built-in games fill in.

    def _settle(self) -> None:
        """Check the options against each other, and work out what follows from them."""

    def _fields(self) -> dict[str, Field]:
        return {}

    def _lay_out(self, position: Position) -> None:
        """Finish the starting position, before `set_up` sees it."""

    def _way(self, palette: int, n: int) -> int:
        """What the nth way to fill a place adds to its number (see `moves.py`)."""
        return 0

    def _spell(self, move: int) -> str:
        raise ValueError(f"{move} is not a move: get its number from self.move(name)")

    def _parse(self, text: str) -> int:
        raise ValueError(f"the moves are {listing(self._move_names()[1:], 'and')}")

    def _note(self, before: Position, move: int, after: Position) -> int:
        """What a table of moves should know about this one, for `_columns` to spell out."""
        return 0

    def _columns(self, move: int, note: int) -> dict[str, object]:
        """This game's own columns in a table of moves."""
        return {}

    def _total(self, position: Position, side: int) -> int:
        partner = side + self._sides
        return position.scores[side] + (position.scores[partner] if partner < self.seats else 0)

    def _winners(self, position: Position) -> int:
        """The set of sides with the top score, which is empty when they all tie."""
        if self._sides == 1:
            return 1 if position.scores[0] >= self._goal else 0
        best = self._total(position, 0)
        for side in range(1, self._sides):
            best = max(best, self._total(position, side))
        winners = 0
        for side in range(self._sides):
            winners |= (self._total(position, side) == best) << side
        return 0 if winners == (1 << self._sides) - 1 else winners

    # Housekeeping.

    def _checked(self, name: str, value: Any, default: Any) -> Any:
        try:
            value = tuple(value) if isinstance(value, list) else value
            hash(value)
        except TypeError:
            raise ValueError(f"{name} must be a number, text or a tuple, not {value!r}") from None
        if name in self._choices and not (value is None and default is None):
            return one_of(name, value, self._choices[name])
        return value.item() if hasattr(value, "dtype") else value

    def _or_usual(self, name: str, usual: Any) -> Any:
        """The value of an option for which None means `usual`."""
        if self._usual[name] is None:
            self._usual[name] = usual
        return usual if getattr(self, name) is None else getattr(self, name)

    @classmethod
    def _inherited(cls, name: str) -> list[Any]:
        return [vars(base)[name] for base in reversed(cls.__mro__) if name in vars(base)]

    @classmethod
    def _move_names(cls) -> tuple[str, ...]:
        words = (word for words in cls._inherited("named_moves") for word in words)
        return tuple(dict.fromkeys(["pass", *words]))

    @classmethod
    def _memory_fields(cls) -> dict[str, Field]:
        return {
            name: value if isinstance(value, int) else array("q", value)
            for memory in cls._inherited("memory")
            for name, value in memory.items()
        }

    @cached_property
    def _speller(self) -> Speller:
        return speller_for(self)

    def _is_built_in(self) -> bool:
        """Whether these are the rules as shipped: only then may a shortcut answer for them."""
        shipped = _AS_SHIPPED.get(type(self))
        if shipped is None:
            return False
        return list(map(getattr, repeat(type(self)), shipped)) == list(shipped.values())


def built_in(cls: type[G]) -> type[G]:
    BUILT_IN[cls.__name__] = cls
    _AS_SHIPPED[cls] = dict(inspect.getmembers(cls, inspect.isfunction))
    return cls


def _rebuild(cls: type[G], options: dict[str, Any]) -> G:
    return cls(**options)


def sides_of(game: Game) -> int:
    """How many sides play. Seat n is on side `n % sides`."""
    return game._sides


def speller_of(game: Game) -> Speller:
    return game._speller


def is_built_in(game: Game) -> bool:
    return game._is_built_in()


def defaults_of(game: Game | type[Game]) -> Mapping[str, Any]:
    return game._defaults


def choices_of(game: Game | type[Game]) -> Mapping[str, Sequence[Any]]:
    return game._choices


def words_of(game: Game | type[Game]) -> tuple[str, ...]:
    return game._move_names()


def winning_sides(game: Game, position: Position) -> int:
    return game._winners(position)
