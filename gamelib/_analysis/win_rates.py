"""How often each side won."""

import numpy as np
import pandas as pd

from gamelib._analysis.measuring.tables import side_names, wins_of
from gamelib._analysis.measuring.verdicts import repeated
from gamelib._analysis.stats.intervals import wilson
from gamelib._simulation.evidence import evidence
from gamelib._system.progress import say_once


def win_rates(results: pd.DataFrame) -> pd.DataFrame:
    """Each side's share of the games in `results`, with a 95% interval from `low` to `high`.

    If the players repeat themselves, the interval rests on the distinct games alone.

    >>> from gamelib import Terzetto, simulate
    >>> win_rates(simulate(Terzetto(), games=100_000, seed=1)).round(2)
               rate   low  high
    player 1   0.34  0.33  0.34
    player 2   0.20  0.20  0.20
    no winner  0.46  0.46  0.47
    """
    wins = wins_of(results)
    rates, games = (
        np.array([*wins, len(results) - sum(wins)]) / len(results),
        len(evidence(results)),
    )
    if games < len(results):
        say_once(repeated(games, len(results)).strip())
    low, high = wilson(rates * games, games)
    table = {"rate": rates, "low": low, "high": high}
    return pd.DataFrame(table, index=[*side_names(results), "no winner"])
