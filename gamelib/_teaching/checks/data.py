"""Lesson 6's checks."""

from collections.abc import Mapping
from functools import cache

import pandas as pd

from gamelib._simulation.move_table import move_table
from gamelib._simulation.simulate import simulate
from gamelib._teaching.checks.games import SMALL_TRIPLETS
from gamelib._teaching.checks.trying import Answer, Hint, as_list, as_number, expect


@cache
def _games(count: int) -> pd.DataFrame:
    """A table like the lesson's. An answer gets a copy, which it may alter."""
    games = simulate(SMALL_TRIPLETS, "random", games=count, seed=count)
    games["lead"] = games["score_0"] - games["score_1"]
    return games


def close_games(answer: Answer) -> str:
    for count, points in (60, 1), (60, 0), (25, 3), (25, 2):
        leads = _games(count)["lead"].tolist()
        close = sum(abs(lead) <= points for lead in leads)
        one_end = "Either player may be ahead, so the lead has a lowest value and a highest."
        got = answer(_games(count).copy(), points)
        if isinstance(got, pd.DataFrame):
            raise Hint("That is a table. Return how many rows it has, with len.")
        expect(
            f"a table of {count} games and points={points}",
            got,
            close,
            "Keep the games whose lead is from -points to points, and count them.",
            (sum(lead <= points for lead in leads), one_end),
            (sum(0 <= lead <= points for lead in leads), one_end),
            (sum(abs(lead) < points for lead in leads), "A lead of exactly `points` counts too."),
            (sum(0 < abs(lead) <= points for lead in leads), "A draw is close too."),
            (close / count, "That is the share. Return the number of games."),
        )
    return "Try close_games(games, 1) on the lesson's own table."


def biggest_moves(answer: Answer) -> str:
    for count in 5, 25:
        moves = move_table(_games(count))
        got = answer(moves.assign(column=moves["cell"].str[0], row=moves["cell"].str[1]))
        if isinstance(got, pd.DataFrame):
            got = got.set_index("game") if "game" in got else got
            if len(got.columns) != 1:
                raise Hint('That is a whole table. Pick its one column, with ["points"].')
            got = got.iloc[:, 0]
        if isinstance(got, Mapping | pd.Series):  # which may be in any order
            got = [value for _, value in sorted(got.items(), key=lambda item: as_number(item[0]))]
        numbers = [as_number(value) for value in as_list(got, "a number for each game")]
        if len(numbers) != count:
            raise Hint(f'For {count} games you gave {len(numbers)} values. Group by "game".')
        for game, number in enumerate(numbers):
            points = moves["points"][moves["game"] == game].tolist()
            expect(
                f"game {game} of a new table",
                number,
                max(points),
                'Take the max() of each game\'s "points".',
                (sum(points), "That is the game's total. We want its biggest single move."),
                (sum(points) / len(points), "That is the mean. We want the biggest."),
            )
    return "Try biggest_moves(moves).value_counts() to see how big a move can be."
