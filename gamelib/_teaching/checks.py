"""The check of each exercise: a function with the exercise's name.

A check calls the student's function on some cases. It raises `Hint` at the first wrong result, and
otherwise returns a sentence for the student to read. Most checks also work out what the usual
mistakes would give, so that each mistake gets its own advice. In every check, `answer` is the
student's function.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from itertools import combinations, count, product
from numbers import Real
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any

from numpy.random import Generator, default_rng

from gamelib._model import Game, IllegalMove, State
from gamelib._system.stopping import Deadline, Stopped, interruptible
from gamelib.games.terzetto import Terzetto
from gamelib.games.tricole import Tricole
from gamelib.games.triplets import Triplets

if TYPE_CHECKING:
    import pandas as pd

#: A student's function. It may take and return anything.
Answer = Callable[..., Any]
Shape = tuple[tuple[float, float], ...]

TIC_TAC_TOE = Triplets(
    columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False
)
SMALL_TRIPLETS = Triplets(columns=6, rows=6, colours=1, placement="gravity", starting_rule=False)
#: The mean number of moves in a random game. It takes long to work out, so a test does that.
TIC_TAC_TOE_LENGTH = 3203 / 420


class Hint(Exception):
    """The answer is wrong. The message tells the student what to look at."""


class Case:
    """One call of a student's function, and the comparison of its result with the right one.

    The arguments are passed by position. Their names are used only in `about`, which describes the
    case in a hint. A check replaces that text where the arguments are too long to print.
    """

    def __init__(self, answer: Answer, **arguments: Any) -> None:
        self.about = " and ".join(f"{name} = {shown(value)}" for name, value in arguments.items())
        # The answer gets copies of lists and tables, because it may change them.
        self.got = answer(*(x.copy() if hasattr(x, "copy") else x for x in arguments.values()))
        self._advice = ""

    def mistake(self, value: object, advice: str) -> None:
        """If the result is `value`, give this advice. The first mistake that matches is used."""
        if not self._advice and same(self.got, value):
            self._advice = advice

    def expect(self, wanted: object, advice: str) -> None:
        """Raise a `Hint` unless the result is `wanted`. `advice` is for any other mistake."""
        if same(self.got, wanted):
            return
        if isinstance(wanted, float):
            self.mistake(round(wanted, 1), "If you round, keep two decimal places or more.")
            for places in 0, 1, 8:
                self.mistake(round(100 * wanted, places), "Return a share, and not a percentage.")
        if isinstance(wanted, int | float) and math.isnan(as_number(self.got)):
            advice = "Return one number."
        result = f"you gave {shown(self.got)}, and it should be {shown(wanted)}"
        raise Hint(f"For {self.about} {result}. {self._advice or advice}")


def shown(value: object) -> str:
    """A value as a hint quotes it: short, and without NumPy's wrappers such as np.str_(...)."""
    if isinstance(value, State):
        return f"the position after {' '.join(value.history) or 'no moves'}"
    if not math.isnan(number := as_number(value)):
        return f"{number:.8g}"
    text = repr(str(value) if isinstance(value, str) else value)
    return text if len(text) <= 80 else text[:80] + "…"


def as_number(value: object) -> float:
    """Any kind of number as a float, and anything else as nan, which equals nothing."""
    try:
        return float(value) if isinstance(value, Real | Decimal) else math.nan
    except OverflowError:
        return math.inf


def same(got: object, wanted: object) -> bool:
    """A count must be exact. A float may have been rounded, to two decimal places or more."""
    if not isinstance(wanted, int | float):
        return isinstance(got, type(wanted)) and got == wanted
    number = as_number(got)
    if isinstance(wanted, int) or not math.isfinite(number):
        return math.isclose(number, wanted)
    # Allow half a unit in the last decimal place that the student gave.
    places = next((places for places in range(2, 8) if round(number, places) == number), 8)
    return abs(number - wanted) <= 0.5001 * 10.0**-places


def as_list(got: object, description: str) -> list[Any]:
    """Accept any collection, such as a list, a tuple, a set or a pandas column."""
    if isinstance(got, str) or not isinstance(got, Iterable) or getattr(got, "ndim", 1) == 0:
        raise Hint(f"Return {description}, not {shown(got)}.")
    return list(got)


def with_time_limit(answer: Answer) -> Answer:
    """The same function, stopped after five seconds. It is for exercises that invite a `while`."""

    def call(*arguments: object) -> object:
        try:
            return interruptible(lambda: answer(*arguments), Deadline(5))
        except Stopped:
            raise Hint("Your loop runs for ever. Does its condition ever become false?") from None

    return call


def after_answer(answer: Answer, state: State, *more: object) -> State:
    """The state after the move that a student's bot chooses, if the rules allow it."""
    move = answer(state, *more)
    if not isinstance(move, str):
        example = state.moves()[0]
        raise Hint(f"Return one move from state.moves(), such as {example!r}, not {shown(move)}.")
    try:
        return state.play(move)
    except IllegalMove as error:
        turn = len(state.history) + 1
        raise Hint(f"On move {turn} you {error}. Choose from state.moves().") from None


def children(state: State) -> list[State]:
    return [state.play(move) for move in state.moves()]


def futures(state: State, depth: int) -> int:
    """The number of ways that the next `depth` moves can go."""
    if depth == 0 or state.over:
        return 1
    return sum(futures(child, depth - 1) for child in children(state))


def random_step(state: State, rng: Generator) -> State:
    return state.play(str(rng.choice(state.moves())))


def positions(game: Game, games: int) -> Iterator[State]:
    """Every position of some random games, except their ends. They are the same each time."""
    rng = default_rng(1)
    for _ in range(games):
        state = game.start()
        while not state.over:
            yield state
            state = random_step(state, rng)


# Lesson 1. Counting


def count_tricoles(answer: Answer) -> str:
    half = "In a palindrome you can choose the first half, and the middle letter if there is one."
    for colours, length in (6, 3), (2, 3), (3, 4), (2, 5), (5, 2), (4, 1), (3, 7), (6, 4):
        words, palindromes = colours**length, colours ** math.ceil(length / 2)
        case = Case(answer, colours=colours, length=length)
        case.mistake(words, "That counts a word and its reverse as two.")
        case.mistake(words / 2, "You cannot halve the palindromes, because they have no partner.")
        case.mistake((words - palindromes) / 2, "That counts the pairs. Now add the palindromes.")
        case.mistake((words + colours ** (length // 2)) / 2, "The middle letter is free too.")
        case.expect((words + palindromes) // 2, f"There are {palindromes} palindromes. {half}")
    return f"With six colours and lines of four, there would be {shown(case.got)} tricoles."


def _slide(shape: Iterable[tuple[float, float]]) -> Shape:
    """The shape moved into the bottom left corner."""
    cells = list(shape)
    left, bottom = min(x for x, _ in cells), min(y for _, y in cells)
    return tuple(sorted((x - left, y - bottom) for x, y in cells))


def _turns(shape: Shape) -> list[Shape]:
    shapes = [_slide(shape)]
    for _ in range(3):
        shapes.append(_slide((y, -x) for x, y in shapes[-1]))
    return shapes


def _as_shape(got: object) -> Shape:
    try:
        cells = [(as_number(x), as_number(y)) for x, y in as_list(got, "three (x, y) pairs")]
    except (TypeError, ValueError):
        cells = []
    if len(cells) != 3 or not all(number.is_integer() for cell in cells for number in cell):
        raise Hint(f"Return three (x, y) pairs of whole numbers, not {shown(got)}.")
    return tuple(sorted((int(x), int(y)) for x, y in cells))


def mirror(answer: Answer) -> str:
    hook: Shape = ((0, 0), (0, 1), (2, 0))  # no turn makes this look like its reflection
    families = set()
    shakes = combinations([(x, y) for x in range(3) for y in range(3)], 3)
    for shape in hook, *map(_slide, shakes):
        got, wanted = _as_shape(answer(shape)), _slide((-x, y) for x, y in shape)
        if got != wanted:
            advice = "A mirror on the left or right changes each x to -x, and leaves y alone."
            if _slide(got) == wanted:
                advice = "The reflection is right. Now slide it back into the corner."
            elif _slide(got) in _turns(shape):
                advice = f"That only turns the shape, or leaves it as it was. {advice}"
            elif _slide(got) in _turns(wanted):
                advice = "That is a reflection, but swap left and right only: keep each y."
            raise Hint(f"For {shape} you gave {got}, and it should be {wanted}. {advice}")
        families.add(min(_turns(shape) + _turns(got)))
    return f"If players could use your mirror, there would be only {len(families)} patterns."


def burnside(answer: Answer) -> str:
    def turns(beads: int) -> list[Answer]:
        return [lambda ring, n=n: ring[n:] + ring[:n] for n in range(beads)]

    # In the second case, the symmetry that does nothing comes last: an answer must not assume that
    # it is the first.
    cases: list[tuple[str, str, int, list[Answer]]] = [
        ("the 216 words and their 2 symmetries", "BRYGOP", 3, [str, lambda word: word[::-1]]),
        ("rings of five beads in two colours, and their 5 turns", "BR", 5, turns(5)[::-1]),
        ("rings of six beads in three colours, and their 6 turns", "BRY", 6, turns(6)),
    ]
    for about, letters, length, symmetries in cases:
        things = ["".join(word) for word in product(letters, repeat=length)]
        unchanged = sum(move(thing) == thing for move in symmetries for thing in things)
        families = unchanged // len(symmetries)
        case = Case(answer, things=things, symmetries=symmetries)
        case.about = about
        case.mistake(unchanged, "That is the total. Divide it by the number of symmetries.")
        case.mistake(unchanged / len(things), "Divide by the number of symmetries, not of things.")
        case.mistake(unchanged / 2, "There are not always two symmetries: use len(symmetries).")
        case.mistake(len(things) / len(symmetries), "That fails, as some families are small.")
        case.mistake(len(things) - families, "Count the things that stay the same, not the others.")
        case.expect(families, "For each symmetry, count the things that it leaves unchanged.")
    return f"It also finds {families} ways to make a ring of six blue, red and yellow beads."


def score_limit(answer: Answer) -> str:
    every = sorted(Tricole.tricoles)
    sheets = {
        f"all {len(every)} tricoles": every,
        "the tricoles with no purple": [tricole for tricole in every if "P" not in tricole],
        "the tricoles with a blue middle": [tricole for tricole in every if tricole[1] == "B"],
    }
    for about, lines in product(sheets, (27, 5, 20, 50)):
        sizes = Counter(sum(c in "GOP" for c in tricole) for tricole in sheets[about]).values()
        case = Case(answer, tricoles=sheets[about], lines=lines)
        case.about = f"{about} and a board of {lines} lines"
        case.mistake(4 * lines, "That is the old limit. Does every kind have so many tricoles?")
        case.mistake(sum(sizes), "Each line makes at most one tricole of each kind.")
        case.mistake(sum(max(size, lines) for size in sizes), "Take the smaller of the two limits.")
        advice = "Count the given tricoles of each kind. Each kind gives at most `lines` points."
        case.expect(sum(min(size, lines) for size in sizes), advice)
    return f"You have proved that no game can make more than {shown(answer(every, 27))} tricoles."


# Lesson 2. Probability


def given_a_fit(answer: Answer) -> str:
    for fits in (
        {"corner": 0.19, "line": 0.07, "diagonal": 0.0},
        {"line": 0.0, "bend": 0.1, "arrow": 0.1, "hook": 0.05, "diagonal": 0.02},
    ):
        total = sum(fits.values())
        for pattern, chance in fits.items():
            case = Case(answer, fit_chances=fits, pattern=pattern)
            case.mistake(chance, "That is P(pattern and fit). Divide it by P(fit).")
            case.mistake(chance * total, "Divide by P(fit). Do not multiply.")
            case.mistake(1, "That is P(fit | pattern). We want it the other way round.")
            case.mistake(1 / sum(map(bool, fits.values())), "The patterns are not equally likely.")
            case.expect(chance / total, "Of all the shakes that fit, what share is this pattern?")
    return "You have used the rule P(pattern | fit) = P(pattern and fit) ÷ P(fit)."


def chance_of_repeat(answer: Answer) -> str:
    for chances in [0.5, 0.3, 0.2], [0.1, 0.9], [0.25] * 4, list(Terzetto().patterns().values()):
        squares = [chance**2 for chance in chances]
        case = Case(answer, chances=chances)
        case.mistake(1 / len(chances), "That would be right if the patterns were equally likely.")
        case.mistake(1, "Both shakes must give the pattern, so multiply before you add.")
        case.mistake(2, "For one thing AND another, multiply: p × p, and not p + p.")
        case.mistake(math.prod(squares), "For one pattern OR another, add the probabilities.")
        case.mistake(max(squares), "That is the most common pattern only. Add up all of them.")
        case.mistake(squares[-1], "That is the last pattern only. Add up all of them.")
        case.expect(sum(squares), "A pattern comes twice with probability p × p. Add these up.")
    return f"In Terzetto it is {sum(squares):.1%}. With 13 equal patterns it would be {1 / 13:.1%}."


def games_until_sure(answer: Answer) -> str:
    borderline = (0.5, 0.75), (0.5, 0.5)  # the sureness is reached exactly, also in floats
    for chance, sureness in (0.1, 0.5), (0.01, 0.9), (0.6, 0.5), *borderline, (0.25, 0.95):
        games = next(n for n in count(1) if 1 - (1 - chance) ** n >= sureness)
        case = Case(with_time_limit(answer), chance=chance, sureness=sureness)
        case.mistake(math.log(1 - sureness, 1 - chance), "Nobody plays part of a game: round up.")
        case.mistake(games - 1, "That is one game too few.")
        case.mistake(games + 1, "That is one game too many. Exactly reaching it is enough.")
        case.mistake(sureness / chance, "The probabilities of winning do not add up over games.")
        case.expect(games, "You lose all of n games with probability (1 - chance) ** n.")
    return f"If you win 1 game in 4, you need {games} games to be 95% sure of a win."


def chance_of_stopping(answer: Answer) -> str:
    for rates in [0.9, 0.8, 0.6, 0.3], [1.0, 0.95, 0.7, 0.7, 0.45, 0.1]:
        for placed in 2, 1, 0, *range(3, len(rates)):
            reach, stop = math.prod(rates[:placed]), 1 - rates[placed]
            case = Case(answer, rates=rates, placed=placed)
            case.mistake(reach, "That is P(getting this far). The next shake must also miss.")
            case.mistake(stop, "That is only the miss. Multiply by P(getting this far).")
            case.mistake(reach * rates[placed], "The last shake misses, so use 1 - rate for it.")
            case.mistake(reach * (1 - rates[placed - 1]), "Lists count from 0: use rates[placed].")
            case.expect(reach * stop, "Multiply the rates of the fits, and then P(a miss).")
    return "That is the chain rule: several shakes that fit, and then one that does not."


# Lesson 3. Monte Carlo


def games_for_margin(answer: Answer) -> str:
    for margin in 0.011, 0.15, 0.02, 0.01, 0.03:
        exact = round((0.98 / margin) ** 2, 9)  # floats can make 2401 into 2401.0000000001
        games = math.ceil(exact)
        case = Case(with_time_limit(answer), margin=margin)
        case.mistake(exact, "Round up, with math.ceil.")
        case.mistake(games - 1, "That is one too few. Round up, with math.ceil.")
        case.mistake(games + 1, "That is one too many. math.ceil leaves a whole number alone.")
        case.mistake(math.ceil(0.25 / margin**2), "That is for one standard error, not 1.96.")
        case.mistake(math.ceil(1 / margin**2), "That is close, but use 1.96 and not 2.")
        case.mistake(math.ceil(0.98 / margin), "To undo a square root, square.")
        case.mistake(math.ceil(0.49 / margin**2), "The 1.96 must be squared too.")
        case.expect(games, "Solve margin = 1.96 × √(0.25 ÷ n) for n.")
    return f"A margin of 3% needs a sample of {games:,}, which is the size of many opinion polls."


def average_length(answer: Answer) -> str:
    """An answer may draw its random numbers in any order, so no exact result can be expected."""
    miscount = "Play exactly `games` games, and divide by the same number."
    # These games always fill the board, so their mean length does not depend on luck.
    for columns, games in (4, 5), (6, 2):
        full = Triplets(columns=columns, rows=3, colours=1, placement="free", starting_rule=False)
        moves = 3 * columns
        case = Case(answer, game=full, games=games, rng=default_rng(1))
        case.about = f"{games} games that always last {moves} moves"
        case.mistake(moves * games, "That is the total. Divide it by the number of games.")
        case.mistake(moves / games, "Add up the lengths of all the games, not only the last.")
        case.expect(moves, f"Use the game that you are given. {miscount}")
    # A game lasts from 5 to 9 moves, so the total of the lengths is a whole number in this range.
    for seed, games in enumerate([1, 2] * 10):
        got = answer(TIC_TAC_TOE, games, default_rng(seed))
        if as_number(got) * games not in range(5 * games, 9 * games + 1):
            raise Hint(f"With games = {games}, the mean cannot be {shown(got)}. {miscount}")
    got, truth = answer(TIC_TAC_TOE, 500, default_rng(1)), TIC_TAC_TOE_LENGTH
    if not abs(as_number(got) - truth) < 0.3:  # five standard errors
        advice = "Play a new game on each pass of the loop, and divide with /, not //."
        raise Hint(f"For tic-tac-toe you gave {shown(got)}, but it is near {truth:.1f}. {advice}")
    return f"By your estimate, a random game of tic-tac-toe lasts {as_number(got):.1f} moves."


def coverage(answer: Answer) -> str:
    for students, games, truth in (30, 20, 0.3), (500, 100, 0.585), (2000, 10, 0.05):
        counts = default_rng(3).binomial(games, truth, students)
        rates = counts / games
        margins = 1.96 * (rates * (1 - rates) / games) ** 0.5
        hits = int(sum(abs(rates - truth) <= margins))
        case = Case(answer, counts=counts.tolist(), games=games, truth=truth)
        case.mistake(hits, "That is how many. Divide by len(counts) to get the share.")
        case.mistake(hits / games, "Divide by the number of counts, not of games.")
        case.mistake(1 - hits / students, "That is the share that miss.")
        case.mistake(0.95, "That is what it should be. Measure what it really is.")
        case.expect(hits / students, "Test both ends of each interval: low <= truth <= high.")
    return f"For a rare event (5%) and only 10 games, the coverage is just {hits / students:.0%}."


def false_alarm(answer: Answer) -> str:
    for variants in 10, 1, 2, 14, 56:
        case = Case(answer, variants=variants)
        case.mistake(0.05 * variants, "The probabilities do not add: 56 variants would give 280%.")
        case.mistake(0.95**variants, "That is the probability of no false alarm at all.")
        case.mistake(0.05**variants, "That is the probability that they are all false alarms.")
        case.mistake(1 - 0.05**variants, "That is the probability that at least one is right.")
        case.expect(1 - 0.95**variants, "First find the probability that no interval misses.")
    return f"With 14 variants it is already {1 - 0.95**14:.0%}, and with 56, {1 - 0.95**56:.0%}."


# Lesson 4. Game trees


def _endings() -> list[State]:
    """Won, drawn and lost positions for both players, the smallest trees first."""
    states = [state for state in positions(TIC_TAC_TOE, 12) if len(state.history) >= 4]
    states.append(TIC_TAC_TOE.start().play("B@b2", "O@a1", "B@c3"))
    return sorted(states, key=lambda state: len(state.moves()))


@cache
def _value(state: State) -> int:
    """Minimax: +1 if Blue can force a win, -1 if Orange can, and otherwise 0."""
    if state.over:
        return (0 in state.winners) - (1 in state.winners)
    values = [_value(child) for child in children(state)]
    return max(values) if state.player == 0 else min(values)


def best_moves(answer: Answer) -> str:
    for state in _endings():
        case = Case(answer, state=state)
        moves = as_list(case.got, "a list of moves")
        if not all(isinstance(move, str) for move in moves):
            raise Hint("Return moves, such as 'B@a1', and not values or states.")
        case.got = sorted(map(str, moves))
        values = {move: _value(state.play(move)) for move in sorted(state.moves())}
        wanted = [move for move in values if values[move] == _value(state)]
        blues = [move for move in values if values[move] == max(values.values())]
        case.mistake([], "There is always a best move, even when the player cannot win.")
        case.mistake(blues, "It is Orange's turn, and Orange wants the lowest value.")
        for move in wanted:
            case.mistake([move], "Several moves are equally good here. List them all.")
        case.expect(wanted, "A best move leads to a position with the same value as before.")
    return "If you always play a move from your list, you will never lose at tic-tac-toe."


def sure_win(answer: Answer) -> str:
    rng, openings = default_rng(1), children(Triplets(quick=True).start()) * 3
    for state in openings:
        while not state.over and len(state.history) < 17:
            # Player 1 starts every row, so no defence is better than a random one.
            state = random_step(state, rng) if state.player else after_answer(answer, state)
        if state.winners != (0,):
            played = f"In one game, moves 1, 9 and 17 were {', '.join(state.history[::8])}"
            raise Hint(f"{played}, and you did not win. They must make a line of one colour.")
    return f"It won all {len(openings)} games on move 17. Can you say why nobody could stop it?"


def count_games(answer: Answer) -> str:
    over = TIC_TAC_TOE.start().play("B@a1", "O@b1", "B@a2", "O@b2", "B@a3")
    Case(answer, state=over).expect(1, "A finished game counts as one.")
    for state in _endings():
        case = Case(answer, state=state)
        case.mistake(len(state.moves()), "That counts only the next moves, and not whole games.")
        advice = "Only the leaves count. Add up count_games(child) for each of children(state)."
        case.expect(futures(state, depth=9), advice)
    return "Try count_games(tic_tac_toe.start()), which may take ten seconds."


@dataclass(eq=False, repr=False)
class _Node:
    """Like the lesson's Node. It is hashable too, because an answer may use it as a key."""

    state: State
    visits: int
    total: int
    children: list[_Node] = field(default_factory=list)
    untried: list[str] = field(default_factory=list)


def final_choice(answer: Answer) -> str:
    rng = default_rng(1)
    for state in positions(TIC_TAC_TOE, 5):
        moves = state.moves()
        visits = (1 + rng.choice(150, len(moves), replace=False)).tolist()
        totals = [int(rng.integers(-count, count + 1)) for count in visits]
        nodes = list(map(_Node, children(state), visits, totals))
        case = Case(answer, root=_Node(state, sum(visits), sum(totals), nodes))
        case.about = f"children with visits {visits} and totals {totals}"
        if not isinstance(case.got, str):
            raise Hint("Return the move itself. A child's move is child.state.history[-1].")
        best = moves[visits.index(max(visits))]
        case.expect(best, "Compare the visits only. A high mean or total may be luck.")
    return "A move gets many visits only if it does well many times, so that is rarely luck."


# Lesson 5. Write a bot


def friends(answer: Answer) -> str:
    """A cell is near if it is up to two steps away. In some copies of the lesson, it is one step.

    The answer uses its own notebook's `neighbours`, so we first find out which of the two that is.
    """
    start = SMALL_TRIPLETS.start()
    steps = 2 if as_number(answer(start.play("B@a1", "O@f1"), "B@c1")) else 1
    # The first cases have the same answer either way, so a hint about them is always true.
    first = [(start.play("B@a1", "O@a2"), "B@b1"), (start.play("B@a1", "O@b1", "B@c1"), "O@b2")]
    others = [(state, move) for state in positions(SMALL_TRIPLETS, 3) for move in state.moves()]
    for state, move in first + others:
        near = [
            earlier[0]
            for earlier in state.history
            if all(abs(ord(earlier[axis]) - ord(move[axis])) <= steps for axis in (2, 3))
        ]
        case = Case(answer, state=state, move=move)
        case.mistake(len(near), "Count only the pieces in the mover's colour, which is move[0].")
        case.mistake(near.count("B"), "The mover is not always Blue. Its colour is move[0].")
        case.expect(near.count(move[0]), "Count the neighbours where the board has move[0].")
    return "Now you can use friends(state, move) in the rating of your own bot."


def _centre_bot(state: State, rng: Generator) -> str:
    """The lesson's centre_bot: a random move in the columns that are nearest to the middle."""
    moves = state.moves()
    columns = next(pair for pair in ("cd", "be", "af") if any(move[2] in pair for move in moves))
    best = [move for move in moves if move[2] in columns]
    return best[rng.integers(len(best))]


def my_bot(answer: Answer) -> str:
    mine, theirs, points = default_rng(1), default_rng(2), []
    for number in range(200):
        state, seat = SMALL_TRIPLETS.start(), number % 2
        while not state.over:
            bot, rng = (answer, mine) if state.player == seat else (_centre_bot, theirs)
            state = after_answer(bot, state, rng)
        points.append(float(seat in state.winners) if state.winners else 0.5)
    padded = [*points, 0, 0, 1, 1]  # the same interval as the lesson's `match` prints
    middle, margin = fmean(padded), 1.96 * stdev(padded) / math.sqrt(len(padded))
    low, high = max(0, middle - margin), min(1, middle + margin)
    share = f"{fmean(points):.1%} of the match points in {len(points)} games"
    news = f"Against centre_bot you took {share} (95% interval {low:.1%} to {high:.1%})."
    if high < 0.5:
        raise Hint(f"{news} The middle columns matter most, so give centrality more weight.")
    if low <= 0.5:
        advice = "Keep centrality, and add a rating that chooses between the two middle columns."
        raise Hint(f"{news} The two bots may be equally good. {advice}")
    return f"{news} Enter it in the tournament!"


def first_move(answer: Answer) -> str:
    """This is not an exercise. It is all that `my_bot` must do to enter the class's tournament."""
    after_answer(answer, SMALL_TRIPLETS.start(), default_rng(0))
    return "Your bot can play."


def gift(answer: Answer) -> str:
    for state in positions(SMALL_TRIPLETS, 2):
        for move in state.moves():
            after, them = state.play(move), "OB".index(move[0])
            totals = [reply.scores[them] for reply in children(after)]
            gains = [total - after.scores[them] for total in totals]
            case = Case(answer, state=state, move=move)
            case.mistake(max(totals, default=0), "That is their total. We want only their gain.")
            case.mistake(sum(gains), "They get only one reply, so take the best, not the sum.")
            case.expect(max(gains, default=0), "Play the move, and find the opponent's best reply.")
    return "A bot that subtracts the gift from its own points is looking two moves ahead."


def count_futures(answer: Answer) -> str:
    for state in list(positions(SMALL_TRIPLETS, 1))[::-3]:
        for depth in range(4):
            case = Case(answer, state=state, depth=depth)
            case.about = f"depth {depth}, with {36 - len(state.history)} of the cells empty"
            case.mistake(6**depth, "A full column offers no move, so there are not always six.")
            case.expect(futures(state, depth), "Stop with 1 at depth 0, or when the game is over.")
    return "Near the start, each extra move of depth multiplies the work by six."


# Lesson 6. Data


@cache
def _tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tables like the lesson's `games` and `moves`."""
    from gamelib import move_table, simulate  # the other lessons' checks do not need pandas
    from gamelib._compiler.engine import in_python

    with in_python():  # for so few games, compiling would take longer than it saves
        games = simulate(SMALL_TRIPLETS, "random", games=25, seed=25)
        moves = move_table(games)
    games["lead"] = games["score_0"] - games["score_1"]
    return games, moves.assign(column=moves["cell"].str[0], row=moves["cell"].str[1])


def close_games(answer: Answer) -> str:
    games, _ = _tables()
    for size, points in (25, 1), (25, 0), (15, 3), (15, 2):
        leads = games["lead"].head(size)
        close = int(leads.between(-points, points).sum())
        case = Case(answer, games=games.head(size), points=points)
        case.about = f"a table of {size} games and points = {points}"
        if getattr(case.got, "ndim", 0):
            raise Hint("That is a table or a column. Count the close games in it, with len.")
        case.mistake(int(sum(leads.abs() < points)), "A lead of exactly `points` counts too.")
        case.mistake(close - int(sum(leads == 0)), "A draw is close too.")
        case.mistake(close / size, "That is the share. Return the number of games.")
        case.expect(close, "Either player may be ahead, so keep leads from -points to points.")
    return "Try close_games(games, 1) on the lesson's own table."


def biggest_moves(answer: Answer) -> str:
    import pandas as pd

    _, all_moves = _tables()
    for size in 5, 25:
        moves = all_moves[all_moves["game"] < size]
        case = Case(answer, moves=moves)
        got, points = case.got, moves.groupby("game")["points"]
        if isinstance(got, pd.api.typing.SeriesGroupBy | pd.api.typing.DataFrameGroupBy):
            raise Hint('Those are the groups. Now take the ["points"].max() of each group.')
        if isinstance(got, pd.DataFrame):
            got = got.set_index("game") if "game" in got else got
            if len(got.columns) != 1:
                raise Hint('That is a whole table. Pick its one column, with ["points"].')
            got = got.iloc[:, 0]
        if isinstance(got, Mapping | pd.Series):  # which may be in any order
            got = [value for _, value in sorted(got.items(), key=lambda item: as_number(item[0]))]
        case.about = f"a table of {size} games"
        numbers = [as_number(value) for value in as_list(got, "a number for each game")]
        if any(map(math.isnan, numbers)):
            raise Hint("Return a number for each game. Did you forget max()?")
        case.got = numbers
        case.mistake(points.sum().tolist(), "Those are the totals. We want the largest move.")
        case.mistake(points.mean().tolist(), "Those are the means. We want the largest move.")
        case.expect(points.max().tolist(), 'Group by "game", and take the max() of the "points".')
    return "Try biggest_moves(moves).value_counts() to see how big a move can be."
