"""Every kind of game, for the tests that hold for all of them."""

from gamelib import Terzetto, Tricole, Triplets

CLASSIC = {"colours": 1, "quick": True, "starting_rule": False}
CONNECT_FOUR = Triplets(columns=7, rows=6, line=4, placement="gravity", **CLASSIC)
TIC_TAC_TOE = Triplets(columns=3, rows=3, placement="free", **CLASSIC)

VARIANTS = [
    Triplets(),
    Triplets(placement="gravity"),
    Triplets(placement="free"),
    Triplets(players=3),
    Triplets(players=4),
    Triplets(players=4, teams=True),
    Triplets(quick=True),
    Triplets(starting_rule=False),
    Triplets(draft=("BRGY", "OWNP")),
    Triplets(columns=5, rows=5, colours=2, pieces=4),
    Triplets(columns=16, rows=16, placement="gravity"),
    CONNECT_FOUR,
    TIC_TAC_TOE,
    Terzetto(),
    Terzetto(variant="trio"),
    Terzetto(variant="solo"),
    Terzetto(variant="solo", mirror=True, misses=3),
    Terzetto(mirror=True),
    Terzetto(equal_turns=True),
    Terzetto(shared_shake=True),
    Tricole(),
    Tricole(scoresheet="shared"),
    Tricole(passing=False),
]
