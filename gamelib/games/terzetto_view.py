"""Terzetto on the board: a grid for each player, their spare marbles, the shaker and the hand."""

import contextlib
import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from gamelib._model.grid import Grid, column_and_row
from gamelib._model.validation import listing
from gamelib._pictures.geometry import Layout, centred, layout_for, regular, square
from gamelib._pictures.grid_view import RADIUS, GridView, Hand, Pose, is_placing, pieces_in
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import COLOURS, Box, Circle, Group, Line, Point, Polygon, Shape, Text
from gamelib._pictures.view import Refusal, Tool, View, shorten
from gamelib.games.terzetto import WELL_IS_EMPTY, Terzetto

_TOP, _SHAKER_Y, _HAND_Y = 44, 108, 270  # how far down the boards begin, and the two boxes are
_WELL_WIDTH = 260  # the well is the tray below a board, with the marbles that are left
_BOX, _SMALL_PITCH = 114, 34  # the shaker's width, and the distance between its holes

# The icons for Turn and Flip.
_ARC = regular(12, 12, 8, 24, turn=20)[:21]
_TURN = Picture([Line(_ARC, "ink", 2), Line([(19, 2), (19, 7.5), (13.5, 7.5)], "ink", 2)], 24, 24)
_WINGS = [(9, 5), (9, 19), (2, 19)], [(15, 5), (15, 19), (22, 19)]
_FLIP = Picture([Polygon(_WINGS[0], "ink", "ink"), Polygon(_WINGS[1], "", "ink", 1.5)], 24, 24)
_AIMS = {
    "standard": "Be the first to fit all 24 of your marbles onto your board.",
    "trio": "Make the most trios: three marbles of one colour, side by side in a straight line.",
    "solo": "Fit all 24 marbles onto the board, and count how many games that takes you.",
}
_WINNERS = {
    "standard": "Placing all 24 marbles also ends it. Whoever has placed more wins.",
    "trio": "Each trio, across, upwards or diagonal, is a point, and the higher score wins.",
    "solo": "You win if all 24 marbles are on the board by then.",
}


class Marbles(NamedTuple):
    """The three marbles in a player's hand: their colours, and which way round they are."""

    well: tuple[int, ...]  # what was in the well. When that changes, the colours are picked again
    shake: tuple[str, ...] | None  # when this changes, the pose is chosen again
    pose: Pose
    colours: str
    selected: int = 0  # in Trio, the marble that takes the next colour chosen

    def turned(self) -> "Marbles":
        return self._replace(pose=tuple((y, -x) for x, y in self.pose))

    def flipped(self) -> "Marbles":
        return self._replace(pose=tuple((-x, y) for x, y in self.pose))

    def recoloured(self, colour: str) -> "Marbles":
        """Colour the selected marble and select the next. If another has that colour, they swap."""
        old = self.colours[self.selected]
        colours = self.colours.translate(str.maketrans(old + colour, colour + old))
        return self._replace(colours=colours, selected=(self.selected + 1) % 3)


class TerzettoView(GridView):
    game: Terzetto
    variants: ClassVar = {name.capitalize(): {"variant": name} for name in _AIMS}
    labels: ClassVar = {
        "mirror": "Mirror images",
        "misses": "Passes to end",
        "shared_shake": "One shake per round",
    }
    keys: ClassVar = {
        "Enter": "shake, place or pass",
        "B, O, …": "choose a colour by its letter",
        "T, F": "turn the pattern; flip it, if allowed",
        "1, 2, 3": "in Trio, choose a marble",
    }
    credit = "Terzetto is published by Gamewright and was designed by Theora Design."
    chance_verb, chance_prompt = "Shake", "Shake to get your pattern."
    lists_points = False
    pitch, piece_name = 52, "pattern"
    icon = View.icon  # no colour belongs to a player

    def mover(self) -> int | None:
        return None if self.state.over else self.game._seat_in_turn(self.state._position)

    @cached_property
    def _trio(self) -> bool:
        return bool(self.game.variant == "trio")

    @cached_property
    def _colours(self) -> list[str]:
        """The colours of which the player has enough for a move, the most plentiful first."""
        supply = self.state.supply[self.seat]
        enough = (colour for colour in supply if supply[colour] >= (1 if self._trio else 3))
        return sorted(enough, key=lambda colour: -supply[colour])

    @cached_property
    def _picked(self) -> Marbles | None:
        """The marbles picked from the well, or None if too few are left."""
        well, colours = tuple(self.state.supply[self.seat].values()), "".join(self._colours)
        if self.state.over or len(colours) < (3 if self._trio else 1):
            return None
        if isinstance(self.hand, Marbles) and self.hand.well == well:
            return self.hand
        return Marbles(well, None, (), colours[:3] if self._trio else colours[0] * 3)

    @cached_property
    def _held(self) -> Marbles | None:
        """Those marbles in this turn's pattern, or None if there is nothing to place."""
        hand, shake = self._picked, self.state.pattern
        if hand is None or shake is None or self.waiting is not None:
            return None
        # Trio has thousands of moves, so list them only if a pass suggests that nothing fits.
        if self.after("pass") and not any(map(is_placing, self.state.moves())):
            return None
        if hand.shake == shake:
            return hand
        hand = hand._replace(shake=shake, pose=tuple(sorted(map(column_and_row, shake))))
        # Turn it until it fits. After four turns, try its mirror image.
        for turn in range(8 if self.game.mirror else 4):
            if self._fits(hand):
                break
            hand = hand.turned().flipped() if turn == 3 else hand.turned()
        return hand

    def _fits(self, hand: Marbles) -> bool:
        for cell in self.layout.centres:
            with contextlib.suppress(Refusal):
                if self.after(self.place(cell, hand.pose, hand.colours)):
                    return True
        return False

    def can_place(self) -> bool:
        return self._held is not None

    # How it looks

    @cached_property
    def _table(self) -> Point:
        """The width and height of a board together with its well."""
        first = layout_for(self.game._playing_grid, self.pitch, 32, _TOP)
        return max(first.right - first.left, _WELL_WIDTH), max(first.bottom + 172, 400)

    @cached_property
    def layouts(self) -> list[Layout]:
        """There are two boards in a row, with the shaker and the hand between them."""
        (width, height), grid = self._table, self.game._playing_grid
        return [
            layout_for(grid, self.pitch, 32 + seat % 2 * (width + 176), _TOP + seat // 2 * height)
            for seat in range(self.game.seats)
        ]

    @property
    def _middle(self) -> float:
        """How far across the shaker and the hand are."""
        return self._table[0] + 112

    def _pile_at(self, seat: int, place: int) -> Point:
        """Where the marbles of one colour lie in a well."""
        layout, (row, column) = self.layouts[seat], divmod(place, 4)
        left = max(layout.left, (layout.left + layout.right - _WELL_WIDTH) / 2)
        return left + 65 * (column + 0.5), layout.bottom + 70 + 62 * row

    def piece(self, x: float, y: float, radius: float, colour: str) -> list[Shape]:
        shine = Circle(x - 0.47 * radius, y - 0.5 * radius, 0.17 * radius, "#ffffff88")
        return [*super().piece(x, y, radius, colour), shine]

    def empty_cell(self, cell: str) -> Shape:
        return Circle(0, 0, RADIUS - 2.5, "well", "edge")

    def picture(self, live: bool = False) -> Picture:
        state, seats, (width, height) = self.state, self.game.seats, self._table
        picked = self._picked.colours if self._picked and (live or self.waiting is not None) else ""
        shapes: list[Shape] = []
        for seat, layout in enumerate(self.layouts):
            name = shorten(self.names[seat], 24)
            paint = "accent" if seat == self.mover() else "muted"
            shapes += [
                Text(layout.left - 4, layout.top - 26, name, 17, paint, "start", bold=True),
                Group(self.board(seat)),
                Group(self._well(seat, picked if seat == self.seat else "")),
            ]
        motion = "shake" if state._last.startswith("shake:") else ""
        shown = state._previous if state.over and state._previous else state  # keep the last shake
        x, y = self._middle, _SHAKER_Y
        shapes += [
            Text(x, y - 70, "Shaker", 14, "muted"),
            Group(_shaker(self.game.lay_out_shaker(), shown.pattern or ()), x, y, motion=motion),
            Group(self._hand(self._held) if live and self._held else [], x, _HAND_Y),
        ]
        width = 2 * width + 222 if seats > 1 else width + 180
        return Picture(shapes, width, height * ((seats + 1) // 2))

    def _well(self, seat: int, picked: str) -> list[Shape]:
        """The marbles that are still to be placed, in a pile for each colour."""
        x, y = self._pile_at(seat, 0)
        shapes: list[Shape] = [Box(x - 40.5, y - 34, _WELL_WIDTH + 16, 130, 18, "board")]
        for place, (colour, left) in enumerate(self.state.supply[seat].items()):
            frame = Box(-30, -29, 60, 58, 13, "paper", "accent", 2.5)
            pile: list[Shape] = [frame] if colour in picked else []
            for i, spot in enumerate(((-12.5, 10), (12.5, 10), (0, -11.5))):
                pile += self.piece(*spot, 11.5, colour) if i < left else [Circle(*spot, 4, "well")]
            pile.append(Text(21, -17, str(left) if left > 3 else "", 12, bold=True))
            shapes.append(Group(tuple(pile), *self._pile_at(seat, place)))
        return shapes

    def _spots(self, hand: Marbles) -> list[tuple[float, float, float]]:
        """The centre and radius of each marble in the hand's box."""
        size = _scale(self.game.lay_out_shaker())
        pitch = _SMALL_PITCH * size
        return [(x * pitch, -y * pitch, 14 * size) for x, y in centred(hand.pose)]

    def _hand(self, hand: Marbles) -> list[Shape]:
        box = Box(-_BOX / 2, -_BOX / 2, _BOX, _BOX, 22, "", "edge", 1.5)
        shapes: list[Shape] = [Text(0, -71, "In your hand", 14, "muted"), box]
        for i, (x, y, radius) in enumerate(self._spots(hand)):
            if self._trio and i == hand.selected:
                shapes.append(Circle(x, y, 1.3 * radius, "", "accent", 3))
            shapes += self.piece(x, y, radius, hand.colours[i])
        return shapes

    # What a click means

    def chance_area(self) -> Sequence[Point]:
        return square(self._middle, _SHAKER_Y, _BOX)

    def piece_tools(self) -> list[Tool]:
        held, tools = self._held, []
        if held:
            tools.append(Tool("Turn", held.turned(), "t", _TURN))
        if held and self.game.mirror:
            tools.append(Tool("Flip", held.flipped(), "f", _FLIP))
        hand = held if self.waiting is None else self._picked
        for place, colour in enumerate(self.state.supply[self.seat]):
            if hand and colour in self._colours:
                new = hand.recoloured(colour) if self._trio else hand._replace(colours=colour * 3)
                name, area = COLOURS[colour].name.capitalize(), self._pile_at(self.seat, place)
                chosen = colour in hand.colours
                tools.append(Tool(name, new, colour.lower(), None, square(*area, 60), chosen))
        if held and not self._trio:
            box = square(self._middle, _HAND_Y, _BOX)
            tools.append(Tool("Turn the pattern", held.turned(), area=box))
        elif held:
            for i, (x, y, radius) in enumerate(self._spots(held)):
                box = square(self._middle + x, _HAND_Y + y, 2.4 * radius)
                label = f"Marble {i + 1}, {COLOURS[held.colours[i]].name}"
                new = held._replace(selected=i)
                tools.append(Tool(label, new, str(i + 1), None, box, new == held))
        return tools

    def placing_at(self, cell: str) -> str:
        if self._held is None:
            raise Refusal("no marbles can be placed, so you must pass")
        return self.place(cell, self._held.pose, self._held.colours)

    def hand_for(self, move: str) -> Hashable:
        hand = super().hand_for(move)
        if not (is_placing(move) and isinstance(hand, Hand) and self._picked):
            return hand
        colours = "".join(pieces_in(move).values())
        return Marbles(self._picked.well, self.state.pattern, self.poses[hand.shape], colours)

    def rating_key(self, move: str) -> Hashable:
        return frozenset(pieces_in(move)) or move

    # How to explain it

    def in_hand(self) -> str:
        return "the pattern this way round" + (", in its best colours" if self._trio else "")

    def placing_prompt(self) -> str:
        if self._picked is None:
            return "You have too few marbles left for a move, so you must pass."
        if self._held is None:
            return "This pattern does not fit, whichever way it is turned. You must pass."
        if not self._fits(self._held):
            return "The pattern does not fit this way round. Turn it."
        if self._trio:
            return "Pick three colours from below your board. Then place them on a marked hole."
        return "Place the pattern on a marked hole. You may turn it or change its colour first."

    def describe(self, move: str) -> str:
        if move.startswith("shake:"):
            return f"shook {listing(move.removeprefix('shake:').split(','), 'and')}"
        return "could place nothing and passed" if move == "pass" else super().describe(move)

    def ending(self) -> str:
        if super().ending() != WELL_IS_EMPTY:
            return super().ending()
        wells = zip(self.names, self.state.supply, strict=True)
        emptied = [name for name, well in wells if not any(well.values())]
        return f"{listing(emptied, 'and')} placed every marble."

    def usual_rules(self) -> dict[str, str]:
        game = self.game
        marbles = "three different colours" if self._trio else "one colour"
        mirror = "or flip it over" if game.mirror else "but not flip it over"
        shake = "Both players use the same shake in a round" if game.shared_shake else "Shake first"
        passes = "A pass ends" if game.misses == 1 else f"{game.misses} passes in a row end"
        even = " Both players always get the same number of turns." if game.equal_turns else ""
        return {
            "The aim": _AIMS[game.variant],
            "Your turn": f"{shake}. Then place three marbles of {marbles} on empty holes of your "
            "own board. They must make the same pattern as the three balls, with the same gaps. "
            f"You may turn the pattern, {mirror}.",
            "Passing": "You must pass if the pattern does not fit. You may not pass if it fits.",
            "The end": f"{passes} the game. {_WINNERS[game.variant]}{even}",
        }


def _scale(holes: Grid) -> float:
    """How much a house rule's larger shaker must shrink to fit its box."""
    return 3 / max(len(holes.columns), len(holes.rows), 3)


def _shaker(holes: Grid, pattern: Collection[str]) -> list[Shape]:
    """The shaker, centred on (0, 0), with a ball on each cell of the pattern."""
    inside: list[Shape] = []
    for name, spot in zip(holes.names, centred([*map(column_and_row, holes.names)]), strict=True):
        x, y = spot[0] * _SMALL_PITCH, -spot[1] * _SMALL_PITCH
        inside.append(Circle(x, y, 14.5 if name in pattern else 11, "#0c4642"))
        if name in pattern:
            inside += [Circle(x, y, 14, "#e4e8ea"), Circle(x - 4.5, y - 5, 3.5, "#ffffff")]
    case = Box(-_BOX / 2, -_BOX / 2, _BOX, _BOX, 22, "#14655f", "#0c4642", 2)
    return [case, Group(tuple(inside), scale=_scale(holes))]


def pattern_picture(pattern: str | Iterable[str]) -> Picture:
    """Terzetto's shaker showing a pattern: for a gallery, or as an image for matplotlib.

    The pattern is three of the shaker's cells, as in `state.pattern`, or a shake as it is written.

    >>> from gamelib import pattern_picture
    >>> pattern_picture("shake:a1,a2,b1")
    <picture: a1, a2, b1>
    """
    text = pattern if isinstance(pattern, str) else ",".join(map(str, pattern or ()))
    cells = sorted(re.findall(r"[^\s,]+", text.lower().strip().removeprefix("shake:")))
    holes = Grid.square(3)
    if not len(cells) == len(set(cells) & set(holes.names)) == 3:
        raise ValueError(f"a pattern is three different cells from a1 to c3, not {pattern!r}")
    return Picture([Group(_shaker(holes, cells), 30, 30, 0.5)], 60, 60, ", ".join(cells))


VIEW = TerzettoView
