"""Follows a chain step by step: where it is after n steps, and when it is absorbed."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import lcm
from typing import Any

from oddsmith.errors import TooLargeError
from oddsmith.markov.graph import Number, Rows, Sparse, Start, nonzero, starting_mass
from oddsmith.progress import announce

_Listed = list[list[tuple[int, Number]]]

_PYTHON_MOVES = 30_000  # followed in Python before arrays are worth building
_MOST_MOVES = 3e10
_STEP_OVERHEAD = 10_000  # the fixed cost of one step on arrays, in moves
_MOST_FRACTION_WORK = 2e11  # moves × bits
_MOST_SQUARED = 3000  # states in a dense matrix that is raised to a power


def advance(
    rows: Rows | Sparse, start: Start, steps: int, *, fractions: bool = False
) -> dict[int, Number]:
    """The mass on each state after `steps` steps. What is absorbed stays where it is.

    >>> advance([{0: 0.5, 1: 0.5}, {}], 0, 3)
    {0: 0.125, 1: 0.875}
    """
    chain, mass = Sparse.of(rows, fractions=fractions), starting_mass(start, fractions)
    size, moves = chain.size, max(len(chain.targets), chain.size)
    if fractions:
        counts, total = next(islice(_whole_numbers(_staying(chain), mass), steps, None))
        return {state: Fraction(count, total) for state, count in counts.items() if count}
    if steps * moves <= _PYTHON_MOVES:
        staying = _staying(chain) if steps else []
        for _ in range(steps):
            mass = _step(staying, mass)
        return {state: p for state, p in mass.items() if p}

    import numpy as np

    edges, ends, vector = _as_arrays(chain, mass)
    work = steps * (moves + _STEP_OVERHEAD)
    if size <= _MOST_SQUARED and size**3 * steps.bit_length() < 25 * work:
        power = np.zeros((size, size))
        power[ends, ends] = 1
        np.add.at(power, (edges.targets, edges.sources), edges.chances)
        for bit in reversed(f"{steps:b}"):
            if bit == "1":
                vector = power @ vector
            power = power @ power
            power /= power.sum(axis=0)  # or rounding would double with every squaring
    elif work > _MOST_MOVES:
        raise TooLargeError(
            f"{steps:,} steps over {size:,} states are too many to follow. "
            "Ask for fewer, or for the long run."
        )
    else:
        step = edges.stepper(size, steps)
        for done in range(steps):
            announce("steps", done, steps)
            stopped, vector = vector[ends], step(vector)
            vector[ends] += stopped
    return nonzero(vector)


def arrivals(
    rows: Rows | Sparse,
    start: Start,
    *,
    tolerance: float,
    fractions: bool = False,
    at_least: float = 0,
) -> tuple[list[Number], Number]:
    """The mass absorbed at step 0, 1, 2 ... until at most `tolerance` is left, and what is left.

    Mass that can never be absorbed must be kept out: leave out the moves into its states.
    `at_least` is a number of steps known to be needed, so that a hopeless table is not begun.

    >>> arrivals([{0: 0.5, 1: 0.5}, {}], 0, tolerance=0.2)
    ([0.0, 0.5, 0.25, 0.125], 0.125)
    """
    chain, mass = Sparse.of(rows, fractions=fractions), starting_mass(start, fractions)
    absorbed = []
    if at_least * (len(chain.targets) + _STEP_OVERHEAD) < _MOST_MOVES:
        steps = max(10 * at_least, 1000)
        table = (
            _rational_arrivals(_listed(chain), mass)
            if fractions
            else _float_arrivals(chain, mass, steps)
        )
        for arrived, left in table:
            absorbed.append(arrived)
            if left <= tolerance:
                return absorbed, left
    raise TooLargeError(
        f"The table of waiting times runs past {max(len(absorbed), at_least):.3g} steps, which is "
        "too long to build. Its mean() and std() do not need the table."
    )


def _listed(chain: Sparse) -> _Listed:
    return [list(chain.row(state)) for state in range(chain.size)]


def _staying(chain: Sparse) -> _Listed:
    return [row or [(state, 1)] for state, row in enumerate(_listed(chain))]


def _step(rows: _Listed, mass: dict[int, Number]) -> dict[int, Number]:
    following: dict[int, Number] = {}
    for state, here in mass.items():
        for successor, p in rows[state]:
            following[successor] = following.get(successor, 0) + here * p
    return following


def _as_arrays(chain: Sparse, mass: dict[int, float]) -> tuple[Any, Any, Any]:
    """The moves as `Edges`, the absorbing states, and `mass` as a vector."""
    import numpy as np

    from oddsmith.markov.edges import Edges

    vector = np.zeros(chain.size)
    vector[list(mass)] = list(mass.values())
    return Edges.of(chain), np.flatnonzero(np.diff(chain.starts) == 0), vector


def _whole_numbers(
    rows: _Listed, mass: dict[int, Fraction]
) -> Iterator[tuple[dict[int, int], int]]:
    """The mass at each step as numerators over one denominator, which spares every gcd."""
    scale = lcm(*{p.denominator for row in rows for _, p in row})
    scaled = [[(state, int(p * scale)) for state, p in row] for row in rows]
    total = lcm(*(p.denominator for p in mass.values()))
    counts = {state: int(p * total) for state, p in mass.items()}
    work = 0
    while work < _MOST_FRACTION_WORK:
        yield counts, total
        work += sum(len(rows[state]) + 1 for state in counts) * (total.bit_length() + 2000)
        counts, total = _step(scaled, counts), total * scale
    raise TooLargeError(
        f"The fractions have grown to {total.bit_length() * 3 // 10:,} digits and there are more "
        "steps to go. Leave out fractions=True."
    )


def _rational_arrivals(rows: _Listed, mass: dict[int, Fraction]) -> Iterator[tuple[Number, Number]]:
    work = 0
    for counts, total in _whole_numbers(rows, mass):
        arrived = sum(count for state, count in counts.items() if not rows[state])
        yield Fraction(arrived, total), Fraction(sum(counts.values()) - arrived, total)
        work += total.bit_length() ** 2 // 20  # the two gcds
        if work > _MOST_FRACTION_WORK:
            return


def _float_arrivals(
    chain: Sparse, mass: dict[int, float], steps: float
) -> Iterator[tuple[float, float]]:
    work = len(chain.targets) // 2
    rows = _listed(chain) if work < _PYTHON_MOVES else []
    while work < _PYTHON_MOVES:
        arrived = sum((mass.pop(state) for state in list(mass) if not rows[state]), 0.0)
        yield arrived, sum(mass.values(), 0.0)
        work += sum(len(rows[state]) for state in mass) + 1
        mass = _step(rows, mass)
    edges, ends, vector = _as_arrays(chain, mass)
    step = edges.stepper(chain.size, steps)
    for done in range(int(_MOST_MOVES / (len(chain.targets) + chain.size + _STEP_OVERHEAD))):
        announce("steps", done)
        arrived = float(vector[ends].sum())
        vector[ends] = 0
        yield arrived, float(vector.sum())
        vector = step(vector)
