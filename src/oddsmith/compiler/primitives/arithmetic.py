"""Writes the operations of `library.intrinsics` on numbers and on the random stream."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import accumulate

from oddsmith.compiler.build import constants, cutting, flow
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, numbers, operators
from oddsmith.compiler.build.operations.numbers import whole
from oddsmith.compiler.build.primitive_table import lowers
from oddsmith.compiler.layout import types
from oddsmith.compiler.layout.types import FLOAT, INT, Fixed, Type
from oddsmith.compiler.layout.values import Value, integer, known, real, record
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.library.draws import LEAST_SHARE
from oddsmith.compiler.llvm.code import STREAM, float_word
from oddsmith.compiler.llvm.cuts import Kind
from oddsmith.compiler.refusals import Mismatch, Unsupported
from oddsmith.dist import Probability
from oddsmith.model.rng.arguments import checked_die, checked_dist

_EXACT = ("sqrt", "floor", "ceil", "rint", "fabs", "copysign")  # LLVM may write these as it likes
_BARE: dict[Type, Type] = {types.NP_INT: INT, types.NP_FLOAT: FLOAT, types.NP_BOOL: types.BOOL}
_PYTHON_API = (
    "i32 @PyGILState_Ensure()",
    "void @PyGILState_Release(i32)",
    "ptr @PyObject_CallFunction(ptr, ptr, ...)",
    "double @PyFloat_AsDouble(ptr)",
    "void @Py_DecRef(ptr)",
    "void @PyErr_Clear()",
)


def _on_number(cx: Context, value: Value, action: Callable[[Value], Value]) -> Value:
    def apply(one: Value) -> Value:
        one = operators.plain(cx, one)
        if isinstance(one.type, Fixed) and one.type.cls in (int, float):
            cx.give_up(numbers.OVERFLOW)
        if one.type not in types.NUMBERS:
            raise Mismatch(f"using {attributes.describe(one.type)} as a number")
        return action(one)

    return flow.split(cx, value, apply)


def _float(cx: Context, double: str) -> Value:
    return Value(FLOAT, (cx.code.from_real(double),))


@lowers(intrinsics.to_float)
def _to_float(cx: Context, value: Value) -> Value:
    def convert(one: Value) -> Value:
        if one.type in types.FLOATS:
            return Value(FLOAT, one.words)
        return real(one.word) if isinstance(one.word, int) else _float(cx, numbers.to_real(cx, one))

    return _on_number(cx, value, convert)


def _double(cx: Context, value: Value) -> str:
    return cx.code.real(_to_float(cx, value).word)


@lowers(intrinsics.truncated)
def _truncated(cx: Context, value: Value) -> Value:
    code, double = cx.code, _double(cx, value)
    above, below = (
        code.op(f"fcmp {test} double {double}, {code.real(float_word(limit))}")
        for test, limit in (("olt", 2.0**63), ("ogt", -(2.0**63)))
    )
    cx.give_up_if(code.op(f"xor i1 {code.op(f'and i1 {above}, {below}')}, true"), numbers.OVERFLOW)
    return integer(code.op(f"fptosi double {double} to i64"))


@lowers(intrinsics.bits_of)
def _bits_of(cx: Context, value: Value) -> Value:
    return _on_number(cx, value, lambda one: integer(one.word))


@lowers(intrinsics.bare)
def _bare(cx: Context, value: Value) -> Value:
    def apply(one: Value) -> Value:
        return (
            Value(_BARE[one.type], one.words)
            if one.type in types.NUMPY
            else operators.plain(cx, one)
        )

    return flow.split(cx, value, apply)


@lowers(intrinsics.as_numpy)
def _as_numpy(cx: Context, value: Value) -> Value:
    return flow.split(
        cx, value, lambda one: one if one.type.cls is str else _on_number(cx, one, numbers.as_numpy)
    )


@lowers(intrinsics.wrapped)
def _wrapped(cx: Context, op: Value, first: Value, second: Value) -> Value:
    a, b = (_bits_of(cx, operand).word for operand in (first, second))
    return integer(numbers.wrapping(cx, known(op), a, b))


@lowers(intrinsics.pick)
def _pick(cx: Context, condition: Value, yes: Value, no: Value) -> Value:
    bit, typ = cx.code.bit(whole(condition)), types.join(yes.type, no.type)
    pairs = zip(cx.convert(yes, typ).words, cx.convert(no, typ).words, strict=True)
    chosen = (f"select i1 {bit}, i64 {a}, i64 {b}, !unpredictable !1" for a, b in pairs)
    return Value(typ, tuple(map(cx.code.op, chosen)))


@lowers(intrinsics.running_sum)
def _running_sum(cx: Context, total: Value, item: Value) -> Value:
    """A total counts as spoilt from 2**61 on, so no number of small items can overflow it."""
    code = cx.code

    def add(one: Value) -> Value:
        if total.type != INT or one.type not in (INT, types.BOOL):
            return operators.binary(cx, "add", total, one)
        result = numbers.wrapping(cx, "add", total.word, one.word)
        if one.type == INT and not (isinstance(one.word, int) and abs(one.word) < 2**16):
            # A sum that wraps round from below 2**61 lands beyond 2**61 on the other side.
            large = code.op(f"lshr i64 {numbers.wrapping(cx, 'add', result, 2**61)}, 62")
            code.set(code.overflowed, code.op(f"or i64 {code.get(code.overflowed)}, {large}"))
        return integer(result)

    return flow.split(cx, item, add)


@lowers(intrinsics.check_sums)
def _check_sums(cx: Context) -> None:
    cx.give_up_if(cx.code.bit(cx.code.get(cx.code.overflowed)), numbers.OVERFLOW)


def _finite(cx: Context, double: str) -> Value:
    nought = cx.code.op(f"fsub double {double}, {double}")
    cx.give_up_if(cx.code.op(f"fcmp uno double {nought}, 0.0"), "a result is not a finite number")
    return _float(cx, double)


@lowers(intrinsics.c_math)
def _c_math(cx: Context, name: Value, *given: Value) -> Value:
    function = known(name)
    if len(given) != (2 if function in ("pow", "atan2", "fmod", "copysign") else 1):
        raise Mismatch(f"{function}() with these arguments")
    symbol, traits = f"@llvm.{function}.f64", ""
    if function not in _EXACT:
        symbol, traits = f"@{function}", " nobuiltin nounwind readnone"
    cx.module.declare(f"double {symbol}({', '.join(['double'] * len(given))}){traits}")
    arguments = ", ".join([f"double {_double(cx, value)}" for value in given])
    return _finite(cx, cx.code.op(f"call double {symbol}({arguments})"))


@lowers(intrinsics.through_python)
def _through_python(cx: Context, function: Value, *given: Value) -> Value:
    code, obj = cx.code, known(function)
    for signature in _PYTHON_API:
        cx.module.declare(signature)
    letters = "".join("L" if value.type == INT else "d" for value in given)
    arguments = [f"i64 {v.word}" if v.type == INT else f"double {_double(cx, v)}" for v in given]
    layout = f'@format.{letters} = private constant [{len(letters) + 1} x i8] c"{letters}\\00"'
    cx.module.add_global(layout)
    address = constants.from_roots(cx, ("address", id(obj)), id(obj), INT).word
    listed = ", ".join(
        [f"ptr {code.op(f'inttoptr i64 {address} to ptr')}", f"ptr @format.{letters}", *arguments]
    )
    lock = code.op("call i32 @PyGILState_Ensure()")
    result = code.op(f"call ptr (ptr, ptr, ...) @PyObject_CallFunction({listed})")
    double = code.op(f"call double @PyFloat_AsDouble(ptr {result})")
    code.do(f"call void @Py_DecRef(ptr {result})")
    code.do("call void @PyErr_Clear()")
    code.do(f"call void @PyGILState_Release(i32 {lock})")
    cx.give_up_if(code.op(f"icmp eq ptr {result}, null"), "it raises an exception")
    return _finite(cx, double)


def _opaque(cx: Context, word: str) -> str:
    """The same word. LLVM would tie a counter to each loop's own, and run out of registers."""
    return cx.code.op(f'call i64 asm "", "=r,0"(i64 {word}) nounwind readnone')


def _next_word(cx: Context) -> str:
    """One step of SFC64."""
    code = cx.code
    cx.counts.effects += 1
    cx.module.declare("i64 @llvm.fshl.i64(i64, i64, i64)")
    cells = [code.port(port) for port in STREAM]
    a, b, c, counter = map(code.get, cells)
    output = code.op(f"add i64 {code.op(f'add i64 {a}, {counter}')}, {b}")
    turned = code.op(f"call i64 @llvm.fshl.i64(i64 {c}, i64 {c}, i64 24)")
    after = (
        code.op(f"xor i64 {b}, {code.op(f'lshr i64 {b}, 11')}"),
        code.op(f"mul i64 {c}, 9"),
        code.op(f"add i64 {turned}, {output}"),
        _opaque(cx, code.op(f"add i64 {counter}, 1")),
    )
    for cell, word in zip(cells, after, strict=True):
        code.set(cell, word)
    return output


@lowers(intrinsics.next_float)
def _next_float(cx: Context) -> Value:
    if cx.cuts is not None:
        return Value(FLOAT, (cutting.draw(cx, Kind.UNIFORM, 0),))
    code = cx.code
    bits = code.op(f"sitofp i64 {code.op(f'lshr i64 {_next_word(cx)}, 11')} to double")
    return _float(cx, code.op(f"fmul double {bits}, {code.real(float_word(2.0**-53))}"))


@lowers(intrinsics.next_below)
def _next_below(cx: Context, count: Value) -> Value:
    """The top half of `word * count`, which is far quicker than going by way of a float.

    The float's rounding can change the result only if the lower half is within `count << 11` of
    a carry. That happens about once in 10**15 throws of a die, and is left to the interpreter.
    """
    if cx.cuts is not None:
        return integer(cutting.draw(cx, Kind.WHOLE, whole(count)))
    code, word, n = cx.code, _next_word(cx), whole(count)
    if isinstance(n, int) and n.bit_count() == 1:
        return integer(code.op(f"lshr i64 {word}, {65 - n.bit_length()}") if n > 1 else 0)
    wide = [code.op(f"zext i64 {factor} to i128") for factor in (word, n)]
    product = code.op(f"mul nuw i128 {wide[0]}, {wide[1]}")
    margin = code.op(f"shl i64 {n}, 12")
    near = code.op(f"add i64 {code.op(f'trunc i128 {product} to i64')}, {margin}")
    on_edge = code.op(f"icmp ult i64 {code.op(f'lshr i64 {near}, 13')}, {n}")
    cx.give_up_if(on_edge, "a draw falls between two values")
    return integer(code.op(f"trunc i128 {code.op(f'lshr i128 {product}, 64')} to i64"))


@lowers(intrinsics.weighted_outcomes)
def _weighted_outcomes(cx: Context, dist: Value, reverse: Value) -> Value:
    if not isinstance(dist.type, Fixed):
        raise Mismatch(f"drawing from {attributes.describe(dist.type)}", "Draw from a Dist")
    key, memo = ("weights", id(dist.type.obj), known(reverse)), cx.findings.memo
    if key not in memo:
        weights: list[Probability]
        try:
            outcomes, weights = checked_dist(dist.type.obj)
            if known(reverse) is not None:
                outcomes = checked_die(0, dist.type.obj, known(reverse))[0]
                weights = [dist.type.obj[face] for face in outcomes]
        except (TypeError, ValueError, IndexError):
            cx.give_up("it raises an exception")
        # The last total is rounded as the interpreter rounds it; the others are only compared.
        *steps, total = accumulate(weights)
        memo[key] = (outcomes, [*map(_rounded_up, steps), float(total)])
        pairs = zip(weights, accumulate(weights), strict=True)
        if cx.cuts is not None and any(0 < w < so_far * LEAST_SHARE for w, so_far in pairs):
            raise Unsupported("a very small weight is not explored in compiled code", "")
    return record([constants.constant(cx, part) for part in memo[key]])


def _rounded_up(step: float) -> float:
    """The float that other floats are below just when they are below `step`, a Fraction say."""
    return float(step) if float(step) >= step else math.nextafter(float(step), math.inf)
