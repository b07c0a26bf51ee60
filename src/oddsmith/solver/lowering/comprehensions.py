"""Guarantees that no comprehension draws: each becomes one repeated draw, or else a loop.

A `sum`, `max`, `any` or the like that consumes one is folded into the loop, so that games are
told apart by the running result and not by the whole list.
"""

import ast
from types import FunctionType
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.syntax import (
    LOAD,
    SCOPES,
    STORE,
    assign,
    branch,
    call,
    clone,
    is_same,
    name,
    negated,
    parents_in,
    placed,
    walk,
)
from oddsmith.solver.facts.constants import is_bound
from oddsmith.solver.facts.draws import draw
from oddsmith.solver.facts.reads import ORDER, reads_order
from oddsmith.solver.facts.survey import DRAWS, PREFIX
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.lowering.closures import definition
from oddsmith.solver.lowering.sums import COMPENSATES
from oddsmith.solver.paths.signals import NeedsReplay

Steps = tuple[list[ast.stmt], ast.expr]
"""Statements, and the expression that then has the value."""
FOLDS = frozenset({"sum", "max", "min", "any", "all", "next"})
_CLOSURE = "a comprehension that draws makes a function"


def may_fold(unit: Unit, node: Any, word: str) -> bool:
    """Whether `word(node)` may take each element as it is made."""
    if isinstance(node, ast.GeneratorExp):
        return not unit.survey.tells_stops_apart  # else it is as Python does
    # Python makes the whole list first: an error comes later, and an element may change meanwhile.
    return word != "next" and unit.may("folds", node) and not unit.survey.handlers


def expand(unit: Unit, node: Any, fold: str = "") -> Steps:
    """The steps that compute a comprehension, as a list if it is a generator, or `fold` of it.

    For "next" the result is a list of at most one item.
    """
    if fold not in ("any", "all", "next") and _is_repetition(unit, node):
        return _repetition(unit, node, fold)
    _rename_variables(unit, node)
    result = unit.temporary("the running total" if fold else "the list being built")
    start, body, finish = _fold(unit, node, fold, result)
    if not fold and hasattr(node, "watch"):
        body.insert(0, node.watch(result))
    early = isinstance(node, ast.GeneratorExp) and fold in ("any", "all", "next")
    done = negated(name(result)) if fold == "all" else name(result)
    for clause in reversed(node.generators):
        for condition in reversed(clause.ifs):
            body = [branch(condition, body, [], node)]
        if early:
            body.append(branch(clone(done), [ast.Break()], [], node))
        body = [placed(ast.For(clause.target, clause.iter, body, []), node)]
    return [assign(result, start, node), *body], placed(finish, node)


def _fold(unit: Unit, node: Any, fold: str, result: str) -> tuple[ast.expr, list[Any], ast.expr]:
    """The first value of `result`, the statements that add an element, and the final value."""
    item = unit.temporary()
    if isinstance(node, ast.DictComp):
        place = ast.Subscript(name(result), name(item), STORE)
        steps = [assign(item, node.key, node), assign(place, node.value, node)]
        return ast.Dict([], []), steps, name(result)
    start: ast.expr
    finish: ast.expr = name(result)
    match fold:
        case "sum" if not COMPENSATES:
            start = ast.Constant(0)
            step = assign(result, ast.BinOp(name(result), ast.Add(), name(item)), node)
        case "sum":
            start, finish = ast.Constant(0), call("_o_total", name(result))
            step = assign(result, call("_o_add", name(result), name(item)), node)
        case "max" | "min":
            start, finish = name("_o_END"), call("_o_extreme", name(result), name(f"_o_{fold}"))
            best = call(f"_o_{fold}", name(result), name(item))
            step = assign(result, ast.IfExp(is_same(name(result), start), name(item), best), node)
        case "any" | "all":
            start = ast.Constant(fold == "all")
            decisive = negated(name(item)) if fold == "all" else name(item)
            step = branch(decisive, [assign(result, ast.Constant(fold == "any"), node)], [], node)
        case _:
            is_set = isinstance(node, ast.SetComp)
            start = call("_o_set") if is_set else ast.List([], LOAD)
            method = ast.Attribute(name(result), "add" if is_set else "append", LOAD)
            step = placed(ast.Expr(call(method, name(item))), node)
    element = node.elt
    if (fold and isinstance(node, ast.ListComp)) or getattr(node, "watched", False):
        unit.took("folds", node)
        element = call("_o_settled", unit.withdrawal("folds", node), element)
    steps = [assign(item, element, node), step]
    if not fold and not reads_order(getattr(node, "reads", ORDER)):
        unit.took("order", node)
        steps.append(
            placed(ast.Expr(call("_o_tidy", name(result), unit.constant(node.reads))), node)
        )
    return start, steps, finish


def _rename_variables(unit: Unit, node: Any) -> None:
    """Give the comprehension's own variables names that the function does not use."""
    own = scopes.bound_by(node)
    outer = set(walk([node.generators[0].iter]))
    inside = [part for part in walk([node]) if part not in outer]
    for part in inside:
        # A closure would see the variable's last value, and a parameter may hide it.
        if isinstance(part, ast.Lambda) and own & scopes.bound_by(part):
            raise NeedsReplay(_CLOSURE)
        if isinstance(part, ast.Call) and getattr(part.func, "id", "").startswith(f"{PREFIX}c"):
            raise NeedsReplay(_CLOSURE)
    fresh = {variable: unit.temporary(f"'{variable}'") for variable in sorted(own)}
    for part in inside:
        if type(part) is ast.Name and part.id in fresh:
            part.id = fresh[part.id]


def _is_repetition(unit: Unit, node: Any) -> bool:
    """Whether this is `... for _ in range(n)`, with the same element each time."""
    clause, *others = node.generators
    if others or isinstance(node, ast.DictComp) or unit.library_name(clause.iter) != "range":
        return False
    inside = [node.elt, *clause.ifs]
    return (
        isinstance(clause.target, ast.Name)
        and clause.target.id not in scopes.reads(*inside)
        and unit.may("repeats", node)
        and not unit.draws(clause.iter)
        and not any(word.startswith("_o_partial_read") for word in scopes.reads(*inside))
        and not any(hasattr(part, "drawn") for part in walk(inside))
        and not any(isinstance(part, (ast.NamedExpr, *SCOPES)) for part in walk(inside))
        and not (unit.survey.handlers and _may_be_unbound(unit, inside))
    )


def _may_be_unbound(unit: Unit, nodes: list[Any]) -> bool:
    """Whether a variable may have no value. A repetition reads it even where Python would not."""
    parents = parents_in(ast.Module(unit.body, []))
    words = scopes.reads(*nodes) & unit.bindings.keys()
    return any(
        type(part) is ast.Name and part.id in words and not is_bound(unit, part, parents)
        for part in walk(nodes)
    )


def _repetition(unit: Unit, node: Any, fold: str) -> Steps:
    clause, element = node.generators[0], node.elt
    if not clause.ifs and unit.is_draw(element) and _is_simple_call(unit, element):
        callee, args = element.func, [*element.args, *(part.value for part in element.keywords)]
        keywords = tuple(part.arg for part in element.keywords)
    else:
        for condition in reversed(clause.ifs):
            element = ast.IfExp(condition, element, name("_o_SKIP"))
        parameters = sorted(scopes.reads(element) & unit.locals)
        body = [placed(ast.Return(placed(element, node)), element)]
        callee = unit.constant(function_of(unit, parameters, body))
        args, keywords = list(map(name, parameters)), ()
    unit.took("repeats", node)
    result = unit.temporary()
    maker = fold or ("set" if isinstance(node, ast.SetComp) else "listed")
    how = name({"sum": "_o_repeat_sum", "listed": "_o_repeat"}.get(maker, "_o_repeat_now"))
    step = draw(result, how, [call("_o_len", clause.iter), callee, *args], node)
    step.keywords, step.reads = keywords, getattr(node, "reads", ORDER)
    steps: list[ast.stmt] = [step]
    if any(_may_be_missing(unit, part) for part in walk([callee, *args])):
        count, step.args[0] = (
            assign(size := unit.temporary(), step.args[0], node),
            placed(name(size), node),
        )
        none = assign(result, ast.Constant(0) if fold == "sum" else ast.Tuple([], LOAD), node)
        steps = [count, branch(name(size), [step], [none], node)]
    if fold == "sum":
        return steps, placed(name(result), node)
    return steps, placed(call(f"_o_{maker}", name(result)), node)


def _may_be_missing(unit: Unit, node: ast.AST) -> bool:
    """Whether looking something up could fail, where with no elements Python would not try."""
    match node:
        case ast.Attribute(_, word):
            doubtful = word not in DRAWS or unit.survey.handlers
        case ast.Name(word):
            doubtful = word not in unit.locals and not word.startswith(PREFIX)
        case _:
            return False
    return doubtful and unit.value_of(node) is ABSENT


def _is_simple_call(unit: Unit, node: ast.Call) -> bool:
    simple = (ast.Name, ast.Constant, ast.Attribute, ast.keyword)
    parts = walk([node.func, *node.args, *node.keywords])
    hooks = unit.survey.hooks
    if "__getattr__" in hooks or any(getattr(part, "attr", "") in hooks for part in parts):
        return False
    return all(isinstance(part, simple) and getattr(part, "arg", True) for part in parts)


def function_of(unit: Unit, parameters: list[str], body: list[Any]) -> FunctionType:
    """A function of some of the model's own code, which the engine can solve."""
    tree = definition(parameters, body, body[0])
    made: dict[str, FunctionType] = {}
    code = compile(ast.Module([tree], []), unit.function.__code__.co_filename, "exec")
    exec(code, unit.function.__globals__, made)
    unit.context.trees[made[tree.name].__code__] = tree
    return made[tree.name]
