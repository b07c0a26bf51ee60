"""What `print` and a notebook show for a result, a sweep, a search or a sensitivity."""

from typing import Any

from oddsmith.dist.questions import Result
from oddsmith.report.document import Report
from oddsmith.report.formats import data, markup, terminal
from oddsmith.report.results import result_report


def as_text(answer: Any) -> str:
    """The table with bars that the command line prints."""
    report = _report(answer)
    return "\n".join([*(line.plain for line in terminal.lines(report)), *report.notes])


def as_html(answer: Any) -> str:
    """The same table for a notebook."""
    return markup.as_html(_report(answer))


def as_csv(answer: Any) -> str:
    """What `--format csv` prints."""
    return data.as_csv(_report(answer))


def as_json(answer: Any) -> str:
    """What `--format json` prints."""
    return data.as_json(_report(answer))


def _report(answer: Any) -> Report:
    if isinstance(answer, Result):
        return result_report(answer)
    if type(answer).__module__.startswith("oddsmith.strategy."):
        return _best_play(answer)
    from oddsmith.dist.studies.search import Search
    from oddsmith.dist.studies.sensitivity import Sensitivity
    from oddsmith.report.search import search_report
    from oddsmith.report.sensitivity import sensitivity_report
    from oddsmith.report.sweeps import sweep_report

    if isinstance(answer, Search):
        return search_report({(): answer}, "Search")
    if isinstance(answer, Sensitivity):
        return sensitivity_report(answer, "Sensitivity")
    return sweep_report(answer, "Sweep")


def _best_play(answer: Any) -> Report:
    from oddsmith.report.topics.best.advice import advice_report, grade_report
    from oddsmith.report.topics.best.strategy import best_report, table_report
    from oddsmith.strategy.positions import Advice, Grade, StrategyTable

    if isinstance(answer, Advice):
        return advice_report(answer)
    if isinstance(answer, Grade):
        return grade_report(answer)
    if isinstance(answer, StrategyTable):
        return table_report(answer)
    return best_report(answer, answer.table())
