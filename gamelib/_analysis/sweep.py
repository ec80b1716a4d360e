"""`sweep`: try every combination of some options, and find the one that serves a goal best."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import islice, product
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from gamelib._analysis import findings, measures, runs, stats
from gamelib._analysis.findings import Axes, Block, Caption, Findings, draw_estimates
from gamelib._analysis.measures import MEASURES, Measured
from gamelib._analysis.runs import Games, Level, Resources, Store
from gamelib._analysis.stats import Estimate, format_estimate
from gamelib._model import Game, as_state, listing, plural, suggestion, whole_number
from gamelib._simulation.batches import seed_for
from gamelib._simulation.simulate import Simulated

#: A user's goal gives a number for a table of games, and higher is better.
Goal: TypeAlias = str | Callable[[pd.DataFrame], float]
#: Each of our goals is to make one measure small.
_GOALS = {"fairest": "seat gap", "fewest draws": "no winner"}
_MOST_VARIANTS = 10_000
_USUAL_GAMES = 10_000
#: The leaders play this many times as many games again.
_CONFIRMATION = 4
_MOST_SHOWN = 12


def sweep(
    game: Game,
    grid: Mapping[str, Iterable[Any]],
    goal: Goal = "fairest",
    bots: Level | Mapping[str, Level] = "random",
    games: Games = None,
    *,
    leaders: int = 3,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    store: Store = None,
) -> Sweep:
    """Try every combination of the options in `grid`, rank them, and confirm the best in new games.

    `goal` is `"fairest"`, `"fewest draws"`, or a function that takes a table from `simulate` and
    returns a number, higher for better. `bots` and `games` are as in `compare`. With several
    levels, a variant is ranked by its worst. The `leaders` then play four times as many new games,
    and those games alone decide. A combination that the rules refuse is left out, with the reason.

    >>> from gamelib import Terzetto
    >>> sweep(Terzetto(), {"equal_turns": [False, True]}, "fairest", seed=1).best
    Terzetto(equal_turns=True)
    """
    if not callable(goal) and goal not in [*_GOALS]:
        raise ValueError(
            f"goal must be {listing([*map(repr, _GOALS), 'a function of a table of games'])}, "
            f"not {goal!r}{suggestion(str(goal), _GOALS)}"
        )
    first_seed, (variants, skipped) = runs.seed_or_new(seed, store), _variants_in(game, grid)
    leaders = min(whole_number("leaders", leaders, 1), len(variants))
    levels, resources = runs.levels_of(bots), Resources(workers, executor, store)
    counts, size = runs.games_by_level(games, levels), runs.size_of(next(iter(variants)).start())

    def rank(chosen: Iterable[Game], stage: int) -> tuple[dict[Game, _Trial], bool]:
        """Stage 0 tries every variant, and stage 1 confirms the leaders."""
        wanted = {}
        for variant, level in product(chosen, levels):
            its_seed = seed_for(first_seed, stage, variants[variant])
            run = runs.plan(variant.start(), levels[level], None, its_seed, size)
            count = counts[level] or min(run.games, _USUAL_GAMES)
            wanted[variant, level] = run._replace(games=count * _CONFIRMATION**stage)
        measure = partial(_measure, goal, stats.bonferroni(0.95, leaders**stage * len(levels)))
        title = "confirming" if stage else "playing"
        found, stopped = runs.run_all(wanted, measure, title, resources)
        finished = [variant for variant, level in found if level == [*levels][-1]]
        trials = {v: _worst([found[v, level] for level in levels]) for v in finished}
        # A game that nobody wins is not the fairest.
        order = sorted(trials, key=lambda v: (trials[v].no_contest, trials[v].loss.estimate))
        return {variant: trials[variant] for variant in order}, stopped

    ranking, stopped = rank(variants, 0)
    confirmed, stopped = ({}, True) if stopped else rank([*ranking][:leaders], 1)
    found = Sweep(goal, skipped, first_seed, stopped)
    return runs.finish(found._conclude(ranking, confirmed) if ranking else None, stopped)


def _variants_in(game: Game, grid: object) -> tuple[dict[Game, int], pd.DataFrame]:
    """The different games in a grid, numbered, and the combinations that the rules refuse."""
    if as_state(game) is game:  # type: ignore[comparison-overlap]
        raise TypeError("sweep changes the options, so it needs a game and not a state")
    if not isinstance(grid, Mapping) or not grid:
        raise TypeError('grid gives options and their values, such as {"mirror": [False, True]}')
    values = {}
    for name, choices in grid.items():
        if isinstance(choices, str) or not isinstance(choices, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values, not {choices!r}")
        values[name] = list(islice(choices, _MOST_VARIANTS + 1))
        if not values[name]:
            raise ValueError(f"grid[{name!r}] has no values")
    if math.prod(map(len, values.values())) > _MOST_VARIANTS:
        raise ValueError(f"the grid has more than {_MOST_VARIANTS:,} combinations")
    variants, refused, used = dict[Game, int](), [], set[tuple[str, int]]()
    for places in product(*(range(len(choices)) for choices in values.values())):
        picks = dict(zip(values, places, strict=True)).items()
        options = {name: values[name][place] for name, place in picks}
        try:
            variants.setdefault(game.replace(**options), len(variants))
            used.update(picks)
        except ValueError as error:
            refused.append((picks, options | {"reason": str(error)}))
    # A value that works in no combination is a mistake. The error with the fewest such values in
    # it is the one most likely to name the right one.
    if mistakes := [(len(picks - used), row["reason"]) for picks, row in refused if picks - used]:
        raise ValueError(min(mistakes)[1])
    return variants, pd.DataFrame([row for _, row in refused], columns=[*values, "reason"])


class _Trial(NamedTuple):
    """How one variant did."""

    #: Lower is better. For a user's goal, it is minus the goal.
    loss: Estimate
    seed: int
    engine: str
    no_contest: bool
    warnings: list[str]
    #: For each level, who played, in words.
    players: dict[str, str]


def _measure(goal: Goal, confidence: float, key: tuple[Game, str], played: Simulated) -> _Trial:
    run, attrs, no_contest = Measured(played.table, None, confidence), played.table.attrs, False
    warnings = [run.repeats]
    if callable(goal):
        value = goal(run.games.copy())
        if not isinstance(value, Real) or not math.isfinite(value):
            raise ValueError(f"the goal must give one finite number, not {value!r:.60}")
        loss = stats.bootstrap(goal, run.games, confidence).times(-1)
    elif goal == "fewest draws":
        loss = run.estimates["no winner"]
    elif run.sides == 1:
        raise ValueError(f"{attrs['game']} has one player, so it cannot be the fairest")
    else:
        # The gap is scaled up by as much as a verdict's tolerance would be scaled down.
        strictness, drawn = measures.strictness(run), stats.share(run.winner < 0)
        estimate, low, high = (min(x / strictness, 1) for x in run.estimates["seat gap"][:3])
        loss = Estimate(estimate, low, high, len(run.games))
        no_contest = drawn.estimate > measures.NO_CONTEST
        if drawn.estimate > measures.MANY_DRAWN and not no_contest:
            warnings.append(f"Most of its games have no winner: {format_estimate(drawn)}.")
        if strictness < 0.95 and not no_contest:
            warnings.append("Few of its games are won, so its gap has been scaled up.")
        if not run.same_players:
            warnings.append("The seats have different bots, so an even match is not a fair game.")
    players = {key[1]: findings.describe_players(run.table)}
    return _Trial(loss, attrs["seed"], attrs["engine"], no_contest, warnings, players)


def _worst(levels: list[_Trial]) -> _Trial:
    return levels[0]._replace(
        loss=stats.highest([level.loss for level in levels]),
        no_contest=any(level.no_contest for level in levels),
        warnings=[*dict.fromkeys(words for level in levels for words in level.warnings if words)],
        players={name: who for level in levels for name, who in level.players.items()},
    )


class Sweep(Findings):
    """What `sweep` found: the game `best`, and the tables `ranking`, `confirmed` and `skipped`.

    >>> from gamelib import Terzetto
    >>> len(sweep(Terzetto(), {"equal_turns": [False, True]}, games=100, seed=1).ranking)
    2
    """

    def __init__(self, goal: Goal, skipped: pd.DataFrame, seed: int, stopped: bool) -> None:
        self.skipped, self.seed, self._stopped = skipped, seed, stopped
        self._options, self._is_ours = list(skipped.columns[:-1]), not callable(goal)
        if callable(goal):
            self._measure = getattr(goal, "__name__", "goal").replace("<lambda>", "goal")
            self._aim = f"Highest {self._measure.lower()}"
        else:
            self._measure, self._aim = _GOALS[goal], goal.capitalize()
            self._terms = {self._measure: MEASURES[self._measure]}

    def _conclude(self, ranking: dict[Game, _Trial], confirmed: dict[Game, _Trial]) -> Sweep:
        """`ranking` and `confirmed` have the best variant first."""
        self.ranking, self.confirmed = self._table(ranking), self._table(confirmed)
        # A leader is judged by its new games, and any other variant by its first games.
        unconfirmed = list(ranking.items())[len(confirmed) :]
        (self.best, self._best), *others = [*confirmed.items(), *unconfirmed]
        lags = {g: stats.difference(t.loss, self._best.loss) for g, t in others if not t.no_contest}
        #: The variants that the best has not been shown to beat.
        self._rivals = [self._name(game) for game, lag in lags.items() if lag.low <= 0]
        shown = [*ranking][: max(_MOST_SHOWN, len(confirmed))]
        names = {game: self._name(game, ranking[game].no_contest) for game in shown}
        #: For the first games and for the new ones: the value of each variant that is shown.
        self._stages: dict[str, dict[str, Estimate]] = {}
        for words, trials in ("first game", ranking), ("new game", confirmed):
            if values := {names[g]: self._value(trials[g]) for g in shown if g in trials}:
                self._stages[plural(max(v.games for v in values.values()), words)] = values
        bots = listing(self._best.players, "and")
        doubt = ", but not clearly" if self._rivals or not confirmed else ""
        self._title = f"{self._aim} between {bots} bots: {self._name(self.best)}{doubt}"
        if self._best.no_contest:
            self._title = "No contest: these variants hardly ever have a winner"
        players = {f"Who played: {level}": who for level, who in self._best.players.items()}
        self._background = findings.describe_rules({"best": self.best}) | players
        return self

    def _table(self, trials: dict[Game, _Trial]) -> pd.DataFrame:
        # If an option has the name of a later column, such as `games`, that column replaces it.
        columns = ["variant", *self._options, *Estimate._fields, "seed", "engine", "no contest"]
        rows = []
        for game, trial in trials.items():
            options = (getattr(game, name) for name in self._options)
            row = repr(game), *options, *self._value(trial), *trial[1:4]
            rows.append(dict(zip(columns, row, strict=True)))
        ranks = pd.RangeIndex(1, len(rows) + 1, name="rank")
        return pd.DataFrame(rows, ranks, list(dict.fromkeys(columns)))

    def _value(self, trial: _Trial) -> Estimate:
        return trial.loss.times(1 if self._is_ours else -1)

    def _name(self, game: Game, no_contest: bool = False) -> str:
        name = ", ".join(f"{option}={getattr(game, option)!r}" for option in self._options)
        return f"{name} (no contest)" if no_contest else name

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the best variants as they were first measured, and the leaders' new games."""
        label = self._terms.get(self._measure, self._measure)
        caption = Caption(self._title, label, f"seed {self.seed}", self._is_ours)
        return draw_estimates(ax, caption, self._stages)

    def _blocks(self) -> Iterator[Block]:
        yield "title", self._title
        if self.confirmed.empty:
            yield "text", "It has not been confirmed in new games, and may be only the luckiest."
        elif self._rivals:
            named = self._rivals if len(self._rivals) <= 3 else [*self._rivals[:3], "others"]
            yield "text", f"These games cannot separate it from {'; or '.join(named)}."
        elif len(self.ranking) > 1 and not self._best.no_contest:
            yield "text", "It is clearly ahead."
        warnings = [runs.STOPPED] if self._stopped else []
        yield from (("warning", words) for words in warnings + self._best.warnings)
        table = pd.DataFrame(self._stages, list(next(iter(self._stages.values()))), dtype=object)
        yield table.map(format_estimate, "ignore", percent=self._is_ours).fillna("")
        level = " at the worst level" if len(self._best.players) > 1 else ""
        shown = f"{len(table)} of {plural(len(self.ranking), 'variant')}"
        refused = f"The rules refuse {len(self.skipped):,} others. " if len(self.skipped) else ""
        yield "note", f'The table gives "{self._measure}"{level}, for {shown}. {refused}'
        why = "The leaders play new games, because the best of many is partly the luckiest."
        yield "note", f"{why} Brackets hold 95% intervals. Seed {self.seed}."
        yield "hint", runs.describe_engines(dict(self.ranking[["variant", "engine"]].to_numpy()))
