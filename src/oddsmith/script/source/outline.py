"""What the parts of a script may call, draw and change, going by names alone."""

import ast
import random
import re
from collections.abc import Iterable
from pathlib import Path

from oddsmith.model.code import scopes
from oddsmith.model.code.effects import Effect, method_effects
from oddsmith.model.code.source import place
from oddsmith.model.code.syntax import SCOPES, walk
from oddsmith.script.source.statements import IMPORTS, called_name, declared_global, roots

_NO_DRAWS = {"seed", "getstate", "setstate", "Random", "SystemRandom", "default_rng", "RandomState"}
_DRAWS = {
    *random.__all__,
    *("rand", "randn", "integers", "permutation", "permuted", "normal", "standard_normal", "rvs"),
    *("binomial", "poisson", "exponential", "geometric", "multinomial", "randbelow"),
} - _NO_DRAWS
_DISPLAYS = {
    *("matplotlib", "pylab", "seaborn", "plotly", "bokeh", "altair", "pygal", "turtle"),
    *("tqdm", "progressbar", "IPython", "logging", "pprint", "warnings"),
}
_MANGLED = re.compile(r"^_[^_]\w*?(?=__\w)")
CLOCKS = {"time", "perf_counter", "monotonic", "process_time", "now", "default_timer", "clock"}


def mentioned(*nodes: ast.AST) -> set[str]:
    """Every variable and attribute that is named."""
    parts = walk(nodes)
    return {n.id if isinstance(n, ast.Name) else n.attr for n in parts if _is_named(n)}


def base_of(node: ast.AST) -> str:
    """The variable at the left end of `a.b[0].c()`, or ""."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def stored_into(node: ast.AST) -> list[ast.expr]:
    """The objects that code alters where it stands: by an item, an attribute or a list's method."""
    found = []
    for part in walk([node], SCOPES):
        match part:
            case ast.Subscript(whole, ctx=ast.Store() | ast.Del()):
                found.append(whole)
            case ast.Attribute(whole, ctx=ast.Store() | ast.Del()):
                found.append(whole)
            case ast.Call(ast.Attribute(_, "shuffle") | ast.Name("shuffle"), [whole]):
                found.append(whole)
            case ast.Call(ast.Attribute(whole, method)) if Effect.CHANGES in method_effects(method):
                found.append(whole)
    return found


class Outline:
    """A script's functions and imports. Functions and methods of one name are taken together."""

    def __init__(self, module: ast.Module, path: Path) -> None:
        self.module, self.path, self.file = module, path, str(path.resolve())
        self.functions: dict[str, list[ast.AST]] = {}
        self.libraries: set[str] = set()
        self.own_imports: set[str] = set()
        self.displays: set[str] = set()
        """The names of plotting and progress libraries, and of what is made with them."""
        self._draws = set(_DRAWS)
        self._reached: dict[ast.AST, list[ast.AST]] = {}
        nodes = walk([module])
        for node in nodes:
            match node:
                case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                    self.functions.setdefault(name, []).append(node)
                case ast.ClassDef(name, bases, body=body):
                    special = [f for f in body if getattr(f, "name", "").startswith("__")]
                    self.functions.setdefault(name, []).extend([*special, *bases])
                case ast.Assign([ast.Name(name)], ast.Attribute(_, method)) if method in _DRAWS:
                    self._draws.add(name)
                case ast.Assign([ast.Name(name)], ast.Call() as call) if (
                    called_name(call) == "partial"
                ):
                    self.functions.setdefault(name, []).append(call)
            if isinstance(node, IMPORTS):
                self._note_import(node)
        plain = [n for n in nodes if isinstance(n, ast.Assign) and not mentioned(n.value)]
        constants = {*scopes.writes(*(n for n in plain if ast.unparse(n.value) != "None"))}
        for node in nodes:
            match node:
                case ast.Assign([made], how) | ast.withitem(how, ast.Name() as made):
                    if base_of(how) in self.displays and not self.draws(how):
                        self.displays.update(set(scopes.writes(made)) - constants)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            source = getattr(node, "module", None) or alias.name
            top, name = source.partition(".")[0], (alias.asname or alias.name).partition(".")[0]
            beside = self.path.parent / top
            own = beside.is_dir() or beside.with_name(f"{top}.py").is_file()
            (self.own_imports if own and top != "random" else self.libraries).add(name)
            if top in _DISPLAYS:
                self.displays.add(name)
            if source.endswith("random") and alias.name not in _NO_DRAWS:
                self._draws.add(name)

    def is_own(self, line: int) -> bool:
        """False for a line of a module that is read as a part of the script."""
        return place(self.file, line).startswith(f"{Path(self.file).name}:")

    def reached(self, node: ast.AST) -> list[ast.AST]:
        """`node`, and the definitions that running it may lead to."""
        if node not in self._reached:
            found, seen = [node], set[str]()
            for part in found:
                names = {_MANGLED.sub("", name) for name in mentioned(part)} - seen
                seen |= names
                found += [f for name in sorted(names) for f in self.functions.get(name, ())]
            self._reached[node] = found
        return self._reached[node]

    def draws_in(self, nodes: Iterable[ast.AST]) -> list[ast.Call]:
        """The draws that are written in these nodes."""
        calls = [part for part in walk(nodes) if isinstance(part, ast.Call)]
        return [call for call in calls if self._is_draw(call)]

    def draws(self, node: ast.AST) -> bool:
        """Whether running `node` may draw. What the user's other files hold is taken to."""
        reached = self.reached(node)
        calls = (part for part in walk(reached) if isinstance(part, ast.Call))
        return any(self._is_draw(call) or base_of(call) in self.own_imports for call in calls)

    def _is_draw(self, call: ast.Call) -> bool:
        name = called_name(call)
        if isinstance(call.func, ast.Attribute) and "random" in mentioned(call.func.value):
            return name not in _NO_DRAWS
        handed = mentioned(*call.args[:1]) if name == "partial" else set()
        from_library = isinstance(call.func, ast.Attribute) and base_of(call) in self.libraries
        return bool({name, *handed} & self._draws) and (from_library or name not in self.functions)

    def changes(self, node: ast.AST) -> set[str]:
        """The variables that running `node` may rebind, or whose objects it may alter."""
        changed = set(scopes.writes(node))
        for part in self.reached(node):
            altered = {
                base_of(target) for inner in _inside(part, node) for target in stored_into(inner)
            }
            for call in walk([part]):
                if isinstance(call, ast.Call) and self._may_alter(call):
                    handed = [call.func, *call.args, *(keyword.value for keyword in call.keywords)]
                    altered.update(*map(roots, handed))
            own = scopes.bound_by(part) if isinstance(part, ast.FunctionDef) else set()
            changed |= altered - own | declared_global(part)
        return changed - self.libraries - self.functions.keys() | set(scopes.writes(node))

    def _may_alter(self, call: ast.Call) -> bool:
        name = called_name(call)
        if name in self.functions:
            parts = self.reached(call.func)
            return any(isinstance(n, ast.AugAssign) or stored_into(n) for n in _statements(parts))
        return name not in _READERS and base_of(call) not in self.displays


_READERS = {
    *("print", "len", "sum", "min", "max", "sorted", "range", "round", "abs", "int", "float"),
    *("str", "list", "tuple", "set", "dict", "enumerate", "zip", "format", "repr", "any", "all"),
    *("Counter", "mean", "std", "choice", "choices", "sample", "items", "values", "keys", "get"),
    *("count", "index", "join", "copy", "deepcopy", "array", "sqrt", "DataFrame", "Series"),
}


def _is_named(node: ast.AST) -> bool:
    return isinstance(node, ast.Name | ast.Attribute)


def _inside(part: ast.AST, start: ast.AST) -> list[ast.AST]:
    return [*part.body] if isinstance(part, ast.FunctionDef) and part is not start else [part]


def _statements(parts: list[ast.AST]) -> list[ast.AST]:
    return [n for n in walk(parts) if isinstance(n, ast.stmt | ast.Call) and not hasattr(n, "body")]
