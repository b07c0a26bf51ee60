"""Solves a component under fixed choices, by removing its nodes in their order.

Each node's row comes to name only later nodes, which are those that a cycle goes back to, so a
turn of Pig has rows of one entry. A row is scaled by the sum of its ways on, and never by one less
its way back: no chance is subtracted, and a way out of 1e-18 is not lost.
"""

from typing import Any, NamedTuple

from oddsmith.solver.paths.choices import CHANCE
from oddsmith.strategy.routines.components import Game, Order

SOLVED, NO_ROOM = -1, -2


class Rows(NamedTuple):
    """Row `i` has what was put into it from `lowers[i]` on, and what is left from `uppers[i]`."""

    columns: Any
    weights: Any
    lowers: Any
    uppers: Any
    leaks: Any
    """The chance to leave the component before any later node."""
    totals: Any
    """What the row was divided by, which is 0 at the last node of a closed class."""
    open: Any
    """The columns of the row in hand, whose weights are in `sums`."""
    sums: Any
    marks: Any
    ranks: Any
    """Below 0 at a node whose value is that of endless play, whatever its row."""


def eliminate(
    game: Game, order: Order, rows: Rows, picks: Any, worth: Any, first: int, endless: Any
) -> int:
    """Fill in `worth` for a component. Returns a node of a closed class, if there is one."""
    size, used, closed = order.spans[first], 0, SOLVED
    for i in range(size):
        node = order.nodes[first + i]
        count, leak, gain, low, high = 0, game.zero, game.zero, picks[node], picks[node] + 1
        if rows.ranks[i] < 0:
            high, leak, gain = low, game.one, endless
        elif game.owners[node] == CHANCE:
            low, high = game.firsts[node], game.lasts[node]
        for edge in range(low, high):
            chance = game.chances[edge] if game.owners[node] == CHANCE else game.one
            target = game.targets[edge]
            if len(game.rewards):
                gain += chance * game.rewards[edge]
            if order.places[target] < first:
                leak += chance
                gain += chance * worth[target]
            else:
                count = _add(rows, count, order.places[target] - first, chance)
        rows.lowers[i] = used
        while _put_least_last(rows, count) < i:
            count -= 1
            j = rows.open[count]
            share, rows.marks[j] = rows.sums[j], 0
            if used < len(rows.columns):
                rows.columns[used], rows.weights[used] = j, share
                used += 1
            leak += share * rows.leaks[j]
            gain += share * worth[order.nodes[first + j]]
            for at in range(rows.uppers[j], rows.lowers[j + 1]):
                count = _add(rows, count, rows.columns[at], share * rows.weights[at])
        total = leak
        for at in range(count):
            rows.marks[rows.open[at]] = 0
            if rows.open[at] != i:
                total += rows.sums[rows.open[at]]
        if used + count >= len(rows.columns):
            return NO_ROOM
        rows.uppers[i], rows.totals[i] = used, total
        if total == 0:
            closed, rows.leaks[i], worth[node] = node, game.one, endless
            continue
        rows.leaks[i], worth[node] = leak / total, gain / total
        for at in range(count):
            j = rows.open[at]
            if j != i:
                rows.columns[used], rows.weights[used] = j, rows.sums[j] / total
                used += 1
    rows.lowers[size] = used
    for i in range(size - 1, -1, -1):
        for at in range(rows.uppers[i], rows.lowers[i + 1]):
            later = worth[order.nodes[first + rows.columns[at]]]
            worth[order.nodes[first + i]] += rows.weights[at] * later
    return closed


def _add(rows: Rows, count: int, column: int, weight: Any) -> int:
    if rows.marks[column]:
        rows.sums[column] += weight
        return count
    rows.open[count], rows.sums[column], rows.marks[column] = column, weight, 1
    return count + 1


def _put_least_last(rows: Rows, count: int) -> int:
    if not count:
        return len(rows.open)
    last = rows.open[count - 1]
    for at in range(count - 1):
        if rows.open[at] < last:
            other = rows.open[at]
            rows.open[at] = last
            last = other
    rows.open[count - 1] = last
    return int(last)


def pass_on(game: Game, order: Order, visits: Any, last: int) -> None:
    """Move the visits through a graph that has no cycle. Each decision must have one edge."""
    for place in range(last - 1, -1, -1):
        _send(game, order, visits, order.nodes[place], place)


def pass_through(
    game: Game, order: Order, rows: Rows, visits: Any, spare: Any, last: int, lost: Any
) -> int:
    """The same with cycles, adding to `lost[0]` what never leaves one.

    Returns 0, or else the place to start from again once `rows` has more room.
    """
    while last > 0:
        first = last - 1
        while order.spans[first] < 0:
            first -= 1
        size = order.spans[first]
        if size and eliminate(game, order, rows, game.firsts, spare, first, game.zero) == NO_ROOM:
            return last
        for i in range(size):
            here = visits[order.nodes[first + i]]
            for at in range(rows.uppers[i], rows.lowers[i + 1]):
                visits[order.nodes[first + rows.columns[at]]] += here * rows.weights[at]
        for i in range(size - 1, -1, -1):
            node = order.nodes[first + i]
            if rows.totals[i] == 0:
                lost[0] += visits[node]
                continue
            visits[node] /= rows.totals[i]
            for at in range(rows.lowers[i], rows.uppers[i]):
                visits[order.nodes[first + rows.columns[at]]] += visits[node] * rows.weights[at]
        for place in range(first, last):
            _send(game, order, visits, order.nodes[place], first)
        last = first
    return 0


def _send(game: Game, order: Order, visits: Any, node: int, below: int) -> None:
    for edge in range(game.firsts[node], game.lasts[node]):
        if order.places[game.targets[edge]] < below:
            chance = game.chances[edge] if game.owners[node] == CHANCE else game.one
            visits[game.targets[edge]] += visits[node] * chance
