"""Playing a tournament's round in a process that can be killed, whatever a bot does to it."""

import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from gamelib._analysis.tournaments.matches import Played, Referee, Round
from gamelib._simulation.fingerprint import Fingerprint
from gamelib._simulation.notes import Notes
from gamelib._simulation.parcels import Parcel, Unsendable, unpack
from gamelib._simulation.remote import WorkerFailed
from gamelib._system import workers

#: A worker first tries to stop a slow bot itself. It has this long.
_GRACE = 2.0
#: A move that has taken this long, or half of its time, is worth a word.
_LONG_MOVE = 3.0


class Outcome(NamedTuple):
    played: list[Played]
    printed: tuple[str, ...] = ("", "")
    #: What the bots changed in their own variables.
    notes: bytes | None = None
    #: A game that its process did not survive, after those in `played`: by whom, and where.
    fatal: tuple[str, str, list[str]] | None = None

    def put_out(self) -> list[str]:
        if self.fatal:
            return [self.fatal[0]]
        return [game.forfeit for game in self.played[-1:] if game.put_out and game.forfeit]


def supervise(
    start: Parcel,
    bots: Parcel,
    round: Round,
    most: float = float("inf"),
    waiting_for: Callable[[str], None] = lambda name: None,
) -> Outcome | Exception:
    """The round's games, or why no process can play them. It may run on an executor's worker."""
    try:
        # An earlier round's bot may have left the process unfit, so a failure gets a second try.
        with suppress(Unsendable, WorkerFailed, workers.Lost):
            return _supervise(start, bots, round, most, waiting_for, last_try=False)
        return _supervise(start, bots, round, most, waiting_for, last_try=True)
    except (Unsendable, WorkerFailed, OSError) as reason:
        return reason
    except workers.Lost:
        return Unsendable("a process ended before any bot had moved")


def _supervise(
    start: Parcel,
    bots: Parcel,
    round: Round,
    most: float,
    waiting_for: Callable[[str], None],
    last_try: bool,
) -> Outcome:
    seen, since = "", time.monotonic()

    def is_overdue(posted: str) -> bool:
        nonlocal seen, since
        if posted != seen or not posted[:1].isdigit():
            seen, since = posted, time.monotonic()
        elif time.monotonic() > since + min(_LONG_MOVE, round.seconds / 2):
            waiting_for(round.pair[int(posted.split()[1])])
        return time.monotonic() > since + round.seconds + _GRACE

    try:
        with workers.borrowed(most) as worker:
            outcome, unfit = worker.call(_play, start, bots, round, watch=is_overdue)
            if unfit:
                worker.kill()
    except workers.Lost as lost:
        if not (lost.posted[:1].isdigit() or (last_try and lost.posted.startswith("moved"))):
            raise
        _, which, game, *moves = lost.posted.split()
        reason = round.too_slow if lost.overstayed else "ended the process that it played in"
        before = round._replace(games=range(round.games.start, int(game)))
        outcome = Outcome([])
        if before.games:  # they were lost with the process
            outcome = _supervise(start, bots, before, most, waiting_for, last_try=True)
        if not outcome.put_out():
            outcome = outcome._replace(fatal=(round.pair[int(which)], reason, moves))
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _play(start: Parcel, bots: Parcel, round: Round) -> tuple[Outcome | Exception, bool]:
    """Runs on the worker, and also says if that is now unfit for other rounds."""
    try:
        state, (players, before) = unpack(start)[0], unpack(bots)
        notes, referee = Notes(before), Referee(state, players, round)
        outcome = Outcome(list(referee.play()), tuple(text.text() for text in referee.printed))
    except Unsendable as reason:
        return reason, True
    except Exception:
        return WorkerFailed(traceback.format_exc()), True
    with suppress(Exception):  # notes that cannot be pickled are lost, but the games stand
        if Fingerprint(players).key != before.key:
            outcome = outcome._replace(notes=notes.changes())
    # A thread that a bot left running could upset the next round.
    return outcome, any(t.name not in ("MainThread", "gamelib") for t in threading.enumerate())
