"""A function's local names. Each has one kind, which widens until it suits every assignment."""

import ast
from collections import Counter
from types import FunctionType
from typing import NamedTuple

from gamelib._compiler.kinds import TEXT, Kind, Known, Ref, Untranslatable, Value, scalar_for
from gamelib._compiler.memory import Memory
from gamelib._compiler.program import Program

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)


class Widened(Exception):
    """A variable needs a wider kind than it was given, so the function is translated again."""


class Slots(NamedTuple):
    parts: tuple[str, ...]
    #: Where it is noted whether the variable has a value yet.
    is_set: str


class Names:
    """How a function uses its names."""

    def __init__(self, tree: ast.FunctionDef) -> None:
        arguments = tree.args
        self.parameters = [
            a.arg for a in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
        ]
        self.assignments = Counter(self.parameters)
        self._targets: set[str] = set()
        self._outside: set[str] = set(self.parameters)
        for statement in tree.body:
            self._visit(statement, frozenset())
        #: Those that mean nothing outside the loops that bind them.
        self.loop_names = self._targets - self._outside

    def _visit(self, node: ast.AST, bound: frozenset[str]) -> None:
        if isinstance(node, ast.For):
            targets = names_in(node.target)
            self.assignments.update(2 * list(targets))
            self._targets |= targets
            self._outside |= targets & bound
            for part in (node.iter, *node.orelse):
                self._visit(part, bound)
            for statement in node.body:
                self._visit(statement, bound | targets)
        elif isinstance(node, _COMPREHENSIONS):
            for clause in node.generators:
                self._visit(clause.iter, bound)
                bound |= names_in(clause.target)
                for condition in clause.ifs:
                    self._visit(condition, bound)
            self._visit(node.elt, bound)
        elif isinstance(node, ast.Name):
            stored = isinstance(node.ctx, ast.Store)
            self.assignments.update([node.id] * stored)
            self._outside |= {node.id} if stored or node.id not in bound else set()
        else:
            for child in ast.iter_child_nodes(node):
                self._visit(child, bound)


def names_in(target: ast.expr) -> frozenset[str]:
    names = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))


def read_too_early(clauses: list[ast.comprehension]) -> frozenset[str]:
    """The names that a later `for` of a comprehension sets, but that are read before the second.

    To Python such a name is the comprehension's own: unset at first, then left from the last turn.
    """
    first, *later = clauses
    parts = [*first.ifs, *(clause.iter for clause in later[:1])]
    read = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
    return frozenset(name for clause in later for name in names_in(clause.target) & read)


class Variables(Memory):
    def __init__(
        self, program: Program, function: FunctionType, names: Names, kinds: dict[str, Kind]
    ) -> None:
        super().__init__(program, function)
        self.names, self._kinds = names, kinds
        #: The names whose value is simply that of the one assignment on the way here.
        self.bound: dict[str, Value] = {}
        self.surely_set: frozenset[str] = frozenset(names.parameters)
        self._slots: dict[str, Slots] = {}

    def assign(self, name: str, value: Value) -> None:
        once = self.names.assignments[name] == 1
        scalar = scalar_for(value.kind.value) if isinstance(value.kind, Known) else None
        if not once and scalar not in (None, TEXT):
            value = self.loosen(value)
        if not once and isinstance(value.kind, Ref) and value.kind.temporary:
            raise Untranslatable(f"keeps a copy in {name}, which is also given other values")
        kind = self._kinds.setdefault(name, value.kind)
        if (wider := self.join(kind, value.kind)) != kind:
            self._kinds[name] = wider
            raise Widened
        slots = self._slots_of(name)
        parts = self.convert(value, kind).parts
        for llvm, part, slot in zip(self.types(kind), parts, slots.parts, strict=True):
            self.do(f"store {llvm} {part}, {llvm}* {slot}")
        if slots.is_set:
            self.do(f"store i1 true, i1* {slots.is_set}")

    def variable(self, name: str) -> Value:
        if name in self.bound:
            return self.bound[name]
        if name not in self._kinds:
            raise Untranslatable(f"reads {name} before any line has set it")
        kind, slots = self._kinds[name], self._slots_of(name)
        if slots.is_set and name not in self.surely_set:
            unset = f"cannot access local variable {name!r} where it is not associated with a value"
            self.require(self.op(f"load i1, i1* {slots.is_set}"), UnboundLocalError, unset)
        loads = zip(self.types(kind), slots.parts, strict=True)
        return Value(kind, tuple(self.op(f"load {llvm}, {llvm}* {slot}") for llvm, slot in loads))

    def _slots_of(self, name: str) -> Slots:
        if name not in self._slots:
            is_set = self.reserve("i1") if self.exact else ""
            self.first_lines += [f"store i1 false, i1* {is_set}"] if is_set else []
            self._slots[name] = Slots(
                tuple(map(self.reserve, self.types(self._kinds[name]))), is_set
            )
        return self._slots[name]
