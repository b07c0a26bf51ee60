"""Finds a round's tallies. Each is emptied as the round begins, and read off as it ends."""

import ast
import reprlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Number
from typing import Any, Literal

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import placed, rewrite, walk
from oddsmith.model.shared.reach import ATOMS, has_attributes, is_array
from oddsmith.script.rounds.unknown import Unknown
from oddsmith.script.source.additions import Use, added, additions_in
from oddsmith.script.source.outline import mentioned, stored_into
from oddsmith.script.source.statements import called_name

_MOST_OWNERS = 50


@dataclass(frozen=True)
class Tally:
    """What a script counts, as source text: where it is, its empty value, and how to read it.

    A "value" is read as it stands, and "items" as a tuple. With `keyed`, it is read as pairs of
    a key and one of those, for each key that the round has added to.
    """

    name: str
    place: str
    empty: str
    reading: str
    kind: Literal["value", "items"] = "value"
    keyed: bool = False
    constants: Mapping[str, Any] = field(default_factory=dict)
    """The values of the names in `empty`."""
    ends: bool = False
    """Whether the script appends whole paths, of which only the ends are kept."""


def only_added_to(
    body: list[ast.stmt], helpers: Mapping[ast.FunctionDef, set[str]]
) -> dict[str, Use]:
    """The variables, and after a dot the attributes, that a round adds to and never reads.

    `helpers` gives each function that it may call, with the variables that they share.
    """
    uses = additions_in([*body, *helpers])
    uses |= _handed_on([*body, *helpers], helpers, uses)
    reinitialised = any(
        isinstance(n, ast.Attribute) and n.attr == "__init__" and not isinstance(n.value, ast.Call)
        for n in walk([*body, *helpers])
    )
    found: dict[str, set[Use]] = defaultdict(set)
    others = set()
    for tree in (*body, *helpers):
        shared = helpers[tree] if isinstance(tree, ast.FunctionDef) and tree in helpers else None
        makes = getattr(tree, "name", "") == "__init__" and not reinitialised
        for node in walk([tree]):
            if isinstance(node, ast.Name) and (shared is None or node.id in shared):
                key = node.id
            elif isinstance(node, ast.Attribute):
                if makes and isinstance(node.ctx, ast.Store):
                    continue
                key = f".{node.attr}"
            else:
                continue
            if node not in uses:
                others.add(key)
            elif use := uses[node]:
                found[key].add(use)
    keys_read = _keys_read([*body, *helpers], uses)
    return {
        key: next(iter(ways))
        for key, ways in sorted(found.items())
        if len(ways) == 1 and (key not in others or key in keys_read)
    }


def split_entries(body: list[ast.stmt], name: str, table: dict[Any, Any]) -> dict[str, str]:
    """Make a variable of each entry that the body changes, if it writes out every key that it uses.

    So `stats["wins"]` can be a tally beside `stats["longest"]`. Gives the key of each variable.
    """
    nodes = walk(body)
    entries: dict[ast.Subscript, Any] = {
        n: n.slice.value
        for n in nodes
        if isinstance(n, ast.Subscript) and ast.unparse(n.value) == name
        if isinstance(n.slice, ast.Constant) and n.slice.value in table
    }
    altered = {target for statement in body for target in stored_into(statement)}
    changed = {key for n, key in entries.items() if n in altered or type(n.ctx) is not ast.Load}
    keys = {f"{name}_{key}": key for key in changed}
    everywhere = sum(getattr(n, "id", "") == name for n in nodes) == len(entries)
    everywhere &= all(key in changed or type(table[key]) in ATOMS for key in entries.values())
    if not everywhere or not all(map(str.isidentifier, keys)) or keys.keys() & mentioned(*body):
        return {}

    def change(node: Any) -> Any:
        if node in entries and entries[node] in changed:
            return placed(ast.Name(f"{name}_{entries[node]}", node.ctx), node)
        return rewrite(node, change)

    body[:] = map(change, body)
    return keys


def running_records(
    body: list[ast.stmt], helpers: Mapping[ast.FunctionDef, set[str]]
) -> dict[ast.stmt, str]:
    """Each append of a figure that comes only from counts, with the list that nothing reads."""
    nodes = walk([*body, *helpers])
    fresh = {n for f in helpers if f.name == "__init__" for n in walk([f])}
    counted = {n.target for n in nodes if isinstance(n, ast.AugAssign) and _adds_one(n)}
    stores = [n for n in nodes if isinstance(getattr(n, "ctx", 0), ast.Store) and n not in fresh]
    counts = {*map(_name, counted)} - {_name(n) for n in stores if n not in counted}
    unread = {key.lstrip(".") for key in only_added_to(body, helpers)}
    found: dict[ast.stmt, str] = {}
    for node in walk(helpers):
        if isinstance(node, ast.Expr) and (step := added(node)) and _name(step[0]) in unread:
            names = mentioned(step[1]) - {"self", "round", "float"}
            own = {n.id for n in walk([step[1]]) if isinstance(n, ast.Name)} & names
            if names and names <= counts and own <= set().union(*helpers.values()):
                found[node] = _name(step[0])
    return found


def _adds_one(step: ast.AugAssign) -> bool:
    return isinstance(step.op, ast.Add) and ast.unparse(step.value) == "1"


def _name(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _handed_on(
    trees: list[ast.stmt],
    helpers: Mapping[ast.FunctionDef, set[str]],
    uses: dict[ast.AST, Use | None],
) -> dict[ast.AST, Use | None]:
    """The arguments of `play(counts)`, where `play` only adds to what it is given."""
    found: dict[ast.AST, Use | None] = {}
    for argument, helper, parameter in arguments_in(trees, list(helpers)):
        mentions = [n for n in walk(helper.body) if isinstance(n, ast.Name) and n.id == parameter]
        ways = {uses.get(node) for node in mentions} - {None}
        way = ways.pop() if len(ways) == 1 and all(node in uses for node in mentions) else None
        if way and (way.depth or way.collects):
            found[argument] = way
    return found


def arguments_in(
    trees: list[ast.stmt], helpers: list[ast.FunctionDef]
) -> Iterator[tuple[ast.expr, ast.FunctionDef, str]]:
    """Each argument that is given to one of the helpers, with the parameter that takes it."""
    names = Counter(helper.name for helper in helpers)
    single = {helper.name: helper for helper in helpers if names[helper.name] == 1}
    for call in walk(trees):
        if isinstance(call, ast.Call) and (helper := single.get(called_name(call))):
            parameters = [a.arg for a in helper.args.args if a.arg not in ("self", "cls")]
            if not any(isinstance(argument, ast.Starred) for argument in call.args):
                yield from ((a, helper, p) for a, p in zip(call.args, parameters, strict=False))
                yield from (
                    (k.value, helper, k.arg) for k in call.keywords if k.arg in parameters and k.arg
                )


def _keys_read(trees: list[ast.stmt], uses: dict[ast.AST, Use | None]) -> set[str]:
    """The tables that cannot gain a key, and of which nothing is read but the keys."""
    asked = set()
    for node in walk(trees):
        match node:
            case ast.Call(ast.Name("len"), [table]) | ast.Call(ast.Attribute(table, "keys")):
                asked.add(table)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [table]) | ast.For(_, table):
                asked.add(table)
    mentions = defaultdict(list)
    for node in walk(trees):
        if isinstance(node, ast.Name):
            mentions[node.id].append(node)
    return {
        name
        for name, nodes in mentions.items()
        if all(node in asked or ((use := uses.get(node)) and use.depth == 1) for node in nodes)
    }


def reads_keys(name: str, trees: list[ast.stmt]) -> bool:
    """Whether a tally is mentioned other than to add to it or to hand it on."""
    uses = additions_in(trees)
    return name in _keys_read(trees, uses) and any(
        isinstance(n, ast.Name) and n.id == name and n not in uses for n in walk(trees)
    )


def places_of(attribute: str, values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """That attribute of each object which these variables lead to: its source and its value."""
    found: list[tuple[str, Any]] = []
    seen, waiting = set(), deque(values.items())
    while waiting and len(found) < _MOST_OWNERS:
        place, value = waiting.popleft()
        if id(value) in seen or isinstance(value, Unknown):
            continue
        seen.add(id(value))
        if has_attributes(value) and hasattr(value, "__dict__"):
            if attribute in vars(value):
                found.append((f"{place}.{attribute}", vars(value)[attribute]))
            waiting += ((f"{place}.{key}", item) for key, item in vars(value).items())
        elif isinstance(value, list | tuple | dict) and len(value) <= _MOST_OWNERS:
            items = value.items() if isinstance(value, dict) else enumerate(value)
            waiting += ((f"{place}[{k!r}]", item) for k, item in items if type(k) in (int, str))
    return found


def tally_at(place: str, value: Any, use: Use, number: int) -> Tally | None:
    """The tally that now holds `value`, or None if that is not a kind which can be emptied."""
    if isinstance(value, Unknown):
        if value.was is None and use.depth:
            raise value.error
        value = ([] if use.collects else 0) if value.was is None else value.was
    if use.running:
        return Tally(place, place, "[0]", f"{place}[-1]")
    if use.collects and is_array(value) and not use.depth:
        value = []  # np.append was made a list's
    constants: dict[str, Any] = {}
    if use.collects and not use.depth and isinstance(value, Counter):
        use = Use(1, False)
    try:
        empty = _emptied(value, use.depth, use.collects, f"_empty{number}", constants)
    except TypeError:
        return None
    clauses, item, leaf = [], place, value
    for level in range(use.depth):
        pairs = f"{item}.items()" if isinstance(leaf, dict) else f"enumerate({item})"
        clauses.append(f"for _key{level}, _item{level} in {pairs}")
        item, leaf = f"_item{level}", _an_item(leaf, use.collects and level == use.depth - 1)
    collects = isinstance(leaf, list | set | deque | str)
    reading = f"tuple({item})" if collects else item
    if clauses:
        key = ", ".join(f"_key{level}" for level in range(use.depth))
        reading = f"tuple([(({key}), {reading}) {' '.join(clauses)} if {item}])"
    return Tally(
        place, place, empty, reading, "items" if collects else "value", bool(clauses), constants
    )


def _an_item(table: Any, collects: bool) -> Any:
    if factory := getattr(table, "default_factory", None):
        return factory()
    return next(iter(table.values() if isinstance(table, dict) else table), [] if collects else 0)


def _emptied(value: Any, depth: int, collects: bool, name: str, constants: dict[str, Any]) -> str:
    """Source text for a value of the same shape, to which nothing has been added."""
    if not depth:
        if isinstance(value, list | deque | set | str):
            return "set()" if isinstance(value, set) else "''" if isinstance(value, str) else "[]"
        if isinstance(value, Number) and not collects:
            return "0"
        if is_array(value) and not collects:
            constants[name] = value * 0
            return f"{name}.copy()"
    elif isinstance(value, list) or (is_array(value) and value.ndim == 1):
        item = _emptied(_an_item(value, collects), depth - 1, collects, f"{name}_", constants)
        return f"[0] * {len(value)}" if item == "0" else f"[{item} for _ in range({len(value)})]"
    elif isinstance(value, Counter | defaultdict):
        item = _emptied(_an_item(value, collects), depth - 1, collects, f"{name}_", constants)
        constants["_defaultdict"] = defaultdict
        if isinstance(value, Counter):
            constants["_Counter"] = Counter
            return "_Counter()"
        return f"_defaultdict({ {'0': 'int', '[]': 'list'}.get(item, f'lambda: {item}') })"
    elif type(value) is dict:
        items = []
        for at, (key, inner) in enumerate(value.items()):
            written = repr(key) if type(key) in (int, str, bool) else f"{name}_key{at}"
            constants |= {written: key} if written.startswith(name) else {}
            items.append(
                f"{written}: {_emptied(inner, depth - 1, collects, f'{name}_{at}', constants)}"
            )
        return "{" + ", ".join(items) + "}"
    raise TypeError(reprlib.repr(value))


def shared_by(helper: ast.FunctionDef) -> set[str]:
    """The variables that a function takes from outside."""
    return scopes.captures(helper) | scopes.declared(helper.body, ast.Global)
