"""Chooses how each type is frozen. A type whose whole state cannot be seen is `NeedsReplay`."""

import datetime
import enum
import gc
import logging
import operator
import pickle
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from types import (
    BuiltinMethodType,
    CellType,
    EllipsisType,
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any, NoReturn

from oddsmith.dist import Dist
from oddsmith.model.code.source import is_users
from oddsmith.model.rng.generator import Rng
from oddsmith.model.rng.numpy_random import LegacyNumpy, NumpyGenerator
from oddsmith.solver.facts.plain_values import is_record
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.states import callables, thawing
from oddsmith.solver.states.freezing import Freezer, Memo, Way, members, number, numbered
from oddsmith.solver.states.iterators import SetIterator, reduced
from oddsmith.solver.states.thawing import PLAIN, Frozen

_SHARED = (
    *(type, ModuleType, enum.Enum, Rng, LegacyNumpy, NumpyGenerator),
    *(EllipsisType, MethodDescriptorType, WrapperDescriptorType, re.Pattern, logging.Logger),
)
_BY_TEXT = (
    *(bytes, complex, range, Decimal, operator.attrgetter),
    *(datetime.date, datetime.datetime, datetime.time, datetime.timedelta),
)
_VIEWS = {type(getattr({}, view)()): view for view in ("keys", "values", "items")}
_VIEW_ITERATORS = {
    type(how(getattr({}, view)())): (view, how is reversed)
    for view in _VIEWS.values()
    for how in (iter, reversed)
}
# These notice changes to their collection in a way that a copy would not.
_WATCHFUL: Any = (type(iter(deque())), type(reversed(deque())), type(iter(OrderedDict())))
_BASES = (OrderedDict, defaultdict, dict, list, set, deque, SimpleNamespace)


def way_for(kind: type) -> Way:
    """How to freeze the instances of `kind`."""
    module = "" if is_users(kind) else kind.__module__
    numpy = sys.modules.get("numpy")
    if hasattr(kind, "_frozen_form"):
        return lambda freezer, value, memo: value._frozen_form(freezer, memo)
    if issubclass(kind, _SHARED) or (numpy and kind in (numpy.ufunc, type(numpy.sum))):
        return lambda freezer, value, memo: freezer.share(value)
    if kind in (float, Fraction) or module.startswith("flint"):
        return _number
    if kind in _BY_TEXT:
        return lambda freezer, value, memo: freezer.intern((kind, repr(value)), value)
    if numpy and issubclass(kind, numpy.generic) and kind is not numpy.void:
        return lambda freezer, value, memo: freezer.intern((value.dtype, value.tobytes()), value)
    if numpy and kind is numpy.ndarray:
        return _array
    pandas = sys.modules.get("pandas")
    if pandas and kind in (pandas.Series, pandas.DataFrame):
        has_views = int(pandas.__version__.partition(".")[0]) < 3
        return _refuse if has_views else _table_of_truths
    if kind in _WATCHFUL:
        return _refuse
    if kind in _WAYS:
        return _WAYS[kind]
    if kind in _VIEWS or kind in _VIEW_ITERATORS:
        return _dict_part
    if module in ("builtins", "itertools", "collections", "_collections") and (
        hasattr(kind, "__next__") or kind in (slice, bytearray)
    ):
        return _reduced
    return _way_for_class(kind)


def _way_for_class(kind: type) -> Way:
    if issubclass(kind, tuple | frozenset):
        return partial(_collection, is_record(kind))
    if issubclass(kind, BaseException):
        base: Any = next(c for c in kind.__mro__ if c.__module__ == "builtins")
    else:
        base = next((c for c in _BASES if issubclass(kind, c)), object)
    added = [c for c in kind.__mro__ if c not in base.__mro__]
    if kind is object or any(_is_written_in_c(c) or "__del__" in vars(c) for c in added):
        return _refuse
    slots = tuple(
        member
        for c in added
        for member in vars(c).values()
        if isinstance(member, MemberDescriptorType)
    )
    if issubclass(kind, BaseException):  # such as `errno`; setting one to None is not the same
        fields = [
            m
            for c in base.__mro__[:-2]
            for m in vars(c).values()
            if isinstance(m, MemberDescriptorType)
        ]
        return partial(_exception, base, slots, tuple(fields))
    if base is object and is_record(kind):
        return partial(_frozen_dataclass, slots)
    if base is object and not slots and kind.__dictoffset__:
        return _plain_object
    return partial(_any_object, base, slots)


def _is_written_in_c(kind: type) -> bool:
    immutable, on_heap = 1 << 8, 1 << 9
    if kind.__module__ == "typing":
        return False
    own_maker = isinstance(vars(kind).get("__new__"), BuiltinMethodType)
    return bool(kind.__flags__ & immutable or not kind.__flags__ & on_heap or own_maker)


def _refuse(freezer: Freezer, value: Any, memo: Memo) -> NoReturn:
    raise NeedsReplay(f"it holds a {type(value).__name__}, which cannot be copied, across a draw")


def _number(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    if value != value:  # a list finds a nan only if it is the very same one
        return numbered(value, (thawing.called, float, ("nan",), None), memo)
    return freezer.intern((type(value), value or repr(value)), value)  # zero has two signs


def _item_getter(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    parts = freezer.items(value.__reduce__()[1], memo)
    form = thawing.called, operator.itemgetter, parts, None
    return numbered(value, form, memo) if tuple in map(type, parts) else freezer.intern(form, value)


def _dist(freezer: Freezer, value: Dist, memo: Memo) -> Frozen:
    parts = freezer.pack([*value, *value.values(), value.missing, value.never_ends])
    return freezer.intern((Dist, parts), value)


def _collection(is_value: bool, freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    if getattr(value, "__dict__", None) or hasattr(value, "n_fields"):
        _refuse(freezer, value, memo)
    base: Any = tuple if isinstance(value, tuple) else frozenset
    items = base.__iter__(value)
    parts = freezer.items(items, memo) if base is tuple else freezer.keys(members(items), memo)
    if is_value:
        return freezer.record(value, base, (), parts, memo)
    return numbered(value, (thawing.record, type(value), base, (), parts), memo)


def _attributes(value: Any, slots: tuple[Any, ...]) -> dict[Any, Any]:
    found = dict(getattr(value, "__dict__", ()))
    for slot in slots:
        try:
            found[slot] = slot.__get__(value)
        except AttributeError:
            continue
    return found


def _frozen_dataclass(slots: tuple[Any, ...], freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    found = _attributes(value, slots)
    return freezer.record(value, object, tuple(found), freezer.items(found.values(), memo), memo)


def _plain_object(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    attributes = value.__dict__
    memo[id(value)] = len(memo), value
    parts = tuple(attributes.values())
    if PLAIN.issuperset(map(type, parts)):
        return thawing.flat_object, type(value), tuple(attributes), parts
    return thawing.plain_object, type(value), tuple(attributes), freezer.items(parts, memo)


def _any_object(
    base: Any, slots: tuple[Any, ...], freezer: Freezer, value: Any, memo: Memo
) -> Frozen:
    number(value, memo)
    setting, contents = None, []
    if issubclass(base, dict):
        contents = list(chain.from_iterable(base.items(value)))
        freezer.check_keys(contents[::2] if freezer.unsteady_keys else ())
        setting = value.default_factory if base is defaultdict else None
    elif base is set:
        contents = members(set.__iter__(value))
        freezer.check_keys(contents)
    elif base in (list, deque):
        contents, setting = list(base.__iter__(value)), value.maxlen if base is deque else None
    elif issubclass(base, BaseException):
        contents = list(value.args)
    found = _attributes(value, slots)
    return (
        *(thawing.any_object, type(value), base, freezer.freeze(setting, memo)),
        *(freezer.items(contents, memo), tuple(found), freezer.items(found.values(), memo)),
    )


def _exception(
    base: type,
    slots: tuple[Any, ...],
    fields: tuple[Any, ...],
    freezer: Freezer,
    value: Any,
    memo: Memo,
) -> Frozen:
    held = tuple(field for field in fields if _attributes(value, (field,)).get(field) is not None)
    return _any_object(base, slots + held, freezer, value, memo)


def _counter(freezer: Freezer, value: Counter[Any], memo: Memo) -> Frozen:
    if value.__dict__:
        return _any_object(dict, (), freezer, value, memo)
    memo[id(value)] = len(memo), value
    return thawing.counter, freezer.keys(value, memo), freezer.items(value.values(), memo)


def _dict_part(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    """A view of a dict or an iterator over one. Unlike a pickle, it goes on seeing the dict."""
    mapping = next((part for part in gc.get_referents(value) if isinstance(part, dict)), {})
    if view := _VIEWS.get(type(value)):
        return thawing.called, thawing.dict_view, freezer.items((mapping, view), memo), None
    _pickled(value)
    left = value.__length_hint__()
    parts = freezer.items((mapping, *_VIEW_ITERATORS[type(value)], left, *mapping), memo)
    return numbered(value, (thawing.called, thawing.dict_iterator, parts, None), memo)


def _set_iterator(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    (rest,) = _pickled(value)[1]
    owner = next(iter(gc.get_referents(value)), ())
    parts = freezer.items((owner, len(owner), tuple(rest)), memo)
    return numbered(value, (thawing.called, SetIterator, parts, None), memo)


def _pickled(value: Any) -> Any:
    try:
        return reduced(value) if type(value).__module__ == "itertools" else value.__reduce__()
    except (TypeError, AttributeError, RuntimeError):  # the last: its collection has changed
        raise NeedsReplay(f"it holds a {type(value).__name__} that cannot be copied") from None


def _reduced(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    maker, arguments, *rest = _pickled(value)
    if _would_differ(value, maker, arguments):
        _refuse(freezer, value, memo)
    if rest and maker in (iter, reversed) and _may_shrink(maker, arguments[0]):
        parts = freezer.items((maker is reversed, *arguments, *rest), memo)
        thawing.check_position(maker is reversed, *arguments, *rest)
        return numbered(value, (thawing.called, thawing.list_iterator, parts, None), memo)
    parts = freezer.items(arguments, memo)
    state = freezer.freeze(rest[0], memo) if rest else None
    return numbered(value, (thawing.called, maker, parts, state), memo)


def _would_differ(value: Any, maker: Any, arguments: tuple[Any, ...]) -> bool:
    """Whether what `__reduce__` says of an iterator makes one that goes on in another way."""
    if maker is iter and isinstance(arguments[0], tuple):
        return type(arguments[0]).__iter__ is not tuple.__iter__
    if maker is islice:  # an `accumulate` may pass for one, which would end at its first error
        return type(value) is not islice
    # A finished choice of no items would start again.
    return tuple(map(type, arguments)) == (tuple, int) and not any(arguments)


def _may_shrink(maker: Any, items: Any) -> bool:
    return isinstance(items, list | bytearray) or (maker is reversed and is_users(type(items)))


def _array(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    base, kind = value.base, value.dtype
    if kind.names or kind.kind == "T" or not value.flags.writeable:
        _refuse(freezer, value, memo)
    if isinstance(base, type(value)):
        if not (base.flags.c_contiguous or base.flags.f_contiguous):
            _refuse(freezer, value, memo)
        offset = value.__array_interface__["data"][0] - base.__array_interface__["data"][0]
        maker: Any = thawing.array_view
        parts = [base, kind.str, value.shape, offset, value.strides]
    elif base is not None or not (
        value.flags.c_contiguous or (value.flags.f_contiguous and not kind.hasobject)
    ):
        _refuse(freezer, value, memo)  # a copy would not share its memory, or be laid out alike
    elif kind.hasobject:
        maker, parts = thawing.object_array, [value.shape, *value.flat]
    else:
        order = "C" if value.flags.c_contiguous else "F"
        maker, parts = thawing.array, [kind.str, value.shape, order, value.tobytes(order)]
    return numbered(value, (thawing.called, maker, freezer.items(parts, memo), None), memo)


def _table_of_truths(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    """What comparing with a table of pandas gives. Nothing else can see a change to it."""
    labels = [x for axis in value.axes for x in (*axis.tolist(), *axis.names)]
    labels += [value.name] if value.ndim == 1 else []
    is_plain = {*map(type, labels)} <= {int, float, str, type(None)} and not value.attrs
    if not is_plain or value.to_numpy().dtype != bool:
        _refuse(freezer, value, memo)
    if vars(value).keys() - vars(pickle.loads(saved := pickle.dumps(value))).keys():
        _refuse(freezer, value, memo)  # the model has given it an attribute
    parts = freezer.items([saved], memo)
    return numbered(value, (thawing.called, pickle.loads, parts, None), memo)


_WAYS: dict[type, Way] = {
    Dist: _dist,
    operator.itemgetter: _item_getter,
    CellType: callables.freeze_cell,
    FunctionType: callables.freeze_function,
    MethodType: callables.freeze_method,
    BuiltinMethodType: callables.freeze_method,
    MethodWrapperType: callables.freeze_method,
    partial: callables.freeze_partial,
    type(iter(set())): _set_iterator,
    Counter: _counter,
}
