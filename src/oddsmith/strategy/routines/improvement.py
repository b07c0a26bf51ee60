"""The best choices, from the end of the game backwards.

Outside cycles one look at a node settles it. In a component with a cycle, choices are solved
exactly and then improved, until no move gains: the reply first, and then the leader's. They start
as a way to end the game for certain, and change only for a real gain. So ties break towards an
end, and play that stops ending shows a loop that gains without limit.
"""

from math import inf
from typing import Any

from oddsmith.solver.paths.choices import CHANCE, END
from oddsmith.strategy.routines.components import Game, Order
from oddsmith.strategy.routines.elimination import NO_ROOM, SOLVED, Rows, eliminate
from oddsmith.strategy.routines.staying import (
    BOTH,
    Aims,
    beats,
    head_for_exits,
    keep_inside,
    sign_of,
    taking,
)

UNSETTLED = -3
STATUS, MAY_STAY = 0, 1
"""The places in `found`."""
_MOST_ROUNDS = 10_000


def settle_nodes(
    game: Game, order: Order, sign: int, picks: Any, worth: Any, first: int, last: int
) -> None:
    """Settle the nodes at some places, none of which is on a cycle."""
    for place in range(first, last):
        node = order.nodes[place]
        owner = game.owners[node]
        if owner == CHANCE:
            worth[node] = _mean(game, worth, node)
        elif owner != END:
            way, pick = sign if owner == 0 else -sign, game.firsts[node]
            for edge in range(pick + 1, game.lasts[node]):
                if way * taking(game, worth, edge) > way * taking(game, worth, pick):
                    pick = edge
            picks[node], worth[node] = pick, taking(game, worth, pick)


def settle(
    game: Game,
    order: Order,
    aims: Aims,
    rows: Rows,
    picks: Any,
    worth: Any,
    found: Any,
    first: int,
    last: int,
) -> int:
    """Settle the components that begin before `last`, and return the place that comes next.

    If one cannot be settled, `found[STATUS]` says why, or is a node on a loop that gains.
    """
    found[STATUS] = SOLVED
    while first < last:
        if order.spans[first] == 0:
            settle_nodes(game, order, aims.sign, picks, worth, first, first + 1)
            first += 1
            continue
        if aims.rivals and not found[MAY_STAY]:
            staying = keep_inside(
                game, order, aims, rows.marks, picks, worth, first, BOTH, game.zero
            )
            found[MAY_STAY] = staying
        found[STATUS] = _settle_cycles(game, order, aims, rows, picks, worth, first)
        if found[STATUS] != SOLVED:
            break
        first += order.spans[first]
    return first


def _settle_cycles(
    game: Game, order: Order, aims: Aims, rows: Rows, picks: Any, worth: Any, first: int
) -> int:
    must_end = abs(aims.endless) == inf
    for i in range(order.spans[first]):
        rows.ranks[i] = 0
        picks[order.nodes[first + i]] = game.firsts[order.nodes[first + i]]
    is_solved = 0
    if must_end and first and not aims.rivals:
        is_solved = _guess(game, order, aims, rows, picks, worth, first)
    if must_end and not is_solved:
        head_for_exits(game, order, aims, rows.ranks, picks, worth, first)
    for _ in range(_MOST_ROUNDS):
        if not is_solved:
            status = eliminate(game, order, rows, picks, worth, first, aims.endless)
            if status == NO_ROOM or (must_end and status != SOLVED):
                return status
        is_solved = 0
        floor = _cancelled(game, order, picks, worth, first) if aims.mixed else game.zero
        changed = 0
        for turn in range(1 - aims.rivals, 2):
            player = aims.leader if turn else 1 - aims.leader
            if not changed:
                changed = _improve(
                    game, order, aims, rows.ranks, picks, worth, first, player, floor
                )
            if not changed and not must_end:
                changed = keep_inside(
                    game, order, aims, rows.marks, picks, worth, first, player, floor
                )
        if not changed:
            return SOLVED
    return UNSETTLED


def _guess(
    game: Game, order: Order, aims: Aims, rows: Rows, picks: Any, worth: Any, first: int
) -> int:
    """Solve for the moves that are best if coming round again is worth what the last node was.

    Neighbours tend to be alike, so this saves rounds. Returns whether those moves end the game.
    """
    last = first + order.spans[first]
    for place in range(first, last):
        worth[order.nodes[place]] = worth[order.nodes[first - 1]]
    settle_nodes(game, order, aims.sign, picks, worth, first, last)
    ends = int(eliminate(game, order, rows, picks, worth, first, aims.endless) == SOLVED)
    for place in range(first, last):
        ends &= abs(worth[order.nodes[place]]) < inf
    return ends


def _improve(
    game: Game,
    order: Order,
    aims: Aims,
    ranks: Any,
    picks: Any,
    worth: Any,
    first: int,
    player: int,
    floor: Any,
) -> int:
    """Count the player's changes of move in one sweep, in which each node sees the gains so far."""
    changed = 0
    for i in range(order.spans[first]):
        node = order.nodes[first + i]
        owner = game.owners[node]
        if ranks[i] < 0:
            continue
        if owner == CHANCE:
            if changed:
                worth[node] = _mean(game, worth, node)
            continue
        sign, pick = sign_of(aims, owner), picks[node]
        if owner == player or player == aims.leader:
            for edge in range(game.firsts[node], game.lasts[node]):
                held = sign * taking(game, worth, pick)
                if beats(sign * taking(game, worth, edge), held, aims.slack, floor):
                    pick = edge
        changed += owner == player and pick != picks[node]
        picks[node], worth[node] = pick, taking(game, worth, pick)
    return changed


def _mean(game: Game, worth: Any, node: int) -> Any:
    total = game.zero
    for edge in range(game.firsts[node], game.lasts[node]):
        total += game.chances[edge] * taking(game, worth, edge)
    return total


def _cancelled(game: Game, order: Order, picks: Any, worth: Any, first: int) -> Any:
    """The smaller of the largest gain and the largest loss that go into a component's values."""
    gain, loss = game.zero, game.zero
    for place in range(first, first + order.spans[first]):
        node = order.nodes[place]
        by_chance = game.owners[node] == CHANCE
        low = game.firsts[node] if by_chance else picks[node]
        for edge in range(low, game.lasts[node] if by_chance else low + 1):
            chance = game.chances[edge] if by_chance else game.one
            later = chance * worth[game.targets[edge]]
            now = chance * game.rewards[edge] if len(game.rewards) else game.zero
            if abs(later) != inf:
                gain, loss = max(gain, max(now, later)), max(loss, -min(now, later))
    return min(gain, loss)
