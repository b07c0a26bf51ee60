"""Applies to a whole tray what some code does to each item, by adding columns to its tables."""

import operator
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from oddsmith.solver.paths.options import TAIL
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.trays.contents import Contents, Order, Part
from oddsmith.solver.shortcuts.trays.tables import Cell, Row, Rows, Table, Tables, only
from oddsmith.solver.shortcuts.trays.tray import FEW_PARTS, Counts, Tray
from oddsmith.solver.states.thawing import Frozen

Yield: TypeAlias = dict[tuple[Cell, ...], Weight]
"""The chance of each thing that comes of one item: a cell for each list or sum that is made.

The last cell is empty, but where the code was not followed to its end."""
_MOST_YIELDS = 20_000
_MOST_DICE = 6  # each kind of die has its own table, and their totals are drawn one by one


class Unsuited(Exception):
    """The code has to be run on the items themselves."""


@dataclass(eq=False)
class Rule:
    """What some code makes of each item that it has been tried on."""

    width: int
    yields: dict[Frozen, Yield] = field(default_factory=dict)
    widened: dict[Hashable, tuple[Rows, list[int], bool]] = field(default_factory=dict)


def mapped(held: Contents, rule: Rule) -> list[Contents]:
    """What a rule makes of all the items."""
    tables, parts = held.tables, held.parts
    order: Order = "as drawn" if held.order == "as drawn" else "lost"
    yields = [rule.yields[form] for form in held.kinds()]
    if yields and all(each == yields[0] for each in yields):  # only the length is read
        item, size, order = next(iter(held.kinds())), held.size(), "as drawn"
        fresh = tables.of_one_column([((item,), tables.chooser.numbers.one)], size)
        parts = ((fresh, 0),) if size else ()
    elif sum(len(rule.yields[form]) > 1 for t, at in parts for form in _sure(t, at)) > _MOST_DICE:
        raise Unsuited
    columns: list[list[Part]] = [[] for _ in range(rule.width)]
    for table, at in parts:
        tables.check(table)
        if (table.rows, at) not in rule.widened:
            rule.widened[table.rows, at] = _widened(tables, table.rows, at, rule)
        table.rows, places, several = rule.widened[table.rows, at]
        order = "lost" if several else order
        for column, place in zip(columns, places, strict=True):
            column += [(table, place)] if table.rows.kinds[place] else []
    *made, cut = (Contents(tables, tuple(column), order) for column in columns)
    if cut.has(lambda _: True):
        tables.pick(list, [(TAIL, tables.chooser.numbers.one)])
    return made


def _sure(table: Table, at: int) -> Cell:
    """The items that every row has in a column, if it is no matter of chance."""
    return next(iter(table.rows.chances)).cells[at] if len(table.rows.chances) == 1 else ()


def _widened(tables: Tables, rows: Rows, at: int, rule: Rule) -> tuple[Rows, list[int], bool]:
    """The rows with the rule's columns, their places, and whether a cell has several items."""
    wide = [
        (Row((*row.cells, *cells), row.marks), chance * share)
        for row, chance in rows.chances.items()
        for cells, share in _of_cell(tables, row.cells[at], rule).items()
    ]
    columns = list(zip(*(row.cells for row, _ in wide), strict=True))
    first = len(rows.kinds)
    places, kept = [], list(range(first))
    for new in range(first, len(columns)):
        same = next((place for place, old in enumerate(kept) if columns[old] == columns[new]), None)
        places.append(len(kept) if same is None else same)
        kept += [new] if same is None else []
    several = any(len(cell) > 1 for column in columns[first:] for cell in column)
    return tables.rows(only(wide, kept), rows.joins), places, several


def _of_cell(tables: Tables, cell: Cell, rule: Rule) -> Yield:
    found: Yield = {((),) * rule.width: tables.chooser.numbers.one}
    for item in cell:
        before, found = found, {}
        tables.chooser.budget.charge(10 * len(before) * len(rule.yields[item]))
        for start, weight in before.items():
            for more, chance in rule.yields[item].items():
                cells = tuple(map(tables.joined, start, more))
                found[cells] = found.get(cells, 0) + weight * chance
        if len(found) > _MOST_YIELDS:
            raise Unsuited
    return found


def finished(word: str, held: Contents, option: tuple[Any, ...]) -> Any:
    """The result of a library function, given a tray and perhaps one other argument."""
    kinds, given = set(map(type, held.kinds().values())), set(map(type, option))
    match word:
        case "list":
            return Tray(held)
        case "sum" if kinds <= {int, bool}:
            return held.total(operator.add, int)
        case "any" if held.are_inert():
            return held.has(bool)
        case "all" if held.are_inert():
            return not held.has(operator.not_)
        case "Counter" if held.are_inert():
            return Counts(Tray(held))
        case "sorted" if held.are_ranked() and given <= {bool}:
            return Tray(held.in_order(reverse=any(option)))
        case "max" | "min" if held.are_ranked():
            if found := (*held.best(1, reverse=word == "max"), *option):
                return found[0]
        case "nlargest" | "nsmallest" if held.are_ranked() and given == {int}:
            return Tray(held.in_order(reverse=word == "nlargest"))[: max(0, *option)]
    raise Unsuited


def simplify(made: list[Contents], trays: list[Tray], lent: list[Any]) -> None:
    """Have the tables of new lists forget what no tray needs, so that games merge.

    `trays` are all that this function can reach. A caller holds the `lent` tables by way of others.
    """
    held = {part for tray in trays for part in tray._undrawn.parts}
    new = [table for each in made for table, at in each.parts if (table, at) in held]
    long = [tray._undrawn.parts for tray in trays if len(tray._undrawn.parts) > FEW_PARTS]
    crowded = [table for parts in long for table, _ in parts]
    for table in dict.fromkeys(new + crowded):
        if not (table.spent or any(table is other for other in lent)):
            used = (at for tray in trays for each, at in tray._undrawn.parts if each is table)
            columns = list(dict.fromkeys(used))
            pieces = _split(made[0].tables, table, columns, at_once=table in crowded)
            for tray in trays:
                tray._undrawn = tray._undrawn.moved(table, pieces, columns)
    _merge_parts(trays, lent)


def _split(tables: Tables, table: Table, columns: list[int], *, at_once: bool) -> list[Table]:
    """Some columns of a table; as one table for each sort of row that its answers have told apart.

    Those have no answers, which in a loop would pile up. But several tables cost more to count
    than one, so a table may carry its answers once.
    """
    rows = tables.narrowed(table.rows, columns)
    sorts, _ = tables.groups(rows)
    costly = sum(len(sort.chances) > 1 for sort in sorts) > 1 or len(sorts) > len(table.answers) + 1
    if at_once or table.carried or not costly:
        return tables.pieces(table, columns)
    table.rows, table.carried = rows, True
    return [table]


def _merge_parts(trays: list[Tray], lent: list[Any]) -> None:
    """Make one table of like ones that a tray holds alone, and that no answer has touched."""
    holders = Counter(table for tray in trays for table, _ in tray._undrawn.parts)
    holders.update(table for table in lent if type(table) is Table)
    for tray in trays:
        held: Contents = tray._undrawn
        waiting = list(held.parts)
        if held.order != "as drawn":
            waiting.sort(key=lambda part: part[0].rows.number)
        parts: list[Part] = []
        for table, at in waiting:
            last = parts[-1][0] if parts and parts[-1][1] == at else None
            alone = last and holders[last] == holders[table] == 1 and not last.spent
            if last and alone and last.rows is table.rows and not (table.answers or table.spent):
                last.size += table.size
            else:
                parts.append((table, at))
        tray._undrawn = replace(held, parts=tuple(parts))
