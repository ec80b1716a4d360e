"""Translates functions, statement by statement, for arguments of given types.

A value that depends only on the game stays a constant, and code that it rules out is never looked
at. Types are inferred optimistically: when a guess proves wrong, the function is translated again.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import operator
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from gamelib._compiler import intrinsics
from gamelib._compiler.emitter import Block, Emitter, Flag, Fragment, Slot
from gamelib._compiler.intrinsics import INTRINSICS, PURE
from gamelib._compiler.operations import USE_A_LIST, Fault, ListChanged, Operations, Step, Unit
from gamelib._compiler.source import Watch, definition_of
from gamelib._compiler.types import (
    BITS,
    INT,
    NONE,
    VARIES,
    Const,
    Iterator,
    Layouts,
    Ref,
    Slice,
    Tuple,
    Type,
    Untranslatable,
    Value,
    class_of,
    const,
    describe,
    holds_list,
    is_plain,
    is_table,
    widened,
)
from gamelib._model import Position, SmallSet
from gamelib._model.sets import FIXED
from gamelib._system import is_ours

#: The variables whose value is known at some point. None marks one that must not be read yet.
Scope = dict[str, Value | None]

#: A loop over so few constants is unrolled, as long as its body is not copied too often in all.
_UNROLL_UP_TO, _MAX_COPIES = 4, 16
#: A loop that compiles only if each item is a constant is unrolled up to this many copies.
_MAX_NEEDED_COPIES = 1024
#: LLVM takes a few seconds over this many instructions.
_MAX_SIZE = 50_000

#: The classes of `ast` that `operator` does not know by the same name in lower case.
_OPERATOR_NAMES = {"Mult": "mul", "Div": "truediv", "BitAnd": "and_", "BitOr": "or_", "Is": "is_"}
_OPERATOR_NAMES |= {"BitXor": "xor", "USub": "neg", "UAdd": "pos", "MatMult": "matmul"}
_OPERATOR_NAMES |= {"NotEq": "ne", "LtE": "le", "GtE": "ge", "IsNot": "is_not"}
#: The parts of an error's message that can be worked out without any effect.
_HARMLESS = (ast.Name, ast.Constant, ast.Load, ast.JoinedStr, ast.FormattedValue)
#: What to write in place of a kind of node, or of a function, that is not compiled.
_REMEDIES = {
    "Try": "Test for the case with `if`",
    "Match": "Use `if` and `elif`",
    "FunctionDef": "Make the function a method of the class",
    "Starred": "Write out the items, or join lists with +",
    "DictComp": USE_A_LIST,
    "print": "Take out the print once the rule works",
    **dict.fromkeys(["Global", "Nonlocal"], "Keep what a rule must remember in `memory`"),
    **dict.fromkeys(["Import", "ImportFrom"], "Put the import before the class"),
    **dict.fromkeys(["map", "filter"], "Use a list comprehension"),
    **dict.fromkeys(["Lambda", "sorted", "sort", "product", "combinations"], "Use a `for` loop"),
    **dict.fromkeys(["SetComp", "set", "add"], "Use a SmallSet, and add to it with `|= {cell}`"),
}


class SourceLine(NamedTuple):
    """A statement in a function. It is spelt out only if a message needs it."""

    function: FunctionType
    statement: ast.stmt

    def __str__(self) -> str:
        code = ast.unparse(self.statement).partition("\n")[0]
        return f"line {self.statement.lineno} of {self.function.__qualname__}, `{code}`,"


class _Retry(Exception):
    """Something in `Translator.learnt` has changed, so the function must be translated again."""


class Specialised(NamedTuple):
    code: Fragment
    result: Type


class Program:
    """The functions of one game. Each is translated once, however many kernels call it."""

    def __init__(self, layouts: Layouts, watch: Watch) -> None:
        self.unit, self.watch = Unit(layouts), watch
        #: The engine function that is being translated.
        self.entry: Any = None
        #: How many copies the loops that are being unrolled make of the code at hand.
        self.copies = 1
        #: Assigning a list to the position makes a new list in Python, but here it fills the old
        #: one. Only a rule that also gives such a list a second name could tell the difference.
        self.replaced, self.has_aliases = "", False
        self._done: dict[Hashable, Specialised] = {}
        self._in_progress: list[FunctionType] = []

    def translate(self, entry: Any, types: tuple[Type, ...]) -> Fragment:
        """An engine function, with all that it calls. Its result is a whole number, or nothing."""
        self.entry, self.unit.module.size = entry, 0
        for _ in range(200):
            with suppress(ListChanged):
                code, kind = self.specialise(entry, types)
                break
            self._done = {key: s for key, s in self._done.items() if not holds_list(s.result)}
        else:
            raise Untranslatable("has a list that holds itself")
        if self.replaced and self.has_aliases:
            remedy = f"Write `position.{self.replaced}[:] = ...`"
            raise Untranslatable("replaces a list that may have a second name", remedy)
        ops = Operations(self.unit, Emitter(self.unit.module, code.parameters), True, False)
        result = Value(kind, ops.emit.inline(code, ops.emit.parameters))
        return ops.emit.finish([] if result == NONE else [ops.operand(result)])

    def specialise(self, function: FunctionType, types: tuple[Type, ...]) -> Specialised:
        if found := self._done.get((function, types)):
            return found
        if function in self._in_progress:
            remedy = "Use a loop, or `board.group_at` or `grid.connected` to find joined cells"
            raise Untranslatable(f"makes {function.__qualname__} call itself", remedy)
        self._in_progress.append(function)
        learnt: dict[Hashable, Any] = {}
        result, llvm_types = None, self.unit.llvm_types
        try:
            while result is None:
                emit = Emitter(self.unit.module, llvm_types(Tuple(types)))
                with suppress(_Retry):
                    translator = Translator(self, function, emit, learnt)
                    result = translator.run(Value(Tuple(types), emit.parameters))
        finally:
            self._in_progress.pop()
        # Nothing on the heap can outlive the call, unless it is returned or put in a caller's list.
        if emit.allocates and "ptr" not in llvm_types(result.type) and not holds_list(Tuple(types)):
            emit.release_heap()
        self._done[function, types] = Specialised(emit.finish(result.operands), result.type)
        return self._done[function, types]


class Translator:
    """Translates one function. Its `ops` emit the code, and intrinsics call back into it.

    An intrinsic that is written in Python is expanded in place, as part of its `caller`.
    """

    def __init__(
        self,
        program: Program,
        function: FunctionType,
        emit: Emitter,
        learnt: dict[Hashable, Any],
        caller: Translator | None = None,
    ) -> None:
        self.program, self.function, self.emit = program, function, emit
        #: What earlier attempts have found out: the type of each variable that needs a place on
        #: the stack (or None until that is known), and True for each loop that must be unrolled.
        self.learnt = learnt
        self.ours: bool = caller.ours if caller else is_ours(function)
        checked = not function.__globals__.get("UNCHECKED_ARITHMETIC")
        own = Operations(program.unit, emit, checked, polls=not self.ours)
        self.ops: Operations = caller.ops if caller else own
        #: The calls by which this function was expanded, and the expression at hand.
        self._path: tuple[Hashable, ...] = (*caller.site, function) if caller else ()
        self._node: ast.AST = (tree := definition_of(function))
        self._tree, self._updated = tree, _updated(tree)
        self._scope: Scope = {}
        self._slots: dict[str, tuple[list[Slot], Slot]] = {}
        self._returns: list[tuple[Block, Value]] = []
        #: For each loop that the code is in, where `continue` and `break` lead.
        self._loops: list[tuple[Block, Block]] = []

    @property
    def site(self) -> tuple[Hashable, ...]:
        """What identifies the expression at hand, from one attempt to the next."""
        return *self._path, self._node

    def run(self, arguments: Value) -> Value:
        names, values = self.function.__code__.co_varnames, self.ops.items(arguments)
        self._variables = _assigned(self._tree).union(names[: len(values)])
        for name, value in zip(names, values, strict=False):
            self._assign(name, value)
        self._run(self._tree.body)
        if self.emit.block is not None:
            self._returns.append((self.emit.leave(), NONE))
        return self.ops.merge(self._returns)

    # Variables. One that is set on one path only, or in a loop, must be read from the stack.

    def _assign(self, name: str, value: Value) -> None:
        key, value = (self._path, name), self.kept(value)
        if name not in self._updated:
            self._scope = self._scope | {name: value}
        if name in self._updated or key in self.learnt:
            kind = self.learnt.get(key) or widened(value.type)
            self.learnt[key] = self.ops.join(kind, value.type)
            if self.learnt[key] != kind:
                raise _Retry
            slots, is_set = self._slots_for(name, kind)
            for slot, operand in zip(slots, self.ops.convert(value, kind).operands, strict=True):
                slot.set(operand)
            is_set.set("i1 1")

    def _read_variable(self, name: str) -> Value:
        if (key := (self._path, name)) not in self.learnt:
            self.learnt[key] = None
            raise _Retry
        kind = self.learnt[key] = self.learnt[key] or INT  # a later line of a loop may set it
        slots, is_set = self._slots_for(name, kind)
        if self.ops.checked:
            self.ops.require(is_set.get(), UnboundLocalError, f"{name} has not been given a value")
        return Value(kind, tuple(slot.get() for slot in slots))

    def _slots_for(self, name: str, kind: Type) -> tuple[list[Slot], Slot]:
        if name not in self._slots:
            slots = [Slot(self.emit, llvm) for llvm in self.ops.unit.llvm_types(kind)]
            self._slots[name] = slots, self.emit.slot("i1 0", on_entry=True)
        return self._slots[name]

    def _forget(self, node: ast.AST) -> Scope:
        """Paths meet after a branch and at the top of a loop, so what they set is unknown there."""
        self._scope = {name: v for name, v in self._scope.items() if name not in _assigned(node)}
        return self._scope

    def kept(self, value: Value) -> Value:
        """Check a value that a rule keeps for later."""
        if isinstance(value.type, Iterator) and not self._path:
            raise Untranslatable("keeps a generator or a range for later", "Make a list of it")
        if isinstance(value.type, Slice) and value.type.writable and not (self.ours or self._path):
            self.program.has_aliases = True
        return value

    def _bind(self, target: ast.expr, value: Value, local: bool = False) -> None:
        """Assign to a target. A `local` name belongs to a comprehension."""
        match target:
            case ast.Name(name) if local:
                self._scope = self._scope | {name: value}
            case ast.Name(name):
                self._assign(name, value)
            case ast.Tuple(parts) | ast.List(parts):
                items = intrinsics.unpack(self, value, len(parts))
                for part, item in zip(parts, items, strict=True):
                    self._bind(part, item, local)
            case ast.Attribute(owner, name):
                self._set_attribute(self._value(owner), name, value)
            case ast.Subscript(container, ast.Slice(None, None, None)):
                self._apply(target, intrinsics.overwrite, self._value(container), value)
            case ast.Subscript(container, index):
                self._apply(target, operator.setitem, *map(self._value, (container, index)), value)
            case _:
                raise Untranslatable(f"assigns to `{ast.unparse(target)}`")

    # Statements

    def _run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.emit.block is None:
                break
            line = self.ops.where = (
                self.ops.where if self._path else SourceLine(self.function, statement)
            )
            try:
                self._value(statement)
                if self.emit.size + self.emit.module.size > _MAX_SIZE:
                    raise Untranslatable("makes too much code", "Put repeated work in a loop")
            except Untranslatable as error:
                error.where = error.where or ("" if self.ours else str(line))
                raise

    def _value(self, node: ast.AST) -> Value:
        """Translate any node. A statement has no value."""
        kind = type(node).__name__
        if not (visit := getattr(self, f"visit_{kind}", None)):
            raise Untranslatable(
                f"uses Python that is not compiled ({kind})", _REMEDIES.get(kind, "")
            )
        return visit(node) or NONE

    def visit_Expr(self, node: ast.Expr) -> None:
        self._value(node.value)

    def visit_Pass(self, node: ast.Pass) -> None:
        pass

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> None:
        if node.value:
            value = self._value(node.value)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._bind(target, value)

    visit_AnnAssign = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        def updated(old: Value) -> Value:
            if class_of(old.type) is list and isinstance(node.op, ast.Add):
                self._apply(node, list.extend, old, self._value(node.value))
                return old
            if class_of(old.type) in (list, set, dict, bytearray):
                raise Untranslatable(f"changes {describe(old.type)} in place", _REMEDIES["set"])
            return self._apply(node, _operator(node.op), old, self._value(node.value))

        if isinstance(target := node.target, ast.Name):
            self._assign(target.id, updated(self.visit_Name(target)))
        elif isinstance(target, ast.Attribute):
            owner = self._value(target.value)
            self._set_attribute(owner, target.attr, updated(self._attribute(owner, target.attr)))
        else:
            place = self._value(target.value), self._value(target.slice)
            new = updated(self._apply(target, operator.getitem, *place))
            self._apply(target, operator.setitem, *place, new)

    def visit_Return(self, node: ast.Return) -> None:
        value = self.kept(self._value(node.value)) if node.value else NONE
        self._returns.append((self.emit.leave(), value))

    def visit_If(self, node: ast.If) -> None:
        flag, emit = self._test(node.test), self.emit
        if isinstance(flag, bool):
            return self._run(node.body if flag else node.orelse)
        match node.body, node.orelse:
            case [ast.Expr(ast.Call(ast.Attribute(owner, "award_to"), given))], [] if self.ours:
                # Adding zero costs less than a branch that the processor may mispredict.
                position, seat, points = map(self._value, [owner, *given[:2]])
                points = self.ops.select(flag, points, const(0))
                self.call(Position.award_to, position, seat, points)
                return None
        yes, no, after, before = emit.new_block(), emit.new_block(), emit.new_block(), self._scope
        emit.branch(flag, yes, no)
        for block, statements in (yes, node.body), (no, node.orelse):
            emit.enter(block)
            self._run(statements)
            emit.jump(after)
            self._scope = before
        emit.enter(after)
        self._forget(node)

    def visit_While(self, node: ast.While) -> None:
        after, scope = self.emit.new_block(), self._forget(node)
        test, body = lambda: self._test(node.test), lambda: self._run_loop_body(node, after)
        self.emit.loop(test, body, polls=self.ops.polls)
        self._finish_loop(node, after, scope)

    def visit_For(self, node: ast.For) -> None:
        # A generator reads variables as the loop goes round, so forget them before making it.
        after, scope = self.emit.new_block(), self._forget(node)
        source = self._value(node.iter)
        if isinstance(node.iter, ast.Attribute) and f".{node.iter.attr} = " in ast.unparse(node):
            self.kept(source)

        def step(item: Value) -> None:
            self._scope = scope
            self._bind(node.target, item)
            self._run_loop_body(node, after)

        self.each(source, step, node)
        self._finish_loop(node, after, scope)

    def _run_loop_body(self, node: ast.For | ast.While, after: Block) -> None:
        self._loops.append((self.emit.new_block(), after))
        self._run(node.body)
        self.emit.fall_into(self._loops.pop()[0])

    def _finish_loop(self, node: ast.For | ast.While, after: Block, scope: Scope) -> None:
        self._scope = scope
        self._run(node.orelse)
        self._scope = scope
        self.emit.fall_into(after)

    def visit_Continue(self, node: ast.Continue | ast.Break) -> None:
        self.emit.jump(self._loops[-1][isinstance(node, ast.Break)])

    visit_Break = visit_Continue

    def visit_Assert(self, node: ast.Assert) -> None:
        if __debug__:
            self.ops.require(self._test(node.test), None if node.msg else AssertionError)

    def visit_Raise(self, node: ast.Raise) -> None:
        """An error whose message is not constant is left for Python to raise."""
        error, message = None, []
        if isinstance(call := node.exc, ast.Call) and not (call.keywords or node.cause):
            parts = [call.func, *call.args]
            if all(isinstance(n, _HARMLESS) for part in parts for n in ast.walk(part)):
                error, *message = (self.ops.constant(self._value(part)) for part in parts)
        if not (isinstance(error, type) and all(isinstance(text, str) for text in message)):
            error, message = None, []
        self.emit.stop(Fault(error, tuple(message), self.ops.where))

    # Loops and comprehensions

    def each(self, source: Value, step: Step, node: ast.AST | None = None) -> None:
        """Translate `step(item)` for each item of an iterable, in a loop or unrolled."""
        loop, copies = (self._path, node or self._node), self.program.copies
        constant = self.ops.constant(source)
        if class_of(source.type) in (set, frozenset):
            raise Untranslatable("goes through a set, whose order is not defined", _REMEDIES["set"])
        if is_plain(constant) and hasattr(constant, "__len__"):
            few = _UNROLL_UP_TO * (2 if isinstance(source.type, Tuple) else 1)
            if len(constant) > min(few, _MAX_COPIES // copies or 1) and loop not in self.learnt:
                try:
                    table = constant if is_table(constant) else [*constant]
                    return self.ops.loop_over(const(table), step)
                except Untranslatable:  # perhaps the body needs each item to be a constant
                    if len(constant) * copies > _MAX_NEEDED_COPIES or self.emit.size > _MAX_SIZE:
                        raise
                    self.learnt[loop] = True
                    raise _Retry from None
        elif not isinstance(source.type, Tuple):
            return self.ops.loop_over(source, step)
        items = self.ops.items(source)
        self.program.copies *= len(items)
        try:
            for item in items:
                if self.emit.block is not None:
                    step(item)
        finally:
            self.program.copies = copies

    def visit_GeneratorExp(self, node: Any, first: Value | None = None) -> Value:
        names = [name for clause in node.generators for name in _assigned(clause.target) - {"_"}]
        if len(set(names)) < len(names):
            raise Untranslatable("uses one name for two loops", "Give each `for` its own name")

        def run(clauses: list[ast.comprehension], source: Value, scope: Scope, step: Step) -> None:
            def take(item: Value) -> None:
                self._scope, skip = scope, self.emit.new_block()
                self._bind(clauses[0].target, item, local=True)
                for condition in clauses[0].ifs:
                    self.emit.branch(self._test(condition), onward := self.emit.new_block(), skip)
                    if not self.emit.enter(onward):
                        return self.emit.fall_into(skip)
                if later := clauses[1:]:
                    run(later, self._value(later[0].iter), self._scope, step)
                else:
                    step(self.kept(self._value(node.elt)))
                self.emit.fall_into(skip)

            before = self._scope
            self.each(source, take, clauses[0])
            self._scope = before

        source = first or self._value(node.generators[0].iter)
        inner = self._scope | dict.fromkeys(names)
        return Value(Iterator(lambda step: run(node.generators, source, inner, step)))

    def visit_ListComp(self, node: ast.ListComp) -> Value:
        """A short list whose length is known stays in registers."""
        clause, *later = node.generators
        first = self._value(clause.iter)
        items = self.visit_GeneratorExp(node, first)
        if later or clause.ifs or not intrinsics.is_short(first, 32 // self.program.copies):
            return self._apply(node, list, items)
        self.learnt[self._path, clause] = True
        made: list[Value] = []
        self.each(items, made.append)
        self._node = node
        return intrinsics.display(self, made, list)

    # Expressions

    def _test(self, node: ast.expr) -> Flag:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.emit.negate(self._test(operand))
            case ast.BoolOp(op, [first, *rest]) if rest:
                flag, others = self._test(first), lambda: self._test(ast.BoolOp(op, rest))
                ways = (
                    (others, lambda: False) if isinstance(op, ast.And) else (lambda: True, others)
                )
                return self.ops.either_flag(flag, *ways)
            case ast.BoolOp(_, [only]):
                return self._test(only)
        return self.ops.truth(self._value(node))

    def visit_Constant(self, node: ast.Constant) -> Value:
        return const(node.value)

    def visit_BinOp(self, node: ast.BinOp) -> Value:
        return self._apply(node, _operator(node.op), *map(self._value, (node.left, node.right)))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.ops.from_flag(self._test(node))
        return self._apply(node, _operator(node.op), self._value(node.operand))

    def visit_Compare(self, node: ast.Compare) -> Value:
        def chain(left: Value, n: int) -> Value:
            op, right = node.ops[n], self._value(node.comparators[n])
            if isinstance(op, ast.In | ast.NotIn):
                result = self._apply(node, operator.contains, right, left)
                result = result if isinstance(op, ast.In) else self.call(operator.not_, result)
            else:
                result = self._apply(node, _operator(op), left, right)
            if n + 1 == len(node.ops):
                return result
            ways = lambda: chain(self.kept(right), n + 1), lambda: const(False)
            return self.ops.either(self.ops.truth(result), *ways)

        return chain(self._value(node.left), 0)

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        value, rest = self._value(node.values[0]), ast.BoolOp(node.op, node.values[1:])
        if not rest.values:
            return value
        flag, others = self.ops.truth(value), lambda: self._value(rest)
        if isinstance(node.op, ast.And):
            return self.ops.either(flag, others, lambda: value)
        return self.ops.either(flag, lambda: self.ops.present(value), others)

    def visit_IfExp(self, node: ast.IfExp) -> Value:
        ways = lambda: self._value(node.body), lambda: self._value(node.orelse)
        return self.ops.either(self._test(node.test), *ways)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Value:
        self._assign(node.target.id, value := self._value(node.value))
        return value

    def visit_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Value:
        items, self._node = [self.kept(self._value(item)) for item in node.elts], node
        return intrinsics.display(self, items, getattr(builtins, type(node).__name__.lower()))

    visit_List = visit_Set = visit_Tuple

    def visit_Dict(self, node: ast.Dict) -> Value:
        pairs = zip(node.keys, node.values, strict=True)
        items = self._value(ast.Tuple([ast.Tuple([k or ast.Starred(v), v]) for k, v in pairs]))
        if items.operands:
            raise Untranslatable("makes a dictionary that depends on the position", USE_A_LIST)
        return self._evaluate(dict, self.ops.constant(items))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Value:
        parts = [self.ops.constant(self._value(part)) for part in node.values]
        return intrinsics.FORMATTED if VARIES in parts else const("".join(parts))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Value:
        if node.format_spec or node.conversion != -1:
            raise Untranslatable("formats text", "Leave out what follows the : or the !")
        return self._apply(node, format, self._value(node.value))

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        container, at = self._value(node.value), node.slice
        if isinstance(at, ast.Slice):
            ends = [self._value(end) if end else NONE for end in (at.lower, at.upper, at.step)]
            return self._apply(node, intrinsics.get_slice, container, *ends)
        return self._apply(node, operator.getitem, container, self._value(at))

    # Names and attributes. Those that are read as constants are watched for changes.

    def visit_Name(self, node: ast.Name) -> Value:
        name, function, read = node.id, self.function, self.program.watch.read
        if name in self._scope:
            if (value := self._scope[name]) is None:
                raise Untranslatable(f"reads {name} before the `for` that sets it")
            return value
        if name in self._variables:
            return self._read_variable(name)
        if name in (free := function.__code__.co_freevars):
            cell = (function.__closure__ or ())[free.index(name)]
            return self._evaluate(read, getattr, cell, "cell_contents")
        found = read(dict.get, function.__globals__, name)
        if name not in function.__globals__ and not hasattr(builtins, name):
            raise Untranslatable(f"uses {name}, which is not defined", f"Define or import {name}")
        return const(found if name in function.__globals__ else read(getattr, builtins, name))

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        return self._attribute(self.ops.present(self._value(node.value)), node.attr)

    def _attribute(self, owner: Value, name: str) -> Value:
        kind = owner.type
        if isinstance(kind, Const) and not isinstance(kind.value, SmallSet):
            return self._attribute_of_constant(kind.value, name)
        if name.startswith("_") and not self.ours:
            raise Untranslatable(f"uses the private name {name}")
        if isinstance(kind, Ref) and name in kind.record.fields:
            offset, layout = kind.record.fields[name]
            return self.ops.load(layout, self.emit.offset(owner.operands[0], offset))
        if isinstance(kind, Ref) and name in kind.record.constants:
            return const(kind.record.constants[name])
        if isinstance(kind, Tuple) and name in (names := list(getattr(kind.of, "_fields", ()))):
            return self.ops.items(owner)[names.index(name)]
        if class_of(kind) is SmallSet and name == "_bits":
            return Value(BITS, self.ops.materialise(owner).operands)
        if isinstance(found := vars(class_of(kind)).get(name), property):
            return self.call(found.fget, owner)
        raise Untranslatable(f"reads .{name} of {describe(kind)}")

    def _attribute_of_constant(self, thing: Any, name: str) -> Value:
        read = self.program.watch.read
        if is_plain(thing) and not hasattr(thing, "__dict__"):
            return self._evaluate(getattr, thing, name)
        if isinstance(thing, ModuleType | super):
            value = self._evaluate(read, getattr, thing, name)
            if isinstance(thing, ModuleType) or class_of(value.type) is MethodType:
                return value
        found = inspect.getattr_static(thing, name, VARIES)
        if isinstance(found, property) and not isinstance(thing, type):
            return self.call(read(getattr, type(thing), name).fget, const(thing))
        # Python's own descriptors give the same value at every reading, but a user's may not.
        is_computed = isinstance(getattr(type(found), "__get__", None), FunctionType)
        if found is VARIES or (is_computed and not isinstance(found, cached_property)):
            read(hasattr, thing, name)
            raise Untranslatable(f"reads .{name}, which is missing or is not an ordinary attribute")
        return self._evaluate(read, getattr, thing, name)

    def _set_attribute(self, owner: Value, name: str, value: Value) -> None:
        fields = owner.type.record.fields if isinstance(owner.type, Ref) else {}
        if name not in fields or (name.startswith("_") and not self.ours):
            raise Untranslatable(f"sets .{name}, which is not in the position", _REMEDIES["Global"])
        offset, layout = fields[name]
        pointer = self.emit.offset(owner.operands[0], offset)
        if hasattr(layout, "length"):
            self.program.replaced = name
            self.call(intrinsics.overwrite, self.ops.load(layout, pointer), value)
        else:
            self.ops.store(layout, pointer, value)

    def method(self, value: Value, name: str) -> Any:
        """A method of the class of a value, or None."""
        of = class_of(value.type)
        return self.program.watch.read(getattr, of, name) if hasattr(of, name) else None

    # Calls

    def visit_Call(self, node: ast.Call) -> Value:
        arguments = []
        if isinstance(node.func, ast.Attribute):
            owner, name = self.ops.present(self._value(node.func.value)), node.func.attr
            if isinstance(owner.type, Const) and class_of(owner.type) is not SmallSet:
                function = self.ops.constant(self._attribute(owner, name))
            else:
                hidden = name.startswith("_") and not self.ours
                function, arguments = None if hidden else self.method(owner, name), [owner]
        else:
            function = self.ops.constant(self._value(node.func))
        if not (callable(function) and isinstance(function, Hashable)):
            raise Untranslatable(f"calls {ast.unparse(node.func)}")
        match node.args:
            case given if function is super:
                implicit = ast.Name("__class__"), ast.Name(self.function.__code__.co_varnames[0])
                values = map(self._value, given or implicit)
                return self._evaluate(super, *map(self.ops.constant, values))
            case [ast.ListComp() as items] if function in (sum, min, max, SmallSet):
                arguments.append(self.visit_GeneratorExp(items))  # the list itself is not needed
            case given:
                # Only pictures need the cells of an award, and our own rules cannot fail over them.
                needed = 2 if self.ours and function is Position.award_to else None
                arguments += map(self._value, given[:needed])
        keywords = {str(keyword.arg): self._value(keyword.value) for keyword in node.keywords}
        return self._apply(node, function, *arguments, **keywords)

    def _apply(self, node: ast.AST, function: Any, /, *given: Value, **keywords: Value) -> Value:
        self._node = node
        return self.call(function, *given, **keywords)

    def call(self, function: Any, /, *given: Value, **keywords: Value) -> Value:
        """Translate a call of any function: work it out now, use its intrinsic, or compile it."""
        if isinstance(function, MethodType):
            function, given = function.__func__, (const(function.__self__), *given)
        elif isinstance(function, BuiltinMethodType) and is_plain(owner := function.__self__):
            function = getattr(type(owner), function.__name__, function)
            given = const(owner), *given
        if function in FIXED:
            return intrinsics.call_fixed(self, function, given, keywords)
        if function in PURE and (folded := intrinsics.fold(self, function, given, keywords)):
            return folded
        if intrinsic := INTRINSICS.get(function):
            if not self.ours:
                self._evaluate(_signature(intrinsic).bind, self, *given, **keywords)
            if function not in intrinsics.ACCEPT_NONE:
                given = tuple(map(self.ops.present, given))
            return intrinsic(self, *given, **keywords)
        if self.ours and hasattr(function, "_fields"):  # a NamedTuple, given its fields in order
            return self.ops.tuple_of(given, function)
        if isinstance(function, FunctionType):
            return self.call_function(function, *given, **keywords)
        name = getattr(function, "__name__", repr(function))
        raise Untranslatable(f"calls {name}", _REMEDIES.get(name, ""))

    def call_function(self, function: Any, /, *given: Value, **keywords: Value) -> Value:
        """Translate a call of a function that is written in Python."""
        arguments = self._in_order(function, given, keywords)
        if function.__globals__ is vars(intrinsics):
            inner = Translator(self.program, function, self.emit, self.learnt, self)
            return inner.run(self.ops.tuple_of(arguments))
        for n, value in enumerate(arguments):
            if isinstance(value.type, Iterator):  # our own functions go through it only once
                arguments[n] = self.call(tuple, value) if is_ours(function) else self.kept(value)
        code, result = self.program.specialise(function, tuple(a.type for a in arguments))
        return Value(result, self.emit.call(code, self.ops.tuple_of(arguments).operands))

    def _in_order(self, function: Any, given: Sequence[Value], keywords: Any) -> list[Value]:
        """The value of each parameter, in the order of the function's variables."""
        read = self.program.watch.read
        code = read(getattr, function, "__code__")
        if code.co_flags & (inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR):
            problem = f"calls {function.__qualname__}, which yields or takes **keywords"
            raise Untranslatable(problem, "Let it take plain arguments, and return a list")
        is_simple = not (keywords or code.co_kwonlyargcount or code.co_flags & inspect.CO_VARARGS)
        if is_simple and len(given) == code.co_argcount:
            return list(given)
        read(getattr, function, "__defaults__"), read(getattr, function, "__kwdefaults__")
        signature = inspect.signature(function, follow_wrapped=False)
        bound = self.ops.constant(self._evaluate(signature.bind, *given, **keywords)).arguments
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_POSITIONAL:
                bound[name] = self.ops.tuple_of(bound.get(name, ()))
            bound.setdefault(name, const(parameter.default))
        return [bound[name] for name in code.co_varnames[: len(bound)]]

    def _evaluate(self, function: Any, /, *arguments: Any, **keywords: Any) -> Value:
        try:
            return const(function(*arguments, **keywords))
        except Exception as error:  # if the line is ever run, Python will give a traceback
            raise Untranslatable(f"cannot be worked out ({error})") from None


_signature = lru_cache(maxsize=None)(inspect.signature)


def _operator(op: ast.AST) -> Any:
    return getattr(operator, _OPERATOR_NAMES.get(name := type(op).__name__, name.lower()))


@lru_cache(maxsize=4096)
def _assigned(node: ast.AST) -> frozenset[str]:
    """The variables that a node sets. The names in a comprehension's `for` are not variables."""
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Store) else [])
    children = node.ifs if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return frozenset().union(*map(_assigned, children))


@lru_cache(maxsize=1024)
def _updated(tree: ast.FunctionDef) -> frozenset[str]:
    """The variables that are set with `:=`, or with `+=` and the like. They stay on the stack."""
    updates = (node for node in ast.walk(tree) if isinstance(node, ast.AugAssign | ast.NamedExpr))
    return frozenset().union(*(_assigned(node.target) for node in updates))
