"""Sending a job to another process, with the rules and bots that a notebook defined."""

import os
import time
import traceback
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from types import FunctionType
from typing import NamedTuple

import cloudpickle

import gamelib
from gamelib._compiler.source import SENT, code_key, source_of
from gamelib._simulation.batches import Batch, Job
from gamelib._simulation.fingerprint import Fingerprint

_IMPORTED_AS = uuid.uuid4().hex
#: Unpickling a class where it was defined would overwrite it, so jobs that stay here are looked up.
_at_home: dict[str, Callable[[int, int], tuple[Batch, float]]] = {}


class Parcel(NamedTuple):
    name: str
    sender: tuple[str, int]
    version: str
    job: bytes
    #: The text of a house rule's functions, without which a worker could not compile them.
    sources: dict[str, str]


def pack(job: Job) -> bytes | None:
    try:
        packed: bytes = cloudpickle.dumps(job)
    except Exception:  # pickling fails with many kinds of error
        return None
    return packed


@contextmanager
def parcel(
    job: Job, play_here: Callable[[int, int], tuple[Batch, float]], executor: Executor
) -> Iterator[Parcel]:
    try:
        packed = b"" if isinstance(executor, ThreadPoolExecutor) else cloudpickle.dumps(job)
    except Exception as error:
        raise ValueError(f"the game or a bot cannot be sent to the executor: {error}") from error
    functions = [f for f in Fingerprint(job.start.game).objects if isinstance(f, FunctionType)]
    sources = {code_key(f.__code__): source_of(f) for f in functions}
    name = uuid.uuid4().hex
    _at_home[name] = play_here
    try:
        yield Parcel(name, (_IMPORTED_AS, os.getpid()), gamelib.__version__, packed, sources)
    finally:
        del _at_home[name]


def play(parcel: Parcel, first: int, count: int) -> tuple[Batch, float] | str:
    """Runs on the worker. An error comes back as text, since it may not survive the trip."""
    if parcel.sender == (_IMPORTED_AS, os.getpid()):
        return _at_home[parcel.name](first, count) if parcel.name in _at_home else "cancelled"
    if parcel.version != gamelib.__version__:
        return f"it has gamelib {gamelib.__version__}, not {parcel.version}"
    try:
        SENT.update(parcel.sources)
        job, began = _unpack(parcel.name, parcel.job), time.perf_counter()
        return job.play(first, count), time.perf_counter() - began
    except Exception:
        return traceback.format_exc()


@lru_cache(maxsize=4)
def _unpack(name: str, packed: bytes) -> Job:
    job: Job = cloudpickle.loads(packed)
    return job
