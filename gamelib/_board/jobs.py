"""Work that is too slow for a click, such as a bot's turn. It runs in a thread where it can."""

import asyncio
import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import TypeVar

from gamelib._board.session import RANDOM, Agent, Session
from gamelib._model import CHANCE, Game, IllegalMove, State
from gamelib._system.progress import Printout
from gamelib._system.stopping import check_stop, interruptible

T = TypeVar("T")

PACE = 0.55  # a bot's move takes at least this many seconds, so that people can follow it
#: The seconds that cancelled work may go on before it is interrupted. Our own code stops by
#: itself, unless it is compiling or a house rule is stuck. A user's bot never does.
_PATIENCE, _PATIENCE_WITH_USERS_BOTS = 20.0, 0.5
#: These bots play in Python until they are compiled. "hard" would be too much weaker.
_QUICK_IN_PYTHON = ("greedy", "easy", "medium")


class Jobs:
    """A board's jobs. Each has a name, and only one job of each name runs at a time.

    Whatever changes the board holds `lock`. A job takes it only when its result is ready.
    """

    def __init__(self, repaint: Callable[[], None]) -> None:
        self.lock = threading.RLock()
        self.failure: BaseException | None = None
        self.running: dict[Hashable, threading.Event] = {}  # each event cancels its job
        self._repaint = repaint
        self._queue: deque[Callable[[], None]] = deque()  # for a script that has no threads
        self._draining = False

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Change the board, then repaint it. Jupyter would hide an error, so the board shows it."""
        with self.lock:
            try:
                yield
            except Exception as error:
                self.failure = error
            self._repaint()
        if self._queue and not self._draining:  # one job starts the next, so avoid recursion
            self._draining = True
            while self._queue:
                self._queue.popleft()()
            self._draining = False

    def cancel(self, *names: Hashable) -> None:
        for name in self.running.keys() & names:
            self.running.pop(name).set()

    def start(
        self, name: Hashable, work: Callable[[], T], finish: Callable[[T], None], pace: float = 0
    ) -> None:
        """Call `finish(work())` after at least `pace` seconds, unless the job is cancelled."""
        if name in self.running:
            return
        cancelled = self.running[name] = threading.Event()

        def run(pace: float) -> None:
            due = time.monotonic() + pace
            if cancelled.wait(pace / 5):  # first let the change that led here be painted
                return
            try:
                conclude = partial(finish, interruptible(work, cancelled, _PATIENCE))
            except BaseException as error:  # even sys.exit() in a bot must not hang the board
                conclude = partial(setattr, self, "failure", error)
            cancelled.wait(max(0, due - time.monotonic()))
            with self.lock:
                if not cancelled.is_set():
                    with self.changing():
                        del self.running[name]
                        conclude()

        try:
            threading.Thread(target=run, args=[pace], name="gamelib board", daemon=True).start()
        except RuntimeError:  # Python in a browser has no threads, so work between messages
            try:
                asyncio.get_running_loop().call_later(max(pace, 0.05), run, 0)
            except RuntimeError:
                self._queue.append(partial(run, 0))


class Bots:
    """Takes the turns that no person takes, as the job "turn".

    NumPy and the bots are imported only when they are needed, so that a board appears sooner.
    """

    def __init__(self, jobs: Jobs) -> None:
        self.note = ""  # tells the player if the bots have less time than usual
        self.printout = Printout()
        self._jobs = jobs
        self._compiled: set[tuple[Agent, Game]] = set()

    @property
    def thinking(self) -> bool:
        return "turn" in self._jobs.running

    def prepare(self, session: Session) -> None:
        """Compile the built-in bots while the person thinks."""
        for agent, _ in session.players:
            key = str(agent), session.game
            if agent in (*_QUICK_IN_PYTHON, "hard") and key not in self._compiled:
                self._jobs.start(key, partial(self._compile, *key), lambda _: None)

    def _compile(self, name: str, game: Game) -> None:
        from gamelib._bots import advice

        with contextlib.suppress(Exception):  # a fault in a rule is shown when play gets there
            advice.compile_bot(name, game)
            self.note = advice.bot_for_board(name, game)[1] or self.note
        self._compiled.add((name, game))

    def take_turn(self, session: Session, then: Callable[[State], None]) -> None:
        """If a bot or chance is to move, call `then` with the state after its move."""
        state = session.state

        def turn() -> State:
            try:
                return self._play(session, state)
            except BaseException:
                check_stop()  # a turn that was cancelled has not failed
                session.paused = True  # so that the bot is not asked again until Resume
                raise

        if not (state.over or session.awaits_person or state._why_stuck()):
            self._jobs.start("turn", turn, then, 0 if session.paused else PACE)

    def _play(self, session: Session, state: State) -> State:
        if (seat := state.player or 0) == CHANCE:
            return state.play(session.attempt.roll(state))
        move = self._choose(session.players[seat].agent, state)
        try:
            return state.play(move)
        except IllegalMove as error:
            raise ValueError(f"{session.names[seat]} {error}") from None

    def _choose(self, agent: Agent, state: State) -> str:
        import numpy

        from gamelib._bots import advice

        rng = numpy.random.default_rng(RANDOM.getrandbits(64))
        if agent in _QUICK_IN_PYTHON and (agent, state.game) not in self._compiled:
            return advice.move_in_python(str(agent), state, rng)
        bot, note = advice.bot_for_board(agent, state.game)
        self.note = note or self.note
        if isinstance(agent, str):
            return bot(state, rng)
        with self.printout.capturing():
            return interruptible(partial(bot, state, rng), patience=_PATIENCE_WITH_USERS_BOTS)
