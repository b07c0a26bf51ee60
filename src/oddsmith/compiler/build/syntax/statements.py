"""Statements, each of which leaves control at its end or raises `Unreachable`."""

from __future__ import annotations

import ast
import importlib
from functools import partial
from typing import Any, NoReturn

from oddsmith.compiler.build import constants, cutting, flow, frames, variables
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, functions, iteration, subscripts
from oddsmith.compiler.build.syntax import assignments, obstacles, patterns, try_statements
from oddsmith.compiler.layout.values import NONE, Value
from oddsmith.compiler.refusals import Unreachable, Unsupported


def run(cx: Context, body: list[ast.stmt]) -> None:
    for statement in body:
        if cx.survey and cx.frame.routine.is_users:
            obstacles.read_past(cx, statement, partial(frames.visit, cx, statement, _HANDLERS))
        else:
            frames.visit(cx, statement, _HANDLERS)


def _assign(cx: Context, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = cx.evaluate(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assignments.assign(cx, target, value)


def _if(cx: Context, node: ast.If) -> None:
    holds = cx.test(node.test)
    flow.choose(cx, holds, lambda: run(cx, node.body), lambda: run(cx, node.orelse))


def _turn(cx: Context, body: list[ast.stmt], breaks: flow.Merge) -> None:
    """One turn of a loop, after which control is wherever `continue` would put it."""
    frame, onward = cx.frame, flow.Merge(cx)
    frame.loops.append((onward, breaks))
    onward.arm(lambda: run(cx, body))
    frame.loops.pop()
    onward.finish()


def _while(cx: Context, node: ast.While) -> None:
    code, breaks, ended = cx.code, flow.Merge(cx), flow.Merge(cx)
    head = code.new_block()

    def turn() -> None:
        if cx.frame.routine.is_users:
            iteration.tick(cx)
        with cutting.loop_head(cx):
            body = partial(_turn, cx, node.body, breaks)
            flow.choose(cx, cx.test(node.test), body, lambda: _leave(ended, NONE))

    def otherwise() -> None:
        ended.finish()
        run(cx, node.orelse)

    code.jump(head)
    code.start(head)
    flow.repeat(cx, turn, head)
    breaks.arm(otherwise)
    breaks.finish()


def _for(cx: Context, node: ast.For) -> None:
    source, breaks, is_outermost = cx.evaluate(node.iter), flow.Merge(cx), not cx.loops

    def turn(item: Value) -> None:
        assignments.assign(cx, node.target, item)
        with cutting.loop_head(cx, is_outermost):
            _turn(cx, node.body, breaks)

    def loop() -> None:
        iteration.iterate(cx, source, turn)
        run(cx, node.orelse)

    breaks.arm(loop)
    breaks.finish()


def _leave(target: flow.Merge | None, value: Value) -> NoReturn:
    assert target
    target.arrive(value)
    raise Unreachable


def _return(cx: Context, node: ast.Return) -> None:
    value = cx.evaluate(node.value) if node.value else NONE
    if cx.frame.consumer and node.value:
        raise Unsupported("a generator that returns a value does not compile", "Yield it instead")
    _leave(cx.frame.returns, value)


def _assert(cx: Context, node: ast.Assert) -> None:
    if __debug__:
        holds = cx.test(node.test)
        flow.choose(cx, holds, lambda: None, lambda: cx.give_up("an assertion fails"))


def _delete(cx: Context, node: ast.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise Unsupported("`del` of a variable or attribute does not compile", "Leave it out")
        container = cx.evaluate(target.value)
        subscripts.delete(cx, container, cx.evaluate(target.slice))


def _define(cx: Context, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Unsupported(
            "a decorator inside a model does not compile", "Define the function outside"
        )
    frames.write_name(cx, node.name, functions.make_closure(cx, node))


def _import(cx: Context, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        path = (
            alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
        )
        try:
            module = importlib.import_module(
                path, cx.frame.routine.home.__globals__.get("__package__")
            )
        except ImportError:
            cx.give_up(f"{path} cannot be imported")
        if isinstance(node, ast.Import) and not alias.asname:
            module = importlib.import_module(variables.imported_name(alias))
        value = constants.constant(cx, module)
        if isinstance(node, ast.ImportFrom):
            value = attributes.attribute(cx, value, alias.name)
        frames.write_name(cx, variables.imported_name(alias), value)


_HANDLERS: dict[type, Any] = {
    ast.Expr: lambda cx, node: isinstance(node.value, ast.Constant) or cx.evaluate(node.value),
    ast.AugAssign: lambda cx, node: assignments.augment(cx, node),
    ast.Match: lambda cx, node: patterns.match(cx, node),
    ast.Continue: lambda cx, node: _leave(cx.frame.loops[-1][0], NONE),
    ast.Break: lambda cx, node: _leave(cx.frame.loops[-1][1], NONE),
    ast.Raise: lambda cx, node: try_statements.raise_statement(cx, node),
    ast.If: _if,
    ast.While: _while,
    ast.For: _for,
    ast.Return: _return,
    ast.Assert: _assert,
    ast.Try: lambda cx, node: try_statements.try_statement(cx, node),
    ast.Delete: _delete,
    ast.FunctionDef: _define,
    **dict.fromkeys((ast.Assign, ast.AnnAssign), _assign),
    **dict.fromkeys((ast.Import, ast.ImportFrom), _import),
    **dict.fromkeys((ast.Pass, ast.Global, ast.Nonlocal), lambda cx, node: None),
}
