"""`marks` and `class_bots`: from a folder of handed-in lessons to a table of marks, or to bots."""

import os
import re
import sys
import tempfile
from functools import cache
from numbers import Real
from pathlib import Path

import pandas as pd

from gamelib._bots.bots import Bot
from gamelib._model import whole_number
from gamelib._system.parallel import cores, parallel_map
from gamelib._system.progress import ProgressBar
from gamelib._teaching.edition import FOR_A_CLASS
from gamelib._teaching.exercises import CHECKS, EXERCISES
from gamelib._teaching.hand_in import PYTHON, HandedInBot, HandIn, Purpose, read, run

#: Each student's files, by the student's name.
Students = dict[str, list[HandIn]]


def marks(
    folder: str | os.PathLike[str], lesson: int | None = None, *, seconds: float = 60
) -> pd.DataFrame:
    """Mark a folder of handed-in lessons. This runs the students' code, with your rights.

    Each file or subfolder is one student, and gives its name to a row. The row has 1 or 0 for each
    exercise, a `total`, and `notes` on what went wrong. `lesson` picks one lesson by its number.
    A statement or an exercise is stopped after `seconds`, and the rest is still marked.

    >>> from gamelib import marks
    >>> marks("hand-ins").to_csv("marks.csv", encoding="utf-8-sig")  # doctest: +SKIP
    """
    students = _read_folder(folder)
    handed_in = {hand_in.lesson for hand_ins in students.values() for hand_in in hand_ins}
    lessons = [name for name in EXERCISES if name in handed_in]
    if lesson is not None:
        lessons = [list(EXERCISES)[whole_number("lesson", lesson, 1, len(EXERCISES)) - 1]]
    _run_all(students, lessons, "mark", seconds)
    exercises = [exercise for name in lessons for exercise in EXERCISES[name]]
    rows = []
    for hand_ins in students.values():
        solved = [any(file.faults.get(name) == "" for file in hand_ins) for name in exercises]
        rows.append([*map(int, solved), sum(solved), _as_text(_notes(hand_ins, lessons))])
    index = pd.Index(map(_as_text, students), name="student")
    return Marks(rows, index, [*exercises, "total", "notes"])


def class_bots(folder: str | os.PathLike[str], *, seconds: float = 60) -> dict[str, Bot]:
    """Each student's `my_bot` from lesson 5. This runs the students' code, with your rights.

    The folder and `seconds` are as for `marks`. A bot is taken from the end of its notebook, with
    its helpers. If it cannot make a first move it is left out, and the reason is printed.

    >>> from gamelib import Triplets, class_bots, tournament
    >>> game = Triplets(columns=6, rows=6, colours=1, placement="gravity", starting_rule=False)
    >>> tournament(game, class_bots("hand-ins"), games=10, seed=1)  # doctest: +SKIP
    """
    students, lessons = _read_folder(folder), ["5_write_a_bot"]
    _run_all(students, lessons, "enter", seconds)
    bots: dict[str, Bot] = {}
    for name, hand_ins in students.items():
        if pickles := [hand_in.pickled_bot for hand_in in hand_ins if hand_in.pickled_bot]:
            bots[name] = HandedInBot(name, pickles[0], _scratch_for_bots().name)
        else:
            print(_as_text(f"Left out {name}. {_notes(hand_ins, lessons)}"), file=sys.stderr)
    return bots


_scratch_for_bots = cache(tempfile.TemporaryDirectory[str])  # it is removed when Python ends


def _run_all(students: Students, lessons: list[str], purpose: Purpose, seconds: float) -> None:
    if not isinstance(seconds, Real) or not 0 < seconds <= 3600:
        raise ValueError(f"seconds must be a number above 0, and at most 3600, not {seconds!r}")
    chosen = [file for files in students.values() for file in files if file.lesson in lessons]
    with ProgressBar(len(chosen), "notebooks") as bar:
        at_once = min(4, cores())  # each may use 2 GB
        parallel_map(lambda h: run(h, purpose, seconds), chosen, at_once, lambda _: bar.update())


# The table

# Signs that the code is for a newer Python: a syntax error in an f-string, a t-string, a generic
# type or `except A, B`, or a name that is missing from a standard module.
_NEWER = re.compile(
    r"""is not Python.*(\b[ft]r?["']|multiple exception|“type \w|“(def|class) \w+\[)"""
    r"|(module|from) '(copy|functools|itertools|math|random|statistics|typing)'"
)


class Marks(pd.DataFrame):
    """An ordinary table, which a notebook shows narrow enough to read without scrolling."""

    @property
    def _constructor(self) -> type["Marks"]:
        return Marks

    def _repr_html_(self) -> str | None:
        if "notes" not in self.columns:
            return pd.DataFrame(self).to_html()
        exercises = [name for name in CHECKS if name in self]
        shown = pd.DataFrame(self).drop(columns=exercises)
        solved = [", ".join(row.index[row == 1]) for _, row in self[exercises].iterrows()]
        shown.insert(list(shown).index("notes"), "solved", solved)
        text = shown.reset_index().to_html(index=False, border=0, classes="mathjax_ignore")
        style = "text-align: left; vertical-align: top; overflow-wrap: anywhere; min-width: 10em"
        return re.sub("<(t[dh])>", rf'<\1 style="{style}">', text).replace(" | ", "<br>")


def _notes(hand_ins: list[HandIn], lessons: list[str]) -> str:
    """Everything that went wrong for one student, with " | " between the notes."""
    theirs = [hand_in.lesson for hand_in in hand_ins if hand_in.lesson]
    notes = [f"Nothing for {lesson}." for lesson in lessons if theirs and lesson not in theirs]
    for hand_in in hand_ins:
        if hand_in.lesson in ("", *lessons) and not (theirs and _is_not_work(hand_in)):
            notes += list(dict.fromkeys(hand_in.problems))[:3]  # these mostly cause the others
        # Exercises that have the same fault share one note.
        for fault in dict.fromkeys(filter(None, hand_in.faults.values())):
            names = [name for name in hand_in.faults if hand_in.faults[name] == fault]
            notes.append(f"{', '.join(names)}: {fault}")
    if sys.version_info < (3, 14) and any(map(_NEWER.search, notes)):
        notes.insert(0, f"This may need a newer Python than your {PYTHON}: browsers have 3.14.")
    notes = [re.sub(r" at 0x\w+", "", note) for note in notes]  # addresses differ from run to run
    text = " | ".join(note if len(note) <= 300 else note[:300] + "…" for note in notes)
    return text if hand_ins else "The folder is empty."


def _is_not_work(hand_in: HandIn) -> bool:
    """Whether a file is a course system's receipt, or one of our notebooks that is not a lesson."""
    receipt = re.search(r"(?i)_attempt_[\d-]+\.txt$|onlinetext|receipt", hand_in.path.name)
    ours = any(part in FOR_A_CLASS and part != "lessons" for part in hand_in.path.parts[-2:])
    return not hand_in.lesson and bool(receipt or ours)


def _as_text(text: str) -> str:
    """Put a ' before anything that a spreadsheet would run as a formula.

    Some spreadsheets split a row at semicolons, so the text after each semicolon counts too.
    """
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return re.sub(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])', r"\1'", text)  # noqa: RUF001


# Finding the students

# What file managers, course systems and the teacher leave in the folder.
_NOT_HANDED_IN = re.compile(
    r"(?i)(\.|~\$).*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|index\.html|receipt\.\w+"
    r"|submission_metadata\.yml|(marks|grades)(?![a-z]).*\.(csv|xlsx|ods)"
)
_SUFFIX = re.compile(r"(?i)(\.ipynb)?\.(ipynb|json|txt|py|pdf|html|docx?|xlsx|csv|png|jpe?g|zip)$")
# What follows the student's name in a download from Blackboard or Moodle, or in a receipt's name.
_AFTER_THE_NAME = re.compile(
    r"(?i)(_attempt_[\d-]+).*|_assignsubmission_.*|[ _-]+(submission[ _-])?receipt$"
)
_OUR_NAMES = tuple(name.removesuffix(".ipynb") for name in (*FOR_A_CLASS, *EXERCISES))


def _read_folder(folder: str | os.PathLike[str]) -> Students:
    """Each student's files. A student is a file or a subfolder, and has its name.

    A subfolder may also hold a whole class, as when a download is unzipped. We assume that it does
    if it has the same lesson twice, or if it is the only entry and looks like a download.
    """
    read_once = cache(read)

    def files_in(entry: Path) -> list[HandIn]:
        inside = (path for path in entry.rglob("*") if _is_handed_in(path.relative_to(entry)))
        return [read_once(path) for path in [entry, *sorted(inside)] if not path.is_dir()]

    def students_in(folder: Path, only_entry: bool) -> dict[Path, list[HandIn]]:
        students: dict[Path, list[HandIn]] = {}
        groups = _groups(folder)
        only_entry = only_entry and len(groups) == 1
        for entries in groups:
            hand_ins = [hand_in for entry in entries for hand_in in files_in(entry)]
            lessons = [hand_in.lesson for hand_in in hand_ins if hand_in.lesson]
            repeats = len(set(lessons)) < len(lessons)
            if repeats or (only_entry and any(map(_is_a_download, entries))):
                for entry in entries:
                    one_file = {entry: files_in(entry)}
                    students |= students_in(entry, only_entry) if entry.is_dir() else one_file
            elif lessons or entries[0].name not in FOR_A_CLASS:  # our `play` folder is no student
                # The row is named after the entry that has the lesson, and not after a receipt.
                best = max(entries, key=lambda entry: any(h.lesson for h in files_in(entry)))
                students[folder / _SUFFIX.sub("", best.name)] = hand_ins
        return students

    folder = Path(folder).expanduser()
    if not (students := students_in(folder, only_entry=True)):
        raise ValueError(f"there are no hand-ins in {folder}")
    if len(students) > 2:  # leave out of the names any folder that holds the whole class
        folder = Path(os.path.commonpath([path.parent for path in students]))
    return {path.relative_to(folder).as_posix(): files for path, files in students.items()}


def _is_handed_in(path: Path) -> bool:
    return not any(map(_NOT_HANDED_IN.fullmatch, path.parts))


def _groups(folder: Path) -> list[list[Path]]:
    """The folder's entries, grouped by the student whose name they have."""
    groups: dict[str, list[Path]] = {}
    for entry in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        unzipped = entry.suffix == ".zip" and entry.with_suffix("").is_dir()
        if _is_handed_in(Path(entry.name)) and not unzipped:
            student = _AFTER_THE_NAME.sub(r"\1", _SUFFIX.sub("", entry.name))
            groups.setdefault(student, []).append(entry)
    return list(groups.values())


def _is_a_download(folder: Path) -> bool:
    """Whether a folder holds a class. In one student's folder, some name is one of ours."""
    groups = _groups(folder) if folder.is_dir() else []
    if len(groups) == 1:
        return any(map(_is_a_download, groups[0]))
    return bool(groups) and not any(group[0].name.startswith(_OUR_NAMES) for group in groups)
