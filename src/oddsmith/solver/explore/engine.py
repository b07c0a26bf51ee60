"""Answers the draws in generated code: each call is solved once, and its table is then reused.

A call sees only its arguments, so it is solved on a frozen copy of them. Those of their objects
that the caller can still reach are kept alive through it, and come back with each result.

    caller's variables ──aliases──▶ [ the arguments' objects ] ──call──▶ [ changed ], value
"""

from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType, MethodType
from typing import Any, TypeAlias

from oddsmith.model.code.source import is_users
from oddsmith.model.reading import Model
from oddsmith.model.rng.decisions import calling_place
from oddsmith.model.rng.generator import Rng
from oddsmith.solver.explore import runtime
from oddsmith.solver.explore.calls import Calls, Opened, by_keyword
from oddsmith.solver.explore.generator import BranchingRng
from oddsmith.solver.explore.itemwise import Itemwise
from oddsmith.solver.explore.recursion import Summaries
from oddsmith.solver.facts.plain_values import class_member
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.lowering.segments.call_sites import CallResult, Site
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import Crash, NeedsReplay, Overrun, Raised
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts import repeats
from oddsmith.solver.shortcuts.face_down.rolls import rolled
from oddsmith.solver.shortcuts.labels.renaming import one_of
from oddsmith.solver.shortcuts.trays.filling import unrolled
from oddsmith.solver.shortcuts.trays.plans import attribute, each
from oddsmith.solver.states.freezing import Memo
from oddsmith.solver.states.packing import Packer
from oddsmith.solver.states.sizes import copying
from oddsmith.solver.states.thawing import Frozen, Key, thaw, thaw_all

Restore: TypeAlias = Callable[[Any], tuple[Any, list[Any]]]
"""From a branch to its value and a fresh copy of the caller's variables."""
Kept: TypeAlias = tuple[tuple[int, frozenset[int] | None], ...]
"""The numbers of the objects that the caller keeps; for a `Divisible` one, with the parts kept."""
Answer: TypeAlias = tuple[Options, Sequence[tuple[str, Weight]], Restore | None, Sequence[Frozen]]

_QUICK_TYPES = frozenset({int, str, bool, float, type(None), BranchingRng})
_CALLABLE_TYPES = frozenset({FunctionType, MethodType, type(len)})


class Engine:
    """One attempt at a model, under one set of assumptions."""

    def __init__(self, model: Model, survey: Survey, rng: BranchingRng, chooser: Chooser) -> None:
        self.chooser, self.budget = chooser, chooser.budget
        self.packer = packer = Packer(model, survey, chooser.assumptions)
        self.freezer, self.shared_values = packer.freezer, packer.shared_values
        rng._attach(chooser, self.freezer)
        self._pools = rng._pools
        self.summaries = Summaries(chooser)
        names = {
            **runtime.NAMES,
            "call": self.call,
            "pack": packer.pack,
            "unpack": packer.unpack,
            "freeze": self.freezer.freeze,
            "check_sometimes": self.shared_values.check_sometimes
            if self.shared_values.watches
            else None,
            "zero": chooser.numbers.one * 0,
            "one": chooser.numbers.one,
            "pools": self._pools,
        }
        self.calls = Calls(rng, packer, survey, {f"_o_{k}": v for k, v in names.items()})
        self._itemwise = Itemwise(self, rng._tables, survey)
        self._repeats: dict[Any, CallResult] = {}

    def call(
        self, site: Site, function: Any, args: tuple[Any, ...], live: tuple[Any, ...]
    ) -> Answer:
        """The branches of a call, what it loses, how to restore `live`, and their frozen forms.

        There is nothing to restore if the branches can share the caller's values.
        """
        known = site.known.get(tuple(map(type, args)))
        table = known.get((function, args)) if known and type(function) in _CALLABLE_TYPES else None
        if table is None:
            try:
                found = self._look_up(site, function, args, live)
            except Exception as error:  # the model's own come back as results or as a `Crash`
                raise Crash(error) from None
            if not isinstance(found, CallResult):
                return found
            table = found
        memo: Memo = {}
        freezer = self.freezer
        freezer.aliased.clear()
        frozen = [value if type(value) is int else freezer.freeze(value, memo) for value in live]
        if memo and (freezer.aliased or tuple in [type(frozen[at]) for at in site.touched]):
            self._charge_copies(site, frozen, table.size, 8 + 8 * len(memo))
            return table.branches, table.lost, lambda v: (v, thaw_all(frozen, [])), frozen
        self.budget.work += table.size
        return table.branches, table.lost, None, frozen

    def _charge_copies(self, site: Site, forms: Sequence[Frozen], copies: int, each: int) -> None:
        """Charge before the copies are made. Their size is measured now and then."""
        if site.copies < 4 or not site.copies % 32:
            site.copy_work = copying(forms)
        site.copies += 1
        self.budget.charge(copies * (each + site.copy_work))

    def _look_up(self, site: Site, function: Any, args: Any, live: Any) -> CallResult | Answer:
        """A plain table, or else the whole answer."""
        if function is runtime.advance:
            found: CallResult | Answer = CallResult(self._pools.advance(*args), {})
        elif function is one_of:
            labels, sizes = zip(*args[0], strict=True)
            found = CallResult(
                list(zip(labels, self.chooser.numbers.shares(sizes), strict=True)), {}
            )
        elif function is each:
            found = self._itemwise.answer(site, args, live)
        elif any(
            function is how for how in (runtime.repeat, runtime.repeat_now, runtime.repeat_sum)
        ):
            found = self._repeat(site, function, *args)
        else:
            # No `*` or `partial` on the way to a callee: each uses up the C stack in a recursion.
            callee, given, keywords = _unwrapped(function, args, site.keywords)
            found = self.general(site, callee, given, keywords, live)
        if not isinstance(found, CallResult):
            return found
        if self.shared_values.carries:
            key = self.packer.pack(live)
            return found.branches, found.lost, lambda v: (v, self.packer.unpack(key)), live
        quick = type(function) in _CALLABLE_TYPES and all(map(self._is_quick, (function, *args)))
        if found.final and quick:
            site.known.setdefault(tuple(map(type, args)), {})[function, args] = found
        return found

    def _is_quick(self, value: Any) -> bool:
        """Whether equality is enough to tell `value` from others of its type."""
        if type(value) in _CALLABLE_TYPES:
            return type(self.freezer.freeze(value, {})) is not tuple and self._lasts(value)
        return type(value) in _QUICK_TYPES and not (type(value) is float and not value)

    def _lasts(self, function: Any) -> bool:
        """Whether the very same callable is likely to come again."""
        return self.freezer.is_shared(getattr(function, "__self__", function))

    def general(
        self, site: Site, function: Any, args: list[Any], keywords: tuple[str, ...], live: Any
    ) -> CallResult | Answer:
        """The same for a call of any plain function."""
        made = _blank_instance(function)
        if made is not None:
            function, args, live = function.__init__, [made, *args], (*live, made)
        memo: Memo = {}
        request = self.request(function, args, memo)
        count = len(memo)
        aliased, parts_met = self.freezer.aliased, self.freezer.parts_met
        aliased.clear()
        parts_met.clear()
        frozen = self.freezer.items(live, memo)
        kept = tuple(
            (number, frozenset(parts_met[number]) if number in parts_met else None)
            for number in sorted(aliased)
            if number < count
        )
        table = self.table(site, function, request, keywords, kept)
        if table.plain and made is None:
            return table
        self._charge_copies(site, (*request, *frozen), table.size, 16 + 8 * len(memo))
        unpack = self.packer.unpack

        def restore(key: Any) -> tuple[Any, list[Any]]:
            objects: list[Any] = [None] * count
            if table.plain:
                value = key
                thaw_all(request, objects := [])
            else:
                changed, value = unpack(key)
                for (number, parts), item in zip(kept, changed or (), strict=True):
                    objects[number] = item
                    if parts:
                        item.give_back()
            values = thaw_all(frozen, objects)
            if made is not None:
                instance = values.pop()
                if value is not None and type(value) is not Raised:
                    raise NeedsReplay("an __init__ returns a value")
                value = instance if value is None else value
            return value, values

        return table.branches, table.lost, restore, frozen[: len(frozen) - (made is not None)]

    def request(self, function: Any, args: Sequence[Any], memo: Memo) -> Key:
        """The frozen form of a call."""
        world = [self.shared_values.save()] if self.shared_values.carries else []
        try:
            return self.freezer.items([function, *args, *world], memo)
        except RecursionError:
            raise NeedsReplay("its values are nested too deeply") from None

    def table(
        self,
        site: Site,
        function: Any,
        request: Key,
        keywords: tuple[str, ...],
        kept: Kept,
    ) -> CallResult:
        """The results of a frozen call."""
        reads = None if self.calls.ignores_reads(function) else (site.reads, site.array_reads)
        # A strategy may answer the same view differently on another line.
        line = calling_place() if getattr(function, "__func__", None) is Rng.decide else None
        call = request, keywords, kept, reads, line
        table = self.summaries.done.get(call)
        if table is None:
            self.calls.guards += site.guarded
            try:
                table = self.summaries.table(
                    call, lambda: self._solve(site, request, keywords, kept)
                )
            finally:
                self.calls.guards -= site.guarded
        return table

    def _solve(self, site: Site, request: Key, keywords: tuple[str, ...], kept: Kept) -> CallResult:
        def opened() -> Opened:
            objects: list[Any] = []
            function, *args = thaw_all(request, objects)
            if self.shared_values.carries:
                self.shared_values.load(args.pop())
            for number, parts in kept:
                if parts:
                    objects[number].lend(parts)
            held = [objects[at] for at, _ in kept]
            return Opened(function, *by_keyword(args, keywords), held or 0)

        before = self.freezer.freeze(opened().kept, {}) if kept else 0
        direct = self.budget.work - self.budget.reused
        results, losses = self.calls.solve(site, opened)
        self.budget.charge(60)
        self.budget.reused = self.budget.work - direct
        losses = {reason: chance for reason, chance in losses.items() if chance}
        if self.shared_values.carries or any(
            key[0] != before or type(key[1]) is tuple for key in results
        ):
            return CallResult(list(results.items()), losses, plain=False)
        return CallResult([(thaw(key[1], []), chance) for key, chance in results.items()], losses)

    def _repeat(self, site: Site, how: Any, n: int, function: Any, *args: Any) -> CallResult:
        """`n` calls that change nothing, as a tuple of results or their sum."""
        one, summed, kept = (
            self.chooser.numbers.one,
            how is runtime.repeat_sum,
            how is runtime.repeat,
        )
        if not n:
            return CallResult([(0 if summed else (), one)], {})
        function, listed, keywords = _unwrapped(function, args, site.keywords)
        memo: Memo = {}
        request = self.request(function, listed, memo)
        element = Site(None, site.failed, (), guarded=site.guarded)
        everything = tuple((number, None) for number in range(len(memo)))
        die = self.table(element, function, request, keywords, everything)
        options = None
        if die.plain and die.final and not die.lost:
            faces = [
                (() if value is runtime.SKIP else (value,), chance)
                for value, chance in die.branches
            ]
            key = site, n, self.freezer.pack(sum((face for face, _ in faces), ())), tuple(faces)
            if key in self._repeats:
                return self._repeats[key]
            if summed:
                options = repeats.total(self.chooser, faces, n)
            elif kept and (in_tray := unrolled(self._itemwise.tables, faces, n, site)):
                options = [(in_tray, one)]
            else:
                options = rolled(self.chooser, faces, n, site, kept=kept)
        if options is None:
            site.failed.withdraw("repeats", site.line)
        try:
            self.budget.spend(len(options))
        except Overrun as overrun:
            overrun.suspects.append((len(options), "the list being built", site.line, site.file))
            raise
        table = self._repeats[key] = CallResult(options, {})
        return table


def _unwrapped(
    function: Any, args: Any, keywords: tuple[str, ...]
) -> tuple[Any, list[Any], tuple[str, ...]]:
    """The plain function behind a callable, with all its arguments."""
    if function is runtime.spread:
        function, (given, named) = args
        return _unwrapped(function, (*given, *named.values()), tuple(named))
    if function is attribute and (getter := _getter(*args)):
        return getter, [args[0]], ()
    if type(function) is MethodType and is_users(function.__func__):
        return function.__func__, [function.__self__, *args], keywords
    if type(function) is partial:
        given, named = by_keyword(list(args), keywords)
        named = function.keywords | named
        return _unwrapped(function.func, (*function.args, *given, *named.values()), tuple(named))
    if is_users(type(function)) and (call := _method(type(function), "__call__")):
        return call, [function, *args], keywords
    return function, list(args), keywords


def _getter(owner: Any, word: str) -> Any:
    """The function of a property, if reading the attribute does no more than call it."""
    kind: Any = type(owner)
    plain = kind.__getattribute__ is object.__getattribute__ and not hasattr(kind, "__getattr__")
    member = class_member(kind, word)
    return member.fget if plain and type(member) is property else None


def _method(kind: type, word: str) -> FunctionType | None:
    """The plain method of the user's that a class has under that name."""
    member = class_member(kind, word)
    return member if type(member) is FunctionType and is_users(member) else None


def _blank_instance(kind: Any) -> Any:
    """If calling `kind` only runs the user's `__init__` on a new object, that object."""
    maker = getattr(kind, "__new__", None)
    if type(kind) is not type or maker is not object.__new__ or not _method(kind, "__init__"):
        return None
    settings = getattr(kind, "__dataclass_params__", None)
    return None if settings and settings.frozen else object.__new__(kind)
