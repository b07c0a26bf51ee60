"""Writes one trial of a script's arrays as a function, and has it answered."""

import ast
import math
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from oddsmith.errors import OddsmithError
from oddsmith.model.failures import at_line
from oddsmith.script.arrays.draws import Axes, Batch, Restart
from oddsmith.script.arrays.plan import ArrayPlan
from oddsmith.script.arrays.terms import Term, in_order, source
from oddsmith.script.arrays.tracing import NotFollowed, Summed, Tracing
from oddsmith.script.arrays.trial_array import LOST
from oddsmith.script.rounds.lifted import Round
from oddsmith.script.rounds.tallies import Tally
from oddsmith.script.run.running import NeedsResults, Stop
from oddsmith.script.source.loops import Loop
from oddsmith.script.source.outline import Outline
from oddsmith.script.source.writing import closed_over, parsed
from oddsmith.script.trials import Answered, Findings, Question

T = TypeVar("T")

_SURELY_TRIALS = 1000
_GAMES = 20


def answer_arrays(
    outline: Outline,
    settings: Mapping[str, Any],
    arguments: Sequence[str],
    answer: Callable[[Question], T],
) -> Findings[T]:
    """Call `answer` with one trial of each set of arrays that the script sums up."""
    run = _traced(ArrayPlan(outline, settings), settings, arguments)
    findings: Findings[T] = Findings(refusals=run.refusals)
    reasons = [e for e in run.lost if isinstance(e, NotFollowed) or not isinstance(e, NeedsResults)]
    whole = []
    for summed in run.summed.values():
        if LOST not in in_order([summed.term, summed.given]):
            whole.append(summed)
        else:
            problem = f"'{summed.name}' has been changed in a way that is not of one trial alone."
            error = NotFollowed(at_line(outline.file, summed.line, problem))
            findings.refusals.setdefault(summed.line, next(iter(reasons), error))
    groups = _grouped([summed for summed in whole if not summed.only_plotted] or whole)
    texts = [source([_reading(summed) for summed in group]) for _, group in groups]
    repeats, loops = Counter(texts), dict[ast.Call, Loop]()
    with suppress(Stop):
        for (batch, group), text in zip(groups, texts, strict=True):
            # A short batch that is drawn again and again is a part of a game.
            if (times := repeats.pop(text, 0)) and (
                times < _GAMES or batch.count >= _SURELY_TRIALS
            ):
                call = batch.call
                loop = loops.setdefault(call, Loop(call, [], "", call, None, kind="trial"))
                effort, one = (
                    findings.effort_for(loop, outline.file),
                    _round(text, group, call, outline),
                )
                try:
                    found = answer(Question(one, loop, False, effort))
                except OddsmithError as error:
                    findings.refusals.setdefault(loop.line, error)
                    continue
                effort.count(found)
                findings.answers.append(
                    Answered(loop, one, found, batch.around, run.drawn_once, [])
                )
                if getattr(found, "partial", False):
                    break
        if run.is_cut_short and findings.answers:
            findings.stop(findings.answers[-1].loop, outline.file)
    if not findings.answers and not findings.refusals and reasons:
        findings.refusals[0] = reasons[0]
    return findings


def _traced(plan: ArrayPlan, settings: Mapping[str, Any], arguments: Sequence[str]) -> Tracing:
    axes = Axes()
    while True:
        with suppress(Restart):
            (run := Tracing(plan, settings, arguments, axes)).start()
            return run


def _grouped(values: list[Summed]) -> list[tuple[Batch, list[Summed]]]:
    """Those that share draws are of one trial. Each group comes with the first of its draws."""
    groups: list[tuple[dict[Batch, None], list[Summed]]] = []
    for summed in values:
        terms = in_order([summed.term, summed.given])
        batches = dict.fromkeys(term.batch for term in terms if term.batch)
        sharing = [group for group in groups if not group[0].keys().isdisjoint(batches)]
        groups = [group for group in groups if group not in sharing]
        if batches:
            before = {batch: None for group in sharing for batch in group[0]}
            groups.append((before | batches, [*(s for group in sharing for s in group[1]), summed]))
    return [(min(batches, key=lambda b: b.call.lineno), group) for batches, group in groups]


def _reading(summed: Summed) -> Term:
    return Term("({1},) if {0} else ()", summed.given, summed.term) if summed.given else summed.term


def _round(text: str, group: list[Summed], call: ast.Call, outline: Outline) -> Round:
    names, tallies = Counter(summed.name for summed in group), []
    for summed in group:
        name = summed.name
        if names[name] > 1:
            name += f" ({', '.join(map('='.join, summed.around.items())) or f'line {summed.line}'})"
        tallies.append(Tally(name, name, "", "", "items" if summed.given else "value"))
    space = {"np": np, "math": math, "random": random, "__name__": "trial"}
    return Round(closed_over(parsed(text, call)[0], {}, outline.file, space), tallies)
