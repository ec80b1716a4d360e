"""Print the table in docs/performance.md. It takes a few minutes.

    python -m benchmarks                      every measurement
    python -m benchmarks random move_table    only these
    python -m benchmarks --against ../other   beside another checkout of gamelib

Each measurement runs in a new process, with an empty cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import measurements
from benchmarks.measurements import MEASUREMENTS

HERE = Path(__file__).parents[1]


def measure(checkout, name, case):
    """The rows that one case gives, as a dictionary from their titles to their figures."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"PYTHONPATH": str(checkout), "GAMELIB_CACHE": f"{folder}/cache"}
        command = [sys.executable, "-P", measurements.__file__, name, case]
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
        )
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2]
        print(f"{name} ({case}) failed in {checkout}: {reason}", file=sys.stderr)
        return {}
    return json.loads(done.stdout.splitlines()[-1])


def rounded(figure):
    """To three significant digits."""
    return f"{float(f'{figure:.3g}'):,.10g}"


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", help=", ".join(MEASUREMENTS))
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="another checkout")
    parser.add_argument("--rounds", type=int, default=1, help="give the median of so many runs")
    options = parser.parse_args()
    if unknown := set(options.names) - set(MEASUREMENTS):
        parser.error(f"there is no {min(unknown)}; choose from {', '.join(MEASUREMENTS)}")
    if options.against and not (options.against / "gamelib").is_dir():
        parser.error(f"{options.against} has no gamelib folder")
    checkouts = [HERE, *([options.against.resolve()] if options.against else [])]
    headings = ["Figure"] if len(checkouts) == 1 else ["This", "Other", "This ÷ other"]
    print("| Measurement |", " | ".join(headings), "|\n|---|" + "--:|" * len(headings))
    complete = True
    for name in options.names or MEASUREMENTS:
        for case in MEASUREMENTS[name].cases:
            figures = defaultdict(lambda: [[] for _ in checkouts])
            for _ in range(options.rounds):  # in turn, so that a busy spell slows both alike
                for column, checkout in enumerate(checkouts):
                    rows = measure(checkout, name, case)
                    complete &= bool(rows) or checkout != HERE
                    for title, figure in rows.items():
                        figures[title][column].append(figure)
            for title, columns in figures.items():
                row = [median(column) if column else None for column in columns]
                if options.against:
                    row.append(None if None in row else row[0] / row[1])
                cells = ["–" if figure is None else rounded(figure) for figure in row]
                print(f"| {title} |", " | ".join(cells), "|", flush=True)
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
