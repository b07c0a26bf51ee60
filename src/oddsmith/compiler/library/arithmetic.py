"""Numbers: conversions, powers, rounding and the `math` module."""

import math
import operator
from typing import Any

import numpy as np

from oddsmith.compiler.library.containers import strings
from oddsmith.compiler.library.intrinsics import (
    MISSING,
    Span,
    as_numpy,
    bare,
    bits_of,
    c_math,
    give_up,
    mismatch,
    through_python,
    to_float,
    truncated,
)
from oddsmith.compiler.library.registry import methods_of, replaces, splits

_FROM_C = "sqrt exp expm1 log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh erf erfc"


@replaces(operator.index)
@splits
def whole(number: Any, /) -> Any:
    if not isinstance(number, int | np.int64):
        mismatch("a count or index that is not a whole number", "Use int() on it")
    return bits_of(bare(number))


@replaces(int)
@splits
def to_int(value: Any = 0, /) -> Any:
    plain = bare(value)
    if isinstance(plain, str):
        return strings.whole_number(plain)
    return truncated(plain) if isinstance(plain, float) else whole(plain)


@replaces(math.trunc)
@splits
def truncate(number: Any, /) -> Any:
    return int(number) if isinstance(number, int | float) else mismatch("trunc() of this value")


@replaces(float)
@splits
def make_float(value: Any = 0.0, /) -> Any:
    return to_float(value)


@replaces(bool)
def to_bool(value: Any = False, /) -> Any:
    return not not value  # noqa: SIM208  (bool() is this very function)


@replaces(abs)
@splits
def absolute(number: Any, /) -> Any:
    if isinstance(number, float):
        return -number if bits_of(number) < 0 else number
    if isinstance(number, int | np.int64):
        return -number if number < 0 else +number
    return number.__abs__()


@replaces(round)
@splits
def rounded(number: Any, ndigits: Any = None) -> Any:
    if not isinstance(number, float):
        plain = whole(number)
        if ndigits is not None and whole(ndigits) < 0:
            give_up("a whole number is rounded")
        return plain if ndigits is None else +number
    if ndigits is None:
        return truncated(c_math("rint", number))
    if type(number) is not float:
        mismatch("rounding a NumPy float to some digits", "Use float() on it first")
    return through_python(round, number, whole(ndigits))


@replaces(math.floor)
@splits
def floor(number: Any, /) -> Any:
    return truncated(c_math("floor", number)) if isinstance(number, float) else whole(number)


@replaces(math.ceil)
@splits
def ceiling(number: Any, /) -> Any:
    return truncated(c_math("ceil", number)) if isinstance(number, float) else whole(number)


@replaces(divmod)
def quotient_and_remainder(a: Any, b: Any, /) -> Any:
    return a // b, a % b


@replaces(pow)
def power(base: Any, exp: Any) -> Any:
    return base**exp


def integer_power(base: Any, exponent: Any) -> Any:
    if exponent < 0:
        return float_power(float(base), float(exponent))
    if exponent == 2:
        return base * base
    result, square, rest = 1, base, exponent
    while True:
        if rest & 1:
            result *= square
        rest >>= 1
        if not rest:
            return result
        square *= square


@replaces(math.pow)
def float_power(base: Any, exponent: Any, /) -> Any:
    return c_math("pow", base, exponent)


def remainder(a: Any, b: Any) -> Any:
    rest = c_math("fmod", a, b)
    if not rest:
        return c_math("copysign", 0.0, b)
    return rest + b if (rest < 0) != (b < 0) else rest


def floor_quotient(a: Any, b: Any) -> Any:
    rest = c_math("fmod", a, b)
    near = (a - rest) / b - (1.0 if rest and (rest < 0) != (b < 0) else 0.0)
    if not near:
        return c_math("copysign", 0.0, a / b)
    below = c_math("floor", near)
    return below + 1.0 if near - below > 0.5 else below


@replaces(math.log)
def logarithm(number: Any, base: Any = MISSING, /) -> Any:
    return c_math("log", number) if base is MISSING else c_math("log", number) / c_math("log", base)


@replaces(math.isfinite)
def is_finite(number: Any, /) -> Any:
    return -math.inf < float(number) < math.inf


@replaces(math.isinf)
def is_infinite(number: Any, /) -> Any:
    return not is_finite(number)


@replaces(math.isclose)
def is_close(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    if rel_tol < 0 or abs_tol < 0 or not (is_finite(a) and is_finite(b)):
        give_up()
    x, y = float(a), float(b)
    return bool(abs(x - y) <= max(rel_tol * max(abs(x), abs(y)), abs_tol))


@replaces(math.radians)
def radians(angle: Any, /) -> Any:
    return float(angle) * (math.pi / 180.0)


@replaces(math.degrees)
def degrees(angle: Any, /) -> Any:
    return float(angle) * (180.0 / math.pi)


@replaces(math.dist)
def distance(p: Any, q: Any, /) -> Any:
    p, q = tuple(p), tuple(q)
    if len(p) == 2 == len(q):
        return math.hypot(float(p[0]) - float(q[0]), float(p[1]) - float(q[1]))
    (a, b, c), (x, y, z) = p, q
    return math.hypot(float(a) - float(x), float(b) - float(y), float(c) - float(z))


@replaces(math.gcd)
def common_divisor(first: Any, second: Any, /) -> Any:
    a, b = abs(whole(first)), abs(whole(second))
    while b:
        a, b = b, a % b
    return a


@replaces(math.lcm)
def common_multiple(first: Any, second: Any, /) -> Any:
    a, b = whole(first), whole(second)
    return abs(a // common_divisor(a, b) * b) if a and b else 0


@replaces(math.isqrt)
def integer_root(number: Any, /) -> Any:
    root = truncated(c_math("sqrt", whole(number)))
    return root - 1 if root * root > number else root


@replaces(math.perm)
def arrangements(n: Any, k: Any = None, /) -> Any:
    chosen, count = whole(n if k is None else k), 1
    if n < 0 or chosen < 0:
        give_up()
    if chosen > n:
        return 0
    for i in Span(0, chosen):
        count *= whole(n) - i
    return count


@replaces(math.factorial)
def factorial(n: Any, /) -> Any:
    return arrangements(n)


@replaces(math.comb)
def selections(n: Any, k: Any, /) -> Any:
    if n < 0 or k < 0:
        give_up()
    count = int(k <= n)
    for i in Span(0, min(whole(k), whole(n - k))):
        count = count * (whole(n) - i) // (i + 1)
    return count


def _from_c(name: str) -> Any:
    return lambda *numbers: c_math(name, *numbers)


def _from_python(function: Any) -> Any:
    return lambda *numbers: through_python(function, *numbers)


for _name in (*_FROM_C.split(), "atan2", "fabs", "fmod", "copysign"):
    replaces(getattr(math, _name))(_from_c(_name))
for _function in (math.hypot, math.gamma, math.lgamma):  # Python has its own code for these
    replaces(_function)(_from_python(_function))


@methods_of(int)
class Int:
    def bit_count(self: Any) -> Any:
        count, rest = 0, abs(self)
        while rest:
            count, rest = count + 1, rest & (rest - 1)
        return count

    def bit_length(self: Any) -> Any:
        count, rest = 0, abs(self)
        while rest:
            count, rest = count + 1, rest >> 1
        return count


@methods_of(float)
class Float:
    def is_integer(self: Any) -> Any:
        return bool(c_math("floor", self) == self)


@methods_of(np.generic)
class NumpyScalar:
    def item(self: Any) -> Any:
        return bare(self)


@replaces(np.int64)
def to_numpy_int(value: Any = 0, /) -> Any:
    return as_numpy(int(value))


@replaces(np.float64)
def to_numpy_float(value: Any = 0.0, /) -> Any:
    return as_numpy(float(value))
