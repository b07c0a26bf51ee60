"""Guarantees that nothing is remembered only to be added to, or to be taken modulo a number."""

import ast
from math import lcm
from typing import Any

from oddsmith.model.code.additions import addition
from oddsmith.model.code.syntax import (
    SCOPES,
    STORE,
    assign,
    call,
    name,
    parents_in,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.constants import is_bound
from oddsmith.solver.facts.unit import Unit


def tidy_statements(unit: Unit) -> None:
    """Drop docstrings and annotations, and split `a, b = 0, []` in two."""
    unit.body = rewrite(ast.Module(unit.body, []), lambda node: _plain(unit, node)).body


def prune(unit: Unit) -> None:
    """Drop variables that are only added to, and wrap counters that only take turns."""
    holder = ast.Module(unit.body, [])
    parents = parents_in(holder)
    mentions: dict[str, list[Any]] = {}
    for node in parents:
        if type(node) is ast.Name and node.id in unit.private - unit.inner:
            mentions.setdefault(node.id, []).append(node)
    changes: dict[ast.AST, Any] = {}
    for variable, nodes in mentions.items():
        if unit.bindings[variable] == sum(type(node.ctx) is ast.Store for node in nodes):
            changes |= _unread(unit, nodes, parents) or _wrapped(unit, variable, nodes, parents)

    def change(node: Any) -> Any:
        return changes.get(node) or (node if isinstance(node, ast.expr) else rewrite(node, change))

    unit.body = (rewrite(holder, change) if changes else holder).body


def _plain(unit: Unit, node: Any) -> Any:
    match node:
        case ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name(), value=None):
            return []
        case ast.AnnAssign(target, value=ast.expr() as value):
            return assign(target, value, node)
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _are_apart(unit, node):
            return [assign(a, b, node) for a, b in zip(targets, values, strict=True)]
    if isinstance(node, (ast.expr, *SCOPES)):
        return node
    return rewrite(node, lambda child: _plain(unit, child))


def _are_apart(unit: Unit, node: Any) -> bool:
    """Whether `a, b = x, y` only gives first values to local variables."""
    targets, values = node.targets[0].elts, node.value.elts
    words = {getattr(target, "id", None) for target in targets}
    parts = walk(values)
    calls = [part for part in parts if isinstance(part, ast.Call)]
    simple = ast.Constant | ast.List | ast.Dict | ast.Name | ast.Call | ast.UnaryOp
    return (
        len(words) == len(targets) == len(values)
        and words <= unit.locals - {getattr(part, "id", "") for part in parts}
        and all(isinstance(part, simple) for part in parts)
        and all(unit.library_name(call) and not call.args for call in calls)
        and (not unit.survey.handlers or all(_cannot_fail(unit, value) for value in values))
    )


def _cannot_fail(unit: Unit, node: ast.expr) -> bool:
    match node:
        case ast.Constant() | ast.Dict([]) | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
            return True
        case ast.List(items):
            return all(_cannot_fail(unit, item) for item in items)
    return unit.library_name(node) in ("list", "set", "dict", "Counter", "deque")


def _unread(unit: Unit, nodes: list[Any], parents: dict[Any, Any]) -> dict[ast.AST, Any]:
    """The replacements that remove a number, text or list which is added to and never looked at."""
    starts: set[type] = set()
    additions: list[tuple[Any, Any, str]] = []
    for node in nodes:
        statement = node
        while not isinstance(statement, ast.stmt):
            statement = parents[statement]
        match statement:
            case ast.Assign([target], ast.Constant() | ast.List() as first) if target is node:
                starts.add(_family(getattr(first, "value", [])))
                continue
        found = addition(statement)
        if not found or id(found.target) != id(node):
            return {}
        additions.append((statement, found.amount, found.way))
        if not (is_bound(unit, node, parents) and unit.may("unread", nodes[0])):
            return {}
    kind = starts.pop() if len(starts) == 1 else None
    ways = {float: ("+", "-"), str: ("+",), list: ("append", "+")}.get(kind or object, ())
    changes = {}
    for statement, value, way in additions:
        if way not in ways or (way == "+" and kind is list and not isinstance(value, ast.List)):
            return {}
        sure = kind is list or (isinstance(value, ast.Constant) and _family(value.value) is kind)
        if not sure:
            value = call(
                "_o_addable", unit.withdrawal("unread", nodes[0]), unit.constant(kind), value
            )
        changes[statement] = placed(ast.Expr(value), statement)
    if changes:
        unit.took("unread", nodes[0])
    return changes


def _family(value: Any) -> type:
    return float if type(value) in (int, bool) else type(value)


def _wrapped(
    unit: Unit, variable: str, nodes: list[Any], parents: dict[Any, Any]
) -> dict[ast.AST, Any]:
    """The replacements that keep a whole number small, if only its remainders are read."""
    steps, moduli = [], []
    for node in nodes:
        match parent := parents[node]:
            case ast.Assign([_], ast.Constant(int())):
                pass
            case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(int())):
                steps.append(parent)
            case ast.BinOp(_, ast.Mod(), ast.Constant(int(modulus))) if modulus > 0:
                moduli.append(modulus)
            case _:
                return {}
    if not (moduli and steps and unit.context.shortcuts.allows("turns")):
        return {}
    unit.took("turns", steps[0])
    period = ast.Constant(lcm(*moduli))
    return {
        step: assign(
            ast.Name(variable, STORE),
            ast.BinOp(ast.BinOp(name(variable), step.op, step.value), ast.Mod(), period),
            step,
        )
        for step in steps
    }
