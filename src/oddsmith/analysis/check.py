"""`check`: holds the two engines, or a model and a known table, against each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from oddsmith.analysis.agreement import AGREES_ABOVE, p_value
from oddsmith.chain import Chain
from oddsmith.dist import Dist, Estimate
from oddsmith.errors import InputError
from oddsmith.model.rng.decisions import Strategy
from oddsmith.sampler import simulate
from oddsmith.solver import exact


@dataclass(frozen=True)
class Check:
    """An exact distribution, a simulation, and how well they fit. True if they agree."""

    exact: Dist
    estimate: Estimate
    p_value: float
    """The chance that a right simulation strays at least this far."""

    @property
    def agrees(self) -> bool:
        """Whether `p_value` is at least 0.001."""
        return self.p_value >= AGREES_ABOVE

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        verdict = f"agrees={self.agrees}, p_value={self.p_value:.2g}"
        return f"Check({verdict}, trials={self.estimate.trials})"


def check(
    model: Callable[..., Any] | Chain,
    params: Mapping[str, Any] | None = None,
    *,
    strategy: Strategy | None = None,
    against: Mapping[Any, Any] | None = None,
    trials: int | None = None,
    seed: int | None = None,
) -> Check:
    """Simulate a model, or a `Chain`'s long run, and test it against an exact distribution.

    That is the model's own unless `against` gives another, as a `Dist` or as weights.

    >>> def die(rng):
    ...     return rng.randint(1, 6)
    >>> check(die, seed=1).agrees, check(die, against=Dist([1, 2, 3, 4, 5, 6, 6]), seed=1).agrees
    (True, False)
    """
    if against is not None and not isinstance(against, Mapping):
        raise InputError(f"against={against!r}: give a Dist, or a dict from outcome to chance.")
    known = None if against is None else Dist(against)
    if isinstance(model, Chain):
        if params:
            raise InputError("A Chain has its params already. Give them to Chain(), not check().")
        if strategy:
            raise InputError("A Chain takes no strategy. Write the rule into its step.")
        known = model.long_run() if known is None else known
        estimate = model.simulate(trials=trials, seed=seed)
    else:
        known = exact(model, params, strategy=strategy) if known is None else known
        estimate = simulate(model, params, strategy=strategy, trials=trials, seed=seed)
    return Check(known, estimate, p_value(known, estimate))
