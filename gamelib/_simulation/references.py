"""What a function's code says, and the names by which it reaches outside itself."""

import ast
import dis
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

from gamelib._compiler.source import code_key, code_within, source_of

_GLOBAL = {"LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL", "DELETE_GLOBAL"}
_WRITING = {"write", "write_text", "write_bytes", "writelines", "dump", "file", "save", "to_csv"}
_LARGEST_FILE = 50_000_000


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


def _texts(constants: tuple[object, ...]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, tuple):
            yield from _texts(constant)
        elif isinstance(constant, str) and re.fullmatch(r".{1,260}", constant):
            yield constant


def read_outside(words: set[str], folders: set[str]) -> dict[str, str]:
    """The environment variables that some code names, and the files, unless it writes any."""
    facts: dict[str, str] = {}
    if not words.isdisjoint({"environ", "getenv"}):
        facts |= {word: os.environ[word] for word in words & os.environ.keys()}
    files = [word for word in words if os.path.splitext(word)[1] or os.path.dirname(word)]
    if not files or not words.isdisjoint(_WRITING):
        return facts
    found: dict[str, set[str]] = {}
    for folder, word in product(folders.union(filter(os.path.isdir, words)), files):
        with suppress(OSError, ValueError):
            if (file := Path(folder, word)).is_file():
                size = file.stat().st_size
                content = file.read_bytes() if size < _LARGEST_FILE else b"%d" % size
                found.setdefault(word, set()).add(hashlib.sha256(content).hexdigest())
    return facts | {word: repr(sorted(contents)) for word, contents in found.items()}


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
