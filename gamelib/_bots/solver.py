"""`solve`: exact values and best moves, by alpha-beta search or from a game's own table.

The search asks one question: can this side force a win within so many moves? `Prover` asks it for
each side, deeper and deeper, until the value is known. With only a win at stake, the attacker can
stop at the first move that wins, and the defender at the first move that holds.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from gamelib._bots.tree import Struct, Structs, new_structs
from gamelib._compiler.engine import Demoted, engine_for
from gamelib._model import CHANCE, Game, MoveList, Position, State, as_state, copy_of, winning_sides
from gamelib._model.game import TIE, lead
from gamelib._model.moves import nth_move
from gamelib._model.playout import Buffer, find_moves
from gamelib._model.position import fingerprint, put_copy
from gamelib._model.sets import bit_length
from gamelib._model.validation import is_number
from gamelib._system.progress import ProgressBar
from gamelib._system.stopping import Deadline, Stopped, check_stop, stoppable
from gamelib.games.strategies import strategy_of

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

MAX_DEPTH, MAX_MOVES = 1000, 2048
#: The table's entries, of 16 bytes each. It starts small, because most searches are short.
SMALL_TABLE, LARGE_TABLE = 1 << 16, 1 << 23

#: The search's answers, from the attacker's worst to their best. NOT_YET means that there is no
#: win within the depth, but that there may be one beyond it.
UNKNOWN, NO, NOT_YET, YES = range(4)
#: Answers that end a search for good.
MET_CHANCE, NO_SUCH_SEAT, STUCK, TOO_WIDE = -1, -2, -3, -4
_REASONS = {
    MET_CHANCE: "it has chance in it, and the only such game that can be solved is Terzetto Solo, "
    "with no house rule",
    NO_SUCH_SEAT: "it gave the turn to a seat that does not exist",
    STUCK: "it reached a position that has no legal move but is not over",
    TOO_WIDE: f"it has a position with more than {MAX_MOVES:,} moves",
}


@dataclass(frozen=True, repr=False)
class Solution:
    """What `solve` proved: the `value`, and the `best_moves`, each of which keeps that value.

    A quick win may lie beside moves that would take years to settle. Those are `undecided`.
    """

    value: float
    best_moves: tuple[str, ...]
    undecided: tuple[str, ...] = ()

    def __repr__(self) -> str:
        undecided = f", undecided={self.undecided}" if self.undecided else ""
        return f"Solution(value={self.value}, best_moves={self.best_moves}{undecided})"


def solve(state: State | Game, seconds: float = 60) -> Solution:
    """The exact `.value` of a position and its `.best_moves`, or TimeoutError after `seconds`.

    With two sides and no chance, the value is +1, 0 or -1: a win, a draw or a loss for the player
    to move. In Terzetto Solo it is the chance of filling the board. Other games raise ValueError.
    If the value is proved but some other moves take far longer, they are listed in `.undecided`.

    >>> from gamelib import Terzetto, Triplets, solve
    >>> tic_tac_toe = Triplets(
    ...     columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False
    ... )
    >>> solve(tic_tac_toe.start().play("B@a1"))
    Solution(value=0, best_moves=('O@b2',))
    >>> round(solve(Terzetto(variant="solo").start()).value, 4)
    0.2537
    """
    state = as_state(state)
    if not (is_number(seconds) and seconds >= 0):
        raise ValueError(f"seconds must be a number, 0 or more, not {seconds!r}")
    budget = float(seconds)
    # When the time is up, each `with` block is left early, and the error at the end may be reached.
    if strategy_of(state.game).exact:
        with _time_limit(budget):
            return _look_up(state)
    else:
        prover, began = Prover(state), time.monotonic()
        with _time_limit(budget), ProgressBar(0, "positions", "solving") as prover.bar:
            value = prover.value()
            spent = time.monotonic() - began
            with _time_limit(max(budget / 10, 100 * spent)):
                prover.judge_moves(value)
        best = tuple(move for move in state.moves() if prover.is_best.get(move))
        if best:
            return Solution(value, best, tuple(m for m in state.moves() if m not in prover.is_best))
    raise TimeoutError(
        f"the position was not solved within {budget:g} s, so its value is unknown: allow more "
        "seconds, or try a smaller board or a later position"
    )


def solve_within(state: State, nodes: int) -> Solution | None:
    """Like `solve`, but for a fixed effort, and with the quickest wins first. None if it fails."""
    if strategy_of(state.game).exact:
        return _look_up(state)
    with suppress(Unsolvable, OutOfNodes):
        prover = Prover(state, nodes)
        value = prover.value()
        with suppress(OutOfNodes):
            prover.judge_moves(value)
        if best := tuple(move for move, is_best in prover.is_best.items() if is_best):
            return Solution(value, best)
    return None


def move_values(state: State, nodes: int) -> dict[str, float] | None:
    """The mover's exact value after each move, if all can be proved within `nodes`."""
    if strategy_of(state.game).exact:
        return strategy_of(state.game).exact_values(state)[1]
    with suppress(Unsolvable, OutOfNodes):
        prover = Prover(state, nodes)
        value = prover.value()
        return {move: prover.value(state.play(move), at_most=value) for move in state.moves()}
    return None


def _look_up(state: State) -> Solution:
    value, values = strategy_of(state.game).exact_values(state)
    return Solution(value, tuple(move for move in values if values[move] >= value * (1 - TIE)))


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Leave the block quietly when the time is up."""
    try:
        with stoppable(Deadline(seconds)):
            yield
    except Stopped:
        check_stop()  # it may have been the user, and not the clock


class Unsolvable(ValueError):
    """These rules have no exact value that the solver could find."""


class OutOfNodes(Exception):
    """The prover has looked at as many positions as it was allowed."""


@dataclass
class Bounds:
    """What is proved so far about a state's value, for the prover's side."""

    state: State
    low: int
    high: int


class Prover:
    """Proves values for the side to move. It keeps what it learns from one question to the next."""

    #: It counts the positions, if somebody is waiting for the answer.
    bar: ProgressBar | None = None

    def __init__(self, state: State, max_nodes: int = 1 << 62) -> None:
        game, self._root, self._max_nodes = state.game, state, max_nodes
        if game._chance_moves or state.player == CHANCE:
            raise self._unsolvable(_REASONS[MET_CHANCE])
        if game._sides != 2:
            raise self._unsolvable(f"best play is defined for two sides, and it has {game._sides}")
        if state.over:
            raise self._unsolvable("the game is over, so nobody is to move: see state.winners")
        #: For each move that has been judged, whether it keeps the root's value.
        self.is_best: dict[str, bool] = {}
        self._engine, self._side, self._depth = engine_for(game), state._side, 1
        self._progress, self._history = np.zeros(2, np.int64), np.zeros(HISTORY, np.int64)
        self._start_afresh()
        self._run(state, 0, 1, pause_at=0)  # compile now, so that no time limit has to pay for it

    def value(self, state: State | None = None, at_most: int = 1) -> int:
        """The value of the root, or of a later state."""
        bounds = self._bounds(self._root if state is None else state, at_most)
        for depth in self._depths():
            self._narrow(bounds, depth)
            if bounds.low == bounds.high:
                return bounds.low
        raise self._unsolvable(f"play can go round in circles, or on for over {MAX_DEPTH:,} moves")

    def judge_moves(self, value: int) -> None:
        """Fill `is_best`. All the moves are searched to one depth before any goes deeper."""
        moves = {move: self._bounds(self._root.play(move), value) for move in self._root.moves()}
        for depth in chain([0], self._depths()):
            for move, bounds in list(moves.items()):
                if depth:
                    self._narrow(bounds, depth)
                if not bounds.low < value <= bounds.high:
                    self.is_best[move] = moves.pop(move).low == value
            if not moves:
                return

    def loses_within(self, state: State, depth: int) -> bool:
        """Whether the other side can force a win from a later state, within so many moves."""
        return self._can_win(state, 1 - self._side, depth) == YES

    def _bounds(self, state: State, at_most: int) -> Bounds:
        if not state.over:
            return Bounds(state, -1, at_most)
        winners = winning_sides(state.game, state._position)
        value = (winners >> self._side & 1) - (winners >> (1 - self._side) & 1)
        return Bounds(state, value, value)

    def _depths(self) -> Iterator[int]:
        """The depths for iterative deepening.

        It goes one move deeper as long as that is much more work, and otherwise takes longer steps.
        A later question starts with a quick look for blunders, and then skips to the depth that the
        last question reached.
        """
        yield from range(1, min(self._depth - 1, 4))
        depth, step, start = max(1, self._depth - 1), 1, self._progress[NODES]
        while depth < MAX_DEPTH:
            before, self._depth = self._progress[NODES], depth
            yield depth
            step = 1 if self._progress[NODES] - before > (before - start) // 2 else 2 * step
            depth += step
        yield MAX_DEPTH

    def _narrow(self, bounds: Bounds, depth: int) -> None:
        """Ask whether we can force a win, and then whether the other side can."""
        if bounds.low < bounds.high == 1:
            answer = self._can_win(bounds.state, self._side, depth)
            bounds.low = 1 if answer == YES else bounds.low
            bounds.high = 0 if answer == NO else bounds.high
        if -1 == bounds.low < bounds.high:
            answer = self._can_win(bounds.state, 1 - self._side, depth)
            bounds.high = -1 if answer == YES else bounds.high
            bounds.low = 0 if answer == NO else bounds.low

    def _can_win(self, state: State, attacker: int, depth: int) -> int:
        if depth >= self._plies:
            self._make_stack(2 * depth)
        answer = MET_CHANCE if state.player == CHANCE else UNKNOWN
        while answer == UNKNOWN:
            check_stop()
            nodes = int(self._progress[NODES])
            if self.bar:
                self.bar.update(nodes - self.bar.done)
            if nodes >= self._max_nodes:
                raise OutOfNodes
            if nodes >= 8 * self._entries and self._entries < LARGE_TABLE:
                self._make_table(min(16 * self._entries, LARGE_TABLE), self._table)
            pause_at = min(nodes + (100_000 if self._compiled else 200), self._max_nodes)
            answer = self._run(state, attacker, depth, pause_at)
        if answer in _REASONS:
            raise self._unsolvable(_REASONS[answer])
        return answer

    def _run(self, state: State, attacker: int, depth: int, pause_at: int) -> int:
        question = state._position, attacker, depth, pause_at
        memory = self._progress, *self._stack, self._history, self._table
        try:
            return self._engine.run_on(self._compiled, alpha_beta, *question, *memory)
        except Demoted:  # ask again in Python, where positions have other fingerprints
            self._start_afresh(self._plies)
            return UNKNOWN

    def _start_afresh(self, plies: int = 16) -> None:
        self._compiled, self._progress[PLY] = self._engine.compiled, 0
        self._make_table(SMALL_TABLE, np.zeros(0, np.int64))
        self._make_stack(plies)

    def _make_stack(self, plies: int) -> None:
        positions = self._engine.room_for_positions(self._compiled, self._root._position, plies)
        frames = new_structs(FRAME, plies, self._compiled)
        queue = np.empty(plies * 2 * MAX_MOVES, np.int64)
        self._plies, self._stack = plies, (positions, frames, queue)

    def _make_table(self, entries: int, old: Buffer) -> None:
        """Old entries move to their first choice of place. The few that collide are forgotten."""
        kept = old.reshape(-1, 2)[old[1::2] != 0]
        self._entries, self._table = entries, np.zeros(2 * (entries + PROBES), np.int64)
        self._table.reshape(-1, 2)[kept[:, 0] & (entries - 1)] = kept

    def _unsolvable(self, reason: str) -> Unsolvable:
        return Unsolvable(f"cannot solve {self._root.game!r}: {reason}")


# The rest compiles. There is no recursion: the stack is in arrays, so a search can pause.

#: `progress` holds the ply that the search is at, and the nodes (calls of `apply`) so far.
PLY, NODES = 0, 1
#: One ply of the stack:
#:
#:   key, check   two fingerprints of its position
#:   nodes        the count of nodes when the search arrived here
#:   next, end    its untried moves are `queue[next:end]`. It is trying the one before
#:   answer       the answer from the moves that it has tried
#:
#: A move takes two numbers of the queue: its priority, with its index in the low bits, and itself.
FRAME = dict.fromkeys(["key", "check", "nodes", "next", "end", "answer"], np.int64)
#: The history heuristic has this many counters of the cut-offs that each move has caused.
HISTORY = 1 << 16
#: A position may be stored in any of this many entries in a row. If all are taken, it replaces the
#: one that took least work.
PROBES = 8
# An entry of the table is two numbers. The first is the position's `key`. The second is its
# `check` (32 bits), the work done (6), the depth (10), the best move's index (11) and the answer.
CHECK_AT, WORK_AT, DEPTH_AT, INDEX_AT = 29, 23, 13, 2


def alpha_beta(
    game: Game,
    root: Position,
    attacker: int,
    depth: int,
    pause_at: int,
    progress: Buffer,
    positions: Buffer,
    frames: Structs,
    queue: Buffer,
    history: Buffer,
    table: Buffer,
) -> int:
    """Can the attacker force a win? If UNKNOWN, it paused at `pause_at` nodes: call it again."""
    moves, ply = MoveList(), progress[PLY]
    put_copy(positions, 0, root)
    while progress[NODES] < pause_at:
        position, frame = positions[ply], frames[ply]
        frame.key, frame.nodes = fingerprint(position, attacker), progress[NODES]
        frame.check = fingerprint(position, 2 + attacker) & 0xFFFF_FFFF
        known = _probe(table, frame)
        answer = known & 3
        if answer == UNKNOWN or (answer == NOT_YET and known >> DEPTH_AT & 1023 < depth - ply):
            frame.next = frame.end = frames[ply - 1].end if ply else 0
            hint = known >> INDEX_AT & (MAX_MOVES - 1) if known else -1
            answer = _expand(game, position, attacker, hint, moves, progress, frame, queue, history)
            if answer < 0:
                return answer
            if answer == UNKNOWN and ply + 1 == depth:
                answer = NOT_YET
        while answer != UNKNOWN:  # pass it up, for as long as it settles the position above
            if ply == 0:
                progress[PLY] = 0
                return answer
            ply -= 1
            position, frame = positions[ply], frames[ply]
            cut_off = (position.player % 2 == attacker) == (answer == YES)
            if not cut_off:
                frame.answer = max(frame.answer, answer)
                answer = UNKNOWN if frame.next < frame.end else frame.answer
            if answer != UNKNOWN:
                work = bit_length(progress[NODES] - frame.nodes)
                index, move = queue[frame.next - 2] & (MAX_MOVES - 1), queue[frame.next - 1]
                found = work << WORK_AT | (depth - ply) << DEPTH_AT | index << INDEX_AT | answer
                _store(table, frame, found)
                if cut_off:
                    history[_history_slot(position, move)] += work * work
        put_copy(positions, ply + 1, positions[ply])
        game.apply(positions[ply + 1], _take_best(frames[ply], queue))
        progress[NODES] += 1
        ply += 1
    progress[PLY] = ply
    return UNKNOWN


def _expand(
    game: Game,
    position: Position,
    attacker: int,
    hint: int,
    moves: MoveList,
    progress: Buffer,
    frame: Struct,
    queue: Buffer,
    history: Buffer,
) -> int:
    """Try each move once. Those that end the game may give the answer, and the rest are queued.

    The move with the index `hint` was best last time, and goes first. The others go by the lead
    that they leave, and then by their history.
    """
    side, end, stuck = position.player % 2, frame.end, True
    find_moves(game, position, moves)
    if len(moves) > MAX_MOVES:
        return TOO_WIDE
    for n in range(len(moves)):
        move = nth_move(moves, n)
        if not game.allows(position, move):
            continue
        after, stuck = copy_of(position), False
        game.apply(after, move)
        progress[NODES] += 1
        if after.over:
            won = winning_sides(game, after) >> attacker & 1 == 1
            if won == (side == attacker):
                return YES if won else NO
        elif not 0 <= after.player < game.seats:
            return MET_CHANCE if after.player == CHANCE else NO_SUCH_SEAT
        else:
            ahead = int(max(-1024, min(lead(game, after, side), 1024))) + 1024
            credit = min(history[_history_slot(position, move)], 0xFFFF_FFFF)
            priority = 1 << 48 if n == hint else ahead << 32 | credit
            queue[end], queue[end + 1] = priority * MAX_MOVES + n, move
            end += 2
    if stuck:
        return STUCK
    answer = NO if side == attacker else YES  # unless a move in the queue does better
    frame.end, frame.answer = end, answer
    return UNKNOWN if end > frame.next else answer


def _take_best(frame: Struct, queue: Buffer) -> int:
    """The most promising move left. A cut-off usually comes early, so sorting would be wasted."""
    first = best = frame.next
    for other in range(first + 2, frame.end, 2):
        if queue[other] > queue[best]:
            best = other
    queue[first], queue[best] = queue[best], queue[first]
    queue[first + 1], queue[best + 1] = queue[best + 1], queue[first + 1]
    frame.next += 2
    return int(queue[first + 1])


def _history_slot(position: Position, move: int) -> int:
    """Moves may share a slot. That costs only speed."""
    return (2 * move + position.player % 2) & (HISTORY - 1)


def _find_entry(table: Buffer, frame: Struct) -> int:
    """The position's entry, or else an empty one, or else the one that took least work."""
    # The table has a power of two of entries, and PROBES more, so that no probe wraps round.
    chosen = first = 2 * int(frame.key & (len(table) // 2 - PROBES - 1))
    for entry in range(first, first + 2 * PROBES, 2):
        if table[entry + 1] == 0 or _matches(table, entry, frame):
            return entry
        if table[entry + 1] >> WORK_AT & 63 < table[chosen + 1] >> WORK_AT & 63:
            chosen = entry
    return chosen


def _matches(table: Buffer, entry: int, frame: Struct) -> bool:
    return bool(table[entry] == frame.key and table[entry + 1] >> CHECK_AT == frame.check)


def _probe(table: Buffer, frame: Struct) -> int:
    entry = _find_entry(table, frame)
    return table[entry + 1] if _matches(table, entry, frame) else 0


def _store(table: Buffer, frame: Struct, found: int) -> None:
    entry = _find_entry(table, frame)
    table[entry], table[entry + 1] = frame.key, frame.check << CHECK_AT | found
