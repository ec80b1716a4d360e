"""Lesson 1's checks."""

from collections import Counter
from itertools import combinations, product

from gamelib import Tricole

from .trying import Hint, as_list, expect, shown

SHAKES = list(combinations(product(range(3), repeat=2), 3))


def count_lines(answer):
    for colours, length in (6, 3), (2, 3), (3, 4), (2, 5), (5, 2), (4, 1):
        lines = list(product(range(colours), repeat=length))
        total, palindromes = len(lines), sum(line == line[::-1] for line in lines)
        half = "A palindrome is settled by its first half, and its middle hex if it has one."
        expect(
            f"{colours} colours and length {length}",
            answer(colours, length),
            len({min(line, line[::-1]) for line in lines}),
            f"There are {total} lines here, and {palindromes} of them are palindromes. {half}",
            (total, "That counts a line and its reverse as two."),
            (total / 2, "Halving is unfair to the palindromes, which have no partner."),
            ((total - palindromes) / 2, "That counts the pairs. Now add the palindromes."),
            ((total + colours**2) / 2, f"Only lengths 3 and 4 have colours² palindromes. {half}"),
            ((total + colours ** (length // 2)) / 2, "A palindrome's middle hex is free too."),
        )
    return f"With lines of four, a scoresheet would need {int(answer(6, 4))} entries."


def _slide(shape):
    left, bottom = map(min, zip(*shape, strict=True))
    return tuple(sorted((x - left, y - bottom) for x, y in shape))


def _turns(shape):
    shapes = [_slide(shape)]
    for _ in range(3):
        shapes.append(_slide([(y, -x) for x, y in shapes[-1]]))
    return shapes


def _shape(got):
    try:
        cells = [(int(x), int(y)) for x, y in as_list(got, "three (x, y) pairs")]
    except (TypeError, ValueError):
        cells = []
    if len(cells) != 3:
        raise Hint(f"Return three (x, y) pairs, not {shown(got)}.")
    return tuple(sorted(cells))


def mirror(answer):
    hook = ((0, 0), (0, 1), (2, 0))  # no turn makes this look like its reflection
    families = set()
    for shape in hook, *map(_slide, SHAKES):
        got, wanted = _shape(answer(shape)), _slide([(-x, y) for x, y in shape])
        if got != wanted:
            advice = "A mirror on the left or right changes each x to -x, and leaves y alone."
            if _slide(got) == wanted:
                advice = "The reflection is right. Now slide it back into the corner."
            elif _slide(got) in _turns(wanted):
                advice = "That is a reflection, but swap left and right only: keep each y."
            elif _slide(got) in _turns(shape):
                advice = f"That only turns the shape, or leaves it as it was. {advice}"
            raise Hint(f"For {shape} you gave {got}, and it should be {wanted}. {advice}")
        families.add(min(_turns(shape) + _turns(got)))
    return f"If players could use your mirror, there would be only {len(families)} patterns."


def burnside(answer):
    lines = list(map("".join, product("BRYGOP", repeat=3)))
    rings = list(map("".join, product("BRY", repeat=6)))
    turns = [lambda ring, n=n: ring[n:] + ring[:n] for n in range(6)]
    for case, things, symmetries in (
        ("the 216 lines and their 2 symmetries", lines, [lambda s: s, lambda s: s[::-1]]),
        ("rings of six hexes in three colours, and their 6 turns", rings, turns),
    ):
        unmoved = sum(move(thing) == thing for move in symmetries for thing in things)
        moved = len(things) * len(symmetries) - unmoved
        families = len({min(move(thing) for move in symmetries) for thing in things})
        expect(
            case,
            answer(things, symmetries),
            families,
            "For each symmetry, count the things with symmetry(thing) == thing. Then average.",
            (unmoved, "That is the total. Divide it by the number of symmetries."),
            (unmoved / len(things), "Divide by the number of symmetries, not of things."),
            (unmoved / 2, "There are not always two symmetries: use len(symmetries)."),
            (len(things) / len(symmetries), "Plain division forgets the symmetric things."),
            (moved / len(symmetries), "Count the things that stay the same, not the others."),
        )
    return f"It also finds {families} ways to colour a ring of six hexes blue, red and yellow."


def score_limit(answer):
    sizes = Counter(sum(c in "GOP" for c in tricole) for tricole in Tricole.tricoles).values()
    for lines in 27, 5, 20, 50:
        expect(
            f"a board of {lines} lines",
            answer(list(Tricole.tricoles), lines),
            sum(min(size, lines) for size in sizes),
            "Count the tricoles with 0, 1, 2 and 3 of the letters G, O and P. A group can give "
            "no more points than it has tricoles, and no more than there are lines.",
            (4 * lines, "That is the old limit. Has every group enough tricoles to reach it?"),
            (sum(sizes), "Each line spells at most one tricole from each group."),
            (sum(max(size, lines) for size in sizes), "Both limits hold, so take the smaller."),
        )
    limit = int(answer(list(Tricole.tricoles), 27))
    return f"You have proved that no scoresheet ever holds more than {limit} tricoles."
