"""How often each side won."""

import numpy as np
import pandas as pd

from gamelib._analysis.stats.intervals import wilson


def win_rates(results: pd.DataFrame) -> pd.DataFrame:
    """Each side's share of the games in `results`, with a 95% interval from `low` to `high`.

    >>> from gamelib import Terzetto, simulate
    >>> win_rates(simulate(Terzetto(), games=100_000, seed=1)).round(2)
               rate   low  high
    player 1   0.34  0.33  0.34
    player 2   0.20  0.20  0.20
    no winner  0.46  0.46  0.47
    """
    if not isinstance(results, pd.DataFrame) or "winner" not in results:
        raise TypeError("win_rates takes the table that simulate returns, with its winner column")
    if results.empty:
        raise ValueError("the table has no games, so there are no rates")
    labels = side_labels(results)
    counts = results["winner"].value_counts()
    wins = [int(counts.get(side, 0)) for side in range(len(labels))]
    outcomes = np.array([*wins, len(results) - sum(wins)])
    low, high = wilson(outcomes, len(results))
    rates = {"rate": outcomes / len(results), "low": low, "high": high}
    return pd.DataFrame(rates, index=[*labels, "no winner"])


def side_labels(results: pd.DataFrame) -> list[str]:
    """pandas drops `attrs` when runs are joined, and then the score columns have to tell."""
    seats = results.attrs.get("seats") or sum(f"score_{seat}" in results for seat in range(4))
    if "sides" not in results.attrs and (
        not seats or (seats == 4 and not (results["winner"] > 1).any())
    ):
        raise ValueError(
            "this table no longer says who played: copy attrs over from one that simulate returned"
        )
    sides = results.attrs.get("sides", seats)
    return [f"{'team' if sides < seats else 'player'} {side + 1}" for side in range(sides)]
