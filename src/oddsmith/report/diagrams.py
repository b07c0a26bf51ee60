"""Charts as plain data, for a reader that draws them itself, as the site does."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from oddsmith.dist import Figure
from oddsmith.dist.bands import is_numeric
from oddsmith.dist.questions import Result
from oddsmith.dist.studies.statistic import Statistic
from oddsmith.dist.studies.sweep import Sweep
from oddsmith.report.cells import printable, written
from oddsmith.report.document import Kind
from oddsmith.report.pictures import cumulative, plots
from oddsmith.report.pictures.charts import Panel, ResultsPanel
from oddsmith.report.results import band_name, short
from oddsmith.report.sweeps import by_name, kind_of, setting_name

Shape = Literal["bars", "lines", "curves", "steps-pre", "steps-post", "names", "board", "map"]
"""Lines have a dot at each point, and curves have none. Names are bars, one below another.

A map has a cell at each `x` and `y`, in the colour of its series.
"""

_MOST_SERIES = 12
_STEPS = 200


@dataclass(frozen=True)
class Point:
    """Drawn at `x` and `y`, and read as `name` and `text`. An estimate has an `interval`."""

    x: float
    y: float
    name: str
    text: str
    interval: tuple[float, float] | None = None
    cell: tuple[int, int] | None = None
    """The column and the row, on a board."""


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]


@dataclass(frozen=True)
class Diagram:
    """One pair of axes. Numeric outcomes can also be read as `at_least` and `at_most`."""

    title: str
    shape: Shape
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = "Chance"
    kind: Kind = "chance"
    at_least: "Diagram | None" = None
    at_most: "Diagram | None" = None
    ticks: Sequence[Sequence[str]] = ()
    """The names of a map's columns, and of its rows if it has several."""


def point(
    x: Any,
    value: Any,
    name: str = "",
    kind: Kind = "chance",
    spread: int = 1,
    digits: int | None = None,
) -> Point:
    """A value at `x`, drawn as its average over `spread` outcomes."""
    interval = None
    if isinstance(value, Figure):
        low, high = value.confidence()
        interval = low / spread, high / spread
    said = printable(name or short(x))
    return Point(float(x), float(value) / spread, said, written(value, kind, digits), interval)


def named_points(
    values: Iterable[tuple[str, Any]], kind: Kind = "chance", digits: int | None = None
) -> list[Point]:
    """Values for the shape "names", in the order given."""
    return [
        point(i, value, name or '""', kind, digits=digits) for i, (name, value) in enumerate(values)
    ]


def curve(name: str, chance: Callable[[float], float], end: float) -> Series:
    """A chance that changes smoothly from 0 to `end`."""
    xs = [end * step / _STEPS for step in range(_STEPS + 1)]
    return Series(name, [point(x, chance(x), f"{x:.4g}") for x in xs])


def results_diagram(
    named: Mapping[Any, Result[Any]], x_label: str = "Outcome", title: str = ""
) -> Diagram:
    """The results on one chart, grouped as their picture groups them."""
    results = list(named.values())
    alone = len(named) == 1
    names = [plots.legend_name(*pair, alone=alone, escape=written) for pair in named.items()]
    if line := plots.number_line(results):
        places = list(zip(line.middles, line.bands, line.sizes, strict=True))
        points = [
            [point(x, band.chance(result), band_name(band), spread=n) for x, band, n in places]
            for result in results
        ]
        shape: Shape = "bars" if line.suits_bars(results) else "lines"
        label = x_label + line.remarks
    else:
        grouped = plots.named_bands(results)
        points = [named_points((band_name(b), b.chance(r)) for b in grouped) for r in results]
        shape, label = "names", x_label
    diagram = Diagram(title, shape, list(map(Series, names, points)), label)
    if not is_numeric(*results):
        return diagram
    at_least, at_most = (_cumulative(diagram, results, kind, x_label) for kind in cumulative.KINDS)
    return replace(diagram, at_least=at_least, at_most=at_most)


def _cumulative(
    diagram: Diagram, results: Sequence[Result[Any]], kind: str, x_label: str
) -> Diagram:
    xs, step, remarks = cumulative.places(results, kind)
    series = [
        Series(each.name, list(map(point, xs, map(cumulative.curve(result, kind), xs))))
        for each, result in zip(diagram.series, results, strict=True)
    ]
    shape: Shape = "steps-pre" if step == "pre" else "steps-post" if step else "lines"
    return Diagram(diagram.title, shape, series, x_label + remarks, cumulative.label(kind))


def panel_diagrams(panels: Sequence[Panel]) -> list[Diagram]:
    """A diagram for each panel that shows results."""
    shown = [panel for panel in panels if isinstance(panel, ResultsPanel)]
    apart = len({tuple(panel.named) for panel in shown}) > 1
    return [
        results_diagram(p.named, p.part or "Outcome", ", ".join(p.named) if apart else "")
        for p in shown
        if any(map(len, p.named.values()))
    ]


def lines_diagram(
    lines: Mapping[str, Sequence[tuple[Any, Any]]], x_label: str, y_label: str, kind: Kind
) -> Diagram:
    """Values along a parameter, or by name if its settings are not numbers."""
    xs = list(dict.fromkeys(x for pairs in lines.values() for x, _ in pairs))
    numeric = all(type(x) in (int, float) for x in xs)
    series = [
        Series(name, [point(x if numeric else xs.index(x), y, short(x), kind) for x, y in pairs])
        for name, pairs in lines.items()
    ]
    estimated = any(at.interval for each in series for at in each.points)
    title = "Estimates, with 95% intervals" * estimated
    return Diagram(title, "lines" if numeric else "names", series, x_label, y_label, kind)


def sweep_diagrams(sweep: Sweep, statistics: Sequence[Statistic]) -> list[Diagram]:
    """Each statistic along the first parameter; then the whole results, if they are few."""
    (along, *others), results = sweep.names, list(sweep.values())
    diagrams = []
    for statistic in statistics[:_MOST_SERIES]:
        lines: dict[str, list[tuple[Any, Any]]] = {}
        for (x, *rest), value in zip(sweep._results, statistic.over(results)[0], strict=True):
            if value is not None:
                lines.setdefault(setting_name(others, rest), []).append((x, value))
        diagrams.append(lines_diagram(lines, along, statistic.label, kind_of(statistic)))
    if len(results) <= _MOST_SERIES and is_numeric(*results):
        diagrams.append(results_diagram(by_name(sweep)))
    return diagrams
