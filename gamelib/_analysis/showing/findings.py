"""How the lab's results show themselves: the same words and tables, as text or as HTML."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator
from html import escape
from typing import Literal, TypeAlias

import pandas as pd

from gamelib._analysis.stats.intervals import Estimate

Block: TypeAlias = (
    tuple[Literal["title", "text", "code", "note"], str]
    | tuple[Literal["verdict"], str, str]
    | pd.DataFrame
)

_WIDTH = 96
_TAGS = {
    "title": '<p style="font-size:1.15em;margin:.7em 0 .3em"><b>{}</b></p>',
    "text": '<p style="margin:.3em 0">{}</p>',
    "verdict": '<p style="margin:.3em 0"><b>{}</b> {}</p>',
    "code": '<pre style="font-family:monospace;white-space:pre-wrap;margin:.3em 1em .8em">{}</pre>',
    "note": '<p style="font-size:.9em;opacity:.75;margin:.3em 0">{}</p>',
}


class Findings:
    """A result that reads well in a notebook and in a terminal."""

    def _blocks(self) -> Iterator[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(map(_as_text, self._blocks())).replace("\n\n\n", "\n\n").strip()

    def _repr_html_(self) -> str:
        # The classes keep MathJax away from dollar signs in names.
        body = "".join(map(_as_html, self._blocks()))
        return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:64em">{body}</div>'


def _as_text(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            return f"\n{block.to_string(line_width=_WIDTH + 30)}\n"
    kind, text = block[0], " ".join(block[1:])
    if kind == "code":
        return textwrap.indent(text, "    ")
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)


def _as_html(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            table = block.to_html(border=0).replace("<td>", '<td style="white-space:nowrap">')
        table = table.replace("<table", '<table style="margin-left:0"', 1)
        return f'<div style="overflow-x:auto;margin:.6em 0">{table}</div>'
    return _TAGS[block[0]].format(*map(escape, block[1:]))


def spell(value: Estimate, percent: bool = True, signed: bool = False) -> str:
    """An estimate and its interval, to as many places as the interval deserves."""
    if math.isnan(value.estimate):
        return "no games"
    scale = 100 if percent else 1
    width = (value.high - value.low) * scale
    places = 0 if width >= 10 else 1 if percent or width >= 1 else 2
    places += not percent and width < 0.02 and abs(value.estimate) < 0.1
    style = f"{'+' if signed else ''}z,.{places}f"
    estimate, low, high = (format(number * scale, style) for number in value[:3])
    return f"{estimate}{'%' if percent else ''} ({low} to {high})"


def estimates(table: pd.DataFrame) -> list[Estimate]:
    """The rows of a tidy table."""
    return [Estimate(*row) for row in table[list(Estimate._fields)].itertuples(index=False)]


def percentage(fraction: float) -> str:
    return f"{fraction * 100:.3g}%"
