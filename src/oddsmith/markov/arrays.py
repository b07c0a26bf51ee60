"""Stationary weights of a large irreducible chain: removal or iteration, whichever is cheaper.

Each function raises FloatingPointError if the weights lie too far apart for floats.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

import numpy as np

from oddsmith.errors import TooLargeError
from oddsmith.markov import fronts
from oddsmith.markov.dissection import Plan, dissect
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import Rows, Sparse
from oddsmith.markov.iteration import settle
from oddsmith.markov.tiers import Tier, Vector

_ONE_FRONT = 700  # states; up to here a dense matrix is quicker than a plan
_FLOPS_A_MOVE = 50  # dense flops that take as long as following one sparse move
_MOST_MOVES = 2e10
_MOST_IN_DICTS = 8e6  # moves, with a state counted as several
_FEW_SWEEPS = 2000  # a plan that costs no more is not worth a gamble on iteration


@contextmanager
def unless_dicts_can(chain: Sparse, members: Vector) -> Iterator[None]:
    """Pass over a failure to solve a component, if it is small enough for the ways of `balance`."""
    try:
        yield
    except (FloatingPointError, TooLargeError) as error:
        if chain.moves_of(members) + 6 * len(members) > _MOST_IN_DICTS:
            raise error if isinstance(error, TooLargeError) else _too_far_apart() from None


def stationary(chain: Sparse, members: Vector) -> dict[int, float]:
    """The long run of a closed class."""
    members = np.sort(members)
    moves = Edges.among(chain, members)
    found = weights(moves.where(moves.sources != moves.targets), len(members))
    return dict(zip(members.tolist(), (found / found.sum()).tolist(), strict=True))


def float_weights(moves: Rows) -> list[float]:
    """The weights of a chain in dicts."""
    return list(weights(Edges.of(Sparse.of(moves)), len(moves)).tolist())


def wide_weights(moves: Rows) -> list[Decimal]:
    """The same for Decimals, by way of long doubles, which on most machines reach 1e-4932."""
    chances = np.array([str(p) for row in moves for p in row.values()], np.longdouble)
    shape = Edges.of(Sparse.of([dict.fromkeys(row, 1.0) for row in moves]))
    try:
        found = weights(shape._replace(chances=chances), len(moves))
    except FloatingPointError:
        raise _too_far_apart() from None
    return [Decimal(str(weight)) for weight in found]


def weights(moves: Edges, size: int) -> Vector:
    """The weights, on any scale, given the moves to other states."""
    if size <= _ONE_FRONT:
        return fronts.dense_weights(moves, size)
    tier = Tier.of(moves.targets, worth=10)
    return planned_weights(moves, size, dissect(moves, size, tier), tier)


def planned_weights(
    moves: Edges, size: int, plan: Plan | None, tier: Tier, *, every_state: bool = True
) -> Vector:
    """The same once a plan has been sought. For `every_state`, see `fronts.weights`."""
    sweeps = sweeps_worth(plan, len(moves.sources))
    is_dear = not plan or sweeps > _FEW_SWEEPS
    if is_dear and (found := settle(moves, size, sweeps)) is not None:
        return found
    if plan:
        return fronts.weights(moves, plan, tier, every_state=every_state)
    raise too_dense(size)


def sweeps_worth(plan: Plan | None, moves: int) -> int:
    """How many sweeps take as long as a plan, or as long as anyone will wait."""
    return int(
        plan.flops / _FLOPS_A_MOVE / moves if plan else max(_MOST_MOVES / moves, _FEW_SWEEPS)
    )


def too_dense(size: int) -> TooLargeError:
    """The error for a component that no method can solve."""
    return TooLargeError(
        f"{size:,} states all lead to each other, too densely to solve directly and too slowly to "
        "settle by iteration. Keep less in the state, or simulate it."
    )


def _too_far_apart() -> TooLargeError:
    """The error for weights that no type of number at hand can span."""
    return TooLargeError(
        "The chances of this chain's states lie too many powers of ten apart to be solved. "
        "Leave out states that are all but impossible, or simulate it."
    )
