"""One game at a board: who plays it, its dice, its states, and which of them is on show."""

from __future__ import annotations

import itertools
import random
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from gamelib._model import CHANCE, State, player_name
from gamelib._pictures.view import shorten, view_of

if TYPE_CHECKING:
    from gamelib._bots.bots import Bot

T = TypeVar("T")
Agent: TypeAlias = "str | Bot"  # one of the AGENTS, or a user's bot

HUMAN, OPPONENT = "human", "medium"
AGENTS = (HUMAN, "random", "greedy", "easy", "medium", "hard")
LONGEST_NAME = 40
#: The source of all luck at a board. It leaves the notebook's own random numbers alone.
RANDOM = random.Random()


class Player(NamedTuple):
    agent: Agent = OPPONENT
    name: str = ""  # only if somebody chose one

    @property
    def human(self) -> bool:
        return isinstance(self.agent, str) and self.agent == HUMAN

    @property
    def kind(self) -> str:
        if isinstance(self.agent, str):
            return "Human" if self.human else f"{self.agent.capitalize()} bot"
        from gamelib._bots.bots import name_of

        return shorten(name_of(self.agent), LONGEST_NAME)


class Seating(NamedTuple):
    """Who plays. A person's number is their place in `people`, and a rematch does not change it.

    The seats go round from the person who is `first`.
    """

    people: tuple[Player, ...]
    first: int = 0

    @property
    def names(self) -> list[str]:
        """What to call each person. Two with the same name are told apart by their numbers."""
        people = enumerate(self.people)
        names = [p.name or (player_name(n) if p.human else p.kind) for n, p in people]
        return [f"{n} {number}" if names.count(n) > 1 else n for number, n in enumerate(names, 1)]

    def by_seat(self, by_person: Sequence[T]) -> list[T]:
        return [*by_person[self.first :], *by_person[: self.first]]

    def by_person(self, by_seat: Sequence[T]) -> list[T]:
        return [*by_seat[-self.first :], *by_seat[: -self.first]]


def seat_players(agents: Sequence[Agent] | Agent | None, seats: int) -> Seating:
    """Check the players that were given to `play`. By default, a person starts against bots."""
    usual = [HUMAN, *[OPPONENT] * (seats - 1)]
    if isinstance(agents, str) or callable(agents):
        agents = [agents]
    agents = list(usual if agents is None else agents)
    if len(agents) != seats:
        raise ValueError(f"players needs one for each seat, such as {usual}; not {agents!r}")
    for agent in agents:
        if not (agent in AGENTS if isinstance(agent, str) else callable(agent)):
            raise ValueError(
                f"a player is a function (state, rng) -> move, or one of "
                f"{', '.join(map(repr, AGENTS))}; not {agent!r}"
            )
    return Seating(tuple(map(Player, agents)))


@dataclass(eq=False)
class Attempt:
    """What stays the same when a game is taken back or reopened: its luck, and how it counts."""

    seed: str  # it also identifies the attempt
    rules: str  # the game's repr
    counts: bool  # only a lone player's own game, from its first move, goes towards their record
    helped: bool = False
    won: bool | None = None  # None until the game first ends. Undo cannot change it afterwards
    played_at: float = 0  # the time of the last move up to that ending
    rolls_seen: int = 0
    rolls: dict[Hashable, str] = field(default_factory=dict)  # those that came from a record

    def remember_rolls(self, line: Sequence[State]) -> None:
        rolled = (pair for pair in itertools.pairwise(line) if pair[0].player == CHANCE)
        for count, (before, after) in enumerate(rolled):
            self.rolls[count, *before.chances().items()] = after._last

    def roll(self, state: State) -> str:
        """The nth roll of a game is always the same, so Undo cannot change a player's luck."""
        count, chances = rolls_before(state), state.chances()
        self.rolls_seen = max(self.rolls_seen, count + 1)
        rng = random.Random(f"{self.seed} {count}")
        usual = rng.choices(list(chances), list(chances.values()))[0]
        return self.rolls.get((count, *chances.items()), usual)

    def mark_helped(self) -> None:
        self.helped |= not self.won  # advice after a win does not spoil it

    def note_move(self, after: State) -> None:
        if self.won is None:
            self.played_at = time.time()
            self.won = (bool(after.winners) and not self.helped) if after.over else None


def rolls_before(state: State) -> int:
    return sum(earlier.player == CHANCE for earlier in state._line()[:-1])


class Session:
    """A game on the board. `line` has its states, and the one at `cursor` is on show.

    An index into `line` is called a ply. The line only ever grows: a different move from an
    earlier state begins another session, which is a branch of the same attempt.
    """

    def __init__(self, state: State, seating: Seating, attempt: Attempt | None = None) -> None:
        self.game, self.line, self.seating = state.game, state._line(), seating
        self.cursor = self.began_at = len(self.line) - 1
        self.paused = False
        self.notes: dict[int, str] = {}  # a player's comments, by the line of the record
        self.replaced: Session | None = None  # the session that Undo goes back to
        self.undone: dict[int, Session] = {}  # the one that Redo goes on to, from that ply
        counts = self.game.seats == 1 and seating.people[0].human and not state.history
        self.attempt = attempt or Attempt(f"{RANDOM.getrandbits(64):x}", repr(self.game), counts)
        self.attempt.remember_rolls(self.line)

    def extend(self, state: State) -> None:
        self.line.append(state)
        self.cursor, self.undone = self.cursor + 1, {}

    def branch(self, state: State) -> Session:
        branch = Session(state, self.seating, self.attempt)
        branch.notes, branch.replaced = dict(self.notes), self
        return branch

    @property
    def state(self) -> State:
        return self.line[self.cursor]

    @property
    def at_latest(self) -> bool:
        return self.cursor == len(self.line) - 1

    @property
    def players(self) -> list[Player]:
        return self.seating.by_seat(self.seating.people)

    @property
    def names(self) -> list[str]:
        return self.seating.by_seat(self.seating.names)

    @property
    def people(self) -> list[int]:
        """The seats at which people play."""
        return [seat for seat, player in enumerate(self.players) if player.human]

    @property
    def awaits_person(self) -> bool:
        """Whether a person is to move. A roll of no seat's is made by whoever moved last."""
        seats = (view_of(state).mover() for state in self.line[self.cursor :: -1])
        seat = next((seat for seat in seats if seat is not None), None)
        is_person = bool(self.people) if seat is None else seat in self.people
        return is_person and not self.state.over

    def undo_target(self) -> Session | int | None:
        """A person's last choice or, if they have made none yet, the game that this replaced."""
        ply = self._first_choice(range(self.cursor)[::-1])
        is_new = ply is None or ply < self.began_at <= self.cursor
        return self.replaced if self.replaced and is_new else ply

    def redo_target(self) -> Session | int | None:
        """The game that Undo left here, or a person's next choice, or the latest state."""
        later = range(self.cursor + 1, len(self.line))
        return self.undone.get(self.cursor) or self._first_choice(later) or max(later, default=None)

    def _first_choice(self, plies: Sequence[int]) -> int | None:
        """The first of these plies at which a person chose a move, or anyone if only bots play."""
        seats = self.people or range(self.game.seats)
        return next((ply for ply in plies if self.line[ply].player in seats), None)
