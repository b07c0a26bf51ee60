"""Who can keep the game in a component for ever, and who can be sure to leave it."""

from math import inf
from typing import Any, NamedTuple

from oddsmith.solver.paths.choices import CHANCE
from oddsmith.strategy.routines.components import Game, Order

BOTH = -1


class Aims(NamedTuple):
    """What is asked. The `leader` chooses a strategy, and the other player replies to it."""

    sign: int
    """1 if player 0 wants the outcome large, and else -1."""
    leader: int
    rivals: int
    """Whether the other player has any decision."""
    endless: Any
    """What endless play is worth. An infinity counts it against the leader."""
    slack: Any
    """The share of a value that may be rounding."""
    mixed: int
    """Whether gains and losses may cancel."""


def sign_of(aims: Aims, player: int) -> int:
    return aims.sign if player == 0 else -aims.sign


def taking(game: Game, worth: Any, edge: int) -> Any:
    """What an edge is worth."""
    if len(game.rewards):
        return game.rewards[edge] + worth[game.targets[edge]]
    return worth[game.targets[edge]]


def beats(a: Any, b: Any, slack: Any, floor: Any) -> Any:
    """Whether `a` is above `b` by more than rounding. `floor` is the size of what cancelled."""
    return a > b and (a == inf or b == -inf or a - b > slack * (abs(a) + abs(b) + floor))


def head_for_exits(
    game: Game, order: Order, aims: Aims, ranks: Any, picks: Any, worth: Any, first: int
) -> None:
    """Pick moves by which the leader leaves for certain. Rank -1 marks where none does."""
    size, doomed = order.spans[first], 1
    while doomed:
        ranked = 1
        for i in range(size):
            ranks[i] = min(ranks[i], 0)
        while ranked:
            ranked, doomed = 0, 0
            for i in range(size):
                if ranks[i] == 0:
                    ranks[i] = _rank(game, order, aims, ranks, picks, worth, first, first + i)
                    ranked += ranks[i] > 0
                    doomed += ranks[i] == 0
            if not doomed:
                return
        for i in range(size):
            if ranks[i] == 0:
                ranks[i] = -1


def _rank(
    game: Game, order: Order, aims: Aims, ranks: Any, picks: Any, worth: Any, first: int, place: int
) -> int:
    """The steps to a way out, or 0 if none is sure yet."""
    node, least = order.nodes[place], 0
    owner = game.owners[node]
    for edge in range(game.firsts[node], game.lasts[node]):
        target = game.targets[edge]
        rank = -1 if worth[target] == aims.endless else 1
        if order.places[target] >= first:
            rank = ranks[order.places[target] - first]
        if owner != aims.leader and (rank < 0 or (rank == 0 and owner != CHANCE)):
            return 0
        if rank > 0 and (least == 0 or rank + 1 < least):
            least, picks[node] = rank + 1, edge
    return least


def keep_inside(
    game: Game,
    order: Order,
    aims: Aims,
    marks: Any,
    picks: Any,
    worth: Any,
    first: int,
    player: int,
    floor: Any,
) -> int:
    """Have a player stay for ever wherever that is better, and return at how many nodes.

    With `BOTH`, only count the nodes from which the two together could stay.
    """
    size, sign, dropped, kept = order.spans[first], sign_of(aims, player), 1, 0
    for i in range(size):
        now = sign * worth[order.nodes[first + i]]
        marks[i] = player == BOTH or beats(sign * aims.endless, now, aims.slack, floor)
    while dropped:
        dropped, kept = 0, 0
        for i in range(size):
            if marks[i]:
                node = order.nodes[first + i]
                if _way_in(game, order, aims, marks, picks, worth, first, player, floor, node) < 0:
                    marks[i] = 0
                    dropped += 1
                kept += marks[i]
        dropped = min(dropped, kept)
    for i in range(size):
        node = order.nodes[first + i]
        if marks[i] and game.owners[node] == player:
            picks[node] = _way_in(
                game, order, aims, marks, picks, worth, first, player, floor, node
            )
    for i in range(size):
        marks[i] = 0
    return kept


def _way_in(
    game: Game,
    order: Order,
    aims: Aims,
    marks: Any,
    picks: Any,
    worth: Any,
    first: int,
    player: int,
    floor: Any,
    node: int,
) -> int:
    """An edge that stays among the marked nodes, or -1 if the game may leave them here."""
    owner, found = game.owners[node], -1
    for edge in range(game.firsts[node], game.lasts[node]):
        if owner != CHANCE and player != BOTH:
            sign = sign_of(aims, owner)
            if owner == aims.leader and owner != player and edge != picks[node]:
                continue
            if beats(sign * worth[node], sign * taking(game, worth, edge), aims.slack, floor):
                continue
        place = order.places[game.targets[edge]] - first
        if place >= 0 and marks[place]:
            found = edge
        elif owner == CHANCE or (player != BOTH and owner != player):
            return -1
    return found
