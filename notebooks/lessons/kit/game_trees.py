"""Pictures for lesson 4."""

from matplotlib.patches import Circle, Rectangle
from numpy.random import default_rng

from gamelib import Triplets

from .charts import BLUE, GREEN, GREY, ORANGE, Chart

_CELL = 0.24


def _canvas(title, size, xlim, ylim):
    chart = Chart(title, size=size)
    chart.ax.set(xlim=xlim, ylim=ylim, aspect="equal")
    chart.ax.axis("off")
    return chart


def _draw_board(ax, state, x, y, alpha=1.0):
    """A tic-tac-toe position centred on (x, y), with the last move's cell shaded."""
    for column, letter in enumerate("abc"):
        for row in range(3):
            name = f"{letter}{row + 1}"
            left, foot = x + (column - 1.5) * _CELL, y + (row - 1.5) * _CELL
            fill = "0.72" if state.history and state.history[-1].endswith(name) else "white"
            shapes = [Rectangle((left, foot), _CELL, _CELL, fc=fill, ec="0.55", lw=0.6)]
            if state.board.get(name) == "B":
                shapes.append(Circle((left + _CELL / 2, foot + _CELL / 2), 0.085, fc=BLUE))
            elif name in state.board:
                shapes.append(Rectangle((left + 0.045, foot + 0.045), 0.15, 0.15, fc=ORANGE))
            for shape in shapes:
                ax.add_patch(shape).set(alpha=alpha, zorder=3)


def _lay_out(root, children_of):
    """Each node with its parent's index, column and depth. Leaves are one column apart."""
    placed, leaves = [], 0

    def place(node, parent, depth):
        nonlocal leaves
        index = len(placed)
        placed.append(None)
        columns = [place(child, index, depth + 1) for child in children_of(node)]
        if not columns:
            columns, leaves = [leaves], leaves + 1
        placed[index] = (node, parent, (columns[0] + columns[-1]) / 2, depth)
        return placed[index][2]

    place(root, None, 0)
    return placed, leaves


def draw_tree(root, value=None, seen=None):
    """A small tree of tic-tac-toe. `value` labels each node; those not in `seen` are faded."""
    nodes, leaves = _lay_out(root, lambda state: [state.play(move) for move in state.moves()])
    if len(nodes) > 100:
        raise ValueError(f"{len(nodes):,} nodes will not fit on a page: play some more moves first")
    visited = {state.history for state in seen or [state for state, *_ in nodes]}
    title = f"From here the game can go {leaves} ways"
    if seen:
        title = f"Alpha-beta looks at {len(seen)} of the {len(nodes)} nodes"
    elif value:
        title = f"With best play, this position is worth {_signed(value(root))} to Blue"
    levels, wide, tall = 1 + max(depth for *_, depth in nodes), 1.45, 1.2
    chart = _canvas(title, (8.5, 4.2), (-2, wide * leaves - 0.4), (0.75 - tall * levels, 0.5))
    for state, parent, column, depth in nodes:
        x, y, alpha = wide * column, -tall * depth, 1 if state.history in visited else 0.18
        _draw_board(chart.ax, state, x, y, alpha)
        if parent is not None:
            ends = [wide * nodes[parent][2], x], [y + tall - 0.36, y + 0.36]
            chart.ax.plot(*ends, color="0.3", lw=1, alpha=alpha)
        if value and alpha == 1 and (state.over or not seen):
            chart.ax.text(x + 0.42, y, _signed(value(state)), weight="bold", va="center")
    for depth in {depth for state, *_, depth in nodes if not state.over}:
        mover = ("Blue ●", "Orange ■")[(root.player + depth) % 2]
        chart.ax.text(-2, -tall * depth, f"{mover}\nto move", va="center", color="0.3")
    return chart


def _signed(value):
    return f"{value:+}".replace("-", "−") if value else "0"


def plot_node_counts(empty_cells, minimax, alpha_beta):
    chart = Chart(
        "The bigger the tree, the more of it alpha-beta skips",
        "empty cells in the position",
        "nodes looked at (log scale)",
    )
    for counts, style, name in (minimax, "o-", "minimax"), (alpha_beta, "s-", "alpha-beta"):
        chart.ax.semilogy(empty_cells, counts, style)
        end = max(zip(empty_cells, counts, strict=True))
        chart.ax.annotate(f"{name}\n{end[1]:,}", end, (8, -8), textcoords="offset points")
    chart.ax.set(xticks=empty_cells, xlim=(min(empty_cells) - 0.3, max(empty_cells) + 1.2))
    chart.ax.yaxis.set_major_formatter("{x:,.0f}")
    return chart


def draw_search(root, path):
    """A search tree: its first moves as boards, deeper nodes as dots, the latest path in green."""
    moves = root.state.moves()
    leader = max(root.children, key=lambda child: child.visits)
    leaders = sum(child.visits == leader.visits for child in root.children)
    news = f"{leader.state.history[-1]} has the most visits" if leaders == 1 else "no move leads"
    title = f"After {root.visits} simulation{'s' * (root.visits > 1)}, {news}"
    chart = _canvas(title, (8.5, 4.6), (-1, 2 * len(moves) - 1), (-4.5, 0.5))
    top = len(moves) - 1
    _draw_board(chart.ax, root.state, top, 0)
    for child in root.children:
        x = 2 * moves.index(child.state.history[-1])
        chart.ax.plot([top, x], [-0.36, -0.94], **_edge(child in path))
        _draw_board(chart.ax, child.state, x, -1.3)
        visits = f"{child.visits} visit{'s' * (child.visits > 1)}"
        label = f"{child.state.history[-1]}: {visits}\naverage {child.total / child.visits:+.2f}"
        chart.ax.text(x, -1.75, label.replace("-", "−"), ha="center", va="top", size=10)
        nodes, leaves = _lay_out(child, lambda node: node.children)
        step = min(0.25, 1.8 / leaves)
        spots = [(x + step * (c - (leaves - 1) / 2), -2.3 - 0.5 * d) for *_, c, d in nodes]
        for (node, parent, *_), spot in list(zip(nodes, spots, strict=True))[1:]:
            ends = zip(spots[parent], spot, strict=True)
            chart.ax.plot(*ends, marker=".", **_edge(node in path))
    return chart


def _edge(latest):
    return {"color": GREEN, "lw": 3, "zorder": 2.5} if latest else {"color": GREY, "lw": 0.8}


def a_won_game(move=16):
    """A game of quick Triplets in which Player 1 follows a plan, and plays anything in between."""
    state, rng = Triplets(quick=True).start(), default_rng(3)
    while len(state.history) < move and not state.over:
        row, column = divmod(len(state.history), state.game.columns)
        state = state.play(rng.choice(state.moves()) if column else f"B@d{row + 1}")
    return state
