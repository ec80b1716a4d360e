import re
import shutil
import sqlite3
from pathlib import Path

import nbformat.sign
import pytest

from gamelib.__main__ import _main
from gamelib._teaching.edition import list_as_shipped, notebook_files

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(autouse=True)
def jupyter_data(tmp_path_factory, monkeypatch):
    """A trust database of the test's own."""
    folder = tmp_path_factory.mktemp("jupyter")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(folder))
    return folder


@pytest.fixture
def handed_out(tmp_path):
    _main(["notebooks", str(tmp_path), "--student"])
    return tmp_path


def test_students_get_only_notebooks_and_no_outputs(handed_out):
    files = [path for path in handed_out.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".ipynb"}
    shipped = {path.name for path in NOTEBOOKS.glob("[!._]*") if path.suffix in ("", ".ipynb")}
    assert {path.name for path in handed_out.iterdir()} == shipped - {"studies"}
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
            if {"explanation", "summary"} & {*ours.metadata.get("tags", ())}:
                folded = (
                    rf"<details>\n<summary>.*</summary>\n\n{re.escape(ours.source)}\n\n</details>"
                )
                assert re.fullmatch(folded, cell.source)
            else:
                assert cell.source == ours.source


@pytest.mark.parametrize("choice", [{}, {"student": True}, {"studies": False}], ids=str)
def test_links_work_in_a_copy(choice, tmp_path):
    files = notebook_files(**choice)
    present = {tmp_path / name for name in files}
    for name in (name for name in files if name.suffix == ".ipynb" and "studies" not in name.parts):
        cells = nbformat.reads(files[name].decode(), 4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (tmp_path / name.parent / target).resolve() in present, (name, target)


def test_only_the_line_that_links_to_a_study_is_left_out(handed_out):
    text = (handed_out / "play" / "tricole.ipynb").read_text("utf-8")
    assert "studies/" in (NOTEBOOKS / "play" / "tricole.ipynb").read_text("utf-8")
    assert "studies/" not in text
    assert "../analyses/tricoles.ipynb" in text


def test_the_student_edition_is_not_mixed_into_a_folder_with_the_solutions(tmp_path):
    _main(["notebooks", str(tmp_path)])
    with pytest.raises(SystemExit, match="holds the solutions"):
        _main(["notebooks", str(tmp_path), "--student"])


def test_the_list_of_shipped_notebooks_is_current(tmp_path):
    shutil.copytree(NOTEBOOKS, tmp_path / "copy", ignore=shutil.ignore_patterns("games"))
    list_as_shipped(tmp_path / "copy")
    now, listed = (
        (f / ".shipped").read_text().splitlines() for f in (tmp_path / "copy", NOTEBOOKS)
    )
    assert set(now) <= set(listed), "run: python -m gamelib._teaching.edition"


def test_only_notebooks_that_are_as_shipped_are_signed(tmp_path):
    (tmp_path / "play").mkdir()
    edited = nbformat.read(NOTEBOOKS / "start_here.ipynb", 4)
    edited.cells[0].source += " edited"
    nbformat.write(edited, tmp_path / "start_here.ipynb")
    (tmp_path / "play" / "triplets.ipynb").write_text("no notebook")
    with_crlf = (NOTEBOOKS / "play" / "tricole.ipynb").read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "play" / "tricole.ipynb").write_bytes(with_crlf)
    _main(["notebooks", str(tmp_path)])
    notary = nbformat.sign.NotebookNotary()
    names = "start_here", "play/tricole", "play/terzetto"
    signed = [notary.check_signature(nbformat.read(tmp_path / f"{n}.ipynb", 4)) for n in names]
    assert signed == [False, True, True]


def test_a_locked_trust_database_is_no_error(jupyter_data, tmp_path, capsys):
    database = str(jupyter_data / "nbsignatures.db")
    nbformat.sign.SQLiteSignatureStore(database).close()
    other_jupyter = sqlite3.connect(database, isolation_level=None)
    other_jupyter.execute("BEGIN IMMEDIATE")
    _main(["notebooks", str(tmp_path)])
    other_jupyter.close()
    said = capsys.readouterr()
    assert "Copied" in said.out
    assert said.err.count("database is locked") == 1
