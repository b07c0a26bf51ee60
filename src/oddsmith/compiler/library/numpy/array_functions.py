"""The functions of NumPy that small games use, on scalars and on small arrays."""

import math
import operator
from operator import index
from typing import Any

import numpy as np

from oddsmith.compiler.library.intrinsics import (
    as_numpy,
    at,
    c_math,
    give_up,
    is_short_tuple,
    mismatch,
    through_python,
    zero_of,
)
from oddsmith.compiler.library.numpy.arrays import (
    BOOLS,
    SCALARS,
    array_of,
    as_array,
    combined,
    converter,
    filled_with,
    number,
    wide_number,
)
from oddsmith.compiler.library.numpy.matrices import (
    Matrix,
    from_rows,
    of_rows,
    of_shape,
    strictly_whole,
)
from oddsmith.compiler.library.registry import replaces, splits


@replaces(np.array)
@splits
def make_array(object: Any, dtype: Any = None) -> Any:
    if isinstance(object, Matrix):
        return from_rows(object._rows, dtype)
    if is_short_tuple(object) and not object:
        return zeros(0, float if dtype is None else dtype)
    if isinstance(object, list | tuple) and isinstance(object[0], list | tuple | np.ndarray):
        return from_rows(object, dtype)
    return array_of(object, dtype)


@replaces(np.asarray)
@splits
def any_array(a: Any) -> Any:
    return a if isinstance(a, Matrix | np.ndarray) else make_array(a)


def shaped(item_at: Any, shape: Any) -> Any:
    """A new array, with its items made in order."""
    if not isinstance(shape, tuple):
        return filled_with(item_at, strictly_whole(shape))
    if len(shape) == 1:
        return filled_with(item_at, strictly_whole(shape[0]))
    if len(shape) != 2:
        mismatch("an array of over two dimensions", "Use lists of lists")
    return of_shape(item_at, strictly_whole(shape[0]), strictly_whole(shape[1]))


def _of_method(name: str) -> Any:
    return lambda a, **options: getattr(any_array(a), name)(**options)


for _name in "sum mean prod cumsum min max argmin argmax any all copy".split():  # noqa: SIM905
    replaces(getattr(np, _name))(_of_method(_name))
replaces(np.amin)(_of_method("min"))
replaces(np.amax)(_of_method("max"))


@splits
def _along_rows(a: Any, function: Any) -> Any:
    if isinstance(a, Matrix):
        return of_rows([function(row) for row in a._rows])
    return function(as_array(a))


def _of_one(function: Any, checked: Any = wide_number) -> Any:
    @splits
    def each_item(x: Any, /) -> Any:
        if isinstance(x, SCALARS):
            return as_numpy(function(checked(x)))
        return _along_rows(x, each_of_row)

    def each_of_row(items: Any) -> Any:
        return filled_with(lambda i: function(checked(at(items, i))), len(items))

    return each_item


def _of_two(function: Any) -> Any:
    def each_pair(x: Any, y: Any, /) -> Any:
        if isinstance(x, SCALARS) and isinstance(y, SCALARS):
            return as_numpy(function(x, y))
        return combined(function, x, y)

    return each_pair


def _in_numpy(function: Any) -> Any:
    """NumPy has its own code for some functions, whose last digit may differ from C's."""
    return lambda x: through_python(function, float(x))


def _widest(chosen: Any, x: Any, y: Any) -> Any:
    number(x)
    number(y)
    if isinstance(x, float) or isinstance(y, float):
        return float(chosen)
    return bool(chosen) if isinstance(x, BOOLS) and isinstance(y, BOOLS) else int(chosen)


def _extreme(pick: Any) -> Any:
    def of_pair(x: Any, y: Any) -> Any:
        chosen = _widest(pick(x, y), x, y)
        if isinstance(chosen, float) and x == y and math.copysign(1, x) != math.copysign(1, y):
            give_up("NumPy has its own choice between the two zeros")
        return chosen

    return _of_two(of_pair)


def _floats_only(x: Any) -> Any:
    return x if isinstance(x, float) else mismatch("NumPy's rounding of a whole number")


replaces(np.abs)(_of_one(abs))
replaces(np.sqrt)(_of_one(math.sqrt))
replaces(np.square)(_of_one(lambda x: x * x))
replaces(np.floor)(_of_one(lambda x: c_math("floor", _floats_only(x))))
replaces(np.ceil)(_of_one(lambda x: c_math("ceil", _floats_only(x))))
replaces(np.round, np.rint)(_of_one(lambda x: c_math("rint", _floats_only(x))))
replaces(np.sign)(_of_one(lambda x: _widest(int(x > 0) - int(x < 0), x, 0)))
replaces(np.logical_not)(_of_one(lambda x: not x, number))
replaces(np.maximum)(_extreme(max))
replaces(np.minimum)(_extreme(min))
replaces(np.logical_and)(_of_two(lambda x, y: bool(x and y)))
replaces(np.logical_or)(_of_two(lambda x, y: bool(x or y)))
for _function in (np.exp, np.log, np.log2, np.log10, np.sin, np.cos, np.tan):
    replaces(_function)(_of_one(_in_numpy(_function)))


@replaces(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    item = fill_value - 0 if dtype is None and not isinstance(fill_value, BOOLS) else fill_value
    return shaped(lambda _: item if dtype is None else converter(dtype)(item), shape)


@replaces(np.zeros)
def zeros(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 0, float if dtype is None else dtype)


@replaces(np.ones)
def ones(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 1, float if dtype is None else dtype)


@replaces(np.arange)
def counted(*bounds: Any) -> Any:
    numbers = range(*bounds)
    return filled_with(lambda i: numbers.start + i * numbers.step, len(numbers))


@replaces(np.reshape)
def reshaped(a: Any, shape: Any, /) -> Any:
    return any_array(a).reshape(shape)


@replaces(np.transpose)
def transposed(a: Any) -> Any:
    return any_array(a).T


@replaces(np.sort)
def in_order(a: Any) -> Any:
    ordered = sorted(as_array(a))
    return filled_with(lambda i: at(ordered, i), len(ordered))


@replaces(np.median)
def median(a: Any) -> Any:
    ordered = in_order(a)
    return ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1].mean()


@replaces(np.dot)
def dot_product(a: Any, b: Any) -> Any:
    products = as_array(a) * as_array(b)
    if not isinstance(zero_of(products), np.int64):
        mismatch("dot() of anything but whole numbers", "Use (a * b).sum()")
    return products.sum()


@replaces(np.unique)
def distinct(ar: Any, *, return_counts: Any = False) -> Any:
    ordered = sorted(as_array(ar))
    starts = [i for i in range(len(ordered)) if i == 0 or ordered[i] != ordered[i - 1]]
    values = filled_with(lambda i: ordered[starts[i]], len(starts))
    starts.append(len(ordered))
    if not return_counts:
        return values
    return values, filled_with(lambda i: starts[i + 1] - starts[i], len(values))


@splits
def _flat(a: Any) -> Any:
    if isinstance(a, Matrix):
        return a.flatten()
    return array_of((a,)) if isinstance(a, (SCALARS, str)) else as_array(a)


@replaces(np.concatenate)
def joined(arrays: Any, /) -> Any:
    pieces = [as_array(each) for each in arrays]
    items = [item for piece in pieces for item in piece]
    zeros = [zero_of(piece) for piece in pieces]  # an empty piece has its say in the type too
    return array_of(items + zeros)[: len(items)]


@replaces(np.append)
def appended(arr: Any, values: Any) -> Any:
    first, second = _flat(arr), _flat(values)
    if isinstance(zero_of(first), str) or isinstance(zero_of(second), str):
        return joined((first, second))
    items = [_widest(item, zero_of(first), zero_of(second)) for item in (*first, *second)]
    return filled_with(lambda i: at(items, i), len(items))


@replaces(np.delete)
def without(arr: Any, obj: Any) -> Any:
    items = as_array(arr)
    kept = np.ones(len(items), bool)
    kept[obj] = False
    return items[kept]


@replaces(np.isin)
def are_among(element: Any, test_elements: Any) -> Any:
    items, wanted = as_array(element), _flat(test_elements)
    return filled_with(lambda i: at(items, i) in wanted, len(items))


@replaces(np.setdiff1d)
def distinct_without(ar1: Any, ar2: Any) -> Any:
    items = distinct(ar1)
    return items[~are_among(items, ar2)]


@replaces(np.clip)
def clipped(a: Any, a_min: Any, a_max: Any) -> Any:
    if a_min is None and a_max is None:
        mismatch("clip() with no bound")
    raised = a if a_min is None else np.maximum(a, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


@replaces(np.repeat)
def repeated(a: Any, repeats: Any) -> Any:
    items, times = _flat(a), index(repeats)
    return filled_with(lambda i: at(items, i // times), len(items) * times)


@replaces(np.tile)
def tiled(a: Any, reps: Any, /) -> Any:
    items = _flat(a) if isinstance(a, SCALARS) else as_array(a)
    return filled_with(lambda i: at(items, i % len(items)), len(items) * index(reps))


@replaces(np.roll)
def rolled(a: Any, shift: Any) -> Any:
    items = as_array(a)
    return filled_with(lambda i: at(items, index(i - shift) % len(items)), len(items))


@replaces(np.count_nonzero)
def count_true(a: Any) -> Any:
    return _AS_COUNTED(sum(bool(item) for item in _flat(a)))


_AS_COUNTED = type(np.count_nonzero([1]))  # an int before NumPy 2.3, and an int64 since


@replaces(np.bincount)
def tally(x: Any, /, *, minlength: Any = 0) -> Any:
    items = as_array(x)
    if minlength < 0 or items.min() < 0:
        give_up()
    counts = zeros(max(index(items.max()) + 1, strictly_whole(minlength)), int)
    for item in items:
        counts[item] += 1
    return counts


@replaces(np.diff)
def differences(a: Any) -> Any:
    return _along_rows(a, lambda items: combined(operator.sub, items[1:], items[:-1]))


@replaces(np.where)
def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    mask = as_array(condition)
    if x is None and y is None:
        places = [i for i in range(len(mask)) if at(mask, i)]
        return (filled_with(lambda i: at(places, i), len(places)),)
    yes, no = combined(lambda _, item: item, mask, x), combined(lambda _, item: item, mask, y)
    return filled_with(
        lambda i: _widest(yes[i] if mask[i] else no[i], at(yes, i), at(no, i)), len(mask)
    )


@replaces(np.array_equal)
def are_equal(a1: Any, a2: Any) -> Any:
    return len(a1) == len(a2) and bool((as_array(a1) == a2).all())
