"""Walks from a model to everything that outlives a game: helpers, globals, objects, generators."""

import enum
import gc
import importlib
import queue
import random
import sys
from argparse import Namespace
from collections import UserDict, UserList, defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import MISSING, dataclass, field
from functools import cached_property, partial, partialmethod
from operator import attrgetter, methodcaller
from types import (
    BuiltinFunctionType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

from oddsmith.model.code.cells import ABSENT, Cell
from oddsmith.model.code.mentions import names_in, uses
from oddsmith.model.code.source import is_users
from oddsmith.model.rng.recognition import draw_method, generator_kind

ATOMS = frozenset({int, float, bool, str, bytes, complex, range, type(None)})
OPERATION = "<operation>"
"""Among names, stands for code that may call a special method such as `__eq__`."""
_PLAIN_CONTAINERS = (list, set, frozenset, dict)
_WRAPPERS = (staticmethod, classmethod, property, cached_property, partialmethod, MethodType)
_VIEWS = (*map(type, ({}.keys(), {}.values(), {}.items())), MappingProxyType)
_GETTERS = (getattr, attrgetter, methodcaller)
_MADE_IN_C = (
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    WrapperDescriptorType,
)
_WRAPPED = ("__func__", "__self__", "fget", "fset", "func", "args", "keywords")


@dataclass
class Reach:
    """What a model can get at.

    `names` gives, by `id`, the variables and attributes through which a value is reached; an item
    of a container has the container's names.
    """

    functions: list[FunctionType] = field(default_factory=list)
    modules: list[ModuleType] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    namespaces: list[Any] = field(default_factory=list)
    names: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    mentioned: set[str] = field(default_factory=set)
    pinned: set[int] = field(default_factory=set)
    """The `id` of each value that is held by something other than a variable, a list or a dict."""
    nested: set[int] = field(default_factory=set)
    """The `id` of each value that is an item of another, and so has that one's names."""


def reach_of(function: FunctionType, arguments: dict[str, Any], rules: Iterable[Any] = ()) -> Reach:
    """Everything that `function` can get at, given `arguments` and `rules` that decide for it."""
    return _Walk().run(function, arguments, rules)


def mentions(names: set[str], reach: Reach) -> set[str]:
    """`names`, and all that is mentioned by the functions which they may lead to."""
    found = set(names)
    waiting = list(reach.functions)
    while called := [function for function in waiting if _goes_by(function, found, reach)]:
        waiting = [function for function in waiting if function not in called]
        found = found.union([OPERATION], *map(names_in, called))
    return found


def _goes_by(function: FunctionType, names: set[str], reach: Reach) -> bool:
    if function.__name__ in ("__init__", "__post_init__", "__new__"):
        owner = function.__qualname__.split(".")[-2:][0]
        classes = [kind for kind in reach.namespaces if getattr(kind, "__name__", "") == owner]
        named = any(names.intersection(reach.names[id(kind)]) for kind in classes)
        return OPERATION in names and (named or not classes)
    implicit = function.__name__.startswith("__") and OPERATION in names
    return implicit or bool(names & set(reach.names[id(function)]))


def has_attributes(value: object) -> bool:
    """Whether `value` is an object whose attributes are part of the rules."""
    if isinstance(value, type | ModuleType | enum.Enum):
        return False
    return isinstance(value, SimpleNamespace | Namespace | UserDict | UserList) or is_users(
        type(value)
    )


def is_special_method(name: str, member: object) -> bool:
    """Whether Python may run this member of a class by itself, however it was made."""
    special = name.startswith("__") and name.endswith("__")
    runs = callable(member) or hasattr(type(member), "__get__")
    # Python 3.14's `__annotate_func__` holds the whole class, and no game calls it.
    pythons = isinstance(member, (*_MADE_IN_C, BuiltinFunctionType)) or name == "__annotate_func__"
    return special and runs and not pythons


def is_array(value: object) -> bool:
    """Whether `value` is a NumPy array, without importing NumPy."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def is_random(value: object) -> bool:
    """Whether `value` is a generator or one of its methods, or a tuple or partial holding one."""
    if type(value) in ATOMS or type(value) in _PLAIN_CONTAINERS:
        return False
    if isinstance(value, tuple):
        return any(map(is_random, value))
    if isinstance(value, partial):
        return is_random((value.func, *value.args, *value.keywords.values()))
    if isinstance(value, staticmethod):
        return is_random(value.__func__)
    return bool(generator_kind(value) or draw_method(value))


class _Walk:
    def __init__(self) -> None:
        self.reach = Reach()
        self.queue: deque[tuple[Any, str]] = deque()
        self.known: set[tuple[int, Any]] = set()
        self.scopes: list[Any] = []
        self.by_string = False
        """Whether an attribute may be got by a name that is not written as one."""

    def run(self, function: FunctionType, arguments: dict[str, Any], rules: Iterable[Any]) -> Reach:
        self.queue.append((function, function.__name__))
        self.queue.extend((rule, "decide") for rule in rules)
        for name in arguments:
            self.hold(Cell(arguments, name), name)
        while self.queue:
            while self.queue:
                self.visit(*self.queue.popleft())
            # Of a class or module only the members that some code names can be reached.
            for scope in self.scopes:
                self.members(scope)
        return self.reach

    def hold(self, cell: Cell, name: str) -> None:
        if cell.identity not in self.known:
            self.known.add(cell.identity)
            self.reach.cells.append(cell)
            self.queue.append((cell.get(), name))

    def visit(self, value: Any, name: str) -> None:
        if type(value) in ATOMS or value is ABSENT:
            return
        self.by_string |= any(value is getter or type(value) is getter for getter in _GETTERS)
        flat = type(value) in (list, tuple, set, frozenset) and ATOMS.issuperset(map(type, value))
        if flat and type(value) is tuple:
            return
        names = self.reach.names[id(value)]
        if name in names:
            return
        names.append(name)
        if len(names) == 1:
            self.reach.values.append(value)
        if flat:  # the rows of a large table, which must be quick to pass
            return
        if len(names) == 1:
            self.look_inside(value)
        items = [item for item in self.items(value) if type(item) not in ATOMS]
        self.queue.extend((item, name) for item in items)
        self.reach.nested.update(map(id, items))
        if not isinstance(value, list | dict):
            self.reach.pinned.update(map(id, items))

    def items(self, value: Any) -> Iterator[Any]:
        """What is reached through `value` under no name of its own."""
        if isinstance(value, dict):
            yield from (*dict.keys(value), *dict.values(value))
            yield getattr(value, "default_factory", None) if type(value) is defaultdict else None
        elif isinstance(value, list | tuple | set | frozenset | deque):
            yield from value
        elif is_array(value) and value.dtype == object:
            yield from value.flat
        elif isinstance(value, (*_WRAPPERS, partial)):
            yield from (getattr(value, part, None) for part in _WRAPPED)
        elif isinstance(value, type):
            yield from filter(is_users, value.__bases__)
            yield from value.__members__.values() if issubclass(value, enum.Enum) else ()
        elif isinstance(value, memoryview):
            yield value.obj
        elif isinstance(value, _VIEWS):
            yield from gc.get_referents(value)
        elif isinstance(value, queue.Queue):
            yield value.queue
        elif isinstance(value, enum.Enum):
            yield value.value
        elif callable(value) and not is_users(value):
            yield getattr(value, "__dict__", {}).get("__wrapped__")
            owner = getattr(value, "__self__", None)  # of a built-in method, such as DECK.pop
            yield None if isinstance(owner, ModuleType) else owner
        if is_users(type(value)):
            yield type(value)

    def look_inside(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            if is_users(value):
                self.function(value)
        elif isinstance(value, type | ModuleType):
            if is_users(value) and not generator_kind(value):
                self.scopes.append(value)
                if isinstance(value, type):
                    self.reach.namespaces.append(value)
                elif value not in self.reach.modules:
                    self.reach.modules.append(value)
        elif isinstance(value, dict | list):
            for key, item in dict.items(value) if isinstance(value, dict) else enumerate(value):
                if is_random(item):
                    self.reach.cells.append(Cell(value, key))
        if has_attributes(value) or (isinstance(value, enum.Enum) and is_users(type(value))):
            self.attributes(value)

    def function(self, function: FunctionType) -> None:
        self.reach.functions.append(function)
        self.reach.mentioned |= names_in(function)
        self.by_string |= any(getter.__name__ in self.reach.mentioned for getter in _GETTERS)
        code = function.__code__
        module = sys.modules.get(function.__globals__.get("__name__", ""))
        if module and vars(module) is function.__globals__ and module not in self.reach.modules:
            self.reach.modules.append(module)
        for use in uses(code):
            if use.is_global:
                self.hold(Cell(function.__globals__, use.name), use.name)
            elif use.operation == "IMPORT_NAME":
                # Now, so that generators which the module makes are there to be captured.
                with suppress(Exception):
                    self.queue.append((importlib.import_module(use.name), use.name))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self.hold(Cell(cell, name), name)
        positional = code.co_varnames[: code.co_argcount]
        self.queue.extend(zip((function.__defaults__ or ())[::-1], positional[::-1], strict=False))
        self.reach.pinned.update(map(id, function.__defaults__ or ()))
        if is_random(function.__defaults__):
            self.reach.cells.append(Cell(function, "__defaults__"))
        for name in function.__kwdefaults__ or ():
            self.hold(Cell(function.__kwdefaults__, name), name)
        self.attributes(function)

    def attributes(self, value: Any) -> None:
        if isinstance(attributes := getattr(value, "__dict__", None), dict):
            self.reach.namespaces.append(attributes)
            for name in list(attributes):
                if not (name.startswith("_") and name.endswith("_")) or name == "__wrapped__":
                    self.hold(Cell(attributes, name), name)
        for base in filter(is_users, type(value).__mro__):
            for name, member in vars(base).items():
                if isinstance(member, MemberDescriptorType) and not isinstance(
                    value, random.Random
                ):
                    self.hold(Cell(value, name), name)

    def members(self, scope: Any) -> None:
        mentioned = self.reach.mentioned
        is_class = isinstance(scope, type)
        for name, member in list(vars(scope).items()):
            if name.startswith("__") and name.endswith("__"):
                wanted = is_class and is_special_method(name, member)
            else:
                # Enum and `dict` call `_missing_` and `keys` unasked.
                implied = is_class and name in ("_missing_", "keys") and callable(member)
                named = name in mentioned or (self.by_string and not name.startswith("_"))
                wanted = named or implied or is_random(member)
            if wanted:
                self.hold(Cell(scope if is_class else vars(scope), name), name)
        for declared in vars(scope).get("__dataclass_fields__", {}).values():
            factory = declared.default_factory
            if factory is not MISSING and id(factory) not in self.reach.names:
                self.queue.append((factory, scope.__name__))
