"""The lessons, run once each under a browser's limits: their prose, and their exercises."""

import functools
import math
import re
import textwrap
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

from gamelib import Tricole, Triplets, lesson
from gamelib._teaching.exercises import BOT_GAME, EXERCISES, judge
from tests.notebooks.answers import RIGHT, WRONG
from tests.notebooks.running import ROOT, cells, check_stored_outputs, reading, run

FOLDER = ROOT / "notebooks" / "lessons"
LESSON_OF = {name: stem for stem, names in EXERCISES.items() for name in names}
SOLUTIONS = {
    re.findall(r"^def (\w+)", code, re.M)[-1]: code
    for code in re.findall(
        r"```python\n(.*?)```", (FOLDER / "solutions.md").read_text("utf-8"), re.S
    )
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
    says(f"{singles} + {pairs} = {len(n.sizes)}", f"{len(n.table)} words make **126 tricoles**")
    assert set(n.sizes.index) == set(map(n.standard_word, Tricole.tricoles))
    assert len(set(map(n.standard_word, n.words))) == 6
    assert set(Counter(tricole[1] for tricole in n.sizes.index).values()) == {21}
    says(f"number {len(n.shakes)}, {len(n.shakes_in)} or {len(n.shapes_in)}")
    a, b, c, d = map(n.slide, n.examples)
    assert a == b and len({a, c, d}) == 3 and len(set(map(n.standard_shape, [a, c, d]))) == 1
    assert (n.shakes_in[a], n.shakes_in[((0, 0), (1, 1), (2, 2))]) == (4, 1)
    assert Counter(n.shapes_in) == {4: 11, 2: 2}
    says(f"The average is {n.counts.mean():g}", f"({n.counts[0]} + {n.counts[1]}) ÷ 2 = 24")
    assert n.made.quantile(0.75) < 126 / 2 < n.made.max() < 70


def test_probability_says_what_it_finds():
    n, says = reading("2_probability")
    says(f"{len(n.in_centre)}/{len(n.shakes)}, which is 1/3")
    assert round(n.chances["a1,a2,b1"] / n.chances["a1,b2,c3"]) == 8
    fits = n.tries.query("result == 'fits'")["board"].value_counts()
    total, tidy = fits.sum(), fits["tidy"]
    assert fits["ragged"] == 84 > tidy > fits["central"]
    says(*(f"{a}/{b} = {a / b:.0%}" for a, b in [(total, 252), (tidy, 84), (tidy, total)]))
    for pattern, chance in n.boards["tidy"].fit_chances().items():
        assert (chance == 0) == (set("ac13") <= set(pattern))  # three rows and three columns
    random, best = n.answer["chance of a win"]
    says(
        f"is {random:.2%}, or 1 in {1 / random:.0f}",
        f"wins {best:.0%}, or about 1 in {1 / best:.0f}",
    )
    assert round(best / random) == 30 and len(n.won) < len(n.games) / 100
    for waits in n.waits, n.still_to_go:
        assert abs(waits.mean() - 1 / random) < 1.96 * waits.sem() < (waits.mean() - 57) / 2
    exact, gains = n.exact.iloc[:, 0], n.exact.iloc[:, 1] / n.exact.iloc[:, 0]
    assert (n.rates["rate"] - exact).abs().max() < 0.01
    assert (n.rates["high"] - n.rates["low"]).max() < 0.02
    says(" × ".join(f"{gain:.1f}" for gain in gains.tail(3)), f"{exact[15]:.0%} × {exact[18]:.0%}")
    assert [caption.endswith("100% fit") for caption in n.captions] == [True] * 3 + [False] * 2
    assert 0.5 < sum(n.stages[-1].fit_chances().values()) < 0.6
    assert np.allclose(n.rates["rate"].tail(3), [0.7, 0.3, 0.04], rtol=0.1)
    assert n.waits.max() < 700
    late = n.by_pattern.loc[12:]
    assert (set(late.idxmin(axis=1)), set(late.idxmax(axis=1))) == ({"a1,b2,c3"}, {"a1,a2,b1"})


def test_monte_carlo_says_what_it_finds():
    n, says = reading("3_monte_carlo")

    @functools.cache
    def chance(state):
        after = [chance(state.play(move)) for move in state.moves()]
        return sum(after) / len(after) if after else Fraction(state.winners == (0,))

    assert float(chance(n.tic_tac_toe.start())) == n.TRUTH
    says(f"**{n.TRUTH:.1%}**", f"from {min(n.our_counts)} to {max(n.our_counts)}")
    assert str(n.our_counts) in "".join(run("3_monte_carlo").shown)
    assert np.allclose(n.errors["measured"], n.errors["formula"], rtol=0.1)
    assert np.allclose(n.errors["measured"], [0.1, 0.05, 0.025, 0.012], rtol=0.1)
    for wins in 55, 60:
        says('{} wins say "between {:.0%} and {:.0%}"'.format(wins, *n.interval(wins, 100)))
    for games in 100, 400, 1600:
        ends = [n.interval(wins, games) for wins in range(games + 1)]
        counts = np.random.default_rng(0).binomial(games, n.TRUTH, 20_000)
        misses = np.mean([not ends[wins][0] <= n.TRUTH <= ends[wins][1] for wins in counts])
        assert 1 < 30 * misses < 2
    assert np.allclose(n.rates["rate"].head(2), [1 / 3, 1 / 5], atol=0.03)
    assert n.rates["low"]["player 1"] > n.rates["high"]["player 2"] + 0.05
    low, high = n.interval(n.again, 2000)
    assert low < n.TRUTH < min(high, n.interval(n.trials["wins"].max(), 100)[0])
    says(f"we made {len(n.trials)}", f"typically are: about {n.estimates.std():.2f}")

    def misses(wins, games):
        low, high = n.interval(wins, games)
        return not low <= n.TRUTH <= high

    assert sum(misses(wins, 100) for wins in n.trials["wins"]) == 3
    assert round(1 / sum(binom.pmf(wins, 5, n.TRUTH) * misses(wins, 5) for wins in range(6))) == 6


def test_game_trees_says_what_it_finds():
    n, says = reading("4_game_trees")
    values = {move: n.minimax(n.ending.play(move)) for move in n.ending.moves()}
    assert values == {"B@b2": 1, "B@b3": -1, "B@c3": -1}
    assert n.ending.play("B@b3", "O@b2").winners == (1,)
    for column, row, value in n.replies.to_numpy():
        assert value == (column == "b" or row == "2")
    n.alpha_beta(n.ending, seen := [])
    assert n.tree_size(n.ending) - len(seen) == 4
    assert n.solve(n.narrow).value == 1
    assert n.after(17).winners == (0,)
    fallen = Triplets(quick=True, placement="gravity").start().play("B@a1")
    assert any(move.endswith("a2") for move in fallen.moves())
    says(f"about {n.work['alpha-beta'][9] / n.work['minimax'][9]:.0%} of the nodes")
    assert [move for move in n.puzzle.moves() if n.minimax(n.puzzle.play(move)) == 1] == ["B@a3"]
    best = n.searches.groupby("curiosity")["visits"].max()
    assert list(n.worst.index[n.worst > 50]) == ["1.5"]
    assert max(n.worst["0"], n.worst["0.5"]) == 1 and best["0"] > 90 and best["20"] < 25


def test_write_a_bot_says_what_it_finds():
    n, says = reading("5_write_a_bot")
    assert n.game == BOT_GAME
    shown = "".join(run("5_write_a_bot").shown)
    found = re.findall(r"(\d+)% in \d+ games .* (\d+)% to (\d+)%", shown)
    itself, centre, greedy, careful_greedy, careful_centre = np.array(found, int)
    assert itself[1] < 50 < itself[2] and 16 <= itself[2] - itself[1] <= 20
    assert centre[0] > 95 and centre[1] > greedy[2] and greedy[1] > 50
    assert careful_greedy[1] > 50 > careful_centre[2]
    assert list(n.ranking.index) == ["Centre", "Greedy", "Random"]
    assert all(n.ranking["low"].to_numpy()[:-1] > n.ranking["high"].to_numpy()[1:])
    against_random = 100 * n.results.cross_table["Random"]
    says(f"{greedy[0]}% there and {against_random['Greedy']:.0f}% here")
    assert (n.points(n.tempting, "B@a3"), n.points(n.tempting.play("B@a3"), "O@d3")) == (1, 3)
    assert max(n.tempting.moves(), key=lambda move: n.lead_after_reply(n.tempting, move)) == "B@d3"


def test_data_says_what_it_finds():
    n, says = reading("6_data")
    leads = n.games["lead"]
    assert leads.mode()[0] == 0 and abs(leads.mean()) < 0.2
    assert -11 <= leads.min() <= -9 and 9 <= leads.max() <= 11
    assert round(1 / (leads == 0).mean()) == 6
    assert n.moves.groupby("row")["points"].mean().idxmax() == "3"
    means, margins = n.openings["mean"], n.openings["margin"]
    assert list(means.index[means.abs() > margins]) == ["c", "d"]
    assert abs(means["c"] - means["d"]) < margins["c"] + margins["d"]
    assert abs(means[["c", "d"]].mean() - 0.5) < 0.1 and np.allclose(margins, 0.25, atol=0.03)
    assert set(n.board.idxmax(axis=1)) == {"c", "d"}
    assert set(n.board.stack().nlargest(2).index) == {("3", "c"), ("3", "d")}
    says(f"at most {1.96 * n.moves.groupby('cell')['points'].sem().max():.2f}")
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
    exec(code, names)
    return judge(name, names)


def function(name, body):
    heading = re.search(rf"^def {name}\(.*", SOLUTIONS[name], re.M)[0]
    assert any(heading in cell.source for cell in cells(LESSON_OF[name]))
    return f"{heading}\n" + textwrap.indent(body if "return" in body else f"return {body}", "    ")


def test_each_exercise_has_a_solution_other_right_answers_and_near_misses():
    assert list(LESSON_OF) == list(SOLUTIONS) == list(RIGHT) == list(WRONG)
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
    assert "no function called mirror" in judge("mirror", {"mirror": 3}).message


def test_a_verdict_shows_an_answer_as_text():
    def false_alarm(variants):
        return "<b>half</b>"

    assert "&lt;b&gt;half" in lesson.check(false_alarm)._repr_html_()
