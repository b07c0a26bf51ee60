"""Makes arrays of trials in place of NumPy's draws and empty tables, and picks their axis."""

import ast
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from oddsmith.script.arrays.terms import Term
from oddsmith.script.arrays.trial_array import Rows, TrialArray, Untraced, each
from oddsmith.script.source.batches import BY_LENGTHS, SIZE_AT, lengths_of
from oddsmith.script.source.loops import MANY_ROUNDS, says_trials
from oddsmith.script.source.outline import mentioned

BLANKS = ("zeros", "ones", "empty", "full")
_FEWEST_NAMED = 10
_SURELY_TRIALS = 10**7
_LONGEST_TRIAL = 3000
_ALIASES = {"rand": "random", "randn": "standard_normal", "integers": "randint"}
_COUNTS = "randint binomial poisson geometric zipf negative_binomial hypergeometric"


class Restart(BaseException):
    """Something has been learnt about the axes, so the script is to be run again."""


@dataclass(eq=False)
class Batch:
    """One call that draws for all the trials. `settled` is whether its axis is beyond doubt."""

    call: ast.Call
    count: int
    settled: bool
    around: dict[str, str]
    """The script's plain variables at that moment."""


@dataclass
class Axes:
    """What is known, from one run to the next, of which axes hold trials."""

    counts: set[int] = field(default_factory=set)
    turned: set[ast.Call] = field(default_factory=set)
    """The draws whose longest axis has proved to lie within a trial."""
    _blank_lengths: set[int] = field(default_factory=set)

    def drawn(self, call: ast.Call, name: str, args: Any, named: Any, around: Any) -> Any:
        """The array of trials for one of NumPy's draws, or None if it has none."""
        named, at = dict(named), 0 if name in BY_LENGTHS else SIZE_AT[name]
        size = args if name in BY_LENGTHS else named.pop("size", args[at] if args[at:] else None)
        rest, args = args[at + 1 :] * (name not in BY_LENGTHS), args[:at]
        if name == "choice":
            named |= zip(("replace", "p"), rest, strict=False)
            if not named.pop("replace", True):
                return None
        elif rest:
            raise Untraced
        given = [x for x in (*args, *named.values()) if isinstance(x, TrialArray)]
        shape = _shape(given[0].shape if given and size is None else size)
        if not (axes := self._axes(shape, lengths_of(call))) and not given:
            return None
        axis = given[0].axis if given else axes[call in self.turned and len(axes) > 1]
        doubt = len(axes) > 1 and math.prod(shape) // shape[axes[1]] <= _LONGEST_TRIAL
        settled = not doubt or call in self.turned or says_trials(mentioned(*lengths_of(call)))
        batch = Batch(call, shape[axis], settled, around)
        self.counts.add(batch.count)
        if batch.count in self._blank_lengths:
            self._blank_lengths.clear()
            raise Restart
        blank = _blank(shape, axis, 0, int)
        if name == "choice":
            return _picked(blank, batch, *args, **named)
        return _drawn(name, blank, batch, args, named)

    def blank(self, call: ast.Call, function: Any, shape: Any, *args: Any, **named: Any) -> Any:
        """`np.zeros` and its like: an array of trials if it has their number as a length."""
        shape = _shape(shape)
        written = getattr(call.args[0], "elts", call.args[:1]) if call.args else []
        for axis in self._axes(shape, written):
            if shape[axis] in self.counts or shape[axis] >= _SURELY_TRIALS:
                item = (np.zeros if function is np.empty else function)((), *args, **named)
                return _blank(shape, axis, item.item(), item.dtype)
        self._blank_lengths.update(set(shape) - self.counts)
        return function(shape, *args, **named)

    def _axes(self, shape: tuple[int, ...], written: list[ast.expr]) -> list[int]:
        """Those that may hold the trials, the likeliest first."""
        named = [at for at, n in enumerate(written[: len(shape)]) if says_trials(mentioned(n))]
        long = [at for at, n in enumerate(shape) if n >= _FEWEST_NAMED]
        long.sort(key=lambda at: (at not in named, shape[at] not in self.counts, -shape[at]))
        return long if long and (long[0] in named or max(shape) >= MANY_ROUNDS) else []


def _shape(size: Any) -> tuple[int, ...]:
    return () if size is None else tuple(int(n) for n in np.atleast_1d(size))


def _blank(shape: tuple[int, ...], axis: int, item: Any, dtype: Any) -> TrialArray:
    own = (*shape[:axis], 1, *shape[axis + 1 :])
    if math.prod(own) > _LONGEST_TRIAL:
        raise Untraced
    return TrialArray(np.full(own, item, object), axis, Rows(range(shape[axis])), dtype)


def _picked(blank: TrialArray, batch: Batch, a: Any, p: Any = None) -> TrialArray:
    if (values := np.asarray(a)).ndim > 1 or values.dtype.kind not in "biufU":
        raise Untraced
    np.random.default_rng(0).choice(values, p=p)  # which raises what NumPy raises
    items = (values if values.ndim else np.arange(int(values))).tolist()
    parts = (items,) if p is None else (items, np.asarray(p).tolist())
    text = "random.choice({})" if p is None else "random.choices({}, {})[0]"
    return each(lambda _: Term(text, *parts, batch=batch), values.dtype, blank)


def _drawn(name: str, blank: TrialArray, batch: Batch, args: Any, named: Any) -> TrialArray:
    name = _ALIASES.get(name, name)
    dtype = named.pop("dtype", int if name in _COUNTS.split() else float)
    if name == "multinomial" or "out" in named:
        raise Untraced
    if named.pop("endpoint", False):
        name = "random_integers"
    text = f"np.random.{name}({', '.join([*['{}'] * len(args), *(k + '={}' for k in named)])})"
    return each(
        lambda _, *parts: Term(text, *parts, batch=batch), dtype, blank, *args, *named.values()
    )
