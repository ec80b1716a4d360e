"""Compiling a program with numba, or loading it from the cache on disk."""

import gc
import importlib.util
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from gamelib._compiler.pipeline import load_cached
from gamelib._compiler.program import Program
from gamelib._compiler.source import Untranslatable
from gamelib._system.cache import cache_folder, digest, source_digest
from gamelib._system.files import write_atomically
from gamelib._system.progress import say_once

_TOOLS = "_compiler/intrinsics.py", "_compiler/layout.py", "_compiler/pipeline.py", "_core/moves.py"
_loaded: dict[str, Any] = {}


def compile_program(program: Program, arguments: tuple[Any, ...]) -> Any:
    """The program's entry function, compiled for arguments like these.

    numba's own cache only watches the file that a function is in. So the whole program goes in
    one file, named after its contents and everything else that shapes the machine code.
    """
    signature = tuple(numba.typeof(argument) for argument in arguments)
    tools = source_digest(*_TOOLS)
    key = digest(program.text, str(signature), tools, numba.__version__, sys.version)
    if key not in _loaded:
        file = cache_folder() / "compiled" / key / f"gamelib_{key}.py"
        was_cached = (file.parent / "ready").exists()
        if not was_cached:
            say_once("compiling, which takes a few seconds the first time")
        try:
            _loaded[key] = _load(program, file, signature)
        except Untranslatable:
            raise
        except Exception:  # a damaged cache can fail in any way at all
            shutil.rmtree(file.parent, ignore_errors=True)
            _loaded[key] = _load(program, file, signature)
    return _loaded[key]


def _load(program: Program, file: Path, signature: tuple[Any, ...]) -> Any:
    text = program.text.encode()
    if not file.exists() or file.read_bytes() != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, text)
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec is not None
    module = sys.modules[file.stem] = importlib.util.module_from_spec(spec)
    exec(compile(text, file, "exec", dont_inherit=True), vars(module))
    kernel = getattr(module, program.entry)
    try:
        with _in_haste():
            if program.all_ours:  # a house rule may call on any part of numba
                load_cached(kernel, signature)
            kernel.compile(signature)
    except (NumbaError, UnsupportedBytecodeError) as error:
        raise Untranslatable(f"numba says: {_gist(error)}") from error
    kernel.disable_compile()
    (file.parent / "ready").touch()
    return kernel


@contextmanager
def _in_haste() -> Iterator[None]:
    # Our loops are a few turns long: vectorising them only slows the code and its compilation.
    vectorise, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, 0
    collecting = gc.isenabled()
    gc.disable()  # numba makes millions of objects, and keeps most of them
    try:
        yield
    finally:
        numba.config.LOOP_VECTORIZE = vectorise
        if collecting:
            gc.enable()


def _gist(error: Exception) -> str:
    lines = (line.strip() for line in str(error).splitlines())
    return next((line for line in lines if line and "Failed in nopython" not in line), "")[:200]
