"""The report on a script: each tally of each trial loop, under the script's own name for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from oddsmith.dist import Estimate
from oddsmith.dist.bands import is_numeric
from oddsmith.dist.questions import Result
from oddsmith.report.document import Column, Fact, Report, Table
from oddsmith.report.formats.data import records
from oddsmith.report.results import provenance, result_report, short, standing
from oddsmith.script.rounds.readings import Reading

_MOST_IN_FULL = 4


@dataclass(frozen=True)
class Section:
    """One loop at one setting."""

    title: str
    line: int
    setting: Mapping[str, str]
    carried: Sequence[str]
    result: Result[Any]
    readings: Sequence[Reading]
    kind: str

    @property
    def label(self) -> str:
        return ", ".join([f"line {self.line}", *map("=".join, self.setting.items())])


def script_report(title: str, sections: Sequence[Section], notes: Sequence[str]) -> Report:
    """One tally is shown as any result is. Of several, the means come last, side by side."""
    pairs = [(section, reading) for section in sections for reading in section.readings]
    reports = [_reading_report(reading) for _, reading in pairs]
    several = len(sections) > 1
    said = [*notes, *(text for report in reports for text in report.notes)]
    data = {
        "tallies": [_as_data(*pair, report) for pair, report in zip(pairs, reports, strict=True)]
    }
    tables: list[Table] = []
    for (section, reading), report in zip(pairs, reports, strict=True):
        heading = f"{reading.name}: {reading.meaning}" + f" ({section.label})" * several
        first, *rest = report.tables
        if len(pairs) == 1:
            return replace(
                report,
                title=section.title,
                subtitle=standing(section.result),
                tables=[_headed(first, heading), *rest],
                facts=[
                    *provenance(section.result),
                    *(f for f in report.facts if not _is_provenance(f, section)),
                ],
                notes=said,
                data={**report.data, **data},
            )
        if (
            reading.of_keys
            or not _has_mean(reading)
            or (len(pairs) <= _MOST_IN_FULL and not _is_yes_or_no(reading))
        ):
            tables += [replace(table, key=None) for table in (_headed(first, heading), *rest)]
    tables.append(_every_outcome(pairs))
    if means := [
        (s, r) for s, r in pairs if (_has_mean(r) and not r.of_keys) or r.share is not None
    ]:
        tables.append(_means(means, several))
    estimates = [section for section in sections if isinstance(section.result, Estimate)]
    subtitle = standing((estimates or sections)[0].result)
    if 0 < len(estimates) < len(sections):
        subtitle = f"Exact, but figures with ± are estimates. {subtitle}"
    facts = [Fact("exact", None, not estimates)] if several else provenance(sections[0].result)
    return Report(title if several else sections[0].title, facts, tables, said, subtitle, data)


def _is_provenance(fact: Fact, section: Section) -> bool:
    return fact.key in {known.key for known in provenance(section.result)}


def _headed(table: Table, title: str) -> Table:
    return replace(
        table, title=title, summary=table.summary and replace(table.summary, title=title)
    )


@lru_cache(maxsize=16)
def _reading_report(reading: Reading) -> Report:
    if reading.result is None:
        columns = [Column("key", "Key"), Column("mean", "Mean", "number", digits=6)]
        rows = list((reading.means or {}).items())
        shown = Table(None, None, columns, [(short(key), mean) for key, mean in rows])
        return Report(reading.name, tables=[Table("means", None, columns, rows, shown)])
    report = result_report(reading.result, reading.name)
    if reading.share is not None:
        share = Fact("share", "Rounds that give one", reading.share, "chance")
        return replace(report, facts=[*report.facts, share])
    if _is_yes_or_no(reading):
        unsaid = [
            f if f.key == "mean" or _is_about_games(f) else replace(f, label=None)
            for f in report.facts
        ]
        return replace(report, facts=unsaid)
    return report


def _is_about_games(fact: Fact) -> bool:
    return fact.key in ("never_ends", "unfinished")


def _has_mean(reading: Reading) -> bool:
    result = reading.result
    return result is not None and (is_numeric(result) or _is_yes_or_no(reading))


def _is_yes_or_no(reading: Reading) -> bool:
    return reading.result is not None and set(reading.result) <= {0, 1}


def _mean(reading: Reading) -> Any:
    if reading.result is not None and _is_yes_or_no(reading):
        return reading.result[1]
    facts = _reading_report(reading).facts
    return next((fact.value for fact in facts if fact.key == "mean"), None)


def _means(pairs: Sequence[tuple[Section, Reading]], several: bool) -> Table:
    columns = [Column(None, "Loop" if several else None), Column(None, "Tally")]
    chances = all(_is_yes_or_no(reading) for _, reading in pairs)
    columns.append(
        Column(None, "Chance", "chance") if chances else Column(None, "Mean", "number", digits=6)
    )
    rows: list[list[Any]] = [[s.label, r.name, _mean(r), r.share] for s, r in pairs]
    shares = any(reading.share is not None for _, reading in pairs)
    columns.append(Column(None, "Rounds that give one" if shares else None, "chance"))
    return Table(None, f"For one {pairs[0][0].kind}", columns, rows)


def _every_outcome(pairs: Sequence[tuple[Section, Reading]]) -> Table:
    """For CSV. A key's mean stands in a column of its own."""
    keys = ("loop", "tally", "outcome", "probability", "mean")
    rows: list[list[Any]] = []
    for section, reading in pairs:
        if reading.result is None:
            rows += (
                [section.label, reading.name, k, None, x] for k, x in (reading.means or {}).items()
            )
        else:
            outcomes = _reading_report(reading).tables[0].rows
            rows += ([section.label, reading.name, row[0], row[1], None] for row in outcomes)
    return Table("rows", None, [Column(key, None) for key in keys], rows).unseen()


def _as_data(section: Section, reading: Reading, report: Report) -> dict[str, Any]:
    return {
        "name": reading.name,
        "line": section.line,
        "setting": section.setting,
        "carried": section.carried,
        **{
            fact.key: fact.value
            for fact in (*provenance(section.result), *report.facts)
            if fact.key
        },
        **({"mean": _mean(reading)} if _has_mean(reading) else {}),
        **{table.key: records(table) for table in report.tables if table.key},
    }
