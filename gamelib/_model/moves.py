"""Moves as numbers, the `MoveList` that rules fill with them, and their `Notation` as text.

A move that puts a piece on the board is a *placing*. Its number is the sum of a *place* (a shape,
and the cell that anchors it) and a *way* to colour that place. Rules offer a set of places with a
set of colours, called a *palette*. So Terzetto Trio's 21,504 moves take a few words of memory, and
one can be drawn at random without listing them all. Everything here but `Notation` compiles.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from gamelib._model import sets
from gamelib._model.grid import MAX_SHAPES
from gamelib._model.position import Position
from gamelib._model.sets import EMPTY, Bits, Members, SmallSet, bits_of, count_bits, set_of

if TYPE_CHECKING:
    from gamelib._model.game import Game

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

# The bits of a move. Saved tables have checksums of these numbers, so this must not change.
#
#   bits 0-7     the cell that anchors the piece
#   bits 8-18    the piece's shape
#   bits 19-30   a colour for each of three cells. A piece of one colour has only the first
#
# A move such as `lift@c3` has no first colour, and has the number of its word from bit 23 on.
ANCHOR, SHAPE_AT, COLOUR_AT, WORD_AT = 255, 8, 19, 23
PLACE = (1 << COLOUR_AT) - 1
#: Named moves are negative. They count down from PASS, in the order of `Game._move_words`.
PASS = -1
NO_MOVE = -(1 << 30)

MAX_SINGLES, MAX_GROUPS, MAX_LANES = 1024, 128, 62
_NOT_COLOURS = ~0xFFFE
_TOO_UNEVEN = (
    "where the colours on offer differ from one add_placings to the next, there may be "
    f"{MAX_LANES} in all, and each piece must be of one colour"
)

#: The eight colours of Triplets, Terzetto and new games, numbered from 1. An empty cell is 0.
PALETTE = ("", "B", "O", "W", "N", "R", "G", "Y", "P")
COLOUR_WORDS = {
    "B": "blue",
    "O": "orange",
    "W": "white",
    "N": "navy",
    "R": "red",
    "G": "green",
    "Y": "yellow",
    "P": "purple",
    "Br": "brown",
}


class MoveList:
    """What `list_moves` fills in. `len(moves)` is how many it holds so far.

    >>> from gamelib import Tricole
    >>> class MiddleOnly(Tricole):
    ...     def list_moves(self, position, moves):
    ...         moves.add_placings({self.cell("c3")}, {self.colour("B"), self.colour("R")})
    ...         moves.add(self.move("pass"))
    >>> MiddleOnly().start().moves()
    ['B@c3', 'R@c3', 'pass']
    """

    __slots__ = (
        *("_single", "_singles", "_group", "_groups", "_places", "_placings", "_palette", "_mix"),
        *("_even", "_lane", "_lanes", "_word", "_words"),
    )
    # `line_up` fills these.
    _lane: dict[int, int]
    _word: dict[int, int]
    _lanes: int
    _words: int

    def __init__(self) -> None:
        # In compiled code these dictionaries are arrays. `_singles` counts the entries in use in
        # `_single`, and likewise for the other plural names.
        #: The moves that were added one at a time.
        self._single: dict[int, int] = {}
        #: A group is (first, bits, palette). Its places are `first + n`, for each n in `bits`.
        self._group: dict[int, tuple[int, Bits, int]] = {}
        self._singles = self._groups = self._places = self._placings = self._palette = 0
        #: Whether all groups have the same palette, and how many colours one piece has.
        self._even, self._mix = True, 1

    def add(self, move: int) -> None:
        """Offer one move."""
        if self._singles == MAX_SINGLES:
            raise ValueError(f"list_moves may add at most {MAX_SINGLES} moves")
        if not NO_MOVE < move < 1 << 31:
            raise ValueError("that is not a move: get its number from self.move(name)")
        self._single[self._singles] = move
        self._singles += 1

    def add_on(self, word: int, cells: Members) -> None:
        """Offer a named move, such as `self.move("lift")`, on each of these cells."""
        if not -256 < word < PASS:
            raise ValueError('add_on needs a move that is named like "lift@cell"')
        for cell in set_of(bits_of(cells)):
            self.add((PASS - word) << WORD_AT | cell)

    def add_placings(
        self, cells: Members, colours: Members | int, shape: int = 0, mix: int = 1
    ) -> None:
        """Offer a piece on each of these cells, in one colour or in each of a set of colours.

        `shape` is a number from `list_piece_shapes`. With a `mix` of 2 or 3, a piece of that many
        cells has a different colour on each.
        """
        if type(colours) is int:
            palette = sets.bit(colours if 0 < colours < 16 else 0)
        else:
            palette = colours._bits if type(colours) is SmallSet else bits_of(colours)  # type: ignore[arg-type]
        if palette & _NOT_COLOURS:
            raise ValueError("that is not a colour: get its number from self.colour(letter)")
        if not (0 <= shape < MAX_SHAPES and 1 <= mix <= 3):
            raise ValueError("shape must be the number of a shape, and mix must be 1, 2 or 3")
        if palette:
            bits = cells._bits if type(cells) is SmallSet else bits_of(cells)
            self._add_group(shape << SHAPE_AT, bits, sets.low_word(palette), mix)

    def add_all(self, moves: range) -> None:
        """Offer a range of moves, such as all of Terzetto's shakes."""
        if moves.step != 1 or not 0 <= moves.start <= moves.stop <= PLACE:
            raise ValueError("add_all needs a range of moves that are numbered in order")
        for first in range(moves.start, moves.stop, 64):
            self._add_group(first, sets.bits_below(min(64, moves.stop - first)), 0, 1)

    def any_allowed(self, game: Game, position: Position) -> bool:
        """Whether `game.allows` accepts any of the moves so far."""
        if game._allows_everything:
            return self._placings + self._singles > 0
        line_up(self)
        return any(game.allows(position, nth_move(self, n)) for n in range(len(self)))

    def __len__(self) -> int:
        return self._placings + self._singles

    def _add_group(self, first: int, bits: Bits, palette: int, mix: int) -> None:
        group, places = self._groups, count_bits(bits)
        if not group:
            self._palette, self._mix = palette, mix
        elif group == MAX_GROUPS:
            raise ValueError(f"list_moves may call add_placings at most {MAX_GROUPS} times")
        elif palette != self._palette or mix != self._mix:
            if mix != 1 or self._mix != 1:
                raise ValueError(_TOO_UNEVEN)
            self._even, self._palette = False, 0
        self._group[group], self._groups = (first, bits, palette), group + 1
        self._places += places
        ways = (count_bits(palette) or 1) if mix == 1 else count_ways(palette, mix)
        self._placings += places * ways


def clear(moves: MoveList) -> None:
    moves._singles = moves._groups = moves._places = moves._placings = moves._palette = 0
    moves._even, moves._mix = True, 1


def colour_in(move: int, part: int) -> int:
    """The colour of one cell of a placing, or 0 for any other move."""
    first = move >> COLOUR_AT & 15 if move >= 0 else 0
    if first and 0 < part < 3:
        return move >> (COLOUR_AT + 4 * part) & 15 or first
    return first


def shape_in(move: int) -> int:
    return (move & PLACE) >> SHAPE_AT


def count_ways(palette: int, mix: int) -> int:
    """In how many ways a palette can colour a place. With no palette, a place is a whole move."""
    colours = count_bits(palette)
    if mix == 1 or not palette:
        return colours or 1
    return colours * (colours - 1) * (colours - 2 if mix == 3 else 1)


def way_from(palette: int, mix: int, n: int) -> int:
    """What the nth way to colour a place adds to the place's number."""
    if mix == 1 or not palette:
        return sets.nth_bit(palette, n) << COLOUR_AT if palette else 0
    way = 0
    for part in range(mix):
        left = count_bits(palette)
        colour = sets.nth_bit(palette, n % left)
        way |= colour << (COLOUR_AT + 4 * part)
        palette, n = palette & ~(1 << colour), n // left
    return way


# The order of the moves: group by group, each place in each way, and then the single moves. Seeds
# depend on this order, so it must not change.


def line_up(moves: MoveList) -> None:
    """Call this before asking for moves by their index.

    It has work to do only if the groups' palettes differ, as in Tricole. The placings are then
    ordered cell by cell, and each counts as a place with one way. Each colour of each group is a
    *lane*. The lanes' bits are interleaved, so that the nth move is the nth bit that is set:

        bit     0     1     2     3     4     5    ...
        move  B@a1  R@a1  Y@a1  B@a2  R@a2  Y@a2

    These bits are kept in *words* of at most 62 bits. `_lane` has each lane's move on cell 0.
    """
    if moves._even:
        return
    new_tables(moves)
    lanes, span = 0, EMPTY._bits
    for group in range(moves._groups):
        lanes += count_bits(moves._group[group][2]) or 1
        span |= moves._group[group][1]
    if lanes > MAX_LANES:
        raise ValueError(_TOO_UNEVEN)
    cells = MAX_LANES // lanes
    moves._lanes, moves._words, moves._places = lanes, 0, moves._placings
    while span >> (moves._words * cells):
        word = lane = 0
        for group in range(moves._groups):
            first, bits, palette = moves._group[group]
            spaced = sets.spread(
                sets.low_word(bits >> (moves._words * cells) & sets.bits_below(cells)), lanes
            )
            colours = palette or 1
            while colours:
                moves._lane[lane] = first + (sets.lowest_bit(colours) << COLOUR_AT)
                word, lane, colours = word | spaced << lane, lane + 1, colours & (colours - 1)
        moves._word[moves._words] = word
        moves._words += 1


def new_tables(moves: MoveList) -> None:
    """In compiled code this does nothing, because the arrays are there already."""
    moves._lane, moves._word = {}, {}


def ways_in(moves: MoveList) -> int:
    return count_ways(moves._palette, moves._mix)


def nth_way(moves: MoveList, n: int) -> int:
    return way_from(moves._palette, moves._mix, n)


def places_in(moves: MoveList) -> int:
    return moves._places if moves._placings else 0


def nth_place(moves: MoveList, n: int) -> int:
    """Find the group or the word that holds the nth place, and then the place within it."""
    chosen = skipped = passed = 0
    if moves._even:
        for group in range(1, moves._groups):
            passed += count_bits(moves._group[group - 1][1])
            chosen, skipped = (group, passed) if n >= passed else (chosen, skipped)
        first, bits, _ = moves._group[chosen]
        return first + sets.nth_bit(bits, n - skipped)
    for word in range(1, moves._words):
        passed += count_bits(moves._word[word - 1])
        chosen, skipped = (word, passed) if n >= passed else (chosen, skipped)
    lanes, at = moves._lanes, sets.nth_bit(moves._word[chosen], n - skipped)
    cell = at * _RECIPROCALS[lanes] >> 16
    cells_in_a_word = MAX_LANES * _RECIPROCALS[lanes] >> 16
    return moves._lane[at - cell * lanes] + cell + chosen * cells_in_a_word


#: `n * _RECIPROCALS[lanes] >> 16` equals `n // lanes` for a small n, and is much faster.
_RECIPROCALS = (0, *((1 << 16) // lanes + 1 for lanes in range(1, MAX_LANES + 1)))


def nth_move(moves: MoveList, n: int) -> int:
    """The moves in the order of `State.moves`, for n below `len(moves)`."""
    if n >= moves._placings:
        return moves._single[n - moves._placings]
    if not (n and moves._palette):  # a shortcut that avoids the division
        return nth_place(moves, n) + nth_way(moves, 0)
    ways = ways_in(moves)
    return nth_place(moves, n // ways) + nth_way(moves, n % ways)


def is_on_offer(moves: MoveList, move: int) -> bool:
    place, colours = move & PLACE, move >> COLOUR_AT
    for group in range(moves._groups if move >= 0 else 0):
        first, bits, palette = moves._group[group]
        if place >= first and bits >> (place - first) & 1:
            if moves._mix == 1 and colours < 16:
                if (palette or 1) >> colours & 1:
                    return True
            elif _is_way(palette, moves._mix, colours):
                return True
    return any(moves._single[n] == move for n in range(moves._singles))


def _is_way(palette: int, mix: int, colours: int) -> bool:
    """Whether `colours` holds just `mix` colours, all different and all from the palette."""
    for _ in range(mix):
        if not palette >> (colours & 15) & 1:
            return False
        palette, colours = palette & ~(1 << (colours & 15)), colours >> 4
    return colours == 0


def squeeze(text: str) -> str:
    """Moves are read without regard to spaces or letter case."""
    return "".join(text.split()).lower()


class Notation(dict[int, str]):
    """Turns one game's moves into text and back. Its caches are what make `State.moves` fast."""

    def __init__(self, game: Game) -> None:
        self.game = game
        #: The text of a move, or a ValueError if the number is no move.
        self.name = self.__getitem__
        #: The number for each text that has been read or written so far.
        self.codes = {squeeze(word): PASS - n for n, word in enumerate(game._move_words)}
        self._anchors: dict[str, int] = {}
        self._names_on = lru_cache(maxsize=1 << 16)(self._list_names_on)
        # Equal games share their notation, so it also holds these. See `Game._stepper_if_due`.
        self.plays = 0
        self.stepper: Any = None

    def code(self, text: str) -> int:
        """The move that `text` spells, or a ValueError that says why it is no move."""
        move = self.codes.get(text)
        if move is None:
            bare = squeeze(text)
            move = self.codes[text] = self.codes.get(bare) or self.game._parse(bare)
        return move

    def __missing__(self, move: int) -> str:
        words = self.game._move_words
        text = words[PASS - move] if -len(words) <= move < 0 else self.game._spell(move)
        self[move], self.codes[text], self._anchors[text] = text, move, move & ANCHOR
        return text

    def all_names(self, moves: MoveList) -> list[str]:
        """Every move's text, in the order of `nth_move`."""
        names: list[str] = []
        for first, bits, palette in moves._group.values():
            # Look up several places at a time, or just one if it has hundreds of ways.
            width = 1 if moves._mix > 1 else 8 if palette else 64
            mask = (1 << width) - 1
            while bits:
                if bits & mask:
                    names += self._names_on(first, bits & mask, palette, moves._mix)
                first, bits = first + width, bits >> width
        if not moves._even:
            names.sort(key=self._anchors.__getitem__)
        if moves._singles:
            names += map(self.name, moves._single.values())
        return names

    def _list_names_on(self, first: int, bits: Bits, palette: int, mix: int) -> list[str]:
        return [self[first + n + way] for n in set_of(bits) for way in _ways(palette, mix)]


@lru_cache(maxsize=1024)
def _ways(palette: int, mix: int) -> list[int]:
    return [way_from(palette, mix, n) for n in range(count_ways(palette, mix))]
