"""Runs a loop over a pool or a deal on NumPy columns, for all the games in it at once.

Such a loop has few lines and a great many (game, branch) pairs, each of which costs a microsecond
in Python. Here a variable is a column with a row for each game:

    branch        repeat each row for each count that the next face may have
    arithmetic    run the body on whole columns; an `if` sends rows down different ways
    merge         add up the rows that have become equal, and go round again

Only whole numbers and booleans are worked on. At any line that is not plainly safe (a call, a
large number, a zero divisor), the rows become ordinary games again and carry on from that very
line in Python. So this can change the speed of an answer, but not the answer.
"""

from collections import Counter
from math import prod
from typing import TYPE_CHECKING, Any

from oddsmith.solver.lowering.segments.cuts import Point
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.bulk.shape import loop_at

if TYPE_CHECKING:
    from oddsmith.solver.explore.running import Run

_WORTH_IT = 600  # branches in one round
_FEW_GAMES = 8


def run_in_bulk(run: "Run", head: Point, batch: dict[Any, Weight]) -> dict[Any, Weight]:
    """Take games through the loop at `head` if that pays. Returns those that wait there still."""
    shortcuts = run.chooser.assumptions.shortcuts
    if len(batch) < _FEW_GAMES or not shortcuts.allows("bulk"):
        return batch
    loop = loop_at(run.program, head)
    if loop is None or loop.given_up:
        return batch
    pools, branches = run.program.unit.context.runtime["_o_pools"], 0
    for cursor, games in Counter([key[loop.slot] for key in batch]).items():
        if cursor and branches < _WORTH_IT:
            parts = pools.zipped(cursor) or [cursor]
            branches += games * prod([len(pools.advance(at)) for at in parts])
    if branches < _WORTH_IT:
        return batch

    shortcuts.count("bulk", run.program.file, head.node.line)
    from oddsmith.solver.shortcuts.bulk.rounds import Rounds

    return Rounds(run, head, loop).finish(batch)
