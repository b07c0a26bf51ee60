"""Finds the strategy for the decision that is being compiled."""

from typing import Any

from oddsmith.compiler.build import constants
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.primitive_table import lowers
from oddsmith.compiler.layout.values import Value, known
from oddsmith.compiler.library import intrinsics
from oddsmith.model.rng.decisions import Table

_MOST_VIEWS = 300_000  # the interpreter plays any game that comes to a rarer one


@lowers(intrinsics.strategy_of)
def _strategy_of(cx: Context, player: Value) -> Value:
    strategy = (cx.findings.strategies or (None, None))[known(player)]
    if isinstance(strategy, Table):
        key, memo = ("moves", id(strategy)), cx.findings.memo
        if key not in memo:
            memo[key] = _by_decision(strategy)
        strategy = memo[key].get((*cx.place, known(player)))
    return constants.constant(cx, strategy)


def _by_decision(table: Table) -> dict[tuple[Any, ...], dict[Any, int]]:
    found: dict[tuple[Any, ...], dict[Any, int]] = {}
    for view, option in table.moves(_MOST_VIEWS).items():
        found.setdefault(view[:3], {})[view.options, view.seeing] = view.options.index(option)
    return found
