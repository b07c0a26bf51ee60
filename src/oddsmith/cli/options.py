"""The options that commands share, so that each has one name and one meaning."""

from decimal import Decimal, InvalidOperation
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from oddsmith.errors import InputError
from oddsmith.report.pictures.canvas import check_target


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    HTML = "html"


def _writable(path: Path | None) -> Path | None:
    if path is not None:
        check_target(path)
    return path


def count(text: str) -> int:
    """A whole number from 1 up, written as 1000000, 1,000,000, 1_000_000 or 1e6."""
    try:
        number = Decimal(str(text).replace(",", ""))
        if 1 <= number < 10**19 and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    raise typer.BadParameter(f"{text!r} is not a whole number from 1 up, such as 100000 or 1e6.")


def at_most_one(flags: dict[str, object]) -> None:
    """Refuse two flags that do not go together."""
    given = [flag for flag, value in flags.items() if value]
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} do not go together. Leave one out.")


def repeated(flag: str, metavar: str, help: str) -> Any:
    """An option that may be given many times."""
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


FormatOption = Annotated[
    Format,
    typer.Option(
        "--format",
        metavar="FORMAT",
        case_sensitive=False,
        help="table, json, csv, markdown, or html: one page with the picture.",
        show_default=False,
    ),
]
"""Declare as `format: FormatOption = Format.TABLE`."""
PlotOption = Annotated[
    Path | None,
    typer.Option(
        "--plot", metavar="FILE", callback=_writable, help="Save a picture: PNG, SVG, PDF or EPS."
    ),
]
ChartOption = Annotated[
    Literal["bars", "lines", "heat-map", "at-least", "at-most", "convergence"] | None,
    typer.Option(
        "--chart", metavar="KIND", help="bars, lines, heat-map, at-least, at-most or convergence."
    ),
]
TitleOption = Annotated[
    str | None,
    typer.Option("--title", metavar="TEXT", help="The title of the table and the chart."),
]
XLabelOption = Annotated[
    str | None, typer.Option("--x-label", metavar="TEXT", help="The label along the bottom.")
]
YLabelOption = Annotated[
    str | None, typer.Option("--y-label", metavar="TEXT", help="The label up the side.")
]
SweepOption = Annotated[
    list[str] | None,
    repeated("--sweep", "NAME=VALUES", "Try each of 1..10, or 0..1:0.1, or a,b,c."),
]
StatOption = Annotated[
    list[str] | None,
    repeated(
        "--stat",
        "STAT",
        "Show mean, std, median, p90, '>=10' or an outcome's chance. Of one part: rounds:mean.",
    ),
]
TargetOption = Annotated[
    str | None,
    typer.Option(
        "--target",
        metavar="X",
        help="Find where the statistic reaches 70%, falls to '<=10%', or is at its max or min.",
    ),
]
TrialsOption = Annotated[
    int | None,
    typer.Option("--trials", metavar="N", parser=count, help="Simulate this many trials."),
]
SeedOption = Annotated[
    int | None,
    typer.Option("--seed", metavar="S", min=0, help="Make a simulation repeatable."),
]
PrecisionOption = Annotated[
    float | None,
    typer.Option(
        "--precision", metavar="P", help="Simulate until each 95% interval is within ±P (0.001)."
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, help="Simulate on this many cores."),
]
ExactOption = Annotated[
    bool, typer.Option("--exact", help="Give the exact answer or an error, never an estimate.")
]
FractionsOption = Annotated[
    bool, typer.Option("--fractions", help="Work in exact fractions, not floats.")
]
SetOption = Annotated[
    list[str] | None, repeated("--set", "NAME=VALUE", "Set a parameter or a constant.")
]
MaxStatesOption = Annotated[
    int | None,
    typer.Option("--max-states", metavar="N", parser=count, help="Stop solving past this."),
]
TimeoutOption = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", help="Stop solving after this long."),
]
