"""Lesson 5's checks."""

from numpy.random import default_rng

from ..write_a_bot import SMALL_TRIPLETS, in_words, neighbours, share_of_points
from .trying import Hint, expect, legal_move


def _positions():
    """Every position of three random games, except their ends."""
    rng = default_rng(1)
    for _ in range(3):
        state = SMALL_TRIPLETS.start()
        while not state.over:
            yield state
            state = state.play(rng.choice(state.moves()))


def _case(state, move):
    return f"{move} on move {len(state.history) + 1} of a game"


def lowest_bot(answer):
    for state in _positions():
        move = legal_move(answer, state, default_rng(1)).strip()
        rows = sorted(int(other[3]) for other in state.moves())
        if int(move[-1]) != rows[0]:
            advice = "A move's row is int(move[3])."
            if int(move[-1]) == rows[-1]:
                advice = "best_move takes the HIGHEST rating, so rate a low row highly: use minus."
            raise Hint(f"You chose {move} when row {rows[0]} had room. {advice}")
    return "Is it any good? Try match(lowest_bot, random_bot) in a new cell."


def friends(answer):
    for state in _positions():
        for move in state.moves():
            around = [state.board[cell] for cell in neighbours(move[2:]) if cell in state.board]
            expect(
                _case(state, move),
                answer(state, move),
                around.count(move[0]),
                "Count the cells in neighbours(move[2:]) where state.board.get(cell) is move[0].",
                (len(around), "Count only the mover's colour: move[0], which is not always Blue."),
                (around.count("B"), "The mover is not always Blue. Its colour is move[0]."),
            )
    return "To make it a bot, return best_move(state, rng, friends)."


def gift(answer):
    for state in _positions():
        for move in state.moves():
            after, them = state.play(move), 1 - state.player
            totals = [after.play(reply).scores[them] for reply in after.moves()]
            gains = [total - after.scores[them] for total in totals]
            expect(
                _case(state, move),
                answer(state, move),
                max(gains, default=0),
                "Play the move, then try each reply, and see how far the replier's score rises.",
                (max(totals, default=0), "That is their total. Take off what they had already."),
                (sum(gains), "They get only one reply, so take the best of them, not the sum."),
                (min(gains, default=0), "Expect their best reply, not their worst."),
            )
    return "A bot that subtracts the gift from its own points is already looking two moves ahead."


def _centre(state, rng):
    distances = {move: abs("abcdef".index(move[2]) - 2.5) for move in state.moves()}
    return rng.choice([move for move in distances if distances[move] == min(distances.values())])


def my_bot(answer):
    rng, points = default_rng(1), []
    for number in range(200):
        state, seat = SMALL_TRIPLETS.start(), number % 2
        while not state.over:
            mine = state.player == seat
            state = state.play(legal_move(answer, state, rng) if mine else _centre(state, rng))
        points.append(seat in state.winners if state.winners else 0.5)
    share, _, _ = share_of_points(points)
    news = f"Against centre_bot you took {in_words(points)}."
    if share < 0.4:
        raise Hint(f"{news} It wins by holding the middle columns. Does your bot care about them?")
    if share < 0.6:
        raise Hint(f"{news} You need 60%. Can one rating use both the centre and looking ahead?")
    return f"{news} Enter it in the tournament!"
