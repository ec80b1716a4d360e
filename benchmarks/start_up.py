"""From a new Python process to a first result: python -m benchmarks.start_up"""

import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.timing import ROUNDS

FIRST = {
    "import gamelib": "import gamelib",
    "First board": "from gamelib import {0}, play; play({0}())._repr_mimebundle_()",
    "First table": "from gamelib import {0}, simulate; simulate({0}(), games=1000)",
    "First move by medium": (
        "from gamelib import {0}, bot; s = {0}().start(); bot('medium')(s.play(s.moves()[0]), None)"
    ),
}


def seconds(code, cache):
    timed = f"import time; t = time.perf_counter()\n{code}\nprint(time.perf_counter() - t)"
    environment = os.environ | {"GAMELIB_CACHE": cache}
    output = subprocess.check_output(
        [sys.executable, "-c", timed], env=environment, stderr=subprocess.DEVNULL
    )
    return float(output.split()[-1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        pandas = median(seconds("import pandas", folder) for _ in range(ROUNDS))
    print(f"The slowest of the three games. For scale, import pandas takes {pandas:.2f} s.")
    for title, template in FIRST.items():
        cold, warm = [], []
        for game in ("Triplets", "Terzetto", "Tricole"):
            with tempfile.TemporaryDirectory() as folder:
                cold.append(seconds(template.format(game), folder))
                warm.append(median(seconds(template.format(game), folder) for _ in range(3)))
        cached = f"{max(warm):5.2f} s ({max(warm) / pandas:.1f}× import pandas)"
        print(f"{title:22} nothing cached {max(cold):5.2f} s, cached {cached}", flush=True)
