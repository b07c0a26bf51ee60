"""Loops over anything iterable.

There are no iterator objects here. Each type of source writes its own loop, and calls `body(item)`
to write what is done with an item. A generator does so at each of its `yield`s.
"""

from __future__ import annotations

import enum
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from oddsmith.compiler.build import constants, exceptions, flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, numbers, operators
from oddsmith.compiler.layout import arena, types
from oddsmith.compiler.layout.types import Fixed, Heap, Unstorable
from oddsmith.compiler.layout.values import UNKNOWN, Value, integer, is_tuple_record, known, parts
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.library.containers import mutation_checks, sets
from oddsmith.compiler.library.iterables import iterators
from oddsmith.compiler.llvm.code import Port, Status, Word
from oddsmith.compiler.refusals import Mismatch, Unsupported
from oddsmith.model.code.source import is_users

Body = Callable[[Value], object]

_SHORT_LOOP = 10_000
_TOO_LONG = "a game ran for a very long time"


class Lazy(Unstorable):
    """A generator. `run(body, unordered)` writes all of it, so it can be used only once."""

    def __init__(self, cx: Context, run: Callable[[Body, bool], None]) -> None:
        self.run, self.position, self.loops = run, cx.position(), cx.loops
        self.follows: Value | None = None
        """Something of a steady length, for each of whose items this gives just one."""
        self.used = cx.code.cell()
        cx.code.set(self.used, 0)
        cx.unread[self] = cx.place


def lazy(cx: Context, run: Callable[[Body, bool], None], sources: Iterable[Value] = ()) -> Value:
    """A generator. Python starts its iterators over `sources` now, though they are read later."""
    checks = [_watch(cx, source) for source in sources]

    def checked(body: Body, unordered: bool) -> None:
        for check in checks:
            check()
        run(body, unordered)

    return Value(Lazy(cx, checked))


def _watch(cx: Context, source: Value) -> Callable[[], object]:
    """A function that writes a check that `source` has not been changed since this call."""
    every = map(attributes.python_class, types.members(source.type))
    if not source.words or not any(issubclass(cls, mutation_checks.WATCHED) for cls in every):
        return lambda: None
    version = partial(cx.call_library, mutation_checks.version_of, source)
    before = version()
    return lambda: cx.call_library(mutation_checks.check_version, version(), before)


def iterate(cx: Context, source: Value, body: Body, unordered: bool = False) -> None:
    """Write `for item in source: body(item)`. If `unordered`, the order cannot be seen."""
    flow.split(cx, source, lambda one: _iterate(cx, one, body, unordered))


def tick(cx: Context) -> None:
    """Count one turn of a loop that might never end."""
    _spend_fuel(cx, 1)
    check_deadline(cx)


def check_deadline(cx: Context) -> None:
    """Stop a game that has drawn more than the interpreter would have let it."""
    code = cx.code
    counter, deadline = code.get(code.port(Port.COUNTER)), code.get(code.port(Port.DEADLINE))
    code.leave_if(code.op(f"icmp ugt i64 {counter}, {deadline}"), code.stop(Status.ENDLESS))


def record_item(cx: Context, items: Value, index: Word) -> Value:
    """The item of a record at an index that is known to be in range."""
    values = parts(items)
    if not values:
        cx.give_up("a tuple is empty")
    if isinstance(index, int):
        return values[index] if 0 <= index < len(values) else cx.give_up("an index is out of range")
    typ = types.join_all(value.type for value in values)
    words = cx.convert(values[0], typ).words
    for number, value in enumerate(values[1:], 1):
        other = cx.convert(value, typ).words
        chosen = cx.code.op(f"icmp eq i64 {index}, {number}")
        words = tuple(
            cx.code.op(f"select i1 {chosen}, i64 {new}, i64 {old}")
            for new, old in zip(other, words, strict=True)
        )
    return Value(typ, words)


def _iterate(cx: Context, source: Value, body: Body, unordered: bool) -> None:
    typ = source.type
    if isinstance(typ, Lazy):
        _consume(cx, typ, body, unordered)
    elif typ.cls is intrinsics.Unordered:
        iterate(cx, parts(source)[0], body, unordered=True)
    elif typ.cls is intrinsics.Unrolled:
        flow.split(cx, parts(source)[0], lambda items: _unroll(cx, items, body))
    elif typ.cls is intrinsics.Span:
        start, stop = map(numbers.whole, parts(source))
        flow.count_up(cx, start, stop, lambda index: body(integer(index)))
    elif typ.cls is range:
        _over_range(cx, source, body)
    elif method := attributes.method_of(typ, "__iter__"):
        items = cx.call_library(method, source)
        if is_users(method) and not all(map(_is_iterator, types.members(items.type))):
            cx.give_up("__iter__() gives the wrong kind of value")
        iterate(cx, items, body)
    elif is_tuple_record(source):
        if typ.inner:
            flow.count_up(cx, 0, len(typ.inner), lambda i: body(record_item(cx, source, i)))
    elif arena.is_sequence(typ):
        _over_sequence(cx, source, body)
    elif isinstance(typ, Heap) and issubclass(typ.cls, sets.FrozenSet):
        _over_set(cx, source, body, unordered)
    elif isinstance(typ, Heap) and issubclass(typ.cls, iterators.Iterator):
        iterate(cx, cx.call_library(iterators.drain, source), body)
    elif isinstance(typ, Fixed) and isinstance(typ.obj, enum.EnumType):
        iterate(cx, constants.constant(cx, tuple(typ.obj)), body)
    else:
        raise Mismatch(f"looping over {attributes.describe(typ)}")


def _is_iterator(typ: types.Type) -> bool:
    return isinstance(typ, Lazy) or issubclass(typ.cls, iterators.Iterator)


def _unroll(cx: Context, items: Value, body: Body) -> None:
    if not is_tuple_record(items):
        iterate(cx, items, body)
        return
    for number, item in enumerate(parts(items)):
        with cx.within(number):
            body(item)


def _consume(cx: Context, generator: Lazy, body: Body, unordered: bool) -> None:
    if cx.loops > generator.loops:
        raise Unsupported(
            "a generator that is read bit by bit does not compile",
            "Make a list, or call a function for each value",
        )
    code, here, handlers = cx.code, cx.position(), cx.handlers
    cx.give_up_if(code.bit(code.get(generator.used)), "a generator is used twice")
    code.set(generator.used, 1)
    cx.unread.pop(generator, None)

    def consumer(item: Value) -> None:
        with cx.back_at(here), cx.handling(handlers):
            body(item)

    # Python turns a StopIteration inside a generator into another error.
    with (
        cx.back_at(generator.position),
        cx.handling((exceptions.Handler(StopIteration), *handlers)),
    ):
        generator.run(consumer, unordered)


def _over_range(cx: Context, source: Value, body: Body) -> None:
    start, stop, step = (part.word for part in parts(source))
    whole = known(source)
    is_short = whole is not UNKNOWN and len(whole) <= _SHORT_LOOP
    if is_short:
        _spend_fuel(cx, len(whole))

    def turn(word: Word) -> None:
        if not is_short:
            tick(cx)
        body(integer(word))

    if step == 1:
        flow.count_up(cx, start, stop, turn)
    else:
        size = operators.size(cx, source).word
        wrapping = partial(numbers.wrapping, cx)
        flow.count_up(cx, 0, size, lambda i: turn(wrapping("add", start, wrapping("mul", i, step))))


def _over_sequence(cx: Context, source: Value, body: Body) -> None:
    code, size = cx.code, memory.length(cx, source)
    _spend_fuel(cx, size)
    if source.type.cls not in (list, deque) or isinstance(size, int):
        items = memory.pinned(cx, source)
        flow.count_up(cx, 0, size, lambda index: body(memory.item_at(cx, items, index)))
        return

    check = _watch(cx, source)

    def turn(index: Word) -> None:  # the body may change the list, so its length is read afresh
        check()
        now = memory.length(cx, source)
        inside = code.new_block()
        code.branch(code.op(f"icmp slt i64 {index}, {now}"), inside, done)
        code.start(inside)
        body(memory.item_at(cx, source, index))

    cell, head, done = code.cell(), code.new_block(), code.new_block()
    code.set(cell, 0)
    code.jump(head)
    code.start(head)
    index = code.get(cell)
    code.set(cell, code.op(f"add nsw i64 {index}, 1"))
    flow.repeat(cx, lambda: turn(index), head)
    code.start(done)


class SetOrder(Unsupported):
    def __init__(self) -> None:
        super().__init__(
            "this can see the order of a set, which compiled code cannot reproduce",
            "Use sorted() on the set",
        )


def _over_set(cx: Context, source: Value, body: Body, unordered: bool) -> None:
    if not unordered:
        raise SetOrder
    _over_sequence(cx, memory.read_field(cx, source, "_keys"), body)


def _spend_fuel(cx: Context, amount: Word) -> None:
    """Count turns of loops against the game's allowance, so that an endless one is handed back."""
    code, fuel = cx.code, cx.code.port(Port.FUEL)
    left = code.op(f"sub nsw i64 {code.get(fuel)}, {amount}")
    code.set(fuel, left)
    cx.give_up_if(code.op(f"icmp slt i64 {left}, 0"), _TOO_LONG)
