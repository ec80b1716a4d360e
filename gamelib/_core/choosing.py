"""Choosing a move by chance, at random or greedily, in any game. All of it compiles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamelib._core.moves import NO_MOVE, PLACE, MoveList
from gamelib._core.position import Position, copy_of
from gamelib._core.streams import Stream, below, draw, fraction

if TYPE_CHECKING:
    from gamelib._core.game import Game

#: `Game._heaviest` when `weight` is not overridden, and when it depends on the position.
EVEN = 0.0
UNKNOWN = -1.0
#: How often to draw and reject before looking at every move instead.
_TRIES = 32


def find_moves(game: Game, position: Position, moves: MoveList) -> None:
    """Fill `moves`. They have yet to pass `game.allows`."""
    moves._clear()
    game.list_moves(position, moves)


def nth_move(game: Game, moves: MoveList, n: int) -> int:
    """The moves in the order of `State.moves`, for n below `moves._size()`."""
    placings = moves._places * moves._ways
    if n >= placings:
        return moves._single[n - placings]
    if not moves._palette:
        return moves._nth_place(n)
    return moves._nth_place(n // moves._ways) + game._way(moves._palette, n % moves._ways)


def is_on_offer(game: Game, moves: MoveList, move: int) -> bool:
    for n in range(moves._singles):
        if moves._single[n] == move:
            return True
    place, listed = move & PLACE, False
    for group in range(moves._groups):
        bit = place - moves._firsts[group]
        listed |= move >= 0 and 0 <= bit < 64 and moves._bits[group] >> bit & 1 == 1
    if not (listed and moves._palette):
        return listed and move == place
    n = 0
    while n < moves._ways and game._way(moves._palette, n) != move - place:
        n += 1
    return n < moves._ways


def any_allowed(game: Game, position: Position, moves: MoveList) -> bool:
    n = 0
    while n < moves._size() and not game.allows(position, nth_move(game, moves, n)):
        n += 1
    return n < moves._size()


def count_allowed(game: Game, position: Position, moves: MoveList) -> int:
    allowed = 0
    for n in range(moves._size()):
        if game.allows(position, nth_move(game, moves, n)):
            allowed += 1
    return allowed


def any_move(game: Game, moves: MoveList, rng: Stream) -> int:
    """Like `nth_move` for a random n, but without its slow division."""
    if moves._singles:
        n = below(rng, moves._size())
        if n < moves._singles:
            return moves._single[n]
        if not moves._palette:
            return moves._nth_place(n - moves._singles)
    scaled = draw(rng) * moves._places  # its whole part picks the place, and its fraction the way
    move = moves._nth_place(scaled >> 32)
    if moves._palette:
        move += game._way(moves._palette, (scaled & 0xFFFF_FFFF) * moves._ways >> 32)
    return move


def random_move(game: Game, position: Position, moves: MoveList, rng: Stream) -> int:
    """A legal move, or NO_MOVE. All are as likely, unless chance moves and `weight` differs."""
    if not moves._size():
        return NO_MOVE
    weighted = game._heaviest != EVEN and position.player < 0
    if not (weighted and game._heaviest == UNKNOWN):
        for _ in range(_TRIES):
            move = any_move(game, moves, rng)
            if game.allows(position, move) and (
                not weighted or fraction(rng) * game._heaviest < game.weight(position, move)
            ):
                return move
    return _weigh_every_move(game, position, moves, rng)


def _weigh_every_move(game: Game, position: Position, moves: MoveList, rng: Stream) -> int:
    chosen, total = NO_MOVE, 0.0
    for n in range(moves._size()):
        move = nth_move(game, moves, n)
        if game.allows(position, move):
            weight = game.weight(position, move) if position.player < 0 else 1.0
            if not weight >= 0:
                raise ValueError("weight must return a number that is 0 or more")
            total += weight
            if fraction(rng) * total < weight:
                chosen = move
    return chosen


def lead(game: Game, position: Position, side: int) -> int:
    """How far a side is ahead of the best of the others."""
    best = 0 if game._sides == 1 else -(1 << 62)
    for other in range(game._sides):
        if other != side:
            best = max(best, game._total(position, other))
    return game._total(position, side) - best


def greedy_move(game: Game, position: Position, moves: MoveList, rng: Stream) -> int:
    """The move that leaves the mover with the biggest lead, ties at random; or NO_MOVE."""
    side, placings = position.player % game._sides, moves._places * moves._ways
    chosen, best, ties, n = -1, 0, 0, 0
    while n < moves._size():
        move, alike = nth_move(game, moves, n), 1
        first_way = n < placings and n % moves._ways == 0
        if game._shipped and first_way and game._ways_tie(position, move):
            alike = moves._ways  # so one of them can stand for all
        if game.allows(position, move):
            after = copy_of(position)
            game.apply(after, move)
            ahead = lead(game, after, side)
            if ties == 0 or ahead > best:
                best, ties = ahead, 0
            if ahead == best:
                ties += alike
                lot = below(rng, ties)
                chosen = n + lot if lot < alike else chosen
        n += alike
    return nth_move(game, moves, chosen) if ties else NO_MOVE
