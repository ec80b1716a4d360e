"""The notebooks that ship with gamelib: the student edition, and signing them as trusted.

Jupyter does not trust a notebook that has saved outputs from another computer, and after a reload
it shows no live widget there. Signing the notebook fixes that. It also lets the outputs run
scripts, so we sign only a notebook that is exactly as we shipped it. `notebooks/.shipped` lists
their hashes, and `python -m gamelib._teaching.edition` rewrites that list.
"""

import hashlib
import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_A_WHEEL = _PACKAGE / "_notebooks"
SOURCE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parent / "notebooks"
#: What a class gets. The studies are left out, because they give the lessons' answers away.
FOR_A_CLASS = ("start_here.ipynb", "demonstration.ipynb", "play", "analyses", "lessons")
#: In the student edition, a text cell with one of these tags is folded under this label.
_FOLDED = {
    "explanation": "Made your prediction? Click for the explanation.",
    "summary": "Finished the lesson? Click for the summary.",
}

Cell = dict[str, Any]


def notebook_files(student: bool = False, studies: bool = True) -> dict[Path, bytes]:
    """The notebooks and the files that come with them, by relative path.

    A student gets only notebooks, with no outputs, and never gets the studies.
    """
    everything = studies and not student
    files = {
        name: (SOURCE / name).read_bytes()
        for name in sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.is_file())
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
        and (everything or name.parts[0] in FOR_A_CLASS)
        and (name.suffix == ".ipynb" or not student)
    }
    for name in files:
        if name.suffix == ".ipynb" and not everything:
            notebook = json.loads(files[name])
            cells = [cell for cell in notebook["cells"] if _drop_links_to_studies(cell)]
            notebook["cells"] = [_for_student(cell) for cell in cells] if student else cells
            files[name] = (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
    return files


def _drop_links_to_studies(cell: Cell) -> bool:
    """Remove each line of text that links to a study. Return False if that was most of the cell."""
    if cell["cell_type"] != "markdown":
        return True
    lines = "".join(cell["source"]).splitlines(keepends=True)
    cell["source"] = [line for line in lines if not re.search(r"\]\([./]*studies/", line)]
    return len(lines) - len(cell["source"]) <= sum(bool(line.strip()) for line in cell["source"])


def _for_student(cell: Cell) -> Cell:
    tags = cell["metadata"].get("tags", ())
    if cell["cell_type"] == "code":
        cell |= {"outputs": [], "execution_count": None}
    elif label := next((_FOLDED[tag] for tag in tags if tag in _FOLDED), None):
        text = f"<details>\n<summary><b>{label}</b></summary>\n\n{''.join(cell['source'])}"
        cell["source"] = f"{text}\n\n</details>".splitlines(keepends=True)
    return cell


def _digest(notebook: bytes) -> str:
    """A hash of a notebook's content, not of its bytes: git may change the line endings."""
    content = json.dumps(json.loads(notebook), sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()


def list_as_shipped(folder: Path) -> None:
    """Rewrite the folder's list of hashes."""
    paths = sorted(path for path in folder.rglob("*.ipynb") if "checkpoint" not in path.name)
    lines = [f"{_digest(p.read_bytes())} {p.relative_to(folder).as_posix()}\n" for p in paths]
    (folder / ".shipped").write_text("".join(lines), newline="\n")


def sign_unchanged(folder: str | Path) -> None:
    """Tell Jupyter to trust each notebook in this folder that is exactly as shipped."""
    import sqlite3

    import nbformat.sign

    try:
        notary = nbformat.sign.NotebookNotary()
        for digest, name in map(str.split, (SOURCE / ".shipped").read_text().splitlines()):
            with suppress(FileNotFoundError, ValueError):  # the user has removed or replaced it
                if _digest(content := Path(folder, name).read_bytes()) == digest:
                    notary.sign(nbformat.reads(content.decode(), as_version=4))
    except (OSError, sqlite3.Error) as error:  # another Jupyter may have locked its database
        advice = "They still work: run a cell again if its board is missing after a reload."
        print(f"Could not mark the notebooks as trusted ({error}). {advice}", file=sys.stderr)


if __name__ == "__main__":
    list_as_shipped(SOURCE)
