"""Makes a function from lines of text with pieces of the model's own syntax tree set into them.

The pieces keep their file and line numbers, so tracebacks point at the model.
"""

import ast
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from oddsmith.model.code.syntax import blocks, walk
from oddsmith.solver.facts.survey import PREFIX
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.paths.signals import NeedsReplay

_OURS = re.compile(rf"{PREFIX}\w+")


class Template:
    """The lines of one function, whose `def` is at depth 1."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.lines: list[str] = []
        self._pieces: Any = []

    def say(self, depth: int, line: str) -> None:
        """Add a line."""
        self.lines.append(" " * depth + line)

    def piece(self, node: ast.stmt | ast.expr) -> str:
        """The text that stands for a statement, or for the test of an `if`."""
        self._pieces.append(node)
        return str(len(self._pieces) - 1)

    def function(self, word: str) -> Callable[..., Any]:
        """The function that the lines define. It sees the model's globals and the runtime."""
        everything, function = self.unit.context.runtime, self.unit.function
        body = "\n".join(self.lines)
        named = {node.id for node in walk(self._pieces) if type(node) is ast.Name}
        named.update(_OURS.findall(body))
        runtime = {name: value for name, value in everything.items() if name in named}
        text = f"def _o_maker({', '.join(runtime)}):\n{body}\n return {word}"
        try:
            tree = ast.parse(text)
            self._splice(tree.body[0].body[0].body)  # type: ignore[attr-defined]
            code = compile(tree, function.__code__.co_filename, "exec", dont_inherit=True)
        except (SyntaxError, RecursionError):
            raise NeedsReplay("its code is nested too deeply") from None
        if folder := os.environ.get("ODDSMITH_DUMP"):
            self._dump(Path(folder), tree.body[0].body[0])  # type: ignore[attr-defined]
        made: dict[str, Any] = {}
        exec(code, function.__globals__, made)
        written: Callable[..., Any] = made["_o_maker"](*runtime.values())
        return written

    def _dump(self, folder: Path, definition: ast.stmt) -> None:
        """Add the function's text to a file named for the model's."""
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / f"{self.unit.function.__name__.strip('<>')}.py"
        with file.open("a", encoding="utf-8") as text:
            text.write(ast.unparse(ast.fix_missing_locations(definition)) + "\n\n\n")

    def _splice(self, body: list[Any]) -> None:
        for at, node in enumerate(body):
            if type(node) is ast.Expr and type(node.value) is ast.Constant:
                body[at] = self._pieces[node.value.value]
            elif hasattr(node, "body"):
                if type(node) is ast.If and type(node.test) is ast.Constant:
                    node.test = self._pieces[node.test.value]
                    ast.copy_location(node, node.test)  # for a draw in a truth test
                for block in blocks(node):
                    self._splice(block)


def listed(items: Iterable[str]) -> str:
    """The text of a tuple, without its brackets."""
    return "".join(f"{item}, " for item in items)
