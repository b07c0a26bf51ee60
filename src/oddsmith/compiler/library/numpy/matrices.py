"""NumPy arrays of two dimensions, as a list of rows."""

from dataclasses import dataclass
from operator import index
from typing import Any

import numpy as np

from oddsmith.compiler.library.intrinsics import Span, at, give_up, mismatch
from oddsmith.compiler.library.numpy.arrays import (
    BINARY,
    COMPARISONS,
    SCALARS,
    Array,
    array_of,
    as_array,
    combined,
    filled_with,
    operation,
    unshared,
)
from oddsmith.compiler.library.registry import by_value, splits


@by_value
@dataclass(frozen=True)
class Matrix:
    """It has at least one row and one column."""

    _rows: Any

    @property
    def shape(self) -> Any:
        return len(self._rows), len(at(self._rows, 0))

    @property
    def size(self) -> Any:
        return len(self._rows) * len(at(self._rows, 0))

    def __len__(self) -> Any:
        return len(self._rows)

    def __iter__(self) -> Any:
        yield from self._rows

    def __bool__(self) -> Any:
        mismatch("testing a whole array", "Use any() or all()")

    def __contains__(self, wanted: Any) -> Any:
        return (self == wanted).any()

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, tuple):
            return of_rows(self._rows[key]) if isinstance(key, slice) else self._rows[_place(key)]
        row, column = key
        if not isinstance(row, slice):
            return self._rows[_place(row)][column]
        rows = self._rows[row]
        if isinstance(column, slice):
            return of_rows([each[column] for each in rows])
        return unshared(self._rows[0], filled_with(lambda i: rows[i][_place(column)], len(rows)))

    def __setitem__(self, key: Any, value: Any) -> None:
        row, column = key if isinstance(key, tuple) else (key, _EVERYTHING)
        self._rows[_place(row)][column] = value

    def _column(self, place: Any) -> Any:
        return filled_with(lambda i: at(at(self._rows, i), place), len(self._rows))

    def flatten(self) -> Any:
        width = len(at(self._rows, 0))
        return filled_with(lambda i: at(at(self._rows, i // width), i % width), self.size)

    @property
    def T(self) -> Any:
        return Matrix([unshared(self._rows[0], self._column(i)) for i in Span(0, self.shape[1])])

    def reshape(self, *shape: Any) -> Any:
        return unshared(self._rows[0], self.flatten()).reshape(*shape)

    def copy(self) -> Any:
        return Matrix([row.copy() for row in self._rows])

    def tolist(self) -> Any:
        return [row.tolist() for row in self._rows]


_EVERYTHING = slice(None)


@splits
def strictly_whole(size: Any) -> Any:
    """A size or an axis, for which NumPy takes no boolean."""
    return mismatch("a boolean as a size or an axis") if isinstance(size, bool) else index(size)


@splits
def _place(key: Any) -> Any:
    if isinstance(key, bool) or not isinstance(key, int | np.int64):
        mismatch("this index of an array of two dimensions", "Use a loop over its rows")
    return index(key)


def of_rows(rows: Any) -> Any:
    return Matrix(rows) if rows and len(at(rows, 0)) else give_up("an array is empty")


def from_rows(rows: Any, dtype: Any) -> Any:
    """A new array with the items of some sequences, all promoted to one type."""
    width = len(rows[0])
    if any(len(row) != width for row in rows):
        give_up()
    items = array_of([item for row in rows for item in row], dtype)
    return of_shape(lambda i: at(items, i), len(rows), width)


def of_shape(item_at: Any, height: Any, width: Any) -> Any:
    return of_rows([filled_with(lambda i: item_at(r * width + i), width) for r in Span(0, height)])  # noqa: B023


def _reshape(array: Any, first: Any, second: Any = None, /) -> Any:
    """As in NumPy, the rows share their items with the array."""
    shape = first if isinstance(first, tuple) else (first,) if second is None else (first, second)
    if len(shape) == 1:
        return array[:] if _place(shape[0]) in (-1, len(array)) else give_up()
    if len(shape) != 2:
        mismatch("an array of over two dimensions", "Use lists of lists")
    rows, columns = _place(shape[0]), _place(shape[1])
    height = len(array) // columns if rows == -1 else rows
    width = len(array) // rows if columns == -1 else columns
    if min(height, width) <= 0 or height * width != len(array):
        give_up()
    return Matrix([array[row * width : (row + 1) * width] for row in Span(0, height)])


def _add_reduction(name: str) -> None:
    def reduce(self: Any, axis: Any = None) -> Any:
        if name in ("sum", "mean") and isinstance(self._rows[0][0], float):
            mismatch("a sum of floats in two dimensions", "Sum each row")
        if axis is None:
            return getattr(self.flatten(), name)()
        if strictly_whole(axis) == 0:
            return filled_with(lambda i: getattr(self._column(i), name)(), self.shape[1])
        if axis not in (1, -1):
            give_up()
        return filled_with(lambda i: getattr(at(self._rows, i), name)(), len(self))

    setattr(Matrix, name, reduce)


def _add_operator(name: str, combine: Any) -> None:
    def forward(self: Any, other: Any) -> Any:
        if not isinstance(other, Matrix):
            operand = other if isinstance(other, (SCALARS, str)) else as_array(other)
            return Matrix([combined(combine, row, operand) for row in self._rows])
        return Matrix(
            [combined(combine, *pair) for pair in zip(self._rows, other._rows, strict=True)]
        )

    def reflected(self: Any, other: Any) -> Any:
        return Matrix([combined(combine, other, row) for row in self._rows])

    def in_place(self: Any, other: Any) -> Any:
        mismatch("changing a whole array of two dimensions in place", "Write a = a + b")

    setattr(Matrix, f"__{name}__", forward)
    if name in BINARY:
        setattr(Matrix, f"__r{name}__", reflected)
        setattr(Matrix, f"__i{name}__", in_place)


Array.reshape = _reshape  # type: ignore[attr-defined]
for _name in ("sum", "mean", "min", "max", "any", "all", "argmin", "argmax"):
    _add_reduction(_name)
for _name in (*BINARY, *COMPARISONS):
    _add_operator(_name, operation(_name))
