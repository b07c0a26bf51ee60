"""Solves one call for all its results: by listing them, by its segments, or by re-running it."""

import ast
from collections import Counter
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple

from oddsmith.model.code.source import is_users, peek_source
from oddsmith.model.code.syntax import clone
from oddsmith.model.signals import Rejected
from oddsmith.solver.explore.builtin_draws import BuiltinDraws
from oddsmith.solver.explore.generator import BranchingRng
from oddsmith.solver.explore.program import Program
from oddsmith.solver.explore.running import Run
from oddsmith.solver.facts.reads import ORDER, Reads
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.facts.unit import ModelContext
from oddsmith.solver.lowering.segments.call_sites import (
    MISSING,
    NEVER_ENDS,
    REJECTED,
    Endings,
    Losses,
    Site,
)
from oddsmith.solver.lowering.segments.cuts import LOSSES, RESULTS
from oddsmith.solver.paths.graph import Graph, Numbering, Row
from oddsmith.solver.paths.signals import (
    Crash,
    HiddenDraw,
    NeedsReplay,
    Raised,
    Retry,
    TailCall,
    flying,
)
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.states.packing import Packer
from oddsmith.solver.states.thawing import PLAIN, Key

_TAIL_CALLS = 2


class Opened(NamedTuple):
    """A fresh copy of a call."""

    function: Any
    args: list[Any]
    keywords: dict[str, Any]
    kept: list[Any] | Literal[0]
    """Those of the arguments' objects that the caller can still reach."""


class Calls:
    """The ways to solve a call, and the programs compiled so far."""

    def __init__(
        self, rng: BranchingRng, packer: Packer, survey: Survey, runtime: dict[str, Any]
    ) -> None:
        self.chooser, self.packer = rng._chooser, packer
        self.guards = 0
        """How many of the calls in progress were made inside a `try`."""
        self._builtin_draws = BuiltinDraws(rng, survey)
        self._programs: dict[tuple[CodeType, int], dict[Reads | None, Program]] = {}
        self._running: Counter[CodeType] = Counter()
        self._tracebacks: dict[tuple[Any, ...], Any] = {}
        assumptions = self.chooser.assumptions
        self._shortcuts = assumptions.shortcuts
        facts = packer.freezer.rebound, runtime, assumptions.shortcuts, packer.shared_values.carries
        self._context = ModelContext(survey, self._tree_of, {}, *facts)
        rng._needs_floats = survey.needs_floats
        runtime |= {
            "_o_ended": self.ended,
            "_o_caught": self.caught,
            "_o_again": self.again,
            "_o_recurs": self.recurs,
        }

    def solve(self, site: Site, opened: Callable[[], Opened]) -> Endings:
        """The endings of the call that `opened` gives a fresh copy of."""
        results, losses = self._once(site, opened)
        if not any(map(_is_tail_call, results)):
            return results, losses
        code = opened().function.__code__
        self._running[code] += 1
        try:
            return self._follow_tail_calls(site, results, losses)
        finally:
            self._running[code] -= 1

    def ignores_reads(self, function: Any) -> bool:
        """Whether a function is known to be solved alike whatever is read of its result."""
        return type(function) is FunctionType and None in self._programs.get(_home(function), ())

    def compiled(self, function: FunctionType) -> Program | None:
        """The program that a function's last call ran, if all of its result was read."""
        variants = self._programs.get(_home(function), {})
        return variants.get(None) or variants.get(ORDER)

    def recurs(self, function: Any) -> bool:
        """Whether a call of `function` would be a recursive one."""
        return self._running[getattr(function, "__code__", None)] > 0  # type: ignore[index]

    def ended(self, error: BaseException, kept: Any) -> tuple[int, Any]:
        """Where a game goes that was rejected or raised, and with what key."""
        if isinstance(error, Rejected):
            return LOSSES, REJECTED
        self.caught(error)
        if not self.guards:
            raise Crash(error)
        return RESULTS, self.packer.pack((kept, Raised(error)))

    def caught(self, error: BaseException) -> BaseException:
        """Make sure that an exception is the model's own, and not the fault of a lazy value."""
        if flying:
            raise flying[0]
        # Built-in code that needs a real string or tuple, as `card in "JQK"` does, says so thus.
        last_card = self.chooser.assumptions.cards.last_seen
        if isinstance(error, TypeError) and last_card and self._shortcuts.allows("card_classes"):
            last_card[0].split(last_card[1])
        self._tracebacks[_likeness(error)] = error.__traceback__
        return error

    def again(self, error: BaseException) -> BaseException:
        """A thawed exception, with the traceback that it had."""
        return error.with_traceback(self._tracebacks.get(_likeness(error)))

    def _once(self, site: Site, opened: Callable[[], Opened]) -> Endings:
        while True:
            function, args, keywords, kept = call = opened()
            if type(function) is not FunctionType or not self._is_compilable(function):
                return self._listed(site, call) or self._replayed(opened)
            code = function.__code__
            failed = self.chooser.assumptions.failed[code]
            self._running[code] += 1
            try:
                program = self._program(function, site.reads)
                try:
                    values = program.start(function, args, keywords, kept)
                except TypeError:
                    return self._replayed(opened)
                if program.resume:
                    self.packer.freezer.share(program.resume)
                    key = self.packer.pack((kept, program.paused(values)))
                    return {key: self.chooser.numbers.one}, {}
                run = Run(program, self.chooser, self.packer.shared_values.inspect)
                return run.finish(self.packer.pack(values))
            except HiddenDraw as hidden:
                self._note_draw(code, hidden)
            except NeedsReplay as obstacle:
                failed.needs_replay = True
                self._shortcuts.replayed[code.co_filename, code.co_firstlineno] = str(obstacle)
            except Retry:
                pass
            finally:
                self._running[code] -= 1
            flying.clear()
            self._programs.pop(_home(function), None)
            self._shortcuts.forget(code.co_filename, failed.withdrawn)

    def _note_draw(self, code: CodeType, hidden: HiddenDraw) -> None:
        """Have a line re-run for each path; but first see if it takes a tray item by item."""
        failed = self.chooser.assumptions.failed[code]
        if hidden.from_tray and hidden.line and hidden.line not in failed.trays:
            failed.trays.add(hidden.line)
            return
        failed.needs_replay = hidden.line is None or hidden.line in failed.drawing
        failed.drawing.add(hidden.line or 0)
        reason = "it draws where no call of a draw is written"
        self._shortcuts.replayed[code.co_filename, hidden.line or code.co_firstlineno] = reason

    def _is_compilable(self, function: FunctionType) -> bool:
        return (
            is_users(function)
            and not self.chooser.assumptions.failed[function.__code__].needs_replay
        )

    def _program(self, function: FunctionType, reads: Reads) -> Program:
        variants = self._programs.setdefault(_home(function), {})
        program = variants.get(None) or variants.get(reads)
        if program is None:
            failed = self.chooser.assumptions.failed[function.__code__]
            program = Program(function, self._context, failed, reads)
            variants[reads if program.unit.returned_matters else None] = program
        return program

    def _tree_of(self, function: FunctionType) -> ast.FunctionDef | None:
        if tree := self._context.trees.get(function.__code__):
            return clone(tree)
        source = peek_source(function)
        return clone(source.tree) if source else None

    def _listed(self, site: Site, call: Opened) -> Endings | None:
        function, args, keywords, kept = call
        alone = len(kept or ()) <= 1 and not self.packer.shared_values.carries
        freezer, one = self.packer.freezer, self.chooser.numbers.one
        if (deck := self._builtin_draws.deck_for(site, function, args, alone)) is not None:
            freezer.swaps = {id(args[0]): deck}
            try:
                return {self.packer.pack((kept, None)): one}, {}
            finally:
                freezer.swaps = {}
        options = self._builtin_draws.results(site, function, args, keywords)
        if options is None:
            return None
        results: dict[Key, Weight] = {}
        before, _, *after = self.packer.pack((kept, None))
        for value, chance in options:
            plain = type(value) in PLAIN
            key = (before, value, *after) if plain else self.packer.pack((kept, value))
            if chance:
                results[key] = results.get(key, 0) + chance
        return results, {}

    def _replayed(self, opened: Callable[[], Opened]) -> Endings:
        def play() -> tuple[int, Any]:
            function, args, keywords, kept = opened()
            try:
                value = function(*args, **keywords)
            except (Exception, Rejected) as error:
                return self.ended(error, kept)
            finally:
                self.packer.shared_values.check_sometimes()
            return RESULTS, self.packer.pack((kept, value))

        endings: tuple[Any, Any] = {}, {}
        for (index, key), chance in self.chooser.paths(play, (LOSSES, MISSING)):
            endings[index][key] = endings[index].get(key, 0) + chance
        self.packer.shared_values.inspect()
        return endings

    def _follow_tail_calls(self, site: Site, results: dict[Key, Weight], losses: Losses) -> Endings:
        """Treat calls that end in one another as the states of a chain."""

        def expand(key: Key, row: Row, numbers: list[Numbering]) -> None:
            def opened() -> Opened:
                kept, later = self.packer.unpack(key)
                function, args = later.function, list(later.args)
                if hasattr(function, "__self__"):
                    function, args = function.__func__, [function.__self__, *args]
                return Opened(function, *by_keyword(args, later.keywords), kept)

            fill(row, *self._once(site, opened))

        def fill(row: Row, results: dict[Key, Weight], losses: Losses) -> Row:
            for key, chance in results.items():
                row[graph.numbers[_TAIL_CALLS if _is_tail_call(key) else RESULTS][key]] = chance
            row.update((graph.numbers[LOSSES][key], chance) for key, chance in losses.items())
            return row

        graph = Graph(self.chooser, [None, None, expand])
        fate = graph.solve(fill({}, results, losses))
        endings: tuple[Any, Any] = {}, {NEVER_ENDS: fate.never_ends} if fate.never_ends else {}
        for state, weight in fate.ends.items():
            index, key = (LOSSES, MISSING) if graph.is_inside(state) else graph.states[state]
            endings[index][key] = endings[index].get(key, 0) + weight
        return endings


def by_keyword(args: list[Any], keywords: tuple[str, ...]) -> tuple[list[Any], dict[str, Any]]:
    """The arguments that go by position, and the last ones under their `keywords`."""
    first = len(args) - len(keywords)
    return args[:first], dict(zip(keywords, args[first:], strict=True))


def _likeness(error: BaseException) -> tuple[Any, ...]:
    """What an exception has in common with its copies, found without running the user's code."""
    return type(error), *(part for part in error.args if type(part) in PLAIN)


def _home(function: FunctionType) -> tuple[CodeType, int]:
    return function.__code__, id(function.__globals__)


def _is_tail_call(key: Key) -> bool:
    return type(key[1]) is tuple and key[1][1:2] == (TailCall,)
