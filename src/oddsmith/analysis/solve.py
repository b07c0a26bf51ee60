"""`solve`: exact where that fits a budget, and a labelled estimate where it does not."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from oddsmith.analysis.haste import is_hurried
from oddsmith.dist import Dist, Estimate
from oddsmith.errors import TooLargeError
from oddsmith.model.rng.decisions import Strategy
from oddsmith.sampler import simulate
from oddsmith.solver import OnlySimulable, exact_within_budget

_ADVICE = re.compile(r"(\. Use|,? or use) simulate\(\).*")
_BRIEF = 1 / 16


def solve(
    model: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    strategy: Strategy | None = None,
    fractions: bool = False,
    tolerance: float = 1e-12,
    max_states: int | None = None,
    timeout: float | None = None,
    shortcuts: bool = True,
    audit: bool = True,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    engine: str = "auto",
) -> Dist | Estimate:
    """A `Dist` if the model can be solved in a few seconds' work, else an `Estimate`.

    The estimate's `reason` says what stood in the way. Work is counted, so a busy machine gives
    the same kind of answer unless the model's own code is slow. The options are those of `exact`
    and `simulate`.

    >>> solve(lambda rng: rng.randint(1, 4) == 4)
    Dist({False: 0.75, True: 0.25})
    >>> solve(lambda rng: rng.gauss(0, 1) > 1, seed=1).trials
    100000
    """
    try:
        return exact_within_budget(
            model,
            params,
            strategy=strategy,
            fractions=fractions,
            tolerance=tolerance,
            max_states=max_states,
            timeout=timeout,
            shortcuts=shortcuts,
            audit=audit,
            share=_BRIEF if is_hurried.get() else 1,
        )
    except (TooLargeError, OnlySimulable) as obstacle:
        reason = reason_from(obstacle)
    estimate = simulate(
        model,
        params,
        strategy=strategy,
        trials=trials,
        precision=precision,
        seed=seed,
        workers=workers,
        executor=executor,
        engine=engine,
    )
    return replace(estimate, reason=reason)


def reason_from(obstacle: Exception) -> str:
    """Why an answer is an estimate, without the advice that is for a reader who has none."""
    return _ADVICE.sub(".", str(obstacle).partition("\n")[0])
