"""`check`: play new rules many times, and report whatever goes wrong.

`_Checker.watch` plays one game in Python, and explains what is wrong with it. Rules that compile
are also played by `_screen`, which makes the same moves and the same tests far faster, but can only
say which games to watch.
"""

import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from gamelib._analysis import findings
from gamelib._analysis.findings import Axes, Block, Caption, Findings, draw_estimates
from gamelib._analysis.runs import seed_or_new
from gamelib._analysis.stats import share
from gamelib._compiler.engine import engine_for
from gamelib._model import CHANCE, NO_MOVE, BoardGame, Game, MoveList, Position, State, playout
from gamelib._model.game import as_state, lead, winning_sides
from gamelib._model.lint import lint
from gamelib._model.moves import colour_in
from gamelib._model.playout import LONGEST_GAME, Buffer, Stream, below, random_move
from gamelib._model.position import copy_of, fingerprint, key_of
from gamelib._model.validation import listing, plural, whole_number
from gamelib._system import PACKAGE
from gamelib._system.progress import ProgressBar
from gamelib._system.stopping import Deadline, Stopped, check_stop, interruptible

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: How many seconds the rules may take over one move.
PATIENCE = 5.0
#: Compiled rules play this many times as many random games, in batches.
_COMPILED_FACTOR, _BATCH = 100, 2000
#: So many games are always watched. Of the others, those that `_screen` finds ordinary are not.
_ALWAYS_WATCHED = 25
#: A faulty game may be very long, so the check ends once it has found this many.
_ENOUGH_FAULTS = 20
#: A seat is called idle only after this many games without a move.
_ENOUGH_GAMES = 100
_LONGEST_QUOTE = 300
#: Random moves seldom score much or pass twice. So of every five games, one is played for points
#: and one with a liking for named moves.
_STYLES, _FOR_POINTS, _NAMED_MOVES = 5, 3, 4


def check(game: Game | State, games: int = 1000, *, seed: int | None = None) -> "Check":
    """Play new rules many times, looking for crashes, dead ends, endless games and other mistakes.

    Every move of the `games` is examined. If they pass and the rules compile, a hundred times as
    many follow. The result is true if nothing went wrong. Its table `problems` has the shortest
    list of `moves` that was found to lead to each problem.

    A house rule is also played beside the game that it is built on. If it never makes a difference,
    the result says so. That is not a failure, because a correct rule may seldom apply.

    >>> from gamelib import Tricole
    >>> class NoBlue(Tricole):
    ...     def allows(self, position, move):
    ...         return self.colour_of(move) != self.colour("B")
    >>> found = check(NoBlue(passing=False), seed=1)
    >>> found.ok, found.problems.problem[0]
    (False, 'no move')
    >>> NoBlue(passing=False).start().play(*found.problems.moves[0]).moves()
    []
    """
    games, checker = whole_number("games", games, 1), _Checker(game, seed_or_new(seed))
    checker.play_first(games)
    checker.play_more(_COMPILED_FACTOR * games)
    return Check(checker)


class _Fault(NamedTuple):
    problem: str
    detail: str
    #: These moves show the problem. A mistake that is in every game has None.
    moves: tuple[str, ...] | None = None


class _Found(Exception):
    """Ends a game at a problem. Its arguments are the kind of problem and the details."""


def _choose(game: Game, position: Position, offer: MoveList, rng: Stream, style: int) -> int:
    """A legal move in the given style, or NO_MOVE. It compiles."""
    move, seat = random_move(game, position, offer, rng), position.player
    if move == NO_MOVE or seat == CHANCE:
        return move
    if style == _NAMED_MOVES and offer._singles and below(rng, 4):
        named = offer._single[below(rng, offer._singles)]
        return named if game.allows(position, named) else move
    best, most = move, 0.0
    for attempt in range(7 if style == _FOR_POINTS else 0):
        option, after = random_move(game, position, offer, rng), copy_of(position)
        game.apply(after, option)
        if attempt == 0 or lead(game, after, seat % game._sides) > most:
            best, most = option, lead(game, after, seat % game._sides)
    return best


def _screen(game: Game, start: Position, seed: int, first: int, ends: Buffer, seen: Buffer) -> None:
    """Play games from number `first` on, until `ends` is full or one goes wrong. It compiles.

    For each sound game, `ends` gets a row: its length plus one, its winners and its scores.
    `seen` is a hash table of positions, to notice loops. Each game and each shake changes the
    `salt` of the hashes, which is quicker than emptying the table. If `seen` has no room at all,
    the games are only played with random moves.
    """
    offer, rng, width, salt, key = MoveList(), Stream(), 2 + game.seats, 0, 0
    for row in range(len(ends) // width):
        check_stop()
        playout.restart(rng, seed, first + row)
        position, length, salt = copy_of(start), 0, salt + 1
        while not position.over:
            if length == LONGEST_GAME or not CHANCE <= position.player < game.seats:
                return
            if len(seen):
                salt += position.player == CHANCE
                key = fingerprint(position, salt)
                if seen[key & len(seen) - 1] == key:
                    return
                seen[key & len(seen) - 1] = key
            playout.find_moves(game, position, offer)
            move = _choose(game, position, offer, rng, (first + row) % _STYLES if len(seen) else 0)
            if move == NO_MOVE or (len(seen) and fingerprint(position, salt) != key):
                return
            game.apply(position, move)
            length += 1
        ends[row * width + 1] = winning_sides(game, position)
        for seat in range(game.seats):
            ends[row * width + 2 + seat] = position.scores[seat]
        ends[row * width] = length + 1


class _Checker:
    """Plays the games, and keeps what has been seen in them."""

    def __init__(self, origin: Game | State, seed: int) -> None:
        self.origin, self.seed = origin, seed
        self.rules = origin if isinstance(origin, Game) else as_state(origin).game
        self.faults: list[_Fault] = []
        # After a hopeless fault, such as a hook that never returns, no more games are played.
        self.played, self.hopeless, self.deadline = 0, False, Deadline(PATIENCE)
        # From the middle of a game, a seat may well have had its last turn.
        self.idle_seats = set(range(self.rules.seats) if origin is self.rules else ())
        self.players_moves: set[int] = set()
        #: The parents that the rules have not yet been seen to differ from.
        self.same_as = list(_parents(self.rules))
        #: Where the watched game has got to, and the move that is being tried there.
        self.state: State | None = None
        self.trying = NO_MOVE
        #: Moves are chosen with this copy of the rules, whose `allows` and `apply` report to us.
        self.spy = self.rules.replace()
        vars(self.spy).update(allows=self._allows, apply=self._apply)
        playout.weigh_chances(self.spy)

    def play_first(self, games: int) -> None:
        """Examine every move of these games, by watching them or by screening them."""
        ordinary: set[int] = set()
        with ProgressBar(games, "games", "check") as bar:
            while len(self.faults) < _ENOUGH_FAULTS and not self.hopeless:
                may_be_idle = self.idle_seats and not self.faults and self.played < _ENOUGH_GAMES
                if self.played >= games and not may_be_idle:
                    break
                if self.played == _ALWAYS_WATCHED and self.compiled and not self.faults:
                    # A game is ordinary if it is sound, and earlier ones have had its length, its
                    # winners and its scores. The others may reach a rare branch of the rules.
                    ends, _ = self._screened(range(games), table_size=2**16)
                    new = (np.unique(column, return_index=True)[1].tolist() for column in ends.T)
                    ordinary = set(range(len(ends))).difference(*new)
                if self.played not in ordinary or self.faults or self.same_as or self.idle_seats:
                    self.watch(self.played % _STYLES)
                self.played += 1
                bar.update()
        self.examined = self.played
        if self.idle_seats and not self.faults:
            who = listing([f"player {n + 1} (seat {n})" for n in sorted(self.idle_seats)], "and")
            detail = f"{who} never moved in {self.played:,} games"
            remedy = "let `apply` give the turn to every seat, or lower `seats`"
            self.faults.append(_Fault("idle seat", f"{detail}: {remedy}"))

    def play_more(self, games: int) -> None:
        """If all is well and the rules compile, play many random games to find rare faults."""
        last = self.played + games
        with ProgressBar(games, "games", "check") as bar:
            while self.played < last and not self.faults and engine_for(self.rules).compiled:
                numbers = range(self.played, min(self.played + _BATCH, last))
                ends, error = self._screened(numbers, table_size=0)
                self.played += len(ends)
                if len(ends) < len(numbers):  # a fault, or only long games: watch one to find out
                    self.watch(style=0)
                    self.played += 1
                if error and not self.faults:
                    self.faults.append(_Fault("crash", f"{error}, but only when it is compiled"))
                bar.update(len(ends))

    def _screened(self, numbers: range, table_size: int) -> tuple[Buffer, str]:
        """A row for each game before the first that goes wrong, and its error if it has one."""
        ends, error = np.zeros((len(numbers), 2 + self.rules.seats)), ""
        start, seen = as_state(self.origin)._position, np.zeros(table_size, np.int64)
        job = _screen, start, self.seed, numbers.start, ends.ravel(), seen
        try:
            self._in_time(partial(engine_for(self.rules).run, *job))
        except Exception as crash:
            error = _describe(crash)
        return ends[ends[:, 0] > 0], error

    def watch(self, style: int) -> None:
        self.state, self.trying = None, NO_MOVE
        try:
            if not self._in_time(partial(self._play, style)):
                self.hopeless = True
                raise _Found("never ends", f"a hook was still running after {PATIENCE:g} seconds")
        except Exception as error:
            problem, detail = error.args if type(error) is _Found else ("crash", _describe(error))
            moves: tuple[str, ...] = self.state.history if self.state else ()
            with suppress(ValueError):  # the mistake may be that this is not a move at all
                moves += (self.rules._notation.name(self.trying),) if self.trying != NO_MOVE else ()
            self.faults.append(_Fault(problem, detail, moves))
            if not self.state and "depends on luck" in str(error):
                self.faults[-1], self.hopeless = _Fault("luck in the set-up", str(error)), True

    def _in_time(self, work: Callable[[], object]) -> bool:
        self.deadline.restart()
        try:
            interruptible(work, self.deadline)
        except Stopped:
            check_stop()  # in case it was the user who stopped it
            return False
        return True

    @cached_property
    def compiled(self) -> bool:
        return engine_for(self.rules).compiled

    def _play(self, style: int) -> None:
        start = state = self.state = as_state(self.origin)
        # Rules that compile can use nothing but the position, so they always repeat themselves.
        # This is asked before any move, while all that the rules might change is still unchanged.
        is_repeatable, rng, length = self.compiled, Stream(), 0
        playout.restart(rng, self.seed, self.played)
        seen: dict[Hashable, int] = {}
        while not state.over:
            position, key = state._position, key_of(state._position)
            if length == LONGEST_GAME:
                raise _Found("never ends", f"it was still going after {length:,} moves")
            if position.player == CHANCE:
                seen.clear()  # luck may end a loop that has a shake in it
            elif (before := seen.setdefault(key, length)) < length:
                loop = ", ".join(state.history[before - length :])
                raise _Found("never ends", f"the players can repeat {loop} for ever")
            offer = state._offer()
            move = _choose(self.spy, position, offer, rng, style)
            if move == NO_MOVE:
                raise _Found("no move", f"the game is not over, but {state._why_stuck()}")
            if key_of(position) != key:
                detail = "looking for a move changed the position, which only `apply` may do"
                raise _Found("not repeatable", detail)
            self._note_mover(position.player, move, offer)
            self.trying = move
            state = state._after(move)
            if self.rules._notation.code(state._last) != move:
                raise ValueError(f"{move} is not a move: get its number from self.move(name)")
            self.state, self.trying, length = state, NO_MOVE, length + 1
            self.deadline.restart()
        winning_sides(self.rules, state._position)  # in case `standing_of_seat` crashes
        self.same_as = [parent for parent in self.same_as if self._plays_alike(state, parent)]
        if not is_repeatable and not self._repeats(start, state):
            remedy = "keep what a rule remembers in `memory`, and leave luck to chance moves"
            raise _Found("not repeatable", f"the same moves gave a different game: {remedy}")

    def _allows(self, position: Position, move: int) -> bool:
        allowed: bool | None = self.rules.allows(position, move)
        if allowed is None:
            detail = f"it gave None for {self.rules._notation.name(move)}, which forbids that move"
            raise _Found("allows returns None", f"{detail}: always return True or False")
        return allowed

    def _apply(self, position: Position, move: int) -> None:
        self.trying = move
        self.rules.apply(position, move)
        self.trying = NO_MOVE

    def _note_mover(self, seat: int, move: int, offer: MoveList) -> None:
        if seat != CHANCE:
            self.idle_seats.discard(seat)
            self.players_moves.add(move)
        elif move in self.players_moves:
            # Chance may set out pieces as the players do, as long as it is offered nothing else.
            offered = [move, *(offer._single[n] for n in range(offer._singles))]
            if not all(colour_in(each, 0) for each in offered):
                detail = f"{self.rules._notation.name(move)} is offered to chance as well"
                remedy = "in `list_moves`, test whether position.player == CHANCE"
                raise _Found("chance has a player's move", f"{detail}: {remedy}")

    def _repeats(self, start: State, end: State) -> bool:
        """Bots, records and undo all need the same moves to give the same game."""
        with suppress(ValueError):
            for move in end.history[len(start.history) :]:
                start = start.play(move)
                self.deadline.restart()
        return start == end

    def _plays_alike(self, end: State, parent: Game) -> bool:
        def visible(state: State) -> object:
            self.deadline.restart()
            return state.player, state.scores, state.winners, state.chances() or set(state.moves())

        with suppress(Exception):  # the parent may be only half a game
            others = parent.start().play(*end.history)._line()
            return all(visible(a) == visible(b) for a, b in zip(end._line(), others, strict=True))
        return False


def _parents(game: Game) -> Iterator[Game]:
    """The games that a house rule is built on, with the same options."""
    for parent in type(game).__bases__:
        if issubclass(parent, Game) and parent not in BoardGame.__mro__ and not game._shipped:
            with suppress(Exception):
                yield parent(**{name: getattr(game, name) for name in parent._defaults})


def _describe(error: Exception) -> str:
    """An error, with the last line of the designer's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(PACKAGE)][-1:]
    place = "".join(f" (in {f.name}, at `{f.line}`)" if f.line else f" (in {f.name})" for f in own)
    hints = "".join(f". {note.rstrip('.')}" for note in getattr(error, "__notes__", ()))
    return f"{type(error).__name__}: {error}{place}{hints}"


def _tabulate(faults: list[_Fault], games: int) -> pd.DataFrame:
    """A row for each kind of fault, with its shortest example and the games that had it."""
    kinds: dict[tuple[str, str], list[_Fault]] = {}
    for fault in sorted(faults, key=lambda fault: len(fault.moves or ())):
        # Crashes with different errors get a row each, and so do mistakes found without playing.
        by_cause = fault.problem == "crash" or fault.moves is None
        cause = fault.detail.partition(":")[0] if by_cause else ""
        kinds.setdefault((fault.problem, cause), []).append(fault)
    rows = [
        (*first[:2], first.moves or (), games if first.moves is None else 1 + len(others))
        for first, *others in kinds.values()
    ]
    return pd.DataFrame(rows, columns=[*_Fault._fields, "games"])


class Check(Findings):
    """What `check` found."""

    def __init__(self, checker: _Checker) -> None:
        self.games, self.seed, self._game = checker.played, checker.seed, checker.rules
        self.engine = "compiled" if self.games > checker.examined else "interpreted"
        faults = [_Fault(*mistake) for mistake in lint(self._game)] + checker.faults
        self.problems = _tabulate(faults, self.games)
        self._background = findings.describe_rules({"game": self._game})
        self._notes = [
            f"{type(self._game).__name__} made no difference: in {plural(checker.examined, 'game')}"
            f", it had the same moves, scores and winners as {parent!r}. Either the rule "
            "seldom applies, or it has a mistake."
            for parent in ([] if checker.faults else checker.same_as)
        ]

    @property
    def ok(self) -> bool:
        """Whether no problem was found. That is evidence, and not proof."""
        return self.problems.empty

    def __bool__(self) -> bool:
        return self.ok

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the share of games with each kind of problem, with 95% intervals."""
        counts = self.problems.groupby("problem")["games"].sum().to_dict() or {"any problem": 0}
        shares = {str(kind): share(np.arange(self.games) < n) for kind, n in counts.items()}
        basis = f"{plural(self.games, 'game')}, seed {self.seed}"
        caption = Caption(self._conclusion(), "share of games", basis)
        return draw_estimates(ax, caption, {"games": shares})

    def _blocks(self) -> Iterator[Block]:
        kinds, games = self.problems["problem"].unique(), plural(self.games, "game")
        result = f": no problem in {games}" if self.ok else f" is faulty: {listing(kinds, 'and')}"
        yield "title", f"{self._game!r}{result}"
        for problem, detail, moves, count in self.problems.itertuples(index=False):
            how_often = f", in {count:,} of {games}" if moves else ""
            yield "verdict", f"{problem[0].upper()}{problem[1:]}{how_often}:", f"{detail}."
            if moves:
                quoted = ", ".join(map(repr, moves[:_LONGEST_QUOTE]))
                more = "  # and so on: see .problems.moves" if len(moves) > _LONGEST_QUOTE else ""
                yield "code", f"{self._game!r}.start().play({quoted}).moves(){more}"
        yield from (("warning", note) for note in self._notes)
        yield "note", f"Seed {self.seed}. The rules ran {self.engine}."
