"""Answers a call of `each`: solves its code for each kind of item, and applies that to the tray.

The code is tried on one item, with blank totals, and with the real list and totals sealed. Unless
it then changes nothing else and cannot fail, it is run as it was written.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from math import inf
from typing import TYPE_CHECKING, Any, NoReturn

from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.lowering.segments.call_sites import MISSING, CallResult, Site
from oddsmith.solver.paths.options import TAIL
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.trays.contents import Contents
from oddsmith.solver.shortcuts.trays.mapping import (
    Rule,
    Unsuited,
    Yield,
    finished,
    mapped,
    simplify,
)
from oddsmith.solver.shortcuts.trays.plans import Plan, Slot
from oddsmith.solver.shortcuts.trays.sources import wrapped, zipped
from oddsmith.solver.shortcuts.trays.stepping import Machine, State, Step, Stepping
from oddsmith.solver.shortcuts.trays.tables import Cell, Table, Tables
from oddsmith.solver.shortcuts.trays.tray import Kept, Tray, contents_of
from oddsmith.solver.states.freezing import Freezer, Memo, number
from oddsmith.solver.states.sizes import copying
from oddsmith.solver.states.thawing import Frozen, Key, Objects, thaw, thaw_all

if TYPE_CHECKING:
    from oddsmith.solver.explore.engine import Answer, Engine


class Sealed(Sequence[Any]):
    """Takes the place of a list or a total, so that any other way of reading it fails."""

    def _refuse(self, *args: object) -> NoReturn:
        raise Unsuited

    __eq__ = __hash__ = __bool__ = __repr__ = __format__ = _refuse
    __len__ = __getitem__ = __getattr__ = _refuse
    __class__ = property(_refuse)

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        return (_thaw_sealed,)


def _thaw_sealed(form: Frozen, objects: Objects) -> Sealed:
    objects.append(sealed := Sealed())
    return sealed


class _SealedKey(str):
    """Takes the place of a key in a dict, or of an attribute's name, so that looking it up fails.

    A `Sealed` value alone could be compared by `is`, or be kept and put back.
    """

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> NoReturn:
        raise Unsuited

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        return freezer.share(self)


_sealed_key = cache(_SealedKey)


def _replace_items(holder: dict[Any, Any], items: list[tuple[str, Any]]) -> None:
    holder[None] = None  # from Python 3.13, an instance's dict would else keep its class's keys
    holder.clear()
    holder.update(items)


class _Call:
    """The values of one call of `each`."""

    def __init__(self, plan: Plan, source: Any, values: list[Any]) -> None:
        self.plan, self.source = plan, source
        self.variables = dict(zip(plan.variables, values, strict=True))
        self.items = self.get(plan.listed) if plan.listed else source
        self.totals = [self.get(slot) for slot, _ in plan.totals]
        self.are_lists = tuple(type(total) in (list, Tray) for total in self.totals)

    def get(self, slot: Slot) -> Any:
        return (slot.holder(self.variables) or {}).get(slot.key)

    def put(self, slot: Slot, value: Any) -> None:
        if (holder := slot.holder(self.variables)) is None:
            raise Unsuited
        holder[slot.key] = value


class Itemwise:
    """The rules found so far in one attempt."""

    def __init__(self, engine: "Engine", tables: Tables, survey: Survey) -> None:
        self.engine, self.tables, self.freezer = engine, tables, engine.freezer
        self._survey = survey
        self._rules: dict[Hashable, Any] = {}

    def answer(self, site: Site, args: tuple[Any, ...], live: Any) -> "CallResult | Answer":
        """The branches of `each(*args)`."""
        plan, source, *values = args
        self.freezer.share(plan.whole)
        try:  # an outer loop may have sealed what is looked up here
            items = source if plan.word in ("+", "Counter") else wrapped(source)
            call = _Call(plan, items, values)
            if plan.zips:
                changed = any(total is each for total in call.totals for each in source)
                apart = not (changed or plan.carried or plan.breaks)
                call.source = call.items = items = zipped(self.tables, source) if apart else None
            if not plan.locals.isdisjoint(site.live):
                raise Unsuited
            if self._repays(call, live):
                return self._applied(site, call, self._rule(site, call), (items, *values), live)
        except Unsuited:
            site.failed.withdraw("trays", plan.line)
        return self.engine.general(site, plan.whole, [source, *values], (), live)

    def _repays(self, call: _Call, live: Any) -> bool:
        """Whether to take the items all at once, rather than to run the code as it was written."""
        if type(call.items) is not Tray:
            return (call.plan.fills and not call.plan.zips) or _is_kept_sum(call)
        if not (call.plan.carried or call.plan.breaks):
            return True
        tables = dict(call.items._undrawn.parts)
        if any(type(x) is Table and x in tables for x in live[0] or ()):
            return False  # a caller has other columns of them
        needed = any(t in tables for tray in self._trays(live) for t, _ in tray._undrawn.parts)
        return needed or any(call.are_lists) or any(table.answers for table in tables)

    def _contents(self, call: _Call) -> Contents:
        items = call.items
        if type(items) in (list, tuple, str, range) and not call.plan.listed:
            self.engine.budget.afford(len(items))
            items = [None] * len(items) if call.plan.blind else list(items)
        if (held := contents_of(self.tables, items)) is None:
            raise Unsuited
        return held

    def _rule(self, site: Site, call: _Call) -> Rule | Machine | None:
        """What the code makes of each item."""
        plan, survey = call.plan, self._survey
        if self.engine.shared_values.carries:
            raise Unsuited
        if plan.row is None:
            return None
        own_sums = {"__radd__", "__rsub__"} & {*survey.defined, *survey.stored}
        for total, is_list, (_, may) in zip(call.totals, call.are_lists, plan.totals, strict=True):
            if own_sums or not (may if is_list else type(total) is int):
                raise Unsuited
        steady, held = self._sealed(call), self._contents(call)
        key, solve = (plan.row, call.are_lists, steady), partial(self._steps, site, call, steady)
        if not (plan.carried or plan.breaks):
            rule: Rule = self._rules.setdefault(key, Rule(2 + len(call.totals)))
            for form in held.kinds():
                if form not in rule.yields:
                    rule.yields[form] = _as_yield(solve(State(()), form), call.are_lists)
            return rule
        if not held.is_single():
            raise Unsuited
        lists = sum(call.are_lists)
        machine = self._rules.setdefault(key, Machine(1 + lists, len(call.totals) - lists))
        machine.explore(held, self._state(call), solve)
        return machine  # type: ignore[no-any-return]

    def _state(self, call: _Call) -> State:
        return State(self._cell(list(map(call.get, call.plan.carried))))

    def _trays(self, values: Any) -> list[Tray]:
        memo: Memo = {}
        self.freezer.items(values, memo)
        return [found for _, found in memo.values() if type(found) is Tray]

    def _sealed(self, call: _Call) -> Key:
        """The variables, with no way left to what the code is given apart."""
        slots = [slot for slot in (call.plan.listed, *call.plan.slots) if slot]
        if self._survey.handlers and any(slot != Slot(slot.variable) for slot in slots):
            raise Unsuited  # a handler could hide that something sealed was read
        if any(self.freezer.is_shared(slot.holder(call.variables)) for slot in slots) or any(
            slot.attribute and self.freezer.is_shared(call.variables[slot.variable])
            for slot in slots
        ):
            raise Unsuited
        lists = [value for value in map(call.get, slots) if type(value) in (list, Tray)]
        before: list[tuple[dict[str, Any], list[tuple[str, Any]]]] = []
        memo: Memo = {}
        try:
            for slot in slots:
                if (holder := slot.holder(call.variables)) is None:
                    raise Unsuited
                before.append((holder, list(holder.items())))
                key = slot.key if holder is call.variables else _sealed_key(slot.key)
                holder[slot.key] = sealed = Sealed()
                _replace_items(holder, [(key if x is sealed else k, x) for k, x in holder.items()])
            steady = self.freezer.items(call.variables.values(), memo)
            for word in {slot.variable for slot in slots if slot.entry}:
                self._check_alone(call.variables, word)
        finally:
            for holder, items in reversed(before):
                _replace_items(holder, items)
        places = {*map(id, lists)}
        hidden = len(places) == len(lists) and places.isdisjoint([*memo, id(call.source)])
        if not hidden or any(map(self.freezer.is_shared, lists)):
            raise Unsuited
        return steady

    def _check_alone(self, variables: dict[str, Any], word: str) -> None:
        """Raise unless only this variable leads to a dict, which can be read with no key."""
        memo: Memo = {}
        others = [value for each, value in variables.items() if each != word]
        self.freezer.items([*others, *variables[word].values()], memo)
        if id(variables[word]) in memo:
            raise Unsuited

    def _steps(
        self, site: Site, call: _Call, steady: Key, state: State, form: Frozen
    ) -> dict[Step, Weight]:
        """The chance of each thing that the code may do with one item."""
        engine, plan, count = self.engine, call.plan, len(call.totals)
        row = self.freezer.share(plan.row).value
        objects: Objects = []
        values, item = thaw_all(steady, objects), thaw(form, [])
        blanks: list[Any] = [[] if is_list else 0 for is_list in call.are_lists]
        source = range(1) if plan.numbered else [item]
        memo: Memo = {}
        request = engine.request(
            row, [source, *values, [item], *blanks, *thaw_all(state.values, [])], memo
        )
        objects = [x for x in objects if id(x) in memo]
        kept = tuple((memo[id(x)][0], None) for x in objects)
        before = self.freezer.freeze(objects or 0, {})
        if plan.listed:  # a list that grows under its loop may never run out
            engine.chooser.assumptions.failed[row.__code__].endless.add(plan.line)
        table = engine.table(Site(None, site.failed, (), guarded=True), row, request, (), kept)
        if table.plain or not table.final or any(loss != MISSING for loss, _ in table.lost):
            raise Unsuited
        numbers = (0,) * call.are_lists.count(False)
        nothing = Step(None, numbers, ((),) * (1 + count - len(numbers)))
        found = {nothing: table.lost[0][1]} if table.lost else {}
        for key, chance in table.branches:
            value = engine.packer.unpack(key)[1]
            if key[0] != before or type(value) is not list:
                raise Unsuited
            items, *slots, broke = list[Any]([value, False] if plan.word else value)
            totals = list(zip(slots, call.are_lists, strict=False))
            amounts = tuple(total for total, is_list in totals if not is_list)
            lists: list[Any] = [
                items if plan.word or plan.listed else [],
                *(x for x, fits in totals if fits),
            ]
            cells = tuple(self.tables.joined(self._cell(each), ()) for each in lists)
            grows = plan.listed and (plan.carried or plan.breaks) and len(items) != 1
            if grows or any(type(amount) is not int for amount in amounts):
                raise Unsuited
            step = Step(State(self._cell(slots[count:]), broke), amounts, cells)
            found[step] = found.get(step, 0) + chance
        return found

    def _cell(self, items: Any) -> Cell:
        cell = self.tables.forms(items) if type(items) is list else None
        if cell is None:
            raise Unsuited
        return cell

    def _applied(self, site: Site, call: _Call, rule: Any, args: Any, live: Any) -> "Answer":
        engine, packer, plan = self.engine, self.engine.packer, call.plan
        start, place = packer.pack((*live, *args)), (site.file, plan.line)
        origin = (place, inf) if site.failed.filling.get(plan.line) else None
        if origin and place in self.tables.assumed.listed:
            raise Unsuited

        def play() -> Key:
            values = packer.unpack(start)
            after, (source, *given) = values[: len(live)], values[len(live) :]
            try:
                value = self._after(_Call(plan, source, given), rule, after, origin)
                return packer.pack((*after, value))
            finally:
                self.freezer.swaps = {}

        def restore(key: Key) -> tuple[Any, list[Any]]:
            *values, value = packer.unpack(key)
            return value, values

        results: dict[Any, Any] = {}
        for key, chance in engine.chooser.paths(play, TAIL, None, 60 + copying(start)):
            results[key] = results.get(key, 0) + chance
        lost = [(MISSING, results.pop(TAIL))] if TAIL in results else []
        return list(results.items()), lost, restore, start[: len(live)]

    def _after(self, call: _Call, rule: Rule | Machine | None, live: Any, origin: Any) -> Any:
        """The result of the code on one path. It changes the `live` values as the code would."""
        plan = call.plan
        if _is_kept_sum(call):
            tray, places = call.items._undrawn
            return tray._undrawn.sum_at(places)
        held = self._contents(call)
        if plan.numbered and (type(call.source) is not range or call.source != range(held.size())):
            raise Unsuited
        if isinstance(rule, Machine):
            made, more = self._stepped(call, rule, held, live)
        else:
            made = [replace(x, origin=origin) for x in mapped(held, rule)] if rule else [held]
            pairs = zip(made[1:], call.are_lists, strict=True)
            more = [each if is_list else finished("sum", each, ()) for each, is_list in pairs]
        if plan.word:
            option = (plan.option(*call.variables.values()),) if plan.option else ()
            value = call.items if plan.word == "+" else finished(plan.word, made[0], option)
        else:
            # A row with several items may give the same ones back in other places.
            if plan.listed and not (made[0].parts == held.parts and held.is_single()):
                self._refill(call.items, made[0])
            for (slot, _), total, added in zip(plan.totals, call.totals, more, strict=True):
                if type(total) is int:
                    call.put(slot, total + added)
                elif (start := contents_of(self.tables, total)) is None:
                    raise Unsuited
                elif added.parts:
                    self._refill(total, start.then(added))
            value = [call.get(slot) for slot in plan.slots if slot == Slot(slot.variable)]
        if rule or plan.word == "+":
            simplify(made, self._trays((*live, value)), live[0] or [])
        return value

    def _stepped(
        self, call: _Call, machine: Machine, held: Contents, live: Any
    ) -> tuple[list[Contents], list[Any]]:
        """The lists that a loop with a state makes, and what it adds to each total."""
        listed = call.plan.listed
        trays = [x for x in self._trays((*live, *call.totals)) if not listed or x is not call.items]
        stepping = Stepping(self.tables, machine, trays, changes=bool(listed))
        state, amounts, made = stepping.run(held, self._state(call))
        for slot, value in zip(call.plan.carried, thaw_all(state.values, []), strict=True):
            call.put(slot, value)
        sources = iter(amounts), iter(made[1:])
        return made, [next(sources[is_list]) for is_list in call.are_lists]

    def _refill(self, items: Any, contents: Contents) -> None:
        """A tray takes the place of a real list, for all who hold it."""
        if type(items) is Tray:
            items._hold(contents)
        else:
            self.freezer.swaps[id(items)] = Tray(contents)


def _is_kept_sum(call: _Call) -> bool:
    if type(call.items) is not Kept or call.plan.word != "sum" or call.plan.row:
        return False
    return all(type(item) is int for item in call.items._undrawn[0]._undrawn.kinds().values())


def _as_yield(steps: dict[Step, Weight], are_lists: tuple[bool, ...]) -> Yield:
    """The steps of a loop that carries nothing, with a cell for each amount too."""
    found = {}
    for (after, amounts, (item, *added)), chance in steps.items():
        sources = iter([(amount,) * bool(amount) for amount in amounts]), iter(added)
        cells = [next(sources[is_list]) for is_list in are_lists]
        found[(item, *cells, (None,) * (after is None))] = chance
    return found
