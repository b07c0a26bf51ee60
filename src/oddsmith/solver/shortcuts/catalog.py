"""The list of shortcuts: all that the engine does beyond merging equal states.

Each has a condition, stated here once, a switch and a counter. With all of them off, the model's
statements run as they were written, on real values.
"""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

Place: TypeAlias = tuple[str, int]
"""A file and a line."""

CONDITIONS = {
    "prints": "What is only printed is not remembered, where showing it can neither fail nor act.",
    "unread": "A local number or list that is only added to is not remembered.",
    "turns": "A whole number of which only remainders are read is kept small.",
    "attributes": "A plain attribute that is only added to, or read just after it is set, is "
    "not remembered.",
    "labels": "Equally likely labels are renamed, in a collection that is only asked for its size "
    "and whether it has the next one.",
    "suffixes": "A string or list of which only the end is read keeps only its end.",
    "order": "Plain values whose order is never read are kept in one order.",
    "repeats": "Like draws that change nothing are counted and not listed.",
    "folds": "The sum or the best of a list of immutable draws is kept, and not the list.",
    "face_down": "A shuffled list or a long list of rolls is drawn only as it is read.",
    "trays": "Of a list of independent draws that is mapped, filtered and counted, only the totals "
    "that are read are drawn.",
    "partial_reads": "Of a face-down hand, only what a pure function reads is drawn.",
    "card_classes": "Face-down cards that no rule tells apart are one kind.",
    "tallies": "A whole number that a loop only adds to is counted apart from the loop's states.",
    "rewards": "In best play, a number that is only added to and returned is counted move by move.",
    "bulk": "A loop over a pool or a deal that works on small whole numbers runs on columns.",
    "native": "A game with many states is explored in machine code, if it compiles.",
}


class Shortcuts:
    """The switches of one solving, and the record of what it did."""

    def __init__(self, off: Iterable[str] = (), *, merging: bool = True) -> None:
        self.off = dict.fromkeys(off, "it was switched off")
        """The reason for each shortcut that may not be taken."""
        self.replay = "" if merging else "merging was switched off"
        """The reason, if the whole game is to be re-run path by path."""
        self.taken: Counter[tuple[str, str, int]] = Counter()
        self.replayed: dict[Place, str] = {}
        self.states: Counter[Place] = Counter()
        self.audit = ""

    def allows(self, name: str) -> bool:
        """Whether a shortcut is on."""
        assert name in CONDITIONS
        return name not in self.off

    def bar(self, reason: str, *names: str) -> None:
        """Switch shortcuts off for this model."""
        for name in filter(self.allows, names):
            self.off[name] = reason

    def count(self, name: str, file: str, line: int) -> None:
        """Note that a shortcut was taken."""
        self.taken[name, file, line] += 1

    def was_taken(self, name: str) -> bool:
        """Whether a shortcut was taken anywhere."""
        return any(name == taken for taken, _, _ in self.taken)

    def forget(self, file: str, withdrawn: Iterable[tuple[str, int]]) -> None:
        """Drop the counts of shortcuts, by name and line, whose guards have failed."""
        for name, line in withdrawn:
            self.taken.pop((name, file, line), None)

    def start_again(self) -> None:
        """Drop the counts of an attempt that was given up."""
        self.taken.clear()
        self.states.clear()
