"""Writes the operations of `library.intrinsics` on sequences and on the outcome table."""

from __future__ import annotations

from collections import deque
from functools import partial

import numpy as np

from oddsmith.compiler.build import flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, iteration, numbers
from oddsmith.compiler.build.operations.numbers import whole
from oddsmith.compiler.build.primitive_table import lowers
from oddsmith.compiler.layout import arena, types
from oddsmith.compiler.layout.types import Heap, Row
from oddsmith.compiler.layout.values import Value, boolean, integer, is_tuple_record, known
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.llvm.code import Word
from oddsmith.compiler.llvm.module import OUTCOME_TABLE
from oddsmith.compiler.primitives import chunks
from oddsmith.compiler.refusals import Mismatch, Unsupported

_ZERO = integer(0)
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")


def _changeable(value: Value) -> Value:
    if not (isinstance(value.type, Heap) and arena.is_sequence(value.type)):
        raise Mismatch(f"using {attributes.describe(value.type)} as a list")
    return value


@lowers(intrinsics.blank)
def _blank(cx: Context, cls: Value, capacity: Value, size: Value = _ZERO) -> Value:
    return memory.new_sequence(cx, cx.heap(known(cls)), whole(size), whole(capacity))


@lowers(intrinsics.at)
def _at(cx: Context, sequence: Value, index: Value) -> Value:
    def read(one: Value) -> Value:
        if is_tuple_record(one):
            return iteration.record_item(cx, one, whole(index))
        if not arena.is_sequence(one.type):
            raise Mismatch(f"indexing {attributes.describe(one.type)}")
        return memory.item_at(cx, one, whole(index))

    return flow.split(cx, sequence, read)


@lowers(intrinsics.put)
def _put(cx: Context, sequence: Value, index: Value, item: Value) -> None:
    flow.split(cx, sequence, lambda one: memory.put_item(cx, _changeable(one), whole(index), item))


@lowers(intrinsics.copy_into)
def _copy_into(
    cx: Context, target: Value, offset: Value, source: Value, start: Value, count: Value
) -> None:
    to, first, size = whole(offset), whole(start), whole(count)

    def copy(into: Value, one: Value) -> None:
        def copy_one(i: Word) -> None:
            item = _at(cx, one, integer(numbers.wrapping(cx, "add nsw", first, i)))
            memory.put_item(cx, into, numbers.wrapping(cx, "add nsw", to, i), item)

        held = arena.item_type(_changeable(into).type)
        if arena.is_sequence(one.type) and arena.item_type(one.type) == held:
            has_spare = into.type.cls is not np.ndarray and cx.cuts is None
            move = chunks.move_last_items if has_spare else memory.move_items
            move(cx, (into, to), (one, first), size)
        else:
            flow.count_up(cx, 0, size, copy_one)

    flow.split_both(cx, target, source, copy)


@lowers(intrinsics.limit_of)
def _limit_of(cx: Context, queue: Value) -> Value:
    word, spare = memory.header(cx, queue, arena.LIMIT), 64 - arena.LIMIT_BITS
    return integer(cx.code.op(f"ashr i64 {cx.code.op(f'shl i64 {word}, {spare}')}, {spare}"))


@lowers(intrinsics.changes_to)
def _changes_to(cx: Context, queue: Value) -> Value:
    return integer(memory.header(cx, queue, arena.LIMIT))


@lowers(intrinsics.set_limit)
def _set_limit(cx: Context, queue: Value, limit: Value) -> None:
    huge = cx.code.op(f"icmp sge i64 {whole(limit)}, {1 << (arena.LIMIT_BITS - 1)}")
    cx.give_up_if(huge, "a deque's maxlen is huge")
    memory.set_header(cx, queue, arena.LIMIT, whole(limit))


@lowers(intrinsics.address_of)
def _address_of(cx: Context, target: Value) -> Value:
    return integer(numbers.wrapping(cx, "lshr", target.word, 3))


@lowers(intrinsics.cloned)
def _cloned(cx: Context, instance: Value, copy: Value) -> Value:
    typ = instance.type
    assert isinstance(typ, Heap)
    if any(hasattr(typ.cls, hook) for hook in ("__copy__", "__deepcopy__", "__setstate__")):
        raise Mismatch("copying an object that has its own way to be copied", "Call that directly")
    clone = memory.new_instance(cx, cx.heap(typ.cls))

    def copy_field(name: str) -> None:
        value = cx.call(copy, [memory.read_field(cx, instance, name)])
        memory.write_field(cx, clone, name, value, note=True)

    for name in list(typ.fields):
        with cx.within(name):
            flow.choose(
                cx, boolean(memory.has_field(cx, instance, name)), partial(copy_field, name)
            )
    return clone


@lowers(intrinsics.pinned)
def _pinned(cx: Context, sequence: Value) -> Value:
    return memory.pinned(cx, sequence) if arena.is_sequence(sequence.type) else sequence


@lowers(intrinsics.zero)
def _zero(cx: Context, target: Value, count: Value) -> None:
    assert isinstance(target.type, Heap)
    target.type.field("item").widen(types.INT)
    cx.module.declare("void @llvm.memset.p0.i64(ptr, i8, i64, i1)")
    items = cx.code.op(f"inttoptr i64 {memory.header(cx, target, arena.ITEMS)} to ptr")
    size = memory.scaled(cx, whole(count), 8)
    cx.code.do(f"call void @llvm.memset.p0.i64(ptr align 8 {items}, i8 0, i64 {size}, i1 false)")


@lowers(intrinsics.resize)
def _resize(cx: Context, sequence: Value, size: Value) -> None:
    memory.resize(cx, _changeable(sequence), whole(size))


@lowers(intrinsics.reserve)
def _reserve(cx: Context, sequence: Value, capacity: Value) -> None:
    memory.reserve(cx, _changeable(sequence), whole(capacity))


@lowers(intrinsics.drop_first)
def _drop_first(cx: Context, sequence: Value) -> None:
    step = 8 * arena.item_type(_changeable(sequence).type).width
    if cx.cuts is not None:  # the capacity is part of a state, and must not wander
        rest = memory.scaled(cx, memory.length(cx, sequence), 1, -1)
        memory.move_items(cx, (sequence, 0), (sequence, 1), rest)
        memory.resize(cx, sequence, rest)
        return
    for part, change in ((arena.LENGTH, -1), (arena.CAPACITY, -1), (arena.ITEMS, step)):
        moved = memory.scaled(cx, memory.header(cx, sequence, part), 1, change)
        memory.set_header(cx, sequence, part, moved)


@lowers(intrinsics.view)
def _view(cx: Context, array: Value, start: Value, size: Value) -> Value:
    if cx.cuts is not None:
        raise Unsupported("a view of an array is not explored in compiled code", "")
    offset = memory.scaled(cx, whole(start), 8 * arena.item_type(array.type).width)
    items = cx.code.op(f"add i64 {memory.header(cx, array, arena.ITEMS)}, {offset}")
    view = memory.new_sequence(cx, array.type, whole(size), 0)
    memory.set_header(cx, view, arena.ITEMS, items)
    memory.set_header(cx, view, arena.CAPACITY, memory.header(cx, array, arena.CAPACITY))
    return view


@lowers(intrinsics.frozen)
def _frozen(cx: Context, items: Value) -> Value:
    return Value(Row(arena.item_type(_changeable(items).type)), items.words)


@lowers(intrinsics.text)
def _text(cx: Context, letters: Value) -> Value:
    if arena.item_type(_changeable(letters).type) not in (types.LABEL, types.NEVER):
        raise Mismatch("using anything but a string as text", "Use str() on it")
    return Value(types.TEXT, letters.words)


@lowers(intrinsics.code_of)
def _code_of(cx: Context, letter: Value) -> Value:
    if letter.type != types.LABEL:
        raise Mismatch(f"using {attributes.describe(letter.type)} as a letter")
    return integer(memory.header(cx, letter, arena.CODE))


@lowers(intrinsics.changing)
def _changing(cx: Context, target: Value) -> None:
    def guard(one: Value) -> None:
        if not isinstance(one.type, Heap):
            raise Mismatch(f"changing {attributes.describe(one.type)}")
        memory.about_to_change(cx, one)
        if one.type.cls is deque:
            word = numbers.wrapping(cx, "add", _changes_to(cx, one).word, 1 << arena.LIMIT_BITS)
            memory.set_header(cx, one, arena.LIMIT, word)

    flow.split(cx, target, guard)


@lowers(intrinsics.note)
def _note(cx: Context, array: Value, fact: Value, clash: Value) -> Value:
    assert isinstance(array.type, Heap)
    array.type.mark(known(fact))
    return boolean(known(clash) in array.type.marks)


@lowers(intrinsics.is_uniform)
def _is_uniform(cx: Context, items: Value) -> Value:
    held = items.type.inner if is_tuple_record(items) else [arena.item_type(items.type)]
    return boolean(len({each.shape for typ in held for each in types.members(typ)}) <= 1)


@lowers(intrinsics.are_plain)
def _are_plain(cx: Context, items: Value) -> Value:
    return boolean(_is_plain(arena.item_type(items.type)))


def _is_plain(typ: types.Type) -> bool:
    """Not so a float, for 0.0 == -0.0, nor one of several types, for 1 == True."""
    if issubclass(typ.cls, tuple):
        is_builtin = all(getattr(typ.cls, name) is getattr(tuple, name) for name in _COMPARISONS)
        return is_builtin and all(map(_is_plain, typ.inner))
    return typ == types.NEVER or issubclass(typ.cls, int | str)


@lowers(intrinsics.zero_of)
def _zero_of(cx: Context, array: Value) -> Value:
    typ = arena.item_type(array.type)
    if typ in types.NUMBERS:
        return Value(typ, (0,))
    cx.give_up_if(cx.code.op(f"icmp eq i64 {memory.length(cx, array)}, 0"), "an array is empty")
    return memory.item_at(cx, array, 0)


@lowers(intrinsics.peek)
def _peek(cx: Context, address: Value, index: Value) -> Value:
    return integer(memory.load(cx, address.word, whole(index), OUTCOME_TABLE))


@lowers(intrinsics.poke)
def _poke(cx: Context, address: Value, index: Value, word: Value) -> None:
    memory.store(cx, address.word, whole(index), whole(word), OUTCOME_TABLE)
