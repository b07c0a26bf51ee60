"""Which engine the flags of `oddsmith run` ask for, and with what options."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from oddsmith.analysis.agreement import p_value
from oddsmith.analysis.check import Check
from oddsmith.analysis.solve import solve
from oddsmith.dist import Dist, Estimate
from oddsmith.errors import InputError
from oddsmith.sampler import Interrupted, simulate
from oddsmith.script.function.loading import load_model, split_target
from oddsmith.solver import exact


@dataclass(frozen=True)
class Method:
    """Options for `exact` and for `simulate`, without those that were not given."""

    must_be_exact: bool
    solving: dict[str, Any]
    sampling: dict[str, Any]
    strategy: str | None = None
    """The name of the function that decides."""

    @classmethod
    def of(cls, must_be_exact: bool, solving: dict[str, Any], sampling: dict[str, Any]) -> Self:
        solving = {name: value for name, value in solving.items() if value is not None}
        sampling = {name: value for name, value in sampling.items() if value is not None}
        return cls(must_be_exact or "fractions" in solving, solving, sampling)

    @property
    def simulates(self) -> bool:
        """Whether the flags ask for a simulation, and not only allow for one."""
        return bool(self.sampling.keys() - {"seed", "workers"})

    def on_next_seed(self, later: int = 1) -> Self:
        """The same method with draws of its own, as the error of a difference assumes."""
        if "seed" not in self.sampling:
            return self
        return replace(self, sampling={**self.sampling, "seed": self.sampling["seed"] + later})

    def answer(self, model: Any, params: dict[str, Any]) -> Dist | Estimate:
        """The model's result, which is a partial estimate if Ctrl-C stopped a simulation."""
        if self.must_be_exact and self.simulates:
            raise InputError(
                "--exact and --fractions do not go with the options of a simulation. "
                "To see both answers, use --check."
            )
        if self.must_be_exact:
            return exact(model, params, strategy=self.rule(model), **self.solving)
        if self.simulates:
            return self.simulated(model, params)
        try:
            return solve(model, params, strategy=self.rule(model), **self.solving, **self.sampling)
        except Interrupted as stop:
            return stop.estimate

    def check(self, model: Any, params: dict[str, Any]) -> Check:
        """Both answers, held against each other."""
        known, estimate = (
            exact(model, params, strategy=self.rule(model), **self.solving),
            self.simulated(model, params),
        )
        return Check(known, estimate, p_value(known, estimate))

    def rule(self, model: Any) -> Callable[..., Any] | None:
        """The strategy for a model's decisions, if one was named."""
        return load_strategy(self.strategy, model) if self.strategy else None

    def simulated(self, model: Any, params: dict[str, Any]) -> Estimate:
        try:
            return simulate(model, params, strategy=self.rule(model), **self.sampling)
        except Interrupted as stop:
            return stop.estimate


def load_strategy(target: str, model: Any) -> Callable[..., Any]:
    """The function that FILE:FUNCTION names, or FUNCTION in the model's own file."""
    if split_target(target)[1]:
        return load_model(target).function
    function = inspect.unwrap(getattr(model, "func", model))
    # The model's own copy comes first, since the file's classes are made anew at each loading.
    if callable(own := getattr(function, "__globals__", {}).get(target)):
        return own  # type: ignore[no-any-return]
    return load_model(f"{inspect.getfile(function)}:{target}").function
