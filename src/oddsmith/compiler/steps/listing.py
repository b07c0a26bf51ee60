"""One LLVM function as blocks of lines, in which a name is a register or a cell."""

import re
from collections import defaultdict
from collections.abc import Iterator

NAME = re.compile(r"%v[\d.]+")
_LABEL = re.compile(r"label %(\w+)")
_PHI = re.compile(r"\[([^,]+), %(\w+)\]")


class Line:
    """An instruction. It may be replaced by any number of them, with `text`."""

    __slots__ = ("defines", "operation", "text", "uses")

    def __init__(self, text: str) -> None:
        self.text = self.operation = text
        self.uses: list[str] = NAME.findall(text)
        self.defines = None
        if text.startswith("%v"):
            self.defines, self.operation = self.uses.pop(0), text.partition(" = ")[2]


class Listing:
    """A function with no `phi`: each has become a cell, which LLVM later turns back."""

    def __init__(self, text: str) -> None:
        self.header, *rows, _ = text.split("\n")
        self.blocks: dict[str, list[Line]] = {"entry": []}
        block = self.blocks["entry"]
        for row in rows:
            if row.endswith(":"):
                block = self.blocks[row[:-1]] = []
            else:
                block.append(Line(row))
        self._count = 0
        for phi in [line for line in self.lines() if line.operation.startswith("phi ")]:
            cell = self.cell()
            for word, source in _PHI.findall(phi.text):
                self.blocks[source].insert(-1, Line(f"store i64 {word}, ptr {cell}"))
            phi.operation, phi.uses = f"load i64, ptr {cell}", [cell]
            phi.text = f"{phi.defines} = {phi.operation}"

    def lines(self) -> Iterator[Line]:
        return (line for block in self.blocks.values() for line in block)

    def users(self) -> dict[str, list[Line]]:
        """The lines that use each name."""
        found = defaultdict(list)
        for line in self.lines():
            for name in set(line.uses):
                found[name].append(line)
        return found

    def successors(self, block: str) -> list[str]:
        return _LABEL.findall(self.blocks[block][-1].text)

    def register(self) -> str:
        self._count += 1
        return f"%v0.{self._count}"

    def at_entry(self, operation: str) -> str:
        register = self.register()
        self.blocks["entry"].insert(-1, Line(f"{register} = {operation}"))
        return register

    def cell(self) -> str:
        return self.at_entry("alloca i64")

    def port(self, index: int) -> str:
        return self.at_entry(f"getelementptr i64, ptr %ports, i64 {index}")

    def reread(self) -> None:
        """Take in the lines whose text was replaced."""
        for block in self.blocks.values():
            block[:] = [
                new
                for line in block
                for new in (map(Line, line.text.split("\n")) if "\n" in line.text else (line,))
            ]

    def text(self) -> str:
        parts = [f"{name}:\n" + "\n".join(x.text for x in xs) for name, xs in self.blocks.items()]
        return "\n".join([self.header, *parts, "}"])
