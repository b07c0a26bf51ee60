"""`oddsmith wait`: the wait for a bus or a train, from the gaps between them or a timetable."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal

import typer

from oddsmith.cli.file_options import DatesOption, EncodingOption, SheetOption
from oddsmith.cli.options import Format, FormatOption, PlotOption
from oddsmith.cli.output import Picture, show
from oddsmith.errors import InputError

SETTINGS = {"ignore_unknown_options": True}  # so that -5 is refused as a gap, not as an option


def command(
    typed: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAP]...", help="Gaps, as in 5 10, or with weights: 5=3 10=1."),
    ] = None,
    gaps: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of gaps.")] = None,
    arrivals: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file of arrival times.")
    ] = None,
    gtfs: Annotated[
        Path | None, typer.Option(metavar="FEED", help="A GTFS timetable: a zip or a folder.")
    ] = None,
    stop: Annotated[
        str | None, typer.Option(metavar="NAME", help="The feed's stop, by name, code or id.")
    ] = None,
    route: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A route that would do. Repeatable.")
    ] = None,
    direction: Annotated[
        str | None,
        typer.Option(metavar="0|1|SIGN", help="The direction, or words of the headsign."),
    ] = None,
    day: Annotated[
        str | None, typer.Option(metavar="DATE", help="A date, or a weekday for a usual one.")
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="Turn up after this time of day.")
    ] = None,
    end: Annotated[
        str | None, typer.Option("--to", metavar="TIME", help="Turn up before this time of day.")
    ] = None,
    waited: Annotated[
        float | None, typer.Option(metavar="T", help="Also give the wait that remains after T.")
    ] = None,
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column to read, by name or number.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Keep the rows with this value. Repeatable."),
    ] = None,
    weight_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of the gaps' weights.")
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None,
        typer.Option(case_sensitive=False, help="The file's decimal mark."),
    ] = None,
    dates: DatesOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
) -> None:
    """How long a passenger who turns up at a random time will wait."""
    from oddsmith.report.topics.wait import wait_diagrams, wait_picture, wait_report
    from oddsmith.waiting import from_arrivals, from_gaps, from_gtfs

    weights = _weights(typed or [])
    if sum(map(bool, (weights, gaps, arrivals, gtfs))) != 1:
        raise InputError(
            "Give one of these: gaps such as 5 10, --gaps FILE, --arrivals FILE or --gtfs FEED."
        )
    if not gtfs and any(option is not None for option in (stop, route, direction, day, start, end)):
        raise InputError("--stop, --route, --direction, --day, --from and --to need --gtfs FEED.")
    if gtfs and (stop is None or column or decimal or dates or sheet or where):
        raise InputError(
            "--gtfs needs --stop, and takes none of the options for a table's columns."
        )
    if weight_column and not gaps:
        raise InputError("--weight-column needs --gaps FILE.")
    if weights and (column or decimal or dates or sheet or encoding or where):
        raise InputError(
            "--column, --where, --decimal, --dates, --sheet and --encoding need a file."
        )
    if gtfs and stop is not None:
        waiting = from_gtfs(
            gtfs,
            stop,
            route=route,
            direction=direction,
            day=day,
            start=start,
            end=end,
            encoding=encoding,
        )
    elif arrivals:
        waiting = from_arrivals(
            arrivals,
            column=column,
            dates=dates,
            decimal=decimal,
            sheet=sheet,
            encoding=encoding,
            where=_wanted(where),
        )
    else:
        waiting = from_gaps(
            gaps or weights,
            column=column,
            weight_column=weight_column,
            decimal=decimal,
            sheet=sheet,
            encoding=encoding,
            where=_wanted(where),
        )
    show(
        wait_report(waiting, waited),
        format,
        Picture(
            lambda: wait_picture(waiting, waited), plot, lambda: wait_diagrams(waiting, waited)
        ),
    )


def _wanted(conditions: Sequence[str] | None) -> dict[str, list[str]]:
    values = defaultdict(list)
    for text in conditions or ():
        column, equals, value = text.partition("=")
        if not (column.strip() and equals):
            raise InputError(f"--where {text}: give a column and a value, as in stop=Elm.")
        values[column.strip()].append(value.strip())
    return values


def _weights(typed: Sequence[str]) -> dict[float, float]:
    weights: dict[float, float] = defaultdict(float)
    for text in typed:
        if text.startswith("--"):
            raise InputError(f"There is no option {text}. See oddsmith wait --help.")
        gap, equals, weight = text.partition("=")
        try:
            length, share = float(gap), _share(weight) if equals else 1.0
        except (ValueError, ZeroDivisionError, OverflowError):
            length = share = math.nan
        if not math.isfinite(length + share):
            raise InputError(
                f"{text!r} is not a gap. Write numbers with spaces between them, as in 5 7.5, "
                "or with weights, as in 5=3 10=1. For a file, use --gaps or --arrivals."
            )
        if length < 0 or share < 0:
            raise InputError(f"{text}: a {'gap' if length < 0 else 'weight'} cannot be negative.")
        weights[length] += share
    if weights and not any(weights.values()):
        raise InputError("Every weight is 0. Give at least one gap a weight above 0.")
    return weights


def _share(text: str) -> float:
    if text.endswith("%"):
        return float(text[:-1]) / 100
    return float(Fraction(text) if "/" in text else text)
