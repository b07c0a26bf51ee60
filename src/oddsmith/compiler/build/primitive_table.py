"""The table in which `primitives/` registers the functions that it writes instructions for."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from oddsmith.compiler.build.context import Context
from oddsmith.compiler.layout.values import NONE, Value
from oddsmith.compiler.library import is_ours
from oddsmith.compiler.refusals import Mismatch

Lowering = Callable[[Context, list[Value], dict[str, Value]], Value]
F = TypeVar("F", bound=Callable[..., Any])

_LOWERINGS: dict[int, Lowering] = {}


def lowering_of(function: object) -> Lowering | None:
    return _LOWERINGS.get(id(function))


def lowers(original: Callable[..., Any]) -> Callable[[F], F]:
    """Write each call of `original` with this function, which takes the context and its values."""

    def register(write: F) -> F:
        signature = inspect.signature(write)

        def lowering(cx: Context, args: list[Value], kwargs: dict[str, Value]) -> Value:
            if cx.frame.routine.is_users or kwargs or not is_ours(original):
                try:
                    signature.bind(cx, *args, **kwargs)
                except TypeError:
                    raise Mismatch(f"{original.__name__}() with these arguments") from None
            return write(cx, *args, **kwargs) or NONE

        _LOWERINGS[id(original)] = lowering
        return write

    return register
