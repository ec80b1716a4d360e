"""Sending rules or bots to another process, which checks that it has just what the user has."""

import functools
import io
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import FunctionType
from typing import Any, NamedTuple

import cloudpickle

import gamelib
from gamelib._compiler.source import SENT, code_key, source_of
from gamelib._simulation.fingerprint import Fingerprint, home_of
from gamelib._system import workers
from gamelib._system.cache import EDITED, source_digest
from gamelib._system.origins import is_users

_KEPT_OPEN = 8
_lock = threading.RLock()
#: In a worker: what has arrived, by key. The same rules again keep their engine.
_opened: dict[str, Any] = {}


class Unsendable(Exception):
    """Why another process would not run what this one would."""


class Parcel(NamedTuple):
    version: str
    source: str
    key: str
    parts: dict[str, str]
    modules: set[str]
    content: bytes
    #: The text of the user's functions, without which a worker could not compile them.
    sources: dict[str, str]


def pack(thing: Any, fingerprint: Fingerprint) -> Parcel:
    source = source_digest()
    if source == EDITED:
        raise Unsendable("gamelib's files have changed since it was imported (restart Python)")
    try:
        try:  # as it is now, and not as a file says
            with _by_value(fingerprint.modules):
                content = dumps(thing)
        except Exception:  # but a file can make what cannot be sent, such as a lock
            content = dumps(thing)
    except Exception as error:
        raise Unsendable(f"a rule or bot cannot be pickled ({error})") from error
    functions = (f for f in fingerprint.objects if isinstance(f, FunctionType))
    sources = {code_key(f.__code__): source_of(f) for f in functions}
    key, parts, modules = fingerprint.key, fingerprint.parts(), fingerprint.modules
    return Parcel(gamelib.__version__, source, key, parts, modules, content, sources)


def unpack(parcel: Parcel) -> tuple[Any, Fingerprint]:
    """Runs on the worker, and runs the sender's code."""
    if (parcel.version, parcel.source) != (gamelib.__version__, source_digest()):
        raise Unsendable(
            f"a worker's gamelib ({gamelib.__version__}) has other files than this one's "
            f"({parcel.version}): install the same in both, and restart them"
        )
    with _lock:
        thing = _opened.pop(parcel.key, None)
        fingerprint = Fingerprint(thing)
        if fingerprint.key != parcel.key:
            thing = _load(parcel)
            fingerprint = Fingerprint(thing)
        _opened[parcel.key] = thing
        if len(_opened) > _KEPT_OPEN:
            del _opened[next(iter(_opened))]
    here = fingerprint.parts()
    for name in [*parcel.parts, *here]:
        if parcel.parts.get(name) != here.get(name):
            raise Unsendable(f"a rule or bot finds {name} different in another process")
    return thing, fingerprint


def _load(parcel: Parcel) -> Any:
    if workers.is_worker():  # it is ours, and may have imported these before they were edited
        for module in parcel.modules - {"__main__"}:
            sys.modules.pop(module, None)
    SENT.update(parcel.sources)
    try:
        return pickle.loads(parcel.content)
    except Exception as error:
        raise Unsendable(f"a rule or bot cannot be unpickled ({error!r})") from error


@contextmanager
def _by_value(names: set[str]) -> Iterator[None]:
    with _lock:
        names = (names & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
        modules = [sys.modules[name] for name in names if sys.modules[name].__name__ == name]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """It also sends a function under `functools.cache`, which is otherwise only named."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, functools._lru_cache_wrapper) and is_users(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, functools.cached_property):  # it holds a lock, in Python 3.11
            return type(thing), (thing.func,), {"attrname": thing.attrname}
        if home := home_of(thing):  # or every worker would draw the same numbers
            return _imported, (home, thing.__name__)
        return super().reducer_override(thing)


def _imported(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def _cached(function: FunctionType, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def dumps(thing: Any) -> bytes:
    Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()
