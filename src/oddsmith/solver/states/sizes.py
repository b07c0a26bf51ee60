"""Says how much more work than usual a large state is to copy and to compare."""

from collections.abc import Iterable
from typing import Any

from oddsmith.solver.states.thawing import Fixed, Frozen, Key

# A state with this many items is paid for by the usual price of a branch.
_USUAL = 100
_ITEMS_TO_A_UNIT = 6
_BYTES_TO_A_UNIT = 100
_FEW = 8


def copying(forms: Iterable[Frozen]) -> int:
    """The units of work in thawing and freezing the mutable values among `forms`."""
    return max(0, _items(tuple(forms)) - _USUAL) // _ITEMS_TO_A_UNIT


def making(key: Key, other: Key) -> int:
    """The units of work in making the long texts and numbers that `key` has and `other` lacks."""
    own = (a for a, b in zip(key, other, strict=True) if a is not b)
    return sum(map(_bytes, own)) // _BYTES_TO_A_UNIT


def _items(form: tuple[Any, ...]) -> int:
    """The items at all depths. A long run of them is judged by a few."""
    step = len(form) // _FEW or 1
    return len(form) + step * sum(map(_inner_items, form[::step]))


def _inner_items(form: Frozen) -> int:
    if type(form) is Fixed and type(form.value) is bytes:  # an array's
        return len(form.value) // 8
    return _items(form) if type(form) is tuple else 0


def _bytes(form: Frozen) -> int:
    if type(form) is int:
        return form.bit_length() // 8
    return len(form) if type(form) is str else 0
