"""Bots by name."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from gamelib._bots.basic import BasicBot
from gamelib._bots.levels import LEVELS
from gamelib._core.options import listing, suggestion
from gamelib._core.state import State

Bot: TypeAlias = Callable[[State, np.random.Generator], str]

NAMED: dict[str, Bot] = {"random": BasicBot("random"), "greedy": BasicBot("greedy")}
NAMED |= {level.name: level for level in LEVELS}


def bot(name: str) -> Bot:
    """A built-in bot: `"random"`, `"greedy"`, `"easy"`, `"medium"` or `"hard"`.

    Like every bot, it is a function of a state and a NumPy generator that returns a move.

    >>> from numpy.random import default_rng
    >>> from gamelib import Tricole
    >>> state = Tricole().start().play("B@a1", "B@a2")
    >>> state.play(bot("greedy")(state, default_rng(1))).scores
    (1, 0)
    """
    if not isinstance(name, str) or name not in NAMED:
        raise ValueError(
            f"there is no bot called {name!r}{suggestion(str(name), NAMED)}; "
            f"the bots are {listing(map(repr, NAMED), 'and')}"
        )
    return NAMED[name]


def as_bot(name_or_bot: str | Bot) -> Bot:
    if isinstance(name_or_bot, str):
        return bot(name_or_bot)
    if isinstance(name_or_bot, type) or not callable(name_or_bot):
        raise TypeError(
            f"a bot is one of the names {listing(map(repr, NAMED))}, or a function "
            f"(state, rng) -> move, or an MCTS(...); not {name_or_bot!r}"
        )
    return name_or_bot


def name_of(player: str | Bot) -> str:
    """What tables and errors call a bot."""
    name = player if isinstance(player, str) else getattr(player, "__name__", None)
    name = name or getattr(player, "name", None)
    return name if isinstance(name, str) else repr(player)
