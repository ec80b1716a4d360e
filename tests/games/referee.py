"""A naive second opinion on every rule, for the tests alone. It shares no code with gamelib.

Each referee works from the game's options and the moves so far, recounting everything.
"""

from collections import Counter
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


def runs(board):
    """The colour and length of every maximal straight run on a board of point -> colour."""
    for ((x, y), colour), (dx, dy) in product(board.items(), DIRECTIONS):
        if board.get((x - dx, y - dy)) != colour:
            length = 1
            while board.get((x + length * dx, y + length * dy)) == colour:
                length += 1
            yield colour, length


def triplets(game, history):
    board = {point(move[2:]): move[0] for move in history}
    lines = list(runs(board))
    scores = tuple(sum(n // game.line for c, n in lines if c in hand) for hand in game.draft)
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


SHAKES = {
    "shake:" + ",".join(name(*cell) for cell in cells): cells
    for cells in combinations(product(range(3), repeat=2), 3)
}


def marbles(move):
    colour = None
    for part in move.split(","):
        colour = part[0] if "@" in part else colour
        yield point(part[-2:]), colour


def terzetto(game, history):
    trio = game.variant == "trio"
    turns = [move for move in history if move not in SHAKES]
    boards = [
        dict(m for move in turns[seat :: game.seats] if move != "pass" for m in marbles(move))
        for seat in range(game.seats)
    ]
    scores = tuple(sum(n == 3 for _, n in runs(b)) if trio else len(b) for b in boards)
    seat = len(turns) % game.seats
    missed = turns[-game.misses :] == ["pass"] * game.misses
    if (missed or (not trio and 24 in scores)) and (seat == 0 or not game.equal_turns):
        return Verdict(scores, set())
    if not (history and history[-1] in SHAKES) and not (game.shared_shake and seat == 1):
        return Verdict(scores, set(SHAKES))
    shaken = next(SHAKES[move] for move in reversed(history) if move in SHAKES)
    empty = set(product(range(5), repeat=2)) - set(boards[seat])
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


# A hex's centre: its column, and its height in half hexes.
HEXES = {name(x, n): (x, 2 * n + abs(x - 2)) for x in range(5) for n in range(5 - abs(x - 2))}
AT = {centre: cell for cell, centre in HEXES.items()}
HEX_LINES = [
    (AT[x - dx, y - dy], cell, AT[x + dx, y + dy])
    for cell, (x, y) in HEXES.items()
    for dx, dy in ((0, 2), (1, 1), (1, -1))
    if (x - dx, y - dy) in AT and (x + dx, y + dy) in AT
]
MIXES = {"B": "B", "R": "R", "Y": "Y", "BY": "G", "RY": "O", "BR": "P"}


def tricole(game, history):
    markers = dict.fromkeys(HEXES, "")
    sheets = [set(), set()]
    for turn, move in enumerate(history):
        if move == "pass":
            continue
        markers[move[2:]] = "".join(sorted(markers[move[2:]] + move[0]))
        for line in HEX_LINES:
            if move[2:] in line and all(markers[cell] in MIXES for cell in line):
                word = "".join(MIXES[markers[cell]] for cell in line)
                word = min(word, word[::-1])
                if game.scoresheet == "own" or word not in sheets[1 - turn % 2]:
                    sheets[turn % 2].add(word)
    moves = {f"{m}@{cell}" for cell in HEXES for m in "BRY" if m not in markers[cell]}
    if tuple(history[-2:]) == ("pass", "pass"):
        moves = set()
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
