"""The lab's one kind of figure: a row for each estimate, with its interval."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from gamelib._analysis.stats.intervals import Estimate
from gamelib._pictures.palette import on_paper

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_BINS = 40
_MARKERS = "osD^x"
_INKS = ("side0", "side1", "side2", "side3", "muted")


def draw_estimates(
    ax: Axes | None,
    rows: Sequence[str],
    series: Mapping[str, Sequence[Estimate | None]],
    *,
    title: str,
    label: str,
    basis: str,
    percent: bool = True,
    line: float | None = None,
    tolerance: float | None = None,
    shapes: Sequence[pd.Series[int]] = (),
) -> Axes:
    """Each series has an estimate, or None, for each row. `basis` names the bots and the seed.

    `shapes` has, for each row, how many games had each value.
    """
    if ax is None:
        ax = _new_axes(height_for(len(rows), len(series) + 3 * bool(shapes)))
    if shapes:
        _draw_shapes(ax, shapes)
        label += "; grey bars show how the games are spread"
    for number, (name, values) in enumerate(series.items()):
        shift = (number - (len(series) - 1) / 2) * 0.6 / len(series)
        _draw_series(ax, name, values, shift, 4 if name == "no winner" else number % 5)
    if line is not None:
        ax.axvline(line, color=on_paper("muted"), linewidth=1, linestyle="--", zorder=1)
    if tolerance is not None:
        ax.axvspan(0, tolerance, color=on_paper("faint"), zorder=0, label="within tolerance")
    for row in range(1, len(rows)):
        ax.axhline(row - 0.5, color=on_paper("faint"), linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(rows)), [_plain(row, 36) for row in rows])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.locator_params(axis="x", nbins=6)
    if percent:
        ax.xaxis.set_major_formatter(lambda x, _: f"{round(100 * x, 6):zg}%".replace("-", "−"))
    ax.set_xlabel(_plain(f"{label}\n({basis}, 95% intervals)", 64))
    ax.set_title(_plain(title, 52), loc="left", fontsize="medium", fontweight="bold")
    if len(series) > 1 or tolerance is not None:
        ax.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def height_for(rows: int, series: int) -> float:
    """In inches."""
    return min(1.5 + rows * (0.3 + 0.1 * series), 30)


def _draw_shapes(ax: Axes, shapes: Sequence[pd.Series[int]]) -> None:
    values = np.concatenate([shape.index.to_numpy(float) for shape in shapes])
    span = np.ptp(values) or 1
    whole = (values == values.round()).all()
    width = np.ceil(span / _BINS) if whole else span / _BINS
    edges = values.min() - (0.5 if whole else width / 2) + width * np.arange(span // width + 3)
    for row, shape in enumerate(shapes):
        games = np.histogram(shape.index, edges, weights=shape)[0]
        floor, heights = row + 0.45, 0.85 * games / max(games.max(), 1)
        ax.stairs(floor - heights, edges, baseline=floor, fill=True, color="0.8", zorder=0)


def _new_axes(height: float) -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(7.5, height), layout="constrained")[1]


def _draw_series(
    ax: Axes, name: str, values: Sequence[Estimate | None], shift: float, style: int
) -> None:
    points = [(row + shift, *value[:3]) for row, value in enumerate(values) if value is not None]
    y, estimate, low, high = np.array(points, dtype=float).reshape(-1, 4).T
    ax.errorbar(
        estimate,
        y,
        xerr=np.nan_to_num(np.maximum([estimate - low, high - estimate], 0), posinf=0),
        fmt=_MARKERS[style],
        color=on_paper(_INKS[style]),
        markersize=5,
        capsize=3,
        label=name,
    )


def _plain(text: str, width: int) -> str:
    """Wrapped, and with no dollar sign that matplotlib would take for mathematics."""
    lines = (textwrap.fill(line, width, max_lines=4) for line in text.splitlines())
    return "\n".join(lines).replace("$", r"\$")
