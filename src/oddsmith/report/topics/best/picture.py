"""Draws a strategy as a map, in which each position has the colour of its best option."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from oddsmith.dist.questions import sorted_if_possible
from oddsmith.errors import InputError
from oddsmith.report.cells import name
from oddsmith.report.document import Table
from oddsmith.report.pictures import canvas
from oddsmith.report.pictures.charts import Panel
from oddsmith.report.topics.best.merging import Sheet, sheets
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
    lines: dict[str, list[tuple[Any, float]]] = {}
    for row in table.rows:
        for column, cell in zip(table.columns, row, strict=True):
            if column.key in ("value", "graded_value"):
                others = zip(table.columns[1:swept], row[1:swept], strict=True)
                whose = "Best play" if column.key == "value" else "The strategy"
                label = ", ".join([whose, *(f"{c.title}={name(x)}" for c, x in others)])
                x = row[0] if type(row[0]) in (int, float) else canvas.plain(row[0])
                lines.setdefault(label, []).append((x, float(cell)))
    for (label, points), style in zip(lines.items(), canvas.styles(len(lines)), strict=True):
        ax.plot(*zip(*points, strict=True), label=canvas.plain(label), **style)
    first, value = table.columns[0], table.columns[swept]
    canvas.tidy(ax, chance="y" if value.kind == "chance" else None)
    ax.set(xlabel=canvas.plain(first.title), ylabel=value.title)
    canvas.legend(ax)


def _draw(ax: "Axes", sheet: Sheet) -> None:
    import numpy as np
    from matplotlib.colors import ListedColormap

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
