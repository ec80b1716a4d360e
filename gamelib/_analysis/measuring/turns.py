"""The measures that need every move of a game."""

import math

import numpy as np
import pandas as pd

from gamelib._analysis.measuring.tables import NOBODY, side_scores, winners
from gamelib._analysis.stats.intervals import Estimate, mean, share

POSITIVE, FRACTION = (0.0, math.inf), (0.0, 1.0)


def drama(results: pd.DataFrame, turns: pd.DataFrame, worth: int) -> dict[str, Estimate]:
    """The lead is read after each round, or whoever moves first would always seem to have it."""
    following = turns[["game", "player"]].shift(-1, fill_value=-1)
    rounds = turns[(following["game"] != turns["game"]) | (following["player"] < turns["player"])]
    totals = worth * side_scores(rounds)
    at_top = totals == totals.max(axis=1, keepdims=True)
    row = pd.factorize(rounds["game"])[0]

    alone = at_top.sum(axis=1) == 1
    led, leader = row[alone], at_top[alone].argmax(axis=1)
    changed = (led[1:] == led[:-1]) & (leader[1:] != leader[:-1])
    changes = np.bincount(led[1:][changed], minlength=len(results))

    winner = winners(results)
    behind = ~at_top[np.arange(len(row)), winner[row]]
    came_back = np.bincount(row[behind], minlength=len(results)) > 0
    return {
        "lead changes": mean(changes, within=POSITIVE),
        "comebacks": share(came_back[winner != NOBODY]),
    }


def pace(turns: pd.DataFrame) -> dict[str, Estimate]:
    """The turns of one game are not independent, so each game gives one value."""
    game = turns["game"]
    number = turns.groupby(game).cumcount() + 1
    length = number.groupby(game).max()
    last_point = number[turns["points"] != 0].groupby(game).max() / length
    forced, one_turn = (turns["choices"] == 1).groupby(game).mean(), 1 / length.mean()
    return {
        "last point": mean(last_point.dropna(), within=FRACTION, step=one_turn),
        "choices": mean(turns["choices"].groupby(game).mean(), within=POSITIVE),
        "forced moves": mean(forced, within=FRACTION, step=one_turn),
    }
