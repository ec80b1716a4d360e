"""`playtests`: people's games, as a table like the bots'."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from gamelib._bots.bots import NAMED
from gamelib._model import Game, State, listing
from gamelib._records import LIMIT, Record, RecordError, read_record
from gamelib._simulation.batches import SOLE_WINNER, turns_in, winning_bits
from gamelib._simulation.simulate import describe

Played = str | os.PathLike[str] | State


def playtests(source: Played | Iterable[Played], game: Game | None = None) -> pd.DataFrame:
    """A table like `simulate`'s, from a folder of records or a list of paths or states.

    It also has the players' names, `name_0`, `name_1`, ..., and each game's `record`. A house rule
    must be given as `game`. Anything that is not a finished game of these rules is left out. It
    is named with the reason, both on screen and in `attrs["skipped"]`.

    >>> from gamelib import Tricole, win_rates
    >>> start = Tricole().start()
    >>> games = [start.play("B@c1", "B@c2", "B@c3", "pass", "pass"), start.play("pass", "pass")]
    >>> list(win_rates(playtests(games)).rate)
    [0.5, 0.0, 0.5]
    """
    if game is not None and not isinstance(game, Game):
        raise TypeError(f"game must be a game, such as Tricole() with its brackets, not {game!r}")
    records, skipped = {}, {}
    for name, played in _by_name(source).items():
        try:
            record = Record(played) if isinstance(played, State) else _read(played, game)
            if not record.state.over:
                raise ValueError(f"the game is unfinished, after {len(record.state.history)} moves")
            records[name] = record
        except (OSError, ValueError) as error:
            skipped[name] = getattr(error, "strerror", None) or str(error)
    game = game or _most_common([record.state.game for record in records.values()])
    for name, record in list(records.items()):
        if game and _undrafted(record.state.game) != _undrafted(game):
            skipped[name] = f"it is a game of {records.pop(name).state.game!r}, not of {game!r}"
    notes = [f"left out {name}: {reason}" for name, reason in skipped.items()]
    if game is None or not records:
        raise ValueError("\n".join(["there is no finished game to read", *notes]))
    table = _table(records, game)
    table.attrs["skipped"] = skipped
    copies = table.groupby("moves", sort=False)["record"].agg(list)
    notes += [f"{listing(names, 'and')} have the same moves" for names in copies if names[1:]]
    print("".join(f"gamelib: {note}\n" for note in notes), end="", file=sys.stderr)
    return table


def _by_name(source: Played | Iterable[Played]) -> dict[str, Path | State]:
    if isinstance(source, str | os.PathLike) and not (path := Path(source).expanduser()).is_file():
        return {entry.name: entry for entry in sorted(path.iterdir(), key=_natural_order)}
    items = source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    named: dict[str, Path | State] = {}
    for number, item in enumerate(items):
        if isinstance(item, State):
            named[f"item {number}"] = item
        elif isinstance(item, str | os.PathLike):
            named[os.fspath(item)] = Path(item).expanduser()
        else:
            raise TypeError(f"playtests reads a folder, or a list of paths or states, not {item!r}")
    return named


def _natural_order(path: Path) -> str:
    """Numbers are padded with zeros, so that game 2 comes before game 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name.lower())


def _read(path: Path, game: Game | None) -> Record:
    if path.exists() and not path.is_file():
        raise ValueError("it is a folder, and the files inside it are not read")
    with path.open("rb") as file:
        data = file.read(LIMIT + 1)
    if game and game._shipped:
        with suppress(RecordError):  # the record may differ from `game` only in its draft
            return read_record(data)
    return read_record(data, game)


def _undrafted(game: Game) -> Game:
    """Which colours a seat holds in Triplets makes no difference to play."""
    return game.replace(draft=None) if game._shipped and "draft" in game.options else game


def _recoloured(state: State, game: Game) -> State:
    """The same moves, in the colours of `game`'s draft."""
    if state.game == game:
        return state
    old, new = ("".join(getattr(rules, "draft")) for rules in (state.game, game))  # noqa: B009
    return game.start().play(*(new[old.index(move[0])] + move[1:] for move in state.history))


def _most_common(games: list[Game]) -> Game | None:
    top = Counter(map(_undrafted, games)).most_common(2)
    if len(top) == 2 and top[0][1] == top[1][1]:
        tied = f"there are as many games of {top[0][0]!r} as of {top[1][0]!r}"
        raise ValueError(f"{tied}: say which you want, as game=")
    if len(set(games)) == 1:
        return games[0]  # with its draft, since all the games share it
    return top[0][0] if top else None


def _table(records: dict[str, Record], game: Game) -> pd.DataFrame:
    ends, seats = [_recoloured(r.state, game) for r in records.values()], range(game.seats)
    names = [record.names or [None] * game.seats for record in records.values()]
    columns = {
        "winner": SOLE_WINNER[list(map(winning_bits, ends))],
        **{f"score_{seat}": [end.scores[seat] for end in ends] for seat in seats},
        "turns": [turns_in(end) for end in ends],
        "moves": [" ".join(end.history) for end in ends],
        **{f"name_{seat}": [at_table[seat] for at_table in names] for seat in seats},
        "record": list(records),
    }
    table = pd.DataFrame(columns, index=pd.RangeIndex(len(ends), name="game"))

    # A seat's advantage can be measured only if everybody sat about as often in each seat.
    # `sat` counts, for each seat, the games that each player had there.
    sat = [Counter(_who(record, seat) for record in records.values()) for seat in seats]
    same = all("" not in who and (who - sat[0]).total() <= 1 + len(ends) // 20 for who in sat)
    anybody = "people and bots" if set().union(*sat) & set(NAMED) else "people"
    players = [min(who) if len(who) == 1 and "" not in who else anybody for who in sat]
    table.attrs = describe(game.start(), players, None) | {"same_players": same, "by_chance": False}
    return table


def _who(record: Record, seat: int) -> str:
    """A bot's level, a person's name, or "" if the record does not say."""
    if record.players and record.players[seat].casefold() in NAMED:
        return record.players[seat].casefold()
    return re.sub(r"^Player \d$", "", record.names[seat]) if record.names else ""
