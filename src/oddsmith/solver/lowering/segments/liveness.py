"""Guarantees that `live` holds each variable that may be read before it is next assigned.

One that may be read before it is ever assigned starts as a marker, and each read checks for it.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import COMPREHENSIONS, SCOPES, call, name, placed, rewrite, walk
from oddsmith.solver.facts.unit import KEPT, RESULT, Unit
from oddsmith.solver.lowering.segments.flow import Flow, Node
from oddsmith.solver.paths.signals import NeedsReplay

_ALWAYS_BIND = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def find_live(unit: Unit, flow: Flow) -> None:
    """Fill in `reads`, `writes` and `live` on every node."""
    needs, kills = {}, {}
    for node in flow.nodes:
        if node.kind in ("do", "test", "draw"):
            node.reads = scopes.reads(node.code) & unit.locals
            node.writes = set(scopes.writes(node.code)) & unit.locals
        needs[node], kills[node] = _effect(node)
        node.live = (needs[node] & unit.locals) | {KEPT}
    flow.exit.live.add(RESULT)
    changed = True
    while changed:
        changed = False
        for node in flow.nodes:
            before = len(node.live)
            for successor in node.successors:
                # A statement that raises has assigned nothing but the exception.
                assigned = {successor.code} if successor is node.handler else kills[node]
                node.live |= successor.live - assigned
            changed |= len(node.live) > before
    given = {*unit.parameters, *unit.function.__code__.co_freevars, KEPT}
    if doubtful := (flow.entry.live - given) | unit.deleted:
        for node in flow.nodes:
            if node.reads & doubtful:
                _refuse_captures(unit, node.code, doubtful)
                node.code = _checked(node.code, doubtful)


def _refuse_captures(unit: Unit, code: Any, doubtful: set[str]) -> None:
    """A lambda would take the marker for a value, and a comprehension has its own error."""
    kinds = (ast.Lambda, *COMPREHENSIONS) if unit.survey.handlers else (ast.Lambda,)
    for part in walk([code]):
        if isinstance(part, kinds) and scopes.captures(part) & doubtful - unit.boxed:
            raise NeedsReplay("an inner scope reads a variable that may have no value")


def _effect(node: Node) -> tuple[set[str], set[str]]:
    """What a node reads before assigning it, and what it is sure to assign."""
    if node.kind == "do":
        return exposed([node.code])
    if node.kind == "draw":
        return node.reads, {node.code.target.id}
    return node.reads, set()


def exposed(body: list[Any]) -> tuple[set[str], set[str]]:
    """What statements may read before assigning it, and what they are sure to assign."""
    needed: set[str] = set()
    bound: set[str] = set()
    for statement in body:
        binds: set[str] = set()
        match statement:
            case ast.If(test, yes, no):
                (a, bound_a), (b, bound_b) = exposed(yes), exposed(no)
                needs, binds = scopes.reads(test) | a | b, bound_a & bound_b
            case ast.For(target, source, inner, orelse):
                needs = exposed(inner)[0] - _targets([target])
                needs |= scopes.reads(target, source) | exposed(orelse)[0]
            case ast.While(test, inner, orelse):
                needs = scopes.reads(test) | exposed(inner)[0] | exposed(orelse)[0]
            case ast.Assign(targets):
                needs, binds = scopes.reads(statement), _targets(targets)
            case _:
                needs = scopes.reads(statement)
                if isinstance(statement, _ALWAYS_BIND):
                    binds = set(scopes.writes(statement))
        needed |= needs - bound
        bound |= binds
    return needed, bound


def _targets(targets: list[ast.expr]) -> set[str]:
    found = set()
    for target in targets:
        match target:
            case ast.Name(variable):
                found.add(variable)
            case ast.Tuple(parts) | ast.List(parts):
                found |= _targets(parts)
            case ast.Starred(part):
                found |= _targets([part])
    return found


def _checked(node: Any, doubtful: set[str]) -> Any:
    if type(node) is ast.Name and node.id in doubtful and type(node.ctx) is ast.Load:
        return placed(call("_o_bound", node, ast.Constant(node.id)), node)
    if type(node) is ast.AugAssign and getattr(node.target, "id", "") in doubtful:
        check = _checked(placed(name(node.target.id), node), doubtful)  # type: ignore[union-attr]
        node.value = placed(call("_o_second", check, _checked(node.value, doubtful)), node)
        return node
    if isinstance(node, ast.pattern) and scopes.reads(node) & doubtful:
        raise NeedsReplay("a pattern names a variable that may have no value")
    if isinstance(node, (ast.pattern, *SCOPES)):
        return node
    return rewrite(node, lambda child: _checked(child, doubtful))
