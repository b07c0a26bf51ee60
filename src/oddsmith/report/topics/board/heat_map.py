"""A heat map in the shape of the board: a ring for a loop, and winding rows for a race."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from oddsmith.boards.board import JAIL, Board, Place
from oddsmith.report.diagrams import Diagram, Series, point
from oddsmith.report.document import Kind
from oddsmith.report.pictures.canvas import INK, PALETTE, figure, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LONGEST_RING = 64
_MOST_LABELLED = 225
_MOST_ARROWS = 60
_INCHES = 9.0
_HEAT = "YlOrRd"  # darkens steadily, so it needs no colour vision, and is pale beside unused fields
_UNUSED = "#eeeeee"

Cell = tuple[int, int]


def heat_map(
    boards: Sequence[Board], heats: Sequence[Mapping[Any, Any]], title: str, *, chances: bool = True
) -> "Figure":
    """One board for each set of rules, on one scale. Without `chances`, heats are visits."""
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize
    from matplotlib.ticker import FuncFormatter

    levels = sorted(float(x) for heat in heats for x in heat.values() if 0 < x < math.inf) or [1.0]
    # One hot field, such as a jail, would leave all the others the same colour.
    usual = levels[len(levels) * 3 // 4]
    top = max(level for level in levels if level <= 1.6 * usual or len(levels) < 12)
    if sum(level > top for level in levels) > max(2, len(levels) / 12):
        top = levels[-1]
    low = min(levels[len(levels) // 10], 0.9 * top)
    scale = ScalarMappable(Normalize(low, top), colormaps[_HEAT])
    cells = [_cells(board, heat) for board, heat in zip(boards, heats, strict=True)]
    across, up = (max(_extent(c, axis) for c in cells) for axis in (0, 1))
    inch = min(1.3, _INCHES / across)
    picture = figure(max(7, inch * across * len(boards) + 1.1), inch * up + 0.7)
    panels = picture.subplots(1, len(boards), squeeze=False)[0]
    for ax, board, heat, where in zip(panels, boards, heats, cells, strict=True):
        _draw(ax, board, heat, where, scale, 72 * inch, chances)
        ax.set_title(plain(board.rules) if boards[1:] else "")
    under, over = levels[0] < low, levels[-1] > top
    picture.colorbar(
        scale,
        ax=list(panels),
        shrink=0.6,
        aspect=30,
        pad=0.02,
        extend=("neither", "min", "max", "both")[under + 2 * over],
        format=FuncFormatter(lambda x, _: f"{100 * x:.4g}%" if chances else f"{x:.4g}"),
        label="Chance" if chances else "Turns ended there in an average game",
    )
    picture.suptitle(plain(title), wrap=True)
    return picture


def heat_diagrams(
    boards: Sequence[Board], heats: Sequence[Mapping[Any, Any]], *, chances: bool = True
) -> list[Diagram]:
    """Each board whose fields are few enough to tell apart, with their numbers as `x`."""
    kind: Kind = "chance" if chances else "number"
    meaning = "Chance that a turn ends there" if chances else "Turns ended there in an average game"
    diagrams = []
    for board, heat in zip(boards, heats, strict=True):
        points = []
        for place, cell in _cells(board, heat).items():
            field = board.fields[place]
            name = field.name or f"Field {field.field}"
            points.append(replace(point(field.field, heat.get(place, 0), name, kind), cell=cell))
        title = f"{meaning} ({board.rules})" if boards[1:] else meaning
        if len(points) <= _MOST_LABELLED:
            diagrams.append(Diagram(title, "board", [Series("", points)], "Field", meaning, kind))
    return diagrams


def _extent(cells: Mapping[Place, Cell], axis: int) -> int:
    along = [cell[axis] for cell in cells.values()]
    return max(along) - min(along) + 1


def _cells(board: Board, heat: Mapping[Any, Any]) -> dict[Place, Cell]:
    """The column and row of each place."""
    size = max(field.field for field in board.fields.values())
    cells: dict[Place, Cell]
    if board.is_race or size > _LONGEST_RING:
        width = 10 if 50 <= size <= 120 else math.ceil(math.sqrt(size))
        cells = {0: (-1, 0)} if heat.get(0) else {}
        for i in range(size):
            row, column = divmod(i, width)
            cells[i + 1] = (width - 1 - column if row % 2 else column, row)
    else:
        # Clockwise from the bottom right corner. An odd number of fields leaves one gap.
        half = max(2, math.ceil(size / 2))
        height = half // 2
        width = half - height
        ring = [(width - i, 0) for i in range(width)] + [(0, i) for i in range(height)]
        ring += [(i, height) for i in range(width)] + [(width, height - i) for i in range(height)]
        cells = dict(enumerate(ring[:size], start=1))
    if JAIL in heat:
        x, y = cells[board.fields[JAIL].field]
        right, top = (max(cell[axis] for cell in cells.values()) for axis in (0, 1))
        inner = (min(max(x, 1), right - 1), min(max(y, 1), top - 1))
        cells[JAIL] = (right + 1, y) if inner in cells.values() or min(inner) < 1 else inner
    return cells


def _draw(
    ax: "Axes",
    board: Board,
    heat: Mapping[Any, Any],
    cells: Mapping[Place, Cell],
    scale: Any,
    points: float,
    chances: bool,
) -> None:
    """`points` is the side of a field, which sets the size of the lettering."""
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba

    amounts = {place: float(heat.get(place, 0)) for place in cells}
    colours = {
        place: scale.to_rgba(min(x, 1e300)) if x else to_rgba(_UNUSED)
        for place, x in amounts.items()
    }
    corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
    squares = [[(x + dx, y + dy) for dx, dy in corners] for x, y in cells.values()]
    labelled = len(cells) <= _MOST_LABELLED
    ax.add_collection(
        PolyCollection(
            squares,
            facecolors=list(colours.values()),
            edgecolors="white",
            linewidths=labelled * 1.5,
        )
    )
    for place, (x, y) in cells.items() if labelled else ():
        field, amount = board.fields[place], amounts[place]
        red, green, blue, _ = colours[place]
        ink = "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
        style: dict[str, Any] = {"color": ink, "ha": "center", "va": "center", "zorder": 4}
        style["bbox"] = {"color": colours[place], "pad": 0.5}  # arrows pass behind the lettering
        size = min(9, points / 8.6)
        lines = textwrap.wrap(field.name, 13, max_lines=3, placeholder="…")
        if field.field == place:
            ax.text(x - 0.44, y + 0.37, str(place), size=size, **{**style, "ha": "left"})
        if lines:
            ax.text(x, y + 0.03, "\n".join(map(plain, lines)), size=size, linespacing=1.05, **style)
        if amount:
            text = f"{100 * amount:.2f}%" if chances else f"{amount:.2f}".replace("inf", "stuck")
            ax.text(x, y - 0.34, text, size=size * 1.15, weight="bold", **style)
    if board.is_race and labelled and len(board.jumps) <= _MOST_ARROWS:
        _arrows(ax, board, cells)
    if not labelled:
        _number_rows(ax, cells)
    ax.set_aspect("equal")
    ax.margins(0.005)
    ax.set_axis_off()


def _arrows(ax: "Axes", board: Board, cells: Mapping[Place, Cell]) -> None:
    from matplotlib.patheffects import withStroke

    for origin, end in board.jumps.items():
        style = {
            "arrowstyle": "-|>",
            "color": PALETTE[0] if end > origin else INK,
            "connectionstyle": "arc3" if end > origin else "arc3,rad=0.25",
            "linewidth": 1.6,
            "path_effects": [withStroke(linewidth=3, foreground="white")],
        }
        ax.annotate("", cells[end], cells[origin], arrowprops=style, zorder=3)


def _number_rows(ax: "Axes", cells: Mapping[Place, Cell]) -> None:
    """Where fields are too small for labels, some rows get the number of their first field."""
    firsts = [(p, y) for p, (x, y) in cells.items() if x == 0 and y % 2 == 0]
    for place, y in firsts[:: math.ceil(len(firsts) / 16)]:
        ax.text(-0.8, y, f"{place} →", ha="right", va="center", size=8)
