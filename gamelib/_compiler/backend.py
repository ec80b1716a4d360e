"""The back end: from LLVM IR to machine code in this process, by way of the disk cache."""

import atexit
import ctypes
import re
import sys
import threading
from functools import cache
from typing import Any

from gamelib._system.files import cached, digest, is_cached

#: The functions of `math` that compiled code may call.
MATH_FUNCTIONS = ("exp", "log", "pow", "sin", "cos", "tanh")
#: Levels of optimisation. LIGHT code takes half as long to make as FULL, and is a fifth slower.
#: QUICK code takes a tenth as long, and is three or four times slower.
QUICK, LIGHT, FULL = range(3)
#: These processors have `pdep`, but it takes them hundreds of cycles.
_SLOW_PDEP = ("bdver4", "znver1", "znver2")

#: LLVM is not thread-safe. Taking the lock at exit lets a board's thread finish with it first.
_lock = threading.RLock()
atexit.register(_lock.acquire)
#: By cache key, an execution engine and the address of its code, which lasts as long as it does.
_loaded: dict[str, tuple[Any, int]] = {}


@cache
def why_not() -> str:
    """Why nothing can be compiled on this computer, or "" if it can."""
    try:
        _llvm()
    except ImportError:
        return "llvmlite is missing"
    except OSError as error:
        return f"llvmlite will not load ({error})"
    return ""


@cache
def _llvm() -> Any:
    from llvmlite import binding as llvm

    with _lock:
        if _is_old(llvm):  # later versions refuse this call
            llvm.initialize()
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        # Windows may have loaded several C runtimes, so name the one that Python itself uses.
        library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
        for name in MATH_FUNCTIONS:
            llvm.add_symbol(f"python_{name}", ctypes.cast(library[name], ctypes.c_void_p).value)
    return llvm


@cache
def _processor() -> tuple[str, str]:
    """Its name, and its features in LLVM's notation."""
    llvm = _llvm()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every system
        return llvm.get_host_cpu_name(), ""


def has_fast_pdep() -> bool:
    """Whether the processor can find the nth bit of a word with one quick instruction."""
    name, features = _processor()
    return "+bmi2" in features.split(",") and name not in _SLOW_PDEP


def _key(text: str, level: int) -> str:
    llvm = _llvm()
    target = f"{llvm.llvm_version_info} {llvm.get_process_triple()} {_processor()} {level}"
    return f"compiled/{digest(text, target)}"


def is_optimised_in_cache(text: str) -> bool:
    return is_cached(_key(text, FULL))


def address_of(text: str, level: int) -> int:
    """Compile a module of IR, and return the address of its function `@entry`."""
    llvm, key = _llvm(), _key(text, level)
    with _lock:
        if key not in _loaded:
            code = cached(key, lambda: _object_code(text, level))
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _loaded[key] = engine, engine.get_function_address("entry")
    return _loaded[key][1]


def _target_machine(level: int = 0) -> Any:
    """Always a new one, because an execution engine takes ownership of the one it is given."""
    llvm, (name, features) = _llvm(), _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=level, reloc=relocation, jit=True)


def _object_code(text: str, level: int) -> bytes:
    llvm, machine = _llvm(), _target_machine(level)
    module = llvm.parse_assembly(_with_typed_pointers(text) if _is_old(llvm) else text)
    module.triple, module.data_layout = llvm.get_process_triple(), str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    # Our loops go round only a few times, so vector instructions would slow them down.
    options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    passes = builder.getModulePassManager()
    if level == LIGHT and not _is_old(llvm):  # the usual pipeline at level 1 is hardly quicker
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


def _is_old(llvm: Any) -> bool:
    """Whether this is llvmlite 0.44, which Colab has."""
    return bool(llvm.llvm_version_info[0] < 20)


def _with_typed_pointers(text: str) -> str:
    """llvmlite 0.44 has no type `ptr`. Make each pointer an `i8*`, and cast it where it is used."""

    def cast(access: re.Match[str]) -> str:
        name, (head, item, pointer) = f"%cast{access.start()}", access.groups()
        return f"{name} = bitcast ptr {pointer} to {item}*\n{head}, {item}* {name}"

    text = re.sub(r"(?m)^((?:\S+ = load|store) ([^ ,]+)[^,]*), ptr ([^,\n]+)", cast, text)
    text = re.sub(
        r"(?m)^(\S+) = alloca (.*),(.*)",
        r"\1.at = alloca \2,\3\n\1 = bitcast \2* \1.at to ptr",
        text,
    )
    text = re.sub(r"(?<!\n)@table\d+\.(\d+)", r"bitcast ([\1 x i8]* \g<0> to ptr)", text)
    text = text.replace("%address to ptr", "%address to i32 ()*").replace(".p0.p0.", ".p0i8.p0i8.")
    return re.sub(r"\bptr\b", "i8*", text)
