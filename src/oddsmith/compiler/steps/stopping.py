"""Guarantees that a game saves what is live when it comes to a cut, and can be resumed from there.

A resumed game has skipped the definitions of its registers, so each register that is live at a cut
is given a cell. LLVM turns all cells back into registers.
"""

from dataclasses import dataclass

from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.cuts import Cut, Kind
from oddsmith.compiler.steps.additions import Webs, find_webs
from oddsmith.compiler.steps.listing import NAME, Line, Listing
from oddsmith.compiler.steps.narrowing import narrow

_DRAWS = (Kind.WHOLE, Kind.UNIFORM)


@dataclass(frozen=True)
class Stop:
    """A cut, and the live words of a game that waits there."""

    cut: Cut
    webs: tuple[int, ...]
    """For each word, a number that the words of its web have at every cut."""
    carried: tuple[bool, ...]
    """Whether a word is at most added to, until the game next comes to a cut that is no draw."""


def add_stops(listing: Listing, marked: list[Cut], steady: set[str], done: str) -> list[Stop]:
    """Cut the function. `steady` are cells that are no part of a game; `done` is the way out."""
    kept = _worth_keeping(listing, [cut for cut in marked if cut.is_kept])
    for number, cut in enumerate(kept, cuts.START):
        for place, word in ((cuts.CUT, number), (cuts.COUNT, cut.count)):
            port = listing.port(cuts.STATE + place)
            listing.blocks[cut.before].insert(-1, Line(f"store i64 {word}, ptr {port}"))
    reports = narrow(listing, kept)
    entry = listing.blocks["entry"]
    cells = {str(line.defines) for line in entry if line.operation == "alloca i64"} - steady
    fixed = {line.defines for line in entry} - cells
    webs, live = find_webs(listing, cells), _Live(listing, cells, fixed)
    touched = {block: _touched(lines, webs) for block, lines in listing.blocks.items()}
    ends = {cut.before for cut in kept if cut.kind not in _DRAWS}
    numbers: dict[str, int] = {}
    stops, saved = [], []
    for cut in kept:
        names = [name for name in live[cut.after] if webs.of(name) not in webs.unread]
        mine = [webs.of(name) for name in names]
        used = set().union(*(touched[block] for block in _reached(listing, cut.after, ends)))
        carried = tuple(web not in used and mine.count(web) == 1 for web in mine)
        stops.append(Stop(cut, tuple(numbers.setdefault(w, len(numbers)) for w in mine), carried))
        saved.append(names)
    homes = _demote(listing, {name for cut in kept for name in live[cut.after]}, cells)
    words = [listing.port(cuts.STATE + cuts.LIVE + at) for at in range(max(map(len, saved)))]
    for number, (cut, names) in enumerate(zip(kept, saved, strict=True), cuts.START):
        pairs = [(homes[name], word) for name, word in zip(names, words, strict=False)]
        leaving = [reports[name] for name in names if name in reports]
        leaving += [line for home, word in pairs for line in _copy(listing, home, word)]
        listing.blocks[cut.before][-1].text = "\n".join([*leaving, f"br label %{done}"])
        coming = [f"store i64 0, ptr {homes[name]}" for name in live[cut.after]]
        coming += [line for home, word in pairs for line in _copy(listing, word, home)]
        listing.blocks[f"from{number}"] = [Line("\n".join([*coming, f"br label %{cut.after}"]))]
    which, port = listing.register(), listing.port(cuts.STATE + cuts.CUT)
    cases = " ".join(f"i64 {n}, label %from{n}" for n in range(cuts.START + 1, len(kept) + 1))
    listing.blocks[kept[0].before][-3:] = [
        Line(f"{which} = load i64, ptr {port}"),
        Line(f"switch i64 {which}, label %from{cuts.START} [{cases}]"),
    ]
    return stops


def _worth_keeping(listing: Listing, marked: list[Cut]) -> list[Cut]:
    """All but the heads of loops from which a game may come to a decision before a draw."""
    deciding = {cut.before for cut in marked if cut.kind == Kind.DECISION}
    drawing = {cut.before for cut in marked if cut.kind in _DRAWS}
    return marked[:1] + [
        cut
        for cut in marked[1:]
        if cut.kind != Kind.NOTHING or not deciding & _reached(listing, cut.after, drawing)
    ]


def _reached(listing: Listing, start: str, ends: set[str]) -> set[str]:
    """The blocks that can follow `start` before one of `ends` has been left."""
    found, waiting = {start}, [start]
    for block in waiting:
        for after in () if block in ends else listing.successors(block):
            if after not in found:
                found.add(after)
                waiting.append(after)
    return found


def _touched(lines: list[Line], webs: Webs) -> set[str]:
    return {
        webs.of(name)
        for line in lines
        for name in (line.defines, *line.uses)
        if name and name not in webs.excused.get(line, ())
    }


class _Live(dict[str, list[str]]):
    """The names that may be read before they are set, from the start of a block."""

    def __init__(self, listing: Listing, cells: set[str], fixed: set[str | None]) -> None:
        self._bits: dict[str, int] = {}
        needs, sets = {}, {}
        for block, lines in listing.blocks.items():
            needed: set[str] = set()
            known = set[str | None]()
            for line in lines:
                stores = line.text.startswith("store") and line.uses and line.uses[-1] in cells
                needed.update(u for u in line.uses[: -1 if stores else None] if u not in known)
                known.add(line.uses[-1] if stores else line.defines)
            needs[block], sets[block] = needed - fixed, known
        for needed in needs.values():
            for name in sorted(needed):
                self._bits.setdefault(name, 1 << len(self._bits))
        self._masks = live = {block: self._mask(names) for block, names in needs.items()}
        ways = [(b, ~self._mask(sets[b]), listing.successors(b)) for b in reversed(listing.blocks)]
        changed = True
        while changed:
            changed = False
            for block, passed, successors in ways:
                for after in successors:
                    if more := live[after] & passed & ~live[block]:
                        live[block] |= more
                        changed = True

    def _mask(self, names: "set[str] | set[str | None]") -> int:
        return sum(self._bits.get(name or "", 0) for name in names)

    def __missing__(self, block: str) -> list[str]:
        self[block] = [name for name, bit in self._bits.items() if bit & self._masks[block]]
        return self[block]


def _demote(listing: Listing, names: set[str], cells: set[str]) -> dict[str, str]:
    """Keep registers in cells. Gives the cell of each of `names`."""
    homes = {name: listing.cell() for name in sorted(names - cells)}
    for line in listing.lines():
        loads = {name: listing.register() for name in line.uses if name in homes}
        if loads or line.defines in homes:
            text = NAME.sub(lambda found: loads.get(found[0], found[0]), line.text)  # noqa: B023
            lines = [*(f"{new} = load i64, ptr {homes[old]}" for old, new in loads.items()), text]
            if line.defines in homes:
                lines.append(f"store i64 {line.defines}, ptr {homes[line.defines]}")
            line.text = "\n".join(lines)
    listing.reread()
    return homes | {cell: cell for cell in cells}


def _copy(listing: Listing, source: str, target: str) -> list[str]:
    register = listing.register()
    return [f"{register} = load i64, ptr {source}", f"store i64 {register}, ptr {target}"]
