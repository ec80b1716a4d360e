"""Work on other threads and in other processes.

The standard pools cannot kill one worker, and cannot start inside another pool's worker, as on a
Dask cluster. So there is a small `Worker` here.
"""

import atexit
import faulthandler
import functools
import io
import linecache
import marshal
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from pkgutil import resolve_name
from types import CodeType, ModuleType
from typing import Any, TypeVar

import cloudpickle

from gamelib._system import is_installed
from gamelib._system.stopping import (
    Deadline,
    Stopped,
    check_stop,
    interruptible,
    start_thread,
    stoppable,
)

A = TypeVar("A")
T = TypeVar("T")
_START = "import sys; sys.path[:] = sys.argv[1:]; import gamelib._system.parallel as p; p.serve()"
#: A worker has one core. NumPy would start a thread for every core, and so slow the others down.
_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_IDLE_SECONDS, _MOST_IDLE = 300, 40
_idle: list["Worker"] = []  # the most recently used is last
_lock = threading.Lock()
#: Whether this process is a Worker.
in_worker = False


@functools.cache
def cores() -> int:
    """How many cores this process may use. In a container, that is its quota."""
    with suppress(ImportError):  # as in a browser
        from loky import cpu_count

        return int(cpu_count())
    return 1


def run_lanes(
    here: Iterable[T],
    others: Iterable[Iterable[T]],
    keep: Callable[[T], object],
    finished: Callable[[], bool] = lambda: False,
) -> None:
    """Run through `here` on this thread, and each of `others` on its own, until all have ended.

    `keep` gets each result, always on this thread. An error, or Ctrl-C, stops all the lanes.
    Lanes that are still running when `finished()` is true are left to end by themselves.
    """
    results: queue.SimpleQueue[Any] = queue.SimpleQueue()
    stop, ended, running = threading.Event(), object(), 0

    def run(lane: Iterable[T]) -> None:
        try:
            with stoppable(stop):
                for result in lane:
                    results.put(result)
                    check_stop()
        except BaseException as error:
            results.put(error)
        results.put(ended)

    def collect(wait: bool) -> None:
        nonlocal running
        check_stop()
        with suppress(queue.Empty):
            while not finished():
                result, wait = results.get(wait, timeout=0.1), False
                if isinstance(result, BaseException):
                    raise result
                running -= result is ended
                if result is not ended:
                    keep(result)

    try:
        starts = (functools.partial(copy_context().run, run, lane) for lane in others)
        running = sum(start_thread(start) is not None for start in starts)
        for result in here:
            keep(result)
            collect(wait=False)
        while running and not finished():
            collect(wait=True)
    except BaseException:
        stop.set()
        raise


def parallel_map(
    function: Callable[[A], T],
    items: Sequence[A],
    threads: int,
    progress: Callable[[T], object] = lambda result: None,
) -> list[T]:
    """`[function(item) for item in items]`, on threads. `progress` sees each result as it comes."""
    waiting, results = enumerate(items), {}

    def lane() -> Iterator[tuple[int, T]]:
        return ((n, function(item)) for n, item in waiting)

    def keep(result: tuple[int, T]) -> None:
        results[result[0]] = result[1]
        progress(result[1])

    run_lanes((), [lane() for _ in range(min(threads, len(items)))], keep)
    run_lanes(lane(), (), keep)  # everything, where there are no threads
    return [results[n] for n in range(len(items))]


class WorkerError(Exception):
    """A call raised an error in a worker. This holds its traceback, as text."""


class Worker:
    """Another Python process. Making one raises OSError where there can be none, as in a browser.

    It runs only what it is sent, so a script that uses one needs no `__main__` guard.
    """

    def __init__(self, env: Mapping[str, str] = {}) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**_ONE_THREAD, **os.environ, **env},
            start_new_session=True,  # so that Ctrl-C reaches only the parent
        )
        self.pid, self.tag = self._process.pid, ""
        self.expiry, self._parent = Deadline(_IDLE_SECONDS - 10), os.getpid()

    def call(self, function: Callable[..., T], *arguments: object, timeout: float = math.inf) -> T:
        """`function(*arguments)`, run there. All of these, and the result, go by plain pickle.

        It raises WorkerError if the function raises, and ChildProcessError if the process ends.
        After `timeout` seconds it raises TimeoutError. That, a stop or Ctrl-C kills the process.
        """
        request = pickle.dumps((timeout, pickle.dumps((function, arguments))))
        try:
            exchange = functools.partial(self._exchange, request)
            failure, result = interruptible(exchange, Deadline(timeout), kill=self.kill)
        except BaseException as error:
            self.kill()
            check_stop()
            if isinstance(error, Stopped):
                raise TimeoutError(f"no answer within {timeout:g} s") from None
            if isinstance(error, Exception):
                raise ChildProcessError("the process ended") from None
            raise
        if failure:
            raise WorkerError(failure)
        value: T = pickle.loads(result)
        return value

    def _exchange(self, request: bytes) -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def is_alive(self) -> bool:
        return os.getpid() == self._parent and self._process.poll() is None

    def kill(self) -> None:
        """End the process, and (except on Windows) whatever it started. Any thread may call it."""
        if self._process.returncode is None and os.getpid() == self._parent:
            with suppress(OSError, AttributeError):
                os.killpg(self.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()

    def __del__(self) -> None:
        with suppress(OSError, AttributeError), self._process:  # leaving this closes the pipes
            self.kill()


@contextmanager
def borrow(tag: str = "") -> Iterator[Worker]:
    """An idle worker that was last borrowed with this tag, or else a new one."""
    with _lock:
        worker = _idle.pop(_idle.index(fit[-1])) if (fit := idle(tag)) else Worker()
    worker.tag = tag
    try:
        yield worker
    finally:
        worker.expiry.restart()
        _idle.append(worker)
        keep_idle(max(_MOST_IDLE, 2 * cores()))


def idle(tag: str = "") -> list[Worker]:
    return [w for w in list(_idle) if w.tag == tag and w.is_alive() and not w.expiry.is_set()]


@atexit.register
def keep_idle(most: int = 0) -> None:
    """End all idle workers but the `most` recently used."""
    with _lock:
        _idle[:] = [worker for worker in _idle if worker.is_alive()][-most:] if most else []


def serve() -> None:
    """A worker's main loop. It ends when its parent has gone, or after five idle minutes."""
    global in_worker
    in_worker, parent, waiting = True, os.getppid(), Deadline(_IDLE_SECONDS)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # a user's `input` and `print` must not touch the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def end_when_unwanted() -> None:
        while os.getppid() == parent and not waiting.is_set():
            threading.Event().wait(1)
        os._exit(0)

    start_thread(end_when_unwanted)
    armed, rearm = 0, Deadline(1)
    try:
        while True:
            timeout, call = pickle.load(incoming)
            waiting.paused = 1
            if timeout != armed or rearm.is_set():
                # If the parent is killed, this timer ends even a call that holds the GIL.
                faulthandler.dump_traceback_later(
                    min(timeout, 1e6) + _IDLE_SECONDS, file=2, exit=True
                )
                armed, rearm = timeout, Deadline(1)
            try:
                function, arguments = pickle.loads(call)
                reply = "", pickle.dumps(function(*arguments))
            except BaseException:
                reply = traceback.format_exc(), b""
            pickle.dump(reply, outgoing)
            outgoing.flush()
            waiting = Deadline(_IDLE_SECONDS)
    finally:
        os._exit(0)  # without waiting for any thread that a bot left running


def dumps(thing: object) -> bytes:
    """A pickle that holds the user's own functions and classes as they are now, not their names.

    Never load it in the process that made it: that would overwrite the user's classes.
    """
    with _lock:
        skipped = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
        loaded = [
            m for n, m in list(sys.modules.items()) if type(m) is ModuleType and m.__name__ == n
        ]
        modules = [m for m in loaded if not (m.__name__ in skipped or is_installed(m.__name__))]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            with suppress(Exception):
                return _Pickler.dumps(thing)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
        # Importing a user's module can make what cannot be pickled, such as a lock.
        return _Pickler.dumps(thing)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    @classmethod
    def dumps(cls, thing: object) -> bytes:
        cls(file := io.BytesIO()).dump(thing)
        return file.getvalue()

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # with its source, which the compiler needs
            return _code, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        if isinstance(thing, functools._lru_cache_wrapper) and not is_installed(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, functools.cached_property):  # it holds a lock, in Python 3.11
            return type(thing), (thing.func,), {"attrname": thing.attrname}
        if name := global_random_name(thing):
            return resolve_name, (name,)
        return super().reducer_override(thing)


def global_random_name(thing: Any) -> str:
    """The name of a function like `random.choice`, whose generator each process has its own of."""
    name = thing.__name__ if hasattr(type(thing), "__self__") else ""
    for module in ("random", "numpy.random"):
        if name and getattr(sys.modules.get(module), name, None) is thing:
            return f"{module}:{name}"
    return ""


def _code(marshalled: bytes, lines: list[str]) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache[code.co_filename] = (0, None, lines, code.co_filename)
    return code


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
