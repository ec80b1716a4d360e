"""Joining a translated function to its caller.

Most are written in, so that a failed check jumps straight out. LLVM's own inlining would leave
a test of the outcome after each call, and those hide from it what it could otherwise work out.
"""

import re

from gamelib._compiler.kinds import Kind, Value
from gamelib._compiler.primitives import Primitives
from gamelib._compiler.program import Specialised

_PARAMETER = re.compile(r"%a(\d+)")


class Linking(Primitives):
    def write_in(self, callee: Specialised, arguments: Value) -> Value:
        onward = self.new_block()

        def as_ours(text: str) -> str:
            text = text.replace("%v", f"%v{onward.name}.").replace("%b", f"%{onward.name}.b")
            text = text.replace("\n:b", f"\n:{onward.name}.b")
            return _PARAMETER.sub(lambda found: arguments.parts[int(found[1])], text)

        self.stack_space.append(as_ours(callee.stack_space))
        self.size_of_callees += callee.size
        self.do(as_ours(callee.blocks))
        self.jump(onward)
        self.enter(onward)
        return Value(callee.result.kind, tuple(map(as_ours, callee.result.parts)))

    def call_out(self, callee: Specialised, arguments: Value) -> Value:
        kind = callee.result.kind
        returned, types = self._returned(kind), self.types(arguments.kind)
        if id(callee) not in self.program.called:
            self._define(callee, types)
        typed = ", ".join(
            ["i64* %context", *map(" ".join, zip(types, arguments.parts, strict=True))]
        )
        outcome = self.op(f"call {returned} {self.program.called[id(callee)]}({typed})")
        self.pass_on_failure(self.op(f"extractvalue {returned} {outcome}, 0"))
        parts = range(1, len(self.types(kind)) + 1)
        return Value(kind, tuple(self.op(f"extractvalue {returned} {outcome}, {n}") for n in parts))

    def _returned(self, kind: Kind) -> str:
        """A function gives a fault's number, or 0, and then its value."""
        return f"{{{', '.join(['i32', *self.types(kind)])}}}"

    def _define(self, callee: Specialised, types: tuple[str, ...]) -> None:
        name = self.program.called[id(callee)] = f"@f{len(self.program.called)}"
        returned = self._returned(callee.result.kind)
        ending = [f"%r0 = insertvalue {returned} undef, i32 0, 0"]
        parts = zip(self.types(callee.result.kind), callee.result.parts, strict=True)
        for n, (llvm, part) in enumerate(parts, 1):
            ending.append(f"%r{n} = insertvalue {returned} %r{n - 1}, {llvm} {part}, {n}")
        ending.append(f"ret {returned} %r{len(ending) - 1}")
        failing = [f"%r = insertvalue {returned} undef, i32 %fault, 0", f"ret {returned} %r"]
        heading = f"internal {returned} {name}"
        self.program.definitions.append(definition(heading, types, callee, ending, failing))


def definition(
    heading: str, types: tuple[str, ...], code: Specialised, ending: list[str], failing: list[str]
) -> str:
    parameters = ["i64* noalias %context", *(f"{llvm} %a{n}" for n, llvm in enumerate(types))]
    lines = [f"define {heading}({', '.join(parameters)}) {{", "%code = alloca i32"]
    lines += [code.stack_space, re.sub(r"\n:(.*)", r"\n\1:", code.blocks), *ending]
    return "\n".join([*lines, "failed:", "%fault = load i32, i32* %code", *failing, "}"])
