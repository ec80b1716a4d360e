"""gamelib beside OpenSpiel's C++, and beside itself: python -m benchmarks.speed"""

import pyspiel
from numpy.random import default_rng

from benchmarks.timing import CONNECT_FOUR, ROUNDS, beside, games
from gamelib import MCTS, Terzetto, Tricole, Triplets, simulate
from tests.house_rules import BOARD_RULES, HOUSE_RULES, Hex, Reversi

SIMULATIONS = 50_000


def open_spiel_search(simulations, rollouts, name="connect_four"):
    """One simulation with many rollouts is how OpenSpiel plays random games in C++."""
    game = pyspiel.load_game(name)

    def work():
        evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)
        bot.mcts_search(game.new_initial_state())
        return simulations * rollouts

    return work


def our_search():
    MCTS(simulations=SIMULATIONS)(CONNECT_FOUR.start(), default_rng(1))
    return SIMULATIONS


def turns(game, count):
    simulate(game, games=1)
    return lambda: simulate(game, games=count, seed=1, workers=1).turns.sum()


class OrdinaryPython(Tricole):
    """A point off for a marker in the middle column, in Python that does not compile."""

    def apply(self, position, move):
        if f"{self.column_of(self.cell_of(move))}" == "2":
            position.scores[position.player] -= 1
        super().apply(position, move)


if __name__ == "__main__":
    print(f"{f'Medians of {ROUNDS} rounds, a second':58} {'this':>12} {'against':>12} {'ratio':>8}")
    ours, theirs = games(CONNECT_FOUR, 1_000_000), open_spiel_search(1, 50_000)
    beside("Connect Four, random games, against OpenSpiel", ours, theirs)
    our_search()
    theirs = open_spiel_search(SIMULATIONS, 1)
    beside("Connect Four, MCTS simulations, against OpenSpiel", our_search, theirs)
    for game, name in (Hex(), "hex(board_size=7)"), (Reversi(), "othello"):
        ours, theirs = games(game, 20_000), open_spiel_search(1, 5000, name)
        beside(f"{game}, random games, against OpenSpiel", ours, theirs)
    one, two = (games(Tricole(), 1_000_000, workers=workers) for workers in (1, 2))
    beside("Tricole, random games, two cores against one", two, one)
    for rule in HOUSE_RULES + BOARD_RULES:
        if isinstance(rule, Triplets | Terzetto | Tricole):
            base = type(rule).__base__()
            beside(f"{rule}, turns, against {base}", turns(rule, 50_000), turns(base, 50_000))
    beside(
        "A rule in ordinary Python, turns, against Tricole()",
        turns(OrdinaryPython(), 300),
        turns(Tricole(), 200_000),
    )
