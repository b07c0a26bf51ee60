"""`oddsmith run` on a whole script: has each round answered, and gathers the answers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

from oddsmith.analysis.agreement import p_value
from oddsmith.analysis.check import Check
from oddsmith.analysis.solve import reason_from
from oddsmith.analysis.trace import Trace, trace
from oddsmith.chain import Chain
from oddsmith.cli.method import Method
from oddsmith.cli.output import TYPED, note
from oddsmith.cli.studies import Answer, Wanted, cut_short, single
from oddsmith.dist import Estimate
from oddsmith.errors import InputError, ModelError, TooLargeError
from oddsmith.model.code.source import place
from oddsmith.model.failures import line_text
from oddsmith.report.pictures.charts import Panel, result_panels
from oddsmith.report.script import Section, script_report
from oddsmith.sampler import Interrupted, simulate
from oddsmith.script.rounds.lifted import Round, first_rounds
from oddsmith.script.rounds.lifting import carried_by
from oddsmith.script.rounds.readings import as_one, readings
from oddsmith.script.targets import Study
from oddsmith.script.trials import Answered, Findings, Question
from oddsmith.solver import OnlySimulable, exact_within_budget

_CHAIN_STATES = 30_000
_CHAIN_MOVES = 1_000_000
_MOST_PANELS = 6
_TRACED_ROUNDS = 10
_TRIAL_RUN = 100
_WHAT = {
    "round": "one round of the loop",
    "whole run": "one whole run of the loop",
    "trial": "one trial of the arrays that are drawn",
}


def split_arguments(models: list[str]) -> tuple[list[str], list[str]]:
    """The targets, and what was typed after `--` for the script itself."""
    typed = list(TYPED.get(()))
    after = len(typed) - typed.index("--") - 1 if "--" in typed else 0
    at = max(1, len(models) - after)
    return models[:at], models[at:]


def names_in(*options: Sequence[str] | None) -> set[str]:
    """The names that these options give values to."""
    texts = [text for option in options for text in option or ()]
    return {
        name
        for text in texts
        for name in re.findall(
            r"(\w+)\s*(?:=|$)", text.partition("=")[0] if text.count("=") < 2 else text
        )
    }


def with_an_outcome(result: Any, name: str) -> Any:
    """`result`, unless all that it says is that every game returned None."""
    if list(result) == [None]:
        raise ModelError(
            f"{name}() returned None in every game, so it has no outcome to count. "
            "Return the outcome of the game, and do not only print it."
        )
    return result


def solved(
    study: Study, settings: Mapping[str, Any], method: Method, title: str, wanted: Wanted
) -> tuple[Any, Answer]:
    """Every tally of every trial loop, and the last loop's result."""
    reasons: dict[int, str | None] = {}

    def answer_round(question: Question) -> Any:
        # A loop that was too large at one setting is not worth seconds at each later one.
        one, line = question.round, question.loop.line
        if line in reasons and not one.carried:
            return _estimate(question, method, reasons[line])
        if isinstance(result := _result(study, question, method), Estimate):
            reasons[line] = result.reason
        return result

    found = study(answer_round, settings)
    last, notes = found.answers[-1], _notes(study, found)
    result = as_one(last.round, last.answer)
    sections = [_section(study, each, found.answers, settings) for each in found.answers]
    if study.plays_function or wanted.stats or wanted.chart.kind:
        _need_one(study, found)
        title = title + _long_run(last.round) if study.plays_function else sections[0].title
        answer = single(with_an_outcome(result, study.name), title, wanted)
        report = replace(answer.report, notes=[*answer.report.notes, *notes])
        return result, replace(answer, report=report)
    lines = list(dict.fromkeys(str(each.loop.line) for each in found.answers))
    heading = f"{title}: {_WHAT[last.loop.kind]} at line {', and at line '.join(lines)}"
    named = {
        reading.name + f" ({section.label})" * (len(sections) > 1): reading.result
        for section in sections
        for reading in section.readings
        if reading.result is not None
    }

    def panels() -> list[Panel]:
        shown = list(named.items())[:_MOST_PANELS] or [(title, result)]
        return [panel for pair in shown for panel in result_panels(dict([pair]), None)]

    return result, Answer(script_report(heading, sections, notes), panels, cut_short(result))


def one_result(study: Study, settings: Mapping[str, Any], method: Method) -> Any:
    """The result of a script with one trial loop, for a sweep or a comparison."""
    each = _only(study, study(lambda question: _result(study, question, method), settings))
    return as_one(each.round, each.answer)


def asked(study: Study, settings: Mapping[str, Any], question: Callable[..., Any]) -> Any:
    """The answer to a question about one game, which a round that goes on from the last is not."""

    def ask(asking: Question) -> Any:
        if carried := asking.round.carried:
            raise InputError(
                f"{study.name} carries '{carried[0]}' from round to round, so it has no one game. "
                "Put one in a function that returns its outcome."
            )
        return question(asking.round.function, {})

    return _only(study, study(ask, settings)).answer


def checked(study: Study, settings: Mapping[str, Any], method: Method) -> Check:
    """The exact answer for the script's one loop, beside a simulation."""

    def check(question: Question) -> Check:
        one = question.round
        if not one.carried:
            return method.check(one.function, {})
        known = _result(study, question, replace(method, must_be_exact=True, sampling={}))
        estimate = _walk(Chain(one.function, one.start), method)
        return Check(known, estimate, p_value(known, estimate))

    return _only(study, study(check, settings)).answer  # type: ignore[no-any-return]


def traced(
    study: Study, settings: Mapping[str, Any], method: Method, seed: int | None, game: int
) -> Trace:
    """One round, draw by draw; or the first few, where each goes on from the last."""

    def watch(question: Question) -> Trace:
        one = question.round
        play = first_rounds(one, _TRACED_ROUNDS) if one.carried else one.function
        rule = method.rule(play)
        try:  # a trace only shows an error, and this one may be of a value that is carried
            simulate(play, strategy=rule, trials=_TRIAL_RUN, seed=0)
        except ModelError as error:
            if carried_by(error):
                raise
        played = trace(play, strategy=rule, seed=seed, game=game)
        return replace(played, name=f"the first {_TRACED_ROUNDS} rounds") if one.carried else played

    return _only(study, study(watch, settings)).answer  # type: ignore[no-any-return]


def _need_one(study: Study, found: Findings[Any]) -> None:
    first, *others = found.answers
    if others:
        lines = dict.fromkeys(each.loop.line for each in found.answers)
        commands = "".join(f"\n    oddsmith run {study.outline.path}:{line}" for line in lines)
        varying = ", ".join(_setting(first, found.answers)) or "its setting"
        fix = f"Pick one:{commands}" if len(lines) > 1 else f"Fix {varying} with --set."
        raise InputError(
            f"{study.name} has {len(found.answers)} answers, and this needs one. {fix}"
        )


def _only(study: Study, found: Findings[Any]) -> Answered[Any]:
    """The one answer. What is to be said of it is said once, however many settings are tried."""
    _need_one(study, found)
    (first,) = found.answers
    what = [] if study.plays_function else [_title(study, first, {}) + "."]
    for text in (*what, *_notes(study, found)):
        if text not in study.said:
            note(text)
            study.said.add(text)
    return first


def _estimate(question: Question, method: Method, reason: str | None) -> Estimate:
    """With fewer trials than usual if rounds are long, unless the flags say how many."""
    function, sampling = question.round.function, method.sampling
    if not sampling.keys() & {"trials", "precision"} and not method.strategy:
        sampling = {**sampling, "trials": question.effort.trials(function)}
    return replace(replace(method, sampling=sampling).simulated(function, {}), reason=reason)


def _walk(chain: Chain, method: Method) -> Estimate:
    try:
        return chain.simulate(**method.sampling)
    except Interrupted as stop:
        return stop.estimate


def _result(study: Study, question: Question, method: Method) -> Any:
    one, loop = question.round, question.loop
    if not one.carried:
        if method.must_be_exact or method.simulates:
            return method.answer(one.function, {})
        try:
            rule, share = method.rule(one.function), question.effort.share
            return exact_within_budget(one.function, strategy=rule, share=share, **method.solving)
        except (TooLargeError, OnlySimulable) as obstacle:
            return _estimate(question, method, reason_from(obstacle))
    chain, names = Chain(one.function, one.start), _listed(one.carried)
    line = one.function.__code__.co_firstlineno
    where = place(study.outline.file, line)
    command = f"oddsmith run {study.outline.path}:{study.function or line}"
    if method.simulates:
        return _walk(chain, method)
    options: dict[str, Any] = {"max_states": _CHAIN_STATES} | method.solving
    options.pop("timeout", None)
    estimates = (loop.averaged or loop.named_as_trials) and not method.must_be_exact
    try:
        if estimates and "max_states" not in method.solving:
            options["max_states"] = _affordable_states(one)
        result = chain.long_run(**options)
    except (TooLargeError, OnlySimulable) as obstacle:
        if estimates:
            return replace(_walk(chain, method), reason=reason_from(obstacle))
        raise TooLargeError(
            f"{where}: the loop carries {names} from round to round, with too many values for an "
            "exact long run, if it has one. If the whole loop is one game, put it in a function "
            f"that returns the outcome. To estimate its long run: {command} --trials 1000000"
        ) from None
    places = result.map(itemgetter(slice(len(one.tallies), None)))
    if list(places) == [one.start[len(one.tallies) :]]:
        return result  # each round leaves things as it found them
    rests = len(places) == 1 or any("settles for good" in text for text in result.notes)
    if rests and (not question.picked or study.plays_function):
        raise ModelError(
            f"{where}: the loop carries {names} from round to round, and that comes to rest "
            "for good, so the long run says little. If each round is a game of its own, reset "
            "it at the top of the loop. If the whole loop is one game, put it in a function "
            "that returns the outcome."
        )
    return result


def _affordable_states(one: Round) -> int:
    """How many states of a chain to try for, going by the work of its first step."""
    step = exact_within_budget(first_rounds(one, 1), share=0.2)
    return max(1, min(_CHAIN_STATES, _CHAIN_MOVES // (len(step) + (step.states or 0))))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def _long_run(one: Round) -> str:
    return f", in the long run ({_listed(one.carried)} carried over)" if one.carried else ""


def _setting(each: Answered[Any], answers: Sequence[Answered[Any]]) -> dict[str, str]:
    """What tells this answer from the others of its loop."""
    same = [other for other in answers if other.loop is each.loop]
    setting = {k: x for k, x in each.inputs.items() if any(o.inputs.get(k) != x for o in same)}
    twins = [other for other in same if other.inputs == each.inputs]
    at = next(number for number, other in enumerate(twins, 1) if other is each)
    return setting | ({"run": str(at)} if len(twins) > 1 else {})


def _title(study: Study, each: Answered[Any], settings: Mapping[str, Any]) -> str:
    file, line = study.outline.file, each.loop.line
    text = line_text(file, line).partition("#")[0].strip().removesuffix(":")
    given = "".join(f", {name}={value!r}" for name, value in settings.items())
    given += "".join(f", given this run's {name}" for name in each.drawn)
    return f"{place(file, line)}: one {each.loop.kind} of `{text}`{given}{_long_run(each.round)}"


def _section(
    study: Study, each: Answered[Any], answers: Sequence[Answered[Any]], settings: Mapping[str, Any]
) -> Section:
    title, loop, setting = _title(study, each, settings), each.loop, _setting(each, answers)
    found = readings(each.round, each.answer, loop.kind)
    return Section(title, loop.line, setting, each.round.carried, each.answer, found, loop.kind)


def _notes(study: Study, found: Findings[Any]) -> list[str]:
    file, notes = study.outline.file, [*found.notes]
    for each in found.answers:
        where = place(file, each.loop.line)
        notes += each.answer.notes if hasattr(each.answer, "notes") else []
        if not study.outline.is_own(each.loop.line):
            notes.append(f"{where} counts as line {each.loop.line} of {study.outline.path.name}.")
        if each.round.carried:
            notes.append(
                f"{where}: {_listed(each.round.carried)} goes on from round to round, so these are "
                "shares of the long run. If each round should start afresh, reset it in the loop."
            )
        if each.loop.stops:
            notes.append(f"{where}: the loop goes by its results to stop, and that is left out.")
        if each.left_out:
            notes.append(
                f"{where}: running figures and records are left out: {_listed(each.left_out)}."
            )
        for name, line in each.drawn.items():
            notes.append(
                f"{place(file, line)}: '{name}' is drawn once, before the trials, so the answer "
                f"holds for that draw alone: {each.inputs.get(name, 'see the script')}."
            )
    notes += [f"Not answered: {error}" for error in found.refusals.values()]
    return list(dict.fromkeys(notes))
