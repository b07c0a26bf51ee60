"""The odds in games: exact from ordinary Python, or simulated with honest error bars."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oddsmith.dist import Dist, Estimate
from oddsmith.errors import InputError, ModelError, OddsmithError, TooLargeError

if TYPE_CHECKING:
    from oddsmith import bayes, boards, cards, sports, waiting
    from oddsmith.analysis.check import check
    from oddsmith.analysis.search import search
    from oddsmith.analysis.sensitivity import sensitivity
    from oddsmith.analysis.solve import solve
    from oddsmith.analysis.sweep import sweep
    from oddsmith.analysis.trace import trace
    from oddsmith.chain import Chain
    from oddsmith.model.rng.generator import Rng
    from oddsmith.notation import dice
    from oddsmith.report.pictures.plotting import plot
    from oddsmith.sampler import simulate
    from oddsmith.solver import exact
    from oddsmith.strategy.entry import best

__all__ = [
    "Chain",
    "Dist",
    "Estimate",
    "InputError",
    "ModelError",
    "OddsmithError",
    "Rng",
    "TooLargeError",
    "bayes",
    "best",
    "boards",
    "cards",
    "check",
    "dice",
    "exact",
    "plot",
    "search",
    "sensitivity",
    "simulate",
    "solve",
    "sports",
    "sweep",
    "trace",
    "waiting",
]

# Each part is loaded when it is first used, so that a short question starts at once.
_HOMES = {
    "Chain": "chain",
    "Rng": "model.rng.generator",
    "best": "strategy.entry",
    "check": "analysis.check",
    "dice": "notation",
    "exact": "solver",
    "plot": "report.pictures.plotting",
    "search": "analysis.search",
    "sensitivity": "analysis.sensitivity",
    "simulate": "sampler",
    "solve": "analysis.solve",
    "sweep": "analysis.sweep",
    "trace": "analysis.trace",
}

if not TYPE_CHECKING:  # hidden, or a type checker would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'oddsmith' has no attribute {name!r}")
        module = import_module(f"oddsmith.{_HOMES.get(name, name)}")
        globals()[name] = getattr(module, name) if name in _HOMES else module
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
