import re
from pathlib import Path

import nbformat
import pytest

from notebooks.refresh import HERE, NOTEBOOKS


def name_of(path):
    return path.relative_to(HERE).as_posix()


every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@every_notebook
def test_is_saved_fit_to_read(path):
    text, notebook = path.read_text(encoding="utf-8"), nbformat.read(path, 4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), "run notebooks/refresh.py"
    assert len(text.encode()) < 1_000_000
    assert "application/vnd.jupyter.widget" not in text, "a saved widget opens as an error"
    assert "image/svg+xml" not in text, "an untrusted notebook shows SVG as text"
    assert not [o for o in outputs_of(notebook) if "stderr" in o.values() or "ename" in o]


@every_notebook
def test_links_lead_somewhere(path):
    prose = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not Path(path.parent, target).exists()] == []
