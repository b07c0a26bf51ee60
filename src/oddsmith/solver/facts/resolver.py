"""Says whose variable each name in a function is, and which object a global or a callee is."""

import ast
from collections import Counter
from inspect import CO_GENERATOR
from types import FunctionType, ModuleType
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.binding import parameters
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect, effects_of, known, method_effects
from oddsmith.model.code.source import is_users, look_up
from oddsmith.model.code.syntax import SCOPES, walk
from oddsmith.model.rng.recognition import draw_method
from oddsmith.solver.facts.survey import DRAWS, REVEALS, Survey


class Resolver:
    """The names of one function, as its source was written."""

    def __init__(self, function: FunctionType, body: list[ast.stmt], survey: Survey) -> None:
        self.function, self.survey = function, survey
        code = self.function.__code__
        self.parameters = parameters(code)
        self.resumable = bool(code.co_flags & CO_GENERATOR)
        self.globals = scopes.declared(body, ast.Global)
        self.bindings = Counter(scopes.writes(*body))
        written = self.bindings.keys() - self.globals
        self.locals = {*self.parameters, *code.co_freevars, *written}
        clauses = [node for node in walk(body) if type(node) in (ast.comprehension, ast.arg)]
        self.inner = {
            word
            for c in clauses
            for word in ([c.arg] if type(c) is ast.arg else scopes.writes(c.target))
        }
        """The variables of comprehensions and lambdas, which may hide globals."""
        nested = [node for node in walk(body, SCOPES) if isinstance(node, SCOPES)]
        self.captured = {node.id for node in walk(nested) if type(node) is ast.Name}
        self.unshared = {*self.parameters, *written} - {*code.co_freevars, *self.captured}
        """The variables that no other function can see."""
        self.private = self.unshared.difference(self.parameters)

    def value_of(self, node: ast.expr) -> Any:
        """What a global, or an attribute of a module, is; else `ABSENT`."""
        if type(node) is ast.Name and node.id not in self.locals and node.id not in self.inner:
            if node.id in self.survey.reassigned:
                return ABSENT
            return look_up(self.function, node.id)
        if type(node) is ast.Attribute and isinstance(
            base := self.value_of(node.value), ModuleType
        ):
            steady = node.attr not in self.survey.reassigned or not is_users(base)
            return vars(base).get(node.attr, ABSENT) if steady else ABSENT
        return ABSENT

    def library_name(self, node: ast.AST | None) -> str:
        """For a call of a well-known library function its name ("sum", "numpy.sum"), else ""."""
        entry = known(self.value_of(node.func)) if type(node) is ast.Call else None
        return entry.name if entry else ""

    def effects(self, node: ast.AST | None) -> Effect:
        """What a call is known to do: by the very function, or by a built-in type's method."""
        if type(node) is not ast.Call:
            return Effect.NONE
        if (value := self.value_of(node.func)) is not ABSENT:
            numpys = self.library_name(node).startswith("numpy.")
            return Effect.NONE if numpys and _may_write(value, node) else effects_of(value)
        if type(node.func) is ast.Attribute:
            if type(node.func.value) is ast.Constant:
                return method_effects(node.func.attr, type(node.func.value.value))
            if self.survey.is_built_in(node.func.attr):
                return method_effects(node.func.attr)
        return Effect.NONE

    def draw_word(self, node: ast.AST | None) -> str:
        """For a call that is sure to be of a generator's own method, its name; else ""."""
        if type(node) is not ast.Call:
            return ""
        if (value := self.value_of(node.func)) is not ABSENT:
            kind, word = draw_method(value) or ("", "")
            return "random_sample" if (kind, word) == ("numpy", "sample") else word
        word = getattr(node.func, "attr", "")
        return word if word in DRAWS and self.survey.is_built_in(word) else ""

    def is_named_for_drawing(self, node: ast.Call) -> bool:
        """Whether the callee has the name of something that draws."""
        word = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        return word in self.survey.drawing

    def is_reveal(self, node: Any) -> bool:
        """Whether an expression seems to be a pool or a deal, or a `zip` of them."""
        if type(node) is not ast.Call:
            return False
        parts = node.args if self.library_name(node) == "zip" and node.args else [node]
        return all(getattr(getattr(part, "func", 0), "attr", "") in REVEALS for part in parts)


def _may_write(function: Any, node: ast.Call) -> bool:
    """Whether NumPy may be given an array to write into, by keyword or after the operands."""
    spread = any(isinstance(part, ast.Starred) for part in node.args)
    options = {part.arg for part in node.keywords} - {"axis", "dtype", "minlength"}
    return spread or bool(options) or len(node.args) > getattr(function, "nin", 2)
