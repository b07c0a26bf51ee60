"""The questions that `oddsmith best` asks of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from oddsmith.analysis.sweep import over_grid
from oddsmith.cli.method import load_strategy
from oddsmith.cli.questions import Subject
from oddsmith.cli.studies import Answer
from oddsmith.errors import InputError
from oddsmith.report.document import Report
from oddsmith.report.topics.best.advice import advice_report, grade_report, sweep_table
from oddsmith.report.topics.best.picture import (
    draw_values,
    strategy_diagrams,
    strategy_panels,
    values_diagrams,
)
from oddsmith.report.topics.best.strategy import aim, best_report
from oddsmith.strategy.entry import best
from oddsmith.strategy.positions import Advice, Grade
from oddsmith.strategy.result import POSITIONS, Best


@dataclass(frozen=True)
class Asked:
    """A model with the options of `best`, and any position to advise on or strategy to grade."""

    subject: Subject
    options: Mapping[str, Any]
    position: tuple[list[Any], dict[str, Any]] | None
    strategy: str | None
    player: int | None

    def solved(self, setting: Mapping[str, Any] | None = None) -> Best:
        subject = replace(self.subject, params={**self.subject.params, **(setting or {})})
        found: Best = subject.ask(partial(best, **self.options))
        return found

    def answer(self, positions: int | None) -> Answer:
        """The advice or the grade, or else the whole strategy."""
        found, title = self.solved(), self.subject.title
        if self.position:
            return Answer(advice_report(self._advice(found), title))
        if self.strategy:
            report = grade_report(self._grade(found), title)
            return Answer(replace(report, notes=found.notes, subtitle=f"Exact. {aim(found)}"))
        table = found.table(positions or POSITIONS)
        return Answer(
            best_report(found, table, title),
            partial(strategy_panels, table),
            diagrams=partial(strategy_diagrams, table),
        )

    def swept(self, grid: Mapping[str, Sequence[Any]]) -> Answer:
        """The value at each setting."""
        kinds, notes, aims = set(), list[str](), list[str]()
        unadvised: list[InputError] = []

        def row(setting: dict[str, Any]) -> Any:
            found = self.solved(setting)
            kinds.add(found._is_chance)
            aims.append(aim(found))
            if found.notes and len(notes) < len(found.notes):
                where = ", ".join(f"{name}={value!r}" for name, value in setting.items())
                notes.extend(f"With {where}: {note}" for note in found.notes)
            if self.strategy:
                grade = self._grade(found)
                return {"value": found.value, "graded_value": grade.value, "gap": grade.gap}
            if not self.position:
                return {"value": found.value}
            try:
                return {"value": found.value, "best": self._advice(found).best}
            except InputError as error:  # the position may come up only at some settings
                unadvised.append(error)
                return {"value": found.value, "best": None}

        rows: dict[Any, Any] = over_grid(row, grid)._results
        if len(unadvised) == len(rows):
            raise unadvised[-1]
        table = sweep_table(list(grid), list(rows.values()), list(rows), kinds == {True})
        report = Report(self.subject.title, [], [table], notes, f"Exact. {aims[-1]}")
        return Answer(
            report,
            lambda: [partial(draw_values, table=table, swept=len(grid))],
            diagrams=partial(values_diagrams, table, len(grid)),
        )

    def _advice(self, found: Best) -> Advice:
        assert self.position
        seeing, named = self.position
        return found.advise(
            *seeing, **named | ({} if self.player is None else {"player": self.player})
        )

    def _grade(self, found: Best) -> Grade:
        assert self.strategy
        rules = found._solution.question.model.function
        return found.grade(load_strategy(self.strategy, rules), self.player)
