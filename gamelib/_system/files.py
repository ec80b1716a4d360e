"""Writing files so that a failure never damages the one that was there."""

import contextlib
import errno
import os
import shutil
from pathlib import Path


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
        with contextlib.suppress(OSError):
            draft.unlink()
