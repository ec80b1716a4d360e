"""Intervals cover exactly known values as often as they claim, and verdicts are seldom wrong."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy import stats

from gamelib import simulate
from gamelib._analysis import measures
from gamelib._analysis.measures import Measured
from gamelib._analysis.stats import (
    Estimate,
    average,
    bootstrap,
    difference,
    mean,
    share,
    widest_gap,
)
from tests.variants import TIC_TAC_TOE

RUNS = 400


@cache
def endings(state, turns=0):
    """The exact chance of each (winners, turns) under random play."""
    if state.over:
        return {(state.winners, turns): Fraction(1)}
    chances, moves = Counter(), state.moves()
    for move in moves:
        for ending, chance in endings(state.play(move), turns + 1).items():
            chances[ending] += chance / len(moves)
    return chances


def exactly(value):
    return float(sum(chance * value(*end) for end, chance in endings(TIC_TAC_TOE.start()).items()))


def judge(*arguments):
    return measures.judge(*arguments, text="")[:2]


def assert_covers(found, truth, at_most=0.99):
    """A true rate of 95% would fail the lower bound once in a thousand."""
    covered = sum(not value.excludes(truth) for value in found)
    assert stats.binom.ppf(0.001, len(found), 0.95) <= covered <= at_most * len(found)


@pytest.fixture(scope="module")
def runs():
    results = simulate(TIC_TAC_TOE, games=RUNS * 150, seed=1)
    return [results.iloc[first : first + 150] for first in range(0, len(results), 150)]


@pytest.fixture(scope="module")
def measured(runs):
    found = [Measured(run) for run in runs[:150]]
    for run in found:
        run.add_all({})
    return [run.estimates for run in found]


def test_the_enumeration_gives_the_known_odds():
    odds = [exactly(lambda won, _, who=who: won == who) * 1260 for who in [(0,), (1,), ()]]
    assert odds == pytest.approx([737, 363, 160])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("player 1 wins", lambda won, turns: won == (0,)),
        ("player 2 wins", lambda won, turns: won == (1,)),
        ("no winner", lambda won, turns: won == ()),
        ("seat gap", lambda won, turns: (won == (0,)) - (won == (1,))),
        ("edge", lambda won, turns: (won == (0,)) - (won == (1,))),
        ("length", lambda won, turns: turns),
        ("choices", lambda won, turns: Fraction(sum(range(10 - turns, 10)), turns)),
    ],
)
def test_measures_cover_tic_tac_toe(measured, name, value):
    assert_covers([found[name] for found in measured], exactly(value))


def test_the_margin_covers_tic_tac_toe(measured):
    @cache
    def margin(state):
        moves = state.moves()
        return (
            sum(margin(state.play(m)) for m in moves) / len(moves) if moves else max(state.scores)
        )

    assert_covers([found["margin"] for found in measured], margin(TIC_TAC_TOE.start()))


def test_forced_moves_cover_tic_tac_toe(measured):
    truth = exactly(lambda won, turns: Fraction(turns == 9, 9))
    assert_covers([found["forced moves"] for found in measured], truth, at_most=1)


@pytest.mark.parametrize(
    "measure", [lambda r: Measured(r).estimates["seat gap"], lambda r: mean(r.turns)]
)
def test_a_difference_between_equals_covers_zero(runs, measure):
    found = [measure(run) for run in runs]
    assert_covers([difference(a, b) for a, b in zip(found[::2], found[1::2], strict=True)], 0)


def test_a_users_goal_is_covered(runs):
    found = [
        bootstrap(lambda t: t["turns"].to_numpy().mean(), run[["turns"]]) for run in runs[:100]
    ]
    assert_covers(found, exactly(lambda won, turns: turns))


@pytest.mark.parametrize(
    "chances", [(0.3, 0.3), (0.02, 0.0), (0.25, 0.25, 0.25), (0.3, 0.2, 0.2, 0.1), (0.2,) * 4]
)
@pytest.mark.parametrize("games", [20, 1000])
def test_the_seat_gap_is_covered_whichever_seats_lead(chances, games):
    counts = np.random.default_rng(1).multinomial(games, [*chances, 0], size=2000)
    found = [widest_gap(wins[:-1].tolist(), games) for wins in counts]
    assert_covers(found, max(chances) - min(chances), at_most=1)


def test_a_mean_of_something_rare_is_covered():
    samples = np.random.default_rng(1).poisson(0.02, (RUNS, 50))
    assert_covers([mean(sample) for sample in samples], 0.02, at_most=1)


def test_seatings_add_no_noise_and_an_average_of_gains_is_covered():
    rng, seating = np.random.default_rng(1), np.repeat([0, 1], 100)
    draws = (rng.random(200) < np.where(seating, 0.2, 0.9) for _ in range(RUNS * 2))
    found = [mean(draw, strata=seating) for draw in draws]
    assert_covers(found, 0.55)
    assert_covers([average(pair) for pair in zip(found[::2], found[1::2], strict=True)], 0.55)


def test_shares_agree_with_scipy():
    expected = stats.binomtest(7, 40).proportion_ci(method="wilson")
    assert share(np.arange(40) < 7) == pytest.approx((7 / 40, *expected, 40))
    assert share([]).games == 0


@pytest.mark.parametrize(
    ("value", "verdict"),
    [((0.01, 0.0, 0.04), "fair"), ((0.1, 0.06, 0.14), "unfair"), ((0.0, 0.0, 0.2), "undecided")],
)
def test_a_verdict_needs_the_whole_interval(value, verdict):
    found, more = judge(Estimate(*value, 100), 0.05, "fair", "unfair")
    assert found == verdict
    assert (more > 0) == (verdict == "undecided")


@pytest.mark.parametrize(("wins", "truth"), [((90, 70), "unfair"), ((82, 78), "fair")])
def test_the_games_asked_for_usually_settle_it(wins, truth):
    verdict, more = judge(widest_gap(wins, 200), 0.05, "fair", "unfair")
    assert verdict == "undecided"
    games = 200 + more
    counts = np.random.default_rng(1).multinomial(games, [*np.divide(wins, 200), 0], size=1000)
    said = [judge(widest_gap(c[:2], games), 0.05, "fair", "unfair")[0] for c in counts]
    assert 700 < said.count(truth) < 900
