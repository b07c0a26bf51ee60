"""Writes the built-ins, and the operations of `library.intrinsics`, that ask about types."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import operator
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any

import numpy as np

from oddsmith.compiler.build import exceptions, flow, frames, memory, variables
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import (
    attributes,
    comparisons,
    instances,
    iteration,
    operators,
    subscripts,
)
from oddsmith.compiler.build.primitive_table import lowers
from oddsmith.compiler.layout import arena, classes
from oddsmith.compiler.layout.types import BOOL, INT, NEVER, Heap, Type, members, within
from oddsmith.compiler.layout.values import (
    UNKNOWN,
    Value,
    boolean,
    fixed,
    integer,
    is_tuple_record,
    known,
    parts,
    record,
)
from oddsmith.compiler.library import intrinsics, objects
from oddsmith.compiler.library.containers import sets
from oddsmith.compiler.library.numpy.matrices import Matrix
from oddsmith.compiler.llvm.code import Status
from oddsmith.compiler.refusals import Mismatch, Unreachable, Unsupported
from oddsmith.model.code.source import is_generated, is_users, resolve

_ABSENT = object()

lowers(intrinsics.same)(lambda cx, first, second: comparisons.same(cx, first, second))
lowers(intrinsics.hash_of)(lambda cx, value: comparisons.hash_of(cx, value))
lowers(intrinsics.tick)(lambda cx: iteration.tick(cx))
lowers(intrinsics.is_known)(lambda cx, value: boolean(known(value) is not UNKNOWN))
lowers(intrinsics.is_short_tuple)(lambda cx, value: boolean(is_tuple_record(value)))
lowers(intrinsics.is_generator)(lambda cx, value: boolean(isinstance(value.type, iteration.Lazy)))
lowers(intrinsics.not_yet)(lambda cx: Value(NEVER))
lowers(intrinsics.is_instance)(
    lambda cx, value: boolean(
        isinstance(value.type, Heap) and classes.is_plain(attributes.python_class(value.type))
    )
)
lowers(len)(lambda cx, value, /: operators.size(cx, value))
lowers(operator.getitem)(lambda cx, a, b, /: subscripts.get(cx, a, b))
lowers(operator.neg)(lambda cx, a, /: operators.unary(cx, "neg", a))


def _binary(op: str, cx: Context, a: Value, b: Value, /) -> Value:
    return operators.binary(cx, op, a, b)


def _comparison(op: str, cx: Context, a: Value, b: Value, /) -> Value:
    return comparisons.compare(cx, op, a, b)


for _op in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
    lowers(getattr(operator, f"__{_op}__"))(partial(_binary, _op))
for _op in ("eq", "ne", "lt", "le", "gt", "ge"):
    lowers(getattr(operator, _op))(partial(_comparison, _op))


@lowers(intrinsics.give_up)
def _give_up(cx: Context, why: Value | None = None) -> None:
    cx.give_up(known(why) if why else "it raises an exception")


@lowers(intrinsics.throw)
def _throw(cx: Context, cls: Value) -> None:
    exceptions.throw(cx, known(cls))


@lowers(intrinsics.foreseen_length)
def _foreseen_length(cx: Context, source: Value) -> Value | None:
    follows = source.type.follows if isinstance(source.type, iteration.Lazy) else None
    return operators.size(cx, follows) if follows and cx.cuts is None else None


@lowers(intrinsics.uncaught)
def _uncaught(cx: Context, function: Value) -> Value:
    with cx.handling(()):
        return cx.call(function, [])


@lowers(intrinsics.pure)
def _pure(cx: Context, function: Value, *args: Value) -> Value:
    before = cx.counts.effects
    result = cx.call(function, list(args))
    if cx.counts.effects != before:
        raise Unsupported("a key that draws does not compile here", "Make a list of the keys first")
    return result


@lowers(intrinsics.check_untied)
def _check_untied(cx: Context, items: Value) -> None:
    def has_objects(typ: Type) -> bool:
        is_object = isinstance(typ, Heap) and not issubclass(typ.cls, enum.IntEnum)
        return is_object or any(map(has_objects, typ.inner))

    for typ in members(items.type):
        if isinstance(typ, Heap) and issubclass(typ.cls, sets.FrozenSet):
            keys = typ.field("_keys").type
            if has_objects(arena.item_type(keys)):
                raise Unsupported(
                    "ties between objects can show the order of a set", "Keep them in a list"
                )


@lowers(intrinsics.has_own_order)
def _has_own_order(cx: Context, value: Value) -> Value:
    def is_written(method: object) -> bool:
        is_function = isinstance(method, FunctionType)
        return is_function and is_users(method) and not is_generated(method)

    every = {attributes.python_class(typ) for typ in within(value.type)}
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    has_method = any(is_written(getattr(cls, name)) for cls in every for name in names)
    return boolean(has_method or bool(every & {set, frozenset}))


@lowers(intrinsics.refuse)
def _refuse(cx: Context, what: Value, fix: Value) -> None:
    raise Unsupported(known(what), known(fix))


@lowers(intrinsics.mismatch)
def _mismatch(cx: Context, what: Value, fix: Value | None = None) -> None:
    raise Mismatch(known(what), known(fix) if fix else "")


@lowers(intrinsics.reject)
def _reject(cx: Context) -> None:
    cx.counts.effects += 1
    cx.code.jump(cx.code.stop(Status.REJECTED))
    raise Unreachable


@lowers(intrinsics.each)
def _each(cx: Context, function: Value, items: Value) -> Value:
    if not is_tuple_record(items):
        raise Mismatch("a varying number of arguments")
    results = []
    for number, item in enumerate(parts(items)):
        with cx.within(number):
            results.append(cx.call(function, [item]))
    return record(results)


@lowers(range)
def _range(
    cx: Context, first: Value, stop: Value | None = None, step: Value | None = None, /
) -> Value:
    given = [first, stop, step or integer(1)] if stop else [integer(0), first, integer(1)]
    bounds = _each(cx, fixed(operator.index), record(given))
    is_zero = comparisons.compare(cx, "eq", parts(bounds)[2], integer(0))
    cx.give_up_if(cx.code.bit(is_zero.word), "a range has a step of zero")
    return record(parts(bounds), range)


def _class_of(cx: Context, value: Value) -> type:
    if value.type.cls is Matrix and cx.frame.routine.is_users:
        return np.ndarray
    is_lazy = isinstance(value.type, iteration.Lazy)
    return GeneratorType if is_lazy else attributes.python_class(value.type)


@lowers(type)
def _type(cx: Context, value: Value, /) -> Value:
    def exact_class(one: Value) -> Value:
        attributes.check_class_is_known(cx, one.type)
        return fixed(_class_of(cx, one))

    return flow.split(cx, value, exact_class)


@lowers(isinstance)
def _isinstance(cx: Context, value: Value, wanted: Value, /) -> Value:
    def test(one: Value) -> Value:
        if issubclass(np.str_, known(wanted)) and not issubclass(str, known(wanted)):
            attributes.check_class_is_known(cx, one.type)
        return boolean(issubclass(_class_of(cx, one), known(wanted)))

    try:
        return flow.split(cx, value, test)
    except TypeError:
        raise Mismatch("isinstance() with this class", "Name the class itself") from None


@lowers(getattr)
def _getattr(cx: Context, value: Value, name: Value, default: Value | None = None, /) -> Value:
    read = partial(attributes.attribute, cx, value, _fixed_name(name))
    return flow.choose(cx, _hasattr(cx, value, name), read, lambda: default) if default else read()


@lowers(hasattr)
def _hasattr(cx: Context, value: Value, name: Value, /) -> Value:
    def has(one: Value) -> Value:
        typ, wanted = one.type, _fixed_name(name)
        found = inspect.getattr_static(typ.cls, wanted, _ABSENT)
        is_instance = isinstance(typ, Heap) and classes.is_plain(attributes.python_class(typ))
        if not is_instance or issubclass(typ.cls, enum.Enum) or inspect.isdatadescriptor(found):
            raise Mismatch(
                f"asking whether {attributes.describe(typ)} has {wanted!r}", "Use isinstance()"
            )
        return boolean(memory.has_field(cx, one, wanted) if found is _ABSENT else 1)

    return flow.split(cx, value, has)


@lowers(setattr)
def _setattr(cx: Context, target: Value, name: Value, value: Value, /) -> None:
    attributes.set_attribute(cx, target, _fixed_name(name), value)


def _fixed_name(name: Value) -> str:
    if not isinstance(text := known(name), str):
        raise Unsupported("an attribute whose name changes does not compile", "Use a dict")
    return text


@lowers(hash)
def _hash(cx: Context, value: Value, /) -> Value:
    """In a `__hash__` that only a dict or set has called, any good hash will do."""
    is_seen = any(frame.routine.home is objects.pythons_hash for frame in cx.frame.callers())
    if getattr(cx.frame.routine.tree, "name", "") == "__hash__" and not is_seen:
        return comparisons.hash_of(cx, value)

    def exactly(one: Value) -> Value:
        method, before = attributes.method_of(one.type, "__hash__"), cx.counts.real_calls
        if one.type in (INT, BOOL) or (method and is_users(method)):
            code = cx.call_library(objects.pythons_hash, one)
            if cx.counts.real_calls == before:
                return code
        raise Unsupported(
            "using the hash() of anything but a whole number does not compile", "Compare the values"
        )

    return flow.split(cx, value, exactly)


@lowers(super)
def _super(cx: Context, cls: Value | None = None, receiver: Value | None = None, /) -> Value:
    routine = cx.frame.routine
    if not (cls and receiver):
        if (
            not isinstance(routine.tree, variables.Function)
            or "__class__" not in routine.home.__code__.co_freevars
        ):
            raise Mismatch("super() in this place", "Call it in the method itself")
        cls = fixed(resolve(routine.home, "__class__"))
        receiver = frames.read_name(cx, variables.parameters(routine.tree.args)[0])
    return record([cls, receiver], objects.Super)


@lowers(intrinsics.initialise_after)
def _initialise_after(cx: Context, parent: Value, /, *args: Value, **kwargs: Value) -> None:
    cls, receiver = parts(parent)
    flow.split(
        cx,
        receiver,
        lambda one: instances.initialise(
            cx, one, classes.bases_after(cls, one), list(args), kwargs
        ),
    )


@lowers(intrinsics.fields_of)
def _fields_of(cx: Context, instance: Value, purpose: Value) -> Value:
    def serves(field: Any) -> bool:
        return bool(
            field.compare if known(purpose) == "compare" or field.hash is None else field.hash
        )

    cls = instance.type.cls
    owner = next(base for base in cls.__mro__ if "__eq__" in vars(base))
    fields = dataclasses.fields(owner if dataclasses.is_dataclass(owner) else cls)
    return record([attributes.attribute(cx, instance, f.name) for f in fields if serves(f)])


@lowers(intrinsics.replaced)
def _replaced(cx: Context, instance: Value, /, **changes: Value) -> Value:
    def apply(one: Value) -> Value:
        cls = one.type.cls
        if dataclasses.is_dataclass(cls):
            names = [field.name for field in dataclasses.fields(cls) if field.init]
        elif not (names := getattr(cls, "_fields", [])):
            raise Mismatch(f"replacing fields of {attributes.describe(one.type)}")
        kept = {name: attributes.attribute(cx, one, name) for name in names if name not in changes}
        return cx.call(fixed(cls), [], kept | changes)

    return flow.split(cx, instance, apply)
