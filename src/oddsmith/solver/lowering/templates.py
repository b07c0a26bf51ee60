"""Keeps the moment at which a template makes a value into text.

Python runs `"%s %r" % (a, b)` as an f-string, so it shows `a` before it evaluates `b`. From 3.13 it
does the same in `f"{a!r:{b}}"`.
"""

import ast
import re
import sys
from typing import Any

from oddsmith.model.code.syntax import placed

_CONVERTS_FIRST = sys.version_info >= (3, 13)
_FIELD = re.compile(r"%%|%([-+ #0]*\d{0,2}(?:\.\d{0,2})?)([sra])")


def shown_in_turn(node: Any) -> Any:
    """`node`, with each value made into text where it stands, if that is what Python does."""
    match node:
        case ast.BinOp(ast.Constant(str(template)) as text, ast.Mod(), ast.Tuple(values) as given):
            ways = [way for _, way in _FIELD.findall(template) if way]
            spread = any(isinstance(value, ast.Starred) for value in values)
            if len(ways) == len(values) and not (spread or "%" in _FIELD.sub("", template)):
                text.value = _FIELD.sub(lambda f: f"%{f[1]}s" if f[2] else "%%", template)
                given.elts = list(map(_text, values, map(ord, ways)))
        case ast.FormattedValue(value, way, ast.JoinedStr()) if way != -1 and _CONVERTS_FIRST:
            node.value, node.conversion = _text(value, way), -1
    return node


def _text(value: ast.expr, conversion: int) -> ast.expr:
    return placed(ast.JoinedStr([ast.FormattedValue(value, conversion, None)]), value)
