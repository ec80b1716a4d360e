"""From LLVM's assembly language to machine code, by numba's back end, and through a cache."""

import atexit
from functools import cache
from typing import Any

from gamelib._system.cache import digest, kept

#: Machine code lasts as long as its library does.
_loaded: dict[str, tuple[Any, int]] = {}


@cache
def why_not() -> str:
    """Why nothing can be compiled here, if it cannot."""
    try:
        import numba

        _back_end()
    except Exception as error:  # llvmlite raises OSError when its library will not load
        missing = isinstance(error, ModuleNotFoundError) and (error.name or "").startswith("numba")
        return "numba is missing" if missing else f"numba will not load ({error})"
    return "NUMBA_DISABLE_JIT is set" if numba.config.DISABLE_JIT else ""


@cache
def _back_end() -> Any:
    from numba.core.codegen import JITCPUCodegen
    from numba.core.compiler_lock import global_compiler_lock

    atexit.register(global_compiler_lock.acquire)  # or LLVM is torn down under a board's thread
    return JITCPUCodegen("gamelib")


def has_bit_deposit() -> bool:
    return "+bmi2" in _back_end().magic_tuple()[2].split(",")


def address_of(text: str) -> int:
    """Where the machine code for a module's `@entry` begins."""
    import llvmlite
    import numba
    from numba.core.compiler_lock import global_compiler_lock

    key = digest(text, numba.__version__, llvmlite.__version__, *_back_end().magic_tuple())
    name = f"gamelib_{key}"
    with global_compiler_lock:
        if key not in _loaded:
            made: list[Any] = []
            stored = kept(f"compiled/{key}", lambda: _compile(name, text, made))
            if not made:
                size = 8 + int.from_bytes(stored[:8])
                state = name, "object", (stored[8:size], stored[size:])
                made.append(_back_end().unserialize_library(state))
            _loaded[key] = made[0], made[0].get_pointer_to_function(name)
    return _loaded[key][1]


def _compile(name: str, text: str, made: list[Any]) -> bytes:
    from llvmlite import binding

    module = binding.parse_assembly(text.replace("@entry(", f"@{name}("))
    module.triple = binding.get_process_triple()
    module.verify()
    library = _back_end().create_library(name)
    library.enable_object_caching()
    library.add_llvm_module(module)
    library.finalize()
    made.append(library)
    code, symbols = library.serialize_using_object_code()[2]
    return bytes(len(code).to_bytes(8) + code + symbols)
