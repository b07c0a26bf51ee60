"""Keeps Python's order of evaluation while draws are moved out of an expression."""

import ast
from typing import Any, NoReturn

from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import method_effects
from oddsmith.model.code.syntax import (
    assign,
    call,
    child_fields,
    clone,
    name,
    placed,
    walk,
)
from oddsmith.solver.facts.survey import DRAWS, PREFIX
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.paths.signals import NeedsReplay

_LONGEST_AT_ONCE = 15  # Python builds a longer set or dict item by item


class Operands:
    """Saves what is evaluated before a draw, by adding statements to `out`."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.out: list[ast.stmt] = []
        walruses = [node for node in walk(unit.body) if type(node) is ast.NamedExpr]
        self.unsteady = {node.target.id for node in walruses}

    def do(self, node: Any) -> Any:
        """An expression without draws that has the value of `node`, once `out` has run."""
        raise NotImplementedError

    def parts(self, node: Any, *, then_draws: bool = False) -> Any:
        """Hoist from the operands of `node`, saving each that is evaluated before a draw."""
        slots = _operands(node)
        drawing = [at for at, (_, _, part) in enumerate(slots) if self.unit.draws(part)]
        lone = isinstance(node, ast.Call) and list(map(type, node.args)) == [ast.Starred]
        if lone and self.unit.draws(*node.keywords):  # when Python unpacks it is not promised
            raise NeedsReplay("a keyword argument draws after a lone *argument")
        last = len(slots) if then_draws else max(drawing, default=-1)
        for at, (holder, key, part) in enumerate(slots[: last + 1]):
            if at in drawing and (begun := _begun(node, holder, key)):
                self.try_early(placed(begun, node))
            part = self.do(part)
            if at < last:
                part = self.saved_callee(part) if key == "func" else self.saved(part)
                in_dict = isinstance(node, ast.Dict) and holder is node.values
                if (in_dict and node.keys[key] is None) or getattr(holder, "arg", "") is None:
                    part = self.saved(placed(ast.Dict([None], [part]), part))
            if isinstance(key, int):
                holder[key] = part
            else:
                setattr(holder, key, part)
        return node

    def try_early(self, begun: ast.expr) -> None:
        """Give up wherever it shows that Python builds this much before the next draw."""
        keys = getattr(begun, "elts", None) or getattr(begun, "keys", [])
        fixed = all(isinstance(key, ast.Constant | None) for key in keys)
        if not fixed and self.unit.survey.classes.unsteady_keys():
            _give_up()
        if self.unit.survey.handlers:
            leave = ast.Expr(call(self.unit.constant(_give_up)))
            handler = ast.ExceptHandler(name("_o_Exception"), None, [leave])
            self.out.append(placed(ast.Try([ast.Expr(clone(begun))], [handler], [], []), begun))

    def saved_callee(self, node: ast.expr) -> Any:
        # A built-in method is the same whenever it is looked up, and is costly to freeze.
        word = getattr(node, "attr", "")
        built_in = (word in DRAWS or method_effects(word)) and self.unit.survey.is_built_in(word)
        if (
            isinstance(node, ast.Attribute)
            and built_in
            and (word in DRAWS or not self.unit.survey.handlers)
        ):
            node.value = self.saved(node.value)
            return node
        return self.saved(node)

    def saved(self, node: Any) -> Any:
        """An expression that gives the present value of `node`, whatever happens next."""
        match node:
            case ast.Starred(value):
                node.value = self.saved(placed(call("_o_tuple", value), node))
                return node
            case ast.Slice():
                return self.parts(node, then_draws=True)
            case ast.FormattedValue():
                text = self.saved(placed(ast.JoinedStr([node]), node))
                return placed(ast.FormattedValue(text, -1, None), node)
        if self.is_steady(node):
            return node
        variable = self.unit.temporary()
        self.out.append(assign(variable, node, node))
        return placed(name(variable), node)

    def is_steady(self, node: Any) -> bool:
        """Whether no draw can change what `node` gives."""
        if isinstance(node, ast.Name) and (
            node.id in self.unit.locals or node.id.startswith(PREFIX)
        ):
            return node.id not in self.unsteady
        value = self.unit.value_of(node)
        lasting = callable(value) or isinstance(value, type(ast))
        return isinstance(node, ast.Constant) or (value is not ABSENT and lasting)


def _give_up() -> NoReturn:
    raise NeedsReplay("it draws in the midst of a set or dict whose keys may fail or change")


def _begun(node: Any, holder: Any, key: Any) -> ast.expr | None:
    """What Python may have hashed of a set, a dict or a call's keywords, before an operand."""
    match node:
        case ast.Set(items) if key:
            if len(items) > _LONGEST_AT_ONCE or ast.Starred in map(type, items):
                return ast.Set(items[:key])
        case ast.Dict(keys, values) if key:
            if len(keys) > _LONGEST_AT_ONCE or None in keys:
                return ast.Dict(keys[:key], values[:key])
        case ast.Call(_, _, keywords) if holder in keywords:
            earlier = keywords[: keywords.index(holder)]
            if earlier[1:] and not all(part.arg for part in earlier):
                return ast.Call(name("_o_gather"), [], earlier)
    return None


def _operands(node: Any) -> list[tuple[Any, Any, Any]]:
    """The expressions inside `node` in the order of evaluation, each with where it is held."""
    if isinstance(node, ast.Dict):
        pairs = [(held, at) for at in range(len(node.keys)) for held in (node.keys, node.values)]
        return [(held, at, held[at]) for held, at in pairs if held[at] is not None]
    found: list[tuple[Any, Any, Any]] = []
    for field in child_fields(node):
        value = getattr(node, field, None)
        if isinstance(value, ast.expr):
            found.append((node, field, value))
        for at, item in enumerate(value if isinstance(value, list) else ()):
            found.append((item, "value", item.value) if field == "keywords" else (value, at, item))
    return found
