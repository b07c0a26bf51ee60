"""A uniform number as an interval, which each comparison splits."""

import math
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from operator import floordiv, ge, gt, le, lt, truediv
from typing import Any, NoReturn

from oddsmith.model.code.source import is_users
from oddsmith.model.precision import FARTHEST, WIDEST
from oddsmith.model.shared.reach import is_array
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.paths.signals import Inexact
from oddsmith.solver.paths.weights import Weight, refuse_as_fraction

# Two thresholds on one draw, such as 0.1 + 0.2 and 0.3, are meant to be the same.
_ROUNDING = 2**-50
_CONVERTIBLE = ("__len__", "__complex__", "__array__", "__array_interface__")
_OPERATORS = {
    "less": ("lt", "gt"),
    "less_equal": ("le", "ge"),
    "greater": ("gt", "lt"),
    "greater_equal": ("ge", "le"),
    "add": ("add", "radd"),
    "subtract": ("sub", "rsub"),
    "multiply": ("mul", "rmul"),
    "divide": ("truediv", "rtruediv"),
}
_ASKED_OF_OPERANDS = {
    *(f"__{word}__" for _, word in _OPERATORS.values()),
    *("__eq__", "__ne__", "__float__", "__mul__", "__rfloordiv__"),
}


class only_compared:
    """Marks draws that are compared at once, and so never reach the model's code."""

    now = False

    def __enter__(self) -> None:
        only_compared.now = True

    def __exit__(self, *error: object) -> None:
        only_compared.now = False


class Span:
    """What is known of one draw of `random()`: that it lies between `low` and `high`."""

    def __init__(self, low: Weight, high: Weight) -> None:
        self.low, self.high = low, high
        self.tangled = False  # with another draw, in a way that an interval cannot express


class LazyUniform:
    """`shift + scale * random()`. It passes for a float until its very value is needed."""

    _chooser: Chooser
    _span: Span
    _scale: Weight
    _shift: Weight

    def __init__(self, chooser: Chooser, span: Span, scale: Weight, shift: Weight) -> None:
        vars(self).update(_chooser=chooser, _span=span, _scale=scale, _shift=shift)

    @property
    def _boolean(self) -> Any:
        return sys.modules["numpy"].bool_ if type(self) is NumpyUniform else bool

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return float if self._boolean is bool else sys.modules["numpy"].float64

    def __lt__(self, other: Any) -> Any:
        if type(other) in UNIFORMS:
            return self._boolean_with(other)(self._below_another(other))
        if is_array(other):
            return self._against_each(lt, other)
        if type(other) in (int, Fraction) and abs(other) > sys.float_info.max:
            return other > 0 if self._boolean is bool else self._needs_value()
        if not isinstance(other, Real | Decimal):
            return self._left_to(other)
        if not math.isfinite(other):
            return self._boolean_with(other)(float(other) > 0)
        bound = self._chooser.numbers.of(other)
        moved = abs(float(other) - float(bound)) > _ROUNDING / 2 * abs(float(bound))
        if moved and bound in (self._shift, self._shift + self._scale):
            # The simplest fraction is an end of the draw, and would round a tiny chance to none.
            refuse_as_fraction(float(other))
        below = self._below(bound)
        return self._boolean_with(other)(below)

    def __gt__(self, other: Any) -> Any:
        if self._is(other) or (isinstance(other, float) and other != other):
            return self._boolean_with(other)(False)
        if is_array(other):
            return self._against_each(gt, other)
        below = self.__lt__(other)
        return below if below is NotImplemented else below ^ True

    def __le__(self, other: Any) -> Any:
        if is_array(other):
            return self._against_each(le, other)
        return self.__eq__(other) if self._is(other) else self.__lt__(other)

    def __ge__(self, other: Any) -> Any:
        if is_array(other):
            return self._against_each(ge, other)
        return self.__eq__(other) if self._is(other) else self.__gt__(other)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Real if self._boolean is bool else (Real, str)):
            return self._left_to(other)
        return self._boolean_with(other)(self._is(other))

    def __ne__(self, other: object) -> Any:
        same = self.__eq__(other)
        return same if same is NotImplemented else same ^ True

    def __bool__(self) -> bool:
        return True

    def __add__(self, other: Any) -> Any:
        return self._scaled(1, other)

    def __sub__(self, other: Any) -> Any:
        return (-self).__add__(other).__neg__()

    def __rsub__(self, other: Any) -> Any:
        return self._scaled(-1, other)

    def __mul__(self, other: Any) -> Any:
        return self._scaled(other, 0)

    def __truediv__(self, other: Any) -> Any:
        return self._scaled(1 / self._divisor(other, truediv), other * 0, ready=True)

    def __floordiv__(self, other: Any) -> Any:
        self._divisor(other, floordiv)
        quotient = self / other
        return quotient.__class__(math.floor(quotient))

    def __neg__(self) -> Any:
        return self._scaled(-1, 0)

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __floor__(self) -> int:
        low, high = self._ends()
        whole: int = self._chooser.choose(self._wholes, low, high)
        self._narrow(max(low, self._number(whole)), min(high, self._number(whole + 1)))
        return whole

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __trunc__(self) -> int:
        whole = math.floor(self)
        return whole + (whole < 0)

    def __round__(self, digits: int | None = None) -> Any:
        if digits is None:
            return math.floor(self + 0.5)
        near = round(round(self * 10**digits) / 10**digits, digits)
        return self.__class__(near or (-0.0 if self < 0 else 0.0))

    def __copy__(self) -> "LazyUniform":
        return self

    def __deepcopy__(self, memo: object) -> "LazyUniform":
        return self

    def __getattr__(self, word: str) -> NoReturn:
        # This raises as for a real one. NumPy's private attributes would have it read as an array.
        getattr(0.5 if word.startswith("_") else self.__class__(0.5), word)
        self._needs_value()

    def __setattr__(self, word: str, value: Any) -> None:
        setattr(0.5, word, value)  # raises as for any float

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        # NumPy's scalars and arrays come here for their operators too.
        if method != "__call__" or options or ufunc.__name__ not in _OPERATORS:
            array, inputs = self._as_array(inputs)
            return array.__array_ufunc__(ufunc, method, *inputs, **options)
        straight, reflected = _OPERATORS[ufunc.__name__]
        word, other = (straight, inputs[1]) if inputs[0] is self else (reflected, inputs[0])
        own = NumpyUniform(self._chooser, self._span, self._scale, self._shift)
        return getattr(own, f"__{word}__")(other[()] if is_array(other) else other)

    def __array_function__(self, function: Any, kinds: Any, args: Any, options: Any) -> Any:
        array, args = self._as_array(args)
        found = array.__array_function__(function, kinds, args, options)
        stays = type(self) is NumpyUniform and function.__name__ != "copy"
        return found[()] if stays and type(found) is type(array) else found

    def __array__(self, *args: object, **options: object) -> NoReturn:
        # NumPy would hold it as an object, with other rules than a float's.
        raise Inexact("this puts a continuous draw into an array")

    def __pos__(self) -> "LazyUniform":
        return self

    def _shown(self, *form: str) -> str:
        return format(0.5, *form) if Showing.now else self._needs_value()

    def _needs_value(self, *args: object) -> NoReturn:
        raise Inexact("this needs the value of a continuous draw, and not only a comparison")

    __radd__, __rmul__, __int__ = __add__, __mul__, __trunc__
    __hash__ = __reduce_ex__ = _needs_value
    __repr__ = __str__ = __format__ = _shown
    __pow__ = __rpow__ = __rtruediv__ = __rfloordiv__ = __mod__ = __rmod__ = _needs_value
    __divmod__ = __rdivmod__ = __complex__ = __float__ = _needs_value

    def _is(self, other: Any) -> bool:
        if type(other) not in UNIFORMS or other._span is not self._span:
            return False
        return bool(other._scale == self._scale and other._shift == self._shift)

    def _left_to(self, other: Any) -> Any:
        """Decline a comparison with what is no real number, unless NumPy would go on with it."""
        converts = self._boolean is not bool and any(hasattr(other, word) for word in _CONVERTIBLE)
        if converts and not hasattr(other, "dtype"):  # NumPy's own values ask `__array_ufunc__`
            self._needs_value()
        return NotImplemented

    def _as_array(self, args: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...]]:
        """This number as an array of no dimensions, and some arguments with that in its place."""
        from oddsmith.solver.paths.uniform_arrays import UniformArray

        self._boolean_with(*args)
        array = UniformArray([self], ())
        return array, tuple(array if each is self else each for each in args)

    def _against_each(self, compare: Callable[[Any, Any], Any], array: Any) -> Any:
        import numpy as np

        if array.__class__ is not np.ndarray:
            self._needs_value()  # a subclass has its own kind of result
        truths = [compare(self, array[at]) for at in np.ndindex(array.shape)]
        return np.array(truths, bool).reshape(array.shape)[()]

    def _boolean_with(self, *others: Any) -> Any:
        """The type of a comparison's result, once these have been mixed in."""
        for other in others:
            if type(other) in UNIFORMS:
                if other._boolean is not bool:
                    return other._boolean
            elif has_own_operators(other):
                self._needs_value()
            elif hasattr(other, "dtype"):
                if other.dtype.kind == "f" and other.dtype != float:
                    self._needs_value()  # it would be rounded to fewer digits
                return sys.modules["numpy"].bool_
            elif isinstance(other, Fraction | Decimal) and self._boolean is not bool:
                return type(self.__class__(0.5) == other)  # it varies with NumPy's version
        return self._boolean

    def _number(self, value: Any) -> Weight:
        if type(value) in UNIFORMS or not isinstance(value, Real) or not math.isfinite(value):
            self._needs_value()
        return self._chooser.numbers.of(value)

    def _divisor(self, value: Any, divide: Callable[[Any, Any], Any]) -> Weight:
        self._boolean_with(value)
        if not (number := self._number(value)):
            divide(self.__class__(0.5), value)  # Python's own error; NumPy has none
            self._needs_value()
        return number

    def _scaled(self, factor: Any, offset: Any, *, ready: bool = False) -> Any:
        given, operands = factor, [offset] if ready else [factor, offset]
        boolean = bool if Fraction in map(type, operands) else self._boolean_with(*operands)
        factor, offset = factor if ready else self._number(factor), self._number(offset)
        if not factor:
            return self.__class__(-1.0 if self < 0 else 1.0) * given  # zero has two signs
        scale, shift = self._scale * factor, self._shift * factor + offset
        if abs(shift) > FARTHEST * abs(scale) or not 1 < WIDEST * abs(scale) < WIDEST**2:
            self._needs_value()  # so few of its digits are left that it is no interval
        kind = LazyUniform if boolean is bool else NumpyUniform
        return kind(self._chooser, self._span, scale, shift)

    def _ends(self) -> list[Weight]:
        span = self._span
        if span.tangled:
            self._needs_value()
        return sorted(self._shift + self._scale * end for end in (span.low, span.high))

    def _narrow(self, low: Weight, high: Weight) -> None:
        ends = sorted((end - self._shift) / self._scale for end in (low, high))
        self._span.low, self._span.high = ends

    def _below(self, bound: Weight) -> bool:
        low, high = self._ends()
        if bound < high and bound <= low + self._slack(bound, upper=False):
            return False
        if bound >= high - self._slack(bound, upper=True):
            return True
        below: bool = self._chooser.choose(_either, bound - low, high - bound)
        self._narrow(*((low, bound) if below else (bound, high)))
        return below

    def _slack(self, bound: Weight, *, upper: bool) -> Weight:
        """How near to an end a threshold must be to be that end, missed by rounding.

        A first threshold is taken as it is, so `random() < 1 - 1e-16` leaves its chance.
        """
        cuts = self._span.low != 0, self._span.high != 1
        untouched = not any(cuts) and self._shift == 0 and self._scale == 1
        if self._chooser.numbers.exact or untouched:
            return 0
        # An end is a sum, which is rounded by the size of its terms, however small it is itself.
        size = max(abs(bound), abs(self._shift) * any(cuts))
        return _ROUNDING * size / (1 if cuts[upper == (self._scale > 0)] else 2)

    def _below_another(self, other: "LazyUniform") -> bool:
        if other._span is self._span:
            scale, shift = self._scale - other._scale, self._shift - other._shift
            if not scale:
                return bool(shift < 0)
            return bool(LazyUniform(self._chooser, self._span, scale, shift) < 0)
        (a, b), (c, d) = self._ends(), other._ends()
        if b <= c or d <= a:
            return bool(b <= c)
        below: bool = self._chooser.choose(_either, _area(a, b, c, d), _area(c, d, a, b))
        self._span.tangled = other._span.tangled = True
        return below

    def _wholes(self, low: Weight, high: Weight) -> Options:
        first, last = math.floor(float(low)), math.ceil(float(high))
        self._chooser.budget.afford(last - first)
        is_cut = self._span.low != 0 or self._span.high != 1
        size = max(abs(low), abs(high), abs(self._shift) * is_cut)  # as in `_slack`
        slack = 0 if self._chooser.numbers.exact else min(_ROUNDING / 2 * size, (high - low) / 4)
        widths = [(k, min(high, k + 1) - max(low, k)) for k in range(first, last)]
        return [(k, width / (high - low)) for k, width in widths if width > slack]


class NumpyUniform(LazyUniform):
    """One that passes for a `float64`, as it comes from an array or has met one of its numbers."""

    __iter__ = None  # or Python would iterate by index

    def __getitem__(self, at: Any) -> Any:
        self.__class__(0.5)[at]  # raises as for a real one
        return self._as_array(())[0][at]


UNIFORMS = (LazyUniform, NumpyUniform)


def has_own_operators(value: Any) -> bool:
    """Whether the model's own code could be asked in place of a float's comparison or sum."""
    kinds = type(value).__mro__[:-1] if type(value) not in (int, float, Fraction) else ()
    own = (kind for kind in kinds if not _ASKED_OF_OPERANDS.isdisjoint(vars(kind)))
    return any(map(is_users, own))


def _either(yes: Weight, no: Weight) -> Options:
    return [(True, yes / (yes + no)), (False, no / (yes + no))]


def _area(a: Weight, b: Weight, c: Weight, d: Weight) -> Weight:
    """The area of the part of the rectangle [a, b] × [c, d] in which x < y."""
    low, high = max(a, c), min(b, d)
    return (low - a) * (d - c) + (high - low) * (d - (low + high) / 2)
