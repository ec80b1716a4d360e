"""Rewrites one function so that it mentions no class, no `super()` and no global."""

from __future__ import annotations

import ast
import builtins
import inspect
import math
import sys
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from gamelib._compiler.source import Untranslatable, is_ours
from gamelib._core import bits, position
from gamelib._core.game import Game
from gamelib._core.moves import MoveList
from gamelib._core.streams import Stream

if TYPE_CHECKING:
    from gamelib._compiler.program import Program

#: What has a twin in `intrinsics.py`, and the twin's name.
_PRIMITIVES: dict[Any, str] = {
    bits.count_bits: "count_bits",
    bits.bit_length: "bit_length",
    bits.lowest_bit: "lowest_bit",
    bits.nth_bit: "nth_bit",
    bits.times_plus: "times_plus",
    position.copy_of: "copy_of",
    position.copy_into: "copy_into",
    position.fingerprint: "fingerprint",
    MoveList: "new_move_list",
    Stream: "new_stream",
}
_BUILTINS = {"abs", "bool", "divmod", "enumerate", "float", "int", "len", "max", "min", "range"}
_BUILTINS |= {"reversed", "round", "sum", "zip"}
#: With a fixed name, these are worked out once, in Python.
_LOOKUPS = (Game.move, Game.cell, Game.colour)
_FOLDABLE = (ast.Attribute, ast.Subscript, ast.Compare, ast.Call)
_PLAIN = (ast.Constant, ast.Tuple, ast.Subscript, ast.Compare, ast.UnaryOp, ast.BinOp)
_BEYOND_US = (ast.Global, ast.Nonlocal, ast.Lambda, ast.FunctionDef, ast.ClassDef, ast.Import)
_ALSO_BEYOND_US = (ast.ImportFrom, ast.Yield, ast.YieldFrom, ast.Try, ast.With, ast.Starred)


def _intrinsic(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name("_is"), name), list(arguments), [])


class Rewriter(ast.NodeTransformer):
    def __init__(self, program: Program, function: FunctionType, game_at: int | None) -> None:
        code = function.__code__
        self.program, self.function, self.trusted = program, function, is_ours(function)
        if game_at is not None and game_at >= code.co_argcount:
            raise Untranslatable(f"{function.__qualname__} takes *arguments")
        self.game = None if game_at is None else code.co_varnames[game_at]
        self.cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        self.locals: set[str] = set()

    def rewrite(self, node: ast.FunctionDef, name: str) -> ast.FunctionDef:
        arguments = node.args
        if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
            raise Untranslatable(f"{self.function.__qualname__} has special kinds of argument")
        names = [n for n in ast.walk(node) if isinstance(n, ast.Name)]
        self.locals = {n.id for n in names if not isinstance(n.ctx, ast.Load)}
        if self.game in self.locals:
            raise Untranslatable(f"{self.function.__qualname__} assigns to {self.game}")
        self.locals |= {argument.arg for argument in arguments.args}
        defaults = self.function.__defaults__ or ()
        arguments.defaults = [self.program.constant(value, "a default") for value in defaults]
        arguments.args = [ast.arg(argument.arg) for argument in arguments.args]
        node.name, node.decorator_list, node.returns = name, [], None
        node.body = node.body[1:] if ast.get_docstring(node) is not None else node.body
        node.body = [self.visit(statement) for statement in node.body] or [ast.Pass()]
        return ast.fix_missing_locations(node)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _BEYOND_US + _ALSO_BEYOND_US):
            raise self._cannot(node)
        if isinstance(node, _FOLDABLE) and self._is_fixed(node):
            if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                raise self._cannot(node)
            return self._fold(node)
        return super().visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit(ast.Assign([node.target], node.value)) if node.value else ast.Pass()

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id == self.game:  # other than as `game.name`, or as an argument
            raise self._cannot(node)
        if node.id in self.locals:
            return node
        return self.program.constant(self._value_of(node), node.id)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        reading = isinstance(node.ctx, ast.Load)
        if not reading and self._is_fixed(node.value):
            raise self._cannot(node)
        self.generic_visit(node)
        if self.trusted and not isinstance(node.slice, ast.Slice | ast.Tuple):
            node.slice = _intrinsic("unsigned", node.slice)
        return _intrinsic("wide", node) if reading else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        target, arguments = self._callee(node)
        if target is None:  # a method of a number or an array, which numba may know
            return self.generic_visit(node)  # type: ignore[return-value]
        game_at = next((n for n, given in enumerate(arguments) if self._is_game(given)), None)
        passed = [a if n == game_at else self.visit(a) for n, a in enumerate(arguments)]
        keywords = [self.visit(keyword) for keyword in node.keywords]
        if target in _PRIMITIVES:
            return _intrinsic(_PRIMITIVES[target], *passed)
        if isinstance(target, FunctionType) and not target.__module__.startswith("numpy"):
            # numba would compile a function again for each literal number that it is given.
            passed = [a if n == game_at else _intrinsic("wide", a) for n, a in enumerate(passed)]
            return ast.Call(ast.Name(self.program.function(target, game_at)), passed, keywords)
        return ast.Call(self._known_to_numba(target, node), passed, keywords)

    def _callee(self, node: ast.Call) -> tuple[Any, list[ast.expr]]:
        """What is called, and its arguments with `self` among them."""
        callee = node.func
        if isinstance(callee, ast.Attribute):
            owner, name = callee.value, callee.attr
            if self._is_game(owner) or (self.game and ast.unparse(owner) == "super()"):
                method = self._method(name, inherited=not self._is_game(owner))
                if not isinstance(method, FunctionType) or method in _LOOKUPS:
                    raise self._cannot(node)
                return method, [ast.Name(self.game or ""), *node.args]
            if not self._is_global(owner):
                method = vars(MoveList).get(name)
                return (method, [owner, *node.args]) if callable(method) else (None, [])
        if not self._is_global(callee):
            raise self._cannot(node)
        target = self._value_of(callee)
        return getattr(target, "py_func", target), node.args

    def _method(self, name: str, inherited: bool) -> Any:
        game = self.program.game
        owner = (
            super(self.cells["__class__"].cell_contents, type(game)) if inherited else type(game)
        )
        if not isinstance(inspect.getattr_static(type(game), name, None), FunctionType):
            return None  # a static method, say, which would take other arguments
        return self.program.watch.attribute(owner, name) if hasattr(owner, name) else None

    def _known_to_numba(self, target: Any, node: ast.Call) -> ast.expr:
        name = getattr(target, "__name__", "")
        is_error = isinstance(target, type) and issubclass(target, Exception)
        if getattr(builtins, name, None) is target and (name in _BUILTINS or is_error):
            return ast.Name(name)
        for module in (math, np):
            if vars(module).get(name) is target:
                return ast.Attribute(ast.Name(module.__name__), name)
        raise self._cannot(node)

    def _is_game(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == self.game

    def _is_global(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return self._is_global(node.value)
        return isinstance(node, ast.Name) and node.id not in self.locals

    def _is_fixed(self, node: ast.AST) -> bool:
        """Whether an expression has one value for the whole game, whatever the position."""
        if isinstance(node, ast.Attribute) and self._is_game(node.value):
            return True
        if isinstance(node, ast.Call):
            callee = node.func
            return (
                isinstance(callee, ast.Attribute)
                and self._is_game(callee.value)
                and getattr(type(self.program.game), callee.attr, None) in _LOOKUPS
                and all(map(self._is_fixed, [*node.args, *(k.value for k in node.keywords)]))
            )
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return self._is_global(node) or (
            isinstance(node, _PLAIN) and all(map(self._is_fixed, parts))
        )

    def _fold(self, node: ast.expr) -> ast.expr:
        value, text = self._value_of(node), ast.unparse(node)
        if any(self._is_game(part) for part in ast.walk(node)):
            field = self.program.setting(self._key(node), value, text)
            return ast.Attribute(ast.Name(self.game or ""), field)
        return self.program.constant(value, text)

    def _key(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute) and self._is_game(node.value):
            return node.attr
        return id(self.function.__globals__), self.function if self.cells else None, ast.dump(node)

    def _value_of(self, node: ast.expr) -> Any:
        """Work out a fixed expression of the rule's own code, and watch that it stays so."""
        code = compile(ast.unparse(node), "<rules>", "eval")
        scope, game = self.function.__globals__, {self.game or "": self.program.game}
        cells = {name: cell for name, cell in self.cells.items() if name in code.co_names}

        def look() -> Any:
            if not cells:
                return eval(code, scope, game)
            return eval(code, scope, game | {n: cell.cell_contents for n, cell in cells.items()})

        try:
            value = look() if self.trusted else self.program.watch.expression(self._key(node), look)
        except Exception as error:
            raise Untranslatable(f"{ast.unparse(node)} fails: {error}") from None
        if isinstance(value, ModuleType):
            raise self._cannot(node)
        if self.trusted:
            self._watch_names(node)
        return value

    def _watch_names(self, node: ast.expr) -> None:
        """Our own tables never change in place, so it is enough to watch what the names mean."""
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute) and self._is_game(part.value):
                self.program.watch.attribute(self.program.game, part.attr)
            elif isinstance(part, ast.Name) and part.id in self.function.__globals__:
                self.program.watch.attribute(sys.modules[self.function.__module__], part.id)

    def _cannot(self, node: ast.AST) -> Untranslatable:
        text = ast.unparse(node).partition("\n")[0]
        return Untranslatable(f"{self.function.__qualname__} uses `{text}`")
