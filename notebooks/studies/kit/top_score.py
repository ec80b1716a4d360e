"""A search for the highest score that one player can make in Tricole, if the other always passes.

A *plan* gives each hex a time for its second marker, a first marker and a second marker. All the
first markers are played before any second one, so that every line makes four tricoles.
"""

import math
import random
from collections import Counter
from itertools import permutations

PAIRS = list(permutations("BRY", 2))
#: This is simulated annealing. A change that loses a point is kept with chance exp(-1 / 0.4).
TEMPERATURE = 0.4


def tricoles(lines, plan):
    """The four tricoles of each line. A colour is written as its markers, in alphabetical order."""
    for line in lines:
        hexes = [plan[cell] for cell in line]
        colours = [first for _, first, _ in hexes]
        yield tuple(min(colours, colours[::-1]))
        for n in sorted(range(3), key=hexes.__getitem__):
            colours[n] = "".join(sorted(hexes[n][1:]))
            yield tuple(min(colours, colours[::-1]))


def find_markers(lines, target, seed):
    """38 markers that score `target`, found by changing one hex of a plan at a time."""
    rng, cells = random.Random(seed), sorted({cell for line in lines for cell in line})
    through = {cell: [line for line in lines if cell in line] for cell in cells}
    plan = {cell: (rng.random(), *rng.choice(PAIRS)) for cell in cells}
    sheet = Counter(tricoles(lines, plan))
    for _ in range(1_000_000):
        if len(sheet) >= target:
            firsts = [f"{first}@{cell}" for cell, (_, first, _) in plan.items()]
            return firsts + [f"{plan[cell][2]}@{cell}" for cell in sorted(plan, key=plan.get)]
        cell = rng.choice(cells)
        markers = rng.choice(PAIRS) if rng.random() < 0.6 else plan[cell][1:]
        new_plan = plan | {cell: (rng.random(), *markers)}
        change = Counter(tricoles(through[cell], new_plan))
        change.subtract(tricoles(through[cell], plan))
        gain = sum((sheet[name] + more > 0) - (name in sheet) for name, more in change.items())
        if rng.random() < math.exp(gain / TEMPERATURE):
            plan = new_plan
            sheet += change
    raise TimeoutError(f"no plan for {target} points was found: try another seed")
