"""CPU seconds of each start-here, play and lesson notebook under a browser's limits.

The target is under 60 for each. Names on the command line choose some: `notebooks.py 6_data`.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
RUNNER = ROOT / "tests" / "notebooks" / "like_a_browser.py"

for pattern in "start_here.ipynb", "play/*.ipynb", "lessons/*.ipynb":
    for path in sorted((ROOT / "notebooks").glob(pattern)):
        if path.stem in sys.argv[1:] or not sys.argv[1:]:
            subprocess.run([sys.executable, RUNNER, path], stderr=subprocess.DEVNULL, check=True)
