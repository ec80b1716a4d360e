"""`sweep`: which options serve a goal best?"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import pandas as pd

from gamelib._analysis.budget import Costs
from gamelib._analysis.goals import Goal, as_goal
from gamelib._analysis.running import arguments
from gamelib._analysis.showing.findings import Block, Findings, estimates, spell
from gamelib._analysis.showing.plots import draw_estimates
from gamelib._analysis.stats.intervals import difference, shared
from gamelib._bots.named import Bot
from gamelib._core.game import Game
from gamelib._core.options import whole_number
from gamelib._core.state import as_state
from gamelib._simulation.simulate import simulate
from gamelib._system.progress import progress_bar

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_VARIANTS = 10_000
_USUAL_GAMES = 10_000
#: The leaders play this many times as many games again.
_CONFIRMATION = 4
_MOST_SHOWN = 12
_SCREENING, _CONFIRMING = range(2)


def sweep(
    game: Game,
    grid: Mapping[str, Iterable[Any]],
    goal: str | Callable[[pd.DataFrame], float] = "fairest",
    bots: str | Bot | Sequence[str | Bot] = "random",
    games: int | None = None,
    *,
    leaders: int = 3,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Sweep:
    """Try every combination of options in `grid`, rank them, and confirm the best on fresh seeds.

    `goal` is `"fairest"`, `"fewest draws"`, or a function that takes a table from `simulate` and
    returns a number, higher for better. Each variant plays `games` games, by default 10,000 or
    what fits in a few seconds. The `leaders` then play four times as many new ones, and those
    alone decide. Combinations that the rules refuse are left out, with the reason.

    The result has the game `best`, the tables `ranking`, `confirmed` and `skipped`, and
    `plot(ax=None)`.

    >>> from gamelib import Terzetto
    >>> sweep(Terzetto(), {"equal_turns": [False, True]}, "fairest", seed=1).best
    Terzetto(equal_turns=True)
    """
    aim, seed = as_goal(goal), arguments.seed_or_new(seed)
    leaders = whole_number("leaders", leaders, 1)
    variants, skipped = _variants(game, grid)
    if games is None:
        players = arguments.named_bots(bots).values()
        games = min(Costs.of(variants[0].start()).games(*players), _USUAL_GAMES)
    games = whole_number("games", games, 2)

    def ranked(numbers: list[int], stage: int, count: int, confidence: float) -> pd.DataFrame:
        rows = []
        with progress_bar(len(numbers), "variants", "sweep") as bar:
            for number in numbers:
                variant, own_seed = variants[number], arguments.seed_for(seed, stage, number)
                results = simulate(
                    variant, bots, count, seed=own_seed, workers=workers, executor=executor
                )
                row = {"variant": repr(variant)} | {name: getattr(variant, name) for name in grid}
                row |= aim.measure(results, confidence)._asdict()
                rows.append(row | {"seed": own_seed, "engine": results.attrs["engine"]})
                bar.update()
        table = pd.DataFrame(rows, index=numbers)
        return table.sort_values("estimate", ascending=aim.built_in, kind="stable")

    ranking = ranked(list(range(len(variants))), _SCREENING, games, 0.95)
    chosen = ranking.index[:leaders].tolist()
    confirmed = ranked(chosen, _CONFIRMING, _CONFIRMATION * games, shared(0.95, len(chosen)))
    best = variants[confirmed.index[0]]
    labels = {repr(v): ", ".join(f"{name}={getattr(v, name)!r}" for name in grid) for v in variants}
    tables = _by_rank(ranking), _by_rank(confirmed), skipped
    return Sweep(best, *tables, arguments.line_up(bots), seed, aim, labels)


def _by_rank(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))


def _variants(game: Game, grid: Mapping[str, Iterable[Any]]) -> tuple[list[Game], pd.DataFrame]:
    """The different games in a grid, and the combinations that make none."""
    if as_state(game) is game:  # type: ignore[comparison-overlap]
        raise TypeError("sweep changes the options, so it needs a game and not a state")
    values = _grid_values(grid)
    variants, refused, used = [], [], set()
    for picks in product(*(enumerate(choices) for choices in values.values())):
        options = {name: value for name, (_, value) in zip(values, picks, strict=True)}
        choices = {(name, n) for name, (n, _) in zip(values, picks, strict=True)}
        try:
            variants.append(game.replace(**options))
            used |= choices
        except ValueError as error:
            refused.append((choices, options | {"reason": str(error)}))
    # A value that never works is a slip, not an awkward combination.
    slips = [(len(choices - used), row["reason"]) for choices, row in refused if choices - used]
    if slips:
        raise ValueError(min(slips)[1])
    skipped = pd.DataFrame([row for _, row in refused], columns=[*values, "reason"])
    return list(dict.fromkeys(variants)), skipped


def _grid_values(grid: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    if not isinstance(grid, Mapping) or not grid:
        raise TypeError('grid gives options and their values, such as {"mirror": [False, True]}')
    values = {}
    for name, choices in grid.items():
        if isinstance(choices, str) or not isinstance(choices, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values, not {choices!r}")
        values[name] = [
            choice for choice, _ in zip(choices, range(MOST_VARIANTS + 1), strict=False)
        ]
        if not values[name]:
            raise ValueError(f"grid[{name!r}] has no values")
    if math.prod(map(len, values.values())) > MOST_VARIANTS:
        raise ValueError(f"the grid has more than {MOST_VARIANTS:,} combinations")
    return values


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Findings):
    """What `sweep` found."""

    best: Game
    ranking: pd.DataFrame
    confirmed: pd.DataFrame
    skipped: pd.DataFrame
    bots: str
    seed: int
    _goal: Goal
    #: For each variant, the options that were swept.
    _labels: dict[str, str]

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the best variants as first measured, and the leaders as confirmed."""
        shown = self._shown()
        again = dict(zip(self.confirmed["variant"], estimates(self.confirmed), strict=True))
        first, second = (table["games"].iloc[0] for table in (self.ranking, self.confirmed))
        rivals = ", but not clearly" if self._rivals() else ""
        return draw_estimates(
            ax,
            [self._labels[name] for name in shown["variant"]],
            {
                f"first {first:,} games": estimates(shown),
                f"{second:,} fresh games": [again.get(name) for name in shown["variant"]],
            },
            title=f"{self._goal.name.capitalize()}: {self._labels[repr(self.best)]}{rivals}",
            label=self._goal.quantity,
            basis=f"{self.bots} bots, seed {self.seed}",
            percent=self._goal.built_in,
        )

    def _shown(self) -> pd.DataFrame:
        return self.ranking.head(max(_MOST_SHOWN, len(self.confirmed)))

    def _rivals(self) -> list[str]:
        """The variants that the best has not been shown to beat: leaders, then the others."""
        rest = self.ranking[~self.ranking["variant"].isin(self.confirmed["variant"])]
        table = pd.concat([self.confirmed, rest])
        best, *others = estimates(table)
        changes = [difference(other, best) for other in others]
        beaten = [c.low > 0 if self._goal.built_in else c.high < 0 for c in changes]
        names = [self._labels[name] for name in table["variant"].iloc[1:]]
        return [name for name, lost in zip(names, beaten, strict=True) if not lost]

    def _spelt(self, table: pd.DataFrame) -> pd.Series[str]:
        values = [spell(value, self._goal.built_in) for value in estimates(table)]
        return pd.Series(values, index=[self._labels[name] for name in table["variant"]])

    def _blocks(self) -> Iterator[Block]:
        yield "title", f"{self._goal.name.capitalize()}, between {self.bots} bots: {self.best!r}"
        again, rivals = self._spelt(self.confirmed), self._rivals()
        named = rivals if len(rivals) <= 3 else [*rivals[:2], f"{len(rivals) - 2} others"]
        standing = f"These games cannot separate it from {'; or '.join(named)}."
        if not rivals:
            standing = (
                "It is clearly ahead." if len(self.ranking) > 1 else "It is the only variant."
            )
        yield "text", f"On fresh seeds, {self._goal.quantity}: {again.iloc[0]}. {standing}"
        first, second = (table["games"].iloc[0] for table in (self.ranking, self.confirmed))
        table = self._spelt(self._shown()).to_frame(f"first {first:,} games")
        table[f"{second:,} fresh games"] = again
        yield table.fillna("")
        yield "note", " ".join(self._notes())

    def _notes(self) -> Iterator[str]:
        if len(self._shown()) < len(self.ranking):
            yield f"These are the best of {len(self.ranking):,}: see .ranking."
        if not self.skipped.empty:
            yield f"The rules refuse {len(self.skipped):,} of the combinations: see .skipped."
        yield "Brackets hold 95% intervals, and those of the fresh games hold all at once."
        yield f"Seed {self.seed}."
        yield arguments.paths(
            dict(zip(self.ranking["variant"], self.ranking["engine"], strict=True))
        )
