"""Applies to a whole tray what some code does to each item, by adding columns to its tables."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from oddsmith.solver.paths.options import TAIL
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.trays.tables import Cell, Row, Rows, Table, Tables
from oddsmith.solver.shortcuts.trays.tray import Contents, Counts, Order, Part, Tray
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
        size, order = held.size(), "as drawn"
        item = next(iter(held.kinds()))
        fresh = tables.of_one_column([((item,), tables.chooser.numbers.one)], size)
        parts = ((fresh, 0),) if size else ()
    elif sum(len(rule.yields[form]) > 1 for t, at in parts for form in _sure(t, at)) > _MOST_DICE:
        raise Unsuited
    columns: list[list[Part]] = [[] for _ in range(rule.width)]
    for table, at in parts:
        if table.spent:
            tables.give_up("it is read in its order too")
        if (table.rows, at) not in rule.widened:
            rule.widened[table.rows, at] = _widened(tables, table.rows, at, rule)
        table.rows, places, several = rule.widened[table.rows, at]
        order = "lost" if several else order
        for column, place in zip(columns, places, strict=True):
            column += [(table, place)] if table.rows.kinds[place] else []
    *made, cut = (Contents(tables, tuple(column), order) for column in columns)
    if cut.total(operator.or_, lambda _: 1):
        tables.pick([(TAIL, tables.chooser.numbers.one)])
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
    return tables.rows(_only(wide, kept), rows.joins), places, several


def _of_cell(tables: Tables, cell: Cell, rule: Rule) -> Yield:
    found: Yield = {((),) * rule.width: tables.chooser.numbers.one}
    for item in cell:
        before, found = found, {}
        tables.chooser.budget.spend(0, 10 * len(before) * len(rule.yields[item]))
        for start, weight in before.items():
            for more, chance in rule.yields[item].items():
                cells = tuple(map(tables.joined, start, more))
                found[cells] = found.get(cells, 0) + weight * chance
        if len(found) > _MOST_YIELDS:
            raise Unsuited
    return found


def _only(rows: Iterable[tuple[Row, Weight]], columns: list[int]) -> list[tuple[Row, Weight]]:
    return [(Row(tuple(row.cells[at] for at in columns), row.marks), p) for row, p in rows]


def finished(word: str, held: Contents, option: tuple[Any, ...]) -> Any:
    """The result of a library function, given a tray and perhaps one other argument."""
    kinds, given = set(map(type, held.kinds().values())), set(map(type, option))
    match word:
        case "list":
            return Tray(held)
        case "sum" if kinds <= {int, bool}:
            return held.total(operator.add, int)
        case "any" if held.are_inert():
            return bool(held.total(operator.or_, lambda item: int(bool(item))))
        case "all" if held.are_inert():
            return not held.total(operator.or_, lambda item: int(not item))
        case "Counter" if held.are_inert():
            return Counts(Tray(held))
        case "sorted" if held.are_ranked() and given <= {bool}:
            return Tray(held.in_order(reverse=any(option)))
        case "max" | "min" if held.are_ranked():
            if found := (*held.best(1, reverse=word == "max"), *option):
                return found[0]
        case "nlargest" | "nsmallest" if held.are_ranked() and given == {int}:
            return held.best(max(0, *option), reverse=word == "nlargest")
    raise Unsuited


def simplify(made: list[Contents], trays: list[Tray], lent: list[Any]) -> None:
    """Have the tables of new lists forget what no tray needs, so that games merge.

    `trays` are all that this function can reach. A caller holds the `lent` tables by way of others.
    """
    held = {part for tray in trays for part in tray._undrawn.parts}
    new = {table: None for each in made for table, at in each.parts if (table, at) in held}
    if new:
        _compact(made[0].tables, [t for t in new if not any(t is x for x in lent)], trays)
        _merge_parts(trays, lent)


def _compact(tables: Tables, touched: list[Table], trays: list[Tray]) -> None:
    for table in touched:
        held = (at for tray in trays for each, at in tray._undrawn.parts if each is table)
        columns = list(dict.fromkeys(held))
        table.rows = tables.rows(_only(table.rows.chances.items(), columns), table.rows.joins)
        pieces = _split(tables, table)
        for tray in trays:
            parts: list[Part] = []
            order = tray._undrawn.order
            for each, at in tray._undrawn.parts:
                if each is table:
                    place = columns.index(at)
                    new = [(piece, place) for piece in pieces if piece.rows.kinds[place]]
                    order = "lost" if len(new) > 1 and order == "as drawn" else order
                    parts += new
                else:
                    parts.append((each, at))
            tray._undrawn = replace(tray._undrawn, parts=tuple(parts), order=order)


def _split(tables: Tables, table: Table) -> list[Table]:
    """The table, or else one for each kind of row that its answers have told apart.

    Those have no answers, which in a loop would pile up. But several tables cost more to count
    than one, so a table carries its answers once.
    """
    groups: dict[Any, list[tuple[Row, Weight]]] = {}
    for row, chance in table.rows.chances.items():
        groups.setdefault(row.marks, []).append((Row(row.cells), chance))
    if not table.answers:
        return [table]
    apart = list(map(tables.rows, groups.values()))
    by_chance = {rows for rows in apart if len(rows.chances) > 1}
    if not table.carried and (len(by_chance) > 1 or len(apart) > len(table.answers) + 1):
        table.carried = True
        return [table]
    numbers = {marks: at for at, marks in enumerate(groups)}
    sizes = tables.census(table, [numbers[row.marks] for row in table.rows.chances])
    return [Table(rows, size) for rows, size in zip(apart, sizes, strict=True) if size]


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
            if last and last.rows is table.rows and holders[last] == holders[table] == 1:
                if not (table.answers or table.spent or last.spent):
                    last.size += table.size
                    continue
            parts.append((table, at))
        tray._undrawn = replace(held, parts=tuple(parts))
