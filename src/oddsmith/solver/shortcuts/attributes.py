"""Guarantees that an object does not remember a count or a last roll that no later code reads.

An attribute qualifies only if every mention of its name in the whole model is one of two kinds:
it is only added to (`self.rolls += 1`), or only read straight after it is set (`self.face`).
"""

import ast
import sys
from collections.abc import Iterator
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.additions import addition
from oddsmith.model.code.mentions import names_in
from oddsmith.model.code.syntax import (
    SCOPES,
    STORE,
    blocks,
    call,
    name,
    parents_in,
    placed,
    rewrite,
    statements_in,
    walk,
)
from oddsmith.solver.facts.constants import is_bound
from oddsmith.solver.facts.purity import runs_code_unseen
from oddsmith.solver.facts.unit import Unit


def keep_last_rolls(unit: Unit) -> None:
    """Keep in a variable what is only read straight after it is set.

    That is proved of the source, so this must come before any pass that adds a call or moves a
    read, and is not for code that has been moved.
    """
    if not _is_method(unit) or unit.function.__code__ not in unit.survey.functions:
        return
    found = []
    for word in sorted(set(map(_stored, statements_in(unit.body))) - {""}):
        bodies = _bodies_that_mention(unit, word)
        if not bodies or any(_other_reads(body, word, added=False) for body in bodies):
            continue
        if runs_code_unseen(unit) or _libraries_ask_for(unit, word):
            continue
        found += [(word, *fresh) for fresh in _fresh_reads(unit.body, word)]
    changes: dict[Any, Any] = {}
    for word, store, loads in found:  # only now, as one's guard would hide the reads of another
        if loads and unit.may("attributes", store):
            facts = unit.withdrawal("attributes", store), name("self"), ast.Constant(word)
            store.value = placed(call("_o_storable", *facts, store.value), store)
            unit.took("attributes", store)
            variable = unit.temporary(f"'{word}'")
            changes[store.targets[0]] = placed(ast.Name(variable, STORE), store)
            changes |= {load: placed(name(variable), load) for load in loads}
    _replace(unit, changes)


def drop_counts(unit: Unit) -> None:
    """Drop the additions to an attribute that is only added to."""
    changes: dict[Any, Any] = {}
    statements = statements_in(unit.body) if _is_method(unit) else []
    for word in set(map(_added_to, statements)) - {""}:
        bodies = _bodies_that_mention(unit, word)
        if bodies and not any(
            _other_reads(body, word, added=True) or _amount_may_read(unit, body, word)
            for body in bodies
        ):
            for node in statements:
                if _added_to(node) == word and unit.may("attributes", node):
                    changes |= _guarded(unit, node, word)
    _replace(unit, changes)


def _is_method(unit: Unit) -> bool:
    return unit.parameters[:1] == ("self",) and unit.context.shortcuts.allows("attributes")


def _replace(unit: Unit, changes: dict[Any, Any]) -> None:
    def change(node: Any) -> Any:
        return changes.get(node) or rewrite(node, change)

    if changes:
        unit.body = rewrite(ast.Module(unit.body, []), change).body


def _guarded(unit: Unit, node: Any, word: str) -> dict[Any, Any]:
    """An addition as a check that it could neither have failed nor been seen."""
    found = addition(node)
    assert found and isinstance(found.target, ast.Attribute)
    owner, way, value = found.target.value, found.way, found.amount
    if way == "append" and any(cell.key == word for cell in unit.survey.reach.cells):
        return {}  # a shared list may have other names
    named = value if way != "append" and isinstance(value, ast.Name) else None
    parents = parents_in(ast.Module(unit.body, [])) if unit.survey.handlers else None
    if named and parents and not is_bound(unit, named, parents):
        return {}  # Python misses the attribute before it misses the name
    unit.took("attributes", node)
    # Python finds the list before it evaluates the item.
    amount, later = (ast.Constant(None), [value]) if way == "append" else (value, [])
    facts = ast.Constant(word), ast.Constant(way)
    guard = call("_o_addable_to", unit.withdrawal("attributes", node), owner, *facts, amount)
    return {node: [placed(ast.Expr(step), node) for step in (guard, *later)]}


def _bodies_that_mention(unit: Unit, word: str) -> list[list[ast.stmt]]:
    """The code that can get at an attribute, or nothing if that cannot be known."""
    survey = unit.survey
    if "__" in word or word in survey.defined or survey.exposed is None or word in survey.exposed:
        return []
    trees = [unit.context.tree_of(f) for f in survey.functions.values() if word in names_in(f)]
    return [tree.body for tree in trees if tree] if all(trees) else []


def _libraries_ask_for(unit: Unit, word: str) -> bool:
    """Whether a known function looks for this on any object, as `dict` does for `keys`."""
    numpy = unit.survey.overloads and sys.modules.get("numpy")
    if numpy and (hasattr(numpy.ndarray, word) or type(vars(numpy).get(word)) is numpy.ufunc):
        return True
    return word in ("keys", "items", "write", "flush", "numerator", "denominator")


def _other_reads(body: list[ast.stmt], word: str, *, added: bool) -> bool:
    """Whether the attribute is used other than by assigning it and in the one way allowed."""
    nodes = walk(body)
    allowed = {t for node in nodes if isinstance(node, ast.Assign) for t in node.targets}
    if added:
        additions = [node for node in nodes if _added_to(node) == word]
        allowed.update(getattr(node, "target", None) or node.value.func.value for node in additions)
        starts = [n for n in nodes if isinstance(n, ast.Assign) and word in map(_word, n.targets)]
        if not all(
            isinstance(start.value, ast.Constant)
            or (isinstance(start.value, ast.List) and len(start.targets) == 1)
            for start in starts
        ):
            return True  # it may be another name for a list that is read
    else:
        allowed.update(load for _, loads in _fresh_reads(body, word) for load in loads)
    return any(_word(node) == word and node not in allowed for node in nodes)


def _amount_may_read(unit: Unit, body: list[ast.stmt], word: str) -> bool:
    """Whether `owner.word += amount` may hand the attribute to an array or a `__radd__`.

    No guard would do, as some additions are in functions that run as they were written.
    """
    survey = unit.survey
    reflected = {"__radd__", "__rsub__"} & {*survey.defined, *survey.stored}
    return bool(reflected or survey.uses_numpy) and any(
        isinstance(node, ast.AugAssign)
        and _word(node.target) == word
        and not isinstance(node.value, ast.Constant)
        for node in walk(body)
    )


def _fresh_reads(body: list[ast.stmt], word: str) -> Iterator[tuple[ast.Assign, list[Any]]]:
    """Each `self.word = ...`, with the reads that follow it before anything else can happen."""
    for block in (body, *(inner for node in statements_in(body) for inner in blocks(node))):
        for at, store in enumerate(block):
            if isinstance(store, ast.Assign) and _stored(store) == word:
                loads = []
                for statement in block[at + 1 :]:
                    parts = walk([statement])
                    if "self" in scopes.writes(statement) or any(
                        _may_interfere(part, word) for part in parts
                    ):
                        break
                    loads += [part for part in parts if _word(part) == word and _is_own(part)]
                yield store, loads


def _may_interfere(node: Any, word: str) -> bool:
    acts = isinstance(node, (ast.Call, ast.Yield, ast.GeneratorExp, *SCOPES))
    named = _word(node) == word or getattr(node, "id", "") == "self"
    return acts or (named and not isinstance(node.ctx, ast.Load))


def _word(node: Any) -> str:
    return node.attr if isinstance(node, ast.Attribute) else ""


def _is_own(node: Any) -> bool:
    return getattr(getattr(node, "value", None), "id", "") == "self"


def _stored(node: Any) -> str:
    alone = isinstance(node, ast.Assign) and len(node.targets) == 1
    return _word(node.targets[0]) if alone and _is_own(node.targets[0]) else ""


def _added_to(node: Any) -> str:
    found = addition(node)
    if not found or found.way == "merge":
        return ""
    simple = found.way == "append" or isinstance(found.amount, ast.Constant | ast.Name)
    return _word(found.target) if simple else ""
