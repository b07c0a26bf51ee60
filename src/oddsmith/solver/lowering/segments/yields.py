"""Guarantees a plain function that runs a generator from one `yield` to the next.

Python's own generators cannot be copied. This one keeps its place and its live variables in an
ordinary object, so a game that holds it can be frozen. Each step is re-run for its draws.
"""

import ast
from collections.abc import Callable
from types import GeneratorType
from typing import Any, NoReturn

from oddsmith.model.code.syntax import SCOPES, STORE, assign, name, placed, rewrite, walk
from oddsmith.solver.facts.iteration import read_later
from oddsmith.solver.facts.unit import KEPT, RESULT, Unit
from oddsmith.solver.lowering.segments.flow import Flow, Node
from oddsmith.solver.lowering.segments.template import Template, listed
from oddsmith.solver.paths.signals import NeedsReplay

_RUNNING = -1


class PausedGenerator:
    """Stands in for a generator, and can only be advanced. Its place is 0 once it has finished."""

    __slots__ = ("_place", "_resume", "_variables")

    def __init__(self, resume: Callable[..., Any], place: int, variables: list[Any]) -> None:
        self._resume, self._place, self._variables = resume, place, variables

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return GeneratorType

    def __iter__(self) -> "PausedGenerator":
        return self

    def __next__(self) -> Any:
        place, variables = self._place, self._variables
        if place == _RUNNING:
            raise ValueError("generator already executing")
        if not place:
            raise StopIteration
        self._place, after, held = _RUNNING, 0, []  # it has finished, should this step raise
        try:
            item, after, held = self._resume(place, variables)
        except StopIteration as error:
            raise RuntimeError("generator raised StopIteration") from error
        finally:
            self._place, self._variables = after, held
        if not after:
            raise StopIteration(*[item] * (item is not None))
        return item

    def _needs_a_real_one(self, *args: object) -> NoReturn:
        raise NeedsReplay("it shows or copies a generator")

    __repr__ = __reduce_ex__ = _needs_a_real_one


def simplify_yields(unit: Unit) -> None:
    """Leave `yield value`, as a statement outside any `try` or `with`, as the only kind."""

    def change(node: Any) -> Any:
        if isinstance(node, (ast.expr, *SCOPES)):
            return node
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.YieldFrom):
            item = unit.temporary()
            step = ast.Expr(ast.Yield(name(item)))
            return placed(ast.For(ast.Name(item, STORE), node.value.value, [step], []), node)
        return rewrite(node, change)

    unit.body = rewrite(ast.Module(unit.body, []), change).body
    nodes = walk(unit.body, SCOPES)
    guarded = walk([node for node in nodes if isinstance(node, ast.Try | ast.With)], SCOPES)
    plain = {node.value for node in set(nodes) - set(guarded) if isinstance(node, ast.Expr)}
    if any(isinstance(node, ast.Yield | ast.YieldFrom) and node not in plain for node in nodes):
        raise NeedsReplay("it yields inside a `try`, a `with` or an expression")
    if unit.survey.needs_generators:
        raise NeedsReplay(unit.survey.needs_generators)
    if read_later(unit, unit.body):  # it would go on seeing the variables of one step
        raise NeedsReplay("it keeps a generator expression while it is paused")


def variables_at(node: Node) -> tuple[str, ...]:
    """The variables that a generator keeps while it waits at `node`."""
    return tuple(sorted(node.live - {KEPT}))


def write_resume(unit: Unit, flow: Flow) -> Callable[..., Any]:
    """The function from a place and its variables to an item, the next place and its variables."""
    code = Template(unit)
    code.say(1, "def _o_resume(_o_at, _o_held):")
    if unit.globals:
        code.say(2, f"global {', '.join(unit.globals)}")
    for node in {flow.entry, *(node.next for node in flow.nodes if _yields(node) and node.next)}:
        code.say(2, f"if _o_at == {node.number}: [{listed(variables_at(node))}] = _o_held")
    code.say(2, "while _o_at:")
    for node in reversed(flow.nodes[1:]):
        code.say(3, f"if _o_at == {node.number}:")
        after = node.next.number if node.next else 0
        if node.next and _yields(node):
            item = assign("_o_item", node.code.value.value or ast.Constant(None), node.code)
            code.say(4, code.piece(item))
            code.say(4, f"return _o_item, {after}, [{listed(variables_at(node.next))}]")
        elif node.kind == "test" and node.other:
            code.say(4, f"_o_at = {node.other.number}")
            code.say(4, f"if {code.piece(node.code)}: _o_at = {after}")
        else:
            code.say(4, code.piece(node.code) if node.kind == "do" else "pass")
            code.say(4, f"_o_at = {after}")
    code.say(2, f"return {RESULT}, 0, []")
    return code.function("_o_resume")


def _yields(node: Node) -> bool:
    return isinstance(node.code, ast.Expr) and isinstance(node.code.value, ast.Yield)
