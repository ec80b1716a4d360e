"""Everything that a person can do on a board, free of any page, so that tests can do it too."""

import base64
import contextlib
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from gamelib._board.coach import Coach, Review
from gamelib._board.jobs import Jobs
from gamelib._board.luck import Tally
from gamelib._board.players import Player, from_names, seat_players
from gamelib._board.session import Session
from gamelib._board.setup import Setup
from gamelib._core.game import Game, is_built_in
from gamelib._core.position import CHANCE
from gamelib._core.state import IllegalMove, State
from gamelib._pictures.picture import Picture, encode
from gamelib._pictures.stills import still
from gamelib._pictures.view import Refusal, View, view_of
from gamelib._records import Record, RecordError, read_record, write_record
from gamelib._system.files import write_atomically

PACE = 0.55
#: These mean something only in the position that the person was looking at.
_TIED_TO_POSITION = {"cell", "move", "roll", "rematch", "resume"}


class Controller:
    """`handle({"do": "cell", "value": "c3"})` calls `do_cell("c3")`, and so on."""

    def __init__(
        self,
        state: State,
        players: Sequence[Player],
        repaint: Callable[["Controller"], None] = lambda controller: None,
        seed: int | None = None,
        pace: float = PACE,
    ) -> None:
        self.jobs = Jobs(lambda: repaint(self))
        self.coach = Coach(self.jobs)
        self.serial = 0  # counts changes of position, so that a late click can be recognised
        self.refusal = self.notice = ""  # the answer to the last thing that a person did
        self.hint: str | None = None
        self.hint_wanted = False
        self.overlay = False
        self.tallies: dict[Game, Tally] = defaultdict(Tally)
        self.review: Review | None = None
        self.setup: Setup | None = None
        self.dialog = ""
        self.typed = ""  # a record that could not be read, kept for correcting
        self._rng, self._pace = random.Random(seed), pace
        with self.jobs.lock:
            self._begin(state, players)
            repaint(self)

    def handle(self, message: Mapping[str, Any]) -> Any:
        """Act on a message from the page. A few have an answer, such as a file to download."""
        with self.jobs.changing():
            action = message["do"]
            if action in _TIED_TO_POSITION and message.get("serial", self.serial) != self.serial:
                return None
            self.refusal = self.notice = ""
            try:
                return getattr(self, f"do_{action}")(message.get("value"))
            except IllegalMove as error:
                self.refusal = error.reason
            except Refusal as error:
                self.refusal = str(error)
        return None

    def close(self) -> None:
        with self.jobs.lock:
            self.session.pause()
            self.coach.forget()
            self._drop_review()

    @property
    def live(self) -> bool:
        """Whether the board is waiting for a person."""
        return self.session.awaits_person(self.session.state)

    def view(self) -> View:
        session = self.session
        return view_of(session.state, session.names, self._hands.get(self._actor()))

    def picture(self) -> Picture:
        with self.jobs.lock:
            return still(self.session.state, self.session.names)

    def record(self) -> str:
        return write_record(self.session.line[-1], self.session.names)

    # Playing

    def do_cell(self, value: str) -> None:
        """A click on "c3", or on "c3 1" where each seat has a board."""
        cell, _, owner = value.partition(" ")
        view = self._view_to_move()
        if owner and int(owner) != view.actor():
            raise Refusal(f"that is {self.session.names[int(owner)]}’s board")
        self.session.play(view.move_at(cell))

    def do_move(self, move: str) -> None:
        self._view_to_move()
        self.session.play(move)

    def do_roll(self, _: None) -> None:
        if self.live and self.session.state.player == CHANCE:
            self.session.roll()

    def do_tool(self, label: str) -> None:
        for tool in self.view().tools():
            if tool.label == label:
                self._hands[self._actor()], self.hint = tool.hand, None

    def _view_to_move(self) -> View:
        view = self.view()
        if view.state.over:
            raise Refusal("the game is over")
        if not self.live:
            seat = view.actor()
            raise Refusal(f"it is {'chance' if seat is None else view.names[seat]}’s turn")
        if view.state.player == CHANCE:
            raise Refusal(f"{view.chance_verb.lower()} first")
        return view

    def _actor(self) -> int | None:
        return view_of(self.session.state).actor()

    # Going back and forth

    def do_go(self, ply: int | str) -> None:
        self.session.go(int(ply))

    def do_undo(self, _: None) -> None:
        if (ply := self.session.undo_target()) is not None:
            self.session.go(ply)

    def do_redo(self, _: None) -> None:
        if (ply := self.session.redo_target()) is not None:
            self.session.go(ply)

    def do_pause(self, _: None) -> None:
        self.session.pause()

    def do_resume(self, _: None) -> None:
        self.jobs.failure = None
        self.session.resume()

    def do_step(self, _: None) -> None:
        self.session.step()

    # Advice

    def do_hint(self, _: None) -> None:
        self._view_to_move()
        self.hint_wanted = True
        self.coach.rate(self.session.state, self._rated)

    def do_overlay(self, _: None) -> None:
        self.overlay = not self.overlay
        self._rate_if_shown()

    def do_show(self, move: str) -> None:
        """Take up a rated move, ready to play."""
        self._hands[self._actor()], self.hint = self.view().hand_for(move), move

    def do_tab(self, tab: str) -> None:
        self.tab, line = tab, self.session.line
        if tab == "review" and line[-1].over and (self.review is None or self.review.failed):
            self.review = Review(line, self.jobs)

    def _rate_if_shown(self) -> None:
        if self.overlay and (self.live or self.session.paused or not self.session.at_latest):
            self.coach.rate(self.session.state, self._rated)

    def _rated(self) -> None:
        if self.hint_wanted and self.coach.ratings:
            self.do_show(self.coach.ratings[0].move)
        self.hint_wanted = False

    def _drop_review(self) -> None:
        if self.review:
            self.review.stop()
        self.review = None

    # Dialogs

    def do_dialog(self, name: str | None) -> None:
        self.dialog, self.typed = name or "", ""
        if name == "setup":
            self.setup = Setup(self.session.game, self.session.players, self._rng)

    def do_dismiss(self, _: None) -> None:
        self.jobs.failure = None

    def do_setup(self, change: Sequence[Any]) -> None:
        if self.setup:
            self.setup.change(*change)

    def do_start(self, _: None) -> None:
        if self.setup and not self.setup.problem:
            self._replace(self.setup.finished_game().start(), self.setup.players)

    def do_rematch(self, _: None) -> None:
        """The same rules, and the next player starts. Everyone keeps what they drafted."""
        game, (first, *others) = self.session.game, self.session.players
        if (draft := self.view().draft()) and (hands := game.options.get(draft.option)):
            game = game.replace(**{draft.option: (*hands[1:], hands[0])})
        self._replace(game.start(), [*others, first])

    # Records

    def do_download(self, suffix: str) -> dict[str, str]:
        content = self.record().encode() if suffix == ".txt" else encode(self.picture(), suffix)
        return {"name": self._stem() + suffix, "base64": base64.b64encode(content).decode()}

    def do_save(self, _: None) -> None:
        """Into the kernel's folder, under a name that is free."""
        paths = (Path(f"{self._stem()}-{n}.txt") for n in itertools.count(1))
        path = next(path for path in paths if not path.exists())
        try:
            write_atomically(path, self.record().encode())
        except OSError as error:
            raise Refusal(f"{path} could not be saved: {error.strerror}") from None
        self.notice = f"Saved as {path}, beside the notebook."

    def do_open(self, encoded: str) -> None:
        self._load(base64.b64decode(encoded))

    def do_load(self, text: str) -> None:
        self.typed = text
        self._load(text)

    def _load(self, data: bytes | str) -> None:
        game, players = self.session.game, self.session.players
        try:
            state, names, _ = _read(data, game)
        except RecordError as error:
            raise Refusal(str(error)) from None
        if names and list(names) != self.session.names:
            players = from_names(names)
        elif state.game.seats != game.seats:
            players = seat_players(None, state.game.seats)
        self._replace(state, players)

    def _stem(self) -> str:
        return type(self.session.game).__name__.lower()

    # One game after another

    def _replace(self, state: State, players: Sequence[Player]) -> None:
        if len(self.session.line) > 1:
            self._count(won=False)  # giving up is no way round a loss
        self.close()
        self.jobs.failure = None
        self._begin(state, players)

    def _begin(self, state: State, players: Sequence[Player]) -> None:
        self._hands: dict[int | None, Any] = {}
        self.dialog, self.setup, self.tab = "", None, "moves"
        # Only a person's own game, from its first move, goes towards their record.
        self.counts = state.game.seats == 1 and players[0].human and not state.history
        self.counted = False
        seed = self._rng.getrandbits(64)
        self.session = Session(state, players, self.jobs, self._moved, seed, self._pace)
        self.session.go(self.session.cursor)

    def _moved(self) -> None:
        session = self.session
        self.serial += 1
        self.refusal = self.notice = ""
        self.hint = None
        self.hint_wanted = False
        self.coach.forget()
        self._rate_if_shown()
        if self.review and self.review.line[-1] is not session.line[-1]:
            self._drop_review()
        if self.tab == "review" and self.review is None:
            self.tab = "moves"
        if session.state.over:
            self._count(won=bool(session.state.winners))

    def _count(self, won: bool) -> None:
        """The first ending stands, whatever is undone afterwards."""
        if self.counts and not self.counted:
            self.tallies[self.session.game].add(won)
            self.counted = True


def _read(data: bytes | str, game: Game) -> Record:
    """Any board opens a record of the three games, and a house rule's board its own as well."""
    if is_built_in(game):
        return read_record(data)
    try:
        return read_record(data, game)
    except RecordError as error:
        with contextlib.suppress(RecordError):
            return read_record(data)
        raise error
