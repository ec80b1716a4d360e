"""The built-in bots, the names of all bots, and asking any bot for its move."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from gamelib._bots.mcts import Search, check_turn, no_legal_move, seed_from
from gamelib._bots.solver import solve_within
from gamelib._compiler.engine import engine_for
from gamelib._model import CHANCE, NO_MOVE, IllegalMove, State, listing, suggestion
from gamelib._model.moves import MAX_SINGLES, nth_move
from gamelib._model.playout import pick_move, weigh_chances
from gamelib.games.strategies import strategy_of

Bot: TypeAlias = Callable[[State, np.random.Generator], str]

#: What hard spends on a move: the solver's nodes, and the search's work (see `Strategy.work`).
SOLVER_NODES, SEARCH_WORK = 1_500_000, 15_000_000


@dataclass(frozen=True, repr=False)
class NamedBot:
    """A built-in bot. Each spends a fixed effort, so the same seed gives the same move."""

    name: str

    def __repr__(self) -> str:
        return f"bot({self.name!r})"


class BasicBot(NamedBot):
    """The random or the greedy bot."""

    _ours = True

    def __call__(self, state: State, rng: np.random.Generator | None = None) -> str:
        check_turn(state, chance_too=True)
        weigh_chances(state.game)
        return _pick(state, self.name == "greedy" and state.player != CHANCE, rng)


def chance_move(state: State, rng: np.random.Generator) -> str:
    """A move of chance, drawn by its `weight`. The caller must have called `weigh_chances`."""
    return _pick(state, False, rng)


def _pick(state: State, greedy: bool, rng: np.random.Generator | None) -> str:
    game, position = state.game, state._position
    if greedy:
        move = engine_for(game).run(pick_move, position, True, seed_from(rng))
    else:  # one random move is quicker in Python than a call into compiled code
        move = pick_move(game, position, False, seed_from(rng))
    if move == NO_MOVE:
        raise no_legal_move(state)
    return game._notation.name(move)


@dataclass(frozen=True, repr=False)
class Level(NamedBot):
    """Easy or medium. Like a person, it notices only some of its moves, and searches those.

    It always sees a move that wins or loses at once.
    """

    _ours = True
    simulations: int = 1
    #: It notices this share of its moves, and at most `most` of them.
    share: float = 1.0
    most: int = MAX_SINGLES
    #: Its simulations where the search has no strategy to guide it. It then notices every move.
    unguided: int | None = None
    #: A limit on the time for each move, for a board whose rules are interpreted.
    seconds: float | None = None

    def __call__(self, state: State, rng: np.random.Generator | None = None) -> str:
        check_turn(state)
        return self._choose(state, np.random.default_rng(rng))

    def _choose(self, state: State, rng: np.random.Generator) -> str:
        glance = Search(state, seed_from(rng), 1).run()  # one simulation looks at every move once
        if glance.wins_at_once():
            return glance.best_move()
        if self.unguided and not glance.tuned:
            search = Search(state, seed_from(rng), self.unguided)
        else:
            search = Search(state, seed_from(rng), self.simulations, self._noticed(state, rng))
        search.run(self.seconds, until_obvious=True)
        return (glance if search.loses_at_once() else search).best_move()

    def _noticed(self, state: State, rng: np.random.Generator) -> list[str]:
        """A random sample of the legal moves."""
        game, position, moves = state.game, state._position, state._offer()
        count = min(math.ceil(self.share * len(moves)), self.most)
        drawn = (nth_move(moves, n) for n in rng.choice(len(moves), count, replace=False).tolist())
        return [game._notation.name(move) for move in drawn if game.allows(position, move)]


class Expert(Level):
    """Hard. It searches among the moves that the solver proves best, or else among them all."""

    _ours = True

    def _choose(self, state: State, rng: np.random.Generator) -> str:
        strategy, seed = strategy_of(state.game), seed_from(rng)
        # A time limit means that the rules are interpreted, and so about 200 times slower.
        solution = solve_within(state, SOLVER_NODES // (1 if self.seconds is None else 200))
        simulations = SEARCH_WORK // strategy.work
        if solution is None:
            shortlist = strategy.shortlist(state)
        elif not strategy.exact:  # the result is settled, so only points are at stake
            shortlist, simulations = solution.best_moves[:MAX_SINGLES], simulations // 10
        elif solution.value:
            return solution.best_moves[seed % len(solution.best_moves)]
        else:  # no move can win, so play for points
            shortlist, simulations = (), simulations // 10
        if len(shortlist) == 1:
            return shortlist[0]
        search = Search(state, seed, simulations, shortlist)
        return search.run(self.seconds, until_obvious=True).best_move()


NAMED: dict[str, Bot] = {
    "random": BasicBot("random"),
    "greedy": BasicBot("greedy"),
    "easy": Level("easy", simulations=8, share=0.3, most=5),
    "medium": Level("medium", simulations=300, share=0.8, most=100, unguided=1000),
    "hard": Expert("hard"),
}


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
    """What tables and errors call a bot. It holds no memory address, so every run agrees."""
    name = player if isinstance(player, str) else getattr(player, "__name__", None)
    name = name or getattr(player, "name", None)
    if isinstance(name, str):
        return name
    if isinstance(player, partial):
        return _call(name_of(player.func), player.args, player.keywords)
    if repr(player) == object.__repr__(player):
        settings = getattr(player, "__dict__", {}).items()
        plain = {k: v for k, v in settings if k[0] != "_" and isinstance(v, str | int | float)}
        return _call(type(player).__name__, (), plain)
    return _shortened(repr(player), 80)


def _call(name: str, values: Iterable[object], keywords: Mapping[str, object]) -> str:
    def shown(value: object) -> str:
        return name_of(value) if callable(value) else _shortened(repr(value), 24)

    arguments = [*map(shown, values), *(f"{key}={shown(value)}" for key, value in keywords.items())]
    return f"{name}({', '.join(arguments)})" if arguments else name


def _shortened(text: str, most: int) -> str:
    text = " ".join(re.sub(r" at 0x[0-9A-Fa-f]+", "", text).split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


class BotError(ValueError):
    """A bot raised an error or chose an illegal move. `state` is the position that it was given.

    >>> from gamelib import Triplets, simulate
    >>> def idle(state, rng):
    ...     return "pass"
    >>> try:
    ...     simulate(Triplets(), idle, games=1)
    ... except BotError as error:
    ...     print(error)
    the bot idle cannot play 'pass': nobody passes in Triplets. The position was Triplets().start()
    """

    def __init__(self, bot: str, reason: str, state: State) -> None:
        super().__init__(bot, reason, state)
        self.bot, self.reason, self.state = bot, reason, state

    def __str__(self) -> str:
        return f"the bot {self.bot} {self.reason}. The position was {self.state!r}"


def take_turn(player: Bot, state: State, rng: np.random.Generator) -> State:
    """The state after the bot's move."""
    try:
        move = player(state, rng)
    except (Exception, SystemExit) as error:
        raise BotError(name_of(player), f"raised {error!r}", state) from error
    try:
        return state.play(move)
    except IllegalMove as error:
        raise BotError(name_of(player), str(error), state) from None
