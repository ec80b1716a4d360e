"""A store keeps finished games, and never answers for a rule or bot that has changed."""

import errno
import gzip
import os
import random
import sys
from functools import partial

import pytest

from gamelib import MCTS, Interrupted, Tricole, bot, replay, simulate
from gamelib._simulation.store import publish
from tests.simulation.test_elsewhere import run_script
from tests.simulation.test_trust import Settings, Walk, anything
from tests.variants import TIC_TAC_TOE

SEARCHER = MCTS(simulations=3)


def games_in(folder):
    """How many games have been written to the files of a store that is not packed."""
    lines = []
    for file in folder.rglob("*.gz"):
        try:
            lines += gzip.decompress(file.read_bytes()).splitlines()[1:]
        except Exception:
            continue
    return sum(line.partition(b'"turns":[')[2].partition(b"]")[0].count(b",") + 1 for line in lines)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Simulate with a store, check that against a run without, and count the games that it adds."""
    folder = tmp_path / "store"

    def run(game, bot, games, seed=1):
        before = games_in(tmp_path)
        results = simulate(game, bot, games, seed=seed, workers=1, store=folder)
        plain = simulate(game, bot, games, seed=seed or 0, workers=1)
        assert (results.equals(plain), results.attrs) == (True, plain.attrs)
        return games_in(tmp_path) - before

    monkeypatch.setattr("gamelib._simulation.store.cache_folder", lambda: tmp_path / "cache")
    run.folder = folder
    return run


@pytest.mark.parametrize("bot", ["random", SEARCHER, anything])
@pytest.mark.parametrize("game", [TIC_TAC_TOE, Walk()], ids=["built in", "house rule"])
def test_the_same_a_longer_and_a_shorter_run_play_only_what_is_missing(game, bot, run):
    assert [run(game, bot, games) for games in (20, 20, 30, 7)] == [20, 0, 10, 0]
    assert [run(game, bot, 5, seed) for seed in (2, None, None)] == [5, 5, 0]


@pytest.mark.parametrize("bot", ["random", anything])
def test_an_edit_of_a_rule_starts_afresh_even_if_it_changes_no_stored_game(bot, run, monkeypatch):
    assert run(Walk(), bot, 40) == 40
    monkeypatch.setattr(Settings, "banned", "a walk that nobody takes")
    assert run(Walk(), bot, 40) == 40


BOT = """
import dataclasses, functools, typing, numpy as np
LIMIT, WEIGHTS, NAMES = 11, np.array([12.0]), {"a": {13}}
unrelated = moves = 1

@functools.cache
def helper(n=14):
    return n + 15

@dataclasses.dataclass(slots=True)
class Taste:
    depth: int = 16
    _hidden = 17

    @property
    def more(self):
        return 18 + self._hidden

class Limits(typing.NamedTuple):
    most: int = 22

def make(closed, taste, extra=lambda: 19 + Limits().most):
    def player(state, rng):
        "A docstring."
        if helper() + LIMIT + WEIGHTS[0] + min(NAMES["a"]) + closed + taste.more + extra() < 0:
            return None  # a comment
        return rng.choice(state.moves())
    return player

player = make(20, Taste(21))
"""


def bot_from(text, tmp_path):
    (file := tmp_path / f"{os.urandom(4).hex()}.py").write_text(text)
    exec(compile(text, file, "exec"), space := {"__name__": "__main__"})
    return space["player"]


def test_any_edit_of_a_bots_code_or_values_starts_afresh(run, tmp_path):
    assert run(TIC_TAC_TOE, bot_from(BOT, tmp_path), 3) == 3
    for number in range(11, 23):
        assert run(TIC_TAC_TOE, bot_from(BOT.replace(str(number), "99"), tmp_path), 3) == 3, number
    for old, new in ("A docstring", "Another"), ("a comment", "more"), ("moves = 1", "moves = 2"):
        assert run(TIC_TAC_TOE, bot_from(BOT.replace(old, new), tmp_path), 3) == 0, old


def test_another_kernel_finds_the_games_of_a_users_rule_and_bot(tmp_path):
    script = f"""{BOT}
from gamelib import Tricole, simulate

class Late(Tricole):
    banned = {{"a1", "b2", "c3"}}

    def allows(self, position, move):
        return len(self.banned) > 0

simulate(Late(), player, 3, store="store")
"""
    for hash_seed in "12":
        run_script(tmp_path, script, PYTHONHASHSEED=hash_seed)
    assert games_in(tmp_path) == 3


def test_a_module_that_a_bot_imports_as_it_plays_is_part_of_it(run, tmp_path, monkeypatch):
    def importer(state, rng):
        import my_weights

        return my_weights.weight() and rng.choice(state.moves())

    monkeypatch.syspath_prepend(tmp_path)
    for weight in (1, 22):
        (tmp_path / "my_weights.py").write_text(f"def weight(): return {weight}")
        assert [run(TIC_TAC_TOE, importer, 3) for _ in "12"] == [3, 0]
        del sys.modules["my_weights"]


def test_a_file_that_a_bot_reads_is_part_of_it(run, tmp_path):
    weights = tmp_path / "weights.txt"

    def reader(state, rng):
        return weights.read_text() and rng.choice(state.moves())

    for text in ("1", "2"):
        weights.write_text(text)
        assert run(TIC_TAC_TOE, reader, 10) == 10


@pytest.mark.parametrize("choose", [min, random.choice])
def test_a_change_that_no_key_can_see_is_found_by_playing(choose, run, tmp_path_factory, capsys):
    folder = str(tmp_path_factory.mktemp("flags"))

    def moody(state, rng):
        return choose(state.moves()[-1:] if os.listdir(folder) else state.moves())

    assert [run(TIC_TAC_TOE, moody, 10) for _ in "12"] == [10, 0]
    os.mkdir(os.path.join(folder, "flag"))
    assert [run(TIC_TAC_TOE, moody, 10) for _ in "12"] == [10, 0]
    assert "played afresh" in capsys.readouterr().err


def test_a_bot_that_learns_gets_the_games_that_it_would_have_had(tmp_path):
    def moves(games, **store):
        seen = []

        def learner(state, rng):
            seen.append(state.player)
            return state.moves()[len(seen) // 4 % len(state.moves())]

        return list(simulate(TIC_TAC_TOE, learner, games, seed=1, workers=1, **store).moves)

    for games in (5, 5, 9):
        assert moves(games, store=tmp_path) == moves(games)


def test_a_bot_with_a_cache_loses_no_games(tmp_path):
    seen = {}

    def caching(state, rng):
        return rng.choice(seen.setdefault(state.history, state.moves()))

    first, second = (simulate(TIC_TAC_TOE, caching, 9, store=tmp_path) for _ in "12")
    assert second.equals(first)
    assert games_in(tmp_path) == 9


def test_a_method_of_ours_that_a_user_replaced_is_an_edit(run, monkeypatch):
    run(TIC_TAC_TOE, SEARCHER, 10)
    search = MCTS.__call__
    monkeypatch.setattr(MCTS, "__call__", lambda *arguments: search(*arguments))
    assert run(TIC_TAC_TOE, SEARCHER, 10) == 10


def upgrade(monkeypatch, new_search):
    """As if gamelib had been upgraded since the games were stored."""
    monkeypatch.setattr("gamelib._simulation.store.source_digest", lambda: f"later {new_search}")
    if new_search:
        monkeypatch.setattr(MCTS, "__call__", staticmethod(bot("easy").__call__))


def test_an_upgrade_voids_a_run_only_if_it_changes_its_games(run, monkeypatch):
    run(TIC_TAC_TOE, SEARCHER, 40)
    upgrade(monkeypatch, new_search=False)
    assert run(TIC_TAC_TOE, SEARCHER, 40) == 0
    upgrade(monkeypatch, new_search=True)
    assert run(TIC_TAC_TOE, SEARCHER, 40) == 40


def listing(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_what_a_published_store_lacks_is_played_once_and_kept_elsewhere(run):
    run(TIC_TAC_TOE, "random", 30), run(TIC_TAC_TOE, SEARCHER, 4), run(TIC_TAC_TOE, SEARCHER, 10)
    publish(run.folder)
    before = listing(run.folder)
    assert [path.name for path in run.folder.glob("*/*")] == ["games.bz2"]
    assert [run(TIC_TAC_TOE, SEARCHER, games) for games in (10, 12, 12)] == [0, 2, 0]
    assert [run(TIC_TAC_TOE, SEARCHER, 3, seed=2) for _ in "12"] == [3, 0]
    assert run(TIC_TAC_TOE, "random", 30) == 0  # those are quicker to play than to read
    assert listing(run.folder) == before


def test_a_published_run_outlives_our_bots_but_is_never_mixed_with_them(run, monkeypatch, capsys):
    stored = partial(simulate, TIC_TAC_TOE, SEARCHER, seed=1, store=run.folder)
    old = stored(20)
    publish(run.folder)
    upgrade(monkeypatch, new_search=True)
    assert stored(20).equals(old)
    assert [run(TIC_TAC_TOE, SEARCHER, 21) for _ in "12"] == [21, 0]
    assert "played afresh" in capsys.readouterr().err
    assert stored(20).equals(old)


def test_after_ctrl_c_the_same_call_goes_on(run, tmp_path):
    def tired(state, rng):
        if os.path.isdir(tmp_path / "tired") and games_in(run.folder) + len(os.listdir(run.folder)):
            raise KeyboardInterrupt
        return rng.choice(state.moves())

    (tmp_path / "tired").mkdir()
    run.folder.mkdir()
    with pytest.raises(Interrupted) as stop:
        simulate(Walk(), tired, 10, seed=1, workers=1, store=run.folder)
    (tmp_path / "tired").rmdir()
    assert run(Walk(), tired, 10) == 10 - len(stop.value.results) < 10


def test_an_interrupted_table_of_a_house_rule_replays(tmp_path, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    whole = simulate(Walk(), games=200, seed=1)
    monkeypatch.setattr(gzip.GzipFile, "flush", interrupt)
    with pytest.raises(Interrupted) as stop:
        simulate(Walk(), games=200, seed=1, workers=1, store=tmp_path)
    assert len(stop.value.results) < 200
    assert replay(stop.value.results, 0) == replay(whole, 0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) * 2 // 3],  # a killed kernel
        lambda data: data[:-40] + bytes(40),
        lambda data: b"",
        lambda data: gzip.compress(gzip.decompress(data).replace(b'"turns":[', b'"turns":[1')),
    ],
)
def test_damaged_games_are_played_again(damage, run):
    run(Tricole(), "random", 3000)
    (file,) = run.folder.rglob("*.gz")
    file.write_bytes(damage(file.read_bytes()))
    assert run(Tricole(), "random", 3000) > 0
    assert run(Tricole(), "random", 3000) == 0


def test_two_kernels_may_store_the_same_games(run, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    run(Tricole(), "random", 50)
    simulate(Tricole(), "random", 80, seed=1, store=other)
    (file,) = other.rglob("*.gz")
    file.rename(run.folder / file.relative_to(other))
    assert run(Tricole(), "random", 100) == 20


def test_a_full_disk_loses_no_result(run, monkeypatch, capsys):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(gzip.GzipFile, "write", full)
        assert run(Tricole(), "random", 50) == 0
    assert "No space left" in capsys.readouterr().err
    assert run(Tricole(), "random", 50) == 50


def test_a_store_must_be_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError, match="must be a folder"):
        simulate(Tricole(), store=tmp_path / "file")
    with pytest.raises(TypeError, match="name of a folder"):
        simulate(Tricole(), store=True)


def test_a_run_has_the_same_folder_in_every_version_of_python(tmp_path):
    """Stores are found by this name, the studies' among them, so it must never change."""

    class Bonus(Tricole):
        points: int = 2

        def set_up(self, position):
            super().set_up(position)
            position.scores[1] += self.points

    def prefers_blue(state, rng: object = None):
        return max(state.moves(), key=lambda move: [move.startswith(f"{c}@") for c in "BR"])

    simulate(Bonus(), prefers_blue, 1, store=tmp_path)
    assert [folder.name for folder in tmp_path.iterdir()] == ["Bonus-2-55ac8b116bfe521da9cc"]
