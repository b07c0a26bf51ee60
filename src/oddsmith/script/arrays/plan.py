"""Rewrites a script to run all that comes from its arrays of draws, and to ask before each call."""

import ast
from collections.abc import Collection
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import clone, rewrite, walk
from oddsmith.script.run.steps import RUN, Plan
from oddsmith.script.source.batches import sized_draws
from oddsmith.script.source.outline import Outline, base_of, stored_into
from oddsmith.script.source.statements import called_name
from oddsmith.script.source.writing import expression


class ArrayPlan(Plan):
    """`f(x)` becomes `__run__.callee(7, f)(x)`, and `calls[7]` is that call as it was written."""

    def __init__(self, outline: Outline, settings: Collection[str]) -> None:
        super().__init__(outline, [], settings, _from_arrays(outline))
        self.calls: list[ast.Call] = []
        self.idle: set[ast.Call] = set()
        """The calls whose results are not used."""
        self.tree = self._through_callee(clone(self.tree))

    def _through_callee(self, node: Any, idle: bool = False) -> Any:
        if isinstance(node, ast.Expr):
            node.value = self._through_callee(node.value, True)
            return node
        if not isinstance(node, ast.Call) or base_of(node) == RUN:
            return rewrite(node, self._through_callee)
        asks: Any = expression(f"{RUN}.callee({len(self.calls)})", node)
        self.calls.append(written := clone(node))
        self.idle.update([written] * idle)
        asks.args.append(rewrite(node, self._through_callee).func)
        node.func = asks
        return node


def _from_arrays(outline: Outline) -> set[ast.AST]:
    """The draws that are given a size, and each mention of a name that may come from one."""
    nodes, draws = walk([outline.module]), sized_draws(outline)
    reads = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Load)]
    names: set[str] = set()
    while True:
        found = {*draws, *(n for n in reads if getattr(n, "id", getattr(n, "attr", "")) in names)}
        more = {name for node in nodes for name in _given_by(node, found, outline)}
        if (more := more - outline.libraries - outline.displays) <= names:
            return found
        names |= more


def _given_by(node: ast.AST, found: set[ast.AST], outline: Outline) -> list[str]:
    """The names to which a node hands on any of the values `found`."""
    match node:
        case ast.FunctionDef(name) if not found.isdisjoint(walk([node])):
            return [name]
        case ast.Call(_, args, keywords) if not found.isdisjoint(walk([*args, *keywords])):
            called = walk(outline.functions.get(called_name(node), ()))
            return [n.arg for n in called if isinstance(n, ast.arg)]
        case ast.For(target, items) | ast.comprehension(target, items):
            return [] if found.isdisjoint(walk([items])) else scopes.writes(target)
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr():
            if not found.isdisjoint(walk([node])):
                return [*scopes.writes(node), *map(base_of, stored_into(node))]
    return []
