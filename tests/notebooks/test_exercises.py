"""The lessons' exercises, tried as a student would: on top of the notebook's own definitions."""

import ast
import base64
import functools
import inspect
import re
import sys
from pathlib import Path

import matplotlib
import nbformat
import pytest

LESSONS = Path(__file__).parents[2] / "notebooks" / "lessons"
CELLS = {
    path.stem: [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for path in sorted(LESSONS.glob("*.ipynb"))
}
#: Each exercise's lesson, and its cell as handed out.
EXERCISES = {
    name: (lesson, cell)
    for lesson, cells in CELLS.items()
    for cell in cells
    for name in re.findall(r"^check\((\w+)\)$", cell, re.M)
}
SOLUTIONS = {
    name: code
    for code, name in re.findall(
        r"```python\n(def (\w+).*?)```", (LESSONS / "kit/solutions.md").read_text("utf-8"), re.S
    )
}

#: For each exercise, what students typically return, and words that the hint must then contain.
MISTAKES = {
    "count_lines": {
        "colours**length": "reverse as two",
        "colours**length // 2": "no partner",
        "(colours**length + colours**2) // 2": "first half",
        "(colours**length + colours ** (length // 2)) // 2": "middle hex is free",
        "126": "palindromes",
    },
    "mirror": {
        "[(-x, y) for x, y in shape]": "slide it back",
        "slide([(y, x) for x, y in shape])": "left and right only",
        "turn(shape, 2)": "only turns",
        "10": "three (x, y) pairs",
    },
    "burnside": {
        "len(things) / len(symmetries)": "Plain division",
        "sum(s(t) == t for s in symmetries for t in things)": "That is the total",
        "sum(s(t) == t for s in symmetries for t in things) / 2": "not always two",
    },
    "score_limit": {"4 * board_lines": "old limit", "126": "at most one", "90": "5 lines"},
    "chance_of_repeat": {
        "1 / len(chances)": "equally likely",
        "sum(p + p for p in chances)": "multiply",
        "__import__('math').prod(p * p for p in chances)": "add the chances",
        "max(chances) ** 2": "commonest",
    },
    "given_a_fit": {
        "fit_chances[pattern]": "Divide by the chance of a fit",
        "1 / sum(p > 0 for p in fit_chances.values())": "not equally likely",
        "1": "the other way",
    },
    "chance_of_stopping": {
        "prod(rates[:placed])": "must also miss",
        "1 - rates[placed]": "You must get there",
        "prod(rates[: placed + 1])": "1 - rate",
        "prod(rates[:placed]) * (1 - rates[placed - 1])": "count from 0",
    },
    "games_until_sure": {
        "sureness / chance": "do not add up",
        "__import__('math').log(1 - sureness, 1 - chance)": "round up",
        "int(__import__('math').log(1 - sureness, 1 - chance))": "too few",
    },
    "average_length": {
        "sum(len(random_game(game, rng).history) for _ in range(games))": "Divide",
        "len(random_game(game, rng).history)": "new game each time",
        "7.6": "4 × 4",
        "[7, 8]": "one number",
    },
    "games_for_margin": {
        "math.ceil(0.98 / margin)": "square",
        "math.ceil(0.25 / margin**2)": "one standard error",
        "(0.98 / margin) ** 2": "Round up",
    },
    "coverage": {
        "0.95": "That is the promise",
        "sum(interval(w, games)[0] <= truth for w in counts) / len(counts)": "both ends",
        "sum(interval(w, games)[0] <= truth <= interval(w, games)[1] for w in counts)": "how many",
    },
    "false_alarm": {"0.05 * variants": "do not add", "0.95**variants": "no false alarm"},
    "count_games": {
        "1 + sum(map(count_games, children(state)))": "Only the leaves",
        "sum(map(count_games, children(state)))": "exactly one way",
        "len(state.moves()) or 1": "next moves only",
        "count_games(state)": "for ever",
    },
    "best_moves": {
        "[m for m in state.moves() if minimax(state.play(m)) == "
        "max(map(minimax, children(state)))]": "Orange wants the lowest",
        "[m for m in state.moves() if minimax(state.play(m)) == minimax(state)][:1]": "them all",
        "state.moves()[0]": "a list of moves",
        "children(state)": "not values or states",
    },
    "final_choice": {
        "max(root.children, key=lambda c: c.total / c.visits).state.history[-1]": "may be luck",
        "max(root.children, key=lambda c: c.total).state.history[-1]": "may be luck",
        "max(root.children, key=lambda c: c.visits)": "the move itself",
    },
    "sure_win": {
        "state.moves()[0]": "one colour",
        "max(state.moves(), key=lambda move: move[0] == state.history[0][0])": "make a line",
        "state.history[0]": "On move 3 you cannot play",
    },
    "lowest_bot": {
        "best_move(state, rng, lambda state, move: int(move[3]))": "HIGHEST",
        "max(state.moves())": "had room",
        "state.moves()": "Return one move",
    },
    "friends": {
        "sum(cell in state.board for cell in neighbours(move[2:]))": "mover's colour",
        "sum(state.board.get(cell) == 'B' for cell in neighbours(move[2:]))": "not always Blue",
        "sum(state.board[cell] == move[0] for cell in neighbours(move[2:]))": "KeyError",
    },
    "gift": {
        "max([state.play(move, r).scores[1 - state.player] for r in state.play(move).moves()], "
        "default=0)": "their total",
        "0": "best reply",
    },
    "my_bot": {
        "greedy_bot(state, rng)": "middle columns",
        "centre_bot(state, rng)": "You need 60%",
        "'B@c1'": "Choose from state.moves()",
    },
}

every_exercise = pytest.mark.parametrize("name", EXERCISES)


@pytest.fixture(scope="module")
def kit():
    """The lessons' `kit`, imported as they import it, and gone again with its figure style."""
    with pytest.MonkeyPatch.context() as patch, matplotlib.rc_context():
        patch.syspath_prepend(LESSONS)
        yield __import__("kit.charts")
        definitions.cache_clear()
    for module in [name for name in sys.modules if name.partition(".")[0] == "kit"]:
        del sys.modules[module]


@functools.cache
def definitions(name):
    """The imports, functions and CONSTANTS that come before an exercise, without the slow runs."""
    lesson, cell = EXERCISES[name]
    names = {}
    for node in ast.parse("\n".join(CELLS[lesson][: CELLS[lesson].index(cell)])).body:
        constant = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).isupper()
        if constant or isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
            exec(ast.unparse(node), names)
    return names


def define(name, code):
    names = dict(definitions(name))
    exec(code, names)
    return names[name]


def returning(name, expression):
    heading = EXERCISES[name][1].partition("\n")[0]
    return define(name, f"{heading}\n    return {expression}")


def test_five_lessons_have_four_exercises_each_with_a_solution_and_mistakes():
    assert len(CELLS) == 5
    assert [lesson for lesson, _ in EXERCISES.values()] == sorted([*CELLS] * 4)
    assert list(EXERCISES) == list(SOLUTIONS) == list(MISTAKES)


@every_exercise
def test_an_exercise_as_handed_out_is_calmly_unsolved(kit, name, capsys):
    verdict = kit.check(define(name, EXERCISES[name][1]))
    assert verdict.status == "unsolved"
    assert capsys.readouterr().out == ""


@every_exercise
def test_the_solution_passes(kit, name):
    solution = define(name, SOLUTIONS[name])
    assert inspect.signature(solution) == inspect.signature(define(name, EXERCISES[name][1]))
    verdict = kit.check(solution)
    assert verdict.status == "solved", verdict


@pytest.mark.parametrize(
    ("name", "expression", "hint"),
    [
        pytest.param(name, *mistake, id=f"{name}-{number}")
        for name in MISTAKES
        for number, mistake in enumerate(MISTAKES[name].items())
    ],
)
def test_a_typical_mistake_gets_its_own_hint(kit, name, expression, hint):
    verdict = kit.check(returning(name, expression))
    assert verdict.status == "wrong"
    assert hint in verdict.message


@every_exercise
@pytest.mark.parametrize("expression", ["None", "1 / 0", "'text'", "[[]]", "{}", "float('nan')"])
def test_nonsense_gets_a_hint_and_no_traceback(kit, name, expression):
    assert kit.check(returning(name, expression)).status == "wrong"


def test_a_check_says_what_to_give_it(kit):
    assert "without brackets" in kit.check(126).message


def test_a_verdict_shows_an_answer_as_text(kit):
    page = kit.check(returning("false_alarm", "'<b>half</b>'"))._repr_html_()
    assert "&lt;b&gt;half" in page


def test_a_slider_redraws_and_shows_an_error_instead_of_hiding_it(kit):
    def draw(size=2):
        return kit.charts.Chart(f"A share of {1 / size}", size=(2, 1))

    widget = kit.sliders(draw, size=[0, 1, 2])
    knob, trouble, image = widget.children
    first = bytes(image.value)
    assert knob.value == 2
    assert base64.b64decode(widget._repr_mimebundle_()[0]["image/png"]) == first
    knob.value = 0
    assert "ZeroDivisionError" in trouble.value and trouble.layout.display is None
    knob.value = 1
    assert bytes(image.value) != first and trouble.layout.display == "none"


def test_a_class_can_enter_its_counts(kit, capsys):
    names = definitions("coverage")
    plot = functools.partial(
        names["plot_class"], games=100, interval=names["interval"], truth=0.585
    )
    assert "1 of 3 intervals misses" in repr(plot([58, 40, 61]))
    assert "53.0% of 300 games" in capsys.readouterr().out
    with pytest.raises(ValueError, match="count number 2 is 610"):
        plot([58, 610])
