"""Saves the contents of a container, tells whether they have changed, and puts them back."""

import array
from collections import deque
from itertools import filterfalse
from operator import is_
from typing import Any

from oddsmith.model.code.source import is_users
from oddsmith.model.shared.reach import ATOMS, is_array

CONTAINERS = (list, dict, set, deque, bytearray, array.array)


def size_of(contents: Any) -> int:
    return int(contents.size) if is_array(contents) else len(contents)


def same(now: Any, before: Any) -> bool:
    return now is before or (type(now) is type(before) and type(now) in ATOMS and now == before)


def contents_of(value: Any) -> Any:
    if type(value) is list:
        return value.copy()
    if is_array(value):
        return value.copy()
    if isinstance(value, dict):
        return [*_base(value).keys(value), *_base(value).values(value)]
    return set(value) if isinstance(value, set) else list(_base(value).__iter__(value))


def holds(value: Any, saved: Any) -> bool:
    if type(value) is list:
        return all_same(value, saved)
    if is_array(value):
        return bool(value.shape == saved.shape and value.tobytes() == saved.tobytes())
    now = contents_of(value)
    if isinstance(value, set):
        return bool(now == saved)
    return all_same(now, saved)


def all_same(now: list[Any], saved: list[Any]) -> bool:
    return len(now) == len(saved) and (all(map(is_, now, saved)) or all(map(same, now, saved)))


def _base(value: Any) -> Any:
    """The library's class behind a container, whose methods do only what they say."""
    kind = type(value)
    return kind if kind in CONTAINERS else next(filterfalse(is_users, kind.__mro__))


def refill(value: Any, saved: Any) -> None:
    base = _base(value)
    if is_array(value):
        value[...] = saved
    elif isinstance(value, dict):
        base.clear(value)
        for key, item in zip(saved, saved[len(saved) // 2 :], strict=False):
            base.__setitem__(value, key, item)
    elif isinstance(value, set | deque):
        base.clear(value)
        (base.update if isinstance(value, set) else base.extend)(value, saved)
    elif base is not list and len(value) == len(saved):  # a buffer that may not be resized
        for at, item in enumerate(saved):
            base.__setitem__(value, at, item)
    else:
        base.__delitem__(value, slice(None))
        base.extend(value, saved)
