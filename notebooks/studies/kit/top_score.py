"""A search for the highest score that one player can make in Tricole, if the other always passes.

A *plan* gives each hex a first marker, a second marker, and a time for the second. All the first
markers go down before any second one, so that every line spells four tricoles.
"""

import math
import random
from collections import Counter
from itertools import permutations

PAIRS = list(permutations("BRY", 2))
#: A change that loses a point is kept with probability exp(-1 / TEMPERATURE).
TEMPERATURE = 0.4


def spellings(line, plan):
    """The four tricoles that a line spells, with each colour as its markers in a fixed order."""
    hexes = [plan[cell] for cell in line]
    for now in [-1, *(time for time, _, _ in hexes)]:
        colours = ["".join(sorted(a + b)) if time <= now else a for time, a, b in hexes]
        yield tuple(min(colours, colours[::-1]))


def find_plan(lines, target, seed):
    """Change one hex at a time, keeping gains and a few losses, until `target` is reached."""
    rng = random.Random(seed)
    cells = sorted({cell for line in lines for cell in line})
    through = {cell: [line for line in lines if cell in line] for cell in cells}
    plan = {cell: (rng.random(), *rng.choice(PAIRS)) for cell in cells}

    def spelt(lines, plan):
        return Counter(tricole for line in lines for tricole in spellings(line, plan))

    sheet = spelt(lines, plan)
    for _ in range(1_000_000):
        if len(sheet) >= target:
            return plan
        cell = rng.choice(cells)
        markers = rng.choice(PAIRS) if rng.random() < 0.6 else plan[cell][1:]
        new_plan = plan | {cell: (rng.random(), *markers)}
        new_sheet = sheet - spelt(through[cell], plan) + spelt(through[cell], new_plan)
        if rng.random() < math.exp((len(new_sheet) - len(sheet)) / TEMPERATURE):
            plan, sheet = new_plan, new_sheet
    raise TimeoutError(f"no plan for {target} points was found: try another seed")


def find_markers(lines, target, seed):
    """The 38 markers of a plan that scores `target`, in the order of play."""
    plan = find_plan(lines, target, seed)
    firsts = [f"{first}@{cell}" for cell, (_, first, _) in plan.items()]
    return firsts + [f"{plan[cell][2]}@{cell}" for cell in sorted(plan, key=plan.get)]
