"""The command line: `python -m gamelib compile` and `python -m gamelib notebooks FOLDER`."""

import argparse
import contextlib
import importlib.util
import io
import sys
from pathlib import Path

import gamelib
from gamelib._core.game import BUILT_IN

_PACKAGE = Path(__file__).resolve().parent


def _compile() -> None:
    if importlib.util.find_spec("numba") is None:
        print("numba is not installed, so there is nothing to compile: the games run interpreted.")
        return
    from loky import ProcessPoolExecutor

    print("Compiling the games. The first time, this takes about a minute.", flush=True)
    with ProcessPoolExecutor(len(BUILT_IN)) as pool:
        for name in pool.map(_prepare, BUILT_IN):
            print(f"{name} is ready.", flush=True)


def _prepare(name: str) -> str:
    """Use each compiled part of a game once, which fills the cache."""
    from numpy.random import default_rng

    game = BUILT_IN[name]()
    with contextlib.redirect_stderr(io.StringIO()):  # each process would say that it is compiling
        results = gamelib.simulate(game, games=2, seed=0)
        gamelib.move_table(results)
        *opening, _ = gamelib.replay(results, 0).history
        last_turn = game.start().play(*opening)
        for level in ("greedy", "easy"):  # the levels share one search
            gamelib.bot(level)(last_turn, default_rng(0))
        with contextlib.suppress(ValueError, TimeoutError):  # it refuses a duel with chance
            gamelib.solve(last_turn, seconds=1)
    return name


def _shipped_notebooks() -> dict[Path, bytes]:
    """The notebooks and their helpers by relative path, from a wheel or else from a checkout."""
    source = _PACKAGE / "_notebooks"
    if not source.is_dir():
        source = _PACKAGE.parent / "notebooks"
    names = sorted(path.relative_to(source) for path in source.rglob("*") if path.is_file())
    return {
        name: (source / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def _copy_notebooks(folder: Path) -> None:
    """Copy whatever the folder lacks. A file that is there already is never touched."""
    copied = 0
    for name, content in _shipped_notebooks().items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
            copied += 1
        except FileExistsError:
            if target.read_bytes() != content:
                print(f"Kept your {target}. For a fresh copy, rename it and run this again.")
    print(f"Copied {copied} file{'s' * (copied != 1)}. Begin with {folder / 'start_here.ipynb'}")


def _main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m gamelib")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("compile", help="compile the games now, so that no first cell waits")
    notebooks = commands.add_parser("notebooks", help="copy the notebooks, keeping your edits")
    notebooks.add_argument("folder", type=Path)
    chosen = parser.parse_args(arguments)
    if chosen.command == "compile":
        return _compile()
    try:
        _copy_notebooks(chosen.folder.expanduser())
    except OSError as error:
        sys.exit(f"Could not copy the notebooks to {chosen.folder}: {error}")


if __name__ == "__main__":
    _main(sys.argv[1:])
