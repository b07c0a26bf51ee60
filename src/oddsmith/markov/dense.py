"""State reduction on a small matrix, held row after row in one vector. All of these are routines.

A component of `size` states takes `size + 1` rows and columns. The last column has each state's
chance of leaving the component, and the last row is for the mass that enters it.
"""

from typing import NamedTuple

from oddsmith.markov.graph import Components, Number, Sparse
from oddsmith.markov.tiers import Tier, Vector

FLOAT_SPAN = 1e-280
"""What underflows is negligible beside a flow that is this share of the largest, or more."""


class Table(NamedTuple):
    """Room for a matrix with up to `len(columns)` rows."""

    matrix: Vector
    columns: Vector
    weights: Vector
    zero: Number
    span: Number

    @classmethod
    def of(cls, tier: Tier, zero: Number = 0.0) -> "Table":
        """As large as this tier solves faster here than by any other method."""
        width = 300 if tier.native else 8
        vectors = tier.full(width**2, zero), tier.full(width, 0, "int32"), tier.full(width, zero)
        return cls(*vectors, zero, FLOAT_SPAN if isinstance(zero, float) else zero)

    def suits_any(self, parts: Components) -> bool:
        """Whether it may be of use on any component. If not, its routines need no compiling."""
        if isinstance(parts.bounds, list):
            return True
        sizes = parts.bounds[1:] - parts.bounds[:-1]
        return bool(((sizes > 1) & (sizes < len(self.columns))).any())


def load(table: Table, chain: Sparse, parts: Components, low: int, high: int) -> None:
    """Write the moves of the component at these places.

    Row 0 is the state at `high - 1`: removing the deepest of a search first adds the fewest moves.
    """
    matrix, size = table.matrix, high - low
    for cell in range((size + 1) * (size + 1)):
        matrix[cell] = table.zero
    for row in range(size):
        state = parts.states[high - 1 - row]
        for move in range(chain.starts[state], chain.starts[state + 1]):
            column = high - 1 - parts.places[chain.targets[move]]
            matrix[row * (size + 1) + (column if column >= 0 else size)] += chain.chances[move]


def remove(table: Table, width: int, count: int) -> Number:
    """Remove the first `count` states. Returns the least chance of leaving one, and stops at 0.

    That chance is left on the diagonal. Below it are the visits that the state gets from one visit
    to each later state, and to its right are its moves to those.
    """
    matrix, columns, least = table.matrix, table.columns, table.zero + 1
    for state in range(count):
        own, leaving, moves = state * width, table.zero, 0
        for column in range(state + 1, width):
            if matrix[own + column]:
                leaving += matrix[own + column]
                columns[moves] = column
                moves += 1
        if leaving <= table.span:
            return table.zero
        matrix[own + state], least = leaving, min(least, leaving)
        for source in range(state + 1, width):
            row = source * width
            if matrix[row + state]:
                visits = matrix[row + state] = matrix[row + state] / leaving
                for move in range(moves):
                    matrix[row + columns[move]] += visits * matrix[own + columns[move]]
    return least


def push(table: Table, size: int, least: Number) -> bool:
    """After `remove`, set the weights to each state's visits. False if floats cannot span them."""
    matrix, weights = table.matrix, table.weights
    fewest = total = weights[size] = table.zero + 1
    for state in range(size - 1, -1, -1):
        visits = table.zero
        for source in range(state + 1, size + 1):
            visits += weights[source] * matrix[source * (size + 1) + state]
        weights[state], fewest, total = visits, min(fewest, visits), total + visits
    spanned: bool = fewest * least > total * table.span
    return spanned


def pull(table: Table, size: int) -> None:
    """After `remove`, turn the weights from each state's reward into the total until it leaves."""
    matrix, weights, width = table.matrix, table.weights, size + 1
    for state in range(size):
        for earlier in range(state):
            weights[state] += matrix[state * width + earlier] * weights[earlier]
    for state in range(size - 1, -1, -1):
        for later in range(state + 1, size):
            weights[state] += matrix[state * width + later] * weights[later]
        weights[state] /= matrix[state * width + state]
