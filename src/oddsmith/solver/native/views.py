"""Numbers the views of an exploration, so that equal ones have one number.

Compiled code has numbered their drafts. Where unlike drafts are sure to be unlike views, those
numbers stand, and a view is read only when it is asked for. Otherwise all are read, and merged.
"""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from oddsmith.compiler.layout import arena, types
from oddsmith.compiler.layout.outcomes import is_member
from oddsmith.compiler.llvm.cuts import Kind
from oddsmith.model.rng.decisions import View
from oddsmith.solver.native.exploration import Exploration
from oddsmith.solver.native.tables import Table, find


class Views:
    """`numbers` gives the view of each draft, or is None if each draft is a view."""

    def __init__(self, exploration: Exploration) -> None:
        self._exploration, self._shown = exploration, exploration.graph.shown
        stops = exploration.step.stops.items()
        self._cuts = {number: stop.cut for number, stop in stops if stop.cut.kind == Kind.DECISION}
        self._by_place = {cut.place: number for number, cut in self._cuts.items()}
        self._addresses = {value: at for at, value in exploration.step.image.objects.items()}
        self.count, self.numbers = int(self._shown.count[0]), None
        kinds = [cast(types.Type, cut.shown) for cut in self._cuts.values()]
        if len(self._by_place) < len(self._cuts) or not all(map(_has_one_draft, kinds)):
            known = self._known = dict[View, int]()
            drafts = map(self._read, range(self.count))
            self.numbers = np.array([known.setdefault(v, len(known)) for v in drafts], np.int32)
            self._listed, self.count = list(known), len(known)

    def view(self, number: int) -> View:
        return self._read(number) if self.numbers is None else self._listed[number]

    def find(self, view: View) -> int:
        """The number of a view, or -1."""
        if self.numbers is not None:
            return self._known.get(view, -1)
        try:
            cut = self._by_place[view.file, view.line]
            options = () if view.options == self._cuts[cut].options else view.options
            shown = view.player, options, view.seeing
            draft = list(self._draft(shown, cast(types.Type, self._cuts[cut].shown)))
        except (KeyError, TypeError, ValueError, OverflowError):
            return -1
        table = Table(*(vector.data for vector in self._shown))
        return find(table, [cut, len(draft), *draft], self._exploration.base)

    def _read(self, number: int) -> View:
        cut, (player, options, seeing) = self._exploration.read(self._shown, number)
        return View(*self._cuts[cut].place, player, options or self._cuts[cut].options, seeing)

    def _draft(self, value: Any, typ: types.Type) -> Iterator[int]:
        if typ in (types.INT, types.BOOL):
            if int(value) != value or abs(value) >= 2**63:
                raise ValueError
            yield int(value)
        elif typ == types.LABEL or is_member(typ):
            yield self._addresses[value]
        elif not isinstance(value, tuple):
            raise TypeError
        elif isinstance(typ, types.Record):
            for item, inner in zip(value, typ.items, strict=True):
                yield from self._draft(item, inner)
        else:
            yield len(value)
            for item in value:
                yield from self._draft(item, arena.item_type(typ))


def _has_one_draft(typ: types.Type | None) -> bool:
    """Whether equal values of a type are always written with the same words."""
    if typ is None:
        return False
    if isinstance(typ, types.Record | types.Row):
        return all(map(_has_one_draft, typ.inner))
    return typ in (types.INT, types.BOOL, types.LABEL) or is_member(typ)
