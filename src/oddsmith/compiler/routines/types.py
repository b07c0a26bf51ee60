"""The types of a routine's values, and the LLVM registers in which each is held."""

from dataclasses import dataclass
from typing import TypeAlias

_ITEMS = {
    "bool": "i8",
    "int8": "i8",
    "uint8": "i8",
    "int32": "i32",
    "int64": "i64",
    "float64": "double",
}


@dataclass(frozen=True)
class Number:
    registers: tuple[str, ...]
    words = 1


INT, FLOAT = Number(("i64",)), Number(("double",))


@dataclass(frozen=True)
class Vector:
    """The address of the items, and their count."""

    dtype: str
    registers = ("ptr", "i64")
    words = 2

    @property
    def item(self) -> str:
        return _ITEMS[self.dtype]


@dataclass(frozen=True)
class Group:
    """A named tuple: the address of its fields' words, side by side."""

    names: tuple[str, ...]
    fields: tuple["Type", ...]
    registers = ("ptr",)

    @property
    def words(self) -> int:
        return sum(field.words for field in self.fields)


Type: TypeAlias = Number | Vector | Group


@dataclass(frozen=True)
class Value:
    type: Type
    registers: tuple[str, ...]

    @property
    def typed(self) -> str:
        """As LLVM lists it among a call's arguments."""
        return ", ".join(map(" ".join, zip(self.type.registers, self.registers, strict=True)))
