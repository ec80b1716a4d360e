"""Prints what must be the same in a browser as anywhere else. Run it in a folder of records."""

import json
import sys
from pathlib import Path

from numpy.random import default_rng

from gamelib import MCTS, Terzetto, Tricole, Triplets, bot, load, solve
from gamelib._analysis.matches import Schedule
from gamelib._records import read_record, write_record
from gamelib._simulation.batches import Job


class NoCentre(Tricole):
    def allows(self, position, move):
        return self.cell_of(move) != self.cell("c3")


def first_move(state, rng):
    return state.moves()[0]


def runaway(state, rng):
    while True:
        state.moves()


def games_of(bots, seconds):
    """What `tournament` runs, short of the pandas tables."""
    schedule = Schedule(Tricole().start(), bots, games=4, seed=1, openings=0, limit=seconds)
    schedule.play(1, None, lambda games: None)
    return [(game.points, game.forfeit, game.moves) for game in schedule.results()[0]]


def main():
    found = {"platform": sys.platform}

    for path in sorted(Path().glob("*.txt")):
        end = load(path)
        again = read_record(write_record(end, ["Zoë"] * end.game.seats).encode("cp1252"))
        found[f"record {path.stem}"] = [again.state.history, again.names, end.scores, end.winners]

    for game in (Triplets(), Triplets(players=3), Terzetto(), Terzetto(variant="trio"), NoCentre()):
        for name in ("random", "greedy"):
            # What `simulate` runs, short of the pandas table.
            batch = Job(game.start(), (bot(name),) * game.seats, seed=2**40 + 1).play(range(3))
            found[f"games {game!r} {name}"] = [batch.scores.tolist(), batch.turns.tolist()]

    middle = Tricole().start().play("B@c1", "B@c2", "R@a1")
    shaken = Terzetto().start().play("shake:a1,a2,b1")
    for searcher in (bot("easy"), MCTS(30)):
        found[f"bot {searcher!r}"] = [searcher(state, default_rng(1)) for state in (middle, shaken)]

    small = Triplets(
        columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False
    )
    solution = solve(small.start().play("B@a1", "O@c3"), seconds=600)
    found["solution"] = [solution.value, solution.best_moves]

    solo = Terzetto(variant="solo").start()
    found["solution of Solo"] = round(solve(solo, seconds=900).value, 12)

    found["tournament"] = games_of({"random": bot("random"), "mine": first_move}, seconds=600)
    found["tournament with a runaway"] = games_of({"greedy": bot("greedy"), "x": runaway}, 0.5)

    middle.export("picture.svg")
    found["picture"] = Path("picture.svg").read_text("utf-8").count("<")

    print(json.dumps(found))


if __name__ == "__main__":
    main()
