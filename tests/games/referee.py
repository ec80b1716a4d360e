"""A naive second opinion on every rule, for the tests alone. It shares no code with gamelib.

Each referee works from the game's options and the moves so far, recounting everything. Its other
arguments are for house rules.
"""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
COLOURS = "BOWNRGYP"


class Verdict(NamedTuple):
    scores: tuple
    moves: set  # none once the game is over


def point(cell):
    return ord(cell[0]) - ord("a"), int(cell[1:]) - 1


def name(x, y):
    return f"{chr(ord('a') + x)}{y + 1}"


def runs(board, directions=DIRECTIONS):
    """The colour and length of every maximal straight run on a board of point -> colour."""
    for ((x, y), colour), (dx, dy) in product(board.items(), directions):
        if board.get((x - dx, y - dy)) != colour:
            length = 1
            while board.get((x + length * dx, y + length * dy)) == colour:
                length += 1
            yield colour, length


def triplets(game, history, runs=runs, worth=None):
    board = {point(move[2:]): move[0] for move in history}
    lines = [(c, worth(n) if worth else n // game.line) for c, n in runs(board)]
    scores = tuple(sum(points for c, points in lines if c in hand) for hand in game.draft)
    seat = len(history) % game.players
    played = [move[0] for move in history[seat :: game.players]]
    colours = [colour for colour in game.draft[seat] if played.count(colour) < game.pieces]
    if game.starting_rule and len(played) < game.colours:
        colours = [colour for colour in colours if colour not in played]
    elif game.starting_rule and len(played) < 2 * game.colours:
        colours = [played[-game.colours]]
    empty = set(product(range(game.columns), range(game.rows))) - set(board)
    lowest = min((y for _, y in empty), default=None)
    cells = {
        "rows": [(x, y) for x, y in empty if y == lowest],
        "gravity": [(x, y) for x, y in empty if (x, y - 1) not in empty],
        "free": empty,
    }[game.placement]
    if game.quick and any(scores):
        return Verdict(scores, set())
    return Verdict(scores, {f"{colour}@{name(*cell)}" for colour in colours for cell in cells})


def in_the_corner(points):
    left, bottom = (min(values) for values in zip(*points, strict=True))
    return tuple(sorted((x - left, y - bottom) for x, y in points))


def orientations(points, mirror):
    shapes = set()
    for _ in range(4):
        points = [(y, -x) for x, y in points]
        shapes.add(in_the_corner(points))
        if mirror:
            shapes.add(in_the_corner([(-x, y) for x, y in points]))
    return shapes


@cache
def shakes_of(side):
    falls = combinations(product(range(side), repeat=2), 3)
    return {"shake:" + ",".join(name(*cell) for cell in cells): cells for cells in falls}


def marbles(move):
    colour = None
    for part in move.split(","):
        colour = part[0] if "@" in part else colour
        yield point(part[-2:]), colour


def terzetto(game, history, size=5, shaker=3):
    trio, shakes = game.variant == "trio", shakes_of(shaker)
    turns = [move for move in history if move not in shakes]
    boards = [
        dict(m for move in turns[seat :: game.seats] if move != "pass" for m in marbles(move))
        for seat in range(game.seats)
    ]
    scores = tuple(sum(n == 3 for _, n in runs(b)) if trio else len(b) for b in boards)
    seat = len(turns) % game.seats
    missed = turns[-game.misses :] == ["pass"] * game.misses
    if (missed or (not trio and 24 in scores)) and (seat == 0 or not game.equal_turns):
        return Verdict(scores, set())
    if not (history and history[-1] in shakes) and not (game.shared_shake and seat == 1):
        return Verdict(scores, set(shakes))
    shaken = next(shakes[move] for move in reversed(history) if move in shakes)
    empty = set(product(range(size), repeat=2)) - set(boards[seat])
    shapes = orientations(shaken, game.mirror)
    places = [
        [name(*cell) for cell in cells]
        for cells in combinations(sorted(empty), 3)
        if in_the_corner(cells) in shapes
    ]
    used = Counter(boards[seat].values())
    left = [colour for colour in COLOURS if used[colour] < 3]
    if trio:
        choices = list(permutations(left, 3))
        moves = {f"{x}@{a},{y}@{b},{z}@{c}" for a, b, c in places for x, y, z in choices}
    else:
        moves = {f"{colour}@{a},{b},{c}" for a, b, c in places for colour in left}
    return Verdict(scores, moves or {"pass"})


@cache
def hexagon(radius):
    """Each hex's centre, as its column and its height in half hexes; and the lines of three."""
    across = 2 * radius + 1
    hexes = {
        name(x, n): (x, 2 * n + abs(x - radius))
        for x in range(across)
        for n in range(across - abs(x - radius))
    }
    at = {centre: cell for cell, centre in hexes.items()}
    return hexes, [
        (at[x - dx, y - dy], cell, at[x + dx, y + dy])
        for cell, (x, y) in hexes.items()
        for dx, dy in ((0, 2), (1, 1), (1, -1))
        if (x - dx, y - dy) in at and (x + dx, y + dy) in at
    ]


HEXES, HEX_LINES = hexagon(2)
MIXES = {"B": "B", "R": "R", "Y": "Y", "BY": "G", "RY": "O", "BR": "P"}


def tricole(game, history, radius=2, seats=2, lifting=False):
    hexes, lines = hexagon(radius)
    markers = dict.fromkeys(hexes, "")
    sheets = [set() for _ in range(seats)]
    for turn, move in enumerate(history):
        marker, _, played = move.partition("@")
        if marker == "lift":
            markers[played] = ""
        elif marker != "pass":
            markers[played] = "".join(sorted(markers[played] + marker))
        for line in lines:
            if played in line and all(markers[cell] in MIXES for cell in line):
                word = "".join(MIXES[markers[cell]] for cell in line)
                word = min(word, word[::-1])
                if game.scoresheet == "own" or not any(word in sheet for sheet in sheets):
                    sheets[turn % seats].add(word)
    moves = {f"{m}@{cell}" for cell in hexes for m in "BRY" if m not in markers[cell]}
    if tuple(history[-seats:]) == ("pass",) * seats:
        moves = set()
    if moves and lifting and "lift" not in "".join(history[len(history) % seats :: seats]):
        moves |= {f"lift@{cell}" for cell in hexes if markers[cell]}
    if moves and game.passing:
        moves.add("pass")
    return Verdict(tuple(map(len, sheets)), moves)


def verdict(state):
    referee = {"Triplets": triplets, "Terzetto": terzetto, "Tricole": tricole}
    return referee[type(state.game).__name__](state.game, state.history)


def winners(game, scores):
    if game.seats == 1:
        return (0,) if scores == (24,) else ()
    if getattr(game, "teams", False):
        scores = (scores[0] + scores[2], scores[1] + scores[3]) * 2
    best = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return best if len(best) < game.seats else ()
