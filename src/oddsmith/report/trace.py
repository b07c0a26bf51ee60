"""One game, draw by draw."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from oddsmith.report.document import Column, Fact, Report, Table
from oddsmith.report.formats import markup

if TYPE_CHECKING:
    from oddsmith.analysis.trace import Trace

_WHOLE = (
    Column("draw", None, "integer"),
    *(Column(key, None) for key in ("place", "code", "result", "variables", "printed")),
)
_FOR_PEOPLE = (Column(None, "Line"), Column(None, "What happened"), Column(None, "Drew"))


def trace_report(trace: "Trace") -> Report:
    """The draws in order, with what changed and what was printed between them."""
    rows = [
        (draw.number, draw.place, draw.code, draw.result, _listed(draw.variables), draw.printed)
        for draw in trace.draws
    ]
    story = Table(None, None, _FOR_PEOPLE, list(_story(trace)) or [("", "No draws.", "")])
    ended = trace.error is None
    return Report(
        f"One game of {trace.name}",
        subtitle=f"Game {trace.game:,} of the run with seed {trace.seed}.",
        tables=[Table("draws", None, _WHOLE, rows, summary=story)],
        facts=[
            Fact("outcome", None, trace.outcome),
            Fact("error", None, trace.error),
            Fact("seed", None, trace.seed, "integer"),
            Fact("game", None, trace.game, "integer"),
            Fact(None, "Outcome", repr(trace.outcome))
            if ended
            else Fact(None, "No outcome", str(trace.error).partition("\n")[0]),
        ],
    )


def trace_text(trace: "Trace") -> str:
    """What `print` shows."""
    from oddsmith.report.formats import terminal

    return "\n".join(line.plain for line in terminal.lines(trace_report(trace)))


def trace_html(trace: "Trace") -> str:
    """What a notebook shows."""
    return markup.as_html(trace_report(trace))


def _story(trace: "Trace") -> Iterator[tuple[Any, ...]]:
    one_file = len({draw.place.rpartition(":")[0] for draw in trace.draws}) == 1
    last = 0
    for draw in trace.draws:
        if draw.number > last + 1:
            yield "", f"({draw.number - last - 1:,} draws are left out)", ""
        last = draw.number
        yield from _prints(draw.printed)
        if draw.variables:
            yield "", f"# {_listed(draw.variables)}", ""
        yield draw.place.rpartition(":")[2] if one_file else draw.place, draw.code, draw.result
    yield from _prints(trace.printed)


def _prints(text: str) -> Iterator[tuple[str, str, str]]:
    return (("", f"> {line}", "") for line in text.splitlines())


def _listed(variables: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in variables.items())
