"""Lesson 2's checks."""

import math

from gamelib import Terzetto

from ..probability import three_boards
from .trying import Hint, expect, same, shown


def chance_of_repeat(answer):
    patterns = list(Terzetto().patterns().values())
    for case, chances in ("the 13 patterns", patterns), ("[0.5, 0.3, 0.2]", [0.5, 0.3, 0.2]):
        squares = [chance**2 for chance in chances]
        expect(
            case,
            answer(list(chances)),
            sum(squares),
            "One pattern comes twice with chance p × p. Any of the patterns might be that one.",
            (1 / len(chances), "That would be right if the patterns were equally likely."),
            (1, "Both shakes must give the pattern, so multiply before you add."),
            (2, "For one thing AND another, multiply the chances: p × p, not p + p."),
            (math.prod(squares), "For one pattern OR another, add the chances."),
            (max(squares), "That is the commonest pattern only. Add up all of them."),
            (squares[-1], "That is the last pattern only. Add up all of them."),
        )
    chance = float(answer(patterns))
    return f"A repeat has chance {chance:.1%}. With 13 equal patterns it would be {1 / 13:.1%}."


def given_a_fit(answer):
    for name, board in three_boards().items():
        fits = board.fit_chances()
        total = sum(fits.values())
        for pattern, chance in fits.items():
            expect(
                f"the pattern {pattern} on the {name} board",
                answer(dict(fits), pattern),
                chance / total,
                "Only the shakes that fit are still possible. What share of them is this pattern?",
                (chance, "That is 'this pattern AND a fit'. Divide by the chance of a fit."),
                (chance * total, "Divide by the chance of a fit, rather than multiplying."),
                (1, "That is the chance of a fit given the pattern. We want it the other way."),
                (
                    1 / sum(map(bool, fits.values())),
                    "The patterns that fit are not equally likely.",
                ),
            )
    fits = three_boards()["central"].fit_chances()
    likeliest = max(fits, key=fits.get)
    return (
        f"On the central board, the news of a fit lifts one pattern from {fits[likeliest]:.0%} "
        f"to {float(answer(fits, likeliest)):.0%}. You have just used Bayes' rule."
    )


def chance_of_stopping(answer):
    rates = [0.9, 0.8, 0.6, 0.3]
    for placed in 2, 1, 3, 0:
        reach, stop = math.prod(rates[:placed]), 1 - rates[placed]
        expect(
            f"rates {rates} and {placed} placed",
            answer(list(rates), placed),
            reach * stop,
            "Multiply the chances of the shakes that fit, and the chance that the next does not.",
            (reach, "That is the chance of getting so far. The next shake must also miss."),
            (stop, "That is the chance of a miss GIVEN that you got so far. You must get there."),
            (reach * rates[placed], "The last shake misses, so its chance is 1 - rate."),
            (reach * (1 - rates[placed - 1]), "Lists count from 0: the miss is at rates[placed]."),
        )
    return "Each way for a game to end is a chain of fits with one miss on the end."


def games_until_sure(answer):
    for chance, sureness in (0.25, 0.95), (0.1, 0.5), (0.01, 0.9), (0.6, 0.5):
        exact = math.log(1 - sureness) / math.log(1 - chance)
        got = answer(chance, sureness)
        case = f"chance {chance} and sureness {sureness}"
        if same(got, exact):
            raise Hint(f"For {case} you gave {shown(got)}. Nobody plays part of a game: round up.")
        added = "Chances of winning do not add up over games. Work with losing every game."
        expect(
            case,
            got,
            math.ceil(exact),
            "You lose n games in a row with chance (1 - chance) ** n. Raise n until 1 minus that "
            "reaches the sureness.",
            (math.floor(exact), "That is one game too few."),
            (math.ceil(exact) + 1, "That is one game more than you need."),
            (sureness / chance, added),
            (math.ceil(sureness / chance), added),
        )
    return f"Winning one game in four, you need {answer(0.25, 0.95)} to be 95% sure of a win."
