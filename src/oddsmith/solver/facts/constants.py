"""What is known of a function's values before it runs."""

import ast
from contextlib import suppress
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect, method_effects
from oddsmith.model.code.mentions import names_in
from oddsmith.model.code.source import is_generated
from oddsmith.model.code.syntax import blocks, children, walk
from oddsmith.model.shared.contents import CONTAINERS
from oddsmith.model.shared.reach import ATOMS, OPERATION, is_array, mentions
from oddsmith.solver.facts.unit import Unit

_COLLECTIONS = (list, tuple, set, frozenset, dict)


def numeric_variables(unit: Unit, kind: type = int) -> set[str]:
    """The function's own variables that start as constants of a kind, and are only added to."""
    started: set[str] = set()
    fine = []
    for node in walk(unit.body):
        match node:
            case ast.Assign(targets, ast.Constant(first)) if isinstance(first, kind):
                started.update(getattr(target, "id", "") for target in targets)
                fine += targets
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if all(
                type(getattr(value, "value", None)) is kind for value in values
            ):
                started.update(t.id for t in targets if isinstance(t, ast.Name))
                fine += targets
            case ast.AugAssign(target, ast.Add() | ast.Sub()):
                fine.append(target)
    written = scopes.writes(*unit.body)
    plain = [getattr(target, "id", "") for target in fine]
    return {
        word
        for word in started & unit.private
        # A loop that was moved to a function of its own has taken its stores along.
        if plain.count(word) == written.count(word) >= unit.bindings[word]
    }


def known_value(unit: Unit, node: ast.expr) -> Any:
    """The value of a literal, a global or a variable that is set once and only looked at."""
    if unit.library_name(node) in ("set", "frozenset", "list", "range"):
        parts = [known_value(unit, part) for part in node.args]  # type: ignore[attr-defined]
        with suppress(TypeError, ValueError):
            return unit.value_of(node.func)(*parts)  # type: ignore[attr-defined]
    if isinstance(node, ast.Name) and node.id not in unit.locals:
        value = unit.value_of(node)
        steady = type(value) in ATOMS or (type(value) in _COLLECTIONS and is_steady(unit, node.id))
        return value if steady else ABSENT
    if isinstance(node, ast.Name) and node.id in unit.private - unit.inner:
        return _settled_value(unit, node.id)
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return ABSENT


def is_steady(unit: Unit, *words: str) -> bool:
    """Whether nothing shared that these names may lead to can change, even for a moment."""
    context = unit.context
    if context.unsteady is None:
        context.unsteady = _unsteady_names(unit)
    return not context.changed and context.unsteady.isdisjoint(
        mentions({OPERATION, *words}, unit.survey.reach)
    )


def _unsteady_names(unit: Unit) -> frozenset[str]:
    """Assigned attributes, and the shared collections that the model does more than look at."""
    survey, reach = unit.survey, unit.survey.reach
    stored = survey.reassigned | (survey.changed_attributes & {cell.key for cell in reach.cells})
    written = [function for function in reach.functions if not is_generated(function)]
    tables = [value for value in reach.values if isinstance(value, CONTAINERS) or is_array(value)]
    names = {word for table in tables for word in reach.names[id(table)]}
    handed_on = set(names if survey.sees_variables else ())
    if survey.exposed is None:
        handed_on |= survey.shared_attributes
    for function in written:
        other = unit.other(function)
        if other is None:
            handed_on |= names_in(function)
            continue
        for parent in walk(other.body):
            for node in children(parent):
                word = getattr(node, "id", None) or getattr(node, "attr", "")
                if word in names and not _only_reads(other, parent, node):
                    handed_on.add(word)
    # A row may be taken out of a table, and a view out of an array, by only looking.
    return stored.union(
        *(
            reach.names[id(table)]
            for table in tables
            if id(table) in reach.nested
            or is_array(table)
            or not handed_on.isdisjoint(reach.names[id(table)])
        )
    )


def is_of_type(unit: Unit, node: ast.expr, *kinds: type) -> bool:
    """Whether this is a constant of such a type, or a parameter that each call checks for it."""
    if (value := known_value(unit, node)) is not ABSENT:
        return type(value) in kinds
    word = getattr(node, "id", "")
    steady = word in unit.unshared - unit.inner - unit.bindings.keys()
    return steady and unit.checks(word, lambda given: type(given) in kinds)


def is_bound(unit: Unit, node: ast.Name, parents: dict[Any, Any]) -> bool:
    """Whether a name is sure to have a value where it stands."""
    word = node.id
    if word not in unit.locals:
        return unit.value_of(node) is not ABSENT
    if word in unit.deleted:  # its `del` has become an assignment
        return False
    for part in parents:
        unbinds = isinstance(part, ast.Name) and isinstance(part.ctx, ast.Del) and part.id == word
        if unbinds or (isinstance(part, ast.ExceptHandler) and part.name == word):
            return False
    child: Any = node
    while (parent := parents.get(child)) is not None:
        for block in () if isinstance(parent, ast.expr) else blocks(parent):
            earlier = block[: block.index(child)] if child in block else []
            if any(_binds(statement, word) for statement in earlier):
                return True
        if isinstance(parent, ast.For) and child in parent.body and _names(parent.target, word):
            return True
        child = parent
    return word in unit.parameters


def _binds(statement: ast.stmt, word: str) -> bool:
    match statement:
        case ast.Assign(targets):
            return any(_names(target, word) for target in targets)
        case ast.AugAssign(target) | ast.AnnAssign(target, value=ast.expr()):
            return _names(target, word)
        case ast.If(_, body, orelse):
            return all(any(_binds(inner, word) for inner in block) for block in (body, orelse))
    return isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue)


def _names(target: ast.expr, word: str) -> bool:
    parts = walk([target], (ast.Attribute, ast.Subscript))
    return any(isinstance(part, ast.Name) and part.id == word for part in parts)


def _settled_value(unit: Unit, variable: str) -> Any:
    values, only_read = [], True
    for parent in walk(unit.body):
        for node in children(parent):
            if getattr(node, "id", None) != variable:
                continue
            if isinstance(parent, ast.Assign) and parent.targets == [node]:
                values.append(parent.value)
            else:
                only_read &= _only_reads(unit, parent, node)
    stores = max(scopes.writes(*unit.body).count(variable), unit.bindings[variable])
    if len(values) != 1 or stores > 1:
        return ABSENT
    if scopes.reads(*values) & unit.locals or isinstance(values[0], ast.Name):
        return ABSENT
    value = known_value(unit, values[0])
    if type(value) in ATOMS:
        return value
    parts = [*value, *getattr(value, "values", tuple)()] if type(value) in _COLLECTIONS else [[]]
    with suppress(TypeError):
        hash(tuple(parts))  # so that nothing which is taken out of it can be changed
        return value if only_read or type(value) in (tuple, frozenset) else ABSENT
    return ABSENT


def _only_reads(unit: Unit, parent: Any, node: ast.Name) -> bool:
    """Whether a mention of a collection neither changes it nor gives it another name."""
    match parent:
        case ast.Subscript(_, _, ast.Load()) | ast.For() | ast.comprehension() | ast.Starred():
            return True
        case ast.BinOp() | ast.Compare():
            return not unit.survey.overloads or isinstance(parent, ast.Compare)
        case ast.Attribute(_, "copy"):
            return unit.survey.is_built_in("copy")
        case ast.Attribute(_, word):
            return Effect.PURE in unit.effects(ast.Call(parent, [], [])) and word != "keys"
        case ast.Call(_, [first, *_]) if unit.draw_word(parent) in ("choice", "choices", "sample"):
            return first is node
    # Others may hand back the very argument, as `max(a, b)` and `table.get(key, b)` do.
    effects, word = unit.effects(parent), unit.library_name(parent)
    copies = Effect.EAGER in effects and len(parent.args) == 1
    of_sets = not word and effects and method_effects(getattr(parent.func, "attr", ""), set)
    looks = copies or of_sets or Effect.WHOLE in effects or word in ("enumerate", "zip")
    return Effect.PURE in effects and bool(looks)
