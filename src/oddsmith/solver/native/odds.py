"""The odds of a game, from its graph. A game without end is followed until little is left."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from oddsmith.compiler.routines import compiled
from oddsmith.markov.sparse import Sparse, absorb_sparse
from oddsmith.model.reading import Model
from oddsmith.solver.explore.games import Odds
from oddsmith.solver.native.exploration import Exploration
from oddsmith.solver.native.graph import ENDED
from oddsmith.solver.native.machine import REJECTED
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import Unexplored
from oddsmith.solver.paths.weights import SMALLEST
from oddsmith.solver.shortcuts.catalog import Shortcuts

_FIRST_LOOK = 50_000
_BITS = 2**53 - 1


def game_odds(
    model: Model, tolerance: float, budget: Budget, shortcuts: Shortcuts
) -> Iterator[Odds | None]:
    """Explore a game slice by slice, giving None after each and then the answer."""
    exploration, look_at, waited = Exploration(model, budget), _FIRST_LOOK, 0
    while waiting := exploration.advance():
        if exploration.done >= look_at:
            look_at, is_closing, waited = 2 * exploration.done, waiting < 0.9 * waited, waiting
            if not is_closing and not compiled(_strays)(_chain(exploration), exploration.done):
                odds = _solved(exploration, budget)
                if odds.missing <= tolerance:
                    break
        yield None
    else:
        exploration.finish()
        odds = _solved(exploration, budget)
    exploration.record(shortcuts)
    yield odds


def _chain(exploration: Exploration) -> Sparse:
    """The graph so far, in which the states that wait are absorbing."""
    graph, done = exploration.graph, exploration.done
    starts, edges = graph.starts[: exploration.states + 1].astype(np.int64), graph.starts[done]
    starts[done:] = edges
    return Sparse(starts, graph.targets[:edges], graph.chances[:edges])


def _solved(exploration: Exploration, budget: Budget) -> Odds:
    graph, done = exploration.graph, exploration.done
    fate = absorb_sparse(chain := _chain(exploration), charge=budget.charge)
    if chain.chances.min(initial=1.0) < SMALLEST:
        sure = np.flatnonzero(chain.chances >= SMALLEST)
        rest = Sparse(sure.searchsorted(chain.starts), chain.targets[sure], chain.chances[sure])
        if not absorb_sparse(rest, charge=budget.charge).never_ends <= fate.never_ends + 1e-12:
            raise Unexplored("a loop of it is left only by chances too small for a float")
    outcomes = defaultdict[Any, float](float)
    for state in np.flatnonzero((graph.owners[:done] == ENDED) & (fate.mass[:done] > 0)).tolist():
        cut, outcome = exploration.read(graph.states, state)
        if cut != REJECTED:
            outcomes[outcome] += float(fate.mass[state])
    missing, endless = float(fate.mass[done:].sum()), float(fate.never_ends)
    total = sum(outcomes.values()) + missing + endless
    if total < SMALLEST:
        raise Unexplored("too few of its games meet what it requires")
    shares = {outcome: mass / total for outcome, mass in outcomes.items()}
    return Odds(shares, missing / total, endless / total)


def _strays(chain: Sparse, done: int) -> bool:
    """Whether some random games come to a state that waits, in which case solving is of no use."""
    state, seed = 0, 1
    for _ in range(done):
        edge, last = chain.starts[state], chain.starts[state + 1] - 1
        seed = seed * 6364136223846793005 + 1442695040888963407
        point = (seed >> 11 & _BITS) / _BITS
        while edge < last and point >= chain.chances[edge]:
            point, edge = point - chain.chances[edge], edge + 1
        state = chain.targets[edge] if edge <= last else 0
        if state >= done:
            return True
    return False
