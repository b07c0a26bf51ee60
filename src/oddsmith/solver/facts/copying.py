"""Tells whether a game could notice being frozen and thawed, and so must be re-run whole."""

from inspect import CO_OPTIMIZED

from oddsmith.model.code.effects import Effect
from oddsmith.model.code.mentions import uses
from oddsmith.model.code.source import is_users
from oddsmith.solver.facts.bytecode import raises_again
from oddsmith.solver.facts.classes import MAKING
from oddsmith.solver.facts.making import makes_again
from oddsmith.solver.facts.plain_values import is_record
from oddsmith.solver.facts.survey import PREFIX, Survey

# What a frozen game does not keep, beside an exception's history: frames, the moment of death,
# and what a cache has been asked.
_UNKEPT = frozenset({"__del__", "gi_frame", "tb_frame", "cache_info", "cache_clear"})


def needs_replay(survey: Survey) -> str:
    """Why a game cannot be frozen and thawed unseen, if so."""
    named = [use for code in survey.functions for use in uses(code) if not use.is_global]
    words = {use.name for use in named if "FAST" not in use.operation} | survey.hooks.keys()
    unkept = _UNKEPT.union(survey.strange_specials())
    if seen := sorted((words & unkept) - {"__dict__"}):
        return f"a copy of a game does not keep what `{seen[0]}` needs"
    if watchful := survey.classes.watchful():
        return watchful
    if taken := sorted(word for word in survey.reach.mentioned if word.startswith(PREFIX)):
        return f"the solver has its own use for the name `{taken[0]}`"
    frozen = any(is_record(kind) and kind.__dictoffset__ for kind in survey.classes.all)
    if frozen and ("__dict__" in words or survey.sees_variables):
        return "the model may change a frozen object through its `__dict__`"
    if _remakes_records(survey):
        return "the model may change a frozen object by making it again, or by its class"
    if _names_nan(survey):
        return "the model has a nan, which is found only by identity and sorts by its place"
    for code in survey.written:
        if raises_again(code):
            return f"{code.co_name}() raises its caller's exception again"
        if "__setattr__" in code.co_names and code.co_name not in {*MAKING, "__setattr__"}:
            return f"{code.co_name}() may change a frozen object"
        inherits = "super" in code.co_names and {"__repr__", "__str__"} & {*code.co_names}
        if inherits or ("__hash__" in code.co_names and code.co_flags & CO_OPTIMIZED):
            return f"{code.co_name}() may read an object's address"
    kinds = [kind for kind in survey.reach.values if isinstance(kind, type) and is_users(kind)]
    if any(issubclass(k, BaseException) and not issubclass(k, Exception) for k in kinds):
        return "the model has an exception that is not an Exception"
    return survey.first_use(
        lambda use, effects: (
            Effect.ADDRESS in effects or (effects == Effect.REFLECTS and not use.function)
        ),
        "can tell an object from a copy of it",
    )


def _remakes_records(survey: Survey) -> bool:
    """Whether it has frozen objects, and a way to change one after it is made."""
    in_a_game = any(not code.co_flags & CO_OPTIMIZED for code in survey.written)
    frozen = in_a_game or survey.reflects or any(map(is_record, survey.classes.all))
    return frozen and makes_again(survey.reach)


def _names_nan(survey: Survey) -> bool:
    texts = [text for code in survey.written for text in code.co_consts if type(text) is str]
    held = [cell.get() for cell in survey.reach.cells]
    nans = [value for value in held if type(value) is float and value != value]
    return bool(nans) or "nan" in {word.lower() for word in (*survey.words, *texts)}
