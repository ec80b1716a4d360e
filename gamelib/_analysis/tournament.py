"""`tournament`: every bot against every other."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from numbers import Real

import pandas as pd

from gamelib._analysis import findings, stats
from gamelib._analysis.findings import Axes, Block, Caption, Findings, draw_estimates
from gamelib._analysis.matches import Played, Schedule
from gamelib._analysis.runs import describe_start, finish, labelled, seed_or_new
from gamelib._analysis.stats import Estimate, format_estimate
from gamelib._bots.bots import Bot, as_bot, name_of
from gamelib._compiler.engine import engine_for
from gamelib._model import Game, State, as_state, listing, plural, whole_number
from gamelib._model.lint import lint
from gamelib._simulation.simulate import checked_workers
from gamelib._system.progress import ProgressBar, say_once

_MOST_GAMES, _LONGEST_OPENING = 1_000_000, 100
_TERMS = {
    "share of points": "a win is a point and a draw a half, so 50% is level",
    "v": "against: the share of points in the games with that opponent",
}
_FORFEIT = "a game lost by an error, an illegal move or taking too long"


def tournament(
    game: Game | State,
    bots: Iterable[str | Bot] | Mapping[str, str | Bot],
    games: int = 100,
    *,
    seed: int | None = None,
    seconds: float = 30,
    openings: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Tournament:
    """Play `games` games between each pair of bots, with the seats rotated, and rank them.

    `bots` is a list, or a dictionary that names them. A win is a point and a draw a half. A bot
    that raises an error or plays an illegal move forfeits that game. One that takes more than
    `seconds` over a move, or ends its process, forfeits all its remaining games too. Each of your
    bots plays in a process of its own, so it can always be stopped.

    Bots that never use their `rng` play the same games over and over, and these count only once.
    `openings=2` starts each game with two random moves, to give such bots different games.

    The result has the tables `ranking`, `pairs`, `cross_table` and `forfeits`, and
    `plot(ax=None)`.

    >>> from gamelib import Tricole
    >>> def typo(state, rng):
    ...     return "B@z9"
    >>> found = tournament(Tricole(), ["random", "greedy", typo], games=20, seed=1)
    >>> list(found.ranking.bot), list(found.ranking.forfeits)
    (['greedy', 'random', 'typo'], [0, 0, 40])
    """
    start, seed = as_state(game), seed_or_new(seed)
    several = [bots] if isinstance(bots, str) or not isinstance(bots, Iterable) else bots
    players = {name: as_bot(player) for name, player in labelled(several, name_of).items()}
    if len(players) < 2:
        raise ValueError(f"a tournament needs at least two bots, not {len(players)}")
    if not isinstance(seconds, Real) or not seconds > 0:
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}")
    games = whole_number("games", games, 1, _MOST_GAMES)
    workers = checked_workers(workers, executor)
    openings = whole_number("openings", openings, 0, _LONGEST_OPENING)
    for _, detail in lint(start.game):
        say_once(detail)
    schedule = Schedule(start, players, games, seed, openings, float(seconds))
    stopped = False
    try:
        with ProgressBar(schedule.games, "games") as bar:
            schedule.play(workers, executor, bar.update)
    except KeyboardInterrupt:
        stopped = True
    log = pd.DataFrame(schedule.results()[0], columns=Played._fields)
    return finish(None if log.empty else Tournament(log, schedule, seed, openings), stopped)


def _copies(log: pd.DataFrame) -> pd.Series[int]:
    """How many rows stand for each game. It is more than one where bots only repeat themselves."""
    copies = pd.Series(1, log.index)
    for _, met in log.groupby(["bot", "opponent", "seating"]):
        moves = met["moves"].dropna()
        if len(moves) and stats.are_repeats(moves.nunique(), len(moves), met["by_chance"].any()):
            copies[moves.index] = moves.map(moves.value_counts())
    return copies


def _score(games: pd.DataFrame) -> Estimate:
    if games["copies"].max() == 1:
        return stats.mean(games["points"], within=(0, 1), strata=games["stratum"])
    # Kish's effective sample size, for distinct games that each weigh as much as their copies.
    worth, share = len(games) ** 2 / games["copies"].sum(), float(games["points"].mean())
    low, high = stats.wilson(share * worth, worth)
    return Estimate(share, float(low), float(high), len(games))


class Tournament(Findings):
    """What `tournament` found. Each `estimate` is a share of the points on offer."""

    def __init__(self, log: pd.DataFrame, schedule: Schedule, seed: int, openings: int) -> None:
        self._start, self._openings = schedule.start, openings
        self.seed, self.engine = seed, engine_for(self._start.game).name
        self._unplayed = schedule.games - len(log)
        self._up_to = "Up to " if self._unplayed else ""
        # The log has a row for each game. `both` below has two: one for each bot's point of view.
        log[["bot", "opponent"]] = log["pair"].tolist()
        log["seating"] = log["number"] % schedule.seatings
        log["copies"] = _copies(log)
        #: Pairs that repeated themselves: their names, their distinct games and all their games.
        self._repeats = [
            (*pair, round((1 / met["copies"]).sum()), len(met))
            for pair, met in log.groupby(["bot", "opponent"], sort=False)
            if met["copies"].max() > 1
        ]
        other_way = log.assign(bot=log["opponent"], opponent=log["bot"], points=1 - log["points"])
        both = pd.concat([log, other_way], ignore_index=True)
        both["stratum"] = both.groupby(["opponent", "seating"]).ngroup()
        fouls = both[both["forfeit"] == both["bot"]]
        fouls = fouls.sort_values("position", key=pd.isna, kind="stable")  # real games first
        self.forfeits = fouls[["bot", "opponent", "reason", "position"]].reset_index(drop=True)
        rows = [(*pair, *_score(met)) for pair, met in both.groupby(["bot", "opponent"])]
        self.pairs = pd.DataFrame(rows, columns=["bot", "opponent", *Estimate._fields])

        self._shares = {str(name): _score(games) for name, games in both.groupby("bot")}
        names = [name for name in schedule.bots if name in self._shares]
        rows = [(name, *self._shares[name], (fouls["bot"] == name).sum()) for name in names]
        table = pd.DataFrame(rows, columns=["bot", *Estimate._fields, "forfeits"])
        table = table.sort_values("estimate", ascending=False, kind="stable")
        ranks = table["estimate"].round(12).rank(method="min", ascending=False).astype(int)
        self.ranking = table.set_axis(pd.Index(ranks, name="rank"))
        self._background = findings.describe_rules({"game": self._start.game})
        self._terms = _TERMS if self.forfeits.empty else _TERMS | {"forfeit": _FORFEIT}

    @property
    def cross_table(self) -> pd.DataFrame:
        """Each row's share of the points against each column. `pairs` has the intervals."""
        order = list(self.ranking["bot"])
        table = self.pairs.pivot(index="bot", columns="opponent", values="estimate")
        return table.loc[order, order]

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw each bot's share of the points, with 95% intervals."""
        lost = dict(zip(self.ranking["bot"], self.ranking["forfeits"], strict=True))
        shares = {f"{x}, {lost[x]:,} forfeited" if lost[x] else x: self._shares[x] for x in lost}
        basis = f"{self._up_to}{self.ranking['games'].max():,} games each, seed {self.seed}"
        caption = Caption(self._headline(), "share of points", basis)
        return draw_estimates(ax, caption, {"points": shares}, line=0.5)

    def _headline(self) -> str:
        """A clear winner's interval is above all the others."""
        if self._unplayed:
            return f"Stopped with {self._unplayed:,} games still to play, so there is no winner"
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
        table.insert(0, "share of points", [format_estimate(self._shares[x]) for x in table.index])
        table.insert(0, "rank", self.ranking.index)
        yield table
        for name, fouls in self.forfeits.groupby("bot", sort=False):
            first = textwrap.shorten(fouls["reason"].iloc[0], 200)
            yield "text", f"{name} forfeited {len(fouls):,} of its games. In the first, it {first}."
        if self._repeats:
            one, other, distinct, games = self._repeats[0]
            others, openings = len(self._repeats) - 1, self._openings + 2
            more = f", and {plural(others, 'other pair')} repeated games too" if others else ""
            advice = f"For more variety, start with {openings} random moves: openings={openings}."
            repeats = f"{one} and {other} played only {distinct:,} distinct games in {games:,}"
            yield "text", f"{repeats}{more}. The intervals count a repeated game once. {advice}"
        note = f"{self._up_to}{self.pairs['games'].max():,} games of {describe_start(self._start)}"
        note += " for each pair, with the bots taking turns in each seat. "
        if self._openings:
            note += f"Each game opened with {plural(self._openings, 'random move')}. "
        note += "A draw is half a point. Brackets hold 95% intervals. "
        yield "note", f"{note}Seed {self.seed}."
        yield "hint", f"The rules ran {self.engine}."
