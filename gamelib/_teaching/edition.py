"""The editions of the notebooks: the teacher's, the student's, and the site for browsers."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from importlib import import_module, metadata, resources
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_A_WHEEL = _PACKAGE / "_notebooks"
SOURCE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parent / "notebooks"
#: What a class gets. The studies are left out, because they give the lessons' answers away.
FOR_A_CLASS = ("start_here.ipynb", "demonstration.ipynb", "play", "analyses", "lessons")
#: In the student edition, a text cell with one of these tags is folded under this label.
_FOLDED = {
    "explanation": "Made your prediction? Click for the explanation.",
    "summary": "Finished the lesson? Click for the summary.",
}

Cell = dict[str, Any]


def notebook_files(student: bool = False, studies: bool = True) -> dict[Path, bytes]:
    """The notebooks and the files that come with them, by relative path.

    A student gets only notebooks, with no outputs, and never gets the studies.
    """
    everything = studies and not student
    files = {
        name: (SOURCE / name).read_bytes()
        for name in sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.is_file())
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
        and (everything or name.parts[0] in FOR_A_CLASS)
        and (name.suffix == ".ipynb" or not student)
    }
    for name in files:
        if name.suffix == ".ipynb" and not everything:
            notebook = json.loads(files[name])
            cells = [cell for cell in notebook["cells"] if _drop_links_to_studies(cell)]
            notebook["cells"] = [_for_student(cell) for cell in cells] if student else cells
            files[name] = (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
    return files


def _drop_links_to_studies(cell: Cell) -> bool:
    """Remove each line of text that links to a study. Return False if that was most of the cell."""
    if cell["cell_type"] != "markdown":
        return True
    lines = "".join(cell["source"]).splitlines(keepends=True)
    cell["source"] = [line for line in lines if not re.search(r"\]\([./]*studies/", line)]
    return len(lines) - len(cell["source"]) <= sum(bool(line.strip()) for line in cell["source"])


def _for_student(cell: Cell) -> Cell:
    tags = cell["metadata"].get("tags", ())
    if cell["cell_type"] == "code":
        cell |= {"outputs": [], "execution_count": None}
    elif label := next((_FOLDED[tag] for tag in tags if tag in _FOLDED), None):
        text = f"<details>\n<summary><b>{label}</b></summary>\n\n{''.join(cell['source'])}"
        cell["source"] = f"{text}\n\n</details>".splitlines(keepends=True)
    return cell


# Signing
#
# Jupyter does not trust a notebook that has saved outputs from another computer, and after a reload
# it shows no live widget there. Signing the notebook fixes that. It also lets the outputs run
# scripts, so we sign only a notebook that is exactly as we shipped it. `notebooks/.shipped` lists
# their hashes, and `python -m gamelib._teaching.edition` rewrites that list.


def _digest(notebook: bytes) -> str:
    """A hash of a notebook's content, not of its bytes: git may change the line endings."""
    content = json.dumps(json.loads(notebook), sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()


def list_as_shipped(folder: Path) -> None:
    """Rewrite the folder's list of hashes."""
    paths = sorted(path for path in folder.rglob("*.ipynb") if "checkpoint" not in path.name)
    lines = [f"{_digest(p.read_bytes())} {p.relative_to(folder).as_posix()}\n" for p in paths]
    (folder / ".shipped").write_text("".join(lines), newline="\n")


def sign_unchanged(folder: str | Path) -> None:
    """Tell Jupyter to trust each notebook in this folder that is exactly as shipped."""
    import sqlite3

    import nbformat.sign

    try:
        notary = nbformat.sign.NotebookNotary()
        for digest, name in map(str.split, (SOURCE / ".shipped").read_text().splitlines()):
            with suppress(FileNotFoundError, ValueError):  # the user has removed or replaced it
                if _digest(content := Path(folder, name).read_bytes()) == digest:
                    notary.sign(nbformat.reads(content.decode(), as_version=4))
    except (OSError, sqlite3.Error) as error:  # another Jupyter may have locked its database
        advice = "They still work: run a cell again if its board is missing after a reload."
        print(f"Could not mark the notebooks as trusted ({error}). {advice}", file=sys.stderr)


# The browser edition: a JupyterLite site whose kernel starts with gamelib installed

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
#: Pyodide has its own builds of these. It loads what a cell imports, but not what gamelib imports.
FROM_PYODIDE = (
    *("charset-normalizer", "cloudpickle", "matplotlib", "numpy", "pandas"),
    *("pillow", "platformdirs", "scipy", "tqdm", "typing-extensions"),
)
#: These are copied from this environment, so that a widget's Python and JavaScript match.
BUNDLED = ("anywidget", "comm", "gamelib", "ipywidgets", "psygnal")
_KERNEL_EXTENSION = "@jupyterlite/pyodide-kernel-extension"
_EXTENSIONS = (_KERNEL_EXTENSION, "@jupyter-widgets/jupyterlab-manager", "anywidget")
# This is relative to the kernel's script, which is four folders deep. So the site works in any
# folder of any host.
_WHEELS_URL = "../../../../wheels"
#: How many games an analysis plays. A browser plays about a thousand a second.
_GAMES = "GAMES = 2_000"
# All tabs share the browser's copy of each notebook, so one could overwrite another's work. This
# runs before JupyterLab starts, and waits until no other tab has the site open. An IndexedDB
# database cannot be deleted while a tab has it open, which makes it a lock that also works over
# plain HTTP, where Web Locks do not. The last line chooses the notebook that a bare link opens.
_BEFORE_STARTING = """await new Promise((resolve) => {
  const name = "gamelib tab " + new URL("..", location).pathname;
  const note = document.createElement("p");
  note.style = "font: 1.5em/1.5 sans-serif; max-width: 30em; margin: 20vh auto; padding: 1em";
  note.textContent = `This site is already open in another tab or window. Your work is there.
    Go back to that tab, or close it to continue here.`;
  const timer = setTimeout(() => document.body.append(note), 1000);
  indexedDB.deleteDatabase(name);
  window.onlyTab = indexedDB.open(name);
  onlyTab.onsuccess = onlyTab.onerror = () => resolve(clearTimeout(timer), note.remove());
});
if (!location.search) history.replaceState(null, "", "?path=start_here.ipynb");
"""


def build_site(folder: Path, student: bool) -> None:
    """Write the site's static files. Nothing is downloaded. An OSError says what went wrong."""
    for name in "jupyterlite_pyodide_kernel", "jupyter_server":
        import_module(name)  # fail at once without the extra `site`
    # If an earlier site's files were left there, its solutions would stay public.
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise OSError(f"{folder} is not empty. Choose a new folder, or delete that one first.")
    with tempfile.TemporaryDirectory() as scratch:
        source, built, packed = (Path(scratch, name) for name in ("source", "built", "wheels"))
        wheels = [pack_wheel(name, packed) for name in BUNDLED]
        for file, content in {**_site_notebooks(student), **_site_settings(wheels)}.items():
            (source / file).parent.mkdir(parents=True, exist_ok=True)
            (source / file).write_bytes(content)
        _run_jupyterlite(source, built)
        page = built / "lab" / "index.html"
        before, start, after = page.read_text("utf-8").partition("await import(")
        assert start, "JupyterLite's page has changed"
        page.write_text(before + _BEFORE_STARTING + start + after, "utf-8")
        shutil.move(packed, built)
        shutil.copytree(built, folder, dirs_exist_ok=True)


def pack_wheel(name: str, folder: Path) -> Path:
    """An installed package as a wheel, without its compiled code or our notebooks' solutions."""
    package = Path(str(resources.files(name)))
    files = {file: file.relative_to(package.parent) for file in sorted(package.rglob("*"))}
    for entry in metadata.files(name) or ():
        if re.search(r"dist-info/.*(METADATA|WHEEL|RECORD|LICEN)", entry.as_posix()):
            files[Path(str(entry.locate()))] = Path(entry)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{metadata.version(name)}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for file, inside in files.items():
            if not {"__pycache__", "_notebooks", ".pyd", ".so"} & {*inside.parts, file.suffix}:
                wheel.write(file, inside)
    return path


def _site_notebooks(student: bool) -> dict[Path, bytes]:
    """The notebooks, set to use the browser's kernel, and with fewer games in the analyses."""
    files = notebook_files(student, studies=False)
    for name in files:
        if name.suffix == ".ipynb":
            notebook = json.loads(files[name])
            notebook["metadata"]["kernelspec"] = _KERNEL
            if name.parts[0] == "analyses":
                for cell in notebook["cells"]:
                    cell["source"] = re.sub(r"(?m)^GAMES = [\d_]+", _GAMES, "".join(cell["source"]))
            files[name] = json.dumps(notebook).encode()
    return {"files" / name: content for name, content in files.items()}


def _site_settings(wheels: list[Path]) -> dict[Path, bytes]:
    from jupyter_core.paths import jupyter_path

    # Only these extensions go in, whatever else the teacher has installed.
    found = [next(filter(os.path.isdir, jupyter_path("labextensions", e))) for e in _EXTENSIONS]
    build = {"apps": ["lab"], "no_sourcemaps": True, "federated_extensions": found}
    packages = [*FROM_PYODIDE, *(f"{_WHEELS_URL}/{wheel.name}" for wheel in wheels)]
    plugins = {f"{_KERNEL_EXTENSION}:kernel": {"loadPyodideOptions": {"packages": packages}}}
    settings = {
        "jupyter_lite_config.json": {
            "LiteBuildConfig": build | {"ignore_sys_prefix": ["federated_extensions"]}
        },
        "jupyter-lite.json": {
            "jupyter-lite-schema-version": 0,
            "jupyter-config-data": {"appName": "gamelib", "litePluginSettings": plugins},
        },
        # By default, a reload could lose two minutes of work.
        "overrides.json": {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2}},
    }
    return {Path(name): json.dumps(value).encode() for name, value in settings.items()}


def _run_jupyterlite(source: Path, built: Path) -> None:
    command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={built}"]
    env = os.environ | {"PYTHONUTF8": "1"}
    run = subprocess.run(command, cwd=source, env=env, capture_output=True, encoding="utf-8")
    if run.returncode:
        raise OSError(f"{run.stdout[-2000:]}{run.stderr[-2000:]}\nJupyterLite failed, as above.")


if __name__ == "__main__":
    list_as_shipped(SOURCE)
