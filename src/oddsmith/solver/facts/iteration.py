"""Tells an iterator that is gone through on the spot from one that is kept for later."""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.effects import Effect
from oddsmith.model.code.syntax import children, walk
from oddsmith.solver.facts.resolver import Resolver


def gone_through(unit: Resolver, node: Any) -> list[ast.expr]:
    """The operands of `node` that it may iterate over."""
    match node:
        case ast.For() | ast.comprehension():
            return [node.iter]
        case ast.Starred(value) | ast.Assign([ast.Tuple() | ast.List()], value):
            return [value]
        case ast.Compare(_, ops, operands):
            pairs = zip(ops, operands, strict=True)
            return [operand for op, operand in pairs if isinstance(op, ast.In | ast.NotIn)]
        case ast.Call(_, args) if unit.effects(node) and Effect.CONSTANT not in unit.effects(node):
            return args
    return []


def uses_up(unit: Resolver, parent: Any, node: Any) -> bool:
    """Whether an iterator is gone through where it stands, or is wrapped in one more."""
    if not isinstance(parent, ast.Call):
        return node in gone_through(unit, parent)
    effects, word = unit.effects(parent), unit.library_name(parent)
    if Effect.LAZY in effects:
        return word != "repeat" and node in parent.args
    takes = bool(effects & (Effect.EAGER | Effect.ORDER_FREE))
    return node in parent.args[:1] and (word == "next" or (takes and len(parent.args) == 1))


def read_later(unit: Resolver, body: list[ast.stmt]) -> set[str]:
    """The assigned variables that a generator expression may read after its own statement."""
    return unit.bindings.keys() & {
        word
        for parent in walk(body)
        for node in children(parent)
        if type(node) is ast.GeneratorExp and not _is_spent(unit, parent, node)
        for word in scopes.captures(node)
    }


def _is_spent(unit: Resolver, parent: Any, node: ast.GeneratorExp) -> bool:
    eager = isinstance(parent, ast.Call) and Effect.LAZY not in unit.effects(parent)
    return (eager or isinstance(parent, ast.Assign | ast.Starred)) and uses_up(unit, parent, node)
