"""Terzetto, designed by Theora Design and published by Gamewright.

The rules are at the top of the class. Cells and colours are numbers there, and `position` holds
everything that is on the table.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import combinations, zip_longest
from typing import TYPE_CHECKING, Any, ClassVar

from gamelib._model import CHANCE, PASS, BoardGame, Grid, MoveList, Position, SmallSet, State
from gamelib._model.game import USUAL, built_in
from gamelib._model.grid import NO_CELL, cell_name, diagram
from gamelib._model.moves import PALETTE, colour_in, nth_move, shape_in
from gamelib._model.position import swap_seats
from gamelib._model.state import FrozenDict
from gamelib._model.validation import player_name, whole_number

if TYPE_CHECKING:
    import pandas as pd

EIGHT_COLOURS = SmallSet(range(1, 9))
NOT_SHAKEN = -1
WELL_IS_EMPTY = "All 24 marbles have been placed."
NOT_THE_PATTERN = "those cells do not make the shaken pattern, however it is turned"

Shape = tuple[tuple[int, int], ...]


@built_in
class Terzetto(BoardGame):
    """Shake a pattern of three, then fit it on your own board, turned any way you like.

    `Terzetto().start()` is the first state, and `play(Terzetto())` is a board to click on. Chance
    plays moves such as `"shake:a1,a2,b1"`, and a player such as `"R@b2,b3,c2"`. For a house rule,
    write a subclass. The options are:

        variant       a race to fill your board ("standard"), lines of three ("trio"), or "solo"
        mirror        whether a pattern may be flipped over as well as turned
        misses        how many passes in a row end the game: usually one for each player
        equal_turns   whether the game ends only after a whole round
        shared_shake  whether one shake serves a whole round

    >>> state = Terzetto().start().play("shake:a1,a2,b1")
    >>> state.pattern, len(state.moves())
    (('a1', 'a2', 'b1'), 512)
    >>> state.play("R@b2,b3,c2").scores
    (3, 0)
    """

    variant: str = "standard"
    mirror: bool = False
    misses: int = USUAL  # one for each player
    equal_turns: bool = False
    shared_shake: bool = False

    score_to_win_alone: ClassVar[float] = 24

    # Before play.

    def lay_out_grid(self) -> Grid:
        return Grid.square(5)

    def lay_out_shaker(self) -> Grid:
        """The holes that the shaker's three balls can fall into."""
        return Grid.square(3)

    def list_piece_shapes(self) -> Iterable[Shape]:
        return self.shaker_in_use.shapes

    def unpack_the_box(self) -> dict[str, Any]:
        """Each player has a board, and a well with three marbles in each of eight colours."""
        return {
            "boards_in_play": super().unpack_the_box()["boards_in_play"] * self.seats,
            "colours_in_well_of": [EIGHT_COLOURS] * self.seats,
            "marbles_in_well_of": [[0] + [3] * 8] * self.seats,  # colours are numbered from 1
            "player": CHANCE,  # the first turn starts with a shake, like every other
            "seat_with_shaker": 0,
            "shake_on_show": NOT_SHAKEN,
            "passes_in_succession": 0,
        }

    # A turn.

    def give_turn(self, position: Position, seat: int) -> None:
        """Every turn starts with a shake."""
        if not 0 <= seat < self.seats:
            raise ValueError("give_turn needs a seat from 0 to seats - 1")
        position.seat_with_shaker, position.shake_on_show = seat, NOT_SHAKEN
        position.player = CHANCE

    def list_moves(self, position: Position, moves: MoveList) -> None:
        """Put three marbles on your board in the shaken pattern, turned any way, or else pass.

        The marbles are all of one colour. In Trio they are of three different colours.
        """
        seat, shaker = position.player, self.shaker_in_use
        if seat == CHANCE:
            moves.add_all(shaker.shakes)
            return
        if position.shake_on_show == NOT_SHAKEN:
            raise ValueError("a Terzetto turn starts with a shake: use give_turn to start one")
        board, colours = self.board_in(position, seat), position.colours_in_well_of[seat]
        mix = 3 if self.variant == "trio" else 1
        for shape in shaker.shapes_for[position.shake_on_show]:
            moves.add_placings(board.room_for(shape), colours, shape, mix)
        if not moves.any_allowed(self, position):
            moves.add(PASS)

    def apply(self, position: Position, move: int) -> None:
        """After a shake, the player who shook is to move. Any other move finishes the turn."""
        if move in self.shaker_in_use.shakes:
            position.shake_on_show, position.player = move, position.seat_with_shaker
            return
        seat = self._seat_in_turn(position)
        if self.colour_of(move):  # a pass has no colour
            self._place_three_marbles(position, seat, move)
        position.passes_in_succession = position.passes_in_succession + 1 if move == PASS else 0
        self._finish_turn_of(position, seat)

    def _place_three_marbles(self, position: Position, seat: int, move: int) -> None:
        """Each marble is a point. In Trio, only a line of three of one colour is a point."""
        board, well = self.board_in(position, seat), position.marbles_in_well_of[seat]
        for marble in range(3):
            cell, colour = self.cell_of(move, marble), self.colour_of(move, marble)
            board[cell] = colour
            well[colour] -= 1
            if well[colour] == 0:
                position.colours_in_well_of[seat] -= {colour}
            if self.variant != "trio":
                position.scores[seat] += 1
            elif len(board.cells_of(colour)) >= 3:
                for axis in board.grid.axes:
                    behind, ahead = board.runs_beside(cell, axis)
                    if behind + 1 + ahead == 3:
                        position.award_to(seat, 1, board.run_through(cell, axis))

    def _finish_turn_of(self, position: Position, seat: int) -> None:
        """The game ends after enough passes in a row, or when a well is empty (but not in Trio)."""
        round_over = seat == self.seats - 1
        if round_over or not self.equal_turns:
            if position.passes_in_succession >= self.misses:
                turns = f"Nothing could be placed for {self.misses} turns in a row."
                position.end_because(turns if self.misses > 1 else "The last pattern did not fit.")
            if self.variant != "trio" and not all(position.colours_in_well_of):
                position.end_because(WELL_IS_EMPTY)
        if position.over:
            position.seat_with_shaker, position.shake_on_show = 0, NOT_SHAKEN
            return
        shake = position.shake_on_show
        self.give_turn(position, 0 if round_over else seat + 1)
        if self.shared_shake and not round_over:  # the next player uses the same shake
            position.shake_on_show, position.player = shake, position.seat_with_shaker

    # The rules end here. Next come the exact chances.

    def patterns(self) -> dict[str, float]:
        """Each pattern's chance to be shaken. There are 13 patterns, or 10 with `mirror`.

        >>> chances = Terzetto().patterns()
        >>> len(chances), chances["a1,a2,b1"] == 16 / 84
        (13, True)
        """
        return self._chances_of_patterns(self.start()._position, 0, must_fit=False)

    def fit_rates(
        self, play: str = "random", chances: Mapping[str, float] | None = None
    ) -> pd.DataFrame:
        """In Solo, the exact share of shakes that fit, by the number of marbles placed so far.

        There is a column for `"any"` shake, and one for each pattern. `play` is `"random"` or
        `"best"`, which chooses at random among the best moves. For another shaker, `chances`
        gives each key of `patterns()` a weight, or a tally of real shakes.

        >>> print(Terzetto(variant="solo").fit_rates("best").loc[18, "any"].round(3))
        0.858
        """
        from gamelib.games.solo_odds import fit_rates

        return fit_rates(self, play, chances)

    def marbles_placed(
        self, play: str = "random", chances: Mapping[str, float] | None = None
    ) -> pd.Series[float]:
        """In Solo, the exact chance of ending with 0, 3, ... 24 marbles. See `fit_rates`.

        >>> print(Terzetto(variant="solo").marbles_placed("best")[24].round(4))
        0.2537
        """
        from gamelib.games.solo_odds import marbles_placed

        return marbles_placed(self, play, chances)

    def _state_fit_chances(self, position: Position, seat: int | None) -> dict[str, float]:
        if seat is None:
            seat = self._seat_in_turn(position)
        seat = whole_number("seat", seat, 0, self.seats - 1)
        return self._chances_of_patterns(position, seat, must_fit=True)

    def _chances_of_patterns(self, now: Position, seat: int, must_fit: bool) -> dict[str, float]:
        """Try every shake and list the moves that follow, so that house rules are obeyed."""
        position, shaker = now._copy(), self.shaker_in_use
        position.over = False
        Terzetto.give_turn(self, position, seat)
        shaking = State(self, position)
        commonest_first = Counter(shaker.pattern_of).most_common()
        chances: dict[str, list[float]] = {name: [] for name, _ in commonest_first}
        for text, chance in shaking.chances().items():
            move = self._notation.code(text)
            if move in shaker.shakes and (not must_fit or can_place(shaking._after(move))):
                chances[shaker.pattern_of[move]].append(chance)
        return {name: math.fsum(parts) for name, parts in chances.items()}

    # The rest of the class is for house rules, bots, options and messages.

    _ours = True
    _view = "gamelib.games.terzetto_view"
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {"variant": ("standard", "trio", "solo")}
    _spare_names = (*BoardGame._spare_names, "patterns", "fit_rates", "marbles_placed")
    _example_moves = ("R@b2,b3,c2", "R@b2,G@b3,B@c2 (in Trio)", "shake:a1,a2,b1")

    @cached_property
    def seats(self) -> int:  # type: ignore[override]
        return 1 if self.variant == "solo" else 2

    def cell_of(self, move: int, piece: int = 0) -> int:
        """The cell that a move fills, or -1. Placings and shakes have pieces 0, 1 and 2."""
        if move in self.shaker_in_use.shakes:
            return self._cells_of_shakes[move][piece] if 0 <= piece < 3 else NO_CELL
        return BoardGame.cell_of(self, move, piece)

    def colour_of(self, move: int, piece: int = 0) -> int:
        return colour_in(move, piece) if 0 <= piece < 3 else 0

    def block(self, position: Position, cell: int) -> None:
        """Put a cell out of play on every board where it is empty."""
        for board in position.boards_in_play:
            if not board[cell]:
                board.block(cell)

    def _swap_belongings(self, position: Position) -> None:
        swap_seats(position.boards_in_play)
        swap_seats(position.colours_in_well_of)
        swap_seats(position.marbles_in_well_of)

    def _seat_in_turn(self, position: Position) -> int:
        """The seat whose turn it is, before its shake or after."""
        seat: int = position.seat_with_shaker if position.player == CHANCE else position.player
        return seat

    def _ways_tie(self, position: Position, move: int) -> bool:
        """In Trio, the colours matter only if a marble can complete a line."""
        if self.variant != "trio":
            return True
        board, ends = self.board_in(position, position.player), SmallSet()
        for colour in EIGHT_COLOURS:
            pair = board.cells_of(colour)
            if len(pair) == 2:
                ends |= self._ends_of_pairs[pair.first][(pair - pair.only_first).first]
        return not (ends and any(self.cell_of(move, marble) in ends for marble in range(3)))

    @cached_property
    def _ends_of_pairs(self) -> list[list[SmallSet]]:
        """For any two cells, the cells that make a line of three with them."""
        grid = self._playing_grid
        return [
            [SmallSet(c for line in lines if b in line for c in line) - {a, b} for b in grid.cells]
            for a, lines in enumerate(grid.lines(3))
        ]

    def _settle(self) -> None:
        if self.variant == "solo":
            self.seats = 1
        if self.seats == 1:  # every turn is a whole round, so these two options mean nothing
            self.equal_turns = self._usual["equal_turns"]
            self.shared_shake = self._usual["shared_shake"]
        self.misses = whole_number("misses", self._or_usual("misses", self.seats), 1, 1000)
        super()._settle()
        holes = self.lay_out_shaker()
        for grid in holes, self._playing_grid:
            if not isinstance(grid, Grid) or grid._lattice.form != "square":
                raise ValueError("Terzetto's patterns turn by quarters, so it needs square grids")
        whole_number("the number of the shaker's holes", len(holes), 3, 36)
        self.shaker_in_use = shaker_for(holes, self.mirror)
        self._chance_moves = self.shaker_in_use.shakes

    @cached_property
    def _cells_of_shakes(self) -> tuple[tuple[int, ...], ...]:
        balls = self.shaker_in_use.balls
        return tuple(tuple(self._cells.get(name, NO_CELL) for name in three) for three in balls)

    def _spell(self, move: int) -> str:
        if move in self.shaker_in_use.shakes:
            return f"shake:{','.join(self.shaker_in_use.balls[move])}"
        return super()._spell(move)

    def _parse(self, text: str) -> int:
        if not text.startswith("shake:"):
            return super()._parse(text)
        shaker, names = self.shaker_in_use, tuple(sorted(text.removeprefix("shake:").split(",")))
        if names in shaker.shake_with:
            return shaker.shake_with[names]
        span = f"from {shaker.balls[0][0]} to {shaker.balls[-1][-1]}"
        raise ValueError(f"a shake is three different cells of the shaker, {span}")

    def _note(self, before: Position, move: int, after: Position) -> tuple[int, int]:
        return before.shake_on_show, int(colour_in(move, 0) != 0)

    def _move_columns(self, move: int) -> dict[str, object]:
        return {}

    def _note_columns(self, notes: Any) -> dict[str, list[object]]:
        shaker, shakes = self.shaker_in_use, notes[:, 0].tolist()
        return {
            "shake": [",".join(shaker.balls[shake]) for shake in shakes],
            "pattern": [shaker.name_of(shaker.shapes_for[shake][0]) for shake in shakes],
            "fitted": (notes[:, 1] > 0).tolist(),
        }

    _state_board = None  # type: ignore[assignment]

    def _state_boards(self, position: Position) -> tuple[Mapping[str, str], ...]:
        return tuple(BoardGame._state_board(self, position, seat) for seat in range(self.seats))

    def _state_supply(self, position: Position) -> tuple[Mapping[str, int], ...]:
        wells = position.marbles_in_well_of
        return tuple(FrozenDict(zip(PALETTE[1:], well[1:], strict=True)) for well in wells)

    def _state_pattern(self, position: Position) -> tuple[str, ...] | None:
        shake = position.shake_on_show
        return None if shake == NOT_SHAKEN or position.over else self.shaker_in_use.balls[shake]

    def _whose_turn_it_is(self, position: Position) -> str:
        action = "shake" if position.player == CHANCE else "move"
        return f"{player_name(self._seat_in_turn(position))} to {action}"

    def _diagram_lines(self, state: State) -> list[str]:
        grid, blocked = self._playing_grid, dict.fromkeys(state.blocked, "#")
        margin, width = len(str(len(grid.rows))), max(15, 2 * len(grid.columns) + 5)
        parts = [
            [f"  {player_name(seat)}", *diagram(grid, {**blocked, **board}, margin)]
            for seat, board in enumerate(state.boards)
        ]
        if state.pattern:
            balls = dict.fromkeys(state.pattern, "o")
            parts.append(["  Shaker", *diagram(self.lay_out_shaker(), balls, 1)])
        rows = zip_longest(*parts, fillvalue="")
        return ["".join(f"{line:{width}}" for line in lines) for lines in rows]

    def _explain_refusal(self, state: State, move: int) -> str:
        if state.player == CHANCE:
            return "every turn starts with a shake"
        if move in self.shaker_in_use.shakes:
            return "the shaker has already been shaken for this turn"
        if move == PASS:
            return "the pattern fits your board, so you must place it"
        return super()._explain_refusal(state, move)

    def _explain_no_such_shape(self, named: int, different: int) -> str:
        if named == different == 3:
            return NOT_THE_PATTERN
        return "a turn places exactly three marbles, on three different cells"

    def _explain_placing(self, state: State, move: int) -> str:
        position, shaker = state._position, self.shaker_in_use
        allowed = shaker.shapes_for[position.shake_on_show]
        if shape_in(move) not in allowed:
            if shaker.shapes[shape_in(move)] in turns_of(flipped(shaker.shapes[allowed[0]])):
                return "that is the mirror image of the shake, which may be turned but not flipped"
            return NOT_THE_PATTERN
        if taken := self._explain_cells_taken(position, move, "already has a marble"):
            return taken
        colours = SmallSet(colour_in(move, marble) for marble in range(3))
        if self.variant == "trio" and len(colours) != 3:
            return "in Trio the three marbles must be of three different colours"
        if self.variant != "trio" and len(colours) != 1:
            return "the three marbles must be of one colour"
        missing = colours - position.colours_in_well_of[position.player]
        return f"you have no {self._colours_in_words(missing)} marbles left" if missing else ""


def can_place(state: State) -> bool:
    """Whether the player to move has a legal move that places marbles."""
    if state.over or state.player == CHANCE:
        return False
    offer = state._offer()
    moves = (nth_move(offer, n) for n in range(len(offer)))
    return any(colour_in(move, 0) and state.game.allows(state._position, move) for move in moves)


class Shaker:
    """Every way that three balls can fall, and the shapes in which each shake may be placed."""

    def __init__(self, holes: Grid, mirror: bool) -> None:
        point = dict(zip(holes.names, holes._lattice.points, strict=True))
        #: A shake is a number, and these are the holes that its balls are in.
        self.balls = tuple(combinations(sorted(point, key=point.__getitem__), 3))
        self.shakes = range(len(self.balls))
        self.shake_with = {tuple(sorted(balls)): shake for shake, balls in enumerate(self.balls)}
        fallen = [in_the_corner(point[name] for name in balls) for balls in self.balls]
        turned = [turn for shape in fallen for turn in turns_of(shape) | turns_of(flipped(shape))]
        #: A shape is a number too. The order decides the numbers of moves, so it must not change.
        self.shapes = tuple(dict.fromkeys(fallen + sorted(turned)))
        number = {shape: n for n, shape in enumerate(self.shapes)}
        allowed = []
        for shape in fallen:
            turns = turns_of(shape)
            flips = turns_of(flipped(shape)) - turns if mirror else set()
            allowed.append((*sorted(number[t] for t in turns), *sorted(number[f] for f in flips)))
        #: For each shake, the shapes in which it may be placed.
        self.shapes_for = tuple(allowed)
        #: Shakes that allow the same shapes are one *pattern*, named after the first of those.
        self.pattern_of = tuple(self.name_of(min(shapes)) for shapes in allowed)

    def name_of(self, shape: int) -> str:
        return ",".join(cell_name(*point) for point in self.shapes[shape])


shaker_for = cache(Shaker)


def in_the_corner(points: Iterable[tuple[int, int]]) -> Shape:
    """The same pattern, with its gaps, slid to the bottom left."""
    columns, rows = zip(*points, strict=True)
    left, bottom = min(columns), min(rows)
    return tuple(sorted((x - left, y - bottom) for x, y in zip(columns, rows, strict=True)))


@cache
def turns_of(shape: Shape) -> frozenset[Shape]:
    """A shape, and what quarter turns make of it."""
    turns = [shape]
    for _ in range(3):
        turns.append(in_the_corner((y, -x) for x, y in turns[-1]))
    return frozenset(turns)


def flipped(shape: Shape) -> Shape:
    return in_the_corner((-x, y) for x, y in shape)
