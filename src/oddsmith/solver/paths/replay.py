"""The fallback that is always right: run the code once for each path through its draws."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any, TypeVar

from oddsmith.model.signals import Refusal
from oddsmith.solver.paths.assumptions import Assumptions
from oddsmith.solver.paths.budget import MOST_PATHS, Budget
from oddsmith.solver.paths.options import TAIL, Distributions, Options
from oddsmith.solver.paths.signals import Cut, HiddenDraw, Overrun, flying
from oddsmith.solver.paths.weights import Floats, Weight

T = TypeVar("T")

SEGMENT = "_o_segment"
# A path with fewer draws than this is followed however unlikely it is.
_SHORT = 40
_FORECAST_AFTER = 200_000  # draws


@dataclass(slots=True)
class Step:
    """One draw on the present path: its options, the one taken, and the path's weight so far."""

    options: Options
    taken: int
    weight: Weight


class Chooser:
    """Answers each draw of the code that is being re-run, and objects to any other."""

    def __init__(self, numbers: Floats, assumptions: Assumptions, budget: Budget) -> None:
        self.numbers, self.assumptions, self.budget = numbers, assumptions, budget
        self.options = Distributions(numbers, assumptions, budget)
        self.script: list[Step] | None = None
        self._at = 0
        self._lines: set[int] | None = None

    def choose(self, options: Callable[..., Options], *args: Any) -> Any:
        """The present path's pick from `options(*args)`, which is called once for all paths."""
        script = self.script
        if script is None:
            raise HiddenDraw(_segment_line())
        at = self._at
        self._at += 1
        if at == len(script):
            if self._lines is not None and (line := _segment_line()) not in self._lines:
                raise HiddenDraw(line)
            before = script[-1].weight if script else self.numbers.one
            if at > _SHORT and float(before) < self.assumptions.tolerance * 1e-3:
                self._at = at
                raise Cut
            listed = [option for option in options(*args) if option[1]]
            self.budget.work += len(listed) // 8
            script.append(Step(listed, 0, before * listed[0][1]))
        step = script[at]
        value = step.options[step.taken][0]
        if value is TAIL:
            raise Cut
        return value

    def paths(
        self, run: Callable[[], T], cut: T, lines: set[int] | None = None, extra: int = 0
    ) -> Iterator[tuple[T, Weight]]:
        """What `run` returns on each path, with its probability; `cut` for one that was cut.

        If `run` is a segment, only its `lines` may draw. Each path is charged `extra` work.
        """
        script: list[Step] = []
        one, count = self.numbers.one, 0
        while True:
            outer, self.script, self._at = self.script, script, 0
            self._lines = lines
            try:
                result = run()
                if flying:
                    raise flying[0]
            except Cut:
                flying.clear()
                result = cut
            finally:
                self.script = outer
            if self._at < len(script):
                raise Refusal(
                    "the same draws led to different games, so something outside the model "
                    "remembers earlier ones. Remove any cache around code that draws."
                )
            count += 1
            self.budget.paths += 1
            self.budget.charge(12 + 3 * len(script) + extra)
            if not count % 256:
                self._check(script, count)
            yield result, script[-1].weight if script else one
            while script and script[-1].taken + 1 == len(script[-1].options):
                script.pop()
            if not script:
                return
            step = script[-1]
            step.taken += 1
            before = script[-2].weight if len(script) > 1 else one
            step.weight = before * step.options[step.taken][1]

    def _check(self, script: list[Step], count: int) -> None:
        done, share = 0.0, 1.0
        for step in script:
            share /= len(step.options)
            done += step.taken * share
        hopeless = count * len(script) > _FORECAST_AFTER and count > 100 * MOST_PATHS * done
        if count > MOST_PATHS or hopeless:
            raise Overrun(f"one step has over {MOST_PATHS:,} paths")


def _segment_line() -> int | None:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != SEGMENT:
        frame = frame.f_back
    return frame.f_lineno if frame else None
