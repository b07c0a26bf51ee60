"""The chance of at least, or at most, each outcome: curves for several results, and their table."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from oddsmith.dist import Estimate
from oddsmith.dist.bands import all_outcomes, bulk, is_numeric, round_step, running_totals
from oddsmith.dist.questions import Result
from oddsmith.errors import InputError
from oddsmith.report.document import Column, Table
from oddsmith.report.pictures.canvas import legend, styles, tidy
from oddsmith.report.pictures.plots import legend_name, whole_ticks
from oddsmith.report.results import short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

KINDS = ("at-least", "at-most")
_MOST_MARKED = 40
_MOST_ROWS = 30
_MOST_POINTS = 1000


def draw_cumulative(ax: "Axes", named: Mapping[Any, Result[Any]], kind: str) -> None:
    """A curve for each result, inside its 95% band if it is an estimate."""
    _require_numbers(list(named.values()), kind)
    shown, step, remarks = places(list(named.values()), kind)
    xs = list(map(float, shown))
    for (name, result), style in zip(named.items(), styles(len(named)), strict=True):
        chances = list(map(float, map(curve(result, kind), shown)))
        ax.plot(
            xs,
            chances,
            label=legend_name(name, result, alone=len(named) == 1),
            drawstyle=f"steps-{step}" if step else "default",
            markersize=4 * (len(shown) <= _MOST_MARKED),
            clip_on=False,
            **style,
        )
        if isinstance(result, Estimate):
            ends = [chance.confidence() for chance in map(curve(result, kind), shown)]
            lows, highs = zip(*ends, strict=True)
            ax.fill_between(xs, lows, highs, step=step, color=style["color"], alpha=0.25, lw=0)
    if all(isinstance(x, int) for x in shown):
        whole_ticks(ax, xs[-1])
    ax.set(xlabel=f"Outcome{remarks}", ylabel=label(kind), ylim=(0, 1))
    tidy(ax, chance="y")
    if ax.get_legend_handles_labels()[1]:
        legend(ax)


def places(results: Sequence[Result[Any]], kind: str) -> tuple[list[Any], Any, str]:
    """The outcomes to draw, on which side of each the curve steps, and what was left out."""
    xs, shown = all_outcomes(*results), bulk(*results)
    # A line may join neighbouring whole numbers. Across a gap the chance stays level, then steps.
    step: str | None = "pre" if kind == "at-least" else "post"
    if all(isinstance(x, int) for x in shown) and shown[-1] - shown[0] < _MOST_POINTS:
        shown, step = list(range(shown[0], shown[-1] + 1)), None
    shown = [*shown[: -1 : -(-len(shown) // _MOST_POINTS)], shown[-1]]
    return shown, step, " (thin tails left out)" * (shown[0] != xs[0] or shown[-1] != xs[-1])


def label(kind: str) -> str:
    """What the height of a curve means."""
    return f"Chance of this or {'more' if kind == 'at-least' else 'less'}"


def cumulative_table(named: Mapping[str, Result[Any]], kind: str, part: str | None = None) -> Table:
    """A row for each result and outcome. People see the results side by side, at round outcomes."""
    results = list(named.values())
    _require_numbers(results, kind)
    curves = {label: curve(result, kind) for label, result in named.items()}
    marks = bulk(*results)
    if len(marks) > _MOST_ROWS + 1:
        whole = all(isinstance(x, int) for x in marks)
        step = round_step((marks[-1] - marks[0]) / _MOST_ROWS, whole)
        steps = range(int(marks[0] // step), -int(-marks[-1] // step) + 1)
        marks = [i * step if whole else float(f"{i * step:.14g}") for i in steps]
    words = kind.replace("-", " ")
    columns = [Column(None, label, "chance", digits=2, bar=len(named) == 1) for label in named]
    brief = Table(
        None,
        None,
        [Column(None, f"{part}: {words}" if part else words.capitalize(), "integer"), *columns],
        [[short(x), *(each(x) for each in curves.values())] for x in marks],
    )
    rows = [
        [label, part, x, curves[label](x)]
        for label, result in named.items()
        for x in (marks if isinstance(result, Estimate) and len(result) > _MOST_POINTS else result)
    ]
    keys = ["name", "part" if part else None, "outcome", kind.replace("-", "_")]
    return Table("curves", None, [Column(key, None) for key in keys], rows, summary=brief)


def _require_numbers(results: Sequence[Result[Any]], kind: str) -> None:
    if not is_numeric(*results):
        raise InputError(f"An {kind} chart needs outcomes that are numbers. Draw bars.")


def curve(result: Result[Any], kind: str) -> Callable[[Any], Any]:
    """`result.at_least` or `result.at_most`, but quick to ask many times."""
    own, (above, below) = list(result), running_totals(result)
    zero: Any = 0 * below[0] if below else 0.0
    totals, place = (
        ([*above, zero], bisect_left) if kind == "at-least" else ([zero, *below], bisect_right)
    )
    if not isinstance(result, Estimate):
        return lambda x: min(totals[place(own, x)], zero + 1)
    if result._batches:  # a chain's error depends on which outcomes are counted
        return result.at_least if kind == "at-least" else result.at_most
    return lambda x: result._of_count(totals[place(own, x)])
