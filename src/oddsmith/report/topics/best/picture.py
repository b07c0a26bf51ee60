"""Draws a strategy as a map, in which each position has the colour of its best option."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from oddsmith.dist.questions import sorted_if_possible
from oddsmith.errors import InputError
from oddsmith.report.cells import name, written
from oddsmith.report.diagrams import Diagram, Point, Series, lines_diagram
from oddsmith.report.document import Table
from oddsmith.report.pictures import canvas
from oddsmith.report.pictures.charts import Panel
from oddsmith.report.topics.best.merging import Move, Sheet, sheets
from oddsmith.strategy.positions import StrategyTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PANELS = 6
_MOST_NAMES, _MOST_NUMBERS = 16, 400
_MOST_COLOURS = 6


def strategy_panels(table: StrategyTable) -> Sequence[Panel]:
    """A panel for each decision."""
    if not table:
        raise InputError("No game comes to a decision, so there is no strategy to draw.")
    return [partial(_draw, sheet=sheet) for sheet in sheets(table)][:_MOST_PANELS]


def draw_values(ax: "Axes", table: Table, swept: int) -> None:
    """The value along the first of the `swept` parameters, with a line for each of the rest."""
    lines = _values(table, swept)
    for (label, points), style in zip(lines.items(), canvas.styles(len(lines)), strict=True):
        xs = [x if type(x) in (int, float) else canvas.plain(x) for x, _ in points]
        ax.plot(xs, [float(y) for _, y in points], label=canvas.plain(label), **style)
    first, value = table.columns[0], table.columns[swept]
    canvas.tidy(ax, chance="y" if value.kind == "chance" else None)
    ax.set(xlabel=canvas.plain(first.title), ylabel=value.title)
    canvas.legend(ax)


def values_diagrams(table: Table, swept: int) -> list[Diagram]:
    """The same as data."""
    first, value = table.columns[0], table.columns[swept]
    return [lines_diagram(_values(table, swept), str(first.title), str(value.title), value.kind)]


def _values(table: Table, swept: int) -> dict[str, list[tuple[Any, Any]]]:
    lines: dict[str, list[tuple[Any, Any]]] = {}
    for row in table.rows:
        for column, cell in zip(table.columns, row, strict=True):
            if column.key in ("value", "graded_value"):
                others = zip(table.columns[1:swept], row[1:swept], strict=True)
                whose = "Best play" if column.key == "value" else "The strategy"
                label = ", ".join([whose, *(f"{c.title}={name(x)}" for c, x in others)])
                lines.setdefault(label, []).append((row[0], cell))
    return lines


class _Map(NamedTuple):
    """The part of a decision that is drawn: a place for each value, and the move in each cell."""

    sheet: Sheet
    remarks: list[str]
    ticks: list[dict[Any, int]]
    cells: dict[tuple[int, ...], Move]
    options: list[Any]
    """Those that have a colour of their own."""
    is_scale: bool


def _map(sheet: Sheet) -> _Map:
    sheet = sheet.at(sheet.slices()[0])
    remarks = [sheet.heading]
    ticks = [_ticks(sheet, at, remarks) for at in range(len(sheet.axes))]
    cells = {
        (*(places[value] for places, value in zip(ticks, key, strict=True)), 0, 0)[:2]: move
        for key, move in sheet.moves.items()
        if all(value in places for places, value in zip(ticks, key, strict=True))
    }
    options = list(sorted_if_possible({move.options[0]: None for move in cells.values()}))
    is_scale = len(options) > _MOST_COLOURS and all(type(o) in (int, float) for o in options)
    if len(options) > _MOST_COLOURS and not is_scale:
        often = Counter(move.options[0] for move in cells.values()).most_common(_MOST_COLOURS)
        options = [option for option, _ in often]
    return _Map(sheet, remarks, ticks, cells, options, is_scale)


def strategy_diagrams(table: StrategyTable) -> list[Diagram]:
    """The same maps as data, with a series for each option."""
    diagrams = []
    for sheet, remarks, ticks, cells, options, _ in map(_map, islice(sheets(table), _MOST_PANELS)):
        names = [[written(value) for value in places] for places in ticks]
        titles = [axis.title for axis in sheet.axes]
        points: dict[str, list[Point]] = {written(option): [] for option in options}
        for (x, y), move in cells.items():
            seen = (f"{t} = {each[at]}" for t, each, at in zip(titles, names, (x, y), strict=False))
            best = written(move.options[0]) if move.options[0] in options else "another"
            text = written(move.name) + ", or another" * move.is_tied
            points.setdefault(best, []).append(Point(x, y, ", ".join(seen), text))
        series = list(map(Series, points, points.values()))
        x_label, y_label = (*titles, "", "")[:2]
        if ticks:
            diagrams.append(
                Diagram(", ".join(remarks), "map", series, x_label, y_label, ticks=names)
            )
    return diagrams


def _draw(ax: "Axes", sheet: Sheet) -> None:
    import numpy as np
    from matplotlib.colors import ListedColormap

    sheet, remarks, ticks, cells, options, is_scale = _map(sheet)
    codes = {option: option if is_scale else at for at, option in enumerate(options)}
    width, height = (*map(len, ticks), 1, 1)[:2]
    image = np.full((height, width), np.nan)
    for (x, y), move in cells.items():
        image[y, x] = codes.get(move.options[0], len(options))
    colours = [*canvas.PALETTE[: len(options)], canvas.PALETTE[-1]]
    scale: dict[str, Any] = {
        "cmap": ListedColormap(colours),
        "vmin": -0.5,
        "vmax": len(colours) - 0.5,
    }
    is_small = max(width, height) <= 2 * _MOST_NAMES
    mesh = ax.pcolormesh(
        np.arange(width + 1) - 0.5,
        np.arange(height + 1) - 0.5,
        image,
        **({"cmap": canvas.HEAT} if is_scale else scale),
        **({"edgecolors": "white", "linewidth": 0.5} if is_small else {"rasterized": True}),
    )
    if is_scale:
        ax.figure.colorbar(mesh, ax=ax, label="Best option")
    else:
        labels = [*options, *["another"] * bool((image == len(options)).any())]
        for label, colour in zip(labels, colours, strict=False):
            ax.fill([], [], color=colour, label=canvas.plain(label))
    if is_small and (ties := [at for at, move in cells.items() if move.is_tied]):
        dot: dict[str, Any] = {"color": "white", "edgecolors": canvas.INK, "s": 14}
        ax.scatter(*zip(*ties, strict=True), label="another is as good", **dot)
    ax.set(xticks=[], yticks=[])
    for axis, column, places in zip((ax.xaxis, ax.yaxis), sheet.axes, ticks, strict=False):
        _label(axis, column.title, list(places), column.is_number)
    ax.set_xlabel(f"{ax.get_xlabel()}\n{canvas.plain(', '.join(remarks))}")
    canvas.tidy(ax)
    if ax.get_legend_handles_labels()[1]:
        canvas.legend(ax)


def _ticks(sheet: Sheet, at: int, remarks: list[str]) -> dict[Any, int]:
    """The place of each of a column's values, or of the likeliest where there are too many."""
    axis, visits = sheet.axes[at], sheet.visits([at])
    most = _MOST_NUMBERS if axis.is_number else _MOST_NAMES
    if len(visits) > most:
        remarks.append(f"the {most} likeliest of {axis.title}")
    kept = sorted(axis.values, key=lambda value: -visits[value,])[:most]
    return {value: place for place, value in enumerate(sorted(kept, key=axis.ranks.__getitem__))}


def _label(axis: Any, title: str, values: Sequence[Any], is_number: bool) -> None:
    from matplotlib.ticker import MaxNLocator

    places = list(range(len(values)))
    if len(values) > _MOST_NAMES:
        rough = MaxNLocator(10).tick_values(values[0], values[-1])
        round_ones = [at for at in places if values[at] in rough]
        places = round_ones if len(round_ones) > 3 else places[:: len(values) // 10]
    labels = [canvas.plain(values[at]) for at in places]
    slanted = axis.axis_name == "x" and not is_number and sum(map(len, labels)) > 60
    axis.set_ticks(places, labels, **({"rotation": 45, "ha": "right"} if slanted else {}))
    axis.set_label_text(canvas.plain(title))
