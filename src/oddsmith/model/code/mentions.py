"""Which names a function's code uses, and on which lines. Needs no source."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from oddsmith.model.code.source import codes_in

_NAMING = frozenset({*dis.hasname, *dis.hasfree, *dis.haslocal})


class Use(NamedTuple):
    """One mention of a global, a variable or an attribute."""

    name: str
    operation: str
    line: int
    chained: bool = False
    """Whether it comes straight after the last mention, as `b` does in `a.b`."""

    @property
    def is_global(self) -> bool:
        return self.operation.endswith(("_GLOBAL", "LOAD_NAME", "_GLOBALS"))

    @property
    def is_attribute(self) -> bool:
        return self.operation.endswith(("_ATTR", "_METHOD"))

    @property
    def rebinds(self) -> bool:
        return self.operation.startswith(("STORE_", "DELETE_"))


@lru_cache(maxsize=1024)
def uses(code: CodeType) -> tuple[Use, ...]:
    """The mentions in `code` and in the functions written inside it."""
    found = []
    for part in codes_in(code):
        chained = False
        for step in dis.get_instructions(part):
            if step.opcode in _NAMING:
                line = (step.positions and step.positions.lineno) or part.co_firstlineno
                # Python 3.13 joins two instructions on local variables into one.
                names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
                chained &= not step.is_jump_target
                found += [Use(name, step.opname, line, chained) for name in names]
            if step.opname != "EXTENDED_ARG":
                chained = step.opcode in _NAMING
    return tuple(found)


def names_in(function: FunctionType) -> set[str]:
    """Every name that `function` mentions."""
    return {use.name for use in uses(function.__code__)}


def signature_of(function: Callable[..., Any], *, follow_wrapped: bool = True) -> inspect.Signature:
    """The parameters, even if an annotation names what is not there, as Python 3.14 allows."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(
            function, follow_wrapped=follow_wrapped, annotation_format=Format.FORWARDREF
        )
    return inspect.signature(function, follow_wrapped=follow_wrapped)


def first_use(functions: Iterable[FunctionType], name: str) -> tuple[str, int] | None:
    """The file and line where `name` is first assigned, or failing that mentioned."""
    found = [
        (not use.rebinds, function.__code__.co_filename, use.line)
        for function in functions
        for use in uses(function.__code__)
        if use.name == name and use.operation not in ("MAKE_CELL", "LOAD_CLOSURE")
    ]
    return min(found, key=lambda entry: entry[0])[1:] if found else None
