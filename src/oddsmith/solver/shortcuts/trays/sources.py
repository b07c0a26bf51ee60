"""Finds the tray behind what a loop goes through: a `zip` of trays, or an object that wraps one."""

import ast
from itertools import product
from math import prod
from types import FunctionType
from typing import Any

from oddsmith.model.code.source import is_users, look_up, peek_source
from oddsmith.solver.facts.plain_values import class_member
from oddsmith.solver.shortcuts.trays.contents import Contents
from oddsmith.solver.shortcuts.trays.plans import Slot
from oddsmith.solver.shortcuts.trays.tables import Row, Table, Tables
from oddsmith.solver.shortcuts.trays.tray import Tray
from oddsmith.solver.states.thawing import thaw_all

_MOST_TUPLES = 500


def wrapped(source: Any) -> Any:
    """The tray whose items are all that an object's `__iter__` gives; or else the object.

    `list` and `sorted` ask for a length too, which must then be that of the tray.
    """
    word = _passed_to(class_member(type(source), "__iter__"), iter)
    sizes = (class_member(type(source), each) for each in ("__len__", "__length_hint__"))
    if not word or any(size is not None and _passed_to(size, len) != word for size in sizes):
        return source
    tray = (Slot("self", word).holder({"self": source}) or {}).get(word)
    return tray if type(tray) is Tray else source


def _passed_to(method: Any, function: Any) -> str:
    """The attribute, if a method does no more than `return function(self.attribute)`."""
    found = type(method) is FunctionType and is_users(method) and peek_source(method)
    match found and found.tree.body[ast.get_docstring(found.tree) is not None :]:
        case [ast.Return(ast.Call(ast.Name(callee), [items], []))] if (
            look_up(method, callee) is function
        ):
            pass
        case [ast.Expr(ast.YieldFrom(items))] if function is iter:
            pass
        case _:
            return ""
    match items, method.__code__.co_varnames, method.__code__.co_freevars:
        case ast.Attribute(ast.Name(owner), word), (own,), () if owner == own and word[:2] != "__":
            return word
    return ""


def zipped(tables: Tables, lists: tuple[Any, ...]) -> Tray | None:
    """The tuples of some lists, if each is one column of single items and they are of one length.

    Columns of one table give it a new column. Those of several give a new table, and are spent.
    """
    if any(type(each) is not Tray or len(each._undrawn.parts) != 1 for each in lists):
        return None
    parts = [each._undrawn.parts[0] for each in lists]
    first, distinct = parts[0][0], list(dict(parts))
    for each, (table, at) in zip(lists, parts, strict=True):
        single = all(len(row.cells[at]) == 1 for row in table.rows.chances)
        if not single or each._undrawn.order != "as drawn" or table.size != first.size:
            return None
        if table.spent or (table.answers and len(distinct) > 1):
            return None
    if prod(len(table.rows.chances) for table in distinct) > _MOST_TUPLES:
        return None
    weights = []
    for choice in product(*(table.rows.chances.items() for table in distinct)):
        rows = {table: row for table, (row, _) in zip(distinct, choice, strict=True)}
        cell = tables.forms([tuple(thaw_all([rows[t].cells[at][0] for t, at in parts], []))])
        if cell is None:
            return None
        row = Row((*rows[first].cells, cell), rows[first].marks)
        weights.append((row, prod(chance for _, chance in choice)))
    wide = tables.rows(weights, first.rows.joins)
    if len(distinct) > 1:
        for table in distinct:
            table.spent = "dealt"
        first = Table(wide, first.size)
    first.rows = wide
    return Tray(Contents(tables, ((first, len(wide.kinds) - 1),)))
