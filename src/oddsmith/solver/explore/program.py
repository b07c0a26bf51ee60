"""Runs the passes over one function, and holds the result."""

from collections.abc import Callable, Iterable
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE
from types import FunctionType
from typing import Any

from oddsmith.model.code.binding import bind
from oddsmith.solver.explore.runtime import UNBOUND
from oddsmith.solver.facts.reads import Reads
from oddsmith.solver.facts.survey import PREFIX
from oddsmith.solver.facts.unit import KEPT, ModelContext, Unit
from oddsmith.solver.lowering.arrays import stand_in_for_arrays
from oddsmith.solver.lowering.closures import check_captures, resolve_scopes
from oddsmith.solver.lowering.hoisting import hoist_draws
from oddsmith.solver.lowering.idioms import unfold_idioms
from oddsmith.solver.lowering.segments.cuts import Point, choose_cuts
from oddsmith.solver.lowering.segments.flow import build_flow
from oddsmith.solver.lowering.segments.liveness import find_live
from oddsmith.solver.lowering.segments.writing import write_segment
from oddsmith.solver.lowering.segments.yields import PausedGenerator, simplify_yields, write_resume
from oddsmith.solver.lowering.statements import simplify_statements
from oddsmith.solver.paths.assumptions import FailedAssumptions
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.shortcuts.attributes import drop_counts, keep_last_rolls
from oddsmith.solver.shortcuts.labels.finding import merge_labels
from oddsmith.solver.shortcuts.order.marking import mark_reads
from oddsmith.solver.shortcuts.prints import drop_prints
from oddsmith.solver.shortcuts.suffixes import trim_records
from oddsmith.solver.shortcuts.trays.finding import take_itemwise
from oddsmith.solver.shortcuts.unread import prune, tidy_statements

_PASSES = (
    check_captures,
    keep_last_rolls,
    tidy_statements,
    take_itemwise,
    drop_prints,
    prune,
    drop_counts,
    unfold_idioms,
    merge_labels,
    trim_records,
    resolve_scopes,
    mark_reads,
    hoist_draws,
    stand_in_for_arrays,
    simplify_statements,
)
_GENERATOR_PASSES = (
    check_captures,
    simplify_yields,
    tidy_statements,
    drop_prints,
    prune,
    resolve_scopes,
    simplify_statements,
)


class Program:
    """A function cut into segments. Each is written the first time that a game reaches it."""

    def __init__(
        self,
        function: FunctionType,
        context: ModelContext,
        failed: FailedAssumptions,
        returned: Reads,
        guards: Iterable[Callable[[Unit], None]] = (),
    ) -> None:
        tree = context.tree_of(function)
        if tree is None:
            raise NeedsReplay("its source cannot be read")
        if function.__code__.co_flags & (CO_COROUTINE | CO_ASYNC_GENERATOR):
            raise NeedsReplay("it is async")
        self.file = function.__code__.co_filename
        self.unit = unit = Unit(function, tree.body, context, failed, returned)
        for step in _GENERATOR_PASSES if unit.resumable else _PASSES:
            step(unit)
            if step is mark_reads:  # any sooner, a guard would hide from it what is read
                for guard in guards:
                    guard(unit)
        flow = build_flow(unit)
        find_live(unit, flow)
        self._by_node = choose_cuts(unit, flow)
        self.entry = self._by_node[flow.entry]
        self.points = [point for point in self._by_node.values() if point.node is not flow.exit]
        self.by_index = {point.index: point for point in self._by_node.values()}
        self._segments: dict[int, Callable[..., Any]] = {}
        self.resume = write_resume(unit, flow) if unit.resumable else None

    def segment(self, point: Point) -> Callable[..., Any]:
        """The code that runs from `point` to the next cuts."""
        if point.index not in self._segments:
            self._segments[point.index] = write_segment(self.unit, self._by_node, point)
        return self._segments[point.index]

    def start(self, function: FunctionType, args: Any, keywords: Any, kept: Any) -> list[Any]:
        """The variables at the entry of one call. Raises as the call would if they do not fit."""
        code, parameters = function.__code__, self.unit.parameters
        plain = not keywords and len(args) == code.co_argcount == len(parameters)
        values = (
            dict(zip(parameters, args, strict=True)) if plain else bind(function, args, keywords)
        )
        for word, test in self.unit.checked:
            if not test(values[word]):
                self.unit.failed.withdraw(word, 0)
        values[KEPT] = kept
        for word, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            values[word] = cell if word in self.unit.boxed else _contents(cell)
        return [values.get(variable, UNBOUND) for variable in self.entry.variables]

    def paused(self, values: list[Any]) -> PausedGenerator:
        """What a generator function gives, from the variables at its entry."""
        assert self.resume
        return PausedGenerator(self.resume, self.entry.node.number, values[1:])

    def describe(self, variable: str) -> str:
        """A variable as a message names it."""
        unnamed = "a value in the middle of this line" if variable != KEPT else "an argument"
        default = unnamed if variable.startswith(PREFIX) else f"'{variable}'"
        return self.unit.meanings.get(variable, default)


def _contents(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return UNBOUND
