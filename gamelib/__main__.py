"""The command line: `python -m gamelib --help` lists its commands.

Each command imports what it needs, so that a Python with nothing installed gets advice and not a
traceback. A command's docstring is its line in the help.
"""

import argparse
import contextlib
import shlex
import sys
from pathlib import Path

import gamelib
from gamelib._model import BUILT_IN, plural
from gamelib._teaching.edition import build_site, notebook_files, sign_unchanged


def _compile() -> None:
    """Compile the games now, so that no cell waits."""
    from numpy.random import default_rng

    from gamelib._compiler.engine import engine_for

    for name, rules in BUILT_IN.items():
        if not (engine := engine_for(game := rules())).compiled:
            print(f"{name} is not compiled, and will run slowly: {engine.why}", flush=True)
            continue
        # Each part is compiled and cached when it is first used.
        results = gamelib.simulate(game, games=2, seed=0)
        gamelib.move_table(results)
        last_turn = game.start().play(*gamelib.replay(results, 0).history[:-1])
        for level in ("greedy", "easy"):  # the higher levels use the same search
            gamelib.bot(level)(last_turn, default_rng(0))
        with contextlib.suppress(ValueError, TimeoutError):  # Terzetto cannot be solved
            gamelib.solve(last_turn, seconds=1)
        print(f"{name} is ready.", flush=True)


def _notebooks(folder: Path, student: bool) -> None:
    """Copy the notebooks into a folder, keeping any that you have edited."""
    if student and any(folder.glob("lessons/**/solutions.md")):
        sys.exit(f"{folder} holds the solutions. Choose a new folder for the student edition.")
    added = _add_files(folder, notebook_files(student))
    sign_unchanged(folder)
    print(f"Copied {added}. Begin with {folder / 'start_here.ipynb'}")


def _printables(folder: Path) -> None:
    """Write PDFs, for playing on paper."""
    from gamelib._teaching.printables import printable_files

    added = _add_files(folder, printable_files())
    print(f"Wrote {added} in {folder}. Print on one side, on A4 or Letter.")


def _site(folder: Path, student: bool) -> None:
    """Build a web site that runs the notebooks in a browser."""
    build_site(folder, student)
    edition = "It has no solutions" if student else "Anyone who opens it can read the solutions"
    print(f"Built the site in {folder}. {edition}. Put all of its files on a web host.")


def _add_files(folder: Path, files: dict[Path, bytes]) -> str:
    """Write the files that the folder lacks, and say how many. No file is ever replaced."""
    from gamelib._system.files import write_atomically

    added = 0
    for name, content in files.items():
        target = folder / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
            added += 1
        elif target.read_bytes() != content:
            print(f"Kept your {target}. For a fresh copy, rename it and run this again.")
    return plural(added, "file")


def _main(arguments: list[str]) -> None:
    private = Path(sys.prefix).name == ".gamelib-env"  # start.py made this environment
    parser = argparse.ArgumentParser(prog="python start.py" if private else "python -m gamelib")
    commands = parser.add_subparsers(dest="command", required=True)
    for run in (_notebooks, _printables, _site, _compile):
        command = commands.add_parser(run.__name__[1:], help=run.__doc__)
        command.set_defaults(run=run)
        if run is not _compile:
            command.add_argument("folder", type=lambda text: Path(text).expanduser())
        if run in (_notebooks, _site):
            flag = command.add_mutually_exclusive_group().add_argument
            flag("--student", action="store_true", help="with no outputs or solutions")
            flag("--teacher", action="store_false", dest="student", help="with the solutions")
            command.set_defaults(student=run is _site)  # a site is public, so it hides solutions

    chosen = vars(parser.parse_args(arguments))
    name = chosen.pop("command")
    try:
        chosen.pop("run")(**chosen)
    except OSError as error:
        sys.exit(f"Could not finish `{name}`: {error}")
    except ModuleNotFoundError as error:
        again = shlex.join(["python", "start.py", *arguments])
        sys.exit(f"This Python does not have {error.name}. In a clone of gamelib, run: {again}")


if __name__ == "__main__":
    _main(sys.argv[1:])
