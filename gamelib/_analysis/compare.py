"""`compare`: what changes from one variant to another?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from gamelib._analysis.budget import Costs
from gamelib._analysis.measuring import measures
from gamelib._analysis.measuring.verdicts import Verdict, fairness
from gamelib._analysis.running import arguments
from gamelib._analysis.showing.findings import Block, Findings, estimates, spell
from gamelib._analysis.showing.plots import draw_estimates
from gamelib._analysis.stats.intervals import Estimate, difference
from gamelib._bots.named import Bot
from gamelib._core.game import Game
from gamelib._core.state import State, as_state
from gamelib._simulation.simulate import simulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def compare(
    variants: Iterable[Game | State] | Mapping[str, Game | State],
    bots: str | Bot | Sequence[str | Bot] = "random",
    games: int | None = None,
    *,
    tolerance: float = 0.05,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Measure variants with the same bots, and how each differs from the first.

    `variants` is a list of games or states, or a dictionary that names them. `bots` is one bot,
    or one for each seat. By default each variant gets as many `games` as fit in a few seconds.

    The result has the tables `measures`, `differences` and `verdicts`, and
    `plot(measure, ax=None)`.

    >>> from gamelib import Terzetto
    >>> found = compare([Terzetto(), Terzetto(equal_turns=True)], games=20_000, seed=1)
    >>> change = found.differences.set_index("measure").loc["player 1 wins"]
    >>> bool(change.high < 0)
    True
    """
    starts = _starts(variants)
    seed, tolerance = arguments.seed_or_new(seed), arguments.checked_tolerance(tolerance)
    players = list(arguments.named_bots(bots).values())
    found, seeds, engines = {}, {}, {}
    for number, (name, start) in enumerate(starts.items()):
        costs, seeds[name] = Costs.of(start), arguments.seed_for(seed, number)
        count = costs.games(*players) if games is None else games
        results = simulate(start, bots, count, seed=seeds[name], workers=workers, executor=executor)
        found[name] = measures.measure_games(results, costs.in_detail())
        engines[name] = results.attrs["engine"]
    table = measures.tidy(found, "variant")
    verdicts = [
        (name, *fairness(values, tolerance))
        for name, values in found.items()
        if "seat gap" in values
    ]
    return Comparison(
        table.assign(seed=table["variant"].map(seeds), engine=table["variant"].map(engines)),
        measures.tidy(_differences(found), "variant"),
        pd.DataFrame(verdicts, columns=["variant", *Verdict._fields]),
        arguments.line_up(bots),
        seed,
    )


def _starts(variants: Iterable[Game | State] | Mapping[str, Game | State]) -> dict[str, State]:
    if isinstance(variants, str) or not isinstance(variants, Iterable):
        raise TypeError("give the variants as a list: compare([Terzetto(), Terzetto(mirror=True)])")
    named = arguments.labelled(variants, lambda variant: arguments.subject(as_state(variant)))
    if len(named) < 2:
        raise ValueError(f"compare needs at least two variants, not {len(named)}")
    return {name: as_state(variant) for name, variant in named.items()}


def _differences(found: dict[str, dict[str, Estimate]]) -> dict[str, dict[str, Estimate]]:
    (_, first), *others = found.items()
    return {
        variant: {name: difference(values[name], first[name]) for name in values if name in first}
        for variant, values in others
    }


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Findings):
    """What `compare` found."""

    measures: pd.DataFrame
    differences: pd.DataFrame
    verdicts: pd.DataFrame
    bots: str
    seed: int

    def plot(self, measure: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw how one measure differs from the first variant's: by default, the seat gap."""
        if measure is None:
            has_gap = (self.differences["measure"] == "seat gap").any()
            measure = "seat gap" if has_gap else self.differences["measure"].iloc[0]
        rows = measures.rows_for(self.differences, measure)
        changes = dict(zip(rows["variant"], estimates(rows), strict=True))
        return draw_estimates(
            ax,
            [f"{name}\n{change.games:,} games" for name, change in changes.items()],
            {"change": list(changes.values())},
            title=_answer(measure, changes),
            label=f"change from {self._first} in {measures.axis_label(measure)}",
            basis=f"{self.bots} bots, seed {self.seed}",
            percent=measure not in measures.UNITS,
            line=0,
        )

    @property
    def _first(self) -> str:
        return str(self.measures["variant"].iloc[0])

    def _blocks(self) -> Iterator[Block]:
        yield "title", f"Variants compared, between {self.bots} bots"
        for variant, verdict, _, text in self.verdicts.itertuples(index=False):
            yield "verdict", f"{variant}: {verdict}.", text
        runs = self.measures.drop_duplicates("variant").set_index("variant")
        table = measures.side_by_side(self.measures, "variant")
        table.loc["games"] = [f"{count:,}" for count in runs["games"]]
        changes = measures.side_by_side(self.differences, "variant", changes=True)
        if len(runs) == 2:
            yield table.join(changes.iloc[:, 0].rename("change from the first")).fillna("")
        else:
            yield table
            yield "text", "Changes from the first:"
            yield changes
        yield (
            "note",
            f"Each change is from {self._first}, and * marks those whose interval leaves out 0; "
            "where nothing has changed, one in twenty still will. Brackets hold 95% intervals. "
            f"Seed {self.seed}. {arguments.paths(dict(runs['engine']))}",
        )


def _answer(measure: str, changes: dict[str, Estimate]) -> str:
    clear = {name: value for name, value in changes.items() if value.leaves_out(0)}
    if not clear:
        return f"{measure.capitalize()}: no change that these games can detect"
    name = max(clear, key=lambda name: abs(clear[name].estimate))
    change = spell(clear[name], measure not in measures.UNITS, signed=True)
    most = " most" if len(changes) > 1 else ""
    return f"{measure.capitalize()}: changed{most} by {name}, {change}"
