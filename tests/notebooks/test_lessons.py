"""The lessons, run once each under a browser's limits: their prose, and their exercises."""

import functools
import math
import re
import textwrap
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom

from gamelib import Terzetto, Tricole, Triplets, lesson, simulate
from gamelib._teaching.checks import SMALL_TRIPLETS, TIC_TAC_TOE_LENGTH
from gamelib._teaching.exercises import EXERCISES
from tests.notebooks.answers import RIGHT, WRONG
from tests.notebooks.running import ROOT, cells, check_stored_outputs, reading, run

FOLDER = ROOT / "notebooks" / "lessons"
LESSON_OF = {name: stem for stem, names in EXERCISES.items() for name in names}
SOLUTIONS_PAGE = (FOLDER / "solutions.md").read_text("utf-8")
SOLUTIONS = {
    re.findall(r"^def (\w+)", code, re.M)[-1]: code
    for code in re.findall(r"```python\n(.*?)```", SOLUTIONS_PAGE, re.S)
}

every_exercise = pytest.mark.parametrize("name", LESSON_OF)


@pytest.mark.parametrize("stem", EXERCISES)
def test_runs_alone_and_unsolved_and_gives_its_stored_outputs(stem):
    check_stored_outputs(stem)
    assert "".join(run(stem).shown).count("Not solved yet") == len(EXERCISES[stem])


# The prose


def test_counting_says_what_it_finds():
    n, says = reading("1_counting")
    singles, pairs = n.sizes.value_counts()[[1, 2]]
    says(f"{singles} + {pairs} = {len(n.families)}", f"{n.sizes.sum()} words make 126 tricoles")
    assert set(n.families) == set(map(n.standard_form, Tricole.tricoles))
    assert len(set(map(n.standard_form, n.words))) == 6
    assert set(Counter(tricole[1] for tricole in n.families).values()) == {21}
    assert n.other_strand("AAC") == "GTT" and n.other_strand("ACGT") == "ACGT"
    says(f"16 + 120 = {n.forms.nunique()}")
    assert "64 words make 32 families" in "".join(run("1_counting").shown)
    says(f"the {len(n.shakes)} shakes have {len(n.shapes)} shapes")
    a, b, c, d = map(n.slide, n.examples)
    assert a == b and len({a, c, d}) == 3 and len(set(map(n.pattern_of, [a, c, d]))) == 1
    assert len(n.like_a) == 4 and Counter(n.shapes_in) == {4: 11, 2: 2}
    says(f"The mean is {n.counts.mean():g}", f"({n.counts[0]} + {n.counts[1]}) ÷ 2 = 24")
    assert n.made.quantile(0.75) < 126 / 2 < n.made.max() < 70
    patterns = {n.pattern_of(shake) for shake in combinations(n.cells, 4)}
    assert f"Four balls make {len(patterns)} patterns" in SOLUTIONS_PAGE


def test_probability_says_what_it_finds():
    n, says = reading("2_probability")
    says(f"It is {n.P(n.in_centre, n.shakes)}, or {len(n.in_centre)} of the {len(n.shakes)}")
    assert len(n.fitting(n.ragged)) == 84
    fit, tidy = n.P(n.fitting(n.tidy), n.shakes), n.P(n.on_tidy, n.fits)
    says(f"Only {len(n.fitting(n.tidy))} of", f"= {len(n.fits)} outcomes")
    says(f"{fit}, or {float(fit):.0%}", f"{tidy}, or {float(tidy):.0%}")
    for pattern, chance in n.tidy.fit_chances().items():
        assert (chance == 0) == (set("ac13") <= set(pattern))  # three rows and three columns
    wins = n.percentages.loc["You win the game"]
    says(f"wins {wins['Tidy']:.1f}% of", f"only {wins['Ragged']:.1f}%")
    says(f"only {n.ill_and_positive / n.positive:.0%}", f"90 of the {10_000 * n.positive:.0f}")
    assert round(n.chances["a1,a2,b1"] / n.chances["a1,b2,c3"]) == 8
    random, best = n.answer["probability of a win"]
    says(f"{random:.2%} of the games, or 1 in {1 / random:.0f}")
    says(f"wins {best:.0%}, or about 1 in {1 / best:.0f}")
    assert round(best / random) == 30
    for waits in n.waits, n.still_to_wait:
        assert abs(waits.mean() - 1 / random) < 1.96 * waits.sem() < (waits.mean() - 57) / 2
    exact = n.exact.iloc[:, 0]
    assert (n.rates["rate"] - exact).abs().max() < 0.01
    assert (n.rates["high"] - n.rates["low"]).max() < 0.02
    says("about {:.0%}, {:.0%} and {:.0%}".format(*exact.tail(3)))
    assert (n.exact.iloc[:, 1] / exact).tail(3).prod() > 25
    late = n.by_pattern.loc[12:]
    assert (set(late.idxmin(axis=1)), set(late.idxmax(axis=1))) == ({"a1,b2,c3"}, {"a1,a2,b1"})


def test_monte_carlo_says_what_it_finds():
    n, says = reading("3_monte_carlo")

    def first_wins(games, seed):
        return (simulate(Terzetto(), "random", games=games, seed=seed)["winner"] == 0).sum()

    assert round(first_wins(1_000_000, 1) / 1_000_000, 3) == n.TRUTH
    assert n.our_counts == [first_wins(100, seed) for seed in range(1, 21)]
    for player, share in enumerate([1 / 3, 1 / 5]):
        assert (n.running_estimate(player).loc[300:] - share).abs().max() < 0.03
    errors = [n.many_estimates(games).std() for games in (100, 400, 1600)]
    says("about {:.3f} with 100 games, {:.3f} with 400, and {:.3f} with".format(*errors))
    assert errors[0] == pytest.approx(n.standard_error(n.TRUTH, 100), rel=0.03)
    says("from {:.1%} to {:.1%}".format(*n.interval(520, 1000)))

    def misses(wins, games, truth):
        low, high = n.interval(wins, games)
        return not low <= truth <= high

    def one_in(games):
        chances = binom.pmf(range(games + 1), games, n.TRUTH)
        return 1 / sum(p for wins, p in enumerate(chances) if misses(wins, games, n.TRUTH))

    assert round(one_in(5)) == 6 and all(16 < one_in(games) < 24 for games in (100, 400, 1600))

    @functools.cache
    def chance_and_length(state):
        if state.over:
            return Fraction(state.winners == (0,)), Fraction(len(state.history))
        after = [chance_and_length(state.play(move)) for move in state.moves()]
        return tuple(sum(column) / len(after) for column in zip(*after, strict=True))

    truth, length = chance_and_length(n.tic_tac_toe.start())
    says(f"{truth} of the time, or {float(truth):.1%}")
    assert float(length) == TIC_TAC_TOE_LENGTH
    assert sum(misses(wins, 100, truth) for wins in n.trials["wins"]) == 3
    assert misses(n.trials["wins"].max(), 100, truth) and not misses(n.again, 2000, truth)


def test_game_trees_says_what_it_finds():
    n, says = reading("4_game_trees")
    values = {move: n.minimax(n.ending.play(move)) for move in n.ending.moves()}
    assert values == {"B@b2": 1, "B@b3": -1, "B@c3": -1}
    assert n.ending.play("B@b3", "O@b2").winners == (1,)
    for move in n.opening.moves():
        assert n.minimax(n.opening.play(move)) == (move[2] == "b" or move[3] == "2")
    n.alpha_beta(n.ending, seen := [])
    assert n.tree_size(n.ending) - len(seen) == 4
    assert n.solve(n.narrow).value == 1
    assert n.yours[n.reply] > 0 > n.yours.min()
    fallen = Triplets(quick=True, placement="gravity").start().play("B@a1")
    assert any(move.endswith("a2") for move in fallen.moves())
    says(f"about {n.work['alpha-beta'][9] / n.work['minimax'][9]:.0%} of the nodes")
    assert [move for move in n.puzzle.moves() if n.minimax(n.puzzle.play(move)) == 1] == ["B@a3"]
    visits = n.searches.groupby("exploration")["visits"]
    worst = visits.min()
    assert list(worst.index[worst > 50]) == ["1.5"]
    assert worst["0"] == 1 and visits.max()["20"] < 25


def test_write_a_bot_says_what_it_finds():
    n, says = reading("5_write_a_bot")
    assert n.game == SMALL_TRIPLETS
    shown = "".join(run("5_write_a_bot").shown)
    found = re.findall(r"(\d+)% in \d+ games .* (\d+)% to (\d+)%", shown)
    itself, centre, greedy, careful_greedy, careful_centre = np.array(found, int)
    assert itself[1] < 50 < itself[2]
    assert centre[0] > 95 and centre[1] > greedy[2] and greedy[1] > 50
    assert careful_greedy[1] > 50 > careful_centre[2]
    says(*(f"earns {fee}" for fee in re.findall(r"and earn (\d+)", shown)))
    loads = [n.parcels.loc[list(c)] for k in range(6) for c in combinations("ABCDE", k)]
    says(f"together earn {max(load['fee'].sum() for load in loads if load['kg'].sum() <= 100)}")
    assert (n.points(n.position, "B@a3"), n.points(n.position.play("B@a3"), "O@d3")) == (1, 3)
    assert max(n.position.moves(), key=lambda move: n.lead_after_reply(n.position, move)) == "B@d3"


def test_data_says_what_it_finds():
    n, says = reading("6_data")
    leads = n.games["lead"]
    assert leads.mode()[0] == 0 and abs(leads.mean()) < 0.2
    assert -11 <= leads.min() <= -9 and 9 <= leads.max() <= 11
    assert round(1 / (leads == 0).mean()) == 6
    assert n.games["winner"].isna().equals(leads == 0)
    assert n.moves.groupby("row")["points"].mean().idxmax() == "3"
    means, margins = n.openings["mean"], n.openings["margin"]
    assert list(means.index[means.abs() > margins]) == ["c", "d"]
    assert abs(means["c"] - means["d"]) < margins["c"] + margins["d"]
    assert abs(means[["c", "d"]].mean() - 0.5) < 0.1 and np.allclose(margins, 0.25, atol=0.03)
    assert set(n.board.idxmax(axis=1)) == {"c", "d"}
    assert set(n.board.stack().nlargest(2).index) == {("3", "c"), ("3", "d")}
    says(f"at most {1.96 * n.moves.groupby('cell')['points'].sem().max():.2f}")
    overall = n.cured_by(["treatment"])["percent cured"]
    by_size = n.cured_by(["stone", "treatment"])["percent cured"].unstack()
    assert overall["open"] < overall["keyhole"] and all(by_size["open"] > by_size["keyhole"])
    usual, longer = n.draws.round(3).to_numpy()
    says("from {:.1%} (95% interval {:.1%} to {:.1%})".format(*usual))
    says("to {:.1%} ({:.1%} to {:.1%})".format(*longer))
    assert longer[2] < 0.12 < usual[1]


@pytest.mark.parametrize(
    ("idea", "moves", "result"),
    [
        ("Only lines", "B@a1 O@a2 B@b1 O@b2 B@d1 O@d2 B@c1", "state.scores == (0, 0)"),
        ("Orange starts", "", "state.scores == (0, 1)"),
        ("A cell is out", "B@c1 O@c2", "'B@c4' in state.moves()"),
        ("Playing in column a", "B@a1 O@b1", "state.scores == (1, 0)"),
        ("A move that scores", "B@a1 O@b1 B@a2 O@b2 B@a3", "state.player == 0"),
    ],
)
def test_the_projects_ideas_work_in_its_template(idea, moves, result):
    text = "\n".join(cell.source for cell in cells("6_data"))
    step, line = re.search(rf"^\| {idea}.*`(\w+)` \| `(.*)`", text, re.M).groups()
    template = next(cell.source for cell in cells("6_data") if "class MyRule" in cell.source)
    names = {"Triplets": Triplets, "play": lambda *_: None}
    exec(re.sub(rf"(def {step}\b[^#]*)#.*", rf"\1{line}", template), names)
    assert eval(result, {"state": names["my_game"].start().play(*moves.split())})
    state = names["my_game"].start()
    for _ in range(36):
        state = state if state.over else state.play(state.moves()[0])
    assert state.over


# The exercises


def verdict_on(name, code):
    names = run(LESSON_OF[name]).names | {"math": math, "np": np, "Fraction": Fraction}
    if name == "my_bot":  # which builds on the exercise before it
        exec(SOLUTIONS["friends"], names)
    exec(code, names)
    return lesson.check(names[name])


def function(name, body):
    heading = re.search(rf"^def {name}\(.*", SOLUTIONS[name], re.M)[0]
    assert any(heading in cell.source for cell in cells(LESSON_OF[name]))
    return f"{heading}\n" + textwrap.indent(body if "return" in body else f"return {body}", "    ")


def test_each_exercise_has_a_solution_other_right_answers_and_near_misses():
    assert list(LESSON_OF) == list(SOLUTIONS) and set(LESSON_OF) == set(RIGHT) == set(WRONG)
    assert min(map(len, RIGHT.values())) >= 2 and min(map(len, WRONG.values())) >= 3


@every_exercise
def test_right_answers_pass(name):
    for code in SOLUTIONS[name], *(function(name, body) for body in RIGHT[name]):
        verdict = verdict_on(name, code)
        assert verdict.status == "solved", (code, verdict)


@every_exercise
def test_a_near_miss_gets_its_own_hint(name):
    for body, hint in WRONG[name].items():
        verdict = verdict_on(name, function(name, body))
        assert verdict.status == "wrong" and hint in verdict.message, (body, verdict)


@every_exercise
def test_nonsense_gets_a_hint_and_no_traceback(name):
    values = ["None", "'text'", "[[]]", "{}", "math.nan", "math.inf", "10**400", "np.ones((3, 3))"]
    for body in (
        *values,
        "1 / 0",
        "(1 / 0 for _ in 'x')",
        "__import__('sys').exit()",
        "np.array(-1)",
    ):
        assert verdict_on(name, function(name, body)).status == "wrong", body


def test_a_check_says_what_to_give_it():
    assert "without brackets" in lesson.check(126).message


def test_a_verdict_shows_an_answer_as_text():
    def false_alarm(variants):
        return "<b>half</b>"

    assert "&lt;b&gt;half" in lesson.check(false_alarm)._repr_html_()
