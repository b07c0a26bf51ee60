"""State reduction in dense blocks (the multifrontal method), so that BLAS does the heavy work.

A front is a small dense matrix: a run of states to remove, and the later states that they touch.
What is left of it after the removal is added into a later front. Weights are on the scale on which
the last state has 1. FloatingPointError is raised if they outrun the type of the moves.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from oddsmith.markov import dense
from oddsmith.markov.dissection import Plan
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import Sparse
from oddsmith.markov.tiers import Tier, Vector
from oddsmith.progress import announce

_BLOCK = 256  # states
_FEW_VISITS = 1e20  # what underflows on so many steps is still below 1e-280


class _Work(NamedTuple):
    table: dense.Table
    slots: Vector
    """Each rank's row in the present front."""
    rows: Vector
    """The same for each row of a remainder."""
    stack: Vector
    entries: Sparse
    """For each rank, the visits that it gets from one visit to each later rank."""
    least: Vector
    """One number: the least chance of leaving a state."""
    weights: Vector


def dense_weights(moves: Edges, size: int) -> Vector:
    """The stationary weights of a small chain, as one front."""
    matrix, found = np.zeros((size, size), moves.chances.dtype), np.ones(size, moves.chances.dtype)
    np.add.at(matrix, (moves.sources, moves.targets), moves.chances)
    with np.errstate(all="raise", under="ignore"):
        least = _remove_in_blocks(matrix, size - 1, Tier(on_arrays=True, native=False))
        for state in reversed(range(size - 1)):
            found[state] = found[state + 1 :] @ matrix[state + 1 :, state]
    return _spanned(found, least)


def weights(moves: Edges, plan: Plan, tier: Tier, *, every_state: bool = True) -> Vector:
    """The stationary weights. Unless `every_state` is needed, the smallest may underflow."""
    size, dtype, widths = len(plan.rank), moves.chances.dtype, plan.widths
    tier = Tier(on_arrays=True, native=tier.native and dtype == np.float64)
    columns, zero = np.zeros(112 if tier.native else 8, np.int32), dtype.type(0).item()
    matrix, found = np.empty(widths.max() ** 2, dtype), np.ones(size, dtype)
    work = _Work(
        dense.Table(matrix, columns, found, zero, zero),
        np.zeros(size, np.int32),
        np.zeros(widths.max(), np.int32),
        np.empty(plan.tops.max(), dtype),
        Sparse(np.zeros(size, np.int64), *(np.empty(plan.entries, t) for t in (np.int32, dtype))),
        np.ones(1, dtype),
        found,
    )
    front = -1
    with np.errstate(all="raise", under="ignore"):
        while (front := tier.run(_through_fronts, plan, moves.chances, work, front)) < len(widths):
            low, high, width = plan.lows[front], plan.lows[front + 1], widths[front]
            announce("states", int(low), size)
            square = matrix[: width**2].reshape(width, width)
            least = _remove_in_blocks(square, min(high, size - 1) - low, tier)
            work.least[0] = min(work.least[0], least)
    if every_state or not (work.least[0] and found.max() < _FEW_VISITS):
        _spanned(found, work.least[0])
    return found[plan.rank]


def _spanned(found: Vector, least: Any) -> Vector:
    """Whatever underflowed on the way is negligible if every state's flow is far above it."""
    if not found.min() * least > found.max() * np.finfo(found.dtype).tiny * 1e28:
        raise FloatingPointError
    return found


def _remove_in_blocks(matrix: Vector, count: int, tier: Tier) -> Any:
    """Like `dense.remove`, but a block's visits are given from the states beyond the block."""
    most_visits = matrix.dtype.type(1)
    for low in range(0, count, _BLOCK):
        high = min(low + _BLOCK, count)
        onward = matrix[low:high, high:]
        visits = block_visits(matrix[low:high, low:high], onward.sum(axis=1), tier)
        most_visits = np.maximum(most_visits, visits.max())
        entries = matrix[high:, low:high] @ visits
        matrix[high:, high:] += entries @ onward
        matrix[low:high, low:high], matrix[high:, low:high] = 0, entries
    if not most_visits < np.inf:
        raise FloatingPointError
    return 1 / most_visits


def block_visits(block: Vector, leaks: Vector, tier: Tier) -> Vector:
    """Expected visits to each state of a block from each: an inverse, found with no subtraction."""
    size, half = len(block), len(block) // 2
    if size <= (24 if tier.native else 3):
        visits = block.copy()
        tier.run(_invert, visits.ravel(), leaks.copy())
        return visits
    there, back = block[:half, half:], block[half:, :half]
    first = block_visits(block[:half, :half], leaks[:half] + there.sum(axis=1), tier)
    arrivals, returns, visits = first @ there, back @ first, np.empty_like(block)
    second = block_visits(
        block[half:, half:] + back @ arrivals, leaks[half:] + returns @ leaks[:half], tier
    )
    visits[half:, half:], visits[half:, :half] = second, second @ returns
    visits[:half, half:] = crossing = arrivals @ second
    visits[:half, :half] = first + crossing @ returns
    return visits


def _invert(matrix: Vector, leaks: Vector) -> None:
    """The same for a few states, in place, by Gauss-Jordan."""
    size = len(leaks)
    for state in range(size):
        own, leaving = state * size, leaks[state]
        for column in range(state + 1, size):
            leaving += matrix[own + column]
        visits = 1 / leaving if leaving else math.inf
        matrix[own + state] = 1.0
        leaks[state] *= visits
        for column in range(size):
            matrix[own + column] *= visits
        for source in range(size):
            row, chance = source * size, matrix[source * size + state]
            if chance and source != state:
                matrix[row + state] = 0.0
                leaks[source] += chance * leaks[state]
                for column in range(size):
                    matrix[row + column] += chance * matrix[own + column]


def _through_fronts(plan: Plan, chances: Vector, work: _Work, removed: int) -> int:
    """Go on from a front that was removed in blocks, to the next that is as wide, or to the end."""
    last, entries = len(plan.rank) - 1, work.entries
    for front in range(max(removed, 0), len(plan.lows) - 1):
        low, high = plan.lows[front], plan.lows[front + 1]
        width = high - low + plan.border_starts[front + 1] - plan.border_starts[front]
        if front != removed:
            _assemble(plan, chances, work, front, width)
            if width > len(work.table.columns):
                return front
            least = dense.remove(work.table, width, min(high, last) - low)
            work.least[0] = min(work.least[0], least)
        _keep(plan, work, front, width)
    for place in range(last - 1, -1, -1):
        weight = work.table.zero
        for entry in range(entries.starts[place], entries.starts[place + 1]):
            weight += work.weights[entries.targets[entry]] * entries.chances[entry]
        work.weights[place] = weight
    return len(plan.lows) - 1


def _assemble(plan: Plan, chances: Vector, work: _Work, front: int, width: int) -> None:
    """Add up a front from the moves of its own states and the remainders of its children."""
    links, matrix, slots, borders = plan.links, work.table.matrix, work.slots, plan.borders
    low, count = plan.lows[front], plan.lows[front + 1] - plan.lows[front]
    for cell in range(width * width):
        matrix[cell] = 0.0
    for row in range(width):
        slots[low + row if row < count else borders[plan.border_starts[front] + row - count]] = row
    for row in range(count):
        state = plan.order[low + row]
        for link in range(links.starts[state], links.starts[state + 1]):
            other, move = plan.rank[links.others[link]], links.moves[link]
            if other > low + row and move < len(chances):
                matrix[row * width + slots[other]] += chances[move]
            elif other > low + row:
                matrix[slots[other] * width + row] += chances[move - len(chances)]
    child = front - 1
    while child != plan.below[front]:
        first, stack, rows = plan.border_starts[child], work.stack, work.rows
        touched = plan.border_starts[child + 1] - first
        for place in range(touched):
            rows[place] = slots[borders[first + place]]
        child = plan.below[child]
        for source in range(touched):
            row, cell = rows[source] * width, plan.tops[child + 1] + source * touched
            for target in range(touched):
                matrix[row + rows[target]] += stack[cell + target]


def _keep(plan: Plan, work: _Work, front: int, width: int) -> None:
    """Store the entries of a front's own states, and put its remainder on the stack."""
    matrix, entries = work.table.matrix, work.entries
    low, count = plan.lows[front], plan.lows[front + 1] - plan.lows[front]
    filled, border = entries.starts[low], plan.border_starts[front] - count
    for state in range(min(count, len(plan.rank) - 1 - low)):
        for row in range(state + 1, width):
            if matrix[row * width + state]:
                entries.targets[filled] = low + row if row < count else plan.borders[border + row]
                entries.chances[filled] = matrix[row * width + state]
                filled += 1
        entries.starts[low + state + 1] = filled
    top = plan.tops[plan.below[front] + 1]
    for row in range(count, width):
        for cell in range(row * width + count, (row + 1) * width):
            work.stack[top] = matrix[cell]
            top += 1
