"""Draws distributions and estimates."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from operator import truediv
from typing import TYPE_CHECKING, Any, NamedTuple

from oddsmith.dist import Estimate, Figure
from oddsmith.dist.bands import Band, all_outcomes, bands, bulk, is_numeric, spacing, trimmed
from oddsmith.dist.questions import Result
from oddsmith.report.pictures.canvas import INK, legend, plain, styles, tidy
from oddsmith.report.results import band_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 100
_MOST_EXACT_BARS = 300
_MOST_NAMES = 20
_MOST_GROUPED_BARS = 48


class NumberLine(NamedTuple):
    """A band of whole numbers is as high as its average outcome, so a short one makes no dip."""

    bands: Sequence[Band]
    middles: Sequence[float]
    widths: Sequence[float]
    sizes: Sequence[int]
    whole: bool
    remarks: str

    def suits_bars(self, results: Sequence[Result[Any]]) -> bool:
        return len(results) == 1 or len(self.bands) * len(results) <= _MOST_GROUPED_BARS


def draw_results(ax: "Axes", named: Mapping[Any, Result[Any]], kind: str | None = None) -> None:
    """Bars along a number line, or a bar a name; a legend if there are several or an estimate."""
    labels = [legend_name(label, result, alone=len(named) == 1) for label, result in named.items()]
    results = list(named.values())
    if line := number_line(results):
        _along_numbers(ax, results, labels, line, kind)
    else:
        _by_name(ax, results, labels, named_bands(results))
    if any(labels):
        legend(ax)


def legend_name(
    label: Any, result: Any, *, alone: bool, escape: Callable[[Any], str] = plain
) -> str:
    """A result's name, with what keeps it from being exact and whole. One alone needs no name."""
    remarks = []
    if isinstance(result, Estimate):
        kind = "partial estimate" if result.partial else "estimate"
        remarks.append(f"{kind} from {result.trials:,} trials, 95% intervals")
        if result.unfinished:
            remarks.append(f"{result.unfinished:,} not ended")
    else:
        if result.never_ends:
            remarks.append(f"{100 * float(result.never_ends):.3g}% never end")
        if result.missing > 1e-6:
            remarks.append(f"{100 * float(result.missing):.3g}% cut off")
    text = "; ".join(remarks)
    if alone:
        return text.capitalize()
    return f"{escape(label)} ({text})" if text else escape(label)


def _closed(grouped: Sequence[Band]) -> list[Band]:
    return [band for band in grouped if band.low is not None and band.high is not None]


def _middles(grouped: Sequence[Band]) -> tuple[list[float], float]:
    """Where each band stands on the number line, and the least gap between two."""
    middles = [(float(band.low) + float(band.high)) / 2 for band in grouped]
    return middles, min((b - a for a, b in pairwise(middles)), default=1.0)


def _evenly_spread(grouped: Sequence[Band]) -> bool:
    """Prizes of 1, 10 and 1,000,000 would be hairlines on a number line."""
    middles, gap = _middles(_closed(grouped))
    return middles[-1] - middles[0] <= 300 * gap or len(grouped) > 2 * _MOST_NAMES


def number_line(results: Sequence[Result[Any]]) -> NumberLine | None:
    """Where the results' outcomes stand, unless they are better shown by name."""
    is_noisy = any(isinstance(result, Estimate) for result in results)
    grouped = bands(*results, most=_MOST_BARS if is_noisy else _MOST_EXACT_BARS)
    if not (is_numeric(*results) and _evenly_spread(grouped)):
        return None
    thick, closed = bulk(*results), _closed(trimmed(grouped))
    shown = [band for band in closed if band.high >= thick[0] and band.low <= thick[-1]]
    middles, gap = _middles(shown)
    whole = all(isinstance(x, int) for band in shown for x in (band.low, band.high))
    banded = any(band.low != band.high for band in shown)
    sizes, widths = [1] * len(shown), [max(gap, (middles[-1] - middles[0]) / 300)] * len(shown)
    if whole and banded:
        unit = spacing([x for x in all_outcomes(*results) if isinstance(x, int)])
        sizes = [(band.high - band.low) // unit + 1 for band in shown]
        widths = [size * unit for size in sizes]
    remarks = [f"{'averaged ' * whole}in bands of {max(widths):g}"] if banded else []
    remarks += ["thin tails left out"] if len(shown) < len(grouped) else []
    said = f" ({', '.join(remarks)})" if remarks else ""
    return NumberLine(shown, middles, widths, sizes, whole, said)


def named_bands(results: Sequence[Result[Any]]) -> list[Band]:
    """As many outcomes as can each have a bar with its name."""
    return bands(*results, most=_MOST_NAMES)


def _along_numbers(
    ax: "Axes",
    results: Sequence[Result[Any]],
    labels: Sequence[str],
    line: NumberLine,
    kind: str | None,
) -> None:
    shown, middles, widths, sizes, whole, remarks = line
    fill = (0.85 if len(shown) <= _MOST_BARS else 1) / len(results)
    as_bars = kind == "bars" or (line.suits_bars(results) and kind != "lines")
    for i, (result, label, style) in enumerate(
        zip(results, labels, styles(len(results)), strict=True)
    ):
        chances = [band.chance(result) for band in shown]
        heights = list(map(truediv, map(float, chances), sizes))
        shift = (i - (len(results) - 1) / 2) * fill * as_bars
        xs = [x + shift * width for x, width in zip(middles, widths, strict=True)]
        if as_bars:
            ax.bar(xs, heights, [fill * w for w in widths], color=style["color"], label=label)
        else:
            ax.plot(xs, heights, label=label, markersize=3 * (len(xs) <= _MOST_BARS), **style)
        if isinstance(result, Estimate):
            lows, highs = (list(map(truediv, ends, sizes)) for ends in _ends(chances))
            ax.vlines(xs, lows, highs, color=INK if as_bars else style["color"], linewidth=1)
    if whole:
        whole_ticks(ax, middles[-1])
    ax.set(xlabel="Outcome" + remarks, ylabel="Chance")
    ax.set_ylim(bottom=0)
    tidy(ax, chance="y")


def whole_ticks(ax: "Axes", greatest: float) -> None:
    """Mark the number line at whole numbers only."""
    from matplotlib.ticker import MaxNLocator

    ticks = 16 if greatest < 100 else 12 if greatest < 1000 else 8
    ax.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _by_name(
    ax: "Axes", results: Sequence[Result[Any]], labels: Sequence[str], grouped: Sequence[Band]
) -> None:
    height = 0.75 / len(results)
    for i, (result, label, style) in enumerate(
        zip(results, labels, styles(len(results)), strict=True)
    ):
        chances = [band.chance(result) for band in grouped]
        ys = [y + (i - (len(results) - 1) / 2) * height for y in range(len(grouped))]
        ax.barh(ys, list(map(float, chances)), height, color=style["color"], label=label)
        if isinstance(result, Estimate):
            ax.hlines(ys, *_ends(chances), color=INK, linewidth=1.2)
    names = [band_name(band) for band in grouped]
    ax.set_yticks(range(len(names)), [plain(n if len(n) <= 40 else n[:39] + "…") for n in names])
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.set_xlabel("Chance")
    tidy(ax, chance="x")


def _ends(chances: Sequence[Figure]) -> tuple[list[float], list[float]]:
    intervals = [chance.confidence() for chance in chances]
    return [low for low, _ in intervals], [high for _, high in intervals]
