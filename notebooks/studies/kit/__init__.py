"""What the studies need but their readers do not: sample sizes, and the look of the figures."""

import os
from pathlib import Path

import matplotlib.pyplot as plt

#: The tests run every cell on small samples, which are too small to bear out the findings.
QUICK = bool(os.environ.get("NOTEBOOKS_QUICK"))

plt.style.use(Path(__file__).parents[2] / "figures.mplstyle")


def sample(games, least=4):
    """How many games to play: all of them, except in the tests."""
    return max(least, games // 50) if QUICK else games


def confirm(claim):
    """Assert a finding that rests on a full-sized sample."""
    assert claim or QUICK, "the numbers above no longer support this finding"
