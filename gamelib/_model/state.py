"""`State`: one moment in a game, as players and bots see it. A state never changes."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, NoReturn

from gamelib._model.moves import PASS, MoveList, is_on_offer, line_up, nth_move
from gamelib._model.position import CHANCE, Award, Board, Position, check_scores, fields_of, key_of
from gamelib._model.sets import T
from gamelib._model.validation import listing, player_name

if TYPE_CHECKING:
    from gamelib._model.game import Game


class IllegalMove(ValueError):
    """A move that the rules forbid. `move` is what was tried, and `reason` is the rule it breaks.

    >>> from gamelib import Tricole
    >>> try:
    ...     Tricole().start().play("B@c3", "B@c3")
    ... except IllegalMove as error:
    ...     print(error)
    cannot play 'B@c3': c3 already has a blue marker
    """

    def __init__(self, move: object, reason: str) -> None:
        super().__init__(move, reason)
        self.move = move
        self.reason = reason

    def __str__(self) -> str:
        shown = str(self.move) if isinstance(self.move, str) else self.move
        return f"cannot play {shown!r}: {self.reason}"


class State:
    """A position, and the moves that led to it. `play` returns a new state and leaves this one.

    >>> from gamelib import Tricole
    >>> state = Tricole().start().play("B@c1", "B@c2", "B@c3")
    >>> state.scores, state.player, state.over, len(state.moves())
    ((1, 0), 1, False, 55)
    """

    __slots__ = ("_game", "_last", "_listed", "_packed", "_position", "_previous")

    def __init__(
        self, game: Game, position: Position, previous: State | None = None, last: str = ""
    ) -> None:
        self._game = game
        self._position = position
        self._previous = previous
        self._last = last
        self._listed: MoveList | None = None  # what `list_moves` offered, if it may be kept
        self._packed: Any = None  # the position as bytes, for compiled code

    @property
    def game(self) -> Game:
        """The rules, with their options."""
        return self._game

    @property
    def player(self) -> int | None:
        """The seat to move, from 0. It is `CHANCE` before a shake, and None at the end."""
        return None if self._position.over else self._position.player

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._position.over)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's points. They are whole numbers, unless a house rule gives fractions."""
        scores = self._position.scores
        return tuple(scores if self._game._shipped else map(_tidy, scores))

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that have won, alone or as a team. Empty until the end, and if all tie."""
        return self._game._winning_seats(self._position) if self.over else ()

    @property
    def history(self) -> tuple[str, ...]:
        """The moves so far, shakes included."""
        return tuple([state._last for state in self._line()[1:]])

    def moves(self) -> list[str]:
        """The legal moves. They are the shakes when chance is to move, and none at the end."""
        game, position = self._game, self._position
        if position.over:
            return []
        notation = game._notation
        names = notation.all_names(self._on_offer())
        if game._shipped or game._allows_everything:
            return names
        return [name for name in names if game.allows(position, notation.codes[name])]

    def chances(self) -> dict[str, float]:
        """Each move's probability when chance is to move. Otherwise it is empty."""
        if self.player != CHANCE:
            return {}
        game, code = self._game, self._game._notation.code
        weights = {name: game.weight(self._position, code(name)) for name in self.moves()}
        total = sum(weights.values())
        if not total > 0 or min(weights.values()) < 0:
            why = self._why_stuck() or "weights must be 0 or more, and at least one above 0"
            raise ValueError(f"{game!r}: {why}")
        return {name: weight / total for name, weight in weights.items()}

    def play(self, *moves: str) -> State:
        """The state after these moves. `IllegalMove` names the rule that one of them breaks."""
        state = self
        # Once a game has been played thousands of moves this way, compiled code takes over.
        stepper = self._game._notation.stepper or self._game._stepper_if_due()
        for text in moves:
            state = stepper.play(state, text) if stepper else state._after(state._legal(text))
        return state

    def save(self, path: str | PathLike[str]) -> None:
        """Write the game so far as a record, which `load` reads back."""
        from gamelib._records import save

        save(self, path)

    def export(self, path: str | PathLike[str]) -> None:
        """Write a picture: the position as .svg or .png, or the whole game so far as .gif."""
        from gamelib._pictures import export

        export(self, path)

    # What lies on the table. Where a game has no such thing, these raise AttributeError.

    @property
    def memory(self) -> Mapping[str, Any]:
        """What a house rule or a new game remembers."""
        ours, fields = self._game._fields_of_ours, fields_of(self._position)
        return FrozenDict({name: _frozen(fields[name]) for name in fields if name not in ours})

    @property
    def blocked(self) -> frozenset[str]:
        """The cells that a house rule has blocked."""
        names = set()
        for board in getattr(self._position, "boards_in_play", ()):
            names |= {board.grid.names[c] for c in board.grid.cells - board.empty - board.occupied}
        return frozenset(names)

    @property
    def board(self) -> Mapping[str, str]:
        """Each occupied cell's colour letter. Terzetto has `boards` instead."""
        return self._ask("board")  # type: ignore[no-any-return]

    @property
    def boards(self) -> tuple[Mapping[str, str], ...]:
        """In Terzetto, each seat's board."""
        return self._ask("boards")  # type: ignore[no-any-return]

    @property
    def supply(self) -> tuple[Mapping[str, int], ...]:
        """In Triplets and Terzetto, how many pieces each seat has left of each colour."""
        return self._ask("supply")  # type: ignore[no-any-return]

    @property
    def sheets(self) -> tuple[frozenset[str], ...]:
        """In Tricole, the tricoles ticked on each seat's sheet. A shared sheet is repeated."""
        return self._ask("sheets")  # type: ignore[no-any-return]

    @property
    def pattern(self) -> tuple[str, ...] | None:
        """In Terzetto, the three cells of the shaker that hold a ball, or None before a shake."""
        return self._ask("pattern")  # type: ignore[no-any-return]

    def fit_chances(self, seat: int | None = None) -> dict[str, float]:
        """In Terzetto, the chance for each pattern that a new shake gives it and it fits.

        The sum is the chance of a fit. The board is that of `seat`, or of the seat in turn.

        >>> from gamelib import Terzetto
        >>> state = Terzetto().start().play("shake:a1,a2,b1", "R@b2,b3,c2")
        >>> round(sum(state.fit_chances(0).values()), 6)
        1.0
        """
        return self._ask("fit_chances", seat)  # type: ignore[no-any-return]

    def _ask(self, name: str, *arguments: object) -> Any:
        """A game that has a `board`, for example, gives it from a method called `_state_board`."""
        answer = getattr(self._game, f"_state_{name}", None)
        if answer is None:
            raise AttributeError(f"a state of {type(self._game).__name__} has no {name}")
        return answer(self._position, *arguments)

    # Playing one move.

    def _on_offer(self) -> MoveList:
        """What `list_moves` offers. `allows` has not been asked."""
        moves = self._listed
        if moves is None:
            moves = MoveList()
            self._game.list_moves(self._position, moves)
            if self._game._shipped:  # a house rule is asked again, as it may read a variable
                self._listed = moves
        return moves

    def _legal(self, text: str) -> int:
        """The number of a move, or IllegalMove."""
        game, position = self._game, self._position
        if not isinstance(text, str):
            hint = "; write play(*moves) for a list" if isinstance(text, list | tuple) else ""
            raise IllegalMove(text, f"a move is text, as listed by moves(){hint}")
        if position.over:
            raise IllegalMove(text, "the game is over")
        notation = game._notation
        try:
            move = notation.code(text)
        except ValueError as error:
            raise IllegalMove(text, str(error)) from None
        if not is_on_offer(self._on_offer(), move):
            reason = game._explain_refusal(self, move) if move >= PASS else ""
            raise IllegalMove(text, reason or f"{notation.name(move)} is not on offer now")
        if not (game._shipped or game.allows(position, move)):
            raise IllegalMove(text, game._refusal_by_house_rule())
        return move

    def _after(self, move: int) -> State:
        """The next state, for a move that is known to be legal."""
        game, position = self._game, self._position._copy()
        game.apply(position, move)
        if position.over:
            position.player = 0  # so that equal endings are equal, whoever moved last
        if not game._shipped:
            check_scores(position)
            if not CHANCE <= position.player < game.seats:
                raise ValueError(
                    f"{game!r} gave the turn to seat {position.player}, which is empty"
                )
        return State(game, position, self, game._notation.name(move))

    # For the rest of the package.

    @property
    def _side(self) -> int:
        """The side that the player to move is on."""
        return self._position.player % self._game._sides

    def _line(self) -> list[State]:
        """Every state from the start of the game to this one."""
        line = [self]
        while (previous := line[-1]._previous) is not None:
            line.append(previous)
        return line[::-1]

    def _offer(self) -> MoveList:
        """Like `_on_offer`, and ready for `nth_move`."""
        moves = self._on_offer()
        line_up(moves)
        return moves

    def _copy(self) -> State:
        """A copy to hand to code that may tamper with it."""
        return State(self._game, self._position._copy(), self._previous, self._last)

    def _awards(self) -> list[Award]:
        """What the rules reported to have scored with the last move."""
        notes = (note for note in self._position._notes if isinstance(note, Award))
        return [award._replace(points=_tidy(award.points)) for award in notes]

    def _ending(self) -> str:
        """Why the rules say that the game is over, if they do."""
        reasons = [note for note in self._position._notes if isinstance(note, str)]
        return reasons[-1] if reasons and self.over else ""

    def _why_stuck(self) -> str:
        """The likely cause if there is no legal move although the game is not over, or else ""."""
        game, position = self._game, self._position
        if position.over or self._offer().any_allowed(game, position):
            return ""
        moves = self._offer()
        remedy = "offer a move such as a pass, or end the game in `apply`"
        if not len(moves):
            return f"`list_moves` offers {player_name(position.player)} nothing: {remedy}"
        if any(game.allows(position, nth_move(moves, n)) is None for n in range(len(moves))):
            return "`allows` returns None, which forbids a move: end it with `return True`"
        return f"`allows` forbids every move that is on offer: {remedy}"

    # A state as a value.

    def __str__(self) -> str:
        game, position = self._game, self._position
        if self.over:
            status = f"Won by {listing(map(player_name, self.winners), 'and', 'nobody')}"
        else:
            status = game._whose_turn_it_is(position)
        lines = [*game._diagram_lines(self), *(f"{k}: {v}" for k, v in self.memory.items())]
        lines.append(f"{status}. Score: {' to '.join(map(str, self.scores))}.")
        return "\n".join(line.rstrip() for line in lines)

    def __repr__(self) -> str:
        moves = ", ".join(map(repr, self.history))
        return f"{self._game!r}.start()" + (f".play({moves})" if moves else "")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_mimebundle_(self, **_: object) -> object:
        from gamelib._pictures import mimebundle

        return mimebundle(self)

    def _key(self) -> tuple[object, ...]:
        return self._game._key, key_of(self._position)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self._game, self.history)


def _replayed(game: Game, history: tuple[str, ...]) -> State:
    return game.start().play(*history)


def _tidy(points: float) -> Any:
    """A score of 2.0 is shown as 2."""
    return int(points) if points % 1 == 0 else float(points)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | bytearray | Board) else value


class FrozenDict(dict[str, T]):
    """What states hand out. Unlike a mapping proxy, it can be copied and pickled."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a state never changes: use play(), or change a dict(...) of this")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)
