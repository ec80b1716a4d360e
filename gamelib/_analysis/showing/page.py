"""Findings as one web page, which needs nothing else and runs nothing."""

from __future__ import annotations

import base64
import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from gamelib._analysis.showing.glossary import HOW_TO_READ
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
img {{ display: block; width: 45em; max-width: 100%; margin: 1.5em 0; }}
dl {{ display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .2em 1em; }}
dt {{ font-weight: 600; }}
dd {{ margin: 0; }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
{figures}
<h2>How to read this</h2>
<dl>{terms}</dl>
<p><small>Made with gamelib.</small></p>
</body>
</html>
"""


def write_page(
    path: str | os.PathLike[str],
    title: str,
    body: str,
    figures: Sequence[Callable[..., Axes]],
    background: Mapping[str, str],
) -> None:
    """Only `body` is HTML."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"findings are saved as a web page, so end {os.fspath(path)!r} in .html")
    used = {t: m for t, m in HOW_TO_READ.items() if re.search(t, title + body, re.IGNORECASE)}
    terms = "".join(
        f"<dt>{escape(term)}</dt><dd>{escape(meaning)}</dd>"
        for term, meaning in (used | dict(background)).items()
    )
    images = "\n".join(map(_image, figures))
    page = _PAGE.format(title=escape(title), body=body, figures=images, terms=terms)
    write_atomically(path, page.encode())


def _image(draw: Callable[..., Axes]) -> str:
    from matplotlib.figure import Figure  # not pyplot, which would show it in a notebook too

    figure, png = Figure(layout="constrained"), io.BytesIO()
    ax = draw(ax=figure.subplots())
    figure.set_size_inches(7.5, height_for(len(ax.get_yticks()), max(len(ax.containers), 2)))
    figure.savefig(png, format="png", dpi=150)
    data = base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{escape(ax.get_title("left"))}" src="data:image/png;base64,{data}">'
