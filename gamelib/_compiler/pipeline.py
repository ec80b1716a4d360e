"""Quicker ways through numba. They lean on its insides, so an untried version goes without."""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

_TRIED = (0, 61) <= numba.version_info.short <= (0, 68)


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LeftToTheCaller(Compiler):  # type: ignore[misc]
    """For our own functions, which are only ever inlined.

    numba optimises each function, with all that it calls, and makes machine code for it. Here
    that is left to the entry function, and so is done once.
    """

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _Unfinished(context.codegen(), function.__name__)
        self.state.flags.no_compile = True
        # numba files the result under a built-in function. Any new one will do: none is called.
        result = super().compile_extra(function)._replace(entry_point=object().__dir__)
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


Inlined = _LeftToTheCaller if _TRIED else Compiler


def load_cached(kernel: Any, signature: tuple[Any, ...]) -> None:
    """Take the machine code from disk, if it is there, without waking numba's whole compiler."""
    if _TRIED:
        with global_compiler_lock:
            rtsys.initialize(kernel.targetctx)
            if result := kernel._cache._load_overload(signature, kernel.targetctx):
                kernel.add_overload(result)
