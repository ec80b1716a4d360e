"""Findings as one web page, which needs nothing else and runs nothing."""

from __future__ import annotations

import base64
import io
import os
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gamelib._analysis.showing.glossary import PLAYERS, TERMS
from gamelib._analysis.showing.plots import height_for
from gamelib._system.files import write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 62em; margin: 2em auto; padding: 0 1em; }}
h1 {{ font-size: 1.6em; line-height: 1.2; }}
h2 {{ font-size: 1.2em; margin-top: 1.6em; }}
table {{ border-collapse: collapse; font-size: .85em; margin: .6em 0; }}
th, td {{ padding: .25em .6em; text-align: right; border-bottom: 1px solid #ddd; }}
tbody th {{ text-align: left; }}
img {{ display: block; max-width: 100%; margin: 1.5em 0; }}
dl {{ display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .2em 1em; }}
dt {{ font-weight: 600; }}
dd {{ margin: 0; }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
<p><small>Made with gamelib.</small></p>
</body>
</html>
"""


class Page(NamedTuple):
    """Only `findings` and `numbers` are HTML."""

    title: str
    rules: Mapping[str, str]
    findings: str
    numbers: str
    terms: Mapping[str, str]

    def write(self, path: str | os.PathLike[str], figures: Sequence[Callable[..., Axes]]) -> None:
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"findings are saved as a web page: end {os.fspath(path)!r} in .html")
        sections = {
            "What was tested": _definitions({**self.rules, **self._used(PLAYERS)}),
            "What we found": self.findings + "".join(map(image, figures)),
            "The numbers": self.numbers,
            "Terms": _definitions({**self._used(TERMS), **self.terms}),
        }
        body = "\n".join(f"<h2>{name}</h2>\n{html}" for name, html in sections.items() if html)
        page = _PAGE.format(title=escape(self.title), body=body)
        for game in self.rules:
            page = page.replace(f"{game}()", game)
        write_atomically(path, page.encode())

    def _used(self, meanings: Mapping[str, str]) -> dict[str, str]:
        text = " ".join([self.title, *self.rules.values(), self.findings, self.numbers]).casefold()
        return {term: meaning for term, meaning in meanings.items() if term.casefold() in text}


def _definitions(meanings: Mapping[str, str]) -> str:
    rows = (f"<dt>{escape(term)}</dt><dd>{escape(text)}</dd>" for term, text in meanings.items())
    return f"<dl>{''.join(rows)}</dl>" if meanings else ""


def image(draw: Callable[..., Axes]) -> str:
    """An `<img>` that holds what `draw(ax=...)` draws."""
    from matplotlib.figure import Figure  # not pyplot, which would show it in a notebook too

    figure, png = Figure(layout="constrained"), io.BytesIO()
    ax = draw(ax=figure.subplots())
    figure.set_size_inches(7.5, height_for(len(ax.get_yticks()), max(len(ax.containers), 2)))
    figure.savefig(png, format="png", dpi=150)
    data = base64.b64encode(png.getvalue()).decode()
    title = escape(" ".join(ax.get_title("left").split()))
    return f'<img alt="{title}" width="720" src="data:image/png;base64,{data}">'
