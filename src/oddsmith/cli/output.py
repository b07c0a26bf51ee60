"""Where things are written: results to standard output; notes and progress to standard error."""

import io
import os
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from oddsmith.errors import InputError
from oddsmith.progress import listening
from oddsmith.report.cells import printable
from oddsmith.report.document import Report
from oddsmith.report.formats import data, markup
from oddsmith.report.pictures import canvas

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from oddsmith.report.diagrams import Diagram

_PLAIN_SIGNS = {
    "█": "#",
    "±": "+/-",
    "×": "x",
    "−": "-",
    "…": "...",
    **dict.fromkeys("▏▎▍▌▋▊▉", " "),
}
_ERASE_LINE = "\r\x1b[K"

TYPED: ContextVar[Sequence[str]] = ContextVar("typed", default=())
"""The arguments of the command, which a page repeats."""


class Picture(NamedTuple):
    """How to draw a picture, which is done only if it is wanted, and the file to save it in."""

    draw: "Callable[[], Figure]"
    path: Path | None
    diagrams: "Callable[[], Sequence[Diagram]]" = list


@dataclass
class Kept:
    """What a command had to say, for a caller that shows it in its own way."""

    report: Report | None = None
    pictures: Sequence[Picture] = ()
    notes: list[str] = field(default_factory=list)


KEPT: ContextVar[Kept | None] = ContextVar("kept", default=None)
"""While this is set, reports and notes go into it, and are not printed."""


def show(report: Report, format: str = "table", *pictures: Picture) -> None:
    """Print a report in the chosen format, and its notes on standard error. Save its pictures."""
    if kept := KEPT.get():
        kept.report, kept.pictures = report, pictures
        kept.notes += report.notes
        return
    _erase_progress()
    pictures = tuple(picture._replace(draw=cache(picture.draw)) for picture in pictures)
    if format == "html":
        report, page = _page(report, pictures)
        write(page)
    else:
        writers = {"json": data.as_json, "csv": data.as_csv, "markdown": markup.as_markdown}
        write(writers.get(format, _for_terminal)(report))
    if format == "csv" and report.subtitle not in (None, "Exact."):
        note(str(report.subtitle))  # CSV has no place to say that figures are estimates
    for text in dict.fromkeys(report.notes):
        note(text)
    for draw, path, _ in pictures:
        for text in canvas.save(draw(), path) if path else ():
            note(text)


def _page(report: Report, pictures: Sequence[Picture]) -> tuple[Report, str]:
    """The report with any notes on its pictures, and its page."""
    from importlib.metadata import version

    from oddsmith.report.formats.page import as_page

    drawn, notes = [], list(report.notes)
    for picture in pictures:
        try:
            svg, remarks = canvas.rendered(picture.draw(), "svg")
        except InputError as error:
            notes.append(f"No picture. {error}")
        else:
            drawn.append(svg)
            notes += [f"In the picture, {remark}" for remark in remarks]
    report = replace(report, notes=notes)
    command = shlex.join(["oddsmith", *TYPED.get()])
    return report, as_page(report, drawn, command, version("oddsmith"))


def _for_terminal(report: Report) -> str:
    from oddsmith.report.formats import terminal

    if not sys.stdout.isatty():
        return "".join(line.plain + "\n" for line in terminal.lines(report))
    from rich.console import Console

    lines = terminal.lines(report, shutil.get_terminal_size().columns)
    console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
    with console.capture() as styled:
        for line in lines:
            console.print(line, soft_wrap=True)
    return styled.get()


def write(text: str) -> None:
    """Print text as it is. A reader that has closed the pipe has seen all it wanted."""
    as_set = sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ
    if isinstance(sys.stdout, io.TextIOWrapper) and not as_set:
        sys.stdout.reconfigure(encoding="utf-8")  # a saved file is the same in every locale
    try:
        sys.stdout.write(_encodable(text, sys.stdout))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _encodable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    for sign, stand_in in _PLAIN_SIGNS.items():
        if not sign.encode(encoding, "ignore"):
            text = text.replace(sign, stand_in)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def note(text: str) -> None:
    """Tell the user something that is not the result."""
    if kept := KEPT.get():
        kept.notes.append(text)
    else:
        _aside(f"Note: {text}")


def complain(text: str) -> None:
    """Tell the user why there is no result."""
    _aside(f"Error: {text}")


def _aside(text: str) -> None:
    from oddsmith.report.formats import terminal

    _erase_progress()
    lines = [printable(line) for line in text.split("\n")]
    if sys.stderr.isatty() and len(lines) == 1:  # more lines than one are laid out already
        lines = terminal.wrapped(lines[0], shutil.get_terminal_size().columns)
    print(_encodable("\n".join(lines), sys.stderr), file=sys.stderr)


def _draws_progress() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _erase_progress() -> None:
    if _draws_progress():
        sys.stderr.write(_ERASE_LINE)
        sys.stderr.flush()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Draw a line of progress on a terminal, for work that takes over half a second."""
    if not _draws_progress():
        yield
        return
    stream = sys.stderr  # a running model's own output is redirected, and ours must not be
    due, study = time.monotonic() + 0.5, ""

    def draw(unit: str, done: int, total: int | None) -> None:
        nonlocal due, study
        if unit == "settings":  # which stays in view while each setting reports its own progress
            study = f"setting {done + 1:,}" + (f" of {total:,}: " if total else ": ")
        if time.monotonic() < due:
            return
        due = time.monotonic() + 0.1
        line = f"{done:,} {unit}"
        if total:
            filled = min(20, 20 * done // total)
            line = f"[{'#' * filled:<20}] {done:,} of {total:,} {unit}"
        line = line if unit == "settings" else study + line
        stream.write(_ERASE_LINE + line[: shutil.get_terminal_size().columns - 1])
        stream.flush()

    try:
        with listening(draw):
            yield
    finally:
        _erase_progress()
