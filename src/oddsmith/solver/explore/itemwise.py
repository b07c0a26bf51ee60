"""Answers a call of `each`: solves its code for each kind of item, and applies that to the tray.

The code is tried on one item, with blank totals, and with the real list and totals sealed. Unless
it then changes nothing else and cannot fail, it is run as it was written.
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.lowering.segments.call_sites import MISSING, CallResult, Site
from oddsmith.solver.paths.options import TAIL
from oddsmith.solver.shortcuts.trays.mapping import (
    Rule,
    Unsuited,
    Yield,
    finished,
    mapped,
    simplify,
)
from oddsmith.solver.shortcuts.trays.plans import Plan, Slot
from oddsmith.solver.shortcuts.trays.tables import Cell, Tables
from oddsmith.solver.shortcuts.trays.tray import Contents, Tray, contents_of
from oddsmith.solver.states.freezing import Freezer, Memo, number
from oddsmith.solver.states.thawing import Frozen, Key, Objects, thaw, thaw_all

if TYPE_CHECKING:
    from oddsmith.solver.explore.engine import Answer, Engine


class Sealed:
    """Takes the place of a list or a total, so that any other way of reading it fails."""

    def _refuse(self, *args: object) -> NoReturn:
        raise Unsuited

    __eq__ = __hash__ = __bool__ = __repr__ = __format__ = _refuse
    __class__ = property(_refuse)  # type: ignore[assignment]

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        return (_thaw_sealed,)


def _thaw_sealed(form: Frozen, objects: Objects) -> Sealed:
    objects.append(sealed := Sealed())
    return sealed


class _Call:
    """The values of one call of `each`."""

    def __init__(self, plan: Plan, source: Any, values: list[Any]) -> None:
        self.source, self.variables = source, dict(zip(plan.variables, values, strict=True))
        self.items = self.get(plan.listed) if plan.listed else source
        self.totals = [self.get(slot) for slot, _ in plan.totals]

    def get(self, slot: Slot) -> Any:
        return (slot.holder(self.variables) or {}).get(slot.key)

    def put(self, slot: Slot, value: Any) -> None:
        (slot.holder(self.variables) or {})[slot.key] = value


class Itemwise:
    """The rules found so far in one attempt."""

    def __init__(self, engine: "Engine", tables: Tables, survey: Survey) -> None:
        self.engine, self.tables, self.freezer = engine, tables, engine.freezer
        self._survey = survey
        self._rules: dict[Hashable, Rule] = {}

    def answer(self, site: Site, args: tuple[Any, ...], live: Any) -> "CallResult | Answer":
        """The branches of `each(*args)`."""
        plan, source, *values = args
        self.freezer.share(plan.whole)
        call = _Call(plan, source, values)
        try:
            if not plan.locals.isdisjoint(site.live):
                raise Unsuited
            if type(call.items) is Tray or plan.fills:
                return self._applied(site, plan, self._rule(site, plan, call), args[1:], live)
        except Unsuited:
            site.failed.withdraw("trays", plan.line)
        return self.engine.general(site, plan.whole, [source, *values], (), live)

    def _contents(self, plan: Plan, call: _Call) -> Contents:
        items = call.items
        if type(items) in (list, tuple, str, range) and not plan.listed:
            self.engine.budget.afford(len(items))
            items = [None] * len(items) if plan.blind else list(items)
        if (held := contents_of(self.tables, items)) is None:
            raise Unsuited
        return held

    def _rule(self, site: Site, plan: Plan, call: _Call) -> Rule | None:
        """What the code makes of each item."""
        if self.engine.shared_values.carries:
            raise Unsuited
        if plan.row is None:
            return None
        are_lists = tuple(type(total) in (list, Tray) for total in call.totals)
        own_sums = {"__radd__", "__rsub__"} & {*self._survey.defined, *self._survey.stored}
        for total, is_list, (_, may_be) in zip(call.totals, are_lists, plan.totals, strict=True):
            if own_sums or not (may_be if is_list else type(total) is int):
                raise Unsuited
        steady = self._sealed(plan, call)
        rule = self._rules.setdefault((plan.row, are_lists, steady), Rule(2 + len(are_lists)))
        for form in self._contents(plan, call).kinds():
            if form not in rule.yields:
                rule.yields[form] = self._yield(site, plan, steady, thaw(form, []), are_lists)
        return rule

    def _sealed(self, plan: Plan, call: _Call) -> Key:
        """The variables, with no way left to the list and the totals."""
        slots = [slot for slot in (plan.listed, *(slot for slot, _ in plan.totals)) if slot]
        if self._survey.handlers and any(slot != Slot(slot.variable) for slot in slots):
            raise Unsuited  # a handler could hide that something sealed was read
        values, memo, is_shared = [], {}, self.freezer.is_shared  # type: ignore[var-annotated]
        owners = [call.variables[slot.variable] for slot in slots]
        try:
            for slot in slots:
                values.append(call.get(slot))
                call.put(slot, Sealed())
            steady = self.freezer.items(call.variables.values(), memo)
        finally:
            for slot, value in reversed(list(zip(slots, values, strict=False))):
                call.put(slot, value)
        lists = [value for value in values if type(value) is not int]
        places = {*map(id, lists)}
        hidden = len(places) == len(lists) and places.isdisjoint([*memo, id(call.source)])
        if not hidden or any(map(is_shared, lists + owners)) or Sealed in map(type, lists):
            raise Unsuited
        return steady

    def _yield(
        self, site: Site, plan: Plan, steady: Key, item: Any, are_lists: tuple[bool, ...]
    ) -> Yield:
        engine, row = self.engine, self.freezer.share(plan.row).value
        objects: Objects = []
        values = thaw_all(steady, objects)
        source = range(1) if plan.numbered else [item]
        args = [source, *values, [item], *([] if is_list else 0 for is_list in are_lists)]
        request = engine.request(row, args, memo := {})  # type: ignore[var-annotated]
        kept = tuple((memo[id(x)][0], None) for x in objects if id(x) in memo)
        before = self.freezer.freeze([x for x in objects if id(x) in memo] or 0, {})
        if plan.listed:  # a list that grows under its loop may never run out
            engine.chooser.assumptions.failed[row.__code__].endless.add(plan.line)
        table = engine.table(Site(None, site.failed, (), guarded=True), row, request, (), kept)
        if table.plain or not table.final or any(loss != MISSING for loss, _ in table.lost):
            raise Unsuited
        found: Yield = {}
        for key, chance in table.branches:
            value = engine.packer.unpack(key)[1]
            if key[0] != before or type(value) is not list:
                raise Unsuited
            first, *totals = [value] if plan.word else value
            cells = [self._cell(first) if plan.word or plan.listed else ()]
            for total, is_list in zip(totals, are_lists, strict=True):
                if not is_list and type(total) is not int:
                    raise Unsuited
                cells.append(self._cell(total) if is_list else (total,) * bool(total))
            made = (*(self.tables.joined(cell, ()) for cell in cells), ())
            found[made] = found.get(made, 0) + chance
        for _, chance in table.lost:
            found[(*[()] * (1 + len(are_lists)), (None,))] = chance
        return found

    def _cell(self, items: Any) -> Cell:
        cell = self.tables.forms(items) if type(items) is list else None
        if cell is None:
            raise Unsuited
        return cell

    def _applied(self, site: Site, plan: Plan, rule: Rule | None, args: Any, live: Any) -> "Answer":
        engine, packer = self.engine, self.engine.packer
        start = packer.pack((*live, *args))
        origin = (site.file, plan.line) if site.failed.filling.get(plan.line) else None
        if origin in engine.chooser.assumptions.cards.better_listed:
            raise Unsuited

        def play() -> Key:
            values = packer.unpack(start)
            after, (source, *given) = values[: len(live)], values[len(live) :]
            try:
                value = self._after(plan, rule, _Call(plan, source, given), after, origin)
                return packer.pack((*after, value))
            finally:
                self.freezer.swaps = {}

        def restore(key: Key) -> tuple[Any, list[Any]]:
            *values, value = packer.unpack(key)
            return value, values

        results: dict[Any, Any] = {}
        for key, chance in engine.chooser.paths(play, TAIL):
            results[key] = results.get(key, 0) + chance
        engine.budget.work += 60 * len(results)
        lost = [(MISSING, results.pop(TAIL))] if TAIL in results else []
        return list(results.items()), lost, restore, start[: len(live)]

    def _after(self, plan: Plan, rule: Rule | None, call: _Call, live: Any, origin: Any) -> Any:
        """The result of the code on one path. It changes the `live` values as the code would."""
        held = self._contents(plan, call)
        if plan.numbered and (type(call.source) is not range or call.source != range(held.size())):
            raise Unsuited
        made = [replace(x, origin=origin) for x in mapped(held, rule)] if rule else [held]
        if plan.word:
            option = (plan.option(*call.variables.values()),) if plan.option else ()
            value = finished(plan.word, made[0], option)
        else:
            if plan.listed and made[0].parts != held.parts:
                self._refill(call.items, made[0])
            for (slot, _), total, more in zip(plan.totals, call.totals, made[1:], strict=True):
                if type(total) is int:
                    call.put(slot, total + finished("sum", more, ()))
                elif (start := contents_of(self.tables, total)) is None:
                    raise Unsuited
                elif more.parts:
                    self._refill(total, start.then(more))
            value = [call.get(slot) for slot, _ in plan.totals if slot == Slot(slot.variable)]
        if rule:
            self.freezer.items((*live, value), memo := {})  # type: ignore[var-annotated]
            trays = [found for _, found in memo.values() if type(found) is Tray]
            simplify(made, trays, live[0] or [])
        return value

    def _refill(self, items: Any, contents: Contents) -> None:
        """A tray takes the place of a real list, for all who hold it."""
        if type(items) is Tray:
            items._hold(contents)
        else:
            self.freezer.swaps[id(items)] = Tray(contents)
