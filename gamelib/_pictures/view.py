"""`View`: how a state looks, what a click on it means, and how to explain it to a player.

`View` itself serves any game, with the state's text and a button for each move. To look better, a
game sets `_view` to the name of a module, such as `grid_view`, whose `VIEW` is a subclass.
"""

import importlib
import inspect
from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from gamelib._model import BUILT_IN, CHANCE, Game, IllegalMove, State, player_name
from gamelib._model.lint import users_classes
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import Box, Circle, Point, Shape, Text, text_width


class Cell(NamedTuple):
    """A place that can be clicked to make a move."""

    name: str
    centre: Point
    outline: Sequence[Point]
    holds: str  # in words, for screen readers
    seat: int | None  # the owner of its board, if each seat has one


class Tool(NamedTuple):
    """A control that changes the hand: a button with a picture, or an area of the board."""

    label: str
    hand: Hashable
    key: str = ""
    picture: Picture | None = None
    area: Sequence[Point] = ()
    chosen: bool | None = None  # None for a tool that does not stay pressed


class Refusal(Exception):
    """Something that a player asked for cannot be done. The message tells them why."""


class View:
    """One state, as a player sees it.

    `names` has a name for each seat. The people at a board are numbered from 0, and `first` is
    the one who has the first seat in this game.
    """

    #: What the player has picked up, such as a colour. Each kind of view has its own kind of hand.
    hand: Hashable = None
    #: The seat of a player who is choosing a colour before their turn, and so has the hand.
    waiting: int | None = None

    #: Each variant's name, and the options that it sets. A variant with none resets them all.
    variants: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    #: A player's words for an option, or for one value of it, as in "placement=free".
    labels: ClassVar[Mapping[str, str]] = {}
    keys: ClassVar[dict[str, str]] = {}  # what each key does, for the page of rules
    credit = ""
    chance_verb, chance_prompt = "Roll", "Chance decides what happens next."
    #: The colours that players may pick in turn before the game, for its option `draft`.
    draft_pool = ""
    has_scoresheets = False
    lists_points = False  # whether the board has a tab for `points_scored`
    dot_offset = 0  # how far below a cell's centre to put the dot that marks a legal move

    def __init__(self, state: State, names: Sequence[str] = (), first: int = 0) -> None:
        self.state, self.game, self.first = state, state.game, first
        self.names = list(names) or [player_name(seat) for seat in range(self.game.seats)]
        self._outcomes: dict[str, State | None] = {}

    @property
    def seat(self) -> int:
        """The seat that has the hand."""
        return (self.mover() or 0) if self.waiting is None else self.waiting

    def person(self, seat: int) -> int:
        """Who is in a seat. A person keeps their number, shape and team, whoever starts."""
        return int((seat + self.first) % self.game.seats)

    # How it looks

    def picture(self, live: bool = False) -> Picture:
        """The board itself. It is `live` while a person is choosing a move on it."""
        lines = str(self.state).splitlines() or [""]
        shapes = [
            Text(13, 20 + 22 * row, line, 16, anchor="start", monospace=True)
            for row, line in enumerate(lines)
        ]
        return Picture(shapes, 26 + 9.6 * max(map(len, lines)), 18 + 22 * len(lines))

    def icon(self, seat: int) -> Picture:
        """A small sign that stands beside a seat's name."""
        person = self.person(seat)
        disc = Circle(12, 12, 11, f"side{person % self.game._sides % 4}")
        return Picture([disc, Text(12, 12, str(person + 1), 13, "paper", bold=True)], 24, 24)

    def card(self, seat: int) -> Picture | None:
        """What a seat has left or has won, to show below its name."""
        return None

    def scoresheet(self, seat: int) -> Picture:
        """A large picture of what a seat has scored, in a game that `has_scoresheets`."""
        raise NotImplementedError

    def points_scored(self) -> list[tuple[int, Picture, str]]:
        """For each thing that the last move scored: the seat, a small picture and a few words."""
        return []

    def with_scores(self) -> Picture:
        """The board above the scores, at the size that a notebook shows."""
        board, seats = self.picture(), self.game.seats
        scale = min(0.75 if self.cells() else 1, 560 / board.width, 420 / board.height)
        width, top = max(250, scale * board.width), scale * board.height + 4
        shapes: list[Shape] = [board._at((width - scale * board.width) / 2, 0, scale)]
        room = (width - 12) / min(seats, 2)
        for seat in range(seats):
            shapes += self._score_bar(seat, 9 + seat % 2 * room, top + 36 * (seat // 2), room - 6)
        title = f"{type(self.game).__name__} after {len(self.state.history)} moves"
        return Picture(shapes, width, top + 36 * ((seats + 1) // 2) + 2, title)

    def _score_bar(self, seat: int, x: float, y: float, width: float) -> list[Shape]:
        note, icon = self.flag(seat, "wins"), self.icon(seat)
        scale = min(0.75, 0.36 * width / icon.width)
        left = x + 11 + scale * icon.width
        name = shorten(self.names[seat], max(4, int((x + width - left - 22) / text_width("n", 12))))
        return [
            Box(x, y, width, 32, 8, "", "accent" if note else "faint", 1.3),
            icon._at(x + 6, y + 16 - scale * icon.height / 2, scale),
            Text(left, y + (11 if note else 16), name, 12, anchor="start"),
            Text(left, y + 23, note, 10, "accent", "start"),
            Text(x + width - 8, y + 16, str(self.state.scores[seat]), 15, anchor="end", bold=True),
        ]

    def flag(self, seat: int, winner: str) -> str:
        """A word or two beside a seat's name, if it has won or is to move."""
        if seat in self.state.winners:
            return winner
        return "to move" if seat == self.mover() else ""

    # What a click means

    def mover(self) -> int | None:
        """Whose turn it is. When chance is to move, this is the seat that rolls, if any does."""
        return None if self.state.player == CHANCE else self.state.player

    def has_large_moves(self) -> bool:
        """Whether a move may cover several cells. If so, the first tap only previews it."""
        return False

    def cells(self) -> list[Cell]:
        return []

    def tools(self) -> list[Tool]:
        """The ways to change the hand. Someone who is `waiting` may only choose a colour."""
        return []

    def chance_area(self) -> Sequence[Point]:
        """The part of the picture that can be clicked to roll."""
        return ()

    def buttons(self) -> list[str]:
        """The legal moves that name no cell."""
        return self.state.moves()

    def move_at(self, cell: str) -> str:
        """The move, legal or not, that a click on a cell asks for."""
        raise Refusal("this game has no cells")

    def cell_of(self, move: str) -> str | None:
        """The cell to click for a move."""
        return None

    def hand_for(self, move: str) -> Hashable:
        """The hand that is needed to make a move."""
        return self.hand

    def rating_key(self, move: str) -> Hashable:
        """Moves with the same key are shown with the best of their ratings."""
        return move

    def preview(self, move: str) -> list[Shape]:
        """What to draw over the picture, to show a move that has not been played yet."""
        return []

    def after(self, move: str) -> State | None:
        """The state after a move, or None if it is illegal. Only the rules decide this."""
        if move not in self._outcomes:
            try:
                self._outcomes[move] = self.state.play(move)
            except IllegalMove:
                self._outcomes[move] = None
        return self._outcomes[move]

    # How to explain it

    def label(self, option: str) -> str:
        return self.labels.get(option, option.replace("_", " ").capitalize())

    def in_hand(self) -> str:
        """What a click would place, such as "blue", if the mover could choose something else."""
        return ""

    def prompt(self) -> str:
        """What the player to move may do."""
        return "Choose a move."

    def describe(self, move: str) -> str:
        """A move from this state, in words that follow the mover's name."""
        if self.state.player == CHANCE:
            return f"rolled {move.removeprefix('roll:')}"
        return "passed" if move == "pass" else f"played {move}"

    def ending(self) -> str:
        """Why the game is over."""
        return self.state._ending() or "The game is over."

    def rules(self) -> list[tuple[str, str]]:
        """The rules in force, as headings and paragraphs. A designer's docstrings come first."""
        theirs = users_classes(type(self.game))
        texts = [inspect.cleandoc(c.__doc__).partition(">>>")[0] for c in theirs if c.__doc__]
        texts = texts or [f"See the code of {c.__name__}." for c in theirs[:1]]
        if not isinstance(self.game, tuple(BUILT_IN.values())):
            return [("How to play", text) for text in texts]
        sections = [("House rule", text) for text in texts]
        rest = "The usual rules follow. They hold unless the house rule differs." if theirs else ""
        usual = {"The rest": rest, **self.usual_rules()}
        return sections + [(heading, text) for heading, text in usual.items() if text]

    def usual_rules(self) -> dict[str, str]:
        """The paragraph under each heading. An empty one is left out."""
        return {}

    def advice(self) -> tuple[str, str] | None:
        """A warning about the options, for a new game, and the variant that avoids the problem."""
        return None


def view_of(state: State, names: Sequence[str] = (), first: int = 0) -> View:
    module = state.game._view
    kind: type[View] = importlib.import_module(module).VIEW if module else View
    return kind(state, names, first)


def team_name(person: int, sides: int) -> str:
    return f"team {'ABCD'[person % sides]}"


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def overrides(game: Game, hook: str) -> bool:
    """Whether a house rule overrides a hook, so that our usual words for it may be wrong."""
    return any(hook in vars(base) for base in users_classes(type(game)))
