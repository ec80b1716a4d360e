"""From a table back to its games: `replay` and `move_table`.

A table of random and greedy games has no moves in it, so they are played again from the seed, and
checked against the checksums in its `attrs`. Other tables have a `moves` column.
"""

import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamelib._bots.bots import bot
from gamelib._compiler.engine import engine_for
from gamelib._model import (
    BUILT_IN,
    CHANCE,
    NO_MOVE,
    Game,
    MoveList,
    Position,
    State,
    copy_of,
    whole_number,
    winning_sides,
)
from gamelib._model.moves import is_on_offer
from gamelib._model.playout import Buffer, count_allowed, find_moves
from gamelib._model.sets import times_plus
from gamelib._simulation.batches import SOLE_WINNER, Batch, Job, Numbers, turns_in
from gamelib._simulation.keys import source_key
from gamelib._system.files import digest
from gamelib._system.progress import ProgressBar

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: Of a table's `attrs`. Format 1 has no checksums, and in 1 and 2 `winner` is a nullable integer.
FORMAT = 3
#: A run's checksums are added up in this many blocks, so that checking a game is quick.
_BLOCKS = 64
_SAMPLE_GAMES, _ROWS_TO_CHECK, _GAMES_AT_ONCE, _BYTES_A_TURN = 8, 100, 2000, 100
#: Multiplying by it mixes the bits of a number, for a hash table.
_MIX = 0x2545_F491_4F6C_DD1D
_ALWAYS_FITS, _UNLIKELY_TO_FIT = 50_000_000, 64_000_000_000
#: A house rule cannot be written in `attrs`, so those that have been simulated are remembered here.
house_rules: dict[tuple[str, str], Game] = {}


def replay(results: pd.DataFrame, i: int, game: Game | None = None) -> State:
    """The final state of game number `i` of a table from `simulate`, however sorted or filtered.

    It is that very game, or an error. Once a house rule's table has been saved and read into
    another kernel, pass the rule as `game`.

    >>> from gamelib import Tricole, simulate
    >>> results = simulate(Tricole(), games=1000, seed=1)
    >>> best = replay(results, results.score_0.idxmax())
    >>> bool(best.scores[0] == results.score_0.max())
    True
    """
    start = starting_state(results, game)
    row = results[game_numbers(results) == whole_number("i", i, 0)].head(1)
    if not len(row):
        raise KeyError(f"game {i} is not in this table")
    _check_rules(results, row, start)
    ((_, log),) = _logs(row, start)
    end = start.play(*map(start.game._notation.name, log[:-1].tolist()))
    if not end.over:
        raise _mismatch()
    _check_results(row, np.array([turns_in(end)]), np.array([end.scores]))
    return end


def move_table(results: pd.DataFrame, game: Game | None = None) -> pd.DataFrame:
    """A row for each turn of the games in a table from `simulate`. Shakes are not turns.

    The columns are `game`, `turn` (from 1), `player`, `move`, `choices` (how many moves were
    legal), `points` (the mover's gain) and the scores after the move. Triplets and Tricole add
    `colour` and `cell`, and Tricole the `tricoles` scored. Terzetto adds the `shake`, its
    `pattern` (one of 13) and whether it `fitted`. `game` is as in `replay`.

    >>> from gamelib import Tricole, simulate
    >>> turns = move_table(simulate(Tricole(), games=100, seed=1))
    >>> bool((turns.tricoles.map(len) == turns.points).all())
    True
    """
    return turn_table(results, game, with_text=True)


def turn_table(
    results: pd.DataFrame, game: Game | None, log: Numbers | None = None, with_text: bool = False
) -> pd.DataFrame:
    """`move_table`. Unless it is `with_text`, it has only the columns of numbers, which is quicker.

    A `log` from `Simulated` saves playing the games again. `results` must be the run's first rows.
    """
    start = starting_state(results, game)
    if not len(results):
        raise ValueError("the table has no games, so there are no moves")
    if log is not None and len(ends := np.flatnonzero(log == NO_MOVE)) >= len(results):
        logs = iter([(results, log[: ends[len(results) - 1] + 1])])
    else:
        _check_rules(results, results, start)
        logs = _logs(results, start)
    if "turns" in results:
        lengths = results["turns"].to_numpy(np.int32) - turns_in(start)
    else:
        batches = (follow(start, log).batch for _, log in _logs(results, start))
        lengths = np.concatenate([batch.turns for batch in batches]) - turns_in(start)
    game, size, done = start.game, int(lengths.sum()), 0
    refuse_if_too_big(size * _BYTES_A_TURN)
    names = ["turn", "player", "move", "choices", "note", "points"]
    names += [f"score_{seat}" for seat in range(game.seats)]
    columns: dict[str, Any] = {"game": game_numbers(results).astype(np.int32).repeat(lengths)}
    # Numbers become text once for each different move and note, not once for each row.
    by_note, notes_so_far = defaultdict[str, list[object]](list), 0
    with ProgressBar(len(results), "games") as bar:
        for rows, moves in logs:
            batch, facts, points, notes = follow(start, moves, with_notes=with_text)
            _check_results(rows, batch.turns, batch.scores)
            facts[4] += notes_so_far
            for name, part in zip(names, [*facts, *points], strict=True):
                if not done:
                    columns[name] = np.empty(size, part.dtype)
                columns[name][done : done + len(part)] = part
            for name, texts in game._note_columns(notes).items() if with_text else ():
                by_note[name] += texts
            done, notes_so_far = done + facts.shape[1], notes_so_far + len(notes)
            bar.update(len(rows))
    note = columns.pop("note")
    if with_text:
        columns["move"], played = pd.factorize(columns["move"], size_hint=1024)
        spell = game._notation.name
        by_move = [{"move": spell(move), **game._move_columns(move)} for move in played.tolist()]
        columns |= _looked_up(pd.DataFrame(by_move), columns["move"])
        columns |= _looked_up(pd.DataFrame(by_note), note)
    table = pd.DataFrame(columns, copy=False)
    table.attrs = {name: results.attrs[name] for name in ("game", "bots", "seed", "seats", "sides")}
    return table


def _looked_up(table: pd.DataFrame, rows: NDArray[Any]) -> dict[str, Any]:
    return {str(name): table[name].array.take(rows) for name in table}


class Followed(NamedTuple):
    """What a log of moves showed. `facts` and `points` have a column for each turn."""

    batch: Batch
    #: The turn's number, the player, the move, how many moves were legal, and a place in `notes`.
    facts: NDArray[np.int32]
    #: The mover's gain, and then each seat's score.
    points: NDArray[Any]
    #: Each different note that the game made of a move. A note is two numbers.
    notes: Numbers


def follow(start: State, log: Numbers, with_notes: bool = False) -> Followed:
    """Play through whole games. ValueError if a move is not legal, or a game does not end."""
    game, position, size = start.game, start._position, len(log)
    games = np.count_nonzero(log == NO_MOVE)
    winners, turns = np.empty(games, np.int8), np.empty(games, np.int32)
    scores = np.empty((games, game.seats), position._score_dtype)
    facts = np.empty((5, size), np.int32)
    points = np.empty((1 + game.seats, size), np.int32 if scores.dtype == np.int64 else float)
    notes = np.empty((size if with_notes else 0, 2), np.int64)
    slots = np.zeros(1 << len(notes).bit_length(), np.int32)
    buffers = (array.ravel() for array in (winners, turns, scores, facts, points, notes, slots))
    rows = engine_for(game).run(_follow, position, turns_in(start), log, *buffers)
    if rows < 0:
        raise _mismatch()
    found = notes[: facts[4, :rows].max(initial=-1) + 1]
    return Followed(Batch(winners, turns, scores), facts[:, :rows], points[:, :rows], found)


def _follow(
    game: Game,
    start: Position,
    earlier_turns: int,
    log: Buffer,
    winners: Buffer,
    turns: Buffer,
    scores: Buffer,
    facts: Buffer,
    points: Buffer,
    notes: Buffer,
    slots: Buffer,
) -> int:
    """The engine's part of `follow`. It returns the number of turns, or -1."""
    moves, position, size = MoveList(), copy_of(start), len(log)
    games = row = known = 0
    turn = earlier_turns
    for n in range(size):
        move, seat = log[n], position.player
        if position.over != (move == NO_MOVE):
            return -1
        if move == NO_MOVE:
            winners[games], turns[games] = winning_sides(game, position), turn
            for seat in range(game.seats):
                scores[games * game.seats + seat] = position.scores[seat]
            position, turn, games = copy_of(start), earlier_turns, games + 1
            continue
        find_moves(game, position, moves)
        if not (is_on_offer(moves, move) and game.allows(position, move)):
            return -1
        before = copy_of(position)
        game.apply(position, move)
        if seat == CHANCE:
            continue
        note = 0
        if len(notes):
            note = _place_of(game._note(before, move, position), notes, slots, known)
            known = max(known, note + 1)
        turn += 1
        facts[row], facts[size + row], facts[2 * size + row] = turn, seat, move
        facts[3 * size + row], facts[4 * size + row] = count_allowed(game, before, moves), note
        points[row] = position.scores[seat] - before.scores[seat]
        for seat in range(game.seats):
            points[(1 + seat) * size + row] = position.scores[seat]
        row += 1
    return row


def _place_of(note: tuple[int, int], notes: Buffer, slots: Buffer, known: int) -> int:
    """Find a note among the `known` ones, or add it. `slots` is a hash table of places plus 1."""
    low, high = note
    slot = times_plus(times_plus(high, _MIX, low), _MIX, 0)
    slot = times_plus(slot ^ slot >> 32, _MIX, 0) >> 32
    while True:
        slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            notes[2 * known], notes[2 * known + 1], slots[slot] = low, high, known + 1
        place: int = slots[slot] - 1
        if notes[2 * place] == low and notes[2 * place + 1] == high:
            return place


def log_of(game: Game, games: Sequence[str]) -> Numbers:
    """The numbers of the moves in these texts, with NO_MOVE after each game's last."""
    code = cache(lambda text: NO_MOVE if text == "\0" else game._notation.code(text))
    return np.fromiter(map(code, " \0 ".join([*games, ""]).split()), np.int64)


def _logs(results: pd.DataFrame, start: State) -> Iterator[tuple[pd.DataFrame, Numbers]]:
    """A table's rows, some at a time, each time with the log of their moves."""
    if not results.attrs["moves_kept"]:
        first = 0
        for numbers, _, log in _job(results, start).logs(np.array(game_numbers(results))):
            yield results.iloc[first : (first := first + len(numbers))], log
    elif "moves" not in results:
        raise ValueError("these bots cannot be run again, so the table needs its moves column")
    else:
        for first in range(0, len(results), _GAMES_AT_ONCE):
            rows = results.iloc[first : first + _GAMES_AT_ONCE]
            yield rows, log_of(start.game, rows["moves"].tolist())


def _job(results: pd.DataFrame, start: State) -> Job:
    return Job(start, tuple(map(bot, results.attrs["bots"])), results.attrs["seed"])


def game_numbers(results: pd.DataFrame) -> Numbers:
    if results.index.name == "game":
        return results.index.to_numpy(np.int64)
    if "game" in results and pd.api.types.is_integer_dtype(results["game"]):
        return results["game"].to_numpy(np.int64)
    raise ValueError("this table has lost its game numbers: keep the index that simulate gave it")


def starting_state(results: pd.DataFrame, game: Game | None) -> State:
    """Where the games in a table began, under the rules that they were played by."""
    if not isinstance(results, pd.DataFrame):
        raise TypeError(f"results must be a table from simulate, not {type(results).__name__}")
    attrs = results.attrs
    if "rules_key" not in attrs:
        raise ValueError(
            "this table has lost its attrs, which say how it was made: pandas drops them when "
            "runs are joined, and a CSV file does not hold them"
        )
    if attrs.get("format", 1) > FORMAT:
        raise ValueError(f"this table needs gamelib {attrs['version']} or later")
    if game is None and attrs["house_rule"]:
        game = house_rules.get((attrs["game"], attrs["rules_key"]))
        if game is None:
            raise ValueError(f"these games used a house rule: pass it as game={attrs['game']}")
    game = game or BUILT_IN[attrs["game"].partition("(")[0]](**attrs["options"])
    if repr(game) != attrs["game"]:
        raise ValueError(f"these are games of {attrs['game']}, not of {game!r}")
    return game.start().play(*attrs["history"])


def sample_key(job: Job, games: int) -> str:
    """A key for the moves and results of a run's first games, whichever rows a table still has."""
    parts = list(job.logs(np.arange(min(games, _SAMPLE_GAMES), dtype=np.int64)))
    name = job.start.game._notation.name
    moves = ("." if move == NO_MOVE else name(move) for *_, log in parts for move in log.tolist())
    winners = [bits for _, batch, _ in parts for bits in batch.winners.tolist()]
    scores = [row for _, batch, _ in parts for row in batch.scores.astype(float).tolist()]
    return digest(*moves, repr(winners), repr(scores))


class BlockSums:
    """The sum of the games' checksums in each block of a run."""

    def __init__(self, games: int) -> None:
        self.size = -(-games // _BLOCKS)
        self._sums = np.zeros(-(-games // self.size), np.uint32)

    def add(self, numbers: Numbers, batch: Batch) -> str:
        """All the sums so far, with eight digits for each block."""
        assert batch.checksums is not None
        np.add.at(self._sums, (numbers // self.size).astype(np.intp), batch.checksums)
        return self._sums.astype(">u4").tobytes().hex()


def _check_rules(results: pd.DataFrame, wanted: pd.DataFrame, start: State) -> None:
    """Raise unless the rules as they are now give the `wanted` rows the games that they had."""
    attrs, game = results.attrs, start.game
    is_house_rule = attrs["house_rule"] or not game._shipped
    if "sample_key" in attrs:
        job = _job(results, start)
        if sample_key(job, attrs["games"]) != attrs["sample_key"]:
            raise _changed(game)
        if is_house_rule and not _sums_hold(job, attrs, game_numbers(wanted)):
            raise _changed(game)
    elif is_house_rule and attrs["rules_key"] != source_key(game):
        # There are no checksums, so only the results can show that the rule still holds.
        if "score_0" not in results and attrs.get("format") == FORMAT:
            raise _changed(game, "may have")
        sample = (wanted if attrs["moves_kept"] else results).head(_ROWS_TO_CHECK)
        for rows, log in _logs(sample, start):
            batch = follow(start, log).batch
            _check_results(rows, batch.turns, batch.scores)
            winners = np.nan_to_num(SOLE_WINNER[batch.winners], nan=-1).tolist()
            if "winner" in rows and rows["winner"].fillna(-1).tolist() != winners:
                raise _mismatch()


def _sums_hold(job: Job, attrs: Mapping[Hashable, Any], wanted: Numbers) -> bool:
    sums = BlockSums(attrs["games"])
    for block in np.unique(wanted // sums.size).tolist():
        end = min((block + 1) * sums.size, attrs["games"])
        numbers = np.arange(block * sums.size, end, dtype=np.int64)
        for first, stop in attrs.get("unplayed", ()):
            numbers = numbers[(numbers < first) | (numbers >= stop)]
        digits = slice(8 * block, 8 * block + 8)
        found = sums.add(numbers, job.play_with_logs(numbers))[digits] if len(numbers) else None
        if found != attrs.get("checksums", "")[digits]:
            return False
    return True


def _check_results(rows: pd.DataFrame, turns: NDArray[Any], scores: NDArray[Any]) -> None:
    found = {"turns": turns, **{f"score_{seat}": column for seat, column in enumerate(scores.T)}}
    if any(name in rows and (rows[name].to_numpy() != found[name]).any() for name in found):
        raise _mismatch()


def _mismatch() -> ValueError:
    return ValueError(
        "played again, the games do not match the table: either the table was edited, "
        "or the rules have changed, or they depend on something outside the position"
    )


def _changed(game: Game, have: str = "have") -> ValueError:
    return ValueError(
        f"the rules of {game!r} {have} changed since these games were played, or something "
        "that they read has: put it back as it was, or simulate again"
    )


def refuse_if_too_big(needed: int) -> None:
    if needed > _ALWAYS_FITS:
        try:
            import psutil

            free = psutil.virtual_memory().available
        except ImportError:  # as in a browser
            free = min(sys.maxsize, _UNLIKELY_TO_FIT)
        if needed > free:
            raise MemoryError(
                f"that many games need {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB "
                "is free: run fewer at a time, each run with its own seed"
            )
