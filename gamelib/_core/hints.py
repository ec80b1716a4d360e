"""What a game may tell the bots and the solver. It is advice, and changes no rule."""

from typing import Any

from gamelib._core.position import Position


class Hints:
    #: Whether `_suggest` has anything to say.
    _suggests = False
    #: Whether, in the rules as shipped, it makes no difference how a place is filled.
    _ways_are_alike = False
    #: How many moves a playout weighs up each turn. One is plain random play.
    _tries = 1
    #: After this many moves, a playout notes the points and plays on at random.
    _horizon = 1 << 30
    #: The difference in points that makes one move clearly more appealing than another.
    _grain = 0.3
    #: The cost of one simulation, in random moves. The hard level sizes its search by it.
    _work = 100

    def _suggest(self, position: Position, place: int, palette: int) -> int:
        """A good move among those that fill a place on offer from `palette`."""
        return place

    def _promise(self, position: Position, seat: int) -> float:
        """Roughly, the points that a seat has yet to gain from what it has built."""
        return 0.0

    def _letdown(self, position: Position) -> float:
        """The points that the search would give up rather than see the game end like this."""
        return 0.0

    def _stand_in(self, move: int) -> int:
        """One move of chance for all that come to the same thing, in the rules as shipped."""
        return move

    def _shortlist(self, state: Any) -> tuple[str, ...]:
        """The moves that the hard level should choose among, if the game knows better than all."""
        return ()

    def _ways_tie(self, position: Position, move: int) -> bool:
        """True only if, as shipped, every way to fill this move's place scores the same."""
        return False

    def _has_exact_values(self) -> bool:
        """Whether the game has its own table of best play, which `_exact_values` reads."""
        return False

    def _exact_values(self, state: Any) -> tuple[float, dict[str, float]]:
        """The chance of a win under best play, now and after each move that a player can make."""
        raise NotImplementedError
