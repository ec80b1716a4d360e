"""Writing files safely, and the cache of compiled code and solved tables."""

import errno
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from gamelib._system import PACKAGE

_IMPORTED_AT = time.time()


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside `path`, then rename: a reader sees the whole old file or the whole new one."""
    target = Path(os.path.realpath(os.path.expanduser(path)))  # a link stays a link
    draft = target.parent / f".gamelib-{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "Read-only file")  # a rename would not notice
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:  # name the user's file, not the draft
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def cache_folder() -> Path:
    """`GAMELIB_CACHE`, or else the user's cache folder."""
    chosen = os.environ.get("GAMELIB_CACHE", "")
    return Path(chosen).expanduser() if chosen else user_cache_path("gamelib", appauthor=False)


def cached(name: str, compute: Callable[[], bytes]) -> bytes:
    """The cache's bytes for `name`. A damaged, full or read-only cache costs only time."""
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home folder
        stored = (cache_folder() / name).read_bytes()
        if stored[:32] == hashlib.sha256(name.encode() + stored[32:]).digest():
            return stored[32:]
    content = compute()
    with suppress(OSError, RuntimeError):
        file = cache_folder() / name
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, hashlib.sha256(name.encode() + content).digest() + content)
    return content


def is_cached(name: str) -> bool:
    with suppress(OSError, RuntimeError):
        return (cache_folder() / name).exists()
    return False


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:20]


@cache
def source_digest() -> str:
    """A key for gamelib's own source code.

    A file that was edited after the import is not the code that is running, so then the key is
    one that no other process has.
    """
    files = sorted(Path(PACKAGE).glob("**/[!.]*.py"))
    # A time far in the future comes from another machine's clock, and is no edit.
    times = (max(facts.st_mtime, facts.st_ctime) for facts in map(os.stat, files))
    if any(_IMPORTED_AT < changed <= time.time() + 60 for changed in times):
        return os.urandom(10).hex()
    return digest(*(file.read_text(encoding="utf-8") for file in files))
