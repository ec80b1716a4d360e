"""`compare` measures several variants of a game. `report` measures one, and asks if skill pays.

Both plan a *row* for each variant at each level, and `_measure` plays them. A `Report` is a
`Comparison` with one variant, and with matches between searches.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from numbers import Integral, Real
from typing import Any, Self, TypeAlias

import pandas as pd

from gamelib._analysis import findings, measures, runs, stats
from gamelib._analysis.findings import Axes, Block, Caption, Findings, draw_estimates
from gamelib._analysis.measures import MEASURES, Match, Measured, OwnMeasure, Verdict, is_win_rate
from gamelib._analysis.runs import Games, Level, Resources, Run, Store
from gamelib._analysis.stats import Estimate, format_estimate
from gamelib._bots.bots import bot
from gamelib._bots.mcts import MCTS
from gamelib._model import Game, State, as_state, listing, plural, suggestion, whole_number
from gamelib._simulation.batches import seed_for
from gamelib._simulation.simulate import Simulated
from gamelib._system.progress import with_progress

Variant: TypeAlias = Game | State | pd.DataFrame
#: For each variant and level: the run to play, or a table that the user gave.
Plan: TypeAlias = dict[tuple[str, str], Run | pd.DataFrame]
#: The runs that measure skill, by their match and the number of their seating.
Matches: TypeAlias = dict[tuple[Match, int], Run]
#: Some measures of each row, by their names.
Estimates: TypeAlias = Mapping["_Row", Mapping[str, Estimate]]
#: The measures that are written with their sign.
_SIGNED = ("edge", "lead")


def compare(
    variants: Iterable[Variant] | Mapping[str, Variant],
    bots: Level | Mapping[str, Level] = "random",
    games: Games = None,
    *,
    measures: Mapping[str, OwnMeasure] | None = None,
    tolerance: float = 0.05,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    store: Store = None,
) -> Comparison:
    """Measure several variants with the same bots, and show how each differs from the first.

    `variants` is a list of games, states or tables of games, or a dictionary that names them.
    `bots` is one bot, or a list with a bot for each seat. A dictionary of those names several
    levels of play, and each variant is played at each. The other arguments are as in `report`.

    >>> from gamelib import Terzetto
    >>> found = compare([Terzetto(), Terzetto(equal_turns=True)], games=20_000, seed=1)
    >>> change = found.differences.set_index("measure").loc["player 1 wins"]
    >>> bool(change.high < 0)
    True
    """
    if isinstance(variants, str | pd.DataFrame) or not isinstance(variants, Iterable):
        raise TypeError("give the variants as a list: compare([Terzetto(), Terzetto(mirror=True)])")
    named, levels = runs.labelled(variants, _variant_name), runs.levels_of(bots)
    if len(named) < 2:
        raise ValueError(f"compare needs at least two variants, not {len(named)}")
    if len(levels) > 1 and any(isinstance(variant, pd.DataFrame) for variant in named.values()):
        raise ValueError(
            "a table cannot be played again at several levels. To show it beside them, write "
            'report(game, {"people": table, "greedy": "greedy", ...})'
        )
    seed, plan = runs.seed_or_new(seed, store), Plan()
    for number, (name, variant) in enumerate(with_progress(named.items(), "variants", "compiling")):
        plan |= _plan(name, variant, levels, games, seed_for(seed, number))
    by = ["variant", "bots"] if isinstance(bots, Mapping) else ["variant"]
    found = Comparison(by, seed, tolerance)
    return found._measure(plan, {}, measures, None, Resources(workers, executor, store))


def report(
    game: Variant,
    bots: Level | Iterable[Level | pd.DataFrame] | Mapping[str, Level | pd.DataFrame] | None = None,
    games: Games = None,
    *,
    skill: bool | Sequence[int] = True,
    measures: Mapping[str, OwnMeasure] | None = None,
    tolerance: float = 0.05,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    store: Store = None,
) -> Report:
    """Measure a game at several levels of play, and say whether it is fair and rewards skill.

    `bots` names the levels, as in `{"beginner": "random", "expert": MCTS(1000)}`. At each level a
    bot plays against itself. The usual levels are random, greedy and three searches. A table from
    `simulate` or `playtests` may take the place of a level, or of the game.

    `games` is a number, or a number for each level. `skill=[100, 200]` matches each of those
    searches against one with twice its simulations, and `skill=False` leaves that part out.
    `measures` names functions of your own. A game is fair if no two seats' win rates differ by
    more than `tolerance`. `store` is a folder that keeps the games, so that the same call can go
    on after a stop.

    >>> from gamelib import Terzetto
    >>> found = report(Terzetto(), "random", games=10_000, skill=False, seed=1)
    >>> found.verdicts[["question", "bots", "verdict"]]
       question    bots verdict
    0  fairness  random  unfair
    """
    seed, resources = runs.seed_or_new(seed, store), Resources(workers, executor, store)
    found = Report(["bots"], seed, tolerance)
    if isinstance(game, pd.DataFrame):
        if bots is not None or games is not None:
            raise TypeError('to show bots beside a table, write report(game, {"people": table})')
        key = game.attrs.get("game", "this game"), runs.level_name(game)
        return found._measure({key: game}, {}, measures, None, resources)
    start = as_state(game)
    if bots is None:
        searches = {f"MCTS {n}": MCTS(n) for n in runs.usual_searches(runs.size_of(start))}
        bots = {"random": "random", "greedy": "greedy", **searches}
    is_one = isinstance(bots, str | pd.DataFrame) or not isinstance(bots, Iterable)
    several: Any = [bots] if is_one else bots
    levels = runs.levels_of(runs.labelled(several, runs.level_name))
    plan = _plan(runs.describe_start(start), start, levels, games, seed)
    matches = {} if skill is False else _plan_skill(start, skill, games, seed)
    return found._measure(plan, matches, measures, start.game, resources)


def _variant_name(variant: Variant) -> str:
    if isinstance(variant, pd.DataFrame):
        return f"{variant.attrs.get('game', 'a game')} by {runs.level_name(variant)}"
    return runs.describe_start(as_state(variant))


def _plan(name: str, variant: Variant, levels: Mapping[str, Any], games: Games, seed: int) -> Plan:
    if isinstance(variant, pd.DataFrame):
        return {(name, level): variant for level in levels}
    start, counts = as_state(variant), runs.games_by_level(games, levels)
    size, plan = runs.size_of(start), Plan()
    for level, bots in levels.items():
        given = isinstance(bots, pd.DataFrame)
        plan[name, level] = bots if given else runs.plan(start, bots, counts[level], seed, size)
    return plan


def _plan_skill(start: State, skill: object, games: Games, seed: int) -> Matches:
    """Each search plays one with twice its simulations. A match has a run for every seating."""
    size, seats, sides = runs.size_of(start), start.game.seats, start.game._sides
    if skill is True:
        top = 2 ** (max(runs.usual_searches(size)[-1] // 4, 8) - 1).bit_length()
        skill = [top // 8, top // 4, top // 2]
    if not isinstance(skill, Iterable):
        raise TypeError(f"skill is True, False or a list of simulations to double, not {skill!r}")
    doubled, matches = sorted({whole_number("each of skill", n, 1) for n in skill}), {}
    # The stronger bot takes each side in turn. In a game for one, each bot plays alone.
    places = range(sides) if sides > 1 else [-1, 0]
    # Doubling gains little if the smallest search already plays well, so that also meets random.
    for n, more in [(0, n) for n in doubled[:1]] + [(n, 2 * n) for n in doubled]:
        weak, strong = MCTS(n) if n else bot("random"), MCTS(more)
        usual = runs.usual_games([MCTS(doubled[-1])], size)
        each = -(-(int(games) if isinstance(games, Integral) else usual) // len(places))
        for number, side in enumerate(places):
            bots = tuple(strong if seat % sides == side else weak for seat in range(seats))
            its_seed = seed_for(seed_for(seed, n), number)
            matches[(n, more), number] = Run(start, bots, each, its_seed, size)
    return matches


class _Row(Measured):
    """One variant at one level. Its `name` leaves out whichever of the two all the rows share."""

    variant = bots = name = ""
    #: Whether the user gave its table.
    given = False
    verdict: Verdict | None = None
    warnings: Sequence[tuple[str, str]] = ()


class Comparison(Findings):
    """What `compare` found. Its tables are:

        summary      a row for each run and a column for each measure, written out
        measures     a row for each measure of each run, with its 95% interval
        differences  like `measures`, for each variant minus the first
        verdicts     each verdict, with the `more_games` that would settle an undecided one
        warnings     stalls, many drawn or scoreless games, and averages that mislead
        tables       a dictionary with the games of each variant, or of each variant and level

    >>> from gamelib import Tricole
    >>> found = compare({"box": Tricole(), "busy": Tricole(passing=False)}, games=100, seed=1)
    >>> list(found.summary.index)
    ['box', 'busy']
    """

    def __init__(self, by: list[str], seed: int, tolerance: object) -> None:
        """`by` has the columns that tell the rows apart: "variant", "bots" or both."""
        if not isinstance(tolerance, Real) or not 0 < float(tolerance) < 1:
            raise ValueError(f"tolerance is between 0 and 1, such as 0.05; not {tolerance!r}")
        self._by, self.seed, self.tolerance = by, seed, float(tolerance)

    def _measure(
        self, plan: Plan, matches: Matches, own: Any, game: Game | None, resources: Resources
    ) -> Self:
        """Measure the given tables, which must be of `game` if there is one. Then play the rest."""
        own, rows, to_play = measures.checked_measures(own), dict[Any, _Row](), dict[Any, Run]()
        # Level by level: the quick ones usually come first, so a stop leaves all variants measured.
        levels = [level for _, level in plan]
        for key in sorted(plan, key=lambda key: levels.index(key[1])):
            if isinstance(run := plan[key], Run):
                to_play[key] = run
            else:
                rows[key] = _Row(run)
                rows[key].given = True
                rows[key].add_all(own, game)

        def measure(key: Any, played: Simulated) -> _Row:
            row = _Row(played.table, played.seconds)
            if run := to_play.get(key):  # in a match, only the winners matter
                most = min(runs.usual_games([bot("greedy")], run.size), runs.MOST_REPLAYED)
                row.add_all(own, run.start.game, most, played.log)
            return row

        found, self._stopped = runs.run_all(to_play | matches, measure, "playing", resources)
        rows |= found
        self._rows = [rows[key] for key in plan if key in rows]
        for key, row in rows.items():
            row.variant, row.bots = key
        self._skill = measures.Skill(
            {key: found[key] for key in matches if key in found}, self.tolerance
        )
        if self._rows:
            self._judge()
            self._tabulate()
            self._describe(own)
        return runs.finish(self if self._rows else None, self._stopped)

    def _judge(self) -> None:
        self._variants = list(dict.fromkeys(row.variant for row in self._rows))
        for row in self._rows:
            row.name, attrs = ", ".join(self._label(row)), row.table.attrs
            # Of our own bots, only the ones that search have their moves kept.
            if self._skill.failure and attrs.get("our_bots") and attrs["moves_kept"]:
                row.verdict = Verdict("no verdict", 0, "This bot cannot play this game.")
            else:
                levels = {other.bots: other for other in self._rows if other.variant == row.variant}
                row.warnings = list(measures.warnings_for(row, levels))
                row.verdict = measures.fairness(row, self.tolerance) if row.sides > 1 else None

    # The tables.

    def _tabulate(self) -> None:
        self._estimates = {row: row.estimates for row in self._rows}
        first = {row.bots: row.estimates for row in self._rows if row.variant == self._variants[0]}
        self._changes = {
            row: {name: stats.difference(new[name], old[name]) for name in new if name in old}
            for row, new in self._estimates.items()
            if row.variant != self._variants[0] and (old := first.get(row.bots))
        }
        self.measures, self.differences = self._tidy(self._estimates), self._tidy(self._changes)
        for column in ["seed", "engine"] if "variant" in self._by else []:
            each = [row.table.attrs.get(column) for row in self._rows for _ in row.estimates]
            self.measures[column] = each
        self.summary = self._written(self._estimates).assign(
            games=[f"{len(row.games):,}" for row in self._rows],
            verdict=[row.verdict.verdict if row.verdict else "" for row in self._rows],
        )
        verdicts = [(row, row.verdict) for row in self._rows if row.verdict]
        self.verdicts = self._table(verdicts, Verdict._fields)
        warnings = [(row, warning) for row in self._rows for warning in row.warnings]
        self.warnings = self._table(warnings, ["measure", "text"])
        self.tables = dict(zip(self.summary.index, (row.table for row in self._rows), strict=True))

    def _label(self, row: _Row) -> list[str]:
        return [getattr(row, column) for column in self._by]

    def _table(self, lines: Iterable[tuple[_Row, Any]], columns: Sequence[str]) -> pd.DataFrame:
        labelled = [(*self._label(row), *line) for row, line in lines]
        return pd.DataFrame(labelled, columns=[*self._by, *columns])

    def _tidy(self, found: Estimates) -> pd.DataFrame:
        lines = [(row, (name, *value)) for row in found for name, value in found[row].items()]
        return self._table(lines, ["measure", *Estimate._fields])

    def _written(self, found: Estimates, are_changes: bool = False) -> pd.DataFrame:
        """The estimates as text. A star marks a change that is probably not luck."""

        def write(name: str, value: Estimate) -> str:
            text = format_estimate(value, self._is_share(name), are_changes or name in _SIGNED)
            return f"{text} *" if are_changes and value.excludes(0) else text

        texts = [{name: write(name, row[name]) for name in row} for row in found.values()]
        index = self._table([(row, ()) for row in found], ()).set_index(self._by).index
        table = pd.DataFrame(texts, index).fillna("")
        return table[sorted(table.columns, key=lambda name: not is_win_rate(name))]

    def _is_share(self, measure: str) -> bool:
        return not any(measure in row.amounts for row in self._rows)

    # The charts.

    def plot(self, measure: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw how one measure differs from the first variant's, or `"wins"` for who wins each.

        By default the measure is the edge or, with more sides, the win rate that changed most.
        """
        if measure == "wins" or not self._changes:
            return self._plot_wins(ax)
        if measure is None and all("edge" in found for found in self._changes.values()):
            measure = "edge"
        elif measure is None:  # not the seat gap, which misses a swap of the best and worst seats
            sizes = self.differences["estimate"].abs().groupby(self.differences["measure"])
            largest = sizes.max()[sizes.size() == len(self._changes)]  # of those that all rows have
            shared = largest[largest.index.map(is_win_rate).to_numpy(bool)]
            measure = str(shared.idxmax()) if len(shared) else "no winner"
        values = _pick(self._changes, measure, "wins")
        title = "no change that these games can detect"
        if clear := [row for row in values if values[row].excludes(0)]:
            row = max(clear, key=lambda row: abs(values[row].estimate))
            change = format_estimate(values[row], self._is_share(measure), signed=True)
            title = f"the largest change is {change}, with {row.name}"
        label = f"change from {self._variants[0]} in {MEASURES.get(measure, measure)}"
        title = f"{measure.capitalize()}: {title}"
        caption = Caption(title, label, self._basis(), self._is_share(measure))
        return draw_estimates(ax, caption, _series(values), line=0)

    def _plot_wins(self, ax: Axes | None) -> Axes:
        names = [*filter(is_win_rate, self.summary.columns), "no winner"]
        outcomes: dict[str, dict[str, Estimate]] = {name: {} for name in names}
        for row in self._rows:
            label = f"{row.name} ({plural(len(row.games), 'game')})"
            # Between unequal players, "undecided" would seem to be about which is stronger.
            if row.verdict and row.same_players:
                label += f": {row.verdict.verdict}"
            for name in names:
                outcomes[name][label] = row.estimates.get(name, stats.UNKNOWN)
        caption = Caption(self._headline(), "share of games", self._basis())
        return findings.draw_outcomes(ax, caption, outcomes)

    def _plot_measure(self, measure: str, *, ax: Axes | None) -> Axes:
        """Where the average misleads, the whole distribution is drawn behind it."""
        values = _pick(self._estimates, measure, "wins", "skill")
        title, label = self._range_of(measure), MEASURES.get(measure, measure)
        line: float | list[float] | None = 0.0 if measure in _SIGNED else None
        spreads = []
        if measure == "seat gap":
            title, label = self._headline(), f"{label} (fair is left of the dashes)"
            line = [self.tolerance * measures.strictness(row) for row in values]
        if measure in self._misleading():
            spreads = [row.amounts[measure] for row in values]
        caption = Caption(title, label, self._basis(), self._is_share(measure))
        return draw_estimates(ax, caption, _series(values), line, spreads)

    def _basis(self) -> str:
        """What a chart rests on. If its rows are levels, they already name the bots."""
        played = [row for row in self._rows if not row.given]
        bots = f"{played[0].bots} bots, " if played and "bots" not in self._by else ""
        return f"{bots}seed {self.seed}" if played else "games as played"

    def _misleading(self) -> list[str]:
        """The averages that there are warnings about."""
        return [name for name in self.warnings["measure"].unique() if not self._is_share(name)]

    def _figures(self) -> list[Callable[..., Axes]]:
        changes = [] if self.differences.empty else [self.plot]
        spreads = [partial(self._plot_measure, name) for name in self._misleading()]
        return [self._plot_wins, *changes, *spreads]

    # The words.

    def _headline(self) -> str:
        if not any(row.verdict for row in self._rows):
            return self._range_of("player 1 wins")
        if len(self._variants) == 1:
            return self._standing(self._variants[0])
        said = self.summary.groupby("variant", sort=False)["verdict"].agg(set)
        where = " at every level" if len(self._rows) > len(said) else ""
        if fair := [name for name in said.index if said[name] == {"fair"}]:
            return f"Fair{where}: {listing(fair, 'and')}"
        return f"No variant is shown to be fair{where}"

    def _standing(self, variant: str) -> str:
        """Such as "Tricole is fair between random bots. It is unfair between greedy bots"."""
        players: dict[str, list[str]] = {}
        for row in self._rows:
            if row.variant == variant and row.verdict:
                is_open = row.verdict.verdict in ("undecided", "no verdict")
                finding = "may or may not be fair" if is_open else f"is {row.verdict.verdict}"
                players.setdefault(finding, []).append(f"between {self._players(row)}")
        clauses = [f"{finding} {listing(who, 'and')}" for finding, who in players.items()]
        words = f"{variant.removesuffix('()')} {'. It '.join(clauses) or 'has only one side'}"
        return words[0].upper() + words[1:]

    def _players(self, row: _Row) -> str:
        who = runs.level_name(row.table) if row.given else row.bots
        if "bots" in self._by and row.bots != who:
            return f"the players called “{row.bots}”"
        return f"{who} bots" if "bots" in row.table.attrs and "record" not in row.table else who

    def _range_of(self, measure: str) -> str:
        """A title that gives the lowest and the highest value."""
        found = _pick(self._estimates, measure).items()
        scale, unit = (100, "%") if self._is_share(measure) else (1, "")
        values = sorted((v.estimate * scale, row.name) for row, v in found if v.games)
        words = [f"{x:{'z,.0f' if abs(x) > 99 else 'z.3g'}}{unit} with {who}" for x, who in values]
        span = f"from {words[0]} to {words[-1]}" if len(words) > 1 else "".join(words)
        return f"{measure.capitalize()}: {span or 'no games to measure'}"

    def _conclusion(self) -> str:
        if len(self._variants) <= 3 and any(row.verdict for row in self._rows):
            return ". ".join(map(self._standing, self._variants)) + "."
        return f"{self._headline()}."

    def _describe(self, own: Mapping[str, OwnMeasure]) -> None:
        terms = MEASURES | {name: findings.summary_of(measure) for name, measure in own.items()}
        self._terms = {name: terms[name] for name in self.summary.columns if terms.get(name)}
        starts = {row.variant: row.start for row in self._rows if row.start}
        lines = findings.describe_rules({name: start.game for name, start in starts.items()})
        lines |= {f"Opening moves of {name}": " ".join(s.history) for name, s in starts.items()}
        for row in self._rows:
            name, table = row.name if row.given else row.bots, row.table
            skipped = table.attrs.get("skipped", {}).items()
            lines[f"Who played: {name}"] = findings.describe_players(table)
            lines[f"Records left out of {name}"] = " ".join(f"{r}: {why}." for r, why in skipped)
        self._background = lines

    def _blocks(self) -> Iterator[Block]:
        title = f"Balance of {self._variants[0]}"
        if is_comparison := "variant" in self._by:
            players = listing(dict.fromkeys(map(self._players, self._rows)), "and")
            title = f"Variants compared, played by {players}"
        yield "title", title
        if self._stopped:
            yield "warning", runs.STOPPED
        for row in self._rows:
            if row.verdict:
                name = row.name if is_comparison else f"Between {self._players(row)}"
                yield "verdict", f"{name}: {row.verdict[0]}.", row.verdict.with_time([row])
            for _, text in row.warnings:
                yield "warning", text if row.verdict else f"{row.name}: {text}"
        yield from self._details()
        notes = dict.fromkeys(note for row in self._rows for note in row.notes)
        engines = {row.variant: row.table.attrs["engine"] for row in self._rows if not row.given}
        seed = [f"Seed {self.seed}."] if engines else []
        yield "note", " ".join(["Brackets hold 95% intervals.", *notes, *seed])
        if engines:
            yield "hint", runs.describe_engines(engines)

    def _details(self) -> Iterator[Block]:
        changes = self._written(self._changes, are_changes=True)
        changes = changes.rename(lambda variant: f"change with {variant}", level=0)
        table = pd.concat([self.summary.drop(columns="verdict"), changes]).fillna("")
        if "bots" in self._by:
            for level, rows in table.groupby("bots", sort=False):
                yield "title", f"Between {level} bots"
                yield rows.droplevel("bots").T
        else:
            yield table.T
        stars = "A star marks one that luck alone would give less than once in twenty times."
        yield "note", f"Each change is from {self._variants[0]}. {stars}"


def _pick(found: Estimates, measure: str, *others: str) -> dict[_Row, Estimate]:
    """One measure of each row that has it. `others` are the other things that can be drawn."""
    known = [*others, *dict.fromkeys(name for values in found.values() for name in values)]
    if measure not in known:
        hint = suggestion(str(measure), known)
        raise ValueError(f"measure must be {listing(map(repr, known))}, not {measure!r}{hint}")
    return {row: values[measure] for row, values in found.items() if measure in values}


def _series(values: Mapping[_Row, Estimate]) -> findings.Series:
    return {"average": {f"{row.name} ({plural(v.games, 'game')})": v for row, v in values.items()}}


class Report(Comparison):
    """What `report` found: the tables of a `Comparison`, with a row for each level, and `skill`.

    >>> from gamelib import Tricole
    >>> found = report(Tricole(), "greedy", games=100, skill=False, seed=1)
    >>> len(found.tables["greedy"])
    100
    """

    def _tabulate(self) -> None:
        super()._tabulate()
        self.engine = self._rows[-1].table.attrs.get("engine", "")
        doublings = [(more, n, gain) for (n, more), gain in self._skill.gains.items() if n]
        self._gains = {f"MCTS {a:,} v {b:,} ({g.games:,} games)": g for a, b, g in doublings}
        columns = ["simulations", "against", *Estimate._fields]
        self.skill = pd.DataFrame([(a, b, *gain) for a, b, gain in doublings], columns=columns)
        rows = [("fairness", row.bots, *row.verdict) for row in self._rows if row.verdict]
        rows += [(*topic, *verdict) for topic, (verdict, _) in self._skill.verdicts.items()]
        self.verdicts = pd.DataFrame(rows, columns=["question", "bots", *Verdict._fields])

    def plot(self, measure: str | None = "wins", *, ax: Axes | None = None) -> Axes:
        """Draw `"wins"`, `"skill"` or any one of the measures, with 95% intervals."""
        if measure == "wins" or measure is None:
            return self._plot_wins(ax)
        if measure != "skill":
            return self._plot_measure(measure, ax=ax)
        if not (gains := list(self._gains.values())):
            raise ValueError("this report did not measure skill: ask for it with skill=True")
        gain = format_estimate(stats.average(gains), signed=True)
        title = self._skill.failure or f"Thinking twice as long gains {gain} on average"
        label = "the larger search's win rate minus the smaller one's"
        return draw_estimates(ax, Caption(title, label, f"seed {self.seed}"), {"": self._gains}, 0)

    def _figures(self) -> list[Callable[..., Axes]]:
        return super()._figures() + ([partial(self.plot, "skill")] if self._gains else [])

    def _details(self) -> Iterator[Block]:
        for (question, bots), (verdict, like) in self._skill.verdicts.items():
            topic = f"{question.capitalize()} ({bots})"
            yield "verdict", f"{topic}: {verdict.verdict}.", verdict.with_time(like)
        yield self.summary.drop(columns="verdict").T
        if gains := [format_estimate(gain, signed=True) for gain in self._gains.values()]:
            yield pd.DataFrame({"lead in win rate": gains}, list(self._gains))
