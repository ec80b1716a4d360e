"""Terzetto boards as numbers, so that a rule of thumb can be scored exactly.

A board is the set of its empty cells, a bit for each. A *rule* takes an array of boards and
rates each one: the player leaves the board with the highest rating, choosing at random on a tie.
"""

from functools import cache

import numpy as np
import pandas as pd

from gamelib import Terzetto

SOLO = Terzetto(variant="solo")
#: Six bits to a column. The spare one keeps a5 from being the neighbour of b1.
BIT = {f"{letter}{y + 1}": 1 << 6 * x + y for x, letter in enumerate("abcde") for y in range(5)}
EMPTY = sum(BIT.values())


@cache
def _placings(pattern):
    """Every placing on an empty board. On another board, those that cover no marble fit."""
    moves = SOLO.start().play(f"shake:{pattern}").moves()
    covered = {sum(BIT[cell] for cell in move[2:].split(",")) for move in moves}
    return np.array(sorted(covered), np.uint32)


def _count(boards):
    return np.bitwise_count(boards).astype(np.int16)


def middle_kept(boards):
    """Higher when the empty cells are nearer the middle, and always between -1 and 0."""
    spread = {BIT[c]: ("abcde".index(c[0]) - 2) ** 2 + (int(c[1]) - 3) ** 2 for c in BIT}
    rings = {d: sum(bit for bit in spread if spread[bit] == d) for d in set(spread.values())}
    return -sum(d * _count(boards & ring) for d, ring in rings.items()) / 128


def touching(boards):
    """Pairs of empty cells that share a side or a corner."""
    return sum(_count(boards & boards >> step) for step in (1, 5, 6, 7))


def _and_middle(boards):
    """Snug, with the middle to break ties."""
    return touching(boards) + middle_kept(boards)


def _and_last_shake(boards):
    """The same, until only four cells are left."""
    last = len(boards) and _count(boards[0]) == 4
    return shakes_that_fit(boards) if last else _and_middle(boards)


def shakes_that_fit(boards):
    """How many of the 84 shakes fit each board."""
    which, different = pd.factorize(boards)
    fits = np.zeros(len(different))
    for pattern, chance in SOLO.patterns().items():
        placings = _placings(pattern)
        fits += round(84 * chance) * (different[:, None] & placings == placings).any(axis=1)
    return fits[which]


RULES = {
    "keep the middle free": middle_kept,
    "snug": touching,
    "snug, then keep the middle free": _and_middle,
    "snug, middle free, careful seventh set": _and_last_shake,
}


def fill_chance(rule, game=SOLO):
    """The exact chance that a rule fills a Solo board, with the shaker that `game` has."""
    chances = pd.Series([1.0], np.array([EMPTY], np.uint32))  # of reaching each board
    for _ in range(8):
        steps = [_place(chances * p, name, rule) for name, p in game.patterns().items()]
        chances = pd.concat(steps).groupby(level=0, sort=False).sum()
        chances = chances.groupby(_canonical(chances.index.to_numpy())).sum()
    return float(chances.sum())


def _place(chances, pattern, rule):
    """The chance of each board that a rule makes by placing this pattern."""
    boards, placings = chances.index.to_numpy(), _placings(pattern)
    fitting = [np.flatnonzero(boards & placing == placing) for placing in placings]
    before = np.concatenate(fitting)
    after = boards[before] ^ placings.repeat(list(map(len, fitting)))
    ratings, best = rule(after).astype(float), np.full(len(boards), -np.inf)
    np.maximum.at(best, before, ratings)
    chosen = np.flatnonzero(ratings == best[before])
    before, after = before[chosen], after[chosen]
    return pd.Series(chances.to_numpy()[before] / np.bincount(before)[before], after)


def _canonical(boards):
    """One of a board's four rotations stands for them all, so a rule must rate them alike."""
    least, moves = boards, [(6 * x + y, 6 * y + 4 - x) for x in range(5) for y in range(5)]
    for _ in range(3):
        boards = sum((boards >> old & 1) << new for old, new in moves)
        least = np.minimum(least, boards)
    return least
