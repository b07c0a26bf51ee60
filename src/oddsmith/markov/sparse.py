"""Where a chain ends up: probability flows through its components, each solved once."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from oddsmith.dist.ratios import like
from oddsmith.markov import balance, dense
from oddsmith.markov.graph import (
    MOST_DOUBT,
    Components,
    Number,
    Sparse,
    Start,
    as_list,
    find_components,
    is_open,
    nonzero,
    starting_mass,
)
from oddsmith.markov.tiers import Charge, Tier, Vector

__all__ = ["Fate", "Sparse", "absorb_sparse"]

_FEW_FRACTIONS = 2000  # moves; for more it pays to load FLINT, whose fractions are quicker


@dataclass(frozen=True)
class Fate:
    """What became of the starting probability, in vectors with an item for each state."""

    mass: Vector
    """What stops at each absorbing state."""
    visits: Vector
    """The expected number of steps taken from each state that is in no trap."""
    traps: list[tuple[Vector, Number]]
    """Each closed class of states that is entered and never left, with its mass."""
    never_ends: Number
    """The mass in all the traps."""


class _Flow(NamedTuple):
    chain: Sparse
    parts: Components
    mass: Vector
    visits: Vector
    caught: Vector
    """For each component, the mass that it traps."""
    zero: Number


def absorb_sparse(
    chain: Sparse,
    start: Start = 0,
    *,
    fractions: bool = False,
    every_visit: bool = False,
    charge: Charge = lambda work: None,
) -> Fate:
    """Follow the probability from `start` until it is absorbed or trapped.

    Without `every_visit`, `visits` is only good enough to give `mass`: a rare state's may be far
    out, which could move a mean.

    >>> absorb_sparse(Sparse([0, 3, 3, 3], [0, 1, 2], [0.5, 0.125, 0.375])).mass
    [0.0, 0.25, 0.75]
    """
    tier, zero = Tier.of(chain.targets), Fraction(0) if fractions else 0.0
    entering = starting_mass(start, fractions)
    charge(len(chain.targets) // 10 + 500_000 if tier.native else 3 * len(chain.targets))
    if fractions:
        if len(chain.targets) > _FEW_FRACTIONS:
            from flint import fmpq

            zero = fmpq(0)
        chain = chain._replace(chances=[like(zero, p) for p in chain.chances])
        entering = {state: like(zero, p) for state, p in entering.items()}
    parts = find_components(chain.starts, chain.targets, list(entering))
    count = len(parts.bounds) - 1
    mass, visits, caught = (tier.full(n, zero) for n in (chain.size, chain.size, count))
    flow = _Flow(chain, parts, mass, visits, caught, zero)
    for state, p in entering.items():
        mass[state] = p
    table, part, doubts = dense.Table.of(tier, zero), -1, 0.0
    onward = (_onward_by_table, flow, table) if table.suits_any(parts) else (_onward, flow)
    while (part := tier.run(*onward, part)) < count:
        doubt = _visit_in_arrays(flow, part, every_visit, charge) if tier.native else None
        if doubt is None:
            _cross_in_dicts(flow, part, fractions, charge)
        doubts += doubt or 0.0
    if doubts and any((ends[ends > 0] * MOST_DOUBT < doubts).any() for ends in (mass, caught)):
        return absorb_sparse(chain, start, every_visit=True, charge=charge)
    if fractions:
        zero = Fraction(0)
        mass, visits, caught = ([like(zero, p) for p in part] for part in (mass, visits, caught))
    traps = [(parts.members(part), p) for part, p in nonzero(caught).items()]
    return Fate(mass, visits, traps, sum((p for _, p in traps), zero))


def _visit_in_arrays(flow: _Flow, part: int, every_visit: bool, charge: Charge) -> float | None:
    """Find a large component's visits, and return their doubt, or None if it needs `balance`."""
    from oddsmith.markov.arrays import unless_dicts_can
    from oddsmith.markov.passing import Passage

    passage = Passage(flow.chain, flow.parts.members(part), flow.mass, charge)
    with unless_dicts_can(flow.chain, passage.members):
        flow.visits[passage.members], doubt = passage.visits(every_visit)
        return doubt
    return None


def _cross_in_dicts(flow: _Flow, part: int, fractions: bool, charge: Charge) -> None:
    """Move a component's mass out of it. Its visits may be too many for a float."""
    members = as_list(flow.parts.members(part))
    inside, outside = balance.split(flow.chain, members)
    charge(20 * sum(map(len, inside)))
    leaks = [sum(p for _, p in beyond) for beyond in outside]
    entering = [type(flow.zero)(flow.mass[state]) for state in members]
    visits, leaving = balance.passage(inside, entering, leaks, fractions)
    for state, spent, beyond, leak, left in zip(
        members, visits, outside, leaks, leaving, strict=True
    ):
        flow.mass[state], flow.visits[state] = flow.zero, spent
        for successor, p in beyond:
            flow.mass[successor] += left * p / leak


def _onward(flow: _Flow, visited: int) -> int:
    """Go on from a component whose visits are found, to the next that needs them, or to the end."""
    chain, parts, count = flow.chain, flow.parts, len(flow.caught)
    for part in range(max(visited, 0), count):
        low, high, total = parts.bounds[part], parts.bounds[part + 1], flow.zero
        if high - low == 1:
            _leave_state(flow, part)
            continue
        for place in range(low, high):
            total += flow.mass[parts.states[place]]
        if not total:
            continue
        if not is_open(chain, parts, low, high):
            flow.caught[part] = total
        elif part != visited:
            return part
        else:
            for place in range(low, high):
                _spread(flow, parts.states[place])
        for place in range(low, high):
            flow.mass[parts.states[place]] = flow.zero
    return count


def _onward_by_table(flow: _Flow, table: dense.Table, part: int) -> int:
    """The same, but stop only at a component that the table cannot solve."""
    while True:
        part = _onward(flow, part)
        if part == len(flow.caught) or not _visit_in_table(flow, table, part):
            return part


def _visit_in_table(flow: _Flow, table: dense.Table, part: int) -> bool:
    low, high, total = flow.parts.bounds[part], flow.parts.bounds[part + 1], flow.zero
    size, states = high - low, flow.parts.states
    if size >= len(table.columns):
        return False
    dense.load(table, flow.chain, flow.parts, low, high)
    for place in range(low, high):
        total += flow.mass[states[place]]
    for row in range(size):
        table.matrix[size * (size + 1) + row] = flow.mass[states[high - 1 - row]] / total
    least = dense.remove(table, size + 1, size)
    if not least or not dense.push(table, size, least):
        return False
    for row in range(size):
        flow.visits[states[high - 1 - row]] = table.weights[row] * total
    return True


def _leave_state(flow: _Flow, part: int) -> None:
    chain, state = flow.chain, flow.parts.states[flow.parts.bounds[part]]
    here, first, end = flow.mass[state], chain.starts[state], chain.starts[state + 1]
    if first == end or not here:
        return
    leaving = flow.zero
    for move in range(first, end):
        if chain.targets[move] != state:
            leaving += chain.chances[move]
    if leaving:
        flow.visits[state] = here / leaving
        _spread(flow, state)
    else:
        flow.caught[part] = here
    flow.mass[state] = flow.zero


def _spread(flow: _Flow, state: int) -> None:
    chain, mass, visits = flow.chain, flow.mass, flow.visits[state]
    for move in range(chain.starts[state], chain.starts[state + 1]):
        mass[chain.targets[move]] += visits * chain.chances[move]
