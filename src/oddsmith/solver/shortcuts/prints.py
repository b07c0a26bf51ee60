"""Guarantees that nothing is remembered only to be printed, and that a print keeps its effects.

`print(f"Turn {turn}: {deck.pop()}")` becomes `deck.pop()`. A part goes only if it can neither fail
nor act: a constant, a name that has a value, or text that is built from those.
"""

import ast
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from oddsmith.model.code.mentions import uses
from oddsmith.model.code.source import is_generated, is_users
from oddsmith.model.code.syntax import (
    LOAD,
    SCOPES,
    call,
    mark,
    parents_in,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.classes import SHOWING
from oddsmith.solver.facts.constants import is_bound, numeric_variables
from oddsmith.solver.facts.purity import acting_hooks, is_pure
from oddsmith.solver.facts.texts import reads_its_text
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.paths.uniform import UNIFORMS
from oddsmith.solver.shortcuts.face_down.card_classes import AnyCard

_SHOWERS = {"str": str, "repr": repr, "format": format}
_REACHING = re.compile(r"\{\w*[.\[]")  # a field such as {0.rank}
_NESTED = re.compile(r"\{[^{}]*:[^{}]*\{")  # a field whose form is another value: {:{}}


def drop_prints(unit: Unit) -> None:
    """Replace each print by what of it must still be evaluated."""
    prints: list[Any] = [
        node
        for node in walk(unit.body, (ast.expr, *SCOPES))
        if isinstance(node, ast.Expr) and goes_nowhere(unit, node.value)
    ]
    if not prints or not unit.context.shortcuts.allows("prints"):
        return
    text, changes = _Text(unit), {}
    for node in prints:
        parts = [part for argument in node.value.args for part in text.rest(argument)]
        if parts and text.acts:
            node.value.args = [placed(part, node) for part in parts]
        else:
            changes[node] = [placed(ast.Expr(step), node) for step in text.at_the_end(parts)]
        unit.took("prints", node)

    def change(node: Any) -> Any:
        inert = isinstance(node, (ast.expr, *SCOPES))
        return changes[node] if node in changes else node if inert else rewrite(node, change)

    unit.body = rewrite(ast.Module(unit.body, []), change).body


def goes_nowhere(unit: Unit, node: Any) -> bool:
    """Whether this is a plain `print`, whose text the model cannot get back."""
    return (
        unit.library_name(node) == "print"
        and not unit.survey.unknown
        and not any(isinstance(part, ast.Starred) for part in node.args)
        and all(
            isinstance(part.value, ast.Constant)
            and (
                part.arg == "flush"
                or (part.arg in ("sep", "end") and type(part.value.value) is str)
            )
            for part in node.keywords
        )
    )


def text_acts(unit: Unit) -> bool:
    """Whether turning some value of the model's into text may change something or draw."""
    return not acting_hooks(unit).isdisjoint(SHOWING)


def text_is_sure(unit: Unit) -> bool:
    """Whether any value of the model's can be turned into text, without the user's own code."""
    survey = unit.survey
    classes = survey.classes.all
    written = any(survey.hooks.get(word) for word in SHOWING)
    deletes = any(use.operation == "DELETE_ATTR" for code in survey.functions for use in uses(code))
    doubtful = written or deletes or survey.reflects or survey.shows_oddly
    return not doubtful and all(map(_sets_its_fields, classes))


def _has_own_texts(unit: Unit) -> bool:
    """Whether a `__str__` may give a subclass of `str` that has special methods of its own."""
    survey = unit.survey
    in_a_game = any(c not in survey.functions for codes in survey.hooks.values() for c in codes)
    return in_a_game or any(
        issubclass(kind, str) and any(is_users(getattr(kind, word, None)) for word in survey.hooks)
        for kind in survey.classes.all
    )


def _sets_its_fields(kind: Any) -> bool:
    """Whether each instance has all the fields that a dataclass's own `repr` shows."""
    fields = getattr(kind, "__dataclass_fields__", {}).values()
    own = "__dataclass_fields__" in vars(kind) or "__init__" not in vars(kind)
    made = is_generated(kind.__init__)
    return not fields or (
        own and made and kind.__dataclass_params__.init and all(f.init for f in fields)
    )


def _formatted(form: str, value: Any) -> str:
    return format(value, form)


def _interpolated(template: str, values: Any) -> Any:
    # A stand-in for tuples would pass for one value.
    tried = values._o_values if type(values) is AnyCard else [values]
    return max(
        template % (tuple(map(_example, each)) if type(each) is tuple else _example(each))
        for each in tried
    )


def _example(value: Any) -> Any:
    """A template takes every uniform number or none."""
    return 0.5 if type(value) in UNIFORMS else value


def _filled(template: str, values: tuple[Any, ...]) -> str:
    return template.format(*values)


def _each_shown(values: tuple[Any, ...]) -> str:
    return "".join(map(str, values))


class _Text:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.sure = unit, text_is_sure(unit)
        self.acts = text_acts(unit) or reads_its_text(unit)
        self.odd = not self.sure and _has_own_texts(unit)
        top = ast.Module(unit.body, [])
        self.parents = parents_in(top)
        others = [
            node.target.id
            for node in self.parents
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
            if type(getattr(node.value, "value", None)) is not int
        ]
        self.counters = numeric_variables(unit).difference(others)

    def rest(self, node: ast.expr) -> list[ast.expr]:
        """The parts of a printed value that must be evaluated, in their order."""
        match node:
            case ast.Constant():
                return []
            case ast.Name() if is_bound(self.unit, node, self.parents):
                return [] if node.id in self.counters or self.sure else [node]
            case _ if self._may_be_subclass(node):
                return [node]
            case ast.JoinedStr(values):
                return [part for value in values for part in self._field(value)]
            case ast.BinOp(left, ast.Add(), right) if self.is_text(left) and self.is_text(right):
                return self._shown(left, right)
            case ast.BinOp(ast.Constant(str(template)), ast.Mod(), values):
                if not (self.sure or is_pure(self.unit, *getattr(values, "elts", ())[1:])):
                    return [node]  # Python may show one value before it evaluates the next
                parts = values.elts if isinstance(values, ast.Tuple) else [values]
                single = isinstance(values, ast.Tuple) or self._is_number(values)
                if single and self._fits(lambda *given: template % given, parts, template):
                    return self._shown(*parts)
                if not self.acts:
                    return [self._tried(partial(_interpolated, template), values)]
            case ast.Call(ast.Attribute(ast.Constant(str(template)), "format"), parts, []):
                if not _REACHING.search(template) and self._fits(template.format, parts, template):
                    return self._shown(*parts)
                if not (self.acts or _REACHING.search(template)):
                    given = placed(ast.Tuple(parts, LOAD), node)
                    return [self._tried(partial(_filled, template), given)]
            case ast.Call(_, [value], []) if self.unit.library_name(node) in ("str", "repr"):
                return (
                    [node]
                    if isinstance(value, ast.Starred)
                    else self._shown(value, how=self.unit.library_name(node))
                )
        return [] if self._is_number(node) else [node]

    def _may_be_subclass(self, node: ast.expr) -> bool:
        """Whether `node` may hand on the very object that a `__str__` gave."""
        if not self.odd:
            return False
        match node:
            case ast.JoinedStr(values):
                return not any(isinstance(part, ast.Constant) and part.value for part in values)
            case ast.Call(_, values, []) | ast.BinOp(_, ast.Mod(), ast.Tuple(values)):
                return not all(map(self._is_number, values))
            case ast.BinOp(_, ast.Mod(), value):
                return not self._is_number(value)
        return isinstance(node, ast.Call)

    def is_text(self, node: ast.expr) -> bool:
        match node:
            case _ if self._may_be_subclass(node):
                return False
            case ast.BinOp(left, ast.Add(), right):
                return self.is_text(left) and self.is_text(right)
            case ast.BinOp(text, ast.Mod()) | ast.Call(ast.Attribute(text, "format")):
                return self.is_text(text)
        literal = isinstance(node, ast.JoinedStr) or type(getattr(node, "value", 0)) is str
        return literal or self.unit.library_name(node) in ("str", "repr")

    def _field(self, node: Any) -> list[ast.expr]:
        match node:
            case ast.Constant():
                return []
            case ast.FormattedValue(value, conversion, None):
                return self._shown(
                    value, how={-1: "format", ord("s"): "str"}.get(conversion, "repr")
                )
            case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant(str(form))])):
                if self._is_number(value) and self._fits(lambda n: format(n, form), [value]):
                    return []
                if not self.acts:
                    return [self._tried(partial(_formatted, form), value)]
        return [placed(ast.JoinedStr([node]), node)]

    def _shown(self, *nodes: ast.expr, how: str = "str") -> list[ast.expr]:
        """The rest of values that are made into text at once, before the next is evaluated."""
        return [self.showing(how, part) for node in nodes for part in self.rest(node)]

    def at_the_end(self, parts: list[ast.expr]) -> list[ast.expr]:
        """Steps that evaluate all the parts of a print, and only then make them into text."""
        steps = [self.showing("str", part) for part in parts]
        if steps[:-1] == parts[:-1]:
            return steps
        return [self._tried(_each_shown, placed(ast.Tuple(parts, LOAD), parts[0]))]

    def showing(self, how: str, node: ast.expr) -> ast.expr:
        """`node`, made into text if that may fail or act."""
        if self.sure or self.is_text(node) or hasattr(node, "shown"):
            return node
        shower = self.unit.constant(_SHOWERS[how])
        shown = call(shower, node) if self.acts else call("_o_show", shower, node)
        mark(shown, shown=True)
        return placed(shown, node)

    def _tried(self, how: Callable[[Any], str], value: ast.expr) -> ast.expr:
        """A call that raises if `how(value)` would, and turns nothing up."""
        shown = call("_o_show", self.unit.constant(how), value)
        mark(shown, shown=True)
        return placed(shown, value)

    def _fits(self, fill: Any, parts: list[ast.expr], template: str = "") -> bool:
        """Whether a template takes these values, whatever they are."""
        try:
            fill(*[-1 if self._is_number(part) else object() for part in parts])
        except Exception:
            return False
        plain = not any(isinstance(part, ast.Starred) for part in parts)
        plain &= not _NESTED.search(template)
        return plain and (self.sure or all(map(self._is_number, parts)))

    def _is_number(self, node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
                return self._is_number(left) and self._is_number(right)
            case ast.Name(word):
                return word in self.counters and is_bound(self.unit, node, self.parents)
        return isinstance(node, ast.Constant) and type(node.value) is int
