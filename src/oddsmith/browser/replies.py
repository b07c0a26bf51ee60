"""A report, or the reason for having none, as the page shows it."""

import re
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from oddsmith.cli.output import Kept
from oddsmith.errors import InputError
from oddsmith.report.cells import grids, printable, stated
from oddsmith.report.diagrams import Diagram
from oddsmith.report.formats.data import as_csv
from oddsmith.report.formats.markup import as_markdown


def answer(kept: Kept) -> dict[str, Any]:
    """Every figure is written out here, so that the page has only to place it."""
    report, notes = kept.report, [note for note in kept.notes if "llvmlite" not in note]
    assert report
    diagrams: list[Diagram] = []
    for picture in kept.pictures:
        try:
            diagrams += picture.diagrams()
        except InputError as error:
            notes.append(f"No picture. {error}")
    return {
        "type": "answer",
        "title": printable(report.title),
        "subtitle": printable(report.subtitle or ""),
        "exact": any(fact.key == "exact" and fact.value for fact in report.facts),
        "too_large": any("Not exact:" in text for text in (report.subtitle or "", *notes)),
        "facts": stated(report),
        "tables": list(map(asdict, grids(report))),
        "notes": list(dict.fromkeys(notes)),
        "diagrams": list(map(asdict, diagrams)),
        "markdown": as_markdown(report),
        "csv": as_csv(report),
    }


def failure(message: str, files: Collection[str], *, too_large: bool = False) -> dict[str, Any]:
    """The message, and the first line of one of the `files` that it names.

    >>> failure("model.py:3: NameError", ["model.py"])["line"]
    3
    """
    places = (rf"{re.escape(file)}(?::|.*?\bline )(\d+)" for file in files)
    found = next(filter(None, (re.search(place, message) for place in places)), None)
    return {
        "type": "failure",
        "message": "\n".join(map(printable, message.split("\n"))),
        "line": found and int(found[1]),
        "too_large": too_large,
    }
