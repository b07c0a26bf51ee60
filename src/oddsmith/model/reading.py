"""Reads any callable and its parameters as a `Model`: one plain function and its arguments."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter
from types import FunctionType, MethodType
from typing import Any

from oddsmith.errors import InputError
from oddsmith.model.code.binding import unbind
from oddsmith.model.code.mentions import names_in, signature_of
from oddsmith.model.code.source import adopt, place
from oddsmith.model.rng.decisions import Strategies, Strategy, Table, for_each_player
from oddsmith.model.rng.generator import Rng
from oddsmith.model.rng.recognition import generator_kind
from oddsmith.model.shared.carried import keeper, refuse_carried_state
from oddsmith.model.shared.foreign import refuse_foreign_randomness
from oddsmith.model.shared.known_objects import RNG
from oddsmith.model.shared.overwrites import Scratch
from oddsmith.model.shared.reach import Reach, reach_of
from oddsmith.model.shared.scratch import find_scratch

_STATE: Any = object()
_SPREAD = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@dataclass(frozen=True, eq=False)
class Model:
    """A function that plays one game, with a value for each parameter but `rng` and the state."""

    function: FunctionType
    arguments: dict[str, Any]
    takes_rng: bool
    state_name: str | None
    name: str
    reach: Reach
    scratch: tuple[Scratch, ...]
    strategies: Strategies = ()
    defaulted: frozenset[str] = frozenset()
    """The arguments that nobody gave, which have their default values."""

    @property
    def place(self) -> str:
        """Where the function is defined."""
        return place(self.function.__code__.co_filename, self.function.__code__.co_firstlineno)

    def play(self, rng: Rng, *state: Any) -> Any:
        """What one game returns. Call it inside `capture`."""
        return self.bind(rng)(*state)

    def bind(self, rng: Rng) -> Callable[..., Any]:
        """A quick callable that plays one game, or one step from the state that it is given."""
        play = self._call(rng)
        for scratch in self.scratch:
            if scratch.kind == "shuffled":
                play = partial(_then, play, keeper(self, scratch.value))
        return play

    def call_arguments(self, rng: Rng, *state: Any) -> tuple[list[Any], dict[str, Any]]:
        """The arguments and keywords with which the function plays one game, or one step."""
        values = dict(self.arguments)
        if self.takes_rng:
            values["rng"] = rng
        if self.state_name:
            values[self.state_name] = state[0]
        return unbind(self.function, values)

    def _call(self, rng: Rng) -> Callable[..., Any]:
        function, (args, named) = self.function, self.call_arguments(rng, _STATE)
        defaults = function.__kwdefaults__ or {}
        # Keywords make each call much slower, so those with their default values are left out.
        kwargs = {k: v for k, v in named.items() if defaults.get(k, _STATE) is not v}
        if not self.state_name:
            return partial(function, *args, **kwargs)
        at = next(i for i, value in enumerate(args) if value is _STATE)
        before, after = args[:at], args[at + 1 :]
        if not after:
            return partial(function, *before, **kwargs)
        return lambda state: function(*before, state, *after, **kwargs)

    def played_by(self, strategy: Strategy) -> "Model":
        """The same model, with a strategy for its decisions."""
        rebuild, parts = replace(self, strategies=for_each_player(strategy)).__reduce__()
        model: Model = rebuild(*parts)
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        # What was worked out about the objects goes by their ids, so it is worked out afresh.
        return _analysed, (
            self.function,
            self.arguments,
            self.takes_rng,
            self.state_name,
            self.name,
            self.strategies,
            self.defaulted,
        )


def read_model(
    function: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    takes_state: bool = False,
    strategy: Strategy | None = None,
) -> Model:
    """Check a model and its parameters, and find all that it can reach.

    >>> def attack(rng, bonus=0, sides=20):
    ...     return rng.randint(1, sides) + bonus
    >>> read_model(attack, {"bonus": 5}).arguments
    {'bonus': 5, 'sides': 20}
    """
    if params is not None and not isinstance(params, Mapping):
        raise InputError(
            f"params must map parameter names to values, not be {params!r}. "
            "Options such as trials= are given by name."
        )
    plain, args, kwargs = _unwrapped(function)
    name = "<lambda>" if plain.__name__ == "<lambda>" else plain.__name__
    if plain.__code__.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE):
        raise InputError(f"{name}() must return its outcome; it cannot yield or be async.")
    signature = _signature(plain)
    try:
        bound = signature.bind_partial(*args, **kwargs)
    except TypeError as error:
        raise InputError(f"the arguments given to {name}() do not fit it: {error}") from None
    parameters = list(signature.parameters.values())
    free = [p for p in parameters[len(args) :] if p.kind not in _SPREAD]
    takes_rng = bool(free) and free[0].name == "rng"
    if takes_rng and _means_numpy(free[0], plain):
        import numpy.random

        takes_rng = False
        if generator_kind(free[0].default) is None:
            bound.arguments.setdefault("rng", numpy.random.default_rng(0))  # `capture` replaces it
        free = free[1:]
    free = free[takes_rng:]
    state_name = None
    if takes_state:
        if not free or free[0].kind is Parameter.KEYWORD_ONLY:
            raise InputError(f"{name}() must take the state, as in {name}(rng, state).")
        state_name = free.pop(0).name
    given = {*bound.arguments, *(params or ())}
    bound.apply_defaults()
    arguments = dict(bound.arguments)
    for supplied in ("rng" if takes_rng else "", state_name or ""):
        arguments.pop(supplied, None)
    _apply(params or {}, arguments, free, parameters, name)
    ordered = {p.name: arguments[p.name] for p in parameters if p.name in arguments}
    strategies, defaulted = for_each_player(strategy), frozenset(ordered) - given
    return _analysed(plain, ordered, takes_rng, state_name, name, strategies, defaulted)


def _analysed(
    function: FunctionType,
    arguments: dict[str, Any],
    takes_rng: bool,
    state_name: str | None,
    name: str,
    strategies: Strategies,
    defaulted: frozenset[str],
) -> Model:
    adopt(function)
    rules = [rule for rule in strategies if rule and not isinstance(rule, Table)]
    reach = reach_of(function, arguments, rules)
    scratch = find_scratch(function, {"rng": RNG, **arguments} if takes_rng else arguments, reach)
    model = Model(
        function,
        arguments,
        takes_rng,
        state_name,
        name,
        reach,
        tuple(scratch),
        strategies,
        defaulted,
    )
    refuse_foreign_randomness(reach)
    refuse_carried_state(model)
    return model


def _means_numpy(rng: Parameter, function: FunctionType) -> bool:
    """Whether the function shows that its `rng` is to be one of NumPy's generators."""
    if generator_kind(rng.default) in ("numpy", "generator"):
        return True
    annotation = rng.annotation if isinstance(rng.annotation, str) else repr(rng.annotation)
    makes_its_own = rng.default is None and "default_rng" in names_in(function)
    return "Generator" in annotation or makes_its_own


def _apply(
    params: Mapping[str, Any],
    arguments: dict[str, Any],
    free: list[Parameter],
    parameters: list[Parameter],
    name: str,
) -> None:
    known = [parameter.name for parameter in free]
    rest = next((p.name for p in parameters if p.kind is Parameter.VAR_KEYWORD), None)
    for key, value in params.items():
        if key in known:
            arguments[key] = value
        elif rest and isinstance(key, str):
            arguments[rest] = {**arguments[rest], key: value}
        else:
            close = difflib.get_close_matches(str(key), known, n=1)
            guess = f" Did you mean '{close[0]}'?" if close else ""
            listed = f"Its parameters are {', '.join(known)}." if known else "It has none to set."
            raise InputError(f"{name}() has no parameter {key!r}.{guess} {listed}")
    for key in known:
        if key == "rng" and key not in arguments:
            raise InputError(f"{name}() is handed a generator only if rng is its first parameter.")
        if key not in arguments:
            raise InputError(
                f"{name}() needs a value for '{key}'. Give it in params, or with --set {key}=VALUE."
                + (" If it is the generator, name it rng." if key == parameters[0].name else "")
            )


def _unwrapped(model: Any) -> tuple[FunctionType, tuple[Any, ...], dict[str, Any]]:
    """The plain function inside `model`, and the arguments that are already bound to it."""
    if isinstance(model, FunctionType):
        inner = getattr(model, "__wrapped__", None)
        if (
            inner
            and model.__code__.co_argcount == 0
            and model.__code__.co_flags & inspect.CO_VARARGS
        ):
            return _with_signature_of(model), (), {}
        return model, (), {}
    if isinstance(model, partial):
        function, args, kwargs = _unwrapped(model.func)
        return function, (*args, *model.args), {**kwargs, **model.keywords}
    if isinstance(model, MethodType):
        return _unwrapped(partial(model.__func__, model.__self__))
    if isinstance(getattr(model, "py_func", None), FunctionType):  # compiled by Numba
        return _unwrapped(model.py_func)
    if hasattr(model, "cache_info"):
        raise InputError("a cached model would play one game only. Remove the cache.")
    if callable(model) and isinstance(type(model).__call__, FunctionType):
        return _unwrapped(partial(type(model).__call__, model))
    fix = "Wrap it in a lambda." if callable(model) else "Pass the function, without calling it."
    raise InputError(f"a model is a Python function that plays one game, not {model!r}. {fix}")


def _with_signature_of(decorated: FunctionType) -> FunctionType:
    """A function that calls a decorator's `wrapper(*args, **kwargs)`, and names its parameters."""
    parameters = list(signature_of(decorated).parameters.values())
    bare = inspect.Signature([Parameter(p.name, p.kind) for p in parameters])
    marks = {Parameter.VAR_POSITIONAL: "*{0}", Parameter.VAR_KEYWORD: "**{0}"}
    marks[Parameter.KEYWORD_ONLY] = "{0}={0}"  # type: ignore[index]
    passed = ", ".join(marks.get(p.kind, "{0}").format(p.name) for p in parameters)  # type: ignore[call-overload]
    inner = inspect.unwrap(decorated).__code__
    text = "\n" * (inner.co_firstlineno - 1) + f"lambda {str(bare)[1:-1]}: _decorated({passed})"
    function: FunctionType = eval(
        compile(text, inner.co_filename, "eval"), {"_decorated": decorated}
    )
    optional = [p for p in parameters if p.default is not p.empty]
    function.__defaults__ = tuple(p.default for p in optional if p.kind is not p.KEYWORD_ONLY)
    function.__kwdefaults__ = {p.name: p.default for p in optional if p.kind is p.KEYWORD_ONLY}
    function.__name__ = decorated.__name__
    return function


def _signature(function: FunctionType) -> inspect.Signature:
    return signature_of(function, follow_wrapped=False)


def _then(play: Callable[..., Any], tidy: Callable[[], None], *state: Any) -> Any:
    try:
        return play(*state)
    finally:
        tidy()
