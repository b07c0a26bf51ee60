"""The linear algebra of Markov chains whose states are numbered from 0.

`rows[i]` maps each state that can follow state `i` to its probability, and an empty row is an
absorbing state. Any other row is taken to sum to 1. A `Sparse` holds the same in three vectors.

    graph        cuts the chain into strongly connected components
    sparse       passes probability through them in order; `absorption` does so for rows
    values       pulls rewards back through them
      dense        solves a small component, on a matrix
      passing      solves a large one in arrays, by sweeps, by `multigrid` or with `arrays`
      balance      solves any in dicts, fractions too: by `reduction`, and then with `arrays`
    arrays       chooses between
      dissection   and fronts: states removed in dense blocks, for lines, rings and grids
      iteration    for well-mixed chains, where removal would fill the matrix
    pruning      leaves moves out
    stepping     follows the chain step by step
    tiers        runs the loops of all these as machine code, or as they stand

No step subtracts, so a float answer is never negative and has a small relative error, however
tiny the probability or stiff the chain.
"""

from oddsmith.markov.absorption import Absorption, absorb, closed_classes, long_run
from oddsmith.markov.graph import Sparse, components
from oddsmith.markov.pruning import has_cycle, leading_to, within
from oddsmith.markov.stepping import advance, arrivals

__all__ = [
    "Absorption",
    "Sparse",
    "absorb",
    "advance",
    "arrivals",
    "closed_classes",
    "components",
    "has_cycle",
    "leading_to",
    "long_run",
    "within",
]
