"""`oddsmith run` on a whole script: has each round answered, and gathers the answers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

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
from oddsmith.sampler import Interrupted
from oddsmith.script.rounds.lifting import Round
from oddsmith.script.rounds.readings import as_one, readings
from oddsmith.script.targets import Study
from oddsmith.script.trials import Answered, Findings
from oddsmith.solver import OnlySimulable

_CHAIN_STATES = 30_000
_MOST_PANELS = 6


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
    too_large: dict[int, Estimate] = {}

    def answer_round(one: Round, picked: bool) -> Any:
        # A loop that was too large at one setting is not worth seconds at each later one.
        line = one.function.__code__.co_firstlineno
        if line in too_large and not one.carried:
            plain = replace(method, sampling={"engine": "auto", **method.sampling})
            return replace(plain.answer(one.function, {}), reason=too_large[line].reason)  # type: ignore[type-var]
        if isinstance(result := _result(study, one, picked, method), Estimate):
            too_large[line] = result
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
    heading = f"{title}: one round of the loop at line {', and at line '.join(lines)}"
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
    each = _only(study, study(lambda one, picked: _result(study, one, picked, method), settings))
    return as_one(each.round, each.answer)


def asked(study: Study, settings: Mapping[str, Any], question: Callable[..., Any]) -> Any:
    """The answer to a question that needs the round itself, such as a check or a trace."""

    def ask(one: Round, picked: bool) -> Any:
        if one.carried:
            raise InputError(
                f"{study.name} carries '{one.carried[0]}' from round to round, so it has no "
                "one game to check or trace. Compare its answer with that of --trials 1000000."
            )
        return question(one.function, {})

    return _only(study, study(ask, settings)).answer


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


def _result(study: Study, one: Round, picked: bool, method: Method) -> Any:
    if not one.carried:
        return method.answer(one.function, {})
    chain, names = Chain(one.function, one.start), _listed(one.carried)
    line = one.function.__code__.co_firstlineno
    where = place(study.outline.file, line)
    command = f"oddsmith run {study.outline.path}:{study.function or line}"
    if method.simulates:
        try:
            return chain.simulate(**method.sampling)
        except Interrupted as stop:
            return stop.estimate
    options: dict[str, Any] = {"max_states": _CHAIN_STATES} | method.solving
    options.pop("timeout", None)
    try:
        result = chain.long_run(**options)
    except (TooLargeError, OnlySimulable):
        raise TooLargeError(
            f"{where}: the loop carries {names} from round to round, with too many values for an "
            "exact long run, if it has one. If the whole loop is one game, put it in a function "
            f"that returns the outcome. To estimate its long run: {command} --trials 1000000"
        ) from None
    places = result.map(itemgetter(slice(len(one.tallies), None)))
    rests = len(places) == 1 or any("settles for good" in text for text in result.notes)
    if rests and (not picked or study.plays_function):
        raise ModelError(
            f"{where}: the loop carries {names} from round to round, and that comes to rest "
            "for good, so the long run says little. If each round is a game of its own, reset "
            "it at the top of the loop. If the whole loop is one game, put it in a function "
            "that returns the outcome."
        )
    return result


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
    return f"{place(file, line)}: one round of `{text}`{given}{_long_run(each.round)}"


def _section(
    study: Study, each: Answered[Any], answers: Sequence[Answered[Any]], settings: Mapping[str, Any]
) -> Section:
    title, line = _title(study, each, settings), each.loop.line
    setting = _setting(each, answers)
    return Section(
        title, line, setting, each.round.carried, each.answer, readings(each.round, each.answer)
    )


def _notes(study: Study, found: Findings[Any]) -> list[str]:
    file, notes = study.outline.file, [*found.notes]
    for each in found.answers:
        where = place(file, each.loop.line)
        notes += each.answer.notes if hasattr(each.answer, "notes") else []
        if each.round.carried:
            notes.append(
                f"{where}: {_listed(each.round.carried)} goes on from round to round, so these are "
                "shares of the long run. If each round should start afresh, reset it in the loop."
            )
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
