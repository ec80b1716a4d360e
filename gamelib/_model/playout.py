"""Random and greedy moves, and whole games of them, in any game. Nearly all of this compiles.

Stored tables are played again from their seeds, so no random draw here may ever change.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from gamelib._model import moves as move_lists
from gamelib._model.game import Game, lead, winning_sides
from gamelib._model.moves import NO_MOVE, MoveList, nth_move, nth_place, nth_way, places_in, ways_in
from gamelib._model.position import CHANCE, Position, check_scores, copy_of
from gamelib._model.sets import set_of, times_plus
from gamelib._system.stopping import check_stop

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: A flat NumPy array in compiled code. In Python it is a memoryview, which gives plain numbers.
Buffer: TypeAlias = Any

#: A game with more moves than this, shakes included, is taken never to end.
LONGEST_GAME = 10_000
#: What `play_games` writes in `winners` when the rules go wrong, and for a game not yet played.
STUCK, ENDLESS, NOBODY_TO_MOVE, UNPLAYED = -1, -2, -3, 127
FAULTS = {
    STUCK: "reached a position that has no legal move but is not over",
    ENDLESS: f"did not end within {LONGEST_GAME:,} moves",
    NOBODY_TO_MOVE: "gave the turn to a seat that does not exist",
}
#: `Game._heaviest` is the greatest `weight` of a shake. It is EVEN if `weight` is not overridden,
#: and UNKNOWN if the weights depend on the position.
EVEN, UNKNOWN = 0.0, -1.0
#: How many times rejection sampling is tried, before every move is looked at instead.
_TRIES = 32

# SplitMix64's constants. Compiled integers are signed, so these are too.
_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


class Stream:
    """Random numbers that are the same in compiled code and in Python.

    Call `restart` before drawing. They are the top half of Steele, Lea and Flood's SplitMix64,
    without its last xorshift. NumPy's generators take microseconds to seed, which is longer than a
    whole compiled game.
    """

    __slots__ = ("counter",)
    counter: int


def scramble(number: int) -> int:
    number = times_plus(number ^ (number >> 30 & 0x3_FFFF_FFFF), _FIRST_FACTOR, 0)
    return times_plus(number ^ (number >> 27 & 0x1F_FFFF_FFFF), _SECOND_FACTOR, 0)


def restart(rng: Stream, seed: int, index: int) -> None:
    """Each game has its own stream, so no result depends on which process played the others."""
    rng.counter = scramble(times_plus(index, _STEP, scramble(times_plus(1, _STEP, seed))))


def draw(rng: Stream) -> int:
    """32 random bits."""
    rng.counter = times_plus(1, _STEP, rng.counter)
    return scramble(rng.counter) >> 32 & 0xFFFF_FFFF


def below(rng: Stream, limit: int) -> int:
    """A whole number from 0 to `limit - 1`."""
    return draw(rng) * limit >> 32


def fraction(rng: Stream) -> float:
    """A number from 0 up to, but not including, 1."""
    return draw(rng) / 0x1_0000_0000


def find_moves(game: Game, position: Position, moves: MoveList) -> None:
    """Fill `moves`. `game.allows` has not been asked about them."""
    move_lists.clear(moves)
    game.list_moves(position, moves)
    move_lists.line_up(moves)


def count_allowed(game: Game, position: Position, moves: MoveList) -> int:
    """How many moves are legal. The order does not matter here, so it avoids `nth_move`."""
    if game._allows_everything:
        return len(moves)
    count = sum(1 for n in range(moves._singles) if game.allows(position, moves._single[n]))
    for group in range(moves._groups):
        first, bits, palette = moves._group[group]
        for way in range(move_lists.count_ways(palette, moves._mix)):
            move = first + move_lists.way_from(palette, moves._mix, way)
            count += sum(1 for n in set_of(bits) if game.allows(position, move + n))
    return count


def any_move(moves: MoveList, rng: Stream) -> int:
    """A random one of the moves on offer. It avoids the slow division in `nth_move`."""
    n = below(rng, len(moves)) - moves._singles if moves._singles else 0
    if n < 0:
        return moves._single[n + moves._singles]
    way = 0
    if moves._palette or not moves._singles:
        scaled = draw(rng) * moves._places  # the whole part picks the place, and the rest the way
        n, way = scaled >> 32, (scaled & 0xFFFF_FFFF) * ways_in(moves) >> 32
    return nth_place(moves, n) + nth_way(moves, way)


def random_move(game: Game, position: Position, moves: MoveList, rng: Stream) -> int:
    """A legal move, or NO_MOVE. All are equally likely, but chance's moves follow `weight`.

    It first draws moves until one is accepted (rejection sampling). If that cannot be done, or
    takes too long, it goes through all the moves once (reservoir sampling).
    """
    if not len(moves):
        return NO_MOVE
    if game._heaviest == EVEN and game._allows_everything:
        return any_move(moves, rng)
    weighted = game._heaviest != EVEN and position.player < 0
    heaviest = _heaviest_now(game, position, moves) if weighted else EVEN
    if heaviest != UNKNOWN:
        for _ in range(_TRIES):
            move = any_move(moves, rng)
            if not game.allows(position, move):
                continue
            if not weighted or fraction(rng) * heaviest < game.weight(position, move):
                return move
    chosen, total = NO_MOVE, 0.0
    for n in range(len(moves)):
        move = nth_move(moves, n)
        if game.allows(position, move):
            weight = _weight(game, position, move) if position.player < 0 else 1.0
            total += weight
            if fraction(rng) * total < weight:
                chosen = move
    return chosen


def weigh_chances(game: Game) -> None:
    """Find the greatest weight of a shake, if it needs no position. Call this before a run."""
    heaviest = EVEN
    if type(game).weight is not Game.weight:
        no_position: Any = object()
        try:
            weights = [float(game.weight(no_position, move)) for move in game._chance_moves]
        except Exception:
            weights = []
        heaviest = max(weights) if any(weights) and min(weights) >= 0 else UNKNOWN
    if heaviest != game._heaviest:
        vars(game)["_heaviest"] = heaviest


def _heaviest_now(game: Game, position: Position, moves: MoveList) -> float:
    """A house rule may offer chance more moves than those that `weigh_chances` saw."""
    heaviest = game._heaviest
    if heaviest == UNKNOWN or moves._palette or not moves._even:
        return UNKNOWN
    if moves._groups and moves._group[0][0] not in game._chance_moves:
        return UNKNOWN
    for n in range(moves._singles):
        if game.allows(position, moves._single[n]):
            heaviest = max(heaviest, _weight(game, position, moves._single[n]))
    return heaviest


def _weight(game: Game, position: Position, move: int) -> float:
    weight = game.weight(position, move)
    if not weight >= 0:
        raise ValueError("weight must return a number that is 0 or more")
    return weight


def greedy_move(game: Game, position: Position, moves: MoveList, rng: Stream) -> int:
    """The move that leaves the mover with the biggest lead, or NO_MOVE. Luck breaks ties."""
    side, places = position.player % game._sides, places_in(moves)
    chosen, best, ties = -1, 0.0, 0  # `chosen` is the index of one of the `ties` for the best lead
    index = 0
    for n in range(places + moves._singles):  # a single move counts as a place with one way
        place = nth_place(moves, n) if n < places else moves._single[n - places]
        ways, alike = ways_in(moves) if n < places else 1, 1
        if game._shipped and ways > 1 and game._ways_tie(position, place + nth_way(moves, 0)):
            ways, alike = 1, ways  # the first way to colour this place stands for them all
        for way in range(ways):
            move = place + nth_way(moves, way) if n < places else place
            if game.allows(position, move):
                after = copy_of(position)
                game.apply(after, move)
                ahead = lead(game, after, side)
                if ties == 0 or ahead > best:
                    best, ties = ahead, 0
                if ahead == best:
                    ties += alike
                    lot = below(rng, ties)
                    chosen = index + lot if lot < alike else chosen
            index += alike
    return nth_move(moves, chosen) if ties else NO_MOVE


def pick_move(game: Game, position: Position, greedy: bool, seed: int) -> int:
    """One move of the random or the greedy bot."""
    moves, rng = MoveList(), Stream()
    restart(rng, seed, 0)
    find_moves(game, position, moves)
    if greedy:
        return greedy_move(game, position, moves, rng)
    return random_move(game, position, moves, rng)


def blank_results(start: Position, games: int) -> tuple[Buffer, Buffer, Buffer]:
    """The `winners`, `turns` and `scores` that `play_games` fills."""
    import numpy as np

    scores = np.empty(games * len(start.scores), start._score_dtype)
    return np.full(games, UNPLAYED, np.int8), np.empty(games, np.int32), scores


def play_games(
    game: Game,
    start: Position,
    any_greedy: bool,
    greedy_seats: int,
    seed: int,
    numbers: Buffer,
    winners: Buffer,
    turns: Buffer,
    scores: Buffer,
    log: Buffer,
) -> int:
    """Play the games with these `numbers`, and return how many were played.

    Unless `log` is empty, it gets each game's moves and then NO_MOVE. The run stops early when
    `log` may have no room for another game, and after a game with one of the FAULTS.
    """
    moves, rng = MoveList(), Stream()
    logged = 0
    for row in range(len(numbers)):
        if 0 < len(log) <= logged + LONGEST_GAME:
            return row
        check_stop()
        position = copy_of(start)
        restart(rng, seed, numbers[row])
        played = shakes = fault = 0
        while not position.over:
            seat = position.player
            if played == LONGEST_GAME or not CHANCE <= seat < game.seats:
                fault = ENDLESS if played == LONGEST_GAME else NOBODY_TO_MOVE
                break
            find_moves(game, position, moves)
            if any_greedy and seat != CHANCE and greedy_seats >> seat & 1:
                move = greedy_move(game, position, moves, rng)
            else:
                move = random_move(game, position, moves, rng)
            if move == NO_MOVE:
                fault = STUCK
                break
            if len(log):
                log[logged + played] = move
            played += 1
            shakes += seat == CHANCE
            game.apply(position, move)
        if len(log):
            logged += played + 1
            log[logged - 1] = NO_MOVE
        check_scores(position)
        winners[row] = fault if fault else winning_sides(game, position)
        turns[row] = played - shakes
        for seat in range(game.seats):
            scores[row * game.seats + seat] = position.scores[seat]
        if fault:
            return row + 1
    return len(numbers)
