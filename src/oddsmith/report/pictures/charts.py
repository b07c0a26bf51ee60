"""Chooses the panels of a chart, and lays them out under the user's title and labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from oddsmith.dist import Estimate
from oddsmith.dist.bands import is_numeric
from oddsmith.dist.parts import only_part, parts_of
from oddsmith.dist.questions import Result
from oddsmith.dist.studies.statistic import Statistic, by_scale, choose_statistics
from oddsmith.errors import InputError
from oddsmith.report.pictures import canvas, cumulative
from oddsmith.report.pictures.convergence import draw_convergence
from oddsmith.report.pictures.plots import draw_results

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Panel = Callable[["Axes"], None]

KINDS = ("bars", "lines", "heat-map", *cumulative.KINDS, "convergence")
_MOST_PANELS = 12
_MOST_STACKED = 3


@dataclass(frozen=True)
class Chart:
    """What the user chose. Whatever is None is chosen to suit the results."""

    kind: str | None = None
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in (None, *KINDS):
            raise InputError(f"There is no chart {self.kind!r}. Choose from {', '.join(KINDS)}.")

    @property
    def is_cumulative(self) -> bool:
        return self.kind in cumulative.KINDS

    @property
    def of_whole_results(self) -> bool:
        """Whether it draws each result as a curve, and not one statistic of each."""
        return self.is_cumulative or self.kind == "convergence"

    def figure(self, panels: Sequence[Panel], title: str = "") -> "Figure":
        """A new figure, under `title` unless the user gave one."""
        figure = canvas.figure(*size(panels))
        self.draw(figure.add_subplot(), panels, title)
        return figure

    def draw(self, ax: "Axes", panels: Sequence[Panel], title: str = "") -> None:
        """Share the room of `ax` among the panels. It keeps the first."""
        axes = _split(ax, len(panels))
        title = canvas.plain(title if self.title is None else self.title)
        if title and len(axes) > 1 and len(axes) == len(ax.figure.axes):
            ax.figure.suptitle(title, wrap=True)
        elif title:
            ax.set_title(title, wrap=True)
        for each, panel in zip(axes, panels, strict=True):
            panel(each)
            for axis, label in ((each.xaxis, self.xlabel), (each.yaxis, self.ylabel)):
                if label is not None:
                    axis.set_label_text(canvas.plain(label) + _caveat(axis.get_label_text()))


def _caveat(label: str) -> str:
    """What our own label said of bands or of estimates, which the user's must say too."""
    start = max(label.find(words) for words in ("(estimates", "(in bands", "(averaged in bands"))
    return f"\n{label[start:]}" if start >= 0 else ""


def _shape(panels: int) -> tuple[int, int]:
    if panels > _MOST_PANELS:
        raise InputError(
            f"The chart would have {panels} panels, and {_MOST_PANELS} fit. Ask for fewer "
            "statistics or settings."
        )
    return (panels, 1) if panels <= _MOST_STACKED else (-(-panels // 2), 2)


def size(panels: Sequence[Panel]) -> tuple[float, float]:
    """The width and height of a figure for these panels, in inches."""
    rows, columns = _shape(len(panels))
    return 8.0 if columns == 1 else 12.0, 1.7 + 2.8 * rows


def _split(ax: "Axes", panels: int) -> "list[Axes]":
    if panels == 1:
        return [ax]
    if (place := ax.get_subplotspec()) is None:
        raise InputError(f"This chart has {panels} panels. Give ax= a subplot, or leave it out.")
    cells = place.subgridspec(*_shape(panels))
    ax.set_subplotspec(cells[0])
    return [ax, *(ax.figure.add_subplot(cells[i]) for i in range(1, panels))]


def by_part(
    named: Mapping[Any, Result[Any]], statistics: Sequence[Statistic], *, numbers: bool
) -> dict[str | None, Mapping[Any, Result[Any]]]:
    """The results for each part that the statistics are about, or for all; None is the whole."""
    places = parts_of(*named.values())
    asked = [statistic.part for statistic in statistics if statistic.part]
    parts: dict[str | None, Mapping[Any, Result[Any]]] = {
        part: {label: only_part(result, places[part]) for label, result in named.items()}
        for part in asked or places
    }
    if numbers:
        parts = {part: each for part, each in parts.items() if is_numeric(*each.values())}
    return parts or {None: named}


def result_panels(
    named: Mapping[Any, Result[Any]], kind: str | None, statistics: Sequence[Statistic] = ()
) -> list[Panel]:
    """The results side by side, in a panel for each part of the outcome."""
    if kind == "heat-map":
        raise InputError("A heat map needs two swept parameters. Sweep them, or draw bars.")
    if kind == "convergence":
        if not all(isinstance(result, Estimate) for result in named.values()):
            raise InputError(
                "Only a simulation converges. Ask for one with --trials, or simulate()."
            )
        runs = {label: r.convergence() for label, r in named.items() if isinstance(r, Estimate)}
        return convergence_panels(runs, statistics)
    parts = by_part(named, statistics, numbers=kind in cumulative.KINDS)
    return [ResultsPanel(each, kind, part) for part, each in parts.items()]


@dataclass(frozen=True)
class ResultsPanel:
    """A panel of results, or of one part of their outcomes."""

    named: Mapping[Any, Result[Any]]
    kind: str | None
    part: str | None

    def __call__(self, ax: "Axes") -> None:
        if self.kind in cumulative.KINDS:
            cumulative.draw_cumulative(ax, self.named, self.kind)
        else:
            draw_results(ax, self.named, self.kind)
        if self.part and ax.get_xlabel().startswith("Outcome"):
            ax.set_xlabel(ax.get_xlabel().replace("Outcome", canvas.plain(self.part), 1))
        elif self.part:
            ax.set_ylabel(canvas.plain(self.part))


def convergence_panels(
    runs: Mapping[Any, Sequence[Estimate]], statistics: Sequence[Statistic]
) -> list[Panel]:
    """A panel for the statistics of each scale."""
    last = [stage for stages in runs.values() for stage in stages[-1:]]
    groups = by_scale(statistics or choose_statistics([], last)) or [[]]
    return [partial(draw_convergence, runs=runs, statistics=group) for group in groups]
