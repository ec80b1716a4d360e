"""How the lab's results show themselves: as text, as HTML, as a saved page, and as charts.

A result lists its words and tables once, in `_blocks`. The first three forms are made from that.
"""

import base64
import inspect
import io
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamelib._analysis.stats import UNKNOWN, Estimate
from gamelib._model import BUILT_IN, BoardGame, Game, listing, player_name
from gamelib._system.files import write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:  # matplotlib is slow to import, so that waits until something is drawn
    Axes = Any

#: A "hint" is a note for whoever is at the keyboard, so a saved page leaves it out.
Block: TypeAlias = (
    tuple[Literal["title", "text", "warning", "code", "note", "hint"], str]
    | tuple[Literal["verdict"], str, str]
    | pd.DataFrame
)

_BOTS = {
    "random": "a bot that makes any legal move, at random",
    "greedy": "a bot that takes whatever scores best at once",
    r"MCTS\(simulations=(\d+)\)": r"a bot that looks ahead by trying out \1 games before each move",
}
#: A saved page explains those of these terms that it uses.
_GLOSSARY = {
    "bots": "programs that play the game. A finding is about the players named, and may not hold "
    "for stronger or weaker ones",
    "MCTS": "a bot that looks ahead, by trying out games (simulations) before each move. The "
    "number says how many, and more is stronger",
    "95% interval": "the range in brackets, or the line in a chart. It allows for luck: 19 in 20 "
    "of such ranges hold the true value",
    "fair": "no seat wins much more often than another. A seat is a place in the order of play",
    "no contest": "more than nine games in ten have no winner",
    "undecided": "these games are not enough to tell",
    "seed": "the number that makes the same games come out again",
}
_TEXT_WIDTH = 96
_TAGS = {
    "title": '<p style="font-size:1.15em;margin:.7em 0 .3em"><b>{}</b></p>',
    "text": '<p style="margin:.4em 0">{}</p>',
    "verdict": '<p style="margin:.4em 0"><b>{}</b> {}</p>',
    "warning": '<p style="margin:.3em 1em;padding-left:.6em;border-left:3px solid #d80">{}</p>',
    "code": '<pre style="font-family:monospace;white-space:pre-wrap;margin:.3em 1em .8em">{}</pre>',
    "note": '<p style="font-size:.9em;opacity:.75;margin:.3em 0">{}</p>',
}
# On a phone, each row of a table becomes a short list, so that nothing has to scroll sideways.
_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 56em;
  margin: 1.5em auto; padding: 0 1em; overflow-wrap: break-word; }}
h1 {{ font-size: 1.35em; line-height: 1.3; }} h2 {{ font-size: 1.2em; margin-top: 1.6em; }}
table {{ border-collapse: collapse; font-size: .9em; }} tr {{ border-bottom: 1px solid #ddd; }}
th, td {{ padding: .25em .6em; text-align: right; }}
img {{ display: block; margin: 1.5em 0; }} dt {{ font-weight: 600; }} dd {{ margin: 0 0 .5em; }}
@media (max-width: 40em) {{
  thead, td:empty {{ display: none; }} table, tbody, tr, th {{ display: block; }}
  td {{ display: flex; justify-content: space-between; gap: 1em; padding-block: 0; }}
  td::before {{ content: attr(data-column); white-space: normal; text-align: left; }}
}}
</style></head>
<body><h1>{title}</h1>{body}<p><small>Made with gamelib.</small></p></body></html>
"""


class Findings:
    """A result that reads well in a notebook and in a terminal, and can be saved as a page."""

    #: What the reader of a saved page cannot know: the rules, their options, and who played.
    _background: Mapping[str, str] = {}
    #: A line of help for each term that needs one. A table shows it under that row's name.
    _terms: Mapping[str, str] = {}

    def plot(self, *, ax: Axes | None = None) -> Axes:
        raise NotImplementedError

    def _blocks(self) -> Iterator[Block]:
        """The first block is the title."""
        raise NotImplementedError

    def _conclusion(self) -> str:
        """The result in a sentence, with which the saved page opens."""
        return " ".join(_as_text(next(self._blocks())).split())

    def _figures(self) -> list[Callable[..., Axes]]:
        """The charts of the saved page. Each takes `ax=`."""
        return [self.plot]

    def __repr__(self) -> str:
        return "\n".join(map(_as_text, self._blocks())).replace("\n\n\n", "\n\n").strip()

    def _repr_html_(self) -> str:
        # The classes keep MathJax away from dollar signs in names.
        body = _as_html(self._blocks(), self._terms)
        return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:70em">{body}</div>'

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one web page that anybody can read. It holds its charts, and runs no script."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"findings are saved as a web page: end {os.fspath(path)!r} in .html")
        _, *blocks = (block for block in self._blocks() if _kind(block) != "hint")
        words = list(takewhile(lambda block: _kind(block) not in ("title", "table"), blocks))
        title, terms = escape(self._conclusion()), self._terms
        sections = {
            "What was tested": _definitions(self._background),
            "What we found": _as_html(words, terms),
            "The numbers": _as_html(blocks[len(words) :], terms),
        }
        text = " ".join([title, *sections.values()]).casefold()
        used = {term: line for term, line in _GLOSSARY.items() if term.casefold() in text}
        unexplained = {t: line for t, line in terms.items() if escape(line).casefold() not in text}
        sections["Terms"] = _definitions(used | unexplained)
        sections["What we found"] += "".join(map(as_image, self._figures()))
        body = "\n".join(f"<h2>{name}</h2>\n{html}" for name, html in sections.items() if html)
        page = re.sub(r"(?<=\w)\(\)", "", _PAGE.format(title=title, body=body))  # as in Tricole()
        write_atomically(path, page.encode())


def _kind(block: Block) -> str:
    return "table" if isinstance(block, pd.DataFrame) else block[0]


def _as_text(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            return f"\n{block.rename_axis(columns=None).to_string(line_width=_TEXT_WIDTH + 30)}\n"
    kind, text = block[0], " ".join(block[1:])
    if kind == "code":
        return textwrap.indent(text, "    ")
    first, rest = ("  ! ", "    ") if kind == "warning" else ("", "")
    return textwrap.fill(
        text, _TEXT_WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _as_html(blocks: Iterable[Block], terms: Mapping[str, str]) -> str:
    return "".join(
        _table(block, terms)
        if isinstance(block, pd.DataFrame)
        else _TAGS.get(block[0], _TAGS["note"]).format(*map(escape, block[1:]))
        for block in blocks
    )


def _table(table: pd.DataFrame, terms: Mapping[str, str]) -> str:
    columns = [escape(str(name)) for name in table.columns]
    html = f"<thead><tr><th></th>{''.join(f'<th>{name}</th>' for name in columns)}</tr></thead>"
    for name, *values in table.itertuples():
        html += f'<tr><th style="text-align:left;min-width:12em">{escape(str(name))}'
        html += f'<div style="font-weight:normal;opacity:.75">{escape(terms.get(name, ""))}</div>'
        html += "</th>"
        for column, value in zip(columns, values, strict=True):
            html += f'<td data-column="{column}" style="white-space:pre">{escape(str(value))}</td>'
        html += "</tr>"
    return f'<div style="overflow-x:auto"><table style="margin:.6em 0">{html}</table></div>'


def _definitions(lines: Mapping[str, str]) -> str:
    rows = [
        f"<dt>{escape(term)}</dt><dd>{escape(text)}</dd>" for term, text in lines.items() if text
    ]
    return f"<dl>{''.join(rows)}</dl>" if rows else ""


# What was played, and by whom.


def describe_rules(games: Mapping[str, Game]) -> dict[str, str]:
    """What each game and house rule says about itself, and the options that it was played with."""
    classes = (cls for game in games.values() for cls in reversed(type(game).__mro__))
    lines = {cls.__name__: summary_of(cls) for cls in classes if cls not in BoardGame.__mro__}
    for name, game in games.items():
        if len(games) == 1:
            lines["Options"] = _describe_options(game)
        else:
            lines[f"Rules of {name}"] = f"{type(game).__name__}. {_describe_options(game)}"
    return lines


def option_help(rules: type[Game]) -> dict[str, str]:
    """A game's docstring lists its options, each as a name, two spaces and a line of help."""
    text = "\n".join(cls.__doc__ or "" for cls in reversed(rules.__mro__))
    return dict(re.findall(r"^ *(\w+)  +(.+)$", text, re.MULTILINE))


def _describe_options(game: Game) -> str:
    """Every option of a house rule, and those of the game below it that have been changed."""
    ours = {n for kind in BUILT_IN.values() if isinstance(game, kind) for n in kind._defaults}
    lines, parts = option_help(type(game)), []
    for name in (name for name in game._defaults if name in game.options or name not in ours):
        value, meaning = getattr(game, name), f" ({lines[name]})" if name in lines else ""
        shown = ("no", "yes")[value] if isinstance(value, bool) else value
        parts.append(f"{name.replace('_', ' ').capitalize()}{meaning}: {shown}.")
    return " ".join(parts) or "The usual options."


def describe_players(table: pd.DataFrame) -> str:
    if "record" in table:
        names = pd.Series(table.filter(regex=r"^name_\d").to_numpy().ravel()).dropna().unique()
        return f"{listing(names, 'and') if len(names) else 'Unnamed players'}, from records."
    bots = table.attrs.get("bots", ["players who are not known"])
    # A user's bot may have the name of one of ours. Older tables do not say whose they were.
    for name, words in _BOTS.items() if table.attrs.get("our_bots", True) else ():
        bots = [re.sub(f"^{name}$", words, bot) for bot in bots]
    if len(set(bots)) == 1:
        return f"In every seat, {bots[0]}."
    return " ".join(f"{player_name(seat)} was {bot}." for seat, bot in enumerate(bots))


def summary_of(thing: object) -> str:
    """The first paragraph of a function's or a class's own docstring."""
    text = thing.__doc__ if inspect.isfunction(thing) or inspect.isclass(thing) else None
    return " ".join((text or "").strip().split("\n\n")[0].split())


# The two charts: who wins, as stacked bars, and estimates with their intervals. Both have a row for
# each run, with its name above it. So a long name needs no margin, and a chart fits on a phone.

#: For each side: its colour, the colour of text on it, and its marker. They differ in lightness
#: too, for readers who cannot tell the hues apart.
_SIDES = (
    ("#0072B2", "white", "o"),
    ("#E69F00", "black", "s"),
    ("#004D38", "white", "D"),
    ("#E3A8C9", "black", "^"),
)
_NO_WINNER = ("#DDDDDD", "black", "")
_BINS = 40


class Caption(NamedTuple):
    title: str
    #: What is measured along the axis.
    label: str
    #: What the chart rests on, such as the bots and the seed.
    basis: str
    percent: bool = True


#: For each entry in a chart's legend: an estimate for each row, by the row's name. The first entry
#: must have every row.
Series: TypeAlias = Mapping[str, Mapping[str, Estimate]]


def draw_outcomes(ax: Axes | None, caption: Caption, outcomes: Series) -> Axes:
    """A bar for each row, divided among the `outcomes`: each side's wins, and last "no winner".

    Between two sides the ties go in the middle, so that each side's wins start from an edge.
    """
    names, rows = list(outcomes), list(outcomes["no winner"])
    ax = _frame(ax, rows, caption)
    styles = dict(zip(names[:-1], _SIDES * len(names), strict=False)) | {names[-1]: _NO_WINNER}
    order = [names[0], names[2], names[1]] if len(names) == 3 else names
    y, left = np.arange(len(rows)), np.zeros(len(rows))
    for name in order:
        fill, ink, _ = styles[name]
        width, low, high, _ = np.nan_to_num([outcomes[name].get(row, UNKNOWN) for row in rows]).T
        bars = ax.barh(y, width, 0.5, left, color=fill, edgecolor="white", label=name)
        numbers = [f"{part:.0%}" if part >= 0.06 else "" for part in width]
        ax.bar_label(bars, numbers, label_type="center", color=ink)
        if name != names[-1]:
            # The interval goes on the end of the bar that would move if the estimate did.
            # Neighbours' intervals may overlap, so they take turns at the top and the bottom.
            errors = np.maximum([width - low, high - width], 0)
            end, errors = (left, errors[::-1]) if name == order[-1] else (left + width, errors)
            # A row that has no such seat gets no interval.
            height = np.where(high > 0, y + (0.18, -0.18)[names.index(name) % 2], np.nan)
            ax.errorbar(end, height, xerr=errors, fmt="none", color="black", capsize=2, lw=1)
        left += width
    ax.set_xlim(0, 1)
    _add_legend(ax)
    return ax


def draw_estimates(
    ax: Axes | None,
    caption: Caption,
    series: Series,
    line: float | list[float] | None = None,
    spreads: Sequence[NDArray[Any]] = (),
) -> Axes:
    """Points with their intervals, and a dashed `line` at a value, or at a value for each row.

    `spreads` has an array for each row, with every game's value. They are drawn as histograms.
    """
    rows = list(next(iter(series.values())))
    ax = _frame(ax, rows, caption)
    for number, (name, values) in enumerate(series.items()):
        colour, _, marker = _SIDES[number]
        estimate, low, high, _ = np.array([values.get(row, UNKNOWN) for row in rows]).T
        errors = np.nan_to_num(np.maximum([estimate - low, high - estimate], 0), posinf=0)
        y = np.arange(len(rows)) + (number - (len(series) - 1) / 2) / 4
        ax.errorbar(estimate, y, xerr=errors, fmt=marker, color=colour, capsize=3, label=name)
    if spreads:
        _draw_histograms(ax, spreads)
    if line is not None:
        top = np.arange(len(rows)) - 0.5
        ax.vlines(np.broadcast_to(line, top.shape), top, top + 1, "0.4", "dashed", lw=1, zorder=1)
    for row in range(len(rows)):
        ax.axhline(row, color="0.92", linewidth=1, zorder=0)
    if len(series) > 1 or spreads:
        _add_legend(ax)
    return ax


def _draw_histograms(ax: Axes, spreads: Sequence[NDArray[Any]]) -> None:
    values = np.concatenate(spreads)
    span, whole = np.ptp(values) or 1, (values == values.round()).all()
    width = np.ceil(span / _BINS) if whole else span / _BINS
    edges = values.min() - (0.5 if whole else width / 2) + width * np.arange(span // width + 3)
    for row, spread in enumerate(spreads):
        games = np.histogram(spread, edges)[0]
        floor, name = row + 0.3, None if row else "how the games are spread"
        top = floor - 0.55 * games / max(games.max(), 1)
        ax.stairs(top, edges, baseline=floor, fill=True, color="0.75", zorder=0, label=name)


def as_image(draw: Callable[..., Axes]) -> str:
    """An `<img>` of what `draw(ax=...)` draws. It is narrow, so that a phone shows it legibly."""
    from matplotlib.figure import Figure  # not pyplot, which would also show it in a notebook

    figure, png = Figure(figsize=(4.6, 4), layout="constrained"), io.BytesIO()
    ax = draw(ax=figure.subplots())
    title = ax.get_title("left")
    figure.set_figheight(_height_for(len(ax.get_yticks())) + 0.2 * len(title.splitlines()))
    figure.savefig(png, format="png", dpi=200)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    alt = escape(" ".join(title.split()))
    return f'<img alt="{alt}" style="width:32em;max-width:100%" src="{source}">'


def _height_for(rows: int) -> float:
    """In inches."""
    return min(1.6 + 0.6 * rows, 40)


def _frame(ax: Axes | None, rows: Sequence[str], caption: Caption) -> Axes:
    """Axes with their title and labels, and nothing drawn in them yet."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(7.5, _height_for(len(rows))), layout="constrained")[1]
    title, label, basis, percent = caption
    letters = int(11.5 * ax.figure.bbox.width / ax.figure.dpi)  # as many as fit on a line
    names = [_wrap(_shorten_middle(" ".join(row.split()), letters), letters) for row in rows]
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    ax.set_yticks(np.arange(len(rows)) - 0.29, names, ha="left", va="bottom", bbox=backing)
    ax.set_ylim(len(rows) - 0.55, -0.7)
    ax.tick_params(axis="y", length=0, pad=0)
    ax.set_axisbelow(False)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.locator_params(axis="x", nbins=6)
    if percent:
        ax.xaxis.set_major_formatter(lambda x, _: f"{round(100 * x, 6):zg}%".replace("-", "−"))
    ax.set_xlabel(_wrap(f"{label}\n({basis}; lines show 95% intervals)", letters))
    ax.set_title(_wrap(title, letters * 7 // 8), loc="left", fontsize="medium", fontweight="bold")
    return ax


def _add_legend(ax: Axes) -> None:
    """Above the first row, and below the title."""
    lines = -(-len(ax.get_legend_handles_labels()[1]) // 3)
    ax.set_ylim(top=-0.8 - 0.4 * lines)
    spacing = {"borderpad": 0, "borderaxespad": 0.1, "handlelength": 1, "columnspacing": 1.2}
    ax.legend(loc="upper left", ncols=3, frameon=False, fontsize="small", **spacing)


def _shorten_middle(text: str, width: int) -> str:
    """The end of a row's name has its level and its verdict, so that part is kept."""
    head = width // 4
    return text if len(text) <= width else f"{text[:head]}…{text[head + 1 - width :]}"


def _wrap(text: str, width: int) -> str:
    """Also escapes dollar signs, which matplotlib would take for mathematics."""
    parts = (textwrap.fill(part, width, max_lines=4) for part in text.splitlines())
    return "\n".join(parts).replace("$", r"\$")
