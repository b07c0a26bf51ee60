"""The graph of a game with choices."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from oddsmith.model.outcomes import BadOutcome
from oddsmith.model.reading import Model
from oddsmith.solver.native.exploration import Exploration
from oddsmith.solver.native.views import Views
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.choices import END, ChoiceGraph, as_number
from oddsmith.solver.paths.signals import Overrun, Unexplored
from oddsmith.solver.shortcuts.catalog import Shortcuts

_MOST_STATES = 12_000_000  # whose solving takes about 2 GB


def choice_graph(
    model: Model, totals: Mapping[str, int], budget: Budget, shortcuts: Shortcuts
) -> Iterator[ChoiceGraph | None]:
    """Explore slice by slice, giving None after each and then the graph."""
    exploration = Exploration(model, budget, totals=totals)
    while exploration.advance():
        if exploration.states > _MOST_STATES and budget.given_states == np.inf:
            raise Overrun(f"the game has over {_MOST_STATES:,} states")
        yield None
    exploration.finish()
    exploration.record(shortcuts)
    graph, size, views = exploration.graph, exploration.states, Views(exploration)
    owners, edges, values = graph.owners[:size], int(graph.starts[size]), np.zeros(size)
    if not np.isfinite(graph.rewards[:edges].sum()):
        raise Unexplored("a running total is no finite number")
    outcomes: dict[int, Any] = {}
    for end in np.flatnonzero(owners == END).tolist():
        try:
            values[end] = outcomes[end] = as_number(exploration.read(graph.states, end)[1])
        except BadOutcome:
            raise Unexplored("an outcome is no number") from None
    numbers = graph.views[:size] if len(graph.views) else np.full(size, -1, np.int32)
    if views.numbers is not None:
        numbers = np.append(views.numbers, np.int32(-1))[numbers]
    exploration.forget_states()
    yield ChoiceGraph(
        starts=graph.starts[: size + 1],
        targets=graph.targets[:edges],
        chances=graph.chances[:edges],
        rewards=graph.rewards[:edges] if len(graph.rewards) else None,
        owners=owners,
        values=values,
        views=numbers,
        view_count=views.count,
        view=views.view,
        find=views.find,
        outcome=outcomes.__getitem__,
    )
