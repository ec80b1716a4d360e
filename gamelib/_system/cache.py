"""Where compiled code and solved tables are kept, and the keys that say when they are stale."""

import atexit
import hashlib
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent.parent


def cache_folder() -> Path:
    """`GAMELIB_CACHE`, or the user's cache folder, or failing those one for this process."""
    return _writable(os.environ.get("GAMELIB_CACHE", ""))


@cache
def _writable(chosen: str) -> Path:
    try:
        folder = Path(chosen).resolve() if chosen else user_cache_path("gamelib", appauthor=False)
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        folder = Path(tempfile.mkdtemp(prefix="gamelib-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:20]


@cache
def source_digest(*patterns: str) -> str:
    """A key for the package's files that match these patterns, such as `"_core/moves.py"`."""
    files = []
    for pattern in patterns:
        if not (found := sorted(_PACKAGE.glob(pattern))):
            raise FileNotFoundError(f"gamelib has no file like {pattern}")
        files += found
    return digest(*(file.read_text(encoding="utf-8") for file in files))
