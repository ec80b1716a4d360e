"""What a table of games says about the rules: its measures, its verdicts and its warnings.

docs/balance.md defines each measure. A table may have been filtered, joined, saved as CSV or
edited. If it no longer says what happened, it is refused.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gamelib._analysis import stats
from gamelib._analysis.runs import MOST_REPLAYED
from gamelib._analysis.stats import Estimate, format_estimate, mean, share
from gamelib._model import Game, State, plural
from gamelib._simulation.replay import replay, starting_state, turn_table
from gamelib._system.parallel import cores
from gamelib._system.progress import say_once

#: A line of help for each measure. Each is short enough to label an axis.
MEASURES = {
    "no winner": "share of games that end in a tie, or that nobody wins",
    "edge": "the first side's win rate minus the second's",
    "seat gap": "the best seat's win rate minus the worst seat's",
    "length": "turns in a game",
    "score": "points at the end",
    "points": "points scored in a game, by all the players",
    "scoreless": "share of games in which nobody scores",
    "lead": "how many points ahead the first side is at the end",
    "margin": "points between first and second place at the end",
    "lead changes": "times that the lead changes hands in a game",
    "comebacks": "share of wins in which the winner had fallen behind",
    "last point": "how far through the game the last point is scored",
    "choices": "legal moves to choose from in a turn",
    "forced moves": "share of turns with only one legal move",
}
#: A user's measure takes a table of games, and gives a value for each game or one for them all.
OwnMeasure: TypeAlias = Callable[[pd.DataFrame], Any]
Array: TypeAlias = NDArray[Any]
NOBODY = -1


def win_rates(results: pd.DataFrame) -> pd.DataFrame:
    """Each side's share of the games in `results`, with a 95% interval from `low` to `high`.

    If the players only repeat themselves, each different game is counted once.

    >>> from gamelib import Terzetto, simulate
    >>> win_rates(simulate(Terzetto(), games=100_000, seed=1)).round(2)
               rate   low  high
    player 1   0.34  0.33  0.34
    player 2   0.20  0.20  0.20
    no winner  0.46  0.46  0.47
    """
    run = Measured(results)
    if run.repeats:
        say_once(run.repeats)
    names = [*run.win_rates, "no winner"]
    rows = {name.removesuffix(" wins"): run.estimates[name][:3] for name in names}
    return pd.DataFrame.from_dict(rows, "index", columns=["rate", "low", "high"])


class Measured:
    """A table of games with its measures. At first these are only about who won: see `add_all`."""

    #: Where the games began, if the table still says so.
    start: State | None = None
    #: 1 if the winners had the most points, -1 if the fewest, and 0 if points did not decide.
    direction = 0

    def __init__(
        self, table: pd.DataFrame, seconds: float | None = None, confidence: float = 0.95
    ) -> None:
        """`seconds` is the time that a game took one core, if that is known."""
        self.table, self.seconds, self.games = table, seconds, _distinct_games(table)
        count, attrs = len(self.games), table.attrs
        #: A sentence about the games that were left out as repeats, if there were any.
        self.repeats = ""
        if count < len(table):
            self.repeats = f"The {len(table):,} games hold only {plural(count, 'distinct game')}. "
            self.repeats += "A game that is repeated counts once."
        # Joining tables or saving them as CSV drops `attrs`. Then each score column is a side.
        self._scored_seats = sum(f"score_{seat}" in table for seat in range(4))
        self.seats = attrs.get("seats") or self._scored_seats
        if not self.seats:
            raise ValueError("this table has lost its attrs and its scores, which say who played")
        self.sides = attrs.get("sides", self.seats)
        # The oldest tables do not say who wins, but in the three games the most points do.
        self._most_points_win = attrs.get("most_points_win", attrs.get("house_rule") is False)
        #: Whether the seats had equal players, or None if the table does not say.
        by_name = len(set(attrs["bots"])) == 1 if "bots" in attrs else None
        self.same_players: bool | None = attrs.get("same_players", by_name)

        self.winner, side = self._winners(), "team" if self.sides < self.seats else "player"
        won = [self.winner == n for n in range(self.sides)]
        self.win_rates = {f"{side} {n} wins": share(x, confidence) for n, x in enumerate(won, 1)}
        self.estimates = self.win_rates | {"no winner": share(self.winner == NOBODY, confidence)}
        wins = [int(games.sum()) for games in won]
        if self.sides == 2:
            self.estimates["edge"] = stats.excess(wins[0], wins[1], count, confidence)
        if self.sides > 1:
            self.estimates["seat gap"] = stats.widest_gap(wins, count, confidence)
        #: The measures that are not shares. Where the spread matters, it has each game's value.
        self.amounts: dict[str, Array] = {}
        self.notes: list[str] = []

    def _winners(self) -> Array:
        """The side that won each game, or NOBODY. The scores must agree, where they can tell."""
        column, top_scorer = self.games["winner"], None
        if self.sides > 1 and self._scored_seats == self.seats:
            leading = _is_highest(self._scores(self.games))
            top_scorer = np.where(leading.sum(axis=1) == 1, leading.argmax(axis=1), NOBODY)
        by_points = top_scorer is not None and self._most_points_win
        # Where the scores can confirm it, -1 may stand for no winner.
        allowed = range(NOBODY if by_points else 0, self.sides)
        for value in column.dropna().unique().tolist():
            if isinstance(value, bool) or value not in allowed:
                raise ValueError(
                    f"the winner column holds {value!r}, so it has been altered: it must number "
                    f"the sides from 0 to {self.sides - 1}, and be NaN where nobody won"
                )
        winner: Array = column.astype(float).fillna(NOBODY).to_numpy().astype(np.int8)
        if top_scorer is not None and (winner != top_scorer).any():
            if by_points:
                raise ValueError(
                    "the winner column disagrees with the scores, so one of them has been altered. "
                    "To count winners of your own choosing, drop the score columns"
                )
            if "sides" not in self.table.attrs and self.sides - 1 not in winner:
                raise ValueError(
                    "this table has lost its attrs, and its players may have been in teams: "
                    'say how many sides played, as in table.attrs["sides"] = 2'
                )
        return winner

    def _scores(self, table: pd.DataFrame) -> Array:
        """A column of points for each side, from a table of games or of turns."""
        scores = [_column(table, f"score_{seat}") for seat in range(self.seats)]
        return np.array([sum(scores[side :: self.sides]) for side in range(self.sides)]).T

    def add_all(
        self,
        own: Mapping[str, OwnMeasure],
        game: Game | None = None,
        most_replayed: int = MOST_REPLAYED,
        log: Array | None = None,
    ) -> None:
        """Add every other measure that applies. `log` is as for `turn_table`."""
        games, replayable = self.games, None
        if game is not None and games.attrs.get("game") not in (None, repr(game)):
            raise ValueError(f"these are games of {games.attrs['game']}, not of {game!r}")
        try:
            self.start = starting_state(games, game)
            game, replayable = self.start.game, _numbered(games)
        except ValueError as error:
            self.notes.append(f"Measures of single turns are left out, because {error}.")
        first_scores = game.start().scores if game else ()
        head_starts = [sum(first_scores[side :: self.sides]) for side in range(self.sides)]
        self._add_mean("length", _column(games, "turns"), least=0)
        self._add_points(head_starts, knows_rules=game is not None)
        if replayable is not None:
            first = replayable.head(most_replayed)
            turns = turn_table(first, game, None if self.repeats else log)
            self._add_turns(turns, first.index.get_indexer(pd.Index(turns["game"])), head_starts)
            if len(games) > len(first):
                self.notes.append(f"Measures of single turns use the first {len(first):,} games.")
            if not self._most_points_win:
                self._check_winners(replayable, game)
        for name, measure in own.items():
            self._add_own(name, measure)

    def _add_mean(
        self, name: str, values: ArrayLike, least: float = -math.inf, step: float = 1
    ) -> None:
        self.amounts[name] = np.asarray(values, float)
        self.estimates[name] = mean(values, within=(least, math.inf), step=step)

    def _add_points(self, head_starts: list[int], knows_rules: bool) -> None:
        scores, won = self._scores(self.games), np.flatnonzero(self.winner != NOBODY)
        if self.sides == 1:
            self._add_mean("score", scores[:, 0])
            return
        if not scores.any() and len(won):
            return  # this game is won without points
        for sign in -1, 1:
            if _is_highest(sign * scores)[won, self.winner[won]].all():
                self.direction = sign
        # Without the rules, a head start is ruled out only if each side's lowest score is 0.
        if knows_rules or not scores.min(axis=0).any():
            scored = scores - head_starts
            self._add_mean("points", scored.sum(axis=1), 0 if scored.min() >= 0 else -math.inf)
            self.estimates["scoreless"] = share(~scored.any(axis=1))
        else:
            self.notes.append("Points scored are left out, as the scores may include a head start.")
        standing = (self.direction or 1) * scores
        if self.sides == 2:
            self._add_mean("lead", standing[:, 0] - standing[:, 1])
        ranked = np.sort(standing, axis=1)
        self._add_mean("margin", ranked[:, -1] - ranked[:, -2], least=0)

    def _add_turns(self, turns: pd.DataFrame, row: Array, head_starts: list[int]) -> None:
        """The measures that need every move. `row` says which game each turn belongs to.

        The turns of a game are not independent, so each game gives only one value.
        """
        if self.direction:
            # The lead is read after whole rounds. Otherwise whoever moves first would seem to lead.
            ends_round = (np.diff(row, append=-1) != 0) | (np.diff(turns["player"], append=0) < 0)
            self._add_leads(self._scores(turns)[ends_round], row[ends_round], head_starts)
        _, first, lengths = np.unique(row, return_index=True, return_counts=True)
        number = np.arange(len(row)) - np.repeat(first, lengths) + 1
        last = np.maximum.reduceat(number * (turns["points"].to_numpy() != 0), first) / lengths
        choices = np.add.reduceat(turns["choices"].to_numpy(), first, dtype=int) / lengths
        forced = np.add.reduceat(turns["choices"].to_numpy() == 1, first, dtype=int) / lengths
        one_turn = 1 / lengths.mean()
        self.estimates["last point"] = mean(last[last > 0], within=(0, 1), step=one_turn)
        self.estimates["choices"] = mean(choices, within=(0, math.inf))
        self.estimates["forced moves"] = mean(forced, within=(0, 1), step=one_turn)
        self.amounts |= dict.fromkeys(["lead changes", "choices"], np.empty(0))

    def _add_leads(self, scores: Array, row: Array, head_starts: list[int]) -> None:
        """`scores` has the points after each round, and `row` says which game that was in."""
        leading = _is_highest(self.direction * scores)
        # Overtaking a head start is no comeback and no change of lead. So a game's rounds count
        # only from the first one in which the leader would also lead without any head start.
        earned = (leading == _is_highest(self.direction * (scores - head_starts))).all(axis=1)
        counts = pd.Series(earned).groupby(row).cummax().to_numpy()
        leading, row, winner = leading[counts], row[counts], self.winner[: row[-1] + 1]
        alone = leading.sum(axis=1) == 1
        led, leader = row[alone], leading[alone].argmax(axis=1)
        changed = (np.diff(led) == 0) & (np.diff(leader) != 0)
        changes = np.bincount(led[1:][changed], minlength=len(winner))
        behind = ~leading[np.arange(len(row)), winner[row]]
        came_back = np.bincount(row[behind], minlength=len(winner)) > 0
        self.estimates["lead changes"] = mean(changes, within=(0, math.inf))
        self.estimates["comebacks"] = share(came_back[winner != NOBODY])

    def _check_winners(self, games: pd.DataFrame, game: Game | None) -> None:
        """Where the scores cannot confirm the winners, replay one game of each outcome."""
        for side, row in zip(*np.unique(self.winner, return_index=True), strict=True):
            won = {seat % self.sides for seat in replay(games, int(games.index[row]), game).winners}
            if side != (won.pop() if len(won) == 1 else NOBODY):
                raise ValueError("the winner column has been altered: a game really ends otherwise")

    def _add_own(self, name: str, measure: OwnMeasure) -> None:
        given = measure(self.games.copy())
        is_single = np.ndim(given) == 0
        is_column = np.ndim(given) == 1 and len(given) <= len(self.games)
        values = pd.Series(given if is_column else [given]).dropna().infer_objects()
        are_numbers = pd.api.types.is_numeric_dtype(values) and np.isfinite(values).all()
        # A column may be empty, if the measure applies to no game. A single number may not.
        if (values.empty and is_single) or not (values.empty or are_numbers):
            raise ValueError(
                f"the measure {name!r} must give a number, or True or False, for each game, or one "
                f"number for them all. It gave {given if is_single else type(given).__name__}"
            )
        if is_single:
            self.estimates[name] = stats.bootstrap(measure, self.games)
            self.amounts[name] = np.empty(0)
        elif pd.api.types.is_bool_dtype(values):
            self.estimates[name] = share(values)
        else:
            gaps = np.diff(np.unique(values.to_numpy(float)))
            self._add_mean(name, values, step=gaps.min(initial=1))


def is_win_rate(name: str) -> bool:
    return bool(re.fullmatch(r"(player|team) \d wins", name))


def checked_measures(own: Mapping[str, OwnMeasure] | None) -> dict[str, OwnMeasure]:
    own = {} if own is None else own
    if not isinstance(own, Mapping) or not all(map(callable, own.values())):
        raise TypeError(
            "measures is a dictionary of functions of a table of games, such as "
            '{"short": lambda games: games.turns < 20}'
        )
    for name in map(str, own):
        if name in (*MEASURES, "wins", "skill", "games", "verdict") or is_win_rate(name):
            raise ValueError(f"the lab already has {name!r}: give your measure another name")
    return {str(name): measure for name, measure in own.items()}


def _distinct_games(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that count as evidence. A game that is merely repeated counts once."""
    if not isinstance(table, pd.DataFrame) or "winner" not in table:
        raise TypeError("expected the table that simulate returns, with its winner column")
    if table.empty:
        raise ValueError("the table has no games, so there is nothing to measure")
    numbers = _game_numbers(table)
    if numbers is None and len(table) > table.attrs.get("games", math.inf):
        raise ValueError(
            "this table has more rows than its run had games, so some may be there twice: "
            "join tables with pd.concat(tables), which keeps the game numbers"
        )
    if numbers is not None and not numbers.is_unique:
        # If a number always comes with the same result, a run was joined to a part of itself.
        results = table.filter(regex=r"^(winner|score_\d|turns|moves)$")
        if len(results.assign(number=numbers).drop_duplicates()) == numbers.nunique():
            table = table[~numbers.duplicated()]
    # Our own bots break every tie at random, so if they repeat a game, that is a true finding.
    if "moves" not in table or table.attrs.get("our_bots"):
        return table
    distinct = table[~table["moves"].duplicated().to_numpy()]
    by_chance = table.attrs.get("by_chance", len(distinct) > 4)
    return distinct if stats.are_repeats(len(distinct), len(table), by_chance) else table


def _game_numbers(table: pd.DataFrame) -> "pd.Index[int] | None":
    if "game" in table.index.names:
        return table.index.get_level_values("game")
    is_numbered = "game" in table and pd.api.types.is_integer_dtype(table["game"])
    return pd.Index(table["game"]) if is_numbered else None


def _numbered(games: pd.DataFrame) -> pd.DataFrame:
    """The games, with a different number for each as the index, so that they can be replayed."""
    numbers = pd.RangeIndex(len(games)) if "moves" in games else _game_numbers(games)
    if numbers is None or not numbers.is_unique:
        raise ValueError("this table's games no longer have a number each")
    return games.drop(columns="game", errors="ignore").set_axis(numbers.rename("game"))


def _column(table: pd.DataFrame, name: str) -> Array:
    if name not in table:
        raise ValueError(f"this table has lost its {name} column")
    if not pd.api.types.is_numeric_dtype(table[name]) or table[name].hasnans:
        raise ValueError(
            f"the {name} column must hold a number in every row: it has been altered, "
            "or games with different numbers of players have been joined"
        )
    return table[name].to_numpy(float)


def _is_highest(scores: Array) -> Array:
    """For each row, True in the columns that have its highest score."""
    return np.asarray(scores == scores.max(axis=1, keepdims=True))


# Verdicts.

#: The simulations of a weaker and a stronger search, which play each other. 0 is random play.
Match: TypeAlias = tuple[int, int]
#: If more than these shares of the games have no winner, it is no contest, or worth a warning.
NO_CONTEST, MANY_DRAWN = 0.9, 0.5
_MANY_SCORELESS = 0.1
#: The tolerance is meant for seats that win at least this share of the games, on average.
_USUAL_WIN_RATE = 0.25
#: Play has stalled if it scores less than this share of the points that a weaker level scores.
_STALLED = 0.6
#: The strength of our named bots, roughly in simulations.
_STRENGTHS = {"random": 0, "greedy": 1, "medium": 1000, "hard": math.inf}


class Verdict(NamedTuple):
    verdict: str
    more_games: int
    text: str

    def with_time(self, like: Sequence[Measured]) -> str:
        """The text, and how long the further games would take if they are `like` these runs.

        That time depends on the computer, so it is shown but is in no table.
        """
        seconds = [run.seconds for run in like if run.seconds is not None]
        if not (self.more_games and seconds):
            return self.text
        minutes = self.more_games * fmean(seconds) / cores() / 60
        count, unit = (minutes, "minute") if minutes < 55 else (minutes / 60, "hour")
        rounded = plural(round(float(f"{count:.1g}")), unit)
        time = f"about {rounded}" if minutes >= 1 else "under a minute"
        return f"{self.text} That would take {time} on this computer."


def judge(value: Estimate, limit: float, within: str, beyond: str, text: str) -> Verdict:
    """A verdict needs the whole interval to be on one side of the limit."""
    if value.high <= limit or value.low > limit:
        return Verdict(beyond if value.low > limit else within, 0, text)
    more = stats.games_needed(value, limit)
    return Verdict("undecided", more, f"{text} About {more:,} more games should settle it.")


# Fairness.


def strictness(run: Measured) -> float:
    """What the tolerance is multiplied by. Where wins are rare, a small gap matters more."""
    won = max(sum(rate.estimate for rate in run.win_rates.values()), 1 / len(run.games))
    return float(min(won / run.sides / _USUAL_WIN_RATE, 1))


def fairness(run: Measured, tolerance: float) -> Verdict:
    rates = {name: rate.estimate for name, rate in run.win_rates.items()}
    best, *_, worst = sorted(rates, key=lambda name: -rates[name])
    style = ".0%" if rates[best] >= 0.1 else ".1%"
    text = f"{best.capitalize()} {rates[best]:{style}} of games and {worst} {rates[worst]:{style}}."
    drawn, gap = run.estimates["no winner"], run.estimates["seat gap"]
    if not run.same_players:
        remedy = "To judge the game, let every named player take each seat equally often."
        if run.same_players is None:
            remedy = 'If one bot played every seat, set table.attrs["same_players"] = True.'
        why = "The seats may have had different players. A better player looks like a better seat."
        verdict = Verdict("undecided", 0, f"{text} {why} {remedy}")
    elif drawn.estimate > NO_CONTEST:
        text = f"{format_estimate(drawn)} of games have no winner. {text}"
        verdict = judge(drawn, NO_CONTEST, "undecided", "no contest", text)
    else:
        limit = tolerance * strictness(run)
        why = " when so few games are won" if strictness(run) < 0.95 else ""
        text += f" The gap is {format_estimate(gap)}, and up to {limit * 100:.3g}% counts as fair"
        verdict = judge(gap, limit, "fair", "unfair", f"{text}{why}.")
    if run.repeats:  # more of the same games would settle nothing
        return Verdict(verdict.verdict, 0, f"{run.repeats} {verdict.text.partition(' About ')[0]}")
    return verdict


# Skill.


class Skill:
    """What matches between searches say about skill. A `gain` is the stronger one's lead."""

    def __init__(self, seatings: Mapping[tuple[Match, int], Measured], tolerance: float) -> None:
        """A match has a run for each seating. The first match is against random moves."""
        matches: dict[Match, list[Measured]] = {}
        for (match, _), run in seatings.items():
            matches.setdefault(match, []).append(run)
        # A match that was stopped counts only if it reached its last seating.
        played = [match for match, runs in matches.items() if len(runs) >= max(runs[0].sides, 2)]
        self.gains = {match: _gain(matches[match]) for match in played}
        topics = {("basic skill", f"MCTS {match[1]:,} v random"): [match] for match in played[:1]}
        if deeper := played[1:]:
            topics["deeper search", f"MCTS {deeper[0][0]:,} to {deeper[-1][1]:,}"] = deeper
        #: For each question and its bots: the verdict, and the runs that it rests on.
        self.verdicts: dict[tuple[str, str], tuple[Verdict, list[Measured]]] = {}
        #: If a search lost to a weaker bot, that is a finding about the bot and not the game.
        self.failure = ""
        for topic, group in topics.items():
            gains = [self.gains[match] for match in group]
            gain, worst = stats.average(gains), min(gains, key=lambda gain: gain.high)
            weaker = "one that thinks half as long" if group[0][0] else "one that moves at random"
            if not self.failure and (gain.high < 0 or worst.high < -tolerance):
                self.failure = (
                    f"The search bot (MCTS) cannot play this game: it lost to {weaker}, by "
                    f"{format_estimate(worst.times(-1))} of games."
                )
            text = (
                f"A bot that looks ahead played {gain.games:,} games against {weaker}. Its lead in "
                f"win rate was {format_estimate(gain, signed=True)}, and skill pays if that is "
                f"over {tolerance * 100:.3g}%."
            )
            verdict = judge(gain, tolerance, "pays little", "pays", text)
            self.verdicts[topic] = verdict, [run for match in group for run in matches[match]]
        if self.failure:
            self.verdicts = dict.fromkeys(topics, (Verdict("no verdict", 0, self.failure), []))


def _gain(seatings: list[Measured]) -> Estimate:
    """The stronger bot's win rate minus the weaker one's. In seating n, it was on side n."""
    each, sides = min(len(run.games) for run in seatings), seatings[0].sides
    winners = [run.winner[:each] for run in seatings]
    if sides == 1:  # the weaker bot played alone, and then the stronger
        weak, strong = (stats.share(winner == 0) for winner in winners)
        return stats.difference(strong, weak)._replace(games=2 * each)
    gains = [np.select([w == n, w >= 0], [1, -1 / (sides - 1)]) for n, w in enumerate(winners)]
    return stats.mean(np.concatenate(gains), within=(-1, 1), strata=np.repeat(range(sides), each))


# Warnings: what a designer should hear about even in a fair game.


def warnings_for(run: Measured, levels: Mapping[str, Measured]) -> Iterator[tuple[str, str]]:
    """The measure and the words of each warning. `levels` are all the runs of the same variant."""
    found = run.estimates
    if run.sides == 1 and run.repeats:  # there is no verdict to say it
        yield "games", run.repeats
    weaker = {
        name: other.estimates["points"]
        for name, other in levels.items()
        if "points" in other.estimates and _is_weaker(other, run)
    }
    if weaker and "points" in found and run.direction > 0:
        level = max(weaker, key=lambda name: weaker[name].low)
        if found["points"].high < _STALLED * weaker[level].low:
            here, there = (format_estimate(x, False) for x in (found["points"], weaker[level]))
            yield "points", f"Play stalls: a game has {here} points, against {there} with {level}."
    if "scoreless" in found and found["scoreless"].low > _MANY_SCORELESS:
        yield "scoreless", f"Nobody scores in {format_estimate(found['scoreless'])} of games."
    drawn = found["no winner"]
    if run.sides > 1 and drawn.low > MANY_DRAWN and drawn.estimate <= NO_CONTEST:
        yield "no winner", f"Most games have no winner: {format_estimate(drawn)}."
    for name, values in run.amounts.items():
        if _mean_misleads(values):
            low, median, high = np.quantile(values, [0.1, 0.5, 0.9], method="nearest")
            words = f"{name.capitalize()}: the average of {values.mean():.3g} is not typical. "
            words += f"The middle game has {median:.4g}, and eight games in ten have "
            yield name, f"{words}from {low:.4g} to {high:.4g}."


def _is_weaker(run: Measured, than: Measured) -> bool:
    """Of people and of users' bots, we assume only that they play better than random moves."""
    strength = _strength(run)
    return strength < _strength(than) or (strength == 0 and math.isnan(_strength(than)))


def _strength(run: Measured) -> float:
    """NaN unless one of our own bots had every seat. A user's bot may have the name of ours."""
    attrs = run.table.attrs
    name = attrs.get("bots", [""])[0] if run.same_players and attrs.get("our_bots", True) else ""
    search = re.match(r"MCTS\(simulations=(\d+)", name)
    return int(search[1]) if search else _STRENGTHS.get(name, math.nan)


def _mean_misleads(values: Array) -> bool:
    """Whether a long tail drags the mean from the median, or the mean falls between two humps."""
    if len(values) < 20 or np.ptp(values) == 0:
        return False
    centre, spread, step = values.mean(), values.std(ddof=1), np.diff(np.unique(values)).min()
    dragged = abs(centre - np.median(values)) > max(spread / 4, abs(centre) / 4, 2 * step)
    near = (abs(values - centre) <= spread / 2).mean()
    return bool(dragged or (near < 0.1 and spread > max(abs(centre) / 5, min(step, 1) * 2)))
