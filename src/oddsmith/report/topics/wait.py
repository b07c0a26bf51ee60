"""The report and the picture for `oddsmith wait`."""

from functools import partial
from typing import TYPE_CHECKING

from oddsmith.dist.continuous import Continuous
from oddsmith.report.diagrams import Diagram, Series, curve, named_points
from oddsmith.report.document import Column, Fact, Report, Table
from oddsmith.report.pictures.canvas import PALETTE, figure, plain, tidy
from oddsmith.waiting import Waiting

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PERCENTILES = (10, 25, 50, 75, 90, 95, 99)
_MOST_ROWS = 12
_STEPS = 400
_VIEWS = ("In the timetable", "As a passenger meets it")


def wait_report(waiting: Waiting, waited: float | None = None) -> Report:
    """The gaps from both points of view, and the wait's percentiles and mean."""
    unit = f" ({waiting.unit})" if waiting.unit else ""
    remaining = None if waited is None else waiting.remaining(waited)
    columns = [
        Column("percentile", "Percentile", "integer"),
        Column("wait", f"Wait{unit}", "number"),
    ]
    facts = [
        Fact("exact", None, True),
        Fact("unit", None, waiting.unit or None),
        Fact("mean_gap", f"Mean gap in the timetable{unit}", waiting.timetable.mean(), "number"),
        Fact(
            "mean_gap_met", f"Mean gap a passenger meets{unit}", waiting.passenger.mean(), "number"
        ),
        Fact("mean_wait", f"Mean wait{unit}", waiting.wait.mean(), "number"),
        Fact("median_wait", None, waiting.wait.quantile(0.5)),
    ]
    facts += [Fact("service", None, waiting.service)] if waiting.service else []
    curves = [waiting.wait]
    if waited is not None and remaining:
        curves.append(remaining)
        columns.append(Column("remaining", f"Still to wait after {waited:g}", "number"))
        facts += [
            Fact("waited", None, waited),
            Fact(
                "still_waiting",
                f"Chance of waiting over {waited:g}",
                1 - waiting.wait.cdf(waited),
                "chance",
            ),
            Fact("mean_remaining", f"Mean wait still to come{unit}", remaining.mean(), "number"),
        ]
    rows = [(p, *(curve.quantile(p / 100) for curve in curves)) for p in _PERCENTILES]
    return Report(
        "The wait of a passenger who turns up at a random time",
        facts,
        [_gaps(waiting, unit), Table("waits", None, columns, rows)],
        waiting.notes,
        subtitle=f"{waiting.service}. Exact, if the timetable is kept."
        if waiting.service
        else "Exact.",
    )


def _gaps(waiting: Waiting, unit: str) -> Table:
    shares = [
        Column("timetable", "In the timetable", "chance", bar=True, digits=2),
        Column("passenger", "As met", "chance", bar=True, digits=2),
        Column("wait_at_most", "Wait at most this", "chance", digits=2),
    ]
    timetable, passenger, wait = waiting.timetable, waiting.passenger, waiting.wait
    rows = [(gap, chance, passenger[gap], wait.cdf(gap)) for gap, chance in timetable.items()]
    if len(rows) <= _MOST_ROWS:
        shown = [(f"{gap:g}", *rest) for gap, *rest in rows]
    else:
        shown = [
            (f"{low:g} to {high:g}", *chances, wait.cdf(high))
            for low, high, *chances in _bands(waiting, _MOST_ROWS)
        ]
    summary = Table(None, None, [Column(None, f"Gap{unit}"), *shares], shown)
    return Table("gaps", None, [Column("gap", None, "number"), *shares], rows, summary)


def _bands(waiting: Waiting, most: int) -> list[tuple[float, float, float, float]]:
    """Bands of round width, each with its share of the timetable and of the passengers."""
    shortest, longest = min(waiting.timetable), max(waiting.timetable)
    power = 10.0 ** int(f"{(longest - shortest) / most:e}".split("e")[1])
    width = next(m * power for m in (1, 2, 5, 10, 20) if (longest - shortest) / (m * power) < most)

    def band(gap: float) -> int:
        return -int(-round(gap / width, 9) // 1) or 1  # a band holds its upper end

    timetable, passenger = waiting.timetable.map(band), waiting.passenger.map(band)
    return [((i - 1) * width, i * width, timetable[i], passenger[i]) for i in timetable]


def wait_picture(waiting: Waiting, waited: float | None = None) -> "Figure":
    """The gaps on the left, and the chance of still waiting on the right."""
    picture = figure(10, 4.2)
    gaps, waits = picture.subplots(1, 2)
    if waiting.service:
        picture.suptitle(plain(waiting.service), wrap=True)
    unit = f" ({waiting.unit})" if waiting.unit else ""
    _draw_gaps(gaps, waiting)
    gaps.set(title="Long gaps catch more passengers", xlabel=f"Gap{unit}", ylabel="Share")
    _draw_wait(waits, waiting.wait, "On arriving", PALETTE[2], "-")
    if waited is not None:
        _draw_wait(waits, waiting.remaining(waited), f"After waiting {waited:g}", PALETTE[3], "--")
    waits.set(
        title="The wait", xlabel=f"Time{unit}", ylabel="Chance of waiting longer", ylim=(0, 1)
    )
    waits.set_xlim(left=0)
    for ax in (gaps, waits):
        tidy(ax, chance="y").legend(frameon=False, fontsize="small")
    return picture


def wait_diagrams(waiting: Waiting, waited: float | None = None) -> list[Diagram]:
    """The chance of still waiting, and the gaps from both points of view."""
    unit = f" ({waiting.unit})" if waiting.unit else ""
    waits = {"On arriving": waiting.wait}
    if waited is not None:
        waits[f"After waiting {waited:g}"] = waiting.remaining(waited)
    end = waiting.wait.quantile(1)
    curves = [curve(name, partial(_longer, wait), end) for name, wait in waits.items()]
    gaps = _gaps(waiting, unit).summary
    assert gaps
    shares = [
        Series(name, named_points(((row[0], row[i]) for row in gaps.rows), digits=2))
        for i, name in enumerate(_VIEWS, 1)
    ]
    return [
        Diagram("The wait", "curves", curves, f"Time{unit}", "Chance of waiting longer"),
        Diagram("Long gaps catch more passengers", "names", shares, f"Gap{unit}", "Share"),
    ]


def _longer(wait: Continuous, time: float) -> float:
    return 1 - wait.cdf(time)


def _draw_gaps(ax: "Axes", waiting: Waiting) -> None:
    if len(waiting.timetable) <= _MOST_ROWS:
        places: list[float] = list(range(len(waiting.timetable)))
        shares = [(chance, waiting.passenger[gap]) for gap, chance in waiting.timetable.items()]
        width = 1.0
        ax.set_xticks(places, [f"{gap:.4g}" for gap in waiting.timetable])
    else:
        bands = _bands(waiting, 24)
        places = [(low + high) / 2 for low, high, _, _ in bands]
        shares, width = [band[2:] for band in bands], bands[0][1] - bands[0][0]
    for side, label in enumerate(_VIEWS):
        xs = [place + (side - 0.5) * 0.42 * width for place in places]
        ax.bar(xs, [pair[side] for pair in shares], 0.42 * width, color=PALETTE[side], label=label)
    ax.margins(y=0.2)


def _draw_wait(ax: "Axes", wait: Continuous, label: str, colour: str, dashes: str) -> None:
    times = [wait.quantile(1) * step / _STEPS for step in range(_STEPS + 1)]
    label = f"{label}: mean {wait.mean():.4g}"
    ax.plot(times, [1 - wait.cdf(t) for t in times], dashes, color=colour, label=label)
