"""One game being played: its line of states, the one on show, and the bots' turns."""

import random
import threading
import time
from collections.abc import Callable, Sequence

from gamelib._board.jobs import Jobs
from gamelib._board.luck import Dice
from gamelib._board.players import Player, names_of
from gamelib._core.position import CHANCE
from gamelib._core.state import IllegalMove, State, state_before
from gamelib._pictures.view import view_of


class Session:
    """Call it only while holding `jobs.lock`. `moved` hears of every change of the state on show.

    A bot takes at least `pace` seconds over a move, so that people can follow.
    """

    def __init__(
        self,
        state: State,
        players: Sequence[Player],
        jobs: Jobs,
        moved: Callable[[], None],
        seed: int,
        pace: float,
    ) -> None:
        self.game = state.game
        self.players = list(players)
        self.names = names_of(players)
        self.line = [state]
        while (previous := state_before(self.line[-1])) is not None:
            self.line.append(previous)
        self.line.reverse()
        self.cursor = len(self.line) - 1
        self.paused = False
        self.thinking = False
        self.note = ""  # what the bots have to say about their effort
        self._jobs, self._moved, self._pace = jobs, moved, pace
        self._cancel = threading.Event()
        self._rng = random.Random(seed)
        self._dice = Dice(seed)
        for before, move in zip(self.line, state.history, strict=False):
            if before.player == CHANCE:
                self._dice.remember(before, move)

    @property
    def state(self) -> State:
        return self.line[self.cursor]

    @property
    def at_latest(self) -> bool:
        return self.cursor == len(self.line) - 1

    @property
    def has_people(self) -> bool:
        return any(player.human for player in self.players)

    def awaits_person(self, state: State) -> bool:
        if state.over:
            return False
        seat = view_of(state).actor()
        return self.has_people if seat is None else self.players[seat].human

    def play(self, move: str) -> None:
        """Make a move from the state on show, in place of whatever followed it."""
        after = self.state.play(move)
        self.line[self.cursor + 1 :] = [after]
        self.go(self.cursor + 1)

    def roll(self) -> None:
        if self.at_latest:
            self.play(self._dice.roll(self.state))
        else:  # it has been rolled before, and what followed need not be lost
            self.go(self.cursor + 1)

    def go(self, ply: int) -> None:
        self.cursor = max(0, min(ply, len(self.line) - 1))
        self.stop()
        self._moved()
        if self.at_latest and not self.paused:
            self._think()

    def undo_target(self) -> int | None:
        """A person's last choice, so that one click takes back the reply too."""
        return next(filter(self._is_choice, reversed(range(self.cursor))), None)

    def redo_target(self) -> int | None:
        later = range(self.cursor + 1, len(self.line))
        return next(filter(self._is_choice, later), later[-1]) if later else None

    def _is_choice(self, ply: int) -> bool:
        state = self.line[ply]
        return state.player != CHANCE and (self.awaits_person(state) or not self.has_people)

    def pause(self) -> None:
        self.paused = True
        self.stop()

    def resume(self) -> None:
        """Let the bots play on from the state on show."""
        self.paused = False
        del self.line[self.cursor + 1 :]
        self.go(self.cursor)

    def step(self) -> None:
        self.paused = True
        if not self.at_latest:
            self.go(self.cursor + 1)
        elif not self.thinking:
            self._think()

    def stop(self) -> None:
        """Drop whatever a bot is about to say."""
        self._cancel.set()
        self.thinking = False

    def _think(self) -> None:
        state = self.state
        if state.over or self.awaits_person(state):
            return
        seed, pace = self._rng.getrandbits(64), 0 if self.paused else self._pace

        def work(cancelled: threading.Event) -> str:
            due = time.monotonic() + pace
            if cancelled.wait(pace / 5):  # first let the person's own move be painted
                return ""
            move = self._dice.roll(state) if state.player == CHANCE else self._ask(state, seed)
            cancelled.wait(due - time.monotonic())
            return move

        self.thinking = True
        self._cancel = self._jobs.start(work, self.play, self.pause)

    def _ask(self, state: State, seed: int) -> str:
        import numpy

        from gamelib._bots.advice import bot_for_board

        seat = state.player or 0
        bot, note = bot_for_board(self.players[seat].mind, self.game)
        self.note = note or self.note
        move: str = bot(state, numpy.random.default_rng(seed))
        try:
            state.play(move)
        except IllegalMove as error:
            raise ValueError(f"{self.names[seat]} {error}") from None
        return move
