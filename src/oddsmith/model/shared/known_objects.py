"""Says which real object a name or a chain of attributes gives, without running any code."""

import ast
import inspect
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from oddsmith.model.code.cells import ABSENT, Cell
from oddsmith.model.code.source import resolve
from oddsmith.model.shared.reach import is_array

RNG: Any = object()
"""The value of a parameter that will be the engine's generator."""


@dataclass(frozen=True)
class Scope:
    """One call of a function: its known locals, and the shared cells that are no longer known."""

    function: FunctionType
    known: dict[str, Any]
    rebound: set[tuple[int, Any]]
    depth: int = 0

    def is_local(self, name: str) -> bool:
        code = self.function.__code__
        return name in code.co_varnames or name in code.co_cellvars

    def cell(self, node: ast.expr) -> Cell | None:
        """The shared place that a name, an attribute or an item with a known key stands for."""
        function, free = self.function, self.function.__code__.co_freevars
        match node:
            case ast.Name(name) if name in free and function.__closure__:
                return Cell(function.__closure__[free.index(name)], name)
            case ast.Name(name) if not self.is_local(name):
                return Cell(function.__globals__, name)
            case ast.Attribute(base, name):
                owner = self.value(base)
                member = inspect.getattr_static(type(owner), name, None)
                if owner is not ABSENT and owner is not RNG and not isinstance(member, property):
                    direct = isinstance(owner, type) or not hasattr(owner, "__dict__")
                    return Cell(owner if direct else vars(owner), name)
            case ast.Subscript(base, index) if type(key := self.value(index)) in (int, str):
                owner = self.value(base)
                row = type(owner) is list or (is_array(owner) and owner.ndim == 1)
                if type(owner) is dict or (row and key in range(len(owner))):
                    return Cell(owner, key)
        return None

    def value(self, node: ast.expr) -> Any:
        """The object that an expression is known to give, or `ABSENT`."""
        if isinstance(node, ast.Constant):
            return node.value
        cell = self.cell(node)
        if cell is None:
            return self.known.get(node.id, ABSENT) if isinstance(node, ast.Name) else ABSENT
        if cell.identity in self.rebound:
            return ABSENT
        try:
            if isinstance(node, ast.Name):
                return resolve(self.function, node.id)
            if isinstance(node, ast.Attribute):
                owner = self.value(node.value)
                return getattr(owner, node.attr) if _is_plain(owner, node.attr) else ABSENT
        except (NameError, AttributeError):
            return ABSENT
        return cell.get()

    def forget(self, node: ast.AST) -> None:
        """Drop what is known of the locals that `node` assigns."""
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
                self.known.pop(part.id, None)


def _is_plain(owner: Any, name: str) -> bool:
    """Whether reading the attribute runs none of the user's code."""
    if isinstance(owner, ModuleType):
        return True
    member = inspect.getattr_static(owner, name)
    return callable(member) or not hasattr(member, "__get__") or inspect.ismemberdescriptor(member)
