"""`python -m tests.site.get_pyodide` puts a Pyodide in this environment, for the tests beside it.

A built site gets Pyodide from its makers' servers, which no test contacts. This copy is the same
runtime, from npm, with wheels from pip. Pyodide's builds of pandas, matplotlib, Pillow and SciPy
are not fetched: empty wheels take their places, and whatever imports them cannot be tested.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from packaging.utils import canonicalize_name, parse_wheel_filename

from gamelib._teaching.edition import FROM_PYODIDE

PYODIDE = Path(sys.prefix, "share", "gamelib-pyodide")
NOT_TO_BE_HAD = ("pandas", "matplotlib", "pillow", "scipy")
FOR_THE_KERNEL = ("micropip", "ipython", "jedi")


def main():
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

    with tempfile.TemporaryDirectory() as scratch:
        npm = [shutil.which("npm") or "npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
        subprocess.run(npm, cwd=scratch, check=True)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            archive.extractall(scratch, filter="data")
        add_wheels(Path(scratch, "package"))
        shutil.rmtree(PYODIDE, ignore_errors=True)
        shutil.move(Path(scratch, "package"), PYODIDE)


def add_wheels(folder):
    lock_file = folder / "pyodide-lock.json"
    shutil.copy(lock_file, folder / "published-lock.json")
    lock = json.loads(lock_file.read_text())
    packages, names = lock["packages"], [*FROM_PYODIDE, *FOR_THE_KERNEL]
    for name in NOT_TO_BE_HAD:
        packages[name]["depends"] = []
        with zipfile.ZipFile(folder / f"{name}-0-py3-none-any.whl", "w") as empty:
            empty.writestr(f"{name}-0.dist-info/METADATA", f"Name: {name}\nVersion: 0\n")
    for name in names:
        names += {*map(canonicalize_name, packages[name]["depends"])} - {*names}
    pinned = [f"{n}=={packages[n]['version']}" for n in names if n not in (*NOT_TO_BE_HAD, "numpy")]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", f"--dest={folder}"]
    pip += [f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32"]
    pip += [f"--python-version={lock['info']['python']}", "--only-binary=:all:"]
    subprocess.run([*pip, "--pre", "numpy", *pinned], check=True)  # pip has no other NumPy for it
    for wheel in folder.glob("*.whl"):
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        packages[parse_wheel_filename(wheel.name)[0]].update(file_name=wheel.name, sha256=digest)
    lock_file.write_text(json.dumps(lock))


if __name__ == "__main__":
    main()
