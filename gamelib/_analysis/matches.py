"""The games of a tournament. A bot that misbehaves forfeits, and the others play on.

Each user's bot plays in a process of its own, which can be killed. The referee stays in this
process, so no bot can change the real position or harm its opponent.

A message to another process takes longer than a simple bot's move. So the referee plays a *round*
of games side by side, and one message asks for a move in each of them. A game's random numbers
depend only on its seed, so this changes no result. A bot that keeps notes between its moves would
be confused by it. So its variables are checked after every move, and if they change, the match is
played again, one game at a time. A bot with too much data to check that often never plays side by
side.
"""

import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from numpy.random import Generator as Random
from numpy.random import default_rng

from gamelib._bots.bots import Bot, bot
from gamelib._model import CHANCE, Game, IllegalMove, State
from gamelib._model.playout import LONGEST_GAME
from gamelib._simulation import batches
from gamelib._simulation.batches import Batch, Job, seed_for
from gamelib._simulation.keys import CopyError, Pickled, source_key
from gamelib._simulation.runner import EXECUTOR_LANES, Runner, call_on
from gamelib._system import is_ours, parallel
from gamelib._system.files import digest
from gamelib._system.progress import Printout, say_once
from gamelib._system.stopping import Deadline, Stopped, check_stop, interruptible

#: A process first tries to stop a slow bot itself. After these extra seconds it is killed.
_GRACE = 5.0
_SECONDS_TO_LOAD = 60.0
_LONGEST_REASON, _MOST_PRINTED = 1000, 2000
#: The most games that are played side by side. More take more memory, and are no faster.
_LONGEST_ROUND = 64
#: If checking a bot's variables takes longer than this, playing side by side saves no time.
_SECONDS_TO_CHECK = 0.00015
#: These two fouls put a bot out of the tournament. Otherwise everyone would wait for it again.
_CRASHED, _TOO_SLOW = "ended the process that it played in", "took more than"

Pair: TypeAlias = tuple[str, str]
#: Which bot of a pair, 0 or 1, has each seat. There is one tuple for each game that is played. In
#: a game for one player there are two, because each bot plays a game of its own.
Seating: TypeAlias = list[tuple[int, ...]]
#: A request for a move: the game's seed, how many moves it has had, and those that are new to
#: the bot.
Turn: TypeAlias = tuple[tuple[int, int], int, list[str]]
#: The answer: a move, or else a foul; and whether the bot was seen to draw a random number.
Reply: TypeAlias = tuple[str, str, bool]


class Played(NamedTuple):
    """Game `number` of a match. `points` are the first bot's: 1 for a win, a half for a draw."""

    pair: Pair
    number: int
    points: float
    #: Who forfeited the game, why, and where.
    forfeit: str | None = None
    reason: str = ""
    position: str | None = None
    #: A hash of the moves, to notice repeated games. Our own bots break ties at random, so games
    #: between two of them have none.
    moves: str | None = None
    by_chance: bool = False

    @property
    def puts_out(self) -> bool:
        return self.reason.startswith((_CRASHED, _TOO_SLOW))


class _Round(NamedTuple):
    """Some games of one pair's match. Game n has seating `n % len(seatings)`."""

    pair: Pair
    seed: int
    games: Sequence[int]
    openings: int
    seconds: float
    side_by_side: bool = False


class _RoundEnd(NamedTuple):
    """What each bot printed, and whether the match must be played again, one game at a time."""

    pair: Pair
    printed: list[str]
    play_again: bool


#: What the referee reports while it plays a round.
_News: TypeAlias = Played | _RoundEnd


def _seatings(game: Game) -> list[Seating]:
    """Each bot takes each side in turn, and the other bot fills the remaining seats."""
    if game.seats == 1:
        return [[(0,), (1,)]]
    seatings = [
        tuple(one if seat % game._sides == side else 1 - one for seat in range(game.seats))
        for one in (0, 1)
        for side in range(game._sides)
    ]
    return [[seats] for seats in dict.fromkeys(seatings)]


def _points(game: Game, seating: Seating, results: list[tuple[int, float]]) -> float:
    """The first bot's points. A result has a bit for each winning side, and seat 0's standing."""
    if game.seats == 1:
        return 0.5 if results[0] == results[1] else float(results[0] > results[1])
    winning = results[0][0] or -1  # the winners share the point, and with no winner everybody does
    winners = [seating[0][side] for side in range(game._sides) if winning >> side & 1]
    return winners.count(0) / len(winners)


class Schedule:
    """Plays every match, with the same results as if the games were played one by one."""

    def __init__(
        self, start: State, bots: dict[str, Bot], games: int, seed: int, openings: int, limit: float
    ) -> None:
        """`limit` is the seconds that a bot has for a move."""
        self.start, self.bots, self.seatings = start, bots, len(_seatings(start.game))
        numbers = range(games + -games % self.seatings)
        pairs, place = enumerate(combinations(bots, 2)), list(bots).index
        self._matches = [_Round(x, seed_for(seed, n), numbers, openings, limit) for n, x in pairs]
        # A large class meets in groups of 16, because only so many idle processes are kept.
        self._matches.sort(key=lambda match: [place(name) // 16 for name in match.pair])
        self.games = len(numbers) * len(self._matches)
        self._played = defaultdict[Pair, dict[int, Played]](dict)
        self._printed = Counter[str]()
        #: The matches that are played from start to finish in one round, one game at a time.
        self._unbroken = set[Pair]()

    def results(self) -> tuple[list[Played], list[_Round]]:
        """The games that count, and those that are still to be played.

        The first games of every match are counted first. So a bot that always hangs is out early.
        """
        played, missing, out = [], [], dict[str | None, str]()
        for part in slice(self.seatings), slice(self.seatings, None):
            for match in self._matches:
                pair, numbers = match.pair, []
                for n in match.games[part]:
                    if absent := [name for name in pair if name in out]:
                        points = 0.5 if len(absent) == 2 else float(absent[0] == pair[1])
                        played.append(Played(pair, n, points, absent[0], out[absent[0]]))
                    elif game := self._played[pair].get(n):
                        played.append(game)
                        if game.puts_out:
                            did = "crashed" if game.reason == _CRASHED else "ran out of time"
                            out[game.forfeit] = f"{did} in an earlier game"
                    else:
                        numbers.append(n)
                if numbers:
                    missing.append(match._replace(games=numbers))
        return played, missing

    def play(
        self, cores: int | None, executor: Executor | None, progress: Callable[[float], object]
    ) -> None:
        self._progress, self._executor = progress, executor
        self._lanes = cores or (EXECUTOR_LANES if executor else parallel.cores())
        game = self.start.game
        # In a game for one, `simulate` gives only the score, and a house rule may rank otherwise.
        by_score = game.seats > 1 or type(game).standing_of_seat is Game.standing_of_seat
        users_bots = [name for name, player in self.bots.items() if not is_ours(type(player))]
        try:
            copies = parallel.parallel_map(self._send, users_bots, self._lanes)
            self._pickled = dict(zip(users_bots, copies, strict=True))
            for match in self._matches:
                if by_score and not match.openings and set(users_bots).isdisjoint(match.pair):
                    self._simulate(match, cores)
            # These first games show which bots keep notes, before any are played side by side.
            self._play([round for round in self.results()[1] if round.games[0] < self.seatings])
            while missing := self.results()[1]:
                self._play(list(self._rounds(missing)))
        finally:
            parallel.keep_idle(12)  # enough to play a small tournament again without waiting

    def _send(self, name: str) -> Pickled | None:
        """The bot, pickled for another process. With None, it must play in this one."""
        try:
            pickled = Pickled(self.start, self.bots[name])
            call_on(self._executor, _try_loading, pickled)
            return pickled
        except Exception as reason:
            if sys.platform != "emscripten":  # a browser never has processes
                say_once(f"{name} plays in this process, where it is harder to stop: {reason}")
            return None

    def _rounds(self, missing: list[_Round]) -> Iterator[_Round]:
        """The missing games, in enough rounds to keep every core busy."""
        unbroken = self._unbroken & {rest.pair for rest in missing}
        yield from (match for match in self._matches if match.pair in unbroken)
        size = min(self.games // (8 * self._lanes) + 1, _LONGEST_ROUND)
        for rest in (rest for rest in missing if rest.pair not in unbroken):
            for first in range(0, len(rest.games), size):
                yield rest._replace(games=rest.games[first : first + size], side_by_side=True)

    def _play(self, rounds: list[_Round]) -> None:
        """Each lane is a thread that referees one round after another."""
        out, again = set[str | None](), set[Pair]()
        busy, lock = Counter[str](), threading.Lock()

        def lane(waiting: list[_Round], executor: Executor | None) -> Iterator[_News]:
            while True:
                with lock:
                    if not waiting:
                        return
                    # A bot that is busy would need a second process, which is slow to start.
                    free = (n for n, x in enumerate(waiting) if not any(map(busy.get, x.pair)))
                    round = waiting.pop(next(free, 0))
                    busy.update(round.pair)
                players = [self._pickled.get(name) or self.bots[name] for name in round.pair]
                # If a round is skipped that should have been played, `results` asks for it again.
                if out.isdisjoint(round.pair) and executor:
                    yield from call_on(
                        executor, _referee_there, Pickled(self.start), players, round
                    )
                elif out.isdisjoint(round.pair):
                    yield from _referee(self.start, players, round)
                busy.subtract(round.pair)

        def keep(news: _News) -> None:
            if isinstance(news, Played):
                self._played[news.pair][news.number] = news
                out.add(news.forfeit if news.puts_out else None)
                self._progress(1)
                return
            if news.play_again and news.pair not in self._unbroken:
                again.add(news.pair)
            for name, text in zip(news.pair, news.printed, strict=True):
                print(text[: max(_MOST_PRINTED - self._printed[name], 0)], end="")
                self._printed[name] += len(text)

        here = {name for name, pickled in self._pickled.items() if not pickled}
        shared = [round for round in rounds if here.isdisjoint(round.pair)]
        lanes = [lane(shared, self._executor) for _ in rounds[: self._lanes]]
        # While a bot thinks, the progress bar's clock goes on.
        parallel.run_lanes((), lanes, keep, finished=lambda: bool(self._progress(0)))
        # Bots in this process play last. Where there are no threads, all the rounds are left.
        left = shared + [round for round in rounds if here.intersection(round.pair)]
        parallel.run_lanes(lane(left, None), (), keep)
        self._unbroken |= again
        self._progress(-sum(len(self._played.pop(pair, ())) for pair in again))

    def _simulate(self, match: _Round, cores: int | None) -> None:
        """Two of our own bots need no referee, so they play at the full speed of `simulate`."""
        game, results = self.start.game, defaultdict[int, list[tuple[int, float]]](list)

        def keep(which: int, seating: Seating, batch: Batch) -> None:
            games = batch.games
            for n, *result in zip(games, batch.winners.tolist(), batch.scores[:, 0], strict=True):
                number = n * self.seatings + which
                results[number].append(tuple(result))
                if len(results[number]) == len(seating):
                    points = _points(game, seating, results.pop(number))
                    self._played[match.pair][number] = Played(match.pair, number, points)
            self._progress(len(games) / len(seating))

        games = [range(len(match.games) // self.seatings)]
        for which, seating in enumerate(_seatings(game)):
            for seats in seating:
                bots = tuple(self.bots[match.pair[k]] for k in seats)
                job = Job(self.start, bots, seed_for(match.seed, which))
                Runner(job, games, partial(keep, which, seating)).run(cores, self._executor)


# The referee.


def _referee_there(start: Pickled, players: list[Pickled | Bot], round: _Round) -> list[_News]:
    """This runs on an executor's worker, which starts processes of its own for the bots."""
    return list(_referee(start.load()[0], players, round))


def _referee(start: State, players: list[Pickled | Bot], round: _Round) -> Iterator[_News]:
    """The games of a round as they finish, until one puts a bot out."""
    with ExitStack() as stack:
        entrants = [_Entrant(player, start, round.seconds, stack) for player in players]
        games = (_play_game(start, players, round, number) for number in round.games)
        together = round.side_by_side and all(entrant.checks_each_move for entrant in entrants)
        groups = [list(games)] if together else ([game] for game in games)
        for played in (played for group in groups for played in _side_by_side(group, entrants)):
            yield played
            if played.puts_out:
                # Side by side, we cannot tell which game caused it, and the bot may only have been
                # confused by its notes from another game.
                again = together
                break
        else:
            again = any(entrant.keeps_notes() for entrant in entrants)
        yield _RoundEnd(round.pair, [entrant.printed for entrant in entrants], again)


#: A game in progress. It yields a bot's number and its Turn, and is sent the Reply. At the end it
#: yields its result.
_LiveGame: TypeAlias = Generator[tuple[int, Turn] | Played, Any, None]


def _side_by_side(games: list[_LiveGame], entrants: list["_Entrant"]) -> Iterator[Played]:
    """Take each game on until it waits for a bot, and then ask the bot that has more to do."""
    waiting: list[list[tuple[_LiveGame, Turn]]] = [[], []]  # for each bot
    answered: list[tuple[_LiveGame, Reply | None]] = [(game, None) for game in games]
    while answered:
        for game, reply in answered:
            if isinstance(step := game.send(reply), Played):
                yield step
            else:
                waiting[step[0]].append((game, step[1]))
        busier = int(len(waiting[1]) > len(waiting[0]))
        queue = waiting[busier]
        replies = entrants[busier].ask([turn for _, turn in queue]) if queue else []
        answered = [(queue.pop(0)[0], reply) for reply in replies]


def _play_game(start: State, players: list[Pickled | Bot], round: _Round, number: int) -> _LiveGame:
    game, seatings = start.game, _seatings(start.game)
    n, which = divmod(number, len(seatings))
    seed, ours = (seed_for(round.seed, which), n), [is_ours(type(player)) for player in players]
    ends, by_chance, known = [], False, len(start.history)
    # Each seating gets the same opening, so that a lucky one favours neither bot.
    rng, left = default_rng([round.seed, n]), round.openings
    while left and not start.over:
        left -= start.player != CHANCE
        start = start.play(bot("random")(start, rng))
    for seats in seatings[which]:
        # Chance and each seat have their own random numbers, so that no bot can foresee a shake.
        rngs = {seat: default_rng([*seed, 1 + seat]) for seat in range(CHANCE, game.seats)}
        # `told` counts the moves that each bot has been sent.
        state, moves, told = start, list(start.history[known:]), [0, 0]
        while (seat := state.player) is not None:
            check_stop()
            if len(moves) > LONGEST_GAME:
                raise ValueError(f"a game of {game!r} did not end: `check` may show why")
            k = seats[seat]
            if seat == CHANCE or ours[k]:
                player: Any = bot("random") if seat == CHANCE else players[k]
                move, foul, lucky = player(state, rngs[seat]), "", True
            else:
                move, foul, lucky = yield k, (seed, len(moves), moves[told[k] :])
                told[k] = len(moves)
            by_chance |= lucky
            try:
                state = state if foul else state.play(move)
            except IllegalMove as error:
                foul = str(error)
            except Exception as error:
                error.add_note(f"The rules failed, and not a bot. See {state!r}.play({move!r})")
                raise
            if foul and (why := state._why_stuck()):
                raise ValueError(f"a game has no legal move ({why}): see {state!r}")
            if foul:
                forfeit = round.pair[k], foul[:_LONGEST_REASON], repr(state)
                yield Played(round.pair, number, float(k), *forfeit, by_chance=by_chance)
                return
            moves.append(state._last)
        standing = game.standing_of_seat(state._position, 0) if game.seats == 1 else 0
        ends.append(((batches.winning_bits(state), standing), " ".join(moves)))
    points = _points(game, seatings[which], [result for result, _ in ends])
    key = None if all(ours) else digest(*(moves for _, moves in ends))
    yield Played(round.pair, number, points, moves=key, by_chance=by_chance)


class _Entrant:
    """A bot as the referee sees it. It passes the turns on to the process where the bot plays."""

    def __init__(self, player: Pickled | Bot, start: State, seconds: float, stack: ExitStack):
        self.printed, self.checks_each_move = "", True
        self._seconds, self._worker, self._here = seconds, None, None
        if isinstance(player, Pickled):
            self._worker = stack.enter_context(parallel.borrow(player.key))
            with suppress(OSError, parallel.WorkerError):  # then the first move is a crash too
                self.checks_each_move = self._worker.call(
                    _load, player, seconds, timeout=_SECONDS_TO_LOAD
                )
        elif not is_ours(type(player)):
            stack.enter_context(batches.own_random_numbers())
            self._here = _Player(start, player, seconds)
            self.checks_each_move = self._here.checks_each_move

    def ask(self, turns: list[Turn]) -> list[Reply]:
        """Replies to the first of these turns, and to as many more as the bot had time for."""
        try:
            replies, printed = self._call("answer", turns)
        except (OSError, parallel.WorkerError) as error:
            foul = _too_slow(self._seconds) if isinstance(error, TimeoutError) else _CRASHED
            return [("", foul, False)]
        self.printed = (self.printed + printed)[:_MOST_PRINTED]
        if self._worker and replies[-1][1].startswith(_TOO_SLOW):
            self._worker.kill()  # the bot may have left threads running
        return list(replies)

    def keeps_notes(self) -> bool:
        with suppress(OSError, parallel.WorkerError):
            return bool((self._worker or self._here) and self._call("has_changed"))
        return False

    def _call(self, method: str, *arguments: object) -> Any:
        if not self._worker:
            return getattr(self._here, method)(*arguments)
        return self._worker.call(_call_there, method, *arguments, timeout=self._seconds + _GRACE)


def _too_slow(seconds: float) -> str:
    return f"{_TOO_SLOW} {seconds:g} s to move"


# The bot's side.


class _Player:
    """A user's bot in the process where it plays, with its own copy of each game in progress."""

    def __init__(self, start: State, player: Bot, seconds: float) -> None:
        # A student's bot stays pickled until it has reached this process.
        self._bot: Bot = getattr(player, "_unpickle_bot", lambda: player)()
        self._start, self._deadline = start._copy(), Deadline(seconds)
        began = time.perf_counter()
        self._key, self._changed = source_key(self._bot), False
        #: Whether its variables are checked after every move, and not only after the round.
        self.checks_each_move = time.perf_counter() - began < _SECONDS_TO_CHECK
        #: By each game's seed: its state, and the random numbers of its seats.
        self._games: dict[tuple[int, int], tuple[State, list[Random]]] = {}

    def has_changed(self) -> bool:
        """Whether the bot has been seen to change its own variables."""
        self._changed = self._changed or source_key(self._bot) != self._key
        return self._changed

    def answer(self, turns: list[Turn]) -> tuple[list[Reply], str]:
        """Replies to some of the turns, and what the bot printed."""
        # The referee hears from us after a tenth of a second, so that it can time a single move.
        replies, printout, pause = list[Reply](), Printout(), Deadline(0.1)

        def play() -> None:
            while not replies or (len(replies) < len(turns) and not pause.is_set()):
                replies.append(self._move(*turns[len(replies)]))

        self._deadline.restart()
        try:
            with printout.capturing():
                interruptible(play, self._deadline)
        except BaseException as error:
            check_stop()
            late = self._deadline.is_set()
            # Ctrl-C never reaches a worker, so there it is the bot that has raised it.
            if isinstance(error, KeyboardInterrupt) and not (parallel.in_worker or late):
                raise
            foul = _too_slow(self._deadline.seconds) if late else f"raised {error!r}"
            replies.append(("", foul, False))
        return replies[: len(turns)], printout.text

    def _move(self, seed: tuple[int, int], length: int, news: list[str]) -> Reply:
        game, is_first_game = self._start.game, seed[1] == 0
        if seed not in self._games:
            rngs = [default_rng([*seed, 1 + seat]) for seat in range(game.seats)]
            self._games[seed] = self._start, rngs
        if len(self._games) > _LONGEST_ROUND:
            del self._games[next(iter(self._games))]  # the oldest game has finished
        state, rngs = self._games[seed]
        for text in news:  # the referee has checked these, and to check a house rule's is slow
            state = state.play(text) if game._shipped else state._after(game._notation.code(text))
        self._games[seed] = state, rngs
        batches.seed_global_random(*seed, length)
        # Looking for luck is slow. If a seating's first game has none, the others only repeat it.
        before = is_first_game and batches.random_state(*rngs)
        self._deadline.restart()
        move: object = self._bot(state, rngs[state.player or 0])
        if self._deadline.is_set():
            raise Stopped
        if self.checks_each_move:  # a note may be gone again after the bot's next move
            self._deadline.restart()  # the check must not use up the bot's time
            self.has_changed()
        foul = "" if isinstance(move, str) else f"returned {move!r}, but a move is text"
        return str(move), foul, bool(before and before != batches.random_state(*rngs))


#: In a worker: the bot that plays there.
_loaded: list[_Player] = []


def _load(pickled: Pickled, seconds: float) -> bool:
    _loaded.clear()
    start, player = pickled.load()
    _loaded.append(_Player(start, player, seconds))
    return _loaded[0].checks_each_move


def _call_there(method: str, *arguments: object) -> object:
    return getattr(_loaded[0], method)(*arguments)


def _try_loading(pickled: Pickled) -> None:
    with parallel.borrow(pickled.key) as worker:
        try:
            worker.call(_only_load, pickled, timeout=_SECONDS_TO_LOAD)
        except parallel.WorkerError as error:  # its traceback ends with the reason
            raise CopyError(str(error).rpartition("CopyError: ")[2].strip()) from None


def _only_load(pickled: Pickled) -> None:
    pickled.load()
