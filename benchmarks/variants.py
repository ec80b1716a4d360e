"""Every variant with each kind of bot, on one core: python -m benchmarks.variants"""

from numpy.random import default_rng

from benchmarks.timing import games, rate
from gamelib import MCTS, Triplets, simulate
from tests.variants import CONNECT_FOUR, TIC_TAC_TOE, VARIANTS

NAMES = {CONNECT_FOUR: "Connect Four", TIC_TAC_TOE: "Tic-tac-toe"}
SIMULATIONS = 10_000


def games_a_second(game, bot):
    return rate(games(game, max(10, int(rate(games(game, 30, bot)))), bot))


def simulations_a_second(game):
    """From the first move that a player makes. A search that proves its result stops early."""
    state = game.start()
    while state.chances():
        state = state.play(state.moves()[0])
    search = MCTS(simulations=SIMULATIONS)
    search(state, default_rng(1))
    return rate(lambda: search.analyse(state, seed=1).visits.sum())


if __name__ == "__main__":
    print("| Game | Random games/s | Turns/s, relative | Greedy games/s | MCTS simulations/s |")
    print("|---|--:|--:|--:|--:|")
    yardstick = None
    for game in [*VARIANTS, Triplets(columns=16, rows=16, placement="free")]:
        at_random = rate(games(game, 200_000))
        turns = at_random * simulate(game, games=1000, seed=1).turns.mean()
        yardstick = yardstick or turns
        figures = (
            f"{at_random:,.0f} | {turns / yardstick:.2f}× | {games_a_second(game, 'greedy'):,.0f}"
        )
        print(
            f"| {NAMES.get(game, f'`{game}`')} | {figures} | {simulations_a_second(game):,.0f} |",
            flush=True,
        )
