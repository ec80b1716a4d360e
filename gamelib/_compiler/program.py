"""The text of one module of LLVM's assembly language, as it is being gathered."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gamelib._compiler.kinds import Array, Layout, Number, Value
from gamelib._compiler.layout import Layouts, pack
from gamelib._compiler.watch import Watch

#: The words of the context that every function is given.
FUEL, POLL, RESULT, CONTEXT_WORDS = range(4)
#: How often a designer's loop goes round before it lets Python hear of Ctrl-C.
FULL_TANK = 300_000

_POLL = f"""
define internal i32 @poll(i64* %context) noinline cold {{
  store i64 {FULL_TANK}, i64* %context
  %at = getelementptr i64, i64* %context, i64 {POLL}
  %address = load i64, i64* %at
  %python = inttoptr i64 %address to i32 ()*
  %stop = call i32 %python()
  ret i32 %stop
}}
!0 = !{{!"branch_weights", i32 1000000, i32 1}}
!1 = !{{!"llvm.loop.unroll.runtime.disable"}}
!2 = !{{!"llvm.loop.vectorize.width", i32 1}}
!3 = !{{!"llvm.loop.interleave.count", i32 1}}
!4 = !{{!"regions"}}
"""


class Fault(NamedTuple):
    """Why compiled code stopped. With no `error`, only Python can tell what happens there."""

    error: type[BaseException] | None
    arguments: tuple[Any, ...]
    where: str


class Specialised(NamedTuple):
    """A function, for arguments of certain kinds: its instructions, to call or to write in."""

    result: Value
    #: What it keeps on the stack, and its blocks. The last is left open. There may be none.
    stack_space: str = ""
    blocks: str = ""
    size: int = 0


class Program:
    def __init__(self, layouts: Layouts, watch: Watch, deposits: bool, home: object) -> None:
        self.layouts, self.watch = layouts, watch
        #: Whether the processor can find the nth bit of a word in one instruction.
        self.deposits = deposits
        #: The globals of the engine function, whose module is trusted with memory on the stack.
        self.home = home
        self.functions: dict[object, Specialised] = {}
        self.in_progress: list[object] = []
        self.definitions: list[str] = []
        #: The functions that are called rather than written in, by `id`.
        self.called: dict[int, str] = {}
        self.faults: dict[Fault, int] = {}
        self._declarations: dict[str, None] = {}
        self._regions: dict[Number, int] = {}
        self._tables: dict[int, tuple[Any, Layout, str]] = {}

    def fault(self, fault: Fault) -> int:
        return self.faults.setdefault(fault, len(self.faults) + 1)

    def declare(self, text: str) -> None:
        self._declarations[text] = None

    def loop_note(self) -> str:
        """Our loops are a few turns long: LLVM's ways to speed up long ones only slow it down."""
        number = 5 + len(self._declarations)
        self.declare(f"!{number} = distinct !{{!{number}, !1, !2, !3}}")
        return f", !llvm.loop !{number}"

    def alias_note(self, number: Number) -> str:
        """Tells LLVM which writes cannot change what it has read, so it need not read again."""
        if number.region and number not in self._regions:
            n = self._regions[number] = 5 + len(self._declarations)
            self.declare(f"!{n} = !{{!{n + 1}, !{n + 1}, i64 0}}")
            self.declare(f'!{n + 1} = !{{!"region {n}", !4, i64 0}}')
        return f", !tbaa !{self._regions[number]}" if number.region else ""

    def table(self, items: Sequence[Any]) -> tuple[Layout, str]:
        """The layout of a constant table's items, and a pointer to the first."""
        if id(items) not in self._tables:
            row = self.layouts.of_items([items])
            assert isinstance(row, Array)
            name, kind = f"@table{len(self._tables)}", f"[{row.size} x i8]"
            content = "\\" + pack(row, items).hex("\\") if row.size else ""
            self.declare(f'{name} = private unnamed_addr constant {kind} c"{content}", align 8')
            self._tables[id(items)] = items, row.item, f"bitcast ({kind}* {name} to i8*)"
        return self._tables[id(items)][1:]

    def text(self) -> str:
        return "\n".join([_POLL, *self._declarations, *self.definitions])
