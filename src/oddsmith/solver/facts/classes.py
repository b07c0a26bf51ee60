"""Tells ordinary classes from those whose instances may do anything at any touch."""

from collections.abc import Iterator
from enum import Enum
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from oddsmith.model.code.changes import changed_names
from oddsmith.model.code.mentions import uses
from oddsmith.model.code.source import is_generated, is_users
from oddsmith.model.shared.reach import Reach, is_special_method
from oddsmith.solver.facts.making import later_stores
from oddsmith.solver.facts.plain_values import class_member, is_record

MAKING = frozenset({"__init__", "__post_init__", "__new__", "__init_subclass__"})
_ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift matmul"


def _specials(words: str, prefix: str = "") -> frozenset[str]:
    return frozenset(f"__{prefix}{word}__" for word in words.split())


ASKING = _specials("eq ne lt le gt ge hash bool len contains int float index")
"""The special methods that give a number or a truth."""
OPERATORS = (
    _specials(f"{_ARITHMETIC} neg pos abs invert round getitem")
    | _specials(_ARITHMETIC, "r")
    | _specials(_ARITHMETIC, "i")
)
SHOWING = _specials("str repr format")
_STORES = (MemberDescriptorType, GetSetDescriptorType)
# The shortcuts allow for whatever these may do. All others must only look.
_MAY_ACT = (
    _specials("call iter reversed next setitem delitem missing enter exit copy deepcopy")
    | SHOWING
    | _specials(_ARITHMETIC, "i")
)


class Classes:
    """The user's classes that a model can reach. `drawing` are the names of what may draw."""

    def __init__(self, reach: Reach, drawing: frozenset[str]) -> None:
        self._reach, self._drawing = reach, drawing
        self.all = [space for space in reach.namespaces if isinstance(space, type)]

    def unusual(self) -> str:
        """Why no shortcut can be trusted with one of them, if so."""
        for kind in self.all:
            if is_users(type(kind)):
                return f"{kind.__name__} has a metaclass"
            if word := _run_unseen(kind):
                return f"{kind.__name__}.{word} may be run by code that is not the model's"
            for word, member in _written(kind):
                if type(member) is not FunctionType:
                    return f"{kind.__name__}.{word} is not a plain method"
                if word not in ASKING | OPERATORS | _MAY_ACT:
                    return f"{kind.__name__} has its own {word}"
                if word not in _MAY_ACT and self._acts(member):
                    return f"{kind.__name__}.{word} may change something or draw"
        return ""

    def watchful(self) -> str:
        """Why the solver cannot so much as look at an instance unseen, if so."""
        for kind in self.all:
            for word, member in _written(kind):
                if word == "__getattribute__" or (word == "__getattr__" and self._acts(member)):
                    return f"{kind.__name__}.{word} would notice a game being copied"
        return ""

    def acting_card(self) -> str:
        """A member that acts, and that a class of cards would run once for each card in it."""
        for kind in self.all:
            for base in filter(is_users, kind.__mro__):
                for word, member in vars(base).items():
                    if _runs_for_each_card(kind, word, member) and self._acts(_code_of(member)):
                        return f"{kind.__name__}.{word} may change something or draw"
        return ""

    def unsteady_keys(self) -> frozenset[type]:
        """The classes whose instances, once in a set or a dict, cannot be put there afresh."""
        return frozenset(filter(self._is_unsteady, self.all))

    def _is_unsteady(self, kind: Any) -> bool:
        if not is_users(kind.__hash__):
            return False
        later = [f for f in self._reach.functions if f.__name__ not in MAKING]
        read = {
            use.name
            for function in self.called_by(kind.__hash__)
            for use in uses(function.__code__)
            if use.is_attribute
        }
        changed = changed_names(later) | later_stores(self._reach)
        changes = not is_record(kind) and not read.isdisjoint(changed)
        return changes or any(map(self._acts, filter(is_users, (kind.__hash__, kind.__eq__))))

    def _acts(self, method: Any) -> bool:
        """Whether a method seems to draw, or to change more than its own variables."""
        for function in self.called_by(method):
            code = function.__code__
            own = {*code.co_varnames[code.co_argcount :], *code.co_cellvars}
            stored = {use.name for use in uses(code) if use.rebinds and "FAST" not in use.operation}
            changed = (stored | changed_names([function])) - own
            sets = any(use.rebinds and use.is_attribute for use in uses(code))
            if changed or sets or _outer_names(function) & (self._drawing | {"next", "setattr"}):
                return True
        return False

    def called_by(self, method: Any) -> list[FunctionType]:
        """A method, and the functions that it may lead to by name."""
        found = [method] if isinstance(method, FunctionType) else []
        for function in found:
            named = _outer_names(function)
            found += [
                other
                for other in self._reach.functions
                if other not in found
                and other.__name__ not in MAKING
                and named.intersection(self._reach.names[id(other)])
            ]
        return found


def _written(kind: type) -> Iterator[tuple[str, Any]]:
    """The special methods that the user has given a class, other than to make an instance."""
    for word, member in vars(kind).items():
        inner = member.__func__ if isinstance(member, classmethod | staticmethod) else member
        given = isinstance(inner, FunctionType | type) and (
            is_generated(inner) or not is_users(inner)
        )
        special = is_special_method(word, member) or _is_borrowed(kind, word, member)
        if special and not given and word not in {*MAKING, "__new_member__"}:
            yield word, member


def _code_of(member: Any) -> Any:
    return getattr(member, "fget", None) or getattr(member, "__func__", member)


def _runs_for_each_card(kind: type, word: str, member: Any) -> bool:
    """Whether a stand-in reaches a member by way of the real values, and not on its own behalf."""
    is_enum, is_sequence = issubclass(kind, Enum), issubclass(kind, str | tuple)
    if word in MAKING or not is_users(_code_of(member)):
        return False
    if word.startswith("__"):
        return word in _MAY_ACT and (is_enum or is_record(kind))
    if type(member) is FunctionType:
        return is_enum and is_sequence
    return is_enum or (is_sequence and type(member) is not property)


def _is_borrowed(kind: type, word: str, member: Any) -> bool:
    """Whether a special name has anything but what a base class has for it, even `None`."""
    if word not in ASKING | OPERATORS | _MAY_ACT or (word == "__hash__" and member is None):
        return False
    alike = ("__str__", "__repr__", word) if word in ("__str__", "__repr__") else (word,)
    inherited = (vars(base).get(each, kind) for base in kind.__mro__[1:] for each in alike)
    return is_users(kind) and not any(member is each for each in inherited)


def _run_unseen(kind: type) -> str:
    """A member that inherited or generated code may run, as a `Counter` does its `most_common`."""
    own = {word: class_member(kind, word) for b in kind.__mro__ if is_users(b) for word in vars(b)}
    bases = [b for b in kind.__mro__ if b.__module__ == "collections" or b in (set, frozenset)]
    for word, member in own.items():
        inherited = any(word in vars(base) for base in bases) and word not in MAKING | SHOWING
        is_field = word in getattr(kind, "__dataclass_fields__", ())
        runs = hasattr(type(member), "__get__") and not isinstance(member, _STORES)
        if (inherited and (runs or callable(member))) or (
            is_field and runs and type(member) is not FunctionType
        ):
            return word
    return ""


def _outer_names(function: FunctionType) -> set[str]:
    return {use.name for use in uses(function.__code__) if "FAST" not in use.operation}
