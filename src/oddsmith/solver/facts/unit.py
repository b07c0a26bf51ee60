"""One function on its way through the passes, and what they all need to know about it."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from types import CodeType, FunctionType
from typing import Any

from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.source import is_users
from oddsmith.model.code.syntax import COMPREHENSIONS, SCOPES, blocks, name, statements_in, walk
from oddsmith.solver.facts.iteration import read_later
from oddsmith.solver.facts.reads import ORDER, Reads
from oddsmith.solver.facts.resolver import Resolver
from oddsmith.solver.facts.survey import PREFIX, Survey
from oddsmith.solver.paths.assumptions import FailedAssumptions
from oddsmith.solver.shortcuts.catalog import Shortcuts

KEPT, RESULT = "_o_kept", "_o_result"
"""The caller's objects that a function can change, and the value that it returns."""


@dataclass
class ModelContext:
    """What the functions of one model share while they are compiled."""

    survey: Survey
    tree_of: Callable[[FunctionType], ast.FunctionDef | None]
    """A function's definition, which is the caller's to change."""
    trees: dict[CodeType, ast.FunctionDef]
    """The definitions of functions whose code was made here."""
    rebound: set[str]
    """Variables that closures hold as cells, and not as values."""
    runtime: dict[str, Any]
    """The values that generated code can name."""
    shortcuts: Shortcuts = field(default_factory=Shortcuts)
    changed: bool = False
    """Whether games change any shared value."""
    others: dict[FunctionType, "Unit | None"] = field(default_factory=dict)
    # Facts about the whole model, each worked out when a pass first asks.
    acting: frozenset[str] | None = None
    keeps_iterators: bool | None = None
    unsteady: frozenset[str] | None = None


@dataclass(eq=False)
class Unit(Resolver):
    """A function being compiled. The passes change `body` in place."""

    function: FunctionType
    body: list[ast.stmt]
    context: ModelContext
    failed: FailedAssumptions
    returned: Reads
    """What the caller reads of the result."""
    returned_matters: bool = False
    boxed: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    checked: set[tuple[str, Callable[[Any], bool]]] = field(default_factory=set)
    """Parameters, each with a test that its value is taken to pass."""
    deleted: set[str] = field(default_factory=set)
    meanings: dict[str, str] = field(default_factory=dict)
    """What to call a variable of the compiler's in a message."""

    def __post_init__(self) -> None:
        super().__init__(self.function, self.body, self.context.survey)
        later = read_later(self, self.body)  # a kept generator expression is a closure
        self.captured |= later
        self.unshared -= later
        self.private -= later
        self.locals |= {KEPT, RESULT}
        self.hidden_draw_lines = whole_statements(self.body, self.failed.drawing)

    def temporary(self, meaning: str = "") -> str:
        """A new variable. Code that was moved here has some of another function's already."""
        words = (f"{PREFIX}{number}" for number in count(len(self.locals)))
        identifier = next(word for word in words if word not in self.locals)
        self.locals.add(identifier)
        if meaning:
            self.meanings[identifier] = meaning
        return identifier

    def constant(self, value: Any) -> ast.Name:
        """A name for `value` in generated code."""
        identifier = f"{PREFIX}c{len(self.context.runtime)}"
        self.context.runtime[identifier] = value
        return name(identifier)

    def is_draw(self, node: ast.AST) -> bool:
        """Whether `node` is a call that is likely to draw."""
        if type(node) is not ast.Call:
            return False
        callee, survey = node.func, self.context.survey
        word = getattr(callee, "id", None) or getattr(callee, "attr", "")
        if word.startswith(PREFIX):
            return hasattr(node, "drawn")
        if word in survey.drawing:
            return True
        if node.lineno not in self.hidden_draw_lines or hasattr(node, "partly_read"):
            return False
        if type(callee) is ast.Attribute:
            return word in survey.defined or word == "cell_contents"
        value = self.value_of(callee)
        return value is ABSENT or is_users(value) or not hasattr(value, "__name__")

    def draws(self, *nodes: ast.AST) -> bool:
        """Whether evaluating `nodes` is likely to draw."""
        return any(
            self.is_draw(node) if type(node) is ast.Call else self._is_drawing_loop(node)
            for node in walk(nodes, SCOPES)
        )

    def has_hidden_draw(self, node: Any) -> bool:
        """Whether a draw has turned up on one of the lines of `node`."""
        return any(node.lineno <= line <= node.end_lineno for line in self.hidden_draw_lines)

    def may(self, shortcut: str, node: Any) -> bool:
        """Whether a shortcut has yet to fail on the line of `node`."""
        on = shortcut not in self.context.shortcuts.off
        return on and not self.resumable and (shortcut, node.lineno) not in self.failed.withdrawn

    def took(self, shortcut: str, node: Any) -> None:
        """Count a shortcut on the line of `node`."""
        self.context.shortcuts.count(shortcut, self.function.__code__.co_filename, node.lineno)

    def withdrawal(self, shortcut: str, node: Any) -> ast.Name:
        """A function for a guard to call, should a shortcut's condition fail as the game runs."""
        return self.constant(partial(self.failed.withdraw, shortcut, node.lineno))

    def checks(self, parameter: str, test: Callable[[Any], bool]) -> bool:
        """Whether a parameter may be taken to pass `test`, which each call then checks."""
        if (parameter, 0) in self.failed.withdrawn or self.context.others.get(
            self.function
        ) is self:
            return False
        self.checked.add((parameter, test))
        return True

    def other(self, function: FunctionType) -> "Unit | None":
        """Another of the user's functions, for looking at."""
        context = self.context
        if function not in context.others:
            tree = context.tree_of(function) if is_users(function) else None
            context.others[function] = (
                Unit(function, tree.body, context, FailedAssumptions(), ORDER) if tree else None
            )
        return context.others[function]

    def _is_drawing_loop(self, node: Any) -> bool:
        if type(node) is ast.comprehension:
            return self.is_reveal(node.iter)
        suspect = isinstance(node, COMPREHENSIONS) and node.lineno in self.hidden_draw_lines
        return suspect and not getattr(node, "partly_read", False)


def whole_statements(body: list[ast.stmt], lines: set[int]) -> set[int]:
    """`lines`, and the other lines of their statements or of their statements' headings."""
    found = set(lines)
    for statement in statements_in(body) if lines else ():
        inner = next(blocks(statement), None)
        span = range(statement.lineno, inner[0].lineno if inner else statement.end_lineno + 1)
        if lines.intersection(span):
            found.update(span)
    return found
