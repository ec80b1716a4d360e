"""The syntax tree of a function, checked to be the code that is really running."""

import ast
import linecache
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType


class Untranslatable(Exception):
    """Ordinary Python that numba cannot take. The rules then run interpreted."""


_PACKAGE = f"{Path(__file__).parent.parent}{os.sep}"
#: Text of notebook cells, by file name, sent along to a process that has never seen them.
SHIPPED: dict[str, str] = {}


def is_ours(definition: FunctionType | type) -> bool:
    """Whether a function or class is part of gamelib, rather than a user's."""
    if isinstance(definition, FunctionType):
        return definition.__code__.co_filename.startswith(_PACKAGE)
    return definition.__module__.startswith("gamelib._")


def source_of(function: FunctionType) -> str:
    filename = function.__code__.co_filename
    return "".join(linecache.getlines(filename, function.__globals__)) or SHIPPED.get(filename, "")


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """A fresh tree for the function. A file edited since it was imported is not believed."""
    text = _find(function.__code__, source_of(function))
    if not text:
        raise Untranslatable(f"the source of {function.__qualname__} is missing or has changed")
    definition = ast.parse(text).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return definition


@lru_cache(maxsize=1024)
def _find(code: CodeType, text: str) -> str:
    try:
        module = _parse(text)
    except SyntaxError:
        return ""
    for statement in module.body:
        if (statement.end_lineno or 0) < code.co_firstlineno:
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = min(line.lineno for line in [node, *node.decorator_list])
                if first == code.co_firstlineno:
                    # A file is compiled whole, but a notebook cell one statement at a time.
                    for unit in (module, ast.Module([statement], [])):
                        if _essence(code) in _compiled(unit):
                            return ast.unparse(node)
    return ""


@lru_cache(maxsize=64)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)


@lru_cache(maxsize=64)
def _compiled(module: ast.Module) -> list[tuple[object, ...]]:
    try:
        code = compile(module, "<rules>", "exec", dont_inherit=True)
    except SyntaxError:
        return []
    return [_essence(inner) for inner in code_within(code)]


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def _essence(code: CodeType) -> tuple[object, ...]:
    constants = [_essence(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_name, code.co_code, code.co_names, code.co_varnames, constants
