"""Says when like rolls go into a tray, and notices the loops that fill a list in too many ways."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb
from typing import Any

from oddsmith.solver.facts.plain_values import interchangeable
from oddsmith.solver.facts.reads import BAG, MAPPED, MEMBERS, reads_order
from oddsmith.solver.lowering.segments.call_sites import Site
from oddsmith.solver.paths.options import Options
from oddsmith.solver.shortcuts.catalog import Place
from oddsmith.solver.shortcuts.face_down.rolls import left_face_down
from oddsmith.solver.shortcuts.trays.contents import Contents
from oddsmith.solver.shortcuts.trays.plans import Slot
from oddsmith.solver.shortcuts.trays.tables import Rows, Table, Tables
from oddsmith.solver.shortcuts.trays.tray import Tray
from oddsmith.solver.states.freezing import Freezer, Memo
from oddsmith.solver.states.thawing import Frozen

_FEW_LISTS = 300


@dataclass(frozen=True, eq=False)
class Unrolled:
    """Rolls that are yet to be made, as a value that games can share."""

    tables: Tables
    rows: Rows
    n: int
    origin: tuple[Place, int] | None

    def face_down(self) -> Tray:
        """A new list of the rolls."""
        return Tray(Contents(self.tables, ((Table(self.rows, self.n), 0),), origin=self.origin))

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        return freezer.share(self)


def unrolled(tables: Tables, die: Options, n: int, site: Site) -> Unrolled | None:
    """`n` rolls, unless there are few cases that the rules could tell apart."""
    assumptions, place = tables.chooser.assumptions, (site.file, site.line)
    if not assumptions.shortcuts.allows("trays") or n <= tables.assumed.listed.get(place, 0):
        return None
    values = [value for face, _ in die for value in face]
    if not interchangeable(values) or reads_order(site.reads, values):
        cases = len(die) ** min(n, 64)
    else:
        cases = comb(len(die) + n - 1, n) if site.reads & (BAG | MAPPED | MEMBERS) else 0
    if cases <= _FEW_LISTS and place not in tables.assumed.makers:
        return None
    weights = [(cell, p) for face, p in die if (cell := tables.forms(face)) is not None]
    if len(weights) < len(die):
        return None
    tables.assumed.makers.add(place)
    assumptions.shortcuts.count("trays", *place)
    dealt = left_face_down(tables.chooser, die, n, site.reads)
    return Unrolled(tables, tables.of_one_column(weights, n).rows, n, None if dealt else (place, n))


def watch(slots: list[Slot], grown: Callable[[], None]) -> Callable[..., None]:
    """A function of the slots' variables, which calls `grown` once they have had many lists."""
    seen = set()

    def look(*values: Any) -> None:
        for slot, value in zip(slots, values, strict=True):
            items = (slot.holder({slot.variable: value}) or {}).get(slot.key)
            if type(items) is list:
                seen.add(tuple([x if type(x) in (int, str, float) else id(x) for x in items]))
            if type(items) is Tray or len(seen) > _FEW_LISTS:
                grown()

    return look
