"""Comprehensions. Each is a generator; a list, set or dict is then built from it."""

from __future__ import annotations

from typing import cast

from oddsmith.compiler.build import flow, variables
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.exceptions import Handler
from oddsmith.compiler.build.frames import Frame, Routine
from oddsmith.compiler.build.operations import iteration
from oddsmith.compiler.build.syntax import assignments
from oddsmith.compiler.layout import types
from oddsmith.compiler.layout.types import Heap, Type
from oddsmith.compiler.layout.values import Value, record
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.library.containers import sequences
from oddsmith.compiler.library.containers.sets import FrozenSet

_STEADY = (range, tuple, str)


def generator(cx: Context, node: variables.Comprehension) -> Value:
    outer = cx.frame
    first = cx.evaluate(node.generators[0].iter)
    routine = Routine(node, outer.routine.home, outer.routine.is_users)

    shuffled = any(_is_set(member) for member in types.members(first.type))

    def run(consumer: iteration.Body, unordered: bool) -> None:
        if shuffled and cx.cuts is not None:  # in Python's order, any member's error may come first
            with cx.within("every member"), cx.handling((Handler(BaseException),)):
                run_once(lambda item: None, unordered)
        run_once(consumer, unordered)

    def run_once(consumer: iteration.Body, unordered: bool) -> None:
        frame = Frame(routine, outer, outer)
        effects = cx.counts.effects

        def emit() -> None:
            nonlocal effects
            items = [cx.evaluate(tree) for tree in variables.elements(node)]
            item = record(items) if len(items) > 1 else items[0]
            if shuffled and (cx.counts.effects != effects or not _is_orderless(item.type)):
                raise iteration.SetOrder
            try:
                consumer(item)
            finally:
                effects = cx.counts.effects

        def clause(depth: int, source: Value) -> None:
            def body(item: Value) -> None:
                assignments.assign(cx, node.generators[depth].target, item)
                guarded(depth, 0)

            iteration.iterate(cx, source, body, unordered and shuffled and depth == 0)

        def guarded(depth: int, passed: int) -> None:
            tests = node.generators[depth].ifs
            if passed < len(tests):
                holds = cx.test(tests[passed])
                flow.choose(cx, holds, lambda: guarded(depth, passed + 1))
            elif depth + 1 < len(node.generators):
                clause(depth + 1, cx.evaluate(node.generators[depth + 1].iter))
            else:
                emit()

        with cx.back_at((frame, cx.path, node, cx.place)):
            frame.open(cx)
            clause(0, first)

    made = iteration.lazy(cx, run, [first])
    if len(node.generators) == 1 and not node.generators[0].ifs and first.type.cls in _STEADY:
        cast(iteration.Lazy, made.type).follows = first
    return made


def _is_set(typ: Type) -> bool:
    return isinstance(typ, Heap) and issubclass(typ.cls, FrozenSet)


def _is_orderless(typ: Type) -> bool:
    """Whether sums, extremes and sorted lists of such items are the same in any order."""
    if typ in types.FLOATS or isinstance(typ, Heap) or len(types.members(typ)) > 1:
        return False
    return all(map(_is_orderless, typ.inner))


def unordered_list(cx: Context, node: variables.Comprehension) -> Value:
    """A list comprehension whose order will not be looked at."""
    source = record([generator(cx, node)], intrinsics.Unordered)
    return cx.call_library(sequences.make_list, source)
