"""From rows of a table back to the games that they stand for."""

import numpy as np
import pandas as pd

from gamelib._bots.named import bot
from gamelib._core.game import Game, speller_of
from gamelib._core.moves import NO_MOVE
from gamelib._core.options import whole_number
from gamelib._core.state import State
from gamelib._simulation.batches import Job, Numbers
from gamelib._simulation.provenance import starting_state


def replay(results: pd.DataFrame, i: int, game: Game | None = None) -> State:
    """The final state of game number `i` of a table from `simulate`, however sorted or filtered.

    It is that very game, or an error. A house rule's table needs `game` once it has been saved
    and read into another kernel.

    >>> from gamelib import Tricole, simulate
    >>> results = simulate(Tricole(), games=1000, seed=1)
    >>> best = replay(results, results.score_0.idxmax())
    >>> bool(best.scores[0] == results.score_0.max())
    True
    """
    start = starting_state(results, game)
    row = results[game_numbers(results) == whole_number("i", i, 0)].head(1)
    if row.empty:
        raise KeyError(f"game {i} is not in this table")
    end = start.play(*map(speller_of(start.game).name, moves_of(row, start)[:-1].tolist()))
    check_scores(row, np.array([end.scores]))
    return end


def game_numbers(results: pd.DataFrame) -> Numbers:
    if results.index.name == "game":
        return results.index.to_numpy(np.int64)
    if "game" in results and pd.api.types.is_integer_dtype(results["game"]):
        return results["game"].to_numpy(np.int64)
    raise ValueError("this table has lost its game numbers: keep the index that simulate gave it")


def moves_of(results: pd.DataFrame, start: State) -> Numbers:
    """The moves of every game in a table, with NO_MOVE after each game's last."""
    attrs = results.attrs
    if not attrs["moves_kept"]:
        job = Job(start, tuple(map(bot, attrs["bots"])), attrs["seed"])
        batch, log = job.logged(np.array(game_numbers(results)))
        if "turns" in results and (results["turns"].to_numpy() != batch.turns).any():
            raise _mismatch()
        return log
    if "moves" not in results:
        raise ValueError("these bots cannot be run again, so the table needs its moves column")
    code = speller_of(start.game).code
    games = ([*map(code, moves.split()), NO_MOVE] for moves in results["moves"])
    return np.fromiter((move for moves in games for move in moves), np.int64)


def check_scores(results: pd.DataFrame, scores: Numbers) -> None:
    for seat, replayed in enumerate(scores.T):
        if f"score_{seat}" in results and (results[f"score_{seat}"].to_numpy() != replayed).any():
            raise _mismatch()


def _mismatch() -> ValueError:
    return ValueError(
        "played again, the games do not match the table: either the table was edited, "
        "or a rule depends on something outside the position"
    )
