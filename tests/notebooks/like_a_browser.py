"""Run a notebook's cells in plain Python, refusing all that a browser lacks.

    python like_a_browser.py NOTEBOOK RESULT

RESULT gets a pickle of what the notebook defined, and of the text that it showed.
"""

import ast
import contextlib
import io
import json
import multiprocessing.process
import os
import sys
from pathlib import Path


def refuse_what_a_browser_lacks():
    def refuse(*_, **__):
        raise RuntimeError("can't start new thread or process")

    sys.modules.update(dict.fromkeys(["numba", "llvmlite", "loky", "psutil"]))
    multiprocessing.process.BaseProcess.start = os.fork = refuse


def run_cell(source, names):
    """Run a cell as Jupyter would, down to drawing its figures and its last value."""
    import matplotlib.pyplot as plt

    tree = ast.parse(source)
    shows = isinstance(tree.body[-1], ast.Expr) and not source.endswith(";")
    last = ast.Expression(tree.body.pop().value) if shows else None
    exec(compile(tree, "<cell>", "exec"), names)
    value = eval(compile(last, "<cell>", "eval"), names) if last else None
    if hasattr(value, "_repr_mimebundle_"):
        print(value._repr_mimebundle_()[0]["text/plain"])
    elif value is not None:
        print(repr(value))
    for figure in map(plt.figure, plt.get_fignums()):
        figure.draw_without_rendering()
        print(figure.axes[0].get_title("left"))
    plt.close("all")


if __name__ == "__main__":
    os.environ["MPLBACKEND"] = "Agg"
    import matplotlib.pyplot  # noqa: F401  (its first import ever lists the fonts on a thread)

    refuse_what_a_browser_lacks()
    names = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as shown:
        for cell in json.loads(Path(sys.argv[1]).read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                run_cell("".join(cell["source"]), names)

    import cloudpickle
    from matplotlib.artist import Artist

    kept = {name: value for name, value in names.items() if not isinstance(value, Artist)}
    del kept["__builtins__"]
    Path(sys.argv[2]).write_bytes(cloudpickle.dumps((kept, shown.getvalue())))
