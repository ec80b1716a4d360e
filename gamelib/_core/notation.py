"""Moves as text: what the games' notations share, and a memory of what has been spelt."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from gamelib._core.bits import members
from gamelib._core.moves import PASS, PLACE, MoveList
from gamelib._core.options import listing

if TYPE_CHECKING:
    from gamelib._core.game import Game

#: The eight colours of Triplets and Terzetto, numbered from 1. An empty cell is 0.
PALETTE = ("", "B", "O", "W", "N", "R", "G", "Y", "P")
COLOUR_WORDS = {
    "B": "blue",
    "O": "orange",
    "W": "white",
    "N": "navy",
    "R": "red",
    "G": "green",
    "Y": "yellow",
    "P": "purple",
    "Br": "brown",
}
_MOST_REMEMBERED = 1_000_000


def cell_name(column: int, row: int) -> str:
    return f"{chr(ord('a') + column)}{row + 1}"


def colour_words(colours: int) -> list[str]:
    """The names of a set of the eight colours."""
    return [COLOUR_WORDS[PALETTE[colour]] for colour in members(colours)]


def with_article(word: str) -> str:
    return f"an {word}" if word[0] in "aeiou" else f"a {word}"


def squeeze(text: str) -> str:
    return "".join(text.split()).lower()


def split_placing(game: Game, text: str) -> tuple[int, int]:
    """The colour and the cell of a move such as `b@c3`."""
    letter, at, cell = text.partition("@")
    if not (letter and at and cell):
        words = listing(game._move_names())
        raise ValueError(f"a move is a colour and a cell, such as B@a1, or the word {words}")
    return game.colour(letter), game.cell(cell)


class Speller:
    """Turns one game's moves into text and back, remembering its work to keep `State` quick."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.words = game._move_names()
        self.names = {PASS - n: word for n, word in enumerate(self.words)}
        self.codes = {word: move for move, word in self.names.items()}
        self._squeezed = {squeeze(word): move for word, move in self.codes.items()}
        self._ways: dict[int, dict[int, None]] = {0: {0: None}}
        self._runs: dict[int, list[str]] = {}
        self._remembered = 0

    def name(self, move: int) -> str:
        name = self.names.get(move)
        if name is None:
            name = self.names[move] = self.game._spell(move)
            self.codes[name] = move
        return name

    def code(self, text: str) -> int:
        """The move that `text` spells, or a ValueError that says why it is none."""
        move = self.codes.get(text)
        if move is None:
            text = squeeze(text)
            move = self._squeezed[text] if text in self._squeezed else self.game._parse(text)
        return move

    def ways(self, moves: MoveList) -> dict[int, None]:
        """The ways to fill a place, as an ordered set."""
        palette = moves._palette
        if palette not in self._ways:
            ways = (self.game._way(palette, n) for n in range(moves._ways))
            self._ways[palette] = dict.fromkeys(ways)
        return self._ways[palette]

    def holds(self, moves: MoveList, move: int) -> bool:
        place = move & PLACE
        if move >= 0 and move - place in self.ways(moves):
            for group, first in moves._firsts.items():
                if place >= first and moves._bits[group] >> place - first & 1:
                    return True
        return move in moves._single.values()

    def all_names(self, moves: MoveList) -> list[str]:
        """Every move's text, looked up eight places at a time."""
        names: list[str] = []
        runs, palette = self._runs, moves._palette << 24
        for group, first in moves._firsts.items():
            bits, start = moves._bits[group], palette | first << 8
            while bits:
                if bits & 255:
                    key = start | bits & 255
                    names += runs.get(key) or self._spell_run(key, moves)
                bits >>= 8
                start += 8 << 8
        for move in moves._single.values():
            names.append(self.name(move))
        return names

    def _spell_run(self, key: int, moves: MoveList) -> list[str]:
        if self._remembered > _MOST_REMEMBERED:
            self._runs.clear()
            self._remembered = 0
        first, ways = key >> 8 & PLACE, self.ways(moves)
        run = [self.name(first + bit + way) for bit in members(key & 255) for way in ways]
        self._runs[key] = run
        self._remembered += len(run)
        return run


speller_for = lru_cache(maxsize=32)(Speller)
