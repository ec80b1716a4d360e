"""Telling Jupyter that the notebooks are ours.

It shows no live widget in a reloaded notebook that has an output which its user neither ran nor
signed. Signing lets outputs run scripts, so only a notebook that is exactly as shipped is signed.
The list of those is `notebooks/.shipped`, which `python -m gamelib._teaching.trust` writes.
"""

import hashlib
import json
import sys
from pathlib import Path

from gamelib._teaching.edition import SOURCE

_LIST = ".shipped"


def _digest(text: bytes) -> str:
    """Of the content, since git may change a file's line endings."""
    return hashlib.sha256(json.dumps(json.loads(text), sort_keys=True).encode()).hexdigest()


def listing(folder: Path) -> list[str]:
    paths = sorted(path for path in folder.rglob("*.ipynb") if "checkpoint" not in path.name)
    return [f"{_digest(p.read_bytes())} {p.relative_to(folder).as_posix()}" for p in paths]


def list_as_shipped(folder: Path) -> None:
    (folder / _LIST).write_text("".join(f"{line}\n" for line in listing(folder)), newline="\n")


def shipped() -> list[str]:
    return (SOURCE / _LIST).read_text().splitlines()


def sign_unchanged(folder: str | Path) -> None:
    import nbformat.sign

    notary = nbformat.sign.NotebookNotary()
    for digest, name in map(str.split, shipped()):
        try:
            text = Path(folder, name).read_bytes()
            if _digest(text) != digest:
                continue
        except (OSError, ValueError):  # the user has removed it, or made something else of it
            continue
        try:
            notary.sign(nbformat.reads(text.decode(), as_version=4))
        except OSError as error:
            return print(f"Jupyter will not trust the notebooks: {error}", file=sys.stderr)


if __name__ == "__main__":
    list_as_shipped(SOURCE)
