"""What the compiler knows about a value's type, and how two such facts join.

Every value is a fixed number of 64-bit words. A `Slot` holds the type of one variable, field or
list item; it only ever widens, and the program is lowered again until no slot changes. Mutable
objects that can meet in one slot share a `Heap` node, and so one layout.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from oddsmith.compiler.refusals import Unsupported

MAX_RECORD = 8
"""Longer tuples live in memory, not in registers."""

_MAX_DEPTH = 7
_MAX_MEMBERS = 40


class Type:
    """A static type. `cls` is the class of its values.

    Types with the same `shape`, such as two lists, join to one type. Others join to an `Either`.
    """

    cls: Any

    @property
    def width(self) -> int:
        return 1

    @property
    def shape(self) -> str:
        return f"{getattr(self.cls, '__name__', '')} {id(self.cls)}"

    @property
    def inner(self) -> tuple["Type", ...]:
        return ()


@dataclass(frozen=True)
class Scalar(Type):
    """A number or a string. An `interned` string equals another only if it is the same one."""

    cls: type
    interned: bool = False


INT, FLOAT, BOOL = Scalar(int), Scalar(float), Scalar(bool)
NP_INT, NP_FLOAT, NP_BOOL = Scalar(np.int64), Scalar(np.float64), Scalar(np.bool_)
LABEL, TEXT = Scalar(str, interned=True), Scalar(str)
INTS, FLOATS, BOOLS = (INT, NP_INT), (FLOAT, NP_FLOAT), (BOOL, NP_BOOL)
NUMPY = (NP_INT, NP_FLOAT, NP_BOOL)
NUMBERS = (*INTS, *FLOATS, *BOOLS)


class Fixed(Type):
    """One object known while compiling, such as None, a function or a class. It takes no words."""

    def __init__(self, obj: Any) -> None:
        self.obj, self.cls = obj, type(obj)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fixed) and other.obj is self.obj

    @property
    def width(self) -> int:
        return 0

    @property
    def shape(self) -> str:
        return f"~{id(self.obj)}"


class Unstorable(Type):
    """A generator or closure that is inlined where it is used, and so cannot be stored."""

    cls = object

    @property
    def width(self) -> int:
        return 0


@dataclass(frozen=True)
class Record(Type):
    """A short tuple, or another immutable group of values, held side by side."""

    cls: Any
    items: tuple[Type, ...]

    @cached_property
    def width(self) -> int:
        return sum(item.width for item in self.items)

    @property
    def shape(self) -> str:
        is_long = self.cls is tuple and len(self.items) > MAX_RECORD  # and so of mixed items
        return f"{super().shape} {len(self.items)}" if is_long else super().shape

    @property
    def inner(self) -> tuple[Type, ...]:
        return self.items


@dataclass(frozen=True)
class Row(Type):
    """A tuple of any length, in memory."""

    item: Type
    cls: Any = tuple

    @property
    def inner(self) -> tuple[Type, ...]:
        return (self.item,)


@dataclass(frozen=True)
class Either(Type):
    """One of several shapes: a word that says which, then that member's words."""

    members: tuple[Type, ...]
    cls: Any = object

    @cached_property
    def width(self) -> int:
        return 1 + max(member.width for member in self.members) if self.members else 0

    @property
    def inner(self) -> tuple[Type, ...]:
        return self.members


NEVER = Either(())


class Inference:
    """The slots and heap nodes that outlast a pass, each under the site that it belongs to."""

    def __init__(self) -> None:
        self.changed = False
        self._slots: dict[object, Slot] = {}
        self._heaps: dict[object, Heap] = {}

    def slot(self, site: object) -> "Slot":
        if site not in self._slots:
            self._slots[site] = Slot(self)
        return self._slots[site]

    def heap(self, site: object, cls: type) -> "Heap":
        if (site, cls) not in self._heaps:
            self._heaps[site, cls] = Heap(self, cls)
        return self._heaps[site, cls]

    def heaps(self, cls: type) -> list["Heap"]:
        return [node for node in self._heaps.values() if node.cls is cls]


class Slot:
    """The join of all the types that are put in one place."""

    def __init__(self, inference: Inference) -> None:
        self.type: Type = NEVER
        self._inference = inference

    def widen(self, typ: Type) -> Type:
        if typ != self.type:
            check_storable(typ)
            before = self.type
            joined = join(before, typ)
            # Joining cyclic objects can come back and widen this very slot.
            self.type = joined if self.type is before else join(self.type, joined)
            self._inference.changed |= self.type != before
        return self.type


class Heap(Type):
    """A mutable object in memory: a node of a union-find forest, whose root has the fields."""

    def __init__(self, inference: Inference, cls: type) -> None:
        self.cls = cls
        self._inference = inference
        self._parent: Heap | None = None
        self._fields: dict[str, Slot] = {}
        self._marks: set[str | int] = set()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Heap) and other.root is self.root

    @property
    def root(self) -> "Heap":
        node = self
        while node._parent is not None:
            node = node._parent
        return node

    @property
    def fields(self) -> dict[str, Slot]:
        return self.root._fields

    @property
    def marks(self) -> set[str | int]:
        """What has been seen of any of these objects, such as that one is a constant."""
        return self.root._marks

    def field(self, name: str) -> Slot:
        if name not in self.fields:
            self.fields[name] = Slot(self._inference)
            self._inference.changed = True
        return self.fields[name]

    def mark(self, fact: str | int) -> None:
        self._inference.changed |= fact not in self.marks
        self.marks.add(fact)

    def unify(self, other: "Heap") -> None:
        kept, merged = self.root, other.root
        if kept is not merged:
            merged._parent = kept
            kept._marks |= merged._marks
            self._inference.changed = True
            for name, slot in list(merged._fields.items()):
                kept.field(name).widen(slot.type)


def members(typ: Type) -> tuple[Type, ...]:
    """The shapes that a value of this type can have."""
    return typ.members if isinstance(typ, Either) else (typ,)


def join(first: Type, second: Type) -> Type:
    """The narrowest type that holds the values of both.

    >>> join(Record(tuple, (INT,)), Record(tuple, (INT, INT))) == Row(INT)
    True
    """
    if first == second:
        return first
    by_shape = {member.shape: member for member in members(first)}
    for member in members(second):
        rival = by_shape.get(member.shape)
        by_shape[member.shape] = member if rival is None else _join_alike(rival, member)
    if len(by_shape) == 1:
        return by_shape.popitem()[1]
    if len(by_shape) > _MAX_MEMBERS:
        raise Unsupported("one variable or list holds too many types", "Keep to a few")
    joined = Either(tuple(by_shape[shape] for shape in sorted(by_shape)))
    check_storable(joined)
    return joined


def join_all(types: Any) -> Type:
    nothing: Type = NEVER
    return reduce(join, types, nothing)


def is_storable(typ: Type) -> bool:
    return not isinstance(typ, Unstorable) and all(map(is_storable, typ.inner))


def check_storable(typ: Type) -> None:
    if not is_storable(typ):
        raise _unstorable()
    if _depth(typ) > _MAX_DEPTH:
        raise Unsupported("tuples nested this deep do not compile", "Use a list or a flat tuple")


def _unstorable() -> Unsupported:
    return Unsupported(
        "keeping a generator, or a function that shares changing variables, does not compile",
        "Wrap the generator in list(), or pass the variables as arguments",
    )


def _depth(typ: Type) -> int:
    return max(map(_depth, typ.inner), default=0) + isinstance(typ, Record | Row)


def _join_alike(first: Type, second: Type) -> Type:
    if first == second:
        return first
    if isinstance(first, Heap) and isinstance(second, Heap):
        first.unify(second)
        return first
    if isinstance(first, Scalar):
        return TEXT
    if isinstance(first, Unstorable):
        raise _unstorable()
    if isinstance(first, Record) and isinstance(second, Record):
        same_length = len(first.items) == len(second.items)
        if same_length:
            return Record(first.cls, tuple(map(join, first.items, second.items)))
    return Row(join_all((*first.inner, *second.inner)))


def within(typ: Type) -> list[Type]:
    """A type, and those of everything that its values can hold, however deep."""
    found, seen = [typ], set()
    for one in found:
        found += one.inner
        if isinstance(one, Heap) and id(one.root) not in seen:
            seen.add(id(one.root))
            found += [slot.type for slot in one.fields.values()]
    return found
