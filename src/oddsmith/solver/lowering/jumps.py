"""Guarantees that a statement which is run whole is left only through its end.

A `return`, `break` or `continue` inside it sets a flag, and the jump is made afterwards.
"""

import ast
from typing import Any

from oddsmith.model.code.syntax import assign, blocks, branch, mark, name, placed, statements_in
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.paths.signals import NeedsReplay

_JUMPS = (ast.Return, ast.Break, ast.Continue)
_LOOPS = (ast.For, ast.While)


def _may_cancel_a_jump(statements: list[ast.stmt]) -> bool:
    """Whether a clean-up that a jump passes may raise, and the statements then carry on."""
    catching = [n for n in statements_in(statements) if isinstance(n, ast.Try | ast.With)]
    return any(
        (isinstance(inner, ast.With) or getattr(inner, "finalbody", None)) and has_jumps(inner)
        for outer in catching
        for inner in statements_in([outer])[1:]
    )


def check_cleanups(body: list[ast.stmt]) -> None:
    """A `finally` block is moved and copied, so it must not act on what was under way."""
    for node in statements_in(body):
        cleanup = getattr(node, "finalbody", [])
        again = any(isinstance(part, ast.Raise) and not part.exc for part in statements_in(cleanup))
        if again or any(map(has_jumps, cleanup)):
            raise NeedsReplay("a `finally` block jumps")


def has_jumps(node: ast.stmt, in_loop: bool = False) -> bool:
    """Whether `node` can be left other than through its end or by an exception."""
    if isinstance(node, _JUMPS):
        return isinstance(node, ast.Return) or not in_loop
    return any(
        has_jumps(inner, in_loop or _is_loop_body(node, block))
        for block in blocks(node)
        for inner in block
    )


def flag_jumps(unit: Unit, body: list[ast.stmt]) -> tuple[list[ast.stmt], ast.stmt, list[ast.stmt]]:
    """What to do first, one statement without jumps that does `body`, and the jumps to follow."""
    if _may_cancel_a_jump(body):
        raise NeedsReplay("a jump passes a `with` or a `finally` inside another")
    like = body[0]
    flag, value = unit.temporary(), unit.temporary()
    made: set[type] = set()

    def flagged(block: list[Any], in_loop: bool) -> list[ast.stmt]:
        changed: list[ast.stmt] = []
        for node in block:
            if not has_jumps(node, in_loop):
                changed.append(node)
            elif isinstance(node, _JUMPS):
                made.add(type(node))
                if isinstance(node, ast.Return) and node.value:
                    changed.append(assign(value, node.value, node))
                number = ast.Constant(_JUMPS.index(type(node)) + 1)
                changed += [assign(flag, number, node), placed(ast.Break(), node)]
            else:
                for inner in blocks(node):
                    inner[:] = flagged(inner, in_loop or _is_loop_body(node, inner))
                changed.append(node)
                if isinstance(node, _LOOPS):
                    changed.append(branch(name(flag), [ast.Break()], [], node))
        return changed

    once = placed(ast.While(ast.Constant(True), [*flagged(body, False), ast.Break()], []), like)
    mark(once, bounded=True)
    jumps: list[ast.stmt] = [ast.Return(name(value)), ast.Break(), ast.Continue()]
    after = [
        branch(ast.Compare(name(flag), [ast.Eq()], [ast.Constant(number)]), [jump], [], like)
        for number, jump in enumerate(jumps, 1)
        if type(jump) in made
    ]
    return (
        [assign(flag, ast.Constant(0), like), assign(value, ast.Constant(None), like)],
        once,
        after,
    )


def _is_loop_body(node: ast.stmt, block: list[ast.stmt]) -> bool:
    return isinstance(node, _LOOPS) and block is node.body
