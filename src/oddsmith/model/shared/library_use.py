"""Finds each object of a library that a model's code can call or hold. Needs no source."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.mentions import Use, uses
from oddsmith.model.code.source import is_generated, is_users, look_up
from oddsmith.model.shared.reach import ATOMS, Reach


@dataclass(frozen=True)
class LibraryUse:
    """An object that is not the user's, with what the code calls it."""

    value: Any
    spelling: str
    function: FunctionType | None = None
    """Where it is named, unless it is only held by some value."""
    line: int = 0
    followed_by: str = ""
    """The next name in the code: in `type(self)`, "self"."""


def library_uses(reach: Reach) -> list[LibraryUse]:
    """What the functions name, and what the shared values hold."""
    followed: set[int] = set()
    found = [
        use
        for function in reach.functions
        if not is_generated(function)
        for use in _named_by(function, followed)
    ]
    for value in reach.values:
        words = [word for word in reach.names[id(value)] if not word.startswith("__")]
        if words and id(value) not in followed:
            found.append(LibraryUse(value, words[0]))
        if isinstance(value, type) and is_users(value):
            found += [LibraryUse(base, base.__name__) for base in value.__bases__]
    return [use for use in found if _is_librarys(use.value)]


def _is_librarys(value: Any) -> bool:
    if type(value) in ATOMS or value is ABSENT or type(value).__module__ == "dataclasses":
        return False
    is_code = isinstance(value, FunctionType | type | ModuleType)
    return not is_users(value if is_code else type(value))


def _named_by(function: FunctionType, followed: set[int]) -> Iterator[LibraryUse]:
    """The last object of each chain such as `np.random.choice`."""
    imported: dict[str, Any] = {}
    value, module, spelling, line = ABSENT, None, "", 0
    for use in (*uses(function.__code__), Use("", "", 0)):
        holds = isinstance(value, ModuleType) or (isinstance(value, type) and _is_librarys(value))
        if use.chained and holds and use.operation in ("LOAD_ATTR", "LOAD_METHOD"):
            followed.add(id(value))
            if isinstance(value, type):
                yield LibraryUse(value, spelling, function, line)
            value, spelling = _member(value, use.name), f"{spelling}.{use.name}"
            continue
        if use.operation == "IMPORT_FROM":
            value, spelling = _member(module, use.name), use.name
            continue
        if module and use.chained and use.rebinds:
            imported[use.name] = value
        elif value is not ABSENT:
            followed.add(id(value))
            yield LibraryUse(value, spelling, function, line, use.name)
        value, spelling, line = ABSENT, use.name, use.line
        if use.operation == "IMPORT_NAME":
            module = sys.modules.get(use.name)
            value = sys.modules.get(use.name.partition(".")[0], ABSENT)
            followed.add(id(module))
        elif not use.rebinds:
            module = None
            value = _loaded(function, use, imported)


def _member(owner: Any, word: str) -> Any:
    with suppress(Exception):
        return getattr(owner, word)
    return ABSENT


def _loaded(function: FunctionType, use: Use, imported: dict[str, Any]) -> Any:
    if "LOAD" not in use.operation or use.operation.endswith(("ATTR", "METHOD", "CLOSURE")):
        return ABSENT
    if use.name in imported:
        return imported[use.name]
    outside = use.is_global or use.name in function.__code__.co_freevars
    return look_up(function, use.name) if outside else ABSENT
