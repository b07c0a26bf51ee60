"""Reads a script and the modules beside it as one file, where its trials are in one of those."""

import ast
import builtins
import re
from pathlib import Path

from oddsmith.errors import InputError
from oddsmith.model.code import scopes
from oddsmith.model.code.source import FILE_MARK, file_text, remember_text
from oddsmith.model.code.syntax import walk
from oddsmith.script.source.files import parse
from oddsmith.script.source.loops import find_loops
from oddsmith.script.source.outline import Outline, mentioned
from oddsmith.script.source.statements import (
    DEFINITIONS,
    IMPORTS,
    declared_global,
    is_main_guard,
)


class _Apart(Exception):
    """The files would not mean the same as one."""


def with_siblings(outline: Outline) -> Outline:
    """The outline with the user's modules in place of their imports, or else as it is."""
    if not outline.own_imports:
        return outline
    joining = _Joining(outline.path)
    try:
        body = joining.statements(outline.path)
    except (_Apart, InputError, SyntaxError):
        return outline
    body.sort(key=lambda statement: getattr(statement, "module", "") != "__future__")
    joined = Outline(ast.Module(body, []), outline.path)
    run = [part for s in body if not isinstance(s, DEFINITIONS) for part in joined.reached(s)]
    reached, own_lines = set(walk(run)), file_text(outline.file).count("\n") + 1
    theirs = [x for x in find_loops(joined) if x.line > own_lines and x.node in reached]
    if any(x.averaged or x.named_as_trials for x in theirs) or (theirs and not find_loops(outline)):
        remember_text(outline.file, joining.text)
        return joined
    return outline


class _Joining:
    def __init__(self, script: Path) -> None:
        self.text, self._script = "", script
        self._trees: dict[Path, ast.Module] = {}
        self._meanings: dict[str, object] = {}

    def statements(self, path: Path) -> list[ast.stmt]:
        """What importing this file runs. Lines are numbered on from the files before it."""
        if path in self._trees:
            return []
        tree = self._trees[path] = parse(path)
        text = self._without_prefixes(tree, file_text(str(path.resolve())))
        self.text += f"\n{FILE_MARK}{path.name}\n" * (path != self._script)
        body = ast.increment_lineno(ast.parse(text), self.text.count("\n")).body
        self.text += text
        built_in = (mentioned(tree) & vars(builtins).keys()) - set(scopes.writes(*body))
        self._agree(dict.fromkeys(built_in, builtins))
        found = []
        for statement in body:
            if sibling := self._imported(statement):
                found += self.statements(sibling)
                rebound = declared_global(self._trees[sibling]) & mentioned(tree)
                if rebound and isinstance(statement, ast.ImportFrom):
                    raise _Apart
            elif path == self._script or not is_main_guard(statement):
                self._claim(statement, path)
                found.append(statement)
        return found

    def _imported(self, statement: ast.AST) -> Path | None:
        match statement:
            case ast.Import([ast.alias(name)]):
                pass
            case ast.ImportFrom(str(name), names, 0) if not any(a.asname for a in names):
                pass
            case _:
                return None
        path = self._script.with_name(f"{name}.py")
        return path if path.is_file() and name != "random" else None

    def _claim(self, statement: ast.stmt, path: Path) -> None:
        meanings: dict[str, object] = dict.fromkeys(
            [*scopes.writes(statement), *declared_global(statement)], path
        )
        for node in (n for n in walk([statement]) if isinstance(n, IMPORTS)):
            for alias in node.names:
                source = getattr(node, "module", None) or alias.name
                if alias.name == "*" or self._script.with_name(f"{source}.py").is_file():
                    raise _Apart
                name = alias.asname or alias.name.partition(".")[0]
                if node is statement:
                    meanings[name] = getattr(node, "module", ""), alias.asname and alias.name
        self._agree(meanings)

    def _agree(self, meanings: dict[str, object]) -> None:
        """No name may stand for one thing in one file and for another in the next."""
        if any(self._meanings.setdefault(name, x) != x for name, x in meanings.items()):
            raise _Apart

    def _without_prefixes(self, tree: ast.Module, text: str) -> str:
        """The text with `play()` for `rules.play()`."""
        imports = [s for s in tree.body if isinstance(s, ast.Import) and self._imported(s)]
        modules, nodes = set(scopes.writes(*imports)), walk([tree])
        uses = [n for n in nodes if isinstance(n, ast.Name) and n.id in modules]
        members = [n for n in nodes if isinstance(n, ast.Attribute) and n.value in uses]
        functions = [n for n in nodes if isinstance(n, ast.FunctionDef)]
        bound = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is not ast.Load}
        bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
        bound.update(*map(scopes.bound_by, functions))
        if len(members) < len(uses) or bound & {*modules, *(n.attr for n in members)}:
            raise _Apart
        lines = [line.encode() for line in text.split("\n")]
        for node in sorted(members, key=lambda n: -n.col_offset):
            line, at = lines[node.lineno - 1], node.col_offset
            prefix = re.match(rb"\w+\.", line[at:])
            if not prefix or not isinstance(node.ctx, ast.Load):
                raise _Apart
            lines[node.lineno - 1] = line[:at] + line[at + prefix.end() :]
        return b"\n".join(lines).decode()
