"""Rebuilds values from their frozen forms.

A frozen form is one of three things:

    an int, a str or None    stands for itself
    a `Fixed`                an immutable or shared value; there is one `Fixed` for each
    a tuple                  a mutable value: a builder from this module, then what it needs

Mutable values are numbered as they are met, and `(recall, number)` is an alias of an earlier one.
"""

# ruff: noqa: B905 (a keyword makes `zip` several times slower to call)

import warnings
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Sequence
from itertools import islice
from types import CellType, FunctionType
from typing import Any, TypeAlias

from oddsmith.solver.paths.signals import NeedsReplay

Frozen: TypeAlias = Any
Key: TypeAlias = tuple[Frozen, ...]
Objects: TypeAlias = list[Any]

PLAIN = frozenset({int, str, type(None)})


class Fixed:
    """A value that needs no copying. It is compared by identity, which is quick."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def thaw(form: Frozen, objects: Objects) -> Any:
    """A value like the one that was frozen, sharing nothing mutable with it."""
    kind = type(form)
    if kind is tuple:
        return form[0](form, objects)
    return form.value if kind is Fixed else form


def thaw_all(forms: Sequence[Frozen], objects: Objects) -> list[Any]:
    """The values of several forms that were frozen together."""
    values = []
    for form in forms:
        kind = type(form)
        if kind is tuple:
            values.append(form[0](form, objects))
        else:
            values.append(form.value if kind is Fixed else form)
    return values


def recall(form: Frozen, objects: Objects) -> Any:
    return objects[form[1]]


def flat_list(form: Frozen, objects: Objects) -> Any:
    value = list(form[1])
    objects.append(value)
    return value


def nested_list(form: Frozen, objects: Objects) -> Any:
    value: list[Any] = []
    objects.append(value)
    value += thaw_all(form[1], objects)
    return value


def plain_dict(form: Frozen, objects: Objects) -> Any:
    value: dict[Any, Any] = {}
    objects.append(value)
    value.update(zip(thaw_all(form[1], objects), thaw_all(form[2], objects)))
    return value


def counter(form: Frozen, objects: Objects) -> Any:
    value: Any = dict.__new__(Counter)
    objects.append(value)
    dict.update(value, zip(thaw_all(form[1], objects), thaw_all(form[2], objects)))
    return value


def flat_object(form: Frozen, objects: Objects) -> Any:
    value = object.__new__(form[1])
    objects.append(value)
    value.__dict__.update(zip(form[2], form[3]))
    return value


def plain_object(form: Frozen, objects: Objects) -> Any:
    _, kind, names, values = form
    value = object.__new__(kind)
    objects.append(value)
    # A new dict, since its own would compare a sealed name with those that its class has met.
    object.__setattr__(value, "__dict__", dict(zip(names, thaw_all(values, objects))))
    return value


def any_object(form: Frozen, objects: Objects) -> Any:
    """An instance of a class with slots, or of one built on a container."""
    _, kind, base, setting, contents, places, values = form
    value = base.__new__(kind)
    objects.append(value)
    setting = thaw(setting, objects)
    items = thaw_all(contents, objects)
    if base is set:
        set.update(value, _in_order(items, set()))
    elif base is deque:
        deque.__init__(value, items, setting)
    elif base is list:
        list.extend(value, items)
    elif base in (dict, defaultdict, OrderedDict):
        for key, item in zip(items[::2], items[1::2], strict=True):
            base.__setitem__(value, key, item)
        if base is defaultdict:
            value.default_factory = setting
    elif base is not object:
        base.__init__(value, *items)
    _set_attributes(value, places, thaw_all(values, objects))
    return value


def plain_set(form: Frozen, objects: Objects) -> Any:
    value: set[Any] = set()
    objects.append(value)  # first, since a member may hold the set
    return _in_order(thaw_all(form[1], objects), value)


def record(form: Frozen, objects: Objects) -> Any:
    """A tuple, a frozen set or a frozen dataclass that holds something mutable."""
    _, kind, base, places, parts = form
    values = thaw_all(parts, objects)
    if base is not object:
        return base.__new__(kind, values)
    value = object.__new__(kind)
    _set_attributes(value, places, values)
    return value


def numbered(form: Frozen, objects: Objects) -> Any:
    """A value that cannot exist before its parts do, and so is numbered after them."""
    value = thaw(form[1], objects)
    objects.append(value)
    return value


def called(form: Frozen, objects: Objects) -> Any:
    """The result of a call, then given a state as `pickle` would give it."""
    _, maker, arguments, state = form
    value = maker(*thaw_all(arguments, objects))
    if state is not None and type(value).__module__ == "itertools":
        with warnings.catch_warnings(action="ignore"):  # deprecated from Python 3.12
            value.__setstate__(thaw(state, objects))
    elif state is not None:
        value.__setstate__(thaw(state, objects))
    return value


def cell(form: Frozen, objects: Objects) -> Any:
    value = CellType()
    objects.append(value)
    if len(form) > 1:
        value.cell_contents = thaw(form[1], objects)
    return value


def function(form: Frozen, objects: Objects) -> Any:
    _, home, name, shared, parts = form
    code, namespace = home.value
    defaults, keywords, attributes, *captured = thaw_all(parts, objects)
    cells = [
        value if is_cell else CellType(value)
        for is_cell, value in zip(shared, captured, strict=True)
    ]
    value = FunctionType(code, namespace, name, defaults, tuple(cells))
    value.__kwdefaults__ = dict(keywords) if keywords else None
    for word, attribute in attributes or ():
        setattr(value, word, attribute)
    return value


def check_position(backwards: bool, items: Any, position: int) -> None:
    """Python would move a copy of an iterator back to the end of a list that has shrunk."""
    if position + backwards > len(items):
        raise NeedsReplay("a list has shrunk behind the loop that goes through it")


def list_iterator(backwards: bool, items: Any, position: int) -> Any:
    """An iterator at a place in a list, which a helper may have changed since."""
    check_position(backwards, items, position)
    is_list = issubclass(type(items), list)  # not a stand-in, which only says that it is one
    ways: Any = (list.__iter__, list.__reversed__) if is_list else (iter, reversed)
    iterator = ways[backwards](items)
    iterator.__setstate__(position)
    return iterator


def dict_iterator(
    mapping: dict[Any, Any], view: str, backwards: bool, left: int, *keys: Any
) -> Any:
    """A live iterator over a view of `mapping`, with `left` of those `keys` to go."""
    if tuple(mapping) != keys:
        raise NeedsReplay("a helper changes the keys of a dict while a loop goes through it")
    items = getattr(dict, view)(mapping)
    iterator = reversed(items) if backwards else iter(items)
    deque(islice(iterator, len(mapping) - left), 0)
    return iterator


def dict_view(mapping: dict[Any, Any], view: str) -> Any:
    return getattr(dict, view)(mapping)


def array(kind: str, shape: tuple[int, ...], order: Any, data: bytes) -> Any:
    import numpy as np

    return np.frombuffer(data, kind).reshape(shape, order=order).copy(order)


def object_array(shape: tuple[int, ...], *items: Any) -> Any:
    import numpy as np

    return np.fromiter(items, object, len(items)).reshape(shape).copy()


def array_view(base: Any, kind: str, shape: Any, offset: int, strides: Any) -> Any:
    import numpy as np

    return np.ndarray(shape, kind, base, offset, strides)


def _set_attributes(value: Any, places: Sequence[Any], values: Sequence[Any]) -> None:
    for place, item in zip(places, values, strict=True):
        if isinstance(place, str):
            value.__dict__[place] = item
        else:
            place.__set__(value, item)


def _in_order(items: list[Any], value: set[Any]) -> set[Any]:
    """Fill an empty set so that it yields the items in order, if need be in a larger table."""
    value.update(items)
    if items and type(items[0]) is not str and list(value) != items:
        for filler in (0, 5, 19, 77):
            for order in (items, items[::-1], sorted(items, key=hash)):
                value.clear()
                value.update(range(filler))
                for number in range(filler):
                    value.discard(number)
                value.update(order)
                if list(value) == items:
                    return value
        value.clear()
        value.update(items)
    return value
