"""The questions that models and rolls of dice answer alike: statistics, sweeps and searches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, count, product
from pathlib import Path
from typing import Any

from oddsmith.analysis.search import search_with
from oddsmith.analysis.sweep import naming, over_grid
from oddsmith.cli.output import Picture, note, show
from oddsmith.dist import Dist, Estimate
from oddsmith.dist.bands import is_numeric
from oddsmith.dist.questions import as_key
from oddsmith.dist.studies.statistic import Statistic, choose_statistics, one_statistic
from oddsmith.dist.studies.sweep import Sweep
from oddsmith.dist.studies.target import Target
from oddsmith.errors import InputError
from oddsmith.report.comparison import outcomes_side_by_side
from oddsmith.report.diagrams import Diagram, panel_diagrams, sweep_diagrams
from oddsmith.report.document import Report
from oddsmith.report.pictures.charts import Chart, Panel, convergence_panels, result_panels
from oddsmith.report.pictures.sweep_plots import sweep_panels
from oddsmith.report.results import result_report
from oddsmith.report.search import draw_searches, search_report
from oddsmith.report.statistics import with_curves, with_statistics
from oddsmith.report.sweeps import by_name, setting_name, sweep_report

Ask = Callable[[dict[str, Any], int], Dist | Estimate]
"""The result at a setting. Calls with different numbers draw differently, if they simulate."""


@dataclass(frozen=True)
class Wanted:
    """What to say of the results, and how to draw them."""

    stats: Sequence[str]
    target: Target | None
    chart: Chart


@dataclass(frozen=True)
class Answer:
    """What to print and draw, and whether the command should end in failure all the same."""

    report: Report
    panels: Callable[[], Sequence[Panel]] | None = None
    failed: bool = False
    diagrams: Callable[[], Sequence[Diagram]] | None = None
    """For a chart whose panels are not of whole results."""

    def show(self, chart: Chart, format: str, plot: Path | None) -> None:
        panels, report = self.panels, self.report
        if panels and (plot or chart.kind):
            panels()  # a chart that does not suit is refused before anything is printed
        pictures = []
        if panels:
            diagrams = self.diagrams or (lambda: panel_diagrams(panels()))
            pictures = [Picture(lambda: chart.figure(panels(), report.title), plot, diagrams)]
        told = report
        if chart.title:  # what was asked stays in sight
            subtitle = f"{report.title}. {report.subtitle or ''}".strip()
            told = replace(report, title=chart.title, subtitle=subtitle)
        show(told, format, *pictures)
        is_styled = chart.xlabel or chart.ylabel or (chart.kind and not chart.is_cumulative)
        if is_styled and not plot and format != "html":
            note("To see the chart, add --plot FILE or --format html.")


def cut_short(found: object) -> bool:
    """Whether Ctrl-C stopped this simulation."""
    return getattr(found, "partial", False)


def single(found: Dist | Estimate, title: str, wanted: Wanted) -> Answer:
    """One distribution or, if any are named, only its statistics."""
    named, kind = {title: found}, wanted.chart.kind
    statistics = choose_statistics(wanted.stats, [found]) if wanted.stats else []
    report = result_report(found, title)
    if statistics:
        report = with_statistics(report, found, statistics)

    def panels() -> list[Panel]:
        drawn = result_panels(named, kind, statistics)
        stages = found.convergence() if isinstance(found, Estimate) and not kind else ()
        if len(stages) > 1 and len(drawn) == 1:
            drawn += convergence_panels({title: stages}, statistics)
        return drawn

    return Answer(with_curves(report, named, wanted.chart, statistics), panels, cut_short(found))


def swept(
    cases: Mapping[str, Ask], grid: Mapping[str, Sequence[Any]], title: str, wanted: Wanted
) -> Answer:
    """Each case over a grid of settings; with no grid, the cases side by side."""
    axis, labels, target = _axis(grid), list(cases), wanted.target

    def ask(setting: dict[str, Any]) -> Dist | Estimate:
        label = setting.get(axis, labels[0])
        return cases[label]({name: setting[name] for name in grid}, labels.index(label))

    several = len(cases) > 1
    sweep = replace(over_grid(ask, {**grid, axis: labels} if several else grid), _of_cases=several)
    results, named = list(sweep.values()), by_name(sweep)
    statistics = choose_statistics(wanted.stats, results)
    if target is not None:
        target.check(one_statistic(wanted.stats, results))
    elif not (grid or wanted.stats) and is_numeric(*results):
        statistics = choose_statistics(["mean", "std", "median"], results)
    report = sweep_report(sweep, title, statistics, target)
    asked = statistics if wanted.stats or target else []
    if not grid:
        table = outcomes_side_by_side(named)
        report = replace(report, tables=[*report.tables, table.unseen() if asked else table])
    panels = partial(_panels, sweep, statistics, asked, wanted)
    diagrams = partial(sweep_diagrams, sweep, statistics) if grid or asked else None
    report = with_curves(report, named, wanted.chart, asked)
    return Answer(report, panels, cut_short(results[-1]), diagrams)


def _panels(
    sweep: Sweep, statistics: Sequence[Statistic], asked: Sequence[Statistic], wanted: Wanted
) -> Sequence[Panel]:
    only_cases = sweep._of_cases and len(sweep.names) == 1
    if wanted.chart.of_whole_results or (only_cases and not asked):
        return result_panels(by_name(sweep), wanted.chart.kind, asked)
    return sweep_panels(sweep, statistics, wanted.chart.kind, wanted.target)


def searched(
    cases: Mapping[str, Ask],
    along: Mapping[str, Sequence[Any]],
    grid: Mapping[str, Sequence[Any]],
    title: str,
    wanted: Wanted,
) -> Answer:
    """A search along one parameter, for each case and each setting of the grid."""
    if wanted.target is None:
        raise InputError("--search needs --target: a value such as 70%, or max or min.")
    several = len(cases) > 1
    names = [*grid, *[_axis({**grid, **along})] * several]
    searches = {}
    for *values, label in product(*grid.values(), cases):
        fixed = dict(zip(grid, values, strict=True))
        key = (*as_key(values), *[label] * several)
        with naming(dict(zip(names, key, strict=True))):
            ask = afresh(cases[label], fixed)
            searches[key] = search_with(ask, along, wanted.target, wanted.stats)
    named = {setting_name(names, key): found for key, found in searches.items()}
    return Answer(
        search_report(searches, title, names), lambda: [partial(draw_searches, named=named)]
    )


def afresh(ask: Ask, fixed: Mapping[str, Any]) -> Callable[[dict[str, Any]], Dist | Estimate]:
    """`ask` with new draws for each call. Half an answer is no use here, so Ctrl-C stops it all."""
    calls = count()

    def answer(setting: dict[str, Any]) -> Dist | Estimate:
        if cut_short(found := ask({**fixed, **setting}, next(calls))):
            raise KeyboardInterrupt
        return found

    return answer


def distinct(labels: Sequence[str]) -> list[str]:
    """The labels, with a number after any that is there more than once."""
    return [
        f"{label} ({labels[:i].count(label) + 1})" if labels.count(label) > 1 else label
        for i, label in enumerate(labels)
    ]


def check_apart(flags: Mapping[str, Mapping[str, Any]]) -> None:
    """Refuse a parameter that two flags both give."""
    for (a, first), (b, second) in combinations(flags.items(), 2):
        if both := sorted(first.keys() & second.keys()):
            raise InputError(f"{both[0]} is in both {a} and {b}. Keep one.")


def _axis(parameters: Mapping[str, Any]) -> str:
    return "case_" if "case" in parameters else "case"
