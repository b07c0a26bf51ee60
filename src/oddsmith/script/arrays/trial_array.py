"""Stands for an array with an axis of trials. It holds the formulas of one trial, and no numbers.

What mixes the trials, or is not written out here, raises `Untraced`: nothing is guessed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from oddsmith.script.arrays.terms import Term
from oddsmith.script.rounds.unknown import Unavailable, Unknown

_OPERATORS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "power": "**",
    "floor_divide": "//",
    "remainder": "%",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
_MATH = "sqrt exp log log2 log10 log1p expm1 sin cos tan sinh cosh tanh degrees radians"
_FORMULAS = {
    **{name: f"{{}} {sign} {{}}" for name, sign in _OPERATORS.items()},
    **{name: f"math.{name}({{}})" for name in _MATH.split()},
    **{f"arc{name}": f"math.a{name}({{}})" for name in ("sin", "cos", "tan")},
    "arctan2": "math.atan2({}, {})",
    "hypot": "math.hypot({}, {})",
    "square": "{} ** 2",
    "negative": "-{}",
    "positive": "+{}",
    "absolute": "abs({})",
    "fabs": "abs({})",
    "maximum": "max({}, {})",
    "minimum": "min({}, {})",
    "invert": "~{}",
    "floor": "math.floor({})",
    "ceil": "math.ceil({})",
    "rint": "round({})",
    "logical_and": "bool({} and {})",
    "logical_or": "bool({} or {})",
    "logical_not": "not {}",
}
_OF_BOOLS = {
    **dict.fromkeys(("add", "bitwise_or", "maximum", "logical_or"), "{} or {}"),
    **dict.fromkeys(("multiply", "bitwise_and", "minimum", "logical_and"), "{} and {}"),
    "bitwise_xor": "{} != {}",
    "invert": "not {}",
}
_CASTS = {"b": "bool({})", "i": "int({})", "u": "int({})", "f": "float({})"}
LOST = Term("")
"""Stands for an item that the script has changed in a way which was not followed."""


class Untraced(BaseException):
    """The script does something that cannot be done to one trial alone."""


@dataclass(frozen=True)
class Rows:
    """Which trials an array has: a range of all that were drawn, and of those the ones `given`."""

    among: range
    given: Term | None = None


class TrialArray(NDArrayOperatorsMixin):
    """`items` has the array's shape, but for a length of 1 along `axis`, which is of the trials."""

    def __init__(self, items: Any, axis: int, rows: Rows, dtype: Any) -> None:
        self.items, self.axis, self.rows, self.dtype = items, axis, rows, np.dtype(dtype)

    def like(self, items: Any, axis: int | None = None, dtype: Any = None) -> "TrialArray":
        axis = self.axis if axis is None else axis
        return TrialArray(items, axis, self.rows, self.dtype if dtype is None else dtype)

    @property
    def ndim(self) -> int:
        return int(self.items.ndim)

    @property
    def shape(self) -> tuple[int, ...]:
        if self.rows.given:
            raise Untraced
        return (
            *self.items.shape[: self.axis],
            len(self.rows.among),
            *self.items.shape[self.axis + 1 :],
        )

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    @property
    def T(self) -> "TrialArray":
        return self.like(self.items.T, self.ndim - 1 - self.axis)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Any:
        if not self.axis:
            raise Untraced
        return (self[at] for at in range(len(self)))

    def __repr__(self) -> str:
        return "?"

    def _untraced(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Untraced

    __array__ = __bool__ = __index__ = __float__ = __contains__ = _untraced

    def __getattr__(self, name: str) -> "Method":
        if name.startswith("_"):
            raise AttributeError(name)
        return Method(name, self)

    def __array_ufunc__(
        self, ufunc: Any, how: str, *operands: Any, out: Any = (), **more: Any
    ) -> Any:
        try:
            if how != "__call__" or more or (out and not isinstance(out[0], TrialArray)):
                raise Untraced
            found = applied(ufunc, *operands)
            if out:
                out[0][...] = found
        except BaseException:
            for target in out:
                lose(target)
            raise
        return out[0] if out else found

    def __matmul__(self, shared: Any) -> Any:
        if self.ndim != 2 or self.axis or len(shared := np.asarray(shared)) != self.items.size:
            raise Untraced
        columns = self.T if shared.ndim == 1 else self.T[..., None]
        return sum(column * weights for column, weights in zip(columns, shared, strict=True))

    def __getitem__(self, key: Any) -> "TrialArray":
        keys = key if isinstance(key, tuple) else (key,)
        if isinstance(keys[0], TrialArray):
            (given,) = self._mask(keys[0]).items
            rows = Rows(self.rows.among, _both(self.rows.given, given))
            return TrialArray(self.items.copy(), 0, rows, self.dtype)[(slice(None), *keys[1:])]
        return self._part(keys)

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            if isinstance(key, TrialArray):
                part, value = self, self._merged(key, value)
            elif (part := self._part(key if isinstance(key, tuple) else (key,))).rows != self.rows:
                raise Untraced
            cast = converted(each(lambda _, new: new, _dtype_of(value), part, value), self.dtype)
            part.items[...] = cast.items
        except BaseException:
            lose(self)
            raise

    def _mask(self, key: "TrialArray") -> "TrialArray":
        if key.dtype != bool or key.ndim > 1 or self.axis or key.rows != self.rows:
            raise Untraced
        return key

    def _merged(self, key: "TrialArray", value: Any) -> "TrialArray":
        """This array as `self[key] = value` leaves it."""
        if isinstance(value, TrialArray):
            if value.rows != self[key].rows:
                raise Untraced
            value = TrialArray(value.items, 0, self.rows, value.dtype)
        elif np.ndim(value):
            raise Untraced
        if key.ndim < self.ndim:
            key = self._mask(key)[(..., *[None] * (self.ndim - 1))]
        elif key.dtype != bool:
            raise Untraced
        return chosen(key, value, self)

    def _part(self, keys: tuple[Any, ...]) -> "TrialArray":
        """A view, by numbers and slices."""
        if not all(k is None or k is ... or isinstance(k, slice | int | np.integer) for k in keys):
            raise Untraced
        keys += () if ... in keys else (...,)
        at, missing = keys.index(...), self.ndim - sum(k is not None for k in keys) + 1
        full = [*keys[:at], *[slice(None)] * missing, *keys[at + 1 :]]
        place = [n for n, k in enumerate(full) if k is not None][self.axis]
        own, full[place] = full[place], slice(None)
        if not isinstance(own, slice) or (self.rows.given and own != slice(None)):
            raise Untraced
        axis = sum(k is None or isinstance(k, slice) for k in full[:place])
        rows = Rows(self.rows.among[own], self.rows.given)
        return TrialArray(self.items[tuple(full)], axis, rows, self.dtype)


@dataclass(frozen=True)
class Method:
    """`array.name`, waiting for its arguments."""

    name: str
    array: Any


class Table(dict[Any, Any]):
    """Stands for a pandas DataFrame with a trial in each row."""

    def __getattr__(self, name: str) -> Any:
        return self[name] if name in self else Method(name, self)

    def _untraced(self, *args: Any) -> NoReturn:
        raise Untraced

    __setattr__ = __len__ = _untraced


def _both(first: Term | None, second: Term) -> Term:
    return Term("{} and {}", first, second) if first else second


def lose(value: Any) -> None:
    """Keep an array, and each view of it, from being used for an answer."""
    if isinstance(value, TrialArray):
        value.items[...] = LOST


def aligned(*operands: Any) -> tuple[TrialArray, list[Any]]:
    """One of the arrays of trials, and the items of each operand for one trial."""
    arrays = [x for x in operands if isinstance(x, TrialArray)]
    first = max(arrays, key=lambda x: x.ndim)
    back = first.axis - first.ndim
    if any(x.rows != first.rows or x.axis - x.ndim != back for x in arrays):
        raise Untraced
    found = []
    for operand in operands:
        if isinstance(operand, Unknown):
            raise Unavailable(operand)
        if not isinstance(operand, TrialArray):
            plain = np.asarray(operand)
            if plain.dtype.kind not in "biufU" or (plain.ndim >= -back and plain.shape[back] > 1):
                raise Untraced
        found.append(operand.items if isinstance(operand, TrialArray) else plain.astype(object))
    return first, found


def each(make: Callable[..., Any], dtype: Any, *operands: Any) -> TrialArray:
    """The array of what `make` gives for the items in each place."""
    first, items = aligned(*operands)
    made = np.frompyfunc(make, len(items), 1)(*items)
    return first.like(made, first.axis + made.ndim - first.ndim, dtype)


def sample_of(value: Any) -> Any:
    """A small real value of the same type, to ask NumPy what type a result has."""
    if isinstance(value, Unknown):
        raise Unavailable(value)
    return (
        np.ones(1, _dtype_of(value)) if isinstance(value, TrialArray) or np.ndim(value) else value
    )


def _dtype_of(value: Any) -> Any:
    if isinstance(value, Unknown):
        raise Unavailable(value)
    return value.dtype if isinstance(value, TrialArray) else np.asarray(value).dtype


def formula(ufunc: Any, *operands: Any) -> tuple[str, Any]:
    """The Python for one item of a ufunc's result, and the type of that."""
    dtype, name = ufunc(*map(sample_of, operands)).dtype, ufunc.__name__
    if name not in _FORMULAS or (dtype.kind in "iu" and (dtype.itemsize < 4 or dtype.kind == "u")):
        raise Untraced  # such integers wrap round, as Python's do not
    of_bools = all(_dtype_of(x).kind == "b" for x in operands)
    return (_OF_BOOLS if of_bools and name in _OF_BOOLS else _FORMULAS)[name], dtype


def applied(ufunc: Any, *operands: Any) -> TrialArray:
    text, dtype = formula(ufunc, *operands)
    return each(lambda *parts: Term(text, *parts), dtype, *operands)


def chosen(test: Any, yes: Any, no: Any) -> TrialArray:
    """`np.where`."""
    dtype = np.where(True, sample_of(yes), sample_of(no)).dtype
    return each(lambda t, a, b: Term("{1} if {0} else {2}", t, a, b), dtype, test, yes, no)


def converted(array: TrialArray, dtype: Any) -> TrialArray:
    """`astype`."""
    old, new = array.dtype, np.dtype(dtype)
    if old.kind == new.kind and (np.can_cast(old, new) or new.kind == "f"):
        return array.like(array.items.copy(), dtype=new)
    if not {old.kind, new.kind} <= _CASTS.keys() or (
        old.kind != "b" and new.kind in "iu" and new.itemsize < 4
    ):
        raise Untraced
    return each(lambda item: Term(_CASTS[new.kind], item), new, array)
