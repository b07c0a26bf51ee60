"""Runs a script with formulas in place of its arrays of trials, and notes what it sums up.

    x = np.random.randint(1, 7, (N, 2))          def one_trial():
    print(np.mean(x.sum(axis=1) == 7))     ->        return (randint(1, 7) + randint(1, 7) == 7,)

Each call goes through `Tracing.callee`. One that sums up over the trials (a mean, a count, a
histogram) makes its argument a tally, and gives an `Unknown`, as a trial loop that is skipped does.
"""

import ast
import reprlib
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from oddsmith.errors import OddsmithError
from oddsmith.model.code.source import is_users_file
from oddsmith.model.code.syntax import placed
from oddsmith.model.failures import at_line
from oddsmith.model.rng.recognition import NUMPY_MAKERS, draw_method
from oddsmith.script.arrays.draws import BLANKS, Axes, Restart
from oddsmith.script.arrays.functions import FUNCTIONS
from oddsmith.script.arrays.plan import ArrayPlan
from oddsmith.script.arrays.terms import Term, in_order
from oddsmith.script.arrays.trial_array import Method, Rows, Table, TrialArray, Untraced, lose
from oddsmith.script.rounds.unknown import Unavailable, Unknown, Unshown
from oddsmith.script.run.running import NeedsResults, Run, Stop, look_up
from oddsmith.script.source.batches import BY_LENGTHS, SIZE_AT
from oddsmith.script.source.loops import exits
from oddsmith.script.source.outline import base_of, mentioned, stored_into
from oddsmith.script.source.statements import called_name

_TOTALS = {"mean", "average", "fmean", "nanmean", "sum", "count_nonzero"}
_HISTOGRAMS = {"hist", "histplot", "distplot", "displot", "kdeplot", "ecdfplot", "countplot"}
_SUMMARIES = (
    _TOTALS
    | _HISTOGRAMS
    | {
        *("std", "stdev", "var", "median", "percentile", "quantile", "min", "max", "amin", "amax"),
        *("unique", "bincount", "histogram", "Counter", "value_counts", "describe", "boxplot"),
    }
)
_TAKE_AN_AXIS = {*_TOTALS, "std", "var", "median", "min", "max", "cumsum", "any", "all", "sort"}
_OF_THE_CALLER = (super, locals, globals, vars, eval, exec, dir)
_MOST_PARTS = 6
_MOST_SUMMED = 2000
_MOST_DRAWS = 60_000
_MOST_REAL_DRAWS = 10_000
_LONGEST_NAME = 48


class NotFollowed(NeedsResults):
    """A value comes from the arrays in a way that is not of one trial alone."""


@dataclass(frozen=True)
class Summed:
    """A value of one trial that the script sums up, if the trial meets the condition `given`."""

    name: str
    term: Any
    given: Term | None
    line: int
    around: dict[str, str]
    """The plain variables in `name`."""
    only_plotted: bool


class _Figure(Unknown):
    """A figure of all the trials. Of a running total, `divided` notes that it is an average."""

    __slots__ = ("divided",)
    __array_ufunc__ = None

    def __init__(self, error: OddsmithError, divided: Callable[[], object] = lambda: None) -> None:
        super().__init__(error)
        self.divided = divided

    def __truediv__(self, other: Any) -> "_Figure":
        self.divided()
        return self

    def _same(self, *args: Any) -> "_Figure":
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __rtruediv__ = _same


class Tracing(Run):
    """One run of a script, which raises `Restart` if it has taken the wrong axis for the trials."""

    def __init__(
        self, plan: ArrayPlan, settings: Mapping[str, Any], arguments: Sequence[str], axes: Axes
    ) -> None:
        super().__init__(plan, settings, arguments, lambda *_: False)
        self._calls, self._idle, self._axes = plan.calls, plan.idle, axes
        self._real_draws = self._size = 0
        self._figure = _Figure(NeedsResults())
        self.summed: dict[tuple[int, int], Summed] = {}
        self.refusals: dict[int, OddsmithError] = {}
        """By line, what the script sums up and could not be followed."""
        self.lost: list[OddsmithError] = []
        """All that could not be followed, which may be only for a picture."""
        self.drawn_once: dict[str, int] = {}
        self.is_cut_short = False

    def callee(self, number: int, function: Any) -> Any:
        """What to call in place of `function`."""
        code = getattr(function, "__code__", None) if callable(function) else None
        own = getattr(function, "__module__", "") == self._space["__name__"]
        if (
            own
            or (code and is_users_file(code.co_filename))
            or any(function is f for f in _OF_THE_CALLER)
        ):
            return function
        return partial(self._call, self._calls[number], function, sys._getframe(1))

    def _enter(self, number: int, frame: FrameType) -> None:
        super()._enter(number, frame)
        for name in self._plan.steps[number].reads & self.drawn.keys() if self._real_draws else ():
            value = look_up(name, frame)
            if isinstance(value, int | float | np.ndarray | np.number | list) and not _arrays_in(
                [value]
            ):
                self.drawn_once[name] = self.drawn[name]

    def _fail(self, number: int, frame: FrameType) -> Unknown:
        node, error = self._plan.steps[number].node, sys.exception()
        if isinstance(error, Restart | Stop):
            self._stopped = error
        unknown = super()._fail(number, frame)
        if isinstance(error, Untraced):
            unknown = self._not_followed(node.lineno, node)
        if mentioned(node) & _SUMMARIES and isinstance(unknown.error, NotFollowed):
            self.refusals.setdefault(node.lineno, unknown.error)
        self.lost.append(unknown.error)
        compound = hasattr(node, "body")
        if compound and exits([node], ast.Break, ast.Continue, ast.Return):
            self._stopped = Stop()  # there is no knowing where the script goes from here
        parts = self._outline.reached(node) if compound else [node]
        for name in {base_of(target) for part in parts for target in stored_into(part)}:
            for array in _arrays_in([look_up(name, frame)]):
                lose(array)
            self._spoil([name], frame, unknown)
        return unknown

    def _not_followed(self, line: int, node: ast.AST) -> Unknown:
        text = _shortened(ast.unparse(node).partition("\n")[0])
        problem = (
            f"`{text}` cannot be worked out for one trial of the arrays alone. Write one trial as "
            "a function that returns its outcome."
        )
        self.lost.append(NotFollowed(at_line(self._outline.file, line, problem)))
        return Unknown(self.lost[-1])

    def _call(
        self, call: ast.Call, function: Any, frame: FrameType, /, *args: Any, **named: Any
    ) -> Any:
        name, subject = called_name(call), [*call.args, call][0]
        shown = isinstance(function, Unshown)
        if isinstance(function, Method):
            args, subject = (function.array, *args), getattr(call.func, "value", call)
        elif isinstance(owner := getattr(function, "__self__", None), list | dict) and not shown:
            return function(*args, **named)
        elif isinstance(owner, np.ufunc):
            args = (owner, *args)
        elif not shown:
            name = getattr(function, "__name__", name)
        given = [*args, *named.values()]
        arrays, unknowns = _arrays_in(given), [x for x in given if isinstance(x, Unknown)]
        try:
            if shown:
                for at, array in enumerate(given):
                    if isinstance(array, TrialArray) and (name in _HISTOGRAMS or array.ndim > 1):
                        subject = [*call.args, *(k.value for k in call.keywords), *[call] * at][at]
                        self._sum_up(
                            array, None if array.ndim == 1 else array.axis, name, subject, frame
                        )
                return function
            if unknowns and name not in ("print", "format", "str"):
                raise Unavailable(unknowns[0])
            if (method := draw_method(function)) and method[1] not in (
                *NUMPY_MAKERS,
                "seed",
                "Random",
            ):
                return self._draw(call, function, method, frame, args, named)
            if arrays:
                return self._apply(name, function, subject, frame, args, named)
            if name in BLANKS and function is getattr(np, name):
                return self._axes.blank(call, function, *args, **named)
            return function(*args, **named)
        except (Untraced, Unavailable, TypeError) as error:
            if isinstance(error, TypeError) and not arrays:
                raise
            found = (
                error.unknown
                if isinstance(error, Unavailable)
                else self._not_followed(call.lineno, call)
            )
        if name in _SUMMARIES and isinstance(found.error, NotFollowed):
            self.refusals.setdefault(call.lineno, found.error)
        if not shown and (call in self._idle or "out" in named):
            for array in arrays:  # a call that is made for its effect may change them
                lose(array)
            raise Unavailable(found)
        return _Figure(found.error)

    def _draw(
        self, call: ast.Call, function: Any, method: Any, frame: FrameType, args: Any, named: Any
    ) -> Any:
        kind, name = method
        if kind != "random" and (name in SIZE_AT or name in BY_LENGTHS):
            array = self._axes.drawn(call, name, args, named, _plain(frame.f_locals))
            if array is not None:
                self._size += array.items.size
                if self._size > _MOST_DRAWS or len(self.summed) > _MOST_SUMMED:
                    self.is_cut_short = True
                    raise Stop
                return array
        self._real_draws += 1
        if self._real_draws > _MOST_REAL_DRAWS:
            raise Stop
        return function(*args, **named)

    def _apply(
        self, name: str, function: Any, subject: ast.expr, frame: FrameType, args: Any, named: Any
    ) -> Any:
        if args and isinstance(args[0], Table) and name in _SUMMARIES:
            for column, array in args[0].items():
                self._sum_up(array, None, name, placed(ast.Name(str(column)), subject), frame)
            return self._figure
        if args and isinstance(array := args[0], TrialArray):
            second = args[1] if args[1:] and name in _TAKE_AN_AXIS else None
            axis = 0 if function in (sum, max, min) else named.get("axis", second)
            if name == "len" and array.rows.given:
                whole = TrialArray(np.full(1, array.rows.given), 0, Rows(array.rows.among), bool)
                return self._sum_up(whole, None, "sum", subject, frame, "len({})")
            if axis is None or (isinstance(axis, int) and axis % array.ndim == array.axis):
                self._turn_if_unsettled(array, axis)
                note = partial(self._sum_up, array, axis, name, subject, frame)
                if name in _SUMMARIES:
                    return note()
                if name == "cumsum":
                    return _Figure(self._figure.error, note)
        from_numpy = (getattr(function, "__module__", "") or "").startswith(("numpy", "pandas"))
        if name in FUNCTIONS and (
            from_numpy or name == "accumulate" or isinstance(function, Method)
        ):
            found = FUNCTIONS[name](*args, **named)
            if name == "sort" and isinstance(function, Method):
                function.array[...] = found
            return found
        if isinstance(function, Method):
            raise Untraced
        return function(*args, **named)

    def _turn_if_unsettled(self, array: TrialArray, axis: int | None) -> None:
        """What is first summed along is within a trial, unless the script has named it."""
        if axis is None or array.ndim == 1:
            return
        draws = [term.batch for term in in_order([array.items.flat[-1]]) if term.batch]
        unsettled = {batch.call for batch in draws if not batch.settled}
        if unsettled and len(draws) == len(set(draws)):
            self._axes.turned |= unsettled
            raise Restart

    def _sum_up(
        self,
        array: TrialArray,
        axis: Any,
        how: str,
        subject: ast.expr,
        frame: FrameType,
        form: str = "{}",
    ) -> Unknown:
        name, items = form.format(_shortened(ast.unparse(subject))), list(array.items.flat)
        if len(items) == 1:
            parts = {name: items[0]}
        elif axis is None and how in _TOTALS:
            row = TrialArray(array.items.reshape(1, -1), 0, array.rows, array.dtype)
            parts = {
                f"{how}({name})": FUNCTIONS[how if how in FUNCTIONS else "mean"](row, 1).items[0]
            }
        elif axis is None:
            raise Untraced
        elif len(items) <= _MOST_PARTS:
            parts = {f"{name}[{at}]": item for at, item in enumerate(items)}
        else:
            parts = {f"{name}[-1]": items[-1]}
        names = mentioned(subject)
        around = {k: x for k, x in _plain(frame.f_locals).items() if k in names}
        for name, term in parts.items():
            if isinstance(term, Term):
                found = Summed(
                    name,
                    term,
                    array.rows.given,
                    subject.lineno,
                    around,
                    how not in _SUMMARIES and how != "cumsum",
                )
                key = (id(term), id(found.given))
                self.summed[key] = min(self.summed.get(key, found), found, key=_plainness)
        return self._figure


def _plainness(summed: Summed) -> tuple[bool, bool]:
    """Of two names for one value, the lower is the one to show."""
    return summed.only_plotted, not summed.name.isidentifier()


def _arrays_in(values: Sequence[Any]) -> list[TrialArray]:
    """Those among the values, and in their lists and dicts."""
    inner = [x for v in values if isinstance(v, list | tuple) for x in v]
    inner += [x for v in values if isinstance(v, dict) for x in v.values()]
    return [x for x in (*values, *inner) if isinstance(x, TrialArray)]


def _plain(variables: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: reprlib.repr(value.item() if isinstance(value, np.generic) else value)
        for name, value in variables.items()
        if isinstance(value, int | float | str | np.generic) and not name.startswith("_")
    }


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"
