"""Compiles a model to machine code that has Python's meaning, or says why it cannot.

    syntax tree --build--> LLVM text --llvm--> machine code --kernel--> counts
                  |   ^
                  +---+  again, until no type changes

Inferring types and writing code are one walk over the tree, in which nearly every call is inlined.
Lists, dicts, strings and the methods of `rng` are Python too, and go through the same walk.
Whatever compiled code cannot do as Python would (an overflow, an exception) stops the game, which
the interpreter then plays from the same point of the stream. So the two tiers give the same counts.

    kernel        runs the machine code, and hands games back
    steps/        the same model as a step from one draw to the next, for the solver to explore
    routines/     a second, much smaller front end, for the engines' own loops over arrays
    program       the loop over trials around the model, and the passes until the types settle
    primitives/   built-ins and intrinsics, whose instructions are written by hand
    build/        the walk: `syntax/` takes nodes apart, and `operations/` acts on values
    layout/       types, and the words in which their values are held
    library/      Python's own types and functions, in Python
    llvm/         LLVM's text form, and its JIT
"""

from typing import Any

from oddsmith.compiler.kernel import Kernel, Tally
from oddsmith.compiler.program import Trials, lower, with_all_obstacles
from oddsmith.compiler.refusals import NotCompilable
from oddsmith.model.reading import Model

__all__ = ["Kernel", "NotCompilable", "Tally", "compile_model"]


def compile_model(model: Model, start: Any = None) -> Kernel:
    """Compile a model, or a chain's step together with its first state."""
    try:
        kernel = Kernel(lower(model, start, Trials))
    except NotCompilable as first:
        raise with_all_obstacles(model, start, first) from None
    if not kernel.is_ready:
        code = model.function.__code__
        reason = "the keys of one of its dicts or sets do not compile. Use numbers or strings."
        raise NotCompilable(code.co_filename, code.co_firstlineno, reason)
    return kernel
