"""Recognises a loop whose rounds could be taken apart: each only adds to totals, or changes its item.

What it calls is not looked at here. The engine sees whether that changes or reads anything else.
"""

import ast
from dataclasses import dataclass
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.additions import Addition, addition
from oddsmith.model.code.syntax import statements_in, walk
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.lowering.segments.liveness import exposed
from oddsmith.solver.shortcuts.trays.plans import Slot

_STATEMENTS = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.For, ast.While, ast.Match),
    *(ast.Pass, ast.Continue, ast.Break, ast.Raise, ast.Assert),
)


@dataclass(frozen=True)
class Loop:
    """A `for`, or the extending of a list. The fields are those of a `Plan`."""

    source: ast.expr | None
    listed: Slot | None
    totals: tuple[tuple[Slot, bool], ...]
    locals: set[str]
    mentions: dict[Any, Slot]
    """Each expression that is the listed list or a total."""
    stores: bool
    """Whether it assigns to places in the listed list."""
    lazy: ast.expr | None
    """The generator expression that extends a list."""


def read_loop(unit: Unit, node: Any) -> Loop | None:
    """What a statement is, if it is such a loop."""
    added, lazy, targets = addition(node), None, set()
    if type(node) is ast.For and not node.orelse and _runs_through(node.body):
        source, body, targets = node.iter, node.body, set(scopes.writes(node.target))
        if not all(isinstance(part, ast.Name | ast.Tuple) for part in walk([node.target])):
            return None
    elif added and _extends(unit, node, added):
        lazy = added.amount if type(added.amount) is ast.GeneratorExp else None
        source, body = lazy.generators[0].iter if lazy else added.amount, [node]
    else:
        return None
    heading = set(walk([source]))
    inside = [part for part in walk(body) if part not in heading]
    totals = {slot: may for slot, may in _totals(unit, inside).items() if _is_steady(unit, slot, node)}
    own = set(scopes.writes(node)) - {slot.variable for slot in totals}
    listed, whole_list = None, source
    match unit.library_name(source), getattr(node, "target", None), source:
        case "range", counter, _ if type(node) is ast.For:
            listed, whole_list = indexed(unit, counter, inside), None
        case "enumerate", ast.Tuple([counter, _]), ast.Call(_, [items], []):
            if indexed(unit, counter, inside) == slot_of(items):
                listed, whole_list = slot_of(items), items
        case _ if totals.get(slot_of(source)):  # type: ignore[arg-type]
            listed = slot_of(source)  # the loop comes to the items that it adds, too
            del totals[listed]  # type: ignore[arg-type]
    if listed and not _is_steady(unit, listed, node):
        return None
    if not (totals or listed) or not own <= unit.unshared or own & (exposed(body)[0] - targets):
        return None
    mentions = {
        part: slot
        for part in [*inside, *[whole_list] * bool(listed)]
        if (slot := slot_of(part)) and (slot == listed or slot in totals)
    }
    stores = any(type(n) is ast.Subscript and n.value in mentions and _is_store(n) for n in inside)
    kept = None if listed and whole_list else source
    return Loop(kept, listed, tuple(totals.items()), own, mentions, stores, lazy)


def slot_of(node: Any) -> Slot | None:
    """The slot that an expression names."""
    match node:
        case ast.Name(variable):
            return Slot(variable)
        case ast.Attribute(ast.Name(variable), word):
            return Slot(variable, attribute=word)
        case ast.Subscript(ast.Name(variable), ast.Constant(str(word))) if word:
            return Slot(variable, entry=word)
    return None


def indexed(unit: Unit, counter: Any, nodes: list[Any]) -> Slot | None:
    """The list, if among `nodes` a counter is only a place in it, and it has no other use."""
    word = getattr(counter, "id", None)
    places = [
        node
        for node in nodes
        if type(node) is ast.Subscript and type(node.ctx) is not ast.Del
        if word and getattr(node.slice, "id", "") == word
    ]
    slots = {slot_of(place.value) for place in places}
    if len(slots) != 1 or not (slot := slots.pop()) or slot.variable in {word, *unit.inner}:
        return None
    uses = [node for node in nodes if slot_of(node) in (slot, Slot(str(word)))]
    return slot if len(uses) == 2 * len(places) and slot.variable in unit.unshared else None


def _is_store(node: Any) -> bool:
    return type(node.ctx) is ast.Store


def _is_steady(unit: Unit, slot: Slot, loop: Any) -> bool:
    """Whether a slot is the same one all through a loop, and only this function can rebind it."""
    own = slot.variable in unit.unshared - unit.inner
    if slot == Slot(slot.variable):
        return own and not (type(loop) is ast.For and slot.variable in scopes.writes(loop.target))
    return own and slot.variable not in scopes.writes(loop)


def _totals(unit: Unit, nodes: list[Any]) -> dict[Slot, bool]:
    """What some code only adds to, and whether each may be a list."""
    found: dict[Slot, bool] = {}
    excused = set()
    for node in nodes:
        added, method = addition(node), _method(node)
        if added and (slot := slot_of(added.target)) and method in ("", "append", "extend"):
            found[slot] = found.get(slot, True) and _seems_a_list(unit, node, added)
            excused |= {added.target, added.reread}
    read = {slot_of(node) for node in nodes if node not in excused}
    return {slot: may for slot, may in found.items() if slot not in read}


def _method(statement: ast.AST) -> str:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(_, method))):
            return method
    return ""


def _extends(unit: Unit, node: Any, added: Addition) -> bool:
    """Whether a statement extends what is likely to be a list, and may find its amount first."""
    slot, amount = slot_of(added.target), added.amount
    lazy = type(amount) is ast.GeneratorExp
    first = amount.generators[0].iter if lazy else amount  # type: ignore[attr-defined]
    if not (slot and _seems_a_list(unit, node, added)):
        return False
    if slot != Slot(slot.variable) and not slot_of(first):
        if slot.entry or slot.attribute in unit.survey.changed_attributes:
            return False
    if _method(node):
        return _method(node) == "extend" and bool(unit.effects(node.value))
    return not lazy


def _seems_a_list(unit: Unit, node: Any, added: Addition) -> bool:
    """Whether an addition is made in place, and looks like one to a list."""
    values = [added.amount] + [
        start.value
        for start in statements_in(unit.body)
        if type(start) is ast.Assign and slot_of(start.targets[0]) == slot_of(added.target)
    ]
    listed = bool(_method(node)) or any(isinstance(x, ast.List | ast.ListComp) for x in values)
    return listed and not added.reread and added.way != "-"


def _runs_through(body: list[ast.stmt]) -> bool:
    """Whether the body of a loop has only plain statements, and none that ends the loop."""
    own = walk(body, (ast.For, ast.While, ast.expr))
    inner = [node for node in statements_in(body) if isinstance(node, ast.For | ast.While)]
    return (
        all(isinstance(node, _STATEMENTS) for node in statements_in(body))
        and not any(type(node) is ast.Break for node in own)
        and not any(loop.orelse for loop in inner)
    )
