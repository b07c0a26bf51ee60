"""Turns the signals that stop the engine into errors for the user."""

import traceback
from typing import NamedTuple

from oddsmith.errors import ModelError, OddsmithError, TooLargeError
from oddsmith.model.capture.binding import Watch
from oddsmith.model.code.source import is_users_file
from oddsmith.model.failures import at_line, explain, located
from oddsmith.model.reading import Model
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import (
    Crash,
    Inexact,
    OnlySimulable,
)

RAISED = (
    "Some games reach this line. To replay one, run simulate() or --trials 1000000: "
    "that error gives the seed and the game to trace."
)


class Advice(NamedTuple):
    """What errors suggest: the way to get an estimate, and what to make of a line that raised."""

    simulate: str = "simulate()"
    raised: str = RAISED


class Crashed(ModelError):
    """A game raised while it was being solved, which may or may not be the model's doing."""


def explained(
    signal: BaseException, model: Model, watch: Watch, budget: Budget, advice: Advice
) -> OddsmithError:
    """The error that tells the user what stopped the solving, where, and what to do."""
    if isinstance(signal, Crash):
        if isinstance(signal.error, TooLargeError):
            return TooLargeError(f"{model.place}: {signal.error}")
        frames = traceback.walk_tb(signal.error.__traceback__)
        if not any(is_users_file(frame.f_code.co_filename) for frame, _ in frames):
            signal.error.with_traceback(signal.__traceback__)  # the line that made the call
        watch.check()  # carried state is the likelier cause
        if isinstance(signal.error, OddsmithError):
            return explain(signal.error, model)
        return Crashed(*explain(signal.error, model, advice.raised).args)
    if isinstance(signal, Inexact):
        problem = f"{signal}, so there is no exact table of odds. Use {advice.simulate} or solve()."
        return OnlySimulable(located(signal, problem, model.place))
    reason = str(signal) or budget.alarm
    shrink = f"Keep only what the rules need, or use {advice.simulate}."
    count, variable, line, file = max(getattr(signal, "suspects", []), default=(0, "", 0, ""))
    if count > 1 and "paths" not in reason and "never end" not in reason:
        return TooLargeError(
            at_line(file, line, f"{reason}; {variable} takes at least {count:,} values. {shrink}")
        )
    fix = "Check its way out." if "never end" in reason else shrink
    return TooLargeError(located(signal, f"{reason}. {fix}", model.place))
