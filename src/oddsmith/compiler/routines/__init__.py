"""Compiles the engines' own hot loops, which are plain Python functions over flat arrays.

A model keeps Python's whole meaning, and pays for that in checks and in the time to infer its
types. A routine is ours, so it is compiled in one quick pass and nothing is checked: an index must
be from 0 to the length less one, and whole numbers wrap round at 64 bits.

| A routine may use | |
|:--|:--|
| Values | `int`, `float`, `bool`, contiguous NumPy vectors, and named tuples of these |
| Statements | assignments, `if`, `while`, `for` over a `range` with a constant step, `return` |
| Expressions | arithmetic, comparisons, `and`, `or`, `not`, `a if c else b`, indexing, fields |
| Names | constants of its module, other routines, `abs`, `min`, `max`, `len`, `int`, `float` |

A variable keeps the type of its first assignment, so start a sum of floats at `0.0`. A function
returns the type of its first `return`, unless it is annotated with `int` or `float`.
"""

import struct
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from oddsmith.compiler.llvm.code import float_word, word_float
from oddsmith.compiler.llvm.native import Native
from oddsmith.compiler.routines.expressions import call_address
from oddsmith.compiler.routines.statements import write_module
from oddsmith.compiler.routines.types import FLOAT, INT, Group, Type, Vector

__all__ = ["call_address", "compiled", "prepared"]

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """`function` as machine code, which is made once for each set of argument types."""

    return cast(F, lambda *args: prepared(function, *args)())


def prepared(function: Callable[..., Any], *args: Any) -> Callable[[], Any]:
    """A compiled call that can be made many times, and then costs only a microsecond."""
    native, result = _machine_code(function, tuple(map(_type_of, args)))
    words = [word for arg in args for word in _words(arg)]
    block = np.frombuffer(struct.pack(f"{len(words)}q", *words), np.int64)
    entry, address = native.entry("routine"), block.ctypes.data

    def run(kept_alive: object = (block, args)) -> Any:
        word = entry(address)
        return None if result is None else word_float(word) if result == FLOAT else word

    return run


@cache
def _machine_code(function: FunctionType, types: tuple[Type, ...]) -> tuple[Native, Type | None]:
    text, result = write_module(function, types)
    return Native(text, inline=True), result


def _type_of(value: Any) -> Type:
    if isinstance(value, np.ndarray):
        assert value.ndim == 1, "a routine takes vectors"
        assert value.flags.c_contiguous, "a routine takes contiguous vectors"
        return _vector_of(value.dtype)
    if isinstance(value, tuple):
        return Group(cast(Any, value)._fields, tuple(map(_type_of, value)))
    return FLOAT if isinstance(value, float) else INT


@cache
def _vector_of(dtype: np.dtype[Any]) -> Vector:
    return Vector(dtype.name)  # NumPy takes 10 microseconds to spell a name


def _words(value: Any) -> list[int]:
    if isinstance(value, np.ndarray):
        return [value.ctypes.data, len(value)]
    if isinstance(value, tuple):
        return [word for item in value for word in _words(item)]
    return [float_word(value) if isinstance(value, float) else int(value)]
