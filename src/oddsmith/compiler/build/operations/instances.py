"""Makes instances of classes, dataclasses, named tuples and enums."""

from __future__ import annotations

import dataclasses
import enum
from typing import Any

from oddsmith.compiler import library
from oddsmith.compiler.build import constants, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, operators
from oddsmith.compiler.layout.classes import HARMLESS_BASES
from oddsmith.compiler.layout.values import Value, fixed, record
from oddsmith.compiler.library import objects
from oddsmith.compiler.refusals import Mismatch
from oddsmith.model.code.binding import bind
from oddsmith.model.code.source import is_generated


def construct(cx: Context, cls: Any, args: list[Value], kwargs: dict[str, Value]) -> Value:
    if issubclass(cls, enum.Enum):
        return cx.call_library(objects.member_with_value, fixed(cls), *args)
    if issubclass(cls, tuple):
        fields = _bind(cls, cls.__new__, args, kwargs).values()
        return record(
            [v if isinstance(v, Value) else constants.constant(cx, v) for v in fields], cls
        )
    if library.is_by_value(cls):
        return record(args, cls)
    instance = memory.new_instance(cx, cx.heap(cls))
    initialise(cx, instance, cls.__mro__, args, kwargs)
    return instance


def initialise(
    cx: Context,
    instance: Value,
    bases: tuple[type, ...],
    args: list[Value],
    kwargs: dict[str, Value],
) -> None:
    """Run the first `__init__` among `bases`."""
    owner = next(base for base in bases if "__init__" in vars(base))
    method = vars(owner)["__init__"]
    if is_generated(method):
        _fill_dataclass(cx, instance, owner, args, kwargs)
    elif owner not in HARMLESS_BASES:
        operators.checked_result(cx, "__init__", cx.call(fixed(method), [instance, *args], kwargs))
    elif args or kwargs:
        raise _wrong_arguments(bases[0])


def _fill_dataclass(
    cx: Context, instance: Value, cls: Any, args: list[Value], kwargs: dict[str, Value]
) -> None:
    fields = dataclasses.fields(cls)
    code = cls.__init__.__code__
    if code.co_argcount + code.co_kwonlyargcount - 1 != sum(field.init for field in fields):
        raise Mismatch(f"an InitVar in {cls.__name__}", "Make it an ordinary field")
    given = _bind(cls, cls.__init__, args, kwargs)
    for field in fields:
        with cx.within(field.name):
            if isinstance(given.get(field.name), Value):
                value = given[field.name]
            elif field.default_factory is not dataclasses.MISSING:
                value = cx.call(constants.constant(cx, field.default_factory), [])
            elif field.default is not dataclasses.MISSING:
                value = constants.constant(cx, field.default)
            else:
                continue
            memory.write_field(cx, instance, field.name, value, note=True)
    if hasattr(cls, "__post_init__"):
        cx.call(attributes.attribute(cx, instance, "__post_init__"), [])


def _bind(cls: type, method: Any, args: list[Value], kwargs: dict[str, Value]) -> dict[str, Any]:
    """The `Value` given for each parameter after the first, or else its default, as it stands."""
    try:
        _, *given = bind(method, [None, *args], kwargs).items()
    except TypeError:
        raise _wrong_arguments(cls) from None
    return dict(given)


def _wrong_arguments(cls: type) -> Mismatch:
    return Mismatch(f"{cls.__name__}() with these arguments", "Check them against its definition")
