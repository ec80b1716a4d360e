import csv
import html
import io
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from gamelib import class_bots, marks, tournament
from gamelib._teaching import hand_in as running
from gamelib._teaching.checks import SMALL_TRIPLETS as BOT_GAME
from gamelib._teaching.edition import notebook_files
from gamelib._teaching.exercises import EXERCISES

FIRST = "count_tricoles"
COUNT = f"def {FIRST}(colours, length):\n    return (colours**length + colours**half(length)) // 2"
HALF = "def half(n):\n    return (n + 1) // 2"
MIRROR = """def mirror(shape):
    right = max(x for x, y in shape)
    return [(right - x, y) for x, y in shape]"""
RIGHT = f"{HALF}\n{COUNT}"
FOR_EVER = """    import time
    while True:
        try:
            time.sleep(1000)
        except BaseException:
            pass"""


def hand_in(path, *sources, encoding="utf-8"):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}), encoding=encoding)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hand-ins")
    hand_in(folder / "Zoë.ipynb", HALF, COUNT, MIRROR, "half = None", encoding="utf-8-sig")
    hand_in(
        folder / "untidy" / "my work (2).ipynb.txt",
        f"%matplotlib inline\n!pip list\n1 / 0\n{COUNT}",
        "def broken(:",
        "input()\nexit()\nopen('litter', 'w')",
        "import os\nos._exit(3)",
        HALF,
        MIRROR,
    )
    hand_in(folder / "=1+1.ipynb", f"def {FIRST}(*_):\n    raise ValueError('a;=2\\n\\x00')")
    (folder / "cut short.ipynb").write_text('{"cells": [{"cell_ty')
    (folder / "essay.pdf").write_bytes(b"%PDF\xff\xfe")
    (folder / "packed.zip").write_bytes(b"PK")
    (folder / "absent").mkdir()
    hand_in(folder / "other work.ipynb", f"open({str(folder / 'litter')!r}, 'w')")
    hand_in(folder / ".ipynb_checkpoints" / "Zoë-checkpoint.ipynb", MIRROR)
    (folder / "marks.csv").write_text("last week's")
    found = marks(folder)
    assert not list(folder.rglob("litter"))
    return found


def test_there_is_a_row_a_student_and_a_column_an_exercise(table):
    assert list(table) == [*EXERCISES["1_counting"], "total", "notes"]
    nothing = dict.fromkeys(["'=1+1", "absent", "cut short", "essay", "other work", "packed"], 0)
    assert table.total.to_dict() == {**nothing, "untidy": 2, "Zoë": 2}
    assert table.loc["Zoë", [FIRST, "mirror"]].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("absent", "The folder is empty"),
        ("cut short", "is damaged"),
        ("essay", "essay.pdf is not a notebook"),
        ("packed", "needs to be unzipped"),
        ("other work", "none of the lessons' exercises"),
        ("untidy", "Cell 2 is not Python"),
        ("untidy", "Cell 1: Stopped with ZeroDivisionError"),
        ("'=1+1", "ValueError"),
        ("'=1+1", "no function called mirror"),
    ],
)
def test_each_loss_has_its_reason(table, student, reason):
    assert reason in table.notes[student]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_of_the_saved_table_is_a_formula(table, separator):
    rows = list(csv.reader(io.StringIO(table.to_csv()), delimiter=separator))
    assert len(rows) == len(table) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("lesson", EXERCISES)
def test_a_lesson_earns_nothing_as_handed_out_and_everything_with_the_solutions(lesson, tmp_path):
    blank = notebook_files(student=True)[Path(f"lessons/{lesson}.ipynb")]
    (tmp_path / "blank.ipynb").write_bytes(blank)
    solutions = notebook_files()[Path("lessons/solutions.md")].decode()
    blocks = re.findall(r"```python\s(.*?)```", solutions, re.S)
    cells = ["".join(c["source"]) for c in json.loads(blank)["cells"] if c["cell_type"] == "code"]
    for name in EXERCISES[lesson]:
        answer = next(block for block in blocks if f"def {name}(" in block)
        cells = [f"{answer}\nlesson.check({name})" if f"check({name})" in c else c for c in cells]
    hand_in(tmp_path / "full.ipynb", *cells)
    found = marks(tmp_path)
    assert found.total.to_dict() == {"blank": 0, "full": len(EXERCISES[lesson])}
    assert found.notes.blank == f"{', '.join(EXERCISES[lesson])}: Not attempted."
    assert found.notes.full == ""


def test_whatever_jupyter_runs_is_marked(tmp_path):
    litter = tmp_path / "litter"
    hand_in(
        tmp_path / "ann.ipynb",
        " def half(n):\n     return (n + one) // two",
        ">>> def odd(n: NotDefinedYet):\n...     return (n\n...         % 2)",
        "%precision 3\nfiles = !ls\nlen?\none = %time odd(3)",
        "import asyncio\nif True:\n    %time two = 2\nawait asyncio.sleep(0)",
        f"%%time\n%pwd\n{COUNT}",
        f"%%capture\n{MIRROR}",
        f"%%writefile {litter}\nhalf = None",
        f"!touch {litter}\n%timeit open({str(litter)!r}, 'w')",
    )
    ann = marks(tmp_path).loc["ann"]
    assert (ann.total, "Cell" in ann.notes, litter.exists()) == (2, False, False)


@pytest.mark.parametrize(
    "cells",
    [
        ["table = {}", "def fill(): table[2] = pd.Series([2]).sum()", "fill()", "two = table[2]"],
        ["two = 0", "def fix():\n global two\n two = pd.Series([2]).sum()", "fix()"],
        ["found = []", "alias = found", "alias.append(pd.Series([2]).sum())", "two = found[0]"],
        ["def box(): ...", "box.two = pd.Series([2]).sum()", "two = box.two"],
        ["from gamelib import *", "two = Tricole().seats"],
    ],
    ids=["item", "global", "alias", "attribute", "star"],
)
def test_a_slow_statement_runs_if_an_answer_may_depend_on_it(cells, tmp_path):
    half = "def half(n): return (n + 1) // int(two)"
    unneeded = "pd.Series([1]).no_such_chart()"
    hand_in(tmp_path / "ann.ipynb", "import pandas as pd", *cells, unneeded, half, COUNT)
    ann = marks(tmp_path).loc["ann"]
    assert (ann[FIRST], "Cell" in ann.notes) == (1, False)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python runs them")
def test_the_note_says_when_code_needs_a_newer_python(tmp_path):
    hand_in(tmp_path / "quotes.ipynb", RIGHT + '\nprint(f"{", ".join("ab")}")')
    hand_in(tmp_path / "batched.ipynb", "from itertools import batched", RIGHT)
    hand_in(tmp_path / "typo.ipynb", "print(1", RIGHT)
    newer = marks(tmp_path).notes.str.contains("newer Python than your Python 3.11")
    assert newer.to_dict() == {"batched": True, "quotes": True, "typo": False}


def test_the_same_work_gets_the_same_row(tmp_path):
    luck = """import random, numpy as np
def count_tricoles(*_):
    drawn = random.random(), random.Random().random(), np.random.rand()
    raise ValueError(drawn, np.random.default_rng().random(), hash("a"), object())"""
    for name in "ab":
        hand_in(tmp_path / f"{name}.ipynb", luck)
    first, second = marks(tmp_path).notes
    assert "ValueError" in first
    assert first == second


def test_a_students_home_folder_is_not_the_teachers(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "game.txt").write_text("mine")
    bot = "def my_bot(state, rng):\n    state.save('~/game.txt')\n    return state.moves()[0]"
    write = "import os\nopen(os.path.expanduser('~/game.txt'), 'w').close()"
    hand_in(tmp_path / "in" / "ann.ipynb", write, bot)
    bots = class_bots(tmp_path / "in")
    assert tournament(BOT_GAME, {**bots, "random": "random"}, games=2, seed=1).forfeits.empty
    assert (tmp_path / "game.txt").read_text() == "mine"


def test_in_a_notebook_the_total_and_the_whole_note_are_in_narrow_columns(table):
    for shown in table, table.sort_values("total"):
        page = shown._repr_html_()
        assert re.findall(r">(\w+)</th>", page) == ["student", "total", "solved", "notes"]
        assert all(html.escape(note, False) in page for note in table.notes.untidy.split(" | "))
    assert "mirror</th>" in table[["mirror"]]._repr_html_()


def test_an_endless_answer_costs_only_its_own_mark_and_leaves_no_process(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    hand_in(tmp_path / "ann.ipynb", f"def {FIRST}(*_):\n{FOR_EVER}", MIRROR)
    ann = marks(tmp_path, seconds=6).loc["ann"]
    assert (ann[FIRST], ann.mirror) == (0, 1)
    assert f"{FIRST}: Stopped after 6 s" in ann.notes
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_cell_that_eats_the_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "MAX_MEMORY", 300_000_000)
    hand_in(tmp_path / "ann.ipynb", f"if hoard := b'x' * 310_000_000:\n{FOR_EVER}", MIRROR)
    ann = marks(tmp_path, lesson=1).loc["ann"]
    assert ann.mirror == 1
    assert "Cell 1: Stopped for using over 0.3 GB" in ann.notes


MOODLE = "Lesson 1-48/{}_assignsubmission_{}"
BLACKBOARD = "Lesson 1_{}_attempt_2026-09-01-10-00-00{}"


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        ("ann/1_counting.ipynb | ann/notes.pdf", "ann"),
        ("ann/lessons/1_counting.ipynb | ann/play/tricole.txt", "ann"),
        ("ann.ipynb | bob.xlsx | marks.csv | index.html | Thumbs.db", "ann | bob"),
        ("ann.ipynb | ann receipt.txt | bob_receipt.txt", "ann | bob_receipt"),
        ("7b/ann.ipynb | 7b/bob.pdf", "7b/ann | 7b/bob"),
        ("7b.zip | 7b/7b/ann.ipynb | 7b/7b/bob.pdf | __MACOSX/7b/x", "7b/7b/ann | 7b/7b/bob"),
        ("7b/ann/a.ipynb | 7b/bob/b.pdf | 7b/cy/c.zip", "ann | bob | cy"),
        ("7a/ann.ipynb | 7a/bob.ipynb | 7a/cy.py | di.ipynb", "7a/ann | 7a/bob | 7a/cy | di"),
        ("ann/old.ipynb | ann/new.ipynb | bob.ipynb", "ann/new | ann/old | bob"),
        (
            "ann/lessons/old.ipynb | ann/lessons/new.ipynb | ann/play/a.txt | bob/play/a.txt",
            "ann/lessons/new | ann/lessons/old | bob",
        ),
        (
            f"{MOODLE.format('ann', 'file/a.ipynb')} | {MOODLE.format('ann', 'onlinetext/a.html')}"
            f" | {MOODLE.format('bob', 'file/b.pdf')}",
            f"{MOODLE.format('ann', 'file')} | {MOODLE.format('bob', 'file')}",
        ),
        (
            f"{BLACKBOARD.format('ann', '.txt')} | {BLACKBOARD.format('ann', '_a.ipynb')}"
            f" | {BLACKBOARD.format('bob', '.txt')}",
            f"{BLACKBOARD.format('ann', '_a')} | {BLACKBOARD.format('bob', '')}",
        ),
    ],
    ids=range(12),
)
def test_every_student_gets_one_row_however_the_files_are_arranged(files, rows, tmp_path):
    for name in files.split(" | "):
        hand_in(tmp_path / name, MIRROR if name.endswith(".ipynb") else "")
    assert list(marks(tmp_path, lesson=2).index) == rows.split(" | ")


def test_a_file_that_is_not_marked_is_named(tmp_path):
    for name in "7a/ann.ipynb", "7a/bob.pdf", "7a/receipt for ann.txt", "cy.pdf":
        hand_in(tmp_path / name, MIRROR if name.endswith(".ipynb") else "")
    notes = marks(tmp_path, lesson=2).notes["7a"]
    assert "bob.pdf" in notes
    assert "receipt" not in notes


def test_bad_arguments_are_refused(tmp_path):
    with pytest.raises(FileNotFoundError):
        marks(tmp_path / "missing")
    with pytest.raises(ValueError, match="no hand-ins"):
        marks(tmp_path)
    hand_in(tmp_path / "ann.ipynb", MIRROR)
    with pytest.raises(ValueError, match="lesson"):
        marks(tmp_path, lesson=9)
    with pytest.raises(ValueError, match="seconds"):
        marks(tmp_path, seconds=0)


def test_bots_keep_their_own_helpers_in_any_process(tmp_path, capsys):
    bot = "def my_bot(state, rng):\n    return sorted(state.moves())[place(3)]"
    helper = (
        "from functools import cache\n@cache\ndef place(n):\n    return place(n - 1) if n else {}"
    )
    hand_in(tmp_path / "left.ipynb", helper.format(0), bot)
    hand_in(tmp_path / "right.ipynb", helper.format(-1), bot)
    hand_in(tmp_path / "idle.ipynb", "def my_bot(state, rng):\n    return ...")
    hand_in(tmp_path / "cheat.ipynb", "def my_bot(state, rng):\n    return 'B@a6'")
    hand_in(tmp_path / "crash.ipynb", "def my_bot(state, rng):\n    return 1 / 0")
    (tmp_path / "torn.ipynb").write_text("{")
    bots = class_bots(tmp_path)
    assert list(bots) == ["left", "right"]
    said = capsys.readouterr().err
    assert "Left out idle. my_bot: Not attempted" in said
    assert "Left out cheat. my_bot: On move 1 you cannot play" in said
    assert "Left out crash. my_bot: Your code stopped with ZeroDivisionError" in said
    assert "Left out torn. torn.ipynb is not a notebook" in said

    elsewhere = "import pickle, sys; bots, start = pickle.load(sys.stdin.buffer)\n"
    elsewhere += "print(*(bot(start, None) for bot in bots.values()))"
    sent = pickle.dumps((bots, BOT_GAME.start()))
    moves = subprocess.check_output([sys.executable, "-c", elsewhere], input=sent)
    assert moves.split() == [b"B@a1", b"B@f1"]
    assert tournament(BOT_GAME, bots, games=2, seed=1).forfeits.empty


def test_the_bot_that_plays_is_the_notebooks_last_version(tmp_path):
    bot = "def my_bot(state, rng):\n    return later(state) if state.history else first(state)"
    first = "def first(state): return sorted(state.moves())[{}]"
    hand_in(tmp_path / "ann.ipynb", first.format(0), bot, first.format(-1), "later = first")
    bot = class_bots(tmp_path)["ann"]
    assert bot(BOT_GAME.start(), None) == "B@f1"
    assert bot(BOT_GAME.start().play("B@a1"), None) == "O@f1"


def test_the_manuals_tournament_outlives_crashing_and_endless_bots(tmp_path, monkeypatch):
    bot = "def my_bot(state, rng):\n  if len(state.history) > 5:\n{}\n  return state.moves()[0]"
    faults = {"good": "    pass", "crash": "    1 / 0", "exit": "    __import__('os')._exit(1)"}
    for name, fault in {**faults, "endless": FOR_EVER}.items():
        hand_in(tmp_path / "hand-ins" / f"{name}.ipynb", bot.format(fault))
    manual = (Path(__file__).parents[2] / "docs" / "classroom.md").read_text("utf-8")
    snippet = next(s for s in re.findall(r"```python\n(.*?)```", manual, re.S) if "class_bots" in s)
    monkeypatch.chdir(tmp_path)
    *before, last = snippet.strip().splitlines()
    exec("\n".join(before), names := {})
    found = eval(last, names)
    assert names["game"] == BOT_GAME
    assert found.ranking.bot.iloc[0] == "good"
    assert set(found.forfeits.bot) == {"crash", "exit", "endless"}
