"""Finds the lines that do nothing with a cell but add to it, such as those of `hp -= damage`.

    %a = load i64, ptr %hp
    %pair = call @llvm.ssub.with.overflow.i64(i64 %a, i64 %damage)
    %b = extractvalue %pair, 0
    store i64 %b, ptr %hp

A cell and these registers are a web. Code that has only such lines of a web does the same whatever
the cell holds, and so can be run once, from 0.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from oddsmith.compiler.steps.listing import Line, Listing

_SUM = re.compile(
    r"call \{i64, i1\} @llvm\.s(add|sub)\.with\.overflow\.i64\(i64 (\S+), i64 (\S+)\)"
)


@dataclass(frozen=True)
class Webs:
    cell_of: dict[str, str]
    """For each name in a web."""
    excused: dict[Line, set[str]]
    """The names of which a line makes no other use."""
    unread: set[str]
    """The cells that nothing reads, but to add to them."""

    def of(self, name: str) -> str:
        """A name's web. A name that is in none is a web by itself."""
        return self.cell_of.get(name, name)


def find_webs(listing: Listing, cells: set[str]) -> Webs:
    users, cell_of, read = listing.users(), dict[str, str](), set()
    excused: dict[Line, set[str]] = defaultdict(set)
    loads = [x for x in listing.lines() if x.operation.startswith("load") and x.uses[0] in cells]
    sources = {str(load.defines): load.uses[0] for load in loads}
    for load in loads:
        cell = load.uses[0]
        lines = _addition(load, cell, users, sources)
        if lines is None:
            read.add(cell)
            continue
        names = {cell, *(str(line.defines) for line in lines[:3])}  # not the overflow's bit
        cell_of |= dict.fromkeys(names, cell)
        for line in lines:
            excused[line] |= names
    return Webs(cell_of, dict(excused), cells - read)


def _addition(
    load: Line, cell: str, users: dict[str, list[Line]], sources: dict[str, str]
) -> list[Line] | None:
    """The lines that add to a cell, if just one of the two terms comes from it."""
    old = str(load.defines)
    match users[old]:
        case []:
            return [load]
        case [add] if found := _SUM.fullmatch(add.operation):
            terms = [sources.get(term) for term in add.uses]
            if terms.count(cell) != 1 or (found[1] == "sub" and found[2] != old):
                return None
            result, overflow = users[str(add.defines)]
            stores = users[str(result.defines)]
            if [line.text for line in stores] == [f"store i64 {result.defines}, ptr {cell}"]:
                return [load, add, result, *stores, overflow]
    return None
