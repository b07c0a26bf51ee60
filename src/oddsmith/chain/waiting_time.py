"""The number of steps until a chain first meets a condition."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsmith import markov
from oddsmith.chain.space import Space
from oddsmith.dist import Dist, Probability, solved
from oddsmith.errors import TooLargeError


def time_to(space: Space, fractions: bool, tolerance: float) -> "WaitingTime":
    """Explore until the states run out, or until it is all but certain that no more are needed."""
    stages = space.stages(0 if fractions else tolerance, at_first=1e-50)
    while True:
        negligible = next(stages)
        known, chain = space.known, space.chain()
        fate = markov.absorb(chain, 0, fractions=fractions)
        if sum(mass for state, mass in fate.ends.items() if state >= known) <= negligible:
            return WaitingTime(chain, known, fate, fractions, tolerance)


class WaitingTime(Dist):
    """A `Dist` whose mean and deviation are solved, and whose table is built when it is read."""

    def __init__(
        self,
        chain: markov.Sparse,
        known: int,
        fate: markov.Absorption,
        fractions: bool,
        tolerance: float,
    ) -> None:
        """The states from `known` on were not explored. Other empty rows meet the condition."""
        self._chain, self._known, self._fate = chain, known, fate
        self._fractions, self._tolerance = fractions, tolerance
        self._never_ends, self._states = fate.never_ends, known
        far = 0.0
        if known < chain.size:
            far = sum(visits for state, visits in fate.visits.items() if state >= known / 2)
            self._notes = (
                f"The states did not run out. The nearest {known:,} were solved, and the mean "
                "leaves out the rare games that go beyond them.",
            )
        elif not fate.ends:
            self._notes = ("No state that the chain can reach meets the condition.",)
        if not far or far <= tolerance * fate.steps:
            self._mean = fate.steps if fractions else float(fate.steps)

    @cached_property
    def _table(self) -> Dist:
        arriving = {state: p for state, p in self._fate.ends.items() if state < self._known}
        cut = sum(p for state, p in self._fate.ends.items() if state >= self._known)
        if not arriving:
            return solved({}, missing=cut)
        chain = markov.leading_to(self._chain, arriving)
        loops = markov.has_cycle(chain)
        total = sum(arriving.values())
        times, left = markov.arrivals(
            chain,
            0,
            tolerance=self._tolerance * total if loops else 0,
            fractions=self._fractions,
            at_least=0 if self.never_ends else self._steps_needed(),
        )
        missing = total - sum(times) if self._fractions else left
        return solved(dict(enumerate(times)), missing=missing + cut)

    def _steps_needed(self) -> float:
        """A tail like a geometric one's takes 27 deviations to fall to 1e-12."""
        mean = float(min(self._fate.steps, 1e300))
        return mean if mean < 1000 or mean > 1e100 else mean + 10 * math.sqrt(abs(self._variance))

    @cached_property
    def _variance(self) -> Probability:
        # Starting afresh from every visit counts T + (T - 1) + ... + 1 steps for a wait of T.
        triangle = markov.absorb(self._chain, self._fate.visits, fractions=self._fractions).steps
        return 2 * triangle - self._fate.steps * (self._fate.steps + 1)

    @cached_property
    def _weights(self) -> dict[Any, Any]:  # type: ignore[override]
        return dict(self._table.items())

    @property
    def missing(self) -> Probability:
        """The probability of the long waits that the table leaves out."""
        return self._table.missing

    @property
    def _in_fractions(self) -> bool:
        return self._fractions

    def mean(self) -> Probability:
        """The mean number of steps, solved and not summed from the table."""
        if self._mean is None or self.never_ends:
            return super().mean()
        if self._mean == math.inf:
            raise TooLargeError("The mean is over 1e308, the largest float. Use fractions=True.")
        return Fraction(self._mean) if self._fractions else self._mean

    def std(self) -> float:
        """The standard deviation of the number of steps, solved likewise."""
        if self.never_ends or self._known < self._chain.size:
            return super().std()
        mean = self.mean()
        if mean > 1e150:
            raise TooLargeError("The variance is too large for a float. mean() still works.")
        # Where the wait hardly varies the formula cancels, and then the table is the better way.
        if self._fractions or self._variance > 1e-7 * mean**2:
            return math.sqrt(self._variance)
        return super().std()

    def __repr__(self) -> str:
        return self._shown(super().__repr__)

    def __str__(self) -> str:
        return self._shown(super().__str__)

    def _repr_html_(self) -> str:
        return self._shown(super()._repr_html_)

    def _shown(self, as_table: Callable[[], str]) -> str:
        try:
            return as_table()
        except TooLargeError:
            return f"Dist(too long to list, mean={self._mean})"
