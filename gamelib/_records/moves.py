"""The moves of a record: finding them among numbers and punctuation, and playing them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gamelib._core.game import words_of
from gamelib._core.position import CHANCE
from gamelib._core.state import IllegalMove, State, last_move, state_before
from gamelib._records.text import Line, quote

_CELL = r"[a-z] ?\d+"
# A colour or a word, then its cells: "B@c3", "R @ b2, b3, c2", "shake: a1 a2 b1".
_ON_CELLS = rf"(?P<head>[a-z]\w* ?[@:]) ?(?P<cells>{_CELL}(?:[ ,]*{_CELL})*)(?![\w@])"
# "1.", "2)", "(3)", "4:", "5...", "Move 6", "7th"
_NUMBER = r"(?:(?:move|turn|round) ?)?[(\[]?\d+(?:st|nd|rd|th)?(?!\d)[)\]:]*"
_PUNCTUATION = r"[ ,;.|/*•–—-]+"
_MOST_PARTS = 8  # of one move; Trio's have three


class Part(NamedTuple):
    """A move, or one colour of a move with several: only the game can tell which."""

    line: Line
    text: str
    understood: bool = True


def find_parts(lines: Iterable[Line], names: Iterable[str]) -> Iterator[Part]:
    """Scan the lines for moves. `names` are the game's moves that name no cell."""
    named = "|".join(map(re.escape, names))
    scanner = re.compile(
        rf"{_ON_CELLS}|(?P<name>{named})(?![^ ,;.|/])"
        rf"|{_NUMBER}|{_PUNCTUATION}|(?P<other>[^ ,;]+)",
        re.IGNORECASE,
    )
    for line in lines:
        text = unicodedata.normalize("NFKC", line.text.partition("#")[0])
        for found in scanner.finditer(text):
            if found["head"]:
                cells = re.findall(_CELL, found["cells"], re.IGNORECASE)
                yield Part(line, (found["head"] + ",".join(cells)).replace(" ", ""))
            elif found["name"] or found["other"]:
                yield Part(line, found[0], understood=bool(found["name"]))


def only_moves(line: Line) -> bool:
    """Whether a line is moves on cells and nothing else, and so can hardly be prose."""
    parts = list(find_parts([line], ["pass"]))
    return all(part.understood for part in parts) and any("@" in part.text for part in parts)


def play_lines(state: State, lines: list[Line]) -> State:
    parts = list(find_parts(lines, words_of(state.game)))
    done = 0
    while done < len(parts):
        state, used = _play_next(state, parts[done : done + _MOST_PARTS])
        done += used
    return state


def _play_next(state: State, parts: list[Part]) -> tuple[State, int]:
    """Play the fewest parts that make a legal move; a comma may end a move or continue it."""
    refusals = []
    for count, part in enumerate(parts, 1):
        if count > 1 and not ("@" in part.text and "@" in parts[0].text):
            break
        move = ",".join(part.text for part in parts[:count])
        try:
            return state.play(move), count
        except IllegalMove as refusal:
            refusals.append(f"cannot play {quote(move)}: {refusal.reason}")
    # The writer most likely meant a move with as many parts as this game's moves have.
    usual = max((move.count("@") for move in (*state.moves(), *state.history)), default=1)
    raise parts[0].line.error(refusals[: max(usual, 1)][-1])


def write_moves(state: State) -> list[str]:
    """A numbered line for each round, with every shake before the move that it governs."""
    movers = []
    while (earlier := state_before(state)) is not None:
        movers.append((earlier.player, last_move(state)))
        state = earlier
    rounds: list[list[str]] = []
    turns = state.game.seats
    for mover, move in reversed(movers):
        if turns == state.game.seats:
            rounds.append([])
            turns = 0
        rounds[-1].append(move)
        turns += mover != CHANCE
    return [f"{number}. {' '.join(moves)}" for number, moves in enumerate(rounds, 1)]
