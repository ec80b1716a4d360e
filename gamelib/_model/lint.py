"""Reading a user's subclass of `Game`, and finding the mistakes in it.

A mistake in a house rule often raises no error: the game is just not the one that was meant. A
mistake that is certain is refused when the class, the game or its first state is made. `lint` lists
the mistakes that are only likely.
"""

from __future__ import annotations

import ast
import inspect
import random
import re
import warnings
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import combinations
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from gamelib._model.position import Position, as_field, key_of
from gamelib._model.validation import listing
from gamelib._system import is_ours

if TYPE_CHECKING:
    from gamelib._model.game import Game

_BEFORE_PLAY = ("set_up", "unpack_the_box", "lay_out_grid", "lay_out_shaker", "list_piece_shapes")
_HOOKS = (
    *(*_BEFORE_PLAY, "list_moves", "allows", "apply", "weight", "give_turn"),
    *("standing_of_seat", "number_of_sides", "worth_of_run"),
)
_WORD = re.compile(r"[^\W\d_][\w-]*(:[0-9]{1,9}|@cell)?")
_FIELDS = ("player", "over", "scores")
#: Attributes that are gathered from every class, or that `Game` sets, and so hide nothing.
_GATHERED = ("memory", "named_moves", "_defaults", "_choices", "_abc_impl")
#: Attributes that a game sets on itself, and so are in no class.
_SET_WHEN_MADE = ("_cells", "_key", "_plain_words", "_playing_grid", "_shipped", "_sides", "_usual")

# What a class declares.


def inherited(cls: type, name: str) -> list[Any]:
    """Each class's own value for a name, from the furthest base to the class itself."""
    return [vars(base)[name] for base in reversed(cls.__mro__) if name in vars(base)]


def users_classes(cls: type) -> list[type]:
    return [base for base in cls.__mro__[:-1] if not is_ours(base)]


def named_words(cls: type) -> dict[str, bool]:
    """Each named move, from "pass" on, and whether it goes on a cell."""
    words = [word for words in inherited(cls, "named_moves") for word in words]
    return {word.removesuffix("@cell"): word.endswith("@cell") for word in ["pass", *words]}


def declared_options(cls: type) -> dict[str, Any]:
    """Each public class attribute with an annotation is an option, and its value is the default."""
    defaults = {}
    for base in reversed(cls.__mro__):
        for name, annotation in inspect.get_annotations(base).items():
            if name[0] == "_" or name in (*_GATHERED, "seats") or "ClassVar" in str(annotation):
                continue
            if not hasattr(cls, name):
                raise TypeError(f"the option {name} of {cls.__name__} needs a default value")
            defaults[name] = getattr(cls, name)
    return defaults


def check_class(cls: type[Game]) -> None:
    """Check a subclass as it is defined. Our names and the user's must not hide each other."""
    ours: Any = next(filter(is_ours, cls.__mro__))
    for base in users_classes(cls):
        earlier = [b for b in cls.__mro__[: cls.__mro__.index(base)] if is_ours(b)]
        for name in _own_names(base):
            if any(name in vars(b) for b in earlier):
                raise TypeError(
                    f"{ours.__name__}.{name} would hide {base.__name__}.{name}: list "
                    f"{base.__name__} first, as in class {cls.__name__}({base.__name__}, ...)"
                )
            if name not in ours._spare_names and _clashes(vars(base)[name], name, ours):
                remedy = "another name, or the same arguments" if name in _HOOKS else "another name"
                problem = f"{cls.__name__}.{name} would hide {ours.__name__}'s own {name}"
                raise TypeError(f"{problem}: give it {remedy}")
        for name, value in vars(base).get("memory", {}).items():
            if not re.fullmatch(r"[^\W\d_]\w*", name) or name in (*_FIELDS, *vars(Position)):
                raise ValueError(f"{name!r} cannot be a name in memory")
            as_field(name, value)

    # A new name that nothing uses may be a misspelt hook or option.
    known = (*_HOOKS, *cls._defaults, "memory", "named_moves", "seats")
    unset = [name for name in known if hasattr(cls, name) and name not in vars(cls)]
    for name in _own_names(cls) if cls is not ours else ():
        if not any(hasattr(base, name) for base in cls.__bases__) and not _mentions(cls, name):
            for meant in get_close_matches(name, unset, 1, cutoff=0.8):
                message = f"{cls.__name__}.{name} is not used: did you mean {meant}?"
                warnings.warn(message, stacklevel=4)

    if isinstance(cls.named_moves, Iterator):  # a generator, which can be read only once
        cls.named_moves = tuple(cls.named_moves)
    if isinstance(cls.named_moves, str) or not all(map(_WORD.fullmatch, map(str, cls.named_moves))):
        raise ValueError('named_moves must be a tuple of words, such as ("swap", "roll:6")')
    words = named_words(cls)
    if len({word.lower() for word in words}) < len(words):
        raise ValueError("named_moves must differ in more than letter case")
    if any(words.values()) and not hasattr(cls, "board_in"):
        raise ValueError("named_moves can go on a cell only in a subclass of BoardGame")


def _own_names(cls: type) -> list[str]:
    return [name for name in vars(cls) if not name.startswith("__") and name not in _GATHERED]


def _clashes(value: object, name: str, ours: type) -> bool:
    """Whether a user's attribute would break something of ours that has the same name."""
    method = inspect.getattr_static(ours, name, None)
    if name.startswith("_") or name == "options":
        return hasattr(ours, name) or name in _SET_WHEN_MADE
    if isinstance(method, FunctionType) and isinstance(value, FunctionType):
        try:  # an override must accept the arguments that our method requires
            required = method.__code__.co_argcount - len(method.__defaults__ or ())
            inspect.signature(value).bind(*range(required))
        except TypeError:
            return not method.__defaults__
    return isinstance(method, FunctionType) and not hasattr(value, "__get__")


@lru_cache(maxsize=256)
def check_no_luck(game: Game) -> None:
    """Refuse a game that does not always start in the same way."""
    classes = users_classes(type(game))
    hooks = [f"{c.__name__}.{name}" for name in _BEFORE_PLAY for c in classes if name in vars(c)]
    starts, generators = set(), set()
    for _ in range(20 if hooks else 0):
        other = game.replace()
        starts.add((other, key_of(other._set_out())))
        generators.add(random.getstate())  # any call of `random` changes this, whatever it returns
    if len(starts) > 1 or len(generators) == 20:
        raise ValueError(
            f"{listing(hooks)} depends on luck, so no game could be replayed. In set_up, write "
            "`position.player = CHANCE`, and let the moves of chance set things out"
        )


@lru_cache(maxsize=256)
def check_comparisons(cls: type[Game]) -> None:
    """Refuse the plainest comparisons of a number with text. The compiler finds all the others."""
    for function, nodes in _sources(cls):
        numbers = [_NUMBER, "move"] if function.__name__ in _HOOKS else [_NUMBER]
        for node in nodes:
            if isinstance(node, ast.Assign) and re.fullmatch(_NUMBER, _text(node.value)):
                numbers.append(re.escape(_text(node.targets[0])))
            text = _text(node) if isinstance(node, ast.Compare) else ""
            if re.match(f"({'|'.join(numbers)}){_COMPARED_WITH}'", text):
                raise TypeError(
                    f"{_quote(node)} compares a number with text. To get a number, write "
                    'self.move("pass"), self.cell("c3") or self.colour("B")'
                )
            if re.match(rf"move{_COMPARED_WITH}self\.cell\(", text):
                raise TypeError(f"{_quote(node)} compares a move with a cell: use self.cell_of")


def lint(game: Game) -> list[tuple[str, str]]:
    """The likely mistakes in a house rule, each as a kind of problem and a sentence about it."""
    return [
        *(("rules collide", detail) for detail in _collisions(game)),
        *(("state outside memory", detail) for detail in _changes_outside_memory(type(game))),
    ]


def _collisions(game: Game) -> Iterator[str]:
    """What goes wrong between rules that were written apart, and are now bases of one class."""
    classes = users_classes(type(game))
    for first, second in combinations(classes, 2):
        if issubclass(first, second):
            continue
        a, b = first.__name__, second.__name__
        for name in sorted(_declared(first, game) & _declared(second, game)):
            yield f"{a} and {b} both have {name!r}, as a field or a move: rename one"
        for name in _own_names(first):
            if name in vars(second) and _hides(first, second, name, classes):
                remedy = f"call super().{name} in {a}.{name}" if name in _HOOKS else "rename one"
                yield f"{a}.{name} hides {b}.{name}: {remedy}"


def _declared(cls: type, game: Game) -> set[str]:
    """The fields and the moves that a class adds."""
    names = {*vars(cls).get("memory", ()), *vars(cls).get("named_moves", ())}
    if isinstance(unpack := vars(cls).get("unpack_the_box"), FunctionType):
        texts = set(map(_text, _nodes(unpack)))
        names |= {name for name in game.unpack_the_box() if repr(name) in texts}
    return names - game._fields_of_ours


def _hides(first: type, second: type, name: str, classes: list[type]) -> bool:
    """Whether the calls of super() stop at `first`, and so never reach `second`."""
    for cls in (c for c in classes[: classes.index(first) + 1] if name in vars(c)):
        value = vars(cls)[name]
        code = getattr(inspect.unwrap(value), "__code__", None) if callable(value) else None
        used = {*code.co_names, *code.co_freevars} if code else set()
        if {name, second.__name__} <= used:
            return False
        if not {name, "super"} <= used:
            return cls is first and repr(value) != repr(vars(second)[name])
    return False


def _changes_outside_memory(cls: type) -> Iterator[str]:
    """Find code that changes a global, or an attribute of the game or its class.

    Playing would not always show it: a flag, for example, may have been set by an earlier game.
    """
    for function, nodes in _sources(cls):
        local = {*function.__code__.co_varnames, *function.__code__.co_cellvars} - {"self"}
        for node in nodes:
            found = re.match(_CHANGE, _text(node)) if isinstance(node, _CHANGING_NODES) else None
            if not found or found["root"] in local:
                continue
            name = found["attribute"] or found["root"] or found["outer"]
            is_module = isinstance(function.__globals__.get(name), ModuleType)
            # A name that appears only once is a log: it is written, but no rule reads it.
            if name != "self" and not is_module and _mentions(cls, name) > 1:
                yield (
                    f"{_quote(node)} changes {name}, which is shared by every game and by "
                    "every move that a bot tries: keep it in `memory`"
                )


# Reading a house rule's source. Where there is none, nothing is reported.

#: An expression that gives a cell, a colour or a word.
_NUMBER = r"self\.((cell|colour|word|column|row)_of|colour_at)\([^=]*\)|board\[[^=]*\]"
_COMPARED_WITH = r" (==|!=|in|not in) [(\[{]?"
#: An assignment to a part of something, or a call that changes it, or a `global` statement.
_CHANGE = (
    r"(global|nonlocal) (?P<outer>\w+)"
    r"|(type\()?(?P<root>\w+)\)?(\.__class__)?(\.(?P<attribute>\w+))?(\[.*\])?"
    r"( \S*= |\.(add|append|extend|insert|pop|remove|discard|clear|update|setdefault)\()"
)
_CHANGING_NODES = (ast.Global, ast.Nonlocal, ast.Assign, ast.AugAssign, ast.Call)
_text = ast.unparse


def _sources(cls: type) -> list[tuple[FunctionType, list[ast.AST]]]:
    """The methods that the user wrote, and the functions of the same module that they call."""
    members = (value for base in users_classes(cls) for value in vars(base).values())
    functions = [inspect.unwrap(member) for member in members if isinstance(member, FunctionType)]
    # From Python 3.14, a class with options has this method, whose source is the whole class.
    functions = [function for function in functions if function.__name__ != "__annotate__"]
    for function in functions:  # the list grows as helpers are found
        for other in map(function.__globals__.get, function.__code__.co_names):
            same_module = getattr(other, "__globals__", None) is function.__globals__
            if same_module and other not in functions:
                functions.append(other)
    return [(function, _nodes(function)) for function in functions]


@lru_cache(maxsize=1024)
def _nodes(function: FunctionType) -> list[ast.AST]:
    try:
        lines, first = inspect.getsourcelines(function)
        # A method's source is indented, which is valid only inside a block.
        tree = ast.parse("if 1:\n" + "".join(" " + line for line in lines))
    except (OSError, SyntaxError):
        return []
    return list(ast.walk(ast.increment_lineno(tree, first - 2)))


def _mentions(cls: type, name: str) -> int:
    """How often the user's code has this name, as a variable or as an attribute."""
    nodes = (node for _, nodes in _sources(cls) for node in nodes)
    return sum(name in (getattr(node, "attr", ""), getattr(node, "id", "")) for node in nodes)


def _quote(node: Any) -> str:
    return f"`{_text(node)}` (line {node.lineno})"
