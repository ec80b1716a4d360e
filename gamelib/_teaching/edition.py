"""The notebooks that ship with gamelib, as they are or as the edition to hand out."""

import json
import posixpath
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_A_WHEEL = _PACKAGE / "_notebooks"
SOURCE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parent / "notebooks"
_FOR_STUDENTS = ("start_here.ipynb", "play", "lessons")
_LINK = re.compile(r"\]\(([^)#:]+\.ipynb)")
_FOLD = "<details>\n<summary><b>Made your prediction? Click for the explanation.</b></summary>"


def notebook_files(student: bool = False, only: Collection[str] = ()) -> dict[Path, bytes]:
    """The files by relative path. `only` names the top-level files and folders to keep.

    A text cell that links to a notebook which is left out is left out with it.
    """
    only = only or (_FOR_STUDENTS if student else ())
    names = [
        name
        for name in sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.is_file())
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
        and (name.parts[0] in only or not only)
        and (name.suffix == ".ipynb" or not student)
    ]
    files = {name: (SOURCE / name).read_bytes() for name in names}
    for name in names:
        if only and name.suffix == ".ipynb":
            notebook = json.loads(files[name])
            cells = [cell for cell in notebook["cells"] if _links(name, cell) <= set(names)]
            notebook["cells"] = [_for_student(cell) for cell in cells] if student else cells
            files[name] = (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
    return files


def _links(name: Path, cell: dict[str, Any]) -> set[Path]:
    targets = _LINK.findall("".join(cell["source"])) if cell["cell_type"] == "markdown" else []
    return {Path(posixpath.normpath((name.parent / target).as_posix())) for target in targets}


def _for_student(cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] == "code":
        return {**cell, "outputs": [], "execution_count": None}
    if "explanation" in cell["metadata"].get("tags", ()):
        text = f"{_FOLD}\n\n{''.join(cell['source'])}\n\n</details>"
        return {**cell, "source": text.splitlines(keepends=True)}
    return cell
