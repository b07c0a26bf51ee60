"""Recognises a statement that only adds to a value, for each analysis that asks."""

import ast
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from oddsmith.model.code.effects import Effect, method_effects
from oddsmith.model.code.syntax import SCOPES, placed, rewrite, walk

Way: TypeAlias = Literal["+", "-", "append", "merge"]


@dataclass(frozen=True)
class Addition:
    """`target += amount`, `target -= amount`, `target.append(amount)`, or `add` and the like."""

    target: ast.expr
    way: Way
    amount: ast.expr
    reread: ast.Name | None = None
    """In `n = n + 1`, the second `n`."""


def addition(statement: ast.AST | None) -> Addition | None:
    """What a statement adds, going by its form. The caller must know the target's type.

    >>> addition(ast.parse("log.append(roll)").body[0]).way
    'append'
    """
    match statement:
        case ast.AugAssign(target, ast.Add() | ast.Sub() as op, amount):
            return Addition(target, "+" if isinstance(op, ast.Add) else "-", amount)
        case ast.Assign([ast.Name() as target], ast.BinOp(ast.Name() as old, ast.Add(), amount)):
            return Addition(target, "+", amount, old) if old.id == target.id else None
        case ast.Expr(ast.Call(ast.Attribute(target, method), [amount], [])):
            if Effect.ADDS in method_effects(method) and not isinstance(amount, ast.Starred):
                return Addition(target, "append" if method == "append" else "merge", amount)
    return None


def with_guarded_terms(
    tree: Any, totals: Collection[str], guard: Callable[[ast.expr], ast.expr]
) -> Any:
    """Put `guard` round each term that a tree adds to the totals, or returns with them."""
    met: set[ast.AST | None] = set()
    for node in walk(tree.body if totals else [], SCOPES):
        if isinstance(node, ast.Return):
            terms = (term for value in alternatives(node.value) for term, _ in terms_of(value, 1))
            met.update(term for term in terms if getattr(term, "id", "") not in totals)
        elif (found := addition(node)) and getattr(found.target, "id", "") in totals:
            met.add(found.amount)

    def change(node: Any) -> Any:
        return placed(guard(node), node) if node in met else rewrite(node, change)

    return rewrite(tree, change)


def alternatives(value: ast.expr | None) -> list[ast.expr | None]:
    """The branches of a conditional expression."""
    if isinstance(value, ast.IfExp):
        return [*alternatives(value.body), *alternatives(value.orelse)]
    return [value]


def terms_of(value: ast.expr | None, sign: int) -> Iterator[tuple[ast.expr | None, int]]:
    """The terms of a sum, each with its sign."""
    match value:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            yield from terms_of(left, sign)
            yield from terms_of(right, sign if isinstance(op, ast.Add) else -sign)
        case ast.UnaryOp(ast.USub(), operand):
            yield from terms_of(operand, -sign)
        case _:
            yield value, sign
