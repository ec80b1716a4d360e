"""What a function's code says, and the names by which it reaches outside itself."""

import ast
import dis
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import NamedTuple

from gamelib._compiler.source import code_key, source_of

_GLOBAL = {"LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL", "DELETE_GLOBAL"}


class References(NamedTuple):
    bytecode: str
    variables: list[str]
    #: Every variable, attribute and short text, since `getattr` makes a name of a text.
    words: frozenset[str]
    #: Modules that it imports as it runs, with a dot for each level up.
    imports: list[str]


@lru_cache(maxsize=4096)
def references(code: CodeType) -> References:
    variables, words, imports = set(), set(), set()
    for inner in code_within(code):
        words |= {*inner.co_names, *_texts(inner.co_consts)}
        steps = [step for step in dis.get_instructions(inner) if step.opname != "EXTENDED_ARG"]
        for n, step in enumerate(steps):
            if step.opname in _GLOBAL:
                variables.add(step.argval)
            elif step.opname == "IMPORT_NAME":
                imports.add("." * steps[n - 2].argval + step.argval)
    bytecode = repr([(code_key(c), c.co_exceptiontable) for c in code_within(code)])
    return References(bytecode, sorted(variables), frozenset(words), sorted(imports))


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def _texts(constants: tuple[object, ...]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, tuple):
            yield from _texts(constant)
        elif isinstance(constant, str) and re.fullmatch(r".{1,260}", constant):
            yield constant


def text_of(function: FunctionType) -> str:
    """The definition without its comments and docstring, or else the bytecode."""
    source = source_of(function)
    return _without_docstring(source) if source else references(function.__code__).bytecode


@lru_cache(maxsize=4096)
def _without_docstring(source: str) -> str:
    definition = ast.parse(source).body[0]
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition) is not None:
        del definition.body[0]
    return ast.unparse(definition)
