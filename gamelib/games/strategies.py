"""What the search knows about each of the three games. It is advice, and changes no rule."""

from functools import lru_cache

from gamelib._model import Game, Grid, MoveList, Position, State
from gamelib._model.moves import way_from
from gamelib._model.sets import fixed
from gamelib.games import terzetto_heuristic
from gamelib.games.terzetto import Terzetto
from gamelib.games.tricole import Tricole
from gamelib.games.triplets import Triplets

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative


class Strategy:
    """The strategy for a game that the search knows nothing about.

    The search calls the first five methods in compiled code, so overrides of them must compile.
    """

    #: Whether the settings below were tuned for the game. If not, it gets the general search.
    tuned = False
    #: Whether it makes no difference which colours fill a place.
    ways_are_alike = False
    #: Whether the game has its own table of best play, which `exact_values` reads.
    exact = False
    #: How many moves a rollout compares each turn. With one, it plays at random.
    tries = 1
    #: After this many moves, a rollout notes the points and plays on at random.
    horizon = 1 << 30
    #: The difference in points that makes one move clearly more promising than another.
    temperature = 0.3
    #: The cost of one simulation, in random moves. The hard level sizes its search by it.
    work = 200

    def __init__(self, game: Game) -> None:
        #: Whether the rules are unchanged. Only then may moves be left out as equivalent.
        self.shipped = game._shipped
        self.most_points_win = type(game).standing_of_seat is Game.standing_of_seat

    def can_suggest(self, moves: MoveList) -> bool:
        """Whether these moves are of the kind that `suggest` knows about."""
        return False

    def suggest(self, position: Position, place: int, palette: int) -> int:
        """A good move among those that fill this place with colours from `palette`."""
        return place

    def heuristic(self, position: Position, seat: int) -> float:
        """Roughly, the points that a seat has yet to gain from what it has built."""
        return 0.0

    def penalty(self, position: Position) -> float:
        """The points that the search would give up to avoid ending the game like this."""
        return 0.0

    def canonical(self, move: int) -> int:
        """One move of chance that stands for all those with the same effect."""
        return move

    def shortlist(self, state: State) -> tuple[str, ...]:
        """The moves that the hard level should choose among. If there are none, it has all."""
        return ()

    def exact_values(self, state: State) -> tuple[float, dict[str, float]]:
        """The chance of a win with best play, now and after each move that a player can make."""
        raise NotImplementedError


class TripletsStrategy(Strategy):
    """In the long game, rollouts take the points that are in reach for a few moves."""

    def __init__(self, game: Triplets) -> None:
        super().__init__(game)
        # A quick game with free placement is like Gomoku, which the general search plays better.
        self.tuned = not (game.quick and game.placement == "free")
        if not game.quick:
            self.horizon, self.tries = 6, 6
        self.work = 40 + len(game._playing_grid) * (1 if game.quick and self.tuned else 2)


class TricoleStrategy(Strategy):
    """Points come every turn, so the next few turns say more than a whole rollout does."""

    tuned, horizon, tries = True, 0, 16

    def __init__(self, game: Tricole) -> None:
        super().__init__(game)
        self.work = 120 * max(len(game._playing_grid), 19) // 19

    def penalty(self, position: Position) -> float:
        """Count a 0-0 finish as two points behind.

        Whoever sets up the first line gives away a point. So without this, both bots would pass.
        """
        return 2.0 if self.most_points_win and not any(position.scores) else 0.0


class TerzettoStrategy(Strategy):
    """Moves are ranked by the points that a board has yet to yield."""

    tuned, temperature = True, 0.07

    def __init__(self, game: Terzetto) -> None:
        super().__init__(game)
        self.game, self.trio = game, game.variant == "trio"
        self.ways_are_alike = self.shipped and not self.trio
        self.exact = self.shipped and game.variant == "solo"
        self.mix, self.tries, work = (3, 48, 1000) if self.trio else (1, 12, 300)
        self.work = work * max(len(game._playing_grid), 25) // 25
        #: Whether the heuristic applies. It knows only how to gain points on the usual board.
        self.fitted = self.most_points_win and game._playing_grid == Grid.square(5)
        self.weights = terzetto_heuristic.TRIO if self.trio else terzetto_heuristic.STANDARD
        shapes = game.shaker_in_use.shapes_for
        #: For each shake, the first shake that allows the same shapes.
        self.first_alike = tuple(shapes.index(turns) for turns in shapes)

    def can_suggest(self, moves: MoveList) -> bool:
        """A house rule may offer pieces with another number of colours."""
        return moves._palette != 0 and moves._mix == self.mix

    def suggest(self, position: Position, place: int, palette: int) -> int:
        if not (self.trio and self.fitted):
            return place + way_from(palette, self.mix, 0)
        game, move = self.game, place + way_from(palette, 1, 0)
        holes = game.cell_of(move, 0), game.cell_of(move, 1), game.cell_of(move, 2)
        board = game.board_in(position, position.player)
        return place + terzetto_heuristic.best_colours(self.weights, board, holes, palette)

    def heuristic(self, position: Position, seat: int) -> float:
        if not self.fitted:
            return 0.0
        board = self.game.board_in(position, seat)
        return terzetto_heuristic.points_to_come(self.weights, board, self.trio)

    def canonical(self, move: int) -> int:
        return self.first_alike[move] if self.shipped else move

    def shortlist(self, state: State) -> tuple[str, ...]:
        from gamelib.games.solo import best_for_filling

        return best_for_filling(state) if self.shipped and self.game.variant == "standard" else ()

    def exact_values(self, state: State) -> tuple[float, dict[str, float]]:
        from gamelib.games.solo import exact_values

        return exact_values(state)


@fixed
def strategy_of(game: Game) -> Strategy:
    """What the search knows about a game. Compiled code calls this once, as it is compiled."""
    return _strategy_of(game, type(game).standing_of_seat)


@lru_cache(maxsize=128)
def _strategy_of(game: Game, standing_of_seat: object) -> Strategy:
    """The hook is part of the key, because a notebook may replace it."""
    if isinstance(game, Triplets):
        return TripletsStrategy(game)
    if isinstance(game, Terzetto):
        return TerzettoStrategy(game)
    return TricoleStrategy(game) if isinstance(game, Tricole) else Strategy(game)
