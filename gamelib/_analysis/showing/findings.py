"""How the lab's results show themselves: the same words and tables, as text or as HTML."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable, Iterator
from html import escape
from itertools import takewhile
from typing import TYPE_CHECKING, Literal, TypeAlias

import pandas as pd

from gamelib._analysis.showing.page import Page
from gamelib._analysis.stats.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Block: TypeAlias = (
    tuple[Literal["title", "text", "warning", "code", "note", "hint"], str]
    | tuple[Literal["verdict"], str, str]
    | pd.DataFrame
)

_WIDTH = 96
_TAGS = {
    "title": '<p style="font-size:1.15em;margin:.7em 0 .3em"><b>{}</b></p>',
    "text": '<p style="margin:.3em 0">{}</p>',
    "verdict": '<p style="margin:.3em 0"><b>{}</b> {}</p>',
    "warning": '<p style="margin:.3em 1em;padding-left:.6em;border-left:3px solid #d80">{}</p>',
    "code": '<pre style="font-family:monospace;white-space:pre-wrap;margin:.3em 1em .8em">{}</pre>',
    "note": '<p style="font-size:.9em;opacity:.75;margin:.3em 0">{}</p>',
}
#: A hint is a note for whoever is at the keyboard, so a saved page leaves it out.
_TAGS["hint"] = _TAGS["note"]


class Findings:
    """A result that reads well in a notebook and in a terminal."""

    def plot(self, *, ax: Axes | None = None) -> Axes:
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one web page, with the figures in it and no script, for anybody to read."""
        title, *blocks = (block for block in self._blocks() if _kind(block) != "hint")
        words = list(takewhile(lambda block: _kind(block) not in ("title", "table"), blocks))
        findings, numbers = ("".join(map(_as_html, b)) for b in (words, blocks[len(words) :]))
        heading = self._heading(" ".join(_as_text(title).split()))
        page = Page(heading, self._rules(), findings, numbers, self._terms())
        page.write(path, self._figures())

    def _blocks(self) -> Iterator[Block]:
        """The first is the title."""
        raise NotImplementedError

    def _heading(self, title: str) -> str:
        """A page has no cell above it, to say what was asked."""
        return title

    def _figures(self) -> list[Callable[..., Axes]]:
        """Each takes `ax=`."""
        return [self.plot]

    def _rules(self) -> dict[str, str]:
        """A sentence on each game and house rule."""
        return {}

    def _terms(self) -> dict[str, str]:
        """Terms that a stranger needs to have explained."""
        return {}

    def __repr__(self) -> str:
        return "\n".join(map(_as_text, self._blocks())).replace("\n\n\n", "\n\n").strip()

    def _repr_html_(self) -> str:
        # The classes keep MathJax away from dollar signs in names.
        body = "".join(map(_as_html, self._blocks()))
        return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:64em">{body}</div>'


def _kind(block: Block) -> str:
    return "table" if isinstance(block, pd.DataFrame) else block[0]


def _as_text(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            return f"\n{block.to_string(line_width=_WIDTH + 30)}\n"
    kind, text = block[0], " ".join(block[1:])
    if kind == "code":
        return textwrap.indent(text, "    ")
    first, rest = ("  ! ", "    ") if kind == "warning" else ("", "")
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _as_html(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            table = block.to_html(border=0).replace("<td>", '<td style="white-space:nowrap">')
        table = table.replace("<table", '<table style="margin-left:0"', 1)
        return f'<div style="overflow-x:auto;margin:.6em 0">{table}</div>'
    return _TAGS[block[0]].format(*map(escape, block[1:]))


def estimates(table: pd.DataFrame) -> list[Estimate]:
    """The rows of a tidy table."""
    return [Estimate(*row) for row in table[list(Estimate._fields)].itertuples(index=False)]
