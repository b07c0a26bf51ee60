"""Where a chain ends up, and its long run, as dicts of the states that matter."""

from dataclasses import dataclass
from fractions import Fraction

from oddsmith.dist.ratios import added
from oddsmith.markov import balance
from oddsmith.markov.graph import Number, Rows, Sparse, Start, as_list, nonzero
from oddsmith.markov.sparse import absorb_sparse
from oddsmith.markov.tiers import Charge, Vector

_FEW = 150  # states, which are solved as quickly in dicts


@dataclass(frozen=True)
class Absorption:
    """The fate of the starting probability."""

    ends: dict[int, Number]
    """The mass that stops at each absorbing state."""
    traps: list[tuple[list[int], Number]]
    """Each closed class of states that is entered and never left, with its mass."""
    visits: dict[int, Number]
    """The expected number of steps taken from each of the other states."""
    never_ends: Number
    """The mass in all the traps."""

    @property
    def steps(self) -> Number:
        """The expected number of steps until an absorbing state or a trap is entered."""
        visits = self.visits.values()
        return added(visits) if isinstance(self.never_ends, Fraction) else sum(visits)


def absorb(
    rows: Rows | Sparse,
    start: Start,
    *,
    fractions: bool = False,
    charge: Charge = lambda work: None,
) -> Absorption:
    """Follow the probability from `start` until it is absorbed or trapped.

    >>> ruin = [{}, {0: 0.5, 2: 0.5}, {1: 0.5, 3: 0.5}, {}]
    >>> fate = absorb(ruin, 1)
    >>> round(fate.ends[3], 12), round(fate.steps, 12), fate.never_ends
    (0.333333333333, 2.0, 0.0)
    """
    chain = Sparse.of(rows, fractions=fractions)
    fate = absorb_sparse(chain, start, fractions=fractions, every_visit=True, charge=charge)
    traps = [(as_list(members), caught) for members, caught in fate.traps]
    return Absorption(nonzero(fate.mass), traps, nonzero(fate.visits), fate.never_ends)


def closed_classes(
    rows: Rows | Sparse, start: Start, *, fractions: bool = False
) -> list[tuple[Number, dict[int, Number]]]:
    """The chance of each closed class or absorbing state, and its stationary distribution.

    >>> closed_classes([{1: 0.25, 2: 0.75}, {}, {3: 1.0}, {2: 1.0}], 0)
    [(0.25, {1: 1}), (0.75, {2: 0.5, 3: 0.5})]
    """
    chain = Sparse.of(rows, fractions=fractions)
    fate = absorb_sparse(chain, start, fractions=fractions)
    classes = [(mass, {state: 1}) for state, mass in nonzero(fate.mass).items()]
    for members, caught in fate.traps:
        classes.append((caught, _stationary(chain, members, fractions)))
    return classes


def long_run(rows: Rows | Sparse, start: Start, *, fractions: bool = False) -> dict[int, Number]:
    """The expected share of all time that is spent in each state, leaving out shares of zero.

    >>> long_run([{1: 1.0}, {2: 1.0}, {1: 1.0}], 0)
    {1: 0.5, 2: 0.5}
    """
    return {
        state: p
        for caught, shares in closed_classes(rows, start, fractions=fractions)
        for state, share in shares.items()
        if (p := caught * share)
    }


def _stationary(chain: Sparse, members: Vector, fractions: bool) -> dict[int, Number]:
    """The long run of one closed class."""
    if not isinstance(members, list) and len(members) > _FEW:
        from oddsmith.markov import arrays

        with arrays.unless_dicts_can(chain, members):
            return arrays.stationary(chain, members)
    states = as_list(members)
    found = balance.stationary(balance.split(chain, states)[0], fractions)
    return dict(zip(states, found, strict=True))
