"""Operators, truth and length for values of every type, by Python's protocols."""

from __future__ import annotations

import ast
import enum
import operator
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from types import FunctionType, ModuleType, NoneType, UnionType

import numpy as np

from oddsmith.compiler.build import constants, flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, numbers
from oddsmith.compiler.layout import arena, types
from oddsmith.compiler.layout.types import BOOLS, NUMBERS, Fixed, Heap, Type
from oddsmith.compiler.layout.values import (
    TRUE,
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
from oddsmith.compiler.refusals import Mismatch
from oddsmith.dist import Dist
from oddsmith.model.code.source import is_users

_RESULTS = {"__init__": NoneType, "__bool__": bool, "__len__": int, "__hash__": int}
NAMES: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_SIGNS = dict(zip(NAMES.values(), "+ - * / // % ** @ << >> & | ^".split(), strict=True))  # noqa: SIM905


def binary(cx: Context, op: str, left: Value, right: Value, *, in_place: bool = False) -> Value:
    def apply(a: Value, b: Value) -> Value:
        a, b = plain(cx, a), plain(cx, b)
        if a.type in NUMBERS and b.type in NUMBERS:
            return numbers.binary(cx, op, a, b)
        if op == "mul" and np.int64 in (a.type.cls, b.type.cls):  # NumPy's own strings refuse it
            attributes.check_class_is_known(cx, b.type if a.type in NUMBERS else a.type)
        if folded := _on_known(cx, op, a, b):
            return folded
        attempts = [(f"__{op}__", a, b), (f"__r{op}__", b, a)]
        if _goes_first(b.type, a.type, f"__r{op}__"):
            attempts = attempts[::-1] if attributes.method_of(b.type, f"__r{op}__") else []
        if in_place and hasattr(attributes.python_class(a.type), f"__i{op}__"):
            attempts = [] if _yields(a.type, b.type, op) else [(f"__i{op}__", a, b)]

        def refuse() -> Value:
            first, second = attributes.describe(a.type), attributes.describe(b.type)
            raise Mismatch(f"`{_SIGNS[op]}` between {first} and {second}")

        return first_implemented(cx, attempts, refuse)

    return flow.split_both(cx, left, right, apply)


def _goes_first(right: Type, left: Type, reflected: str) -> bool:
    """Python asks a subclass on the right before its base on the left, if it has its own method."""
    base, derived = attributes.python_class(left), attributes.python_class(right)
    is_own = getattr(derived, reflected, None) is not getattr(base, reflected, None)
    return is_own and issubclass(derived, base)


def _yields(left: Type, right: Type, op: str) -> bool:
    """`items += array` is the array's sum: a sequence acts only after the operand has declined."""
    is_sequence = issubclass(attributes.python_class(left), list | deque)
    asked = hasattr(attributes.python_class(right), f"__r{op}__")
    return is_sequence and asked and right not in NUMBERS


def first_implemented(
    cx: Context, attempts: list[tuple[str, Value, Value]], otherwise: Callable[[], Value]
) -> Value:
    """The result of the first of some special methods that does not return NotImplemented."""
    if not attempts:
        return otherwise()
    name, receiver, operand = attempts[0]
    method = attributes.method_of(receiver.type, name)
    result = cx.call_library(method, receiver, operand) if method else fixed(NotImplemented)

    def go_on(one: Value) -> Value:
        if one.type == Fixed(NotImplemented):
            return first_implemented(cx, attempts[1:], otherwise)
        return one

    declined = Fixed(NotImplemented) in types.members(result.type)
    return flow.split(cx, result, go_on) if declined else result


def unary(cx: Context, op: str, value: Value) -> Value:
    def apply(one: Value) -> Value:
        one = plain(cx, one)
        if one.type in NUMBERS:
            return numbers.unary(cx, op, one)
        if one.type.cls is int:
            return constants.constant(cx, getattr(operator, op)(known(one)))
        return special(cx, one, f"__{op}__", "this operator on")

    return flow.split(cx, value, apply)


def special(cx: Context, value: Value, name: str, doing: str, *args: Value) -> Value:
    """Call a special method of a value that has one shape."""
    if method := attributes.method_of(value.type, name):
        result = cx.call_library(method, value, *args)
        return checked_result(cx, name, result) if is_users(method) else result
    if value.type.cls is int and isinstance(value.type, Fixed):
        cx.give_up(numbers.OVERFLOW)
    raise Mismatch(f"{doing} {attributes.describe(value.type)}")


def checked_result(cx: Context, name: str, result: Value) -> Value:
    """What one of the user's special methods gave, unless Python would refuse or convert it."""
    why = f"{name}() gives the wrong kind of value"

    def check(one: Value) -> Value:
        if not issubclass(attributes.python_class(one.type), _RESULTS[name]):
            cx.give_up(why)
        if name != "__len__":
            return one
        if one.type not in (types.INT, types.BOOL):
            cx.give_up(why)
        cx.give_up_if(cx.code.op(f"icmp slt i64 {one.word}, 0"), why)
        return integer(one.word)

    return flow.split(cx, result, check) if name in _RESULTS else result


def plain(cx: Context, value: Value) -> Value:
    """The number or string inside a member of an IntEnum or StrEnum; anything else as it is."""
    typ = value.type
    if isinstance(typ, Heap) and issubclass(typ.cls, enum.Enum) and issubclass(typ.cls, int | str):
        return attributes.attribute(cx, value, "_value_")
    return value


def truth(cx: Context, value: Value) -> Value:
    def apply(one: Value) -> Value:
        one = plain(cx, one)
        typ, cls = one.type, attributes.python_class(one.type)
        if typ in BOOLS:
            return boolean(one.word)
        if typ in NUMBERS:
            return boolean(numbers.compare(cx, "ne", one, integer(0)).word)
        if isinstance(typ, Fixed):
            return boolean(bool(typ.obj)) if is_atom(typ) or cls is int else _no_truth(typ)
        if attributes.method_of(typ, "__bool__"):
            return truth(cx, special(cx, one, "__bool__", ""))
        if hasattr(cls, "__len__") and not issubclass(cls, enum.Enum):
            return truth(cx, size(cx, one))
        return TRUE

    return flow.split(cx, value, apply)


def negation(cx: Context, holds: Value) -> Value:
    if isinstance(holds.word, int):
        return boolean(1 - holds.word)
    return boolean(cx.code.from_bit(cx.code.op(f"xor i1 {cx.code.bit(holds.word)}, true")))


def size(cx: Context, value: Value) -> Value:
    def apply(one: Value) -> Value:
        whole = known(one)
        if isinstance(whole, enum.EnumType) or type(whole) in (dict, range):
            return constants.constant(cx, len(whole))
        if attributes.method_of(one.type, "__len__"):
            return special(cx, one, "__len__", "")
        if is_tuple_record(one):
            return integer(len(one.type.inner))
        if arena.is_sequence(one.type):
            return integer(memory.length(cx, one))
        raise Mismatch(f"the length of {attributes.describe(one.type)}")

    return flow.split(cx, value, apply)


def is_atom(typ: Fixed) -> bool:
    """Whether a fixed object equals only itself, and has no behaviour that would go unseen."""
    simple = isinstance(typ.obj, NoneType | type | FunctionType | ModuleType)
    return simple or typ.cls in (object, type(len)) or typ.obj is NotImplemented


def _no_truth(typ: Type) -> Value:
    raise Mismatch(f"testing {attributes.describe(typ)}")


def _on_known(cx: Context, op: str, a: Value, b: Value) -> Value | None:
    """Operations on constants and short tuples that need no code."""
    first, second = known(a), known(b)
    classes = {type(first), type(second)}
    if classes & {Fraction, Dist} and classes <= {int, float, Fraction, Dist}:
        return constants.fold(cx, getattr(operator, f"__{op}__"), [a, b], {})
    if any(isinstance(v.type, Fixed) and v.type.cls in (int, float) for v in (a, b)):
        if op in ("add", "sub", "mul") and type(first) is int is type(second):
            return constants.constant(cx, getattr(operator, op)(first, second))
        cx.give_up(numbers.OVERFLOW)
    if (
        op == "or"
        and isinstance(first, type | UnionType)
        and isinstance(second, type | UnionType | None)
    ):
        return fixed(cx.findings.memo.setdefault((first, second), first | second))
    if op == "add" and isinstance(first, str) and isinstance(second, str):
        return constants.constant(cx, first + second)
    if a.type.cls is tuple and is_tuple_record(a):
        items = None
        if op == "add" and is_tuple_record(b):
            items = parts(a) + parts(b)
        elif op == "mul" and type(second) is int and second is not UNKNOWN:
            items = parts(a) * min(second, types.MAX_RECORD + 1)
        if items is not None and len(items) <= types.MAX_RECORD:
            return record(items)
    return None
