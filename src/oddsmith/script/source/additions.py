"""Recognises the ways in which scripts add to a tally."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass

from oddsmith.model.code.syntax import walk
from oddsmith.script.source.outline import base_of, stored_into

_COLLECTS = ("append", "extend", "add", "update")


@dataclass(frozen=True)
class Use:
    """An addition to a variable or an attribute, through `depth` subscripts."""

    depth: int
    collects: bool
    running: bool = False
    """Whether it is a list of the totals so far: `wins.append(wins[-1] + 1)`."""


def added(statement: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """The target and the amount of a statement that only adds.

    >>> [ast.unparse(part) for part in added(ast.parse("n[k] = n.get(k, 0) + 1").body[0])]
    ['n[k]', '1']
    """
    match statement:
        case ast.AugAssign(target, ast.Add() | ast.Sub(), amount):
            return target, amount
        case ast.Assign([target], ast.BinOp(left, ast.Add() | ast.Sub() as op, right) as total):
            if _is_old_value(left, target):
                return target, right
            if isinstance(op, ast.Add) and _is_old_value(right, target):
                return target, left
            if isinstance(left, ast.BinOp) and added(ast.Assign([target], left)):
                return target, ast.Tuple([left.right, total.right], ast.Load())
        case ast.Expr(ast.Call(ast.Attribute(target, method), [amount], [])) if method in _COLLECTS:
            return target, amount
    return None


def holder(target: ast.expr) -> tuple[ast.expr, int]:
    """The variable or attribute under a target's subscripts, and how many of those there are."""
    depth = 0
    while isinstance(target, ast.Subscript):
        target, depth = target.value, depth + 1
    return target, depth


def additions_in(nodes: Iterable[ast.AST]) -> dict[ast.AST, Use | None]:
    """The mentions that do nothing but add. Those with None only prepare the way."""
    found: dict[ast.AST, Use | None] = {}
    for node in walk(nodes):
        if totals := _running_totals(node):
            found |= dict.fromkeys(_mentions(totals, node))
            found[totals] = Use(0, False, True)
        elif step := added(node):
            target, amount = step
            base, depth = holder(target)
            others = {*walk([amount]), *(walk([target]))}
            keys = {
                n
                for part in walk([node])
                if isinstance(part, ast.Subscript)
                for n in walk([part.slice])
            }
            found |= dict.fromkeys(_mentions(base, node) - others - keys)
            found[base] = Use(depth, isinstance(node, ast.Expr))
        elif isinstance(node, ast.If | ast.Try | ast.Expr) and (begun := _begins_a_key(node)):
            found |= dict.fromkeys(_mentions(holder(begun)[0], node))
    return found


def _running_totals(node: ast.AST) -> ast.expr | None:
    """The list to which a statement appends its last item, or one more than that."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(totals, "append"), [item])) if not holder(totals)[1]:
            last = f"{ast.unparse(totals)}[-1]"
            if ast.unparse(item) in (last, f"{last} + 1"):
                return totals
    return None


def _mentions(base: ast.expr, node: ast.AST) -> set[ast.AST]:
    return {part for part in walk([node]) if type(part) is type(base) and _same(part, base)}


def _same(a: ast.AST, b: ast.AST) -> bool:
    return ast.unparse(a) == ast.unparse(b)


def _is_old_value(value: ast.expr, target: ast.expr) -> bool:
    match value, target:
        case ast.Call(ast.Attribute(whole, "get"), [key, ast.Constant(0)] | [key]), ast.Subscript():
            return _same(ast.Subscript(whole, key, ast.Load()), target)
    return _same(value, target)


def _begins_a_key(node: ast.stmt) -> ast.expr | None:
    """The dict in `if key in counts: counts[key] += 1; else: counts[key] = 1`, and its like."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(whole, "setdefault"), [_, ast.Constant(0)])):
            return whole
        case ast.If(ast.Compare(key, [ast.In() | ast.NotIn() as op], [whole]), yes, no):
            if isinstance(op, ast.NotIn):
                yes, no = no, yes
            asked = f"{ast.unparse(whole).removesuffix('.keys()')}[{ast.unparse(key)}]"
        case ast.Try([_] as yes, [ast.ExceptHandler(body=no)], [], []):
            asked = ""
        case _:
            return None
    match no, [added(statement) for statement in yes]:
        case [ast.Assign([ast.Subscript() as item], first)], []:
            fits = ast.unparse(first) in ("0", "0.0", "[]")
        case [ast.Assign([ast.Subscript() as item], first)], [
            (ast.expr() as target, ast.expr() as amount)
        ]:
            fits = _same(item, target) and ast.unparse(first).strip("[]") == ast.unparse(amount)
        case _:
            return None
    return item.value if fits and (not asked or _same(ast.parse(asked), item)) else None


def unread_entries(trees: list[ast.AST]) -> list[ast.stmt]:
    """Each `field["visits"] += 1`, where the records are read only by other keys, written out."""
    nodes = walk(trees)
    by_key = [
        n
        for n in nodes
        if isinstance(n, ast.Subscript) and isinstance(getattr(n.slice, "value", 0), str)
    ]
    plain = {holder(item)[0] for item in by_key}
    found: list[ast.stmt] = []
    for node in nodes:
        if (
            isinstance(node, ast.AugAssign)
            and node.target in by_key
            and isinstance(node.value, ast.Constant)
        ):
            record = ast.unparse(holder(node.target)[0])
            loops = [n for n in nodes if isinstance(n, ast.For) and ast.unparse(n.target) == record]
            tables = {ast.unparse(loop.iter) for loop in loops}
            passed = {part for loop in loops for part in (loop.target, loop.iter)}
            others = [n for n in nodes if getattr(n, "id", "") in {record, *tables}]
            key = ast.literal_eval(by_key[by_key.index(node.target)].slice)
            once = [n.value for n in nodes if isinstance(n, ast.Constant)].count(key) == 1
            if (
                once
                and loops
                and all(map(str.isidentifier, tables))
                and {*others} <= plain | passed
            ):
                found.append(node)
    return found


def sums_in(body: list[ast.stmt]) -> set[str]:
    """The variables that the body changes only by adding to them."""
    uses = additions_in(body)
    changes = [n for n in walk(body) if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)]
    for target in (t for statement in body for t in stored_into(statement)):
        changes += [
            n for n in walk([target]) if isinstance(n, ast.Name) and n.id == base_of(target)
        ]
    others = {node.id for node in changes if node not in uses}
    return {node.id for node in changes} - others
