"""Which games are evidence. Two bots that never use their `rng` play one game over and over."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from gamelib._simulation.replay import games_of

#: A table that does not say whether luck played a part may be this many such runs, joined.
_FEW = 4
_ENOUGH_TO_TELL = 200


def are_repeats(distinct: int, games: int, by_chance: bool | None) -> bool:
    """Whether games between the same bots in the same seats count once each, however often played.

    `by_chance` is whether a bot used its `rng` or chance moved. Then each game is a fresh draw,
    even in a game so small that draws coincide, unless the luck never changed a move.
    """
    if distinct == 1 or by_chance:
        return distinct == 1 < games
    return 2 * distinct <= games and (by_chance is not None or distinct <= _FEW)


def evidence(results: pd.DataFrame) -> pd.DataFrame:
    """The rows that count: all of them, or else one for each distinct game."""
    games: Sequence[object]
    if "moves" in results:
        games, by_chance = list(results["moves"]), results.attrs.get("by_chance")
    elif not results.attrs.get("moves_kept", True) and _one_outcome(results):
        games, by_chance = [], True
        with suppress(ValueError):  # the games cannot be seen, but these bots do draw lots
            games = games_of(results.head(_ENOUGH_TO_TELL))
    else:
        return results
    firsts = np.flatnonzero(~pd.Series(games, dtype=object).duplicated())
    return results.iloc[firsts] if are_repeats(len(firsts), len(games), by_chance) else results


def _one_outcome(results: pd.DataFrame) -> bool:
    outcomes = results.filter(regex=r"^(winner|turns|score_\d)$")
    return all((part.nunique(dropna=False) == 1).all() for part in (outcomes.head(50), outcomes))
