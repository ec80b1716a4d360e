"""Fit the tables of weights in gamelib/games/terzetto_heuristic.py, and print them.

    python -m benchmarks.fit_terzetto

Starting from zeros, each round plays games in which both seats make the move that the weights
like best. Least squares then fits each row of the table to the points that followed.
"""

import numpy as np

from gamelib import CHANCE, Terzetto
from gamelib._compiler.engine import engine_for
from gamelib._model import MoveList, copy_of
from gamelib._model.moves import colour_in, nth_place, nth_way, places_in, way_from, ways_in
from gamelib._model.playout import Stream, below, find_moves, random_move, restart
from gamelib.games.terzetto_heuristic import COLUMNS, POINT, best_colours, points_to_come

ROWS = 9
GAMES = (5_000,) * 5 + (15_000,) * 3 + (40_000,) * 2
#: For each board and row: each column's count, the score then, and whether the next move was best.
RECORD = COLUMNS + 2
#: One move in this many is made at random, so that poor boards are seen too.
STRAY = 12


def favourite(game, position, moves, weights):
    chosen, best, seat, trio = 0, -1e9, position.player, game.variant == "trio"
    palette = 0  # a bit for each colour on offer
    for way in range(ways_in(moves)):
        palette |= 1 << colour_in(nth_way(moves, way), 0)
    for n in range(places_in(moves)):
        place = nth_place(moves, n)
        move = place + way_from(palette, 1, 0)
        if trio:
            holes = game.cell_of(move, 0), game.cell_of(move, 1), game.cell_of(move, 2)
            move = place + best_colours(weights, game.board_in(position, seat), holes, palette)
        after = copy_of(position)
        game.apply(after, move)
        value = after.scores[seat] + points_to_come(weights, game.board_in(after, seat), trio)
        if value > best:
            chosen, best = move, value
    return chosen


def play(game, start, weights, probe, records, seed):
    moves, rng = MoveList(), Stream()
    for number in range(len(records) // (2 * ROWS * RECORD)):
        position = copy_of(start)
        restart(rng, seed, number)
        while not position.over:
            find_moves(game, position, moves)
            seat, move = position.player, random_move(game, position, moves, rng)
            placing, strays = seat != CHANCE and game.colour_of(move) > 0, below(rng, STRAY) == 0
            if placing and not strays:
                move = favourite(game, position, moves, weights)
            game.apply(position, move)
            if placing:
                board = game.board_in(position, seat)
                row = len(board.empty) // 3
                at = ((2 * number + seat) * ROWS + row) * RECORD
                for column in range(COLUMNS):  # a weight of one point reads off a column's count
                    probe[row * COLUMNS + column] = POINT
                    records[at + column] = int(points_to_come(probe, board, game.variant == "trio"))
                    probe[row * COLUMNS + column] = 0
                records[at + COLUMNS] = position.scores[seat]
                records[at + COLUMNS + 1] = 2 if strays else 1


def refit(records):
    """Work up from full boards. A board's target is its next gain plus what it then promised."""
    counts, scores, kinds = records[..., :COLUMNS], records[..., COLUMNS], records[..., -1]
    table, later = np.zeros((ROWS, COLUMNS)), np.zeros(len(records))
    for row in range(1, ROWS - 1):
        went_on = kinds[:, row - 1] > 0
        target = np.where(went_on, scores[:, row - 1] - scores[:, row] + later, 0)
        usable = (kinds[:, row] > 0) & (kinds[:, row - 1] != 2)
        x, y = counts[usable, row].astype(float), target[usable]
        if not len(y):
            continue
        centre = x.mean(axis=0)
        x -= centre
        table[row] = np.linalg.solve(x.T @ x + 5 * np.eye(COLUMNS), x.T @ (y - y.mean()))
        fitted = (counts[:, row] - centre) @ table[row] + y.mean()
        later = np.where(usable, (fitted + target) / 2, fitted)
    return POINT * table.ravel()


def fit(game):
    weights = np.zeros(ROWS * COLUMNS)
    for seed, games in enumerate(GAMES):
        records = np.zeros(2 * games * ROWS * RECORD, np.int8)
        whole, probe = weights.round().astype(np.int64), np.zeros(len(weights), np.int64)
        engine_for(game).run(play, game.start()._position, whole, probe, records, seed)
        records = records.reshape(-1, ROWS, RECORD)
        print(f"# round {seed}: {records[..., COLUMNS].max(axis=1).mean():.3f} points a board")
        weights += (refit(records) - weights) * (0.6 if seed else 1)
    return weights.round().astype(int).reshape(ROWS, COLUMNS)


if __name__ == "__main__":
    for variant in ("standard", "trio"):
        table = fit(Terzetto(variant=variant))
        rows = ("".join(f"{weight:4}," for weight in row) for row in table)
        print(f"{variant.upper()} = (", *(f"    {row}" for row in rows), ")", sep="\n")
