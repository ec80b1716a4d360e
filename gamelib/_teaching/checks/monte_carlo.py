"""Lesson 3's checks."""

import math
from numbers import Real

from numpy.random import default_rng

from gamelib import Triplets, simulate

from .trying import Hint, expect, same, shown


def average_length(answer):
    games = 400
    for side in 3, 4:
        game = Triplets(
            columns=side, rows=side, colours=1, placement="free", quick=True, starting_rule=False
        )
        got = answer(game, games, default_rng(1))
        if not isinstance(got, Real) or math.isnan(got):
            raise Hint(f"Return one number, not {shown(got)}.")
        turns, advice = simulate(game, games=10_000, seed=0).turns, None
        if got > games:
            advice = "That looks like the total. Divide it by the number of games."
        elif got % 1 == 0 and answer(game, games + 1, default_rng(2)) % 1 == 0:
            advice = "A whole number is suspicious. Play a new game each time round, and use /."
        elif abs(got - turns.mean()) > 5 * turns.std() / math.sqrt(games):
            advice = "Play the game that you were given, and average len(state.history)."
        if advice:
            raise Hint(
                f"On a {side} × {side} board you gave {shown(got)}, and {games} games should give "
                f"about {turns.mean():.1f}. {advice}"
            )
    return "The same few lines estimate anything that you can measure about a game."


def games_for_margin(answer):
    for margin in 0.03, 0.011, 0.15:
        exact, got = (0.98 / margin) ** 2, answer(margin)
        if same(got, exact):
            raise Hint(f"For a margin of {margin} you gave {shown(got)}. Round up, with math.ceil.")
        expect(
            f"a margin of {margin}",
            got,
            math.ceil(exact),
            "Solve margin = 1.96 × √(0.25 ÷ games) for games.",
            (math.floor(exact), "That is just too few. Round up, with math.ceil."),
            (math.ceil(0.25 / margin**2), "That is for one standard error. The margin is 1.96."),
            (math.ceil(1 / margin**2), "That is a good rule of thumb, but use 1.96 and not 2."),
            (math.ceil(0.98 / margin), "To undo a square root, square."),
            (math.ceil(0.49 / margin**2), "The 1.96 must be squared too."),
        )
    return f"A margin of 3% takes {answer(0.03):,} games, which is why polls ask about a thousand."


def coverage(answer):
    for games, truth in (100, 0.585), (20, 0.3), (10, 0.05):
        counts = default_rng(1).binomial(games, truth, 2000).tolist()
        ends = [_interval(wins, games) for wins in counts]
        hits = sum(low <= truth <= high for low, high in ends)
        one_end = "Test both ends: low <= truth <= high."
        expect(
            f"2,000 counts out of {games} games with a truth of {truth}",
            answer(counts, games, truth),
            hits / len(counts),
            "Make interval(wins, games) for each count, and see whether the truth lies inside it.",
            (hits, "That is how many. Divide by len(counts) to get the share."),
            (hits / games, "Divide by the number of counts, not of games."),
            (1 - hits / len(counts), "That is the share that miss."),
            (0.95, "That is the promise. Measure whether it is kept."),
            (sum(low <= truth for low, _ in ends) / len(counts), one_end),
            (sum(truth <= high for _, high in ends) / len(counts), one_end),
        )
    return (
        f"A warning: for a 5% event and 10 games, only {hits / len(counts):.0%} of 2,000 intervals "
        "held the truth. Our formula needs at least ten or so wins, and as many losses."
    )


def _interval(wins, games):
    rate = wins / games
    margin = 1.96 * math.sqrt(rate * (1 - rate) / games)
    return rate - margin, rate + margin


def false_alarm(answer):
    for variants in 10, 1, 70:
        expect(
            f"{variants} variants",
            answer(variants),
            1 - 0.95**variants,
            "First find the chance that every interval is right. Each is, with chance 0.95.",
            (0.05 * variants, "Chances do not add like that: 70 variants would give 350%."),
            (0.95**variants, "That is the chance of no false alarm at all."),
            (0.05**variants, "That is the chance that they are all false alarms."),
            (1 - 0.05**variants, "That is the chance that at least one interval is right."),
        )
    return f"With 14 variants it is already {answer(14):.0%}, and with 70 it is {answer(70):.0%}."
