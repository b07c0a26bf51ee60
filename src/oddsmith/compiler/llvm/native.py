"""Turns LLVM text into machine code. This is the slow step, so its results are kept."""

import ctypes
import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import llvmlite.binding as llvm

_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)

# LLVM's standard -O2 takes twice as long to gain a fifth, and in LLVM 22 it made wrong code of a
# loop that tests an index and then checks it again. Calls are inlined before they get here.
_PASSES = (
    *("sroa", "simplify_cfg", "instruction_combine", "sccp", "jump_threading", "simplify_cfg"),
    *("loop_rotate", "loop_unroll", "instruction_combine", "simplify_cfg", "aggressive_dce"),
)
_ROUTINE_PASSES = ("always_inliner", *(name for name in _PASSES if name != "loop_unroll"))


class Native:
    """The machine code of one module."""

    def __init__(self, text: str, *, inline: bool = False) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=_features(), opt=2, jit=True
        )
        self._context = llvm.create_context()
        module = llvm.parse_assembly(text, self._context)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        _optimise(module, machine, _ROUTINE_PASSES if inline else _PASSES)
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        weakref.finalize(self, _close, self._engine, self._context).atexit = False

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))

    def entry(self, name: str) -> Callable[[int], int]:
        """A function that takes the address of some words, such as the ports, and gives a word."""
        return _ENTRY(self.address(name))


def _close(engine: Any, context: Any) -> None:
    """The engine has to go first, so the context that its module lives in is held until then."""
    engine.close()


@lru_cache(maxsize=64)
def machine_code(text: str) -> Native:
    """The machine code of a program. Models that differ only in their data share it."""
    return Native(text)


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:
        return ""


def _optimise(module: Any, machine: Any, names: tuple[str, ...]) -> None:
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes = llvm.create_new_module_pass_manager()
    for name in names:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, builder)
