"""Sample sizes, and picking a few lines out of a comparison."""

import os

import pandas as pd

from kit import QUICK

if QUICK:  # a few games of each rule take far less time than compiling it
    os.environ["GAMELIB_INTERPRET"] = "1"

NOT_SHARES = ("length", "margin", "score")


def sample(games):
    """How many games to play: all of them, except in the tests, which run interpreted."""
    return 4 if QUICK else games


def change_in(comparison, measure):
    """How a measure differs in the second variant: `estimate`, `low` and `high`."""
    return comparison.differences.set_index("measure").loc[measure]


def spelt(row, sign=""):
    scale, unit = (1, "") if row.measure in NOT_SHARES else (100, "%")
    estimate, low, high = (f"{scale * x:{sign}z.1f}" for x in (row.estimate, row.low, row.high))
    return f"{estimate}{unit} ({low} to {high})"


def show(comparison, *measures):
    """Some of the measures of two variants, and the change from one to the other."""
    columns = {
        variant: {row.measure: spelt(row) for row in rows.itertuples()}
        for variant, rows in comparison.measures.groupby("variant", sort=False)
    }
    columns["change"] = {r.measure: spelt(r, "+") for r in comparison.differences.itertuples()}
    run = comparison.measures.drop_duplicates("variant").iloc[-1]
    print(
        f"{run.games:,} games each between {comparison.bots} bots, seed {comparison.seed}, "
        f"{run.engine}. Brackets hold 95% intervals."
    )
    return pd.DataFrame(columns).loc[list(measures)]
