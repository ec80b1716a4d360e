import re
from pathlib import Path

import nbformat
import pytest

from gamelib.__main__ import _main
from gamelib._teaching.edition import notebook_files

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    _main(["notebooks", str(folder), "--student"])
    return folder


def test_students_get_only_notebooks_and_no_outputs(handed_out):
    files = [path for path in handed_out.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".ipynb"}
    assert {path.name for path in handed_out.iterdir()} == {"start_here.ipynb", "play", "lessons"}
    for path in files:
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )


def test_a_lesson_differs_from_its_source_only_by_folded_explanations(handed_out):
    for source in NOTEBOOKS.glob("lessons/*.ipynb"):
        theirs = nbformat.read(handed_out / "lessons" / source.name, 4).cells
        cells = nbformat.read(source, 4).cells
        assert any("explanation" in cell.metadata.get("tags", ()) for cell in cells)
        for ours, cell in zip(cells, theirs, strict=True):
            if "explanation" in ours.metadata.get("tags", ()):
                folded = (
                    rf"<details>\n<summary>.*</summary>\n\n{re.escape(ours.source)}\n\n</details>"
                )
                assert re.fullmatch(folded, cell.source)
            else:
                assert cell.source == ours.source


@pytest.mark.parametrize(
    "choice", [{}, {"student": True}, {"only": ("start_here.ipynb", "play", "lessons")}], ids=str
)
def test_links_work_in_a_copy(choice, tmp_path):
    files = notebook_files(**choice)
    present = {tmp_path / name for name in files}
    for name in (name for name in files if name.suffix == ".ipynb" and "studies" not in name.parts):
        cells = nbformat.reads(files[name].decode(), 4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (tmp_path / name.parent / target).resolve() in present, (name, target)


def test_the_student_edition_is_not_mixed_into_a_folder_with_the_solutions(tmp_path):
    _main(["notebooks", str(tmp_path)])
    with pytest.raises(SystemExit, match="holds the solutions"):
        _main(["notebooks", str(tmp_path), "--student"])
