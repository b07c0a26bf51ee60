"""Calls of Python functions. Most are inlined, so each call has types of its own.

A call of a function from within itself, or of one that is large and much used, is outlined.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import FunctionType

from oddsmith.compiler import library
from oddsmith.compiler.build import constants, flow, frames, variables
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.frames import Frame, Routine
from oddsmith.compiler.build.operations import iteration
from oddsmith.compiler.layout.types import NEVER, Slot, Unstorable, is_storable
from oddsmith.compiler.layout.values import Value, parts, record
from oddsmith.compiler.library.callables import Keywords, as_dict, keywords_named
from oddsmith.compiler.llvm.code import Code, Port, Status
from oddsmith.compiler.refusals import Mismatch, NotCompilable, Unsupported
from oddsmith.model.code.binding import bind
from oddsmith.model.code.source import read_source

Arguments = dict[str, Value]

_MAX_NESTING = 50
_MAX_SIZE = 120_000
_REPEATED_SIZE = 2500  # instructions spent on copies of one function before it is called instead
_MAX_RECURSION = 400  # deeper games go to the interpreter, which knows its own limit


@dataclass(frozen=True, eq=False)
class Closure:
    """The class of a record that holds a nested function's defaults, then the values it copied."""

    routine: Routine
    copied: tuple[str, ...]


class LiveClosure(Unstorable):
    """A nested function that shares changing variables with the frame around it."""

    def __init__(self, routine: Routine, frame: Frame, defaults: Arguments) -> None:
        self.routine, self.frame, self.defaults = routine, frame, defaults


def routine_of(cx: Context, function: FunctionType) -> Routine:
    if library.is_ours(function):
        return _our_routine(function)
    memo = cx.findings.memo
    if function not in memo:
        source = read_source(function)
        if source is None:
            raise Unsupported(
                f"the source of {function.__name__}() cannot be read",
                "Define it in a file or notebook cell that has not changed since it was run",
            )
        memo[function] = Routine(source.tree, function, is_users=True)
    routine: Routine = memo[function]
    return routine


@cache
def _our_routine(function: FunctionType) -> Routine:
    source = read_source(function)
    if source is None:
        raise Unsupported("oddsmith's own source has changed or is missing", "Restart Python")
    return Routine(source.tree, function, is_users=False)


def call_function(
    cx: Context, function: FunctionType, args: list[Value], kwargs: Arguments
) -> Value:
    code = function.__code__
    names = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    routine = routine_of(cx, function)

    def default(name: str) -> Value:
        return constants.constant(cx, defaults[name])

    return invoke(cx, routine, _bind(cx, routine, args, kwargs, default))


def keywords(given: Arguments) -> Value:
    """The value of a `**kwargs` parameter."""
    return record([record(list(given.values()))], keywords_named(tuple(given)))


def make_closure(cx: Context, node: variables.Function) -> Value:
    frame, scope = cx.frame, variables.scope_of(node)
    routine = Routine(node, frame.routine.home, frame.routine.is_users)
    defaults = {name: cx.evaluate(tree) for name, tree in variables.defaults(node.args).items()}
    copied: Arguments = {}
    for name in sorted(scope.free):
        if owner := frame.owner(name):
            if name in owner.scope.names - owner.scope.settled:
                return Value(LiveClosure(routine, frame, defaults))
            if name != getattr(node, "name", None):
                copied[name] = owner.values[name]
    closure = cx.findings.memo.setdefault(node, Closure(routine, tuple(copied)))
    return record([*defaults.values(), *copied.values()], closure)


def call_closure(cx: Context, callee: Value, args: list[Value], kwargs: Arguments) -> Value:
    typ = callee.type
    if isinstance(typ, LiveClosure):
        bound = _bind(cx, typ.routine, args, kwargs, typ.defaults.__getitem__)
        return invoke(cx, typ.routine, bound, typ.frame)
    routine, values = typ.cls.routine, parts(callee)
    defaults = dict(zip(variables.defaults(routine.tree.args), values, strict=False))
    copied = dict(zip(typ.cls.copied, values[len(defaults) :], strict=True))
    if (name := getattr(routine.tree, "name", "")) in variables.scope_of(routine.tree).free:
        copied[name] = callee
    return invoke(cx, routine, copied | _bind(cx, routine, args, kwargs, defaults.__getitem__))


def invoke(cx: Context, routine: Routine, given: Arguments, parent: Frame | None = None) -> Value:
    """Call a routine with a value for each of its parameters."""
    key, callers, outlined = id(routine.tree), cx.frame.callers(), cx.findings.outlined
    if cx.code.size > _MAX_SIZE:
        raise NotCompilable(*cx.place, "the model is too large to compile. Use fewer helpers.")
    recurs = routine.is_users and any(frame.routine.tree is routine.tree for frame in callers)
    signature = [value.type for value in given.values()]
    if not routine.is_users and any(
        f.routine is routine and f.signature == signature for f in callers
    ):
        raise Mismatch("working through data that can contain itself", "Write out a loop")
    is_generator = variables.scope_of(routine.tree).is_generator
    can_outline = not (parent or is_generator) and all(is_storable(v.type) for v in given.values())
    if len(callers) > _MAX_NESTING or (recurs and not can_outline):
        raise Unsupported(
            "recursion through a generator, shared variables or nested data does not compile",
            "Use a loop, or a plain function that takes and returns its values",
        )
    if is_generator:
        return _generator(cx, routine, given, parent)
    must_inline = cx.copies.objects or cx.copies.globals or cx.cuts is not None
    bulky = cx.counts.inlined[key] > _REPEATED_SIZE and not must_inline
    if can_outline and key not in outlined and bulky:
        outlined.add(key)
        cx.findings.inference.changed = True
    if can_outline and (recurs or key in outlined or hasattr(routine.home, "called")):
        return _call_outlined(cx, routine, given)
    before = cx.code.size
    result = _inline(cx, Frame(routine, cx.frame, parent), given)
    if routine.is_users:
        cx.counts.inlined[key] += cx.code.size - before
    return result


def _bind(
    cx: Context,
    routine: Routine,
    args: list[Value],
    kwargs: Arguments,
    default: Callable[[str], Value],
) -> Arguments:
    assert isinstance(routine.tree, variables.Function)
    declared = routine.tree.args
    try:
        bound = bind(_stub(declared), args, kwargs)
    except TypeError:
        raise Mismatch(
            "a call with these arguments", "Check them, and leave out rare options"
        ) from None
    if declared.vararg:
        bound[declared.vararg.arg] = record(bound[declared.vararg.arg])
    if declared.kwarg:
        bound[declared.kwarg.arg] = keywords(bound[declared.kwarg.arg])
    return {name: default(name) if value is None else value for name, value in bound.items()}


def _stub(declared: ast.arguments) -> FunctionType:
    """A function with these parameters, and None for each default. A closure has only its tree."""
    if "stub" not in vars(declared):
        none, bare = ast.Constant(None), copy.copy(declared)
        bare.defaults = [none for _ in declared.defaults]
        bare.kw_defaults = [tree and none for tree in declared.kw_defaults]
        tree = ast.fix_missing_locations(ast.Expression(ast.Lambda(bare, none)))
        vars(declared)["stub"] = eval(compile(tree, __file__, "eval"))
    stub: FunctionType = vars(declared)["stub"]
    return stub


def _inline(cx: Context, frame: Frame, given: Arguments) -> Value:
    tree = frame.routine.tree
    assert isinstance(tree, variables.Function)
    frame.returns = returns = flow.Merge(cx)
    frame.signature = [value.type for value in given.values()]

    def body() -> Value | None:
        frame.open(cx)
        frame.values.update({k: v for k, v in given.items() if k not in frame.scope.names})
        for name in variables.parameters(tree.args):
            frames.write_name(cx, name, _as_it_is_used(cx, name, given[name]))
        if isinstance(tree, ast.Lambda):
            return cx.evaluate(tree.body)
        cx.run(tree.body)
        return None

    with cx.within(id(tree)), cx.back_at((frame, cx.path, tree, cx.place)):
        returns.arm(body)
    return returns.finish()


def _as_it_is_used(cx: Context, name: str, value: Value) -> Value:
    """An argument. A `**kwargs` that is changed, or asked for more than a value, is a real dict."""
    routine = cx.frame.routine
    assert isinstance(routine.tree, variables.Function)
    if routine.is_users and getattr(routine.tree.args.kwarg, "arg", None) == name:
        for node in ast.walk(routine.tree):
            match node:
                case ast.Attribute(ast.Name(owner), method) if not hasattr(Keywords, method):
                    pass
                case ast.Subscript(ast.Name(owner), _, ast.Store() | ast.Del()):
                    pass
                case _:
                    continue
            if owner == name:
                return cx.call_library(as_dict, value)
    return value


def _generator(cx: Context, routine: Routine, given: Arguments, parent: Frame | None) -> Value:
    caller = cx.frame

    def run(consumer: Callable[[Value], object], unordered: bool) -> None:
        _inline(cx, Frame(routine, caller, parent, consumer=consumer), given)

    return iteration.lazy(cx, run, () if routine.is_users else given.values())


def _call_outlined(cx: Context, routine: Routine, given: Arguments) -> Value:
    names = sorted(given)
    key = (id(routine.tree), *(given[name].type.shape for name in names))
    slots = {name: cx.findings.inference.slot((key, name)) for name in names}
    result = cx.findings.inference.slot((key, "return"))
    words = [
        word
        for name, slot in slots.items()
        for word in cx.convert(given[name], slot.widen(given[name].type)).words
    ]
    if key not in cx.module.symbols:
        cx.module.symbols[key] = f"@f{len(cx.module.symbols)}"
        _define(cx, routine, key, slots, result)
    code, typ = cx.code, result.type
    out = code.at_entry(f"alloca i64, i32 {typ.width + 1}")
    depth = code.get(code.port(Port.DEPTH))
    cx.give_up_if(code.op(f"icmp sgt i64 {depth}, {_MAX_RECURSION}"), "the recursion is very deep")
    if routine.is_users:
        iteration.tick(cx)
    code.set(code.port(Port.DEPTH), code.op(f"add i64 {depth}, 1"))
    code.flush_ports()
    arguments = ", ".join(["ptr %ports", f"ptr {out}", *(f"i64 {word}" for word in words)])
    status = code.op(f"call i64 {cx.module.symbols[key]}({arguments})")
    code.fetch_ports()
    code.set(code.port(Port.DEPTH), depth)
    code.leave_if(
        code.op(f"icmp eq i64 {status}, {int(Status.REJECTED)}"), code.stop(Status.REJECTED)
    )
    code.set(code.status, status)
    code.leave_if(code.bit(status), code.stopped)
    cx.counts.effects += routine.is_users
    cx.counts.real_calls += routine.is_users
    if typ == NEVER:
        cx.give_up("a function never returns")
    cells = [code.op(f"getelementptr i64, ptr {out}, i64 {i}") for i in range(typ.width)]
    return Value(typ, tuple(map(code.get, cells)))


def _define(
    cx: Context, routine: Routine, key: object, slots: dict[str, Slot], result: Slot
) -> None:
    given = {
        name: Value(slot.type, tuple(f"%p{n}.{i}" for i in range(slot.type.width)))
        for n, (name, slot) in enumerate(slots.items())
    }
    words = [f"i64 {word}" for value in given.values() for word in value.words]
    traits = "" if routine.is_users else " noinline"
    signature = ", ".join(["ptr %ports", "ptr noalias %out", *words])
    outer, code = cx.code, Code(f"internal i64 {cx.module.symbols[key]}({signature}){traits}")

    def body() -> None:
        value = _inline(cx, Frame(routine, None), given)
        for part, word in enumerate(cx.convert(value, result.widen(value.type)).words):
            code.set(code.op(f"getelementptr i64, ptr %out, i64 {part}"), word)
        code.jump(code.stop(Status.DONE))

    cx.code = code
    with cx.back_at((cx.frame, 0, routine.tree, cx.place)), cx.within(key), cx.handling(()):
        cx.attempt(body)
    cx.code = outer
    cx.module.add_function(code)
