"""Runs a script's set-up, and hands over each trial loop that it gets to in place of running it."""

import ast
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from types import CodeType, FrameType
from typing import Any

from oddsmith.errors import InputError, ModelError, OddsmithError
from oddsmith.model.code import scopes
from oddsmith.model.code.source import codes_in, place
from oddsmith.model.failures import at_line, headline, located
from oddsmith.model.shared.reach import is_array
from oddsmith.script.function.loading import new_module
from oddsmith.script.rounds.lifted import Lifted
from oddsmith.script.rounds.lifting import Lifting
from oddsmith.script.rounds.unknown import Unavailable, Unknown, Unshown
from oddsmith.script.rounds.whole_run import WholeRun
from oddsmith.script.run.steps import RUN, Plan, Step
from oddsmith.script.run.surroundings import Asked, Surroundings
from oddsmith.script.source.loops import Loop
from oddsmith.script.source.outline import mentioned
from oddsmith.script.source.writing import quietly_compiled

_MOST_FAILURES = 5000
_MOST_PASSES = 60


class Stop(BaseException):
    """Nothing more is wanted of the script."""


class NeedsResults(ModelError):
    """Something depends on what the rounds of `loop` would have added up to."""

    loop: Loop


class Run:
    """One run of a script. The rewritten script calls the public methods.

    `visit` is called at each of the loops, and says whether the script is to skip it.
    """

    def __init__(
        self,
        plan: Plan,
        settings: Mapping[str, Any],
        arguments: Sequence[str],
        visit: Callable[[Loop, "Run", FrameType], bool],
    ) -> None:
        self._plan, self._settings, self._visit = plan, settings, visit
        self._outline = outline = plan.outline
        self.surroundings = Surroundings(outline.path, arguments)
        self._space = vars(new_module(outline.path.resolve()))
        self._originals: dict[CodeType, CodeType] = {}
        self._skipped, self._failures = 0, 0
        self._drawn_lists: dict[str, tuple[Any, int]] = {}
        self._passes: Counter[int] = Counter()
        self._skipped_at_entry: dict[int, int] = {}
        self._spoilt: dict[int | str, tuple[Any, Unknown]] = {}  # by id, or by attribute name
        self._stopped: BaseException | None = None
        self.result = Unknown(ModelError())
        """Stands for whatever the loop that was last skipped would have given."""
        self.drawn: dict[str, int] = {}
        """The variables that the set-up has drawn at random, each with its line."""
        self.blocked: dict[int, OddsmithError] = {}
        """By line, why a statement that leads to a loop could not go on."""

    def start(self) -> None:
        file = self._outline.file
        code = quietly_compiled(self._plan.tree, file)
        self._originals = _paired(code, quietly_compiled(self._outline.module, file))
        self._space[RUN] = self
        try:
            with self.surroundings:
                exec(code, self._space)
        except BaseException as error:
            self._stopped = self._stopped or error
        if self._stopped and not isinstance(self._stopped, Stop):
            raise self._stopped

    def lifting(self, loop: Loop, frame: FrameType) -> Lifted:
        local = {} if frame.f_locals is self._space else dict(frame.f_locals)
        return (Lifting if loop.kind == "round" else WholeRun)(
            loop, self._outline, self._space, local, self._originals, frame.f_code.co_qualname
        )

    def check(self, lifting: Lifted) -> None:
        """Raise if a round needs a value that was not worked out."""
        reach = lifting.reach()
        emptied = lifting.tallies if lifting.loop.kind == "round" else []
        own = {tally.place.rpartition(".")[2] for tally in emptied}
        for value in reach.values:
            if isinstance(value, Unknown) and not own.issuperset(reach.names[id(value)]):
                raise value.error
            if id(value) in self._spoilt and not own.issuperset(reach.names[id(value)]):
                raise self._spoilt[id(value)][1].error
        for name in lifting.attributes & self._spoilt.keys() - own:
            raise self._spoilt[name][1].error

    def drawn_lists_in(self, lifting: Lifted) -> dict[str, int]:
        """The lists and arrays drawn by the set-up that a round is handed, alone or in a list."""
        values = [*lifting.values.values()]
        held = [item for x in values if type(x) in (list, tuple) for item in x]
        used = set(map(id, [*values, *held]))
        return {name: line for name, (x, line) in self._drawn_lists.items() if id(x) in used}

    def skip(self, loop: Loop, frame: FrameType, tallies: Sequence[str]) -> None:
        """Note that a loop is not run, so that nothing takes its empty tallies for results."""
        where = place(self._outline.file, loop.line)
        error = NeedsResults(
            f"{where}: what this loop adds up is needed further on, and it is not run."
        )
        error.loop = loop
        self.result, self._skipped = Unknown(error), self._skipped + 1
        for name in tallies:
            if "." in name:
                self._spoilt[name.rpartition(".")[2]] = None, self.result
            elif isinstance(was := self._space.get(name), int | float) and (
                frame.f_locals is self._space or name not in frame.f_locals
            ):
                self._space[name] = Unknown(error, was)
        self._spoil([name for name in tallies if name != loop.gathers], frame, self.result)

    def takes(self, number: int) -> bool:
        try:
            return self._visit(self._plan.loops[number], self, sys._getframe(1))
        except BaseException as error:
            self._stopped = error  # the script may catch it, so the next step raises it again
            raise

    def searches(self, line: int) -> None:
        """Let a `while` go on to its next setting, if its test has failed for want of results."""
        error = sys.exception()
        assert error
        cause = error.unknown.error if isinstance(error, Unavailable) else None
        self._passes[line] += 1
        averaged = isinstance(cause, NeedsResults) and cause.loop.averaged
        if self._stopped or not averaged or self._passes[line] > _MOST_PASSES:
            raise error

    def left(self, name: str) -> Unknown:
        was = look_up(name, sys._getframe(1))
        return Unknown(self.result.error, was.was if isinstance(was, Unknown) else was)

    def setting(self, name: str) -> Any:
        self.drawn.pop(name, None)
        return self._settings[name]

    def enter(self, number: int) -> None:
        self._enter(number, sys._getframe(1))

    def _enter(self, number: int, frame: FrameType) -> None:
        if self._stopped:
            raise self._stopped
        step = self._plan.steps[number]
        self._skipped_at_entry[number] = self._skipped
        if self._spoilt and not (step.leads and self._plan.loops):
            keys = [id(look_up(name, frame)) for name in step.reads - step.alters]
            loaded = [
                n.attr
                for n in ast.walk(step.node)
                if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load)
            ]
            for key in (*keys, *(loaded if not hasattr(step.node, "name") else ())):
                if key in self._spoilt:
                    raise Unavailable(self._spoilt[key][1])

    def leave(self, number: int) -> bool:
        """Whether what the step has stored comes from a loop that was skipped."""
        step = self._plan.steps[number]
        if self._skipped > self._skipped_at_entry[number]:
            if not hasattr(step.node, "body"):
                self._spoil(step.gathers, sys._getframe(1), self.result)
            return True
        sources = [self.drawn[name] for name in step.reads & self.drawn.keys()]
        if hasattr(step.node, "name") or (
            step.leads and hasattr(step.node, "body") and not step.draws
        ):
            return False
        for name in step.stores:
            self.drawn.pop(name, None)
        if step.draws or sources:
            line = step.node.lineno if step.draws else min(sources)
            self.drawn.update(dict.fromkeys([*step.stores, *step.gathers], line))
            frame = sys._getframe(1)
            values = {name: look_up(name, frame) for name in step.stores}
            self._drawn_lists |= {
                n: (x, line) for n, x in values.items() if type(x) is list or is_array(x)
            }
        return False

    def unanswered(self, line: int, name: str = "NAME") -> Unknown:
        problem = f"it asks for input(). Give the value with --set {name}=VALUE."
        return Unknown(InputError(at_line(self._outline.file, line, problem)))

    def missing(self, line: int, name: str) -> Unknown:
        problem = f"this needs a value for '{name}'. Give it with --set {name}=VALUE."
        return Unknown(InputError(at_line(self._outline.file, line, problem)))

    def unshown(self, line: int) -> Unknown:
        problem = "this is for showing things and is left out, but a round depends on it."
        return Unshown(ModelError(at_line(self._outline.file, line, problem)))

    def returned(self, number: int, value: Any) -> Any:
        return self.result if self._skipped > self._skipped_at_entry[number] else value

    def fail(self, number: int) -> Unknown:
        return self._fail(number, sys._getframe(1))

    def _fail(self, number: int, frame: FrameType) -> Unknown:
        step, error = self._plan.steps[number], sys.exception()
        assert error
        self._failures += 1
        if isinstance(error, KeyboardInterrupt | MemoryError):
            self._stopped = error
        if self._stopped or self._failures > _MOST_FAILURES:
            self._stopped = self._stopped or Stop()
            raise self._stopped
        if isinstance(error, Unavailable):
            unknown = Unknown(error.unknown.error)
        else:
            known = [
                v for name in sorted(step.reads) if isinstance(v := look_up(name, frame), Unknown)
            ]
            unknown = Unknown(known[0].error if known else self._explained(error, step))
        if self._skipped > self._skipped_at_entry.get(number, 0):
            calls = [
                n
                for n in ast.walk(step.node)
                if isinstance(n, ast.Call) and self._plan.leads(n.func)
            ]
            skipped = self._skipped - self._skipped_at_entry[number]
            if hasattr(step.node, "body") or len(calls) > skipped:
                self.blocked.setdefault(step.node.lineno, unknown.error)
            self._spoil(step.gathers, frame, self.result)
            return self.result
        if step.leads:
            self.blocked.setdefault(step.node.lineno, unknown.error)
        after_a_loop = isinstance(unknown.error, NeedsResults)
        self._spoil(step.gathers if after_a_loop else step.alters, frame, unknown)
        for name in step.globals - self._settings.keys():
            self._space[name] = unknown
        return unknown

    def _spoil(self, names: Any, frame: FrameType, unknown: Unknown) -> None:
        for name in names:
            value = look_up(name, frame)
            if not isinstance(value, int | float | str | tuple | Unknown | None) and not callable(
                value
            ):
                self._spoilt.setdefault(id(value), (value, unknown))

    def _explained(self, error: BaseException, step: Step) -> OddsmithError:
        file, line = self._outline.file, step.node.lineno
        asked = [
            n for n in ast.walk(step.node) if isinstance(n, ast.Assign) and "input" in mentioned(n)
        ]
        own = [] if hasattr(step.node, "body") else step.stores
        name = next(iter([*scopes.writes(*asked), *own, *sorted(step.globals)]), "NAME")
        if isinstance(error, Asked):
            return self.unanswered(line, name).error
        if isinstance(error, SystemExit) or "argv" in mentioned(step.node):
            problem = f"it wants arguments. Give them last: oddsmith run {self._outline.path} -- 10"
            return InputError(at_line(file, line, problem))
        problem = f"while the file was being loaded: {headline(error)}"
        if isinstance(error, ModuleNotFoundError):
            problem += ". The game needs it, so install it where oddsmith is installed."
        return ModelError(located(error, problem, place(file, line)))


def look_up(name: str, frame: FrameType) -> Any:
    return frame.f_locals.get(name, frame.f_globals.get(name))


def _paired(rewritten: CodeType, original: CodeType) -> dict[CodeType, CodeType]:
    """For each function of the rewritten script, the code that it has in the file."""
    by_place: dict[tuple[str, int], list[CodeType]] = {}
    for code in codes_in(original):
        by_place.setdefault((code.co_qualname, code.co_firstlineno), []).append(code)
    found = ((c, by_place.get((c.co_qualname, c.co_firstlineno), [])) for c in codes_in(rewritten))
    return {code: same[0] for code, same in found if len(same) == 1}
