"""Freezes closures, bound methods and partials, each with the values that it holds."""

import gc
from functools import partial
from inspect import ismethoddescriptor
from types import (
    CellType,
    ClassMethodDescriptorType,
    FunctionType,
    MethodType,
    ModuleType,
)
from typing import Any

from oddsmith.model.code.source import is_users
from oddsmith.model.rng.recognition import draw_method
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.states import thawing
from oddsmith.solver.states.freezing import Freezer, Memo, number, numbered
from oddsmith.solver.states.thawing import Frozen


def freeze_cell(freezer: Freezer, value: CellType, memo: Memo) -> Frozen:
    number(value, memo)
    return thawing.cell, *freezer.items(gc.get_referents(value), memo)


def freeze_function(freezer: Freezer, value: FunctionType, memo: Memo) -> Frozen:
    code = value.__code__
    if "<locals>" not in code.co_qualname or draw_method(value):
        return freezer.share(value)
    if vars(value).keys() - {"__wrapped__"}:
        raise NeedsReplay(f"it uses the function {code.co_name} as an object")
    shared = tuple(name in freezer.rebound or name == code.co_name for name in code.co_freevars)
    try:
        captured = [
            cell if is_shared else cell.cell_contents
            for cell, is_shared in zip(value.__closure__ or (), shared, strict=True)
        ]
    except ValueError:
        raise NeedsReplay(f"{code.co_name} captures a variable that has no value yet") from None
    keywords = tuple((value.__kwdefaults__ or {}).items())
    words = ("__wrapped__", "__doc__", "__module__", "__qualname__") if vars(value) else ()
    wrapping = tuple((word, getattr(value, word)) for word in words)
    parts = [value.__defaults__, keywords or None, wrapping or None, *captured]
    frozen = freezer.items(parts, memo)
    home = freezer.intern((code, id(value.__globals__)), (code, value.__globals__))
    form = thawing.function, home, value.__name__, shared, frozen
    if tuple in map(type, frozen):
        return form if any(shared) else numbered(value, form, memo)
    fixed = freezer.intern(form, value)
    freezer.keep_as_it_is(vars(value), lasting=fixed.value is value)
    # Alike functions stand for one another, unless one game holds two, which `==` tells apart.
    last_memo, last = freezer.last_met.get(id(fixed), (None, value))
    if last_memo is memo and last is not value:
        raise NeedsReplay(f"it holds two functions {code.co_name} that differ only in who they are")
    freezer.last_met[id(fixed)] = memo, value
    return fixed


def freeze_method(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    owner = value.__self__
    maker: Any
    if isinstance(value, MethodType):
        maker, parts = MethodType, freezer.items((value.__func__, owner), memo)
    elif owner is None or isinstance(owner, ModuleType):
        return freezer.share(value)
    elif base := _overridden_in(value):
        maker, parts = _inherited, freezer.items((base, owner, value.__name__), memo)
    else:
        maker, parts = getattr, freezer.items((owner, value.__name__), memo)
    form = thawing.called, maker, parts, None
    return form if tuple in map(type, parts) else freezer.intern(form, value)


def _overridden_in(method: Any) -> type | None:
    """The base that a built-in method comes from, if its name now leads elsewhere."""
    owner, word = method.__self__, method.__name__
    kinds = (owner if isinstance(owner, type) else type(owner)).__mro__
    if len(kinds) <= 2:
        return None
    for at, base in enumerate(kind for kind in kinds if word in vars(kind)):
        if not is_users(base) and _inherited(base, owner, word) == method:
            return base if at else None
    return None


def _inherited(base: type, owner: Any, word: str) -> Any:
    """What `super()` gives for a method of `base`."""
    found = vars(base)[word]
    if type(found) is ClassMethodDescriptorType:
        return found.__get__(None, owner)
    binds = ismethoddescriptor(found) and not isinstance(owner, type)
    return found.__get__(owner) if binds else None


def freeze_partial(freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    parts = freezer.items((value.func, value.args, tuple(value.keywords.items())), memo)
    if vars(value):
        raise NeedsReplay("it uses a partial as an object")
    form = thawing.called, _bind, parts, None
    return numbered(value, form, memo)  # its keywords can be changed


def _bind(function: Any, args: Any, keywords: Any) -> Any:
    return partial(function, *args, **dict(keywords))
