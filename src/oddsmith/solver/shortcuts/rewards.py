"""Finds the running totals of a game with choices: numbers that are only added to and returned.

What such a total holds cannot change how the game goes on, and goes into the outcome as it is. So
it is read off and set to 0 at each cut, and states that differ only in it are one.
"""

import ast
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any, NoReturn

from oddsmith.model.code.additions import addition
from oddsmith.model.code.syntax import SCOPES, call, placed, rewrite, walk
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.paths.signals import Restart
from oddsmith.solver.shortcuts.catalog import Shortcuts


def running_totals(unit: Unit) -> dict[str, int]:
    """Each running total of the model's own function, with its sign in the outcome."""
    survey, nodes = unit.survey, walk(unit.body, SCOPES)
    reflected = {"__radd__", "__rsub__"} & {*survey.defined, *survey.stored}
    if not unit.context.shortcuts.allows("rewards") or survey.unknown or reflected:
        return {}
    if any(isinstance(node, ast.Try | ast.TryStar | ast.With) for node in nodes):
        return {}  # a handler could read a total of which a copy is being added to
    signs = {variable: _sign(unit, variable, nodes) for variable in sorted(unit.unshared)}
    return {variable: sign for variable, sign in signs.items() if sign}


def guard_totals(totals: Collection[str], unit: Unit) -> None:
    """Check, as the game runs, what the totals are added to."""
    give_up = unit.constant(partial(_give_up, unit.context.shortcuts))
    met: set[ast.AST | None] = set()
    for node in walk(unit.body, SCOPES):
        if isinstance(node, ast.Return):
            terms = (term for value in _alternatives(node.value) for term, _ in _terms(value, 1))
            met.update(term for term in terms if getattr(term, "id", "") not in totals)
        elif (found := addition(node)) and getattr(found.target, "id", "") in totals:
            met.update([found.amount] if unit.survey.overloads else [])

    def change(node: Any) -> Any:
        if node in met:
            return placed(call("_o_summable", give_up, node), node)
        return rewrite(node, change)

    unit.body = rewrite(ast.Module(unit.body, []), change).body


def _give_up(shortcuts: Shortcuts) -> NoReturn:
    shortcuts.bar("a running total meets a value that may wrap it or round it away", "rewards")
    raise Restart


def _sign(unit: Unit, variable: str, nodes: list[ast.AST]) -> int:
    added = [found for node in nodes if (found := addition(node)) and found.way in ("+", "-")]
    added = [found for found in added if getattr(found.target, "id", "") == variable]
    starts = [
        (at, target)
        for at, statement in enumerate(unit.body)
        if not addition(statement)
        for target in _assigned(statement)
        if getattr(target, "id", "") == variable
    ]
    if not added or variable in unit.inner or len(starts) != (variable not in unit.parameters):
        return 0
    if unit.bindings[variable] != len(added) + len(starts):
        return 0
    later = walk(unit.body[starts[0][0] + 1 :] if starts else unit.body, SCOPES)
    known: set[object] = {target for _, target in starts}
    known.update(part for found in added for part in (found.target, found.reread))
    signs = set()
    for node in later:
        if isinstance(node, ast.Return):
            for value in _alternatives(node.value):
                terms = [t for t in _terms(value, 1) if getattr(t[0], "id", "") == variable]
                signs.add(terms[0][1] if len(terms) == 1 else 0)
                known.update(term for term, _ in terms)
    mentions = {node for node in walk(unit.body) if getattr(node, "id", "") == variable}
    return signs.pop() if len(signs) == 1 and mentions <= known else 0


def _assigned(statement: ast.stmt) -> list[ast.AST]:
    match statement:
        case ast.Assign(targets):
            return [part for target in targets for part in getattr(target, "elts", [target])]
        case ast.AnnAssign(target, _, ast.expr()):
            return [target]
    return []


def _alternatives(value: ast.expr | None) -> list[ast.expr | None]:
    if isinstance(value, ast.IfExp):
        return [*_alternatives(value.body), *_alternatives(value.orelse)]
    return [value]


def _terms(value: ast.expr | None, sign: int) -> Iterator[tuple[ast.expr | None, int]]:
    """The terms of a sum, each with its sign."""
    match value:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            yield from _terms(left, sign)
            yield from _terms(right, sign if isinstance(op, ast.Add) else -sign)
        case ast.UnaryOp(ast.USub(), operand):
            yield from _terms(operand, -sign)
        case _:
            yield value, sign
