"""Games as text files, which people may also type by hand. docs/records.md gives the format."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from gamelib._core.game import Game
from gamelib._core.state import State
from gamelib._records import header, moves
from gamelib._records.text import LIMIT, RecordError, read_lines
from gamelib._system.files import write_atomically

__all__ = ["LIMIT", "Record", "RecordError", "load", "read_record", "save", "write_record"]


class Record(NamedTuple):
    state: State
    names: tuple[str, ...]  # one a seat, or none
    players: tuple[str, ...] = ()  # who plays each seat, such as "human" or "hard"; or none


def write_record(state: State, names: Sequence[str] = (), players: Sequence[str] = ()) -> str:
    lines = [*header.write_header(state.game, names, players), "", *moves.write_moves(state)]
    return "\n".join(lines).rstrip() + "\n"


def read_record(data: bytes | str, game: Game | None = None) -> Record:
    if game is not None and not isinstance(game, Game):
        raise TypeError(f"game must be a game, such as Tricole() with its brackets, not {game!r}")
    lines = read_lines(data)
    if not lines:
        raise RecordError("the record is empty")
    titles, fields, move_lines = header.split(lines)
    game = header.read_game(fields, game)
    header.refuse_misplaced(titles, move_lines, game)
    names, players = (header.read_seats(fields, key, game) for key in ("names", "seats"))
    return Record(moves.play_lines(game.start(), move_lines), names, players)


def save(state: State, path: str | os.PathLike[str]) -> None:
    write_atomically(path, write_record(state).encode())


def load(path: str | os.PathLike[str], game: Game | None = None) -> State:
    """Read a record, saved or typed by hand, and return the state after its last move.

    A record of a house rule loads only when that rule is given as `game`. Anything that cannot be
    read raises a `ValueError` with the line and the cause.

    >>> from pathlib import Path
    >>> _ = Path("friday.txt").write_text("game: tricole\\n1) b@c1, b@c2\\n2) b@c3")
    >>> load("friday.txt").scores
    (1, 0)
    """
    with open(os.path.expanduser(path), "rb") as file:
        data = file.read(LIMIT + 1)  # enough to see that a huge file is too large
    try:
        return read_record(data, game).state
    except RecordError as error:
        raise RecordError(f"{os.fspath(path)}: {error}") from None
