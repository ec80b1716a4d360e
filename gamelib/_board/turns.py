"""The turns that no person takes: bots' moves, and their shakes."""

import random
from collections.abc import Callable
from functools import partial

from gamelib._board.jobs import Job, Jobs
from gamelib._board.printing import Printout
from gamelib._board.session import Session
from gamelib._core.position import CHANCE
from gamelib._core.state import IllegalMove, State

_PATIENCE = 0.5  # seconds for a user's bot to end by itself, once its move is not wanted


class Bots:
    """Call it only while holding `jobs.lock`. A move takes at least `pace` seconds, to be seen."""

    def __init__(self, jobs: Jobs, rng: random.Random, pace: float) -> None:
        self.pace = pace
        self.thinking = False
        self.is_users = False  # whether the one thinking is a user's own
        self.note = ""  # what the bots have to say about their effort
        self.printout = Printout()
        self._jobs, self._rng, self._job = jobs, rng, Job()

    def stop(self) -> None:
        self._job.cancel()
        self.thinking = self.is_users = False

    def think(self, session: Session, then: Callable[[State], None]) -> None:
        state = session.state
        if self.thinking or state.over or session.awaits_person(state):
            return

        def give_up() -> None:
            session.paused = True
            self.stop()

        self.thinking = True
        self.is_users = state.player != CHANCE and callable(
            session.players[state.player or 0].mind
        )
        self._job = self._jobs.start(
            partial(self._turn, session, state, self._rng.getrandbits(64), self.is_users),
            then,
            give_up,
            pace=0 if session.paused else self.pace,
            patience=_PATIENCE if self.is_users else None,
        )

    def _turn(self, session: Session, state: State, seed: int, is_users: bool) -> State:
        if state.player == CHANCE:
            return state.play(session.attempt.dice.roll(state))
        import numpy

        from gamelib._bots.advice import bot_for_board

        seat, rng = state.player or 0, numpy.random.default_rng(seed)
        bot, note = bot_for_board(session.players[seat].mind, session.game)
        self.note = note or self.note
        if is_users:
            with self.printout.listening():
                move = bot(state, rng)
        else:
            move = bot(state, rng)
        try:
            return state.play(move)
        except IllegalMove as error:
            raise ValueError(f"{session.names[seat]} {error}") from None
