"""`lesson`: the checks, sliders and diagrams that the lessons' notebooks call.

matplotlib and ipywidgets are imported inside the functions, so that `lesson.check` needs neither.
"""

from __future__ import annotations

import base64
import inspect
import io
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count, product
from typing import TYPE_CHECKING, Protocol

import numpy as np

from gamelib._model import State, plural
from gamelib._teaching.checks import children
from gamelib._teaching.exercises import check

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Sliders

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# A click on a slider's track does not give it the keyboard, so the arrow keys would move to another
# cell. This script, in an invisible widget, gives the keyboard to the slider.
_FOCUS_ON_CLICK = """export default { initialize: () => addEventListener("pointerup", (event) =>
  event.target.closest?.(".noUi-target")?.querySelector(".noUi-handle").focus()) }"""


class Sliders:
    """Show what `draw` draws or returns, under a slider for each keyword.

    Each slider starts at `draw`'s default. Unlike `ipywidgets.interact`, this also leaves a picture
    in the notebook, for readers who have no running kernel.
    """

    def __init__(self, draw: Callable[..., object], **choices: Iterable[object]) -> None:
        import anywidget
        import ipywidgets as widgets

        class KeyboardFocus(anywidget.AnyWidget):  # type: ignore[misc]
            _esm = _FOCUS_ON_CLICK

        self._draw, self._sliders = draw, {}
        parameters = inspect.signature(draw).parameters
        for name, choice in choices.items():
            values = list(choice)
            if name not in parameters or not values:
                raise ValueError(f"a slider needs some values, and a function that takes {name}")
            default = parameters[name].default
            self._sliders[name] = widgets.SelectionSlider(
                options=[(str(value), value) for value in values],
                index=values.index(default) if default in values else 0,
                description=name.replace("_", " "),
                continuous_update=False,
                style={"handle_color": "#0072B2"},  # the usual white is hard to see on a projector
                layout={"width": "36em", "max_width": "100%"},
            )
            self._sliders[name].observe(self._on_change, "index")
        self._image, self._error = widgets.Image(layout={"max_width": "100%"}), widgets.Label()
        self._box = widgets.VBox(
            [*self._sliders.values(), self._error, self._image, KeyboardFocus()]
        )
        self._box.add_class("gl-live")  # while this is on the page, the fallback image is hidden
        self._redraw()  # an error in the first picture gets an ordinary traceback

    def _redraw(self) -> None:
        arguments = {name: slider.value for name, slider in self._sliders.items()}
        self._image.value, self._image.width = _as_png(self._draw, arguments)
        self._error.value = ""

    def _on_change(self, _change: object) -> None:
        try:
            self._redraw()
        except Exception as error:  # Jupyter would hide it, and the slider would seem stuck
            self._error.value = f"Could not draw that. {type(error).__name__}: {error}"

    def _ipython_display_(self) -> None:
        """Show the widget. Its picture goes with it, for a viewer that cannot show widgets."""
        from IPython import display

        from gamelib._board.fallback import fallback_output

        png, width = base64.b64encode(self._image.value).decode(), int(self._image.width)
        view = {"model_id": self._box.model_id, "version_major": 2, "version_minor": 0}
        data = {_WIDGET_VIEW: view, "image/png": png, "text/plain": "<a picture with sliders>"}
        image = f'<img src="data:image/png;base64,{png}" width="{width}">'
        publish: Callable[..., None] = display.publish_display_data
        publish(data, {"image/png": {"width": width}})
        publish(**fallback_output(image, "Run the cell again to use its sliders."))


def _as_png(draw: Callable[..., object], arguments: dict[str, object]) -> tuple[bytes, int]:
    """A PNG file and its width: of the picture that `draw` returns, or the figure that it draws."""
    import matplotlib.pyplot as plt

    before = set(plt.get_fignums())
    try:
        drawn = draw(**arguments)
        if hasattr(drawn, "_repr_mimebundle_"):
            data, sizes = drawn._repr_mimebundle_()
            return base64.b64decode(data["image/png"]), sizes["image/png"]["width"]
        if set(plt.get_fignums()) <= before:
            raise ValueError("the function must draw a new figure, or return a picture or a state")
        figure, file = plt.gcf(), io.BytesIO()
        figure.savefig(file, format="png", dpi=1.5 * figure.dpi)  # sharp on a projector
        return file.getvalue(), round(figure.bbox.width)
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)  # or the notebook would show it a second time


# Diagrams

_BLUE, _ORANGE, _GREEN = "#0072B2", "#E69F00", "#009E73"
_NAMES = "Blue", "Orange"
_PAGE_INCHES = 9.2
#: The distances between boards in a tree. A board is one unit wide.
_ACROSS, _DOWN = 1.7, 1.35


class SearchNode(Protocol):
    """What `draw_search` needs of lesson 4's Node."""

    state: State
    visits: int
    total: float
    children: Sequence[SearchNode]


def picture_labels(ax: Axes, pictures: Iterable[object]) -> None:
    """Label the places 0, 1, 2... on the x axis of a bar chart or a heat map with pictures."""
    from matplotlib.offsetbox import AnnotationBbox, OffsetImage

    images = [np.asarray(picture) for picture in pictures]
    # In points: as large as fits side by side, with a fifth of the figure left for the y axis.
    room = 0.8 * 72 * ax.figure.bbox.width / ax.figure.dpi / max(len(images), 1)
    height = min([48, *(room * image.shape[0] / image.shape[1] for image in images)])
    for x, image in enumerate(images):
        box, axis = OffsetImage(image, zoom=height / len(image)), ax.get_xaxis_transform()
        label = AnnotationBbox(box, (x, 0), xycoords=axis, box_alignment=(0.5, 1.1), frameon=False)
        ax.add_artist(label)
    ax.set_xticks([])
    ax.xaxis.labelpad = height + 10


def draw_tree(
    root: State,
    value: Callable[[State], float] | None = None,
    seen: Collection[State] | None = None,
) -> None:
    """Draw the whole tree below a position near the end of a game of tic-tac-toe.

    `value` gives each node a label. With `seen`, the other nodes are faded, and only the leaves
    that were seen get a label.
    """
    _require_tic_tac_toe(root)
    if len(root.moves()) > 4:
        raise ValueError("this tree is too big: play on until 4 cells or fewer are empty")
    nodes = _subtree(root)
    leaves = sum(node.over for node in nodes)
    visited = {state.history for state in seen or nodes}
    title = f"From here the game can go {plural(leaves, 'way')}"
    if seen:
        title = f"The search looks at {len(seen)} of the {len(nodes)} nodes"
    elif value:
        title = f"With best play, this position has the value {_signed(value(root))}"
    deepest = max(nodes, key=lambda node: len(node.history))._line()[len(root.history) :]
    size, leaf_columns = min(18, 108 / leaves), count()
    ax = _canvas(title, (-1.95, max(_ACROSS * leaves - 0.5, 5)), 0.45 - _DOWN * len(deepest))

    def draw(state: State, y: float) -> float:
        """Draw a node and all below it, and return its x. A parent is centred over its children."""
        xs = [draw(child, y - _DOWN) for child in children(state)]
        x = (xs[0] + xs[-1]) / 2 if xs else _ACROSS * next(leaf_columns)
        alpha = 1 if state.history in visited else 0.18
        _draw_board(ax, state, x, y, alpha)
        for child, child_x in zip(children(state), xs, strict=True):
            shade = "0.3" if child.history in visited else "0.87"
            ax.plot([x, child_x], [y - 0.5, y - _DOWN + 0.5], color=shade, lw=2)
        if state.over:
            ending = f"{_NAMES[state.winners[0]]} wins" if state.winners else "A draw"
            ax.text(x, y - 0.56, ending, ha="center", va="top", size=0.85 * size, alpha=alpha)
        if value and alpha == 1 and (state.over or not seen):
            ax.text(x + 0.52, y, _signed(value(state)), weight="bold", va="center", size=size)
        return x

    draw(root, 0)
    for depth, state in enumerate(deepest):
        if state.player is not None:
            mover = f"{_NAMES[state.player]} {'●■'[state.player]}\nto move"
            ax.text(-1.95, -_DOWN * depth, mover, va="center", size=0.85 * size)


def _subtree(state: State) -> list[State]:
    return [state, *(node for child in children(state) for node in _subtree(child))]


def draw_search(root: SearchNode, path: Collection[SearchNode] = ()) -> None:
    """Draw a tree of lesson 4's Node: first moves as boards, the rest as dots, and `path` thick."""
    _require_tic_tac_toe(root.state)
    most = max((child.visits for child in root.children), default=0)
    leaders = [child.state.history[-1] for child in root.children if child.visits == most]
    news = f"{leaders[0]} has the most visits" if len(leaders) == 1 else "no move leads"
    columns = max(len(root.state.moves()), 1)
    width, size = _ACROSS * columns, min(16, 80 / columns)
    title = f"After {plural(root.visits, 'simulation')}, {news}"
    ax = _canvas(title, (-width / 2, width / 2), -4.5)

    def draw_children(node: SearchNode, x: float, y: float, width: float) -> None:
        """Each legal move has an equal part of `width`, so no node moves as the tree grows."""
        moves = node.state.moves()
        for child in node.children:
            move, part = child.state.history[-1], width / len(moves)
            child_x = x - width / 2 + part * (moves.index(move) + 0.5)
            colour, thickness, order = (_GREEN, 4, 2.5) if child in path else ("0.45", 1.2, 2)
            ax.plot([x, child_x], [y, y - 0.4], ".-", color=colour, lw=thickness, zorder=order)
            if node is root:
                _draw_board(ax, child.state, child_x, -1.4)
                label = f"{move}\nvisits {child.visits}\nmean {child.total / child.visits:+.2f}"
                ax.text(child_x, -1.97, label.replace("-", "−"), ha="center", va="top", size=size)
            draw_children(child, child_x, -2.85 if node is root else y - 0.4, part)

    _draw_board(ax, root.state, 0, 0)
    draw_children(root, 0, -0.5, width)


def _require_tic_tac_toe(state: State) -> None:
    if (getattr(state.game, "columns", 0), getattr(state.game, "rows", 0)) != (3, 3):
        raise ValueError("only the trees of tic-tac-toe can be drawn")


def _canvas(title: str, xlim: tuple[float, float], bottom: float) -> Axes:
    """A new figure with no axis lines, for a tree whose root is at y = 0."""
    import matplotlib.pyplot as plt

    width, height = xlim[1] - xlim[0], 0.55 - bottom
    inches = min(1.1, _PAGE_INCHES / width)  # the width of one board
    _, ax = plt.subplots(figsize=(width * inches, height * inches + 0.4), layout="constrained")
    ax.set(xlim=xlim, ylim=(bottom, 0.55), aspect="equal")
    ax.set_title(title, size=17)
    ax.axis("off")
    return ax


def _draw_board(ax: Axes, state: State, x: float, y: float, alpha: float = 1) -> None:
    """A position one unit wide, centred on (x, y), with the last move's cell shaded."""
    from matplotlib.patches import Circle, Rectangle

    pieces, side = {move[2:]: move[0] for move in state.history}, 1 / 3
    style = {"alpha": alpha, "zorder": 3}
    for column, row in product(range(3), repeat=2):
        cell = "abc"[column] + "123"[row]
        left, bottom = x + (column - 1.5) * side, y + (row - 1.5) * side
        fill = "0.75" if state.history and state.history[-1].endswith(cell) else "white"
        ax.add_patch(Rectangle((left, bottom), side, side, fc=fill, ec="0.4")).set(**style)
        if pieces.get(cell) == "B":
            ax.add_patch(Circle((left + side / 2, bottom + side / 2), 0.12, fc=_BLUE)).set(**style)
        elif cell in pieces:
            corner = left + 0.06, bottom + 0.06
            ax.add_patch(Rectangle(corner, 0.21, 0.21, fc=_ORANGE)).set(**style)


def _signed(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "0"


class lesson:
    """The lessons' checks, sliders and diagrams.

    >>> from gamelib import lesson
    >>> def false_alarm(variants):
    ...     return 0.05 * variants
    >>> lesson.check(false_alarm)
    ✗ Not quite. For variants = 10 you gave 0.5, and it should be 0.40126306. The probabilities...
    """

    check = staticmethod(check)
    sliders = Sliders
    picture_labels = staticmethod(picture_labels)
    draw_tree = staticmethod(draw_tree)
    draw_search = staticmethod(draw_search)
