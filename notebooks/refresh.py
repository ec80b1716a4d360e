"""Run notebooks from a clean kernel and save them with their outputs.

    python notebooks/refresh.py              every notebook
    python notebooks/refresh.py FILE...      only these

A saved widget is dead when the notebook is opened again, so only its picture is kept.
The demonstration is left alone: its pictures are screenshots, which docs/screenshots.py takes.
"""

import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from gamelib._teaching.edition import list_as_shipped

HERE = Path(__file__).resolve().parent
NOTEBOOKS = sorted(path for path in HERE.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(notebook, folder):
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    client = NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        record_timing=False,
        resources={"metadata": {"path": str(folder)}},
    )
    return client.execute(env=environment)


def is_temporary(output):
    """Whether an output is a progress bar, a notice from gamelib, or a widget's fallback image."""
    if "gamelib" in output.get("metadata", {}) or output.get("data") == {}:
        return True
    lines = [line for line in output.get("text", "").split("\n") if line.strip()]
    is_ours = all("\r" in line or line.startswith("gamelib: ") for line in lines)
    return output.get("name") == "stderr" and is_ours


def tidy(notebook):
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                data = output.get("data", {})
                if data.pop(WIDGET, None) and list(data) == ["text/plain"]:
                    data["text/plain"] = "(Run this cell to use its controls.)"
            cell.outputs = [output for output in cell.outputs if not is_temporary(output)]
    return notebook


if __name__ == "__main__":
    for path in [Path(name).resolve() for name in sys.argv[1:]] or NOTEBOOKS:
        if path.name == "demonstration.ipynb":
            continue
        began = time.perf_counter()
        nbformat.write(tidy(execute(nbformat.read(path, 4), path.parent)), path)
        size = path.stat().st_size / 1000
        print(f"{path.name}: {time.perf_counter() - began:.0f} s, {size:.0f} KB")
    list_as_shipped(HERE)
