"""What made the files in `stored`. It is for release 1 (99293c1) alone.

With that commit's package first on the path: python -m tests.release_1.make
"""

import gzip
import hashlib
import json
import pickle
import random
from pathlib import Path

import cloudpickle

import gamelib
from gamelib import MCTS, Terzetto, Tricole, Triplets, move_table, replay, simulate
from tests.release_1.rules import RULES
from tests.variants import TIC_TAC_TOE, VARIANTS

STORED = Path(__file__).parent / "stored"
GAMES = [*VARIANTS, *RULES]
TABLES = {
    "triplets": (Triplets(), "random"),
    "teams": (Triplets(players=4, teams=True).start().play("B@c1"), "greedy"),
    "tricole": (Tricole(), ["greedy", "random"]),
    "terzetto": (Terzetto(), "greedy"),
    "searched": (Tricole(), ["easy", "random"]),
    "handicap": (RULES[0], "random"),
    "loaded": (RULES[6], ["random", "greedy"]),
    "pig": (RULES[8], lambda state, rng: state.moves()[rng.integers(2)]),
}
_SHOWN = ("board", "boards", "supply", "sheets", "pattern", "memory", "blocked")
_CELL = """
class InACell(Tricole):
    bonus: int = 1

    def set_up(self, position):
        position.scores[1] = self.bonus
"""


def digest(value):
    def plain(part):
        return dict(part) if hasattr(part, "keys") else sorted(part)

    text = json.dumps(value, default=plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def seen(state):
    """All that a program can see of a state."""
    chances = {move: round(chance, 12) for move, chance in state.chances().items()}
    shown = {name: getattr(state, name) for name in _SHOWN if hasattr(state, name)}
    return [state.player, state.scores, state.winners, digest([state.moves(), chances, shown])]


def playthrough(game, seed):
    rng, state, steps = random.Random(seed), game.start(), []
    while not state.over:
        moves = state.moves()
        state = state.play(moves[int(rng.random() * len(moves))])
        steps.append([state.history[-1], *seen(state)])
    return steps


def turns_digest(results, game=None):
    table = move_table(results, game)  # pandas 2 would spell out what is missing, and 3 does not
    return digest(table.astype(str).where(table.notna()).to_dict("list"))


def seeded(game, bots):
    return turns_digest(simulate(game, bots, games=6 if bots == "random" else 2, seed=7))


def pickles():
    cell = {"__name__": "__main__", "Tricole": Tricole}
    exec(_CELL, cell)
    bots = ["random", "greedy"]
    things = {
        "games": GAMES,
        "states": [game.start().play(game.start().moves()[-1]) for game in GAMES],
        "bots": [*map(gamelib.bot, [*bots, "easy", "medium", "hard"]), MCTS(simulations=20)],
        "solution": gamelib.solve(TIC_TAC_TOE),
        "report": gamelib.report(Tricole(), bots, games=40, seed=1),
        "compare": gamelib.compare([Tricole(), Tricole(passing=False)], games=40, seed=1),
        "sweep": gamelib.sweep(Tricole(), {"passing": [True, False]}, games=40, seed=1),
        "tournament": gamelib.tournament(Tricole(), bots, games=4, seed=1),
        "check": gamelib.check(Tricole(), games=2, seed=1),
    }
    stored = {name: pickle.dumps(thing) for name, thing in things.items()}
    return stored | {"by_value": cloudpickle.dumps(cell["InACell"](bonus=3).start().play("B@c3"))}


def main():
    known = {
        "playthroughs": {repr(game): [playthrough(game, n) for n in (1, 2)] for game in GAMES},
        "seeded": {repr(g): [seeded(g, "random"), seeded(g, "greedy")] for g in GAMES},
        "tables": {},
    }
    for name, (start, bots) in TABLES.items():
        results = simulate(start, bots, games=5, seed=3, workers=1)
        results.to_parquet(STORED / f"{name}.parquet")
        histories = [replay(results, i).history for i in results.index]
        known["tables"][name] = {"histories": histories, "turns": turns_digest(results)}
    for n, game in enumerate(RULES):
        moves = [step[0] for step in known["playthroughs"][repr(game)][0]]
        game.start().play(*moves).save(STORED / f"rule_{n}.txt")
    for name, content in pickles().items():
        (STORED / f"{name}.pickle").write_bytes(content)
    (STORED / "known.json.gz").write_bytes(gzip.compress(json.dumps(known).encode(), mtime=0))


if __name__ == "__main__":
    main()
