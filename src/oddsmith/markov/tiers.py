"""Runs a routine as machine code where that repays the compiling, and else as the Python it is."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, TypeAlias

Vector: TypeAlias = Any
"""A NumPy vector, or a list, which needs no import and can hold fractions."""

Charge: TypeAlias = Callable[[int], None]
"""Is told of work before it is done, in units of 0.4 microseconds, and may raise to stop it."""

WORTH_COMPILING = 40_000  # moves


@dataclass(frozen=True)
class Tier:
    """How the routines run on one chain, and what holds their numbers."""

    on_arrays: bool
    native: bool

    @classmethod
    def of(cls, moves: Vector, worth: float = 1) -> "Tier":
        """The tier for a vector with an item for each move. `worth` counts each several times."""
        if isinstance(moves, list):
            return cls(on_arrays=False, native=False)
        suits = len(moves) * worth >= WORTH_COMPILING and moves.dtype.char != "g"  # no long doubles
        return cls(on_arrays=True, native=suits and find_spec("llvmlite") is not None)

    def full(self, size: int, value: Any, dtype: str = "float64") -> Vector:
        """A vector of one value. Zeros in an array take no memory until they are written to."""
        if not self.on_arrays:
            return [value] * size
        import numpy as np

        return np.full(size, value, dtype) if value else np.zeros(size, dtype)

    def run(self, routine: Callable[..., Any], *args: Any) -> Any:
        """Call a routine."""
        if self.native:
            from oddsmith.compiler.routines import compiled

            return compiled(routine)(*args)
        return routine(*(map(_viewed, args) if self.on_arrays else args))


def _viewed(value: Any) -> Any:
    """Python reads a memoryview faster than an array, and gets its own numbers from it."""
    if isinstance(value, tuple):
        return type(value)(*map(_viewed, value))
    return value.data if getattr(value, "ndim", 0) and value.dtype.char != "g" else value
