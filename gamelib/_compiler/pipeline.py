"""A quicker way through numba for our own functions, which are only ever inlined.

numba optimises each function, with all that it calls, and makes machine code for it. Here that
is left to the entry function, and so is done once. This leans on numba's insides, so a version
that it has not been tried with gets the usual pipeline.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_OLDEST, _NEWEST = (0, 61), (0, 68)


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LeftToTheCaller(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _Unfinished(context.codegen(), function.__name__)
        self.state.flags.no_compile = True
        # numba files the result under a built-in function. Any new one will do: none is called.
        result = super().compile_extra(function)._replace(entry_point=object().__dir__)
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


Inlined = _LeftToTheCaller if _OLDEST <= numba.version_info.short <= _NEWEST else Compiler
