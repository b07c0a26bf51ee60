"""Gives a type to each Python object that exists before the game: globals, defaults, parameters."""

from __future__ import annotations

import enum
import functools
import math
import operator
from collections import Counter, defaultdict, deque
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from oddsmith.compiler import library
from oddsmith.compiler.layout import arena, classes, types
from oddsmith.compiler.layout.types import Fixed, Heap, Inference, Record, Row, Type
from oddsmith.compiler.library import callables
from oddsmith.compiler.library.containers import counters, dicts, hash_tables, sequences, sets
from oddsmith.compiler.library.numpy import matrices
from oddsmith.compiler.llvm.code import float_word
from oddsmith.model.rng.recognition import draw_method, generator_kind

_SCALARS: dict[type, Type] = {
    int: types.INT,
    float: types.FLOAT,
    bool: types.BOOL,
    str: types.LABEL,
    np.str_: types.LABEL,
    np.int64: types.NP_INT,
    np.float64: types.NP_FLOAT,
    np.bool_: types.NP_BOOL,
}
_TABLES: dict[type, type] = {
    dict: dicts.Dict,
    defaultdict: dicts.DefaultDict,
    Counter: counters.Counter,
    set: sets.Set,
    frozenset: sets.FrozenSet,
}


class Constants:
    """The types and contents of objects. What has no compiled form is `Fixed`, and opaque."""

    def __init__(self, inference: Inference) -> None:
        self.nested: set[int] = set()
        """The ids of the objects that were met inside others."""
        self.tables: list[Any] = []
        self._inference = inference
        self._met_numpy_text = False
        self._types: dict[int, tuple[Any, Type]] = {}
        self._contents: dict[int, Any] = {}
        self._big: dict[int, int] = {}

    def type_of(self, obj: Any) -> Type:
        if type(obj) is int and not -(2**63) <= obj < 2**63:
            return Fixed(self._big.setdefault(obj, obj))
        if type(obj) is np.str_ and not self._met_numpy_text:
            self._met_numpy_text = self._inference.changed = True
        if type(obj) in _SCALARS:
            is_nan = isinstance(obj, float) and math.isnan(obj)
            return Fixed(math.nan) if is_nan else _SCALARS[type(obj)]
        if id(obj) not in self._types:
            self._types[id(obj)] = (obj, self._classify(obj))
        return self._types[id(obj)][1]

    def contents(self, obj: Any) -> Any:
        """The items of a record or a sequence, or the fields of an instance by name."""
        self.type_of(obj)
        return self._contents[id(obj)]

    def shares_memory(self, obj: Any) -> bool:
        """Whether this is an array whose items the model can also see through another."""
        return isinstance(obj, np.ndarray) and any(
            isinstance(other, np.ndarray) and other is not obj and np.shares_memory(obj, other)
            for other, _ in self._types.values()
        )

    def has_numpy_text(self) -> bool:
        """Whether a string might be an `np.str_`, which has no type of its own."""
        items = map(arena.item_type, self._inference.heaps(np.ndarray))
        return self._met_numpy_text or any(
            one.cls is str for item in items for one in types.members(item)
        )

    def _classify(self, obj: Any) -> Type:
        if found := _as_record(obj):
            cls, self._contents[id(obj)] = found
            items = tuple(map(self._inner_type, found[1]))
            if cls is tuple and len(items) > types.MAX_RECORD:
                return Row(types.join_all(items))
            return Record(cls, items)
        if not (found := _as_heap(obj)):
            return Fixed(obj)
        cls, contents = found
        node = self._inference.heap(cls if isinstance(obj, enum.Enum) else id(obj), cls)
        node.mark(arena.CONSTANT)
        self._types[id(obj)], self._contents[id(obj)] = (obj, node), contents
        if type(obj) in _TABLES:
            self.tables.append(obj)
        named = contents.items() if isinstance(contents, dict) else (("item", x) for x in contents)
        for name, item in named:
            typ = self._inner_type(item)
            node.field(name).widen(typ)
        return node

    def _inner_type(self, obj: Any) -> Type:
        typ = self.type_of(obj)
        if isinstance(typ, Heap):
            self.nested.add(id(obj))
        return typ


class Roots:
    """The table of constants that compiled code reads at run time, side by side."""

    def __init__(self) -> None:
        self.entries: list[tuple[Any, Type]] = []
        self._offsets: dict[object, int] = {}
        self._words = 0

    def offset_of(self, key: object, obj: Any, typ: Type) -> int:
        """Where an object's first word is. It is added unless `key` is there already."""
        if key not in self._offsets:
            self._offsets[key] = self._words
            self._words += typ.width
            self.entries.append((obj, typ))
        return self._offsets[key]


def number_word(number: Any) -> int:
    return float_word(number) if isinstance(number, float) else int(number)


def _as_record(obj: Any) -> tuple[Any, tuple[Any, ...]] | None:
    cls = type(obj)
    if cls is tuple or (isinstance(obj, tuple) and hasattr(cls, "_fields")):
        return cls, tuple(obj)
    if cls is slice:
        return sequences.Slice, (obj.start, obj.stop, obj.step)
    if cls is range:
        bounds = (obj.start, obj.stop, obj.step)
        return (range, bounds) if max(map(abs, bounds)) < 2**63 else None
    if library.is_by_value(cls):
        return cls, tuple(vars(obj).values())
    if (source := generator_kind(obj)) and not classes.is_users_generator(obj):
        return library.GENERATORS[source], ()
    if method := draw_method(obj):
        generator = library.GENERATORS[method[0]]
        function = getattr(generator, method[1], None)
        return function and (callables.Bound, (function, generator()))
    if cls is MethodType and isinstance(obj.__func__, FunctionType):
        return callables.Bound, (obj.__func__, obj.__self__)
    if cls is functools.partial:
        keywords = callables.keywords_named(tuple(obj.keywords))(tuple(obj.keywords.values()))
        return callables.Partial, (obj.func, obj.args, keywords)
    if cls is operator.itemgetter:
        return callables.ItemGetter, (obj.__reduce__()[1],)
    if cls is np.ndarray and obj.ndim == 2 and _is_plain_array(obj):
        return matrices.Matrix, (list(obj),)
    return None


def _as_heap(obj: Any) -> tuple[type, Any] | None:
    cls = type(obj)
    if cls in (list, deque):
        return cls, list(obj)
    if cls is np.ndarray:
        return (cls, list(obj)) if obj.ndim == 1 and _is_plain_array(obj) else None
    if cls in _TABLES:
        fields: dict[str, Any] = {
            "_keys": list(obj),
            "_slots": [0] * hash_tables.slots_for(len(obj)),
        }
        if isinstance(obj, dict):
            fields |= {"_values": list(obj.values()), "_removals": 0}
        else:
            fields["_bits"] = sets.INDEXED
        if cls is defaultdict:
            fields["_factory"] = obj.default_factory
        return _TABLES[cls], fields
    if classes.is_plain(cls):
        return cls, classes.attributes_of(obj)
    return None


def _is_plain_array(array: Any) -> bool:
    return array.dtype.type in _SCALARS and array.size > 0
