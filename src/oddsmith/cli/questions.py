"""The models that `oddsmith run` is given, and the questions that only a model can answer."""

import inspect
import reprlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from oddsmith.analysis.sensitivity import movable, sensitivity_with, settings_of
from oddsmith.analysis.trace import trace
from oddsmith.cli import scripts
from oddsmith.cli.method import Method
from oddsmith.cli.output import note
from oddsmith.cli.settings import read_case, read_settings, read_vary
from oddsmith.cli.studies import Answer, Ask, Wanted, afresh, cut_short, distinct, single
from oddsmith.dist.studies.statistic import choose_statistics
from oddsmith.report.comparison import check_report, comparison_report
from oddsmith.report.explanation import explanation
from oddsmith.report.pictures.charts import result_panels
from oddsmith.report.results import result_report
from oddsmith.report.sensitivity import draw_sensitivity, sensitivity_report
from oddsmith.report.statistics import with_curves
from oddsmith.report.trace import trace_report
from oddsmith.script.targets import Study, load_target
from oddsmith.solver import recording


@dataclass(frozen=True)
class Subject:
    """A user's function with the parameters that were set."""

    name: str
    model: Callable[..., Any]
    params: dict[str, Any]
    label: str = ""

    @classmethod
    def load(
        cls,
        target: str,
        settings: Sequence[str],
        names: Collection[str] = (),
        arguments: Sequence[str] = (),
    ) -> "Subject":
        loaded = load_target(target, names, arguments)
        if isinstance(loaded, Study):
            return cls(loaded.name, loaded, {}).changed("--set", settings)
        for text in loaded.notes:
            note(text)
        name = target.rpartition(":")[2] if ":" in target[2:] else loaded.function.__name__
        return cls(name, loaded.function, {}).changed("--set", settings)

    @property
    def defaults(self) -> dict[str, Any]:
        return settings_of(self.model, None)

    def changed(self, flag: str, settings: Sequence[str]) -> "Subject":
        """The same function with more settings on top."""
        return replace(self, params=self.params | read_settings(self.defaults, flag, settings))

    def in_case(self, text: str, *, among_models: bool) -> "Subject":
        """The same function with the label and the settings of one `--case`."""
        label, params = read_case(self.defaults, text)
        label = label or text.strip()
        label = f"{self.name}: {label}" if among_models else label
        return replace(self, params=self.params | params, label=label)

    def answer(self, method: Method, setting: dict[str, Any] | None = None) -> Any:
        """Its one result."""
        params = self.params | (setting or {})
        if isinstance(self.model, Study):
            return scripts.one_result(self.model, params, method)
        return scripts.with_an_outcome(method.answer(self.model, params), self.name)

    def ask(self, question: Callable[[Callable[..., Any], dict[str, Any]], Any]) -> Any:
        """What `question` makes of the function that plays one game, and of its parameters."""
        if isinstance(self.model, Study):
            return scripts.asked(self.model, self.params, question)
        return question(self.model, self.params)

    @property
    def title(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        return self.label or (f"{self.name}({listed})" if listed else self.name)


def asking(subjects: Sequence[Subject], method: Method) -> dict[str, Ask]:
    """How to get each subject's result, under a title of its own."""

    def ask(subject: Subject, setting: dict[str, Any], run: int) -> Any:
        return subject.answer(method.on_next_seed(run), setting)

    titles = distinct([subject.title for subject in subjects])
    return {title: partial(ask, s) for title, s in zip(titles, subjects, strict=True)}


def described(subjects: Sequence[Subject], moving: Collection[str]) -> list[tuple[str, str]]:
    """For a page: what each function says that it is, and the parameters that stayed as set."""
    functions = [s for s in subjects if not isinstance(s.model, Study)]
    said = {s.name: (inspect.getdoc(s.model) or "").partition("\n\n")[0] for s in functions}
    rows = [(name, " ".join(text.split())) for name, text in said.items() if text]
    for subject in subjects:
        settings = settings_of(subject.model, subject.params)
        fixed = [(name, reprlib.repr(x)) for name, x in settings.items() if name not in moving]
        if len(subjects) > 1 and fixed:
            fixed = [(subject.title, ", ".join(map("=".join, fixed)))]
        rows += fixed
    return rows


def result(subject: Subject, method: Method, wanted: Wanted, *, explain: bool = False) -> Answer:
    """One distribution, and if asked how it was found."""
    with recording() as attempts:
        if isinstance(subject.model, Study):
            found, answer = scripts.solved(
                subject.model, subject.params, method, subject.title, wanted
            )
        else:
            found = subject.answer(method)
            answer = single(found, subject.title, wanted)
    if explain:
        tables = [*answer.report.tables, *explanation(attempts, found)]
        return replace(answer, report=replace(answer.report, tables=tables))
    return answer


def checked(subject: Subject, method: Method, wanted: Wanted) -> Answer:
    """The exact answer beside a simulation."""
    model, params = subject.model, subject.params
    if isinstance(model, Study):
        check = scripts.checked(model, params, method)
    else:
        check = method.check(model, params)
    named = {"Exact": check.exact, "Simulated": check.estimate}
    return Answer(
        check_report(check, subject.title),
        partial(result_panels, named, wanted.chart.kind),
        not check.agrees or check.estimate.partial,
    )


def compared(first: Subject, second: Subject, method: Method, wanted: Wanted) -> Answer:
    """Two models, or two settings of one."""
    titles = [first.title, second.title]
    if first.title == second.title:
        titles = [f"{first.title} (first)", f"{first.title} (second)"]
    results = [first.answer(method)]
    if cut_short(results[0]):
        return Answer(result_report(results[0], first.title), failed=True)
    results.append(second.answer(method.on_next_seed()))
    named = dict(zip(titles, results, strict=True))
    statistics = choose_statistics(wanted.stats, results) if wanted.stats else []
    report = comparison_report(named, " v ".join(titles), statistics)
    return Answer(
        with_curves(report, named, wanted.chart, statistics),
        partial(result_panels, named, wanted.chart.kind, statistics),
        cut_short(results[1]),
    )


def varied(subject: Subject, method: Method, texts: Sequence[str], wanted: Wanted) -> Answer:
    """Each parameter moved down and up in turn."""
    settings = settings_of(subject.model, subject.params)
    vary = read_vary(settings, texts, movable(settings))
    (ask,) = asking([subject], method).values()
    found = sensitivity_with(afresh(ask, {}), settings, vary, wanted.stats)
    return Answer(
        sensitivity_report(found, subject.title), lambda: [partial(draw_sensitivity, found=found)]
    )


def traced(subject: Subject, method: Method, seed: int | None, game: int) -> Answer:
    """One game, draw by draw."""
    model, params = subject.model, subject.params
    if isinstance(model, Study):
        return Answer(trace_report(scripts.traced(model, params, method, seed, game)))
    played = trace(model, params, strategy=method.rule(model), seed=seed, game=game)
    return Answer(trace_report(played))
