"""`plot`: picks the picture that suits what it is given."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from oddsmith.dist import Estimate
from oddsmith.dist.questions import Result
from oddsmith.dist.studies.search import Search
from oddsmith.dist.studies.sensitivity import Sensitivity
from oddsmith.dist.studies.statistic import choose_statistics
from oddsmith.dist.studies.sweep import Sweep
from oddsmith.errors import InputError
from oddsmith.report.pictures.charts import Chart, Panel, convergence_panels, result_panels, size
from oddsmith.report.pictures.curves import draw_curves
from oddsmith.report.pictures.sweep_plots import sweep_panels
from oddsmith.report.search import draw_searches
from oddsmith.report.sensitivity import draw_sensitivity
from oddsmith.report.sweeps import by_name
from oddsmith.report.topics.best.picture import strategy_panels
from oddsmith.strategy.positions import StrategyTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(
    *results: Any,
    ax: "Axes | None" = None,
    kind: str | None = None,
    stat: str | Sequence[str] = (),
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> "Axes":
    """Draw one result or several, and return the Matplotlib axes (the first, of several panels).

    Estimates get their 95% intervals. To name the results in the legend, pass one dict of them.
    It also draws a sweep, a search, a sensitivity, best play, continuous answers and beliefs.
    `kind` is "bars", "lines", "heat-map", "at-least", "at-most" or "convergence", and `stat` names
    the statistics of a sweep or of a convergence.

    >>> from oddsmith.dist import Dist
    >>> d6 = Dist(range(1, 7))
    >>> plot({"2d6": 2 @ d6, "d12": Dist(range(1, 13))}, kind="at-least").get_ylabel()
    'Chance of this or more'
    """
    chart = Chart(kind, title, xlabel, ylabel)
    panels = _panels(results, chart, [stat] if isinstance(stat, str) else stat)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=size(panels), layout="constrained")[1]
    chart.draw(ax, panels)
    return ax


def _panels(results: tuple[Any, ...], chart: Chart, stats: Sequence[str]) -> Sequence[Panel]:
    only = results[0] if len(results) == 1 else None
    only = only.table() if only is not None and hasattr(only, "advise") else only
    if isinstance(only, StrategyTable):
        return strategy_panels(only)
    if isinstance(only, Sweep) and not chart.of_whole_results:
        return sweep_panels(only, choose_statistics(stats, list(only.values())), chart.kind, None)
    named: dict[Any, Any] = {f"Result {i + 1}": result for i, result in enumerate(results)}
    if isinstance(only, Sweep | dict):
        named = by_name(only) if isinstance(only, Sweep) else only
    given = list(named.values())
    if given and all(isinstance(result, Result) for result in given):
        return result_panels(named, chart.kind, choose_statistics(stats, given) if stats else ())
    if given and all(map(_is_history, given)) and chart.kind in (None, "convergence"):
        last = [stage for stages in given for stage in stages[-1:]]
        return convergence_panels(named, choose_statistics(stats, last))
    if given and (chart.kind or stats):
        raise InputError("kind= and stat= go with a Dist, an Estimate or a sweep. Leave them out.")
    if isinstance(only, Sensitivity):
        return [partial(draw_sensitivity, found=only)]
    if given and all(isinstance(result, Search) for result in given):
        return [partial(draw_searches, named={"": only} if isinstance(only, Search) else named)]
    if given and all(hasattr(result, "cdf") for result in given):
        return [partial(draw_curves, named=named)]
    raise InputError("plot() takes results of one kind, a dict of them by name, or a sweep.")


def _is_history(given: object) -> bool:
    return isinstance(given, tuple) and all(isinstance(stage, Estimate) for stage in given)
