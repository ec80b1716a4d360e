"""A board's games as records, and the history of games that the browser keeps.

The browser's `localStorage` has one entry for each game. Its key is "gamelib 2|" and a digest of
its value, which is a `KeptGame` as JSON; 2 is the version of this format. Because the key depends
on the value, no board can overwrite another's entry. An entry is deleted only when another one
holds all of its moves, or when there are `LIMIT` newer ones.
"""

import contextlib
import hashlib
import itertools
import json
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gamelib._board.session import AGENTS, HUMAN, Agent, Attempt, Player, Seating, Session
from gamelib._model import CHANCE, Game, State, plural
from gamelib._pictures.view import Refusal
from gamelib._records import RecordError, read_record, write_record
from gamelib._system.files import write_atomically

LIMIT = 200
_PREFIX = "gamelib 2|"
_VERSION_1 = "gamelib 1|"  # then the notebook, the cell and the board; the value has a "record"
#: A record's first seat ends with this if the second team started.
_SECOND_TEAM = " for team B"
_LONGEST_NAME = 42  # the longest that the form allows, and a number after it
_COMMENT = re.compile(r'((?:[^"#]|"[^"]*")*+)(#.*)?')


def write(session: Session, state: State) -> str:
    """A record of the moves up to a state, with the players' names and their notes."""
    agents = [p.agent if isinstance(p.agent, str) else p.kind for p in session.players]
    if state.game._sides < state.game.seats and session.seating.first % 2:
        agents[0] += _SECOND_TEAM
    record = write_record(state, session.names, agents)
    lines = ["", *record.splitlines()]
    for number, note in session.notes.items():
        lines[number if number < len(lines) else -1] += note
    with contextlib.suppress(RecordError):  # a note must never make a game unreadable
        if session.notes and read_record(text := "\n".join(lines).lstrip() + "\n", state.game):
            return text
    return record


def _notes_in(record: str) -> dict[int, str]:
    """The comments in a record, by the number of the line that each ends or follows."""
    notes: dict[int, str] = {}
    number = 0
    for line in record.splitlines():
        text, comment = found.groups("") if (found := _COMMENT.fullmatch(line)) else (line, "")
        if text.strip() or not comment:  # a line that is only a comment is not counted
            number += 1
        if comment:
            notes[number] = notes.get(number, "") + ("  " if text.strip() else "\n") + comment
    return notes


def read(data: bytes | str, game: Game, bots: Sequence[Agent]) -> tuple[Session, list[str]]:
    """The game in a record, and the names of any of its bots that are not among `bots`.

    Any board opens a record of the three games, and a house rule's board opens its own too.
    """
    errors = []
    for rules in [None] if game._shipped else [game, None]:
        try:
            state, names, kinds = read_record(data, rules)
            break
        except RecordError as error:
            errors.append(str(error).replace("as load(path, game=...)", "to play()"))
    else:
        raise Refusal(errors[0])
    seats = state.game.seats
    names = tuple(name[:_LONGEST_NAME] for name in names) or ("",) * seats
    firsts = range(seats)  # the people who may have started
    if kinds and state.game._sides < seats:
        firsts = range(kinds[0].endswith(_SECOND_TEAM), seats, 2)
        kinds = (kinds[0].removesuffix(_SECOND_TEAM), *kinds[1:])
    found: list[Agent | None] = []
    for word in kinds or names:  # if the record has only names, "Easy bot" is still a bot
        # Two of a user's bots may have one name, so those that have no seat yet come first.
        agents = [*sorted(bots, key=lambda bot: any(bot is other for other in found)), *AGENTS]
        found.append(next((a for a in agents if _means(word.casefold(), a, bool(kinds))), None))
    missing = [kind for kind, agent in zip(kinds, found, strict=False) if agent is None]
    players = [Player(agent or HUMAN, name) for agent, name in zip(found, names, strict=True)]
    # A record lists seats, not people. "Player 2" in the first seat shows who started, so take
    # the order in which the most names are the usual ones.
    seatings = (_seating(players, first) for first in firsts)
    session = Session(state, min(seatings, key=lambda s: sum(bool(p.name) for p in s.people)))
    with contextlib.suppress(UnicodeError):
        session.notes = _notes_in(data if isinstance(data, str) else data.decode())
    return session, missing


def _means(word: str, agent: Agent, is_kind: bool) -> bool:
    """Whether a word in a record stands for an agent: "easy bot 2" does, and so may "easy"."""
    kind = re.escape(Player(agent).kind.casefold())
    return bool(re.fullmatch(f"{kind}( [1-4])?", word)) or (is_kind and word == agent)


def _seating(players: Sequence[Player], first: int) -> Seating:
    """A name that the board would give anyway is dropped, so that it follows a change of level."""
    named = Seating(tuple(Seating((), first).by_person(players)), first)
    usual = Seating(tuple(Player(player.agent) for player in named.people)).names
    pairs = zip(named.people, usual, strict=True)
    people = (Player(player.agent) if player.name == name else player for player, name in pairs)
    plain = Seating(tuple(people), first)
    return plain if plain.names == named.names else named


def save_beside_notebook(stem: str, content: bytes) -> Path:
    """Write a new file, unless one of the same kind has this content already."""
    paths = (Path(f"{stem}-{n}.txt") for n in itertools.count(1))
    try:
        path = next(p for p in paths if not p.exists() or p.read_bytes() == content)
        if not path.exists():
            write_atomically(path, content)
    except OSError as error:
        raise Refusal(f"the game could not be saved: {error.strerror}") from None
    return path


def digest(text: str) -> str:
    """Stored games hold these, so the method must never change."""
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class KeptGame(NamedTuple):
    record: str
    moves: str  # each has a space after it, so that `startswith` compares whole moves
    title: str
    resumable: bool  # a person was playing it, and it is not over
    board: str  # a digest of the state that was given to `play`
    time: float
    attempt: dict[str, Any]  # the fields of an `Attempt`, but for its rolls

    @property
    def seed(self) -> str:
        return str(self.attempt["seed"])

    def is_part_of(self, moves: str, seed: str) -> bool:
        return self.seed == seed and moves.startswith(self.moves)


def moves_of(state: State) -> str:
    return "".join(f"{move} " for move in state.history)


class History:
    """One board's copy of the browser's history. `merge` and `changes` keep the two alike."""

    def __init__(self, start: State) -> None:
        self.games: dict[str, KeptGame] = {}  # by key, oldest first
        self.attempts: dict[str, Attempt] = {}  # by seed
        self._start, self._board = start, digest(repr(start))
        self._in_browser: set[str] = set()

    def keep(self, session: Session) -> None:
        """Add a game as it now stands."""
        self.attempts[session.attempt.seed] = session.attempt
        with contextlib.suppress(RecordError):  # some house rules cannot be written as records
            if len(session.line) > 1:
                self._add([self._kept(session, self._board)])

    def _kept(self, session: Session, board: str) -> KeptGame:
        last = session.line[-1]
        attempt = {name: value for name, value in vars(session.attempt).items() if name != "rolls"}
        moves = plural(sum(state.player != CHANCE for state in session.line[:-1]), "move")
        title = f"{type(last.game).__name__}, {moves}{', finished' if last.over else ''}"
        title += f" · {', '.join(session.names)}"
        resumable = bool(session.people) and not last.over
        record = write(session, last)
        return KeptGame(record, moves_of(last), title, resumable, board, time.time(), attempt)

    def merge(self, stored: Mapping[str, str]) -> None:
        """Take in all that the browser has. An entry that cannot be read is left alone."""
        games, self._in_browser = [], set()
        for key, value in stored.items():
            with contextlib.suppress(ValueError, TypeError, KeyError, Refusal):
                game = self._read_entry(key, json.loads(value))
                theirs = Attempt(**game.attempt)
                ours = self.attempts.setdefault(theirs.seed, theirs)
                ours.helped |= theirs.helped
                ours.rolls_seen = max(ours.rolls_seen, theirs.rolls_seen)
                if ours.won is None:
                    ours.won, ours.played_at = theirs.won, max(ours.played_at, theirs.played_at)
                games.append(game._replace(time=float(game.time)))
                self._in_browser.add(key)
        self._add(games)

    def _read_entry(self, key: str, value: dict[str, Any]) -> KeptGame:
        if key.startswith(_PREFIX):
            return KeptGame(**value)
        if not key.startswith(_VERSION_1):
            raise ValueError("a later version wrote this")
        session, _ = read(value["record"], self._start.game, [])
        session.attempt = Attempt(digest(key + value["record"]), repr(session.game), False)
        kept = self._kept(session, key.rpartition("|")[2])
        return kept._replace(record=value["record"])

    def _add(self, games: Sequence[KeptGame]) -> None:
        """Add games. Drop those that are a part of a longer one, and those that are too old."""
        keys = {id(game): key for key, game in self.games.items()}  # to save computing them again
        branches: dict[str, list[KeptGame]] = {}  # by seed
        for game in sorted([*self.games.values(), *games], key=lambda g: (len(g.moves), g.time)):
            shorter = branches.get(game.seed, [])
            branches[game.seed] = [g for g in shorter if not g.is_part_of(game.moves, game.seed)]
            branches[game.seed].append(game)
        kept = sorted(itertools.chain(*branches.values()), key=lambda game: game.time)
        # Of an old Solo game only the result is kept, since the player's record depends on it.
        old = (game for game in kept[:-LIMIT] if game.attempt["counts"])
        kept = [g._replace(record="", moves="") if g.record else g for g in old] + kept[-LIMIT:]
        self.games = {keys.get(id(g)) or _PREFIX + digest(_as_json(g)): g for g in kept}

    def changes(self) -> dict[str, str | None]:
        """What the browser must store, and then what it may delete, to have the same games."""
        known, self._in_browser = self._in_browser, set(self.games)
        new = {key: _as_json(game) for key, game in self.games.items() if key not in known}
        return new | dict.fromkeys(known - self._in_browser)

    def others(self, session: Session) -> dict[str, KeptGame]:
        """Every game but the one on the board, newest first."""
        current = moves_of(session.line[-1]), session.attempt.seed
        games = reversed(self.games.items())
        return {key: game for key, game in games if game.record and not game.is_part_of(*current)}

    def offer(self, session: Session, since: float) -> str | None:
        """The key of the latest unfinished game that suits this board, if it is recent enough."""
        rules, start, seen = repr(self._start.game), moves_of(self._start), set()
        for key, game in self.others(session).items():
            suits = game.attempt["rules"] == rules and game.moves.startswith(start)
            is_newest_branch = game.seed not in seen
            if game.resumable and is_newest_branch and (suits or game.board == self._board):
                return key if game.time > since else None
            seen.add(game.seed)
        return None

    def attempt_with(self, state: State) -> Attempt | None:
        """The latest attempt that went through a state. Its record is that same game again."""
        rules, moves = repr(state.game), moves_of(state)
        for game in reversed(self.games.values()) if moves else ():
            if game.attempt["rules"] == rules and game.moves.startswith(moves):
                return self.attempts[game.seed]
        return None

    def tally(self, current: Attempt) -> tuple[int, list[int]]:
        """A lone player's losses since their last win, and how many games each win took.

        A game that was left unfinished is a loss, unless it is the one on the board.
        """
        losses, wins = 0, []
        for attempt in sorted(self.attempts.values(), key=lambda attempt: attempt.played_at):
            is_done = attempt.played_at and (attempt is not current or attempt.won is not None)
            if attempt.counts and attempt.rules == current.rules and is_done:
                wins += [losses + 1] if attempt.won else []
                losses = 0 if attempt.won else losses + 1
        return losses, wins


def _as_json(game: KeptGame) -> str:
    return json.dumps(game._asdict())
