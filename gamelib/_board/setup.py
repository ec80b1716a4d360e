"""The choices made before a game: rules, players, who starts, and any draft."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from gamelib._board.players import HUMAN, LEVELS, LONGEST_NAME, OPPONENT, Player
from gamelib._core.game import BUILT_IN, MOST_SEATS, Game, defaults_of
from gamelib._pictures.view import View, view_of


class Setup:
    """`game` is always the last valid choice, and `problem` says what is wrong with a later one."""

    def __init__(self, game: Game, players: Sequence[Player], rng: random.Random) -> None:
        self.kinds = {**BUILT_IN, type(game).__name__: type(game)}
        self.game = game
        self.options: dict[str, Any] = game.options
        self.problem = ""
        self.seated = [*players, *[Player(OPPONENT)] * (MOST_SEATS - len(players))]
        own_bots = [player.mind for player in players if callable(player.mind)]
        self.minds = [HUMAN, *LEVELS, *{id(bot): bot for bot in own_bots}.values()]
        self.starter: int | None = 0  # None draws lots
        self.picks: list[str] | None = None  # None unless there is a draft
        self._rng = rng
        self._lot = rng.random()
        if (draft := self.view.draft()) and draft.option in self.options:
            hands = self.options.pop(draft.option)
            self.picks = [letter for round in zip(*hands, strict=True) for letter in round]
            self.game = type(game)(**self.options)

    @property
    def view(self) -> View:
        return view_of(self.game.start())

    @property
    def players(self) -> list[Player]:
        """In the order of play."""
        seats = self.game.seats
        first = int(self._lot * seats) if self.starter is None else self.starter % seats
        return self.seated[first:seats] + self.seated[:first]

    def change(self, field: str, *values: Any) -> None:
        """A change from the form: `("name", "0", "Ann")` calls `set_name("0", "Ann")`."""
        getattr(self, f"set_{field}")(*values)

    def set_game(self, name: str) -> None:
        self._try(self.kinds[name], {})

    def set_variant(self, name: str) -> None:
        self._try(type(self.game), self.view.variants[name])

    def set_advice(self) -> None:
        if advice := self.view.advice():
            self._try(type(self.game), {**self.options, **advice.options})

    def set_option(self, name: str, value: object) -> None:
        options = {**self.options, name: _typed(value, defaults_of(self.game)[name])}
        if value == "":
            del options[name]
        self._try(type(self.game), options)

    def set_mind(self, row: str, choice: str) -> None:
        self.seated[int(row)] = self.seated[int(row)]._replace(mind=self.minds[int(choice)])
        self._let_bots_pick()

    def set_name(self, row: str, name: str) -> None:
        name = " ".join(name.split())[:LONGEST_NAME]
        self.seated[int(row)] = self.seated[int(row)]._replace(name=name)

    def set_starter(self, row: str) -> None:
        self.starter = int(row) if row else None
        self.set_drafting(self.picks is not None)

    def set_drafting(self, drafting: bool) -> None:
        """Begin the draft afresh, or do without."""
        self.picks = [] if drafting and self.view.draft() else None
        self._let_bots_pick()

    def picker(self) -> int | None:
        """The seat whose turn it is to pick."""
        draft, seats = self.view.draft(), self.game.seats
        if draft is None or self.picks is None or len(self.picks) == draft.each * seats:
            return None
        return len(self.picks) % seats

    def unpicked(self) -> list[str]:
        draft = self.view.draft()
        return (
            [letter for letter in draft.pool if letter not in (self.picks or ())] if draft else []
        )

    def set_pick(self, letter: str) -> None:
        if self.picks is not None and self.picker() is not None and letter in self.unpicked():
            self.picks.append(letter)
            self._let_bots_pick()

    def finished_game(self) -> Game:
        """The game to play. What is left of a draft is dealt."""
        draft, seats = self.view.draft(), self.game.seats
        if draft is None or self.picks is None:
            return self.game
        picks = [*self.picks, *self.unpicked()][: draft.each * seats]
        hands = tuple("".join(picks[seat::seats]) for seat in range(seats))
        return self.game.replace(**{draft.option: hands})

    def _let_bots_pick(self) -> None:
        seat = self.picker()
        if seat is not None and not self.players[seat].human:
            self.set_pick(self._rng.choice(self.unpicked()))

    def _try(self, kind: type[Game], options: Mapping[str, object]) -> None:
        self.options = dict(options)
        old = self.view.draft(), self.game.seats
        try:
            game = kind(**options)
            game.start()
        except (TypeError, ValueError) as error:
            self.problem = str(error)
            return
        self.game, self.problem = game, ""
        if (self.view.draft(), game.seats) != old:
            self.set_drafting(self.picks is not None)


def _typed(value: object, default: object) -> object:
    """A form sends text. Whatever is not a number is left for the game to accept or refuse."""
    if isinstance(value, str) and not isinstance(default, str):
        for number in (int, float):
            try:
                return number(value)
            except ValueError:
                continue
    return value
