"""One handed-in notebook: reading its code, choosing what to run, and running that in a worker."""

import __future__

import ast
import dis
import json
import os
import pickle
import random
import re
import sys
import tempfile
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, Literal, NamedTuple

import numpy as np

from gamelib._model import State
from gamelib._system import parallel
from gamelib._system.files import cache_folder
from gamelib._system.stopping import Deadline, Stopped, check_stop, stoppable
from gamelib._teaching.checks import first_move
from gamelib._teaching.exercises import CHECKS, EXERCISES, judge

PYTHON = "Python {}.{}".format(*sys.version_info)
MAX_BYTES, MAX_MEMORY, MAX_TRIES = 50_000_000, 2_000_000_000, 5
#: The exercise whose answer plays in the class's tournament.
BOT = "my_bot"
# Annotations are not evaluated, as in the Python 3.14 that browsers have. A statement with a
# top-level `await`, such as a browser's `await piplite.install(...)`, is accepted and does nothing.
_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

#: What to do with an answer: mark it, or enter it in the class's tournament.
Purpose = Literal["mark", "enter"]


class Statement(NamedTuple):
    cell: int
    code: str
    defines: set[str]  # the global names that it gives a value
    mentions: set[str]  # those, the global names that it reads, and the modules that it imports


@dataclass
class HandIn:
    """One file. If `lesson` is empty it cannot be marked, and `problems` says why."""

    path: Path
    lesson: str = ""
    statements: list[Statement] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    #: Once it has run: for each exercise, what is wrong with the answer, or "" if nothing is.
    faults: dict[str, str] = field(default_factory=dict)
    pickled_bot: bytes = b""


# Reading a notebook

# IPython turns `%time f()` into `get_ipython().run_line_magic('time', 'f()')`, and so on. This
# matches such a call, and captures its arguments, which are all strings.
_MAGIC = re.compile(
    r"""(?m)get_ipython\(\)\.\w+\(((?:(['"])(?:\\.|(?!\2)[^\\\n])*\2(?:, )?)+)\)$"""
)
# The name in `def name`, in `check(name)`, or in `name = ...`.
_ANSWER_NAME = re.compile(r"(?m)(?:\bdef\s+|\bcheck\(|^(?=\w+\s*=))(\w+)")


def read(path: Path) -> HandIn:
    """Read a file, without running any of it. Nothing that is wrong with it raises an error."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            return HandIn(path, problems=[f"{path.name} is not a file of at most 50 MB."])
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        sources = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except OSError as error:
        return HandIn(path, problems=[f"{path.name} cannot be read: {error.strerror}."])
    except (ValueError, LookupError, TypeError, RecursionError):
        zipped = path.suffix.lower() == ".zip"
        problem = "needs to be unzipped" if zipped else "is not a notebook (.ipynb), or is damaged"
        return HandIn(path, problems=[f"{path.name} {problem}."])

    # Students rename their files, so the lesson is the one that has the most of these names.
    names = set(_ANSWER_NAME.findall("\n".join(sources.values())))
    if names.isdisjoint(CHECKS):
        return HandIn(path, problems=[f"{path.name} holds none of the lessons' exercises."])
    hand_in = HandIn(path, max(EXERCISES, key=lambda lesson: len(names & set(EXERCISES[lesson]))))
    for cell, source in sources.items():
        try:
            with warnings.catch_warnings(action="ignore"):
                hand_in.statements += _statements(cell, source)
        except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
            reason, line = getattr(error, "msg", error), getattr(error, "text", None) or ""
            hand_in.problems.append(f"Cell {cell} is not {PYTHON}: {reason}, in “{line.strip()}”.")
    return hand_in


def _plain_python(source: str) -> str:
    """The Python that Jupyter would run, with `None` in place of each magic and shell line.

    The Python inside `%time`, `%%time` and `%%capture` is kept.
    """
    from IPython.core.inputtransformer2 import TransformerManager

    def replace(magic: re.Match[str]) -> str:
        name, *arguments = ast.literal_eval(f"[{magic[1]}]")
        if arguments and name in ("time", "capture"):
            return _plain_python(arguments[-1]).strip() or "None"
        return "None"

    transformer = TransformerManager()  # type: ignore[no-untyped-call]
    return _MAGIC.sub(replace, transformer.transform_cell(source))


def _statements(cell: int, source: str) -> list[Statement]:
    statements = []
    for node in ast.parse(_plain_python(source)).body:
        codes = [ast.unparse(node)]
        if isinstance(node, ast.ImportFrom):  # one name at a time, since some are slow to import
            codes = [ast.unparse(ast.ImportFrom(node.module, [n], node.level)) for n in node.names]
        for code in codes:
            compiled = compile(code, "", "exec", _FLAGS)
            defines = {i.argval for i in dis.get_instructions(compiled) if i.opname == "STORE_NAME"}
            defines.update(re.findall(r"^(\w+)\.[\w.]+ = ", code))  # as in `my_bot.memory = {}`
            statements.append(Statement(cell, code, defines, _mentions(compiled)))
    return statements


def _mentions(code: CodeType) -> set[str]:
    """The global names and the modules in some code, and in the functions that it defines."""
    steps = dis.get_instructions(code)
    names = {i.argval.partition(".")[0] for i in steps if i.opname.endswith(("_NAME", "_GLOBAL"))}
    return names.union(*(_mentions(inner) for inner in code.co_consts if type(inner) is CodeType))


# Choosing what to run

_SLOW_MODULES = {"gamelib", "ipywidgets", "matplotlib", "pandas", "scipy"}
# A statement whose value cannot be changed afterwards: a function, a module, numbers or a game.
_IMMUTABLE = re.compile(
    r"def |@|import |from |[\w, ]+ = ([-+*/\d., ()]+|(Triplets|Terzetto|Tricole)\([^()]*\))$"
)


def _statements_for(answers: list[str], statements: list[Statement]) -> list[Statement]:
    """The statements that must run before these functions can be marked.

    Nearly all of a lesson's time goes on boards, charts and simulations. So a statement that uses
    one of the slow modules, directly or not, runs only in these cases:

    - It defines a name that an answer needs.
    - It can reach a variable that an answer needs, and so it might change that variable.
    - It is an `import *`, which may define any name.
    """
    uses: dict[str, set[str]] = {}  # for each name, what the statements that define it mention
    variables: set[str] = set()
    for statement in statements:
        for name in statement.defines:
            uses.setdefault(name, set()).update(statement.mentions)
        if not _IMMUTABLE.match(statement.code):
            variables |= statement.defines
        for declared in re.findall(r"\bglobal (.*)", statement.code):
            variables.update(declared.split(", "))

    def reachable(names: set[str]) -> set[str]:
        more = names.union(*(uses.get(name, ()) for name in names))
        return names if more == names else reachable(more)

    def is_needed(statement: Statement, reached: set[str]) -> bool:
        return bool(statement.defines & needed or reached & needed & variables)

    # What a needed statement reaches is needed too, so repeat until nothing is added.
    reach = [(statement, reachable(statement.mentions)) for statement in statements]
    needed, size = reachable(set(answers)), 0
    while len(needed) > size:
        size = len(needed)
        needed.update(*(reached for s, reached in reach if is_needed(s, reached)))
    return [
        s
        for s, reached in reach
        if is_needed(s, reached) or s.code.endswith("import *") or not reached & _SLOW_MODULES
    ]


# Running it


class _Step(NamedTuple):
    cell: int
    action: Purpose | Literal["run"]
    subject: str  # the code to run, or else the exercise's name


def run(hand_in: HandIn, purpose: Purpose, seconds: float) -> None:
    """Fill in `faults`. After a step that hangs or crashes, start again without that step."""
    names = list(EXERCISES[hand_in.lesson]) if purpose == "mark" else [BOT]
    statements = _statements_for(names, hand_in.statements)
    # An answer is tried at the end of the notebook, where it has every helper. It is also tried
    # after its own cell, in case a later cell reuses a name. But only the last bot counts, because
    # that is the one that plays in the tournament.
    cells = {name: s.cell for s in statements for name in s.defines & set(names) - {BOT}}
    steps = [_Step(statement.cell, "run", statement.code) for statement in statements]
    steps += [_Step(cell, purpose, name) for name, cell in sorted(cells.items())]
    steps = sorted(steps, key=lambda step: step.cell) + [_Step(0, purpose, name) for name in names]
    hand_in.faults = dict.fromkeys(names, f"Not reached in {MAX_TRIES} tries.")
    for _ in range(MAX_TRIES):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            worker = parallel.Worker({"PYTHONHASHSEED": "0"})  # so that a set has a fixed order
            try:
                worker.call(_prepare, scratch)
                fatal = next((s for s in steps if not _survives(worker, hand_in, s, seconds)), None)
            finally:
                worker.kill()
        if fatal is None:
            return
        steps = [step for step in steps if step.subject != fatal.subject]


def _survives(worker: parallel.Worker, hand_in: HandIn, step: _Step, seconds: float) -> bool:
    """Take a step in the worker, note the result, and say whether the worker is still alive."""
    if step.action != "run" and not hand_in.faults[step.subject]:
        return True  # this answer has passed already
    try:
        with stoppable(_MemoryLimit(worker.pid)):
            fault, hand_in.pickled_bot = worker.call(_take, step, timeout=seconds)
    except TimeoutError:
        fault = f"Stopped after {seconds:g} s."
    except (ChildProcessError, parallel.WorkerError):
        fault = "Python ended."
    except Stopped:
        check_stop()  # it may have been the teacher's Ctrl-C
        fault = f"Stopped for using over {MAX_MEMORY / 1e9:g} GB of memory."
    if step.action != "run":
        hand_in.faults[step.subject] = fault
    elif fault:
        hand_in.problems.append(f"Cell {step.cell}: {fault}")
    return worker.is_alive()


class _MemoryLimit(Deadline):
    """It stops a worker as a deadline does, but when the worker has used too much memory."""

    def __init__(self, pid: int) -> None:
        super().__init__(0)
        self.pid, self.peak = pid, 0

    def is_set(self) -> bool:
        import psutil  # a browser does not have it

        with suppress(psutil.Error):  # the worker has ended
            self.peak = max(self.peak, psutil.Process(self.pid).memory_info().rss)
        return self.peak > MAX_MEMORY


@dataclass(eq=False)
class HandedInBot:
    """A student's bot, with its helpers. It is unpickled only in the process where it plays."""

    name: str
    pickled: bytes = field(repr=False)
    scratch: str = field(repr=False)

    def _unpickle_bot(self) -> Any:
        """A fresh copy of the student's function. A tournament takes one for each round."""
        if parallel.in_worker:
            _move_into(self.scratch)
        return pickle.loads(self.pickled)

    def __call__(self, state: State, rng: np.random.Generator) -> Any:
        return _unpickled(self)(state, rng)


# The copy is kept outside the bot, so that the bot's own pickle never changes.
_unpickled = lru_cache(maxsize=256)(HandedInBot._unpickle_bot)


# The rest runs in the worker.

_namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
_default_rng = np.random.default_rng


def _move_into(scratch: str) -> None:
    """Make this the working folder and the home folder, so that a student's files go there."""
    if os.environ.get("HOME") != scratch:
        cache = cache_folder().absolute()  # the caches must not move with the home folder
        os.environ.update(GAMELIB_CACHE=str(cache), MPLCONFIGDIR=str(cache / "matplotlib"))
        os.environ.update(HOME=scratch, USERPROFILE=scratch, MPLBACKEND="Agg")
        os.makedirs(scratch, exist_ok=True)
        os.chdir(scratch)


def _prepare(scratch: str) -> None:
    _move_into(scratch)
    # The same work must get the same mark, so a generator that is given no seed gets a fixed one.
    np.random.default_rng, random.Random = _seeded_rng, _SeededRandom  # type: ignore[misc]
    _seed_generators()


def _seed_generators() -> None:
    random.seed(0)
    np.random.seed(0)


def _seeded_rng(seed: Any = None) -> np.random.Generator:
    return _default_rng(random.getrandbits(32) if seed is None else seed)


class _SeededRandom(random.Random):
    def __init__(self, x: Any = None) -> None:
        super().__init__(random.getrandbits(32) if x is None else x)


def _take(step: _Step) -> tuple[str, bytes]:
    """What went wrong, if anything, and the pickle of a bot that was entered."""
    try:
        if step.action == "run":
            exec(compile(step.subject, "<cell>", "exec", _FLAGS), _namespace)
            return "", b""
        if not callable(answer := _namespace.get(step.subject)):
            return f"There is no function called {step.subject}.", b""
        _seed_generators()
        if step.action == "mark":
            feedback, pickled = judge(answer, CHECKS[step.subject]), b""
        else:
            pickled = parallel.dumps(answer)
            feedback = judge(pickle.loads(pickled), first_move)
    except BaseException as error:
        return f"Stopped with {type(error).__name__}: {error}.", b""
    if feedback.status == "solved":
        return "", pickled
    return "Not attempted." if feedback.status == "unsolved" else feedback.message, b""
