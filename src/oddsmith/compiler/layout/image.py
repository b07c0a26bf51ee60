"""Lays Python objects out in memory as compiled code expects to find them."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.compiler.layout import arena
from oddsmith.compiler.layout.constants import Constants, number_word
from oddsmith.compiler.layout.types import Either, Fixed, Heap, Inference, Record, Row, Type
from oddsmith.compiler.library.containers.sequences import HASH_FACTOR

_PAGE = 1024


class Misfit(Exception):
    """An object is not of the type that the code was compiled for."""


class Image:
    """Memory that holds constants, and lives as long as this object does."""

    def __init__(self, constants: Constants, parent: Image | None = None) -> None:
        self.objects: dict[int, Any] = {}
        """The label or enum member at each address."""
        self._constants = constants
        self._parent = parent
        self._addresses: dict[object, int] = {}
        self._pages: list[NDArray[np.int64]] = []
        self._free: NDArray[np.int64] = np.zeros(0, np.int64)

    def temporary(self) -> Image:
        """An image for something short-lived, with the same labels and enum members."""
        return Image(Constants(Inference()), self)

    def store(self, words: Sequence[int]) -> int:
        address, room = self._take(len(words))
        room[:] = words
        return address

    def encode(self, obj: Any, typ: Type) -> list[int]:
        shape = self._constants.type_of(obj).shape
        if isinstance(typ, Either):
            for tag, member in enumerate(typ.members):
                if member.shape == shape:
                    return [tag, *self.encode(obj, member), *[0] * (typ.width - 1 - member.width)]
        if shape != typ.shape or (self._parent and self._constants.tables):
            raise Misfit
        if isinstance(typ, Fixed):
            return []
        if isinstance(typ, Record):
            items = self._constants.contents(obj)
            if len(items) != len(typ.items):
                raise Misfit
            pairs = zip(items, typ.items, strict=True)
            return [word for item, inner in pairs for word in self.encode(item, inner)]
        if isinstance(obj, enum.Enum) and self._parent:
            return self._parent.encode(obj, typ)
        if isinstance(typ, Row | Heap):
            return [
                self._sequence(obj, typ) if arena.is_sequence(typ) else self._instance(obj, typ)
            ]
        return [self._label(str(obj)) if typ.cls is str else number_word(obj)]

    def _take(self, size: int) -> tuple[int, NDArray[np.int64]]:
        if size + arena.WINDOW > len(self._free):
            self._free = np.zeros(max(size + arena.WINDOW, _PAGE), np.int64)
            self._pages.append(self._free)
        room, address = self._free[:size], self._free.ctypes.data
        self._free = self._free[size:]
        return address, room

    def _label(self, text: str) -> int:
        if self._parent:
            return self._parent._label(text)
        if text not in self._addresses:
            address, room = self._take(arena.HEADER + len(text))
            self._addresses[text], self.objects[address] = address, text
            code = 0
            for letter in text:
                code = (code * HASH_FACTOR + ord(letter) + 2**63) % 2**64 - 2**63
            head = [len(text), address + 8 * arena.HEADER, code, ord(text[:1] or "\0")]
            room[:] = [*head, *map(self._label, text)]
        return self._addresses[text]

    def _sequence(self, obj: Any, typ: Type) -> int:
        if id(obj) in self._addresses:
            return self._addresses[id(obj)]
        items, inner = self._constants.contents(obj), arena.item_type(typ)
        address, room = self._take(arena.HEADER + len(items) * inner.width)
        if isinstance(typ, Heap):  # a tuple may be laid out several ways, and has no identity
            self._addresses[id(obj)] = address
        words = [word for item in items for word in self.encode(item, inner)]
        limit = getattr(obj, "maxlen", None)
        room[:] = [
            len(items),
            address + 8 * arena.HEADER,
            -1,
            -1 if limit is None else limit,
            *words,
        ]
        return address

    def _instance(self, obj: Any, typ: Any) -> int:
        if id(obj) not in self._addresses:
            places = arena.field_places(typ)
            address, room = self._take(places[""][1])
            self._addresses[id(obj)], self.objects[address] = address, obj
            room[0] = -(2**63)
            for name, value in self._constants.contents(obj).items():
                if name not in places:
                    raise Misfit
                bit, start = places[name]
                words = self.encode(value, typ.fields[name].type)
                room[start : start + len(words)] = words
                room[0] |= bit
        return self._addresses[id(obj)]
