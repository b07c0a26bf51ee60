"""NumPy arrays of one dimension, of int64, float64, booleans or strings."""

import enum
import itertools
import math
import operator
from typing import Any

import numpy as np

from oddsmith.compiler.library.containers.sequences import indexed, slice_of, sliced
from oddsmith.compiler.library.intrinsics import (
    Span,
    as_numpy,
    at,
    bare,
    blank,
    changing,
    copy_into,
    give_up,
    is_uniform,
    mismatch,
    note,
    put,
    refuse,
    view,
    zero_of,
)
from oddsmith.compiler.library.registry import methods_of, splits

SCALARS: Any = (int, float, np.generic)
BOOLS: Any = (bool, np.bool_)
BINARY = ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_STEPPED = "changing an array of which a column or a stepped slice is taken does not compile"


def filled_with(item_at: Any, size: Any) -> Any:
    array = blank(np.ndarray, size, size)
    for i in Span(0, size):
        put(array, i, as_numpy(item_at(i)))
    return array


def unshared(array: Any, copied: Any) -> Any:
    """A copy where NumPy gives a view, which is the same only while neither is ever changed."""
    if note(array, "stepped", "changed") | note(copied, "stepped", "changed"):
        refuse(_STEPPED, "Use a list")
    return copied


@splits
def _rank(item: Any) -> Any:
    """Where a value's type stands among bool, int and float; strings stand apart."""
    if isinstance(item, str):
        return give_up("an array drops a last NUL") if item.endswith("\0") else 8
    if not isinstance(item, SCALARS) or isinstance(item, enum.Enum):
        refuse("this array does not compile", "Use lists")
    return 4 if isinstance(item, float) else 1 if isinstance(item, BOOLS) else 2


@splits
def _promoted(item: Any, ranks: Any) -> Any:
    if isinstance(item, str):
        return item if ranks == 8 else give_up("an array mixes strings and numbers")
    return item if _rank(item) * 2 > ranks else float(item) if ranks >= 4 else int(item)


@splits
def array_of(object: Any, dtype: Any = None) -> Any:
    if not isinstance(object, list | tuple | range | np.ndarray):
        mismatch("an array made from anything but a sequence", "Use list() on it")
    items = indexed(object)
    if not len(items) and not isinstance(object, np.ndarray):
        give_up("an array is empty")
    if dtype is not None:
        return filled_with(lambda i: converter(dtype)(at(items, i)), len(items))
    if len(items) == 0 or is_uniform(items):
        return filled_with(lambda i: _checked(at(items, i)), len(items))
    ranks = 0
    for item in items:
        ranks |= _rank(item)
    return filled_with(lambda i: _promoted(at(items, i), ranks), len(items))


def _checked(item: Any) -> Any:
    _rank(item)
    return item


@splits
def as_array(a: Any) -> Any:
    return a if isinstance(a, np.ndarray) else array_of(a)


def converter(dtype: Any) -> Any:
    if dtype is int or dtype is np.int64:
        return int
    if dtype is float or dtype is np.float64:
        return float
    return (
        bool
        if dtype is bool or dtype is np.bool_
        else refuse("this dtype does not compile", "Use int, float or bool")
    )


def combined(combine: Any, first: Any, second: Any) -> Any:
    """An operation on two arrays, or on an array and a scalar, item by item."""
    if isinstance(first, (SCALARS, str)):
        right = as_array(second)
        return filled_with(lambda i: combine(first, at(right, i)), len(right))
    left = as_array(first)
    if isinstance(second, (SCALARS, str)):
        return filled_with(lambda i: combine(at(left, i), second), len(left))
    other = as_array(second)
    if len(left) != len(other):
        give_up()
    return filled_with(lambda i: combine(at(left, i), at(other, i)), len(left))


def number(item: Any) -> Any:
    """NumPy works on strings by rules of its own."""
    return item if isinstance(item, SCALARS) else mismatch("NumPy's arithmetic on strings")


def wide_number(item: Any) -> Any:
    """Most functions of a boolean give one of NumPy's narrow types."""
    if isinstance(item, BOOLS):
        mismatch("this function of a boolean", "Use int() or astype(int) on it")
    return number(item)


def operation(name: str) -> Any:
    """What an operator of arrays does to two items."""
    apply = getattr(operator, f"__{name}__")
    return apply if name in COMPARISONS else lambda x, y: apply(number(x), number(y))


def _power(base: Any, exponent: Any) -> Any:
    wide_number(base)
    if not isinstance(base, float) and not isinstance(exponent, float):
        return base**exponent
    if exponent == 2:
        return float(base) * float(base)
    return math.sqrt(base) if exponent == 0.5 else give_up("NumPy has its own powers of floats")


@splits
def _cast(old: Any, new: Any) -> Any:
    if isinstance(old, str) or not isinstance(new, SCALARS):
        mismatch("putting this into an array", "Use a list")
    return as_numpy(converter(type(old))(new))


def _pairwise_sum(array: Any, start: Any, size: Any) -> Any:
    """Floats in the order that NumPy adds them."""
    if size > 128:
        give_up("a long array of floats is summed")
    total, blocks = 0.0, size // 8
    if blocks:
        r = [float(at(array, start + i)) for i in Span(0, 8)]
        for i in Span(8, 8 * blocks):
            r[i % 8] += float(at(array, start + i))
        total = ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]))
    for i in Span(8 * blocks, size):
        total += float(at(array, start + i))
    return total


@methods_of(np.ndarray)
class Array:
    @property
    def size(self: Any) -> Any:
        return len(self)

    @property
    def shape(self: Any) -> Any:
        return (len(self),)

    def _about_to_change(self: Any) -> None:
        changing(self)
        if note(self, "changed", "stepped"):
            refuse(_STEPPED, "Use a list")

    def _chosen(self: Any, key: Any) -> Any:
        """The places that a slice, a mask or a list of indexes picks."""
        if isinstance(key, slice):
            return list(range(len(self))[key])
        if isinstance(key, (tuple, SCALARS)):
            mismatch("this index of an array")
        picks = as_array(key)
        if not isinstance(zero_of(picks), np.bool_):
            return [operator.index(place) for place in picks]
        return (
            [i for i in Span(0, len(self)) if at(picks, i)]
            if len(picks) == len(self)
            else give_up()
        )

    def __getitem__(self: Any, key: Any) -> Any:
        if not isinstance(key, slice):
            places = self._chosen(key)
            return filled_with(lambda i: self[at(places, i)], len(places))
        if key.step is None:
            start, _, count = slice_of(key, len(self))
            return view(self, start, count)
        return unshared(self, sliced(self, key, np.ndarray))

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        self._about_to_change()
        if isinstance(key, int | np.int64) and not isinstance(key, bool):
            new = _cast(self[key], value)
            put(self, operator.index(key + len(self) if key < 0 else key), new)
            return
        places = self._chosen(key)
        values = value if isinstance(value, SCALARS) else np.array(value)
        if not isinstance(value, SCALARS) and len(values) != len(places):
            give_up()
        for i in Span(0, len(places)):
            self[at(places, i)] = value if isinstance(value, SCALARS) else at(values, i)

    def __bool__(self: Any) -> Any:
        return bool(at(self, 0)) if len(self) == 1 else give_up()

    def __contains__(self: Any, wanted: Any) -> Any:
        return (self == wanted).any()

    def __neg__(self: Any) -> Any:
        return filled_with(lambda i: -at(self, i), len(self))

    def __invert__(self: Any) -> Any:
        return filled_with(lambda i: ~at(self, i), len(self))

    def __abs__(self: Any) -> Any:
        return filled_with(lambda i: abs(at(self, i)), len(self))

    def sum(self: Any) -> Any:
        if isinstance(zero_of(self), float):
            return as_numpy(_pairwise_sum(self, 0, len(self)))
        return as_numpy(sum(int(number(item)) for item in self))

    def mean(self: Any) -> Any:
        is_float = isinstance(zero_of(self), float)
        return (
            as_numpy(bare(self.sum()) / len(self)) if is_float or self.max() < 2**40 else give_up()
        )

    def prod(self: Any) -> Any:
        return math.prod(self, start=as_numpy(1))

    def cumsum(self: Any) -> Any:
        totals = list(itertools.accumulate(number(item) * 1 for item in self))
        return filled_with(lambda i: at(totals, i), len(self))

    def min(self: Any) -> Any:
        return number(min(self))

    def max(self: Any) -> Any:
        return number(max(self))

    def argmin(self: Any) -> Any:
        return as_numpy(min(Span(0, len(self)), key=lambda i: at(self, i)))

    def argmax(self: Any) -> Any:
        return as_numpy(max(Span(0, len(self)), key=lambda i: at(self, i)))

    def any(self: Any) -> Any:
        return as_numpy(any(self))

    def all(self: Any) -> Any:
        return as_numpy(all(self))

    def tolist(self: Any) -> Any:
        return [bare(item) for item in self]

    def copy(self: Any) -> Any:
        return filled_with(lambda i: at(self, i), len(self))

    def astype(self: Any, dtype: Any) -> Any:
        return array_of(self, float if dtype is None else dtype)

    def sort(self: Any) -> None:
        self._about_to_change()
        copy_into(self, 0, sorted(self), 0, len(self))


def _add_operator(name: str, combine: Any) -> None:
    def forward(self: Any, other: Any) -> Any:
        return combined(combine, self, other)

    def reflected(self: Any, other: Any) -> Any:
        return combined(combine, other, self)

    def in_place(self: Any, other: Any) -> Any:
        results = combined(combine, self, other)
        if type(zero_of(results)) is not type(zero_of(self)):
            give_up()
        self._about_to_change()
        copy_into(self, 0, results, 0, len(self))
        return self

    setattr(Array, f"__{name}__", forward)
    if hasattr(np.ndarray, f"__i{name}__"):
        setattr(Array, f"__r{name}__", reflected)
        setattr(Array, f"__i{name}__", in_place)


for _name in (*BINARY, *COMPARISONS):
    _add_operator(_name, operation(_name))
_add_operator("pow", _power)
