"""Tarjan's strongly connected components, and the arrays that all the routines share."""

from typing import Any, NamedTuple

DONE = 2**31 - 1


class Game(NamedTuple):
    """The edges of node `v` that may be taken are `firsts[v]` up to `lasts[v]`."""

    firsts: Any
    lasts: Any
    targets: Any
    chances: Any
    rewards: Any
    """Empty if there are none."""
    owners: Any
    zero: Any
    one: Any


class Order(NamedTuple):
    """The nodes, each after all that it leads to, except along the cycles of its component."""

    nodes: Any
    places: Any
    """The place of each node in `nodes`."""
    spans: Any
    """At the first place of a component that has a cycle, its size, and -1 at its others."""


class Search(NamedTuple):
    """Room for a depth-first search. `lows` starts as zeros."""

    lows: Any
    path: Any
    cursors: Any


def put_in_order(game: Game, order: Order, search: Search, roots: int) -> int:
    """Order all that the first `roots` nodes lead to, and return how many nodes that is.

    Until a node has its place, `places` holds its number in the search. Finished nodes wait for
    the rest of their component at the far end of `nodes`.
    """
    lows, path, cursors = search.lows, search.path, search.cursors
    if roots == len(lows) and _only_goes_forward(game):
        return _reverse(game, order)
    numbered, placed, waiting = 0, 0, len(lows)
    for root in range(roots):
        depth, entering = -1, root if lows[root] == 0 else -1
        while depth >= 0 or entering >= 0:
            if entering >= 0:
                depth += 1
                numbered += 1
                path[depth], cursors[depth] = entering, game.firsts[entering]
                lows[entering], order.places[entering] = numbered, numbered
                entering = -1
            node, edge = path[depth], cursors[depth]
            while edge < game.lasts[node] and lows[game.targets[edge]] > 0:
                lows[node] = min(lows[node], lows[game.targets[edge]])
                edge += 1
            if edge < game.lasts[node]:
                cursors[depth], entering = edge, game.targets[edge]
                continue
            depth -= 1
            waiting -= 1
            order.nodes[waiting] = node
            if lows[node] == order.places[node]:
                size = _close(game, order, lows, placed, waiting)
                placed += size
                waiting += size
    return placed


def _only_goes_forward(game: Game) -> bool:
    """Whether each edge leads to a later node or to an end, as in a game that counts its moves."""
    for node in range(len(game.firsts)):
        for edge in range(game.firsts[node], game.lasts[node]):
            target = game.targets[edge]
            if target <= node and game.firsts[target] < game.lasts[target]:
                return False
    return True


def _reverse(game: Game, order: Order) -> int:
    """Place the ends, and then the other nodes from the last, which reads memory in its order."""
    placed = 0
    for has_edges in range(2):
        for node in range(len(game.firsts) - 1, -1, -1):
            if int(game.firsts[node] < game.lasts[node]) == has_edges:
                order.nodes[placed], order.places[node] = node, placed
                placed += 1
    return placed


def _close(game: Game, order: Order, lows: Any, placed: int, waiting: int) -> int:
    """Place the component whose root was the last to finish, with the root last."""
    nodes, root = order.nodes, order.nodes[waiting]
    size = 1
    while waiting + size < len(lows) and order.places[nodes[waiting + size]] > lows[root]:
        size += 1
    for at in range(size // 2):
        other = waiting + size - 1 - at
        node = nodes[other]
        nodes[other] = nodes[waiting + at]
        nodes[waiting + at] = node
    for at in range(size):
        node = nodes[waiting + at]
        nodes[placed + at], order.places[node], lows[node] = node, placed + at, DONE
        order.spans[placed + at] = -1
    order.spans[placed] = size if size > 1 else 0
    for edge in range(game.firsts[root], game.lasts[root]):
        if game.targets[edge] == root:
            order.spans[placed] = size
    return size
