"""Guarantees that only `if`, `while` and a `try` with one bare handler have draws inside them.

A `for` loop keeps its position in variables: two numbers for a range, a cursor for a pool or a
deal, and otherwise the iterator itself. A `while` made from one is marked `bounded`.
"""

import ast
from functools import partial
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.effects import Effect, method_effects
from oddsmith.model.code.syntax import (
    SCOPES,
    STORE,
    assign,
    blocks,
    branch,
    call,
    clone,
    is_same,
    mark,
    name,
    negated,
    placed,
    rewrite,
    statements_in,
    walk,
)
from oddsmith.solver.facts.draws import Draw, draw
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.lowering.jumps import check_cleanups, flag_jumps
from oddsmith.solver.lowering.loops import cursor, finite
from oddsmith.solver.states.iterators import POSITION_HIDDEN, freezable


def simplify_statements(unit: Unit) -> None:
    """Rewrite each `for`, `match` and `try` that has a draw inside."""
    check_cleanups(unit.body)
    unit.read = scopes.reads(*unit.body)
    unit.body = _block(unit, unit.body)


def has_steps(unit: Unit, statement: ast.stmt) -> bool:
    """Whether games may have to be frozen inside a compound statement."""
    if isinstance(statement, (ast.With, *SCOPES)):
        return False
    return any(
        type(inner) is Draw
        or inner.lineno in unit.hidden_draw_lines
        or _is_reveal_loop(unit, inner)
        or _is_idle(inner)
        or isinstance(getattr(inner, "value", None), ast.Yield)
        for inner in statements_in([statement])
    )


def loop_while(
    unit: Unit, prelude: list[Any], test: ast.expr, body: list[Any], orelse: list[Any], like: Any
) -> list[ast.stmt]:
    """`while test: body else: orelse`, with `prelude` run before each test."""
    ran_out = unit.temporary()
    leave = [assign(ran_out, ast.Constant(True), like)] if orelse else []
    check = branch(negated(test), [*leave, ast.Break()], [], like)
    loop = placed(ast.While(ast.Constant(True), [*prelude, check, *body], []), like)
    if not orelse:
        return [loop]
    return [
        assign(ran_out, ast.Constant(False), like),
        loop,
        branch(name(ran_out), orelse, [], like),
    ]


def _block(unit: Unit, body: list[ast.stmt]) -> list[ast.stmt]:
    simple: list[ast.stmt] = []
    for node in body:
        if not (next(blocks(node), None) and has_steps(unit, node)):
            simple.append(node)
            continue
        if isinstance(node, ast.Try) and node.finalbody:
            simple += _block(unit, _without_finally(unit, node))
            continue
        for inner in blocks(node):
            inner[:] = _block(unit, inner)
        match node:
            case ast.For():
                simple += _for(unit, node)
            case ast.Match():
                simple += _match(unit, node)
            case ast.Try():
                simple.append(_try(unit, node))
            case _:
                simple.append(node)
    return simple


def _is_idle(node: ast.stmt) -> bool:
    """Whether `node` is a loop with no way out, which must be solved to be seen to never end."""
    if not (isinstance(node, ast.While) and isinstance(node.test, ast.Constant)):
        return False
    return not any(
        isinstance(n, ast.Break | ast.Return | ast.Raise | ast.Call) for n in walk([node])
    )


def _is_reveal_loop(unit: Unit, node: ast.stmt) -> bool:
    return isinstance(node, ast.For) and unit.is_reveal(node.iter) and unit.may("pool", node)


def _for(unit: Unit, node: Any) -> list[ast.stmt]:
    source, word = node.iter, unit.library_name(node.iter)
    at = unit.temporary("the loop's position")
    if hasattr(node, "watch"):
        node.body.insert(0, node.watch())
    if _is_reveal_loop(unit, node):
        item = unit.temporary()
        parts, options = (source.args, source.keywords) if word == "zip" else ([source], [])
        start = ast.Call(
            unit.constant(partial(cursor, unit.failed, node.lineno, word)), parts, options
        )
        both = ast.Tuple([node.target, ast.Name(at, STORE)], STORE)
        steps = [draw(item, name("_o_advance"), [name(at)], node), assign(both, name(item), node)]
        return [assign(at, start, node), _bounded(name(at), steps, node)]
    if word == "range" and len(source.args) <= 2 and ast.Starred not in map(type, source.args):
        return _counted(unit, node, at)
    if word == "count" and not source.keywords and _is_counter(unit, node):
        return _endless_count(node)
    for made in (source, *(source.args if word in ("enumerate", "zip") else ())):
        if unit.library_name(made) in POSITION_HIDDEN:
            made.func, made.args = placed(unit.constant(freezable), made), [made.func, *made.args]
    item = unit.temporary()
    endless = unit.resumable or node.lineno in unit.failed.endless
    checked = partial(
        finite, unit.failed, node.lineno, getattr(node, "fresh", False), _changes_its_source(node)
    )
    begin = name("_o_iter") if endless else unit.constant(checked)
    advance = assign(item, call("_o_next", name(at), name("_o_END")), node)
    body = [assign(node.target, name(item), node), *node.body]
    more = negated(is_same(name(item), name("_o_END")))
    steps = loop_while(unit, [advance], more, body, node.orelse, node)
    for step in steps:
        mark(step, bounded=not endless)
    return [assign(at, call(begin, source), node), *steps]


def _changes_its_source(loop: ast.For) -> bool:
    """Whether the body of a loop calls a method that changes what the loop goes through."""
    return any(
        isinstance(node, ast.Attribute)
        and Effect.CHANGES in method_effects(node.attr)
        and ast.dump(node.value) == ast.dump(loop.iter)
        for node in walk(loop.body)
    )


def _bounded(test: ast.expr, first: list[Any], node: ast.For) -> ast.stmt:
    loop = placed(ast.While(test, [*first, *node.body], node.orelse), node)
    mark(loop, bounded=True)
    return loop


def _counted(unit: Unit, node: Any, at: str) -> list[ast.stmt]:
    one = ast.Constant(1)
    if isinstance(node.target, ast.Name) and node.target.id in unit.locals - unit.read:
        # Counting down lets loops of different lengths meet.
        step = placed(ast.AugAssign(ast.Name(at, STORE), ast.Sub(), one), node)
        return [assign(at, call("_o_length", node.iter), node), _bounded(name(at), [step], node)]
    stop = unit.temporary("the loop's end")
    ends = ast.Tuple([ast.Name(at, STORE), ast.Name(stop, STORE)], STORE)
    steps = [
        assign(node.target, name(at), node),
        placed(ast.AugAssign(ast.Name(at, STORE), ast.Add(), one), node),
    ]
    test = ast.Compare(name(at), [ast.Lt()], [name(stop)])
    return [assign(ends, call("_o_ends", node.iter), node), _bounded(test, steps, node)]


def _is_counter(unit: Unit, node: Any) -> bool:
    literal = all(type(getattr(part, "value", None)) is int for part in node.iter.args)
    named = getattr(node.target, "id", "") in unit.locals
    return literal and named and node.target.id not in scopes.writes(*node.body)


def _endless_count(node: Any) -> list[ast.stmt]:
    """`for n in count()` as `n += 1`, in which form the count may turn out to steer nothing."""
    given = [part.value for part in node.iter.args]
    start, step = given + [0, 1][len(given) :]
    advance = placed(ast.AugAssign(node.target, ast.Add(), ast.Constant(step)), node)
    loop = placed(ast.While(ast.Constant(True), [advance, *node.body], []), node)
    return [assign(node.target.id, ast.Constant(start - step), node), loop]


def _match(unit: Unit, node: ast.Match) -> list[ast.stmt]:
    chosen = unit.temporary()
    chain: list[ast.stmt] = []
    for number, case in reversed(list(enumerate(node.cases, 1))):
        test = ast.Compare(name(chosen), [ast.Eq()], [ast.Constant(number)])
        chain = [branch(test, case.body, chain, case.body[0])]
        case.body = [assign(chosen, ast.Constant(number), node)]
    return [assign(chosen, ast.Constant(0), node), node, *chain]


def _try(unit: Unit, node: ast.Try) -> ast.stmt:
    error = unit.temporary("the exception")

    def reraising(part: Any) -> Any:
        if isinstance(part, ast.Raise) and part.exc is None:
            return placed(ast.Raise(call("_o_again", name(error)), None), part)
        inert = isinstance(part, (ast.expr, ast.ExceptHandler, *SCOPES))
        return part if inert else rewrite(part, reraising)

    chain = [reraising(placed(ast.Raise(None, None), node))]
    for handler in reversed(node.handlers):
        named = [assign(handler.name, name(error), handler)] if handler.name else []
        body = [*named, *map(reraising, handler.body)]
        if handler.type is None:
            chain = body
        else:
            chain = [branch(call("_o_handles", name(error), handler.type), body, chain, handler)]
    node.handlers = [placed(ast.ExceptHandler(None, error, chain), node)]
    return node


def _without_finally(unit: Unit, node: ast.Try) -> list[ast.stmt]:
    final, node.finalbody = node.finalbody, []
    before, body, after = flag_jumps(unit, [node] if node.handlers else node.body)
    cleanup = [*map(clone, final), placed(ast.Raise(None, None), node)]
    guard = placed(ast.Try([body], [ast.ExceptHandler(None, None, cleanup)], [], []), node)
    return [*before, guard, *final, *after]
