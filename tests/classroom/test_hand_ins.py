import csv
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
from gamelib._teaching.edition import notebook_files
from gamelib._teaching.exercises import BOT_GAME, EXERCISES
from gamelib._teaching.hand_ins import running
from gamelib._teaching.hand_ins.reading import read_folder

FIRST = EXERCISES["1_counting"][0]
COUNT = f"def {FIRST}(colours, length):\n    return (colours**length + colours**half(length)) // 2"
HALF = "def half(n):\n    return (n + 1) // 2"
MIRROR = """def mirror(shape):
    right = max(x for x, y in shape)
    return [(right - x, y) for x, y in shape]"""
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
        ("untidy", "Cell 1 stopped with ZeroDivisionError"),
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


def test_a_lesson_earns_nothing_as_handed_out_and_everything_with_the_solutions(tmp_path):
    lesson = notebook_files(student=True)[Path("lessons/1_counting.ipynb")]
    (tmp_path / "blank.ipynb").write_bytes(lesson)
    solutions = notebook_files()[Path("lessons/solutions.md")].decode()
    answers = re.findall(r"```python\s(.*?)```", solutions, re.S)[:4]
    code = ["".join(c["source"]) for c in json.loads(lesson)["cells"] if c["cell_type"] == "code"]
    hand_in(tmp_path / "full.ipynb", *code, *answers)
    found = marks(tmp_path)
    assert found.total.to_dict() == {"blank": 0, "full": 4}
    assert found.notes.blank.count("Not attempted.") == 4
    assert found.notes.full == ""


def test_an_endless_answer_costs_only_its_own_mark_and_leaves_no_process(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    hand_in(tmp_path / "ann.ipynb", f"def {FIRST}(*_):\n{FOR_EVER}", MIRROR)
    ann = marks(tmp_path, seconds=6).loc["ann"]
    assert (ann[FIRST], ann.mirror) == (0, 1)
    assert f"{FIRST}: It was stopped after 6 s" in ann.notes
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_cell_that_eats_the_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "MOST_MEMORY", 300_000_000)
    hand_in(tmp_path / "ann.ipynb", f"if hoard := b'x' * 310_000_000:\n{FOR_EVER}", MIRROR)
    ann = marks(tmp_path, lesson=1).loc["ann"]
    assert ann.mirror == 1
    assert "Cell 1 was stopped for using over 0.3 GB" in ann.notes


def test_notebooks_of_one_lesson_in_one_subfolder_keep_a_row_each(tmp_path):
    for name in ("class/ann", "class/bob", "cy/first", "cy/extra/no exercise"):
        hand_in(tmp_path / f"{name}.ipynb", "1" if "extra" in name else MIRROR)
    hand_in(tmp_path / "cy" / "third.ipynb", f"def {EXERCISES['3_monte_carlo'][0]}(): ...")
    lessons = {who: [one.lesson for one in all_] for who, all_ in read_folder(tmp_path).items()}
    assert lessons == {
        "class/ann.ipynb": ["1_counting"],
        "class/bob.ipynb": ["1_counting"],
        "cy": ["1_counting", "3_monte_carlo"],
    }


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
    (tmp_path / "torn.ipynb").write_text("{")
    bots = class_bots(tmp_path)
    assert list(bots) == ["left", "right"]
    said = capsys.readouterr().err
    assert "Left out idle. my_bot: Not attempted" in said
    assert "Left out torn. torn.ipynb is not a notebook" in said

    elsewhere = "import pickle, sys; bots, start = pickle.load(sys.stdin.buffer)\n"
    elsewhere += "print(*(bot(start, None) for bot in bots.values()))"
    sent = pickle.dumps((bots, BOT_GAME.start()))
    moves = subprocess.check_output([sys.executable, "-c", elsewhere], input=sent)
    assert moves.split() == [b"B@a1", b"B@f1"]
    assert tournament(BOT_GAME, bots, games=2, seed=1).forfeits.empty
