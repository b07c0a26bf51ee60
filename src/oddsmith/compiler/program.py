"""Builds a model and the loop over trials around it, again and again until the types settle."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, cast

from oddsmith.compiler import primitives  # noqa: F401  (importing it registers them)
from oddsmith.compiler.build import constants, conversions, flow, memory
from oddsmith.compiler.build.context import Context, Dispatcher, Findings, Survey
from oddsmith.compiler.build.frames import Frame, Variable
from oddsmith.compiler.build.operations import (
    calls,
    functions,
    game_copies,
    iteration,
    numbers,
    outcomes,
)
from oddsmith.compiler.build.syntax import expressions, statements
from oddsmith.compiler.layout.arena import MAX_ITEMS
from oddsmith.compiler.layout.constants import Constants
from oddsmith.compiler.layout.outcomes import is_flat
from oddsmith.compiler.layout.types import NEVER, Heap, Inference, Row, Type
from oddsmith.compiler.layout.values import Value, boolean, integer, record
from oddsmith.compiler.library import draws, outcome_table
from oddsmith.compiler.library.containers import hash_tables
from oddsmith.compiler.llvm.code import STREAM, Code, Port, Status
from oddsmith.compiler.refusals import Mismatch, NotCompilable
from oddsmith.model.reading import Model
from oddsmith.model.rng.stream import BLOCK

FUEL = 1 << 28
"""The turns of loops after which a game goes to the interpreter, where Ctrl-C can reach it."""

_DISPATCHER = Dispatcher(
    expressions.evaluate, expressions.test, statements.run, calls.call, conversions.convert
)
_MAX_PASSES = 40
_CHAIN_ARENA = 4 << 20  # bytes; a chain whose state is in the arena stops here to empty it


@dataclass(frozen=True)
class Program:
    """A lowered model: LLVM text, and what Python needs to feed it and to read its results."""

    text: str
    constants: Constants
    roots: list[tuple[Any, Type]]
    outcome: Type
    reasons: dict[int, str]
    main: Main


def lower(model: Model, start: Any, main: Callable[..., Main]) -> Program:
    """Build a model inside a main function. `start` is the first state, if it is a chain's step."""
    first = (start,) if model.state_name else ()
    try:
        program = _lower(model, lambda cx: main(cx, model, first, fixed_arguments=False))
    except NotCompilable:
        if not model.arguments:
            raise
        # What does not compile may be switched off by an argument, such as `verbose=False`.
        program = _lower(model, lambda cx: main(cx, model, first, fixed_arguments=True))
    if folder := os.environ.get("ODDSMITH_DUMP"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        name = model.function.__name__.strip("<>") + program.main.suffix
        (Path(folder) / name).write_text(program.text, encoding="utf-8")
    return program


def with_all_obstacles(model: Model, start: Any, first: NotCompilable) -> NotCompilable:
    """The refusal of a model, together with those that would follow once it was mended."""
    begun = (start,) if model.state_name else ()
    found: dict[tuple[str, int, str], NotCompilable] = {}
    try:
        _lower(model, lambda cx: Trials(cx, model, begun, fixed_arguments=True), is_survey=True)
    except NotCompilable as refusal:
        found = {(each.file, each.line, each.reason): each for each in refusal.others}
    found.pop((first.file, first.line, first.reason), None)
    return NotCompilable(
        first.file, first.line, first.reason, *map(found.__getitem__, sorted(found))
    )


def _lower(
    model: Model, main_for: Callable[[Context], Main], *, is_survey: bool = False
) -> Program:
    inference, code = Inference(), model.function.__code__
    findings = Findings(inference, Constants(inference), strategies=model.strategies)
    home = (code.co_filename, code.co_firstlineno)
    for _ in range(_MAX_PASSES):
        inference.changed = False
        cx = Context(_DISPATCHER, findings, Code("i64 @play(ptr noalias %ports)"), home)
        cx.survey = Survey() if is_survey else None
        main = main_for(cx)
        with _deep_stack(home):
            cx.attempt(main.write)
            cx.module.add_function(cx.code)
            cx.code = Code("i64 @prepare(ptr noalias %ports)")
            cx.attempt(lambda: _index_tables(cx))  # noqa: B023  (called at once)
            cx.module.add_function(cx.code)
        if not inference.changed:
            break
    else:
        raise NotCompilable(*home, "the types of its values never settle. Keep one to a variable.")
    if cx.refusals:
        refusal = min(cx.refusals, key=lambda found: isinstance(found, Mismatch))
        every = [NotCompilable(*(each.place or home), str(each)) for each in cx.refusals]
        raise NotCompilable(*(refusal.place or home), str(refusal), *every * is_survey)
    if cx.unread:  # Python checks its arguments at once, and compiled code only as it is read
        reason = "an iterator that is never read does not compile. Remove it."
        raise NotCompilable(*min(cx.unread.values()), reason)
    text = cx.module.text(max_length=4 * MAX_ITEMS)
    roots, reasons = cx.roots.entries, cx.module.reasons()
    return Program(text, findings.constants, roots, main.outcome, reasons, main)


class Main:
    """Writes the main function. The model's arguments are data in it, unless they are fixed."""

    suffix = ".ll"
    """Of the file to which it is dumped."""

    def __init__(
        self, cx: Context, model: Model, start: tuple[Any, ...], *, fixed_arguments: bool
    ) -> None:
        self.outcome: Type = NEVER
        self._cx, self._model, self._start, self._fixed = cx, model, start, fixed_arguments
        cx.frame = Frame(functions.routine_of(cx, cast(FunctionType, hash_tables.index_all)), None)

    def write(self) -> None:
        raise NotImplementedError

    def _arguments(self, tree: Any) -> dict[str, Value]:
        given = {}
        for name, obj in self._model.arguments.items():
            if tree.args.kwarg and name == tree.args.kwarg.arg:
                named = {key: self._argument((name, key), item) for key, item in obj.items()}
                given[name] = functions.keywords(named)
            else:
                given[name] = self._argument(name, obj)
        if self._model.takes_rng:
            given["rng"] = record([], draws.Draws)
        return given

    def _argument(self, name: object, obj: Any) -> Value:
        cx = self._cx
        is_default = name in self._model.defaulted and type(obj) in (int, bool, float, str)
        if self._fixed or is_default or id(obj) in cx.copies.objects:
            return constants.constant(cx, obj)
        return constants.from_roots(cx, ("argument", name), obj, cx.findings.constants.type_of(obj))


class Trials(Main):
    """A main function that plays `Port.TRIALS` trials and counts their outcomes."""

    def write(self) -> None:
        cx, code = self._cx, self._cx.code
        self._left = code.cell()
        state = self._first_state() if self._start else None
        head = code.new_block()
        code.set(self._left, code.get(code.port(Port.TRIALS)))
        code.set(code.port(Port.TOP), code.steady(Port.ARENA))
        code.jump(head)
        rejected = None if state else code.divert(Status.REJECTED)
        code.start(head)
        self._begin()
        if cx.attempt(lambda: self._play(state)):
            code.go_round(head)
        if rejected:
            code.start(rejected)
            iteration.check_deadline(cx)
            tally = code.port(Port.REJECTED)
            code.set(tally, code.op(f"add i64 {code.get(tally)}, 1"))
            self._end()
            code.jump(head)

    def _first_state(self) -> Variable:
        cx, slot = self._cx, self._cx.slot("state")
        self.outcome = slot.widen(cx.findings.constants.type_of(self._start[0]))
        words = [memory.load(cx, cx.code.steady(Port.STATE), i) for i in range(self.outcome.width)]
        state = Variable(cx, "state", slot)
        state.write(cx, Value(self.outcome, tuple(words)))
        return state

    def _begin(self) -> None:
        code = self._cx.code
        code.leave_if(code.op(f"icmp eq i64 {code.get(self._left)}, 0"), code.stop(Status.DONE))
        top, arena = code.port(Port.TOP), code.steady(Port.ARENA)
        if is_flat(self.outcome):
            code.set(top, arena)
        else:
            used = code.op(f"sub i64 {code.get(top)}, {arena}")
            code.leave_if(code.op(f"icmp ugt i64 {used}, {_CHAIN_ARENA}"), code.stop(Status.DONE))
        for offset, port in enumerate(STREAM):
            word = code.get(code.port(port))
            code.do(f"store volatile i64 {word}, ptr {code.shared(Port.START + offset)}")
        rounded = code.op(f"and i64 {code.op(f'add i64 {word}, {BLOCK - 1}')}, {-BLOCK}")
        code.set(code.port(Port.DEADLINE), code.op(f"add i64 {rounded}, {code.steady(Port.LIMIT)}"))
        code.set(code.port(Port.FUEL), FUEL)
        code.set(code.overflowed, 0)

    def _play(self, state: Variable | None) -> None:
        cx, code, model = self._cx, self._cx.code, self._model
        routine = functions.routine_of(cx, model.function)
        game_copies.copy_for_game(cx, model)
        given = self._arguments(routine.tree)
        if state:
            given[str(model.state_name)] = state.read(cx)
        outcome = functions.invoke(cx, routine, given)
        iteration.check_deadline(cx)
        if state:
            state.write(cx, cx.call_library(outcome_table.as_state, outcome))
            outcome = state.read(cx)
        self.outcome = outcome.type
        table, is_state = integer(code.steady(Port.OUTCOMES)), boolean(bool(state))

        def in_full() -> Value:
            size = integer(outcomes.write_draft(cx, outcome))
            return cx.call_library(outcome_table.count_draft, table, size, is_state)

        simple = cx.call_library(outcome_table.count_simple, outcome, table, is_state)
        left_over = numbers.compare(cx, "eq", simple, integer(outcome_table.NOT_SIMPLE))
        counted = flow.choose(cx, left_over, in_full, lambda: simple)
        self._end()
        code.leave_if(
            code.op(f"icmp eq i64 {counted.word}, {outcome_table.FULL}"), code.stop(Status.FULL)
        )

    def _end(self) -> None:
        code = self._cx.code
        left = code.op(f"sub i64 {code.get(self._left)}, 1")
        code.set(self._left, left)
        code.do(f"store volatile i64 {left}, ptr {code.shared(Port.TRIALS)}")
        code.do('fence syncscope("singlethread") seq_cst')  # the arena's words change their types


def _index_tables(cx: Context) -> None:
    found = cx.findings.constants
    groups: dict[int, tuple[Heap, list[Any]]] = {}
    for table in found.tables:
        typ = found.type_of(table)
        assert isinstance(typ, Heap)
        groups.setdefault(id(typ.root), (typ, []))[1].append(table)
    for number, (typ, members) in enumerate(groups.values()):
        with cx.within(number):
            listed = constants.from_roots(cx, ("tables", number), tuple(members), Row(typ))
            cx.call_library(hash_tables.index_all, listed)
    cx.code.jump(cx.code.stop(Status.DONE))


@contextmanager
def _deep_stack(home: tuple[str, int]) -> Iterator[None]:
    """Inlining takes some thirty of Python's frames for each of the model's."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 3000)
    try:
        yield
    except RecursionError:
        raise NotCompilable(
            *home, "it is nested too deeply to compile. Use fewer helpers."
        ) from None
    finally:
        sys.setrecursionlimit(limit)
