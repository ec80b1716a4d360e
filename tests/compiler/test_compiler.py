import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gamelib
from gamelib import Game, replay, simulate
from gamelib._compiler import backend
from gamelib._compiler.engine import expecting, tiered
from tests.variants import VARIANTS

pytest.importorskip("llvmlite")
PRIZE = [1]


class OneMove(Game):
    named_moves = ("go",)

    def apply(self, position, move):
        position.scores[0] = self.prize(position)
        position.over = True

    def prize(self, position):
        return sum(PRIZE)


def outcome(game):
    results = simulate(game, games=1)
    return results.score_0[0], results.attrs["engine"]


def python(code, folder, **environment):
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(Path(gamelib.__file__).parents[1])} | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), done.stderr


@pytest.mark.parametrize("game", VARIANTS, ids=repr)
def test_compiled_and_interpreted_play_the_same_games(game, monkeypatch):
    def histories():
        runs = [simulate(game, "random", 12, seed=5), simulate(game, "greedy", 1, seed=5)]
        return [replay(run, i).history for run in runs for i in run.index], runs[0].attrs["engine"]

    compiled, path = histories()
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    assert path == "compiled"
    assert histories() == (compiled, "interpreted")


def test_code_that_is_not_yet_optimised_plays_the_same_games(monkeypatch, tmp_path):
    class Fresh(gamelib.Terzetto):
        """No engine has met this rule."""

    levels, address_of = [], backend.address_of

    def noting(text, level):
        levels.append(level)
        return address_of(text, level)

    monkeypatch.setattr(backend, "address_of", noting)
    monkeypatch.setenv("GAMELIB_CACHE", str(tmp_path))
    with tiered():
        quick = simulate(Fresh(), "greedy", games=20, seed=1)
        with expecting(seconds=1):
            assert quick.equals(simulate(Fresh(), "greedy", games=20, seed=1))
    assert quick.equals(simulate(Fresh(), "greedy", games=20, seed=1))
    assert list(dict.fromkeys(levels)) == [backend.QUICK, backend.LIGHT, backend.FULL]


def test_a_changed_variable_or_method_is_followed(monkeypatch):
    assert outcome(OneMove()) == (1, "compiled")
    monkeypatch.setitem(globals(), "PRIZE", [2])
    assert outcome(OneMove()) == (2, "compiled")
    PRIZE.append(3)
    assert outcome(OneMove()) == (5, "compiled")

    def prize(self, position):
        return 7

    monkeypatch.setattr(OneMove, "prize", prize)
    assert outcome(OneMove()) == (7, "compiled")


def test_ordinary_python_runs_interpreted_and_says_why_once(capsys):
    class Wordy(OneMove):
        def prize(self, position):
            return len({"a": position.player, "b": 2})

    assert outcome(Wordy()) == outcome(Wordy()) == (2, "interpreted")
    assert capsys.readouterr().err.count("Wordy runs as ordinary Python") == 1


def test_a_rule_that_would_differ_when_compiled_is_not_compiled():
    class Huge(OneMove):
        def prize(self, position):
            return (position.player + 3) ** 50 % 1000

    assert outcome(Huge()) == (3**50 % 1000, "interpreted")


def test_a_comprehension_never_reads_an_outer_name_that_it_sets_later():
    class Unset(OneMove):
        def prize(self, position):
            y = position.player
            return sum(x * y for x in range(3) for y in (2, y))

    class LeftOver(OneMove):
        def prize(self, position):
            return sum(x for x in (position.player,) for _ in range(3) for x in (x + 1,))

    with pytest.raises(UnboundLocalError):
        simulate(Unset(), games=1)
    assert outcome(LeftOver())[0] == 1 + 2 + 3


def test_a_bad_index_in_a_rule_is_an_error():
    class Careless(OneMove):
        def prize(self, position):
            return position.scores[position.player + 99]

    with pytest.raises(IndexError):
        simulate(Careless(), games=1)


RULE = """
from gamelib import Game

class Mine(Game):
    named_moves = ("go",)

    def apply(self, position, move):
        position.scores[0] = 1
        position.over = True
"""
SHOW = "r = gamelib.simulate(mine.Mine(), games=1); print(r.score_0[0], r.attrs['engine'])"


def test_the_cache_is_used_but_never_stale_and_survives_damage(tmp_path):
    cache, rule = tmp_path / "cache", tmp_path / "mine.py"

    def run(before=""):
        return python(f"import gamelib, mine\n{before}\n{SHOW}", tmp_path, GAMELIB_CACHE=str(cache))

    rule.write_text(RULE)
    assert run() == ("1 compiled", "")
    [file] = cache.rglob("compiled/*")
    written = file.stat().st_mtime_ns
    assert run() == ("1 compiled", "")
    assert file.stat().st_mtime_ns == written
    file.write_bytes(file.read_bytes()[:-200] + bytes(200))
    assert run()[0] == "1 compiled"
    # Edited after it was imported, the file is not the rule that states play by.
    assert run(f"open('mine.py', 'w').write({RULE.replace('= 1', '= 2')!r})")[0] == "1 interpreted"
    assert run()[0] == "2 compiled"


def test_editing_a_built_in_rule_is_followed(tmp_path):
    code = "from gamelib import *; print(simulate(Tricole(), games=50, seed=1).score_0.sum())"
    shutil.copytree(Path(gamelib.__file__).parent, tmp_path / "gamelib")
    before = int(python(code, tmp_path)[0])
    rules = tmp_path / "gamelib/games/tricole.py"
    rules.write_text(rules.read_text().replace("position.player, 1,", "position.player, 2,"))
    assert int(python(code, tmp_path)[0]) == 2 * before > 0


def test_without_llvmlite_the_games_are_the_same_and_it_says_so_once(tmp_path):
    code = (
        "import sys; sys.modules['llvmlite'] = None\n"
        "from gamelib import Terzetto, Tricole, simulate\n"
        "simulate(Terzetto(), games=1); print(simulate(Tricole(), games=9, seed=1).turns.tolist())"
    )
    turns, said = python(code, tmp_path)
    assert turns == str(simulate(gamelib.Tricole(), games=9, seed=1).turns.tolist())
    assert said.count("slower") == 1


def test_rules_and_bots_need_no_heavy_library(tmp_path):
    code = (
        "import sys, gamelib; print('numpy' in sys.modules)\n"
        "sys.modules.update(llvmlite=None, pandas=None, matplotlib=None)\n"
        "print(gamelib.bot('greedy')(gamelib.Tricole().start(), None) != '')"
    )
    assert python(code, tmp_path)[0].split() == ["False", "True"]


def test_a_start_whose_lists_change_their_length_is_still_compiled(monkeypatch):
    class Counted(OneMove):
        def unpack_the_box(self):
            return {"rows": [list(PRIZE)] * 2}

        def prize(self, position):
            return len(position.rows[0])

    game = Counted()
    assert outcome(game) == (1, "compiled")
    monkeypatch.setitem(globals(), "PRIZE", [1, 1, 1])
    assert outcome(game) == (3, "compiled")


def test_a_report_uses_the_optimised_code_that_is_already_in_the_cache(tmp_path):
    def files_after(code):
        python(f"from gamelib import *; {code}", tmp_path, GAMELIB_CACHE=str(tmp_path / "cache"))
        return set((tmp_path / "cache" / "compiled").iterdir())

    warm = files_after("move_table(simulate(Terzetto(), games=9))")
    assert files_after("report(Terzetto(), 'random', 9, skill=False)") == warm
