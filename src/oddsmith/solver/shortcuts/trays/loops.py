"""Says what a loop over a list does to the variables that it names: adds to them, or carries them.

What it calls is not looked at here. The engine sees whether that changes or reads anything else.
"""

import ast
from collections.abc import Callable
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
    """A `for`, or the extending of a list. The first fields are those of a `Plan`."""

    listed: Slot | None
    totals: tuple[tuple[Slot, bool], ...]
    carried: tuple[Slot, ...]
    breaks: bool
    locals: frozenset[str]
    source: ast.expr | None
    mentions: dict[Any, Slot]
    """Each expression that is one of its slots."""
    stores: bool
    """Whether it assigns to places in the listed list."""
    lazy: ast.expr | None
    """The generator expression that extends a list."""


def read_loop(unit: Unit, node: Any, outlasts: Callable[[str], bool]) -> Loop | None:
    """The loop that a statement is, if any. `outlasts` guesses what later code reads."""
    added, lazy, targets = addition(node), None, set()
    if type(node) is ast.For and not node.orelse and _is_plain(node):
        source, body, targets = node.iter, node.body, set(scopes.writes(node.target))
    elif added and _extends(unit, node, added):
        lazy = added.amount if type(added.amount) is ast.GeneratorExp else None
        source, body = lazy.generators[0].iter if lazy else added.amount, [node]
    else:
        return None
    heading = set(walk([source]))
    inside = [part for part in walk(body) if part not in heading]
    totals = {s: may for s, may in _totals(unit, inside).items() if _is_steady(unit, s, node)}
    written = set(scopes.writes(node)) - {s.variable for s in totals if s == Slot(s.variable)}
    lasting = {x for x in written - targets if x in exposed(body)[0] or outlasts(x)}
    stored = {slot_of(n) for n in inside if type(n) is not ast.Name and _is_store(n)} - {*totals}
    carried = [*map(Slot, lasting), *(s for s in stored if s and _is_steady(unit, s, node))]
    listed, whole_list = _listed(unit, node, source, inside, totals)
    totals.pop(listed, None)  # type: ignore[arg-type]
    named = [slot for slot in (listed, *carried) if slot]
    if not (written <= unit.unshared and all(_is_steady(unit, slot, node) for slot in named)):
        return None
    renamed = {slot.variable for slot in (*named, *totals)} | (targets if listed else set())
    if renamed & scopes.unnamed_writes(node):
        return None
    mentions = {
        part: slot
        for part in (*inside, whole_list)
        if (slot := slot_of(part)) and (slot in named or slot in totals)
    }
    if not mentions or listed in carried:
        return None
    return Loop(
        listed,
        tuple(totals.items()),
        tuple(sorted(carried, key=repr)),
        any(type(part) is ast.Break for part in walk(body, (ast.For, ast.While, ast.expr))),
        frozenset(written - lasting),
        None if whole_list else source,
        mentions,
        any(type(n) is ast.Subscript and n.value in mentions and _is_store(n) for n in inside),
        lazy,
    )


def _listed(
    unit: Unit, node: Any, source: Any, inside: list[Any], totals: dict[Slot, bool]
) -> tuple[Slot | None, Any]:
    """The list that a loop both goes through and names; and its mention in the heading."""
    match unit.library_name(source), type(node) is ast.For and node.target, source:
        case "range", counter, _:
            return indexed(unit, counter, inside), None
        case "enumerate", ast.Tuple([counter, _]), ast.Call(_, [items], []):
            slot = indexed(unit, counter, inside)
            return (slot, items) if slot and slot == slot_of(items) else (None, None)
    slot = slot_of(source)
    return (slot, source) if slot and totals.get(slot) else (None, None)  # it grows as it is read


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
    return type(getattr(node, "ctx", None)) is ast.Store


def _is_steady(unit: Unit, slot: Slot, loop: Any) -> bool:
    """Whether a slot is the same one all through a loop, and only this function can rebind it."""
    own = slot.variable in unit.unshared - unit.inner
    if slot == Slot(slot.variable):
        return own and not (type(loop) is ast.For and slot.variable in scopes.writes(loop.target))
    if slot.entry:  # a dict that is handed on can be read with no key
        parts = walk([loop])
        owners = {part.value for part in parts if type(part) is ast.Subscript}
        own &= all(part in owners for part in parts if slot_of(part) == Slot(slot.variable))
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
    if (slot.entry or slot.attribute in unit.survey.changed_attributes) and not slot_of(first):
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


def _is_plain(loop: ast.For) -> bool:
    """Whether a loop names its item, and has only plain statements, none of which returns."""
    inner = statements_in(loop.body)
    return (
        all(isinstance(part, ast.Name | ast.Tuple) for part in walk([loop.target]))
        and all(isinstance(node, _STATEMENTS) for node in inner)
        and not any(isinstance(node, ast.For | ast.While) and node.orelse for node in inner)
    )
