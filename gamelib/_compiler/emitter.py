"""Writes LLVM IR as text: instructions, basic blocks and functions. It knows nothing of Python.

Every function returns a status: 0, or the number of the check that failed. Its first two
parameters are the context, which is described below, and the address for its results.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeAlias

#: A type and a value, such as "i64 %.7" or "i64 42".
Operand: TypeAlias = str
#: A condition: either known already, or an operand of type i1.
Flag: TypeAlias = bool | Operand

#: The context has four words. They hold the fuel, a callback to poll when the fuel runs out, the
#: top of the heap and the end of the heap. Large variables lie above the end.
FULL_TANK = 300_000
_PROLOGUE = """start:
%top = getelementptr i8, ptr %context, i64 16
%end = getelementptr i8, ptr %context, i64 24"""
_PRELUDE = f"""
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
define internal i32 @poll(ptr %context) noinline cold {{
store i64 {FULL_TANK}, ptr %context
%at = getelementptr i8, ptr %context, i64 8
%address = load i64, ptr %at
%callback = inttoptr i64 %address to ptr
%status = call i32 %callback()
ret i32 %status
}}
!0 = !{{!"branch_weights", i32 1000000, i32 1}}
!1 = distinct !{{!1, !{{!"llvm.loop.unroll.runtime.disable"}}}}
!2 = !{{!"regions"}}
!3 = !{{}}
"""
#: The prelude has taken the numbers below this.
_FIRST_NUMBER = 4
#: Anything larger would risk overflowing the stack of a thread.
_LARGEST_ON_STACK = 8192
#: A function with fewer instructions than this is inlined.
_INLINE_BELOW = 1500
_SPECULATE_UP_TO = 24
_SIDE_EFFECT = re.compile(r"br |store |call \S+ @(?!llvm\.(?!mem))")
_PARAMETER, _NUMBER = re.compile(r"%a(\d+)"), re.compile(r"#(\d+)")


def type_of(operand: Operand) -> str:
    return operand.partition(" ")[0]


def _name_of(operand: Operand | int) -> str:
    return str(operand) if isinstance(operand, int) else operand.partition(" ")[2]


class Block:
    def __init__(self, label: str) -> None:
        #: Inlined code brings blocks of its own, so the label at the end may be another.
        self.label = self.last_label = label
        self.lines: list[str] = []
        self.reached = False


class Fragment(NamedTuple):
    """The body of a function, ready to be inlined or defined. Its last block has no terminator."""

    parameters: tuple[str, ...]
    allocas: str
    body: str
    last_label: str
    results: tuple[Operand, ...]
    size: int
    #: Whether it leaves anything on the heap for its caller to free.
    allocates: bool


class Module:
    """What functions share: declarations, metadata, constants, other functions and faults.

    Each of the last four has a number, which is written as "#12" until `link` replaces it.
    """

    def __init__(self) -> None:
        self.uses_heap = False
        #: The bytes taken by large variables, and the instructions in functions defined so far.
        self.static_size = self.size = 0
        self.declarations: dict[str, str] = {}
        self._numbers: dict[Hashable, str] = {}
        self._definitions: dict[str, str] = {}

    def number(self, thing: Hashable) -> str:
        return self._numbers.setdefault(thing, f"#{len(self._numbers)}")

    def metadata(self, node: str) -> str:
        number = self.number(node)
        self._definitions[number] = f"!{number} = !{{{node}}}"
        return f"!{number}"

    def constant(self, content: bytes) -> Operand:
        number, size = self.number(content), len(content)
        name, text = f"@table{number}.{size}", "\\" + content.hex("\\") if content else ""
        self._definitions[number] = f'{name} = private constant [{size} x i8] c"{text}", align 8'
        return f"ptr {name}"

    def define(self, fragment: Fragment) -> str:
        """Make a function of a fragment, once, and return its name."""
        if (number := self.number(fragment)) not in self._definitions:
            self._definitions[number] = _function(f"internal i32 @f{number}", fragment)
            self.size += fragment.size
        return f"@f{number}"

    def link(self, entry: Fragment) -> tuple[str, dict[int, Hashable]]:
        """The IR for `@entry` and all that it uses, and what each number in it stands for.

        The numbers are given afresh, so that the text does not depend on what else is here.
        """
        parts, numbers = [_function("i32 @entry", entry)], dict[str, int]()

        def renumber(found: re.Match[str]) -> str:
            if found[0] not in numbers:
                numbers[found[0]] = _FIRST_NUMBER + len(numbers)
                parts.append(self._definitions.get(found[0], ""))
            return str(numbers[found[0]])

        text = "\n".join(_NUMBER.sub(renumber, part) for part in parts)  # `parts` grows meanwhile
        declared = sorted(line for name, line in self.declarations.items() if f"@{name}(" in text)
        things = {numbers[old]: thing for thing, old in self._numbers.items() if old in numbers}
        return "\n".join([_PRELUDE, *declared, text]), things


def _function(heading: str, fragment: Fragment) -> str:
    parameters = "".join(f", {t} %a{n}" for n, t in enumerate(fragment.parameters))
    lines = [f"define {heading}(ptr noalias %context, ptr %out{parameters}) {{"]
    lines += _PROLOGUE, fragment.allocas, fragment.body
    for n, result in enumerate(fragment.results):
        lines.append(f"%out{n} = getelementptr i8, ptr %out, i64 {32 * n}")
        lines.append(f"store {result}, ptr %out{n}, align 8")
    faults = dict.fromkeys(re.findall(r"%fault(#\d+)", fragment.body))
    return "\n".join([*lines, "ret i32 0", *(f"fault{n}:\nret i32 {n}" for n in faults), "}"])


class Slot:
    """A mutable variable on the stack. LLVM keeps it in a register."""

    def __init__(self, emit: "Emitter", llvm_type: str) -> None:
        self._emit, self._type = emit, llvm_type
        self.address = emit.alloca(llvm_type)

    def get(self) -> Operand:
        return self._emit.load(self._type, self.address)

    def set(self, operand: Operand) -> None:
        self._emit.store(operand, self.address)


class Emitter:
    """Writes the body of one function. Local names start with a dot, so are easy to rename."""

    def __init__(self, module: Module, parameters: Sequence[str]) -> None:
        self.module = module
        self.parameters = tuple(f"{t} %a{n}" for n, t in enumerate(parameters))
        self.size = self._count = 0
        self.allocates = False
        self._allocas: list[str] = []
        self._blocks = [Block("%start")]
        #: The block being written, or None just after a jump.
        self.block: Block | None = self._blocks[0]

    # Instructions

    def _write(self, line: str) -> Block:
        if self.block is None:  # unreachable code gets a block that nothing jumps to
            self.block = self.new_block()
            self.block.reached = True
        self.block.lines.append(line)
        self.size += 1
        return self.block

    def _end(self, terminator: str) -> None:
        self._write(terminator)
        self.block = None

    def _new_name(self) -> str:
        self._count += 1
        return f"%.{self._count}"

    def instruction(self, result_type: str, text: str) -> Operand:
        name = self._new_name()
        self._write(f"{name} = {text}")
        return f"{result_type} {name}"

    def op(self, opcode: str, a: Operand, b: Operand | int) -> Operand:
        return self.instruction(type_of(a), f"{opcode} {a}, {_name_of(b)}")

    def compare(self, predicate: str, a: Operand, b: Operand | int) -> Operand:
        opcode = "fcmp" if type_of(a) == "double" else "icmp"
        return self.instruction("i1", f"{opcode} {predicate} {a}, {_name_of(b)}")

    def select(self, flag: Operand, a: Operand, b: Operand) -> Operand:
        return self.instruction(type_of(a), f"select {flag}, {a}, {b}, !unpredictable !3")

    def negate(self, flag: Flag) -> Flag:
        return not flag if isinstance(flag, bool) else self.op("xor", flag, 1)

    def cast(self, opcode: str, operand: Operand, to: str) -> Operand:
        return self.instruction(to, f"{opcode} {operand} to {to}")

    def resize(self, number: Operand, to: str, signed: bool = True) -> Operand:
        growth = int(to[1:]) - int(type_of(number)[1:])
        opcode = "trunc" if growth < 0 else "sext" if signed else "zext"
        return self.cast(opcode, number, to) if growth else number

    def external(self, name: str, result_type: str, *arguments: Operand) -> Operand:
        """Call one of LLVM's intrinsics, or a function of the C library."""
        types = ", ".join(map(type_of, arguments))
        self.module.declarations[name] = f"declare {result_type} @{name}({types})"
        return self.instruction(result_type, f"call {result_type} @{name}({', '.join(arguments)})")

    # Memory

    def offset(self, pointer: Operand, size: Operand | int) -> Operand:
        text = f"getelementptr inbounds i8, {pointer}, i64 {_name_of(size)}"
        return self.instruction("ptr", text) if size else pointer

    def load(
        self, llvm_type: str, pointer: Operand, region: str = "", bounds: range | None = None
    ) -> Operand:
        """Accesses to two different regions never overlap. `bounds` promises the value's range."""
        text = f"load {llvm_type}, {pointer}, align 1{self._alias_tag(region)}"
        if bounds:
            limits = f"{llvm_type} {bounds.start}, {llvm_type} {bounds.stop}"
            text += f", !range {self.module.metadata(limits)}"
        return self.instruction(llvm_type, text)

    def store(self, operand: Operand, pointer: Operand, region: str = "") -> None:
        self._write(f"store {operand}, {pointer}, align 1{self._alias_tag(region)}")

    def _alias_tag(self, region: str) -> str:
        if not region:
            return ""
        node = self.module.metadata(f'!"{region}", !2, i64 0')
        return f", !tbaa {self.module.metadata(f'{node}, {node}, i64 0')}"

    def copy(self, target: Operand, source: Operand, size: Operand) -> None:
        self._write(f"call void @llvm.memmove.p0.p0.i64({target}, {source}, {size}, i1 0)")

    def alloca(self, llvm_type: str) -> Operand:
        name = self._new_name()
        self._allocas.append(f"{name} = alloca {llvm_type}, align 8")
        return f"ptr {name}"

    def slot(self, initial: Operand, on_entry: bool = False) -> Slot:
        """A variable that gets its initial value here, or else when the function is entered."""
        slot = Slot(self, type_of(initial))
        if on_entry:
            self._blocks[0].lines.insert(0, f"store {initial}, {slot.address}")
        else:
            slot.set(initial)
        return slot

    def local_memory(self, size: int) -> Operand:
        """Memory that belongs to this line of code. Nothing is recursive, so it may be static."""
        if size <= _LARGEST_ON_STACK:
            return self.alloca(f"[{size} x i8]")
        self.module.static_size += size
        return self.offset(self.load("ptr", "ptr %end"), self.module.static_size - size)

    def allocate(self, size: Operand, fault: Hashable) -> Operand:
        """Fresh memory from the heap, which lasts until some function calls `release_heap`."""
        self.allocates = self.module.uses_heap = True
        start = self.load("ptr", "ptr %top")
        top = self.instruction("ptr", f"getelementptr i8, {start}, {size}")
        self.check(self.compare("ule", top, self.load("ptr", "ptr %end")), fault)
        self.store(top, "ptr %top")
        return start

    def release_heap(self) -> None:
        """Free all that has been allocated since this function was entered."""
        self._blocks[0].lines.insert(0, "%.mark = load ptr, ptr %top")
        self.store("ptr %.mark", "ptr %top")
        self.allocates = False

    # Control flow

    def new_block(self) -> Block:
        self._blocks.append(Block(self._new_name()))
        return self._blocks[-1]

    def enter(self, block: Block) -> bool:
        """Go on writing in a block. Return whether anything jumps to it."""
        self.block = block if block.reached else None
        return block.reached

    def leave(self) -> Block:
        """Stop writing the current block, but leave it open for `merge`."""
        block, self.block = self.block or self._write(""), None
        return block

    def jump(self, block: Block, note: str = "") -> None:
        if self.block is not None:
            self._end(f"br label {block.label}{note}")
            block.reached = True

    def fall_into(self, block: Block) -> None:
        """Go on writing in a block, if some earlier code jumps to it."""
        if block.reached:
            self.jump(block)
            self.enter(block)

    def branch(self, flag: Flag, yes: Block, no: Block, note: str = "") -> None:
        if isinstance(flag, bool):
            return self.jump(yes if flag else no)
        self._end(f"br {flag}, label {yes.label}, label {no.label}{note}")
        yes.reached = no.reached = True

    def unless(self, flag: Flag, rare_work: Callable[[], object]) -> None:
        onward, rare = self.new_block(), self.new_block()
        self.branch(flag, onward, rare, ", !prof !0")
        if self.enter(rare):
            rare_work()
        self.fall_into(onward)

    def loop(self, test: Callable[[], Flag], body: Callable[[], object], polls: bool) -> None:
        header, inside, after = self.new_block(), self.new_block(), self.new_block()
        self.jump(header)
        self.enter(header)
        if polls:
            self._burn_fuel()
        self.branch(test(), inside, after)
        if self.enter(inside):
            body()
            self.jump(header, ", !llvm.loop !1")
        self.enter(after)

    def check(self, flag: Flag, fault: Hashable) -> None:
        """Unless the flag is true, return from every function with the number of this fault."""
        if flag is not True:
            onward, failed = self.new_block(), Block(f"%fault{self.module.number(fault)}")
            self.branch(flag or "i1 0", onward, failed, ", !prof !0")
            self.enter(onward)

    def stop(self, fault: Hashable) -> None:
        self.check(False, fault)
        self._end("unreachable")

    def _pass_on(self, status: Operand) -> None:
        self.unless(self.compare("eq", status, 0), lambda: self._end(f"ret {status}"))

    def _burn_fuel(self) -> None:
        """Call the context's callback now and then, so that a long loop can be interrupted."""
        fuel = self.op("sub", self.load("i64", "ptr %context"), 1)
        self.store(fuel, "ptr %context")
        poll = "call i32 @poll(ptr %context)"
        has_fuel = self.compare("ult", fuel, FULL_TANK)
        self.unless(has_fuel, lambda: self._pass_on(self.instruction("i32", poll)))

    def merge(self, paths: Sequence[tuple[Block, Sequence[Operand]]]) -> tuple[Operand, ...]:
        """Join open blocks into a new one, with a phi for each column of their operands."""
        meeting = self.new_block()
        for self.block, _ in paths:
            self.jump(meeting)
        self.enter(meeting)
        phis = []
        for column in zip(*(operands for _, operands in paths), strict=True):
            pairs = zip(column, paths, strict=True)
            sources = ", ".join(f"[{_name_of(o)}, {block.last_label}]" for o, (block, _) in pairs)
            phis.append(self.instruction(type_of(column[0]), f"phi {type_of(column[0])} {sources}"))
        return tuple(phis)

    def speculate(self, fork: Block, arms: Sequence[Block]) -> bool:
        """If a branch's arms are short and harmless, run them both and remove the branch."""
        text = "\n".join(line for arm in arms for line in arm.lines)
        if text.count("\n") > _SPECULATE_UP_TO or _SIDE_EFFECT.search(text):
            return False
        fork.lines[-1], self.block = text, fork
        for arm in arms:
            arm.reached = False
        return True

    def finish(self, results: Sequence[Operand]) -> Fragment:
        last = self.leave()
        lines = self._blocks[0].lines
        for block in sorted(self._blocks[1:], key=lambda block: block is last):
            if block.reached:
                lines += f"{block.label[1:]}:", *block.lines
        allocas, body = "\n".join(self._allocas), "\n".join(lines)
        types = tuple(map(type_of, self.parameters))
        ending = last.last_label, tuple(results)
        return Fragment(types, allocas, body, *ending, self.size, self.allocates)

    def call(self, callee: Fragment, arguments: Sequence[Operand]) -> tuple[Operand, ...]:
        self.allocates |= callee.allocates
        if callee.size < _INLINE_BELOW:
            return self.inline(callee, arguments)
        out = self.alloca(f"[{32 * len(callee.results)} x i8]")
        given = ", ".join(["ptr %context", out, *arguments])
        self._pass_on(self.instruction("i32", f"call i32 {self.module.define(callee)}({given})"))
        results = enumerate(callee.results)
        return tuple(self.load(type_of(result), self.offset(out, 32 * n)) for n, result in results)

    def inline(self, callee: Fragment, arguments: Sequence[Operand]) -> tuple[Operand, ...]:
        """LLVM's own inliner would leave a test of the status, which hinders its other passes."""
        prefix, block = self._new_name()[1:] + ".", self.block or self._write("")
        names, start = [_name_of(argument) for argument in arguments], block.last_label

        def renamed(text: str) -> str:
            text = text.replace("%.", f"%{prefix}").replace("\n.", f"\n{prefix}")
            return _PARAMETER.sub(lambda found: names[int(found[1])], text.replace("%start", start))

        self._allocas += filter(None, [renamed(callee.allocas)])
        block.lines += filter(None, [renamed(callee.body)])
        block.last_label = renamed(callee.last_label)
        self.size += callee.size
        return tuple(map(renamed, callee.results))
