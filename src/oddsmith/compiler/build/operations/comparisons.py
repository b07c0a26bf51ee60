"""Equality, order, identity, membership and hashes."""

from __future__ import annotations

import ast
import enum
import operator
from fractions import Fraction

import numpy as np

from oddsmith.compiler.build import flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, numbers, operators
from oddsmith.compiler.layout import arena, classes, types
from oddsmith.compiler.layout.types import LABEL, NUMBERS, Fixed, Heap, Scalar, Type
from oddsmith.compiler.layout.values import (
    FALSE,
    TRUE,
    Value,
    boolean,
    integer,
    is_tuple_record,
    known,
    parts,
    real,
    record,
)
from oddsmith.compiler.library.containers import hash_tables, sequences
from oddsmith.compiler.llvm.cuts import POINTER
from oddsmith.compiler.refusals import Mismatch

_NAMES = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_EMPTY = record([]).type
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def by_operator(cx: Context, op: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(op, ast.Is | ast.IsNot):
        holds = identical(cx, left, right)
    elif isinstance(op, ast.In | ast.NotIn):
        holds = flow.split(cx, right, lambda container: _contains(cx, container, left))
    else:
        return compare(cx, _NAMES[type(op)], left, right)
    return operators.negation(cx, holds) if isinstance(op, ast.IsNot | ast.NotIn) else holds


def compare(cx: Context, op: str, left: Value, right: Value) -> Value:
    return flow.split_both(
        cx,
        left,
        right,
        lambda a, b: _compare(cx, op, operators.plain(cx, a), operators.plain(cx, b)),
    )


def same(cx: Context, left: Value, right: Value) -> Value:
    """Equality as containers test it, in which an object always equals itself."""

    def equal() -> Value:
        return operators.truth(cx, compare(cx, "eq", left, right))

    if isinstance(left.type, Heap) and left.type.cls is right.type.cls is not np.ndarray:
        return flow.choose(cx, _same_word(cx, left, right), lambda: TRUE, equal)
    return equal()


def identical(cx: Context, left: Value, right: Value) -> Value:
    def apply(a: Value, b: Value) -> Value:
        if a.type.shape != b.type.shape and not (a.type.cls is tuple is b.type.cls):
            return FALSE
        if isinstance(a.type, Fixed) or a.type == b.type == _EMPTY:
            return TRUE
        # NumPy makes a new array for a row each time, and compiled code does not.
        if (isinstance(a.type, Heap) and a.type.cls is not np.ndarray) or a.type in types.BOOLS:
            return _same_word(cx, a, b)
        raise Mismatch(f"`is` on {attributes.describe(a.type)}", "Use ==")

    return flow.split_both(cx, left, right, apply)


def hash_of(cx: Context, value: Value) -> Value:
    """A number that equal values share. It is not Python's, and no model gets to see it."""

    def apply(one: Value) -> Value:
        one = operators.plain(cx, one)
        typ = one.type
        if typ in types.FLOATS:
            return cx.call_library(hash_tables.hash_float, one)
        if typ in NUMBERS:
            return integer(one.word)
        if typ == LABEL:
            return integer(memory.header(cx, one, arena.HASH))
        if isinstance(typ, Fixed) and operators.is_atom(typ):
            return integer(0)
        own_hash: object = attributes.python_class(typ).__hash__
        if isinstance(typ, Heap) and own_hash in (object.__hash__, enum.Enum.__hash__):
            if cx.cuts is not None:  # an explored game's own objects move at each cut
                moves = cx.code.op(f"icmp sge i64 {one.word}, {POINTER << 48}")
                cx.give_up_if(moves, "an object that is a key is not explored in compiled code")
            return integer(numbers.wrapping(cx, "lshr", one.word, 3))
        return operators.special(cx, one, "__hash__", "using as a key")

    return flow.split(cx, value, apply)


def _compare(cx: Context, op: str, a: Value, b: Value) -> Value:
    if a.type in NUMBERS and b.type in NUMBERS:
        return numbers.compare(cx, op, a, b)
    if isinstance(a.type, Fixed) and b.type in NUMBERS:
        op, a, b = _MIRRORED[op], b, a
    if a.type in NUMBERS and isinstance(b.type, Fixed) and b.type.cls in (int, Fraction):
        if a.type in types.NUMPY:  # the result may be NumPy's boolean or Python's
            raise Mismatch("comparing a NumPy number with this", "Use int() or float() on it")
        return _with_rational(cx, op, a, b.type.obj)
    if isinstance(known(a), str) and isinstance(known(b), str):
        return boolean(getattr(operator, op)(known(a), known(b)))
    if op == "ne" and not any(attributes.method_of(v.type, "__ne__") for v in (a, b)):
        return operators.negation(cx, operators.truth(cx, _compare(cx, "eq", a, b)))
    if op == "eq" and a.type == LABEL == b.type:
        return _same_word(cx, a, b)
    method = attributes.method_of(a.type, f"__{op}__")
    if (
        is_tuple_record(a)
        and is_tuple_record(b)
        and method is getattr(sequences.Tuple, f"__{op}__")
    ):
        return _records(cx, op, parts(a), parts(b))

    def otherwise() -> Value:
        if (
            op in ("eq", "ne")
            and _has_plain_equality(a.type, b.type)
            and _has_plain_equality(b.type, a.type)
        ):
            holds = identical(cx, a, b)
            return holds if op == "eq" else operators.negation(cx, holds)
        raise Mismatch(
            f"comparing {attributes.describe(a.type)} with {attributes.describe(b.type)}"
        )

    attempts = [(f"__{op}__", a, b), (f"__{_MIRRORED[op]}__", b, a)]
    if isinstance(b.type, Heap) and a.type.cls in b.type.cls.__mro__[1:]:
        attempts.reverse()
    return operators.first_implemented(cx, attempts, otherwise)


def _has_plain_equality(typ: Type, other: Type) -> bool:
    """Whether Python, too, would by now have fallen back on identity."""
    if isinstance(typ, Fixed):
        return operators.is_atom(typ) or (typ.cls is int and other.cls is not int)
    if typ in types.NUMPY:  # it would be compared with each item of a sequence, or give its boolean
        return isinstance(other, Fixed)
    if isinstance(typ, Scalar) or attributes.method_of(typ, "__eq__"):
        return True
    return classes.equals_only_itself(attributes.python_class(typ))


def _with_rational(cx: Context, op: str, number: Value, bound: int | Fraction) -> Value:
    """Compare exactly with a Fraction or a huge integer, by way of the float that is nearest."""
    nearest = float(max(min(bound, 10**308), -(10**308)))
    if nearest != bound:
        if op in ("eq", "ne"):
            return boolean(op == "ne")
        op = {True: {"l": "le", "g": "gt"}, False: {"l": "lt", "g": "ge"}}[nearest < bound][op[0]]
    return numbers.compare(cx, op, number, real(nearest))


def _records(cx: Context, op: str, first: list[Value], second: list[Value]) -> Value:
    if not first or not second or (op == "eq" and len(first) != len(second)):
        return boolean(getattr(operator, op)(len(first), len(second)))
    with cx.within(len(first)):
        tied = same(cx, first[0], second[0])

    def decided() -> Value:
        with cx.within(-len(first)):
            return FALSE if op == "eq" else compare(cx, op, first[0], second[0])

    return flow.choose(cx, tied, lambda: _records(cx, op, first[1:], second[1:]), decided)


def _contains(cx: Context, container: Value, item: Value) -> Value:
    if attributes.method_of(container.type, "__contains__"):
        return operators.truth(cx, operators.special(cx, container, "__contains__", "", item))
    return cx.call_library(sequences.is_among, item, container)


def _same_word(cx: Context, a: Value, b: Value) -> Value:
    return numbers.compare(cx, "eq", integer(_bare(a)), integer(_bare(b)))


def _bare(value: Value) -> int | str:
    """A word without the constant that it may stand for."""
    return value.word if isinstance(value.word, int) else value.word[:]
