"""The syntax tree of a function, checked to be the code that is really running."""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from gamelib._compiler.kinds import Untranslatable

#: Definitions, by `code_key`, that were sent to a process which has never seen their cell.
SENT: dict[str, str] = {}


def source_of(function: FunctionType) -> str:
    """A function's definition, or "". A file edited since it was imported is not believed."""
    found = _in_its_file(function)
    return ast.unparse(found) if found else SENT.get(code_key(function.__code__), "")


def _in_its_file(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    return _find(code, "".join(linecache.getlines(code.co_filename, function.__globals__)))


def code_key(code: CodeType) -> str:
    """What the code does, leaving out where it was written."""
    constants = [code_key(c) if isinstance(c, CodeType) else _sorted(c) for c in code.co_consts]
    return repr((code.co_name, code.co_code, code.co_names, code.co_varnames, constants))


def _sorted(constant: object) -> object:
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """The tree is shared: never change it."""
    if found := _in_its_file(function):
        return found
    text = source_of(function)
    if not text:
        raise Untranslatable(f"the source of {function.__qualname__} is missing or has changed")
    definition = ast.parse(text).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return ast.increment_lineno(definition, function.__code__.co_firstlineno - 1)


@lru_cache(maxsize=1024)
def _find(code: CodeType, text: str) -> ast.FunctionDef | None:
    try:
        module = _parse(text)
    except SyntaxError:
        return None
    for statement in module.body:
        if (statement.end_lineno or 0) < code.co_firstlineno:
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = min([node.lineno, *(line.lineno for line in node.decorator_list)])
                if first == code.co_firstlineno:
                    # A file is compiled whole, but a notebook cell one statement at a time.
                    for unit in (module, ast.Module([statement], [])):
                        if code_key(code) in _compiled(unit):
                            return node
    return None


@lru_cache(maxsize=64)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)


@lru_cache(maxsize=64)
def _compiled(module: ast.Module) -> set[str]:
    try:
        code = compile(module, "<rules>", "exec", dont_inherit=True)
    except SyntaxError:
        return set()
    return {code_key(inner) for inner in code_within(code) if inner is not code}


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)
