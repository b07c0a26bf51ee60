"""Drops text that nobody will read: `print`, disabled logging, and an exception's message."""

from __future__ import annotations

import ast
import logging
from collections.abc import Sequence
from typing import Any

from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import iteration
from oddsmith.compiler.build.syntax import print_effects
from oddsmith.compiler.layout.values import NONE, Value
from oddsmith.compiler.library.containers import strings
from oddsmith.compiler.refusals import Unsupported

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO}


def is_quiet_log(receiver: Any, name: str) -> bool:
    logger = logging.root if receiver is logging else receiver
    return (
        name in _LEVELS
        and isinstance(logger, logging.Logger)
        and not logger.isEnabledFor(_LEVELS[name])
    )


def is_idle_set_up(receiver: Any, node: ast.Call) -> bool:
    """Whether this is a `logging.basicConfig` that does nothing, since it has been called before."""
    is_forced = any(keyword.arg == "force" for keyword in node.keywords)
    is_set_up = receiver is logging and getattr(node.func, "attr", "") == "basicConfig"
    return is_set_up and bool(logging.root.handlers) and not is_forced


def drop_call(cx: Context, node: ast.Call) -> Value:
    if any(keyword.arg in ("file", None) for keyword in node.keywords):
        raise Unsupported("printing to a file does not compile", "Return the value instead")
    discard(cx, [*node.args, *(keyword.value for keyword in node.keywords)])
    return NONE


def discard(cx: Context, trees: Sequence[ast.expr]) -> None:
    """Work out the values that go into some text, as they may draw or change things."""
    for tree in trees:
        if not _is_text(tree):
            is_spread = isinstance(tree, ast.Starred)
            value = cx.evaluate(tree.value if isinstance(tree, ast.Starred) else tree)
            if is_spread and isinstance(value.type, iteration.Lazy):
                iteration.iterate(cx, value, lambda item: print_effects.check_harmless(item.type))
            print_effects.check_harmless(value.type)
            continue
        match tree:
            case ast.JoinedStr(pieces) | ast.Call(ast.Name(), pieces):
                discard(cx, pieces)
            case ast.Call(ast.Attribute(_, "join"), [source]):
                for_each = cx.evaluate(source)
                if isinstance(for_each.type, iteration.Lazy):
                    iteration.iterate(cx, for_each, lambda item: None)
            case ast.Call(_, args, keywords):
                discard(cx, [*args, *(keyword.value for keyword in keywords)])
            case ast.FormattedValue(shown, _, ast.JoinedStr() as layout):
                discard(cx, [shown, layout])
            case ast.FormattedValue(shown) | ast.BinOp(_, ast.Mod(), shown):
                discard(cx, [shown])
            case ast.BinOp(left, _, right):
                for side in (left, right):
                    if _is_text(side):
                        discard(cx, [side])
                    else:
                        cx.call_library(strings.checked, cx.evaluate(side))


def _is_text(tree: ast.expr) -> bool:
    """Whether an expression does nothing but put values into words."""
    match tree:
        case ast.BinOp(left, ast.Add(), right):
            return _is_text(left) or _is_text(right)
        case (
            ast.Constant(str())
            | ast.JoinedStr()
            | ast.FormattedValue()
            | ast.Call(ast.Name("str" | "repr"), _, [])
            | ast.Call(ast.Attribute(ast.Constant(str()), "format" | "join"))
            | ast.BinOp(ast.Constant(str()), ast.Mod())
        ):
            return True
    return False
