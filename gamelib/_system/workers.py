"""Other Python processes, kept from one call to the next, which can be killed one at a time.

The usual pools cannot kill one worker, nor start inside another pool's, as on a Dask cluster.
"""

import atexit
import faulthandler
import io
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, TypeVar

from gamelib._system.stopping import check_stop

T = TypeVar("T")
_START = "import sys; sys.path[:] = sys.argv[1:]; import gamelib._system.workers as w; w.serve()"
_IDLE_SECONDS = 300
_SLATE_BYTES = 1 << 20
_MOST_PRINTED = 2000
_alive: list["Worker"] = []
_lock = threading.Lock()
#: In a worker: memory that it shares with its parent.
_slate: Any = None


class Lost(Exception):
    """A worker ended, or was killed for overstaying. `posted` is the last that it said."""

    def __init__(self, posted: str, overstayed: bool) -> None:
        self.posted, self.overstayed = posted, overstayed


def cores() -> int:
    """How many cores this process may use, which in a container is its quota."""
    try:
        from loky import cpu_count
    except ImportError:  # as in a browser
        return os.cpu_count() or 1
    return int(cpu_count())


def in_background(function: Callable[..., object], *arguments: Any) -> bool:
    """Call it on a new thread, or return False where there are no threads."""
    try:
        threading.Thread(target=function, args=arguments, daemon=True, name="gamelib").start()
    except RuntimeError:
        return False
    return True


class Worker:
    """One process. It runs nothing but what it is sent, so a script needs no `__main__` guard."""

    def __init__(self) -> None:
        import mmap

        with tempfile.TemporaryFile() as shared:
            shared.truncate(_SLATE_BYTES)
            self._slate = mmap.mmap(shared.fileno(), _SLATE_BYTES)
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=shared,
                start_new_session=True,  # Ctrl-C is for us
            )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.idle_since: float | None = None
        if not in_background(_listen, self._process.stdout, self._replies.put):
            self.kill()
            raise OSError("there are no threads to listen to a process with")

    def call(
        self,
        function: Callable[..., T],
        *arguments: Any,
        watch: Callable[[str], bool] | None = None,
    ) -> T:
        """`function(*arguments)`, run there. `watch` sees what it posts, and True kills it."""
        assert self._process.stdin is not None
        setting = os.getcwd(), dict(os.environ), sys.path, sys.argv, sys.getrecursionlimit()
        request = setting, pickle.dumps((function, arguments))
        self._slate[0:1] = b"\0"
        with suppress(OSError):  # it has ended, as the listener will say
            _send(self._process.stdin, pickle.dumps(request))
        overstayed = False
        while not overstayed:
            check_stop()
            with suppress(queue.Empty):
                if not (reply := self._replies.get(timeout=0.1)):
                    break
                result: T = pickle.loads(reply)
                return result
            overstayed = watch is not None and watch(self._posted())
        self.kill()
        raise Lost(self._posted(), overstayed)

    def _posted(self) -> str:
        return self._slate[: self._slate.find(b"\0", 0)].decode(errors="replace")

    def is_fit(self) -> bool:
        waited = 0 if self.idle_since is None else time.time() - self.idle_since
        return self._process.poll() is None and waited < _IDLE_SECONDS - 10

    def kill(self) -> None:
        if self._process.poll() is None:
            with suppress(OSError, AttributeError):  # and whatever it started, except on Windows
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
        with suppress(OSError):
            assert self._process.stdin is not None
            self._process.stdin.close()


def started() -> int:
    return sum(worker.is_fit() for worker in list(_alive))


@contextmanager
def borrowed(most: float = float("inf")) -> Iterator[Worker]:
    """An idle worker, or a new one unless there are `most`. OSError where there can be none."""
    while (worker := _take(most)) is None:
        check_stop()
        time.sleep(0.02)
    try:
        yield worker
    except BaseException:  # it may be anywhere in its work
        worker.kill()
        raise
    finally:
        worker.idle_since = time.time()


def _take(most: float) -> Worker | None:
    with _lock:
        for worker in [worker for worker in _alive if worker.idle_since is not None]:
            if worker.is_fit():
                worker.idle_since = None
                return worker
            worker.kill()
            _alive.remove(worker)
        if len(_alive) >= most:
            return None
        try:
            _alive.append(Worker())
        except (ImportError, RuntimeError) as error:
            raise OSError(str(error)) from error
        return _alive[-1]


@atexit.register
def _kill_all() -> None:
    for worker in list(_alive):
        worker.kill()


def _disown() -> None:
    global _lock
    _lock = threading.Lock()
    _alive.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], deliver: Callable[[bytes], object]) -> None:
    """Deliver each message, and then an empty one."""
    with suppress(Exception), pipe:
        while True:
            deliver(pickle.load(pipe))
    deliver(b"")


# The rest runs in the worker.


def is_worker() -> bool:
    return _slate is not None


def serve() -> None:
    import mmap

    global _slate
    _slate = mmap.mmap(2, _SLATE_BYTES)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    in_background(_listen, incoming, lambda text: requests.put(text) if text else os._exit(0))
    try:
        while True:
            setting, call = pickle.loads(requests.get(timeout=_IDLE_SECONDS))
            folder, variables, sys.path[:], sys.argv[:], depth = setting
            sys.setrecursionlimit(depth)
            os.chdir(folder)
            if os.environ != variables:
                os.environ.clear()
                os.environ.update(variables)
            function, arguments = pickle.loads(call)
            _send(outgoing, pickle.dumps(function(*arguments)))
            faulthandler.cancel_dump_traceback_later()
    finally:
        os._exit(0)  # without waiting for any thread that a bot left running


def post(text: str) -> None:
    """Say what this worker is doing, where its parent can read it even once it is dead."""
    if _slate is not None:
        data = text.encode(errors="replace")[: _SLATE_BYTES - 1] + b"\0"
        _slate[: len(data)] = data


def end_within(seconds: float) -> None:
    """For when the parent itself is killed. This timer fires even inside a built-in function."""
    if _slate is not None:
        faulthandler.dump_traceback_later(min(seconds, 1e6), exit=True, file=2)


class Printed(io.StringIO):
    """The start of what is printed."""

    def write(self, text: str) -> int:
        if not text.startswith("gamelib: "):  # the parent has said these already
            super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)

    @contextmanager
    def capturing(self) -> Iterator[None]:
        with redirect_stdout(self), redirect_stderr(self):
            yield

    def text(self) -> str:
        text = "" if self.closed else self.getvalue()
        return text.lstrip("\n") + ("\n[and more]\n" if len(text) >= _MOST_PRINTED else "")
