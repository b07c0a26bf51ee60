"""`search`: the setting at which a statistic meets a target, or is largest or least.

A few even steps look over the whole range. Then the two nearest settings that are surely not past
the answer fence it in, and the gaps between them are halved:

    too high   too high  |  unsure  unsure  |  too low
                       fence              fence

Exact figures are never unsure, so this is bisection. Simulated ones leave a stretch that the trials
cannot tell apart, and that stretch is part of the answer.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from numbers import Real
from typing import Any

from oddsmith.analysis.haste import hurrying, was_given_up
from oddsmith.analysis.sweep import apart, checked_grid, naming
from oddsmith.dist import Dist, Estimate, Figure
from oddsmith.dist.studies.search import Search
from oddsmith.dist.studies.statistic import one_statistic
from oddsmith.dist.studies.sweep import Sweep
from oddsmith.dist.studies.target import Target, span
from oddsmith.errors import InputError
from oddsmith.progress import announce

# Each look at a simulated figure may mislead. At this level, fifty of them stay within 5%.
_SURE = 0.999
_FIRST_STEPS = 4
_STEPS = 8
_FINEST_STEPS = 16


def search(
    model: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]],
    target: float | str,
    *,
    stat: str | None = None,
    params: Mapping[str, Any] | None = None,
    **options: Any,
) -> Search:
    """Find where a statistic crosses `target`, or where it is "max" or "min", in few tries.

    `grid` gives the values of one parameter. Of the two on either side of a crossing, the answer
    is the one whose statistic is at least `target`. The options are those of `solve`.

    >>> def any_six(rng, dice):
    ...     return any(rng.randint(1, 6) == 6 for _ in range(dice))
    >>> found = search(any_six, {"dice": range(1, 101)}, 0.9)
    >>> found.setting, round(found.value, 4), len(found.tried)
    (13, 0.9065, 10)
    """
    return search_with(
        apart(model, params, options), grid, Target.of(target), [stat] if stat else []
    )


def search_with(
    answer: Callable[[dict[str, Any]], Dist | Estimate],
    grid: Mapping[str, Iterable[Any]],
    target: Target,
    stats: Sequence[str],
) -> Search:
    """The search, given `answer(setting)`, which must draw afresh each time that it simulates."""
    (name, values), *more = checked_grid(grid).items()
    if more:
        raise InputError("A search moves one parameter. Fix the others, or sweep them.")
    if not all(isinstance(value, Real) for value in values):
        raise InputError(f"A search needs numbers for {name}. To try names, use a sweep.")
    line = _Line(answer, name, sorted(set(values)), target, stats)
    if target.is_extreme:
        line.scan(_STEPS)
        before, after = line.narrowed(line.round_peak)
        return line.found(target.best(line.seen), before + 1, after - 1)
    for steps in (_STEPS, _FINEST_STEPS):
        if len(set(line.sides().values())) == 1:
            line.scan(steps)
    before, after = line.narrowed(line.round_crossing)
    sides = line.sides()
    near = {i: x for i, x in line.seen.items() if before <= i <= after}
    if len(set(sides.values())) == 1 and 0 not in sides.values():
        return line.found(None, 0, 0)
    meeting = [i for i in near if target.is_met(near[i])] or list(near)
    place = min(meeting, key=lambda i: abs(near[i] - target.value))
    return line.found(place, before + (sides.get(before) != 1), after - (sides.get(after) != 1))


class _Line:
    """The values in order, and the statistic at the places that have been tried."""

    def __init__(
        self,
        answer: Callable[[dict[str, Any]], Dist | Estimate],
        name: str,
        values: list[Any],
        target: Target,
        stats: Sequence[str],
    ) -> None:
        self._answer, self._name, self._values, self._target = answer, name, values, target
        self._results: dict[int, Dist | Estimate] = {}
        for place in self._even(_FIRST_STEPS):
            self._results[place] = self._result(place, len(self._results))
        self._statistic = one_statistic(stats, list(self._results.values()))
        target.check(self._statistic)
        self.seen: dict[int, Any] = {}
        self._look(self._results)

    def _even(self, steps: int) -> list[int]:
        return sorted({(len(self._values) - 1) * step // steps for step in range(steps + 1)})

    def _result(self, place: int, done: int) -> Dist | Estimate:
        announce("settings", done)
        below = max((i for i in self._results if i <= place), default=-1)
        above = min((i for i in self._results if i >= place), default=-1)
        too_large = all(was_given_up(self._results.get(i)) for i in (below, above))
        with naming(setting := {self._name: self._values[place]}), hurrying(too_large):
            return self._answer(setting)

    def _look(self, places: Iterable[int]) -> None:
        for place in places:
            if place not in self._results:
                self._results[place] = self._result(place, len(self._results))
            with naming({self._name: self._values[place]}):
                self.seen[place] = self._statistic.of(self._results[place])
        self.seen = dict(sorted(self.seen.items()))

    def scan(self, steps: int) -> None:
        self._look(self._even(steps))

    def sides(self) -> dict[int, int]:
        """For each place tried: 1 if it surely meets the target, -1 if surely not, or else 0."""
        return {i: sum(map(self._target.is_met, span(x, _SURE))) - 1 for i, x in self.seen.items()}

    def round_crossing(self) -> tuple[int, int]:
        """The sure places on either side of the first crossing. A fence may be past an end."""
        sides = self.sides()
        sure = [-1, *(i for i, side in sides.items() if side), len(self._values)]
        crossings = [(a, b) for a, b in pairwise(sure) if sides.get(a, 0) * sides.get(b, 0) < 0]
        doubts = [(a, b) for a, b in pairwise(sure) if any(a < i < b for i in sides)]
        return [*crossings, *doubts, (0, 0)][0]

    def round_peak(self) -> tuple[int, int]:
        """The nearest places on either side of the best that are surely worse than it."""
        best = self._target.best(self.seen)
        worse = [i for i, x in self.seen.items() if self._target.beats(self.seen[best], x, _SURE)]
        before = max((i for i in worse if i < best), default=-1)
        return before, min((i for i in worse if i > best), default=len(self._values))

    def narrowed(self, fences: Callable[[], tuple[int, int]]) -> tuple[int, int]:
        """Halve the wide gaps between the fences, until there are none."""
        while True:
            before, after = fences()
            inside = [i for i in self.seen if before <= i <= after]
            is_exact = not any(isinstance(self.seen[i], Figure) for i in inside)
            middles = [
                (a + b) // 2
                for a, b in pairwise(inside)
                if b - a > max(1, (after - before) / _STEPS)
                or (b - a > 1 and is_exact and (a == before or b == after))
            ]
            if not middles:
                return before, after
            self._look(middles)

    def found(self, place: int | None, low: int, high: int) -> Search:
        values, value = self._values, None
        if place is not None:
            value = self.seen[place]
            if isinstance(value, Figure):  # it was picked for looking good
                value = self._statistic.of(self._result(place, len(self.seen)))
        setting, least, most = (
            None if place is None else values[i] for i in (place or 0, low, high)
        )
        tried = Sweep((self._name,), {(values[i],): self._results[i] for i in self.seen})
        notes = tuple(self._warnings())
        return Search(
            setting, value, least, most, tried, notes, self._statistic, self._target, len(values)
        )

    def _warnings(self) -> Iterable[str]:
        if len(self.seen) == len(self._values) and self._target.is_extreme:
            return
        if self._target.is_extreme:
            beats, seen = self._target.beats, list(self.seen.values())
            if any(
                all(any(beats(x, dip, _SURE) for x in side) for side in (seen[:i], seen[i + 1 :]))
                for i, dip in enumerate(seen)
            ):
                yield (
                    f"The statistic has several peaks along {self._name}, so the search may have "
                    "missed the best. Use a sweep."
                )
        elif len(list(groupby(side for side in self.sides().values() if side))) > 2:
            yield (
                f"The statistic crosses the target more than once along {self._name}. This is the "
                "first crossing that was seen: narrow the range for another."
            )
