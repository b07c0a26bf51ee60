"""Reads on past the statements that do not compile, so that one message can name them all.

The code that is written meanwhile is thrown away. What such a statement would have assigned is
lost, and is read as a value of no type. A later statement is not blamed for failing to suit that.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from oddsmith.compiler.build import flow
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.refusals import Mismatch, Unreachable
from oddsmith.model.code import scopes

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_WITH_BLOCKS = (ast.If, ast.For, ast.While, ast.With, ast.Try, ast.Match)


def read_past(cx: Context, statement: ast.stmt, write: Callable[[], object]) -> None:
    """Write a statement of the user's, and go on after it even if it is refused."""
    survey, has_blocks = cx.survey, isinstance(statement, _WITH_BLOCKS)
    assert survey
    own = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
    attributes = [node for part in own for node in ast.walk(part) if type(node) is ast.Attribute]
    survey.statements[cx.frame] += 1
    begun, losses = survey.statements[cx.frame], survey.losses
    survey.losses += any(node.attr in survey.lost_attributes for node in attributes)
    first = len(cx.refusals)
    comes_out = cx.attempt(write)
    meets_loss = survey.losses > losses
    cx.refusals[first:] = [
        found
        for found in cx.refusals[first:]
        if found in survey.judged or not (meets_loss and isinstance(found, Mismatch))
    ]
    survey.judged.update(cx.refusals[first:])
    if not comes_out and (isinstance(statement, _JUMPS) or survey.statements[cx.frame] > begun):
        raise Unreachable
    if not comes_out or (meets_loss and not has_blocks):
        cx.frame.lost.update(scopes.writes(statement))
        survey.lost_attributes.update(n.attr for n in attributes if type(n.ctx) is ast.Store)
    if not comes_out:
        for block in ("body", "orelse") if has_blocks else ():
            _go_on(cx)
            cx.frame.loops.append((flow.Merge(cx), flow.Merge(cx)))
            cx.attempt(partial(cx.run, getattr(statement, block, [])))
            cx.frame.loops.pop()
        _go_on(cx)


def _go_on(cx: Context) -> None:
    cx.code.block = cx.code.new_block()
    cx.code.block.reached = True
