"""The three games beside release 1, on one core: python -m benchmarks.release_1

It takes that commit out of git, and runs the two versions turn about, each in its own process.
"""

import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path
from statistics import median

RELEASE_1 = "99293c1"
ROOT = Path(__file__).parents[1]
ROUNDS = 15
GAMES = "Triplets()", "Terzetto()", "Tricole()"
WORKER = """
import sys, time
from gamelib import CHANCE, MCTS, Terzetto, Tricole, Triplets, simulate

def random_games(game):
    return len(simulate(game, games=50_000, seed=1, workers=1))

def search(game):
    state = game.start()
    state = state.play(state.moves()[1]) if state.player == CHANCE else state
    MCTS(simulations=10_000).analyse(state, seed=1)
    return 10_000

def moves_then_play(game):
    played = 0
    while played < 4000:
        state = game.start()
        while moves := state.moves():
            state = state.play(moves[played % len(moves)])
            played += 1
    return played

for line in sys.stdin:
    began = time.process_time()
    print(eval(line) / (time.process_time() - began), flush=True)
"""


def worker(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", WORKER], cwd=folder, text=True, **pipes)

    def rate(job):
        print(job, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return rate


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE_1, "gamelib"], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        now, then = worker(ROOT), worker(folder)
        heading = f"Medians of {ROUNDS} rounds, a second"
        print(f"{heading:34} {'now':>12} {'release 1':>12} {'ratio':>8}")
        for measure in sys.argv[1:] or ("random_games", "search", "moves_then_play"):
            for game in GAMES:
                job = f"{measure}({game})"
                rounds = [(now(job), then(job)) for _ in range(1 + ROUNDS)][1:]
                ours, theirs = (median(rates) for rates in zip(*rounds, strict=True))
                ratio = median(a / b for a, b in rounds)
                print(f"{job:34} {ours:12,.0f} {theirs:12,.0f} {ratio:7.2f}×", flush=True)
