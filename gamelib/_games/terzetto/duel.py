"""What the hard level takes from Solo's exact table into the two-player game."""

from gamelib._core.moves import PLACE
from gamelib._games.terzetto.solo import chance_of, solo_table
from gamelib._games.terzetto.state import TerzettoState

#: A placing is worth a search if it keeps this share of the best chance to fill the board.
_NEARLY, _MOST = 0.75, 6


def best_for_filling(state: TerzettoState) -> tuple[str, ...]:
    """The placings that would be best, or nearly, in Solo. None if the board cannot be filled."""
    game, seat = state._game, state._position.player
    table = solo_table(game.mirror)
    one_colour = {game.move(move) & PLACE: move for move in reversed(state.moves())}
    chances = {
        move: chance_of(table.slots, table.chances, state.play(move)._position._free[seat])
        for move in one_colour.values()
    }
    best = sorted(chances, key=lambda move: -chances[move])[:_MOST]
    return tuple(move for move in best if 0 < chances[move] >= _NEARLY * chances[best[0]])
