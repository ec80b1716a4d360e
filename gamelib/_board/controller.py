"""Everything that a person can do on a board. It needs no browser, so tests can do it too."""

import base64
import contextlib
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from gamelib._board import coach, history
from gamelib._board.jobs import Bots, Jobs
from gamelib._board.session import Attempt, Seating, Session, rolls_before
from gamelib._board.setup import Setup
from gamelib._model import CHANCE, IllegalMove, State, listing
from gamelib._pictures import Picture
from gamelib._pictures.view import Refusal, View, view_of

#: These actions are dropped if the position has changed since the person saw it.
_TIED_TO_POSITION = {"cell", "move", "roll", "rematch", "resume", "show", "bring_back"}


class Controller:
    """`handle({"do": "cell", "value": "c3"})` calls `do_cell("c3")`, and so on."""

    def __init__(self, state: State, seating: Seating, repaint: Callable[[Self], None]) -> None:
        # A house rule and a user's bots cannot be found by name, so keep those given to `play`.
        self.own_game = state.game
        self.own_bots = [player.agent for player in seating.people if callable(player.agent)]
        self.jobs = Jobs(lambda: repaint(self))
        self.bots, self.history = Bots(self.jobs), history.History(state)
        self.session = Session(state, seating)
        self.serial = 0  # counts changes of position, so that a late click can be recognised
        self.refusal = self.notice = ""  # the answer to the last thing that a person did
        self.tab, self.dialog = "moves", ""
        self.hint: str | None = None
        self.hint_wanted = self.ratings_shown = False
        self.ratings: list[coach.RatedMove] | None = None  # of the state on show, best first
        self.review: coach.Review | None = None
        self.setup: Setup | None = None
        self.typed: str | None = None  # the text in the record box, if a person has changed it
        self._typed_over = state  # the end of the game that the box showed before that
        self._hands: dict[int | None, Hashable] = {}  # by seat
        self._on_page: bool | None = None  # None until the board is first displayed
        self._played_at = 0.0  # when a person last moved on this board, or changed its game
        with self.jobs.changing():
            self._position_changed()

    def handle(self, message: Mapping[str, Any]) -> object:
        """Act on a message from the page. A few have an answer, which is a file to download."""
        with self.jobs.changing():
            action = message["do"]
            if action in _TIED_TO_POSITION and message.get("serial", self.serial) != self.serial:
                return None
            self.refusal = self.notice = ""
            try:
                return getattr(self, f"do_{action}")(message.get("value"))
            except (IllegalMove, Refusal) as error:
                self.refusal = error.reason if isinstance(error, IllegalMove) else str(error)
        return None

    @property
    def choosing(self) -> bool:
        """Whether a person is to choose a move, and not only to roll."""
        return self.session.awaits_person and self.session.state.player != CHANCE

    @property
    def holder(self) -> int | None:
        """The seat whose hand is on show: that of the next person to move, if there is one."""
        session, mover = self.session, view_of(self.session.state).mover()
        if not (session.people and session.at_latest) or session.state.over:
            return mover
        return next((seat for seat in session.people if seat >= (mover or 0)), session.people[0])

    def view(self) -> View:
        session, seat = self.session, self.holder
        view = view_of(session.state, session.names, session.seating.first)
        view.hand = self._hands.get(seat)
        view.waiting = seat if seat in session.people and not self.choosing else None
        return view

    def picture(self) -> Picture:
        with self.jobs.lock:
            session = self.session
            return view_of(session.state, session.names, session.seating.first).with_scores()

    # Playing

    def do_cell(self, value: str) -> None:
        """A click on "c3", or on "c3 1" if each seat has its own board."""
        cell, _, owner = value.partition(" ")
        view = self._view_to_move()
        if owner and int(owner) != view.mover():
            raise Refusal(f"that is {view.names[int(owner)]}’s board")
        self.do_move(view.move_at(cell))

    def do_move(self, move: str) -> None:
        before, attempt = self._view_to_move().state, self.session.attempt
        after = before.play(move)
        if rolls_before(before) < attempt.rolls_seen:  # the player knows the next roll
            attempt.mark_helped()
        self._played_at = time.time()
        self._play_on(after)

    def do_roll(self, _: None) -> None:
        session, state = self.session, self.session.state
        if not session.at_latest:  # it has been rolled before
            self.do_go(session.cursor + 1)
        elif session.awaits_person and state.player == CHANCE:
            self._played_at = time.time()
            self._play_on(state.play(session.attempt.roll(state)))

    def do_tool(self, label: str) -> None:
        for tool in self.view().tools():
            if tool.label == label:
                self._hands[self.holder], self.hint = tool.hand, None

    def _view_to_move(self) -> View:
        """The view, or a Refusal if no person may choose a move now."""
        view = self.view()
        if view.state.over:
            raise Refusal("the game is over")
        if not self.session.awaits_person:
            seat = view.mover()
            raise Refusal(f"it is {'chance' if seat is None else view.names[seat]}’s turn")
        if view.state.player == CHANCE:
            raise Refusal(f"{view.chance_verb.lower()} first")
        return view

    def _play_on(self, state: State) -> None:
        """Go on to `state`. If later moves had been played, Undo can bring them back."""
        if self.session.at_latest:
            self.session.extend(state)
        else:
            self.session, self._played_at = self.session.branch(state), time.time()
        self.session.attempt.note_move(state)
        self._keep()
        self._position_changed()

    def _keep(self) -> None:
        # A bot's opening move alone is not a game that a person would want back.
        if self._played_at or not self.session.people:
            self.history.keep(self.session)

    def _position_changed(self) -> None:
        self.serial += 1
        self.refusal = self.notice = ""
        self.hint, self.hint_wanted, self.ratings = None, False, None
        self.jobs.cancel("turn", "ratings")
        if self.review and self.review.line[-1] is not self.session.line[-1]:
            self.jobs.cancel("review")
            self.review, self.tab = None, "moves" if self.tab == "review" else self.tab
        self._start_jobs()

    def _start_jobs(self) -> None:
        """Start whatever is due: compiling, a bot's turn, or the ratings."""
        session = self.session
        if self._on_page is False:
            return
        if self._on_page or self.serial > 1:  # a board that nobody sees need not be compiled
            self.bots.prepare(session)
        if session.at_latest and not session.paused:
            self.bots.take_turn(session, self._play_on)
        self._rate_if_wanted()

    def do_on_page(self, shown: bool) -> None:
        """Bots stop when the board is closed or its cell is run again, and go on if it returns."""
        self._on_page = shown
        if not shown:
            self.jobs.cancel(*self.jobs.running)
        self._start_jobs()

    def do_pause(self, _: None) -> None:
        self.session.paused = True
        self._position_changed()

    def do_resume(self, _: None) -> None:
        """Let the bots play on from the state on show."""
        self.jobs.failure = None
        if self.session.at_latest:
            self.session.paused = False
            self._position_changed()
        else:
            self._play_on(self.session.state)

    def do_step(self, _: None) -> None:
        self.session.paused = True
        if self.session.at_latest:
            self.bots.take_turn(self.session, self._play_on)
        else:
            self.do_go(self.session.cursor + 1)

    # Going to another position, or another game

    def do_go(self, ply: int | str) -> None:
        self.session.cursor = max(0, min(int(ply), len(self.session.line) - 1))
        self._position_changed()

    def do_undo(self, _: None) -> None:
        if isinstance(target := self.session.undo_target(), Session):
            self.do_bring_back(None)
        elif target is not None:
            self.do_go(target)

    def do_redo(self, _: None) -> None:
        if isinstance(target := self.session.redo_target(), Session):
            self._switch(target)
        elif target is not None:
            self.do_go(target)

    def do_bring_back(self, key: str | None) -> None:
        """Open a game from the history or, with no key, go back to the one that this replaced."""
        if game := self.history.games.get(key or ""):
            try:
                self._open(game.record, self.history.attempts[game.seed])
            except Refusal:  # its rule has been edited, or belongs to another board
                self.typed, self.dialog = self.typed or game.record, "record"
                raise
        elif not key and (old := self.session.replaced):
            old.undone = {old.cursor: self.session}
            self._switch(old)

    def _replace(self, session: Session) -> None:
        """Put a new game on the board. Undo returns to the old one, unless it has no moves."""
        old = self.session
        session.replaced = old if len(old.line) > 1 else old.replaced
        self.dialog, self.setup, self.jobs.failure = "", None, None
        self._switch(session)

    def _switch(self, session: Session) -> None:
        if session.attempt is not self.session.attempt:  # another game, not a branch of this one
            self._hands, self.tab, self.bots.note = {}, "moves", ""
        self.session, self._played_at = session, time.time()
        self._position_changed()

    def offer(self) -> str | None:
        """The key of an unfinished game that is newer than anything played on this board."""
        return self.history.offer(self.session, self._played_at) if self.session.people else None

    def do_history(self, stored: Mapping[str, str]) -> None:
        self.history.merge(stored)

    # Advice

    def do_hint(self, _: None) -> None:
        self._view_to_move()
        self.hint_wanted = True
        self._rate_if_wanted()

    def do_ratings(self, _: None) -> None:
        self.ratings_shown = not self.ratings_shown
        self._rate_if_wanted()

    def _rate_if_wanted(self) -> None:
        state = self.session.state
        if self.bots.thinking or not (self.hint_wanted or self.ratings_shown):
            return
        if self.ratings is not None:
            self._show_ratings(self.ratings)
        elif state.player not in (None, CHANCE) and not state._why_stuck():
            pace = coach.RATING_SECONDS / 4  # the slider may be only passing over this state
            self.jobs.start("ratings", partial(coach.rate, state), self._show_ratings, pace)

    def _show_ratings(self, ratings: list[coach.RatedMove]) -> None:
        self.session.attempt.mark_helped()
        self._keep()
        if self.hint_wanted and ratings:
            self.do_show(ratings[0].move)
        self.ratings, self.hint_wanted = ratings, False

    def do_show(self, move: str) -> None:
        """Show a move as the hint, and put what it needs in the player's hand."""
        self._hands[self.holder], self.hint = self.view().hand_for(move), move

    def do_tab(self, tab: str) -> None:
        if tab == "review" and self.session.line[-1].over:
            self.review = self.review or coach.Review(self.session.line, self.jobs)
            self.review.go_on()
        self.tab = tab if tab != "review" or self.review else self.tab

    def do_mistake(self, index: str) -> None:
        """Go back to a mistake from the review, with the better move on show."""
        if self.review:
            ply, seat, _, played, better = self.review.mistakes[int(index)]
            self.do_go(ply)
            self.do_show(better)
            self.notice = f"{self.session.names[seat]} chose {played}. {better} was better."

    # Dialogs

    def do_dialog(self, name: str | None) -> None:
        self._take_notes()
        self.dialog = name or ""
        if name == "setup":
            self.setup = self.setup or Setup(self.session, self.own_game, self.own_bots)

    def do_dismiss(self, _: None) -> None:
        self.jobs.failure = None

    def do_clear(self, _: None) -> None:
        self.bots.printout.text = ""

    def do_setup(self, change: Sequence[str]) -> None:
        if self.setup:
            self.setup.change(*change)

    def do_start(self, _: None) -> None:
        if self.setup and not self.setup.problem:
            self._replace(self.setup.new_session())

    def do_rematch(self, _: None) -> None:
        """The same rules, and the next player starts."""
        form = Setup(self.session, self.own_game, self.own_bots)
        form.starter = (self.session.seating.first + 1) % form.game.seats
        self._replace(form.new_session())

    # Records

    def record(self, part: str = "game") -> str:
        """The record of the whole "game", of the game up to this "position", or as "typed"."""
        if part == "typed" and self.typed is not None:
            return self.typed
        session = self.session
        return history.write(session, session.state if part == "position" else session.line[-1])

    def do_type(self, text: str | None) -> None:
        if self.typed is None:
            self._typed_over = self.session.line[-1]
        self.typed = text

    def typed_notes(self) -> Session | None:
        """What the record box holds, if typing has changed only this game's notes and players."""
        shown = self._typed_over
        if self.typed is not None and any(shown is state for state in self.session.line):
            with contextlib.suppress(Refusal):
                typed, _ = history.read(self.typed, self.own_game, self.own_bots)
                if (typed.game, typed.state.history) == (shown.game, shown.history):
                    return typed
        return None

    def _take_notes(self) -> None:
        """Typed notes and names become part of the game, so that they last as it goes on."""
        if typed := self.typed_notes():
            session, has_new_players = self.session, typed.seating != self.session.seating
            session.notes, session.seating, self.typed = typed.notes, typed.seating, None
            self.history.keep(session)
            if has_new_players:
                self._position_changed()

    def _file(self, part: str) -> tuple[str, bytes]:
        """A name and the content for a record's file. One that could not be opened is refused."""
        self._take_notes()
        record = self.record(part)
        session, _ = history.read(record, self.own_game, self.own_bots)
        return type(session.game).__name__.lower(), record.encode()

    def do_download(self, part: str) -> dict[str, str]:
        """Send the browser a record, or a picture if `part` is ".svg" or ".png"."""
        if part.startswith("."):
            name, content = type(self.session.game).__name__.lower(), self.picture()._encode(part)
        else:
            (name, content), part = self._file(part), ".txt"
        return {"name": name + part, "base64": base64.b64encode(content).decode()}

    def do_save(self, part: str) -> None:
        path = history.save_beside_notebook(*self._file(part))
        self.notice = f"Saved as {path}, in the notebook’s folder."

    def do_open(self, encoded: str) -> None:
        self._open(base64.b64decode(encoded))

    def do_load(self, _: None) -> None:
        self._open(self.record("typed"))
        self.typed = None

    def _open(self, data: bytes | str, attempt: Attempt | None = None) -> None:
        session, missing = history.read(data, self.own_game, self.own_bots)
        session.attempt = attempt or self.history.attempt_with(session.state) or session.attempt
        session.attempt.remember_rolls(session.line)
        session.paused = not session.people
        self._replace(session)
        self._keep()
        if missing:
            self.notice = f"This board has no {listing(missing, 'or')}, so a person plays."
