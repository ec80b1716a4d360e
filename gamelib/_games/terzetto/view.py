"""Terzetto on the board."""

from collections.abc import Sequence
from functools import cached_property

from gamelib._core.notation import cell_name
from gamelib._core.options import listing
from gamelib._core.position import CHANCE
from gamelib._core.state import state_before
from gamelib._games.terzetto import drawing, guide
from gamelib._games.terzetto.hand import Hand, centred, grip
from gamelib._games.terzetto.state import TerzettoState
from gamelib._pictures.palette import COLOURS
from gamelib._pictures.picture import Picture
from gamelib._pictures.pieces import column_and_row, hovering
from gamelib._pictures.shapes import Box, Circle, Group, Line, Point, Shape, Text, shorten, square
from gamelib._pictures.view import Cell, Refusal, Tool, View, plural


def marbles_of(move: str) -> dict[str, str]:
    """Cell -> colour, for a placement. A cell with no colour takes the one before it."""
    marbles, colour = {}, ""
    for part in move.split(",") if "@" in move else ():
        letter, _, cell = part.rpartition("@")
        marbles[cell] = colour = letter or colour
    return marbles


class TerzettoView(View):
    state: TerzettoState
    variants = guide.VARIANTS
    labels = guide.LABELS
    keys = guide.KEYS
    credit = guide.CREDIT
    chance_verb = "Shake"
    chance_prompt = "Shake to get your pattern."
    one_cell_moves = False

    def actor(self) -> int | None:
        return None if self.state.over else self.state._placer

    @property
    def _seat(self) -> int:
        return (self.actor() or 0) if self.waiting is None else self.waiting

    @property
    def _trio(self) -> bool:
        return bool(self.game.variant == "trio")

    @cached_property
    def _colours(self) -> list[str]:
        """Those that the player has enough of."""
        supply = self.state.supply[self._seat]
        return [colour for colour, left in supply.items() if left >= (1 if self._trio else 3)]

    @cached_property
    def _well(self) -> tuple[int, ...]:
        return tuple(self.state.supply[self._seat].values())

    @cached_property
    def _picked(self) -> Hand | None:
        """The marbles picked from the well, or None if there are too few for a set."""
        if self.state.over or len(self._colours) < (3 if self._trio else 1):
            return None
        if isinstance(self.hand, Hand) and self.hand.well == self._well:
            return self.hand
        # Colours with most marbles left come first, so that Trio's default never runs out early.
        supply = self.state.supply[self._seat]
        colours = sorted(self._colours, key=lambda colour: -supply[colour])
        return Hand(self._well, None, (), "".join(colours[:3]) if self._trio else colours[0] * 3)

    @cached_property
    def _held(self) -> Hand | None:
        """Those marbles in this turn's pattern, or None if there is nothing to place."""
        hand, shake = self._picked, self.state.pattern
        if hand is None or shake is None or self.waiting is not None or self._must_pass:
            return None
        if hand.shake == shake:
            return hand
        hand = hand._replace(shake=shake, pose=tuple(sorted(map(column_and_row, shake))))
        for turn in range(8 if self.game.mirror else 4):
            if self._fits(hand):
                return hand
            hand = hand.turned().flipped() if turn == 3 else hand.turned()
        return hand

    @cached_property
    def _must_pass(self) -> bool:
        return self.is_legal("pass") and not any("@" in move for move in self.state.moves())

    def _spell(self, hand: Hand, cell: str) -> str | None:
        places = hand.over(*column_and_row(cell))
        if not all(0 <= x < 5 and 0 <= y < 5 for x, y in places):
            return None
        marbles = sorted(zip((cell_name(*place) for place in places), hand.colours, strict=True))
        if self._trio:
            return ",".join(f"{colour}@{cell}" for cell, colour in marbles)
        return f"{hand.colours[0]}@" + ",".join(cell for cell, _ in marbles)

    def _fits(self, hand: Hand) -> bool:
        moves = (self._spell(hand, cell) for cell in drawing.CELLS)
        return any(move and self.is_legal(move) for move in moves)

    # How it looks

    def stage(self, live: bool = False) -> Picture:
        state, hand = self.state, self._held if live else None
        picked = self._picked.colours if self._picked and (live or self.waiting is not None) else ""
        shapes: list[Shape] = []
        for seat, marbles in enumerate(state.boards):
            mine = seat == self.actor()
            left, name = drawing.left_of(seat) - 4, shorten(self.names[seat], 24)
            board = drawing.board(seat, marbles, state.blocked, self._fresh(seat), self._trio)
            shapes += [
                Text(left, 18, name, 17, "accent" if mine else "muted", "start", bold=True),
                Group(board),
                Group(drawing.well(seat, state.supply[seat], picked * (seat == self._seat))),
            ]
        shaken = bool(state.history) and state.history[-1].startswith("shake:")
        pattern = ((state_before(state) or state) if state.over else state).pattern or ()
        x, y = drawing.SHAKER
        shapes += [
            Text(x, y - 70, "Shaker", 14, "muted"),
            Group(drawing.shaker(pattern), x, y, motion="shake" * shaken),
            Group(self._in_hand(hand) if hand else [], *drawing.HAND),
        ]
        return Picture(shapes, drawing.width(self.game.seats), drawing.HEIGHT)

    def _fresh(self, seat: int) -> list[str]:
        """The marbles that the last turn added to a board."""
        after = self.state
        while (before := state_before(after)) and before.player == CHANCE:
            after = before
        old = (before or after).boards[seat]
        return [cell for cell in after.boards[seat] if cell not in old]

    def _slots(self, hand: Hand) -> list[Point]:
        pitch = drawing.SMALL_PITCH
        return [(x * pitch, -y * pitch) for x, y in centred(hand.pose)]

    def _in_hand(self, hand: Hand) -> list[Shape]:
        shapes: list[Shape] = [
            Text(0, -71, "In your hand", 14, "muted"),
            Box(-57, -57, 114, 114, 22, "", "edge", 1.5),
        ]
        for i, (slot, colour) in enumerate(zip(self._slots(hand), hand.colours, strict=True)):
            if self._trio and i == hand.slot:
                shapes.append(Circle(*slot, 18, "", "accent", 3))
            shapes += drawing.marble(*slot, 14, colour)
        return shapes

    def ghost(self, move: str) -> list[Shape]:
        marbles, after = marbles_of(move), self.outcome(move)
        centres = {cell: drawing.centre(self._seat, cell) for cell in marbles}
        if not isinstance(after, TerzettoState):
            return [Circle(*at, drawing.RADIUS + 1, "", "alarm", 3) for at in centres.values()]
        scored = self._trio and after.scores != self.state.scores
        board, shapes = after.boards[self._seat] if scored else {}, list[Shape]()
        for trio in drawing.trios(board):
            if marbles.keys() & trio:
                line = [drawing.centre(self._seat, cell) for cell in trio]
                shapes.append(Group([Line(line, "glow", 50)], opacity=0.6))
                shapes += [
                    Group(drawing.marble(*at, drawing.RADIUS, board[trio[0]])) for at in line
                ]
        return shapes + [hovering(*centres[c], drawing.RADIUS, marbles[c]) for c in marbles]

    # What a click means

    def cells(self) -> list[Cell]:
        cells = []
        for seat, marbles in enumerate(self.state.boards):
            holds = dict.fromkeys(self.state.blocked, "blocked")
            holds |= {cell: COLOURS[colour].name for cell, colour in marbles.items()}
            for cell in drawing.CELLS:
                at = drawing.centre(seat, cell)
                cells.append(
                    Cell(cell, at, square(*at, drawing.PITCH), holds.get(cell, "empty"), seat)
                )
        return cells

    def chance_area(self) -> Sequence[Point]:
        return square(*drawing.SHAKER, 114)

    def _colour_tools(self, hand: Hand) -> list[Tool]:
        tools = []
        for place, colour in enumerate(self.state.supply[self._seat]):
            if colour in self._colours:
                new = hand.recoloured(colour) if self._trio else hand._replace(colours=colour * 3)
                area = square(*drawing.well_centre(self._seat, place), 60)
                name, chosen = COLOURS[colour].name.capitalize(), colour in hand.colours
                tools.append(Tool(name, new, colour.lower(), area=area, chosen=chosen))
        return tools

    def tools(self) -> list[Tool]:
        hand = self._held
        if hand is None:
            early = self.waiting is not None and self._picked
            return self._colour_tools(early) if early else []
        tools = [Tool("Turn", hand.turned(), "t", drawing.TURN)]
        if self.game.mirror:
            tools.append(Tool("Flip", hand.flipped(), "f", drawing.FLIP))
        tools += self._colour_tools(hand)
        if not self._trio:
            return [
                *tools,
                Tool("Turn the pattern", hand.turned(), area=square(*drawing.HAND, 114)),
            ]
        for i, (x, y) in enumerate(self._slots(hand)):
            area = square(drawing.HAND[0] + x, drawing.HAND[1] + y, drawing.SMALL_PITCH)
            label = f"Marble {i + 1}, {COLOURS[hand.colours[i]].name}"
            tools.append(Tool(label, hand._replace(slot=i), str(i + 1), None, area, i == hand.slot))
        return tools

    def move_at(self, cell: str) -> str:
        if self._held is None:
            raise Refusal("no set can be placed, so you must pass")
        move = self._spell(self._held, cell)
        if move is None:
            raise Refusal("the pattern would hang over the edge of the board there")
        return move

    def cell_of(self, move: str) -> str | None:
        pose = [column_and_row(cell) for cell in marbles_of(move)]
        return cell_name(*grip(pose)) if pose else None

    def hand_for(self, move: str) -> object:
        marbles = marbles_of(move)
        pose = tuple(map(column_and_row, marbles))
        colours = "".join(marbles.values())
        return Hand(self._well, self.state.pattern, pose, colours) if pose else self.hand

    def likeness(self, move: str) -> object:
        return frozenset(marbles_of(move)) or move

    # How to explain it

    def in_hand(self) -> str:
        return "the pattern this way round" + ", in its best colours" * self._trio

    def prompt(self) -> str:
        if len(self._colours) < (3 if self._trio else 1):
            return "There are too few marbles left for a set, so you must pass."
        if self._held is None:
            return "Nothing fits: this pattern has no room, whichever way it is turned. Pass."
        if not self._fits(self._held):
            return "The pattern has no room this way round. Turn it."
        if self._trio:
            return "Choose from your well to change the ringed marble in your hand, then place."
        return "Place the pattern on a marked hole. Turn it first, or change colour, if you like."

    def describe(self, move: str) -> str:
        if move.startswith("shake:"):
            return f"shook {listing(move.removeprefix('shake:').split(','), 'and')}"
        marbles = marbles_of(move)
        if not marbles:
            return "could place nothing and passed" if move == "pass" else super().describe(move)
        if self._trio:
            return "placed " + listing(
                [f"{COLOURS[marbles[c]].name} on {c}" for c in marbles], "and"
            )
        return f"placed {COLOURS[move[0]].name} on {listing(marbles, 'and')}"

    def ending(self) -> str:
        state = self.state
        full = [
            self.names[seat] for seat, left in enumerate(state.supply) if not any(left.values())
        ]
        if full and not self._trio:
            return f"{listing(full, 'and')} placed every marble."
        if state.history[-1:] != ("pass",):
            return super().ending()
        if self.game.misses == 1:
            return "The last pattern did not fit."
        return f"Nothing could be placed for {plural(self.game.misses, 'turn')} in a row."

    def rules(self) -> list[tuple[str, str]]:
        return guide.rules(self.game) + super().rules()


VIEW = TerzettoView
