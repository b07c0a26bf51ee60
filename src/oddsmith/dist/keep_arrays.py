"""The sum of the best few of many like dice, in floats, as one matrix product for each face.

Going down the faces, row j of `above` is the polynomial for j given dice that all beat the current
face, in powers of how much they add beyond it. With m dice at that face or better, of which j are
better, a row gains the factor C(m, j) * chance**(m - j). Where m is enough, the sum is settled.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from oddsmith.dist.polynomials import Dense


def best_of(n: int, kept: int, powers: Sequence[int], chances: Sequence[float]) -> Dense:
    """The `kept` best of `n` dice, whose faces add these powers, the best face first."""
    placed, before = np.arange(n + 1), np.arange(kept)
    showing = np.maximum(placed[:, None] - before, 0)
    choices = np.ones((n + 1, kept))
    (showing[:, :-1] / before[1:]).cumprod(1, out=choices[:, 1:])
    enough = ((n - placed[:-1]) / placed[1:]).cumprod()[kept - 1 :]  # C(n, m) from m = kept
    worse = list(accumulate(reversed(chances), initial=0.0))[-2::-1]

    # In `sums`, row j has the total of j dice, after a margin. Each face reads it at its own slant.
    margin = (kept - 1) * max(powers)
    length = 2 * margin + 1
    sums, product = np.zeros(margin + kept * (length + max(powers))), np.empty(kept * (margin + 1))
    sums[margin], total = 1, Dense.of({})
    low = high = powers[0]
    for power, chance, below in zip(powers, chances, worse, strict=True):
        low, high = min(low, power), max(high, power)
        least, width = (kept - 1) * (low - power), (kept - 1) * (high - low) + 1
        above = sums[margin + least :][: kept * (length + power)].reshape(kept, -1)[:, :width]
        factors = choices * (chance**placed).take(showing)
        settled = (enough * below ** placed[n - kept :: -1]) @ factors[kept:]
        total = total.plus(Dense(least, settled @ above), 1, kept * power)
        above[:] = np.matmul(factors[:kept], above, out=product[: above.size].reshape(kept, -1))
    return total
