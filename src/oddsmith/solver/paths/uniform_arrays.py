"""An array of uniform numbers, each an interval.

NumPy would hold them as objects, for which it has other rules than for floats. So they stay out of
real arrays. What is listed here is done as for floats, and anything else is refused.
"""

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.paths.signals import Inexact
from oddsmith.solver.paths.uniform import LazyUniform

_COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal)
_ARITHMETIC = (np.add, np.subtract, np.multiply, np.divide, np.floor_divide, np.negative)


class UniformArray(NDArrayOperatorsMixin):
    """It passes for an array of float64, and never changes."""

    _items: tuple[Any, ...]
    shape: tuple[int, ...]
    dtype = np.dtype(float)

    def __init__(self, items: Iterable[Any], shape: tuple[int, ...]) -> None:
        vars(self).update(_items=tuple(_typed(item, np.bool_) for item in items), shape=shape)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return np.ndarray

    @property
    def size(self) -> int:
        return len(self._items)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __len__(self) -> int:
        return len(self._objects())

    def __getitem__(self, at: Any) -> Any:
        return _as_floats(self._objects()[at], is_view=True)

    def __iter__(self) -> Iterator[Any]:
        return iter([self[at] for at in range(len(self))])

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc is np.floor:
            ufunc, inputs = np.floor_divide, (*inputs, 1)
        if method != "__call__" or options or ufunc not in (*_COMPARISONS, *_ARITHMETIC):
            self._needs_values()
        compares = ufunc in _COMPARISONS
        result = ufunc(*(self._operand(each, compares=compares) for each in inputs))
        return result if compares else _as_floats(result)

    def __getattr__(self, word: str) -> NoReturn:
        if hasattr(np.ndarray, word) and not word.startswith("__"):
            self._needs_values()
        raise AttributeError(f"'numpy.ndarray' object has no attribute {word!r}")

    def astype(self, dtype: Any, *more: Any, **options: Any) -> Any:
        if more or options or np.dtype(dtype) != np.int64:
            self._needs_values()
        wholes = list(map(math.trunc, self._items))
        if max(map(abs, wholes)) > np.iinfo(np.int64).max:
            self._needs_values()
        return np.array(wholes, np.int64).reshape(self.shape)

    def reshape(self, *shape: Any, **options: Any) -> Any:
        return (
            self._needs_values()
            if options
            else _as_floats(self._objects().reshape(*shape), is_view=True)
        )

    def tolist(self) -> Any:
        return _objects([_typed(item, bool) for item in self._items], self.shape).tolist()

    def _objects(self) -> Any:
        return _objects(self._items, self.shape)

    def _operand(self, value: Any, *, compares: bool) -> Any:
        if type(value) is UniformArray:
            return value._objects()
        if type(value) is LazyUniform:
            return _objects([value], ())
        numbers = np.asarray(value)
        is_plain = np.can_cast(numbers.dtype, float) or (compares and isinstance(value, Real))
        return numbers if is_plain else self._needs_values()

    def _shown(self, *form: str) -> str:
        return format(np.full(self.shape, 0.5), *form) if Showing.now else self._needs_values()

    def _needs_values(self, *args: object, **options: object) -> NoReturn:
        raise Inexact("this needs the values of continuous draws, and not only comparisons")

    __repr__ = __str__ = __format__ = _shown
    __array__ = __array_function__ = __reduce_ex__ = __copy__ = __deepcopy__ = _needs_values
    __setitem__ = __delitem__ = __setattr__ = __contains__ = _needs_values
    __bool__ = __int__ = __float__ = __complex__ = _needs_values


def _objects(items: Iterable[Any], shape: tuple[int, ...]) -> Any:
    return np.fromiter(items, object).reshape(shape)


def _typed(item: Any, boolean: Any) -> Any:
    """A number as Python's float or as NumPy's, by the type that its comparisons are to give."""
    if type(item) is LazyUniform:
        return LazyUniform(item._chooser, item._span, item._scale, item._shift, boolean)
    return float(item) if boolean is bool else np.float64(item)


def _as_floats(found: Any, *, is_view: bool = False) -> Any:
    """What NumPy has made of the objects, as it would be if they were floats."""
    if type(found) is not np.ndarray:
        return found
    if LazyUniform in map(type, found.flat) or (is_view and found.size):
        return UniformArray(found.flat, found.shape)
    return found.astype(float)
