"""`report`: is a game fair, how does it play, and does skill pay?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from gamelib._analysis.budget import Plan, plan_report
from gamelib._analysis.measuring import measures
from gamelib._analysis.measuring.skill import average, doubling, over_random
from gamelib._analysis.measuring.verdicts import Verdict, fairness, skill_pays
from gamelib._analysis.running import arguments
from gamelib._analysis.running.arguments import Bots
from gamelib._analysis.showing.findings import Block, Findings, estimates, spell
from gamelib._analysis.showing.plots import draw_estimates
from gamelib._analysis.stats.intervals import Estimate
from gamelib._bots.named import Bot
from gamelib._core.game import Game
from gamelib._core.state import State, as_state
from gamelib._simulation.simulate import simulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def report(
    game: Game | State,
    bots: Bots | None = None,
    games: int | None = None,
    *,
    skill: bool | Sequence[int] = True,
    tolerance: float = 0.05,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Report:
    """Measure a game at several levels of play, and say whether it is fair and rewards skill.

    Each of `bots` is a level, and plays against itself. By default they are random, greedy and
    two small searches, with as many `games` of each as fit in half a minute. `skill` lists the
    simulations to double, such as `[100, 200]`; False leaves that part out. A game is fair if no
    two seats' win rates differ by more than `tolerance`.

    The result has the tables `measures`, `skill` and `verdicts`, and `plot(measure, ax=None)`.

    >>> from gamelib import Terzetto
    >>> found = report(Terzetto(), ["random"], games=10_000, skill=False, seed=1)
    >>> found.verdicts[["question", "bots", "verdict"]]
       question    bots verdict
    0  fairness  random  unfair
    """
    start, seed = as_state(game), arguments.seed_or_new(seed)
    tolerance = arguments.checked_tolerance(tolerance)
    plan = plan_report(start, bots, games, skill)

    def run(players: Bot | Sequence[Bot], count: int, seed: int) -> pd.DataFrame:
        return simulate(start, players, count, seed=seed, workers=workers, executor=executor)

    found, gains = {}, {}
    for name, (player, count) in plan.levels.items():
        found[name] = measures.measure_games(run(player, count, seed), plan.in_detail)
    for simulations in plan.doublings:
        gains[simulations] = doubling(run, start.game, simulations, plan.skill_games, seed)
    verdicts = [
        ("fairness", level, *fairness(values, tolerance))
        for level, values in found.items()
        if "seat gap" in values
    ]
    if gains:
        first = over_random(run, start.game, min(gains), plan.skill_games, seed)
        verdicts += _skill_verdicts(first, gains, tolerance)
    return Report(
        measures.tidy(found, "bots"),
        pd.DataFrame(
            [(2 * n, n, *gain) for n, gain in gains.items()],
            columns=["simulations", "against", *Estimate._fields],
        ),
        pd.DataFrame(verdicts, columns=["question", "bots", *Verdict._fields]),
        seed,
        tolerance,
        arguments.path_of(start.game),
        start,
        plan,
    )


def _skill_verdicts(
    first: Estimate, gains: dict[int, Estimate], tolerance: float
) -> list[tuple[str, str, str, int, str]]:
    basic = skill_pays(first, tolerance, f"In {first.games:,} games, the search")
    deeper = skill_pays(average(list(gains.values())), tolerance, "On average, a doubling")
    return [
        ("basic skill", f"MCTS {min(gains):,} v random", *basic),
        ("deeper search", f"MCTS {min(gains):,} to {2 * max(gains):,}", *deeper),
    ]


@dataclass(frozen=True, repr=False, eq=False)
class Report(Findings):
    """What `report` found."""

    measures: pd.DataFrame
    skill: pd.DataFrame
    verdicts: pd.DataFrame
    seed: int
    tolerance: float
    engine: str
    _start: State
    _plan: Plan

    def plot(self, measure: str = "wins", *, ax: Axes | None = None) -> Axes:
        """Draw `"wins"`, `"skill"` or any one of the measures, with 95% intervals."""
        rows = measures.rows_for(self.measures, measure, "wins", "skill")
        if measure == "wins":
            return self._plot_wins(ax)
        if measure == "skill":
            return self._plot_skill(ax)
        return draw_estimates(
            ax,
            _with_games(rows),
            {"measured": estimates(rows)},
            title=self._headline() if measure == "seat gap" else _extremes(rows, measure),
            label=measures.axis_label(measure),
            basis=f"seed {self.seed}",
            percent=measure not in measures.UNITS,
            tolerance=self.tolerance if measure == "seat gap" else None,
        )

    def _plot_wins(self, ax: Axes | None) -> Axes:
        table = self.measures[self.measures["measure"].str.contains(" win")]
        return draw_estimates(
            ax,
            _with_games(table.drop_duplicates("bots")),
            {str(name): estimates(rows) for name, rows in table.groupby("measure", sort=False)},
            title=self._headline(),
            label="share of games",
            basis=f"seed {self.seed}",
        )

    def _plot_skill(self, ax: Axes | None) -> Axes:
        if self.skill.empty:
            raise ValueError("this report did not measure skill: ask for it with skill=True")
        verdict = self.verdicts["verdict"].iloc[-1]
        answer = f"Deeper search {verdict}" if verdict != "undecided" else "Undecided"
        gain = spell(average(estimates(self.skill)), signed=True)
        return draw_estimates(
            ax,
            [f"{row}\n{self.skill['games'].iloc[0]:,} games" for row in self._doublings()],
            {"gain": estimates(self.skill)},
            title=f"{answer}: a doubling gains {gain} on average",
            label="deeper search's win rate less the other's",
            basis=f"MCTS bots, seed {self.seed}",
            line=0,
        )

    def _doublings(self) -> list[str]:
        return [f"{2 * n:,} simulations v {n:,}" for n in self.skill["against"]]

    def _headline(self) -> str:
        rows = self.verdicts[self.verdicts["question"] == "fairness"]
        if rows.empty:
            return _extremes(measures.rows_for(self.measures, "player 1 wins"), "win rate")
        groups = rows.groupby("verdict", sort=False)["bots"]
        parts = ";\n".join(f"{verdict} with {', '.join(bots)}" for verdict, bots in groups)
        return parts[0].upper() + parts[1:]

    def _blocks(self) -> Iterator[Block]:
        yield "title", f"Balance of {arguments.subject(self._start)}"
        for question, bots, verdict, _, text in self.verdicts.itertuples(index=False):
            topic = (
                f"Between {bots} bots"
                if question == "fairness"
                else f"{question.capitalize()} ({bots})"
            )
            yield "verdict", f"{topic}: {verdict}.", text
        table = measures.side_by_side(self.measures, "bots")
        table.loc["games"] = [f"{count:,}" for _, count in self._plan.levels.values()]
        yield table
        if not self.skill.empty:
            gains = [spell(gain, signed=True) for gain in estimates(self.skill)]
            games = [f"{count:,}" for count in self.skill["games"]]
            yield pd.DataFrame({"gain in wins": gains, "games": games}, index=self._doublings())
        yield "note", " ".join(self._notes())

    def _notes(self) -> Iterator[str]:
        yield f"Brackets hold 95% intervals. Seed {self.seed}. The rules ran {self.engine}."
        if self._plan.note:
            yield self._plan.note
        if any(count > self._plan.in_detail for _, count in self._plan.levels.values()):
            yield f"Measures of single turns use the first {self._plan.in_detail:,} games at most."


def _with_games(rows: pd.DataFrame) -> list[str]:
    return [f"{bots}\n{n:,} games" for bots, n in zip(rows["bots"], rows["games"], strict=True)]


def _extremes(rows: pd.DataFrame, measure: str) -> str:
    """A title that gives the lowest and the highest value."""
    rows = rows.dropna().sort_values("estimate")
    percent = measure not in measures.UNITS
    values = [
        f"{spell(value, percent).partition(' ')[0]} with {bots}"
        for bots, value in zip(rows["bots"], estimates(rows), strict=True)
    ]
    span = f"from {values[0]} to {values[-1]}" if len(values) > 1 else "".join(values)
    return f"{measure.capitalize()}: {span or 'no games to measure'}"
