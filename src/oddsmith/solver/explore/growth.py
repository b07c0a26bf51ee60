"""Forecasts a loop's work from its growth, so that a hopeless one is given up early."""

import ast
from collections.abc import Collection
from typing import Any

from oddsmith.solver.lowering.segments.cuts import Point
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.states.thawing import Key

_FURTHEST = 30  # turns


class Growth:
    """The turns of one loop so far: the games that began each, and the work done before it."""

    def __init__(self, head: Point, budget: Budget) -> None:
        self._head, self._budget = head, budget
        self._turns: list[tuple[int, int]] = []

    def turn(self, games: Collection[Key]) -> None:
        """Raise if the next turns, growing as the last did, would be far beyond the budget.

        Growth often levels off, so the forecast reaches only half as far as the loop has come.
        """
        budget, turns = self._budget, self._turns
        if turns and len(games) < turns[-1][0]:
            turns.clear()
        turns.append((len(games), budget.work - budget.reused))
        if len(turns) < 3 or not budget.forecasts or not self._runs_its_course():
            return
        (older, _), (old, before), (new, now) = turns[-3:]
        rate = min(new / old, old / older)
        ahead = min(len(turns) // 2, _FURTHEST, *(self._turns_left(key) for key in games))
        budget.foresee((now - before) * new / old * sum(rate**turn for turn in range(ahead)))

    def _runs_its_course(self) -> bool:
        """Whether this is a `for` with no `break` or `return`, which might end all its games."""
        head, test = self._head.node, self._head.node.next
        if not (head.bounded and test and test.next):
            return False
        body = [test.next]
        for node in body:
            if not head.number <= node.number <= head.last:
                return False
            body += [after for after in node.successors if after is not head and after not in body]
        return True

    def _turns_left(self, key: Key) -> int:
        """What a loop over a range has left to count. Any other may end at once."""
        test: Any = self._head.node.next
        values = dict(zip(self._head.variables, key, strict=False))
        match test.code, test.next.code:
            case ast.Name(left), ast.AugAssign():
                return int(values[left])
            case ast.Compare(ast.Name(at), [ast.Lt()], [ast.Name(stop)]), _:
                return int(values[stop] - values[at])
        return 0
