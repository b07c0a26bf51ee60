"""Holds a user's strategy against the best one.

Each time that it leaves the best option, it loses what the two differ by under best play from then
on. Those losses, by how often the strategy itself comes to each position, add up to the whole gap.
"""

from typing import Any, NoReturn

import numpy as np

from oddsmith.errors import ModelError
from oddsmith.model.capture.binding import capture
from oddsmith.model.failures import at_line, explain
from oddsmith.model.reading import Model
from oddsmith.model.rng.decisions import View, follow
from oddsmith.model.rng.generator import Rng
from oddsmith.model.signals import Refusal
from oddsmith.solver.paths.choices import CHANCE
from oddsmith.strategy.positions import Grade, Mistake
from oddsmith.strategy.tables import Options
from oddsmith.strategy.values import flow_of, plain, values_of
from oddsmith.strategy.whole import WholeGraph


class NoDraws(Rng):
    REFUSAL = "grade() takes a strategy that does not draw. Use exact(..., strategy=)."

    def random(self) -> NoReturn:
        raise Refusal(self.REFUSAL)

    def _below(self, n: int) -> NoReturn:
        self.random()


def graded(solution: WholeGraph, model: Model, player: int) -> Grade:
    """The grade of the model's strategy for one player, while any other plays best."""
    graph, asked = solution.graph, solution.question
    table = _table_of(solution, model, player)
    flow = flow_of(graph, table)
    if flow.never_ends and asked.never_ends is None:
        raise ModelError(
            f"{model.place}: under that strategy {100 * float(flow.never_ends):.3g}% of the games "
            "never end, so it has no value. Mend it, or give best() never_ends=."
        )
    value = plain(
        values_of(graph, asked.sign, player, asked.never_ends, asked.budget, table).worth[0]
    )
    options, visits = Options(graph, solution.played, asked.sign), graph.by_view(flow.visits)
    worth, sign, mistakes = options.mean_worth(flow.visits), asked.sign_of(player), []
    for number in np.flatnonzero((table != solution.table) & (visits > 0)).tolist():
        view, places = graph.view(number), (table[number], solution.table[number])
        chosen, best = (plain(worth[options.firsts[number] + place]) for place in places)
        if abs(best - chosen) > solution.slack(best):
            taken, times = (view.options[place] for place in places), plain(visits[number])
            seeing, cost = asked.named(view), sign * (best - chosen) * times
            mistakes.append(Mistake(seeing, next(taken), next(taken), cost, times, view.line))
    mistakes.sort(key=lambda mistake: -mistake.cost)
    gap = sign * (solution.value - value)
    if abs(gap) <= solution.slack(value):
        gap, value = 0 * abs(gap), solution.value
    return Grade(value, gap, tuple(mistakes), solution.value, solution.is_chance)


def _table_of(solution: WholeGraph, model: Model, player: int) -> Any:
    """The best table, with the strategy's own option at each view that it comes to."""
    graph, table = solution.graph, solution.table.copy()
    nodes, met = np.array([0]), np.zeros(len(graph.owners), bool)
    asked = np.zeros(graph.view_count, bool)
    with capture(model, NoDraws()):
        while len(nodes):
            met[nodes] = True
            views = np.unique(graph.views[nodes[graph.owners[nodes] == player]])
            for number in views[~asked[views]].tolist():
                table[number] = _place(model, graph.view(number))
            asked[views] = True
            deciding = nodes[graph.owners[nodes] < CHANCE]
            taken = graph.starts[deciding] + table[graph.views[deciding]]
            edges = np.concatenate([taken, graph.edges_of(nodes[graph.owners[nodes] == CHANCE])])
            nodes = np.unique(graph.targets[edges])
            nodes = nodes[~met[nodes]]
    return table


def _place(model: Model, view: View) -> int:
    try:
        return view.options.index(follow(model.strategies, view))
    except Refusal as refusal:
        Refusal.latest = None
        raise ModelError(at_line(view.file, view.line, str(refusal))) from None
    except Exception as error:
        raise explain(error, model, f"The strategy was seeing {view.seeing!r}.") from error
