"""Guarantees that the common ways to put uniform numbers into an array give a stand-in for it.

NumPy offers no hook for a list's items, or for the argument of an array's method.
"""

import ast
from functools import partial
from typing import Any

from oddsmith.model.code.effects import known
from oddsmith.model.code.syntax import SCOPES, call, placed, rewrite
from oddsmith.solver.facts.unit import Unit

_CONVERTING = ("numpy.array", "numpy.asarray", "numpy.argmax", "numpy.argmin")


def stand_in_for_arrays(unit: Unit) -> None:
    """Send those calls through `uniform_arrays`."""
    if not unit.survey.uses_numpy:
        return
    from oddsmith.solver.paths.uniform_arrays import search_of, taking_uniforms

    def change(node: Any) -> Any:
        match node if isinstance(node, SCOPES) else rewrite(node, change):
            case ast.Call(callee) if unit.library_name(node) in _CONVERTING:
                function = partial(taking_uniforms, unit.value_of(callee))
                node.func = placed(unit.constant(function), callee)
            case ast.Attribute(owner, "searchsorted", ast.Load()) if not known(unit.value_of(node)):
                return placed(call(unit.constant(search_of), owner), node)
        return node

    unit.body = rewrite(ast.Module(unit.body, []), change).body
