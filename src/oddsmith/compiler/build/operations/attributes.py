"""Attributes and methods. The methods of built-in types are found in the library."""

from __future__ import annotations

import dataclasses
import enum
import inspect
from fractions import Fraction
from types import FunctionType, MemberDescriptorType, ModuleType, NoneType
from typing import Any

import numpy as np

from oddsmith.compiler import library
from oddsmith.compiler.build import constants, flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.layout import arena, classes
from oddsmith.compiler.layout.types import Fixed, Heap, Record, Type, Unstorable
from oddsmith.compiler.layout.values import UNKNOWN, Value, boolean, fixed, known, parts, record
from oddsmith.compiler.library import intrinsics, objects
from oddsmith.compiler.library.callables import Bound
from oddsmith.compiler.library.numpy.matrices import Matrix
from oddsmith.compiler.refusals import Mismatch, Unsupported
from oddsmith.dist import Dist
from oddsmith.model.code.source import is_generated, is_users

_ABSENT: Any = object()
_IN_WORDS = {NoneType: "None", np.ndarray: "an array", Matrix: "an array of two dimensions"}
_ENUM_FIELDS = {"name": "_name_", "value": "_value_"}


def python_class(typ: Type) -> type:
    """The class that the interpreter's value would have."""
    cls = typ.cls
    if not isinstance(cls, type):
        return FunctionType
    found: type = getattr(cls, "stands_for", cls) if library.is_ours(cls) else cls
    return found


def check_class_is_known(cx: Context, typ: Type) -> None:
    if typ.cls is str and cx.frame.routine.is_users and cx.findings.constants.has_numpy_text():
        raise Unsupported(
            "telling NumPy's strings from Python's does not compile", "Use isinstance(value, str)"
        )


def describe(typ: Type) -> str:
    if isinstance(typ, Unstorable):
        return "a generator or nested function"
    cls = python_class(typ)
    article = "an" if cls.__name__[0] in "aeiouAEIOU" else "a"
    return _IN_WORDS.get(cls, f"{article} {cls.__name__}")


def method_of(typ: Type, name: str) -> FunctionType | None:
    """The function that gives a method of this type, if there is one that compiles."""
    found = _ABSENT if isinstance(typ, Fixed) else _class_attribute(_bases(typ.cls), name)
    return found if isinstance(found, FunctionType) else None


def attribute(cx: Context, value: Value, name: str) -> Value:
    return flow.split(cx, value, lambda one: _attribute(cx, one, _mangled(cx, name)))


def set_attribute(cx: Context, target: Value, name: str, value: Value) -> None:
    flow.split(cx, target, lambda one: _set_attribute(cx, one, _mangled(cx, name), value))


def _attribute(cx: Context, value: Value, name: str) -> Value:
    typ = value.type
    if isinstance(typ, Fixed):
        return _of_object(cx, typ.obj, name)
    if typ.cls is objects.Super:
        cls, receiver = parts(value)
        if name == "__init__":
            return record([fixed(intrinsics.initialise_after), value], Bound)

        def inherited(one: Value) -> Value:
            later = [library.methods_class(base) for base in classes.bases_after(cls, one)]
            return _from_class(cx, one, name, _class_attribute(later, name))

        return flow.split(cx, receiver, inherited)
    if name == "__class__":
        check_class_is_known(cx, typ)
        return fixed(python_class(typ))
    if isinstance(typ, Record) and name in (names := _field_names(typ.cls)):
        return parts(value)[names.index(name)]
    found = _class_attribute(_bases(typ.cls), name)
    if not isinstance(typ, Heap) or arena.is_sequence(typ) or isinstance(found, property):
        return _from_class(cx, value, name, found)
    if issubclass(typ.cls, enum.Enum):
        name = _ENUM_FIELDS.get(name, name)
    if name not in typ.fields:
        return _from_class(cx, value, name, found)
    if library.is_ours(typ.cls):
        return memory.read_field(cx, value, name)
    if (obj := known(value)) is not UNKNOWN and name in cx.findings.constants.contents(obj):
        return constants.constant(cx, cx.findings.constants.contents(obj)[name])
    return flow.choose(
        cx,
        boolean(memory.has_field(cx, value, name)),
        lambda: memory.read_field(cx, value, name),
        lambda: (
            cx.give_up(f"{name!r} is not set")
            if found is _ABSENT
            else _from_class(cx, value, name, found)
        ),
    )


def _set_attribute(cx: Context, target: Value, name: str, value: Value) -> None:
    typ = target.type
    if isinstance(typ, Fixed) and typ.obj is not None:
        raise Unsupported(
            f"setting {name!r} on an object made outside the game does not compile",
            "Keep it in a local variable",
        )
    if not isinstance(typ, Heap) or arena.is_sequence(typ):
        raise Mismatch(f"setting an attribute of {describe(typ)}")
    if library.is_ours(typ.cls) and not cx.frame.routine.is_users:
        memory.write_field(cx, target, name, value, note=False)
        return
    found = inspect.getattr_static(typ.cls, name, None)
    if isinstance(found, property) and found.fset:
        cx.call(fixed(found.fset), [target, value])
    elif isinstance(found, MemberDescriptorType) or (
        typ.cls.__dictoffset__ and not hasattr(found, "__set__") and not library.is_ours(typ.cls)
    ):
        if classes.is_frozen(typ.cls):
            cx.give_up("the object is frozen")
        memory.about_to_change(cx, target)
        memory.write_field(cx, target, name, value, note=True)
    else:
        raise Mismatch(f"setting {name!r} on {describe(typ)}", "Use a plain attribute")


def _of_object(cx: Context, obj: Any, name: str) -> Value:
    """An attribute of a module, a class or a function."""
    ours = getattr(library.methods_class(obj), name, None) if isinstance(obj, type) else None
    if isinstance(ours, FunctionType) and library.is_ours(ours):
        return fixed(ours)
    if isinstance(obj, ModuleType) and (variable := cx.copies.globals.get((id(vars(obj)), name))):
        return cx.in_main(variable).read(cx)
    if isinstance(obj, ModuleType | type | FunctionType | Dist | Fraction) and hasattr(obj, name):
        key = (id(obj), name)  # some attributes are new objects each time they are read
        return constants.constant(cx, cx.findings.memo.setdefault(key, getattr(obj, name)))
    raise Mismatch(f"{name!r} of {describe(Fixed(obj))}", "Work it out before the model runs")


def _from_class(cx: Context, value: Value, name: str, found: Any) -> Value:
    if isinstance(found, FunctionType):
        return record([fixed(found), value], Bound)
    if isinstance(found, property):
        return cx.call(fixed(found.fget), [value])
    if isinstance(found, staticmethod):
        return fixed(found.__func__)
    if isinstance(found, classmethod):
        return record([fixed(found.__func__), fixed(value.type.cls)], Bound)
    if found is _ABSENT or hasattr(type(found), "__get__"):
        raise Mismatch(f"{name!r} of {describe(value.type)}", "Write it out in plain Python")
    return constants.constant(cx, found)


def _bases(cls: Any) -> list[type]:
    """Where to look for attributes: the user's classes, and the library's for built-in ones."""
    if not isinstance(cls, type):
        return []
    ours = [library.methods_class(base) for base in cls.__mro__]
    if issubclass(cls, enum.Enum):  # an IntEnum is a member first, and is unwrapped for sums
        ours = [base for base in cls.__mro__ if is_users(base)]
    return [b for base in ours if base for b in (base.__mro__ if library.is_ours(base) else [base])]


def _class_attribute(bases: list[type], name: str) -> Any:
    for base in bases:
        if name in vars(base) and (library.is_ours(base) or is_users(base)):
            found = vars(base)[name]
            if is_generated(found) and not library.is_ours(base):
                return getattr(objects.DataclassMethods, name, _ABSENT)
            is_borrowed = isinstance(found, FunctionType) and not is_users(found)
            if is_borrowed and found.__module__ == "functools":
                return getattr(objects.TotalOrdering, found.__code__.co_name, _ABSENT)
            if isinstance(found, MemberDescriptorType):
                return _ABSENT
            if not (is_borrowed and issubclass(base, tuple)) and not (
                library.is_ours(base) and is_generated(found)
            ):
                return found
    return _ABSENT


def _field_names(cls: Any) -> tuple[str, ...]:
    if cls is range:
        return ("start", "stop", "step")
    if library.is_by_value(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return tuple(getattr(cls, "_fields", ()))


def _mangled(cx: Context, name: str) -> str:
    """Python prefixes a private name with the class that it is written in."""
    if not name.startswith("__") or name.endswith("__"):
        return name
    scopes = cx.frame.routine.home.__qualname__.split(".")
    return f"_{scopes[-2].lstrip('_')}{name}" if len(scopes) > 1 else name
