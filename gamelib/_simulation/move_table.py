"""`move_table`: simulated games, turn by turn."""

import numpy as np
import pandas as pd

from gamelib._compiler.engine import engine_for
from gamelib._core.choosing import count_allowed, find_moves, is_on_offer
from gamelib._core.game import Game, speller_of
from gamelib._core.moves import NO_MOVE, MoveList
from gamelib._core.playout import Buffer
from gamelib._core.position import CHANCE, Position, copy_into, copy_of
from gamelib._core.state import State, position_of
from gamelib._simulation.batches import Numbers, turns_in
from gamelib._simulation.provenance import starting_state
from gamelib._simulation.replay import check_rules, check_scores, game_numbers, moves_of
from gamelib._simulation.simulate import refuse_if_too_big

_BYTES_A_TURN = 200
_GAMES_AT_ONCE = 2000
# What `_follow` writes for each move, before the scores.
_PLAYER, _CHOICES, _POINTS, _NOTE, _SCORES = range(5)


def move_table(results: pd.DataFrame, game: Game | None = None) -> pd.DataFrame:
    """A row for each turn of the games in a table from `simulate`. Shakes are not turns.

    The columns are `game`, `turn` (from 1), `player`, `move`, `choices` (how many moves were
    legal), `points` (the mover's gain) and the scores after the move. Triplets and Tricole add
    `colour` and `cell`, and Tricole the `tricoles` scored. Terzetto adds the `shake`, its
    `pattern` (one of 13) and whether it `fitted`. `game` is as in `replay`.

    >>> from gamelib import Tricole, simulate
    >>> turns = move_table(simulate(Tricole(), games=100, seed=1))
    >>> bool((turns.tricoles.map(len) == turns.points).all())
    True
    """
    start = starting_state(results, game)
    if not len(results):
        raise ValueError("the table has no games, so there are no moves")
    if "turns" in results:
        refuse_if_too_big(int(results["turns"].sum()) * _BYTES_A_TURN)
    check_rules(results, results, start)
    firsts = range(0, len(results), _GAMES_AT_ONCE)
    parts = [_numbers(results.iloc[first : first + _GAMES_AT_ONCE], start) for first in firsts]
    table = _spelt_out(pd.concat(parts, ignore_index=True), start.game)
    table.attrs = {name: results.attrs[name] for name in ("game", "bots", "seed", "seats", "sides")}
    return table


def _numbers(results: pd.DataFrame, start: State) -> pd.DataFrame:
    log = moves_of(results, start)
    facts = np.zeros((len(log), _SCORES + start.game.seats), np.int64)
    if not engine_for(start.game).run(_follow, position_of(start), log, facts.ravel()):
        raise ValueError("the moves column holds a move that is not legal")
    ends = log == NO_MOVE
    check_scores(results, facts[ends, _SCORES:])
    is_turn = facts[:, _PLAYER] != CHANCE
    row = (np.cumsum(ends) - ends)[is_turn]
    facts = facts[is_turn]
    columns = {
        "game": game_numbers(results)[row],
        "turn": np.arange(len(row)) - np.searchsorted(row, row) + turns_in(start) + 1,
        "player": facts[:, _PLAYER],
        "move": log[is_turn],
        "choices": facts[:, _CHOICES],
        "points": facts[:, _POINTS],
        **{f"score_{seat}": scores for seat, scores in enumerate(facts[:, _SCORES:].T)},
        "note": facts[:, _NOTE],
    }
    return pd.DataFrame(columns)


def _follow(game: Game, start: Position, log: Buffer, facts: Buffer) -> bool:
    """An engine function: play the logged moves, noting each. False if one is not on offer."""
    moves, position, width = MoveList(), copy_of(start), _SCORES + game.seats
    for n in range(len(log)):
        move, row = log[n], n * width
        facts[row + _PLAYER] = CHANCE
        if move != NO_MOVE:
            if position.over:
                return False
            find_moves(game, position, moves)
            if not is_on_offer(game, moves, move):
                return False
            before, seat = copy_of(position), position.player
            game.apply(position, move)
            if seat != CHANCE:
                facts[row + _PLAYER] = seat
                facts[row + _CHOICES] = count_allowed(game, before, moves)
                facts[row + _POINTS] = position.scores[seat] - before.scores[seat]
                facts[row + _NOTE] = game._note(before, move, position)
        for seat in range(game.seats):
            facts[row + _SCORES + seat] = position.scores[seat]
        if move == NO_MOVE:
            copy_into(position, start)
    return True


def _spelt_out(table: pd.DataFrame, game: Game) -> pd.DataFrame:
    """Numbers become text once for each different move and note, not once a row."""
    notes: Numbers = table.pop("note").to_numpy()
    move_codes, moves = pd.factorize(table["move"].to_numpy())
    note_codes, notes = pd.factorize(notes)
    codes, pairs = pd.factorize(move_codes * len(notes) + note_codes)
    kinds = zip(
        moves[pairs // len(notes)].tolist(), notes[pairs % len(notes)].tolist(), strict=True
    )
    rows = [
        {"move": speller_of(game).name(move), **game._columns(move, note)} for move, note in kinds
    ]
    return table.assign(**pd.DataFrame(rows).take(codes).reset_index(drop=True))
