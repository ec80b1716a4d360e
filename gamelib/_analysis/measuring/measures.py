"""What a table of games says about the rules. docs/balance.md defines each measure."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamelib._analysis.showing.findings import estimates, spell
from gamelib._analysis.stats.intervals import Estimate, mean, share, widest_gap
from gamelib._core.options import listing, suggestion
from gamelib._simulation.move_table import move_table

#: The measures that are not shares, and what each counts.
UNITS = {
    "length": "turns in a game",
    "score": "points at the end",
    "margin": "points between first and second at the end",
    "lead changes": "changes of lead in a game",
    "choices": "legal moves in a turn",
}
#: Measures that need every move look at no more games than this.
MOST_IN_DETAIL = 10_000
_POSITIVE, _FRACTION = (0.0, math.inf), (0.0, 1.0)


def measure_games(results: pd.DataFrame, in_detail: int = MOST_IN_DETAIL) -> dict[str, Estimate]:
    """Every measure that applies to a table from `simulate`."""
    sides, winner = results.attrs["sides"], winners(results)
    found = {f"{name} wins": share(winner == n) for n, name in enumerate(side_names(results))}
    found["no winner"] = share(winner < 0)
    if sides > 1:
        found["seat gap"] = seat_gap(results)
    found["length"] = mean(results["turns"], within=_POSITIVE)
    totals = np.sort(_totals(results, results.attrs["seats"], sides), axis=1)
    if sides > 1:
        found["margin"] = mean(totals[:, -1] - totals[:, -2], within=_POSITIVE)
    else:
        found["score"] = mean(totals[:, 0])
    sample = results.head(in_detail)
    turns = move_table(sample)
    if sides > 1:
        found |= _drama(sample, turns)
    return found | _pace(turns)


def winners(results: pd.DataFrame) -> NDArray[np.int8]:
    """The side that won each game, or -1."""
    return results["winner"].to_numpy(dtype=np.int8, na_value=-1)


def side_names(results: pd.DataFrame) -> list[str]:
    seats, sides = results.attrs["seats"], results.attrs["sides"]
    return [f"{'player' if sides == seats else 'team'} {side + 1}" for side in range(sides)]


def seat_gap(results: pd.DataFrame, confidence: float = 0.95) -> Estimate:
    winner = winners(results)
    wins = [int((winner == side).sum()) for side in range(results.attrs["sides"])]
    return widest_gap(wins, len(results), confidence)


def _totals(table: pd.DataFrame, seats: int, sides: int) -> NDArray[np.int64]:
    """A column of points for each side."""
    totals = np.zeros((len(table), sides), np.int64)
    for seat in range(seats):
        totals[:, seat % sides] += table[f"score_{seat}"].to_numpy()
    return totals


def _drama(results: pd.DataFrame, turns: pd.DataFrame) -> dict[str, Estimate]:
    """The lead is read after each round, or whoever moves first would always seem to have it."""
    following = turns[["game", "player"]].shift(-1, fill_value=-1)
    rounds = turns[(following["game"] != turns["game"]) | (following["player"] < turns["player"])]
    totals = _totals(rounds, results.attrs["seats"], results.attrs["sides"])
    at_top = totals == totals.max(axis=1, keepdims=True)
    row = results.index.get_indexer(pd.Index(rounds["game"]))

    alone = at_top.sum(axis=1) == 1
    led, leader = row[alone], at_top[alone].argmax(axis=1)
    changed = (led[1:] == led[:-1]) & (leader[1:] != leader[:-1])
    changes = np.bincount(led[1:][changed], minlength=len(results))

    winner = winners(results)
    behind = ~at_top[np.arange(len(row)), winner[row]]
    came_back = np.bincount(row[behind], minlength=len(results)) > 0
    return {
        "lead changes": mean(changes, within=_POSITIVE),
        "comebacks": share(came_back[winner >= 0]),
    }


def _pace(turns: pd.DataFrame) -> dict[str, Estimate]:
    """The turns of one game are not independent, so each game gives one value."""
    game = turns["game"]
    number = turns.groupby(game).cumcount() + 1
    length = number.groupby(game).max()
    last_point = number[turns["points"] != 0].groupby(game).max() / length
    forced, one_turn = (turns["choices"] == 1).groupby(game).mean(), 1 / length.mean()
    return {
        "last point": mean(last_point.dropna(), within=_FRACTION, step=one_turn),
        "choices": mean(turns["choices"].groupby(game).mean(), within=_POSITIVE),
        "forced moves": mean(forced, within=_FRACTION, step=one_turn),
    }


def tidy(found: dict[str, dict[str, Estimate]], by: str) -> pd.DataFrame:
    """A row for each measure of each run."""
    rows = [(run, name, *value) for run, values in found.items() for name, value in values.items()]
    return pd.DataFrame(rows, columns=[by, "measure", *Estimate._fields])


def side_by_side(table: pd.DataFrame, by: str, changes: bool = False) -> pd.DataFrame:
    """A tidy table for reading: a row for each measure, and a column for each run."""
    cells: dict[str, dict[str, str]] = {}
    for run, name, value in zip(table[by], table["measure"], estimates(table), strict=True):
        mark = " *" if changes and value.leaves_out(0) else ""
        cells.setdefault(run, {})[name] = spell(value, name not in UNITS, changes) + mark
    names = sorted(table["measure"].unique(), key=lambda name: not name.endswith(" wins"))
    return pd.DataFrame(cells, index=names).fillna("")


def rows_for(table: pd.DataFrame, measure: str, *others: str) -> pd.DataFrame:
    known = [*others, *table["measure"].unique()]
    if measure not in known:
        hint = suggestion(str(measure), known)
        raise ValueError(f"measure must be {listing(map(repr, known))}, not {measure!r}{hint}")
    return table[table["measure"] == measure]


def axis_label(measure: str) -> str:
    shares = {
        "seat gap": "best seat's win rate less the worst's",
        "comebacks": "share of wins that came from behind",
        "last point": "share of the game played when the last point falls",
        "forced moves": "share of turns with one legal move",
    }
    return (UNITS | shares).get(measure, "share of games")
