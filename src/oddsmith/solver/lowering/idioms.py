"""Guarantees that a lazy series of draws which is used once, at once, is written where it is used.

The later passes then see a comprehension or a loop, and not an iterator that cannot be frozen.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect
from oddsmith.model.code.syntax import (
    SCOPES,
    STORE,
    assign,
    blocks,
    branch,
    call,
    name,
    negated,
    placed,
    rewrite,
    statements_in,
    walk,
)
from oddsmith.solver.facts.unit import Unit


def unfold_idioms(unit: Unit) -> None:
    """Rewrite `map`, a generator expression kept for the next line, and a loop over one."""
    nodes = [] if unit.survey.tells_stops_apart else walk(unit.body, SCOPES)
    if not any(
        type(node) is ast.GeneratorExp or unit.library_name(node) == "map" for node in nodes
    ):
        return

    # A `map` that is kept differs from a generator: it has its function, and outlives an error.
    used_up = {node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)}
    used_up.update(
        node.args[0]
        for node in nodes
        if unit.effects(node) & (Effect.EAGER | Effect.ORDER_FREE) and node.args
    )

    def change(node: Any) -> Any:
        if isinstance(node, SCOPES):
            return node
        return (
            _without_map(unit, rewrite(node, change)) if node in used_up else rewrite(node, change)
        )

    unit.body = rewrite(ast.Module(unit.body, []), change).body
    for block in (
        unit.body,
        *(inner for node in statements_in(unit.body) for inner in blocks(node)),
    ):
        for at in reversed(range(len(block) - 1)):
            if _moved_down(unit, block[at], block[at + 1]):
                del block[at]
    for node in statements_in(unit.body):
        if isinstance(node, ast.For):
            _open_generator(unit, node)


def _without_map(unit: Unit, node: Any) -> Any:
    if unit.library_name(node) != "map" or len(node.args) != 2 or node.keywords:
        return node
    match node.args:
        case [ast.Lambda(ast.arguments([], [item], None, [], _, None, []), element), source]:
            word = item.arg
        case [ast.Name(helper), source] if unit.value_of(node.args[0]) is not ABSENT:
            word = f"{helper}_argument"
            element = placed(call(helper, name(word)), node)
        case _:
            return node
    used = {
        part.args[0]
        for part in walk([element])
        if Effect.EAGER in unit.effects(part)
        and part.args
        and isinstance(part.args[0], ast.GeneratorExp)
    }
    binds = (ast.NamedExpr, ast.Lambda, ast.GeneratorExp)
    outlives = isinstance(element, binds) or any(
        isinstance(part, binds) and part not in used for part in walk([element])
    )
    if outlives or isinstance(source, ast.Starred) or not unit.draws(element):
        return node
    clause = ast.comprehension(ast.Name(word, STORE), source, [], 0)
    return placed(ast.GeneratorExp(element, [clause]), node)


def _moved_down(unit: Unit, first: ast.stmt, second: Any) -> bool:
    """Put `rolls = (...)` into the next statement, if that starts with its only use."""
    match first:
        case ast.Assign([ast.Name(variable)], ast.GeneratorExp() as made) if unit.draws(made):
            mentions = [node for node in walk(unit.body) if getattr(node, "id", "") == variable]
            if len(mentions) != 2 or variable not in unit.unshared:
                return False
            if isinstance(second, ast.For) and second.iter in mentions:
                second.iter = made
                return True
            value = second.value if isinstance(second, ast.Return | ast.Assign) else None
            while isinstance(value, ast.Compare | ast.BinOp):
                value = value.left
            if isinstance(value, ast.Call) and unit.library_name(value) and value.args[:1]:
                found = value.args[0] in mentions
                value.args[0] = made if found else value.args[0]
                return found
    return False


def _open_generator(unit: Unit, loop: ast.For) -> None:
    """`for x in (f(y) for y in ys)` as `for y in ys: x = f(y)`."""
    made = loop.iter
    if not (isinstance(made, ast.GeneratorExp) and len(made.generators) == 1 and unit.draws(made)):
        return
    (clause,) = made.generators
    inside = walk([clause.target, made.elt, *clause.ifs])
    if any(isinstance(node, SCOPES) for node in inside):
        return
    fresh = {word: unit.temporary(f"'{word}'") for word in sorted(scopes.bound_by(made))}
    for node in inside:
        if isinstance(node, ast.Name):
            node.id = fresh.get(node.id, node.id)
    skips = [branch(negated(test), [ast.Continue()], [], made) for test in clause.ifs]
    loop.body[:0] = [*skips, assign(loop.target, made.elt, made)]
    loop.target, loop.iter = clause.target, clause.iter
