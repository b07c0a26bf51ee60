"""Solves one strongly connected component, by the method that suits its size and numbers.

Every question is put as the stationary weights of an irreducible chain. A component that can be
left gets one more state, "outside", which takes what leaves and sends it in again.
"""

import decimal
import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial

from oddsmith.dist.ratios import like
from oddsmith.errors import TooLargeError
from oddsmith.markov.dense import FLOAT_SPAN
from oddsmith.markov.graph import Number, Sparse
from oddsmith.markov.reduction import Reduction

Moves = list[dict[int, Number]]

# A walk that drifts along 2,000 states has weights 1e600 apart, which no float can span.
_WIDE = decimal.Context(prec=19, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_SMALL = 150  # states; below this, importing NumPy costs more than it saves
_FEW_FRACTIONS = 8  # states; likewise for flint
_MOST_FRACTIONS = 4000  # states in one dense rational system


def split(chain: Sparse, members: list[int]) -> tuple[Moves, list[list[tuple[int, Number]]]]:
    """Each member's moves to other members, numbered afresh, and its moves out of the component."""
    place = {state: i for i, state in enumerate(members)}
    inside: Moves = [{} for _ in members]
    outside: list[list[tuple[int, Number]]] = [[] for _ in members]
    for state, within, beyond in zip(members, inside, outside, strict=True):
        for successor, p in chain.row(state):
            if (other := place.get(successor)) is None:
                beyond.append((successor, p))
            elif successor != state:
                within[other] = within[other] + p if other in within else p
    return inside, outside


def stationary(moves: Moves, fractions: bool) -> list[Number]:
    """The stationary distribution of an irreducible chain, given its moves to other states."""
    weights = _weights(moves, fractions)
    with decimal.localcontext(_WIDE):
        total = sum(weights)
        return [w / total if fractions else float(w / total) for w in weights]


def passage(
    moves: Moves, entering: list[Number], leaks: list[Number], fractions: bool
) -> tuple[list[Number], list[Number]]:
    """The expected visits to each state of a component, and the mass that leaves from each."""
    outside, total = len(moves), sum(entering)
    for row, leak in zip(moves, leaks, strict=True):
        if leak:
            row[outside] = leak
    moves.append({state: mass / total for state, mass in enumerate(entering) if mass})
    *weights, unit = _weights(moves, fractions)
    if fractions:
        *weights, unit = (like(total, weight) for weight in (*weights, unit))
    elif isinstance(unit, Decimal):
        with decimal.localcontext(_WIDE):
            wide = [w / unit * Decimal(total) for w in weights]
            leaving = [float(v * Decimal(leak)) for v, leak in zip(wide, leaks, strict=True)]
        return [float(v) for v in wide], leaving
    visits = [w / unit * total for w in weights]
    return visits, [v * leak for v, leak in zip(visits, leaks, strict=True)]


def _weights(moves: Moves, fractions: bool) -> list[Number]:
    """Stationary weights on any scale: Fractions, floats, or Decimals where floats run out."""
    if fractions:
        return _rational_weights(moves)
    try:
        return _reduced_weights(moves, wide=False)
    except (FloatingPointError, ZeroDivisionError):
        pass
    with decimal.localcontext(_WIDE) as context:
        return _reduced_weights(_converted(moves, context.create_decimal), wide=True)


def _converted(moves: Moves, number: Callable[[Number], Number]) -> Moves:
    return [{state: number(p) for state, p in row.items()} for row in moves]


def _reduced_weights(moves: Moves, *, wide: bool) -> list[Number]:
    """Remove the cheap states here, and leave the core to arrays.

    In a large chain only tails and corridors go at first, as removing them adds no moves. Wider
    ones are slow to remove in Python, and go only if the core proves too much.
    """
    if len(moves) > _SMALL:
        with suppress(TooLargeError):
            return _removing(moves, dearest=4, wide=wide)
    return _removing(moves, dearest=900 if wide or len(moves) <= _SMALL else 150, wide=wide)


def _removing(moves: Moves, dearest: int, *, wide: bool) -> list[Number]:
    reduction = Reduction([dict(row) for row in moves], dearest, budget=4e7)
    core = reduction.core()
    if len(core) > 1:
        from oddsmith.markov import arrays

        weights = reduction.restore((arrays.wide_weights if wide else arrays.float_weights)(core))
    else:
        weights = reduction.restore([Decimal(1) if wide else 1.0])
    # Whatever underflowed on the way is negligible if every state's flow is far above it.
    if not wide and not min(weights) * reduction.least_exit > sum(weights) * FLOAT_SPAN:
        raise FloatingPointError
    return weights


def _rational_weights(moves: Moves) -> list[Fraction]:
    if len(moves) <= _FEW_FRACTIONS:
        plain = _converted(moves, partial(like, Fraction(0)))
        return Reduction(plain, math.inf, math.inf).restore([Fraction(1)])
    from flint import fmpq, fmpq_mat

    # Sparse removal pays for a gcd at every step, and flint's p-adic solver only at the end.
    rows = _converted(moves, partial(like, fmpq(0)))
    reduction = Reduction(rows, 4 if len(moves) <= 600 else 200, budget=3e6)
    core = reduction.core()
    size = len(core) - 1
    if size > _MOST_FRACTIONS:
        raise TooLargeError(
            f"{len(moves):,} states all lead to each other, which is too many to solve in "
            "fractions. Leave out fractions=True."
        )
    # The last state's weight is 1; every other state's flow out equals its flow in.
    system, entering = fmpq_mat(size, size), fmpq_mat(size, 1)
    for state, row in enumerate(core[:size]):
        system[state, state] = sum(row.values())
        for successor, p in row.items():
            if successor < size:
                system[successor, state] = -p
    for successor, p in core[size].items():
        entering[successor, 0] = p
    solution = system.solve(entering).entries() if size else []
    return [like(Fraction(0), w) for w in reduction.restore([*solution, fmpq(1)])]
