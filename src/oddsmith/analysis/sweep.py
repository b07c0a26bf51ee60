"""`sweep`: one model over a grid of settings."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from itertools import count, islice, product, repeat
from numbers import Real
from typing import Any, TypeAlias

from oddsmith.analysis.haste import hurrying, was_given_up
from oddsmith.dist import Dist, Estimate
from oddsmith.dist.questions import as_key
from oddsmith.dist.studies.sweep import Sweep
from oddsmith.errors import InputError, OddsmithError
from oddsmith.progress import announce

MAX_SETTINGS = 100_000
Cell: TypeAlias = tuple[int, ...]


def sweep(
    model: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]],
    *,
    params: Mapping[str, Any] | None = None,
    **options: Any,
) -> Sweep:
    """Solve a model for each combination of the values in `grid`, with the options of `solve`.

    `params` sets the parameters that stay the same.

    >>> def any_six(rng, dice):
    ...     return any(rng.randint(1, 6) == 6 for _ in range(dice))
    >>> results = sweep(any_six, {"dice": range(1, 21)})
    >>> round(results[4][True], 4), results.least(lambda result: result[True] >= 0.9)
    (0.5177, 13)
    """
    from oddsmith.analysis.solve import solve

    return over_grid(lambda setting: solve(model, {**(params or {}), **setting}, **options), grid)


def over_grid(
    answer: Callable[[dict[str, Any]], Dist | Estimate], grid: Mapping[str, Iterable[Any]]
) -> Sweep:
    """`answer(setting)` for each setting of the grid, up to any that is interrupted."""
    axes = checked_grid(grid)
    total = math.prod(map(len, axes.values()))
    if total > MAX_SETTINGS:
        raise InputError(f"The grid has over {MAX_SETTINGS:,} settings. Take larger steps.")
    cells = _Cells(answer, axes)
    for done, cell in enumerate(product(*(range(len(values)) for values in axes.values()))):
        announce("settings", done, total)
        if not cells.fill(cell):
            break
    return Sweep(tuple(axes), {as_key(cells.values(at)): x for at, x in cells.results.items()})


class _Cells:
    """The results so far, by the place of each value in its axis.

    Along an axis of numbers, the settings that are too large to solve lie together. So one beside
    them gets only a brief attempt, unless it is in a corner or is also beside an exact answer.
    """

    def __init__(
        self, answer: Callable[[dict[str, Any]], Dist | Estimate], axes: dict[str, list[Any]]
    ) -> None:
        self._answer, self._axes = answer, axes
        self._beside = {
            axis: _beside(values)
            for axis, values in enumerate(axes.values())
            if len(values) > 1 and all(isinstance(value, Real) for value in values)
        }
        self._hurried: set[Cell] = set()
        self.results: dict[Cell, Dist | Estimate] = {}

    def values(self, cell: Cell) -> tuple[Any, ...]:
        return tuple(values[at] for values, at in zip(self._axes.values(), cell, strict=True))

    def fill(self, first: Cell) -> bool:
        """Answer a setting, and again any that it shows to deserve more. False if interrupted."""
        waiting = [first]
        for cell in waiting:
            near = [self.results.get(other) for other in self._neighbours(cell)]
            is_inside = any(len(beside[cell[axis]]) > 1 for axis, beside in self._beside.items())
            hurried = (
                is_inside
                and any(map(was_given_up, near))
                and not any(isinstance(x, Dist) for x in near)
            )
            setting = dict(zip(self._axes, self.values(cell), strict=True))
            with naming(setting), hurrying(hurried):
                result = self._answer(setting)
            if isinstance(result, Estimate) and result.partial:
                self.results.setdefault(cell, result)
                return False
            self.results[cell] = result
            if isinstance(result, Dist):
                again = [other for other in self._neighbours(cell) if other in self._hurried]
                self._hurried.difference_update(again)
                waiting += again
            elif hurried:
                self._hurried.add(cell)
        return True

    def _neighbours(self, cell: Cell) -> Iterator[Cell]:
        for axis, beside in self._beside.items():
            for at in beside[cell[axis]]:
                yield (*cell[:axis], at, *cell[axis + 1 :])


def _beside(values: list[Any]) -> dict[int, list[int]]:
    """For the place of each number, those of the next smaller and the next larger."""
    order = sorted(range(len(values)), key=values.__getitem__)
    return {at: order[max(0, n - 1) : n] + order[n + 1 : n + 2] for n, at in enumerate(order)}


@contextmanager
def naming(setting: Mapping[str, Any]) -> Iterator[None]:
    """Say at which setting an error in the block arose."""
    try:
        yield
    except OddsmithError as error:
        if where := ", ".join(f"{name}={value!r}" for name, value in setting.items()):
            error.args = (f"With {where}: {error}",)
        raise


def apart(
    model: Callable[..., Any], params: Mapping[str, Any] | None, options: dict[str, Any]
) -> Callable[[dict[str, Any]], Dist | Estimate]:
    """`solve` for one setting after another, each with the next seed so that errors are apart."""
    from oddsmith.analysis.solve import solve  # a sweep of dice needs neither engine

    seed = options.pop("seed", None)
    seeds = count(seed) if isinstance(seed, int) else repeat(seed)
    return lambda setting: solve(model, {**(params or {}), **setting}, seed=next(seeds), **options)


def checked_grid(grid: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """The values of each parameter, as a list."""
    if not isinstance(grid, Mapping) or not grid:
        raise InputError('A grid maps parameters to their values, such as {"dice": range(1, 11)}.')
    axes = {}
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"grid[{name!r}] is {values!r}. Give a list of values: [{values!r}].")
        if isinstance(values, Sized) and hasattr(values, "tolist"):
            values = values.tolist()
        axes[name] = list(islice(values, MAX_SETTINGS + 1))
        if not axes[name]:
            raise InputError(f"grid[{name!r}] is empty. Give at least one value.")
        try:
            as_key(axes[name])
        except InputError:
            raise InputError(
                f"grid[{name!r}]: the values become keys, so use numbers, strings or tuples."
            ) from None
    return axes
