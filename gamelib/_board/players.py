"""Who sits at each seat."""

from collections.abc import Sequence
from typing import Any, NamedTuple

HUMAN = "human"
LEVELS = ("random", "greedy", "easy", "medium", "hard")
OPPONENT = "medium"
LONGEST_NAME = 40


class Player(NamedTuple):
    mind: Any  # HUMAN, the name of a bot, or a bot
    name: str = ""  # only if somebody chose one

    @property
    def human(self) -> bool:
        return isinstance(self.mind, str) and self.mind == HUMAN

    @property
    def kind(self) -> str:
        if isinstance(self.mind, str):
            return "Human" if self.human else f"{self.mind.capitalize()} bot"
        return str(getattr(self.mind, "__name__", None) or type(self.mind).__name__)


def seat_players(minds: Any, seats: int) -> list[Player]:
    """Check what was given to `play`. By default, a person starts against bots."""
    usual = [HUMAN, *[OPPONENT] * (seats - 1)]
    if minds is None:
        minds = usual
    elif isinstance(minds, str) or callable(minds):
        minds = [minds]
    minds = list(minds)
    if len(minds) != seats:
        raise ValueError(f"players needs one for each seat, such as {usual}; not {minds!r}")
    for mind in minds:
        if not (mind in (HUMAN, *LEVELS) if isinstance(mind, str) else callable(mind)):
            raise ValueError(
                f"a player is a function (state, rng) -> move, or one of "
                f"{', '.join(map(repr, (HUMAN, *LEVELS)))}; not {mind!r}"
            )
    return [Player(mind) for mind in minds]


def names_of(players: Sequence[Player]) -> list[str]:
    """What to call each seat. Namesakes are told apart by their seats."""
    names = [
        player.name or (f"Player {seat + 1}" if player.human else player.kind)
        for seat, player in enumerate(players)
    ]
    return [f"{n} {seat + 1}" if names.count(n) > 1 else n for seat, n in enumerate(names)]


def from_names(names: Sequence[str]) -> list[Player]:
    """The players of a record: the board saves a bot under the name of its level."""
    players = []
    for seat, name in enumerate(names):
        bots = (Player(level) for level in LEVELS)
        bot = next((bot for bot in bots if name in (bot.kind, f"{bot.kind} {seat + 1}")), None)
        players.append(
            bot or Player(HUMAN, "" if name == f"Player {seat + 1}" else name[:LONGEST_NAME])
        )
    return players
