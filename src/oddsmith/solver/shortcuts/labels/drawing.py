"""Finds the fair draw that gives a collection its labels, and what it picks from."""

import ast
from types import FunctionType
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.binding import bind
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.syntax import (
    LOAD,
    SCOPES,
    assign,
    branch,
    call,
    clone,
    name,
    negated,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.constants import is_bound, known_value
from oddsmith.solver.facts.unit import Unit

SEVERAL = ("sample", "choices")


def without_walruses(unit: Unit, node: Any) -> Any:
    """`node`, where a test that starts with `(day := draw())` has an assignment before it."""
    if isinstance(node, (ast.expr, *SCOPES)):
        return node
    rewrite(node, lambda part: without_walruses(unit, part))
    if not (type(node) is ast.If or (type(node) is ast.While and not node.orelse)):
        return node
    first = node.test
    while isinstance(first, ast.Compare | ast.UnaryOp | ast.BoolOp):
        first = getattr(first, "left", None) or getattr(first, "operand", None) or first.values[0]  # type: ignore[union-attr]
    if type(first) is not ast.NamedExpr or not unit.is_draw(first.value):
        return node

    def change(part: Any) -> Any:
        return placed(name(first.target.id), first) if part is first else rewrite(part, change)

    node.test, drawn = change(node.test), assign(first.target, first.value, first)
    if type(node) is ast.If:
        return [drawn, node]
    node.body[:0] = drawn, branch(negated(node.test), [ast.Break()], [], node.test)
    node.test = placed(ast.Constant(True), node)
    return node


def population_of(unit: Unit, draw: ast.Call, parents: dict[Any, Any]) -> ast.expr | None:
    """What a fair draw picks from, if that is the same all through the function."""
    draw = _inlined(unit, draw, parents) or draw
    word, written = unit.draw_word(draw), scopes.writes(*unit.body)
    options = {keyword.arg for keyword in draw.keywords}
    if options - ({"k"} if word in SEVERAL else set()) or not (word and draw.args):
        return None
    owners = [part for part in walk([draw.func]) if not isinstance(part, ast.Attribute)]
    if (getattr(draw.func, "attr", "") in SEVERAL) != (word in SEVERAL):
        return None
    parts = walk(draw.args)
    if len(walk([draw.func])) > 3 or not all(_is_steady(unit, x, written) for x in owners + parts):
        return None
    if unit.value_of(draw.func) is ABSENT and not isinstance(
        getattr(draw.func, "value", 0), ast.Name
    ):
        return None
    callees = {part.func for part in parts if isinstance(part, ast.Call)}
    given: list[ast.expr] = [
        clone(part)
        for part in parts
        if isinstance(part, ast.Name) and part not in callees and known_value(unit, part) is ABSENT
    ]
    listed = [ast.Tuple(items, LOAD) for items in (list(map(clone, draw.args)), given)]
    return call("_o_population", ast.Constant(word), clone(draw.func), *listed)


def is_always_alike(unit: Unit, node: ast.expr) -> bool:
    """Whether an expression names nothing that the function gives two values."""
    written = scopes.writes(*unit.body)
    return all(_is_steady(unit, part, written) for part in walk([node]))


def _inlined(unit: Unit, made: ast.Call, parents: dict[Any, Any]) -> ast.Call | None:
    """The one draw that a helper returns, as its caller would write it."""
    function = unit.value_of(made.func)
    helper = unit.other(function) if type(function) is FunctionType else None
    if not helper or function.__globals__ is not unit.function.__globals__ or helper.inner:
        return None
    try:
        given = bind(function, made.args, {part.arg or "": part.value for part in made.keywords})
    except TypeError:
        return None
    values = {word: ast.Constant(x) if type(x) is int else x for word, x in given.items()}
    match helper.body[ast.get_docstring(ast.Module(helper.body, [])) is not None :]:
        case [ast.Return(ast.Call() as draw)] if helper.draw_word(draw) not in ("", *SEVERAL):
            others = scopes.reads(draw) - values.keys()
            simple = all(_is_simple(unit, value, parents) for value in values.values())
            if simple and others.isdisjoint({*unit.locals, *unit.inner, *helper.locals}):

                def change(node: Any) -> Any:
                    found = type(node) is ast.Name and values.get(node.id)
                    return placed(clone(found), made) if found else rewrite(node, change)

                return rewrite(clone(draw), change)
    return None


def _is_simple(unit: Unit, node: Any, parents: dict[Any, Any]) -> bool:
    """Whether an argument can neither act nor fail, so that the call may be left out."""
    return type(node) is ast.Constant or (type(node) is ast.Name and is_bound(unit, node, parents))


def _is_steady(unit: Unit, node: Any, written: list[str]) -> bool:
    if isinstance(node, ast.Name) and node.id in unit.inner:
        return False
    if isinstance(node, ast.Name) and node.id in unit.locals:
        once = written.count(node.id) + (node.id in unit.parameters) <= 1
        at_top = node.id not in written or any(
            isinstance(statement, ast.Assign) and node.id in scopes.writes(*statement.targets)
            for statement in unit.body
        )
        return once and at_top and node.id not in unit.survey.rebound
    if isinstance(node, ast.Name):
        return node.id not in unit.survey.reassigned
    if isinstance(node, ast.Call):
        return unit.library_name(node) in ("range", "len")
    return isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp | ast.List | ast.Tuple)
