"""Nested dissection: an order of removal that keeps the matrix of a line, ring or grid sparse.

The states at one distance from a far corner cut the chain in two. Each half is removed first, in
the same way, and the cut last. A cut, or a piece too small to cut, is removed as one front.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.markov.edges import Edges, grouped
from oddsmith.markov.tiers import Tier, Vector

_WIDEST = 9000  # states in a front; its matrix then takes 650 MB
_MOST_HUBS = 500
_MOST_FLOPS = 2e12
_MOST_ENTRIES = 3e8


class Links(NamedTuple):
    """Each state's moves in both directions."""

    starts: Vector
    others: Vector
    moves: Vector
    """The move's index, plus the number of moves if it comes from the other state."""


class Plan(NamedTuple):
    """An order of removal. Front `f` removes the ranks from `lows[f]` to `lows[f + 1]`.

    Its border is the later ranks that it touches. What is left of it, a square matrix on those,
    waits on a stack until a later front takes it up.
    """

    links: Links
    order: Vector
    rank: Vector
    lows: Vector
    border_starts: Vector
    borders: Vector
    below: Vector
    """The front whose remainder lies under this one's. Those between the two are its children."""
    tops: Vector
    """The height of the stack with the remainder of front `f` on it, at index `f + 1`."""

    @property
    def widths(self) -> Vector:
        """The number of states in each front."""
        return np.diff(self.lows) + np.diff(self.border_starts)

    @property
    def flops(self) -> float:
        """About how much arithmetic the plan takes."""
        return float(2.0 * np.diff(self.lows) @ self.widths**2)

    @property
    def entries(self) -> int:
        """The most numbers that the removal can leave behind."""
        counts = np.diff(self.lows)
        return int(counts @ (2 * self.widths - counts) // 2)


def dissect(moves: Edges, size: int, tier: Tier) -> Plan | None:
    """A plan that keeps the last state to the end, or None if the chain has no narrow cuts."""
    starts, ends = grouped(np.concatenate([moves.sources, moves.targets]), size)
    links = Links(starts, np.concatenate([moves.targets, moves.sources])[ends], ends)
    # A state such as "back to start" is near every other, and would hide all distances.
    degrees = np.sort(np.diff(starts))
    is_hub = np.diff(starts) > max(4 * degrees[size // 2] + 20, degrees[-_MOST_HUBS:][0])
    is_hub[-1] = True
    order = np.argsort(is_hub, kind="stable").astype(np.int32)
    rank, firsts = np.zeros(size, np.int32), np.full(size, -1, np.int32)
    rank[order] = np.arange(size)
    others = size - int(is_hub.sum())
    firsts[others] = 0
    leaf = 24 if tier.native else 160  # states that are not worth cutting
    if not tier.run(_cut, links, order, rank, firsts, np.zeros(2 * size, np.int32), others, leaf):
        return None
    lows = np.append(np.flatnonzero(firsts >= 0), size)
    for room in (8, 64):
        starts, below, tops = np.zeros((3, len(lows)), np.int64)
        plan = Plan(links, order, rank, lows, starts, np.empty(room * size, np.int32), below, tops)
        if tier.run(_find_borders, plan, firsts, np.full(size, -1, np.int32)):
            fits = plan.widths.max() <= _WIDEST and plan.entries <= _MOST_ENTRIES
            return plan if fits and plan.flops <= _MOST_FLOPS else None
    return None


def _cut(
    links: Links, order: Vector, rank: Vector, firsts: Vector, stack: Vector, size: int, leaf: int
) -> bool:
    """Order the first `size` ranks. False if a cut is too wide.

    At the rank where a front begins, `firsts` gets the rank where the piece that it cuts begins.
    """
    stack[0], stack[1], height = 0, size, 2
    while height:
        height -= 2
        low, high = stack[height], stack[height + 1]
        if high - low <= leaf:
            firsts[low] = low
            continue
        middle = _search(links, order, rank, low, high, stack, height)
        if middle == high:
            _swap(order, rank, low, high - 1)
            _search(links, order, rank, low, high, stack, height)
            middle, width = stack[height], stack[height + 1] - stack[height]
            if width > _WIDEST:
                return False
            for back in range(1, width + 1):
                _swap(order, rank, middle + width - back, high - back)
            high -= width
            firsts[high] = low
        if low < high:
            stack[height], stack[height + 1] = low, middle
            stack[height + 2], stack[height + 3] = middle, high
            height += 4
    return True


def _search(
    links: Links, order: Vector, rank: Vector, low: int, high: int, cut: Vector, at: int
) -> int:
    """Sort a piece by distance from its first state, and return where the states reached end.

    The bounds of the best level to cut at, or else of the whole piece, go to `cut` at `at`.
    """
    head, tail, best = low, low + 1, 0.0
    cut[at], cut[at + 1] = low, high
    while head < tail:
        worth = min(head - low, high - tail) / (tail - head)
        if worth > best:
            best, cut[at], cut[at + 1] = worth, head, tail
        level, head = head, tail
        for place in range(level, head):
            state = order[place]
            for link in range(links.starts[state], links.starts[state + 1]):
                other = rank[links.others[link]]
                if tail <= other < high:
                    _swap(order, rank, tail, other)
                    tail += 1
    return tail


def _swap(order: Vector, rank: Vector, here: int, there: int) -> None:
    first, second = order[here], order[there]
    order[here], order[there] = second, first
    rank[first], rank[second] = there, here


def _find_borders(plan: Plan, firsts: Vector, latest: Vector) -> bool:
    """Fill in the rest of a plan. False if the borders need more room."""
    links, borders, filled = plan.links, plan.borders, 0
    for front in range(len(plan.lows) - 1):
        low, high, child = plan.lows[front], plan.lows[front + 1], front - 1
        if filled + len(latest) > len(borders):
            return False
        for place in range(low, high):
            state = plan.order[place]
            for link in range(links.starts[state], links.starts[state + 1]):
                other = plan.rank[links.others[link]]
                if other >= high and latest[other] != front:
                    latest[other], borders[filled], filled = front, other, filled + 1
        while child >= 0 and plan.lows[child] >= firsts[low]:
            for place in range(plan.border_starts[child], plan.border_starts[child + 1]):
                other = borders[place]
                if other >= high and latest[other] != front:
                    latest[other], borders[filled], filled = front, other, filled + 1
            child = plan.below[child]
        count = filled - plan.border_starts[front]
        plan.below[front], plan.border_starts[front + 1] = child, filled
        plan.tops[front + 1] = plan.tops[child + 1] + count * count
    return True
