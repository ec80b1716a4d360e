"""`python start.py` opens the first notebook; `python start.py test` runs the tests.

Both install what they need into a private environment beside this file. Further arguments go
to JupyterLab or to pytest.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENV = ROOT / ".gamelib-env"
PYTHON = ENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = ENV / "unfinished"  # outlives an install that was cut short


def python(*arguments):
    """Run the private environment's Python, and return its exit code."""
    return subprocess.call([PYTHON, *arguments], cwd=ROOT)


def fingerprint(*files):
    return hashlib.sha256(b"".join(bytes(f) + f.read_bytes() for f in files)).hexdigest()[:16]


def install(extra):
    """Install gamelib with an extra, unless that was done here for these requirements."""
    wanted = fingerprint(ROOT / "pyproject.toml")
    done = ENV / f"{extra}-{wanted}"
    if UNFINISHED.exists() or not PYTHON.exists() or not any(ENV.glob("lab-*")):
        print(f"Making a private environment in {ENV.name}", flush=True)
        if subprocess.call([sys.executable, "-m", "venv", "--clear", ENV]):
            sys.exit("Python could not make the environment: see its message above.")
    if done.exists():
        return
    print("Installing. This takes a few minutes, once.", flush=True)
    UNFINISHED.touch()
    offline = ["--no-index", "--find-links=wheelhouse"] if (ROOT / "wheelhouse").is_dir() else []
    code = python("-m", "pip", "install", *offline, "--editable", f".[{extra}]")
    if code >= 0:  # pip ended by itself, and was not killed half-way through a package
        UNFINISHED.unlink()
    if code:
        sys.exit("The install failed, for the reason above. Mend that, then run the same command.")
    done.touch()
    (ENV / f"lab-{wanted}").touch()  # every extra includes JupyterLab


def compile_ahead():
    """Compile once for each state of the source. A failure is shown, and stops nothing."""
    done = ENV / f"compiled-{fingerprint(*sorted(ROOT.glob('gamelib/**/*.py')))}"
    if not done.exists() and python("-m", "gamelib", "compile") == 0:
        done.touch()


def main(arguments):
    testing = arguments[:1] == ["test"]
    if arguments and not testing and not arguments[0].startswith("-"):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an old Python meets first)
        sys.exit(f"gamelib needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    try:
        install("test" if testing else "lab")
        compile_ahead()
    except KeyboardInterrupt:
        sys.exit("\nThe set-up was interrupted. Run the same command again to finish it.")
    signal.signal(signal.SIGINT, lambda *_: None)  # from here on, Ctrl-C is the child's to answer
    if testing:
        return python("-m", "pytest", "-n", "auto", "--maxprocesses=4", *arguments[1:])
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        arguments = ["--allow-root", *arguments]
    first = ROOT / "notebooks" / "start_here.ipynb"
    return python("-m", "jupyterlab", f"--ServerApp.root_dir={ROOT}", first, *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
