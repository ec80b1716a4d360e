"""`tournament`: every bot against every other."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from numbers import Real
from typing import TYPE_CHECKING

import pandas as pd

from gamelib._analysis.matches import Played, Referee
from gamelib._analysis.running import arguments
from gamelib._analysis.running.arguments import Bots
from gamelib._analysis.showing.findings import Block, Findings, estimates, spell
from gamelib._analysis.showing.plots import draw_estimates
from gamelib._analysis.stats.intervals import Estimate, mean
from gamelib._analysis.watchdog import Watchdog
from gamelib._core.game import Game
from gamelib._core.options import listing, whole_number
from gamelib._core.state import State, as_state
from gamelib._system.progress import progress_bar

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_GAMES = 1_000_000


def tournament(
    game: Game | State,
    bots: Bots,
    games: int = 100,
    *,
    seed: int | None = None,
    seconds: float = 30,
    workers: int | None = None,
) -> Tournament:
    """Play `games` games between each pair of bots, with the seats rotated, and rank them.

    `bots` is a list, or a dictionary that names them. A win is a point and a draw a half. A bot
    that raises an error, plays an illegal move or tampers with the position forfeits that game.
    One that takes more than `seconds` over a move forfeits all its remaining games too.

    The result has the tables `ranking`, `pairs`, `cross_table` and `forfeits`, and
    `plot(ax=None)`.

    >>> from gamelib import Tricole
    >>> def typo(state, rng):
    ...     return "B@z9"
    >>> found = tournament(Tricole(), ["random", "greedy", typo], games=20, seed=1)
    >>> list(found.ranking.bot), list(found.ranking.forfeits)
    (['greedy', 'random', 'typo'], [0, 0, 40])
    """
    start, seed = as_state(game), arguments.seed_or_new(seed)
    players, games = arguments.named_bots(bots), whole_number("games", games, 1, MOST_GAMES)
    if len(players) < 2:
        raise ValueError(f"a tournament needs at least two bots, not {len(players)}")
    if not isinstance(seconds, Real) or not seconds > 0:
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}")
    engine, pairs, rows = arguments.path_of(start.game), list(combinations(players, 2)), []
    with Watchdog(seconds) as watchdog, progress_bar(len(pairs) * games, "games") as bar:
        referee = Referee(start, players, watchdog, workers)
        for number, pair in enumerate(pairs):
            for played in referee.match(*pair, games, arguments.seed_for(seed, number)):
                rows.append((*pair, *played))
                bar.update()
    log = pd.DataFrame(rows, columns=["bot", "opponent", *Played._fields])
    other_way = log.assign(bot=log["opponent"], opponent=log["bot"], points=1 - log["points"])
    both = pd.concat([log, other_way], ignore_index=True)
    fouls = both[both["forfeit"] == both["bot"]]
    forfeits = fouls[["bot", "opponent", "reason", "position"]].reset_index(drop=True)
    by_pair = [(*pair, *_score(met)) for pair, met in both.groupby(["bot", "opponent"])]
    return Tournament(
        _ranking(both, forfeits),
        pd.DataFrame(by_pair, columns=["bot", "opponent", *Estimate._fields]),
        forfeits,
        seed,
        engine,
        start,
    )


def _score(games: pd.DataFrame) -> Estimate:
    strata = games.groupby(["opponent", "seating"]).ngroup()
    return mean(games["points"], within=(0, 1), strata=strata)


def _ranking(both: pd.DataFrame, forfeits: pd.DataFrame) -> pd.DataFrame:
    rows = [(name, *_score(games)) for name, games in both.groupby("bot", sort=False)]
    table = pd.DataFrame(rows, columns=["bot", *Estimate._fields])
    table["forfeits"] = [int((forfeits["bot"] == name).sum()) for name in table["bot"]]
    table = table.sort_values("estimate", ascending=False, kind="stable")
    ranks = table["estimate"].round(12).rank(method="min", ascending=False).astype(int)
    return table.set_axis(pd.Index(ranks, name="rank"))


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(Findings):
    """What `tournament` found. Each `estimate` is a share of the points on offer."""

    ranking: pd.DataFrame
    pairs: pd.DataFrame
    forfeits: pd.DataFrame
    seed: int
    engine: str
    _start: State

    @property
    def cross_table(self) -> pd.DataFrame:
        """Each row's share of the points against each column. `pairs` has the intervals."""
        order = list(self.ranking["bot"])
        table = self.pairs.pivot(index="bot", columns="opponent", values="estimate")
        return table.loc[order, order]

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw each bot's share of the points, with 95% intervals."""
        names = zip(self.ranking["bot"], self.ranking["forfeits"], strict=True)
        return draw_estimates(
            ax,
            [f"{name}\n{lost:,} forfeited" if lost else name for name, lost in names],
            {"points": estimates(self.ranking)},
            title=self._headline(),
            label="share of points",
            basis=f"{self.ranking['games'].iloc[0]:,} games each, seed {self.seed}",
            line=0.5,
        )

    def _headline(self) -> str:
        """A clear winner's interval is above all the others."""
        leader = self.ranking.iloc[0]
        close = list(self.ranking["bot"][self.ranking["high"] >= leader["low"]])
        if len(close) == 1:
            return f"Won by {leader['bot']}"
        named = close if len(close) <= 4 else [*close[:3], f"{len(close) - 3} others"]
        return f"Too close to call between {listing(named, 'and')}"

    def _blocks(self) -> Iterator[Block]:
        yield "title", self._headline()
        table = self.cross_table.map(lambda x: f"{x:.0%}", na_action="ignore").fillna("")
        table = table.add_prefix("v ").rename_axis(index=None, columns=None)
        table.insert(0, "share of points", [spell(value) for value in estimates(self.ranking)])
        table.insert(0, "rank", self.ranking.index)
        yield table
        for name, fouls in self.forfeits.groupby("bot", sort=False):
            first = textwrap.shorten(fouls["reason"].iloc[0], 200)
            yield "text", f"{name} forfeited {len(fouls):,} of its games. In the first, it {first}."
        yield (
            "note",
            f"{self.pairs['games'].iloc[0]:,} games of {arguments.subject(self._start)} a pair, "
            "seats rotated; a draw is half a point. "
            f"Brackets hold 95% intervals. Seed {self.seed}. The rules ran {self.engine}.",
        )
