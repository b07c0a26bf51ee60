"""NumPy's functions that keep the trials apart, each written for one trial."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import matmul
from typing import Any

import numpy as np

from oddsmith.script.arrays.terms import Term, listed
from oddsmith.script.arrays.trial_array import (
    Table,
    TrialArray,
    Untraced,
    aligned,
    applied,
    chosen,
    converted,
    each,
    formula,
)


def _along(array: TrialArray, axis: Any, make: Callable[[list[Any]], list[Any]]) -> Any:
    """The items that `make` gives for each run of items along an axis within the trial."""
    if axis is None or range(array.ndim)[axis] == array.axis:
        raise Untraced
    rows = np.moveaxis(array.items, axis, -1)
    made = [make(list(row)) for row in rows.reshape(-1, rows.shape[-1])]
    return np.moveaxis(np.array(made, object).reshape(*rows.shape[:-1], -1), -1, axis)


def _reduced(
    make: Callable[[list[Any]], Any], dtype: Any, array: TrialArray, axis: Any, keepdims: bool
) -> TrialArray:
    found = array.like(_along(array, axis, lambda row: [make(row)]), dtype=dtype)
    return found if keepdims else found[(*[slice(None)] * (axis % array.ndim), 0)]


def _step(ufunc: Any, array: TrialArray) -> tuple[Callable[[Any, Any], Term], TrialArray]:
    """One step of a sum or its like, and the array in the type that NumPy works in."""
    array = converted(array, ufunc.reduce(np.ones(1, array.dtype)).dtype)
    return partial(Term, formula(ufunc, array, array)[0]), array


def _folded(
    ufunc: Any, array: TrialArray, axis: Any = None, *, keepdims: bool = False
) -> TrialArray:
    step, array = _step(ufunc, array)
    return _reduced(partial(reduce, step), array.dtype, array, axis, keepdims)


def _running(ufunc: Any, array: TrialArray, axis: Any = None) -> TrialArray:
    step, array = _step(ufunc, array)
    return array.like(_along(array, axis, lambda row: list(accumulate(row, step))))


def _mean(array: TrialArray, axis: Any = None, *, keepdims: bool = False) -> TrialArray:
    total = _folded(np.add, array, axis, keepdims=keepdims)
    return applied(np.divide, total, array.items.shape[axis])


def _variance(array: TrialArray, axis: Any = None, *, ddof: int = 0) -> TrialArray:
    errors = applied(np.subtract, array, _mean(array, axis, keepdims=True))
    total = _folded(np.add, applied(np.square, errors), axis)
    return applied(np.divide, total, array.items.shape[axis] - ddof)


def _place_of(best: str, array: TrialArray, axis: Any = None) -> TrialArray:
    text = f"{{}}.index({best}({{}}))"
    return _reduced(lambda row: Term(text, *[listed(row)] * 2), int, array, axis, False)


def _ordered(text: str, dtype: Any, array: TrialArray, axis: Any = -1) -> TrialArray:
    def make(row: list[Any]) -> list[Any]:
        whole = Term(text, listed(row))
        return [Term("{}[{}]", whole, at) for at in range(len(row))]

    return array.like(_along(array, axis, make), dtype=dtype)


def _differences(array: TrialArray, *, axis: int = -1) -> TrialArray:
    later, earlier = (
        array.like(_along(array, axis, cut)) for cut in (lambda r: r[1:], lambda r: r[:-1])
    )
    return applied(np.not_equal if array.dtype == bool else np.subtract, later, earlier)


def _where(test: Any, *either: Any) -> Any:
    if either:
        return chosen(test, *either)
    raise Untraced


def _rounded(array: TrialArray, decimals: int = 0) -> TrialArray:
    return each(lambda item: Term("round({}, {})", item, decimals), array.dtype, array)


def _clipped(array: Any, low: Any = None, high: Any = None) -> Any:
    array = array if low is None else applied(np.maximum, array, low)
    return array if high is None else applied(np.minimum, array, high)


def _among(array: TrialArray, values: Any) -> TrialArray:
    values = np.asarray(values).ravel().tolist()
    return each(lambda item: Term("{} in {}", item, values), bool, array)


def _joined(arrays: Sequence[Any], axis: int = 0) -> TrialArray:
    first, items = aligned(*arrays)
    if not all(isinstance(x, TrialArray) for x in arrays) or axis % first.ndim == first.axis:
        raise Untraced
    return first.like(np.concatenate(items, axis), dtype=np.result_type(*(x.dtype for x in arrays)))


def _stacked(arrays: Sequence[Any], axis: int = 0) -> TrialArray:
    at = axis % (aligned(*arrays)[0].ndim + 1)
    return _joined([x[(*[slice(None)] * at, None)] for x in arrays], at)


def _as_matrix(axis: int, arrays: Sequence[Any]) -> TrialArray:
    key = (*[slice(None)] * axis, None)
    return _joined([x[key] if x.ndim == 1 else x for x in arrays], axis)


def _array(value: Any, dtype: Any = None) -> TrialArray:
    array = value if isinstance(value, TrialArray) else _stacked(value)
    return converted(array, dtype or array.dtype)


def _filled(array: TrialArray, fill_value: Any, dtype: Any = None) -> TrialArray:
    item = np.full((), fill_value, dtype or array.dtype)
    return array.like(np.full(array.items.shape, item.item(), object), dtype=item.dtype)


def _table(data: Any) -> Table:
    if not isinstance(data, dict) or not all(getattr(x, "ndim", 0) == 1 for x in data.values()):
        raise Untraced
    aligned(*data.values())
    return Table({name: _array(column) for name, column in data.items()})


def _flat(array: TrialArray) -> TrialArray:
    if array.items.size > 1:
        raise Untraced
    return array.like(array.items.reshape(1), 0)


_FOLDS: dict[str, Any] = {
    "sum": np.add,
    "prod": np.multiply,
    "any": np.logical_or,
    "all": np.logical_and,
}
_FOLDS |= {"max": np.maximum, "amax": np.maximum, "min": np.minimum, "amin": np.minimum}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(_folded, ufunc) for name, ufunc in _FOLDS.items()},
    "count_nonzero": lambda array, axis=None: _folded(np.add, converted(array, bool), axis),
    "cumsum": partial(_running, np.add),
    "cumprod": partial(_running, np.multiply),
    "accumulate": _running,
    "mean": _mean,
    "var": _variance,
    "std": lambda *given, **named: applied(np.sqrt, _variance(*given, **named)),
    "norm": lambda x, *, axis: applied(np.sqrt, _folded(np.add, applied(np.square, x), axis)),
    "argmax": partial(_place_of, "max"),
    "argmin": partial(_place_of, "min"),
    "sort": lambda array, axis=-1: _ordered("sorted({})", array.dtype, array, axis),
    "argsort": partial(
        _ordered, "[at for _, at in sorted([(x, at) for at, x in enumerate({})])]", int
    ),
    "diff": _differences,
    "where": _where,
    **dict.fromkeys(("round", "around"), _rounded),
    "clip": _clipped,
    "isin": _among,
    "concatenate": _joined,
    "stack": _stacked,
    "vstack": partial(_as_matrix, 0),
    "column_stack": partial(_as_matrix, 1),
    "hstack": lambda arrays: _joined(arrays, 1),
    **dict.fromkeys(("array", "asarray", "copy", "astype", "Series"), _array),
    "DataFrame": _table,
    "full_like": _filled,
    "zeros_like": lambda array, dtype=None: _filled(array, 0, dtype),
    "empty_like": lambda array, dtype=None: _filled(array, 0, dtype),
    "ones_like": lambda array, dtype=None: _filled(array, 1, dtype),
    **dict.fromkeys(("dot", "matmul"), matmul),
    "transpose": lambda array: array.T,
    **dict.fromkeys(("flatten", "ravel"), _flat),
}
"""By name. One that is given arguments which it does not take raises `TypeError`."""
