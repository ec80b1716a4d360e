"""A store keeps finished games, and never answers for a rule or bot that has changed."""

import errno
import gzip
import os
import random
from functools import partial

import pytest

from gamelib import MCTS, Interrupted, Tricole, Triplets, bot, replay, simulate
from gamelib._simulation import store as stores
from gamelib._simulation.batches import Job
from gamelib._simulation.publishing import publish
from gamelib._simulation.simulate import timed_simulation
from tests.simulation.test_trust import Settings, Walk, anything
from tests.variants import TIC_TAC_TOE

SEARCHER = MCTS(simulations=3)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Simulate with a store, check that against a run without, and count the games it played."""
    play, played = Job.play, []

    def counting(job, first, count):
        played.append(count)
        return play(job, first, count)

    def run(game, bot, games, seed=1):
        played.clear()
        with monkeypatch.context() as patch:
            patch.setattr(Job, "play", counting)
            results = simulate(game, bot, games, seed=seed, workers=1, store=tmp_path)
        plain = simulate(game, bot, games, seed=seed or 0, workers=1)
        assert (results.equals(plain), results.attrs) == (True, plain.attrs)
        return sum(played)

    return run


@pytest.mark.parametrize("bot", ["random", SEARCHER])
def test_the_same_a_longer_and_a_shorter_run_play_only_what_is_missing(bot, run):
    assert [run(TIC_TAC_TOE, bot, games) for games in (20, 20, 30, 7)] == [20, 0, 10, 0]
    assert [run(TIC_TAC_TOE, bot, 5, seed) for seed in (2, None, None)] == [5, 5, 0]


@pytest.mark.parametrize("bot", ["random", anything])
def test_a_users_code_is_tried_on_a_few_games_and_an_edit_plays_them_all(bot, run, monkeypatch):
    assert run(Walk(), bot, 40) == 40
    assert run(Walk(), bot, 40) <= 3
    monkeypatch.setattr(Settings, "banned", "a walk that nobody takes")
    assert run(Walk(), bot, 40) == 40


def test_a_change_that_no_key_can_see_is_found_by_playing(run, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("flags"))

    def moody(state, rng):
        return state.moves()[len(os.listdir(folder))]

    assert run(TIC_TAC_TOE, moody, 10) == 10
    os.mkdir(os.path.join(folder, "flag"))
    assert run(TIC_TAC_TOE, moody, 10) > 10


def test_a_file_that_a_bot_reads_is_part_of_it(run, tmp_path_factory):
    weights = tmp_path_factory.mktemp("bot") / "weights.txt"

    def reader(state, rng):
        return weights.read_text() and rng.choice(state.moves())

    for text in ("1", "2"):
        weights.write_text(text)
        assert run(TIC_TAC_TOE, reader, 10) == 10


def test_a_bot_that_learns_gets_the_games_that_it_would_have_had(tmp_path):
    def moves(games, **store):
        seen = []

        def learner(state, rng):
            seen.append(state.player)
            return state.moves()[len(seen) // 4 % len(state.moves())]

        return list(simulate(TIC_TAC_TOE, learner, games, seed=1, workers=1, **store).moves)

    assert moves(5, store=tmp_path) == moves(5)
    assert moves(9, store=tmp_path) == moves(9)


def test_an_edit_of_ours_voids_the_store_only_if_it_changes_games(run, monkeypatch):
    run(TIC_TAC_TOE, SEARCHER, 40)
    monkeypatch.setattr(stores, "source_digest", lambda: "edited")
    assert 2 <= run(TIC_TAC_TOE, SEARCHER, 40) <= 3
    change_our_search(monkeypatch)
    assert run(TIC_TAC_TOE, SEARCHER, 40) > 40


def change_our_search(monkeypatch):
    monkeypatch.setattr(MCTS, "__call__", staticmethod(bot("easy").__call__))


def test_a_published_store_outlives_our_bots_and_never_plays(monkeypatch, tmp_path):
    stored = partial(simulate, TIC_TAC_TOE, SEARCHER, store=tmp_path)
    old, files = stored(20), list(tmp_path.rglob("*.gz"))
    (tmp_path / "published").touch()
    change_our_search(monkeypatch)
    monkeypatch.setattr(stores, "source_digest", lambda: "edited")
    monkeypatch.setattr(Job, "compile", None)
    assert stored(20).equals(old)
    for games, seed, has in ((21, 0, 20), (20, 1, 0)):
        with pytest.raises(ValueError, match=f"has {has} of these {games} games.*another folder"):
            stored(games, seed=seed)
    assert list(tmp_path.rglob("*.gz")) == files


def test_a_published_store_needs_no_random_games_and_keeps_none(tmp_path):
    (tmp_path / "published").touch()
    played = simulate(TIC_TAC_TOE, "random", 50, seed=3, store=tmp_path)
    assert played.equals(simulate(TIC_TAC_TOE, "random", 50, seed=3))
    assert [path.name for path in tmp_path.iterdir()] == ["published"]


def test_publishing_packs_a_store_and_loses_no_searching_game(tmp_path):
    stored = partial(simulate, TIC_TAC_TOE, store=tmp_path)
    stored("random", 30), stored(SEARCHER, 10)
    games = stored(SEARCHER, 25)
    publish(tmp_path)
    assert [path.name for path in tmp_path.glob("*/*")] == ["games.bz2"]
    assert stored(SEARCHER, 25).equals(games)
    with pytest.raises(ValueError, match="has 25 of these 26"):
        stored(SEARCHER, 26)


def test_a_method_of_ours_that_a_user_replaced_is_an_edit(run, monkeypatch):
    run(TIC_TAC_TOE, SEARCHER, 10)
    search = MCTS.__call__
    monkeypatch.setattr(MCTS, "__call__", lambda *arguments: search(*arguments))
    assert run(TIC_TAC_TOE, SEARCHER, 10) == 10


def test_a_bot_with_a_cache_or_luck_of_its_own_loses_no_games(tmp_path):
    seen = {}

    def caching(state, rng):
        return rng.choice(seen.setdefault(state.history, state.moves()))

    for player in (caching, lambda state, rng: random.choice(state.moves())):
        first, second = (timed_simulation(TIC_TAC_TOE, player, 9, store=tmp_path) for _ in "12")
        assert second[0].equals(first[0])
        assert second[1] == pytest.approx(first[1])  # the very games, with the time that they took


def test_the_key_of_a_run_is_the_same_in_every_release_and_python(tmp_path):
    class Ring(Triplets):
        bonus: float = 0.5

        def lay_out_grid(self):
            return super().lay_out_grid().joined()

        def set_up(self, position):
            position.scores[1] += sum(self.bonus for _ in "ab")

    jobs = [
        Job(Tricole(passing=False).start().play("B@c3"), (SEARCHER, bot("hard")), 1),
        Job(Ring(rows=4).start(), (bot("random"), anything), 0),
    ]
    assert [stores.Store(tmp_path, job)._key for job in jobs] == [
        "Tricole-5057f0edcfdfc10273d6",
        "Ring-23ee9309f2137f9b45f0",
    ]


def test_after_ctrl_c_the_same_call_goes_on(run, tmp_path, monkeypatch):
    play = Job.play

    def play_until_ctrl_c(job, first, count):
        if first:
            raise KeyboardInterrupt
        return play(job, first, count)

    with monkeypatch.context() as patch, pytest.raises(Interrupted):
        patch.setattr(Job, "play", play_until_ctrl_c)
        simulate(TIC_TAC_TOE, SEARCHER, 10, seed=1, workers=1, store=tmp_path)
    assert run(TIC_TAC_TOE, SEARCHER, 10) == 9


def test_an_interrupted_table_of_a_house_rule_replays(monkeypatch):
    whole, play = simulate(Walk(), games=200, seed=1), Job.play

    def play_until_ctrl_c(job, first, count):
        if first:
            raise KeyboardInterrupt
        return play(job, first, count)

    monkeypatch.setattr(Job, "play", play_until_ctrl_c)
    with pytest.raises(Interrupted) as stop:
        simulate(Walk(), games=200, seed=1, workers=1)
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
def test_damage_costs_only_the_games_that_it_touches(damage, run, tmp_path):
    run(Tricole(), "random", 3000)
    (file,) = tmp_path.rglob("*.gz")
    file.write_bytes(damage(file.read_bytes()))
    assert run(Tricole(), "random", 3000) > 0
    assert run(Tricole(), "random", 3000) == 0


def test_two_kernels_may_store_the_same_games(run, tmp_path, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    run(Tricole(), "random", 50)
    simulate(Tricole(), "random", 80, seed=1, store=other)
    (file,) = other.rglob("*.gz")
    file.rename(tmp_path / file.relative_to(other))
    assert run(Tricole(), "random", 100) == 20


def test_a_full_disk_loses_no_result(run, monkeypatch, capsys):
    write = stores.Store._write

    def write_until_full(store, record):
        if record.get("first"):
            raise OSError(errno.ENOSPC, "No space left on device")
        write(store, record)

    with monkeypatch.context() as patch:
        patch.setattr(stores.Store, "_write", write_until_full)
        run(Tricole(), "random", 50)
    assert "No space left" in capsys.readouterr().err
    assert run(Tricole(), "random", 50) == 49


def test_stored_games_say_how_long_they_took(tmp_path):
    first, again = (timed_simulation(Tricole(), "random", 50, store=tmp_path) for _ in range(2))
    assert again[1] == pytest.approx(first[1])
    assert replay(again[0], 7) == replay(first[0], 7)


def test_a_store_must_be_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError, match="must be a folder"):
        simulate(Tricole(), store=tmp_path / "file")
    with pytest.raises(TypeError, match="name of a folder"):
        simulate(Tricole(), store=True)
