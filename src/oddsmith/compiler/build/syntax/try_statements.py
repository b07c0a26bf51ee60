"""`try` and `raise` statements."""

from __future__ import annotations

import ast
from functools import partial
from typing import Any

from oddsmith.compiler.build import flow
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.exceptions import RAISES, Handler, handler_entry, throw
from oddsmith.compiler.build.syntax import printing
from oddsmith.compiler.layout.values import UNKNOWN, known
from oddsmith.compiler.refusals import Unsupported
from oddsmith.model.code.source import is_users

_EXITS = (ast.Return, ast.Break, ast.Continue, ast.Yield, ast.YieldFrom)
# Some others check their arguments, and `OSError` picks a subclass by them.
_TAKE_ANY_ARGUMENTS = (
    *(object, BaseException, Exception, ArithmeticError, OverflowError, ZeroDivisionError),
    *(AssertionError, AttributeError, LookupError, IndexError, KeyError, RuntimeError),
    *(NotImplementedError, StopIteration, TypeError, ValueError),
)


def raise_statement(cx: Context, node: ast.Raise) -> None:
    made = node.exc if isinstance(node.exc, ast.Call) else None
    named = made.func if made else node.exc
    if cx.handlers and isinstance(named, ast.Name) and not node.cause:
        cls = known(cx.evaluate(named))
        if _is_plain(cls) and handler_entry(cx, cls) and not (made and made.keywords):
            printing.discard(cx, made.args if made else [])
            throw(cx, cls)
    cx.give_up(RAISES)


def try_statement(cx: Context, node: ast.Try) -> None:
    if node.finalbody and any(isinstance(inner, _EXITS) for inner in ast.walk(node)):
        raise Unsupported("leaving a `try` that has a `finally` does not compile", "Use an `if`")
    outer = cx.handlers
    around = (Handler(BaseException), *outer) if node.finalbody else outer
    handlers = [_handler(cx, clause) for clause in node.handlers]
    done = flow.Merge(cx)

    def body() -> None:
        cx.handlers = (*handlers, *around)
        cx.run(node.body)
        cx.handlers = around
        cx.run(node.orelse)

    def handle(entry: flow.Merge, clause: ast.ExceptHandler) -> None:
        cx.handlers = around
        entry.finish()
        if clause.name:  # Python unbinds it after the clause, and the clause does not use it
            cx.frame.variables[clause.name].unbind(cx)
        cx.run(clause.body)

    done.arm(body)
    for handler, clause in zip(handlers, node.handlers, strict=True):
        if handler.entry:
            done.arm(partial(handle, handler.entry, clause))
    cx.handlers = outer
    done.finish()
    cx.run(node.finalbody)


def _handler(cx: Context, clause: ast.ExceptHandler) -> Handler:
    catches = known(cx.evaluate(clause.type)) if clause.type else BaseException
    every = catches if isinstance(catches, tuple) else (catches,)
    if catches is UNKNOWN or not all(isinstance(cls, type) for cls in every):
        return Handler(BaseException)
    names = [inner.id for inner in ast.walk(clause) if isinstance(inner, ast.Name)]
    is_seen = clause.name and (clause.name in names or clause.name not in cx.frame.variables)
    return Handler(catches, None if is_seen else flow.Merge(cx))


def _is_plain(cls: Any) -> bool:
    """Whether making this exception runs none of the user's code, and cannot fail."""
    if not (isinstance(cls, type) and issubclass(cls, Exception)):
        return False
    return all(
        base in _TAKE_ANY_ARGUMENTS
        or (is_users(base) and {"__init__", "__new__"}.isdisjoint(vars(base)))
        for base in cls.__mro__
    )
