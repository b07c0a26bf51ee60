"""The sum of the best few of many like dice, in floats, as one matrix product for each face.

Going down the faces, row j of `above` is the polynomial for j given dice that all beat the current
face, in powers of how much they add beyond it. With m dice at that face or better, of which j are
better, a row gains the factor C(m, j) * chance**(m - j). Where m is enough, the sum is settled.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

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

    above, least, total = np.eye(kept, 1), 0, Dense.of({})
    faces = zip(pairwise([*powers, powers[-1]]), chances, worse, strict=True)
    for (power, following), chance, below in faces:
        factors = choices * (chance**placed).take(showing)
        settled = (enough * below ** placed[n - kept :: -1]) @ factors[kept:]
        total = total.plus(Dense(least, settled @ above), 1, kept * power)
        gap = power - following
        above = _slanted(factors[:kept] @ above, gap)
        least += min(gap, 0) * (kept - 1)
    return total


def _slanted(rows: Any, gap: int) -> Any:
    """The rows, each starting `gap` places further on than the one before."""
    if gap < 0:
        return _slanted(rows[::-1], -gap)[::-1].copy()
    count, width = len(rows), rows.shape[1] + gap * (len(rows) - 1)
    wider = np.zeros((count, width + gap))
    wider[:, : rows.shape[1]] = rows
    return wider.ravel()[: count * width].reshape(count, width)
