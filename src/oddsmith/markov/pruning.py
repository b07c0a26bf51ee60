"""Leaves moves out of a chain, and tells whether what is left can go round."""

from collections.abc import Iterable

from oddsmith.markov.graph import Components, Sparse, find_components
from oddsmith.markov.tiers import Tier, Vector


def within(chain: Sparse, size: int) -> Sparse:
    """The chain without the moves to states from `size` on.

    >>> within(Sparse([0, 2, 2], [0, 1], [0.25, 0.75]), 1)
    Sparse(starts=[0, 1, 1], targets=[0], chances=[0.25])
    """
    tier = Tier.of(chain.targets)
    kept = tier.full(chain.size, 0, "int8")
    kept[:size] = tier.full(size, 1, "int8")
    return _only_into(chain, kept)


def leading_to(chain: Sparse, goals: Iterable[int]) -> Sparse:
    """The chain from state 0, without the moves to states from which no goal can be reached."""
    tier = Tier.of(chain.targets)
    hopeful = tier.full(chain.size, 0, "int8")
    for goal in goals:
        hopeful[goal] = 1
    tier.run(_mark_back, chain, find_components(chain.starts, chain.targets, [0]), hopeful)
    return _only_into(chain, hopeful)


def has_cycle(chain: Sparse) -> bool:
    """Whether a game from state 0 can be in the same state twice."""
    parts = find_components(chain.starts, chain.targets, [0])
    return bool(Tier.of(chain.targets).run(_goes_back, chain, parts))


def _only_into(chain: Sparse, kept: Vector) -> Sparse:
    copy = Sparse(*(vector.copy() for vector in chain))
    moves = Tier.of(chain.targets).run(_copy_kept, chain, kept, copy)
    return Sparse(copy.starts, copy.targets[:moves], copy.chances[:moves])


def _copy_kept(chain: Sparse, kept: Vector, copy: Sparse) -> int:
    filled = 0
    for state in range(len(kept)):
        for move in range(chain.starts[state], chain.starts[state + 1]):
            if kept[chain.targets[move]]:
                copy.targets[filled], copy.chances[filled] = (
                    chain.targets[move],
                    chain.chances[move],
                )
                filled += 1
        copy.starts[state + 1] = filled
    return filled


def _mark_back(chain: Sparse, parts: Components, marks: Vector) -> None:
    for part in range(len(parts.bounds) - 2, -1, -1):
        mark = 0
        for place in range(parts.bounds[part], parts.bounds[part + 1]):
            state = parts.states[place]
            mark |= marks[state]
            for move in range(chain.starts[state], chain.starts[state + 1]):
                mark |= marks[chain.targets[move]]
        for place in range(parts.bounds[part], parts.bounds[part + 1]):
            marks[parts.states[place]] = mark


def _goes_back(chain: Sparse, parts: Components) -> bool:
    for place in range(parts.bounds[0], len(parts.states)):
        state = parts.states[place]
        for move in range(chain.starts[state], chain.starts[state + 1]):
            if parts.places[chain.targets[move]] <= place:
                return True
    return False
