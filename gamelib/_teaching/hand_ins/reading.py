"""Whose notebook is which, and what code it holds. Nothing here runs any of it."""

import ast
import json
import os
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gamelib._teaching.edition import notebook_files
from gamelib._teaching.exercises import EXERCISES

_LARGEST = 50_000_000
# The teacher's own table of marks, and what file managers leave behind.
_NOT_HANDED_IN = re.compile(r"^(\.|~\$|__MACOSX$|__pycache__$)|\.(csv|xlsx|ods|db|ini)$", re.I)
_SUFFIX = re.compile(r"(\.ipynb)?\.(ipynb|json|txt|py|pdf|html|docx?|zip)$", re.I)


@dataclass
class HandIn:
    """One notebook. If `lesson` is empty it cannot be marked, and `problems` says why."""

    lesson: str = ""
    #: The code, a statement at a time, with the number of its cell.
    statements: list[tuple[int, str]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_folder(folder: str | os.PathLike[str]) -> dict[str, list[HandIn]]:
    """Each student's notebooks. A student is a file or a subfolder, and has its name."""
    folder = Path(folder).expanduser()
    files: dict[str, list[Path]] = {}
    for entry in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        if _is_handed_in(Path(entry.name)):
            inside = sorted(p for p in entry.rglob("*") if _is_handed_in(p.relative_to(entry)))
            paths = files.setdefault(_SUFFIX.sub("", entry.name), [])
            paths += [path for path in (entry, *inside) if path.is_file()]
    if not files:
        raise ValueError(f"there are no hand-ins in {folder}")

    students = {}
    for student, paths in files.items():
        read = {path: _read(path) for path in paths}
        lessons = [hand_in.lesson for hand_in in read.values() if hand_in.lesson]
        if lessons:  # whatever else came with them is no concern of ours, unless it is damaged
            read = {p: h for p, h in read.items() if h.lesson or _is_damaged_notebook(p, h)}
        if len(set(lessons)) == len(lessons):
            students[student] = list(read.values()) or [HandIn(problems=["The folder is empty."])]
        else:  # two versions, or a whole class in one subfolder: neither may hide the other
            students |= {path.relative_to(folder).as_posix(): [read[path]] for path in read}
    return students


def _is_handed_in(path: Path) -> bool:
    return not any(_NOT_HANDED_IN.search(part) for part in path.parts)


def _is_damaged_notebook(path: Path, hand_in: HandIn) -> bool:
    return path.suffix.lower() == ".ipynb" and not hand_in.statements


def _read(path: Path) -> HandIn:
    if path.suffix.lower() == ".zip":
        return HandIn(problems=[f"{path.name} needs to be unzipped."])
    try:
        if path.stat().st_size > _LARGEST:
            return HandIn(problems=[f"{path.name} is over {_LARGEST // 10**6} MB."])
        cells = _code_cells(path.read_bytes())
    except OSError as error:
        return HandIn(problems=[f"{path.name} cannot be read: {error.strerror}."])
    except (ValueError, LookupError, TypeError, RecursionError):
        return HandIn(problems=[f"{path.name} is not a notebook (.ipynb), or is damaged."])

    hand_in, code = HandIn(), "\n".join(cells.values())
    for number, source in cells.items():
        try:
            statements = _statements(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            reason = str(error).replace("<unknown>, ", "")
            hand_in.problems.append(f"Cell {number} is not Python: {reason}.")
            continue
        if statements and statements[-1] in _shown_by_lessons():
            statements.pop()
        hand_in.statements += [(number, statement) for statement in statements]

    found = {
        lesson: sum(sets_answer(code, name) for name in names)
        for lesson, names in EXERCISES.items()
    }
    if any(found.values()):
        hand_in.lesson = max(found, key=found.__getitem__)
    else:
        hand_in.problems = [f"{path.name} holds none of the lessons' exercises."]
    return hand_in


def sets_answer(code: str, name: str) -> bool:
    return bool(re.search(rf"\bdef\s+{name}\b|^{name}\s*=(?!=)|\bcheck\({name}\)", code, re.M))


def _code_cells(content: bytes) -> dict[int, str]:
    cells = enumerate(json.loads(content)["cells"], 1)
    return {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}


def _statements(source: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
        except SyntaxError:  # leave out what only Jupyter understands, such as `%pip install`
            source = re.sub(r"^([ \t]*)%time[ \t]+", r"\1", source, flags=re.M)
            tree = ast.parse(
                re.sub(r"^([ \t]*)([%!?].*|[\w.]+\?+)$", r"\1pass", source, flags=re.M)
            )
    return [ast.unparse(statement) for statement in tree.body]


@cache
def _shown_by_lessons() -> set[str]:
    """The expressions that end the lessons' own cells: boards and figures, which need not run."""
    shown = set()
    for name, content in notebook_files(only=["lessons"]).items():
        for source in _code_cells(content).values() if name.suffix == ".ipynb" else ():
            with suppress(SyntaxError):
                last = ast.parse(source).body[-1:]
                shown |= {ast.unparse(node) for node in last if isinstance(node, ast.Expr)}
    return shown
