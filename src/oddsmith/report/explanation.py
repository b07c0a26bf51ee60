"""The tables of `--explain`: how an answer was found."""

from collections.abc import Iterator, Sequence

from oddsmith.dist import Dist, Estimate
from oddsmith.model.code.source import place
from oddsmith.model.failures import line_text
from oddsmith.report.document import Column, Table
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts

_BUSIEST = 5
_UNCOMPILED = "the run is too short to repay compiling, or --engine asks for it"


def explanation(attempts: Sequence[Shortcuts], found: Dist | Estimate) -> list[Table]:
    """The shortcuts of the last attempt, where its states were, and each fall to a slower way."""
    last = attempts[-1] if attempts else Shortcuts()
    where = [Column("place", "Where"), Column("code", "Code")]
    taken = sorted({(file, line, name) for name, file, line in last.taken})
    tables = [
        Table(
            "shortcuts",
            "Shortcuts",
            [Column("shortcut", "Shortcut"), *where, Column("condition", None)],
            [(name, *_where(file, line), CONDITIONS[name]) for file, line, name in taken],
        ),
        Table(
            "states_by_line",
            "Where the states were",
            [Column("states", "States", "integer"), *where],
            [(count, *_where(*at)) for at, count in last.states.most_common(_BUSIEST) if count],
        ),
        Table(
            "steps",
            "How it went",
            [Column("step", "Step"), Column("reason", "Why")],
            list(_steps(attempts, last, found)),
        ),
    ]
    return [table for table in tables if table.rows]


def _steps(
    attempts: Sequence[Shortcuts], last: Shortcuts, found: Dist | Estimate
) -> Iterator[tuple[str, str]]:
    if last.was_taken("native"):
        yield "explored in machine code", "Python had not finished in the time that compiling takes"
    elif attempts and "native" in last.off:
        yield "explored in Python", f"not in machine code: {last.off['native']}"
    elif attempts and isinstance(found, Dist):
        yield "explored in Python", "it finished before machine code would have"
    for reason in dict.fromkeys(why for name, why in last.off.items() if name != "native"):
        names = [name for name, why in last.off.items() if why == reason]
        yield (
            "without " + ("shortcuts" if len(names) == len(CONDITIONS) else ", ".join(names)),
            reason,
        )
    if last.replay:
        yield "the whole game replayed", last.replay
    for at, reason in sorted(last.replayed.items()):
        yield f"{place(*at)} replayed", reason
    yield from (("audit", attempt.audit) for attempt in attempts if attempt.audit)
    if isinstance(found, Estimate):
        yield "simulated", found.reason or "the options ask for it"
        if found.engine == "python":
            refused = [note for note in found.notes if note.startswith("Not compiled")]
            yield "in the interpreter", (refused or [_UNCOMPILED])[0]


def _where(file: str, line: int) -> tuple[str, str]:
    return place(file, line), line_text(file, line)
