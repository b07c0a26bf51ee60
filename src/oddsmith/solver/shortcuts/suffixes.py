"""Guarantees that a record of which only the end is read keeps only its end.

A string or list that is added to, and asked only for its last items, its length, or whether a
pattern has occurred, is trimmed after each addition. What was trimmed is counted, for `len`.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import (
    LOAD,
    SCOPES,
    STORE,
    assign,
    call,
    clone,
    name,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts import guards
from oddsmith.solver.shortcuts.order.uses import Uses

# A length that is compared with no more than this is answered by keeping that many items.
_SHORT = 4


def trim_records(unit: Unit) -> None:
    """Trim each record that the function starts at its top level."""
    for start in list(unit.body):
        match start:
            case ast.Assign(
                [ast.Name(variable)], ast.Constant(str()) | ast.List() | ast.ListComp()
            ):
                if variable in unit.private - unit.inner and unit.may("suffixes", start):
                    _Record(unit, start, variable).trim()


class _Record:
    def __init__(self, unit: Unit, start: ast.Assign, variable: str) -> None:
        self.unit, self.start, self.variable = unit, start, variable
        self.parents = Uses(unit).parents
        self.is_text = isinstance(start.value, ast.Constant)
        self.additions: list[ast.stmt] = []
        self.lengths: list[ast.Call] = []
        self.spans: list[ast.expr] = []
        """Numbers of items that are looked back over, or patterns of that length."""
        self.patterns: list[ast.expr] = []

    def trim(self) -> None:
        mentions = [node for node in self.parents if getattr(node, "id", "") == self.variable]
        if not all(map(self._note, mentions)) or not (self.additions and self.spans):
            return
        stores = sum(isinstance(node.ctx, ast.Store) for node in mentions)
        if stores != self.unit.bindings[self.variable] or not self._are_steady():
            return
        if any(isinstance(node, SCOPES) for node in self.parents):
            return
        dropped, before = (
            self.unit.temporary(f"the length of '{self.variable}'"),
            self.unit.temporary(),
        )
        changes: dict[Any, Any] = {
            node: placed(ast.BinOp(clone(node), ast.Add(), name(dropped)), node)
            for node in self.lengths
        }
        changes[self.start] = [self.start, assign(dropped, ast.Constant(0), self.start)]
        withdraw = self.unit.withdrawal("suffixes", self.start)
        first = {span: span for span in self.spans}
        for span in (span for span in self.spans if not isinstance(span, ast.Constant)):
            # A list whose length is a span may grow under another name, so each read checks it.
            first[span] = name(saved := self.unit.temporary())
            giving_up = ast.ExceptHandler(name("_o_Exception"), None, [ast.Expr(call(withdraw))])
            early = ast.Try([assign(saved, clone(span), self.start)], [giving_up], [], [])
            changes[self.start] += [
                assign(saved, ast.Constant(0), self.start),
                placed(early, self.start),
            ]
            changes[span] = placed(call("_o_unchanged", withdraw, clone(span), name(saved)), span)
        self.unit.took("suffixes", self.start)
        for node in self.additions:
            if isinstance(node, ast.AugAssign) and self.unit.survey.overloads:
                node.value = placed(call("_o_joinable", withdraw, node.value), node)
            asked = (
                ast.Tuple([clone(first[part]) for part in parts], LOAD)
                for parts in (self.spans, self.patterns)
            )
            trimmed = call("_o_suffix", withdraw, name(self.variable), *asked)
            steps = [assign(self.variable, trimmed, node)]
            if self.lengths:
                lost = ast.BinOp(name(before), ast.Sub(), self._length())
                count = placed(ast.AugAssign(ast.Name(dropped, STORE), ast.Add(), lost), node)
                steps = [assign(before, self._length(), node), *steps, count]
            changes[node] = [node, *steps]

        def change(node: Any) -> Any:
            rewrite(node, change)
            return changes.get(node, node)

        self.unit.body = rewrite(ast.Module(self.unit.body, []), change).body

    def _length(self) -> ast.expr:
        return call("_o_len", name(self.variable))

    def _note(self, node: ast.Name) -> bool:
        """Record one use of the variable, and say whether it is of a kind that is understood."""
        parent = self.parents[node]
        outer = self.parents.get(parent)
        match parent, outer:
            case ast.AugAssign(target, ast.Add()), _ if target is node:
                self.additions.append(parent)
            case ast.Attribute(_, "append"), ast.Call(callee) if (
                callee is parent and type(self.parents[outer]) is ast.Expr
            ):
                self.additions.append(self.parents[outer])
            case ast.Attribute(_, "endswith"), ast.Call(callee, [pattern], []) if callee is parent:
                self.spans.append(pattern)
            case ast.Compare(pattern, [ast.In() | ast.NotIn()], [text]), _ if text is node:
                self.spans.append(pattern)
                self.patterns.append(pattern)
                return self.is_text
            case ast.Subscript(owner, place, ast.Load()), _ if owner is node:
                return self._note_place(place)
            case ast.Call(_, [_], []), _ if self.unit.library_name(parent) == "len":
                match outer:
                    case ast.Compare(_, [_], [ast.Constant(int(size))]) if size <= _SHORT:
                        self.spans.append(ast.Constant(size + 1))
                    case _:
                        self.lengths.append(parent)
            case _:
                return parent is self.start
        return True

    def _note_place(self, place: ast.expr) -> bool:
        ends = [place]
        if isinstance(place, ast.Slice):
            if place.step or not place.lower:
                return False
            ends = [place.lower, *([place.upper] if place.upper else [])]
        for end in ends:
            if not (isinstance(end, ast.UnaryOp) and isinstance(end.op, ast.USub)):
                return False
            self.spans.append(end.operand)
        return True

    def _are_steady(self) -> bool:
        """Whether the spans have their values from the start of the record, and keep them."""
        unit, parts = self.unit, walk(self.spans)
        written = scopes.writes(*unit.body[unit.body.index(self.start) :])
        words = scopes.reads(*self.spans)
        acted_on = {
            getattr(n.value, "id", "") for n in self.parents if isinstance(n, ast.Attribute)
        }
        simple = ast.Name | ast.Constant | ast.BinOp | ast.Tuple
        return words.isdisjoint(
            {*written, *acted_on, *unit.inner, *unit.survey.reassigned}
        ) and all(isinstance(part, simple) or unit.library_name(part) == "len" for part in parts)


def suffix(
    withdraw: guards.Withdraw, record: Any, spans: tuple[Any, ...], patterns: tuple[Any, ...]
) -> Any:
    """The end of a string or list, as far back as `spans` look; and before it the patterns seen."""
    if record.__class__ not in (str, list):
        withdraw()
    sizes = [
        max(map(_reach, span), default=1) if type(span) is tuple else _reach(span) for span in spans
    ]
    if min(sizes) < 1 or len(record) <= max(sizes) or type(record) not in (str, list):
        return record
    end = record[-max(sizes) :]
    if not patterns:
        return end
    if not all(type(pattern) is str and "\0" not in pattern for pattern in patterns):
        return record
    return "".join([*(pattern + "\0" for pattern in patterns if pattern in record), str(end)])


def _reach(span: Any) -> int:
    return len(span) if type(span) is str else span if type(span) is int else 0
