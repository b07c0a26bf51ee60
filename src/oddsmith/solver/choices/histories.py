"""The fallback for a game that cannot be frozen: the tree of all its paths, which merges none."""

from collections.abc import Callable, Hashable
from typing import Any

from oddsmith.model.rng.decisions import Table, View
from oddsmith.model.signals import Rejected
from oddsmith.solver.choices.nodes import Arrival, Nodes
from oddsmith.solver.paths.choices import as_number
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import Crash, Overrun

_LONGEST = 400  # draws and decisions in one game


class Histories(Table):
    """As a strategy, it takes every option in turn."""

    def __init__(self, chooser: Chooser, reason: str) -> None:
        self._chooser, self._reason = chooser, reason
        self.nodes = Nodes(chooser.numbers)
        self.rejects = False
        self._views: dict[int, View] = {}
        """Those of the present path, by their places in it."""
        self._children: list[dict[int, tuple[int, Any]]] = [{}]
        self._labels: dict[int, Any] = {}

    def choose(self, view: View) -> Hashable:
        chooser = self._chooser
        if chooser._at > _LONGEST:
            raise self._endless()
        self._views[chooser._at] = view
        branches = [(option, chooser.numbers.one) for option in view.options]
        option: Hashable = chooser.choose(list, branches)
        return option

    def explore(self, play: Callable[[], Any]) -> None:
        """Add the node of each history."""
        for finished, _ in self._chooser.paths(lambda: self._follow(play), False):
            if not finished:
                raise self._endless()
        for number, children in enumerate(self._children):
            label = self._labels.get(number)
            if type(label) is View:
                arrivals: list[Arrival] = [child for child, _ in children.values()]
                self.nodes.decision(self.nodes.number_of(label), arrivals)
            elif label is Rejected:
                self.nodes.chance({0: self._chooser.numbers.one})
            elif children:
                self.nodes.chance(dict(children.values()))
            else:
                self.nodes.end(label)

    def _follow(self, play: Callable[[], Any]) -> bool:
        self._views.clear()
        outcome: Any
        try:
            outcome = as_number(play())
        except Rejected:
            outcome, self.rejects = Rejected, True
        except Exception as error:
            raise Crash(error) from None
        node = 0
        for at, step in enumerate(self._chooser.script or ()):
            if at in self._views:
                self._labels[node] = self._views[at]
            children = self._children[node]
            if step.taken not in children:
                children[step.taken] = len(self._children), step.options[step.taken][1]
                self._children.append({})
                self._chooser.budget.spend(1)
            node = children[step.taken][0]
        self._labels[node] = outcome
        return True

    def _endless(self) -> Overrun:
        return Overrun(f"its games go on too long to follow path by path, and {self._reason}")
