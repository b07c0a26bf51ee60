"""An array of uniform numbers, each an interval.

NumPy would hold them as objects, for which it has other rules than for floats. So they stay out of
real arrays. What is listed here is done as for floats, and anything else is refused.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.paths.signals import Inexact
from oddsmith.solver.paths.uniform import UNIFORMS, LazyUniform, NumpyUniform, has_own_operators

_COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal)
_ARITHMETIC = (
    *(np.add, np.subtract, np.multiply, np.divide, np.floor_divide),
    *(np.negative, np.absolute, np.sign, np.maximum, np.minimum),
)
_REARRANGING = ("copy", "flatten", "ravel", "reshape", "squeeze", "transpose")
_PLACES = ("argmax", "argmin")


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

    @property
    def T(self) -> Any:
        return self.transpose()

    def __len__(self) -> int:
        return len(self._objects())

    def __getitem__(self, at: Any) -> Any:
        return _as_floats(self._objects()[at], is_view=True)

    def __iter__(self) -> Iterator[Any]:
        return iter([self[at] for at in range(len(self))])

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc is np.ceil and method == "__call__" and not options:
            return -np.floor(-self)
        if ufunc is np.floor:
            ufunc, inputs = np.floor_divide, (*inputs, 1)
        if method != "__call__" or options or ufunc not in (*_COMPARISONS, *_ARITHMETIC):
            self._needs_values()
        compares = ufunc in _COMPARISONS
        result = ufunc(*(self._operand(each, compares=compares) for each in inputs))
        return result if compares else _as_floats(result)

    def __array_function__(self, function: Any, kinds: Any, args: Any, options: Any) -> Any:
        word, (first, *others) = function.__name__, args or [None]
        if (
            first is self
            and word in (*_REARRANGING, *_PLACES)
            and function is getattr(np, word, None)
        ):
            return getattr(self, word)(*others, **options)
        if function is np.clip and first is self and len(others) == 2 and not options:
            return np.minimum(np.maximum(self, others[0]), others[1])
        if function is np.searchsorted and len(args) == 2 and args[1] is self:
            return self._among(first, partial(function, first, **options))
        if function is np.digitize and len(args) == 2 and first is self:
            return self._among(others[0], partial(function, bins=others[0], **options))
        return self._needs_values()

    def __getattr__(self, word: str) -> Any:
        if word in (*_REARRANGING, *_PLACES):
            return partial(self._as_objects, word)
        if hasattr(np.ndarray, word) and not word.startswith("__"):
            self._needs_values()
        raise AttributeError(f"'numpy.ndarray' object has no attribute {word!r}")

    def astype(self, dtype: Any, *more: Any, **options: Any) -> Any:
        if more or options or np.dtype(dtype) != np.int64:
            self._needs_values()
        if not all(-(2**63) < item < 2**63 for item in self._items):
            self._needs_values()
        return np.array(list(map(math.trunc, self._items)), np.int64).reshape(self.shape)

    def tolist(self) -> Any:
        return _objects([_typed(item, bool) for item in self._items], self.shape).tolist()

    def _objects(self) -> Any:
        return _objects(self._items, self.shape)

    def _as_objects(self, word: str, *args: Any, **options: Any) -> Any:
        """A method that only moves the items or compares them."""
        if options.keys() - {"axis"} or not {*map(type, args)} <= {int, tuple}:
            self._needs_values()  # the order in memory is not kept
        found = getattr(self._objects(), word)(*args, **options)
        return found if word in _PLACES else _as_floats(found, is_view=True)

    def _among(self, edges: Any, search: Callable[[Any], Any]) -> Any:
        """The place of each item. Searched for together, they would be compared with each other."""
        self._operand(np.asarray(edges), compares=False)
        places = [search(_objects([item], (1,)))[0] for item in self._items]
        return np.array(places, np.intp).reshape(self.shape)[()]

    def _operand(self, value: Any, *, compares: bool) -> Any:
        if type(value) is UniformArray:
            return value._objects()
        if type(value) in UNIFORMS:
            return _objects([value], ())
        numbers = np.asarray(value)
        is_plain = np.can_cast(numbers.dtype, float) or (compares and isinstance(value, Real))
        is_special = has_own_operators(value) or (
            isinstance(value, np.ndarray) and type(value) is not np.ndarray
        )
        if is_special or not is_plain or (not compares and np.isnan(numbers).any()):
            self._needs_values()
        return numbers

    def _shown(self, *form: str) -> str:
        return format(np.full(self.shape, 0.5), *form) if Showing.now else self._needs_values()

    def _needs_values(self, *args: object, **options: object) -> NoReturn:
        raise Inexact("this needs the values of continuous draws, and not only comparisons")

    __repr__ = __str__ = __format__ = _shown
    __array__ = __reduce_ex__ = __copy__ = __deepcopy__ = _needs_values
    __setitem__ = __delitem__ = __setattr__ = __contains__ = _needs_values
    __bool__ = __int__ = __float__ = __complex__ = _needs_values


def taking_uniforms(function: Any, *args: Any, **options: Any) -> Any:
    """Call a function of NumPy's that would make a list of uniform numbers into an array."""
    first: Any = args[0] if args else None
    is_drawn = type(first) in (list, tuple) and any(type(item) in UNIFORMS for item in first)
    if is_drawn and all(type(item) in (*UNIFORMS, float) and item == item for item in first):
        args = (first := UniformArray(first, (len(first),)), *args[1:])
    if type(first) is UniformArray and len(args) == 1 and not options:
        if function is np.asarray:
            return first
        function = np.copy if function is np.array else function
    return function(*args, **options)


def compared_with_table(drawn: Any, compare: Any, table: Any) -> Any:
    """An inequality with a table of pandas, which makes the result and gives it its labels."""
    if type(drawn) not in (*UNIFORMS, UniformArray):
        return compare(drawn, table)
    compare(np.zeros(drawn.shape) if type(drawn) is UniformArray else 0.0, table)  # for its errors
    is_below = compare(drawn, np.asarray(table)) == compare(0, 1)
    return compare(np.where(is_below, -np.inf, np.inf), table)


def search_of(owner: Any) -> Any:
    """`owner.searchsorted`, which unlike NumPy's function would not ask a stand-in."""
    return partial(np.searchsorted, owner) if type(owner) is np.ndarray else owner.searchsorted


def _objects(items: Iterable[Any], shape: tuple[int, ...]) -> Any:
    return np.fromiter(items, object).reshape(shape)


def _typed(item: Any, boolean: Any) -> Any:
    """A number as Python's float or as NumPy's, by the type that its comparisons are to give."""
    if type(item) in UNIFORMS:
        kind = LazyUniform if boolean is bool else NumpyUniform
        return kind(item._chooser, item._span, item._scale, item._shift)
    return float(item) if boolean is bool else np.float64(item)


def _as_floats(found: Any, *, is_view: bool = False) -> Any:
    """What NumPy has made of the objects, as it would be if they were floats."""
    if type(found) is not np.ndarray:
        return _typed(found, np.bool_)
    if any(type(item) in UNIFORMS for item in found.flat) or (is_view and found.size):
        return UniformArray(found.flat, found.shape)
    return found.astype(float)
