"""Guarantees that code which takes each item of a tray on its own is given the tray whole.

Such a loop, comprehension or reduction moves into a function, and its place is taken by a call of
`each`. Given a tray, the engine runs the code on lists of one item. Given anything else, it just
calls it. Only lines that have met a tray are changed, and loops whose list has taken many values.

    for roll in rolls:                   def whole(source, hits, need):
        if roll >= need:          ──▶        for roll in source: ...
            hits += 1                        return [hits]
                                         [hits] = each(plan, rolls, hits, need)
"""

import ast
from collections.abc import Set
from copy import copy
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any, get_args

from oddsmith.model.code import scopes
from oddsmith.model.code.effects import Effect
from oddsmith.model.code.syntax import (
    COMPREHENSIONS,
    LOAD,
    SCOPES,
    STORE,
    assign,
    call,
    clone,
    mark,
    name,
    parents_in,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.constants import is_bound
from oddsmith.solver.facts.unit import Unit, whole_statements
from oddsmith.solver.lowering.comprehensions import function_of
from oddsmith.solver.paths.signals import Retry
from oddsmith.solver.shortcuts.order.demand import Demand, Kind
from oddsmith.solver.shortcuts.trays.filling import watch
from oddsmith.solver.shortcuts.trays.loops import Loop, indexed, read_loop, slot_of
from oddsmith.solver.shortcuts.trays.plans import Plan, Slot

# The library functions that can be given a tray, each with the one keyword that it may have.
_CONSUMERS = dict.fromkeys(("list", "sum", "any", "all", "Counter", "nlargest", "nsmallest"), "")
_CONSUMERS |= {"max": "default", "min": "default", "sorted": "reverse"}
_ITEM, _FIRST = "_o_one_item", "_o_source"


def take_itemwise(unit: Unit) -> None:
    """Move the code that has met a tray, and have the loops that could fill one watched."""
    loops = any(isinstance(node, (ast.For, *COMPREHENSIONS)) for node in walk(unit.body))
    if (loops or unit.failed.trays) and unit.context.shortcuts.allows("trays"):
        unit.body = rewrite(ast.Module(unit.body, []), _Moving(unit).change).body


class _Moving:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.lines = unit, whole_statements(unit.body, unit.failed.trays)
        # Code that was moved may have parts moved again, whose parameters need other names.
        self.source = (
            max([_FIRST, *(x for x in unit.parameters if x.startswith(_FIRST))], key=len) + "_"
        )
        self.items = f"{self.source}items"
        top = ast.Module(unit.body, [])
        self.parents = parents_in(top)
        self.guarded = any(isinstance(node, ast.Try | ast.With) for node in self.parents)
        self.moves: dict[Any, Any] = {}
        self.reads: dict[Any, Any] = {}
        """What the code that is moved reads of its source."""
        for node in self.parents:
            vars(node).pop("watch", None)  # from a function that this code was taken out of
        for node in walk(unit.body, SCOPES):
            if hasattr(node, "lineno") and not hasattr(node, "moved"):
                met = not self.lines.isdisjoint(range(node.lineno, node.end_lineno + 1))
                if met or (type(node) in (ast.For, ast.ListComp, ast.GeneratorExp)):
                    move = self._statement if isinstance(node, ast.stmt) else self._expression
                    self.moves[node] = unit.may("trays", node) and move(node)

    def change(self, node: Any) -> Any:
        if moved := self.moves.pop(node, None):
            self.unit.took("trays", node)
        changed = rewrite(moved or node, self.change)
        if node in self.reads:
            mark(changed, read_as=self.reads[node])
        return changed

    def _expression(self, node: Any) -> ast.expr | None:
        """`[... for x in items]`, `sum(items)`, `any(map(f, items))` and the like."""
        unit, word, series, option = self.unit, self.unit.library_name(node), node, None
        if node.lineno not in self.lines:
            self._watch(node)
            return None
        match node, self.parents[node]:
            case ast.Attribute(owner, attr, ast.Load()), _ if attr in unit.survey.descriptors:
                plain = not attr.startswith("__")
                return _drawn("_o_attribute", node, owner, ast.Constant(attr)) if plain else None
            case ast.BinOp(_, ast.Add()), ast.Assign() | ast.Return():
                same = self._function([self.source], [ast.Return(name(self.source))], node)
                return self._call(Plan(node.lineno, (), same, None, "+"), node, node)
        if isinstance(node, ast.ListComp):
            word = "list"
        elif word in _CONSUMERS and len(node.args) == 1 + word.startswith("n"):
            if any(keyword.arg != _CONSUMERS[word] for keyword in node.keywords):
                return None
            *others, series = node.args
            option = next(iter([*others, *(keyword.value for keyword in node.keywords)]), None)
            if word == "Counter" and not self._is_only_looked_up(node):
                return None
        else:
            return None
        lazy, source = self._chain(series, lists=series is node)
        fills, clause = any(x.lineno in unit.failed.filling for x in lazy), self.parents[source]
        heading, listed = set(walk([source])), None
        inside = [part for part in walk([node]) if part not in heading]
        if type(clause) is ast.comprehension and unit.library_name(source) == "range":
            listed = indexed(unit, clause.target, [p for p in inside if p is not clause.target])
            if not (listed or fills):
                self._watch(series)
                return None
        simple = isinstance(option, ast.Name | ast.Constant | None)
        if not (self._may_be_tray(source) and simple and self._can_move(inside, {node, *lazy})):
            return None
        whole = _copy(node, {source: self._as_written(source)})
        names = {part: self.items for part in inside if listed and slot_of(part) == listed}
        row = _as_list(unit, _copy(series, {**names, source: self.source}))
        plan = self._plan(node, [ast.Return(whole)], [ast.Return(row)], [self.items], set())
        if plan is None:
            return None
        return self._call(
            replace(
                plan,
                row=plan.row if lazy else None,
                word=word,
                option=option and self._function(plan.variables, [ast.Return(option)], node),
                listed=listed,
                numbered=bool(listed),
                blind=type(clause) is ast.comprehension and _is_blind(clause.target, inside),
                fills=fills,
            ),
            source,
            node,
        )

    def _may_be_tray(self, source: Any) -> bool:
        """An iterator is better left in sight of the passes that come later."""
        if self.unit.library_name(source) == "zip" and source.args:
            strict = all(
                k.arg == "strict" and type(k.value) is ast.Constant for k in source.keywords
            )
            return strict and ast.Starred not in map(type, source.args)
        lazy = Effect.LAZY in self.unit.effects(source)
        return not (lazy or isinstance(source, ast.Starred | ast.GeneratorExp))

    def _as_written(self, source: Any) -> Any:
        """What stands for the source in the code that was moved."""
        if self.unit.library_name(source) != "zip":
            return self.source
        return ast.Call(source.func, [ast.Starred(name(self.source), LOAD)], source.keywords)

    def _chain(self, series: Any, *, lists: bool) -> tuple[list[Any], Any]:
        """The parts of a series of comprehensions, maps and filters; and its first collection."""
        match series:
            case ast.GeneratorExp() | ast.ListComp() if lists or type(series) is ast.GeneratorExp:
                own, inner = list[Any]([series]), series.generators[0].iter
            case ast.Call(
                _, [ast.Name() | ast.Lambda() | ast.Constant(None) as function, inner], []
            ) if self.unit.library_name(series) in ("map", "filter"):
                own = [series, function]
            case _:
                return [], series
        more, source = self._chain(inner, lists=False)
        return own + more, source

    def _statement(self, node: Any) -> ast.stmt | None:
        """A loop over the items, or a list's `extend`."""
        loop = None if self.guarded else read_loop(self.unit, node, partial(self._outlasts, node))
        if not (
            loop and self._may_be_tray(loop.source) and self._can_move(walk([node]), {loop.lazy})
        ):
            return None
        fills = node.lineno in self.unit.failed.filling
        if not (fills or self._has_met(node, loop)):
            lists = [slot for slot, may in loop.totals if may]
            lists += [loop.listed] if loop.listed and loop.stores else []
            alone = not (loop.carried or loop.breaks)
            if lists and alone and all(self._is_bound(x.variable, node) for x in lists):
                self._watch(node, *lists)
            return None
        slots = [*(slot for slot, _ in loop.totals), *loop.carried]
        names = {loop.listed: self.items} | {
            slot: f"{self.source}{at}" for at, slot in enumerate(slots)
        }
        source = {loop.source: self.source} if loop.source else {}
        rebound = [slot.variable for slot in slots if slot == Slot(slot.variable)]
        once = _copy(node, {part: names[slot] for part, slot in loop.mentions.items()} | source)
        if loop.breaks:
            once.orelse = [placed(_returning([*names.values()], False), node)]
        row = [once, _returning([*names.values()], loop.breaks)]
        whole = [
            _copy(node, {part: self._as_written(part) for part in source}),
            _returning(rebound),
        ]
        if not (plan := self._plan(node, whole, row, [*names.values()], loop.locals)):
            return None
        plan = replace(
            plan,
            listed=loop.listed,
            totals=loop.totals,
            carried=loop.carried,
            breaks=loop.breaks,
            locals=loop.locals,
            numbered=bool(loop.listed and loop.source),
            blind=type(node) is ast.For and _is_blind(node.target, node.body),
            fills=fills,
        )
        stored = ast.List([ast.Name(word, STORE) for word in rebound], STORE)
        return assign(stored, self._call(plan, loop.source or ast.Constant(None), node), node)

    def _outlasts(self, loop: Any, word: str) -> bool:
        """Whether a variable has a value before a loop, and is named after it."""
        later = (x for x in self.parents if type(x) is ast.Name and x.lineno > loop.end_lineno)
        return any(x.id == word for x in later) and self._is_bound(word, loop)

    def _has_met(self, node: Any, loop: Loop) -> bool:
        """Whether a tray was met where a loop takes its items."""
        reads = [part for part, slot in loop.mentions.items() if slot == loop.listed]
        if self.unit.library_name(loop.source) != "range":
            reads.append(node)
        return any(part.lineno in self.lines for part in reads)

    def _watch(self, node: Any, *slots: Slot) -> None:
        """Should a loop or a comprehension be lowered for its draws, have it watch its lists."""
        if node.lineno not in self.unit.failed.filling:
            mark(node, watch=partial(self._watching, node, *slots))

    def _watching(self, node: Any, *lists: Slot | str) -> ast.stmt:
        """The statement that is to start each round of a loop that draws and fills lists."""
        unit, slots = self.unit, [Slot(x) if isinstance(x, str) else x for x in lists]
        words = [slot.variable for slot in slots]

        def grown() -> None:
            file, taken = unit.function.__code__.co_filename, unit.context.shortcuts.taken
            lines = range(node.lineno, node.end_lineno + 1)
            unit.failed.filling[node.lineno] = any(taken["order", file, at] for at in lines)
            unit.failed.trays.update([node.lineno] * isinstance(node, ast.expr))
            raise Retry

        look = unit.constant(watch(slots, grown))
        return placed(ast.Expr(call(look, *map(name, words))), node)

    def _plan(
        self, node: Any, whole: list[Any], row: list[Any], more: list[str], own: Set[str]
    ) -> Plan | None:
        words = self._variables(node, whole, own)
        if words is None:
            return None
        functions = [([self.source, *words], whole), ([self.source, *words, *more], row)]
        first, second = (self._function(*parts, node) for parts in functions)
        return Plan(node.lineno, tuple(words), first, second)

    def _call(self, plan: Plan, source: Any, like: Any) -> ast.expr:
        if self.unit.library_name(source) == "zip":
            plan, source = replace(plan, zips=True), ast.Tuple(source.args, LOAD)
        elif source in self.parents:
            demand = Demand(self.unit, lasting=True)
            self.reads[source] = {kind: demand.of(source, kind) for kind in get_args(Kind)}
        return _drawn("_o_each", like, self.unit.constant(plan), source, *map(name, plan.variables))

    def _function(self, parameters: Any, body: list[Any], like: Any) -> FunctionType:
        body = [placed(clone(statement), like) for statement in body]
        for part in walk(body[:1]) if type(body[0]) is ast.Return else body[:1]:
            mark(part, moved=True)
        return function_of(self.unit, list(parameters), body)

    def _is_only_looked_up(self, made: ast.Call) -> bool:
        """Whether a `Counter` goes into a variable that is only asked for the counts of items."""
        match self.parents[made]:
            case ast.Assign([ast.Name(word)]) if word in self.unit.private:
                mentions = [node for node in self.parents if getattr(node, "id", "") == word]
                return all(map(self._looks_up, mentions))
        return False

    def _looks_up(self, node: ast.Name) -> bool:
        parent = self.parents[node]
        match parent, self.parents.get(parent):
            case ast.Subscript(owner, _, ast.Load()), _:
                return owner is node
            case ast.Attribute(_, "get"), ast.Call(callee, [_] | [_, _], []):
                return callee is parent
        return type(parent) is ast.Assign and node in parent.targets

    def _can_move(self, nodes: list[Any], allowed: set[Any]) -> bool:
        """Whether code means the same in another function, and leaves nothing of itself behind."""
        allowed = allowed | {
            node.args[0]
            for node in nodes
            if self.unit.effects(node) & (Effect.EAGER | Effect.ORDER_FREE) and len(node.args) == 1
        }
        for node in nodes:
            word = getattr(node, "id", None) or getattr(node, "attr", "")
            lasting = isinstance(node, (*SCOPES, ast.GeneratorExp)) and node not in allowed
            if lasting or word.startswith("__") or type(node) is ast.NamedExpr:
                return False
            if self.unit.library_name(node) == "super":
                return False
        return True

    def _variables(self, node: Any, code: list[Any], own: Set[str]) -> list[str] | None:
        """The variables that code needs, if each is sure to have a value and to keep it."""
        unit, around, child = self.unit, set(), node
        while (outer := self.parents.get(child)) is not None:
            if type(outer) is ast.comprehension and child is not outer.iter:
                return None
            if isinstance(outer, COMPREHENSIONS) and child is not outer.generators[0]:
                if type(child) is ast.comprehension:
                    return None
                around |= scopes.bound_by(outer)
            child = outer
        words = (scopes.reads(*code) & (unit.locals | around)) - own
        steady = words.isdisjoint(unit.survey.rebound | (unit.context.rebound - unit.unshared))
        bound = all(self._is_bound(word, node) for word in words - around)
        return sorted(words) if steady and bound else None

    def _is_bound(self, word: str, at: Any) -> bool:
        mention = name(word)
        free = word in self.unit.function.__code__.co_freevars
        return free or is_bound(self.unit, mention, {**self.parents, mention: at})


def _copy(node: Any, names: dict[Any, Any]) -> Any:
    """A copy of some code, with variables or other code in place of some of its parts."""
    if new := names.get(node):
        return placed(ast.Name(new, getattr(node, "ctx", LOAD)) if type(new) is str else new, node)
    return rewrite(copy(node), lambda part: _copy(part, names))


def _drawn(function: str, like: Any, *args: ast.expr) -> ast.expr:
    mark(made := call(function, *args), drawn=True)
    return placed(made, like)


def _returning(words: list[str], *more: bool) -> ast.stmt:
    return ast.Return(ast.List([*map(name, words), *map(ast.Constant, more)], LOAD))


def _is_blind(target: ast.expr, code: list[Any]) -> bool:
    """Whether a loop never reads its item."""
    word = getattr(target, "id", None)
    return bool(word) and all(n is target or getattr(n, "id", "") != word for n in walk(code))


def _as_list(unit: Unit, series: Any) -> Any:
    """A series as list comprehensions, out of which a StopIteration comes as any error does."""
    if type(series) is ast.Name:
        return series
    if isinstance(series, ast.ListComp | ast.GeneratorExp):
        series.generators[0].iter = _as_list(unit, series.generators[0].iter)
        return placed(ast.ListComp(series.elt, series.generators), series)
    function, items = series.args
    filters, item = unit.library_name(series) == "filter", partial(name, _ITEM)
    value = item() if filters and type(function) is ast.Constant else call(function, item())
    clause = ast.comprehension(ast.Name(_ITEM, STORE), _as_list(unit, items), [value] * filters, 0)
    return placed(ast.ListComp(item() if filters else value, [clause]), series)
