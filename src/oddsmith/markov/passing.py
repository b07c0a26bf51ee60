"""The visits to one large component of a compiled chain: by sweeps if they end soon, or removal.

A sweep takes the states in turn, and moves on all the mass that waits at each. Each sweep is the
same linear map with no negative entry. So if one gives every state between `low` and `high` times
the visits that the one before gave, all later sweeps do too, and the visits still to come lie
between two geometric series. Sweeps stop when those agree for every state. That is a true bound
on each relative error, and a stiff chain cannot pass it by changing slowly.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.compiler.routines import prepared
from oddsmith.markov import arrays
from oddsmith.markov.dissection import dissect
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import Sparse
from oddsmith.markov.multigrid import visits_by_levels
from oddsmith.markov.tiers import Charge, Tier, Vector
from oddsmith.progress import announce

_ERROR = 1e-13
_ROUND = 8  # sweeps between two looks
_BEFORE_PLANNING = 400  # sweeps, which take about as long as the removal of a grid
_WORTH_LEVELS = 20_000  # states
_BEFORE_LEVELS = 300
_MOST_PLANNED = 4e7  # moves
_ROUNDING = 1e-15  # of a ratio
_LEAST = 1e-290  # visits; fewer may have lost digits


class _Sweeps(NamedTuple):
    members: Vector
    waiting: Vector
    """For each state of the whole chain. The rest are for each member."""
    leaving: Vector
    latest: Vector
    visits: Vector


class Passage:
    """The mass that waits in a component with a way out, on its way through."""

    def __init__(self, chain: Sparse, members: Vector, mass: Vector, charge: Charge) -> None:
        # In the order of their numbers, the states' moves are read straight through memory.
        self.members = members = np.sort(members)
        self._chain, self._moves, self._charge = chain, chain.moves_of(members), charge
        self._total = mass[members].sum()
        self._entering = mass[members] / self._total

    def visits(self, every_visit: bool) -> tuple[Vector, float]:
        """The visits, and the mass that they may misplace, which is 0 with `every_visit`.

        Raises FloatingPointError if floats cannot span them, or else TooLargeError.
        """
        has_levels = not every_visit and len(self.members) > _WORTH_LEVELS
        visits, doubt = self._swept(_BEFORE_LEVELS if has_levels else _BEFORE_PLANNING), 0.0
        if visits is None and has_levels:
            found = visits_by_levels(self._chain, self.members, self._entering, self._charge)
            visits, doubt = found or (None, 0.0)
        if visits is None:
            visits = self._planned(every_visit)
        return visits * self._total, doubt * self._total

    def _planned(self, every_visit: bool) -> Vector:
        """The visits by removal, or by more sweeps if those are cheaper."""
        size, tier = len(self.members) + 1, Tier(on_arrays=True, native=True)
        self._charge(2 * self._moves)
        moves = self._closed_up() if self._moves <= _MOST_PLANNED else None
        plan = moves and dissect(moves, size, tier)
        sweeps = arrays.sweeps_worth(plan, self._moves)
        if sweeps > 2 * _BEFORE_PLANNING and (visits := self._swept(sweeps)) is not None:
            return visits
        if not moves:
            raise arrays.too_dense(len(self.members))
        self._charge(int(min(sweeps * self._moves / 200, 1e8)))
        weights = arrays.planned_weights(moves, size, plan, tier, every_state=every_visit)
        return weights[:-1] / weights[-1]

    def _swept(self, most: int) -> Vector | None:
        """The visits, or None as soon as it is clear that `most` sweeps will not be enough."""
        chain, members = self._chain, self.members
        run = _Sweeps(members, np.zeros(chain.size), *np.zeros((3, len(members))))
        run.waiting[members] = self._entering
        sweep, history = prepared(_sweep, chain, run), []
        for done in range(_ROUND, most + 1, _ROUND):
            announce("sweeps", done)
            self._charge(_ROUND * self._moves // 200)
            for _ in range(_ROUND - 1):
                sweep()
            before = run.latest.copy()
            sweep()
            left, error = run.waiting[members].sum(), math.inf
            if not _LEAST < left < math.inf:
                break
            if before.min() > _LEAST:
                ratios = np.divide(run.latest, before, out=before)
                low, high = ratios.min() - _ROUNDING, ratios.max() + _ROUNDING
                if high < 1:
                    least, greatest = low / (1 - low), high / (1 - high)
                    error = (greatest - least) * (run.latest / run.visits).max()
                    if error < _ERROR:
                        return run.visits + run.latest * ((least + greatest) / 2)
            history.append((left, error))
            if done >= most / 20 and len(history) > 2:
                half = len(history) // 2
                rounds = min(map(_rounds_to_go, history[-1 - half], history[-1])) * half
                if done + rounds * _ROUND > 2 * most:
                    break
        return None

    def _closed_up(self) -> Edges:
        """The moves, with a last state that takes all that leaves and sends it in again."""
        outside = len(self.members)
        sources, targets, chances = Edges.among(self._chain, self.members)
        entries, onward = np.flatnonzero(self._entering).astype(np.int32), sources != targets
        return Edges(
            np.concatenate([sources[onward], np.full_like(entries, outside)]),
            np.concatenate([targets[onward], entries]),
            np.concatenate([chances[onward], self._entering[entries]]),
        )


def _rounds_to_go(before: float, now: float) -> float:
    """How many more such falls bring a measure of what is left below the error allowed."""
    if not now < before < math.inf:
        return math.inf
    return math.log(now / _ERROR) / (math.log(before) - math.log(now) or _ERROR)


def _sweep(chain: Sparse, run: _Sweeps) -> None:
    starts, targets, chances, waiting = chain.starts, chain.targets, chain.chances, run.waiting
    for member in range(len(run.members)):
        state = run.members[member]
        if not run.leaving[member]:
            for move in range(starts[state], starts[state + 1]):
                if targets[move] != state:
                    run.leaving[member] += chances[move]
        visits = run.latest[member] = waiting[state] / run.leaving[member]
        run.visits[member] += visits
        for move in range(starts[state], starts[state + 1]):
            waiting[targets[move]] += visits * chances[move]
        waiting[state] = 0.0
